//! Excel and OpenDocument workbooks.

use std::collections::BTreeMap;

use calamine::{Data, Dimensions, Range, Reader, Sheets};
use emic_core::text::{quoted, quoted_list};
use emic_core::{Error, Result};

use super::expansion::{self, unreadable};
use super::grid::{self, GridRow, HEADER_REACH};
use super::number_formats::{self, Shown};
use super::{Header, OtherSheets, Visit};

/// How a workbook's numbers and dates are read.
#[derive(Clone, Copy)]
pub enum Numbers {
    /// As the sheet shows them, such as 7% or 02134, since they are text that people read.
    AsShown,
    /// Whole, and dates in ISO form, since they are weights or times.
    Exact,
}

/// The sheets that may be the table: the one that was named, else all that hold something.
pub struct Workbook(Vec<Sheet>);

struct Sheet {
    name: String,
    range: Range<Data>,
    /// `None` for a kind of workbook whose formats cannot be read.
    shown: Option<Shown>,
    /// A fault here matters only if this sheet is the one that is read.
    merged: Result<Merged>,
}

impl Workbook {
    pub fn open(bytes: &[u8], wanted: Option<&str>) -> Result<Self> {
        let file = expansion::unpack(bytes)?;
        let mut workbook = expansion::open_measured(&file)?;
        let (names, mut sheets) = (workbook.sheet_names(), Vec::new());
        for name in names.iter().filter(|name| wanted.is_none_or(|wanted| wanted.eq_ignore_ascii_case(name))) {
            let range = workbook.worksheet_range(name).map_err(unreadable)?;
            let regions = match &mut workbook {
                Sheets::Xlsx(xlsx) => xlsx.merge_cells_by_sheet_name(name).map_err(calamine::Error::from),
                Sheets::Xls(xls) => xls.merge_cells_by_sheet_name(name).map_err(calamine::Error::from),
                Sheets::Xlsb(_) | Sheets::Ods(_) => Ok(Vec::new()),
            };
            let shown = match &mut workbook {
                Sheets::Xlsx(xlsx) => Some(number_formats::of_xlsx(xlsx, name)),
                Sheets::Ods(_) => Some(number_formats::of_ods(&file, name)),
                Sheets::Xls(_) | Sheets::Xlsb(_) => None,
            };
            let merged = regions.map_err(unreadable).and_then(|regions| Merged::of(&regions, &range));
            if lines(&range, None, &Merged::default()).next().is_some() {
                sheets.push(Sheet { name: name.clone(), range, shown, merged });
            }
        }
        match wanted.filter(|_| sheets.is_empty()) {
            Some(wanted) => Err(Error::new(format!("it has no sheet {} with data", quoted(wanted)))
                .hint(format!("its sheets are {}", quoted_list(&names)))),
            None => Ok(Self(sheets)),
        }
    }

    /// Reads the sheet whose header is best known.
    pub fn rows(&self, header: Header, numbers: Numbers, sheets: OtherSheets, visit: Visit) -> Result<Option<String>> {
        let score = |sheet: &Sheet| {
            let Header::Recognised(recognise) = header else { return 0 };
            let top =
                lines(&sheet.range, None, &Merged::default()).take(HEADER_REACH).map(|row| recognise(&row.cells)).max();
            top.unwrap_or(0)
        };
        let scored: Vec<_> = self.0.iter().map(|sheet| (score(sheet), sheet)).collect();
        let Some(&(best, sheet)) = scored.iter().rev().max_by_key(|(known, _)| *known) else { return Ok(None) };
        let as_shown = matches!(numbers, Numbers::AsShown);
        let merged = sheet.merged.as_ref().map_err(Error::clone)?;
        grid::rows(lines(&sheet.range, sheet.shown.as_ref().filter(|_| as_shown), merged), header, visit)?;
        // With no header known anywhere, any sheet may be the one that was meant.
        let is_open = sheets == OtherSheets::Any || best == 0;
        let rivals = scored.iter().filter(|(known, other)| (*known > 0 || is_open) && other.name != sheet.name);
        let others: Vec<_> = rivals.map(|(_, other)| &other.name).collect();
        let name = quoted(&sheet.name);
        let remedy = if sheets == OtherSheets::WithoutFlag {
            "save another as a file of its own to use it"
        } else {
            "choose with --sheet"
        };
        let passed_over =
            (!others.is_empty()).then(|| format!("read the sheet {name}, and not {}; {remedy}", quoted_list(&others)));
        let has_numbers = || {
            sheet.range.used_cells().any(|(.., cell)| matches!(cell, Data::Float(_) | Data::Int(_) | Data::DateTime(_)))
        };
        let unformatted = (as_shown && sheet.shown.is_none() && has_numbers()).then(|| {
            "its numbers are read without their formats, so 7% is 0.07; save it as xlsx to keep them".to_owned()
        });
        Ok(passed_over.into_iter().chain(unformatted).reduce(|first, second| format!("{first}; {second}")))
    }
}

/// Cells that are merged down several rows, by their column and first row: the last row.
#[derive(Default)]
struct Merged(BTreeMap<(u32, u32), u32>);

impl Merged {
    fn of(regions: &[Dimensions], range: &Range<Data>) -> Result<Self> {
        let down = |region: &Dimensions| {
            let ((top, column), bottom) = (region.start, region.end.0.min(range.end()?.0));
            (bottom > top).then_some(((column, top), bottom))
        };
        let merged = Self(regions.iter().filter_map(down).collect());
        let length = |place| range.get_value(place).map_or(0, |cell| exact(cell).len());
        expansion::check_copies(merged.0.iter().map(|(&(column, top), bottom)| (bottom - top, length((top, column)))))?;
        Ok(merged)
    }

    /// The row whose cell shows at this place.
    fn top(&self, row: u32, column: u32) -> u32 {
        let above = self.0.range((column, 0)..(column, row)).next_back();
        above.filter(|&(_, &bottom)| row <= bottom).map_or(row, |(&(_, top), _)| top)
    }
}

/// The rows that hold something besides the rest of a merged cell.
fn lines(range: &Range<Data>, shown: Option<&Shown>, merged: &Merged) -> impl Iterator<Item = GridRow> {
    let (top, left) = range.start().unwrap_or_default();
    let text =
        move |place| shown.and_then(|shown| shown.get(&place).cloned()).or_else(|| range.get_value(place).map(exact));
    (top..).zip(range.rows()).filter_map(move |(row, cells)| {
        let broken = cells.iter().find(|cell| matches!(cell, Data::Error(_)));
        let fault = broken
            .map(|cell| Error::new(format!("a cell holds the error {cell}")).hint("correct its formula, or clear it"));
        let cells = (left..).take(cells.len()).map(|column| text((row, column)).unwrap_or_default()).collect();
        let mut line = GridRow { number: row as usize + 1, cells, fault };
        if line.width() == 0 {
            return None;
        }
        for (column, cell) in (left..).zip(&mut line.cells).filter(|(_, cell)| cell.is_empty()) {
            *cell = text((merged.top(row, column), column)).unwrap_or_default();
        }
        Some(line)
    })
}

/// A cell's value as text, with dates in ISO form.
fn exact(cell: &Data) -> String {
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
