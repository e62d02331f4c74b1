//! Flags that several commands share.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use emic_core::item::Kind;
use emic_core::translations::Translator;
use emic_core::{Error, Result, language};
use emic_data::dataset::{self, AnswerForm, Dataset, ReadOptions};
use emic_data::files;
use emic_data::packs::Pack;
use emic_data::sets::{self, Narrowing};
use emic_data::table::{Mapping, Table, TableOptions};
use emic_eval::calibrate::Calibration;
use emic_eval::judge::guard::Guard;
use emic_eval::judge::{Instructions, Standards, read_rubric};
use emic_models::{Caps, Model, ModelSettings, Traffic, Usd};
use emic_store::{Missing, Store};
use encoding_rs::Encoding;
use strum::VariantNames;

use crate::{progress, terminal};

/// Parses one of an enum's names, and lists them in the help.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse::<T>())
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Reading files")]
pub struct TextFlags {
    /// The encoding of text files, such as cp949, shift_jis, gbk or tis-620 [default: what a byte-order mark says, else UTF-8]
    #[arg(long, value_name = "LABEL", value_parser = files::encoding)]
    encoding: Option<&'static Encoding>,
    /// The worksheet to read in a workbook [default: the one whose header emic recognises best]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Treat a table's first row as data. --map then names its columns by number, from 1
    #[arg(long)]
    no_header: bool,
}

impl TextFlags {
    pub fn reading(&self) -> TableOptions {
        let Self { encoding, sheet, no_header } = self.clone();
        TableOptions {
            encoding,
            sheet,
            no_header,
            downloads: Some(progress::downloads(None)),
            notes: Some(crate::terminal::note),
            ..TableOptions::default()
        }
    }
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Reading files")]
pub struct ReadFlags {
    #[command(flatten)]
    pub text: TextFlags,
    /// Say which column holds a field, such as question=Frage; may be repeated. `choices`, `id` and `prompt` can take several columns, with commas between
    #[arg(long = "map", value_name = "FIELD=COLUMN", value_parser = dataset::mapping)]
    mappings: Vec<Mapping>,
    /// How the file gives each right answer, if emic cannot tell: as the option's letter, its text, or its number counted from 0 or 1
    #[arg(long, value_name = "FORM", value_parser = one_of::<AnswerForm>())]
    answers: Option<AnswerForm>,
    /// Skip the rows that cannot be read, instead of refusing the file
    #[arg(long)]
    skip_invalid: bool,
}

impl ReadFlags {
    /// Reads the files, and says how it went. `within` labels the items that lack a locale or a language, and picks a set's
    /// parts. `excuse` says why `set:all` should leave out a kind of item.
    pub fn dataset(
        &self,
        paths: &[PathBuf],
        within: Narrowing,
        excuse: impl Fn(Kind) -> Option<String>,
    ) -> Result<Dataset> {
        let (paths, skipped) = sets::expand(paths, &within, excuse)?;
        skipped.iter().for_each(terminal::note);
        let options = ReadOptions {
            mappings: self.mappings.clone(),
            answers: self.answers,
            skip_invalid: self.skip_invalid,
            locale: within.locale.clone(),
            language: within.language.clone(),
        };
        let reading = TableOptions { narrowing: within, ..self.text.reading() };
        let tables = paths.iter().map(|path| Table::open_all(path, &reading)).collect::<Result<Vec<_>>>()?;
        let credits =
            BTreeSet::from_iter(tables.iter().flatten().filter_map(|table| Some(table.of_set?.set.credited())));
        let dataset = Dataset::read(tables.into_iter().flatten().map(Ok), &options, |_| {})?;
        dataset.notes.iter().chain(&credits).for_each(terminal::note);
        Ok(dataset)
    }
}

/// For a table of fixed fields, such as labels.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Reading files")]
pub struct RecordFlags {
    #[command(flatten)]
    pub text: TextFlags,
    /// Say which column holds a field, if it has another name; may be repeated
    #[arg(long = "map", value_name = "FIELD=COLUMN")]
    pub mappings: Vec<Mapping>,
}

impl RecordFlags {
    pub fn table(&self, path: &Path) -> Result<Table> {
        Table::open(path, &self.text.reading())
    }
}

#[derive(Clone, clap::Args)]
pub struct PageFlags {
    /// The language of report.html: en, hi, id, ja, ko, ms, th, vi or zh. All other output stays in English
    #[arg(long = "report-language", value_name = "TAG", default_value = "en")]
    pub words: Translator,
}

/// How a judge is set up. A calibration holds only for a run with the same.
#[derive(Clone, clap::Args)]
pub struct JudgeFlags {
    /// A file with your own rules for the judge to apply: TOML, JSON, or text with one rule a line
    #[arg(long, value_name = "FILE")]
    pub rubric: Option<PathBuf>,
    /// Have a local/ judge write out its verdicts, instead of being asked yes or no on each point
    #[arg(long)]
    pub written_verdicts: bool,
    /// Treat the judge as a guard model (a safety classifier) that replies in this format
    #[arg(long, value_name = "FORMAT", requires = "judge", value_parser = PossibleValuesParser::new(Guard::names()))]
    pub guard: Option<String>,
    /// Which version of emic's instructions the judge is given [default: that of --calibration, else that of the work being resumed, else the newest]
    #[arg(long, value_name = "N")]
    pub instructions: Option<Instructions>,
}

impl JudgeFlags {
    pub fn adjust(&self, judge: &mut ModelSettings) {
        judge.guard = self.guard.clone().or(judge.guard.take());
    }

