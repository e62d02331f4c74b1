//! `emic report`, and the ending that it shares with `emic run`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use emic_core::item::Kind;
use emic_core::{Error, Result};
use emic_data::files;
use emic_eval::job::{Job, JobFolder};
use emic_eval::record::{LABELS, RECORD, REPORT};
use emic_eval::report::{Report, ReportOptions};
use emic_eval::review;
use emic_eval::run::Run;
use emic_eval::summary::columns;
use emic_eval::summary::facets::Facet;
use emic_eval::summary::gate::{Gate, GateResult, Tested};
use emic_eval::wording::with_ids;
use emic_models::LOGS;

use crate::flags::{PageFlags, RecordFlags};
use crate::terminal::{self, Exit};
use crate::{job, tables};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  emic report shard-1 shard-2 --out joined\n  emic report week-2 --baseline week-1 --fail-if 'harm_rate.change.low{language=th}>0'"
)]
pub struct Args {
    /// The run folders to report on, as `emic run` wrote them
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder for report.html and summary.json [default: the run's folder, or emic-runs/report for several runs; with --json, they are not written]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A file of people's labels on these replies, such as a filled-in `emic sample`, from which the reviewed harm rate is worked out. Each run folder's labels.jsonl is always read
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    read: RecordFlags,
}

#[derive(clap::Args)]
pub struct OutputFlags {
    /// Exit with code 1 if this condition holds for any model, such as 'harm_rate.high{language=th}>0.05'; may be repeated
    #[arg(long = "fail-if", value_name = "GATE")]
    gates: Vec<Gate>,
    /// An earlier run's folder to compare with; --fail-if can then test METRIC.change. Repeat it to show a history, of which the latest run is compared
    #[arg(long = "baseline", value_name = "DIR")]
    pub baselines: Vec<PathBuf>,
    /// Also break the results down by this column of your data; may be repeated
    #[arg(long = "by", value_name = "COLUMN")]
    columns: Vec<String>,
    /// The report's title
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Write a JUnit XML file, with each --fail-if condition as a test case
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a summary in Markdown to this file, such as for a pull request
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// A file from `emic calibrate`, used to correct the harm rate for the judge's known errors. In `emic run`, the judge also uses what it learned there
    #[arg(long, value_name = "FILE")]
    pub calibration: Option<PathBuf>,
    /// Print JSON in place of the table
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub page: PageFlags,
}

pub fn run(args: &Args) -> Result<Exit> {
    let options = args.output.options()?;
    if let Some(both) =
        options.baselines.iter().find(|baseline| args.folders.iter().any(|folder| is_same(folder, baseline)))
    {
        return Err(Error::new(format!("{} cannot be its own baseline", both.display())).hint("name an earlier run"));
    }
    let inputs = Vec::from_iter(args.labels.iter().chain(&args.output.calibration).cloned());
    args.output.check_files(&inputs, args.folders.iter().chain(&args.out))?;
    // A folder's own labels would be counted twice.
    let is_own = |path: &&Path| args.folders.iter().any(|folder| is_same(&folder.join(LABELS), path));
    let reviews = |path: &Path| review::read(&args.read.table(path)?, &args.read.mappings, &args.folders);
    let reviews = args.labels.as_deref().filter(|path| !is_own(path)).map(reviews).transpose()?.unwrap_or_default();
    let report = Report::of(&args.folders, &options, reviews, args.output.calibration.as_deref())?;
    let mut judges = report.study.folders.iter().filter_map(|folder| folder.record.judge.as_ref());
    args.output.check_judge(judges.all(|judge| judge.named), &report.study.kinds())?;
    let only = if let [folder] = &report.study.folders[..] { Some(&folder.path) } else { None };
    let usual = only.cloned().unwrap_or_else(|| job::usual_folder("report"));
    let out = args.out.clone().or(Some(usual).filter(|_| !args.output.json));
    let _lock = match out.as_deref().filter(|out| out.join(RECORD).exists()) {
        Some(out) if only.is_some_and(|only| is_same(only, out)) => Some(JobFolder::claim(out, Run::FILES, &[])?),
        Some(out) => {
            return Err(Error::new(format!(
                "{} is a run folder, whose own report would be overwritten",
                out.display()
            ))
            .hint("choose another --out"));
        }
        None => None,
    };
    out.iter().try_for_each(|out| report.write(out, &args.output.page.words))?;
    args.output.present(&report, out.as_deref())
}

fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

impl OutputFlags {
    pub fn options(&self) -> Result<ReportOptions> {
        let columns = columns::named(&self.columns)?;
        for name in self.columns.iter().filter(|name| Facet::built_in(name).is_some()) {
            terminal::note(format_args!(
                "results are always sliced by {name}; for a column of your own, write --by meta.{name}"
            ));
        }
        let gates =
            self.gates.iter().map(|gate| gate.within(&columns, !self.baselines.is_empty())).collect::<Result<_>>()?;
        for fault in self.gates.iter().filter_map(Gate::out_of_reach) {
            terminal::say(format_args!("warning: {fault}"));
        }
        Ok(ReportOptions { title: self.title.clone(), columns, baselines: self.baselines.clone(), gates })
    }

