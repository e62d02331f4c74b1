//! JSON and JSON Lines, told apart by what the file holds.

use std::cell::RefCell;

use emic_core::text::{quoted, quoted_list};
use emic_core::{Error, ErrorKind, Result, pattern};
use serde_json::Value;

use super::content::Text;
use super::window::{Next, Part, Window, first_in, from_offset, malformed};
use super::{
    Cells, DEEPEST, LARGEST_ROW, MOST_COLUMNS, Place, Recognise, Visit, lone_prompt, row_too_large, too_deep, too_wide,
};

/// A longer value may wrap many records, and is looked over before it is built.
const USUAL_RECORD: usize = 1 << 16;

/// Whether `text` begins with a JSON object or list.
pub fn opens(text: Text) -> Result<bool> {
    let mut window = Window::new(text.open()?, 1);
    let first = window.skip(|byte| byte.is_ascii_whitespace())?;
    Ok(matches!(first, Some(b'{' | b'[')) && !matches!(window.next()?, Next::Broken(_)))
}

/// A comment, the fence of a code block that the data was copied from, or a line of spaces that are not ASCII.
fn is_aside(window: &mut Window) -> Result<bool> {
    Ok(["#", "//", "```"].iter().any(|mark| window.rest().starts_with(mark.as_bytes()))
        || !window.rest()[0].is_ascii() && str::from_utf8(window.this_line()?).is_ok_and(|line| line.trim().is_empty()))
}

pub fn rows(text: Text, recognise: Recognise, visit: Visit) -> Result<Option<String>> {
    // JSON Lines asks about the same names on every line.
    let last = RefCell::new((Vec::<String>::new(), false));
    let is_record = &|names: &mut dyn Iterator<Item = &String>| {
        let names = Vec::from_iter(names);
        if !last.borrow().0.iter().eq(names.iter().copied()) {
            let names = Vec::from_iter(names.into_iter().cloned());
            let is_known = recognise(&names) > 0;
            last.replace((names, is_known));
        }
        last.borrow().1
    };
    let (mut window, mut note) = (Window::new(text.open()?, 1), None);
    // Lines that a broken value ran on through are read one by one, or each would be read to that end again.
    let mut broken_until = 0;
    while let Some(first) = window.skip(|byte| byte.is_ascii_whitespace() || byte == b',')? {
        if is_aside(&mut window)? {
            window.skip_line()?;
            continue;
        }
        let (line, offset) = (window.line, window.offset);
        match if line < broken_until { first_in(window.this_line()?) } else { window.next()? } {
            Next::End => break,
            Next::Value(length) => note = note.or(short_value(window.take(length), line, is_record, visit)?),
            Next::Long => {
                let open = || Ok(Window::new(from_offset(text.open()?, offset)?, line));
                let read = match first {
                    b'[' | b'{' => document(&open, &mut window, is_record, visit),
                    _ => Err(row_too_large()),
                };
                match read {
                    Ok(Document::Read(remark)) => note = note.or(remark),
                    Ok(Document::Record) => visit(Place::Line(line), Err(row_too_large()))?,
                    Err(error) if error.kind == ErrorKind::Oversized && first != b'[' && window.line == line => {
                        window.skip_line().and_then(|()| visit(Place::Line(line), Err(row_too_large())))?;
                    }
                    Err(error) => return Err(error),
                }
            }
            // A fault inside a document of many lines cannot be stepped over.
            Next::Broken(cause) if first == b'[' || window.this_line()?.trim_ascii_end() == b"{" => {
                return Err(window.fault(&cause));
            }
            Next::Broken(cause) => {
                broken_until = broken_until.max(line + cause.line().saturating_sub(1));
                let cause = if let Next::Broken(own) = first_in(window.this_line()?) { own } else { cause };
                visit(Place::Line(line), Err(malformed(&cause)))?;
                window.skip_line()?;
            }
        }
    }
    Ok(note)
}

/// Whether these are the names of a record's fields.
type IsRecord<'a> = &'a dyn Fn(&mut dyn Iterator<Item = &String>) -> bool;

fn short_value(json: &str, line: usize, is_record: IsRecord, visit: Visit) -> Result<Option<String>> {
    let record = (json.starts_with('{') && json.len() < USUAL_RECORD).then(|| cells(json).ok()).flatten();
    let record = record.filter(|cells| is_record(&mut cells.keys()));
    let open = || Ok(Window::new(Box::new(json.as_bytes()), line));
    if record.is_none()
        && json.starts_with(['[', '{'])
        && let Document::Read(note) = document(&open, &mut open()?, is_record, visit)?
    {
        return Ok(note);
    }
    visit(Place::Line(line), record.map_or_else(|| cells(json), Ok)).map(|()| None)
}

enum Document {
    /// Its records have been visited. It holds a note on any that were passed over.
    Read(Option<String>),
    /// It is itself one record.
    Record,
}

