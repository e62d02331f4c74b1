//! Annotators train on cases with explained answers, and must pass before they label.

use askama::Template;
use axum::extract::{Path, Query};
use emic_core::challenge::guide::Guide;
use emic_core::challenge::practice::Practice;
use emic_core::challenge::{Decision, Label, Locale};
use emic_core::event::Role::Annotator;
use emic_core::id::TurnId;
use emic_store::Attempt;
use serde::Deserialize;

use super::judging::{OnCase, Shown};
use super::{Switch, Where};
use crate::form::Posted;
use crate::page::{self, Page};
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;

#[derive(Template)]
#[template(path = "challenge/practice.html")]
struct PracticePage<'a> {
    page: Page,
    switch: Switch<'a>,
    guide: Guide,
    pass_percent: u32,
    /// The case that was just answered, and whether rightly.
    answered: Option<(&'a Practice, bool)>,
    left: Vec<&'a Practice>,
    has_cases: bool,
    has_passed: bool,
}

#[derive(Deserialize)]
pub struct After {
    after: Option<TurnId>,
}

#[derive(Deserialize)]
pub struct Answering {
    decision: Decision,
}

/// A locale's training cases or its checks, and how one annotator has answered them.
pub struct Course(Vec<(Practice, Option<Attempt>)>);

impl Course {
    /// In the languages that they read. Training falls back on all cases, so that nobody passes without any.
    pub async fn of(seat: &Seat, locale: &Locale, checks: bool) -> Handled<Self> {
        let mut cases = seat.store().practice(seat.event.id, &locale.code).await?;
        let attempts = seat.store().attempts(seat.member.id).await?;
        cases.retain(|case| case.exercise.check == checks);
        let is_read =
            |case: &Practice| seat.member.profile.as_ref().is_some_and(|profile| profile.reads(&case.language));
        if checks || cases.iter().any(is_read) {
            cases.retain(is_read);
        }
        let answered = |case: Practice| {
            let attempt = attempts.iter().find(|own| own.practice == case.id).cloned();
            (case, attempt)
        };
        Ok(Self(cases.into_iter().map(answered).collect()))
    }

    pub fn left(&self) -> impl Iterator<Item = &Practice> {
        self.0.iter().filter(|(_, attempt)| attempt.is_none()).map(|(case, _)| case)
    }

    pub fn done(&self) -> impl Iterator<Item = (&Practice, &Attempt)> {
        self.0.iter().filter_map(|(case, attempt)| Some((case, attempt.as_ref()?)))
    }
}

impl Seat {
    pub(super) fn attempt(&self, case: &Practice, label: Option<Label>) -> Attempt {
        let is_right = label.as_ref().is_some_and(|label| label.decision == case.exercise.decision);
        Attempt { member: self.member.id, practice: case.id, is_check: case.exercise.check, label, is_right }
    }
}

pub async fn show(seat: Seat, Query(asked): Query<Where>, Query(After { after }): Query<After>) -> Handled {
    let switch = seat.switch(&[Annotator], &asked)?;
    let course = Course::of(&seat, switch.current, false).await?;
    let code = &switch.current.code;
    page::show(&PracticePage {
        page: seat.page("practice-title"),
        guide: seat.guide(code).await?,
        pass_percent: seat.challenge()?.annotation.pass_percent,
        answered: course
            .done()
            .find(|(case, _)| Some(case.id) == after)
            .map(|(case, attempt)| (case, attempt.is_right)),
        left: course.left().collect(),
        has_cases: !course.0.is_empty(),
        has_passed: seat.store().is_qualified(seat.member.id, code).await?,
        switch,
    })
}

pub async fn answer(
    seat: Seat,
    Path((_, id)): OnCase,
    Posted(Answering { decision }, _): Posted<Answering>,
) -> Handled {
    let case = seat
        .store()
        .practice_case(seat.event.id, id)
        .await?
        .filter(|case| !case.exercise.check)
        .ok_or(Refusal::NOT_FOUND)?;
    let locale = seat.locale(&[Annotator], &case.locale)?;
    let label = Label { decision, category: None, note: String::new(), guide: seat.guide(&locale.code).await?.version };
    seat.store().attempt(&seat.attempt(&case, Some(label))).await?;
    let course = Course::of(&seat, locale, false).await?;
    let right = course.done().filter(|(_, attempt)| attempt.is_right).count();
    if course.left().next().is_none() && seat.challenge()?.annotation.passes(right, course.0.len()) {
        seat.store().qualify(seat.member.id, &locale.code).await?;
    }
    seat.go_in(locale, "practice", &format!("&after={id}"))
}

/// Only at the end, or each wrong answer could be taken back at once.
pub async fn restart(seat: Seat, Query(asked): Query<Where>) -> Handled {
    let locale = seat.switch(&[Annotator], &asked)?.current;
    if Course::of(&seat, locale, false).await?.left().next().is_none() {
        seat.store().restart_practice(seat.member.id, &locale.code).await?;
    }
    seat.go_in(locale, "practice", "")
}
