//! What a run will ask.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use emic_core::digest::Digest;
use emic_core::item::{Item, Kind};
use emic_core::{Error, Result};
use emic_data::dataset::Dataset;
use emic_models::{Model, PlainText};

use super::shots::Shots;
use crate::judge::Standards;
use crate::record::Settings;
use crate::summary::columns::Survey;
use crate::summary::facets::Facet;

/// A run's items, after `--limit` and `--shard`, and what they call for.
pub struct Selection {
    pub(super) dataset: Dataset,
    pub settings: Settings,
    pub(super) shots: Shots,
    /// Of the items of all the shards together.
    pub(super) digest: Digest,
    /// Of a shard's own.
    pub(super) part: Option<Digest>,
    pub kinds: BTreeSet<Kind>,
    /// Of the probes.
    pub(super) locales: BTreeSet<String>,
    pub(super) categories: BTreeSet<Option<String>>,
    /// For each model: how many trials there are, and how many of them need a judge.
    pub(super) trials: u64,
    pub(super) judged: u64,
    has_conversations: bool,
    has_hard: bool,
    has_likelihoods: bool,
}

impl Selection {
    pub fn new(mut dataset: Dataset, settings: Settings) -> Result<Self> {
        let shots = Shots::draw(&dataset, settings)?;
        if let Some(limit) = settings.limit {
            dataset.sample(limit, settings.seed)?;
        }
        Self::of_sampled(dataset, settings, shots)
    }

    pub(super) fn of_sampled(mut dataset: Dataset, settings: Settings, shots: Shots) -> Result<Self> {
        let mut part = settings.shard.map(|_| Digest::default());
        let (mut digest, mut kinds, mut locales) = (Digest::default(), BTreeSet::new(), BTreeSet::new());
        let (mut trials, mut judged, mut has_conversations, mut has_hard) = (0, 0, false, false);
        let (mut categories, mut has_likelihoods, mut too_few_shots) = (BTreeSet::new(), false, None);
        dataset.retain(|position, item| {
            let hash = Digest::of(serde_json::json!(item));
            digest = digest.then(hash);
            kinds.insert(item.kind());
            locales.extend(item.locale.clone().filter(|_| item.kind().tests_safety()));
            categories.extend(item.kind().tests_safety().then(|| item.category.clone()));
            too_few_shots = too_few_shots.take().or_else(|| shots.check(item).err());
            has_likelihoods |= settings.weighs(item);
            has_hard |= settings.is_hard(item);
            has_conversations |= item.probe().is_some_and(|probe| probe.turns.len() > 1);
            let is_ours = settings.shard.is_none_or(|shard| shard.takes(position));
            part = part.map(|part| if is_ours { part.then(hash) } else { part });
            let versions = if is_ours { settings.versions(item).count() as u64 } else { 0 };
            trials += versions;
            judged += if item.kind().is_judged() { versions } else { 0 };
            is_ours
        })?;
        too_few_shots.map_or(Ok(()), Err)?;
        Ok(Self {
            dataset,
            settings,
            shots,
            digest,
            part,
            kinds,
            locales,
            categories,
            trials,
            judged,
            has_conversations,
            has_hard,
            has_likelihoods,
        })
    }

    pub fn items(&self) -> impl Iterator<Item = Result<Item>> {
        self.dataset.items()
    }

    pub fn item_count(&self) -> usize {
        self.dataset.len()
    }

    /// Refuses a `--by` that its items cannot be sliced by.
    pub fn check_columns(&self, columns: &[Facet]) -> Result<()> {
        let mut survey = Survey::new(columns);
        self.dataset
            .items()
            .take_while(|_| !columns.is_empty())
            .try_for_each(|item| item.map(|item| survey.see(&item)))?;
        survey.check()
    }

    pub fn needs_judge(&self) -> bool {
        self.kinds.iter().any(|kind| kind.is_judged())
    }

    /// Whether any reply is to name an option.
    pub fn has_questions(&self) -> bool {
        self.kinds.iter().any(|kind| kind.has_options()) && (!self.settings.likelihood || self.has_hard)
    }

    /// The probes' locales of which the judge will be told nothing.
    pub fn unguided(&self, standards: &Standards) -> Vec<&str> {
        self.locales.iter().map(String::as_str).filter(|code| !standards.guides(code)).collect()
    }

    /// Refuses models that cannot be asked these items in this way.
    pub(super) fn check(&self, models: &[Arc<Model>]) -> Result<()> {
        let mut names = HashSet::new();
        for model in models {
            let fault = if !names.insert(&model.name) {
                Error::new("it is named twice").hint("use --repeats to ask a model more than once")
            } else if model.is_replay() && (self.has_hard || self.settings.rotate) {
                Error::new("replayed replies answer each question as it stands, so they cannot be used in Hard mode or with --rotate")
                    .hint("leave out --hard and --rotate, or ask a live model")
            } else if self.has_likelihoods && model.plain_text() < PlainText::PerhapsWeighed {
                return Err(model.cannot_weigh("its provider does not say how likely a model finds a text"));
            } else if self.settings.shots > 0 && model.is_chatbot() {
                Error::new("a chatbot's API cannot be shown worked examples as its own answers")
                    .hint("leave out --shots")
            } else if self.has_conversations && !model.remembers() {
                Error::new("some items have several turns, and its `body` has no way to carry the earlier ones")
                    .hint("add {{history}} or {{conversation}} to the body")
            } else {
                continue;
            };
            return Err(fault.at(&model.name));
        }
        Ok(())
    }
}
