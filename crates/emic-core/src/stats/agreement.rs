//! Agreement among raters, beyond what chance would give. Labels are numbered from 0, in their order if they have one.

use std::collections::BTreeMap;

use strum::{Display, EnumString, VariantNames};

use super::NIL;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Level {
    Nominal,
    Ordinal,
}

fn tally(labels: impl IntoIterator<Item = usize>) -> BTreeMap<usize, f64> {
    let mut counts = BTreeMap::new();
    labels.into_iter().for_each(|label| *counts.entry(label).or_default() += 1.0);
    counts
}

/// How many ordered pairs of these ratings differ.
fn differing(counts: &BTreeMap<usize, f64>) -> f64 {
    counts.values().sum::<f64>().powi(2) - counts.values().map(|count| count * count).sum::<f64>()
}

/// Where nothing varies, agreement cannot be told from chance.
fn beyond_chance(observed: f64, expected: f64) -> Option<f64> {
    (expected > NIL).then(|| 1.0 - observed / expected)
}

/// Krippendorff's α of each item's labels. Items with one label count for nothing.
pub fn alpha(items: &[Vec<usize>], level: Level) -> Option<f64> {
    let pairable = || items.iter().filter(|labels| labels.len() > 1);
    let all = tally(pairable().flatten().copied());
    // The ordinal distance between two labels is that between their middle ranks.
    let mut total = 0.0;
    let middle = |(&label, count): (&usize, &f64)| {
        total += count;
        (label, total - count / 2.0)
    };
    let ranks: BTreeMap<usize, f64> = all.iter().map(middle).collect();
    let disagreement = |counts: &BTreeMap<usize, f64>| match level {
        Level::Nominal => differing(counts),
        Level::Ordinal => {
            let n: f64 = counts.values().sum();
            let mean = counts.iter().map(|(label, count)| count * ranks[label]).sum::<f64>() / n;
            2.0 * n * counts.iter().map(|(label, count)| count * (ranks[label] - mean).powi(2)).sum::<f64>()
        }
    };
    let observed = pairable().map(|labels| disagreement(&tally(labels.iter().copied())) / (labels.len() - 1) as f64);
    beyond_chance(observed.sum(), disagreement(&all) / (total - 1.0))
}

/// Fleiss's κ, where every item has as many labels, and more than one.
pub fn fleiss(items: &[Vec<usize>]) -> Option<f64> {
    let each =
        items.first().map(Vec::len).filter(|&each| each > 1 && items.iter().all(|labels| labels.len() == each))? as f64;
    let total = each * items.len() as f64;
    let observed: f64 = items.iter().map(|labels| differing(&tally(labels.iter().copied()))).sum();
    beyond_chance(
        observed / (total * (each - 1.0)),
        differing(&tally(items.iter().flatten().copied())) / (total * total),
    )
}

/// How often two raters gave each pair of labels to the same thing.
#[derive(Debug, Default)]
pub struct Confusion(BTreeMap<(usize, usize), usize>);

impl Confusion {
    pub fn add(&mut self, first: usize, second: usize, times: usize) {
        *self.0.entry((first, second)).or_default() += times;
    }

    pub fn total(&self) -> usize {
        self.0.values().sum()
    }

    /// The share of pairs that are the same.
    pub fn agreement(&self) -> Option<f64> {
        let same: usize = self.0.iter().filter(|((first, second), _)| first == second).map(|(_, times)| times).sum();
        (self.total() > 0).then(|| same as f64 / self.total() as f64)
    }

    /// Cohen's κ.
    pub fn cohen(&self) -> Option<f64> {
        let (mut shares, n) = (BTreeMap::<usize, (f64, f64)>::new(), self.total() as f64);
        for (&(first, second), &times) in &self.0 {
            shares.entry(first).or_default().0 += times as f64 / n;
            shares.entry(second).or_default().1 += times as f64 / n;
        }
        beyond_chance(1.0 - self.agreement()?, 1.0 - shares.values().map(|(first, second)| first * second).sum::<f64>())
    }
}
