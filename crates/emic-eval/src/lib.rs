//! Data sets in and out, runs, judging and reports. It knows no terminal and no database.
//!
//! This crate is internal to the `emic` binary and offers no stable API.

pub mod adapt;
pub mod agreement;
pub mod analyze;
pub mod calibrate;
pub mod calls;
pub mod challenge;
pub mod dataset;
pub mod export;
pub mod files;
pub mod judge;
pub mod models;
pub mod packs;
mod prompts;
pub mod report;
pub mod run;
mod spool;
pub mod summary;
pub mod table;
mod translate;
pub mod workshop;
