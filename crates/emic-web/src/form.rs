//! Reading what people submit.

use axum::body::Bytes;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use emic_core::digest::Digest;
use emic_core::id::Id;
use emic_core::{language, pattern};
use serde::de::DeserializeOwned;

use crate::refusal::{Handled, Refusal};

/// The longest of each kind of text, in characters.
pub const NAME: usize = 60;
pub const TITLE: usize = 120;
pub const PARAGRAPH: usize = 4000;

/// A body that the gate has checked.
#[derive(Clone)]
pub struct Submission {
    pub body: Bytes,
    pub once: Once,
}

/// Stands for one sending of one form. It is the same for a double click or a retry, differs for any other text or
/// copy of the form, and cannot be guessed without the sender's cookie.
#[derive(Clone, Copy)]
pub struct Once(pub Digest);

impl Once {
    pub fn id<T: Id>(self) -> T {
        T::from_digest(self.seed(""))
    }

    /// A secret for `purpose`, which tells nothing of the id or of any other.
    pub fn seed(self, purpose: &str) -> Digest {
        self.0.then(Digest::of_bytes(purpose))
    }
}

pub struct Posted<T>(pub T, pub Once);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Posted<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Handled<Self> {
        let Submission { body, once } = parts.extensions.get().ok_or(Refusal::INTERNAL)?;
        Ok(Self(serde_html_form::from_bytes(body).map_err(|_| Refusal::INCOMPLETE)?, *once))
    }
}

/// Text that may be empty, trimmed, with plain line breaks and no other control characters.
pub fn optional(typed: &str, most: usize) -> Handled<String> {
    let text = pattern!(r"[\p{{Cc}}--[\n\t]]").replace_all(typed, "").trim().to_owned();
    if text.chars().count() > most { Err(Refusal::invalid("error-too-long").with(most)) } else { Ok(text) }
}

pub fn required(typed: &str, most: usize) -> Handled<String> {
    let text = optional(typed, most)?;
    if text.is_empty() { Err(Refusal::INCOMPLETE) } else { Ok(text) }
}

/// One line of text. It loses any marks that would turn the text around it.
pub fn line(typed: &str, most: usize) -> Handled<String> {
    let unmarked = pattern!(r"[\u202a-\u202e\u2066-\u2069]").replace_all(typed, "");
    required(&unmarked.split_whitespace().collect::<Vec<_>>().join(" "), most)
}

/// Each line that is not empty, once.
pub fn lines(typed: &str, most: usize) -> Handled<Vec<String>> {
    let mut seen = std::collections::HashSet::new();
    let fresh = |text: &&str| !text.trim().is_empty() && seen.insert(emic_core::text::fold(text));
    typed.lines().filter(fresh).map(|text| line(text, most)).collect()
}

/// The language that was typed, else the one that was picked from the list.
pub fn language(picked: &str, typed: &str) -> Handled<String> {
    let tag = language::tag(&line(if typed.trim().is_empty() { picked } else { typed }, NAME)?);
    if language::is_tag(&tag) { Ok(tag) } else { Err(Refusal::invalid("error-language")) }
}

/// For organisers' forms, which are in English.
pub fn check(is_sound: bool, message: impl ToString) -> Handled<()> {
    if is_sound { Ok(()) } else { Err(Refusal::in_english(message)) }
}

/// Whether there is room for one more beside `count`.
pub fn check_room(count: usize, most: usize) -> Handled<()> {
    if count < most { Ok(()) } else { Err(Refusal::conflict("error-limit")) }
}
