//! What every build knows of embedded models, with the engine or without it.

use std::sync::Arc;

/// The smallest model tried whose answers mean something.
pub const DEFAULT_MODEL: &str = "local/HuggingFaceTB/SmolLM2-1.7B-Instruct";

pub const DEFAULT_EMBEDDER: &str = "local/sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/// How far along the making ready of a model is.
pub enum Step<'a> {
    Started { file: &'a str, bytes: u64 },
    Received { bytes: u64 },
    Loading,
}

pub type Downloads = Arc<dyn Fn(Step) + Send + Sync>;
