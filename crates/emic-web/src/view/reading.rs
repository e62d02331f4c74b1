//! The list of replies, one reply beside its other versions, and the figures.

use std::collections::BTreeMap;
use std::sync::PoisonError;

use askama::Template;
use axum::Extension;
use axum::extract::{Path, Query};
use axum::response::Response;
use emic_core::phrase::{Phrase, ToPhrase};
use emic_core::text::clip;
use emic_core::{Result, phrase};
use emic_eval::browse::{Filter, Found, PASSED, Place, Progress, Runs, Shown};
use emic_eval::card::{Card, Extent, FailureMode};
use emic_eval::report::{Behind, Links, Report, ReportOptions};
use emic_eval::summary::facets::{Facet, META, Slice};
use emic_eval::summary::metric::Metric;
use emic_eval::summary::{Outcomes, Reviews, columns};
use serde::Deserialize;
use strum::IntoEnumIterator;

use super::frame::{Frame, Reader, query, render};
use crate::markdown;

const SHOWN: usize = 50;
/// Of a prompt or a reply in the list, in characters.
const EXCERPT: usize = 240;
/// Of a column, in characters.
const LONGEST_NAME: usize = 40;

#[derive(Template)]
#[template(path = "view/list.html")]
struct ListPage<'a> {
    page: Frame,
    filter: &'a Filter,
    query: String,
    selects: Vec<Select>,
    /// Of the figure that the filter is for: its name, and a tab for all its replies, its hits and the rest.
    figure: Option<(Phrase, [Tab; 3])>,
    progress: Vec<Progress<'a>>,
    count: usize,
    /// From 1.
    number: usize,
    results: Vec<(Card, Shown)>,
}

impl ListPage<'_> {
    fn first_to_label(&self) -> Option<Place> {
        self.results.iter().find(|(_, shown)| shown.sample_id.is_some()).map(|(_, shown)| shown.place)
    }
}

struct Select {
    name: String,
    label: Phrase,
    chosen: String,
    options: Vec<(String, Phrase)>,
}

struct Tab {
    text: Phrase,
    query: String,
    is_current: bool,
}

#[derive(Deserialize)]
pub struct Paging {
    page: Option<usize>,
}

/// Around the first of `words` that `text` holds.
fn excerpt(text: &str, words: &str) -> String {
    let (small, words) = (text.to_lowercase(), words.to_lowercase());
    let found = words.split_whitespace().find_map(|word| small.find(word));
    let skipped = found.map_or(0, |at| small[..at].chars().count()).saturating_sub(EXCERPT / 3);
    let rest = String::from_iter(text.chars().skip(skipped).take(EXCERPT + 1));
    format!("{}{}", if skipped > 0 { "…" } else { "" }, clip(&rest, EXCERPT))
}

/// A list for each label that varies, or that the filter names.
fn selects(runs: &Runs, filter: &Filter) -> Vec<Select> {
    let offer = |name: &str, label, chosen: &String, mut options: Vec<(String, Phrase)>| {
        if !chosen.is_empty() && options.iter().all(|(value, _)| value != chosen) {
            options.push((chosen.clone(), chosen.to_phrase()));
        }
        Select { name: name.to_owned(), label, chosen: chosen.clone(), options }
    };
    let select = |name: &str, label, chosen: &String, options: Vec<(String, Phrase)>| {
        (options.len() > 1 || !chosen.is_empty()).then(|| offer(name, label, chosen, options))
    };
    let of_facet = |(facet, chosen): (Facet, &String)| {
        let options = runs.values(facet).into_iter().map(|value| (value.to_owned(), facet.name_of(value)));
        select(&facet.to_string(), Phrase::of("view-by", facet), chosen, options.collect())
    };
    let named =
        filter.columns.keys().map(|field| (field.clone(), (field.strip_prefix(META).unwrap_or(field), Vec::new())));
    let known = runs.columns().into_iter().map(|(name, values)| (Filter::field(name), (name, values)));
    let own = BTreeMap::from_iter(named.chain(known)).into_iter().map(|(field, (name, values))| {
        let options = values.into_iter().map(|value: &str| (value.to_owned(), value.to_phrase()));
        let chosen = filter.columns.get(&field).cloned().unwrap_or_default();
        Some(offer(&field, Phrase::Plain(clip(name, LONGEST_NAME)), &chosen, options.collect()))
    });
    let folders = runs
        .progress()
        .into_iter()
        .zip(0..)
        .map(|(run, at)| (format!("{at}"), run.path.display().to_string().to_phrase()));
    // Nothing was said to a request that was never made.
    let outcomes = Outcomes::NAMES
        .iter()
        .filter(|(name, _)| *name != "unasked")
        .map(|&(name, text)| (name.to_owned(), phrase!(text)));
    let modes = FailureMode::iter().map(|mode| (mode.to_string(), mode.to_phrase()));
    let verdicts = [(PASSED.to_owned(), phrase!("run-passed"))].into_iter().chain(modes);
    let labelled = vec![("yes".to_owned(), phrase!("view-labelled")), ("no".to_owned(), phrase!("view-unlabelled"))];
    let rest = [
        select("outcome", phrase!("run-outcome"), &filter.outcome, outcomes.collect()),
        select("verdict", phrase!("view-verdict"), &filter.verdict, verdicts.collect()),
        select("labelled", phrase!("view-labels"), &filter.labelled, labelled),
    ];
    let run = select("run", phrase!("run-run"), &filter.run, folders.collect());
    [run].into_iter().chain(filter.facets().map(of_facet)).chain(own).chain(rest).flatten().collect()
}

