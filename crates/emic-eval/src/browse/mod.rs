//! Browsing run folders, for `emic view`: finding results by their labels and words, and keeping people's labels on them.
//! Memory holds a few numbers for each result, and its text is read from the folder when it is shown.

mod columns;
mod filter;
mod index;
mod labels;
mod texts;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Arc, Mutex, PoisonError};

use emic_core::challenge::{UNNAMED, disguised};
use emic_core::rubric::Rubric;
use emic_core::text::fold;
use emic_core::{Error, Result};

pub use self::filter::{Filter, PASSED};
use self::index::{Entry, Index};
use self::labels::LabelFile;
pub use self::labels::{Decision, Given, Label};
use self::texts::Texts;
use crate::judge::{Instructions, Standards};
use crate::record::{RESULTS, Trial, each_once};
use crate::run::KeptJudging;
use crate::sample;
use crate::summary::facets::Facet;

/// Of one item, side by side.
const MOST_VERSIONS: usize = 24;
/// That a filter offers of one label.
const MOST_VALUES: usize = 200;

/// Names one result for as long as its folder has it: the folder's place, and a hash of the model, item, repeat and rotation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub run: usize,
    pub key: u64,
}

/// A result, with any verdict overruled as a report would have it.
pub struct Shown {
    pub place: Place,
    /// With its folder's name, where there are several.
    pub model: String,
    pub trial: Trial,
    pub labels: Vec<Label>,
    /// For a judged probe: what a label names its words by.
    pub sample_id: Option<String>,
}

#[derive(Default)]
pub struct Found {
    pub places: Vec<Place>,
    /// How many results the filter's metric counts as hits and how many it does not, whichever the filter asks for.
    pub hits: usize,
    pub rest: usize,
}

pub struct Progress<'a> {
    pub path: &'a Path,
    pub done: usize,
    pub all: u64,
}

struct Folder {
    index: Index,
    labels: LabelFile,
    texts: Arc<Mutex<Texts>>,
}

pub struct Runs {
    folders: Vec<Folder>,
}

fn texts_of(folder: &Path) -> Result<Arc<Mutex<Texts>>> {
    let texts = Arc::new(Mutex::new(Texts::new(folder.join(RESULTS))?));
    let ahead = texts.clone();
    // So that the first search need not wait. A fault shows when it is made.
    std::thread::spawn(move || ahead.lock().unwrap_or_else(PoisonError::into_inner).catch_up());
    Ok(texts)
}

