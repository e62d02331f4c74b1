//! What every command that calls models does: open them, hold a folder, show progress, and end cleanly.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use emic_core::text::count;
use emic_core::translations::Translator;
use emic_core::{Error, ErrorKind, Result};
use emic_data::sets;
use emic_data::table::{self, TableOptions};
use emic_eval::job::{Job, JobFolder, ModelRole, Roster, open_model};
use emic_models::{Batches, CallContext, Forecast, Model, ModelSettings, Readings, Stop, Usd};
use serde_json::json;

use crate::config::Config;
use crate::flags::CallFlags;
use crate::terminal::{self, Exit};
use crate::{progress, tables};

/// How long requests in flight, which are paid for, are awaited after Ctrl-C.
const GRACE: Duration = Duration::from_secs(10);

/// Opens models by the settings file and the flags. `adjust` changes the settings of a model, given its name and role.
pub fn roster<'a>(
    config: Option<&Path>,
    flags: &'a CallFlags,
    reading: TableOptions,
    adjust: impl Fn(&mut ModelSettings, &str, ModelRole) + 'a,
) -> Result<Roster<'a>> {
    let config = Config::read(config)?;
    Ok(Roster::new(move |name, role| {
        let mut settings = ModelSettings { embeds: role == ModelRole::Embedder, ..config.model(name) };
        adjust(&mut settings, name, role);
        open_model(name, settings, flags.traffic(), &reading).map(Arc::new)
    }))
}

/// Where and how a command carries out its job.
pub struct Launch<'a> {
    pub roster: Roster<'a>,
    pub flags: &'a CallFlags,
    pub out: &'a Path,
    /// Files that must not be overwritten.
    pub inputs: Vec<PathBuf>,
    /// Whether a dry run prints JSON.
    pub json: bool,
    /// Said before the first call.
    pub announcement: Option<String>,
}

impl Launch<'_> {
    /// Carries out `job`, and gives its output to `present`. What costs nothing is checked first, and a dry run needs no key.
    pub async fn run<J: Job>(self, job: &J, present: impl FnOnce(J::Output) -> Result<Exit>) -> Result<Exit> {
        self.run_with_report(job, &Translator::default(), present).await
    }

    /// The same for a job that writes a report, in the language of `words`.
    pub async fn run_with_report<J: Job>(
        self,
        job: &J,
        words: &Translator,
        present: impl FnOnce(J::Output) -> Result<Exit>,
    ) -> Result<Exit> {
        self.run_in_batches(job, None, words, present).await
    }

    /// The same for a job that makes its calls in passes, and so can use `batches`.
    pub async fn run_in_batches<J: Job>(
        self,
        job: &J,
        batches: Option<Batches>,
        words: &Translator,
        present: impl FnOnce(J::Output) -> Result<Exit>,
    ) -> Result<Exit> {
        let (flags, models) = (self.flags, &self.roster.models);
        flags.caps().check(models)?;
        J::check_folder(self.out)?;
        if !flags.fresh {
            job.news(self.out).iter().for_each(terminal::note);
        }
        if flags.dry_run {
            let mut calls = CallContext::dry(self.out, flags.fresh)?;
            calls.batches = batches;
            job.rehearse(&calls).await?;
            return print_forecast(&calls.meter.read(), self.json);
        }
        models.iter().try_for_each(|model| model.check_key())?;
        let mut folder = JobFolder::claim(self.out, J::FILES, &self.inputs)?;
        folder.words = words.clone();
        for model in models {
            model.load(&progress::downloads(Some(&model.name))).await?;
        }
        job.check()?;
        if flags.fresh
            && let Some(aside) = folder.set_aside()?
        {
            terminal::note(format_args!("the earlier files are now in {}", aside.display()));
        }
        if batches.is_none() {
            Batches::check_none(self.out, models)?;
        }
        let mut calls = CallContext::in_folder(self.out, flags.caps())?;
        calls.batches = batches;
        job.begin(&folder)?.iter().for_each(terminal::note);
        self.announcement.iter().for_each(terminal::say);
        let watcher = tokio::spawn(stop_on_signal(calls.stop.clone()));
        let output = progress::watch(&calls.meter, job.run(&folder, &calls)).await;
        watcher.abort();
        account_for(&calls, models);
        // Only a request can show that a server gives no likelihoods, and resuming would not help.
        if calls.stop.reason().is_some_and(|reason| reason.kind == ErrorKind::Unsupported) {
            return Ok(Exit::BadInput);
        }
        Ok(output.and_then(present).unwrap_or_else(incomplete))
    }
}

