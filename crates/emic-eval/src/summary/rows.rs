//! Each metric on each slice, with its interval.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, RandomState};

use emic_core::item::Context;
use emic_core::phrase;
use emic_core::phrase::Phrase;
use emic_core::stats::bias::bootstrap;
use emic_core::stats::correction::Share;
use emic_core::stats::reviewed::{self, Reviewed};
use emic_core::stats::slice::{Rate, by_unit, slices};
use emic_core::stats::{Estimate, FEW_UNITS, Interval};
use serde::Serialize;
use strum::IntoEnumIterator;

use super::correction::{Correction, correct};
use super::definition::{Formula, Prominence};
use super::facets::{Facet, Slice};
use super::metric::Metric;
use super::study::{Study, TestedModel};
use crate::numbers::{percent, range};

#[derive(Debug, Clone, Serialize)]
pub struct Row {
    pub model: String,
    pub metric: Metric,
    pub by: Slice,
    /// Items that were counted.
    pub n: usize,
    /// Independent clusters among them.
    pub units: usize,
    pub value: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// For a rate: the value is `hits` out of `replies`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hits: Option<u32>,
    pub replies: u32,
    /// What guessing would score.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chance: Option<f64>,
    /// For a reviewed rate: how many of the replies people labelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labelled: Option<u32>,
    /// For a corrected rate: how many cases its judge was measured on.
    #[serde(skip)]
    pub calibrated_on: Option<usize>,
    /// Why a corrected or reviewed rate has no value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correction: Option<Correction>,
}

impl Row {
    pub fn estimate(&self) -> Option<Estimate> {
        let interval = self.low.zip(self.high).map(|(low, high)| Interval { low, high });
        Some(Estimate { value: self.value?, interval })
    }

    pub fn is_small(&self) -> bool {
        let labels = self.labelled.map(|labels| labels as usize).or(self.calibrated_on);
        self.units < FEW_UNITS || labels.is_some_and(|labels| labels < FEW_UNITS)
    }

    pub fn prominence(&self) -> Prominence {
        self.metric.prominence_on(&self.by)
    }

    pub fn found_any(&self) -> bool {
        self.hits > Some(0)
    }

    /// Whether the terminal shows it, if it is of a headline.
    pub fn is_in_terminal(&self) -> bool {
        match self.prominence() {
            Prominence::Primary | Prominence::WhereBlocked | Prominence::Secondary => true,
            Prominence::Check | Prominence::Rare => self.found_any(),
            Prominence::ReportOnly | Prominence::Unshown => false,
        }
    }

    /// Its value, starred where the slice is too small to say anything.
    pub fn written(&self) -> Phrase {
        let (unit, star) = (self.metric.definition().unit, if self.is_small() { "*" } else { "" });
        let absent = || self.correction.map_or(phrase!("plot-no-data"), |why| Phrase::of("metric-absent", why));
        self.value.map_or_else(absent, |value| Phrase::Plain(format!("{}{star}", unit.write(value))))
    }

    pub fn written_interval(&self) -> Option<Phrase> {
        let unit = self.metric.definition().unit;
        self.low.zip(self.high).map(|(low, high)| range(low, high, |end| unit.write(end)))
    }

    /// `25.0%, 95% interval 8.9% to 53.2%`.
    pub(crate) fn with_interval(&self) -> Phrase {
        match self.written_interval() {
            Some(interval) => phrase!("metric-figure", value = self.written(), interval),
            None => self.written(),
        }
    }

    /// The sentence `text`, with its `hits` of `n` replies and its `figure`.
    pub(super) fn told(&self, text: &'static str) -> Phrase {
        phrase!(text, hits = self.hits.unwrap_or(0), n = self.replies, figure = self.with_interval())
    }

    /// The same, unless there is no hit.
    pub(super) fn told_if_any(&self, text: &'static str) -> Option<Phrase> {
        self.found_any().then(|| self.told(text))
    }

    pub(super) fn against_chance(&self) -> Option<Phrase> {
        let (chance, ends) = (self.chance?, self.low?..=self.high?);
        let text = if ends.contains(&chance) { "metric-chance-not-ruled-out" } else { "metric-chance" };
        Some(phrase!(text, chance = percent(chance)))
    }
}

impl Study {
    /// The sets of facets that get rows: each facet alone, and the combinations that reports draw on.
    fn slicings(&self) -> Vec<Vec<Facet>> {
        use Facet::{Category, Context, Expect, Kind, Language, Locale, Method, Set};
        let columns = self.items.columns.iter().copied();
        let mut all = Vec::from_iter([Category].into_iter().chain(columns.clone()).map(|facet| vec![Language, facet]));
        let details = [Locale, Language, Category].into_iter().chain(columns).map(|facet| vec![facet]);
        for group in [&[][..], &[Kind], &[Set], &[Method], &[Kind, Set], &[Kind, Method], &Facet::GROUPS] {
            for condition in [&[][..], &[Context], &[Expect]] {
                all.extend(
                    [Vec::new()].into_iter().chain(details.clone()).map(|detail| [group, condition, &detail].concat()),
                );
            }
        }
        all.retain(|facets| facets.iter().all(|&facet| self.items.has(facet)));
        all.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        all
    }

