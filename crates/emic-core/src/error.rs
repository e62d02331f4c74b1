use std::fmt;
use std::io::{self, ErrorKind};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::text::legible;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in the user's terms, and the fix where one is known.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

impl Error {
    pub fn new(message: impl fmt::Display) -> Self {
        Self { message: legible(&message.to_string()), hint: None }
    }

    #[must_use]
    pub fn hint(mut self, hint: impl fmt::Display) -> Self {
        self.hint = Some(legible(&hint.to_string()));
        self
    }

    /// Puts the file, row or model that the error is about in front of it.
    #[must_use]
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        self.message = format!("{}: {}", legible(&place.to_string()), self.message);
        self
    }

    /// A failure to `verb` (read, write) a file.
    pub fn file(verb: &str, path: &Path, cause: &io::Error) -> Self {
        let hint = match cause.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                "free some disk space and run the same command again: finished work is kept"
            }
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
                "check its permissions, or choose another place"
            }
            _ => "check the path",
        };
        Self::new(format!("cannot {verb} {}: {cause}", path.display())).hint(hint)
    }

    /// Refuses stored data whose `format` is past what this release reads.
    pub fn check_format(found: u32, known: u32) -> Result<()> {
        if (1..=known).contains(&found) {
            return Ok(());
        }
        Err(Self::new(format!("it is in format {found}, and this emic reads format {known}")).hint("upgrade emic"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
