//! A locale's annotation guide: reading it, commenting on it and revising it.

use askama::Template;
use axum::extract::Query;
use emic_core::challenge::guide::{Comment, Guide};
use jiff::Timestamp;
use serde::Deserialize;

use super::{READERS, STAFF, Switch, Where};
use crate::form::{self, Posted};
use crate::page::{self, Page};
use crate::refusal::{Handled, Refusal};
use crate::seat::{Names, Seat};

const LONGEST_GUIDE: usize = 25_000;
const MOST_COMMENTS: usize = 100;

#[derive(Template)]
#[template(path = "challenge/guide.html")]
struct GuidePage<'a> {
    page: Page,
    switch: Switch<'a>,
    guide: Guide,
    newest: u32,
    comments: Vec<Comment>,
    names: Names,
    may_edit: bool,
}

#[derive(Deserialize)]
pub struct Version {
    version: Option<u32>,
}

#[derive(Deserialize)]
pub struct Writing {
    text: String,
    /// The version that was on the page.
    version: u32,
}

pub async fn show(seat: Seat, Query(asked): Query<Where>, Query(Version { version }): Query<Version>) -> Handled {
    let switch = seat.switch(READERS, &asked)?;
    let (store, event, code) = (seat.store(), seat.event.id, &switch.current.code);
    let newest = seat.guide(code).await?.version;
    let guide = store.guide_version(event, code, version.unwrap_or(newest)).await?.ok_or(Refusal::NOT_FOUND)?;
    let comments = store.comments(event, code).await?;
    let names = seat.names().await?;
    let may_edit = guide.version == newest && seat.locale(STAFF, code).is_ok();
    page::show(&GuidePage { page: seat.page("guide-title"), switch, guide, newest, comments, names, may_edit })
}

pub async fn comment(seat: Seat, Query(asked): Query<Where>, Posted(form, once): Posted<Writing>) -> Handled {
    let (locale, event, author) = (seat.switch(READERS, &asked)?.current, seat.event.id, seat.member.id);
    let comments = seat.store().comments(event, &locale.code).await?;
    form::check_room(comments.iter().filter(|own| own.author == author).count(), MOST_COMMENTS)?;
    let version =
        seat.store().guide_version(event, &locale.code, form.version).await?.ok_or(Refusal::INCOMPLETE)?.version;
    let text = form::required(&form.text, form::PARAGRAPH)?;
    let (id, created) = (once.id(), Timestamp::now());
    seat.store().comment(&Comment { id, event, locale: locale.code.clone(), version, author, text, created }).await?;
    seat.go_in(locale, "guide", "#comments")
}

pub async fn revise(seat: Seat, Query(asked): Query<Where>, Posted(form, _): Posted<Writing>) -> Handled {
    let locale = seat.switch(STAFF, &asked)?.current;
    let newest = seat.guide(&locale.code).await?;
    let text = form::required(&form.text, LONGEST_GUIDE)?;
    if text != newest.text {
        let next = Guide { version: newest.version + 1, text, created: Timestamp::now(), ..newest };
        let change = seat.change(format!("made version {} of the guide for {}", next.version, locale.code));
        if form.version != newest.version || !seat.store().revise_guide(&next, &change).await? {
            return Err(Refusal::in_english(
                "The guide has a newer version. Copy your text, reload, and make your change there.",
            ));
        }
    }
    seat.go_in(locale, "guide", "")
}