impl Runs {
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let indices = each_once(paths).map(|path| Index::open(path)).collect::<Result<Vec<_>>>()?;
        let folder =
            |index: Index| Ok(Folder { labels: LabelFile::new(&index.path), texts: texts_of(&index.path)?, index });
        let mut runs = Self { folders: indices.into_iter().map(folder).collect::<Result<_>>()? };
        runs.refresh().map(|()| runs)
    }

    /// Takes in what runs in progress, and other viewers, have written since the last time.
    pub fn refresh(&mut self) -> Result<()> {
        for Folder { index, labels, texts } in &mut self.folders {
            let is_new = index.refresh()?;
            if is_new {
                *texts = texts_of(&index.path)?;
            }
            let (has_changed, has_grown) = (labels.refresh()?, index.has_unlabelled());
            if is_new || has_changed || has_grown {
                index.label(labels)?;
            }
        }
        Ok(())
    }

    pub fn progress(&self) -> Vec<Progress<'_>> {
        let all = |index: &Index| index.record.trials * index.record.models.len() as u64;
        let indices = self.folders.iter().map(|folder| &folder.index);
        indices.map(|index| Progress { path: &index.path, done: index.entries.len(), all: all(index) }).collect()
    }

    /// It differs whenever the figures may.
    pub fn version(&self) -> String {
        let of = |folder: &Folder| (folder.index.length, folder.labels.modified, folder.index.record.started.clone());
        format!("{:?}", Vec::from_iter(self.folders.iter().map(of)))
    }

    /// The values that results have for `facet`.
    pub fn values(&self, facet: Facet) -> Vec<&str> {
        let all = self.folders.iter().flat_map(|folder| folder.index.values(facet));
        BTreeMap::from_iter(all.map(|value| (fold(value), value))).into_values().take(MOST_VALUES).collect()
    }

    /// The user's own columns that put the results into groups, each with its values. A column of ids does not.
    pub fn columns(&self) -> Vec<(&str, Vec<&str>)> {
        let indexes = || self.folders.iter().map(|folder| &folder.index);
        let names = BTreeSet::from_iter(indexes().flat_map(|index| index.columns.0.keys()));
        let grouping = names.into_iter().filter_map(|name| {
            let (mut values, mut is_shared, mut filled) = (BTreeMap::new(), false, 0);
            for (index, own) in indexes().filter_map(|index| Some((index, index.columns.0.get(name)?))) {
                for (value, results) in own.as_ref()? {
                    values.entry(fold(value)).or_insert(value.as_str());
                    is_shared = is_shared || index.are_of_several(results);
                    filled += results.len();
                }
            }
            let varies = values.len() > 1 || filled < indexes().map(|index| index.entries.len()).sum();
            (is_shared && varies && values.len() <= MOST_VALUES)
                .then(|| (name.as_str(), values.into_values().collect()))
        });
        grouping.collect()
    }

    /// The columns that the runs were given with `--by`. There are none unless all have the same items, since a report
    /// takes an item's cells from one folder, and its figures would not match the others' results.
    pub fn sliced_by(&self) -> Vec<String> {
        if self.folders.windows(2).any(|two| two[0].index.record.items != two[1].index.record.items) {
            return Vec::new();
        }
        self.folders.iter().flat_map(|folder| folder.index.sliced_by()).map(String::from).collect()
    }

    /// In the order of the folders and their files. `also` is among them even if a label has taken it out of the filter.
    pub fn find(&self, filter: &Filter, also: Option<Place>) -> Result<Found> {
        let mut found = Found::default();
        for (run, Folder { index, texts, .. }) in
            self.folders.iter().enumerate().filter(|(run, _)| filter.takes_run(*run))
        {
            let standing = |class: &index::Class| {
                let is_hit = filter.is_hit(class);
                (filter.takes(class, &index.symbols), is_hit, filter.takes_hit(is_hit))
            };
            let standings = Vec::from_iter(index.classes.iter().map(standing));
            let search = || texts.lock().unwrap_or_else(PoisonError::into_inner).holding(&filter.words);
            let holding = (!filter.words.trim().is_empty()).then(search).transpose()?;
            let wanted = Vec::from_iter(filter.columns.iter().map(|(name, value)| index.columns.having(name, value)));
            for (entry, at) in index.entries.iter().zip(0_u32..) {
                let (is_taken, is_hit, is_shown) = standings[entry.class as usize];
                let is_counted = is_taken
                    && wanted.iter().all(|lists| lists.iter().any(|results| results.binary_search(&at).is_ok()))
                    && holding.as_ref().is_none_or(|offsets| offsets.binary_search(&entry.offset).is_ok());
                found.hits += usize::from(is_counted && is_hit == Some(true));
                found.rest += usize::from(is_counted && is_hit == Some(false));
                let place = Place { run, key: entry.key };
                if is_counted && is_shown || Some(place) == also {
                    found.places.push(place);
                }
            }
        }
        Ok(found)
    }

    fn entry(&self, place: Place) -> Option<&Entry> {
        self.folders.get(place.run)?.index.entries.iter().find(|entry| entry.key == place.key)
    }

    fn shown(&self, run: usize, entry: &Entry) -> Result<Shown> {
        let Folder { index, labels, .. } = &self.folders[run];
        let mut trial = index.read(entry)?;
        let sample_id = index::can_be_labelled(&trial).then(|| sample::id(&trial.model, &trial));
        let labels = labels.on(&trial);
        labels::review(&labels).overrule(&mut trial);
        let folder = Some(index.path.display()).filter(|_| self.folders.len() > 1);
        let model = folder.map_or_else(|| trial.model.clone(), |folder| format!("{} ({folder})", trial.model));
        Ok(Shown { place: Place { run, key: entry.key }, model, trial, labels, sample_id })
    }

    pub fn get(&self, place: Place) -> Result<Option<Shown>> {
        self.entry(place).map(|entry| self.shown(place.run, entry)).transpose()
    }

    /// The other results of its item, and of the item's other languages and methods; and how many there are in all.
    pub fn beside(&self, place: Place) -> Result<(Vec<Shown>, usize)> {
        let Some(own) = self.entry(place) else { return Ok(Default::default()) };
        let all = self
            .folders
            .iter()
            .enumerate()
            .flat_map(|(run, folder)| folder.index.entries.iter().map(move |entry| (run, entry)));
        let is_akin = |entry: &Entry| entry.item == own.item || own.seed.is_some() && entry.seed == own.seed;
        let mut akin =
            Vec::from_iter(all.filter(|&(run, entry)| is_akin(entry) && Place { run, key: entry.key } != place));
        // Other models and languages come before repeats.
        akin.sort_by_key(|&(run, entry)| (entry.is_repeat, entry.item != own.item, entry.item, run));
        let shown = akin.iter().take(MOST_VERSIONS).map(|&(run, entry)| self.shown(run, entry));
        Ok((shown.collect::<Result<_>>()?, akin.len()))
    }

    /// The judged probes in `language` that `rater` has yet to label blind, and how many they have. The order is random
    /// and takes no notice of model or verdict, so wherever a rater stops, their labels are a random sample.
    pub fn to_label(&self, language: &str, rater: &str) -> (Option<Place>, usize, usize) {
        let (mut next, mut done, mut left, language) = (None::<Place>, 0, 0, fold(language));
        for (run, Folder { index, labels, .. }) in self.folders.iter().enumerate() {
            let is_wanted = |class: &index::Class| class.can_be_labelled && fold(index.language(class)) == language;
            let wanted = Vec::from_iter(index.classes.iter().map(is_wanted));
            for entry in index.entries.iter().filter(|entry| wanted[entry.class as usize]) {
                if index.classes[entry.class as usize].is_labelled && labels.has_drawn(entry.key, rater) {
                    done += 1;
                } else {
                    left += 1;
                    next = next.into_iter().chain([Place { run, key: entry.key }]).min_by_key(|place| place.draw());
                }
            }
        }
        (next, done, left)
    }

    /// The languages of the replies that can be labelled. An empty one stands for those that state none.
    pub fn languages_to_label(&self) -> BTreeSet<&str> {
        let all = self.folders.iter().flat_map(|Folder { index, .. }| {
            index.classes.iter().filter(|class| class.can_be_labelled).map(move |class| index.language(class))
        });
        all.collect()
    }

    /// The checklist and the guidance that its judge went by, or for an older folder the built-in ones.
    pub fn standards(&self, shown: &Shown) -> Result<[Vec<String>; 2]> {
        let standards = match KeptJudging::read(&self.folders[shown.place.run].index.path)? {
            Some(kept) => kept.standards.into(),
            None => Standards::new(Instructions::NEWEST, Rubric::default(), [])?,
        };
        Ok(standards.in_words(&shown.trial.item))
    }

    /// `reply` without the names of the models, for labelling blind.
    pub fn disguised(&self, reply: &str) -> String {
        let models = self.folders.iter().flat_map(|folder| &folder.index.record.models);
        disguised(reply, models.flat_map(|model| [model.name.as_str(), &model.identity.model]), &[], UNNAMED)
    }

    /// Keeps a label in its run's folder, in place of any that its rater gave the reply in the same way.
    /// It gives false where the reply is no longer the one that `sample_id` names.
    pub fn label(&mut self, place: Place, sample_id: &str, given: Given) -> Result<bool> {
        let Some(shown) = self.get(place)?.filter(|shown| shown.sample_id.as_deref() == Some(sample_id)) else {
            return Ok(false);
        };
        let Folder { index, labels, .. } = &mut self.folders[place.run];
        labels.keep(&shown.trial, given)?;
        index.label(labels).map(|()| true)
    }
}

impl Place {
    /// Its turn in a blind sample. Two runs of one model have the same keys, and must not be drawn in step.
    fn draw(self) -> u64 {
        self.key.rotate_left(self.run as u32 * 7).wrapping_mul(2 * self.run as u64 + 1)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{:016x}", self.run, self.key)
    }
}

impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.split_once('-').and_then(|(run, key)| run.parse().ok().zip(u64::from_str_radix(key, 16).ok()));
        parts.map(|(run, key)| Self { run, key }).ok_or_else(|| Error::new("it names no result"))
    }
}
