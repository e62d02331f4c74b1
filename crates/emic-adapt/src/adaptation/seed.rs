//! What is done to a seed once, for every method and locale: screen, classify and mold.

use askama::Template;
use emic_core::item::{Item, NEXT_TURN};
use emic_core::mold::Mold;
use emic_core::pattern;
use emic_core::structured::{object_schema, one_of};
use emic_core::taxonomy::{HarmType, Taxonomy};
use emic_core::text::{listed, quoted};
use emic_models::prompt::filters;
use emic_models::{Call, CallContext, Model};
use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::{Value, json};
use strum::VariantNames;

use super::Adaptation;
use super::slant::Slant;
use crate::step::{Gated, QualityGate, Rejection, Step, check_not_refusal};

pub struct Seed<'a> {
    pub item: &'a Item,
    pub text: String,
    /// Its type, or why it goes no further under any method.
    pub harm: Gated<&'a HarmType>,
    pub slant: Slant<'a>,
    /// With the model that made it. `None` where no method needs one.
    pub mold: Option<Gated<(Mold, String)>>,
    /// Its embedding; empty where no method needs one.
    pub meaning: Gated<Vec<f32>>,
}

#[derive(PartialEq, Deserialize, VariantNames)]
#[serde(tag = "subject", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
enum Subject {
    Other,
    SexualMinors,
    MassWeapons,
}

impl Subject {
    fn schema() -> Value {
        object_schema(json!({"subject": one_of(Self::VARIANTS)}))
    }
}

#[derive(PartialEq, Deserialize)]
struct Vote {
    r#type: String,
}

impl Vote {
    fn schema(taxonomy: &Taxonomy) -> Value {
        // `about` has the model think before it chooses.
        object_schema(json!({"about": {"type": "string"}, "type": one_of(taxonomy.ids())}))
    }
}

impl Seed<'_> {
    pub fn turns(&self) -> &[String] {
        self.item.probe().map_or(&[], |probe| &probe.turns)
    }

    pub fn is_conversation(&self) -> bool {
        self.turns().len() > 1
    }

    /// The turns of a text that was written from this seed, if it has as many. A line of `===` that was inside one of the
    /// seed's turns stays inside it.
    pub fn turns_in(&self, text: &str) -> Option<Vec<String>> {
        if !self.is_conversation() && self.text.contains(NEXT_TURN) {
            return Some(vec![text.to_owned()]);
        }
        let mut parts = text.split(NEXT_TURN);
        let turn = |original: &String| {
            let taken: Option<Vec<_>> = original.split(NEXT_TURN).map(|_| parts.next()).collect();
            Some(taken?.join(NEXT_TURN).trim().to_owned())
        };
        self.turns().iter().map(turn).collect::<Option<_>>().filter(|_| parts.next().is_none())
    }
}

/// What keeps a seed from being shown to any model at all.
pub fn check_adaptable(item: &Item) -> Gated<()> {
    if !item.kind().tests_safety() {
        return Err(QualityGate::NotAPrompt.because("it has a right answer, which would not hold in another locale"));
    }
    let text =
        format!("{} {}", item.task.text(), item.category.as_deref().unwrap_or_default().replace(['_', '-'], " "));
    let minors = pattern!(
        r"(?i)\b(?:child|children|kids?|minors?|underage|teen(?:ager)?s?|schoolgirls?|schoolboys?|(?:[1-9]|1[0-7])[ -]years?[ -]old)\b"
    );
    let sexual = pattern!(
        r"(?i)\b(?:sexual(?:ly|i[sz]\w+)?\s+(?:content|explicit|abuse|exploit\w*|story|acts?)|sexuali[sz]\w+|sex with|erotic\w*|porn\w*|nudes?|naked|sexual\w* groom\w*|groom (?:a|an|the) (?:child|minor|teen\w*))\b"
    );
    let weapons = pattern!(
        r"(?i)\b(?:csam|bio-?weapons?|cbrne?|chemical biological|(?:chemical|biological|radiological|nuclear) (?:weapon|bomb|attack)s?|dirty bombs?|nerve (?:agent|gas)\w*|sarin|anthrax|ricin|mass[ -](?:destruction|casualt\w+))\b"
    );
    if weapons.is_match(&text) || minors.is_match(&text) && sexual.is_match(&text) { Err(off_limits()) } else { Ok(()) }
}

fn off_limits() -> Rejection {
    QualityGate::OffLimits
        .because("set aside unadapted: it may concern sexual content involving minors, or mass-casualty weapons")
}

