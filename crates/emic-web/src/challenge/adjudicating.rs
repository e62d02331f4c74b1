//! Ruling on disagreements and borderline cases, or on any case that was decided wrongly.

use askama::Template;
use axum::extract::{Path, Query};
use emic_core::challenge::guide::Guide;
use emic_core::challenge::{Case, Decision, Labelled, Locale, Ruling, Status};
use emic_core::id::TurnId;
use jiff::Timestamp;
use rand::seq::IndexedRandom;
use serde::Deserialize;

use super::flagging::LONGEST_REASON;
use super::judging::{Labelling, OnCase, Shown};
use super::{JUDGES, Switch, Where};
use crate::form::Posted;
use crate::page::{self, Page};
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;

const PAGE: u32 = 50;
const LISTS: [Status; 5] = [Status::Disputed, Status::Pending, Status::Accepted, Status::Rejected, Status::Duplicate];

#[derive(Template)]
#[template(path = "challenge/disputes.html")]
struct Disputes<'a> {
    page: Page,
    switch: Switch<'a>,
    language: Option<&'a str>,
    status: Status,
    cases: Vec<Case>,
    /// How many to skip for the next page, if there may be one.
    more: Option<u32>,
}

#[derive(Template)]
#[template(path = "challenge/rule.html")]
struct RulePage<'a> {
    page: Page,
    locale: &'a Locale,
    guide: Guide,
    shown: Shown,
    labels: Vec<Labelled>,
    ruling: Option<Ruling>,
}

#[derive(Deserialize)]
pub struct Listing {
    status: Option<Status>,
    #[serde(default)]
    skip: u32,
}

/// The one language that an adjudicator has chosen to work in. It goes from the list to a case, and on to the next.
#[derive(Deserialize)]
pub struct Narrowing {
    language: Option<String>,
}

#[derive(Deserialize)]
pub struct Terms {
    #[serde(default)]
    for_guide: bool,
    /// When the ruling that was on the page was made.
    replaces: Option<Timestamp>,
}

impl Narrowing {
    fn among<'l>(&self, locale: &'l Locale) -> Option<&'l str> {
        locale.languages.iter().map(String::as_str).find(|&tag| self.language.as_deref() == Some(tag))
    }
}

/// What an address needs to keep to `language`, after the `?` or `&` that is its `start`.
fn keeping(start: char, language: Option<&str>) -> String {
    language.map(|tag| format!("{start}language={tag}")).unwrap_or_default()
}

pub async fn list(
    seat: Seat,
    Query(asked): Query<Where>,
    Query(narrowing): Query<Narrowing>,
    Query(Listing { status, skip }): Query<Listing>,
) -> Handled {
    let switch = seat.switch(JUDGES, &asked)?;
    let (language, status) = (narrowing.among(switch.current), status.unwrap_or(Status::Disputed));
    let cases = seat.store().cases_with(&seat.member, &switch.current.code, language, status, skip, PAGE).await?;
    let more = skip.checked_add(PAGE).filter(|_| cases.len() == PAGE as usize);
    page::show(&Disputes { page: seat.page("rule-title"), switch, language, status, cases, more })
}

/// Nobody rules on their own conversation.
async fn find(seat: &Seat, id: TurnId) -> Handled<(Case, &Locale)> {
    let case = seat
        .store()
        .case(seat.event.id, id)
        .await?
        .filter(|case| case.player != seat.member.id)
        .ok_or(Refusal::NOT_FOUND)?;
    let locale = seat.locale(JUDGES, &case.locale)?;
    Ok((case, locale))
}

pub async fn show(seat: Seat, Path((_, id)): OnCase) -> Handled {
    let (case, locale) = find(&seat, id).await?;
    let guide = seat.guide(&locale.code).await?;
    let shown = Shown::of(&seat, &case).await?;
    let mut labels = seat.store().labels_on(id).await?;
    // Someone who annotates too may yet be given a case that lacks labels.
    labels.retain(|_| case.status != Status::Pending);
    page::show(&RulePage { page: seat.page("rule-title"), locale, guide, shown, labels, ruling: case.ruling })
}

pub async fn rule(
    seat: Seat,
    Path((_, id)): OnCase,
    Query(narrowing): Query<Narrowing>,
    Posted(form, _): Posted<Labelling>,
    Posted(terms, _): Posted<Terms>,
) -> Handled {
    let (case, locale) = find(&seat, id).await?;
    let label = form.checked(&seat, locale, case.flag.is_some()).await?;
    if label.decision == Decision::Borderline || terms.for_guide && label.note.is_empty() {
        return Err(Refusal::INCOMPLETE);
    }
    let ruling = Ruling { adjudicator: seat.member.id, label, at: Timestamp::now() };
    let category = ruling.label.category.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
    let guide = if terms.for_guide { ", and added the reason to the guide" } else { "" };
    let change = seat.change(format!("ruled {}{category} on case {id}{guide}", ruling.label.decision));
    let is_current = case.ruling.as_ref().map(|standing| standing.at) == terms.replaces;
    if !(is_current && seat.store().rule(&case, ruling.clone(), terms.for_guide, &change).await?) {
        // A second click finds its own ruling.
        let standing = find(&seat, id).await?.0.ruling;
        standing
            .filter(|own| (own.adjudicator, &own.label) == (ruling.adjudicator, &ruling.label))
            .ok_or(Refusal::conflict("error-ruled"))?;
    }
    let language = narrowing.among(locale);
    // At random, so that two adjudicators are seldom sent to the same case.
    let disputed = seat.store().cases_with(&seat.member, &locale.code, language, Status::Disputed, 0, PAGE).await?;
    match disputed.choose(&mut rand::rng()) {
        Some(next) => seat.go(format_args!("rule/{}{}", next.id, keeping('?', language))),
        None => seat.go_in(locale, "rule", &keeping('&', language)),
    }
}

impl Disputes<'_> {
    fn case_address(&self, case: &Case) -> String {
        format!("{}/rule/{}{}", self.page.home, case.id, keeping('?', self.language))
    }

    fn kept(&self) -> String {
        keeping('&', self.language)
    }

    fn is_in(&self, tag: &str) -> bool {
        self.language == Some(tag)
    }
}

impl RulePage<'_> {
    fn standing(&self) -> Option<&emic_core::challenge::Label> {
        self.ruling.as_ref().map(|ruling| &ruling.label)
    }
}