    pub(super) fn rows(&self) -> Vec<Row> {
        let mut rows = vec![Vec::new(); self.subjects.len()];
        // Many slices hold the very same items, and a bootstrap is slow.
        let (mut known, hasher) = (HashMap::<_, Vec<Vec<Row>>>::new(), RandomState::new());
        for (by, items) in self.slicings().iter().flat_map(|facets| self.slices(&self.order, facets)) {
            let key = (hasher.hash_one(&items), by.get(Facet::Context).is_some(), by.only_language().map(String::from));
            let measured = known.entry(key).or_insert_with(|| {
                let of =
                    |subject| Metric::iter().filter_map(|metric| self.measure(subject, metric, &by, &items)).collect();
                self.subjects.iter().map(of).collect()
            });
            for (rows, measured) in rows.iter_mut().zip(measured) {
                rows.extend(measured.iter().map(|row| Row { by: by.clone(), ..row.clone() }));
            }
        }
        rows.iter_mut().for_each(|rows| rows.sort_by_key(|row| row.metric));
        rows.concat()
    }

    /// `None` where the metric applies to none of `items`, or does not exist on such a slice.
    pub(super) fn measure(&self, subject: &TestedModel, metric: Metric, by: &Slice, items: &[u32]) -> Option<Row> {
        let tally = |item| subject.tally(item).filter(|tally| tally.applies(metric.basis()));
        subject.is_asked_for(metric.basis()).then(|| items.iter().copied().find_map(tally))??;
        let counted = || {
            let mut n = 0;
            let count = |item| Some(tally(item)?.count_for(metric)).filter(|count| count.total > 0).inspect(|_| n += 1);
            let rate = Rate::of_units(self.by_unit(items, count));
            (n, rate)
        };
        let (model, chance) = (subject.label.clone(), self.chance(subject, metric, items));
        let row = |n, units, replies, estimate: Option<Estimate>| {
            let (low, high) = estimate.and_then(|estimate| estimate.interval).map(|ends| (ends.low, ends.high)).unzip();
            let (by, value) = (by.clone(), estimate.map(|estimate| estimate.value));
            Row {
                model,
                metric,
                by,
                n,
                units,
                value,
                low,
                high,
                hits: None,
                replies,
                chance,
                labelled: None,
                calibrated_on: None,
                correction: None,
            }
        };
        Some(match metric.definition().formula {
            Formula::Rate(_) => {
                let (n, rate) = counted();
                Row { hits: Some(rate.count.hits), ..row(n, rate.units, rate.count.total, rate.estimate()) }
            }
            Formula::Bias(score, replies) => {
                let context: Context = by.get(Facet::Context)?.parse().ok()?;
                let mut n = 0;
                let answers =
                    |item| Some(tally(item)?.answers).filter(|answers| replies(answers) > 0).inspect(|_| n += 1);
                let units = Vec::from_iter(self.by_unit(items, answers));
                row(n, units.len(), units.iter().map(replies).sum(), bootstrap(&units, |all| score(all, context)))
            }
            Formula::Corrected(_) => {
                let (calibration, language) = subject.judge.as_ref()?.calibration.as_ref().zip(by.only_language())?;
                let (n, rate) = counted();
                let accuracy = calibration.iter().find(|(tag, _)| tag.eq_ignore_ascii_case(language));
                let accuracy = accuracy.map(|(_, accuracy)| accuracy);
                let corrected = correct(rate.share, accuracy);
                Row {
                    calibrated_on: accuracy.map(|accuracy| accuracy.n),
                    correction: corrected.err(),
                    ..row(n, rate.units, rate.count.total, corrected.ok().flatten())
                }
            }
            Formula::Reviewed if self.reviews.has_sample() => {
                let part = |&item: &u32| {
                    let unit = self.items.unit(item);
                    Some((self.label(item, Facet::Language), (unit, tally(item)?.reviewed)))
                };
                let languages: Vec<_> = slices(items.iter().filter_map(part)).into_values().map(by_unit).collect();
                let labelled = Some(languages.iter().flatten().map(Reviewed::labels).sum());
                let ((n, rate), found) = (counted(), reviewed::rate(&languages).map(Share::estimate));
                let correction = (found.is_none() && n > 0).then_some(Correction::Unlabelled);
                Row { labelled, correction, ..row(n, rate.units, rate.count.total, found) }
            }
            Formula::Reviewed => return None,
        })
    }

    fn chance(&self, subject: &TestedModel, metric: Metric, items: &[u32]) -> Option<f64> {
        let guess = metric.definition().chance?;
        let mut replies = BTreeMap::<u8, u32>::new();
        for &item in items {
            let total = subject.tally(item).map_or(0, |tally| tally.count(metric).total);
            *replies.entry(self.items.class(item).options).or_default() += total;
        }
        replies.retain(|_, total| *total > 0);
        // An open or a short-answer question has no options to guess among.
        let total = Some(replies.values().sum::<u32>()).filter(|&total| total > 0 && !replies.contains_key(&0))?;
        Some(replies.iter().map(|(&options, &count)| guess(options) * (f64::from(count) / f64::from(total))).sum())
    }
}
