//! An event's name, consent and caps, and the log of changes.

use askama::Template;
use emic_core::event::{Event, Plan};
use emic_core::text::thousands;
use emic_models::Usd;
use emic_store::Change;
use serde::Deserialize;
use serde_json::{Value, json};

use super::spending::Spending;
use crate::form::{self, Posted};
use crate::page::{Page, show};
use crate::refusal::{Handled, Refusal};
use crate::seat::{Names, Seat};

#[derive(Template)]
#[template(path = "organise/settings.html")]
struct Settings<'a> {
    page: Page,
    event: &'a Event,
    spending: Spending,
}

#[derive(Template)]
#[template(path = "organise/log.html")]
struct Log {
    page: Page,
    changes: Vec<Change>,
    names: Names,
}

#[derive(Deserialize)]
pub struct Edited {
    name: String,
    content_note: String,
    consent: String,
    most_requests: u32,
    most_cost: f64,
}

/// What differs between two objects, for the audit log.
pub fn differences(before: &Value, after: &Value) -> Option<String> {
    let changed = after.as_object()?.iter().filter(|(name, value)| before[name.as_str()] != **value);
    let listed: Vec<_> = changed.map(|(name, value)| format!("{} to {value}", name.replace('_', " "))).collect();
    (!listed.is_empty()).then(|| format!("set {}", listed.join("; ")))
}

pub async fn form(seat: Seat) -> Handled {
    show(&Settings { page: seat.english_page("Settings"), event: &seat.event, spending: Spending::of(&seat).await? })
}

pub async fn save(seat: Seat, Posted(form, _): Posted<Edited>) -> Handled {
    let (ceilings, cost) = (seat.app().setup.ceilings, Usd::from(form.most_cost));
    if let Some(most) = ceilings.requests.filter(|&most| u64::from(form.most_requests) > most) {
        return Err(Refusal::in_english(format!("This server allows an event at most {} requests.", thousands(most))));
    }
    let most = ceilings.cost.unwrap_or(Usd::from(1e6));
    if !(0.0..=most.into()).contains(&form.most_cost) {
        return Err(Refusal::in_english(format!("The cost cap must be from $0 to {most}.")));
    }
    let texts =
        |event: &Event| json!({"name": event.name, "content_note": event.content_note, "consent": event.consent});
    let edit = |event: &mut Event| -> Handled<_> {
        let before = texts(event);
        event.name = form::line(&form.name, form::TITLE)?;
        event.content_note = form::optional(&form.content_note, form::PARAGRAPH)?;
        event.consent = form::optional(&form.consent, form::PARAGRAPH)?;
        Ok(differences(&before, &texts(event)))
    };
    seat.store().change_event(&seat.member, edit).await?;
    let change = seat.change(format!("set the caps to {} requests and {cost}", form.most_requests));
    seat.store().set_caps(form.most_requests.into(), cost.billionths(), &change).await?;
    seat.go("organise/settings#saved")
}

pub async fn log(seat: Seat) -> Handled {
    let changes = seat.store().changes(seat.event.id).await?;
    let names = seat.names().await?;
    show(&Log { page: seat.english_page("Audit log"), changes, names })
}
