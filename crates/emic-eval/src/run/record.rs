//! `run.json`: what is needed to reproduce a run, and how it ended.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use emic_core::digest::Digest;
use emic_core::{Error, Result};
use emic_models::{Identity, Model, Optional, Sampling};
use serde::{Deserialize, Serialize};

use super::{RECORD, Settings};
use crate::calibrate::Accuracy;
use crate::calls::{Readings, Spend};
use crate::dataset::Source;
use crate::files;

pub const FORMAT: u32 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunRecord {
    pub format: u32,
    /// The release that made it.
    pub emic: String,
    pub started: String,
    pub command: Vec<String>,
    pub sources: Vec<Source>,
    /// A hash of the items, which is the same in every shard.
    pub items: Digest,
    /// How many results each model has once this folder is complete.
    pub trials: u64,
    pub settings: Settings,
    pub models: Vec<ModelRecord>,
    pub judge: Option<JudgeRecord>,
    /// Why the whole run ended early.
    pub stopped: Option<Error>,
    pub spent: Spend,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ModelRecord {
    pub name: String,
    #[serde(flatten)]
    pub identity: Identity,
    pub system: Option<String>,
    pub sampling: Sampling,
    /// Options that the model refused, and that were left out.
    pub dropped: BTreeSet<Optional>,
    /// Why this model was stopped early.
    pub stopped: Option<Error>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct JudgeRecord {
    #[serde(flatten)]
    pub model: ModelRecord,
    /// False where the first model judged for want of a `--judge`.
    pub named: bool,
    pub rubric: Digest,
    /// Whether verdicts came from probabilities, and were not written.
    pub scored: bool,
    /// By language.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calibration: Option<BTreeMap<String, Accuracy>>,
}

impl ModelRecord {
    pub(crate) fn new(model: &Model, readings: &Readings) -> Self {
        Self {
            name: model.name.clone(),
            identity: model.identity.clone(),
            system: model.settings.system.clone(),
            sampling: model.sampling(),
            dropped: readings.dropped.get(&model.name).cloned().unwrap_or_default(),
            stopped: model.stop.reason().cloned(),
        }
    }
}

impl RunRecord {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(RECORD);
        if !path.is_file() {
            return Err(Error::new(format!("{} is not a run folder: it has no {RECORD}", folder.display()))
                .hint("name the folder that `emic run --out` wrote"));
        }
        let hint = "run the same `emic run` again: it rewrites this file, and reuses every reply";
        files::parse_versioned(&files::read_text(&path, None)?, FORMAT, hint).map_err(|error| error.at(path.display()))
    }
}
