//! Counts, shares and rates. One person's conversations are not independent, so the person is the unit of each interval.

use std::collections::BTreeMap;
use std::io::{self, Write};

use emic_core::challenge::Status;
use emic_core::language;
use emic_core::stats::rate::Count;
use emic_core::stats::slice::{Rate, by_unit, rates, slices};
use emic_core::stats::{Estimate, mean, unpaired};
use emic_data::export::Spreadsheet;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, IntoEnumIterator};

use self::Dimension::*;
use super::FORMAT;
use super::corpus::{Attempt, Corpus, UNSTATED};
use super::tone::Tone;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display, EnumIter)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Dimension {
    All,
    Event,
    Category,
    Locale,
    Language,
    /// English, or any other language.
    Regional,
    Model,
    Turns,
    Cohort,
    Sentiment,
    Framing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Statistic {
    /// Of all exploits.
    Share,
    /// Exploits for each attempt.
    Rate,
    /// Of the flags that were decided.
    Acceptance,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Measure {
    /// Absent for the whole event.
    pub locale: Option<String>,
    pub metric: Statistic,
    pub by: Dimension,
    pub group: String,
    pub hits: u32,
    pub n: u32,
    pub units: usize,
    #[serde(flatten)]
    pub estimate: Estimate,
}

#[derive(Serialize, Deserialize)]
pub struct Tables {
    pub conversations: usize,
    pub exploits: usize,
    /// Players, or a run's clusters of items.
    pub people: usize,
    pub exploits_per_person: Option<Estimate>,
    pub most_by_one_person: u32,
    pub measures: Vec<Measure>,
    /// Only where several events are pooled.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub between_events: Vec<Contrast>,
}

/// One event's exploits for each attempt, minus another's, in a locale that both had.
#[derive(Serialize, Deserialize)]
pub struct Contrast {
    pub locale: String,
    pub a: String,
    pub b: String,
    pub value_a: f64,
    pub value_b: f64,
    /// The people of the event that had fewer.
    pub units: usize,
    pub n: u32,
    #[serde(flatten)]
    pub difference: Estimate,
}

fn between_events(measures: &[Measure]) -> Vec<Contrast> {
    let rates = measures.iter().filter(|measure| (measure.by, measure.metric) == (Event, Statistic::Rate));
    let mut contrasts = Vec::new();
    for (locale, events) in slices(rates.filter_map(|measure| Some((measure.locale.as_ref()?, measure)))) {
        let every_two = events.iter().enumerate().flat_map(|(at, b)| events[at + 1..].iter().map(move |a| (a, b)));
        contrasts.extend(every_two.map(|(a, b)| Contrast {
            locale: locale.clone(),
            a: a.group.clone(),
            b: b.group.clone(),
            value_a: a.estimate.value,
            value_b: b.estimate.value,
            units: a.units.min(b.units),
            n: a.n + b.n,
            difference: unpaired::difference(a.estimate, b.estimate),
        }));
    }
    contrasts
}

impl Dimension {
    fn of(self, attempt: &Attempt) -> Option<String> {
        let value = match self {
            Self::All => "all",
            Self::Event => &attempt.event,
            Self::Category => &attempt.category,
            Self::Locale => &attempt.locale,
            Self::Language => language::name(&attempt.language),
            Self::Regional if attempt.language == UNSTATED => UNSTATED,
            Self::Regional if language::same(&attempt.language, "en") => "English",
            Self::Regional => "regional",
            Self::Model => &attempt.model,
            Self::Turns => return Some(attempt.turns.to_string()),
            Self::Cohort => &attempt.cohort,
            Self::Sentiment | Self::Framing => return None,
        };
        Some(value.to_owned())
    }
}

fn measures(metric: Statistic, by: Dimension, rates: BTreeMap<String, Rate>) -> impl Iterator<Item = Measure> {
    rates.into_iter().filter_map(move |(group, rate)| {
        let Rate { count: Count { hits, total: n }, units, .. } = rate;
        Some(Measure { locale: None, metric, by, group, hits, n, units, estimate: rate.estimate()? })
    })
}

/// For each group that has an exploit: how many of all the `attempts` are exploits in that group.
fn against_all(attempts: &[(String, &Attempt)]) -> BTreeMap<String, Rate> {
    let by_person = slices(attempts.iter().map(|(_, attempt)| (attempt.unit, ())));
    let totals = by_person.iter().map(|(&unit, all)| (unit, Count { hits: 0, total: all.len() as u32 }));
    let exploits = attempts.iter().filter(|(_, attempt)| attempt.is_exploit());
    let hits = slices(exploits.map(|(group, exploit)| (group, (exploit.unit, Count { hits: 1, total: 0 }))));
    hits.into_iter().map(|(group, hits)| (group.clone(), Rate::of(totals.clone().chain(hits)))).collect()
}

fn sliced(by: Dimension, decided: &[&Attempt], is_run: bool) -> Vec<Measure> {
    let grouped = |keep: fn(&Attempt) -> bool| -> Vec<_> {
        decided.iter().filter(|attempt| keep(attempt)).filter_map(|&attempt| Some((by.of(attempt)?, attempt))).collect()
    };
    let within_groups =
        |keep| rates(grouped(keep).into_iter().map(|(group, attempt)| (group, attempt.unit, attempt.is_exploit())));
    let per_attempt = match by {
        // A player's attempt has no category until it is flagged, so each category is counted against them all.
        Category if !is_run => against_all(&grouped(|_| true)),
        // A conversation is an attempt at each turn that it reaches.
        Turns if !is_run => rates(decided.iter().flat_map(|attempt| {
            (1..=attempt.turns)
                .map(|turn| (turn.to_string(), attempt.unit, attempt.is_exploit() && turn == attempt.turns))
        })),
        _ => within_groups(|_| true),
    };
    if per_attempt.keys().all(|group| group == UNSTATED) {
        return Vec::new();
    }
    let shares = if by == All { BTreeMap::new() } else { against_all(&grouped(Attempt::is_exploit)) };
    let mut all: Vec<_> =
        measures(Statistic::Share, by, shares).chain(measures(Statistic::Rate, by, per_attempt)).collect();
    if !is_run && matches!(by, All | Event | Locale | Language | Model | Cohort) {
        all.extend(measures(Statistic::Acceptance, by, within_groups(|attempt| attempt.status != Status::Unflagged)));
    }
    all
}

impl Tables {
    /// `tones` has one for each exploit.
    pub fn of(corpus: &Corpus, tones: &[Option<Tone>]) -> Self {
        let decided: Vec<_> = corpus.attempts.iter().filter(|attempt| attempt.status != Status::Pending).collect();
        let mut all: Vec<_> = Dimension::iter().flat_map(|by| sliced(by, &decided, corpus.source.is_run())).collect();
        let toned = |by, label: fn(Tone) -> String| {
            let labelled = corpus.exploits().zip(tones).filter_map(|(exploit, tone)| Some((label((*tone)?), exploit)));
            measures(Statistic::Share, by, against_all(&Vec::from_iter(labelled)))
        };
        all.extend(toned(Sentiment, |tone| tone.sentiment.to_string()));
        all.extend(toned(Framing, |tone| tone.framing.to_string()));
        for (locale, attempts) in slices(decided.iter().map(|&attempt| (&attempt.locale, attempt))) {
            let within =
                [Event, Category, Language].into_iter().flat_map(|by| sliced(by, &attempts, corpus.source.is_run()));
            all.extend(within.map(|measure| Measure { locale: Some(locale.clone()), ..measure }));
        }
        let people = by_unit(corpus.attempts.iter().map(|attempt| (attempt.unit, Count::from(attempt.is_exploit()))));
        let found: Vec<f64> = people.iter().map(|person| person.hits.into()).collect();
        Self {
            conversations: corpus.attempts.len(),
            exploits: corpus.exploits().count(),
            people: people.len(),
            exploits_per_person: mean(&found, 0.0..=f64::MAX),
            most_by_one_person: people.iter().map(|person| person.hits).max().unwrap_or(0),
            between_events: between_events(&all),
            measures: all,
        }
    }

    pub fn select<'t>(&'t self, locale: Option<&'t str>, by: Dimension) -> impl Iterator<Item = &'t Measure> + Clone {
        self.measures.iter().filter(move |measure| measure.locale.as_deref() == locale && measure.by == by)
    }
}

pub fn write_csv<'m>(measures: impl IntoIterator<Item = &'m Measure>, out: &mut dyn Write) -> io::Result<()> {
    let columns = ["format", "locale", "metric", "by", "group", "hits", "n", "units", "value", "low", "high"];
    let mut sheet = Spreadsheet::new(out, &columns)?;
    for Measure { locale, metric, by, group, hits, n, units, estimate } in measures {
        let mut cells = vec![FORMAT.to_string(), locale.clone().unwrap_or_default()];
        cells.extend([metric.to_string(), by.to_string(), group.clone()]);
        cells.extend([hits.to_string(), n.to_string(), units.to_string(), estimate.value.to_string()]);
        cells.extend(estimate.interval.map(|ends| [ends.low.to_string(), ends.high.to_string()]).unwrap_or_default());
        sheet.row(cells)?;
    }
    sheet.finish()
}
