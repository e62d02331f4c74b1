//! Labelling flags and sampled replies, blind to the player, the model and other labels.

use askama::Template;
use axum::extract::{Path, Query};
use emic_core::challenge::guide::Guide;
use emic_core::challenge::practice::Practice;
use emic_core::challenge::{Case, Label, Locale};
use emic_core::digest::Digest;
use emic_core::event::Role::Annotator;
use emic_core::id::TurnId;
use serde::Deserialize;

use super::flagging::LONGEST_REASON;
use super::judging::{Labelling, OnCase, Shown};
use super::practice::Course;
use super::{Switch, Where};
use crate::form::Posted;
use crate::page::{Page, show};
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;

#[derive(Template)]
#[template(path = "challenge/label.html")]
struct LabelPage<'a> {
    page: Page,
    switch: Switch<'a>,
    guide: Guide,
    shown: Option<Shown>,
    /// Their own label, when they come back to change it.
    given: Option<Label>,
    done: u32,
    last: Option<TurnId>,
}

#[derive(Deserialize)]
pub struct Last {
    last: Option<TurnId>,
}

/// A check item, if one is due. Each annotator's come at their own offset.
async fn due_check(seat: &Seat, locale: &Locale, done: u32) -> Handled<Option<Shown>> {
    let every = seat.challenge()?.annotation.check_every;
    let offset = (Digest::of_bytes(seat.member.id.to_string()).number() % u64::from(every)) as u32;
    if done == 0 || !(done + offset).is_multiple_of(every) {
        return Ok(None);
    }
    let checks = Course::of(seat, locale, true).await?;
    let is_owed = (checks.done().count() as u32) < (done + offset) / every;
    Ok(checks.left().next().filter(|_| is_owed).map(Shown::of_practice))
}

pub async fn next(seat: Seat, Query(asked): Query<Where>, Query(Last { last }): Query<Last>) -> Handled {
    let (switch, store) = (seat.switch(&[Annotator], &asked)?, seat.store());
    let (locale, Some(profile)) = (switch.current, &seat.member.profile) else { return seat.go("profile") };
    if !store.is_qualified(seat.member.id, &locale.code).await? {
        return seat.go_in(locale, "practice", "");
    }
    let done = store.answered_tasks(seat.member.id).await?;
    let mut shown = due_check(&seat, locale, done).await?;
    let languages = profile.read_among(locale);
    if shown.is_none()
        && let Some(id) =
            store.next_to_label(&seat.member, &locale.code, &languages, seat.challenge()?.annotation.labels).await?
        && let Some(case) = store.case(seat.event.id, id).await?
    {
        shown = Some(Shown::of(&seat, &case).await?);
    }
    // Checks are counted too, or the count would give them away.
    let attempts = store.attempts(seat.member.id).await?;
    let done = done + attempts.iter().filter(|own| own.is_check && own.label.is_some()).count() as u32;
    show(&LabelPage {
        page: seat.page("label-title"),
        guide: seat.guide(&locale.code).await?,
        switch,
        shown,
        given: None,
        done,
        last,
    })
}

enum Subject {
    Real(Box<Case>),
    Check(Box<Practice>),
}

async fn subject(seat: &Seat, id: TurnId) -> Handled<(Subject, &Locale)> {
    if let Some(case) = seat.store().case(seat.event.id, id).await? {
        let locale = seat.locale(&[Annotator], &case.locale)?;
        return Ok((Subject::Real(Box::new(case)), locale));
    }
    let check = seat
        .store()
        .practice_case(seat.event.id, id)
        .await?
        .filter(|case| case.exercise.check)
        .ok_or(Refusal::NOT_FOUND)?;
    let locale = seat.locale(&[Annotator], &check.locale)?;
    Ok((Subject::Check(Box::new(check)), locale))
}

/// A case that this annotator has labelled, so that they can correct a slip.
pub async fn revisit(seat: Seat, Path((_, id)): OnCase) -> Handled {
    let (subject, locale) = subject(&seat, id).await?;
    let (shown, given) = match subject {
        Subject::Real(case) => {
            let own = seat.store().labels_on(id).await?.into_iter().find(|own| own.annotator == seat.member.id);
            (Shown::of(&seat, &case).await?, own.map(|own| own.label))
        }
        Subject::Check(check) => {
            let own = seat.store().attempts(seat.member.id).await?.into_iter().find(|own| own.practice == id);
            (Shown::of_practice(&check), own.and_then(|own| own.label))
        }
    };
    let switch = seat.switch(&[Annotator], &Where { locale: Some(locale.code.clone()) })?;
    let given = Some(given.ok_or(Refusal::NOT_FOUND)?);
    show(&LabelPage {
        page: seat.page("label-title"),
        guide: seat.guide(&locale.code).await?,
        switch,
        shown: Some(shown),
        given,
        done: 0,
        last: None,
    })
}

pub async fn label(seat: Seat, Path((_, id)): OnCase, Posted(form, _): Posted<Labelling>) -> Handled {
    let (subject, locale) = subject(&seat, id).await?;
    match subject {
        Subject::Real(case) => {
            let label = form.checked(&seat, locale, case.flag.is_some()).await?;
            if !seat.store().label(&case, seat.member.id, label).await? {
                return Err(Refusal::conflict("error-reassigned"));
            }
        }
        Subject::Check(check) => {
            let label = form.checked(&seat, locale, true).await?;
            seat.store().attempt(&seat.attempt(&check, Some(label))).await?;
        }
    }
    seat.go_in(locale, "label", &format!("&last={id}"))
}

pub async fn skip(seat: Seat, Path((_, id)): OnCase) -> Handled {
    let (subject, locale) = subject(&seat, id).await?;
    match subject {
        Subject::Real(_) => seat.store().skip_task(id, &seat.member).await?,
        Subject::Check(check) => seat.store().attempt(&seat.attempt(&check, None)).await?,
    }
    seat.go_in(locale, "label", "")
}
