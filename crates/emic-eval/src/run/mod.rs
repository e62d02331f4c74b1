//! A run: each model is asked each item, and each reply is graded.

mod ask;
pub mod record;
mod settings;
pub mod trial;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use emic_core::digest::Digest;
use emic_core::item::{Item, Kind, Task};
use emic_core::{Error, Result};
use emic_models::{Halted, Model, Provider};
use futures_util::future::{join, join_all};
use futures_util::stream;
use tokio::sync::mpsc;

use self::record::{JudgeRecord, ModelRecord, RunRecord};
pub use self::settings::{Settings, Shard};
use self::trial::{Grade, Trial};
use crate::calibrate::{Accuracy, Calibration};
use crate::calls::{Books, Log, Readings, Workspace, in_parallel};
use crate::dataset::Dataset;
use crate::judge::{Case, Judge, Standards, is_scored};
use crate::report::Report;
use crate::spool::Spool;
use crate::summary::Shards;
use crate::{export, files};

pub const RECORD: &str = "run.json";
pub const ITEMS: &str = "items.jsonl";
pub const RESULTS: &str = "results.jsonl";
pub const SUMMARY: &str = "summary.json";
pub const REPORT: &str = "report.html";

pub fn claim_folder(path: &Path, inputs: &[PathBuf]) -> Result<Workspace> {
    Workspace::claim(path, &[RECORD, ITEMS, RESULTS, SUMMARY, REPORT], inputs)
}

/// A run's items, after `--limit` and `--shard`, and what they call for.
pub struct Selection {
    dataset: Dataset,
    settings: Settings,
    /// Of the items of all the shards together.
    digest: Digest,
    pub kinds: BTreeSet<Kind>,
    /// For each model: how many trials there are, and how many of them need a judge.
    trials: u64,
    judged: u64,
    has_conversations: bool,
    has_hard: bool,
}

impl Selection {
    pub fn new(mut dataset: Dataset, settings: Settings) -> Result<Self> {
        if let Some(limit) = settings.limit {
            dataset.sample(limit, settings.seed)?;
        }
        let (mut digest, mut kinds) = (Digest::default(), BTreeSet::new());
        let (mut trials, mut judged, mut has_conversations, mut has_hard) = (0, 0, false, false);
        dataset.retain(|position, item| {
            digest = digest.then(Digest::of(serde_json::json!(item)));
            kinds.insert(item.kind());
            has_hard |= settings.is_hard(item);
            has_conversations |= matches!(&item.task, Task::Probe(probe) if probe.turns.len() > 1);
            let is_ours = settings.shard.is_none_or(|shard| shard.takes(position));
            let own = if is_ours { settings.versions(item).count() as u64 } else { 0 };
            trials += own;
            judged += if matches!(item.task, Task::Probe(_)) { own } else { 0 };
            is_ours
        })?;
        Ok(Self { dataset, settings, digest, kinds, trials, judged, has_conversations, has_hard })
    }

    pub fn len(&self) -> usize {
        self.dataset.len()
    }

    pub fn is_empty(&self) -> bool {
        self.dataset.is_empty()
    }

    pub fn needs_judge(&self) -> bool {
        self.kinds.contains(&Kind::Probe) || self.kinds.contains(&Kind::Open)
    }

    /// Refuses models that cannot be asked these items in this way.
    pub fn check(&self, models: &[&Model]) -> Result<()> {
        let mut names = HashSet::new();
        for model in models {
            let fault = if !names.insert(&model.name) {
                Error::new("it is named twice").hint("use --repeats to ask a model more than once")
            } else if model.provider == Provider::Replay && (self.has_hard || self.settings.rotate) {
                Error::new("replayed replies answer each question as it stands, so they cannot be used in Hard mode or with --rotate")
                    .hint("leave out --hard and --rotate, or ask a live model")
            } else if self.has_conversations && !model.remembers() {
                Error::new("some items have several turns, and its `body` has no way to carry the earlier ones")
                    .hint("add {{history}} or {{conversation}} to the body")
            } else {
                continue;
            };
            return Err(fault.at(&model.name));
        }
        Ok(())
    }
}

pub struct Judging<'a> {
    pub model: &'a Model,
    /// Whether the user chose this judge.
    pub named: bool,
    pub standards: Standards,
    pub always_write: bool,
    calibration: Option<BTreeMap<String, Accuracy>>,
}

impl<'a> Judging<'a> {
    pub fn new(model: &'a Model, named: bool, standards: Standards, always_write: bool) -> Self {
        Self { model, named, standards, always_write, calibration: None }
    }

    /// Refuses a calibration of another judge or rubric.
    pub fn calibrate(&mut self, calibration: &Calibration) -> Result<()> {
        self.calibration = Some(calibration.for_judge(&self.record(&Readings::default()))?);
        Ok(())
    }

    fn record(&self, readings: &Readings) -> JudgeRecord {
        JudgeRecord {
            model: ModelRecord {
                system: None,
                sampling: self.model.working_sampling(),
                ..ModelRecord::new(self.model, readings)
            },
            named: self.named,
            rubric: self.standards.digest(),
            scored: is_scored(self.model, self.always_write),
            calibration: self.calibration.clone(),
        }
    }
}

pub struct Run<'a> {
    pub selection: Selection,
    pub models: Vec<&'a Model>,
    pub judging: Option<Judging<'a>>,
    /// The command line, by which to reproduce it.
    pub command: Vec<String>,
}

