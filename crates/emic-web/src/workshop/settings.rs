//! A workshop's models, arms, cultures and panel.

use emic_core::event::{Event, Plan};
use emic_core::workshop::{Arm, Panel, Workshop};
use serde::Deserialize;
use serde_json::json;

use crate::App;
use crate::form::{self, Posted};
use crate::organise::settings::differences;
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;

const LARGEST_PANEL: u32 = 25;
const MOST_CULTURES: usize = 500;

#[derive(Deserialize)]
pub struct Edited {
    verifier: String,
    assistant: String,
    only_arm: Option<Arm>,
    cultures: String,
    panel: u32,
    threshold: u32,
}

pub fn usual(app: &App) -> Workshop {
    let first = app.setup.models.first().map(|model| model.name.clone()).unwrap_or_default();
    let mut cultures: Vec<_> = app.setup.packs.iter().map(|pack| pack.manifest.name.clone()).collect();
    cultures.sort();
    Workshop { verifier: first.clone(), assistant: first, only_arm: None, cultures, panel: Panel::default() }
}

pub async fn save(seat: Seat, Posted(form, _): Posted<Edited>) -> Handled {
    let before = seat.workshop()?;
    seat.check_offered([&form.verifier, &form.assistant])?;
    form::check(
        (1..=LARGEST_PANEL).contains(&form.panel) && (1..=form.panel).contains(&form.threshold),
        format!("A panel has 1 to {LARGEST_PANEL} people, and the ticks needed cannot be more than that."),
    )?;
    let cultures = form::lines(&form.cultures, form::NAME)?;
    form::check(
        (1..=MOST_CULTURES).contains(&cultures.len()),
        format!("List 1 to {MOST_CULTURES} cultures, one on each line."),
    )?;
    let record = seat.store().workshop_record(seat.event.id).await?;
    let mut used = record.histories.iter().filter_map(|history| Some(&history.entry.feedback.as_ref()?.culture));
    if let Some(culture) = used.find(|culture| !cultures.contains(culture)) {
        return Err(Refusal::in_english(format!("Keep “{culture}” in the list: a finished question belongs to it.")));
    }
    let Edited { verifier, assistant, only_arm, panel, threshold, .. } = form;
    let workshop = Workshop { verifier, assistant, only_arm, cultures, panel: Panel { size: panel, threshold } };
    let edit = |event: &mut Event| -> Handled<_> {
        let what = differences(&json!(before), &json!(workshop));
        event.plan = Plan::Workshop(workshop);
        Ok(what)
    };
    seat.store().change_event(&seat.member, edit).await?;
    seat.go("organise/settings#saved")
}
