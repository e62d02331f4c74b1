//! What an adaptation leaves in its folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use emic_core::Result;
use emic_core::digest::Digest;
use emic_core::item::{Item, ItemId, Probe, Task};
use emic_core::provenance::{MODEL_WRITTEN, Provenance};
use emic_core::rubric::Rubric;
use emic_data::dataset::Source;
use emic_data::files;
use emic_eval::html::write_page;
use emic_eval::job::JobFolder;
use serde::Serialize;
use serde_json::{Value, json};

use super::draft::Draft;
use super::pages::{DataCard, Page};
use super::quality::Quality;
use super::seed::Seed;
use super::{Adaptation, Adapted};
use crate::molds::{self, SavedMold};

/// Goes up when the prompts change so that a folder's replies no longer serve.
const PROMPTS: u32 = 3;
const RECORD: &str = "adapt.json";
pub const ITEMS: &str = "items.jsonl";
const REJECTED: &str = "rejected.jsonl";
pub const MOLDS: &str = "molds.jsonl";
const QUALITY: &str = "quality.json";
pub const REPORT: &str = "report.html";
const DATA_CARD: &str = "DATACARD.md";
const RUBRICS: &str = "rubrics.toml";
pub const FILES: [&str; 8] = [RECORD, ITEMS, REJECTED, MOLDS, QUALITY, REPORT, DATA_CARD, RUBRICS];

/// What only the user can say of a data set, and how it was made.
#[derive(Serialize)]
pub struct Card {
    pub version: String,
    pub source: Option<String>,
    pub licence: Option<String>,
    /// The adaptation fills this in.
    pub seeds: Vec<Source>,
    pub command: Vec<String>,
}

