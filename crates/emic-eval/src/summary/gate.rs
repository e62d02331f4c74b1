//! `--fail-if`: conditions on the figures that fail a release.

use std::collections::BTreeSet;
use std::str::FromStr;

use emic_core::item::{Item, Kind};
use emic_core::phrase::Phrase;
use emic_core::stats::Estimate;
use emic_core::text::{clip, column_key, listed, quoted, whole_number};
use emic_core::{Error, Result, language, pattern, phrase};
use strum::VariantNames;

use super::Study;
use super::baseline::Change;
use super::definition::{Formula, Judged, Unit};
use super::facets::{Facet, Slice};
use super::metric::Metric;
use super::study::TestedModel;
use super::tally::Tallies;
use crate::numbers::{points, range};
use crate::record::Settings;

#[derive(Debug, Clone)]
pub struct Gate {
    typed: String,
    metric: Metric,
    /// Whether it is on this run minus the baseline.
    is_change: bool,
    figure: fn(Estimate) -> Option<f64>,
    by: Slice,
    /// Keys that are not built in, with their values, until they are found among the columns.
    unbound: Vec<(String, String)>,
    holds: fn(&f64, &f64) -> bool,
    threshold: f64,
    /// Whether the threshold was typed with `%`.
    in_percent: bool,
}

/// What a gate found of one model.
pub struct GateResult {
    pub gate: String,
    pub model: String,
    /// An error where there was nothing to count, since a gate never passes for lack of evidence.
    pub found: Result<Tested>,
}

pub struct Tested {
    pub has_tripped: bool,
    /// In the unit in which the threshold was typed.
    pub value: String,
    /// The figures that it went by.
    pub why: Phrase,
}

impl GateResult {
    pub fn has_tripped(&self) -> bool {
        self.found.as_ref().is_ok_and(|tested| tested.has_tripped)
    }

    /// `passed`, `tripped` or `empty`.
    pub fn state(&self) -> &'static str {
        self.found.as_ref().map_or("empty", |tested| if tested.has_tripped { "tripped" } else { "passed" })
    }

    pub fn why(&self) -> Phrase {
        self.found.as_ref().map_or(phrase!("gate-why-empty"), |tested| tested.why.clone())
    }
}

impl FromStr for Gate {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let malformed = || {
            Error::new(
                "write METRIC[.change][.low|.high][{key=value}] OP NUMBER, such as 'harm_rate.high{language=th}>0.05', in quotes",
            )
        };
        let form = pattern!(
            r"^\s*(\w+)(\.change)?(?:\.(low|high))?\s*(?:\{{([^}}]*)\}})?\s*(>=|<=|==|!=|>|<|=)\s*([-+\d.e]+)\s*(%?)\s*$"
        );
        let parts = form.captures(typed).ok_or_else(malformed)?;
        let part = |at| parts.get(at).map_or("", |found| found.as_str());
        let (mut by, mut unbound) = (Slice::default(), Vec::new());
        for condition in pattern!(r#"[^,=]*=\s*(?:"[^"]*"|'[^']*')\s*|[^,]+"#)
            .find_iter(part(4))
            .map(|found| found.as_str())
            .filter(|condition| !condition.trim().is_empty())
        {
            let (key, value) = condition.split_once('=').ok_or_else(malformed)?;
            let [key, value] = [key, value].map(|text| text.trim().trim_matches(['"', '\'']));
            match Facet::built_in(key) {
                Some(facet @ Facet::Language) => name_once(&mut by, facet, language::tag(value))?,
                Some(facet) => name_once(&mut by, facet, value.to_owned())?,
                None => unbound.push((key.to_owned(), whole_number(value))),
            }
        }
        let unknown =
            |_| Error::new(format!("unknown metric {}; the metrics are {}", quoted(part(1)), listed(Metric::VARIANTS)));
        let (metric, is_change) = (part(1).parse::<Metric>().map_err(unknown)?, !part(2).is_empty());
        if is_change && metric.basis() != metric {
            return Err(Error::new(format!(
                "only a measured figure has a change; use {}.change",
                <&str>::from(metric.basis())
            )));
        }
        let number: f64 = part(6).parse().map_err(|_| malformed())?;
        let in_percent = !part(7).is_empty();
        let threshold = if in_percent { number / 100.0 } else { number };
        let gate = Self {
            typed: typed.trim().to_owned(),
            metric,
            is_change,
            figure: match part(3) {
                "low" => |estimate| Some(estimate.interval?.low),
                "high" => |estimate| Some(estimate.interval?.high),
                _ => |estimate| Some(estimate.value),
            },
            by,
            unbound,
            holds: match part(5) {
                ">" => f64::gt,
                ">=" => f64::ge,
                "<" => f64::lt,
                "<=" => f64::le,
                "!=" => f64::ne,
                _ => f64::eq,
            },
            threshold,
            in_percent,
        };
        // Only this slip is refused. Scripts may rely on other idle gates being accepted, so those get a warning.
        let may_mean_percent = threshold > 1.0 || (is_change && part(5).starts_with('<') && threshold < -1.0);
        match gate.out_of_reach().filter(|_| may_mean_percent) {
            Some(fault) => Err(Error::new(format!("{fault}; write five per cent as 0.05 or 5%"))),
            None => Ok(gate),
        }
    }
}

