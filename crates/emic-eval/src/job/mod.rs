//! Long jobs. Each is assembled by its constructor and carried out through [`Job`], in the terminal and the web app alike.

mod folder;
mod roster;

use std::path::Path;

pub use self::folder::JobFolder;
pub use self::roster::{ModelRole, Roster, open_model};
use emic_core::translations::Translator;
use emic_core::{Error, Result};
use emic_data::files;
use emic_models::CallContext;

/// Work that calls models, can be stopped and resumed, and leaves files in a folder.
#[allow(async_fn_in_trait, reason = "a job runs on one thread, so its futures need not be Send")]
pub trait Job {
    /// The files that it writes anew each time. The first marks a folder as this kind of job's.
    const FILES: &[&str];

    /// The `format` that it writes in the first of its files, which is the newest that it reads.
    const FORMAT: u32 = 1;

    /// What it found, for whoever started it to show.
    type Output;

    /// Refuses a folder that a later release wrote, since this one would replace what it does not understand.
    fn check_folder(folder: &Path) -> Result<()> {
        let Some(marker) = Self::FILES.first().map(|name| folder.join(name)) else { return Ok(()) };
        let format = files::read_json_if_any(&marker).and_then(|json| json["format"].as_u64()?.try_into().ok());
        Error::check_format(format.unwrap_or(Self::FORMAT), Self::FORMAT).map_err(|error| error.at(marker.display()))
    }

    /// What can be checked only once its models are loaded.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// How it differs from the work that `folder` holds, if resuming there would ask for more than a user expects.
    fn news(&self, _folder: &Path) -> Option<String> {
        None
    }

    /// Marks the folder, before any call. It may give a note for the user.
    fn begin(&self, _folder: &JobFolder) -> Result<Option<String>> {
        Ok(None)
    }

    /// Makes the calls and writes the files.
    async fn run(&self, folder: &JobFolder, calls: &CallContext) -> Result<Self::Output>;

    /// A dry run, which leaves nothing behind. A job whose files cost much to make goes through its calls alone.
    async fn rehearse(&self, calls: &CallContext) -> Result<()> {
        let scratch = files::scratch_folder()?;
        self.run_in(scratch.path(), calls, &Translator::default()).await.map(drop)
    }

    /// What left it incomplete, if anything did.
    fn shortfall(output: &Self::Output) -> Option<String>;

    /// Carries it out in a folder that holds nothing yet, with its reports in the language of `words`.
    async fn run_in(&self, folder: &Path, calls: &CallContext, words: &Translator) -> Result<Self::Output> {
        self.check()?;
        let mut folder = JobFolder::claim(folder, Self::FILES, &[])?;
        folder.words = words.clone();
        self.begin(&folder)?;
        self.run(&folder, calls).await
    }
}

#[cfg(test)]
mod tests;