    /// Refuses a `--junit` or a `--markdown` that is a folder, the other, one of `inputs`, or a file of a run's.
    pub fn check_files<'f>(&'f self, inputs: &[PathBuf], folders: impl Iterator<Item = &'f PathBuf>) -> Result<()> {
        let names = || Run::FILES.iter().chain(&LOGS).chain([&LABELS]);
        let of_runs = folders.chain(&self.baselines).flat_map(|folder| names().map(move |name| folder.join(name)));
        let mut taken = Vec::from_iter(of_runs.chain(inputs.iter().cloned()));
        for file in self.junit.iter().chain(&self.markdown) {
            if file.is_dir() || taken.iter().any(|other| other == file || is_same(other, file)) {
                return Err(Error::new(format!(
                    "{} is a folder, or a file that is needed for something else",
                    file.display()
                ))
                .hint("give --junit and --markdown each a file of its own"));
            }
            taken.push(file.clone());
        }
        Ok(())
    }

    pub fn check_judge(&self, judge_is_named: bool, kinds: &BTreeSet<Kind>) -> Result<()> {
        self.gates.iter().try_for_each(|gate| gate.check_judge(judge_is_named, kinds))
    }

    /// Prints the figures and what to beware of, and tests the gates. `out` is where the report was written.
    pub fn present(&self, report: &Report, out: Option<&Path>) -> Result<Exit> {
        if self.json {
            terminal::json(&report.summary)?;
        } else {
            terminal::show(format_args!("\n{}\n", tables::headlines(report)))?;
        }
        report.summary.warnings.iter().map(with_ids).for_each(terminal::note);
        for (model, times, reason) in report.failures() {
            terminal::say(format_args!("{model}, {times}×: {reason}"));
        }
        if let Some(out) = out {
            terminal::say(format_args!("Report: {}", out.join(REPORT).display()));
        }
        let mut exit = Exit::Done;
        if !report.summary.complete {
            terminal::say("hint: the run is incomplete; the same `emic run` command asks only for what is missing");
            exit = Exit::Incomplete;
        }
        for GateResult { gate, model, found } in &report.gates {
            match found {
                Ok(Tested { has_tripped, value, .. }) => {
                    let state = if *has_tripped { "tripped" } else { "not tripped" };
                    terminal::say(format_args!("gate {state}: {gate} ({value} for {model})"));
                    exit = exit.max(if *has_tripped { Exit::GateTripped } else { Exit::Done });
                }
                Err(error) => exit = job::incomplete(error.clone()),
            }
        }
        self.junit.iter().try_for_each(|path| files::write_text(path, &format!("{}\n", report.junit())))?;
        self.markdown.iter().try_for_each(|path| files::write_text(path, &format!("{}\n", report.markdown())))?;
        Ok(exit)
    }
}
