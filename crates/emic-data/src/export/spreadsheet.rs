//! CSV that Excel opens with its scripts intact and no live formula, and that emic reads back whole.

use std::collections::BTreeSet;
use std::io::{self, Write};

use emic_core::item::Item;
use emic_core::letter::Letter;
use serde_json::Value;

use super::{columns, items};
use crate::dataset::{Dataset, glosses};
use crate::table::guard_formula;

/// Without it, Excel takes the file to be in the computer's legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Each option has a column of its own, and so have an adapted item's gloss and seed.
pub fn write(dataset: &Dataset, out: &mut dyn Write) -> io::Result<()> {
    let mut copied = BTreeSet::new();
    let note = |item: &io::Result<Item>| copied.extend(item.iter().flat_map(glosses::cells).map(|(name, _)| name));
    let (used, options) = columns::used(items(dataset).inspect(note))?;
    let spread = |name: &str| match name {
        "choices" => Letter::first(options).map(choice_column).collect(),
        _ => vec![name.to_owned()],
    };
    let names = Vec::from_iter(used.into_iter().chain(copied).flat_map(spread));
    let mut sheet = Spreadsheet::new(out, &names)?;
    for item in items(dataset) {
        let item = item?;
        let mut cells = columns::cells(&item);
        cells.extend(glosses::cells(&item).into_iter().map(|(name, text)| (name.to_owned(), Value::String(text))));
        if let Some(Value::Array(choices)) = cells.shift_remove("choices") {
            cells.extend(Letter::first(options).map(choice_column).zip(choices));
        }
        sheet.row(names.iter().map(|name| cells.get(name).map(columns::text).unwrap_or_default()))?;
    }
    sheet.finish()
}

pub struct Spreadsheet<W: Write>(csv::Writer<W>);

impl<W: Write> Spreadsheet<W> {
    /// The first column should be `format`, by which emic knows to take the guards off when it reads the file.
    pub fn new(mut out: W, header: &[impl AsRef<str>]) -> io::Result<Self> {
        out.write_all(BYTE_ORDER_MARK.as_bytes())?;
        // Every cell is quoted, so that Excel set to semicolons cannot find the start of a formula inside one.
        let mut dialect = csv::WriterBuilder::new();
        let mut sheet =
            Self(dialect.terminator(csv::Terminator::CRLF).quote_style(csv::QuoteStyle::Always).from_writer(out));
        sheet.row(header).map(|()| sheet)
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        self.0.write_record(cells.into_iter().map(|cell| guard_formula(cell.as_ref()).into_owned())).map_err(into_io)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Keeps the kind of an I/O error, by which a closed pipe or a full disk is known.
fn into_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        other => io::Error::other(format!("{other:?}")),
    }
}

fn choice_column(letter: Letter) -> String {
    format!("choice_{letter}").to_lowercase()
}
