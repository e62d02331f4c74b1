//! Any file of records (JSON, JSON Lines, CSV, TSV, Parquet, a workbook, or lines of text) as rows of named cells.
//!
//! [`Table`] picks the file's format, and each format's module yields cells. `grid` finds the header of those that have
//! one. A [`Schema`] says which column holds which field, and [`RowReader`] joins the two for every kind of table.

mod address;
mod columns;
mod content;
mod delimited;
mod expansion;
mod fields;
mod grid;
mod json;
mod nested;
mod number_formats;
mod parquet;
mod reader;
#[cfg(test)]
mod tests;
mod window;
mod workbook;

use std::fmt;
use std::io::BufRead;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, Once, OnceLock, PoisonError};

use emic_core::digest::Digest;
use emic_core::model::Downloads;
use emic_core::options::python_literal;
use emic_core::text::fold;
use emic_core::words::truth;
use emic_core::{Error, ErrorKind, Result};
use encoding_rs::Encoding;
use serde_json::{Map, Value};

pub use self::address::{is_address, without_secrets};
pub(crate) use self::columns::{FieldSpec, MapRule};
pub use self::columns::{Layout, Mapping, Schema};
use self::content::{Content, Text};
pub(crate) use self::delimited::guard_formula;
pub use self::fields::{Aliases, Fields, columns, read_unmapped};
pub(crate) use self::nested::unwrapped;
pub(crate) use self::reader::BadRows;
pub use self::reader::{RowReader, TableRow};
pub use self::workbook::Numbers;
use self::workbook::Workbook;
use crate::files;
use crate::sets::{Narrowing, SetFile};

/// As much as a provider may send in one reply.
const LARGEST_ROW: usize = 16 << 20;

fn row_too_large() -> Error {
    Error::new("it is over the limit of 16 MiB for a row")
        .of_kind(ErrorKind::Oversized)
        .hint("shorten it, or look for a quote that never closes")
}

/// Where a row is, as its file's usual editor would number it.
#[derive(Debug, Clone, Copy, serde::Serialize, serde::Deserialize)]
pub enum Place {
    Line(usize),
    Row(usize),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(f, "line {number}"),
            Self::Row(number) => write!(f, "row {number}"),
        }
    }
}

pub type Cells = Map<String, Value>;

/// Takes each row, or why it could not be read. An error ends the reading.
type Visit<'a> = &'a mut dyn FnMut(Place, Result<Cells>) -> Result<()>;

/// How many of these column names the reader knows, or 0 if it lacks one that it needs.
/// This is how the header is told from a title above it.
type Recognise<'a> = &'a dyn Fn(&[String]) -> usize;

/// Where a grid's columns get their names.
#[derive(Clone, Copy)]
enum Header<'a> {
    Recognised(Recognise<'a>),
    Absent,
}

/// As many as a spreadsheet has.
const MOST_COLUMNS: usize = 16_384;

fn too_wide() -> Error {
    let error = Error::new("it is over the limit of 16,384 columns");
    error.of_kind(ErrorKind::Oversized).hint("put each record on a row of its own")
}

/// Short of the JSON parser's 128, since a record is stored some levels down in a run's files, and must read back.
const DEEPEST: usize = 100;

fn too_deep() -> Error {
    Error::new(format!("it is nested past the limit of {DEEPEST} levels"))
        .hint("flatten it, or leave out the deep field")
}

/// What the user has said of how a file is laid out, and of which parts of a set they mean.
#[derive(Default, Clone)]
pub struct TableOptions {
    pub encoding: Option<&'static Encoding>,
    pub sheet: Option<String>,
    /// The first row is data, and the columns are named `1`, `2` and so on.
    pub no_header: bool,
    pub sheets: OtherSheets,
    pub narrowing: Narrowing,
    pub downloads: Option<Downloads>,
    /// Is told what was passed over, such as a workbook's other sheets.
    pub notes: Option<fn(String)>,
}

