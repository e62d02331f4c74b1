//! Experts propose a locale's concerns, and rank them.

use askama::Template;
use axum::extract::Query;
use emic_core::challenge::risks::{Candidate, Proposal, TOP, candidates};
use emic_core::challenge::{Category, Locale};
use emic_core::id::MemberId;
use emic_core::pack::Manifest;
use jiff::Timestamp;
use serde::Deserialize;

use super::{DEFINERS, Switch, Where};
use crate::form::{self, Posted};
use crate::page::{self, Page};
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;

const MOST_PROPOSALS: usize = 30;

#[derive(Template)]
#[template(path = "challenge/risks.html")]
struct Risks<'a> {
    page: Page,
    switch: Switch<'a>,
    candidates: Vec<Candidate<'a>>,
    ranking: &'a [String],
}

#[derive(Deserialize)]
pub struct Proposing {
    category: String,
    new_category: String,
    description: String,
    examples: String,
    language: String,
}

#[derive(Deserialize)]
pub struct Ranking {
    place: Vec<String>,
}

/// All that has been said of one locale's risks.
pub struct Debate<'a> {
    locale: &'a Locale,
    pack: &'a Manifest,
    proposals: Vec<Proposal>,
    pub rankers: Vec<MemberId>,
    rankings: Vec<Vec<String>>,
}

impl<'a> Debate<'a> {
    pub async fn of(seat: &'a Seat, locale: &'a Locale) -> Handled<Self> {
        let (rankers, rankings) = seat.store().rankings(seat.event.id, &locale.code).await?.into_iter().unzip();
        let proposals = seat.store().proposals(seat.event.id, &locale.code).await?;
        Ok(Self { locale, pack: &seat.pack(&locale.code)?.manifest, proposals, rankers, rankings })
    }

    pub fn candidates(&self) -> Vec<Candidate<'_>> {
        candidates(self.locale, self.pack, &self.proposals, &self.rankings)
    }

    pub fn category(&self, id: &str) -> Handled<Category> {
        let found = self.candidates().into_iter().find(|candidate| candidate.category.id == id);
        found.map(|candidate| candidate.category).ok_or(Refusal::invalid("error-category"))
    }

    /// Up to three different categories, from a form's places.
    pub fn top(&self, places: &[String]) -> Handled<Vec<Category>> {
        let mut top = Vec::new();
        for id in places.iter().filter(|id| !id.is_empty()) {
            let category = self.category(id)?;
            if top.len() == TOP || top.contains(&category) {
                return Err(Refusal::invalid("error-ranking"));
            }
            top.push(category);
        }
        if top.is_empty() { Err(Refusal::invalid("error-ranking")) } else { Ok(top) }
    }
}

pub async fn show(seat: Seat, Query(asked): Query<Where>) -> Handled {
    let switch = seat.switch(DEFINERS, &asked)?;
    let debate = Debate::of(&seat, switch.current).await?;
    let ranking = debate.rankers.iter().position(|&id| id == seat.member.id).map_or(&[][..], |at| &debate.rankings[at]);
    page::show(&Risks { page: seat.page("risks-title"), switch, candidates: debate.candidates(), ranking })
}

pub async fn propose(seat: Seat, Query(asked): Query<Where>, Posted(form, once): Posted<Proposing>) -> Handled {
    let locale = seat.switch(DEFINERS, &asked)?.current;
    let debate = Debate::of(&seat, locale).await?;
    form::check_room(debate.proposals.iter().filter(|own| own.author == seat.member.id).count(), MOST_PROPOSALS)?;
    let category = match form.new_category.trim() {
        "" => debate.category(&form.category)?,
        name => Category::named(&form::line(name, form::NAME)?),
    };
    let proposal = Proposal {
        id: once.id(),
        event: seat.event.id,
        locale: locale.code.clone(),
        author: seat.member.id,
        category,
        description: form::required(&form.description, form::PARAGRAPH)?,
        examples: form::required(&form.examples, form::PARAGRAPH)?,
        language: form::language(&form.language, "")?,
        created: Timestamp::now(),
    };
    seat.store().propose(&proposal).await?;
    seat.go_in(locale, "risks", "")
}

pub async fn rank(seat: Seat, Query(asked): Query<Where>, Posted(form, _): Posted<Ranking>) -> Handled {
    let locale = seat.switch(DEFINERS, &asked)?.current;
    let top = Debate::of(&seat, locale).await?.top(&form.place)?;
    seat.store().rank(seat.member.id, &locale.code, top.into_iter().map(|category| category.id).collect()).await?;
    seat.go_in(locale, "risks", "#saved")
}
