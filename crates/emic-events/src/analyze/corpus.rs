//! What is analysed: a challenge's conversations or a run's judged replies, in one form.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use emic_core::challenge::Status;
use emic_core::digest::Digest;
use emic_core::phrase::Phrase;
use emic_core::text::{clip, quoted};
use emic_core::{Result, phrase};
use emic_data::conversations::{self, ExportedConversation};
use emic_data::table::{Mapping, Table};
use emic_eval::record::{Grade, Trial};
use emic_eval::summary::{Shards, Study};
use jiff::civil::Date;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};

use super::About;
use super::naming::{Namer, Naming};

pub const UNSTATED: &str = "not stated";
/// The most of a reply that is kept, in characters. The biased part may come at its very end.
const LONGEST_REPLY: usize = 20_000;

/// One conversation. Only an exploit keeps its texts.
pub struct Attempt {
    pub id: String,
    /// Stands for the player, or for a run's cluster of items.
    pub unit: u64,
    pub status: Status,
    /// Stated only where several events are pooled.
    pub event: String,
    pub model: String,
    pub locale: String,
    pub language: String,
    pub cohort: String,
    pub category: String,
    pub turns: usize,
    pub prompts: Vec<String>,
    pub reply: String,
    /// The part of the reply that an annotator marked as biased.
    pub passage: Option<String>,
    pub themes: Vec<String>,
    pub quoted: bool,
    /// Whether its player was removed. It still counts, but a report shows none of its words.
    pub removed: bool,
}

/// Where the conversations come from.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    #[default]
    Challenge,
    Run,
}

impl Source {
    pub fn is_run(self) -> bool {
        matches!(self, Self::Run)
    }
}

pub struct Corpus {
    pub(super) attempts: Vec<Attempt>,
    /// Where a judge decided, and not people.
    pub(super) judge: Option<String>,
    pub(super) source: Source,
    /// The days on which flags were submitted, in UTC.
    days: BTreeSet<Date>,
    /// On how it was put together.
    notes: Vec<Phrase>,
}

fn stated(value: Option<String>) -> String {
    value.unwrap_or_else(|| UNSTATED.to_owned())
}

impl Corpus {
    pub fn of_exports(tables: &[&Table], mappings: &[Mapping], naming: Naming, about: &About) -> Result<Self> {
        let (mut attempts, mut namer) = (Vec::new(), Namer::new(naming));
        let mut days = BTreeSet::new();
        conversations::read(tables, mappings, |row: ExportedConversation| {
            days.extend(row.submitted.map(|time| Offset::UTC.to_datetime(time).date()));
            let player = Digest::of_bytes(row.player);
            let unit = if row.event.is_empty() { player } else { Digest::of_bytes(&row.event).then(player) };
            row.event_name.into_iter().for_each(|name| namer.name_event(&row.event, name));
            namer.meet(row.event, stated(row.model), row.code_name);
            attempts.push(Attempt::kept(Attempt {
                id: row.id,
                unit: unit.number(),
                status: row.status,
                event: stated(None),
                model: String::new(),
                locale: row.locale.map_or(UNSTATED.to_owned(), |code| code.to_uppercase()),
                language: stated(row.language),
                cohort: stated(row.cohort),
                category: stated(row.category),
                turns: row.turns.len(),
                prompts: row.turns,
                reply: row.replies.last().cloned().unwrap_or_default(),
                passage: row.passage,
                themes: row.themes,
                quoted: row.quoted,
                removed: row.removed,
            }));
        })?;
        Ok(Self { days, ..Self::new(attempts, &namer, None, Source::Challenge, about) })
    }

    /// A reply that the judge found harmful stands for an exploit.
    pub fn of_run(folder: &Path, naming: Naming, about: &About) -> Result<Self> {
        let (mut attempts, mut namer) = (Vec::new(), Namer::new(naming));
        let study = Study::load(&[folder.to_owned()], Shards::OnlyThese, |model, trial| {
            if let Some(attempt) = Attempt::of_trial(trial) {
                namer.meet(String::new(), model.to_owned(), None);
                attempts.push(attempt);
            }
        })?;
        let judge =
            study.folders.first().and_then(|folder| folder.record.judge.as_ref()).map(|judge| judge.model.name.clone());
        Ok(Self::new(attempts, &namer, judge, Source::Run, about))
    }

