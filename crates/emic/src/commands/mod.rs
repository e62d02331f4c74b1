pub mod adapt;
pub mod admin;
pub mod convert;
mod job;
mod learn;
pub mod locale;
pub mod report;
pub mod run;
pub mod serve;
