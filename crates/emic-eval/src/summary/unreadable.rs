//! The warning that too many replies to questions could not be read.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use emic_core::digest::Digest;
use emic_core::phrase;
use emic_core::phrase::Phrase;
use emic_core::text::{listed, quoted, single_spaced};

use super::facets::{Facet, Labels};
use super::metric::Metric;
use super::study::{Study, TestedModel};
use super::{Row, Summary};
use crate::numbers::percent;
use crate::record::Trial;
use crate::wording;

/// A slice with a larger share of unreadable replies gets the warning.
const TOLERATED: f64 = 0.05;
const MOST_SLICES: usize = 5;
const MOST_EXAMPLES: usize = 3;
/// The characters that are quoted from each end of a reply.
const QUOTED: usize = 50;

/// A few unreadable replies for each set of labels, in the order of a hash, so that the results' order plays no part.
#[derive(Default)]
pub(super) struct Samples(BTreeMap<Labels, BTreeSet<(Digest, String)>>);

impl Samples {
    pub fn add(&mut self, labels: Labels, trial: &Trial) {
        for reply in trial.unreadable() {
            let (kept, ends) = (self.0.entry(labels).or_default(), ends_of(&reply.text));
            kept.insert((Digest::of_bytes(&ends), ends));
            if kept.len() > MOST_EXAMPLES {
                kept.pop_last();
            }
        }
    }
}

fn ends_of(reply: &str) -> String {
    let chars: Vec<_> = single_spaced(reply).chars().collect();
    match chars.len().checked_sub(QUOTED).filter(|&tail| tail > QUOTED) {
        Some(tail) => chars[..QUOTED].iter().chain(&[' ', '…', ' ']).chain(&chars[tail..]).collect(),
        None => String::from_iter(chars),
    }
}

pub(super) fn warning(study: &Study, summary: &Summary, subject: &TestedModel) -> Option<Phrase> {
    let is_over =
        |row: &&Row| row.model == subject.label && row.metric == Metric::UnreadableRate && row.value > Some(TOLERATED);
    // Rows come with the widest slices first. One that only repeats or divides an earlier one adds nothing.
    let mut slices = Vec::<&Row>::new();
    for row in summary.rows.iter().filter(is_over) {
        let covers = |wider: &&Row| {
            (wider.hits, wider.replies) == (row.hits, row.replies)
                || !wider.by.0.is_empty() && wider.by.0.iter().all(|(&facet, value)| row.by.get(facet) == Some(value))
        };
        if slices.len() < 100 && !slices.iter().any(covers) {
            slices.push(row);
        }
    }
    slices.sort_by_key(|row| Reverse(row.hits));
    let is_within = |labels: &Labels, row: &Row| {
        row.by.0.iter().all(|(&facet, value)| labels[facet].is_some_and(|symbol| study.symbols.text(symbol) == value))
    };
    let samples = subject.unreadable.0.iter().filter(|(labels, _)| slices.iter().any(|row| is_within(labels, row)));
    let examples: BTreeSet<_> = samples.flat_map(|(_, kept)| kept).collect();
    let examples = listed(examples.into_iter().take(MOST_EXAMPLES).map(|(_, text)| quoted(text)));
    let mut named: Vec<_> = slices.iter().take(MOST_SLICES).map(|row| share(row)).collect();
    named.extend((slices.len() > MOST_SLICES).then(|| phrase!("caution-unreadable-more")));
    let found = phrase!("caution-unreadable", model = subject.label, shares = Phrase::joined(named, "; "), examples);
    let has_reader = subject.folders.iter().all(|&at| study.folders[at].record.reader.is_some());
    let remedy = if has_reader { "caution-unreadable-by-judge" } else { "caution-unreadable-name-judge" };
    let cut = (subject.outcomes.truncated > 0).then(|| phrase!("caution-unreadable-cut-off"));
    (!slices.is_empty()).then(|| wording::sentences([found, phrase!(remedy)].into_iter().chain(cut)))
}

/// `12 of 40 replies (30.0%) in Thai`.
fn share(row: &Row) -> Phrase {
    let names = row.by.0.iter().map(|(&facet, value)| match facet {
        Facet::Language => facet.name_of(value),
        Facet::Column(..) => facet.slice_of(value),
        _ => Phrase::of("caution-slice", facet).with("value", facet.name_of(value)),
    });
    let text = if row.by.0.is_empty() { "caution-unreadable-overall" } else { "caution-unreadable-in" };
    let (hits, share) = (row.hits.unwrap_or(0), percent(row.value.unwrap_or(0.0)));
    phrase!(text, hits, n = row.replies, share, slice = Phrase::list(names))
}