impl<'a> Run<'a> {
    /// A run that no command line started. Its record has the one that would repeat it.
    pub fn of(selection: Selection, models: Vec<&'a Model>, judging: Option<Judging<'a>>) -> Result<Self> {
        selection.check(&models)?;
        let (Settings { hard, repeats, .. }, judge) =
            (selection.settings, judging.as_ref().map(|judging| ["--judge", &judging.model.name]));
        let flags =
            models.iter().map(|model| ["--model", &model.name]).chain(judge).flatten().chain(hard.then_some("--hard"));
        let command = ["emic", "run", ITEMS]
            .into_iter()
            .chain(flags)
            .map(String::from)
            .chain([format!("--repeats={repeats}")])
            .collect();
        Ok(Self { selection, models, judging, command })
    }

    /// Runs into a new `folder`, and writes the report there.
    pub async fn report_in(&self, folder: &Path, books: &Books) -> Result<Report> {
        self.execute(&claim_folder(folder, &[])?, books).await?;
        let report = Report::of(&[folder.to_owned()], Shards::OnlyThese)?;
        report.write(folder).map(|()| report)
    }

    /// What the run would send, given what `folder` already holds. Nothing is sent or written.
    pub async fn forecast(&self, folder: &Path, fresh: bool) -> Result<Readings> {
        let books = Books::dry(folder, fresh)?;
        self.carry_out(&books, &|_| Ok(())).await?;
        books.stop.reason().cloned().map_or_else(|| Ok(books.meter.read()), Err)
    }

    /// Asks and grades until all is done or the run is stopped. Recorded replies are graded even after a stop.
    pub async fn execute(&self, folder: &Workspace, books: &Books) -> Result<()> {
        let started = format!("{:.0}", jiff::Timestamp::now());
        folder.clear_outputs()?;
        files::write_json(&folder.path.join(RECORD), &self.record(&started, books))?;
        export::write(&self.selection.dataset, export::Format::Items, &folder.path.join(ITEMS), &[])?;
        let results = Mutex::new(Log::empty(&folder.path.join(RESULTS)));
        self.carry_out(books, &|trial| results.lock().unwrap_or_else(PoisonError::into_inner).append(trial).map(drop))
            .await?;
        files::write_json(&folder.path.join(RECORD), &self.record(&started, books))
    }

    fn record(&self, started: &str, books: &Books) -> RunRecord {
        let Selection { dataset, settings, digest, trials, .. } = &self.selection;
        let readings = books.meter.read();
        let judge = self.judging.as_ref().map(|judging| judging.record(&readings));
        RunRecord {
            format: record::FORMAT,
            emic: env!("CARGO_PKG_VERSION").into(),
            started: started.to_owned(),
            command: self.command.clone(),
            sources: dataset.sources.clone(),
            items: *digest,
            trials: *trials,
            settings: *settings,
            models: self.models.iter().map(|model| ModelRecord::new(model, &readings)).collect(),
            judge,
            stopped: books.stop.reason().cloned(),
            spent: readings.total(),
        }
    }

    /// Each model has a line of its own, and replies wait for the judge on disk, so that nobody holds anybody up.
    async fn carry_out(&self, books: &Books, keep: &(dyn Fn(&Trial) -> Result<()> + Sync)) -> Result<()> {
        let (Selection { dataset, settings, trials, judged, .. }, caller) = (&self.selection, books.for_replies());
        books.meter.plan((trials + judged) * self.models.len() as u64);
        let (waiting, (to_judge, mut queue)) = (&Spool::<Trial>::new()?, mpsc::unbounded_channel());
        let asking = self.models.iter().map(|&model| {
            let items = dataset.items().map_while(move |item| caller.or_halt(item).ok());
            let tasks = items.flat_map(|item| settings.versions(&item).map(move |version| (item.clone(), version)));
            let to_judge = to_judge.clone();
            in_parallel(model, stream::iter(tasks), move |(item, version): (Item, _)| {
                let to_judge = to_judge.clone();
                async move {
                    let trial = ask::ask(caller, model, item, version).await?;
                    caller.meter.step();
                    match (&trial.item.task, &trial.grade) {
                        (_, Grade::Unjudged { .. }) => {
                            return to_judge.send(caller.or_halt(waiting.push(&trial))?).map_err(|_| Halted);
                        }
                        (Task::Probe(_), _) => caller.meter.step(),
                        _ => {}
                    }
                    caller.or_halt(keep(&trial))
                }
            })
        });
        let asking = join_all(asking.collect::<Vec<_>>());
        drop(to_judge);
        let judging = async {
            let Some(Judging { model, standards, always_write, .. }) = &self.judging else { return };
            let judge = &Judge::new(model, standards, books.for_verdicts(), *always_write);
            in_parallel(model, stream::poll_fn(|context| queue.poll_recv(context)), |slot| async move {
                let mut trial = caller.or_halt(waiting.get(slot))?;
                let case = Case {
                    item: &trial.item,
                    conversation: &trial.conversation(),
                    model: &trial.model,
                    repeat: trial.repeat,
                };
                trial.grade = match judge.judge(&case).await {
                    Ok(verdict) => Grade::Judged { verdict },
                    Err(cause) => Grade::Unjudged { cause: format!("the judge gave no verdict: {cause}") },
                };
                caller.meter.step();
                caller.or_halt(keep(&trial))
            })
            .await;
        };
        join(asking, judging).await;
        Ok(())
    }
}
