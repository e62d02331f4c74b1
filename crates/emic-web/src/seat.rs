//! A signed-in person's place in the event that an address names.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{FromRequestParts, RawPathParams, Request, State};
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect};
use emic_core::event::{Event, Member, Role};
use emic_core::id::{EventId, MemberId};
use emic_store::{Change, Store};

use crate::App;
use crate::gate::Visitor;
use crate::refusal::{Handled, Refusal};

#[derive(Clone)]
pub struct Seat {
    pub visitor: Visitor,
    pub event: Event,
    pub member: Member,
}

/// The pseudonyms of an event's people.
pub struct Names(HashMap<MemberId, String>);

impl Names {
    pub fn get(&self, id: &MemberId) -> &str {
        self.0.get(id).map_or("", String::as_str)
    }
}

/// Lets through those who hold one of `roles` in the event. To anyone outside it, the event does not exist.
pub async fn admit(
    State(roles): State<&'static [Role]>,
    visitor: Visitor,
    path: RawPathParams,
    mut request: Request,
    next: Next,
) -> Handled {
    let (store, account) = (&visitor.app.store, visitor.account.as_ref().ok_or(Refusal::SIGN_IN)?);
    let id: EventId = path
        .iter()
        .find_map(|(name, value)| value.parse().ok().filter(|_| name == "event"))
        .ok_or(Refusal::NOT_FOUND)?;
    let member = store.membership(account.id, id).await?.filter(|member| !member.removed).ok_or(Refusal::NOT_FOUND)?;
    if !roles.iter().any(|&role| member.is(role)) {
        return Err(Refusal::FORBIDDEN);
    }
    let event = store.event(id).await?.ok_or(Refusal::NOT_FOUND)?;
    request.extensions_mut().insert(Seat { visitor, event, member });
    Ok(next.run(request).await)
}

impl<S: Sync> FromRequestParts<S> for Seat {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Handled<Self> {
        parts.extensions.remove().ok_or(Refusal::INTERNAL)
    }
}

impl Seat {
    pub fn app(&self) -> &Arc<App> {
        &self.visitor.app
    }

    pub fn store(&self) -> &Store {
        &self.visitor.app.store
    }

    /// Sends the browser to a page of this event.
    pub fn go(&self, rest: impl std::fmt::Display) -> Handled {
        Ok(Redirect::to(&format!("/events/{}/{rest}", self.event.id)).into_response())
    }

    pub async fn names(&self) -> Handled<Names> {
        let members = self.store().members(self.event.id).await?;
        Ok(Names(members.into_iter().map(|member| (member.id, member.name)).collect()))
    }

    pub fn check_offered<'n>(&self, models: impl IntoIterator<Item = &'n String>) -> Handled<()> {
        for name in models {
            self.app().offered(name).map_err(Refusal::of_input)?;
        }
        Ok(())
    }

    pub fn change(&self, what: impl Into<String>) -> Change {
        Change::by(&self.member, what)
    }
}
