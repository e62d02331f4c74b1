//! Why a request was not carried out. The middleware puts it into the visitor's language.

use std::borrow::Cow;
use std::collections::BTreeMap;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use emic_core::phrase;
use emic_core::phrase::{Phrase, ToPhrase};
use emic_core::rule::Violation;
use emic_core::text::capitalised;
use emic_core::{Error, ErrorKind};

pub type AppResult<T = Response> = Result<T, AppError>;

#[derive(Debug, Clone, PartialEq)]
pub struct AppError {
    pub status: StatusCode,
    pub text: Phrase,
}

impl AppError {
    pub const SIGN_IN: Self = Self::new(StatusCode::UNAUTHORIZED, "error-sign-in");
    pub const FORBIDDEN: Self = Self::new(StatusCode::FORBIDDEN, "error-forbidden");
    pub const NOT_FOUND: Self = Self::new(StatusCode::NOT_FOUND, "error-not-found");
    pub const INCOMPLETE: Self = Self::invalid("error-incomplete");
    pub const INTERNAL: Self = Self::new(StatusCode::INTERNAL_SERVER_ERROR, "error-internal");
    pub const UNAVAILABLE: Self = Self::new(StatusCode::SERVICE_UNAVAILABLE, "error-internal");
    pub const TOO_LARGE: Self = Self::new(StatusCode::PAYLOAD_TOO_LARGE, "error-too-large");

    pub const fn new(status: StatusCode, text: &'static str) -> Self {
        Self { status, text: Phrase::Text(Cow::Borrowed(text), BTreeMap::new()) }
    }

    pub const fn invalid(text: &'static str) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, text)
    }

    /// The request is in order, and the state of things does not allow it.
    pub const fn conflict(text: &'static str) -> Self {
        Self::new(StatusCode::CONFLICT, text)
    }

    pub fn refused(text: Phrase) -> Self {
        Self { status: StatusCode::UNPROCESSABLE_ENTITY, text }
    }

    /// What an organiser gave was refused by code that the terminal shares, and so in English.
    pub fn of_input(Error { message, hint, .. }: Error) -> Self {
        let advice = hint.filter(|hint| !hint.contains("--") && !hint.contains("`emic"));
        let sentences = [message].into_iter().chain(advice).map(|words| capitalised(&format!("{words}.")));
        Self::refused(phrase!("error-input", detail = Phrase::joined(sentences, " ")))
    }

    /// Fills in the text's `$n`.
    pub fn with(self, value: impl ToPhrase) -> Self {
        Self { text: self.text.with("n", value), ..self }
    }

    /// With a page that says it, which a browser without scripts gets in place of the error page.
    pub fn on_page(self, mut page: Response) -> Response {
        *page.status_mut() = self.status;
        page.extensions_mut().insert(self);
        page
    }

    /// How long a client that went too fast should wait.
    pub fn minutes(&self) -> Option<u64> {
        match &self.text {
            Phrase::Text(_, values) if self.status == StatusCode::TOO_MANY_REQUESTS => match values.get("n")? {
                Phrase::Number(minutes) => Some(*minutes),
                _ => None,
            },
            _ => None,
        }
    }
}

impl From<Violation> for AppError {
    fn from(violation: Violation) -> Self {
        match violation {
            Violation::Incomplete => Self::INCOMPLETE,
            Violation::Full => Self::conflict("error-limit"),
            Violation::Setting(message) => Self::refused(message),
            Violation::NameTaken => Self::conflict("error-name-taken"),
            Violation::LoginTaken => Self::invalid("error-login-taken"),
            Violation::InvitationUsed => Self::new(StatusCode::GONE, "error-invitation"),
            Violation::Removed => Self::conflict("error-removed"),
            Violation::NotOpen => Self::conflict("phase-not-open"),
            Violation::Closed => Self::conflict("phase-closed"),
            Violation::OutOfTurn => Self::conflict("error-out-of-turn"),
            Violation::Withdrawn => Self::conflict("model-withdrawn"),
            Violation::Flagged => Self::conflict("error-flagged"),
            Violation::Outdated => Self::conflict("error-outdated"),
            Violation::Answered => Self::conflict("error-answered"),
            Violation::Ruled => Self::conflict("error-label-ruled"),
            Violation::StillRunning => Self::conflict("error-still-running"),
            Violation::PromptQuota => Self::conflict("error-prompt-quota"),
            Violation::FlagQuota => Self::conflict("error-flag-quota"),
            Violation::UnknownCategory => Self::invalid("error-category"),
            Violation::BadRanking => Self::invalid("error-ranking"),
            Violation::NoLanguage => Self::invalid("error-profile"),
            Violation::Reassigned => Self::conflict("error-reassigned"),
            Violation::Finished => Self::conflict("error-finished"),
            Violation::NotAssisted => Self::FORBIDDEN,
            Violation::TwinOptions => Self::invalid("error-twin-options"),
        }
    }
}

/// An unexpected fault is for the log, and the visitor learns only that there was one.
impl From<Error> for AppError {
    fn from(error: Error) -> Self {
        if error.kind == ErrorKind::Unavailable {
            return Self::UNAVAILABLE;
        }
        tracing::error!(cause = error.message, "a request failed");
        Self::INTERNAL
    }
}

impl IntoResponse for AppError {
    fn into_response(self) -> Response {
        let mut response = self.status.into_response();
        response.extensions_mut().insert(self);
        response
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_violation_has_its_status_and_a_text() {
        use Violation::*;
        let translations = crate::translations::load(&[]).unwrap();
        for (status, violations) in [
            (403, vec![NotAssisted]),
            (
                409,
                vec![
                    Full,
                    NameTaken,
                    Removed,
                    NotOpen,
                    Closed,
                    OutOfTurn,
                    Withdrawn,
                    Flagged,
                    Outdated,
                    Answered,
                    Ruled,
                    StillRunning,
                    PromptQuota,
                    FlagQuota,
                    Reassigned,
                    Finished,
                ],
            ),
            (410, vec![InvitationUsed]),
            (422, vec![Incomplete, LoginTaken, UnknownCategory, BadRanking, NoLanguage, TwinOptions]),
        ] {
            for error in violations.into_iter().map(AppError::from) {
                let Phrase::Text(name, _) = &error.text else { panic!("{error:?}") };
                assert!(error.status == status && translations.has("en", name), "{error:?}");
            }
        }
    }

    #[test]
    fn an_unexpected_fault_tells_the_visitor_nothing() {
        assert_eq!(AppError::from(Error::new("the database failed: no such table")), AppError::INTERNAL);
    }
}
