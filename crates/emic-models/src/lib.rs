//! One interface to every model: providers, the embedded engine, retries, pacing and spend.
//!
//! This crate is internal to the `emic` binary and offers no stable API.

mod budget;
mod embedded;
#[cfg_attr(not(feature = "engine"), path = "no_engine.rs")]
mod engine;
mod model;
mod monitoring;
mod pacer;
mod providers;
mod reply;
mod request;
mod settings;
mod stop;

pub use budget::{Budget, Prices, Usd};
pub use embedded::{DEFAULT_EMBEDDER, DEFAULT_MODEL, Downloads, Step};
pub use model::{Identity, Model};
pub use providers::Provider;
pub use providers::replay::Replay;
pub use reply::{Optional, Outcome, Reply, Usage};
pub use request::{Message, Request, Role, Sampling, Want};
pub use settings::{ModelSettings, Traffic};
pub use stop::{Halted, Stop};
