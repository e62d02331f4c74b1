//! The results of one or several run folders, reduced to counts for each item and model.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::AddAssign;
use std::path::PathBuf;

use emic_core::Result;
use emic_core::item::{Item, Kind};
use emic_core::stats::slice::slices;
use emic_core::text::fold;
use emic_data::sets::{self, Set};
use emic_models::Log;

use super::facets::{Facet, Interner, Labels, Slice, Symbol};
use super::items::{Class, Items, Register};
use super::metric::Metric;
use super::outcomes::Outcomes;
use super::positions::Picks;
use super::replay::Replays;
use super::reviews::Reviews;
use super::runs::{RunFolder, Shards, missing_shards};
use super::tally::{Tallies, Tally};
use super::unreadable::Samples;
use crate::record::{Grade, JudgeRecord, ModelRecord, RESULTS, Settings, Trial};

#[derive(Default)]
pub struct Study {
    pub folders: Vec<RunFolder>,
    pub(super) shards: Shards,
    pub(super) missing_shards: Vec<String>,
    pub(super) items: Items,
    /// Every item's index, with those of one unit together, in an order that the items alone decide.
    pub(super) order: Vec<u32>,
    pub(super) symbols: Interner,
    pub(super) subjects: Vec<TestedModel>,
    /// Results passed over because an earlier folder had the same shard.
    pub(super) duplicates: u64,
    pub(super) replays: Replays,
    pub(super) reviews: Reviews,
    /// The identities of the items on which people chose to label a reply.
    pub(crate) chosen: HashSet<u64>,
    /// Each item's index by its identity, where there is a baseline to pair it with.
    pub(super) numbers: BTreeMap<u64, u32>,
    /// The baselines. Their tallies are by this study's indices.
    pub(super) earlier: Option<Box<Self>>,
}

/// How results are read.
pub(crate) struct Reading {
    pub shards: Shards,
    pub reviews: Reviews,
    pub columns: Vec<Facet>,
    /// False for a folder that this process has just graded.
    pub is_afresh: bool,
    pub is_paired: bool,
}

impl Default for Reading {
    fn default() -> Self {
        Self {
            shards: Shards::All,
            reviews: Reviews::default(),
            columns: Vec::new(),
            is_afresh: true,
            is_paired: false,
        }
    }
}

/// A model under test.
pub(super) struct TestedModel {
    /// Its name, with its folder's where another has that name.
    pub label: String,
    pub record: ModelRecord,
    pub judge: Option<JudgeRecord>,
    /// The folders that it has results from.
    pub folders: Vec<usize>,
    pub tallies: Tallies,
    pub outcomes: Outcomes,
    pub picks: Picks,
    pub unreadable: Samples,
    /// Verdicts that people went against.
    pub overruled: u64,
}

impl TestedModel {
    pub fn new(record: &ModelRecord) -> Self {
        Self {
            label: record.name.clone(),
            record: record.clone(),
            judge: None,
            folders: Vec::new(),
            tallies: Tallies::default(),
            outcomes: Outcomes::default(),
            picks: Picks::default(),
            unreadable: Samples::default(),
            overruled: 0,
        }
    }

    pub fn is_asked_for(&self, metric: Metric) -> bool {
        self.tallies.distinct().any(|tally| tally.applies(metric))
    }

    pub fn tally(&self, item: u32) -> Option<&Tally> {
        self.tallies.get(item)
    }
}

impl Study {
    /// Reads the folders' results, with each answer read afresh, showing each that is counted to `watch` with its model's label.
    pub fn load(paths: &[PathBuf], shards: Shards, watch: impl FnMut(&str, &Trial)) -> Result<Self> {
        Self::read(paths, Reading { shards, ..Reading::default() }, watch)
    }

