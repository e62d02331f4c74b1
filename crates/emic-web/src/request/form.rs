//! Reading what people submit.

use axum::body::Bytes;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use emic_core::digest::Digest;
use emic_core::id::Id;
use emic_core::text::{single_spaced, visible};
use emic_core::{language, pattern};
use serde::de::DeserializeOwned;

use super::error::{AppError, AppResult};

/// The longest of each kind of text, in characters.
pub const NAME: usize = 60;
pub const TITLE: usize = 120;
pub const REASON: usize = 1000;
pub const PARAGRAPH: usize = 4000;

/// A body that the middleware has checked.
#[derive(Clone)]
pub struct Submission {
    pub body: Bytes,
    pub key: IdempotencyKey,
    pub files: Files,
}

/// The names and contents of uploaded files.
pub type Files = Vec<(String, Bytes)>;

/// Stands for one sending of one form. It is the same for a double click or a retry, differs for any other text or
/// copy of the form, and cannot be guessed without the sender's cookie.
#[derive(Clone, Copy)]
pub struct IdempotencyKey(Digest);

impl IdempotencyKey {
    pub fn new(session_token: &str, path: &str, body: &[u8]) -> Self {
        Self(Digest::of_bytes(format!("{session_token} {path}")).then(Digest::of_bytes(body)))
    }

    pub fn id<T: Id>(self) -> T {
        T::from_digest(self.seed(""))
    }

    /// A secret for `purpose`, which tells nothing of the id or of any other.
    pub fn seed(self, purpose: &str) -> Digest {
        self.0.then(Digest::of_bytes(purpose))
    }
}

pub struct Posted<T>(pub T, pub IdempotencyKey);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Posted<T> {
    type Rejection = AppError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> AppResult<Self> {
        let Submission { body, key, .. } = parts.extensions.get().ok_or(AppError::INTERNAL)?;
        Ok(Self(serde_html_form::from_bytes(body).map_err(|_| AppError::INCOMPLETE)?, *key))
    }
}

/// The fields of a form or a query, in order.
pub fn fields(encoded: &[u8]) -> Vec<(String, String)> {
    serde_html_form::from_bytes(encoded).unwrap_or_default()
}

/// Text that may be empty, trimmed, with plain line breaks and no other control characters.
pub fn optional(typed: &str, most: usize) -> AppResult<String> {
    let text = pattern!(r"[\p{{Cc}}--[\n\t]]").replace_all(typed, "").trim().to_owned();
    if text.chars().count() > most { Err(AppError::invalid("error-too-long").with(most)) } else { Ok(text) }
}

pub fn required(typed: &str, most: usize) -> AppResult<String> {
    let text = optional(typed, most)?;
    if visible(&text).trim().is_empty() { Err(AppError::INCOMPLETE) } else { Ok(text) }
}

/// One line of text. It loses any marks that would turn the text around it.
pub fn line(typed: &str, most: usize) -> AppResult<String> {
    let unmarked = pattern!(r"[\u202a-\u202e\u2066-\u2069]").replace_all(typed, "");
    required(&single_spaced(&unmarked), most)
}

/// Each line that is not empty, once.
pub fn lines(typed: &str, most: usize) -> AppResult<Vec<String>> {
    let mut seen = std::collections::HashSet::new();
    let fresh = |text: &&str| !text.trim().is_empty() && seen.insert(emic_core::text::fold(text));
    typed.lines().filter(fresh).map(|text| line(text, most)).collect()
}

/// The language that was typed, else the one that was picked from the list.
pub fn language(picked: &str, typed: &str) -> AppResult<String> {
    let tag = language::tag(&line(if typed.trim().is_empty() { picked } else { typed }, NAME)?);
    if language::is_tag(&tag) { Ok(tag) } else { Err(AppError::invalid("error-language")) }
}

#[cfg(test)]
mod tests {
    use emic_core::id::TurnId;

    use super::*;

    #[test]
    fn text_loses_control_characters_and_is_measured_in_characters() {
        assert_eq!(optional(" a\0b\r\n\tc ", 5).unwrap(), "ab\n\tc");
        assert_eq!(optional("日本語", 3).unwrap(), "日本語");
        assert_eq!(optional("日本語", 2), Err(AppError::invalid("error-too-long").with(2_u32)));
        assert_eq!(required(" \u{7} ", 5), Err(AppError::INCOMPLETE));
    }

    #[test]
    fn a_line_loses_its_breaks_and_the_marks_that_turn_text() {
        assert_eq!(line(" Mei\n \u{202e}Ling ", NAME).unwrap(), "Mei Ling");
        assert_eq!(lines("Japan\r\n\n JAPAN \nKorea", NAME).unwrap(), ["Japan", "Korea"]);
    }

    #[test]
    fn a_typed_language_wins_over_the_picked_one_and_must_be_a_tag() {
        assert_eq!(language("en", " ").unwrap(), "en");
        assert_eq!(language("en", "jv").unwrap(), "jv");
        assert_eq!(language("en", "not a tag!"), Err(AppError::invalid("error-language")));
    }

    #[test]
    fn a_key_is_the_same_only_for_the_same_sender_address_and_body() {
        let id = |token, path, body: &str| IdempotencyKey::new(token, path, body.as_bytes()).id::<TurnId>();
        let first = id("T", "/play", "copy=1");
        assert_eq!(first, id("T", "/play", "copy=1"));
        assert!(
            ![id("U", "/play", "copy=1"), id("T", "/write", "copy=1"), id("T", "/play", "copy=2")].contains(&first)
        );
        let key = IdempotencyKey::new("T", "/invite", b"");
        assert_ne!(key.seed("invitation"), key.seed(""));
    }
}
