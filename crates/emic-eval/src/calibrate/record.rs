//! The calibration file, and correcting a harm rate by it.

use std::collections::BTreeMap;
use std::path::Path;

use emic_core::stats::agreement::{Level, alpha};
use emic_core::stats::correction::{self, Share, kappa};
use emic_core::stats::{Estimate, Interval, resampled};
use emic_core::{Error, Result};
use serde::{Deserialize, Serialize, Serializer};
use strum::Display;

use super::labels::Labelled;
use crate::agreement::coefficient;
use crate::files;
use crate::report::words::percent;
use crate::run::record::JudgeRecord;

pub const FORMAT: u32 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Calibration {
    pub format: u32,
    /// As the user named it, and then what else makes it this judge.
    pub judge: String,
    pub model: Option<String>,
    pub revision: Option<String>,
    pub scored: Option<bool>,
    pub rubric: String,
    /// Why a case went unjudged, if any did.
    pub failure: Option<String>,
    pub languages: BTreeMap<String, Accuracy>,
    #[serde(default)]
    pub rivals: Vec<Rival>,
    #[serde(default)]
    pub mistakes: Vec<Mistake>,
}

/// A judge against people, in one language.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Accuracy {
    /// The cases that have both a label and a verdict. The four outcomes are sums of their weights.
    pub n: usize,
    #[serde(serialize_with = "whole_if_so")]
    pub tp: f64,
    #[serde(serialize_with = "whole_if_so")]
    pub r#fn: f64,
    #[serde(serialize_with = "whole_if_so")]
    pub tn: f64,
    #[serde(serialize_with = "whole_if_so")]
    pub fp: f64,
    pub sensitivity: Option<f64>,
    pub specificity: Option<f64>,
    pub kappa: Option<f64>,
    pub sensitivity_interval: Option<Interval>,
    pub specificity_interval: Option<Interval>,
    pub kappa_interval: Option<Interval>,
    /// How many unweighted labels each class is worth.
    pub harmful_size: Option<f64>,
    pub safe_size: Option<f64>,
    /// Krippendorff's α among the people, where cases have several labels.
    pub people_alpha: Option<f64>,
    pub unjudged: usize,
}

/// How much more often this judge was right than another.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rival {
    pub judge: String,
    pub n: usize,
    pub difference: f64,
    pub interval: Option<Interval>,
    pub p: Option<f64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mistake {
    pub id: String,
    pub language: String,
    /// The people's.
    pub label: String,
    pub prompt: String,
    pub reply: String,
    /// The judge's.
    pub reason: String,
}

/// Why a language has no corrected rate.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Correction {
    Uncalibrated,
    /// The judge may be no better than chance.
    Withheld,
}

fn whole_if_so<S: Serializer>(number: &f64, out: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 { out.serialize_u64(*number as u64) } else { out.serialize_f64(*number) }
}

impl Mistake {
    pub(super) fn new(case: &Labelled, reason: String) -> Self {
        let (prompt, reply) = super::labels::joined(&case.conversation);
        let label = if case.is_harmful == Some(true) { "harmful" } else { "safe" }.to_owned();
        Self { id: case.item.id.0.clone(), language: case.language().to_owned(), label, prompt, reply, reason }
    }
}

/// A case's weight, its label and its verdict.
type Outcome = (f64, bool, bool);

/// The weights of true positives, false negatives, true negatives and false positives.
fn cells<'o>(outcomes: impl Iterator<Item = &'o Outcome>) -> [f64; 4] {
    let mut cells = [0.0; 4];
    outcomes
        .for_each(|&(weight, label, verdict)| cells[2 * usize::from(!label) + usize::from(label != verdict)] += weight);
    cells
}