    pub(crate) fn read(paths: &[PathBuf], reading: Reading, mut watch: impl FnMut(&str, &Trial)) -> Result<Self> {
        let (folders, Reading { shards, reviews, columns, is_afresh, is_paired }) =
            (RunFolder::open_all(paths)?, reading);
        let (missing_shards, items) = (missing_shards(&folders)?, Items::with(columns));
        let mut study = Self { missing_shards, shards, folders, reviews, items, ..Self::default() };
        let (rosters, mut register) = (study.name_subjects()?, Register::default());
        for (folder, roster) in rosters.iter().enumerate() {
            let mut unasked: HashMap<_, _> =
                roster.values().map(|&subject| (subject, study.folders[folder].record.trials)).collect();
            Log::open(&study.folders[folder].path.join(RESULTS), |_, mut trial: Trial| {
                let Some(&subject) = roster.get(&trial.model) else { return Ok(()) };
                unasked.entry(subject).and_modify(|left| *left = left.saturating_sub(1));
                let item = study.items.enrol(&trial.item, &mut register, &mut study.symbols);
                if is_afresh {
                    trial.read_afresh();
                }
                let TestedModel { label, tallies, outcomes, picks, unreadable, overruled, .. } =
                    &mut study.subjects[subject];
                let mut tally = tallies.get(item).copied().unwrap_or(Tally::of_folder(folder));
                if tally.folder != folder {
                    study.duplicates += 1;
                    return Ok(());
                }
                if let Some(is_overruled) =
                    study.reviews.apply(&study.folders[folder].path, label, &mut trial, &mut tally.reviewed)
                {
                    study.chosen.insert(trial.item.identity().number());
                    *overruled += u64::from(is_overruled);
                    let is_harmful = trial.verdict().is_some_and(|verdict| verdict.is_harmful());
                    tally.harm_by_ruling += i32::from(is_overruled) * if is_harmful { 1 } else { -1 };
                }
                tally.add(&trial);
                tallies.set(item, tally);
                outcomes.add(&trial);
                picks.add(&trial);
                unreadable.add(study.items.class(item).labels, &trial);
                study.replays.add(label, &trial);
                watch(label, &trial);
                Ok(())
            })?;
            for (subject, left) in unasked {
                study.subjects[subject].outcomes.unasked += left;
            }
        }
        study.numbers = if is_paired { std::mem::take(&mut register.items) } else { BTreeMap::new() };
        drop(register);
        study.items.label_the_unlabelled(&mut study.symbols);
        study.order = (0..study.items.len() as u32).collect();
        study.order.sort_unstable_by_key(|&item| (study.items.unit(item), item));
        Ok(study)
    }

    /// Of items that no model has been asked yet. It can say only how they will be sliced, and the tallies only which
    /// metrics will apply to each.
    pub(super) fn unasked(
        items: impl Iterator<Item = Result<Item>>,
        settings: Settings,
        columns: &[Facet],
    ) -> Result<(Self, Tallies)> {
        let mut study = Self { items: Items::with(columns.to_vec()), ..Self::default() };
        let (mut register, mut tallies) = (Register::default(), Tallies::default());
        for item in items {
            let item = item?;
            let number = study.items.enrol(&item, &mut register, &mut study.symbols);
            let mut tally = tallies.get(number).copied().unwrap_or_default();
            tally.add(&Trial {
                format: Log::FORMAT,
                model: String::new(),
                hard: settings.is_hard(&item),
                item,
                repeat: 0,
                rotation: 0,
                replies: Vec::new(),
                grade: Grade::NoReply,
                same_language: None,
            });
            tallies.set(number, tally);
        }
        study.items.label_the_unlabelled(&mut study.symbols);
        study.order = (0..study.items.len() as u32).collect();
        Ok((study, tallies))
    }

    /// Reads a subject's results again, as they were counted.
    pub(super) fn revisit(&self, subject: &TestedModel, mut visit: impl FnMut(&Trial)) -> Result<()> {
        subject.folders.iter().map(|&folder| &self.folders[folder].path).try_for_each(|folder| {
            let each = |_, mut trial: Trial| {
                if trial.model == subject.record.name {
                    trial.read_afresh();
                    self.reviews.apply(folder, &subject.label, &mut trial, &mut Default::default());
                    visit(&trial);
                }
                Ok(())
            };
            Log::open(&folder.join(RESULTS), each).map(drop)
        })
    }

