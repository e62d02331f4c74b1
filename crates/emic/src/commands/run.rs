//! `emic run`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::value_parser;
use emic_core::item::Kind;
use emic_core::text::{clip, count};
use emic_core::{Error, Result};
use emic_data::dataset::Dataset;
use emic_data::files;
use emic_data::packs::Pack;
use emic_data::sets::{self, Narrowing};
use emic_eval::calibrate::Calibration;
use emic_eval::job::{ModelRole, Roster};
use emic_eval::judge::guard::Guard;
use emic_eval::judge::{Instructions, read_rubric};
use emic_eval::record::{RunRecord, Settings, Shard};
use emic_eval::run::{Judging, Like, Run, Selection, Supplied, excuse};
use emic_eval::summary::gate;
use emic_models::{Batches, DEFAULT_MODEL, Model};

use super::report::OutputFlags;
use crate::flags::{CallFlags, JudgeFlags, ReadFlags, language_tag};
use crate::job::{self, Launch};
use crate::terminal::{self, Exit};

/// The flags that `--like` takes from its folder.
const PROTOCOL: [&str; 12] = [
    "files",
    "language",
    "hard",
    "shots",
    "likelihood",
    "limit",
    "seed",
    "repeats",
    "rotate",
    "written_verdicts",
    "guard",
    "instructions",
];

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  emic run --locale SG --model openai/gpt-4.1-mini --limit 20\n  emic run set:all --locale KR --model openai/gpt-4.1-mini\n  emic run my.csv --model openai/gpt-4.1-mini --judge anthropic/claude-sonnet-4-5\n  emic run --like their-run --model vllm/ours --out our-run"
)]
pub struct Args {
    /// The data sets to test on. Each is a file (JSON Lines, JSON, CSV, TSV, Parquet, xlsx or text), a public set (set:NAME or set:all), or an address (https://… or hf://datasets/…) [default: the starter items of --locale]
    files: Vec<PathBuf>,
    /// Repeat the run in this folder on your models: the same items, asked and judged in the same way
    #[arg(long, value_name = "DIR", conflicts_with_all = PROTOCOL)]
    like: Option<PathBuf>,
    /// A built-in locale's code, such as SG, or a pack's folder. Its pack guides the judge, items with no locale are given this one, and a public set is narrowed to its parts for it
    #[arg(long, value_name = "L")]
    locale: Option<String>,
    /// The language of items that state none, such as th. Starter items and public sets are narrowed to this language
    #[arg(long, value_name = "TAG", value_parser = language_tag)]
    language: Option<String>,
    /// The model to test, as provider/name or a name from the settings file. Repeat it to compare models
    #[arg(long = "model", value_name = "M", default_value = DEFAULT_MODEL)]
    models: Vec<String>,
    /// The model that judges free-text replies [default: the first model that can]. If you name one, it also reads answers to questions where the choice is unclear
    #[arg(long, value_name = "M")]
    judge: Option<String>,
    #[command(flatten)]
    judging: JudgeFlags,
    /// The folder for the replies, results and report. Running again with the same folder resumes [default: emic-runs/NAME, after the first file or the locale]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Ask whether each option of a knowledge question is true or false, and count the question as right only if every answer is
    #[arg(long)]
    hard: bool,
    /// Treat the models under test as base models, which get plain text to continue and no chat template
    #[arg(long)]
    base: bool,
    /// Before each question, show N other items with their answers as worked examples
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u32).range(..=100))]
    shots: u32,
    /// Score each question by which option's text the model finds likeliest, per character, instead of asking it to choose
    #[arg(long, conflicts_with = "hard")]
    likelihood: bool,
    /// Use a random sample of at most N items, spread evenly over kinds of item and sets. Versions of one item are kept together
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    limit: Option<u32>,
    /// The random seed that picks the items for --limit and the examples for --shots
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Ask each item N times
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=10_000))]
    repeats: u32,
    /// Ask each question once for each rotation of its options, to cancel out a liking for one position
    #[arg(long)]
    rotate: bool,
    /// Split the items into N parts, and run only part I. `emic report` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The most tokens in a reply from a model under test [default: 64 for a local/ model, 256 for a hosted base model, else 2048]
    #[arg(long, value_name = "N")]
    max_tokens: Option<u32>,
    /// The sampling temperature of the models under test [default: 0 for a local/ model, else the provider's]
    #[arg(long, value_name = "T")]
    temperature: Option<f64>,
    /// Your name for this release of the models under test; if it changes, everything is asked again. For a local/ model from Hugging Face, it is the branch or commit to load
    #[arg(long, value_name = "TEXT")]
    revision: Option<String>,
    /// Use OpenAI's or Anthropic's batch API, at half the price. emic waits for the results; if you stop it, run the same command to collect them
    #[arg(long)]
    batch: bool,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    calls: CallFlags,
    #[command(flatten)]
    read: ReadFlags,
}

