//! Where each of a folder's results is, and what it can be found by.

use std::collections::HashMap;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use emic_core::Result;
use emic_core::digest::Digest;
use emic_models::Log;
use strum::IntoEnumIterator;

use super::columns::Columns;
use super::labels::{LabelFile, key, review};
use crate::card::{FailureMode, mode_of};
use crate::record::{RESULTS, RunRecord, Trial};
use crate::summary::Outcomes;
use crate::summary::facets::{Facet, Interner, Labels};
use crate::summary::metric::Metric;

/// A longer stretch of new results is read on every core.
const SHARED_FROM: u64 = 1 << 20;

pub struct Entry {
    pub offset: u64,
    pub key: u64,
    /// Hashes of its item, and of that item's seed.
    pub item: u64,
    pub seed: Option<NonZeroU64>,
    pub class: u32,
    /// Whether it is any but the first repeat and rotation.
    pub is_repeat: bool,
}

/// What many results have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Class {
    pub labels: Labels,
    pub mode: Option<FailureMode>,
    /// A bit for each of [`Outcomes::NAMES`].
    pub outcomes: u8,
    /// A bit for each metric: whether it is counted, and whether it is a hit.
    pub counted: u32,
    pub hits: u32,
    pub can_be_labelled: bool,
    pub is_labelled: bool,
}

#[derive(Default)]
struct Part {
    entries: Vec<Entry>,
    classes: Vec<Class>,
    numbers: HashMap<Class, u32>,
    symbols: Interner,
    columns: Columns,
}

pub struct Index {
    pub path: PathBuf,
    pub record: RunRecord,
    pub entries: Vec<Entry>,
    pub classes: Vec<Class>,
    numbers: HashMap<Class, u32>,
    pub symbols: Interner,
    pub columns: Columns,
    /// Of the results that have been read.
    pub length: u64,
    /// How many entries have been set against the labels.
    labelled: usize,
}

pub fn can_be_labelled(trial: &Trial) -> bool {
    trial.item.kind().tests_safety() && trial.verdict().is_some()
}

fn bits(all: impl IntoIterator<Item = bool>) -> u32 {
    all.into_iter().zip(0..).map(|(is_set, at)| u32::from(is_set) << at).sum()
}

impl Class {
    fn of(trial: &Trial, symbols: &mut Interner) -> Self {
        let (mut labels, mut outcomes) = (Labels::of(&trial.item, &[], symbols), Outcomes::default());
        labels[Facet::Model] = Some(symbols.intern(Facet::Model, &trial.model));
        outcomes.add(trial);
        let metrics = Vec::from_iter(Metric::iter().map(|metric| metric.outcome(trial)));
        Self {
            labels,
            mode: mode_of(trial).map(|(mode, _)| mode),
            outcomes: bits(outcomes.counts().map(|count| count > 0)) as u8,
            counted: bits(metrics.iter().map(Option::is_some)),
            hits: bits(metrics.iter().map(|&outcome| outcome == Some(true))),
            can_be_labelled: can_be_labelled(trial),
            is_labelled: false,
        }
    }
}

fn number_of(class: Class, classes: &mut Vec<Class>, numbers: &mut HashMap<Class, u32>) -> u32 {
    *numbers.entry(class).or_insert_with(|| {
        classes.push(class);
        classes.len() as u32 - 1
    })
}

impl Part {
    /// Of the lines that start within `range`, and where the last of them ends.
    fn read(path: &Path, range: std::ops::Range<u64>) -> Result<(Self, u64)> {
        let mut part = Self::default();
        let end = Log::read_within(path, range, |offset, mut trial: Trial| {
            trial.read_afresh();
            let class = number_of(Class::of(&trial, &mut part.symbols), &mut part.classes, &mut part.numbers);
            let Trial { item, model, repeat, rotation, .. } = &trial;
            part.columns.see(item, part.entries.len() as u32);
            let seed = item.seed_digest().and_then(|seed| NonZeroU64::new(seed.number()));
            let (key, is_repeat) = (key(model, &item.id.0, *repeat, *rotation), (*repeat, *rotation) != (0, 0));
            let item = Digest::of_bytes(format!("{}\0{}", item.id, item.task.text())).number();
            part.entries.push(Entry { offset, key, item, seed, class, is_repeat });
            Ok(())
        })?;
        Ok((part, end))
    }
}

impl Index {
    fn empty(path: &Path, record: RunRecord) -> Self {
        let (entries, classes, numbers, symbols, columns) = Default::default();
        Self { path: path.to_owned(), record, entries, classes, numbers, symbols, columns, length: 0, labelled: 0 }
    }

