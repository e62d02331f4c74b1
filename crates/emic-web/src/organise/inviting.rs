//! Single-use invitations, by which every role but the participant's is given.

use askama::Template;
use axum::extract::Query;
use emic_core::event::{Grant, Plan, Role};
use serde::Deserialize;

use crate::admin::{self, INVITATION};
use crate::form::Posted;
use crate::page::{Page, show};
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;
use crate::secret;

#[derive(Template)]
#[template(path = "organise/invite.html")]
struct Invite {
    page: Page,
    offers: Vec<Grant>,
    /// The invitation that was just made, and its token.
    invited: Option<(Grant, String)>,
}

#[derive(Deserialize)]
pub struct Invited {
    #[serde(default)]
    invitation: String,
}

#[derive(Deserialize)]
pub struct Inviting {
    offer: String,
}

/// A coordinator may offer only work in their own locale.
fn offers(seat: &Seat) -> Vec<Grant> {
    let (roles, scopes): (&[Role], Vec<_>) = match &seat.event.plan {
        Plan::Workshop(workshop) => (&[Role::Annotator], workshop.cultures.iter().collect()),
        Plan::Challenge(challenge) => (
            &[Role::Annotator, Role::Adjudicator, Role::Analyst, Role::Coordinator],
            challenge.locales.iter().map(|own| &own.code).collect(),
        ),
    };
    let is_organiser = seat.member.is(Role::Organiser);
    let may_offer = |role: Role, scope: &str| {
        is_organiser || role != Role::Coordinator && seat.member.is_for(Role::Coordinator, scope)
    };
    let pairs = scopes.into_iter().flat_map(|scope| roles.iter().map(move |&role| (role, scope)));
    let scoped = pairs
        .filter(|(role, scope)| may_offer(*role, scope))
        .map(|(role, scope)| Grant { role, scope: Some(scope.clone()) });
    scoped.chain(is_organiser.then_some(Grant { role: Role::Organiser, scope: None })).collect()
}

pub async fn form(seat: Seat, Query(Invited { invitation: token }): Query<Invited>) -> Handled {
    let invitation = seat.store().invitation(secret::hashed(&token)).await?;
    let invited =
        invitation.filter(|own| own.event == Some(seat.event.id)).map(|own| (own.offer, secret::tidy(&token)));
    show(&Invite { page: seat.english_page("Invite someone"), offers: offers(&seat), invited })
}

pub async fn invite(seat: Seat, Posted(form, once): Posted<Inviting>) -> Handled {
    let offer = offers(&seat).into_iter().find(|offer| offer.to_string() == form.offer).ok_or(Refusal::INCOMPLETE)?;
    let token = admin::invite(seat.store(), once.seed("invitation"), Some(seat.event.id), offer, INVITATION).await?;
    seat.store().log(&seat.change(format!("made an invitation: {}", form.offer))).await?;
    seat.go(format_args!("invite?invitation={token}"))
}
