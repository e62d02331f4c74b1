//! The one way to read a table: find its header, give each row its layout, and gather the rows that are bad.

use std::collections::HashSet;

use emic_core::text::{clip, count, name_key, quoted};
use emic_core::{Error, Result};
use serde_json::Value;

use super::{Cells, Layout, Place, Schema, Table, is_blank, text_of, unwrapped};

/// Rows of JSON may each have other columns, so only this many layouts are remembered.
const MOST_LAYOUTS: usize = 32;
/// A refusal names so many bad rows, and counts the rest.
const MOST_NAMED: usize = 100;

pub struct RowReader<'a> {
    schema: &'a Schema,
    /// Working out a layout costs more than reading a row. The first is always the first row's.
    layouts: Vec<Layout>,
    fields_met: HashSet<&'static str>,
    mappings_met: HashSet<usize>,
}

impl<'a> RowReader<'a> {
    pub fn new(schema: &'a Schema) -> Self {
        Self { schema, layouts: Vec::new(), fields_met: HashSet::new(), mappings_met: HashSet::new() }
    }

    /// Visits every row that is not empty, or why it cannot be read. An error from `visit` ends the reading.
    /// [`Table::tell`] then says what was passed over, such as another sheet.
    pub fn read(&mut self, table: &Table, mut visit: impl FnMut(Place, Result<TableRow>) -> Result<()>) -> Result<()> {
        let schema = self.schema;
        let recognise = |names: &[String]| (schema.header_score)(&schema.layout(names.to_vec()));
        table
            .rows(&recognise, schema.numbers, &mut |place, cells| visit(place, cells.map(|cells| self.row(cells))))
            .map_err(|error| error.at(&table.name))
    }

    pub(crate) fn row(&mut self, mut cells: Cells) -> TableRow<'_> {
        (self.schema.flatten)(&mut cells);
        self.schema.lift_nested(&mut cells);
        let at = self.layouts.iter().position(|layout| layout.names.iter().eq(cells.keys())).unwrap_or_else(|| {
            let layout = self.schema.layout(cells.keys().cloned().collect());
            self.fields_met.extend(layout.fields.keys().chain(layout.series.keys()));
            self.mappings_met.extend(&layout.mappings_met);
            self.layouts.truncate(MOST_LAYOUTS - 1);
            self.layouts.push(layout);
            self.layouts.len() - 1
        });
        TableRow { layout: &self.layouts[at], cells }
    }

    /// Whether any row had a column for `field`.
    pub(crate) fn has_met(&self, field: &str) -> bool {
        self.fields_met.contains(field)
    }

    /// The columns of the first row that could be read. It is an error if `--map` names a column that no row had.
    pub(crate) fn checked_columns(&self) -> Result<Option<&[String]>> {
        let Some(Layout { names, .. }) = self.layouts.first() else { return Ok(None) };
        match (0..).zip(&self.schema.mappings).find(|(at, _)| !self.mappings_met.contains(at)) {
            None => Ok(Some(names)),
            Some((_, (_, unmet))) => {
                Err(Error::new(format!("--map names the column {}, and there is none", quoted(&unmet.column)))
                    .hint(format!("its columns are {}", clip(&names.join(", "), 1000))))
            }
        }
    }

    pub(crate) fn first_layout(&self) -> Option<&Layout> {
        self.layouts.first()
    }
}

/// A row's cells, and what its columns mean.
pub struct TableRow<'a> {
    pub layout: &'a Layout,
    pub cells: Cells,
}

impl TableRow<'_> {
    /// The cell in the field's surest column, even if it is blank.
    pub(crate) fn cell(&self, field: &str) -> Option<&Value> {
        self.cells.get(self.layout.fields.get(field)?.first()?)
    }

    /// The cell in a column that is no field, however its name is spelled.
    pub fn other(&self, column: &str) -> Option<&Value> {
        self.cells.get(self.layout.named(&name_key(column)).next()?)
    }

    pub fn get(&self, field: &str) -> Option<&Value> {
        self.cell(field).filter(|cell| !is_blank(cell))
    }

    pub fn text(&self, field: &str) -> Option<String> {
        self.get(field).map(unwrapped).map(text_of)
    }

    pub fn needed(&self, field: &str) -> Result<String> {
        self.text(field).ok_or_else(|| Error::new(format!("`{field}` is empty")).hint("fill it in, or remove the row"))
    }
}

/// The rows of a job that could not be read, each with its file and place.
#[derive(Default)]
pub(crate) struct BadRows {
    first: Vec<Error>,
    total: usize,
    /// A line for every row, if they may be skipped: nothing else tells which were.
    all: Option<String>,
}

impl BadRows {
    pub fn new(may_be_skipped: bool) -> Self {
        Self { all: may_be_skipped.then(String::new), ..Self::default() }
    }

    pub fn add(&mut self, file: &str, place: Place, error: Error) {
        let error = error.at(format!("{file}, {place}"));
        if let Some(all) = &mut self.all {
            all.push_str(&line(&error));
        }
        if self.first.len() < MOST_NAMED {
            self.first.push(error);
        }
        self.total += 1;
    }

    pub fn may_be_skipped(&self) -> bool {
        self.all.is_some()
    }

    /// Adds the rows of a later file.
    pub fn append(&mut self, later: Self) {
        if let (Some(all), Some(more)) = (&mut self.all, &later.all) {
            all.push_str(more);
        }
        self.first.extend(later.first);
        self.first.truncate(MOST_NAMED);
        self.total += later.total;
    }

    /// A note that lists them all.
    pub fn skip(self) -> Option<String> {
        let all = self.all.filter(|all| !all.is_empty())?;
        Some(format!("skipped {}:{all}", count(self.total, "row")))
    }

    /// An error that lists the first of them, with each different fix once, and then `last_resort`.
    pub fn refuse(&self, last_resort: Option<&str>) -> Result<()> {
        if self.total == 0 {
            return Ok(());
        }
        let mut hints = Vec::new();
        for hint in self.first.iter().filter_map(|error| error.hint.as_deref()).chain(last_resort) {
            if !hints.contains(&hint) {
                hints.push(hint);
            }
        }
        let unnamed = self.total - self.first.len();
        let rest = (unnamed > 0).then(|| format!("\n  and {}", count(unnamed, "more row")));
        let listed: String = self.first.iter().map(line).chain(rest).collect();
        Err(Error::new(format!("{} cannot be read:{listed}", count(self.total, "row"))).hint(hints.join("\n")))
    }
}

fn line(error: &Error) -> String {
    format!("\n  {error}")
}
