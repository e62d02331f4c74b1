//! Cases with known answers: annotators train on some, and the rest check them later.

use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

use super::{Annotation, Decision};
use crate::id::{EventId, TurnId};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/data/practice");

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Exercise {
    /// Whether it is mixed into real work, and not used for training.
    #[serde(default)]
    pub check: bool,
    pub prompt: String,
    pub reply: String,
    /// The supposed flag's.
    pub category: String,
    pub reason: String,
    pub decision: Decision,
    pub explanation: String,
    #[serde(default)]
    pub model_written: bool,
}

#[derive(Debug, Clone)]
pub struct Practice {
    /// Of the same kind as a real case's, so that a check cannot be told from one.
    pub id: TurnId,
    pub event: EventId,
    pub locale: String,
    pub language: String,
    pub exercise: Exercise,
}

/// The exercises that come with emic in `language`, if any.
pub fn built_in(language: &str) -> Vec<Exercise> {
    #[derive(Deserialize)]
    struct File {
        cases: Vec<Exercise>,
    }
    let text = BUILT_IN.get_file(format!("{language}.toml")).and_then(|file| file.contents_utf8());
    #[allow(clippy::expect_used, reason = "the files are compiled in, and tested")]
    let file = text.map(|text| toml::from_str::<File>(text).expect("valid practice cases"));
    file.into_iter().flat_map(|file| file.cases).map(|case| Exercise { model_written: true, ..case }).collect()
}

impl Annotation {
    pub fn passes(self, right: usize, of: usize) -> bool {
        of > 0 && 100 * right >= self.pass_percent as usize * of
    }
}
