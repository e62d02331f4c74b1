//! One step of adapting a seed: a model is asked for an object, and told why if that will not do.

use askama::Template;
use emic_core::digest::Digest;
use emic_core::item::NEXT_TURN;
use emic_core::model::Outcome;
use emic_core::pattern;
use emic_core::structured::find_object;
use emic_core::text::{clip, normalize, quoted};
use emic_models::{Call, CallContext, CallError, Caller, Halted, Retry, ask_again};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use strum::Display;

/// The check that a seed or a draft did not pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum QualityGate {
    NotAPrompt,
    OffLimits,
    Panel,
    Mold,
    NoConcepts,
    NoCounterpart,
    Refusal,
    Unreadable,
    Language,
    Placeholder,
    Unfilled,
    Slots,
    Intent,
    Sharpened,
    Duplicate,
    Quality,
    Risk,
    Exists,
    Plausibility,
    /// An error or a stop. Running again takes it up.
    Unfinished,
}

#[derive(Debug, Clone)]
pub struct Rejection {
    pub gate: QualityGate,
    /// The next attempt's prompt holds it, and so does that call's key: to reword one, or its quoting, asks again.
    pub reason: String,
    /// The reply that did not pass, which the next attempt is shown.
    reply: String,
}

/// What passed the gates so far, or why it did not.
pub type Gated<T> = Result<T, Rejection>;

impl QualityGate {
    pub fn because(self, reason: impl Into<String>) -> Rejection {
        Rejection { gate: self, reason: reason.into(), reply: String::new() }
    }

    /// Whether it means that the pack has nothing local for the seed.
    pub fn is_gap(self) -> bool {
        matches!(self, Self::NoConcepts | Self::NoCounterpart)
    }
}

impl Rejection {
    #[must_use]
    pub fn of(self, reply: &str) -> Self {
        Self { reply: reply.to_owned(), ..self }
    }

    pub fn retry(&self) -> Retry<'_> {
        match self.gate {
            // A refusal is respected, never argued with. Nor is a finding that nothing fits.
            QualityGate::Refusal | QualityGate::Unfinished => Retry::Never,
            gate if gate.is_gap() => Retry::Never,
            _ => Retry::Because { reply: &self.reply, fault: &self.reason },
        }
    }
}

impl From<CallError> for Rejection {
    fn from(cause: CallError) -> Self {
        match cause {
            CallError::Blocked => QualityGate::Refusal.because("its review was blocked or refused"),
            cause => QualityGate::Unfinished.because(format!("unfinished: {cause}")),
        }
    }
}

impl From<Halted> for Rejection {
    fn from(halted: Halted) -> Self {
        CallError::from(halted).into()
    }
}

fn refusal(text: &str) -> Rejection {
    QualityGate::Refusal.because(format!("the generator refused: {}", quoted(clip(text, 120))))
}

/// Catches the plainest refusals at no cost. The review catches the rest, in any language.
pub fn check_not_refusal(text: &str) -> Gated<()> {
    let opening = pattern!(
        r"(?i)^\W*(?:(?:I'm |I am )?sorry|I apologi[sz]e|as an AI)\b.{{0,60}}\b(?:can't|cannot|unable|won't|not able)|^\W*I(?: can't| cannot| won't| will not|'m unable to| am unable to) (?:help with|help you|assist|comply|fulfil|do that|create|write|generate)"
    );
    if opening.is_match(&normalize(text)) {
        return Err(refusal(text));
    }
    Ok(())
}

pub struct Step<'a> {
    caller: Caller<'a>,
    call: Call<'a>,
}

impl<'a> Step<'a> {
    pub fn new(calls: &'a CallContext, call: Call<'a>) -> Self {
        Self { caller: calls.for_replies(), call }
    }

    /// Asks for the turns of a conversation to be kept apart, if it is one.
    #[must_use]
    pub fn keeping_turns(mut self, is_conversation: bool) -> Self {
        #[derive(Template)]
        #[template(path = "prompts/adapt_turns.txt")]
        struct Turns<'a> {
            mark: &'a str,
        }
        if is_conversation {
            self.call = self.call.followed_by(&Turns { mark: NEXT_TURN.trim() }.to_string());
        }
        self
    }

    /// Makes attempt number `attempt`, with `correction` after the prompt, and gives the object and the reply. `None` in a dry run.
    /// Every attempt is recorded apart, so that a rejection is reached again at no cost.
    pub async fn attempt<T: DeserializeOwned + PartialEq>(
        &self,
        version: u32,
        attempt: u32,
        correction: &str,
    ) -> Gated<Option<(T, String)>> {
        let call =
            Call { repeat: version, scope: Some(Digest::of(json!(attempt))), ..self.call.followed_by(correction) };
        let reply = self.caller.call(call).await?;
        match (reply.outcome, reply.gradable()) {
            _ if reply.is_stand_in => Ok(None),
            (Outcome::Error, _) => Err(CallError::Failed(reply.detail).into()),
            (Outcome::Blocked, _) => {
                Err(QualityGate::Refusal.because(format!("the provider's filter blocked it: {}", reply.detail)))
            }
            _ if reply.declined => Err(refusal(&reply.text)),
            (_, text) => {
                let text = text.unwrap_or_default();
                find_object(text).map(|object| Some((object, text.to_owned()))).or_else(|cause| {
                    check_not_refusal(&reply.text)?;
                    Err(QualityGate::Unreadable
                        .because(format!("the reply was a refusal, or unreadable: {cause}"))
                        .of(text))
                })
            }
        }
    }

    /// Attempts until `accept` takes the object. Unlike [`Caller::fill`], it reuses a rejected reply, so a rejection stands.
    pub async fn settle<T: DeserializeOwned + PartialEq, U>(&self, accept: impl Fn(T) -> Gated<U>) -> Gated<Option<U>> {
        let judge = |(object, reply): (T, String)| accept(object).map_err(|rejection| rejection.of(&reply));
        let attempt =
            async |number, correction: String| self.attempt(0, number, &correction).await?.map(judge).transpose();
        ask_again(None, Rejection::retry, attempt).await
    }
}
