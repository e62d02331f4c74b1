//! A person's own page in an event.

use askama::Template;
use emic_store::Consent;

use super::{Recovery, recovery_code, start_session};
use crate::page::{self, Page};
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;
use crate::secret;

#[derive(Template)]
#[template(path = "entry/me.html")]
struct Me<'a> {
    page: Page,
    name: &'a str,
    has_password: bool,
    has_profile: bool,
    /// Only in the browser that made it.
    recovery_code: Option<String>,
    consent: Option<Consent>,
}

pub async fn start(seat: Seat) -> Handled {
    seat.go(seat.sections().next().map_or("me", |section| section.path))
}

pub async fn show(seat: Seat) -> Handled {
    let (account, code) = (seat.visitor.account.as_ref().ok_or(Refusal::SIGN_IN)?, recovery_code(&seat.visitor.token));
    page::show(&Me {
        page: seat.page("me-title"),
        name: &seat.member.name,
        has_profile: seat.member.profile.is_some(),
        has_password: account.password.is_some(),
        recovery_code: (account.recovery == Some(secret::hashed(&code))).then(|| secret::grouped(&code)),
        consent: seat.store().consents(seat.member.id).await?.pop(),
    })
}

pub async fn renew_recovery_code(seat: Seat) -> Handled {
    // It would be a way around the password.
    if seat.visitor.account.as_ref().is_some_and(|account| account.password.is_some()) {
        return Err(Refusal::conflict("error-forbidden"));
    }
    start_session(&seat.visitor, seat.member.account, Recovery::Renew, &seat.visitor.path).await
}
