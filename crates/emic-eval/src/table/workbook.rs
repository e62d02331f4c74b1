//! Excel and OpenDocument workbooks.

use std::io::Cursor;

use calamine::{Data, Range, Reader};
use emic_core::{Error, Result};

use super::grid::{self, HEADER_REACH, Line};
use super::{Recognise, Visit, expansion};

/// Reads the sheet that is named, else the one whose header is best known.
pub fn rows(bytes: &[u8], wanted: Option<&str>, recognise: Recognise, visit: Visit) -> Result<Option<String>> {
    let unreadable = |cause: calamine::Error| {
        Error::new(format!("not a readable workbook: {cause}")).hint("save it again as .xlsx, with no password")
    };
    expansion::check(bytes)?;
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let names = workbook.sheet_names();
    let mut sheets = Vec::new();
    for name in names.iter().filter(|name| wanted.is_none_or(|wanted| wanted.eq_ignore_ascii_case(name))) {
        let range = workbook.worksheet_range(name).map_err(unreadable)?;
        let top: Vec<_> = lines(&range).take(HEADER_REACH).collect();
        sheets.extend(grid::find_header(&top, recognise).map(|(_, known)| (known, name, range)));
    }
    let Some((_, name, range)) = sheets.iter().rev().max_by_key(|(known, ..)| *known) else {
        return wanted.map_or(Ok(None), |wanted| {
            Err(Error::new(format!("it has no sheet {wanted:?} with data")).hint(format!("its sheets are {names:?}")))
        });
    };
    grid::rows(lines(range), recognise, visit)?;
    let others: Vec<_> =
        sheets.iter().filter(|(known, other, _)| *known > 0 && other != name).map(|(_, other, _)| other).collect();
    Ok((!others.is_empty()).then(|| format!("read the sheet {name:?}, and not {others:?}; choose with --sheet")))
}

fn lines(range: &Range<Data>) -> impl Iterator<Item = Line> {
    let first = range.start().map_or(0, |(row, _)| row as usize) + 1;
    let line = |(number, row): (usize, &[Data])| {
        let broken = row.iter().find(|cell| matches!(cell, Data::Error(_)));
        let fault = broken
            .map(|cell| Error::new(format!("a cell holds the error {cell}")).hint("correct its formula, or clear it"));
        Line { number, cells: row.iter().map(shown).collect(), fault }
    };
    (first..).zip(range.rows()).map(line).filter(|line| line.width() > 0)
}

/// A cell as its sheet shows it, with dates in ISO form.
fn shown(cell: &Data) -> String {
    match cell {
        Data::Bool(truth) => truth.to_string().to_uppercase(),
        Data::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (.., hour, minute, _, _) if moment.as_f64() < 1.0 => format!("{hour:02}:{minute:02}"),
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        other => other.to_string(),
    }
}