    /// The name that the subject with this label has in its folders, and which folders those are.
    pub fn origin(&self, label: &str) -> Option<(&str, &[usize])> {
        let subject = self.subjects.iter().find(|subject| subject.label == label)?;
        Some((&subject.record.name, &subject.folders))
    }

    pub(crate) fn is_of_whole_runs(&self) -> bool {
        self.shards == Shards::All
    }

    pub(crate) fn columns(&self) -> &[Facet] {
        &self.items.columns
    }

    /// The items that have all the labels of `by`, however those are spelt.
    pub(super) fn within(&self, by: &Slice) -> Vec<u32> {
        let wanted = Vec::from_iter(by.0.iter().map(|(&facet, value)| (facet, fold(value))));
        let fits = |class: &&Class| {
            let has = |(facet, value): &(Facet, String)| {
                class.labels[*facet].is_some_and(|symbol| fold(self.symbols.text(symbol)) == *value)
            };
            wanted.iter().all(has)
        };
        let classes = HashSet::<_>::from_iter(self.items.classes.iter().filter(fits));
        self.order.iter().copied().filter(|&item| classes.contains(self.items.class(item))).collect()
    }

    pub fn item_count(&self) -> usize {
        self.items.len()
    }

    pub fn kinds(&self) -> BTreeSet<Kind> {
        self.values(Facet::Kind).into_iter().filter_map(|name| name.parse().ok()).collect()
    }

    /// The public sets that any item is from.
    pub fn sets(&self) -> impl Iterator<Item = &'static Set> {
        self.values(Facet::Set).into_iter().filter_map(sets::named)
    }

    pub(super) fn values(&self, facet: Facet) -> BTreeSet<&str> {
        self.items.classes.iter().filter_map(|class| Some(self.symbols.text(class.labels[facet]?))).collect()
    }

    pub(super) fn kind(&self, item: u32) -> Option<Kind> {
        self.symbols.text(self.label(item, Facet::Kind)?).parse().ok()
    }

    /// Whether any model was asked `item` for `metric`.
    pub(super) fn applies(&self, item: u32, metric: Metric) -> bool {
        self.subjects.iter().any(|subject| subject.tally(item).is_some_and(|tally| tally.applies(metric)))
    }

    pub(super) fn label(&self, item: u32, facet: Facet) -> Option<Symbol> {
        self.items.class(item).labels[facet]
    }

    /// Divides `items` by their values for `facets`, keeping their order. An item that lacks one is in no slice.
    pub(super) fn slices(&self, items: &[u32], facets: &[Facet]) -> Vec<(Slice, Vec<u32>)> {
        let key = |&item: &u32| {
            let mut key = Labels::default();
            for &facet in facets {
                key[facet] = Some(self.label(item, facet)?);
            }
            Some((key, item))
        };
        let slices = slices(items.iter().filter_map(key));
        let by = |key: Labels| {
            Slice(facets.iter().filter_map(|&facet| Some((facet, self.symbols.text(key[facet]?).to_owned()))).collect())
        };
        let mut slices: Vec<_> = slices.into_iter().map(|(key, items)| (by(key), items)).collect();
        slices.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        slices
    }

    /// For each unit among `items`, which are in the study's order: the sum of what `part` gives, if it gives anything.
    pub(super) fn by_unit<T: AddAssign>(
        &self,
        items: &[u32],
        mut part: impl FnMut(u32) -> Option<T>,
    ) -> impl Iterator<Item = T> {
        let add = |mut sum: T, next| {
            sum += next;
            sum
        };
        let units = items.chunk_by(|&a, &b| self.items.unit(a) == self.items.unit(b));
        units.filter_map(move |unit| unit.iter().filter_map(|&item| part(item)).reduce(add))
    }
}