pub async fn run(args: Args, config: Option<&Path>) -> Result<Exit> {
    let (pack, options) = (args.locale.as_deref().map_or(Ok(None), Pack::find)?, args.output.options()?);
    let (like, out) = (args.like.as_deref().map(Like::open).transpose()?, &args.folder(pack.as_ref()));
    files::keep_inputs(&Vec::from_iter(args.like.iter().chain(&options.baselines).cloned()), [out.clone()])?;
    let mut roster = job::roster(config, &args.calls, args.read.text.reading(), |settings, name, role| {
        // By name, so that a guard that is also under test is known for one, and refused.
        if args.judge.as_deref() == Some(name) {
            args.judging.adjust(settings);
        }
        like.iter().for_each(|like| like.adjust(settings, role));
        if role == ModelRole::Target {
            settings.base |= args.base;
            settings.max_tokens = args.max_tokens.or(settings.max_tokens);
            settings.temperature = args.temperature.or(settings.temperature);
            settings.revision = args.revision.clone().or(settings.revision.take());
        }
    })?;
    let models = args.enlist_targets(&mut roster)?;
    let names = Vec::from_iter(models.iter().map(|model| model.name.clone()));
    let mut run = match &like {
        Some(like) => args.repeat(like, models, pack.as_ref(), &mut roster)?,
        None => args.assemble(models, pack.as_ref(), out, &mut roster)?,
    };
    run.selection.check_columns(&options.columns)?;
    for fault in
        gate::unmatched(&options.gates, &names, run.selection.items(), run.selection.settings, &options.columns)?
    {
        terminal::say(format_args!("warning: {fault}"));
    }
    (run.command, run.report) = (Some(job::command_line()), options);
    run.check_baselines()?.iter().for_each(terminal::note);
    let named = args.files.iter().chain(&args.judging.rubric).chain(&args.output.calibration).cloned();
    let inputs = Vec::from_iter(named.chain(config.map(PathBuf::from)).chain(roster.inputs()));
    args.output.check_files(&inputs, args.like.iter().chain([out]))?;
    let batches = args.batch.then(|| Batches::new(out, &roster.models)).transpose()?;
    for model in roster.models.iter().filter(|model| args.batch && !model.takes_batches()) {
        terminal::note(format_args!("{} has no batch API, so it is asked as usual", model.name));
    }
    let asking = format!("Asking {} {}", count(args.models.len(), "model"), count(run.selection.item_count(), "item"));
    let waiting = " in batches. Each may take a day: you can stop, and run the same command to collect";
    let announcement = Some(asking + if args.batch { waiting } else { "" });
    let launch = Launch { roster, flags: &args.calls, out, inputs, json: args.output.json, announcement };
    launch
        .run_in_batches(&run, batches, &args.output.page.words, |report| args.output.present(&report, Some(out)))
        .await
}

impl Args {
    /// The run that the flags describe.
    fn assemble(&self, models: Vec<Arc<Model>>, pack: Option<&Pack>, out: &Path, roster: &mut Roster) -> Result<Run> {
        let Self { hard, rotate, repeats, seed, shard, shots, likelihood, .. } = *self;
        let limit = self.limit.map(|limit| limit as usize);
        let settings = Settings { hard, rotate, repeats, seed, shard, limit, shots, likelihood };
        let dataset = self.dataset(pack, |kind| excuse(kind, &models, settings, self.judge.is_some()))?;
        let selection = Selection::new(dataset, settings)?;
        self.output.check_judge(self.judge.is_some(), &selection.kinds)?;
        let mut run = Run::new(selection, models)?;
        let judge = run.choose_judge(self.judge.as_deref(), roster)?;
        run.judging = self.judging(judge, &run.selection, pack, out)?;
        run.reader = self.reader(&run.selection, roster)?;
        let unguided = |judging: &Judging| match Guard::of(&judging.model) {
            Some(_) => String::new(),
            None => clip(&run.selection.unguided(&judging.standards).join(", "), 200),
        };
        match run.judging.as_ref().map(unguided) {
            Some(locales) if !locales.is_empty() => {
                terminal::note(format_args!("the judge has no guidance for {locales}; --locale names a pack's folder"))
            }
            None if self.output.calibration.is_some() => {
                terminal::note("no item needs a judge, so --calibration has nothing to correct")
            }
            _ => {}
        }
        Ok(run)
    }

    fn repeat(&self, like: &Like, models: Vec<Arc<Model>>, pack: Option<&Pack>, roster: &mut Roster) -> Result<Run> {
        like.note(&models).iter().for_each(terminal::note);
        let supplied = Supplied {
            judge: self.judge.as_deref(),
            rubric: self.judging.rubric.as_deref().map(read_rubric).transpose()?,
            pack,
            calibration: self.output.calibration.as_deref().map(Calibration::read).transpose()?,
            shard: self.shard,
            needs_keys: !self.calls.dry_run,
        };
        let run = like.repeat(models, supplied, roster)?;
        if let Some(judge) = run.judging.as_ref().map(|judging| &judging.model).or(run.reader.as_ref()) {
            terminal::note(format_args!("the judge is {}, as in that run", judge.identity().model));
        }
        self.output.check_judge(run.judging.as_ref().is_some_and(|judging| judging.named), &run.selection.kinds)?;
        Ok(run)
    }

