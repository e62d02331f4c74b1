//! Moving a challenge on: opening and closing it, the freeze, the reveal, and new cohorts.

use emic_core::challenge::Challenge;
use emic_core::event::{Event, Plan};
use emic_store::JoinCode;
use jiff::tz::TimeZone;
use jiff::{Timestamp, Zoned};
use serde::Deserialize;
use strum::Display;

use crate::form::{self, Posted};
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;
use crate::secret;

const MOST_COHORTS: usize = 50;

#[derive(Deserialize)]
pub struct Moving {
    step: Step,
}

#[derive(Clone, Copy, Deserialize, Display)]
#[serde(rename_all = "lowercase")]
enum Step {
    #[strum(to_string = "opened the challenge")]
    Open,
    #[strum(to_string = "closed the challenge")]
    Close,
    #[strum(to_string = "froze the leaderboard")]
    Freeze,
    #[strum(to_string = "unfroze the leaderboard")]
    Thaw,
    #[strum(to_string = "revealed the models")]
    Reveal,
}

#[derive(Deserialize)]
pub struct NewCohort {
    cohort: String,
    #[serde(default)]
    experts: bool,
}

impl Seat {
    /// Applies `edit` to the challenge as it is now, and logs what `edit` says it did, if that changed anything.
    pub(super) async fn change_challenge(
        &self,
        edit: impl FnOnce(&mut Challenge) -> Handled<Option<String>>,
    ) -> Handled<()> {
        let edit = |event: &mut Event| {
            let Plan::Challenge(challenge) = &mut event.plan else { return Err(Refusal::NOT_FOUND) };
            let before = challenge.clone();
            Ok(edit(challenge)?.filter(|_| before != *challenge))
        };
        self.store().change_event(&self.member, edit).await
    }
}

fn on_clock(challenge: &Challenge, at: &Timestamp) -> Zoned {
    at.to_zoned(TimeZone::get(&challenge.time_zone).unwrap_or(TimeZone::UTC))
}

/// A time on the event's own clock, for people to read.
pub fn shown(challenge: &Challenge, at: &Timestamp) -> String {
    format!("{} ({})", on_clock(challenge, at).strftime("%Y-%m-%d %H:%M"), challenge.time_zone)
}

/// When it opens and closes, as a form's fields hold them.
pub fn fields(challenge: &Challenge) -> [(&'static str, String); 2] {
    let field = |at: Option<Timestamp>| {
        at.map(|at| on_clock(challenge, &at).strftime("%Y-%m-%dT%H:%M").to_string()).unwrap_or_default()
    };
    [("Opens", field(challenge.opens)), ("Closes", field(challenge.closes))]
}

pub async fn take(seat: Seat, Posted(Moving { step }, _): Posted<Moving>) -> Handled {
    let now = Timestamp::now();
    seat.change_challenge(|challenge| {
        match step {
            Step::Open if challenge.locales.is_empty() || challenge.playing().next().is_none() => {
                return Err(Refusal::in_english("Choose a locale and a model under Settings first."));
            }
            Step::Open => (challenge.opens, challenge.closes) = (Some(now), challenge.closes.filter(|&at| at > now)),
            Step::Close => challenge.closes = Some(now),
            Step::Freeze => challenge.frozen = true,
            Step::Thaw => challenge.frozen = false,
            Step::Reveal => challenge.revealed = true,
        }
        Ok(Some(step.to_string()))
    })
    .await?;
    seat.go("coordinate/dashboard")
}

pub async fn add_cohort(seat: Seat, Posted(form, once): Posted<NewCohort>) -> Handled {
    seat.challenge()?;
    let cohort = form::line(&form.cohort, form::NAME)?;
    let codes = seat.store().join_codes(seat.event.id).await?;
    let code = JoinCode {
        code: secret::spell(once.seed("code"), secret::JOIN_CODE),
        event: seat.event.id,
        cohort: cohort.clone(),
    };
    let is_taken = codes.iter().any(|own| own.cohort == cohort && own.code != code.code);
    form::check(
        codes.len() < MOST_COHORTS && !is_taken,
        format!("Each cohort needs a name of its own, and there can be {MOST_COHORTS}."),
    )?;
    seat.change_challenge(|challenge| {
        if form.experts && !challenge.expert_cohorts.contains(&cohort) {
            challenge.expert_cohorts.push(cohort.clone());
        }
        Ok(Some(format!("marked {cohort} as experts")))
    })
    .await?;
    seat.store().set_join_code(&code, &seat.change(format!("added the cohort {cohort}"))).await?;
    seat.go(format_args!("organise/room?code={}", code.code))
}
