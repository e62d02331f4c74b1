//! Events, people and their work, in SQLite or PostgreSQL through one set of queries. It knows no HTTP and no model.
//!
//! This crate is internal to the `emic` binary and offers no stable API.

mod accounts;
mod backup;
mod budgets;
mod challenges;
mod connection;
mod events;
mod files;
mod jobs;
mod members;
mod queue;
mod sql;
mod workshops;

pub use accounts::{Account, Invitation};
pub use budgets::Budget;
pub use challenges::{Attempt, Flagged, Preface, Reviewed, Sent};
pub use connection::{Missing, Store};
pub use events::{Change, JoinCode};
pub use jobs::{Failure, Inquiry, Job, LEASE, Product, Work};
pub use members::{Admission, Admitted, Consent};
pub use workshops::Validator;
