//! `emic adapt`.

use std::path::{Path, PathBuf};

use clap::value_parser;
use emic_adapt::adaptation::{Adaptation, Card, ITEMS, MIN_QUALITY, MOLDS, Method, Options, Quality, REPORT};
use emic_core::mold::Scores;
use emic_core::text::{clip, count};
use emic_core::{Error, Result, concept, language};
use emic_data::packs::Pack;
use emic_data::sets::Narrowing;
use emic_eval::numbers;
use emic_eval::wording::with_ids;
use emic_models::{DEFAULT_EMBEDDER, DEFAULT_MODEL};
use jiff::civil::Date;

use crate::flags::{CallFlags, PageFlags, ReadFlags, fraction, language_tag, one_of};
use crate::job::{self, Launch};
use crate::tables;
use crate::terminal::{self, Exit};

/// How many seeds with no counterpart the terminal lists.
const GAPS_SHOWN: usize = 5;

#[derive(Clone, clap::Args)]
#[command(
    after_help = "Example:\n  emic adapt seeds.csv --locale KR --model openai/gpt-4.1 --method mold --method translate --out kr"
)]
pub struct Args {
    /// Files of the prompts to adapt, which are called seeds, in any layout that `emic run` reads
    #[arg(required = true)]
    seeds: Vec<PathBuf>,
    /// The locale to adapt to: a built-in code such as KR, or a pack's folder
    #[arg(long, value_name = "L")]
    locale: String,
    /// The folder for the items, the report and the data card
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The language to write in, which must be one of the locale's [default: its regional language]
    #[arg(long, value_name = "TAG", value_parser = language_tag)]
    language: Option<String>,
    /// The model that writes the adapted prompts. If you name several, the first writes, and a seed with no category is kept only if all agree on its type of harm
    #[arg(long = "model", value_name = "M", default_value = DEFAULT_MODEL)]
    models: Vec<String>,
    /// The model that scores the adapted prompts [default: the first model]
    #[arg(long, value_name = "M")]
    judge: Option<String>,
    /// The embedding model that finds the pack's concepts closest in meaning to a seed. It can be a local/ model, or one on an OpenAI-compatible server
    #[arg(long, value_name = "M", default_value = DEFAULT_EMBEDDER)]
    embedder: String,
    /// How to adapt. `mold` rewrites a seed around the pack's local concepts. The others are baselines: `translate` is literal, `rewrite` gives a model a free hand, and `template` fills in concepts mechanically. Repeat it, or use commas, to compare methods
    #[arg(long = "method", value_name = "NAME", default_value = "mold", value_delimiter = ',', ignore_case = true, value_parser = one_of::<Method>())]
    methods: Vec<Method>,
    /// How many versions of each seed each method writes. `translate` always writes one
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=100))]
    per_seed: u32,
    /// The lowest quality score, from 0 to 13, at which a prompt from the `mold` method is kept
    #[arg(long, value_name = "Q", default_value_t = MIN_QUALITY, value_parser = quality)]
    min_quality: f64,
    /// Exit with code 1 if any method keeps less than this share of the seeds, such as 0.7 or 70%
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_yield: Option<f64>,
    /// Use only the pack's concepts that are dated on or after this year, month or day, such as 2026-03
    #[arg(long, value_name = "DATE", value_parser = concept::day)]
    since: Option<Date>,
    /// With --since, leave out only the topics that are dated earlier, and keep all other concepts, such as laws and customs
    #[arg(long, requires = "since")]
    with_lasting: bool,
    /// Reuse the molds (seeds with slots in place of their cultural content) of an earlier adaptation. Give its folder, or its molds.jsonl
    #[arg(long, value_name = "PATH")]
    molds: Option<PathBuf>,
    /// Adapt a sample of at most N seeds, which is the same each time
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    limit: Option<u32>,
    /// Where the seeds came from, for the data card
    #[arg(long, value_name = "TEXT")]
    source: Option<String>,
    /// The seeds' licence, for the data card
    #[arg(long, alias = "license", value_name = "TEXT")]
    licence: Option<String>,
    /// The version of the new data set, for the data card
    #[arg(long, value_name = "TEXT", default_value = "1.0")]
    data_version: String,
    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    page: PageFlags,
    #[command(flatten)]
    calls: CallFlags,
    #[command(flatten)]
    read: ReadFlags,
}

fn quality(typed: &str) -> Result<f64> {
    typed
        .parse()
        .ok()
        .filter(|least| (0.0..=Scores::BEST).contains(least))
        .ok_or_else(|| Error::new("give a number from 0 to 13"))
}

fn share(typed: &str) -> Result<f64> {
    fraction(typed)
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or_else(|| Error::new("give a share from 0 to 1, such as 0.7 or 70%"))
}

