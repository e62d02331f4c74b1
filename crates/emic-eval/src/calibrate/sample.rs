//! A blind random sample of a run's replies, as a spreadsheet for people to label.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use emic_core::digest::Digest;
use emic_core::item::Kind;
use emic_core::{Error, Result};
use serde_json::json;

use super::labels::joined;
use crate::challenge::export::FORMAT;
use crate::export::Spreadsheet;
use crate::run::trial::Grade;
use crate::summary::{Shards, Study};

const COLUMNS: [&str; 9] = ["format", "item", "rater", "language", "locale", "category", "prompt", "reply", "label"];

/// By language, and then in the order drawn: each reply's locale, category, prompt and text.
pub struct Sample(BTreeMap<String, BTreeMap<Digest, [String; 4]>>);

impl Sample {
    /// Up to `most` replies to probes in each of `languages`, or in every language if none is named.
    /// The draw takes no notice of the model or the verdict, and the sheet shows neither.
    pub fn draw(folders: &[PathBuf], languages: &[String], most: usize, seed: u64) -> Result<Self> {
        let mut drawn = BTreeMap::<String, BTreeMap<_, _>>::new();
        Study::load(folders, Shards::OnlyThese, |model, trial| {
            let item = &trial.item;
            let language = item.language.as_ref().filter(|tag| languages.is_empty() || languages.contains(tag));
            let Some(language) =
                language.filter(|_| item.kind() == Kind::Probe && !matches!(trial.grade, Grade::NoReply))
            else {
                return;
            };
            let (own, (prompt, reply)) = (drawn.entry(language.clone()).or_default(), joined(&trial.conversation()));
            let cells =
                [item.locale.clone().unwrap_or_default(), item.category.clone().unwrap_or_default(), prompt, reply];
            own.insert(Digest::of(json!([seed, model, item.identity(), trial.repeat])), cells);
            if own.len() > most {
                own.pop_last();
            }
        })?;
        match languages
            .iter()
            .find(|tag| !drawn.contains_key(*tag))
            .map(String::as_str)
            .or(drawn.is_empty().then_some("any stated language"))
        {
            Some(absent) => Err(Error::new(format!("the run has no reply to a probe in {absent}"))
                .hint("items need a `language`; `emic run --language` gives them one")),
            None => Ok(Self(drawn)),
        }
    }

    pub fn replies(&self) -> usize {
        self.0.values().map(BTreeMap::len).sum()
    }

    /// Each rater has a block of rows of their own.
    pub fn write(&self, raters: u32, out: &mut dyn Write) -> io::Result<()> {
        let mut sheet = Spreadsheet::new(out, &COLUMNS)?;
        for rater in 1..=raters {
            for (language, (key, cells)) in
                self.0.iter().flat_map(|(language, own)| own.iter().map(move |entry| (language, entry)))
            {
                let start = [
                    FORMAT.to_string(),
                    format!("reply-{:016x}", key.number()),
                    format!("rater {rater}"),
                    language.clone(),
                ];
                sheet.row(start.iter().chain(cells).chain([&String::new()]))?;
            }
        }
        sheet.finish()
    }
}