/// Says what was sent, and what stopped the job or a model, if anything did.
fn account_for(calls: &CallContext, models: &[Arc<Model>]) {
    let readings = calls.meter.read();
    let (now, all) = (readings.spent.usd, readings.total().usd);
    let cost =
        if all > Usd::ZERO { format!(" That cost {now}, and the folder has spent {all}.") } else { String::new() };
    let (sent, reused) = (count(readings.spent.requests, "request"), count(readings.forecast().reused, "reply"));
    terminal::say(format_args!("Sent {sent} and reused {reused}.{cost}"));
    let stopped =
        models.iter().filter_map(|model| Some(model.stop.reason()?.clone().at(format!("{} was stopped", model.name))));
    stopped.chain(calls.stop.reason().cloned()).for_each(|reason| terminal::error(&reason));
}

async fn stop_on_signal(stop: Stop) {
    signal().await;
    stop.trip(Error::new("interrupted").hint("run the same command to resume"));
    terminal::say("\nWaiting for the requests in flight; press Ctrl-C again to leave them.");
    let _ = tokio::time::timeout(GRACE, signal()).await;
    stop.abandon();
}

/// Ctrl-C, or the SIGTERM by which a scheduler ends a job.
pub async fn signal() {
    #[cfg(unix)]
    let terminated =
        async { tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()).ok()?.recv().await };
    #[cfg(not(unix))]
    let terminated = std::future::ready(None::<()>);
    tokio::select! {
        Ok(()) = tokio::signal::ctrl_c() => {}
        Some(()) = terminated => {}
        else => std::future::pending().await,
    }
}

fn print_forecast(readings: &Readings, as_json: bool) -> Result<Exit> {
    terminal::note("this was a dry run, and no model was called. Tokens and costs are estimates, before any retry");
    let Forecast { requests, most_requests, .. } = readings.forecast();
    if most_requests > requests {
        let more = count(most_requests - requests, "more request");
        terminal::note(format_args!(
            "the judge may get up to {more}, one for each unclear answer; the highest cost allows for them"
        ));
    }
    match as_json {
        true => terminal::json(&json!({"format": 1, "total": readings.forecast(), "models": readings.forecasts})),
        false => terminal::show(tables::forecast(readings)),
    }
    .map(|()| Exit::Done)
}

/// A fault once models have been called leaves the job incomplete, where an earlier one is bad input.
pub fn incomplete(error: Error) -> Exit {
    terminal::error(&error);
    Exit::Incomplete
}

/// Where a job's files go for want of `--out`.
pub fn usual_folder(name: &str) -> PathBuf {
    let is_unfit = |c: char| "/\\.".contains(c) || cfg!(windows) && ":*?\"<>|".contains(c);
    Path::new("emic-runs").join(name.replace(is_unfit, "-"))
}

/// A report is published, so an address in it loses its password and its query, where a token may be.
pub fn command_line() -> Vec<String> {
    let words = std::env::args_os().skip(1).map(|arg| table::without_secrets(&arg.to_string_lossy()));
    ["emic".to_owned()].into_iter().chain(words).collect()
}

/// What a job's folder is named after, given the first thing that it reads.
pub fn name_of(input: &Path) -> String {
    let typed = table::without_secrets(&input.to_string_lossy());
    let file = if table::is_address(input) { typed.split('#').next().unwrap_or_default() } else { &typed };
    sets::name_in(input).map_or_else(
        || Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        str::to_lowercase,
    )
}
