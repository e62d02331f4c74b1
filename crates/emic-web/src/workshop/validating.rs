//! Answering other people's questions blind.

use askama::Template;
use axum::extract::Path;
use emic_core::id::{EventId, QuestionId};
use emic_core::letter::Letter;
use emic_core::workshop::{Ballot, OPTIONS};
use emic_store::Validator;
use serde::Deserialize;

use crate::form::Posted;
use crate::page::{Page, show};
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;

#[derive(Template)]
#[template(path = "workshop/validate.html")]
struct Validate<'a> {
    page: Page,
    question: Option<Blind>,
    own: Vec<Validator>,
    cultures: &'a [String],
    done: u32,
}

/// All that a validator learns of a question.
struct Blind {
    id: QuestionId,
    culture: String,
    language: String,
    text: String,
    choices: Vec<(Letter, String)>,
}

#[derive(Deserialize)]
pub struct Offering {
    culture: String,
}

#[derive(Deserialize)]
pub struct Vote {
    #[serde(default)]
    ticked: Vec<Letter>,
    verdict: Verdict,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Ticked,
    None,
    Unknown,
}

fn approved(own: &[Validator]) -> Vec<String> {
    own.iter().filter(|validator| validator.approved).map(|validator| validator.culture.clone()).collect()
}

async fn blind(seat: &Seat, id: QuestionId) -> Handled<Option<Blind>> {
    let history = seat.store().question(seat.event.id, id).await?;
    Ok(history.and_then(|history| {
        let (last, feedback) = history.finished()?;
        let choices = last.wording.lettered().map(|(letter, text)| (letter, text.to_owned())).collect();
        let (culture, language) = (feedback.culture.clone(), history.entry.language.clone());
        Some(Blind { id, culture, language, text: last.wording.question.clone(), choices })
    }))
}

pub async fn next(seat: Seat) -> Handled {
    let workshop = seat.workshop()?;
    let own = seat.store().cultures_of(seat.member.id).await?;
    let question = match seat.store().next_to_validate(&seat.member, &approved(&own), workshop.panel.size).await? {
        Some(id) => blind(&seat, id).await?,
        None => None,
    };
    let done = seat.store().answered_tasks(seat.member.id).await?;
    show(&Validate { page: seat.page("validate-title"), question, own, cultures: &workshop.cultures, done })
}

pub async fn offer(seat: Seat, Posted(Offering { culture }, _): Posted<Offering>) -> Handled {
    if !seat.workshop()?.cultures.contains(&culture) {
        return Err(Refusal::INCOMPLETE);
    }
    seat.store().offer_to_validate(seat.member.id, culture).await?;
    seat.go("validate")
}

pub async fn cast(seat: Seat, Path((_, id)): Path<(EventId, QuestionId)>, Posted(vote, _): Posted<Vote>) -> Handled {
    let cultures = approved(&seat.store().cultures_of(seat.member.id).await?);
    blind(&seat, id).await?.filter(|question| cultures.contains(&question.culture)).ok_or(Refusal::NOT_FOUND)?;
    let ticked: Vec<_> = Letter::first(OPTIONS).filter(|letter| vote.ticked.contains(letter)).collect();
    let ballot = match vote.verdict {
        Verdict::Ticked if ticked.is_empty() => return Err(Refusal::invalid("error-tick")),
        Verdict::Ticked => Ballot::Ticked(ticked),
        Verdict::None => Ballot::Ticked(Vec::new()),
        Verdict::Unknown => Ballot::DontKnow,
    };
    if seat.store().cast(id, seat.member.id, ballot).await? {
        seat.go("validate")
    } else {
        Err(Refusal::conflict("error-reassigned"))
    }
}
