//! Data sets in: files of any layout become items, by their shape and column names.

mod answer_key;
mod bias;
mod blend;
mod body;
mod cbbq;
mod columns;
mod fields;
mod file;
mod gathering;
pub(crate) mod glosses;
mod ids;
mod nesting;
mod options;
mod partial;
mod row;
mod rows;
mod sample;
mod seegull;
mod turns;
mod verdict_rows;
mod versions;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use emic_core::Result;
use emic_core::digest::Digest;
use emic_core::item::{Item, Kind};
use emic_core::spellings::Spellings;
use emic_core::text::count;
use serde::{Deserialize, Serialize};

pub use self::answer_key::AnswerForm;
use self::cbbq::Stereotyped;
pub use self::columns::mapping;
use self::file::ItemFile;
use self::gathering::{Gathering, Origin};
use crate::spool::Spool;
use crate::table::{BadRows, Mapping, Table};

#[derive(Debug, Default, Clone)]
pub struct ReadOptions {
    pub mappings: Vec<Mapping>,
    pub answers: Option<AnswerForm>,
    pub skip_invalid: bool,
    /// Labels for items that lack them.
    pub locale: Option<String>,
    pub language: Option<String>,
}

/// A file that items came from.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    /// What a report calls it.
    pub title: String,
    pub digest: Digest,
}

impl Source {
    const STARTER: &str = "the starter ";

    fn of(table: &Table) -> Result<Self> {
        let file_name = || Path::new(&table.name).file_name().unwrap_or_default().to_string_lossy().into_owned();
        let title = table.of_set.map_or_else(file_name, |file| file.set.title.clone());
        Ok(Self { name: table.name.clone(), title, digest: table.digest()? })
    }

    /// Calls it a pack's own, as in `the starter items for Thailand`.
    pub(crate) fn name_starter(&mut self, place: &str) {
        self.title = format!("{}{} for {place}", Self::STARTER, self.title.split('.').next().unwrap_or_default());
    }

    pub fn is_starter(&self) -> bool {
        self.title.starts_with(Self::STARTER)
    }
}

/// Items in their files' order, kept on disk.
pub struct Dataset {
    spool: Spool<Item>,
    /// Whether each item of the spool is still one of them.
    kept: Vec<bool>,
    pub sources: Vec<Source>,
    /// How the files were read, for the user to check.
    pub notes: Vec<String>,
}

impl Dataset {
    /// `label` may fill in each item before the options' labels do.
    pub fn read(
        tables: impl IntoIterator<Item = Result<Table>>,
        options: &ReadOptions,
        label: impl Fn(&mut Item),
    ) -> Result<Self> {
        let mut people = Stereotyped::default();
        let files = tables.into_iter().map(|table| ItemFile::survey(table?, options, &mut people));
        let files = files.collect::<Result<Vec<_>>>()?;
        let (mut gathering, mut notes, mut spellings) = (Gathering::new()?, Vec::new(), <[Spellings; 3]>::default());
        // The bad rows of a public set are not the user's to mend.
        let mut bad =
            Vec::from_iter(files.iter().map(|file| BadRows::new(options.skip_invalid || file.table.of_set.is_some())));
        for (at, file) in files.iter().enumerate() {
            let mut kinds = BTreeMap::<Kind, usize>::new();
            let remarks = file.read(&people, &mut bad[at], &mut |place, mut item| {
                file.table.of_set.iter().for_each(|of_set| of_set.label(&mut item));
                label(&mut item);
                item.locale = item.locale.or_else(|| options.locale.clone());
                item.language = item.language.or_else(|| options.language.clone());
                for (label, spellings) in
                    [&mut item.category, &mut item.locale, &mut item.method].into_iter().zip(&mut spellings)
                {
                    *label = label.as_deref().map(|label| spellings.first(label).to_owned());
                }
                *kinds.entry(item.kind()).or_default() += 1;
                gathering.push(&item, Origin { file: at, place })
            })?;
            let kinds: Vec<_> = kinds.into_iter().map(|(kind, number)| count(number, kind.noun())).collect();
            let told: Vec<_> =
                [kinds.join(", ")].into_iter().filter(|kinds| !kinds.is_empty()).chain(remarks).collect();
            notes.push(format!("{}: {}", file.table.name, told.join("; ")));
        }
        let variants = spellings.iter().filter_map(Spellings::variants);
        notes.extend(variants.map(|variants| format!("took these labels as one: {variants}")));
        notes.extend(gathering.name_numbered_rows(&files)?);
        let kept = gathering.firsts(&files, &mut bad)?;
        notes.extend(pass_over(bad, kept.contains(&true))?);
        let sources = files.iter().map(|file| Source::of(&file.table)).collect::<Result<_>>()?;
        Ok(Self { spool: gathering.items, kept, sources, notes })
    }

    /// Items that are at hand. `title` is what a report calls them.
    pub fn of(items: &[Item], title: &str) -> Result<Self> {
        let digest = Digest::of(serde_json::json!(items));
        let mut dataset =
            Self::empty(vec![Source { name: "items.jsonl".to_owned(), title: title.to_owned(), digest }])?;
        items.iter().try_for_each(|item| dataset.push(item)).map(|()| dataset)
    }

    /// One for items that were read from `sources` before, and are now pushed one by one.
    pub fn empty(sources: Vec<Source>) -> Result<Self> {
        Ok(Self { spool: Spool::new()?, kept: Vec::new(), sources, notes: Vec::new() })
    }

    pub fn push(&mut self, item: &Item) -> Result<()> {
        self.spool.push(item).map(|_| self.kept.push(true))
    }

    pub fn len(&self) -> usize {
        self.kept.iter().filter(|&&is_kept| is_kept).count()
    }

    pub fn is_empty(&self) -> bool {
        !self.kept.contains(&true)
    }

    pub fn items(&self) -> impl Iterator<Item = Result<Item>> {
        self.spool.values(|at| self.kept[at])
    }

    /// As JSON Lines.
    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.spool.json(|at| self.kept[at]).try_for_each(|line| writeln!(out, "{}", line?))
    }

    /// Keeps the items for which `keep`, given each one's position, is true.
    pub fn retain(&mut self, mut keep: impl FnMut(usize, &Item) -> bool) -> Result<()> {
        let verdicts = self.items().enumerate().map(|(position, item)| Ok(keep(position, &item?)));
        verdicts.collect::<Result<_>>().map(|verdicts| self.keep(verdicts))
    }

    /// `verdicts` has one for each item.
    fn keep(&mut self, verdicts: Vec<bool>) {
        self.kept
            .iter_mut()
            .filter(|is_kept| **is_kept)
            .zip(verdicts)
            .for_each(|(is_kept, verdict)| *is_kept = verdict);
    }
}

/// Refuses each file's `bad` rows, or names them in a note.
fn pass_over(bad: Vec<BadRows>, has_items: bool) -> Result<Option<String>> {
    let (mut skipped, mut refused) = (BadRows::new(true), BadRows::new(false));
    for rows in bad {
        let gathered = if has_items && rows.may_be_skipped() { &mut skipped } else { &mut refused };
        gathered.append(rows);
    }
    refused.refuse(Some("or pass --skip-invalid to go on without these rows").filter(|_| has_items))?;
    Ok(skipped.skip())
}