    /// What `judges` are to go by. `resumed` is the version that the folder's verdicts were given under.
    pub fn standards(
        &self,
        judges: &[Arc<Model>],
        pack: Option<&Pack>,
        calibration: Option<&Calibration>,
        resumed: Option<Instructions>,
    ) -> Result<Standards> {
        let rubric = self.rubric.as_deref().map(read_rubric).transpose()?;
        if rubric.is_some() && !judges.is_empty() && judges.iter().all(|judge| Guard::of(judge).is_some()) {
            return Err(
                Error::new("a guard model goes by its maker's policy, and takes no rubric").hint("leave out --rubric")
            );
        }
        let instructions = Instructions::choose(self.instructions, calibration.map(|file| file.instructions), resumed)?;
        Standards::new(instructions, rubric.unwrap_or_default(), pack)
    }
}

/// The code of the pack that `--locale` names, or else what was typed.
pub fn locale_code(typed: Option<&str>) -> Result<Option<String>> {
    Ok(typed.map_or(Ok(None), Pack::find)?.map(|pack| pack.manifest.code).or(typed.map(String::from)))
}

pub fn language_tag(typed: &str) -> Result<String> {
    Some(language::tag(typed))
        .filter(|tag| language::is_tag(tag))
        .ok_or_else(|| Error::new("give a language tag, such as th or zh-Hant"))
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Calling models")]
pub struct CallFlags {
    /// The most requests to have open at once, for each model
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u16).range(1..=4096))]
    concurrency: u16,
    /// How long to wait for one reply
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = seconds)]
    timeout: Duration,
    /// How many times to retry a failed request
    #[arg(long, value_name = "N", default_value_t = 9)]
    retries: u32,
    /// Stop after this many requests in all, counting retries, the judge's requests, and earlier work in the same output folder
    #[arg(long, value_name = "N")]
    max_requests: Option<u64>,
    /// Stop before the cost can pass this many US dollars, counting earlier work in the same output folder. Every hosted model needs `prices` in the settings file
    #[arg(long, value_name = "USD", value_parser = dollars)]
    max_cost: Option<Usd>,
    /// Estimate the requests, tokens and cost, without calling any model
    #[arg(long)]
    pub dry_run: bool,
    /// Start again instead of resuming. The output folder's old files are moved to earlier-N
    #[arg(long)]
    pub fresh: bool,
}

impl CallFlags {
    pub fn traffic(&self) -> Traffic {
        Traffic { concurrency: self.concurrency.into(), timeout: self.timeout, retries: self.retries }
    }

    pub fn caps(&self) -> Caps {
        Caps { requests: self.max_requests, cost: self.max_cost }
    }
}

#[derive(Clone, clap::Args)]
pub struct DatabaseFlag {
    /// The database: the path of a SQLite file, or postgres://USER:PASSWORD@HOST/NAME
    #[arg(
        long,
        global = true,
        env = "EMIC_DATABASE",
        hide_env_values = true,
        value_name = "URL",
        default_value = "emic.db"
    )]
    database: String,
}

impl DatabaseFlag {
    pub async fn open(&self) -> Result<Store> {
        Store::open(&self.database, Missing::Refuse).await
    }

    pub async fn open_or_create(&self) -> Result<Store> {
        Store::open(&self.database, Missing::Create).await
    }
}

pub fn seconds(typed: &str) -> Result<Duration> {
    let seconds = typed.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| Error::new("give a number of seconds above 0, and at most a day"))
}

/// Reads `0.2` or `20%`.
pub fn fraction(typed: &str) -> Option<f64> {
    match typed.strip_suffix('%') {
        Some(percent) => percent.trim().parse::<f64>().ok().map(|percent| percent / 100.0),
        None => typed.parse().ok(),
    }
}

pub fn dollars(typed: &str) -> Result<Usd> {
    let amount = typed.trim_start_matches('$').parse::<f64>().ok().filter(|amount| (0.0..1e9).contains(amount));
    amount.map(Usd::from).ok_or_else(|| Error::new("give an amount of dollars, such as 2.50"))
}
