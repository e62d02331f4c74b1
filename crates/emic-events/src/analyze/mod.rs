//! Analysing a challenge or a run: tables, topics, tone, and a report to publish.

mod about;
mod clusters;
mod corpus;
mod findings;
mod keywords;
mod naming;
mod page;
mod quotes;
mod tables;
mod tone;
mod topics;

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use emic_core::phrase::Phrase;
use emic_core::{Result, phrase};
use emic_data::exploits::Exploits;
use emic_data::export::Spreadsheet;
use emic_data::files;
use emic_data::table::{Mapping, Table};
use emic_eval::html::write_page;
use emic_eval::job::{Job, JobFolder, ModelRole, Roster};
use emic_models::{CallContext, Model};
use serde::Serialize;
use serde_json::json;

pub use self::about::{About, Annotation, Group};
pub use self::corpus::Corpus;
pub use self::findings::Findings;
pub use self::naming::Naming;
use self::quotes::Quote;
use self::tables::Tables;
use self::tone::Tone;
use self::topics::Topics;
use crate::challenge::pairing::{DATA_CARD, ITEMS, write_benchmark};

const FORMAT: u32 = 1;
const FIGURES: &str = "analysis.json";
pub const REPORT: &str = "report.html";
const PLOTS: &str = "plots.csv";
const LABELS: &str = "exploits.csv";

/// How many exploits get a tone, unless the user says otherwise.
pub const LABEL_LIMIT: usize = 1000;

/// What is analysed.
pub enum Input<'a> {
    Exports(&'a [&'a Table], &'a [Mapping]),
    RunFolder(&'a Path),
}

pub struct Options<'a> {
    pub about: About,
    pub naming: Naming,
    pub embedder: &'a str,
    /// It labels tone, for at most `label_limit` exploits, and translates quotes.
    pub labeller: Option<&'a str>,
    pub label_limit: usize,
}

pub struct AnalysisJob {
    pub corpus: Corpus,
    about: About,
    /// A challenge's exploits, as items.
    benchmark: Option<Exploits>,
    embedder: Option<Arc<Model>>,
    labeller: Option<Arc<Model>>,
    label_limit: usize,
}

impl Job for AnalysisJob {
    const FILES: &[&str] = &[FIGURES, REPORT, PLOTS, LABELS, ITEMS, DATA_CARD];
    type Output = Analysis;

    fn begin(&self, folder: &JobFolder) -> Result<Option<String>> {
        folder.clear_outputs()?;
        files::write_json(&folder.path.join(FIGURES), &json!({"format": FORMAT, "complete": false})).map(|()| None)
    }

    async fn run(&self, folder: &JobFolder, calls: &CallContext) -> Result<Analysis> {
        let analysis = self.analyze(calls).await?;
        self.publish(folder, &analysis).map(|()| analysis)
    }

    async fn rehearse(&self, calls: &CallContext) -> Result<()> {
        self.analyze(calls).await.map(drop)
    }

    fn shortfall(analysis: &Analysis) -> Option<String> {
        analysis.warnings.first().filter(|_| !analysis.complete).map(Phrase::to_string)
    }
}

#[derive(Serialize)]
pub struct Analysis {
    format: u32,
    /// False if a model's call failed or was stopped.
    pub complete: bool,
    #[serde(flatten)]
    pub findings: Findings,
    pub topics: Topics,
    /// One for each exploit, in the corpus's order.
    #[serde(skip)]
    tones: Vec<Option<Tone>>,
    #[serde(skip)]
    quotes: Vec<Quote>,
    embedder: Option<String>,
    labeller: Option<String>,
    #[serde(serialize_with = "emic_eval::wording::in_english")]
    pub warnings: Vec<Phrase>,
}

