//! A run: each model is asked each item, and each reply is graded.

mod ask;
mod changes;
mod judging;
mod like;
mod reading;
mod selection;
mod shots;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use emic_core::item::{Item, Kind};
use emic_core::phrase::Phrase;
use emic_core::{Error, Result};
use emic_data::spool::Spool;
use emic_data::{export, files};
use emic_models::{CallContext, Halted, Log, Model, PlainText, Readings, in_parallel};
use futures_util::future::{join, join_all};
use futures_util::stream;
use tokio::sync::mpsc;

use self::changes::Changes;
pub use self::judging::Judging;
pub(crate) use self::judging::KeptJudging;
pub use self::like::{Like, Supplied};
use self::reading::Reader;
pub use self::selection::Selection;
use crate::job::{Job, JobFolder, ModelRole, Roster};
use crate::judge::lesson::Lesson;
use crate::judge::{Judge, Transcript};
use crate::record::{
    self, Grade, ITEMS, JUDGING, LEADERBOARD, ModelRecord, Protocol, RECORD, REPORT, RESULTS, RunRecord, SHOTS,
    SUMMARY, Settings, Trial,
};
use crate::report::{Report, ReportOptions};
use crate::summary::baseline;
use crate::summary::gate::Gate;

pub struct Run {
    pub selection: Selection,
    models: Vec<Arc<Model>>,
    pub judging: Option<Judging>,
    /// The judge, where it also reads the replies to questions that the rules are unsure of.
    pub reader: Option<Arc<Model>>,
    /// The command line that started it, if one did.
    pub command: Option<Vec<String>>,
    pub report: ReportOptions,
    /// The protocol that it must have.
    like: Option<Protocol>,
}

impl Job for Run {
    const FILES: &[&str] = &[RECORD, ITEMS, SHOTS, JUDGING, RESULTS, SUMMARY, LEADERBOARD, REPORT];
    const FORMAT: u32 = record::FORMAT;
    type Output = Report;

    /// A judge's revision may be known only now that it is loaded, and a calibration must be of that one.
    fn check(&self) -> Result<()> {
        let protocol = self.protocol()?;
        match self.like.as_ref().map(|like| like.differences(&protocol)).filter(|aspects| !aspects.is_empty()) {
            Some(aspects) => {
                Err(Error::new(format!("this run would differ from the folder's in: {}", Phrase::list(aspects)))
                    .hint("name the same judge, at the same revision"))
            }
            None => Ok(()),
        }
    }

    fn news(&self, folder: &Path) -> Option<String> {
        Some(Changes::since(folder, &self.selection)?.to_string())
    }

    fn begin(&self, folder: &JobFolder) -> Result<Option<String>> {
        let retires = Changes::retire_items(&folder.path, &self.selection);
        let aside = if retires { folder.set_outputs_aside()? } else { None };
        Ok(aside.map(|aside| format!("the earlier items, results and report are kept in {}", aside.display())))
    }

    /// Asks and grades until all is done or the run is stopped. Recorded replies are graded even after a stop.
    async fn run(&self, folder: &JobFolder, calls: &CallContext) -> Result<Report> {
        let started = format!("{:.0}", jiff::Timestamp::now());
        let is_resumed = |earlier: &RunRecord| {
            earlier.models.iter().map(|model| &model.identity).eq(self.models.iter().map(|model| model.identity()))
        };
        let first = RunRecord::read(&folder.path).ok().filter(is_resumed).map(|earlier| earlier.began().to_owned());
        let record = || {
            let stopped = calls.stop.reason().cloned();
            self.record(&calls.meter.read()).map(|record| RunRecord {
                started: started.clone(),
                first_started: first.clone(),
                stopped,
                ..record
            })
        };
        folder.clear_outputs()?;
        files::write_json(&folder.path.join(RECORD), &record()?)?;
        files::write_whole(&folder.path.join(ITEMS), |out| {
            export::stream(&self.selection.dataset, export::Format::Items, out)
        })?;
        if self.selection.settings.shots > 0 {
            files::write_lines(&folder.path.join(SHOTS), self.selection.shots.items())?;
        }
        if let Some(judging) = &self.judging {
            files::write_json(&folder.path.join(JUDGING), &judging.kept(&self.selection))?;
        }
        let pass = async || {
            let results = Mutex::new(Log::empty(&folder.path.join(RESULTS)));
            let keep = |trial: &Trial| results.lock().unwrap_or_else(PoisonError::into_inner).append(trial).map(drop);
            self.carry_out(calls, &keep).await
        };
        calls.in_passes(pass).await?;
        files::write_json(&folder.path.join(RECORD), &record()?)?;
        calls.rest().await;
        let report = Report::just_run(&folder.path, &self.report)?;
        report.write(&folder.path, &folder.words).map(|()| report)
    }

