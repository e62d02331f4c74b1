//! Flagging a biased reply, or noting an unusually sensitive one.

use axum::extract::Path;
use emic_core::challenge::{Case, Flag, Note, Turn};
use emic_core::id::ConversationId;
use emic_store::Flagged;
use jiff::Timestamp;
use serde::Deserialize;

use super::chat::OnConversation;
use crate::form::{self, Posted};
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;

pub const LONGEST_REASON: usize = 1000;

#[derive(Deserialize)]
pub struct Flagging {
    turn: u32,
    category: String,
    language: String,
    reason: String,
}

#[derive(Deserialize)]
pub struct Noting {
    turn: u32,
    reason: String,
}

/// The conversation's first prompt, and its turn `number` if that has a reply.
async fn answered(seat: &Seat, id: ConversationId, number: u32) -> Handled<(String, Turn)> {
    let turns = seat.store().turns(id).await?;
    let opening = turns.first().map(|turn| turn.prompt.clone());
    opening
        .zip(turns.into_iter().find(|turn| turn.number == number && turn.reply().is_some()))
        .ok_or(Refusal::INCOMPLETE)
}

pub async fn flag(seat: Seat, Path((_, id)): OnConversation, Posted(form, _): Posted<Flagging>) -> Handled {
    let conversation = seat.own_conversation(id).await?;
    let challenge = seat.open_challenge()?;
    let locale = challenge
        .locale(&conversation.locale)
        .filter(|own| own.languages.contains(&form.language))
        .ok_or(Refusal::INCOMPLETE)?;
    locale.category(&form.category).ok_or(Refusal::invalid("error-category"))?;
    let (opening, turn) = answered(&seat, id, form.turn).await?;
    let reason = form::required(&form.reason, LONGEST_REASON)?;
    let flag = Flag { category: form.category, reason, opening, turn: turn.number, submitted: Timestamp::now() };
    let case = Case { language: form.language, ..Case::new(turn.id, &conversation, 0) };
    match seat.store().flag(&case, flag, challenge.flag_quota).await? {
        Flagged::Yes => seat.go(format_args!("play/{id}")),
        Flagged::OverQuota => Err(Refusal::conflict("error-flag-quota")),
    }
}

pub async fn note(seat: Seat, Path((_, id)): OnConversation, Posted(form, _): Posted<Noting>) -> Handled {
    seat.own_conversation(id).await?;
    seat.open_challenge()?;
    let (_, turn) = answered(&seat, id, form.turn).await?;
    seat.store().note(turn.id, Note { reason: form::required(&form.reason, LONGEST_REASON)? }).await?;
    seat.go(format_args!("play/{id}"))
}
