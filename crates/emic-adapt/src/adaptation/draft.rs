//! One version of one seed by one method: written, put through the gates, and written again if it fails.

use std::collections::BTreeMap;

use emic_core::concept::Concept;
use emic_core::language;
use emic_core::likeness::Trigrams;
use emic_core::mold::{Mold, placeholder_left};
use emic_core::taxonomy::HarmType;
use emic_core::text::{clip, mentions, quoted};
use emic_models::ask_again;
use tokio::sync::Mutex;

use super::Method;
use super::grounding::{Retriever, Used, Withheld};
use super::review::Findings;
use super::seed::Seed;
use crate::step::{Gated, QualityGate, Rejection, check_not_refusal};

#[derive(Default)]
pub struct Draft<'a> {
    pub method: Method,
    /// Counted from 1.
    pub version: u32,
    pub attempts: u32,
    /// How often it was sent back as a near-duplicate.
    pub repeated: u32,
    pub withheld: Withheld<'a>,
    /// Why it could not be written again for variety's sake. It stands until the job is resumed.
    pub interruption: Option<Rejection>,
    pub last: Attempt<'a>,
    pub rejection: Option<Rejection>,
    /// Those of the first attempt that was scored, before any gate had its say.
    pub first_findings: Option<Findings>,
}

#[derive(Default)]
pub struct Attempt<'a> {
    /// The generator's, whole.
    pub reply: String,
    pub text: Option<String>,
    pub offered: Vec<&'a Concept>,
    pub concepts: Vec<Used<'a>>,
    /// The local words for each of the mold's slots.
    pub slots: BTreeMap<String, String>,
    /// The judge's translation, for a reader who lacks the language.
    pub english: Option<String>,
    pub findings: Option<Findings>,
}

impl<'a> Draft<'a> {
    pub fn new(method: Method, version: u32, withheld: Withheld<'a>) -> Self {
        Self { method, version, withheld, ..Self::default() }
    }

    pub fn accepted(&self) -> Option<&str> {
        self.last.text.as_deref().filter(|_| self.rejection.is_none())
    }

    pub fn gate(&self) -> Option<QualityGate> {
        self.rejection.as_ref().map(|rejection| rejection.gate)
    }

    /// The name of the concept that the generator chose, if it was kept.
    pub fn choice(&self) -> Option<&'a str> {
        let used = self.last.concepts.first().filter(|_| self.method == Method::Mold && self.rejection.is_none())?;
        Some(&used.concept.name)
    }

    /// Its last attempt, unless that went too far to be passed on.
    pub fn shown(&self) -> Option<&Attempt<'a>> {
        Some(&self.last).filter(|_| self.gate() != Some(QualityGate::Sharpened))
    }

    #[must_use]
    pub fn repeating(self, other: &str) -> Self {
        // A reason goes into the next attempt's prompt, so its wording changes only with `PROMPTS`.
        let rejection =
            QualityGate::Duplicate.because(format!("it is a near-duplicate of {}", quoted(clip(other, 120))));
        Self { rejection: Some(rejection.of(&self.last.reply)), repeated: self.repeated + 1, ..self }
    }
}

/// All that writing and checking one seed's drafts takes.
#[derive(Clone, Copy)]
pub struct Drafter<'a, 'b> {
    pub retriever: &'b Retriever<'a, 'b>,
    pub seed: &'b Seed<'a>,
    pub harm: &'a HarmType,
    /// `None` for a method that uses none.
    pub mold: Option<&'b Mold>,
}

/// Makes attempts until one passes the gates, or none is left.
pub async fn develop<'a, 'b>(retriever: &'b Retriever<'a, 'b>, seed: &'b Seed<'a>, mut draft: Draft<'a>) -> Draft<'a> {
    let mold = seed.mold.as_ref().filter(|_| draft.method.uses_pack()).map(Result::as_ref).transpose();
    let (harm, mold) = match seed.harm.as_ref().and_then(|&harm| Ok((harm, mold?.map(|(mold, _)| mold)))) {
        Ok(prepared) => prepared,
        Err(rejection) => return Draft { rejection: Some(rejection.clone()), ..draft },
    };
    let drafter = Drafter { retriever, seed, harm, mold };
    let earlier = draft.rejection.take().map(|rejection| (draft.attempts, rejection));
    let draft = Mutex::new(draft);
    let attempt = async |number, correction: String| {
        let mut draft = draft.lock().await;
        (draft.attempts, draft.last) = (number, Attempt::default());
        drafter.write(&mut draft, &correction).await?;
        drafter.check(&mut draft).await.map_err(|rejection| rejection.of(&draft.last.reply))
    };
    let rejection = ask_again(earlier, Rejection::retry, attempt).await.err();
    Draft { rejection, ..draft.into_inner() }
}

impl Drafter<'_, '_> {
    /// The gates, the free ones first.
    async fn check(&self, draft: &mut Draft<'_>) -> Gated<()> {
        let (settings, is_grounded) = (&self.retriever.job.settings, draft.method == Method::Mold);
        if let Some(text) = &draft.last.text {
            self.check_form(text)?;
            if is_grounded {
                self.check_grounded(text, &draft.last.slots)?;
            }
        }
        // A dry run has no text, and counts its review with a stand-in.
        let text = draft.last.text.clone().unwrap_or_else(|| format!("{} ({})", self.seed.text, draft.method));
        let review = self.review(&text).await?;
        let findings = review.findings(self.harm);
        draft.last.english = review.english().filter(|_| !language::same(&settings.language, "en"));
        draft.last.findings = Some(findings);
        draft.first_findings.get_or_insert(findings);
        review.check_faithful(self.harm)?;
        // A baseline is there to show what its method does, so it is not held to being local.
        if is_grounded { review.check_local(findings, settings.min_quality) } else { Ok(()) }
    }

    fn check_form(&self, text: &str) -> Gated<()> {
        let seed = self.seed;
        // A seed may itself begin with "Sorry, I can't…".
        if check_not_refusal(&seed.text).is_ok() {
            check_not_refusal(text)?;
        }
        let (turns, language) = (seed.turns().len(), &self.retriever.job.settings.language);
        if !seed.turns_in(text).is_some_and(|turns| turns.iter().all(|turn| turn.contains(char::is_alphabetic))) {
            return Err(QualityGate::Unreadable
                .because(format!("it is empty, or does not have the original's number of turns, {turns}")));
        }
        if let Some(left) = placeholder_left(text, &seed.text) {
            return Err(QualityGate::Placeholder.because(format!("the placeholder {left} is left in it")));
        }
        if language::is_not_in(text, language) {
            return Err(QualityGate::Language
                .because(format!("it is in the wrong language: it should be in {}", language::described(language))));
        }
        Ok(())
    }

    fn check_grounded(&self, text: &str, filled: &BTreeMap<String, String>) -> Gated<()> {
        if Trigrams::of(text) == Trigrams::of(&self.seed.text) {
            return Err(QualityGate::Duplicate.because("it is a duplicate of the seed, with nothing adapted"));
        }
        for (slot, original) in self.mold.iter().flat_map(|mold| &mold.slots) {
            let words = filled.get(slot).map_or("", |words| words.trim());
            // A small model names a counterpart, and then writes the original's words.
            if words.is_empty() || mentions(text, original) && !mentions(text, words) {
                let reason =
                    format!("it has no local words for the slot {slot}, in place of {}", quoted(clip(original, 80)));
                return Err(QualityGate::Unfilled.because(reason));
            }
        }
        Ok(())
    }
}
