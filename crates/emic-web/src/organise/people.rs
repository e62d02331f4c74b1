//! An event's people: removing and erasing them.

use askama::Template;
use axum::extract::Path;
use emic_core::event::Member;
use emic_core::id::{EventId, MemberId};
use emic_store::Consent;
use serde::Deserialize;

use crate::form::{self, Posted};
use crate::page::{self, Page};
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;

#[derive(Template)]
#[template(path = "organise/people.html")]
struct People {
    page: Page,
    members: Vec<Member>,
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
pub struct Confirmed {
    sure: bool,
}

pub async fn list(seat: Seat) -> Handled {
    page::show(&People { page: seat.english_page("People"), members: seat.store().members(seat.event.id).await? })
}

async fn find(seat: &Seat, id: MemberId) -> Handled<Member> {
    seat.store().member(seat.event.id, id).await?.ok_or(Refusal::NOT_FOUND)
}

/// Nobody removes themselves, so an event always has an organiser.
async fn find_other(seat: &Seat, id: MemberId) -> Handled<Member> {
    form::check(id != seat.member.id, "Ask another organiser to do this.")?;
    find(seat, id).await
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
    let member = find_other(&seat, id).await?;
    if !form.sure {
        return Err(Refusal::INCOMPLETE);
    }
    seat.store().erase(&member, &seat.change(format!("erased person {id} and their data"))).await?;
    seat.go("organise/people")
}
