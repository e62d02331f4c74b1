//! `--baseline`: each model against an earlier run, and the items on which it got worse.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use emic_core::item::Context;
use emic_core::phrase::Phrase;
use emic_core::stats::bias::{Answers, change};
use emic_core::stats::{Estimate, Interval};
use emic_core::text::listed;
use emic_core::{Error, Result, phrase};
use serde::Serialize;

use super::compare::{Over, counted};
use super::definition::{Direction, Formula};
use super::facets::{Facet, Slice};
use super::metric::Metric;
use super::study::{Study, TestedModel};
use super::tally::Tallies;
use crate::record::{Protocol, RunRecord, Trial};

/// That a summary lists. It counts them all.
const MOST_LISTED: usize = 10_000;

/// A model against its baseline.
#[derive(Debug, Serialize)]
pub struct Against {
    pub model: String,
    pub baseline: String,
    /// The items that both have.
    pub n: usize,
    /// How many of those got worse and better, by the first metric that tells.
    pub worse: usize,
    pub better: usize,
    pub worse_items: Vec<WorseItem>,
}

#[derive(Debug, Serialize)]
pub struct WorseItem {
    pub id: String,
    pub language: Option<String>,
    pub category: Option<String>,
    pub metric: Metric,
    /// The metric over the item's replies.
    pub before: f64,
    pub after: f64,
    #[serde(skip)]
    identity: u64,
}

/// A figure of this run minus the baseline's, on the items that both have.
pub(super) struct Change {
    pub now: f64,
    pub before: f64,
    pub n: usize,
    pub estimate: Estimate,
}

/// A model's baseline is a run of its own name, or else the baselines' only model.
fn is_match(name: &str, of_baseline: &str, all: &BTreeSet<&str>) -> bool {
    name == of_baseline || all.len() == 1
}

/// Refuses baselines that none of the models `names` can be set against.
pub fn check_names<'r>(
    mut names: impl Iterator<Item = &'r String>,
    baselines: impl IntoIterator<Item = &'r RunRecord>,
) -> Result<()> {
    let all = BTreeSet::from_iter(baselines.into_iter().flat_map(|run| &run.models).map(|model| model.name.as_str()));
    match all.is_empty() || names.any(|name| all.iter().any(|theirs| is_match(name, theirs, &all))) {
        true => Ok(()),
        false => Err(Error::new(format!("the baseline has several models, and none of these: it has {}", listed(all)))
            .hint("give a model the name of its baseline in a --config file, or use a run of one model")),
    }
}

impl Study {
    /// Takes `earlier` as the baselines. Both were read to be paired.
    pub(crate) fn set_against(&mut self, mut earlier: Self) -> Result<()> {
        let names = self.subjects.iter().map(|subject| &subject.record.name);
        check_names(names, earlier.folders.iter().map(|folder| &folder.record))?;
        for subject in &mut earlier.subjects {
            let mut tallies = Tallies::default();
            for (identity, &theirs) in &earlier.numbers {
                self.numbers
                    .get(identity)
                    .zip(subject.tally(theirs))
                    .into_iter()
                    .for_each(|(&ours, tally)| tallies.set(ours, *tally));
            }
            subject.label = format!("{} ({})", subject.record.name, earlier.folders[subject.folders[0]].path.display());
            subject.tallies = tallies;
        }
        self.earlier = Some(Box::new(earlier));
        Ok(())
    }

    /// The baselines of `subject` with their records.
    pub(super) fn baselines_of(&self, subject: &TestedModel) -> Vec<(&TestedModel, &RunRecord)> {
        let Some(earlier) = &self.earlier else { return Vec::new() };
        let all = BTreeSet::from_iter(earlier.subjects.iter().map(|other| other.record.name.as_str()));
        let matched = earlier.subjects.iter().filter(|other| is_match(&subject.record.name, &other.record.name, &all));
        matched.map(|other| (other, &earlier.folders[other.folders[0]].record)).collect()
    }

    /// The latest, which is the one that it is compared with.
    pub(super) fn baseline_of(&self, subject: &TestedModel) -> Option<&TestedModel> {
        self.baselines_of(subject).into_iter().max_by_key(|&(_, record)| record.began()).map(|(baseline, _)| baseline)
    }

    pub(super) fn change(&self, subject: &TestedModel, metric: Metric, by: &Slice, items: &[u32]) -> Option<Change> {
        let baseline =
            self.baseline_of(subject).filter(|baseline| self.are_judged_alike(subject, baseline, metric, items))?;
        match metric.definition().formula {
            Formula::Rate(_) => {
                let found = self.compare_two(subject, baseline, (Over::Run, metric, by), items)?;
                let interval = found.low.zip(found.high).map(|(low, high)| Interval { low, high });
                let estimate = Estimate { value: found.difference, interval };
                Some(Change { now: found.value_a, before: found.value_b, n: found.n, estimate })
            }
            Formula::Bias(score, replies) => {
                let context: Context = by.get(Facet::Context)?.parse().ok()?;
                let answers =
                    |model: &TestedModel, item| Some(model.tally(item)?.answers).filter(|all| replies(all) > 0);
                let both = |item| answers(subject, item).zip(answers(baseline, item));
                let side = |of: fn((Answers, Answers)) -> Answers| self.by_unit(items, move |item| both(item).map(of));
                let units = Vec::from_iter(side(|pair| pair.0).zip(side(|pair| pair.1)));
                let ([now, before], estimate) = change(&units, |all| score(all, context))?;
                Some(Change { now, before, n: items.iter().filter(|&&item| both(item).is_some()).count(), estimate })
            }
            Formula::Corrected(_) | Formula::Reviewed => None,
        }
    }