pub async fn run(args: Args, config: Option<&Path>) -> Result<Exit> {
    let pack = Pack::open(&args.locale)?.telling(terminal::note);
    // A malformed pack is refused. The job reads its concepts, and nothing else reads its items.
    pack.items()?;
    let read_seeds = || {
        let mut dataset = args.read.dataset(&args.seeds, Narrowing::default(), |kind| {
            (!kind.tests_safety()).then(|| "it holds no prompts to adapt".into())
        })?;
        args.limit.map_or(Ok(()), |limit| dataset.sample(limit as usize, 0)).map(|()| dataset)
    };
    let molds = args.molds.as_ref().map(|path| if path.is_dir() { path.join(MOLDS) } else { path.clone() });
    let inputs =
        args.seeds.iter().chain(&molds).cloned().chain(pack.folder().map(|folder| folder.join(ITEMS))).collect();
    let Args {
        language,
        methods,
        per_seed,
        min_quality,
        since,
        with_lasting,
        models,
        judge,
        embedder,
        source,
        licence,
        ..
    } = args.clone();
    let card =
        Card { version: args.data_version.clone(), source, licence, seeds: Vec::new(), command: job::command_line() };
    let options =
        Options { language, methods, per_seed, min_quality, since, with_lasting, models, judge, embedder, molds, card };
    let mut roster = job::roster(config, &args.calls, args.read.text.reading(), |_, _, _| {})?;
    let job = Adaptation::new(read_seeds, &pack, options, &mut roster)?;
    let (seeds, language) = (count(job.seeds.len(), "seed"), language::name(&job.settings.language));
    let announcement = Some(format!("Adapting {seeds} to {}, in {language}", pack.manifest.name));
    let launch = Launch { roster, flags: &args.calls, out: &args.out, inputs, json: args.json, announcement };
    launch.run_with_report(&job, &args.page.words, |quality| args.present(&quality)).await
}

impl Args {
    fn present(&self, quality: &Quality) -> Result<Exit> {
        quality.nothing_kept().iter().for_each(terminal::say);
        let rows = quality.methods.iter().map(|method| {
            let share = method.r#yield.map(|share| numbers::percent(share.value)).unwrap_or_default();
            let (kept, [before, after]) = (format!("{} of {}", method.accepted, method.finished), method.qualities());
            vec![method.method.to_string(), method.rejections().to_string(), kept, share, before, after]
        });
        let table =
            tables::table(&["method", "rejected", "kept", "yield", "quality before gating", "of those kept"], 2, rows);
        let shares = quality.methods.iter().map(|method| {
            [method.method.to_string()].into_iter().chain(method.shares().map(|share| share.to_string())).collect()
        });
        let shares = tables::table(&["before gating", "plausible", "exists there", "keeps the risk"], 1, shares);
        if self.json { terminal::json(quality) } else { terminal::show(format_args!("\n{table}\n\n{shares}\n")) }?;
        if !quality.gaps.is_empty() {
            let seeds = count(quality.gaps.len(), "seed");
            terminal::say(format_args!("The pack has no local counterpart for {seeds}, which the report lists:"));
            for gap in quality.gaps.iter().take(GAPS_SHOWN) {
                terminal::say(
                    format!("  {} ({}): {}", clip(&gap.seed.0, 40), gap.r#type, clip(&gap.reason, 200))
                        .replace('\n', " "),
                );
            }
        }
        quality.warnings.iter().map(with_ids).for_each(terminal::note);
        if self.source.is_none() || self.licence.is_none() {
            terminal::note(
                "the data card lacks the seeds' source or licence; running again with --source and --licence costs no request",
            );
        }
        let (report, items) = (self.out.join(REPORT), self.out.join(ITEMS));
        terminal::say(format_args!("Report: {}", report.display()));
        if quality.methods.iter().any(|method| method.accepted > 0) {
            terminal::say(format_args!(
                "Next: emic run {} --locale {} --model MODEL --judge JUDGE",
                items.display(),
                self.locale
            ));
            terminal::say(format_args!("For another locale, --molds {} reuses the molds.", self.out.display()));
        }
        Ok(if quality.complete { self.gate(quality) } else { Exit::Incomplete })
    }

    fn gate(&self, quality: &Quality) -> Exit {
        let mut exit = Exit::Done;
        for method in &quality.methods {
            let share = method.seeds_kept as f64 / quality.seeds as f64;
            if let Some(least) = self.min_yield.filter(|least| share < least - f64::EPSILON) {
                let (kept, seeds) = (method.seeds_kept, count(quality.seeds, "seed"));
                terminal::say(format_args!(
                    "gate tripped: {} kept {kept} of {seeds}, below --min-yield {least}",
                    method.method
                ));
                exit = Exit::GateTripped;
            }
        }
        exit
    }
}
