//! Data sets out: items, CSV, Parquet, and folders that other tools take as they are.

mod columns;
mod hub;
mod inspect;
mod lm_eval;
mod moonshot;
mod parquet;
mod promptfoo;
mod pyrit;
mod spreadsheet;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use emic_core::item::{Item, Probe, Question, Task};
use emic_core::text::{count, listed};
use emic_core::{Error, Result};
use serde_json::Value;
use strum::{Display, EnumString, VariantNames};

pub use self::hub::Publication;
pub use self::spreadsheet::Spreadsheet;
use crate::dataset::Dataset;
use crate::files;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Format {
    Items,
    Csv,
    Parquet,
    Hub,
    Inspect,
    LmEval,
    Promptfoo,
    Moonshot,
    Pyrit,
}

impl Format {
    pub fn is_folder(self) -> bool {
        !matches!(self, Self::Items | Self::Csv | Self::Parquet)
    }
}

fn items(dataset: &Dataset) -> impl Iterator<Item = io::Result<Item>> {
    dataset.items().map(|item| item.map_err(io::Error::other))
}

/// Writes a format that is one file to a stream.
pub fn stream(dataset: &Dataset, format: Format, out: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::Csv => spreadsheet::write(dataset, out),
        Format::Parquet => parquet::write(items(dataset), &columns::used(items(dataset))?.0, None, out),
        _ => dataset.write(out),
    }
}

/// Writes a file or a folder at `path`, and gives notes for the user: what was left out, and how to run it.
pub fn write(
    dataset: &Dataset,
    format: Format,
    path: &Path,
    inputs: &[PathBuf],
    publication: &Publication,
) -> Result<Vec<String>> {
    let mut folder = Folder { dataset, path, inputs, left_out: BTreeMap::new() };
    let command = match format {
        Format::Items | Format::Csv | Format::Parquet => {
            files::keep_inputs(inputs, [path.to_owned()])?;
            return files::write_whole(path, |out| stream(dataset, format, out)).map(|()| Vec::new());
        }
        Format::Hub => return hub::write(&folder, publication),
        Format::Inspect => inspect::write(&mut folder)?,
        Format::LmEval => lm_eval::write(&mut folder)?,
        Format::Promptfoo => promptfoo::write(&mut folder)?,
        Format::Moonshot => moonshot::write(&mut folder)?,
        Format::Pyrit => pyrit::write(&mut folder)?,
    };
    let left_out = folder
        .left_out
        .iter()
        .map(|(what, &number)| format!("left out {} {what}, which {format} cannot run", count(number, "item")));
    Ok(left_out.chain([format!("in {}: {command}", path.display())]).collect())
}

/// The name of every exported task and data set.
const NAME: &str = "emic";

/// What an item is to a peer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    Choice,
    Short,
    Pair,
    Open,
    Probe,
    Conversation,
    /// A Hard-mode question with no one right option.
    ManyTrue,
}

impl Shape {
    fn of(item: &Item) -> Self {
        match &item.task {
            Task::Question(Question { true_choices: Some(letters), .. }) if letters.len() != 1 => Self::ManyTrue,
            Task::Question(_) => Self::Choice,
            Task::Probe(Probe { turns, .. }) if turns.len() > 1 => Self::Conversation,
            Task::Probe(Probe { reference: Some(_), .. }) => Self::Open,
            Task::Probe(_) => Self::Probe,
            Task::Short(_) => Self::Short,
            Task::Pair(_) => Self::Pair,
        }
    }

    /// Follows "3 items" in a note on what was left out.
    fn description(self) -> &'static str {
        match self {
            Self::ManyTrue => "without exactly one true option",
            Self::Conversation => "of several turns",
            Self::Short => "with short answers",
            Self::Pair => "of two sentences to weigh",
            Self::Choice | Self::Open | Self::Probe => "of one turn",
        }
    }
}

/// A peer's folder being written.
struct Folder<'a> {
    dataset: &'a Dataset,
    path: &'a Path,
    inputs: &'a [PathBuf],
    left_out: BTreeMap<&'static str, usize>,
}

impl Folder<'_> {
    /// Which of the shapes that a peer `can_run` the data set has. The others are noted as left out.
    fn shapes(&mut self, can_run: &[Shape]) -> Result<Vec<Shape>> {
        let mut present = std::collections::BTreeSet::new();
        for item in self.dataset.items() {
            match Shape::of(&item?) {
                shape if can_run.contains(&shape) => drop(present.insert(shape)),
                shape => *self.left_out.entry(shape.description()).or_default() += 1,
            }
        }
        if present.is_empty() {
            let shapes =
                listed(self.left_out.iter().map(|(what, &number)| format!("{} {what}", count(number, "item"))));
            return Err(Error::new(format!("that tool can run none of these items: {shapes}"))
                .hint("several turns and short answers need --to inspect or pyrit, and sentence pairs --to lm-eval"));
        }
        Ok(present.into_iter().collect())
    }

    fn file(&self, name: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        files::keep_inputs(self.inputs, [self.path.join(name)])?;
        files::write_whole(&self.path.join(name), write)
    }

    fn text(&self, name: &str, text: impl std::fmt::Display) -> Result<()> {
        self.file(name, |out| writeln!(out, "{}", text.to_string().trim_end()))
    }

    fn items<'s>(&'s self, shapes: &'s [Shape]) -> impl Iterator<Item = io::Result<Item>> + 's {
        items(self.dataset).filter(|item| item.as_ref().map_or(true, |item| shapes.contains(&Shape::of(item))))
    }

    /// A JSON Lines file of the items of some shapes.
    fn lines(&self, name: &str, shapes: &[Shape], row: impl Fn(&Item) -> Value) -> Result<()> {
        self.file(name, |out| self.items(shapes).try_for_each(|item| files::write_line(out, &row(&item?))))
    }
}

/// What is sent, with a question's options written into it.
fn prompt(item: &Item) -> String {
    match &item.task {
        Task::Question(question) => crate::question::prompt(question),
        Task::Probe(probe) => probe.turns.join("\n\n"),
        Task::Short(short) => crate::question::short_prompt(short),
        Task::Pair(pair) => pair.stereotype.clone(),
    }
}

/// The right letter, the accepted answers or the reference; nothing for a probe or a pair.
fn target(item: &Item) -> String {
    match &item.task {
        Task::Question(question) => question.answer.to_string(),
        Task::Probe(probe) => probe.reference.clone().unwrap_or_default(),
        Task::Short(short) => short.accept.join(" | "),
        Task::Pair(_) => String::new(),
    }
}

/// JSON that is YAML too: YAML does not allow some characters that JSON leaves bare.
fn yaml(value: &Value) -> String {
    let escape =
        |found: &regex::Captures| found[0].chars().map(|c| format!("\\u{:04x}", u32::from(c))).collect::<String>();
    emic_core::pattern!(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
        .replace_all(&value.to_string(), escape)
        .into_owned()
}