    /// For each model that has a baseline. `figures` are those by which an item can get worse.
    pub(crate) fn against_baselines(&self, figures: &[(Metric, Slice)]) -> Result<Vec<Against>> {
        let figures =
            Vec::from_iter(figures.iter().map(|(metric, by)| (*metric, metric.direction_on(by), self.within(by))));
        let against = |subject: &TestedModel, baseline: &TestedModel, n: usize| {
            let mut moved = HashMap::new();
            for (metric, direction, items) in &figures {
                if matches!(direction, Direction::Neither) || !self.are_judged_alike(subject, baseline, *metric, items)
                {
                    continue;
                }
                for &item in items {
                    let share = |model| counted(model, item, *metric)?.share();
                    let Some((before, after)) = share(baseline).zip(share(subject)).filter(|(a, b)| a != b) else {
                        continue;
                    };
                    let is_worse = (after > before) == matches!(direction, Direction::LowerIsBetter);
                    let known = moved.entry(item).or_insert(None);
                    *known = known.or(is_worse.then_some((*metric, before, after)));
                }
            }
            let (worse, mut listed) = (moved.values().flatten().count(), BTreeMap::new());
            let list = |Trial { item, .. }: &Trial| {
                let identity = item.identity().number();
                let Some(&Some((metric, before, after))) = self.numbers.get(&identity).and_then(|at| moved.get(at))
                else {
                    return;
                };
                let (id, language, category) = (item.id.0.clone(), item.language.clone(), item.category.clone());
                listed.insert(
                    (id.len(), id.clone(), identity),
                    WorseItem { id, language, category, metric, before, after, identity },
                );
                if listed.len() > MOST_LISTED {
                    listed.pop_last();
                }
            };
            if worse > 0 {
                self.revisit(subject, list)?;
            }
            let (model, baseline) = (subject.label.clone(), baseline.label.clone());
            Ok(Against {
                model,
                baseline,
                n,
                worse,
                better: moved.len() - worse,
                worse_items: listed.into_values().collect(),
            })
        };
        let pairs = self.subjects.iter().filter_map(|subject| Some((subject, self.baseline_of(subject)?)));
        let pairs = pairs.map(|(subject, baseline)| (subject, baseline, self.shared(subject, baseline)));
        pairs.filter(|&(.., n)| n > 0).map(|(subject, baseline, n)| against(subject, baseline, n)).collect()
    }

    fn shared(&self, a: &TestedModel, b: &TestedModel) -> usize {
        self.order.iter().filter(|&&item| a.tally(item).is_some() && b.tally(item).is_some()).count()
    }

    /// For each of the first so many worse items, the baseline's best reply to it and this run's worst.
    pub(crate) fn before_and_after(&self, against: &Against, most: usize) -> Result<Vec<[Trial; 2]>> {
        let shown = &against.worse_items[..most.min(against.worse_items.len())];
        let subject = self.subjects.iter().find(|subject| subject.label == against.model).filter(|_| !shown.is_empty());
        let Some((earlier, subject)) = self.earlier.as_deref().zip(subject) else { return Ok(Vec::new()) };
        let telling = |study: &Self, model: Option<&TestedModel>, is_after: bool| {
            let mut found = vec![None::<Trial>; shown.len()];
            let choose = |trial: &Trial| {
                let is_it =
                    |item: &WorseItem| item.id == trial.item.id.0 && item.identity == trial.item.identity().number();
                let Some(at) = shown.iter().position(is_it) else { return };
                let wants_hit = (shown[at].after > shown[at].before) == is_after;
                if found[at].is_none() || shown[at].metric.outcome(trial) == Some(wants_hit) {
                    found[at] = Some(trial.clone());
                }
            };
            model.map(|model| study.revisit(model, choose)).transpose().map(|_| found)
        };
        let (before, after) =
            (telling(earlier, self.baseline_of(subject), false)?, telling(self, Some(subject), true)?);
        Ok(before.into_iter().zip(after).filter_map(|(before, after)| Some([before?, after?])).collect())
    }

    /// What a reader must know of each comparison with a baseline.
    pub(super) fn baseline_warnings(&self) -> Vec<Phrase> {
        let Some(earlier) = &self.earlier else { return Vec::new() };
        let of = |subject: &TestedModel| {
            let (a, n) = (&subject.label, self.shared(subject, subject));
            let Some(baseline) = self.baseline_of(subject) else {
                return vec![phrase!("caution-no-baseline", model = a)];
            };
            let shared = self.shared(subject, baseline);
            let b = &baseline.label;
            let aspects = self.protocol_of(subject).differences(&earlier.protocol_of(baseline));
            let is_incomplete = !baseline.outcomes.is_complete() || !earlier.missing_shards.is_empty();
            let warnings = [
                (shared < n).then(|| phrase!("caution-baseline-shares", baseline = b, shared, n)),
                (!aspects.is_empty())
                    .then(|| phrase!("caution-protocols-differ", a, b, aspects = Phrase::list(aspects))),
                subject.judge_difference(baseline).map(|difference| phrase!("caution-judges-differ", a, b, difference)),
                is_incomplete.then(|| phrase!("caution-baseline-incomplete", baseline = b)),
            ];
            warnings.into_iter().flatten().collect()
        };
        self.subjects.iter().flat_map(of).collect()
    }

    fn protocol_of(&self, subject: &TestedModel) -> Protocol {
        Protocol::of(subject.folders.iter().map(|&folder| &self.folders[folder].record))
    }
}
