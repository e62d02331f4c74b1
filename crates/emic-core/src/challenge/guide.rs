//! A locale's annotation guide. Every version is kept, since each label names one.

use jiff::Timestamp;

use crate::id::{EventId, MemberId, PostId};

const RULINGS: &str = "## Rulings";

#[derive(Debug, Clone)]
pub struct Guide {
    pub event: EventId,
    pub locale: String,
    /// From 1, which is the pack's guidance.
    pub version: u32,
    pub text: String,
    pub created: Timestamp,
}

#[derive(Debug, Clone)]
pub struct Comment {
    pub id: PostId,
    pub event: EventId,
    pub locale: String,
    pub version: u32,
    pub author: MemberId,
    pub text: String,
    pub created: Timestamp,
}

/// The little of Markdown that a guide uses. All else is plain text.
#[derive(Debug, PartialEq)]
pub enum Part<'a> {
    Heading(&'a str),
    List(Vec<&'a str>),
    Paragraph(&'a str),
}

impl Guide {
    pub fn parts(&self) -> Vec<Part<'_>> {
        let mut parts = Vec::new();
        for line in self.text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            match (line.strip_prefix("- ").or(line.strip_prefix("* ")), parts.last_mut()) {
                (Some(entry), Some(Part::List(entries))) => entries.push(entry),
                (Some(entry), _) => parts.push(Part::List(vec![entry])),
                (None, _) if line.starts_with('#') => parts.push(Part::Heading(line.trim_start_matches(['#', ' ']))),
                (None, _) => parts.push(Part::Paragraph(line)),
            }
        }
        parts
    }

    /// The next version, with `ruling` at its end.
    #[must_use]
    pub fn with_ruling(self, ruling: &str, created: Timestamp) -> Self {
        let last_heading = self.text.lines().rfind(|line| line.starts_with('#'));
        let heading = if last_heading == Some(RULINGS) { String::new() } else { format!("\n{RULINGS}\n\n") };
        let text = format!("{}\n{heading}- {}", self.text.trim_end(), ruling.replace('\n', " "));
        Self { version: self.version + 1, text, created, ..self }
    }
}
