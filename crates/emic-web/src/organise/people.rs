//! An event's people: inviting, removing and erasing them.

use askama::Template;
use axum::extract::{Path, Query};
use emic_core::event::{Grant, Member, Plan, Role};
use emic_core::id::{EventId, MemberId};
use emic_store::Consent;
use serde::Deserialize;

use crate::admin::{self, INVITATION};
use crate::form::Posted;
use crate::page::{self, Page};
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;
use crate::secret;

#[derive(Template)]
#[template(path = "organise/people.html")]
struct People {
    page: Page,
    members: Vec<Member>,
    /// What can be offered by invitation.
    offers: Vec<Grant>,
    /// The invitation that was just made, and its token.
    invited: Option<(Grant, String)>,
}

#[derive(Template)]
#[template(path = "organise/person.html")]
struct Person {
    page: Page,
    member: Member,
    consents: Vec<Consent>,
    is_own: bool,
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

#[derive(Deserialize)]
pub struct Confirmed {
    sure: bool,
}

fn offers(plan: &Plan) -> Vec<Grant> {
    let scoped: Vec<_> = match plan {
        Plan::Workshop(workshop) => workshop
            .cultures
            .iter()
            .map(|culture| Grant { role: Role::Annotator, scope: Some(culture.clone()) })
            .collect(),
    };
    scoped.into_iter().chain([Grant { role: Role::Organiser, scope: None }]).collect()
}

pub async fn list(seat: Seat, Query(Invited { invitation: token }): Query<Invited>) -> Handled {
    let invitation = seat.store().invitation(secret::hashed(&token)).await?;
    page::show(&People {
        page: seat.english_page("People"),
        members: seat.store().members(seat.event.id).await?,
        offers: offers(&seat.event.plan),
        invited: invitation.filter(|own| own.event == Some(seat.event.id)).map(|own| (own.offer, secret::tidy(&token))),
    })
}

pub async fn invite(seat: Seat, Posted(form, once): Posted<Inviting>) -> Handled {
    let offer = offers(&seat.event.plan)
        .into_iter()
        .find(|offer| offer.to_string() == form.offer)
        .ok_or(Refusal::INCOMPLETE)?;
    let token = admin::invite(seat.store(), once.seed("invitation"), Some(seat.event.id), offer, INVITATION).await?;
    seat.store().log(&seat.change(format!("made an invitation: {}", form.offer))).await?;
    seat.go(format_args!("organise/people?invitation={token}"))
}

async fn find(seat: &Seat, id: MemberId) -> Handled<Member> {
    seat.store().member(seat.event.id, id).await?.ok_or(Refusal::NOT_FOUND)
}

/// Nobody removes themselves, so an event always has an organiser.
async fn find_other(seat: &Seat, id: MemberId) -> Handled<Member> {
    if id == seat.member.id {
        Err(Refusal::in_english("Ask another organiser to do this."))
    } else {
        find(seat, id).await
    }
}

pub async fn show(seat: Seat, Path((_, id)): Path<(EventId, MemberId)>) -> Handled {
    let member = find(&seat, id).await?;
    let consents = seat.store().consents(id).await?;
    page::show(&Person { page: seat.english_page("Person"), member, consents, is_own: id == seat.member.id })
}

pub async fn remove(seat: Seat, Path((_, id)): Path<(EventId, MemberId)>) -> Handled {
    seat.store().remove(&find_other(&seat, id).await?, &seat.change(format!("removed person {id}"))).await?;
    seat.go("organise/people")
}

pub async fn erase(
    seat: Seat,
    Path((_, id)): Path<(EventId, MemberId)>,
    Posted(form, _): Posted<Confirmed>,
) -> Handled {
    let member = Some(find_other(&seat, id).await?).filter(|_| form.sure).ok_or(Refusal::INCOMPLETE)?;
    seat.store().erase(&member, &seat.change(format!("erased person {id} and their data"))).await?;
    seat.go("organise/people")
}