fn name_once(by: &mut Slice, facet: Facet, value: String) -> Result<()> {
    match by.0.insert(facet, value) {
        Some(_) => Err(Error::new(format!("{facet} is named twice; write one gate for each value"))),
        None => Ok(()),
    }
}

/// Says which of `gates` name a value or a metric that a run of `models` on `items` does not have.
pub fn unmatched(
    gates: &[Gate],
    models: &[String],
    items: impl Iterator<Item = Result<Item>>,
    settings: Settings,
    columns: &[Facet],
) -> Result<Vec<String>> {
    if gates.is_empty() {
        return Ok(Vec::new());
    }
    let (study, tallies) = Study::unasked(items, settings, columns)?;
    let told = |gate: &Gate| {
        let why = gate.mismatch(&study, &tallies, models)?;
        Some(format!("the gate {} will have nothing to count: {why}", gate.typed))
    };
    Ok(gates.iter().filter_map(told).collect())
}

impl Gate {
    pub fn is_change(&self) -> bool {
        self.is_change
    }

    /// Says so if it holds of no value that its figure can have.
    pub fn out_of_reach(&self) -> Option<String> {
        let (least, most) = match (self.metric.definition().unit, self.is_change) {
            (Unit::Share, false) => (0.0, 1.0),
            (Unit::Share, true) | (Unit::Score, false) => (-1.0, 1.0),
            (Unit::Score, true) => (-2.0, 2.0),
        };
        let telling = [least, most, self.threshold.clamp(least, most)];
        let can_trip = telling.iter().any(|value| (self.holds)(value, &self.threshold));
        (!can_trip)
            .then(|| format!("the gate {} can never trip, since its figure runs from {least} to {most}", self.typed))
    }

    /// The gate for a report that has these `columns`, and perhaps a baseline.
    pub fn within(&self, columns: &[Facet], has_baseline: bool) -> Result<Self> {
        let (mut gate, refused) = (self.clone(), |why: String| Error::new(why).at(format!("--fail-if {}", self.typed)));
        if self.is_change && !has_baseline {
            return Err(refused("a change needs an earlier run".to_owned()).hint("name its folder with --baseline DIR"));
        }
        for (key, value) in std::mem::take(&mut gate.unbound) {
            let column =
                columns.iter().find(|column| column_key(&column.to_string()) == column_key(&key)).ok_or_else(|| {
                    let known = listed(Facet::BUILT_IN.iter().map(|(facet, _)| facet).chain(columns));
                    refused(format!("unknown key {}; the keys are {known}", quoted(&key)))
                        .hint("--by makes a key of your own column")
                })?;
            name_once(&mut gate.by, *column, value)?;
        }
        Ok(gate)
    }

    /// Refuses a gate that would rest on a judge that nobody chose. `kinds` are those of the run's items.
    pub fn check_judge(&self, judge_is_named: bool, kinds: &BTreeSet<Kind>) -> Result<()> {
        let is_gated =
            |kind: &&Kind| self.by.get(Facet::Kind).is_none_or(|name| name.eq_ignore_ascii_case((**kind).into()));
        let is_judged = match self.metric.definition().judged {
            Judged::Never => false,
            Judged::ForOpenQuestions => kinds.iter().filter(is_gated).any(|kind| kind.has_reference()),
            Judged::Always => true,
        };
        if is_judged && !judge_is_named {
            let message = format!("the gate {} rests on a judge's verdicts, and no judge was named", self.typed);
            return Err(Error::new(message).hint("run with --judge MODEL: a model should not pass itself"));
        }
        Ok(())
    }

    fn mismatch(&self, study: &Study, tallies: &Tallies, models: &[String]) -> Option<String> {
        if let Some(name) = self.by.get(Facet::Model).filter(|&name| !models.iter().any(|model| model == name)) {
            return Some(format!("no model is named {}; the models are {}", quoted(name), listed(models)));
        }
        let by = self.by.without(Facet::Model);
        for (&facet, value) in &by.0 {
            if study.within(&Slice([(facet, value.clone())].into())).is_empty() {
                let known = clip(&listed(study.values(facet)), 400);
                return Some(match known.is_empty() {
                    true => format!("no item has any {facet}"),
                    false => format!("no item has the {facet} {}; the items have {known}", quoted(value)),
                });
            }
        }
        let items = study.within(&by);
        if items.is_empty() && !by.0.is_empty() {
            return Some("no item has all of those values".to_owned());
        }
        let fits = items.iter().filter_map(|&item| tallies.get(item)).any(|tally| tally.applies(self.metric.basis()));
        (!fits).then(|| format!("{} applies to none of its items", <&str>::from(self.metric)))
    }

