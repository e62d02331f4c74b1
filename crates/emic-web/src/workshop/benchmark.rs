//! Compiling a workshop's benchmark, testing models on it, and the results.

use askama::Template;
use emic_core::Error;
use emic_core::id::Id;
use emic_core::phrase;
use emic_core::rule::require_setting;
use emic_core::workshop::{Record, Workshop};
use emic_events::workshop::benchmark::{self, Benchmark, ITEMS, questions_in};
use emic_events::workshop::results::{RESULTS, Results};
use emic_store::{Job, Work};
use serde::Deserialize;

use crate::exports;
use crate::organise::downloads::{self, Download, Purpose};
use crate::request::{AppResult, EventContext, Page, Posted, ReportLanguage, render};

#[derive(Template)]
#[template(path = "workshop/benchmark.html")]
struct BenchmarkPage {
    page: Page,
    validated: usize,
    unvalidated: usize,
    job: Option<Job>,
    files: Vec<(Purpose, Vec<Download>)>,
    results: Option<Results>,
    /// Whether the results are on other questions than the benchmark now has.
    are_outdated: bool,
}

#[derive(Deserialize)]
pub struct Compiling {
    #[serde(default)]
    model: Vec<String>,
    #[serde(default)]
    unvalidated: bool,
}

fn compiled<'a>(ctx: &'a EventContext, workshop: &'a Workshop, record: &Record, unvalidated: bool) -> Benchmark<'a> {
    let locales = exports::locales_by_culture(&ctx.app().setup.packs).collect();
    Benchmark::compile(&ctx.event, workshop, record, unvalidated, &locales)
}

/// Of the last test.
pub async fn results(ctx: &EventContext) -> AppResult<Option<Results>> {
    let text = ctx.store().file(ctx.event.id, RESULTS).await?;
    Ok(text.map(|text| serde_json::from_str(&text)).transpose().map_err(Error::new)?)
}

pub async fn show(ctx: EventContext) -> AppResult {
    let (store, id, workshop) = (ctx.store(), ctx.event.id, ctx.workshop()?);
    let job = store.job(id, id.shared()).await?;
    let record = store.workshop_record(id).await?;
    let mut current = compiled(&ctx, workshop, &record, true).items;
    let unvalidated = current.iter().filter(|item| exports::is_waiting(item)).count();
    let validated = current.len() - unvalidated;
    let results = results(&ctx).await?;
    let page = ctx.page("benchmark-title");
    let files = downloads::grouped(store.file_names(id).await?, &[]);
    let stored = store.file(id, ITEMS).await?.as_deref().map(benchmark::parse).transpose()?;
    // The waiting questions belong to it only if it was compiled with any.
    let has_waiting = stored.iter().flatten().any(exports::is_waiting);
    current.retain(|item| has_waiting || !exports::is_waiting(item));
    let are_outdated = results.as_ref().zip(stored).is_some_and(|(results, stored)| {
        results.questions.unwrap_or_else(|| questions_in(&stored)) != questions_in(&current)
    });
    render(&BenchmarkPage { page, validated, unvalidated, job, files, results, are_outdated })
}

pub async fn compile(ctx: EventContext, Posted(form, _): Posted<Compiling>, sent: Posted<ReportLanguage>) -> AppResult {
    let (id, workshop) = (ctx.event.id, ctx.workshop()?);
    let benchmark = compiled(&ctx, workshop, &ctx.store().workshop_record(id).await?, form.unvalidated);
    let advice = phrase!("error-nothing-to-compile");
    require_setting(!benchmark.items.is_empty(), advice)?;
    ctx.check_offered(&form.model)?;
    let offered = ctx.app().setup.models.iter().map(|model| model.name.clone());
    let job = Job::new(id, id, None, Work::Test(offered.filter(|name| form.model.contains(name)).collect()));
    let what = phrase!("audit-compiled", n = benchmark.items.len());
    ctx.start_long_job(job, sent, &benchmark.files(), what).await?;
    ctx.go("organise/benchmark")
}
