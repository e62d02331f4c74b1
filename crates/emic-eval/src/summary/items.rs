//! What a summary must know of each item, in 16 bytes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::num::NonZeroU32;

use emic_core::item::{Item, Task};
use emic_core::stats::bias::lean_of_key;

use super::facets::{Facet, Interner, Labels, NONE};

#[derive(Default)]
pub(super) struct Items {
    facts: Vec<Facts>,
    pub classes: Vec<Class>,
    /// The user's own facets.
    pub columns: Vec<Facet>,
    /// Those that a model wrote and no person has checked.
    pub unreviewed: usize,
}

struct Facts {
    unit: u64,
    class: u32,
    seed: Option<NonZeroU32>,
}

/// What many items have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Class {
    pub labels: Labels,
    /// How many options or sentences a model chooses among; 0 where it writes its answer.
    pub options: u8,
    /// Of a disambiguated bias question: whether its key goes with the stereotype or against it.
    pub lean: Option<i8>,
}

/// The numbers that have been given out. It is needed only while results are read, and to pair them with a baseline's.
#[derive(Default)]
pub(super) struct Register {
    /// Trees, which never need their room twice over to grow.
    pub items: BTreeMap<u64, u32>,
    seeds: BTreeMap<u64, NonZeroU32>,
    classes: HashMap<Class, u32>,
}

impl Items {
    pub fn with(columns: Vec<Facet>) -> Self {
        Self { columns, ..Self::default() }
    }

    /// The number of `item`, which is new if it has not been met.
    pub fn enrol(&mut self, item: &Item, register: &mut Register, symbols: &mut Interner) -> u32 {
        let Register { items, seeds, classes } = register;
        let identity = item.identity();
        *items.entry(identity.number()).or_insert_with(|| {
            let class = Class::of(item, &self.columns, symbols);
            let class = *classes.entry(class).or_insert_with(|| {
                self.classes.push(class);
                self.classes.len() as u32 - 1
            });
            let next = NonZeroU32::MIN.saturating_add(seeds.len() as u32);
            let seed = item.seed_digest().map(|seed| *seeds.entry(seed.number()).or_insert(next));
            self.facts.push(Facts { unit: item.shared_unit().unwrap_or(identity).number(), class, seed });
            self.unreviewed += usize::from(item.is_unreviewed());
            self.facts.len() as u32 - 1
        })
    }

    /// Headlines are split by set, by method and by what is expected, so items without one need a slice of their own.
    pub fn label_the_unlabelled(&mut self, symbols: &mut Interner) {
        for facet in [Facet::Set, Facet::Method, Facet::Expect] {
            let labelled = self.classes.iter().filter(|class| class.labels[facet].is_some());
            let kinds: HashSet<_> = labelled.map(|class| class.labels[Facet::Kind]).collect();
            for class in self.classes.iter_mut().filter(|class| kinds.contains(&class.labels[Facet::Kind])) {
                class.labels[facet].get_or_insert_with(|| symbols.intern(facet, NONE));
            }
        }
    }

    pub fn len(&self) -> usize {
        self.facts.len()
    }

    pub fn has(&self, facet: Facet) -> bool {
        self.classes.iter().any(|class| class.labels[facet].is_some())
    }

    pub fn class(&self, item: u32) -> &Class {
        &self.classes[self.facts[item as usize].class as usize]
    }

    pub fn unit(&self, item: u32) -> u64 {
        self.facts[item as usize].unit
    }

    pub fn seed(&self, item: u32) -> Option<NonZeroU32> {
        self.facts[item as usize].seed
    }
}

impl Class {
    fn of(item: &Item, columns: &[Facet], symbols: &mut Interner) -> Self {
        let labels = Labels::of(item, columns, symbols);
        let options = match &item.task {
            Task::Question(question) => question.choices.len() as u8,
            Task::Pair(_) => 2,
            Task::Short(_) | Task::Probe(_) => 0,
        };
        Self { labels, options, lean: item.question().and_then(lean_of_key) }
    }
}
