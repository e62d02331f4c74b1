//! A workshop's dealings with models, and what is made of its record.

pub mod assist;
pub mod benchmark;
pub mod progress;
pub mod results;
pub mod verify;

use std::collections::BTreeMap;

use emic_core::stats::rate::Count;

/// Yes-or-no outcomes gathered by who they came from, since one person's questions are not independent.
fn by_person<P: Ord>(outcomes: impl IntoIterator<Item = (P, bool)>) -> Vec<Count> {
    let mut people = BTreeMap::<P, Count>::new();
    outcomes.into_iter().for_each(|(person, hit)| people.entry(person).or_default().record(hit));
    people.into_values().collect()
}
