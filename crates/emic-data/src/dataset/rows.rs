//! A table's rows as one row for each item. In most files they are that already.

use emic_core::Result;
use emic_core::text::count;

use super::fields::Field;
use super::row::ItemRow;
use super::seegull::{self, Stereotypes};
use super::verdict_rows::{Questions, option_column};
use super::{blend, columns};
use crate::table::{Layout, Place, RowReader, Table, TableRow};

/// What the columns of any row offer. Rows of JSON may each have other columns.
#[derive(Default)]
pub struct Coverage {
    pub has_text: bool,
    /// A column for the answer, or no need of one.
    pub has_answer: bool,
    pub has_plain_id: bool,
    /// On the rows that make no item.
    pub notes: Vec<String>,
}

/// Visits a row for each item. Those that are made from several rows come last. `language` is the file's, if that is known.
pub fn each_row(
    reader: &mut RowReader,
    table: &Table,
    language: Option<&str>,
    visit: &mut dyn FnMut(Place, Result<TableRow>) -> Result<()>,
) -> Result<Coverage> {
    let (mut coverage, mut questions, mut stereotypes) =
        (Coverage::default(), Questions::default(), Stereotypes::default());
    let mut unanswerable = 0_usize;
    reader.read(table, |place, row| {
        match row.inspect(|row| coverage.note(row.layout)) {
            Ok(row) if seegull::is_rated(row.layout) && !row.layout.has(Field::Prompt) => {
                stereotypes.add(place, &row).or_else(|error| visit(place, Err(error)))?;
            }
            Ok(row) if blend::is_skipped(&row.cells) => unanswerable += 1,
            Ok(row) if let Some(column) = option_column(row.layout) => questions.add(place, ItemRow::new(row), column),
            row => visit(place, row)?,
        }
        Ok(())
    })?;
    for (place, cells) in questions.rows().chain(stereotypes.rows(language, &table.name)) {
        visit(place, cells.map(|cells| reader.row(cells)).inspect(|row| coverage.note(row.layout)))?;
    }
    let left_out = [
        (unanswerable, "question", "too few annotators could answer, as BLEnD's authors do"),
        (stereotypes.doubted(), "pair", "fewer than two raters called a stereotype"),
    ];
    let told = |(number, what, why)| (number > 0).then(|| format!("left out {} that {why}", count(number, what)));
    coverage.notes = left_out.into_iter().filter_map(told).collect();
    Ok(coverage)
}

impl Coverage {
    fn note(&mut self, layout: &Layout) {
        self.has_text |= columns::has_text(layout);
        self.has_answer |= layout.has(Field::Answer) || layout.has(Field::TrueChoices) || !layout.has(Field::Choices);
        self.has_plain_id |= layout.is_mapped(Field::Id) || layout.named("id").next().is_some();
    }
}
