//! A question's options, in whatever shape a cell keeps them.

use emic_core::letter::Letter;
use emic_core::options::{Options, SEPARATORS};
use emic_core::pattern;
use emic_core::text::{count, quoted};
use serde_json::Value;

use crate::table::{structure, text_of, unpacked};

/// In how many of a file's lists each separator stands. One column has one separator, whatever else a cell holds.
#[derive(Default, Clone, Copy)]
pub struct Separators {
    cells: usize,
    with: [usize; SEPARATORS.len()],
}

impl Separators {
    pub fn note(&mut self, cell: &Value) {
        if let Some(text) = cell.as_str().map(str::trim).filter(|text| !text.starts_with(['[', '{'])) {
            self.cells += 1;
            let text = pattern!(r"(\d),(\d{{3}})").replace_all(text, "$1$2");
            SEPARATORS.iter().zip(&mut self.with).for_each(|(mark, cells)| *cells += usize::from(text.contains(mark)));
        }
    }

    /// The surest that is common in the column. A comma in only some cells is part of their text.
    fn of_column(&self) -> Option<&'static str> {
        let most = self.with.into_iter().max().unwrap_or(0);
        let is_common = |&(mark, cells): &(&str, usize)| match mark.starts_with([',', '，', '、']) {
            true => 2 * cells > self.cells,
            false => cells > 0 && 3 * cells >= most,
        };
        SEPARATORS.into_iter().zip(self.with).find(is_common).map(|(mark, _)| mark)
    }

    /// For a column of distractors or accepted answers, whose cells may each hold one: a separator that some have, and that is taken as text.
    pub fn doubt(&self, of: &str) -> Option<String> {
        let used = self.of_column().unwrap_or_default().trim();
        let (mark, cells) = SEPARATORS
            .into_iter()
            .zip(self.with)
            .find(|&(mark, cells)| cells > 0 && mark.trim() != used && mark != "\n")?;
        Some(format!(
            "{} is taken as text, and not as a separator, in {} of {of} answers",
            quoted(mark.trim()),
            count(cells, "cell")
        ))
    }

    /// There are always several options, so a cell without its column's separator has another.
    pub fn choices(&self, cell: Value) -> Options {
        let text = if cell.is_array() { String::new() } else { text_of(&cell) };
        from_cell(cell, self.of_column().into_iter().chain(SEPARATORS).find(|mark| text.contains(mark)))
    }

    /// Distractors, or accepted answers.
    pub fn answers(&self, cell: Value) -> Vec<String> {
        let is_list = text_of(&cell).starts_with('[');
        if is_list { self.choices(cell) } else { from_cell(cell, self.of_column()) }.texts
    }
}

/// A list, a list written as text, or an object of labels and texts.
fn from_cell(cell: Value, separator: Option<&str>) -> Options {
    let all = |values: &Value| values.as_array().into_iter().flatten().map(text_of).collect::<Vec<_>>();
    let is_object = cell.as_str().is_some_and(|text| text.trim_start().starts_with('{'));
    match if is_object { structure(&cell) } else { unpacked(cell) } {
        Value::Array(values) if values.iter().all(|value| value.get("text").is_some()) => {
            let names = values.iter().filter_map(|value| value.get("label")).map(text_of).collect();
            Options::new(values.iter().map(|value| text_of(&value["text"])).collect(), names)
        }
        Value::Array(values) => Options::new(values.iter().map(text_of).collect(), Vec::new()),
        object @ Value::Object(_) if object["text"].is_array() => {
            Options::new(all(&object["text"]), all(&object["label"]))
        }
        Value::Object(fields) => {
            let mut pairs: Vec<_> = fields.into_iter().filter(|(_, text)| !text.is_null()).collect();
            pairs.sort_by_key(|(name, _)| (Letter::from_label(name), name.len(), name.clone()));
            let (names, texts) = pairs.into_iter().map(|(name, text)| (name, text_of(&text))).unzip();
            Options::new(texts, names)
        }
        other => Options::from_text(&text_of(&other), separator),
    }
}

/// The letters of the options that are marked.
pub fn marked(marks: impl Iterator<Item = bool>) -> Vec<Letter> {
    Letter::first(Letter::MOST).zip(marks).filter_map(|(letter, is_marked)| is_marked.then_some(letter)).collect()
}