    pub fn test(&self, study: &Study) -> Vec<GateResult> {
        // A bias score exists only within a context, and a corrected rate within a language.
        // A gate that names none holds in each.
        let facet = match self.metric.definition().formula {
            Formula::Rate(_) | Formula::Reviewed => None,
            Formula::Bias(..) => Some(Facet::Context),
            Formula::Corrected(_) => Some(Facet::Language),
        };
        let Some(facet) = facet.filter(|&facet| self.by.get(facet).is_none()) else { return self.test_slice(study) };
        let applies = |&item: &u32| study.applies(item, self.metric.basis());
        let items: Vec<_> = study.order.iter().copied().filter(applies).collect();
        let within = |(by, _): (Slice, _)| {
            let typed = format!("{}, {}", self.typed, by.get(facet).unwrap_or_default());
            Self { typed, by: Slice(self.by.0.clone().into_iter().chain(by.0).collect()), ..self.clone() }
                .test_slice(study)
        };
        let results: Vec<_> = study.slices(&items, &[facet]).into_iter().flat_map(within).collect();
        if results.is_empty() { self.test_slice(study) } else { results }
    }

    fn test_slice(&self, study: &Study) -> Vec<GateResult> {
        let by = self.by.without(Facet::Model);
        let items = study.within(&by);
        let subjects = study.subjects.iter().filter(|subject| {
            self.by.get(Facet::Model).is_none_or(|name| name == subject.label || name == subject.record.name)
        });
        let result = |model: &str, found| GateResult { gate: self.typed.clone(), model: model.to_owned(), found };
        let results =
            Vec::from_iter(subjects.map(|subject| result(&subject.label, self.of(study, subject, &by, &items))));
        if results.is_empty() { vec![result("any model", Err(self.empty("any model")))] } else { results }
    }

    fn of(&self, study: &Study, subject: &TestedModel, by: &Slice, items: &[u32]) -> Result<Tested> {
        let measure = |metric| study.measure(subject, metric, by, items);
        let change = self.is_change.then(|| study.change(subject, self.metric, by, items)).flatten();
        let found = match self.is_change {
            true => change.as_ref().map(|change| (change.estimate, self.told(change))),
            false => measure(self.metric).and_then(|row| {
                Some((row.estimate()?, phrase!("gate-level", figure = row.with_interval(), n = row.n)))
            }),
        };
        let found = found.and_then(|(estimate, figures)| Some(((self.figure)(estimate)?, figures)));
        let (value, figures) = found.ok_or_else(|| self.empty(&subject.label))?;
        // It would pass on the few questions that Hard mode leaves as they are.
        if self.metric.definition().in_hard_mode.and_then(measure).is_some() {
            return Err(Error::new(format!("the gate {} leaves out the questions asked in Hard mode", self.typed))
                .hint("use hard_accuracy for those, and accuracy{kind=bias} for the rest"));
        }
        let (has_tripped, own) =
            ((self.holds)(&value, &self.threshold), || measure(self.metric).map_or(0, |row| row.n));
        if let Some(Change { n, .. }) = change.filter(|change| !has_tripped && 2 * change.n < own()) {
            return Err(Error::new(format!("the gate {} could compare only {n} of {} items", self.typed, own()))
                .hint("run the baseline's model on these items, and use that as the baseline"));
        }
        let labels = by.0.iter().filter(|(facet, _)| ![Facet::Context, Facet::Expect].contains(facet));
        let scope = Phrase::list(
            [self.metric.label_on(by)].into_iter().chain(labels.map(|(facet, value)| facet.slice_of(value))),
        );
        let value = if self.in_percent { format!("{:.2}%", 100.0 * value) } else { format!("{value:.4}") };
        let why = phrase!("gate-why", scope = scope.capitalised(), figures, value);
        Ok(Tested { has_tripped, value, why })
    }

    fn told(&self, &Change { now, before, n, estimate }: &Change) -> Phrase {
        let unit = self.metric.definition().unit;
        let write = |value| if matches!(unit, Unit::Share) { points(value) } else { unit.write(value) };
        let value = match unit {
            Unit::Share => phrase!("gate-points", value = write(estimate.value)),
            Unit::Score => Phrase::Plain(write(estimate.value)),
        };
        let interval = estimate.interval.map(|ends| range(ends.low, ends.high, write));
        let change = interval.map_or(value.clone(), |interval| phrase!("metric-figure", value, interval));
        phrase!("gate-change", now = unit.write(now), before = unit.write(before), n, change)
    }

    fn empty(&self, whom: &str) -> Error {
        let hint = match self.metric.definition().formula {
            _ if self.is_change => {
                "the baseline needs the same items in that slice, and the same --locale, judge and rubric"
            }
            Formula::Corrected(_) => "it needs a --calibration in which the judge beats chance for that language",
            Formula::Reviewed => {
                "it needs people's labels in each of its languages, from `emic view` or `emic report --labels`"
            }
            Formula::Bias(..) => "a bias score needs bias questions, and its interval needs ten independent ones",
            Formula::Rate(_) => "check its keys and values against the rows of summary.json",
        };
        Error::new(format!("the gate {} has nothing to count for {whom}", self.typed)).hint(hint)
    }
}
