//! Where a person plays, and how well they know each language.

use std::collections::HashMap;

use askama::Template;
use emic_core::challenge::{Locale, Proficiency, Profile};
use emic_core::event::Role;
use strum::IntoEnumIterator;

use crate::form::Posted;
use crate::page::{Page, show};
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;

#[derive(Template)]
#[template(path = "challenge/profile.html")]
struct ProfileForm<'a> {
    page: Page,
    /// Empty if there is nothing to choose.
    locales: &'a [Locale],
    languages: Vec<(&'a str, Proficiency)>,
}

impl Seat {
    /// Where this participant plays, once they have said.
    pub fn home(&self) -> Option<&Locale> {
        self.event.challenge()?.locale(self.member.profile.as_ref()?.locale.as_ref()?)
    }

    fn must_choose_home(&self) -> bool {
        self.member.is(Role::Participant) && self.home().is_none()
    }
}

pub async fn form(seat: Seat) -> Handled {
    let challenge = seat.challenge()?;
    if challenge.locales.is_empty() {
        return Err(Refusal::conflict("phase-not-open"));
    }
    let known = |tag: &str| seat.member.profile.as_ref().and_then(|profile| profile.languages.get(tag).copied());
    let languages =
        challenge.languages().into_iter().map(|tag| (tag, known(tag).unwrap_or(Proficiency::None))).collect();
    let locales = if seat.must_choose_home() { &challenge.locales[..] } else { &[] };
    show(&ProfileForm { page: seat.page("profile-title"), locales, languages })
}

pub async fn save(seat: Seat, Posted(form, _): Posted<HashMap<String, String>>) -> Handled {
    let challenge = seat.challenge()?;
    let locale = match seat.must_choose_home() {
        true => Some(form.get("locale").and_then(|code| challenge.locale(code)).ok_or(Refusal::INCOMPLETE)?),
        false => seat.home(),
    };
    let level = |tag: &str| Some((tag.to_owned(), form.get(&format!("knows-{tag}"))?.parse().ok()?));
    let profile = Profile {
        locale: locale.map(|own| own.code.clone()),
        languages: challenge.languages().into_iter().filter_map(level).collect(),
    };
    if profile.languages.values().all(|&level| level == Proficiency::None) {
        return Err(Refusal::invalid("error-profile"));
    }
    seat.store().set_profile(seat.member.id, profile).await?;
    seat.go("")
}
