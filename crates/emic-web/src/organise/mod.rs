//! What an organiser does in any kind of event.

pub mod creating;
pub mod files;
pub mod inviting;
pub mod people;
pub mod room;
pub mod settings;
pub mod spending;