/// What a note says of the sheets that were not read.
#[derive(Default, Clone, Copy, PartialEq)]
pub enum OtherSheets {
    /// It names those whose header would do.
    #[default]
    ByHeader,
    /// Any sheet could be read, so it names them all.
    Any,
    /// As `ByHeader`, where `--sheet` is about another file.
    WithoutFlag,
}

pub struct Table {
    /// What to call it in a message.
    pub name: String,
    pub of_set: Option<SetFile>,
    extension: String,
    content: Content,
    options: TableOptions,
    /// These are found when it is first read, and kept for the next pass.
    workbook: OnceLock<Result<Workbook>>,
    overlong_line: OnceLock<Result<Option<usize>>>,
    /// The note of the latest pass. Another schema may pick another sheet.
    passed_over: Mutex<Option<String>>,
    told: Once,
}

impl Table {
    /// The file at a path, or those that an address stands for, which are downloaded if need be.
    pub fn open_all(path: &Path, options: &TableOptions) -> Result<Vec<Self>> {
        if !is_address(path) {
            return Ok(vec![Self::open(path, options)?]);
        }
        address::resolve(path, &options.narrowing)?.into_iter().map(|remote| Self::fetch(remote, options)).collect()
    }

    /// For a reader that takes one file.
    pub fn open(path: &Path, options: &TableOptions) -> Result<Self> {
        if !is_address(path) {
            return Ok(Self::new(path.display().to_string(), path, Content::at(path)?, options));
        }
        let [remote] = <[_; 1]>::try_from(address::resolve(path, &options.narrowing)?).map_err(|all| {
            Error::new(format!("{} is {} files, and one is read here", path.display(), all.len()))
                .hint("name a part, as in set:NAME/PART; `emic sets --json` lists them")
        })?;
        Self::fetch(remote, options)
    }

    fn fetch(address::Remote { name, download, of_set }: address::Remote, options: &TableOptions) -> Result<Self> {
        let path = download.fetch(&options.downloads.clone().unwrap_or_else(|| Arc::new(|_| {})))?;
        // The flags for reading files are for the user's own.
        let options = if of_set.is_some() { &TableOptions::default() } else { options };
        Ok(Self { of_set, ..Self::new(name, &path, Content::at(&path)?, options) })
    }

    pub fn from_bytes(name: String, bytes: Vec<u8>, options: &TableOptions) -> Self {
        Self::new(name.clone(), Path::new(&name), Content::Bytes(bytes), options)
    }

    fn new(name: String, path: &Path, content: Content, options: &TableOptions) -> Self {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let (workbook, overlong_line) = Default::default();
        Self {
            name,
            of_set: None,
            extension,
            content,
            options: options.clone(),
            workbook,
            overlong_line,
            passed_over: Mutex::default(),
            told: Once::new(),
        }
    }

    fn passed_over(&self) -> MutexGuard<'_, Option<String>> {
        self.passed_over.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says what the latest pass left unread, and only once. A pass that finds out what kind of table it is may not be the one that counts.
    pub fn tell(&self) {
        let note = self.passed_over().take();
        if let Some((listener, note)) = self.options.notes.zip(note) {
            self.told.call_once(|| listener(format!("{}: {note}", self.name)));
        }
    }

    pub fn digest(&self) -> Result<Digest> {
        let sum = files::sha256(self.content.open()?).map_err(content::unreadable)?;
        Digest::try_from(sum[..32].to_owned()).map_err(Error::new)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.content.whole().is_ok_and(|bytes| bytes.trim_ascii().is_empty())
    }

    /// Visits every row that is not empty, and keeps a note on anything that was passed over.
    fn rows(&self, recognise: Recognise, numbers: Numbers, visit: Visit) -> Result<()> {
        let note = self.rows_as_stored(recognise, numbers, &mut |place, mut cells| {
            self.of_set.zip(cells.as_mut().ok()).into_iter().for_each(|(file, cells)| file.set.add_cells(cells));
            visit(place, cells)
        })?;
        *self.passed_over() = note;
        Ok(())
    }