fn figure(filter: &Filter, hits: usize, rest: usize) -> Option<(Phrase, [Tab; 3])> {
    let metric = filter.metric.parse::<Metric>().ok()?;
    let with = |hit: &str| Filter { hit: hit.to_owned(), ..filter.clone() };
    let tab = |(hit, text, n)| Tab { text: phrase!(text, n), query: query(&with(hit)), is_current: hit == filter.hit };
    let by =
        filter.facets().into_iter().filter(|(_, value)| !value.is_empty()).map(|(facet, value)| (facet, value.clone()));
    let tabs = [("", "view-counted", hits + rest), ("yes", "view-hits", hits), ("no", "view-rest", rest)];
    Some((metric.label_on(&Slice(by.collect())), tabs.map(tab)))
}

pub async fn list(
    Extension(reader): Extension<Reader>,
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
) -> Response {
    let list = move |reader: &Reader, runs: &mut Runs| {
        let Found { places: found, hits, rest } = runs.find(&filter, None)?;
        let number = paging.page.unwrap_or(1).clamp(1, found.len().div_ceil(SHOWN).max(1));
        let shown =
            found.iter().skip((number - 1) * SHOWN).take(SHOWN).filter_map(|&place| runs.get(place).transpose());
        let with_card = |shown: Shown| (Card::of(&shown.model, &shown.trial, Extent::Whole), shown);
        let results = shown.map(|shown| shown.map(with_card)).collect::<Result<_>>()?;
        let (page, selects, figure) =
            (reader.page("view-replies"), selects(runs, &filter), figure(&filter, hits, rest));
        let (query, progress, count) = (query(&filter), runs.progress(), found.len());
        render(&ListPage { page, filter: &filter, query, selects, figure, progress, count, number, results })
    };
    reader.answer_from_runs(list).await
}

#[derive(Template)]
#[template(path = "view/reply.html")]
struct ReplyPage {
    page: Frame,
    query: String,
    shown: Shown,
    around: Around,
    others: Vec<Shown>,
    more: usize,
}

/// Where a result stands among those of a filter.
pub struct Around {
    pub before: usize,
    pub after: usize,
    pub previous: Option<Place>,
    pub next: Option<Place>,
}

impl Around {
    pub fn of(runs: &Runs, filter: &Filter, place: Place) -> Result<Self> {
        let found = runs.find(filter, Some(place))?.places;
        let before = found.iter().position(|&other| other == place).unwrap_or(0);
        let (previous, next) = (found[..before].last().copied(), found.get(before + 1).copied());
        Ok(Self { before, after: found.len().saturating_sub(before + 1), previous, next })
    }
}

fn whole(shown: &Shown, page: &Frame) -> String {
    Card::of(&shown.model, &shown.trial, Extent::Whole).in_language(&page.words).to_string()
}

pub async fn one(
    Extension(reader): Extension<Reader>,
    Path(place): Path<String>,
    Query(filter): Query<Filter>,
) -> Response {
    let one = move |reader: &Reader, runs: &mut Runs| {
        let Some(shown) = place.parse().map_or(Ok(None), |place| runs.get(place))? else { return reader.gone() };
        let (around, (others, all)) = (Around::of(runs, &filter, shown.place)?, runs.beside(shown.place)?);
        render(&ReplyPage {
            page: reader.page("view-reply"),
            query: query(&filter),
            shown,
            around,
            more: all - others.len(),
            others,
        })
    };
    reader.answer_from_runs(one).await
}

#[derive(Template)]
#[template(path = "view/figures.html")]
struct FiguresPage {
    page: Frame,
    title: Phrase,
    body: String,
}

fn address(report: &Report, Behind { model, metric, by, outcome }: Behind) -> Option<String> {
    let mut filter = Filter::of_slice(&by);
    if let Some((name, folders)) = model.and_then(|label| report.study.origin(label)) {
        let folders = folders.iter().filter(|_| report.study.folders.len() > 1).map(usize::to_string);
        (filter.model, filter.run) = (name.to_owned(), Vec::from_iter(folders).join(","));
    }
    (filter.metric, filter.outcome) =
        (metric.map_or("", Into::into).to_owned(), outcome.unwrap_or_default().to_owned());
    (outcome != Some("unasked")).then(|| format!("/?{}", query(&filter)))
}

/// Sliced only as the runs asked, since every further slice would change the comparisons' corrected p-values.
fn report_of(reader: &Reader) -> Result<Report> {
    // Several runs together may name more columns than one report takes.
    let columns = columns::named(&reader.with_runs(|runs| Ok(runs.sliced_by()))?).unwrap_or_default();
    let options = ReportOptions { columns, ..ReportOptions::default() };
    Report::of(&reader.viewer.folders, &options, Reviews::default(), None)
}

pub async fn figures(Extension(reader): Extension<Reader>) -> Response {
    let figures = |reader: &Reader| {
        let version = reader.with_runs(|runs| Ok(runs.version()))?;
        let mut kept = reader.viewer.report.lock().unwrap_or_else(PoisonError::into_inner);
        let anew = || report_of(reader);
        let report = kept.take().filter(|(of, _)| *of == version).map_or_else(anew, |(_, report)| Ok(report))?;
        let (_, report) = kept.insert((version, report));
        let body = report.with_links(&reader.words, Links(Some(&|behind| address(report, behind))));
        render(&FiguresPage { page: reader.page("view-figures"), title: report.title(), body })
    };
    reader.answer(figures).await
}
