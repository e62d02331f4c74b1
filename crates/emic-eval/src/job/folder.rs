//! A job's folder: its lock, and what is kept of earlier runs.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use emic_core::translations::Translator;
use emic_core::{Error, Result};
use emic_data::files;
use emic_models::LOGS;

const LOCK: &str = ".emic-lock";

/// A folder that this process alone may write to.
pub struct JobFolder {
    pub path: PathBuf,
    /// The language of the reports that go into it, which is English unless it is set.
    pub words: Translator,
    /// The job's [`super::Job::FILES`].
    outputs: &'static [&'static str],
    /// The system releases it however the process ends.
    _lock: File,
}

impl JobFolder {
    pub fn claim(path: &Path, outputs: &'static [&'static str], inputs: &[PathBuf]) -> Result<Self> {
        let all = || outputs.iter().chain(&LOGS).map(|name| path.join(name));
        files::keep_inputs(inputs, all())?;
        let is_ours = outputs.first().is_some_and(|marker| path.join(marker).exists());
        if let Some(foreign) = all().find(|file| !is_ours && file.is_file()) {
            return Err(Error::new(format!("{} is not this command's, and would be overwritten", foreign.display()))
                .hint("choose another --out"));
        }
        let lock = fs::create_dir_all(path)
            .and_then(|()| File::create(path.join(LOCK)))
            .map_err(|cause| Error::file("write to", path, &cause))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path: path.to_owned(), words: Translator::default(), outputs, _lock: lock }),
            Err(TryLockError::WouldBlock) => {
                Err(Error::new(format!("{} is in use by another emic process, which has locked it", path.display()))
                    .hint("wait for it to finish, or choose another --out"))
            }
            Err(TryLockError::Error(cause)) => Err(Error::file("lock", path, &cause)),
        }
    }

    /// Moves everything into a new folder `earlier-N`, and gives its path if there was anything to move.
    pub fn set_aside(&self) -> Result<Option<PathBuf>> {
        // The marker goes last, so that the folder is still ours if this is interrupted.
        self.move_aside(LOGS.iter().chain(self.outputs.iter().rev()))
    }

    /// The same for the outputs alone, so that the replies can still be reused. The marker, which describes them, is copied.
    pub fn set_outputs_aside(&self) -> Result<Option<PathBuf>> {
        let aside = self.move_aside(self.outputs.iter().skip(1))?;
        if let Some((aside, marker)) = aside.as_ref().zip(self.outputs.first()) {
            fs::copy(self.path.join(marker), aside.join(marker))
                .map_err(|cause| Error::file("copy to", aside, &cause))?;
        }
        Ok(aside)
    }

    fn move_aside<'n>(&self, names: impl Iterator<Item = &'n &'static str>) -> Result<Option<PathBuf>> {
        let present: Vec<_> = names.filter(|name| self.path.join(name).exists()).collect();
        let aside = (1..).map(|number| self.path.join(format!("earlier-{number}"))).find(|folder| !folder.exists());
        let Some(aside) = aside.filter(|_| !present.is_empty()) else { return Ok(None) };
        fs::create_dir(&aside)
            .and_then(|()| present.iter().try_for_each(|name| fs::rename(self.path.join(name), aside.join(name))))
            .map_err(|cause| Error::file("move files to", &aside, &cause))?;
        Ok(Some(aside))
    }

    /// Removes the last outputs, so that none can be taken for this run's. The journals hold all that they came from.
    pub fn clear_outputs(&self) -> Result<()> {
        for file in self.outputs.iter().skip(1).map(|name| self.path.join(name)).filter(|file| file.is_file()) {
            fs::remove_file(&file).map_err(|cause| Error::file("replace", &file, &cause))?;
        }
        Ok(())
    }
}