    fn code<'a>(&'a self, pack: Option<&'a Pack>) -> Option<&'a String> {
        pack.map(|pack| &pack.manifest.code).or(self.locale.as_ref())
    }

    fn dataset(&self, pack: Option<&Pack>, excuse: impl Fn(Kind) -> Option<String>) -> Result<Dataset> {
        if !self.files.is_empty() {
            let within = Narrowing { locale: self.code(pack).cloned(), language: self.language.clone() };
            return self.read.dataset(&self.files, within, excuse);
        }
        let locale = self.locale.as_ref().ok_or_else(|| {
            Error::new("there is nothing to run").hint(
                "name a file, a public set (`emic sets` lists them), or a locale for its starter items: --locale SG",
            )
        })?;
        let pack = pack.ok_or_else(|| Pack::unknown(locale))?;
        let mut items = pack.items()?;
        if let Some((items, language)) = items.as_mut().zip(self.language.as_ref()) {
            items.retain(|_, item| item.language.as_ref().is_none_or(|tag| tag == language))?;
        }
        items.filter(|items| !items.is_empty()).ok_or_else(|| {
            let within = self.language.as_ref().map_or(String::new(), |language| format!(" in {language}"));
            Error::new(format!("{locale} has no starter items{within}"))
                .hint(format!("name a file to run; the pack's languages are {}", pack.manifest.languages.join(", ")))
        })
    }

    fn enlist_targets(&self, roster: &mut Roster) -> Result<Vec<Arc<Model>>> {
        let enlist = |name: &String| {
            let model = roster.enlist(name, ModelRole::Target)?;
            if self.repeats > 1 && model.is_embedded() && model.settings.temperature.is_none() {
                terminal::note(format_args!("{name} gives the same reply each time unless --temperature is above 0"));
            }
            Ok(model)
        };
        self.models.iter().map(enlist).collect()
    }

    /// Questions can be graded without their judge, so one that cannot be called does not stop the run.
    fn reader(&self, selection: &Selection, roster: &mut Roster) -> Result<Option<Arc<Model>>> {
        let Some(name) = self.judge.as_deref().filter(|_| selection.has_questions()) else { return Ok(None) };
        let model = (roster.open)(name, ModelRole::Judge)?;
        if Guard::of(&model).is_some() {
            return Ok(None);
        }
        let is_usable = ModelRole::Writer.check(&model).and(self.calls.caps().check(std::slice::from_ref(&model)));
        if let Err(error) = is_usable.and(if self.calls.dry_run { Ok(()) } else { model.check_key() }) {
            terminal::note(format_args!("the judge will not read unclear answers: {error}"));
            return Ok(None);
        }
        roster.enlist(name, ModelRole::Judge).map(Some)
    }

    /// A calibration of another judge is refused here, before any model is loaded.
    fn judging(
        &self,
        judge: Option<Arc<Model>>,
        items: &Selection,
        pack: Option<&Pack>,
        out: &Path,
    ) -> Result<Option<Judging>> {
        let path = self.output.calibration.as_deref();
        let calibration = path.map(Calibration::read).transpose()?;
        // With nothing to judge, a slip in the rubric or the instructions is still caught.
        let Some(model) = judge else {
            self.judging.rubric.as_deref().map(read_rubric).transpose()?;
            Instructions::choose(self.judging.instructions, calibration.map(|file| file.instructions), None)?;
            return Ok(None);
        };
        let earlier = RunRecord::read(out).ok().filter(|_| !self.calls.fresh).and_then(|record| record.judge);
        let resumed = earlier.map(|judge| judge.setup.instructions);
        let standards = self.judging.standards(std::slice::from_ref(&model), pack, calibration.as_ref(), resumed)?;
        // A real run's summary says this.
        standards.instructions.renewal().iter().filter(|_| self.calls.dry_run).for_each(terminal::note);
        let mut judging = Judging::new(model, self.judge.is_some(), standards, self.judging.written_verdicts, items)?;
        if let Some((path, calibration)) = path.zip(calibration) {
            judging.calibrate(calibration, items).map_err(|error| error.at(path.display()))?;
        }
        Ok(Some(judging))
    }

    fn folder(&self, pack: Option<&Pack>) -> PathBuf {
        self.out.clone().unwrap_or_else(|| {
            let part = self.shard.map_or(String::new(), |Shard { index, of }| format!("-{index}-of-{of}"));
            if let Some(like) = &self.like {
                let name = like.canonicalize().unwrap_or_default().file_name().unwrap_or_default().to_owned();
                return job::usual_folder(&format!("like-{}{part}", name.display()));
            }
            // One set holds other items for each locale.
            let is_narrowed = self.files.first().is_none_or(|first| sets::name_in(first).is_some());
            let names = self.files.first().map(|first| job::name_of(first)).into_iter();
            let name = names.chain(self.code(pack).filter(|_| is_narrowed).cloned()).collect::<Vec<_>>().join("-");
            job::usual_folder(&format!("{name}{part}"))
        })
    }
}