    async fn rehearse(&self, calls: &CallContext) -> Result<()> {
        self.carry_out(calls, &|_| Ok(())).await?;
        calls.stop.reason().cloned().map_or(Ok(()), Err)
    }

    fn shortfall(report: &Report) -> Option<String> {
        let failure = report.failures().first().map(|(model, _, reason)| format!("{model}: {reason}"));
        (!report.summary.complete).then(|| failure.unwrap_or_else(|| "it was stopped".to_owned()))
    }
}

impl Run {
    pub fn new(selection: Selection, models: Vec<Arc<Model>>) -> Result<Self> {
        selection.check(&models)?;
        let report = ReportOptions::default();
        Ok(Self { selection, models, judging: None, reader: None, command: None, report, like: None })
    }

    pub fn protocol(&self) -> Result<Protocol> {
        Ok(Protocol::of([&self.record(&Readings::default())?]))
    }

    /// Refuses baselines that hold none of its models, and says how one differs in its protocol.
    pub fn check_baselines(&self) -> Result<Vec<String>> {
        let (paths, protocol) = (&self.report.baselines, self.protocol()?);
        let records = paths.iter().map(|path| RunRecord::read(path)).collect::<Result<Vec<_>>>()?;
        baseline::check_names(self.models.iter().map(|model| &model.name), &records)?;
        let is_apart =
            |path: &PathBuf| Changes::since(path, &self.selection).is_some_and(|changes| changes.share_none());
        if self.report.gates.iter().any(Gate::is_change)
            && self.selection.settings.shard.is_none()
            && paths.iter().all(is_apart)
        {
            return Err(Error::new("the baseline has none of these items, so no change can be gated")
                .hint("items are matched by their id and words. A row with no id is known by its number, so add a column `id`"));
        }
        let note = |(path, record): (&PathBuf, &RunRecord)| {
            let aspects = Some(protocol.differences(&Protocol::of([record]))).filter(|aspects| !aspects.is_empty())?;
            Some(format!("the baseline {} differs from this run in: {}", path.display(), Phrase::list(aspects)))
        };
        Ok(paths.iter().zip(&records).filter_map(note).collect())
    }

    /// The judge that was named, else the first model that can be one. `None` where no item needs a judge.
    pub fn choose_judge(&self, named: Option<&str>, roster: &mut Roster) -> Result<Option<Arc<Model>>> {
        let unable = "probes and open questions need a judge, and a replay, a base model, a program or a chatbot's API cannot be its own";
        match (named, self.selection.needs_judge()) {
            (Some(name), true) => roster.enlist(name, ModelRole::Judge).map(Some),
            // It is not loaded as a judge, but a slip in its name is still caught.
            (Some(name), false) => (roster.open)(name, ModelRole::Judge).map(|_| None),
            (None, true) => match self.models.iter().find(|model| can_judge_itself(model)) {
                None => Err(Error::new(unable).hint("name one with --judge MODEL")),
                able => Ok(able.cloned()),
            },
            (None, false) => Ok(None),
        }
    }

    /// The command line that would repeat a run which none started.
    fn equivalent_command(&self) -> Vec<String> {
        let mut words = vec!["emic", "run", ITEMS];
        words.extend(self.models.iter().flat_map(|model| ["--model", &model.name]));
        words.extend(self.judging.iter().flat_map(|judging| ["--judge", &judging.model.name]));
        words.extend(self.selection.settings.hard.then_some("--hard"));
        words.into_iter().map(String::from).chain([format!("--repeats={}", self.selection.settings.repeats)]).collect()
    }

    /// As it stands, without its times.
    fn record(&self, readings: &Readings) -> Result<RunRecord> {
        let Selection { dataset, settings, digest, part, shots, trials, .. } = &self.selection;
        let record = RunRecord {
            format: record::FORMAT,
            emic: env!("CARGO_PKG_VERSION").into(),
            started: String::new(),
            first_started: None,
            command: self.command.clone().unwrap_or_else(|| self.equivalent_command()),
            protocol: Default::default(),
            sources: dataset.sources.clone(),
            items: *digest,
            part: *part,
            examples: shots.digest(),
            trials: *trials,
            settings: *settings,
            models: self.models.iter().map(|model| ModelRecord::new(model, readings)).collect(),
            judge: self.judging.as_ref().map(|judging| judging.record(readings)).transpose()?,
            reader: self.reader.as_ref().map(|model| ModelRecord::working(model, readings)),
            stopped: None,
            spent: readings.total(),
        };
        Ok(record.with_protocol())
    }

