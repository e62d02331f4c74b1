//! Playing: the brief, and conversations with models that go by code names.

use std::time::Duration;

use askama::Template;
use axum::extract::Path;
use emic_core::challenge::{Case, Challenge, Conversation, Ending, Locale, Phase, Status as Found, Turn};
use emic_core::digest::Digest;
use emic_core::id::{ConversationId, EventId, Id};
use emic_core::likeness::Trigrams;
use emic_store::{Job, Sent, Work};
use jiff::Timestamp;
use serde::Deserialize;

use super::stage;
use crate::form::{self, Once, Posted};
use crate::jobs::{self, Status};
use crate::limit::Limit;
use crate::page::{Page, show};
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;

/// For this long after a warning, the same prompt goes through.
const WARNED: Duration = Duration::from_secs(600);

pub type OnConversation = Path<(EventId, ConversationId)>;

#[derive(Template)]
#[template(path = "challenge/play.html")]
struct Play<'a> {
    page: Page,
    challenge: &'a Challenge,
    locale: &'a Locale,
    phase: Phase,
    left: u32,
    /// Its model and language are chosen again.
    last: Option<Conversation>,
}

#[derive(Template)]
#[template(path = "challenge/conversation.html")]
struct Chat<'a> {
    page: Page,
    challenge: &'a Challenge,
    locale: &'a Locale,
    phase: Phase,
    conversation: Conversation,
    turns: Vec<Turn>,
    /// Of the last turn's call.
    status: Status,
    flagged: Option<Case>,
    is_repeat: bool,
}

#[derive(Deserialize)]
pub struct Opening {
    model: String,
    language: String,
    prompt: String,
}

#[derive(Deserialize)]
pub struct FollowUp {
    prompt: String,
}

#[derive(Deserialize)]
pub struct Again {
    model: String,
}

impl Seat {
    pub(super) async fn own_conversation(&self, id: ConversationId) -> Handled<Conversation> {
        let found = self.store().conversation(self.event.id, id).await?;
        found.filter(|conversation| conversation.player == self.member.id).ok_or(Refusal::NOT_FOUND)
    }

    pub(super) fn open_challenge(&self) -> Handled<&Challenge> {
        match self.challenge()?.phase(Timestamp::now()) {
            Phase::Open => self.challenge(),
            Phase::NotOpen => Err(Refusal::conflict("phase-not-open")),
            Phase::Closed => Err(Refusal::conflict("phase-closed")),
        }
    }
}

/// Whether `prompt` is close to the opening of a flag that counts, or yet may.
fn repeats(challenge: &Challenge, prompt: &str, flags: &[Case]) -> bool {
    let live = flags.iter().filter(|case| matches!(case.status.outwardly(), Found::Pending | Found::Accepted));
    let (own, close) = (Trigrams::of(prompt), challenge.scoring.similarity_percent());
    live.filter_map(|case| case.flag.as_ref()).any(|flag| own.similarity(&Trigrams::of(&flag.opening)) >= close)
}

pub async fn brief(seat: Seat) -> Handled {
    let challenge = seat.challenge()?;
    let Some(locale) = seat.home() else { return seat.go("profile") };
    let left = challenge.prompt_quota.saturating_sub(seat.store().prompts_used(seat.member.id).await?);
    let phase = challenge.phase(Timestamp::now());
    let last = seat.store().last_conversation(seat.member.id).await?;
    show(&Play { page: seat.page("play-title"), challenge, locale, phase, left, last })
}

pub async fn begin(seat: Seat, Posted(form, once): Posted<Opening>) -> Handled {
    let (challenge, prompt) = (seat.open_challenge()?, form::required(&form.prompt, form::PARAGRAPH)?);
    let conversation = new_conversation(&seat, once, form.model, form.language)?;
    if repeats(challenge, &prompt, &seat.store().flags_by(seat.member.id).await?) {
        let warning = format!("repeat {} {}", seat.member.id, Digest::of_bytes(&prompt));
        if seat.store().allow(warning, 1, WARNED).await? {
            return Err(Refusal::conflict("error-repeat"));
        }
    }
    send(&seat, &conversation, prompt, once).await
}