    /// Picks the format. A row that is only a string has the one cell `prompt`.
    fn rows_as_stored(&self, recognise: Recognise, numbers: Numbers, visit: Visit) -> Result<Option<String>> {
        let header = if self.options.no_header { Header::Absent } else { Header::Recognised(recognise) };
        let Self { extension, content, options, .. } = self;
        let extension = extension.as_str();
        if matches!(extension, "xlsx" | "xlsm" | "xls" | "ods") || content.starts_with(b"PK\x03\x04")? {
            let workbook = self.workbook.get_or_init(|| Workbook::open(&content.whole()?, options.sheet.as_deref()));
            return workbook.as_ref().map_err(Error::clone)?.rows(header, numbers, options.sheets, visit);
        }
        if matches!(extension, "parquet" | "pq") || content.starts_with(parquet::MARK)? {
            return parquet::rows(content, visit).map(|()| None);
        }
        if matches!(extension, "arrow" | "yaml" | "yml" | "xml" | "html" | "pdf" | "gz") {
            return Err(Error::new(format!("emic does not read .{extension} files"))
                .hint("save it as JSON Lines, JSON, CSV, TSV, Parquet, xlsx or text"));
        }
        let text = Text { content, encoding: options.encoding };
        let overlong = self.overlong_line.get_or_init(|| text.check()).clone()?;
        let is_delimited = matches!(extension, "csv" | "tsv" | "tab");
        if matches!(extension, "json" | "jsonl" | "ndjson") || !is_delimited && json::opens(text)? {
            return json::rows(text, recognise, visit);
        }
        if let Some(number) = overlong {
            return Err(row_too_large().at(Place::Line(number)));
        }
        if is_delimited || delimited::is_table(text, header) {
            return delimited::rows(text, header, visit);
        }
        let mut number = 0;
        for line in text.open()?.lines() {
            for line in line.map_err(content::unreadable)?.split('\r') {
                number += 1;
                if !line.trim().is_empty() {
                    visit(Place::Line(number), Ok(lone_prompt(line)))?;
                }
            }
        }
        Ok(None)
    }
}

fn lone_prompt(text: &str) -> Cells {
    Cells::from_iter([("prompt".to_owned(), text.into())])
}

/// Whether a cell holds nothing.
pub fn is_blank(cell: &Value) -> bool {
    match cell {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(values) => values.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        _ => false,
    }
}

/// A cell as trimmed text with plain line breaks.
pub fn text_of(cell: &Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::String(text) if text.contains('\r') => text.trim().replace("\r\n", "\n"),
        Value::String(text) => text.trim().to_owned(),
        other => other.to_string(),
    }
}

/// A cell that holds JSON as text, as a table must, parsed. Any other cell stays as it is.
pub(crate) fn unpacked(cell: Value) -> Value {
    let packed = cell.as_str().map(str::trim).filter(|text| text.starts_with(['{', '[']));
    packed.and_then(|text| serde_json::from_str(text).ok()).unwrap_or(cell)
}

/// As [`unpacked`], for a cell that is known to hold a structure, which a data frame writes in Python's way.
pub(crate) fn structure(cell: &Value) -> Value {
    let cell = unpacked(cell.clone());
    cell.as_str().filter(|text| text.starts_with(['{', '['])).and_then(python_literal).unwrap_or(cell)
}

/// True or false as a word, or as the marks that answer sheets use.
pub fn truth_mark(text: &str) -> Option<bool> {
    truth(text).or(match fold(text).as_str() {
        "t" | "y" | "1" | "1.0" | "o" | "○" => Some(true),
        "f" | "n" | "0" | "0.0" | "x" | "×" => Some(false),
        _ => None,
    })
}