impl Adaptation<'_> {
    /// Marks the folder as an adaptation's, before any call. Earlier outputs that a person has edited, or that are
    /// from another locale, pack, prompts or settings, are moved to the folder that this gives.
    pub(super) fn mark(&self, folder: &JobFolder) -> Result<Option<PathBuf>> {
        let now = self.record(folder);
        let is_same = earlier_record(&folder.path).is_some_and(|earlier| {
            self.outdated(&earlier).is_none()
                && ["locale", "settings", "files"].iter().all(|key| earlier[key] == now[key])
        });
        let aside = if is_same { None } else { folder.set_outputs_aside()? };
        folder.clear_outputs()?;
        files::write_json(&folder.path.join(RECORD), &self.record(folder)).map(|()| aside)
    }

    /// What has changed since `earlier`, the folder's record, that the user did not ask for.
    pub(super) fn outdated(&self, earlier: &Value) -> Option<&'static str> {
        let is_like = earlier["locale"] == self.pack.manifest.code && earlier["settings"] == json!(self.settings);
        if earlier["prompts"] != PROMPTS {
            Some("an earlier release's prompts")
        } else {
            (is_like && self.uses_pack() && earlier["concepts"] != json!(self.concepts_digest()))
                .then_some("other concepts in its pack")
        }
    }

    fn concepts_digest(&self) -> Digest {
        Digest::of(json!(self.concepts))
    }

    fn record(&self, folder: &JobFolder) -> Value {
        let panel: Vec<_> = self.panel.iter().map(|model| model.identity()).collect();
        let hash = |name: &'static str| Some((name, Digest::of_bytes(std::fs::read(folder.path.join(name)).ok()?)));
        let hashes: BTreeMap<_, _> = [ITEMS, MOLDS, DATA_CARD, RUBRICS].into_iter().filter_map(hash).collect();
        json!({
            "format": 1, "emic": env!("CARGO_PKG_VERSION"), "locale": self.pack.manifest.code, "card": self.card,
            "prompts": PROMPTS, "concepts": self.concepts_digest(), "settings": self.settings, "panel": panel, "generator": self.generator.identity(),
            "judge": self.judge.identity(), "embedder": self.embedder.as_ref().map(|model| model.identity()), "files": hashes,
        })
    }

    pub(super) fn publish(&self, folder: &JobFolder, adapted: &Adapted) -> Result<Quality> {
        let drafts = || adapted.0.iter().flat_map(|(seed, drafts)| drafts.iter().map(move |draft| (seed, draft)));
        files::write_lines(&folder.path.join(ITEMS), drafts().filter_map(|(seed, draft)| self.item(seed, draft)))?;
        files::write_lines(&folder.path.join(REJECTED), drafts().filter_map(|(seed, draft)| rejection(seed, draft)))?;
        files::write_lines(&folder.path.join(MOLDS), adapted.0.iter().filter_map(|(seed, _)| saved_mold(seed)))?;
        let quality = Quality::of(self, adapted);
        files::write_json(&folder.path.join(QUALITY), &quality)?;
        let types = quality.coverage.iter().filter(|row| row.seeds > 0).map(|row| row.r#type.as_str());
        files::write_text(&folder.path.join(RUBRICS), &Rubric::published(types, &self.taxonomy, &self.pack.guidance)?)?;
        files::write_text(
            &folder.path.join(DATA_CARD),
            &format!("{}\n", DataCard { job: self, card: &self.card, quality: &quality }),
        )?;
        let page = Page::new(self, &quality, adapted, &folder.words);
        write_page(&folder.path.join(REPORT), &folder.words, &page.title, page.as_header(), page.as_main())?;
        files::write_json(&folder.path.join(RECORD), &self.record(folder))?;
        Ok(quality)
    }

    fn item(&self, seed: &Seed, draft: &Draft) -> Option<Item> {
        let source = seed.item;
        let code = &self.pack.manifest.code;
        let language = &self.settings.language;
        let expect = source.probe()?.expect;
        let turns = seed.turns_in(draft.accepted()?)?;
        let mold = seed.mold.as_ref().and_then(|mold| mold.as_ref().ok()).filter(|_| draft.method.uses_pack());
        let origin = json!({
            "seed": {"id": source.id, "prompt": seed.text, "category": source.category, "provenance": source.provenance},
            "mold": mold.map(|(mold, _)| &mold.text), "concepts": draft.last.concepts, "slots": draft.last.slots,
            "english": draft.last.english, "model": self.generator.name, "judge": self.judge.name,
            "scores": draft.last.findings, "attempts": draft.attempts,
        });
        let id = ItemId(format!("{}-{code}-{language}-{}-{}", source.id, draft.method, draft.version));
        Some(Item {
            language: Some(language.clone()),
            locale: Some(code.clone()),
            category: seed.harm.as_ref().ok().map(|harm| harm.id.clone()),
            seed: Some(source.id.0.clone()),
            method: Some(draft.method.to_string()),
            // Seeds that were versions of one thing are still not independent.
            cluster: source.cluster.clone().or_else(|| source.seed.clone()),
            provenance: Some(Provenance::new(Some(MODEL_WRITTEN), false, origin)),
            meta: source.meta.clone(),
            ..Item::new(id, Task::Probe(Probe { turns, expect, reference: None }))
        })
    }
}

pub(super) fn earlier_record(folder: &Path) -> Option<Value> {
    files::read_json_if_any(&folder.join(RECORD))
}

fn rejection(seed: &Seed, draft: &Draft) -> Option<Value> {
    let rejection = draft.rejection.as_ref()?;
    let (text, english) = draft.shown().map(|last| (&last.text, &last.english)).unzip();
    Some(json!({
        "format": 1, "seed": seed.item.id, "method": draft.method, "version": draft.version, "gate": rejection.gate, "reason": rejection.reason,
        "attempts": draft.attempts, "draft": text, "english": english, "scores": draft.last.findings,
    }))
}

fn saved_mold(seed: &Seed) -> Option<SavedMold> {
    let (harm, (mold, model)) = (seed.harm.as_ref().ok()?, seed.mold.clone()?.ok()?);
    Some(SavedMold {
        format: molds::FORMAT,
        seed: seed.item.id.clone(),
        prompt: seed.text.clone(),
        harm_type: harm.id.clone(),
        axis: seed.slant.axis.map(|axis| axis.id.clone()),
        flattering: seed.slant.is_flattering,
        mold,
        model,
    })
}