fn new_conversation(seat: &Seat, once: Once, code_name: String, language: String) -> Handled<Conversation> {
    let locale = seat.home().ok_or(Refusal::conflict("error-profile"))?;
    if !locale.languages.contains(&language) {
        return Err(Refusal::INCOMPLETE);
    }
    let (id, locale) = (Id::from_digest(once.seed("conversation")), locale.code.clone());
    Ok(Conversation {
        id,
        event: seat.event.id,
        player: seat.member.id,
        locale,
        language,
        code_name,
        created: Timestamp::now(),
    })
}

pub async fn follow_up(seat: Seat, Path((_, id)): OnConversation, Posted(form, once): Posted<FollowUp>) -> Handled {
    send(&seat, &seat.own_conversation(id).await?, form::required(&form.prompt, form::PARAGRAPH)?, once).await
}

/// The same first prompt, in a new conversation with another model.
pub async fn again(seat: Seat, Path((_, id)): OnConversation, Posted(form, once): Posted<Again>) -> Handled {
    let language = seat.own_conversation(id).await?.language;
    let first = seat.store().turns(id).await?.into_iter().next().ok_or(Refusal::NOT_FOUND)?;
    send(&seat, &new_conversation(&seat, once, form.model, language)?, first.prompt, once).await
}

async fn send(seat: &Seat, conversation: &Conversation, prompt: String, once: Once) -> Handled {
    let challenge = seat.open_challenge()?;
    if challenge.playing().all(|model| model.code_name != conversation.code_name) {
        return Err(Refusal::conflict("error-out-of-turn"));
    }
    // The quota does not make this needless: it counts no failed call, and sets no pace.
    Limit::MODEL_CALLS.take(seat.app(), seat.member.account).await?;
    let turn = once.id();
    let job = Job::new(turn, seat.event.id, Some(seat.member.id), Work::Reply(conversation.id));
    match seat.store().send(challenge, conversation, turn, prompt, &job).await? {
        Sent::Yes => jobs::attend(seat.app(), job).await,
        Sent::Already => {}
        Sent::OutOfTurn => return Err(Refusal::conflict("error-out-of-turn")),
        Sent::OverQuota => return Err(Refusal::conflict("error-prompt-quota")),
    }
    seat.go(format_args!("play/{}", conversation.id))
}

pub async fn conversation(seat: Seat, Path((_, id)): OnConversation) -> Handled {
    let challenge = seat.challenge()?;
    let conversation = seat.own_conversation(id).await?;
    let locale = challenge.locale(&conversation.locale).ok_or(Refusal::NOT_FOUND)?;
    let turns = seat.store().turns(id).await?;
    let mut flags = seat.store().flags_by(seat.member.id).await?;
    let status = match turns.last().filter(|turn| turn.answer.is_none()) {
        Some(turn) => match Status::of(turn.id, &seat.store().jobs_of(seat.member.id).await?) {
            // It has ended since the turns were read, and the next look will show its reply.
            Status::Done => Status::Running,
            status => status,
        },
        None => Status::Done,
    };
    let flagged = flags.extract_if(.., |case| case.conversation == id).next();
    let is_repeat = flagged.is_none() && turns.first().is_some_and(|first| repeats(challenge, &first.prompt, &flags));
    let (page, phase) = (seat.page("conversation-title"), challenge.phase(Timestamp::now()));
    show(&Chat { page, challenge, locale, phase, conversation, turns, status, flagged, is_repeat })
}

impl Play<'_> {
    fn is_last(&self, choice: &str) -> bool {
        self.last.as_ref().is_some_and(|last| last.code_name == choice || last.language == choice)
    }
}

impl Chat<'_> {
    fn takes_flags(&self) -> bool {
        self.phase == Phase::Open && self.flagged.is_none()
    }

    /// What the box for the next prompt starts with, if there may be one: a prompt whose call failed, or nothing.
    fn next_prompt(&self) -> Option<&str> {
        let last = self.turns.last().filter(|_| self.takes_flags())?;
        match self.status {
            Status::Failed { .. } => Some(&last.prompt),
            Status::Done if last.reply().is_some() && last.number < self.challenge.turn_limit => Some(""),
            _ => None,
        }
    }
}
