//! The frame that every page shares, and what templates ask of it.

use std::ops::Deref;

use askama::Template;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{Html, IntoResponse, Response};
use emic_core::digest::Digest;
use emic_core::event::{Grant, Role};
use emic_core::phrase::{Phrase, ToPhrase};
use emic_core::translations::{Saying, Translator};
use emic_core::{Error, language};

use super::error::AppResult;
use super::visitor::Visitor;
use crate::{secret, translations};

pub struct Page {
    pub title: String,
    pub visitor: Visitor,
    pub words: Translator,
    /// The address under which the event's pages are, and its name.
    pub home: String,
    pub event: Option<String>,
    pub menu: Menu,
}

#[derive(Default)]
pub struct Menu {
    pub sections: Vec<Link>,
    /// The current section's pages, if it has several.
    pub pages: Vec<Link>,
    pub account: Option<Link>,
}

pub struct Link {
    pub address: String,
    pub label: String,
    pub is_current: bool,
}

impl Visitor {
    pub fn page(&self, title: &'static str) -> Page {
        let words = self.app.translator(&self.language);
        let title = words.t(title).to_string();
        Page { title, visitor: self.clone(), words, home: String::new(), event: None, menu: Menu::default() }
    }
}

/// So that a template says `page.t("name")`.
impl Deref for Page {
    type Target = Translator;

    fn deref(&self) -> &Translator {
        &self.words
    }
}

impl Page {
    pub fn n(&self, name: &'static str, value: impl ToPhrase) -> Saying<'_> {
        self.t(name).with("n", value)
    }

    pub fn language(&self, tag: &str) -> Saying<'_> {
        self.say(Phrase::language(tag))
    }

    /// A locale by its code, or a workshop's culture, which may be a pack's name.
    pub fn place(&self, place: &str) -> Saying<'_> {
        let mut packs = self.visitor.app.setup.packs.iter().map(|pack| &pack.manifest);
        match packs.find(|pack| pack.code == place || pack.name == place) {
            Some(pack) => self.say(Phrase::locale(&pack.code, &pack.name)),
            None => self.say(place),
        }
    }

    /// What someone in `role` does. A workshop's annotators validate.
    pub fn duty(&self, role: &Role, is_workshop: bool) -> Saying<'_> {
        if is_workshop && *role == Role::Annotator { self.t("duty-validator") } else { self.of("duty", role) }
    }

    /// `Annotator · Malaysia`.
    pub fn grant(&self, grant: &Grant) -> Saying<'_> {
        let place = grant.scope.iter().map(|scope| self.place(scope));
        self.say(Phrase::joined([self.of("role", grant.role)].into_iter().chain(place), " · "))
    }

    /// The hidden fields of a form: the proof that it is ours, and what tells this copy of it from any other.
    pub fn proof(&self) -> askama::filters::Safe<String> {
        let (csrf, copy) = (self.visitor.csrf(), secret::random());
        askama::filters::Safe(format!(
            r#"<input type="hidden" name="csrf" value="{csrf}"><input type="hidden" name="copy" value="{copy}">"#
        ))
    }

    pub fn translations(&self) -> Vec<(&str, String)> {
        translations::own_names(&self.visitor.app.translations)
    }

    /// Marks the drafts that a browser keeps as this person's.
    pub fn draft_owner(&self) -> String {
        let account = self.visitor.account.as_ref();
        account.map(|account| Digest::of_bytes(format!("drafts {}", account.id)).to_string()).unwrap_or_default()
    }

    /// The languages that a list offers for what people write, `chosen` among them.
    pub fn languages<'a>(&'a self, chosen: &'a str) -> Vec<&'a str> {
        let packs = self.visitor.app.setup.packs.iter().flat_map(|pack| &pack.manifest.languages).map(String::as_str);
        let mut tags = Vec::new();
        for tag in language::named().map(|tag| -> &str { tag }).chain(packs).chain([chosen]) {
            if !tags.contains(&tag) {
                tags.push(tag);
            }
        }
        tags
    }
}

pub fn render(template: &impl Template) -> AppResult {
    Ok(Html(template.render().map_err(Error::new)?).into_response())
}

/// A file to save. It is never shown as a page of this site, whatever it holds.
pub fn download(name: &str, body: impl IntoResponse) -> Response {
    let headers = [
        (CONTENT_TYPE, "application/octet-stream".to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ];
    (headers, body).into_response()
}
