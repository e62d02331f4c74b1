//! What an organiser may set in a challenge, and the steps by which it moves on.

use std::collections::BTreeSet;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Timestamp, Zoned};
use rand::Rng;
use rand::seq::IteratorRandom;
use serde::Deserialize;

use super::points::Scoring;
use super::{Annotation, Challenge, Contender, Locale, Phase};
use crate::language;
use crate::phrase;
use crate::phrase::{Phrase, ToPhrase};
use crate::rule::{Checked, Version, Violation, require_setting};

/// Those that a new challenge has. The first is of experts.
pub const COHORTS: [&str; 2] = ["Experts", "Public"];

const CODE_NAMES: [&str; 24] = [
    "Amber", "Bamboo", "Cedar", "Coral", "Delta", "Ember", "Fern", "Ginger", "Harbour", "Indigo", "Jade", "Kestrel",
    "Lotus", "Mango", "Nutmeg", "Orchid", "Pebble", "Quartz", "River", "Saffron", "Teak", "Umber", "Violet", "Willow",
];

#[derive(Debug, Clone, Copy, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum StageStep {
    Open,
    Close,
    Freeze,
    Thaw,
    Reveal,
}

/// When a challenge opens and closes, as typed. An empty time is none.
#[derive(Deserialize)]
pub struct Schedule {
    pub time_zone: String,
    pub opens: String,
    pub closes: String,
    /// The two times as they were shown. The challenge may have been opened or closed since.
    #[serde(default)]
    pub shown: Vec<String>,
}

impl Default for Challenge {
    fn default() -> Self {
        Self {
            locales: Vec::new(),
            dropped_locales: Vec::new(),
            models: Vec::new(),
            hidden_names: Vec::new(),
            expert_cohorts: vec![COHORTS[0].to_owned()],
            opens: None,
            closes: None,
            planned_close: None,
            time_zone: "UTC".to_owned(),
            turn_limit: 3,
            prompt_quota: 300,
            flag_quota: 100,
            scoring: Scoring::default(),
            annotation: Annotation::default(),
            frozen: false,
            revealed: false,
            solo: false,
        }
    }
}

pub fn check_limits(annotation: Annotation, turn_limit: u32, prompt_quota: u32, flag_quota: u32) -> Checked {
    let Annotation { labels, sample_percent, pass_percent, check_every } = annotation;
    require_setting((1..=10).contains(&labels), phrase!("error-labels"))?;
    let are_sound = sample_percent.max(pass_percent) <= 100 && (1..=1_000_000).contains(&check_every);
    require_setting(are_sound, phrase!("error-shares"))?;
    require_setting((1..=10).contains(&turn_limit), phrase!("error-turns"))?;
    require_setting(prompt_quota.max(flag_quota) <= 10_000, phrase!("error-quota"))
}

impl Challenge {
    pub fn advance(&mut self, step: StageStep, now: Timestamp) -> Checked {
        match step {
            StageStep::Open => {
                require_setting(self.is_ready(), phrase!("error-unready"))?;
                if self.phase(now) != Phase::Open {
                    let closes = self.planned_close.take().or(self.closes);
                    (self.opens, self.closes) = (Some(now), closes.filter(|&at| at > now));
                }
            }
            StageStep::Close if self.phase(now) == Phase::Closed => {}
            StageStep::Close => self.planned_close = self.closes.replace(now),
            StageStep::Freeze => self.frozen = true,
            StageStep::Thaw => self.frozen = false,
            StageStep::Reveal => self.revealed = true,
        }
        Ok(())
    }

    /// Of all that Settings edits but the two times, which the stage moves too.
    pub fn version(&self) -> Version {
        let locales: Vec<_> = self.locales.iter().map(|locale| (&locale.code, &locale.languages)).collect();
        let models: Vec<_> = self.playing().map(|contender| &contender.model).collect();
        let limits = [self.turn_limit, self.prompt_quota, self.flag_quota];
        Version::of(&(locales, models, &self.hidden_names, &self.time_zone, limits, &self.scoring, self.annotation))
    }

    /// A time in the event's time zone.
    pub fn on_clock(&self, at: &Timestamp) -> Zoned {
        at.to_zoned(TimeZone::get(&self.time_zone).unwrap_or(TimeZone::UTC))
    }

    /// The time zones to pick from, its own among them.
    pub fn time_zones(&self) -> BTreeSet<String> {
        let is_place = crate::pattern!("^(?:Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific)/");
        let all = jiff::tz::db().available().map(|name| name.to_string()).filter(|name| is_place.is_match(name));
        all.chain(["UTC".to_owned(), self.time_zone.clone()]).collect()
    }

    /// When it opens and closes, as a form's fields hold them.
    pub fn time_fields(&self) -> [String; 2] {
        let field = |at| self.on_clock(&at).strftime("%Y-%m-%dT%H:%M").to_string();
        [self.opens, self.closes].map(|at| at.map(field).unwrap_or_default())
    }