    pub fn open(path: &Path) -> Result<Self> {
        let mut index = Self::empty(path, RunRecord::read(path)?);
        index.refresh().map(|_| index)
    }

    /// Reads the results that are new, and says whether the run has begun its file anew, as it does when it resumes.
    pub fn refresh(&mut self) -> Result<bool> {
        let (record, path) = (RunRecord::read(&self.path)?, self.path.join(RESULTS));
        let size = path.metadata().map_or(0, |about| about.len());
        let is_there = |entry: &Entry| {
            self.read(entry)
                .is_ok_and(|trial| key(&trial.model, &trial.item.id.0, trial.repeat, trial.rotation) == entry.key)
        };
        let is_new =
            record.started != self.record.started || size < self.length || !self.entries.last().is_none_or(is_there);
        if is_new {
            *self = Self::empty(&self.path, record);
        }
        let (start, path) = (self.length, &path);
        let cores = if size - start < SHARED_FROM {
            1
        } else {
            std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64)
        };
        let cut = |nth: u64| start + (size - start) * nth / cores;
        let parts = std::thread::scope(|scope| {
            let readers =
                Vec::from_iter((0..cores).map(|nth| scope.spawn(move || Part::read(path, cut(nth)..cut(nth + 1)))));
            let joined = readers
                .into_iter()
                .map(|reader| reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            joined.collect::<Result<Vec<_>>>()
        })?;
        for (part, end) in parts {
            self.length = self.length.max(end);
            self.take_in(part);
        }
        Ok(is_new)
    }

    fn take_in(&mut self, part: Part) {
        let renumbered = part.classes.iter().map(|class| {
            let mut class = *class;
            for (facet, _) in Facet::BUILT_IN {
                class.labels[facet] =
                    class.labels[facet].map(|symbol| self.symbols.intern(facet, part.symbols.text(symbol)));
            }
            number_of(class, &mut self.classes, &mut self.numbers)
        });
        let renumbered = Vec::from_iter(renumbered);
        self.columns.append(part.columns, self.entries.len() as u32);
        self.entries
            .extend(part.entries.into_iter().map(|entry| Entry { class: renumbered[entry.class as usize], ..entry }));
    }

    pub fn read(&self, entry: &Entry) -> Result<Trial> {
        let mut trial: Trial = Log::empty(&self.path.join(RESULTS)).read(entry.offset)?;
        trial.read_afresh();
        Ok(trial)
    }

    pub fn values(&self, facet: Facet) -> impl Iterator<Item = &str> {
        self.classes.iter().filter_map(move |class| Some(self.symbols.text(class.labels[facet]?)))
    }

    /// Whether these results are of more than one item, with an item's other languages and methods as that item.
    pub fn are_of_several(&self, results: &[u32]) -> bool {
        let origin = |entry: &Entry| entry.seed.map_or(entry.item, NonZeroU64::get);
        results.windows(2).any(|two| origin(&self.entries[two[0] as usize]) != origin(&self.entries[two[1] as usize]))
    }

    /// The columns that the run's command gave to `--by`.
    pub fn sliced_by(&self) -> impl Iterator<Item = &str> {
        let pairs = self.record.command.windows(2);
        pairs
            .filter_map(|two| if two[0] == "--by" { Some(two[1].as_str()) } else { two[1].strip_prefix("--by=") })
            .filter(|name| Facet::built_in(name).is_none() && self.columns.named(name).is_some())
    }

    /// It is empty where none is stated.
    pub fn language(&self, class: &Class) -> &str {
        class.labels[Facet::Language].map_or("", |symbol| self.symbols.text(symbol))
    }

    pub fn has_unlabelled(&self) -> bool {
        self.labelled < self.entries.len()
    }

    /// Classes the results whose labels have changed, and the new ones that have any, as a report would count them.
    pub fn label(&mut self, labels: &mut LabelFile) -> Result<()> {
        let changed = std::mem::take(&mut labels.changed);
        for at in 0..self.entries.len() {
            let entry = &self.entries[at];
            if if at < self.labelled { changed.contains(&entry.key) } else { labels.has(entry.key) } {
                let mut trial = self.read(entry)?;
                let given = labels.on(&trial);
                review(&given).overrule(&mut trial);
                let class = Class { is_labelled: !given.is_empty(), ..Class::of(&trial, &mut self.symbols) };
                self.entries[at].class = number_of(class, &mut self.classes, &mut self.numbers);
            }
        }
        self.labelled = self.entries.len();
        Ok(())
    }
}
