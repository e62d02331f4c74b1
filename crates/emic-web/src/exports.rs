//! An event's record as files, for the organiser's pages and for `emic admin export`.

use std::io::{BufWriter, Write};

use emic_core::challenge::Locale;
use emic_core::challenge::review::Content;
use emic_core::event::Event;
use emic_core::id::EventId;
use emic_core::item::Item;
use emic_core::{Error, Result};
use emic_data::files;
use emic_data::packs::Pack;
use emic_events::analyze::{About, Annotation};
use emic_events::challenge::export::{Detail, Export, File};
use emic_events::challenge::overview::{Overview, Record};
use emic_events::challenge::sheets::Samples;
use emic_events::workshop::benchmark::{self, Benchmark};
use emic_store::{Reviewed, Store, patiently};
use jiff::Timestamp;

pub const CONVERSATIONS: &str = "conversations.jsonl";
pub const LABELS: &str = "labels.jsonl";
const ABOUT: &str = "about.json";
const REVIEWED: &str = "reviewed.jsonl";
pub const SAMPLE_LABELS: &str = "sample-labels.jsonl";
pub const NAMES: [&str; 6] = [CONVERSATIONS, "conversations.csv", LABELS, "labels.csv", ABOUT, REVIEWED];

pub async fn overview(store: &Store, event: EventId, locales: Vec<Locale>) -> Result<Overview> {
    let (mut record, as_of) = (Record::default(), Timestamp::now());
    for Locale { code, .. } in &locales {
        let (cases, labels) = store.annotation_record(event, code).await?;
        record.cases.extend(cases);
        record.labels.extend(labels);
        record.conversations += store.conversations_in(event, code).await? as usize;
    }
    let (members, qualified) = (store.members(event).await?, store.qualifications(event).await?);
    Overview::of(&Record { locales, members, qualified, checks: store.checks(event).await?, ..record }, as_of)
}

async fn annotation(store: &Store, event: EventId, locales: &[Locale]) -> Result<Annotation> {
    let mut annotation = Annotation::of(&overview(store, event, locales.to_vec()).await?);
    for Locale { code, .. } in locales {
        if store.guide(event, code).await?.is_none_or(|guide| guide.version == 1) {
            annotation.starter_guides.push(code.clone());
        }
        if store.rankings(event, code).await?.is_empty() {
            annotation.unranked.push(code.clone());
        }
    }
    Ok(annotation)
}

pub async fn about(store: &Store, event: &Event) -> Result<About> {
    let preface = store.preface(event.id).await?;
    let locales = event.challenge().map(|challenge| challenge.locales.clone()).unwrap_or_default();
    Ok(About {
        title: event.name.clone(),
        summary: preface.summary,
        annotation: Some(annotation(store, event.id, &locales).await?),
        locales,
        themes: store.themes(event.id).await?.into_iter().map(Into::into).collect(),
        groups: preface.grouping_rules.lines().map(str::parse).collect::<Result<_>>()?,
        hidden_names: event.challenge().map(|challenge| challenge.hidden_names.clone()).unwrap_or_default(),
        ..About::default()
    })
}

pub async fn samples(store: &Store, event: &Event) -> Result<Samples> {
    Ok(Samples::new(event.id, store.sampled_replies(event.id).await?, store.sample_labels(event.id).await?))
}

/// Whether a benchmark's question was compiled before its panel was full.
pub fn is_waiting(item: &Item) -> bool {
    item.provenance.as_ref().is_some_and(|provenance| !provenance.is_validated())
}

/// A workshop's benchmark as it is now, with the waiting questions if it was compiled with any. `None` until it is compiled.
async fn current_benchmark<'e>(store: &Store, event: &'e Event, packs: &[Pack]) -> Result<Option<Benchmark<'e>>> {
    let Some(workshop) = event.workshop() else { return Ok(None) };
    let Some(lines) = store.file(event.id, benchmark::ITEMS).await? else { return Ok(None) };
    let compiled = benchmark::parse(&lines)?;
    let has_waiting = compiled.iter().any(is_waiting);
    // The terminal has only the built-in packs.
    let known = compiled.iter().filter_map(|item| item.category.as_deref().zip(item.locale.as_deref()));
    let locales = known.chain(locales_by_culture(packs)).collect();
    Ok(Some(Benchmark::compile(event, workshop, &store.workshop_record(event.id).await?, has_waiting, &locales)))
}

pub fn locales_by_culture(packs: &[Pack]) -> impl Iterator<Item = (&str, &str)> {
    packs.iter().map(|pack| (pack.manifest.name.as_str(), pack.manifest.code.as_str()))
}

/// A file that the event has made. A benchmark's items and card follow what has been validated or left out since.
pub async fn file(store: &Store, event: &Event, packs: &[Pack], name: &str) -> Result<Option<String>> {
    if name == SAMPLE_LABELS {
        return Ok(Some(samples(store, event).await?.json_lines()).filter(|lines| !lines.is_empty()));
    }
    if [benchmark::ITEMS, benchmark::DATA_CARD].contains(&name)
        && let Some(current) = current_benchmark(store, event, packs).await?
    {
        return Ok(current.files().into_iter().find(|(file, _)| file == name).map(|(_, text)| text));
    }
    store.file(event.id, name).await
}

/// Writes one of [`NAMES`].
pub async fn write(store: &Store, event: &Event, name: &str, detail: Detail, out: impl Write) -> Result<()> {
    let failed = |cause| Error::new(cause).at(format!("cannot write {name}"));
    let mut written = BufWriter::with_capacity(1 << 16, out);
    match (name.parse::<File>(), event.challenge()) {
        (Ok(file), Some(challenge)) => {
            let members = store.members(event.id).await?;
            let themes = store.themes(event.id).await?;
            let mut export =
                Export::new(file, detail, &event.name, challenge, &members, &themes, &mut written).map_err(failed)?;
            for player in &members {
                export.add(player, &patiently(|| store.played(player.id)).await?).map_err(failed)?;
            }
            export.finish().map_err(failed)?;
        }
        _ if name == ABOUT => {
            writeln!(written, "{:#}", serde_json::json!(about(store, event).await?)).map_err(failed)?
        }
        _ => {
            for Reviewed { review, opinion } in store.reviews(event.id).await? {
                if let Some(Content::Item(item)) =
                    opinion.and_then(|opinion| review.content.after(&opinion, &event.name))
                {
                    files::write_line(&mut written, &item).map_err(failed)?;
                }
            }
        }
    }
    written.flush().map_err(failed)
}