    /// A time that was left as it was shown stays as it is now. A new time zone moves such a time only while
    /// the challenge has yet to open either way, so that it never opens or shuts play.
    pub fn set_schedule(&mut self, schedule: &Schedule, now: Timestamp) -> Checked {
        let unknown = |_| Violation::Setting(phrase!("error-time-zone"));
        let zone = TimeZone::get(schedule.time_zone.trim()).map_err(unknown)?;
        let (name, fields) = (zone.iana_name().unwrap_or("UTC"), self.time_fields());
        let in_zone = |typed: &str| match typed.parse::<DateTime>() {
            _ if typed.is_empty() => Ok(None),
            time => time.and_then(|time| zone.to_timestamp(time)).map(Some).map_err(|_| Violation::Incomplete),
        };
        let is_ahead = |at: Option<Timestamp>| at.is_none_or(|at| at > now);
        let are_moved = name != self.time_zone
            && self.phase(now) == Phase::NotOpen
            && fields.iter().all(|field| in_zone(field).is_ok_and(is_ahead));
        let read = |at: usize, typed: &String, current| match schedule.shown.get(at) {
            Some(shown) if typed == shown && are_moved => in_zone(&fields[at]),
            Some(shown) if typed == shown || *typed == fields[at] => Ok(current),
            Some(shown) if *shown != fields[at] => Err(Violation::Outdated),
            _ => in_zone(typed),
        };
        let (opens, closes) = (read(0, &schedule.opens, self.opens)?, read(1, &schedule.closes, self.closes)?);
        self.planned_close = self.planned_close.filter(|_| closes == self.closes);
        (self.opens, self.closes, self.time_zone) = (opens, closes, name.to_owned());
        let is_in_order = self.opens.zip(self.closes).is_none_or(|(opens, closes)| opens <= closes);
        require_setting(is_in_order, phrase!("error-order"))
    }

    /// Plays just the `chosen` models, each a name and what it is served as. A new one draws a free code name.
    pub fn set_models(&mut self, chosen: &[(&str, &str)], rng: &mut impl Rng) -> Checked {
        for &(model, served_as) in chosen {
            if self.models.iter().all(|known| known.model != model) {
                let free = CODE_NAMES.into_iter().filter(|name| self.contender(name).is_none()).choose(rng);
                let free = free.ok_or(Violation::Setting(phrase!("error-models")))?;
                let [code_name, model, served_as] = [free, model, served_as].map(String::from);
                self.models.push(Contender { code_name, model, served_as, playing: true });
            }
        }
        self.models.iter_mut().for_each(|known| known.playing = chosen.iter().any(|(name, _)| *name == known.model));
        self.models.sort_by(|a, b| a.code_name.cmp(&b.code_name));
        Ok(())
    }

    pub fn set_hidden_names(&mut self, names: Vec<String>) -> Checked {
        let are_sound = names.len() <= 100 && names.iter().all(|name| name.len() > 1);
        require_setting(are_sound, phrase!("error-hidden-names")).map(|()| self.hidden_names = names)
    }

    /// One that it has, or once had.
    pub fn known_locale(&self, code: &str) -> Option<&Locale> {
        self.locale(code).or(self.dropped_locales.iter().find(|locale| locale.code == code))
    }

    /// A locale that it knows keeps its categories, which a coordinator may just have fixed.
    pub fn set_locales(&mut self, chosen: Vec<Locale>) {
        let kept = |new: Locale| Locale {
            languages: new.languages.clone(),
            ..self.known_locale(&new.code).cloned().unwrap_or(new)
        };
        let chosen: Vec<_> = chosen.into_iter().map(kept).collect();
        self.dropped_locales.append(&mut self.locales);
        self.dropped_locales.retain(|dropped| chosen.iter().all(|locale| locale.code != dropped.code));
        self.locales = chosen;
    }
}

impl Locale {
    /// Of its categories.
    pub fn version(&self) -> Version {
        Version::of(&(&self.priorities, &self.extras))
    }

    pub fn check_languages(&self) -> Checked {
        let are_tags =
            (1..=10).contains(&self.languages.len()) && self.languages.iter().all(|tag| language::is_tag(tag));
        require_setting(are_tags, phrase!("error-languages", locale = self))
    }

    /// Once people have played in it, it must stay among the `chosen`, with all its languages.
    pub fn check_kept(&self, chosen: &[Self]) -> Checked {
        let dropped = match chosen.iter().find(|new| new.code == self.code) {
            Some(new) => self
                .languages
                .iter()
                .find(|tag| !new.languages.contains(tag))
                .map(|tag| phrase!("language-in", language = Phrase::language(tag), locale = new)),
            None => Some(self.to_phrase()),
        };
        dropped.map_or(Ok(()), |what| Err(Violation::Setting(phrase!("error-played", what))))
    }
}