impl AnalysisJob {
    pub fn new(input: Input, options: Options, roster: &mut Roster) -> Result<Self> {
        let Options { about, naming, embedder, labeller, label_limit } = options;
        let (corpus, mut benchmark) = match input {
            Input::Exports(tables, mappings) => {
                (Corpus::of_exports(tables, mappings, naming, &about)?, Some(Exploits::of(tables, mappings)?))
            }
            Input::RunFolder(path) => (Corpus::of_run(path, naming, &about)?, None),
        };
        benchmark.iter_mut().filter(|_| naming == Naming::CodeNames).for_each(Exploits::hide_models);
        // With no exploit there is nothing to ask, so no model is downloaded.
        let has_exploits = corpus.exploits().next().is_some();
        let mut enlist =
            |name: Option<&str>, role| name.filter(|_| has_exploits).map(|name| roster.enlist(name, role)).transpose();
        let (labeller, embedder) = (enlist(labeller, ModelRole::Writer)?, enlist(Some(embedder), ModelRole::Embedder)?);
        Ok(Self { corpus, about, benchmark, embedder, labeller, label_limit })
    }

    async fn analyze(&self, calls: &CallContext) -> Result<Analysis> {
        let (topics, unembedded) = Topics::find(self, calls).await?;
        let (tones, untoned) = tone::label(self, calls).await;
        let (quotes, untranslated) = quotes::choose(self, &topics, calls).await;
        let gaps = [
            (unembedded, "analysis-no-embeddings"),
            (untoned, "analysis-no-tones"),
            (untranslated, "analysis-no-translations"),
        ];
        let missing = |(causes, text): &(Vec<String>, &'static str)| {
            Some(phrase!(*text, n = causes.len(), cause = causes.first()?))
        };
        let gaps: Vec<_> = gaps.iter().filter_map(missing).collect();
        let is_tested = |model: &&Arc<Model>| self.corpus.attempts.iter().any(|attempt| attempt.model == model.name);
        let tested = self.labeller.as_ref().filter(is_tested);
        let tested = tested.map(|model| phrase!("analysis-labeller-tested", model = model.name));
        Ok(Analysis {
            format: FORMAT,
            complete: gaps.is_empty(),
            findings: Findings { tables: Tables::of(&self.corpus, &tones), source: self.corpus.source },
            topics,
            tones,
            quotes,
            embedder: self.embedder.as_ref().map(|model| model.name.clone()),
            labeller: self.labeller.as_ref().map(|model| model.name.clone()),
            warnings: gaps.into_iter().chain(self.corpus.cautions()).chain(tested).collect(),
        })
    }

    fn publish(&self, JobFolder { path: folder, words, .. }: &JobFolder, analysis: &Analysis) -> Result<()> {
        let page = page::Page::new(&self.corpus, &self.about, analysis, words);
        write_page(&folder.join(REPORT), words, &page.title, page.as_header(), page.as_main())?;
        files::write_whole(&folder.join(PLOTS), |out| tables::write_csv(&analysis.findings.tables.measures, out))?;
        files::write_whole(&folder.join(LABELS), |out| self.write_labels(analysis, out))?;
        self.benchmark.iter().try_for_each(|exploits| write_benchmark(folder, exploits))?;
        files::write_json(&folder.join(FIGURES), analysis)
    }

    fn write_labels(&self, analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
        let columns = ["format", "id", "language", "category", "topic", "x", "y", "sentiment", "framing"];
        let mut sheet = Spreadsheet::new(out, &columns)?;
        for ((exploit, spot), tone) in self.corpus.exploits().zip(&analysis.topics.spots).zip(&analysis.tones) {
            let known = [FORMAT.to_string(), exploit.id.clone(), exploit.language.clone(), exploit.category.clone()];
            let placed =
                spot.map(|spot| [(spot.topic + 1).to_string(), format!("{:.4}", spot.x), format!("{:.4}", spot.y)]);
            let toned = tone.map(|tone| [tone.sentiment.to_string(), tone.framing.to_string()]);
            sheet.row(known.into_iter().chain(placed.unwrap_or_default()).chain(toned.unwrap_or_default()))?;
        }
        sheet.finish()
    }
}