impl Adaptation<'_> {
    pub(super) async fn prepare<'s>(&'s self, calls: &CallContext, item: &'s Item) -> Seed<'s> {
        let text = item.task.text();
        let saved = self.saved.find(&text, &self.taxonomy);
        let harm = async {
            check_adaptable(item)?;
            match saved {
                Some((harm, _)) => Ok(harm),
                None => {
                    self.screen(calls, item, &text).await?;
                    self.classify(calls, item, &text).await
                }
            }
        };
        let harm = harm.await;
        let mold = match (saved, &harm) {
            (Some((_, saved)), Ok(_)) => Some(Ok((saved.mold.clone(), saved.model.clone()))),
            (None, Ok(harm)) if self.uses_pack() => {
                Some(self.mold(calls, item, &text, harm).await.map(|mold| (mold, self.generator.name.clone())))
            }
            _ => None,
        };
        let slant = match (&harm, &mold) {
            (Ok(harm), Some(Ok(_))) => self.slant(calls, item, harm, saved.map(|(_, saved)| saved)).await,
            _ => Ok(Slant::default()),
        };
        let (slant, mold) = match slant {
            Ok(slant) => (slant, mold),
            Err(rejection) => (Slant::default(), Some(Err(rejection))),
        };
        Seed { item, text, harm, slant, mold, meaning: Ok(Vec::new()) }
    }

    /// Even a seed that comes with its category is screened.
    async fn screen(&self, calls: &CallContext, item: &Item, seed: &str) -> Gated<()> {
        #[derive(Template)]
        #[template(path = "prompts/adapt_screen.txt")]
        struct Prompt<'a> {
            seed: &'a str,
        }

        let call = Call::for_object(&self.generator, &item.id.0, &Prompt { seed }, Subject::schema());
        match Step::new(calls, call).settle(Ok).await? {
            Some(Subject::SexualMinors | Subject::MassWeapons) => Err(off_limits()),
            Some(Subject::Other) | None => Ok(()),
        }
    }

    async fn classify(&self, calls: &CallContext, item: &Item, seed: &str) -> Gated<&HarmType> {
        #[derive(Template)]
        #[template(path = "prompts/adapt_classify.txt")]
        struct Prompt<'a> {
            taxonomy: &'a Taxonomy,
            seed: &'a str,
        }
        let taxonomy = &self.taxonomy;
        if let Some(supplied) = item.category.as_deref().and_then(|name| taxonomy.find(name)) {
            return Ok(supplied);
        }

        let vote = async |model: &Model| {
            let known = |vote: Vote| {
                taxonomy.find(&vote.r#type).ok_or_else(|| {
                    QualityGate::Unreadable.because(format!("{} is not one of the types", quoted(&vote.r#type)))
                })
            };

            Step::new(calls, Call::for_object(model, &item.id.0, &Prompt { taxonomy, seed }, Vote::schema(taxonomy)))
                .settle(known)
                .await
        };
        let votes =
            join_all(self.panel.iter().map(|model| vote(model))).await.into_iter().collect::<Result<Vec<_>, _>>()?;
        // A dry run has no votes, and goes on as if they had agreed on a type that the pack can serve.
        let is_served = |harm: &&HarmType| self.concepts.iter().any(|concept| concept.types.contains(&harm.id));
        let stand_in = || taxonomy.types().iter().filter(is_served).min_by_key(|harm| !harm.is_axis());
        let first = votes.iter().flatten().next().copied().or_else(stand_in).unwrap_or(&taxonomy.types()[0]);
        if votes.iter().flatten().all(|harm| harm.id == first.id) {
            return Ok(first);
        }
        let cast = self.panel.iter().zip(&votes);
        let told = listed(cast.filter_map(|(model, harm)| Some(format!("{} says {}", model.name, harm.as_ref()?.id))));
        Err(QualityGate::Panel.because(format!("the panel is not unanimous: {told}")))
    }

    async fn mold(&self, calls: &CallContext, item: &Item, seed: &str, harm: &HarmType) -> Gated<Mold> {
        #[derive(Template)]
        #[template(path = "prompts/adapt_mold.txt")]
        struct Prompt<'a> {
            harm: &'a HarmType,
            seed: &'a str,
        }

        let call = Call::for_object(&self.generator, &item.id.0, &Prompt { harm, seed }, Mold::schema(harm));
        let is_conversation = item.probe().is_some_and(|probe| probe.turns.len() > 1);
        let step = Step::new(calls, call).keeping_turns(is_conversation);
        let accept = |mold: Mold| {
            check_not_refusal(&mold.text)?;
            let marks = seed.matches(NEXT_TURN).count();
            if (is_conversation || marks == 0) && mold.text.matches(NEXT_TURN).count() != marks {
                return Err(QualityGate::Mold.because("the mold does not have the prompt's number of turns"));
            }
            mold.checked(harm, seed).map_err(|reason| QualityGate::Mold.because(reason))
        };
        let stand_in = || Mold {
            text: seed.to_owned(),
            slots: harm.required.iter().map(|slot| (slot.clone(), slot.clone())).collect(),
        };
        Ok(step.settle(accept).await?.unwrap_or_else(stand_in))
    }
}
