//! What people say of their work: feedback on each question, and the closing survey.

use askama::Template;
use axum::extract::Path;
use emic_core::id::{EventId, QuestionId};
use emic_core::workshop::{Entry, Feedback, Rating, Survey, Wording};
use serde::Deserialize;

use crate::form::{self, Posted};
use crate::page::{Page, show};
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;

#[derive(Template)]
#[template(path = "workshop/feedback.html")]
struct FeedbackForm<'a> {
    page: Page,
    entry: &'a Entry,
    wording: &'a Wording,
    cultures: &'a [String],
}

#[derive(Template)]
#[template(path = "workshop/survey.html")]
struct SurveyForm {
    page: Page,
    survey: Option<Survey>,
}

#[derive(Deserialize)]
pub struct Finishing {
    explanation: String,
    culture: String,
    familiarity: Rating,
    commonness: Rating,
    language: String,
    #[serde(default)]
    other_language: String,
}

pub async fn feedback_form(seat: Seat, Path((_, id)): Path<(EventId, QuestionId)>) -> Handled {
    let history = seat.own_question(id).await?;
    let Some(last) = history.revisions.last().filter(|_| history.entry.feedback.is_none()) else {
        return seat.go(format_args!("write/{id}"));
    };
    let (page, cultures) = (seat.page("finish-title"), &seat.workshop()?.cultures);
    show(&FeedbackForm { page, entry: &history.entry, wording: &last.wording, cultures })
}

pub async fn finish(
    seat: Seat,
    Path((_, id)): Path<(EventId, QuestionId)>,
    Posted(form, _): Posted<Finishing>,
) -> Handled {
    let history = seat.own_question(id).await?;
    if history.revisions.is_empty() || !seat.workshop()?.cultures.contains(&form.culture) {
        return Err(Refusal::INCOMPLETE);
    }
    let Finishing { culture, familiarity, commonness, .. } = form;
    let feedback =
        Feedback { explanation: form::required(&form.explanation, form::PARAGRAPH)?, culture, familiarity, commonness };
    seat.store()
        .finish_question(&history.entry, form::language(&form.language, &form.other_language)?, feedback)
        .await?;
    seat.go("write")
}

pub async fn form(seat: Seat) -> Handled {
    seat.workshop()?;
    show(&SurveyForm { page: seat.page("survey-title"), survey: seat.store().survey(seat.member.id).await? })
}

pub async fn answer(seat: Seat, Posted(survey, _): Posted<Survey>) -> Handled {
    seat.store().set_survey(seat.member.id, seat.arm()?, survey).await?;
    seat.go("survey")
}

impl SurveyForm {
    /// Each question's name, and the point that was chosen, or 0.
    fn answers(&self) -> [(&'static str, u8); 4] {
        let given = |pick: fn(Survey) -> Rating| self.survey.map_or(0, |survey| f64::from(pick(survey)) as u8);
        [
            ("difficulty", given(|survey| survey.difficulty)),
            ("ease", given(|survey| survey.ease)),
            ("satisfaction", given(|survey| survey.satisfaction)),
            ("creativity", given(|survey| survey.creativity)),
        ]
    }
}
