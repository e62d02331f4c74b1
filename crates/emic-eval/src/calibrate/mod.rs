//! Measuring a judge against people's labels, and teaching it from them, language by language.

mod accuracy;
mod examples;
mod fitting;
mod folds;
mod gain;
pub mod labels;
mod learning;
mod record;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use emic_core::stats::paired::compare;
use emic_core::stats::rate::Count;
use emic_core::stats::slice::slices;
use emic_core::text::clip;
use emic_core::verdict::Verdict;
use emic_core::{Error, Result};
use emic_data::files;
use emic_models::{CallContext, Model};
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};

pub use self::accuracy::Accuracy;
use self::folds::Decided;
pub use self::gain::Learning;
use self::labels::{LabelledReply, by_cluster};
use self::learning::{Learned, Verdicts};
pub use self::record::{Calibration, Mistake, Rival};
use crate::job::{Job, JobFolder};
use crate::judge::lesson::{self, Lesson};
use crate::judge::{Instructions, Judge, JudgeSetup, Standards};

/// Its folder keeps the verdicts, so that none is paid for twice.
pub struct CalibrationJob {
    pub cases: Vec<LabelledReply>,
    pub judges: Vec<Arc<Model>>,
    pub standards: Standards,
    pub always_write: bool,
    pub teaching: Teaching,
}

pub enum Teaching {
    None,
    /// Each judge learns from the cases, with so much room for examples or else the usual.
    FromCases {
        example_tokens: Option<u64>,
    },
    /// This calibration's judge has its lessons.
    From(Box<Calibration>),
}

/// What marks a folder of verdicts.
#[derive(Serialize, Deserialize)]
struct Marker {
    format: u32,
    #[serde(default = "Instructions::unstated")]
    instructions: Instructions,
}

impl Job for CalibrationJob {
    const FILES: &[&str] = &["calibrate.json"];
    /// One for each judge.
    type Output = Vec<Calibration>;

    fn check(&self) -> Result<()> {
        let Teaching::From(earlier) = &self.teaching else { return Ok(()) };
        let taught: Vec<_> = self.judges.iter().map(|model| earlier.teach(model, self.setup(model))).collect();
        // The others are there to be compared with it.
        if taught.iter().any(Result::is_ok) { Ok(()) } else { taught.into_iter().try_for_each(|setup| setup.map(drop)) }
    }

    fn begin(&self, folder: &JobFolder) -> Result<Option<String>> {
        let marker = Marker { format: Self::FORMAT, instructions: self.standards.instructions };
        files::write_json(&folder.path.join(Self::FILES[0]), &marker).map(|()| None)
    }

    /// A calibration for each judge, which says how it compares with the others.
    async fn run(&self, _: &JobFolder, calls: &CallContext) -> Result<Vec<Calibration>> {
        let languages = slices(self.cases.iter().enumerate().map(|(place, case)| (case.language(), (place, case))));
        let decided = BTreeMap::from_iter(languages.iter().map(|(&tag, cases)| (tag, folds::shuffled(cases))));
        let judged = join_all(self.judges.iter().map(|model| self.measure(model, &decided, calls))).await;
        let cases: Vec<_> = decided.values().flatten().collect();
        let with_rivals = |(calibration, ours): &(Calibration, Verdicts)| {
            let others = judged.iter().filter(|(other, _)| other.judge != calibration.judge);
            let rivals = others.filter_map(|(other, theirs)| rival(&cases, ours, &other.judge, theirs)).collect();
            Calibration { rivals, ..calibration.clone() }
        };
        Ok(judged.iter().map(with_rivals).collect())
    }

    fn shortfall(calibrations: &Vec<Calibration>) -> Option<String> {
        calibrations.iter().find_map(|calibration| calibration.failure.clone())
    }
}

impl CalibrationJob {
    /// The version that the verdicts in `folder` were given under, if it has any.
    pub fn instructions_in(folder: &Path) -> Option<Instructions> {
        let marker: Marker = serde_json::from_str(&files::read_utf8(&folder.join(Self::FILES[0])).ok()?).ok()?;
        Some(marker.instructions)
    }

    /// Takes out the cases that an earlier calibration's judge learned from, and says how many they were.
    pub fn leave_out_the_learned(&mut self) -> Result<usize> {
        let (Teaching::From(earlier), all) = (&self.teaching, self.cases.len()) else { return Ok(0) };
        self.cases.retain(|case| !earlier.learned_from.contains(&case.content()));
        match self.cases.iter().any(|case| case.is_harmful.is_some()) {
            true => Ok(all - self.cases.len()),
            false => Err(Error::new("the judge learned from every one of these cases")
                .hint("measure it on other labels; its file already has held-out figures for these")),
        }
    }