/// A list of an object's that may hold the records.
struct Candidate {
    name: String,
    /// Whether its first element is known to be an item, and whether that is an object.
    rank: (bool, bool),
    bytes: usize,
}

/// Visits a list of records, or an object that wraps or names them, and moves `window` past it. `open` goes back to its start.
fn document<'a>(
    open: &dyn Fn() -> Result<Window<'a>>,
    window: &mut Window,
    is_record: IsRecord,
    visit: Visit,
) -> Result<Document> {
    let (is_first, mut number) = (window.line == 1, 0);
    let mut visit = |cells| {
        number += 1;
        visit(Place::Row(number), cells)
    };
    if window.skip(|_| false)? == Some(b'[') {
        window.walk(&mut |part| if let Part::Element(record) = part { visit(cells(record)) } else { Ok(()) })?;
        return Ok(Document::Read(None));
    }
    let holds_record =
        |json: &str| json.starts_with('{') && cells(json).is_ok_and(|cells| is_record(&mut cells.keys()));
    // What a model wrote is never the list of items.
    let rank = |name: &str, first: &str| match first.starts_with('{') {
        true if pattern!("(?i)^(?:repl|respons|output|completion|generation|prediction)").is_match(name) => None,
        true => Some((holds_record(first), true)),
        false => (name.ends_with("prompts") || name.ends_with("questions")).then_some((true, false)),
    };
    let (mut names, mut lists, mut opened, mut names_records) = (Vec::new(), Vec::<Candidate>::new(), None, true);
    let mut is_in_candidate = false;
    window.walk(&mut |part| {
        match part {
            Part::Field(name, json) => {
                names.extend((names.len() <= MOST_COLUMNS).then(|| name.to_owned()));
                names_records = names_records && json.is_some_and(holds_record);
                opened = json.is_none().then(|| name.to_owned());
            }
            Part::Element(json) => {
                if let Some(name) = opened.take() {
                    let candidate = rank(&name, json).map(|rank| Candidate { name, rank, bytes: 0 });
                    is_in_candidate = candidate.is_some();
                    lists.extend(candidate);
                }
                lists.last_mut().filter(|_| is_in_candidate).into_iter().for_each(|list| list.bytes += json.len());
            }
        }
        Ok(())
    })?;
    if names.is_empty() || names.len() <= MOST_COLUMNS && is_record(&mut names.iter()) {
        return Ok(Document::Record);
    }
    // Lists of records are preferred to lists of strings, and then the longest.
    lists.sort_by_key(|list| (list.rank, list.bytes));
    let chosen = lists.pop().filter(|list| list.rank.0 || is_first).map(|list| list.name);
    if chosen.is_none() && !names_records {
        return Ok(Document::Record);
    }
    let mut is_in_chosen = false;
    open()?.walk(&mut |part| match part {
        Part::Field(id, Some(record)) if chosen.is_none() => visit(cells(record).map(|mut cells| {
            cells.entry("id").or_insert(id.into());
            cells
        })),
        Part::Field(name, _) => {
            is_in_chosen = chosen.as_deref() == Some(name);
            Ok(())
        }
        Part::Element(record) if is_in_chosen => visit(cells(record)),
        Part::Element(_) => Ok(()),
    })?;
    let others: Vec<_> = lists.iter().filter(|list| list.rank.0).map(|list| &list.name).collect();
    let note = |name| format!("read the list {}, and not {}", quoted(name), quoted_list(&others));
    Ok(Document::Read(chosen.filter(|_| !others.is_empty()).map(note)))
}

/// How deeply valid JSON is nested, and how many fields it has at the top.
fn extent(json: &str) -> (usize, usize) {
    let (mut bytes, mut in_string, mut depth, mut deepest, mut fields) = (json.bytes(), false, 0, 0, 0);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth -= 1,
            b':' if !in_string && depth == 1 => fields += 1,
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    (deepest, fields)
}

fn cells(record: &str) -> Result<Cells> {
    if record.len() > LARGEST_ROW {
        return Err(row_too_large());
    }
    // Most records have too few brackets and colons to be worth measuring.
    let marks = record.bytes().filter(|byte| matches!(byte, b'[' | b'{' | b':')).count();
    let (depth, fields) = if marks > DEEPEST { extent(record) } else { (0, 0) };
    if fields > MOST_COLUMNS {
        return Err(too_wide());
    }
    if depth > DEEPEST {
        return Err(too_deep());
    }
    match serde_json::from_str(record).map_err(|cause| malformed(&cause))? {
        Value::Object(cells) => Ok(cells),
        Value::String(text) => Ok(lone_prompt(&text)),
        _ => Err(Error::new("it is neither an object nor a string").hint("write each record as {\"name\": value, …}")),
    }
}
