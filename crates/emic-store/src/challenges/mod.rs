//! A challenge's record.

mod defining;
mod labelling;
mod playing;
mod scores;
mod training;

pub use self::playing::{Flagged, Sent};
pub use self::training::Attempt;