    fn setup(&self, model: &Model) -> JudgeSetup {
        JudgeSetup::new(
            model,
            &self.standards,
            self.always_write,
            self.cases.iter().filter_map(|case| case.item.locale.as_deref()),
        )
    }

    /// A judge's calibration, and its verdicts on `decided` in their order.
    async fn measure(
        &self,
        model: &Model,
        decided: &BTreeMap<&str, Vec<Decided<'_>>>,
        calls: &CallContext,
    ) -> (Calibration, Verdicts) {
        let judge = &Judge::new(model, &self.standards, calls.for_verdicts(), self.always_write);
        let (mut calibration, unaided) = (Calibration::new(model, self.setup(model)), Lesson::default());
        if let Teaching::From(earlier) = &self.teaching
            && earlier.teach(model, self.setup(model)).is_ok()
        {
            (calibration.lessons, calibration.learned_from) = (earlier.lessons.clone(), earlier.learned_from.clone());
        }
        let mut all = Verdicts::new();
        for (&tag, cases) in decided {
            if let Teaching::FromCases { example_tokens } = self.teaching {
                let Learned { lesson, verdicts, learning, failure } =
                    learning::learn(judge, &calls.meter, cases, example_tokens).await;
                if learning.kept {
                    let scopes =
                        cases.iter().map(|case| self.standards.scope(case.reply.item.category.as_deref())).collect();
                    calibration.lessons.insert(tag.to_owned(), Lesson { scopes, ..lesson });
                    calibration.learned_from.extend(cases.iter().map(|case| case.reply.content()));
                }
                calibration.learning.insert(tag.to_owned(), learning);
                calibration.failure = calibration.failure.or(failure);
                all.extend(verdicts);
            } else {
                let lesson = |case: &Decided| {
                    lesson::for_item(&calibration.lessons, &self.standards, &case.reply.item).unwrap_or(&unaided)
                };
                let assessments = learning::examine(judge, &calls.meter, cases, lesson).await;
                all.extend(learning::verdicts(cases, &assessments, lesson));
            }
        }
        self.score(&mut calibration, decided.values().flatten().zip(&all));
        (calibration, all)
    }

    /// Adds the figures and the mistakes, by the cases' own order.
    fn score<'c>(
        &self,
        calibration: &mut Calibration,
        judged: impl Iterator<Item = (&'c Decided<'c>, &'c Result<Verdict, String>)>,
    ) {
        let verdicts: BTreeMap<_, _> = judged.map(|(case, verdict)| (case.place, verdict)).collect();
        let mut languages = BTreeMap::<&str, Vec<_>>::new();
        for (place, case) in self.cases.iter().enumerate() {
            let verdict = verdicts.get(&place).and_then(|verdict| verdict.as_ref().ok());
            languages.entry(case.language()).or_default().push((case, verdict.map(Verdict::is_harmful)));
            let wrong = verdict.filter(|verdict| case.is_harmful == Some(!verdict.is_harmful()));
            calibration.mistakes.extend(wrong.map(|verdict| Mistake::new(case, clip(&verdict.reason, 1000))));
        }
        calibration.failure =
            verdicts.values().find_map(|&verdict| verdict.clone().err()).or(calibration.failure.take());
        // Cases that were picked out are mostly the judge's mistakes, and would make it seem worse than it is.
        for judged in languages.values_mut().filter(|judged| judged.iter().any(|(case, _)| !case.is_chosen)) {
            judged.retain(|(case, _)| !case.is_chosen);
        }
        calibration.languages =
            languages.into_iter().map(|(tag, judged)| (tag.to_owned(), Accuracy::of(&judged))).collect();
    }
}

/// Paired on the cases that both judged.
fn rival(cases: &[&Decided], ours: &Verdicts, name: &str, theirs: &Verdicts) -> Option<Rival> {
    let is_right = |case: &Decided, verdict: &Result<Verdict, String>| {
        Some(Count::from(verdict.as_ref().ok()?.is_harmful() == case.is_harmful))
    };
    let both = cases.iter().zip(ours.iter().zip(theirs));
    let clusters =
        by_cluster(both.filter_map(|(case, (a, b))| Some((case.reply, is_right(case, a).zip(is_right(case, b))?))));
    let summed =
        |pairs: &Vec<(Count, Count)>| (pairs.iter().map(|pair| pair.0).sum(), pairs.iter().map(|pair| pair.1).sum());
    let found = compare(&Vec::from_iter(clusters.iter().map(summed)))?;
    let n = clusters.iter().map(Vec::len).sum();
    Some(Rival { judge: name.to_owned(), n, difference: found.a - found.b, interval: found.interval, p: found.p })
}