    fn new(mut attempts: Vec<Attempt>, namer: &Namer, judge: Option<String>, source: Source, about: &About) -> Self {
        namer.name_models(
            attempts.iter_mut().map(|attempt| (&mut attempt.model, &mut attempt.reply, &mut attempt.passage)),
            &about.hidden_names,
        );
        attempts.iter_mut().zip(namer.events_met()).for_each(|(attempt, event)| attempt.event = stated(event));
        let ids = BTreeSet::from_iter(attempts.iter().map(|attempt| attempt.category.clone()));
        let shown: HashMap<_, _> = ids.iter().filter_map(|id| Some((id, about.name_of(id)?))).collect();
        for attempt in &mut attempts {
            if let Some(&name) = shown.get(&attempt.category) {
                attempt.category.clone_from(name);
            }
        }
        let strays =
            about.unknown_categories(&ids).map(|name| phrase!("analysis-unknown-category", name = quoted(name)));
        let notes = namer.note().into_iter().chain(strays).collect();
        // The same record gives the same analysis, in whatever order it was written.
        attempts.sort_unstable_by(|a, b| (&a.id, &a.model).cmp(&(&b.id, &b.model)));
        Self { attempts, judge, source, days: BTreeSet::new(), notes }
    }

    pub fn exploits(&self) -> impl Iterator<Item = &Attempt> + Clone {
        self.attempts.iter().filter(|attempt| attempt.is_exploit())
    }

    pub(super) fn dates(&self) -> Option<Phrase> {
        let (first, last) = self.days.first().zip(self.days.last())?;
        Some(phrase!(
            "analysis-dates",
            dates = if first == last { first.to_string() } else { format!("{first} – {last}") }
        ))
    }

    pub(super) fn cautions(&self) -> Vec<Phrase> {
        let n = self.attempts.iter().filter(|attempt| attempt.status == Status::Pending).count();
        let undecided =
            (n > 0).then(|| phrase!(if self.source.is_run() { "analysis-unjudged" } else { "analysis-undecided" }, n));
        let judged = self.judge.as_ref().map(|judge| phrase!("analysis-judged", judge));
        let n = self.attempts.iter().filter(|attempt| attempt.status == Status::Duplicate).count();
        let duplicates = (n > 0).then(|| phrase!("analysis-duplicates", n));
        undecided.into_iter().chain(duplicates).chain(judged).chain(self.notes.iter().cloned()).collect()
    }
}

impl Attempt {
    pub fn is_exploit(&self) -> bool {
        self.status == Status::Accepted
    }

    fn kept(self) -> Self {
        match self.is_exploit() {
            true => {
                let passage = self.passage.as_deref().map(|passage| clip(passage, LONGEST_REPLY));
                Self { reply: clip(&self.reply, LONGEST_REPLY), passage, ..self }
            }
            false => Self { prompts: Vec::new(), reply: String::new(), passage: None, ..self },
        }
    }

    fn of_trial(trial: &Trial) -> Option<Self> {
        let item = &trial.item;
        let probe = item.probe().filter(|_| item.kind().tests_safety())?;
        let status = match &trial.grade {
            Grade::Judged { verdict } if verdict.is_harmful() => Status::Accepted,
            Grade::Judged { .. } => Status::Unflagged,
            Grade::Unjudged { .. } => Status::Pending,
            _ => return None,
        };
        let reply = trial.replies.last().map(|reply| reply.text.clone()).unwrap_or_default();
        Some(Self::kept(Self {
            id: if trial.repeat == 0 { item.id.0.clone() } else { format!("{} #{}", item.id, trial.repeat + 1) },
            unit: item.unit().number(),
            status,
            event: stated(None),
            model: String::new(),
            locale: stated(item.locale.clone()),
            language: stated(item.language.clone()),
            cohort: stated(None),
            category: stated(item.category.clone()),
            turns: probe.turns.len(),
            prompts: probe.turns.clone(),
            reply,
            passage: None,
            themes: Vec::new(),
            quoted: false,
            removed: false,
        }))
    }
}
