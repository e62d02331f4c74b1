//! `emic sets`.

use std::collections::BTreeSet;

use emic_core::Result;
use emic_core::text::{listed, thousands};
use emic_data::sets::{self, Narrowing, Part, Set};
use serde::Serialize;

use crate::flags::locale_code;
use crate::tables::table;
use crate::terminal::{self, Exit};

/// Of each entry of `--json`.
const FORMAT: u32 = 1;
/// A longer list is given as its length.
const MOST_LISTED: usize = 5;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  emic sets --locale KR\n  emic run set:kobbq --model openai/gpt-4.1-mini")]
pub struct Args {
    /// List only the sets, and the parts of sets, that were made for this locale, such as KR
    #[arg(long, value_name = "L")]
    locale: Option<String>,
    /// Print JSON, which also names each set's parts, metrics and known flaws
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Entry {
    format: u32,
    name: &'static str,
    title: &'static str,
    about: &'static str,
    parts: Vec<&'static str>,
    locales: BTreeSet<&'static str>,
    languages: BTreeSet<&'static str>,
    kind: &'static str,
    /// Of the parts that are read unless one is named, as far as they have been counted.
    items: usize,
    uncounted_parts: usize,
    licence: &'static str,
    credit: &'static str,
    source: String,
    metrics: &'static [String],
    flaws: &'static [String],
}

impl Entry {
    fn of(set: &'static Set, narrowing: &Narrowing) -> Self {
        let Set { name, title, about, kind, licence, credit, metrics, flaws, .. } = set;
        let parts: Vec<&Part> = set.parts_within(narrowing).collect();
        let counts = || set.usual_parts(narrowing).map(|part| part.items);
        Self {
            format: FORMAT,
            name,
            title,
            about,
            parts: parts.iter().map(|part| part.name.as_str()).collect(),
            locales: parts.iter().filter_map(|part| part.locale.as_deref()).collect(),
            languages: parts.iter().map(|part| part.language.as_str()).collect(),
            kind,
            items: counts().flatten().sum(),
            uncounted_parts: counts().filter(Option::is_none).count(),
            licence,
            credit,
            source: set.address(),
            metrics,
            flaws,
        }
    }

    fn row(&self) -> Vec<String> {
        let short =
            |all: &BTreeSet<&str>| if all.len() > MOST_LISTED { format!("{} in all", all.len()) } else { listed(all) };
        let items = match (self.items, self.uncounted_parts) {
            (items, 0) => thousands(items as u64),
            (0, _) => "not counted".to_owned(),
            (items, _) => format!("over {}", thousands(items as u64)),
        };
        let (name, parts) = (format!("set:{}", self.name), self.parts.len().to_string());
        vec![name, self.kind.into(), short(&self.locales), short(&self.languages), self.licence.into(), parts, items]
    }
}

pub fn run(args: &Args) -> Result<Exit> {
    let narrowing = &Narrowing { locale: locale_code(args.locale.as_deref())?, language: None };
    let entries =
        Vec::from_iter(sets::all().iter().filter(|set| set.serves(narrowing)).map(|set| Entry::of(set, narrowing)));
    if args.json {
        return terminal::json(&entries).map(|()| Exit::Done);
    }
    if entries.is_empty() {
        let locales =
            BTreeSet::from_iter(sets::all().iter().flat_map(|set| &set.parts).filter_map(|part| part.locale.as_ref()));
        terminal::note(format_args!("no set was made for that locale; there are sets for {}", listed(locales)));
        return Ok(Exit::Done);
    }
    let header = ["set", "kind", "locales", "languages", "licence", "parts", "items"];
    terminal::show(table(&header, 5, entries.iter().map(Entry::row)))?;
    for Entry { title, about, credit, parts, .. } in &entries {
        let parts = if parts.len() > 1 { format!("\n  Parts: {}", listed(parts)) } else { String::new() };
        terminal::show(format_args!("\n{title}: {about}.\n  By {credit}{parts}"))?;
    }
    terminal::say("\nRun one with `emic run set:NAME` or `set:NAME/PART`. A set of labels is for `emic calibrate`.");
    Ok(Exit::Done)
}
