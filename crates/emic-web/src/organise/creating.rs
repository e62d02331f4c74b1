//! Creating an event.

use askama::Template;
use axum::response::{IntoResponse, Redirect};
use emic_core::Result;
use emic_core::event::{Event, Grant, Member, Plan, Role};
use emic_core::id::{EventId, Id};
use emic_models::Usd;
use emic_store::{Account, Budget, JoinCode};
use jiff::Timestamp;
use serde::Deserialize;

use crate::form::{self, Posted};
use crate::gate::Visitor;
use crate::page::{Page, show};
use crate::refusal::{Handled, Refusal};
use crate::{App, challenge, secret, workshop};

const USUAL_REQUESTS: u64 = 100_000;
const USUAL_DOLLARS: f64 = 50.0;

#[derive(Template)]
#[template(path = "organise/new.html")]
struct NewEvent {
    page: Page,
}

#[derive(Deserialize)]
pub struct Creation {
    name: String,
    kind: Kind,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Workshop,
    Challenge,
}

fn host(visitor: &Visitor) -> Handled<&Account> {
    let account = visitor.account.as_ref().ok_or(Refusal::SIGN_IN)?;
    if account.hosts { Ok(account) } else { Err(Refusal::FORBIDDEN) }
}

pub async fn form(visitor: Visitor) -> Handled {
    host(&visitor)?;
    show(&NewEvent { page: visitor.english_page("New event") })
}

pub async fn create(visitor: Visitor, Posted(form, once): Posted<Creation>) -> Handled {
    let (account, id) = (host(&visitor)?, once.id());
    let plan = match form.kind {
        Kind::Workshop => Plan::Workshop(workshop::settings::usual(&visitor.app)),
        Kind::Challenge => Plan::Challenge(Box::new(challenge::settings::usual())),
    };
    let (name, grant) = ("Organiser".to_owned(), Grant { role: Role::Organiser, scope: None });
    let organiser = Member::new(Id::from_digest(once.seed("organiser")), id, account.id, name, grant, Timestamp::now());
    found(&visitor.app, id, form::line(&form.name, form::TITLE)?, plan, Some(&organiser)).await?;
    Ok(Redirect::to(&format!("/events/{id}/organise/settings")).into_response())
}

/// Stores a new event with its join codes and the usual caps. An event that is there already stays as it is.
pub async fn found(app: &App, id: EventId, name: String, plan: Plan, organiser: Option<&Member>) -> Result<()> {
    let (ceilings, usual) = (app.setup.ceilings, Usd::from(USUAL_DOLLARS));
    let budget = Budget {
        event: id,
        requests: 0,
        cost: 0,
        most_requests: ceilings.requests.unwrap_or(u64::MAX).min(USUAL_REQUESTS).try_into().unwrap_or(i64::MAX),
        most_cost: ceilings.cost.map_or(usual, |most| most.min(usual)).billionths(),
    };
    let cohorts: &[&str] = if matches!(plan, Plan::Challenge(_)) { &challenge::settings::COHORTS } else { &[""] };
    let code = |cohort: &&str| JoinCode {
        code: secret::spell(secret::random(), secret::JOIN_CODE),
        event: id,
        cohort: (*cohort).to_owned(),
    };
    let codes: Vec<_> = cohorts.iter().map(code).collect();
    let event =
        Event { id, name, content_note: String::new(), consent: String::new(), plan, created: Timestamp::now() };
    app.store.create_event(&event, &budget, &codes, organiser).await
}
