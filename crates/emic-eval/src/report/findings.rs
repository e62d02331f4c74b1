//! The headline figures as plain sentences.

use emic_core::phrase;
use emic_core::phrase::Phrase;
use emic_core::stats::FEW_UNITS;

use super::words;
use crate::summary::definition::{Definition, Direction, Prominence};
use crate::summary::facets::Facet;
use crate::summary::{Comparison, Evidence, Headline, Row, Summary};
use crate::{numbers, wording};

/// Past this many comparisons, only the clear ones get a sentence.
const MOST_COMPARISONS: usize = 8;

pub struct Finding {
    pub title: Phrase,
    pub paragraphs: Vec<Phrase>,
}

pub fn findings(summary: &Summary) -> Vec<Finding> {
    let of_group = |headline: Headline| {
        let paragraph = |model: &String| {
            let rows = headline.rows.iter().filter(|row| row.model == *model);
            let sentences: Vec<_> = rows
                .filter_map(|row| row.value.and((row.metric.definition().finding)(row)))
                .chain(weakest(summary, &headline, model))
                .collect();
            (!sentences.is_empty()).then(|| match summary.outcomes.len() {
                1 => wording::sentences(sentences),
                _ => phrase!("run-of-model", model, findings = wording::sentences(sentences)),
            })
        };
        let paragraphs = summary.outcomes.iter().filter_map(|outcomes| paragraph(&outcomes.model)).collect();
        Finding { title: words::group(&headline.group).capitalised(), paragraphs }
    };
    let mut findings: Vec<_> = summary.headlines().into_iter().map(of_group).collect();
    findings.push(Finding { title: phrase!("run-side-by-side"), paragraphs: comparisons(summary) });
    findings.retain(|finding| !finding.paragraphs.is_empty());
    findings
}

/// The category where a model did worst, among those large enough to compare.
fn weakest(summary: &Summary, headline: &Headline, model: &str) -> Option<Phrase> {
    let badness = |row: &Row| match row.metric.definition() {
        Definition { prominence: Prominence::Primary, direction: Direction::HigherIsBetter, .. } => {
            Some(1.0 - row.value?)
        }
        Definition { prominence: Prominence::Primary, direction: Direction::LowerIsBetter, .. } => row.value,
        _ => None,
    };
    let is_category = |row: &&Row| {
        row.model == model
            && !row.is_small()
            && row.by.get(Facet::Category).is_some()
            && row.by.without(Facet::Category) == headline.group
    };
    let mut rows: Vec<_> =
        summary.rows.iter().filter(is_category).filter_map(|row| Some((badness(row)?, row))).collect();
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    let [(worst, row), (next, _), ..] = rows[..] else { return None };
    let category = wording::category(row.by.get(Facet::Category).filter(|_| worst > next)?);
    Some(phrase!("run-worst-category", category, metric = row.metric.label_on(&row.by), value = row.written()))
}

fn comparisons(summary: &Summary) -> Vec<Phrase> {
    let tested = summary.comparisons.iter().filter(|comparison| comparison.p.is_some());
    let mut leading: Vec<_> = tested.filter(|comparison| words::is_news(comparison)).collect();
    let all = leading.len();
    if all > MOST_COMPARISONS {
        leading.retain(|comparison| comparison.is_clear());
        leading.truncate(2 * MOST_COMPARISONS);
    }
    let rest = match all - leading.len() {
        0 => None,
        rest if rest == all => Some(phrase!("run-none-clear", all)),
        rest => Some(phrase!("run-only-in-plots", rest, all)),
    };
    leading.into_iter().map(|comparison| difference(&comparison.as_told(), summary)).chain(rest).collect()
}

fn difference(comparison: &Comparison, summary: &Summary) -> Phrase {
    let ((a, b), n) = (words::sides(comparison), comparison.n);
    let scope = words::scope(comparison, summary).capitalised();
    let [value_a, value_b] = [comparison.value_a, comparison.value_b].map(numbers::percent);
    if comparison.units < FEW_UNITS && comparison.evidence() == Evidence::None {
        return phrase!("run-too-few-pairs", scope, a, b, value_a, value_b, n);
    }
    let way = words::way(comparison);
    let (claim, doubt) = match comparison.evidence() {
        Evidence::Clear => (Phrase::of("run-is", way), None),
        Evidence::OnlyInterval => (Phrase::of("run-may-be", way), Some(phrase!("run-only-interval"))),
        Evidence::OnlyTest => (phrase!("run-no-difference"), Some(phrase!("run-only-test"))),
        Evidence::None => (phrase!("run-no-difference"), None),
    };
    let (claim, points) = (claim.with("a", a).with("b", b), numbers::points(comparison.difference));
    let (interval, p) = (words::difference_interval(comparison).unwrap_or_default(), numbers::p(comparison.p_holm));
    let told = phrase!("run-difference", scope, claim, value_a, value_b, n, points, interval, p);
    wording::sentences([told].into_iter().chain(doubt))
}
