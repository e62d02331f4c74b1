//! What comes of a challenge: themes, the report, benchmarks, reviews and calibrations.

pub mod jobs;
pub mod results;
pub mod reviewing;
pub mod searching;
mod sheet;
pub mod themes;

use emic_core::event::Role::{self, Analyst, Coordinator, Organiser};

pub const ANALYSTS: &[Role] = &[Organiser, Coordinator, Analyst];