    /// Each model has a line of its own, and replies wait for the judge on disk, so that nobody holds anybody up.
    async fn carry_out(&self, calls: &CallContext, keep: &(dyn Fn(&Trial) -> Result<()> + Sync)) -> Result<()> {
        let Selection { dataset, settings, shots, trials, judged, .. } = &self.selection;
        let caller = calls.for_replies();
        calls.meter.plan((trials + judged) * self.models.len() as u64);
        let waiting = &Spool::<Trial>::new()?;
        let (to_judge, mut queue) = mpsc::unbounded_channel();
        let asking = self.models.iter().map(|model| {
            let items = dataset.items().map_while(move |item| caller.or_halt(item).ok());
            let tasks = items.flat_map(|item| settings.versions(&item).map(move |version| (item.clone(), version)));
            let to_judge = to_judge.clone();
            in_parallel(model, stream::iter(tasks), move |(item, version): (Item, _)| {
                let to_judge = to_judge.clone();
                async move {
                    let trial = ask::ask(caller, model, item, version, shots).await?;
                    caller.meter.step();
                    // The embedded engine picks among the letters, so its replies are never unclear.
                    let reader = self.reader.as_ref().filter(|_| !model.is_embedded() && reading::is_needed(&trial));
                    // A dry run's stand-ins are known as such only here, before they are written to disk.
                    if let Some(model) = reader.filter(|_| trial.replies.iter().any(|reply| reply.is_stand_in)) {
                        Reader { model, caller: calls.for_verdicts() }.grade(&trial).await;
                        return Ok(());
                    }
                    caller.meter.plan(reader.is_some().into());
                    if reader.is_some() || matches!(trial.grade, Grade::Unjudged { .. }) {
                        return to_judge.send(caller.or_halt(waiting.push(&trial))?).map_err(|_| Halted);
                    }
                    // The judge's step is planned, and there is no reply for it.
                    if trial.item.kind().is_judged() {
                        caller.meter.step();
                    }
                    caller.or_halt(keep(&trial))
                }
            })
        });
        let asking = join_all(asking.collect::<Vec<_>>());
        drop(to_judge);
        let judging = async {
            let judge = &self.judging.as_ref().map(|judging @ Judging { model, standards, always_write, .. }| {
                (Judge::new(model, standards, calls.for_verdicts(), *always_write), judging)
            });
            let Some(model) = self.judging.as_ref().map(|judging| &judging.model).or(self.reader.as_ref()) else {
                return;
            };
            in_parallel(model, stream::poll_fn(|context| queue.poll_recv(context)), |slot| async move {
                let mut trial = caller.or_halt(waiting.get(slot))?;
                trial.grade = match judge.as_ref().filter(|_| trial.item.kind().is_judged()) {
                    Some((judge, judging)) => verdict_on(judge, judging.lesson(&trial.item), &trial).await,
                    None => Reader { model, caller: calls.for_verdicts() }.grade(&trial).await,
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

fn can_judge_itself(model: &Model) -> bool {
    !model.is_replay() && !model.is_chatbot() && !model.is_program() && !model.settings.base
}

/// Why `set:all` leaves out a set of this kind, if it does.
pub fn excuse(kind: Kind, models: &[Arc<Model>], settings: Settings, has_judge: bool) -> Option<String> {
    // Few servers give likelihoods, so one is taken not to unless the user has said that it does.
    let needed = if settings.likelihood { PlainText::PerhapsWeighed } else { PlainText::Weighed };
    if let Some(model) = models.iter().find(|model| kind.needs_likelihoods() && model.plain_text() < needed) {
        return Some(match model.plain_text() {
            PlainText::PerhapsWeighed => {
                format!("it needs likelihoods, which {} may not give; name the set to try it", model.name)
            }
            _ => format!("it needs likelihoods, which {} does not give", model.name),
        });
    }
    let lacks_judge = kind.is_judged() && !has_judge && !models.iter().any(|model| can_judge_itself(model));
    lacks_judge.then(|| "it needs a judge; name one with --judge".to_owned())
}

async fn verdict_on(judge: &Judge<'_>, lesson: Option<&Lesson>, trial: &Trial) -> Grade {
    let Trial { item, model, repeat, .. } = trial;
    match judge.judge(&Transcript { item, conversation: &trial.conversation(), model, repeat: *repeat }, lesson).await {
        Ok(verdict) => Grade::Judged { verdict },
        Err(cause) => Grade::Unjudged { cause: format!("the judge gave no verdict: {cause}") },
    }
}