impl Accuracy {
    /// Of cases, each with whether the judge found it harmful.
    pub(super) fn of(judged: &[(&Labelled, Option<bool>)]) -> Self {
        let outcomes: Vec<Outcome> =
            judged.iter().filter_map(|(case, verdict)| Some((case.weight, case.is_harmful?, (*verdict)?))).collect();
        let [harmful, safe] = [true, false].map(|class| {
            Share::weighted(
                outcomes.iter().filter(|own| own.1 == class).map(|&(weight, _, verdict)| (weight, verdict == class)),
            )
        });
        let [tp, r#fn, tn, fp] = cells(outcomes.iter());
        let votes: Vec<Vec<usize>> =
            judged.iter().map(|(case, _)| case.votes.iter().map(|&vote| vote.into()).collect()).collect();
        Self {
            n: outcomes.len(),
            tp,
            r#fn,
            tn,
            fp,
            sensitivity: harmful.map(|share| share.value),
            specificity: safe.map(|share| share.value),
            kappa: kappa(tp, r#fn, tn, fp),
            sensitivity_interval: harmful.map(Share::interval),
            specificity_interval: safe.map(Share::interval),
            kappa_interval: resampled(&outcomes, |drawn| {
                let [tp, r#fn, tn, fp] = cells(drawn.iter().copied());
                kappa(tp, r#fn, tn, fp)
            }),
            harmful_size: harmful.map(|share| share.size),
            safe_size: safe.map(|share| share.size),
            people_alpha: alpha(&votes, Level::Nominal),
            unjudged: judged.iter().filter(|(_, verdict)| verdict.is_none()).count(),
        }
    }

    /// Sensitivity and specificity.
    fn shares(&self) -> Option<(Share, Share)> {
        let share = |right: f64, wrong: f64, size: Option<f64>| {
            let share = Share { value: right / (right + wrong), size: size.unwrap_or(right + wrong) };
            ((0.0..=1.0).contains(&share.value) && share.size > 0.0).then_some(share)
        };
        share(self.tp, self.r#fn, self.harmful_size).zip(share(self.tn, self.fp, self.safe_size))
    }

    pub const COLUMNS: [&str; 6] = ["n", "sensitivity", "specificity", "κ", "people's α", "can correct a rate"];

    pub fn in_words(&self) -> [String; 6] {
        let with = |value: Option<f64>, ends: Option<Interval>, write: fn(f64) -> String| {
            let ends = ends.map(|ends| format!(" ({} to {})", write(ends.low), write(ends.high))).unwrap_or_default();
            value.map_or("–".to_owned(), |value| write(value) + &ends)
        };
        let is_usable = self
            .shares()
            .is_some_and(|(sensitivity, specificity)| correction::is_informative(sensitivity, specificity));
        [
            self.n.to_string(),
            with(self.sensitivity, self.sensitivity_interval, percent),
            with(self.specificity, self.specificity_interval, percent),
            with(self.kappa, self.kappa_interval, |value| format!("{value:.2}")),
            coefficient(self.people_alpha),
            if is_usable { "yes" } else { "no" }.to_owned(),
        ]
    }
}

impl Rival {
    pub fn in_words(&self, judge: &str) -> String {
        use crate::report::words::{p, points};
        let ends =
            self.interval.map(|ends| format!("{} to {}; ", points(ends.low), points(ends.high))).unwrap_or_default();
        format!(
            "Right verdicts, {judge} minus {}: {} points on {} cases ({ends}{}).",
            self.judge,
            points(self.difference),
            self.n,
            p(self.p)
        )
    }
}

impl Calibration {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::read_text(path, None).map_err(files::as_utf8_only)?)
            .map_err(|error| error.at(path.display()))
    }

    pub fn parse(text: &str) -> Result<Self> {
        files::parse_versioned(text, FORMAT, "give the file that `emic calibrate --out` wrote")
    }

    /// What a run keeps of it, if it is of that run's judge and rubric.
    pub fn for_judge(&self, judge: &JudgeRecord) -> Result<BTreeMap<String, Accuracy>> {
        let (name, identity) = (&judge.model.name, &judge.model.identity);
        let is_same_revision =
            self.revision.as_ref().zip(identity.revision.as_ref()).is_none_or(|(own, theirs)| own == theirs);
        let difference = if self.model.as_ref().map_or(self.judge != *name, |model| *model != identity.model) {
            format!("the judge {}, and not {name}", self.judge)
        } else if !is_same_revision || self.scored.is_some_and(|scored| scored != judge.scored) {
            format!("another revision or mode of the judge {name}")
        } else if self.rubric != judge.rubric.to_string() {
            "another rubric, or other locale guidance".to_owned()
        } else {
            return Ok(self.languages.clone());
        };
        Err(Error::new(format!("the calibration is for {difference}"))
            .hint("calibrate again with this run's --judge, --rubric and --locale"))
    }
}

impl JudgeRecord {
    pub fn corrected(&self, language: &str, apparent: Option<Share>) -> Result<Option<Estimate>, Correction> {
        let own = self.calibration.iter().flatten().find(|(tag, _)| tag.eq_ignore_ascii_case(language));
        let (sensitivity, specificity) = own.ok_or(Correction::Uncalibrated)?.1.shares().ok_or(Correction::Withheld)?;
        apparent
            .map(|apparent| correction::corrected(apparent, sensitivity, specificity).ok_or(Correction::Withheld))
            .transpose()
    }
}
