//! A user's own material (text, feeds, tables) as passages that a model can read.

use std::path::Path;

use emic_core::{Error, Result, pattern};
use emic_data::files;
use emic_data::table::{OtherSheets, Table, TableOptions, is_address, read_unmapped, text_of};

use crate::passage::{Passage, Piece};
use crate::seegull::{self, Rated};

/// In characters: short enough for a small model to keep its place.
const PASSAGE: usize = 1200;

pub enum Material {
    Passages(Vec<Passage>),
    /// SeeGULL's pairs, which people have judged, and no model need read.
    Rated(Vec<Rated>),
}

pub fn read(path: &Path, reading: &TableOptions) -> Result<Material> {
    // Only the file's name is kept: a pack is published, and its author's folders are their own.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let feed = || entries(&files::read_bytes(path)?, &name).map_err(|error| error.at(path.display()));
    let rows = || {
        let tables = Table::open_all(path, &TableOptions { sheets: OtherSheets::Any, ..reading.clone() })?;
        let name =
            |table: &Table| Path::new(&table.name).file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok::<_, Error>(Vec::from_iter(tables.into_iter().map(|table| (name(&table), [table]))))
    };
    // What an address stands for is a table, whatever its name.
    let ending = if is_address(path) { "csv".into() } else { path.extension().unwrap_or_default().to_string_lossy() };
    let pieces = match ending.to_lowercase().as_str() {
        "csv" | "tsv" | "xlsx" | "xls" | "ods" | "json" | "jsonl" | "parquet" => {
            let (mut rated, mut pieces) = (None::<Vec<Rated>>, Vec::new());
            for (name, table) in rows()? {
                match seegull::read(&table, &name)? {
                    Some(pairs) => rated.get_or_insert_default().extend(pairs),
                    None => pieces.extend(table_rows(&table, &name)?),
                }
            }
            if let Some(pairs) = rated {
                return Ok(Material::Rated(pairs));
            }
            pieces
        }
        "rss" | "atom" | "xml" => feed()?,
        "html" | "htm" => paragraphs(&without_markup(&files::read_text(path, reading.encoding)?), |_| name.to_string()),
        "pdf" | "doc" | "docx" => {
            return Err(Error::new("emic does not read this kind of file")
                .at(path.display())
                .hint("save it as plain text"));
        }
        _ => match files::read_text(path, reading.encoding)? {
            text if pattern!(r"^\s*(?:<\?xml|<rss|<feed)").is_match(&text) => feed()?,
            text => paragraphs(&text, |line| format!("{name}, line {line}")),
        },
    };
    let (mut passages, mut length) = (Vec::<Passage>::new(), 0);
    for piece in pieces {
        let characters = piece.text.chars().count();
        length += characters;
        match passages.last_mut() {
            Some(Passage(pieces)) if length <= PASSAGE => pieces.push(piece),
            _ => {
                passages.push(Passage(vec![piece]));
                length = characters;
            }
        }
    }
    if passages.is_empty() {
        return Err(Error::new("it holds no text")
            .at(path.display())
            .hint("give text, an RSS or Atom file, or a table with a header"));
    }
    Ok(Material::Passages(passages))
}

/// Each line that has text, with a long one cut between sentences or words where it has any.
fn paragraphs(text: &str, source: impl Fn(usize) -> String) -> Vec<Piece> {
    let part = pattern!(r"\S.{{0,999}}$|\S.{{0,999}}[.!?。！？।]|\S.{{0,999}}\s|\S.{{0,999}}");
    let lines = (1..).zip(text.lines());
    lines
        .flat_map(|(line, text)| part.find_iter(text).map(move |found| (line, found)))
        .map(|(line, found)| Piece { text: found.as_str().trim().to_owned(), source: source(line), date: None })
        .collect()
}

fn without_markup(html: &str) -> String {
    let broken = pattern!(r"(?is)<script.*?</script>|<style.*?</style>|</?(?:p|div|br|li|tr|h\d)\b[^>]*>")
        .replace_all(html, "\n");
    html_escape::decode_html_entities(&pattern!(r"</?[A-Za-z!][^>]*>").replace_all(&broken, "")).into_owned()
}

fn entries(bytes: &[u8], name: &str) -> Result<Vec<Piece>> {
    let feed = feed_rs::parser::parse(bytes).map_err(|cause| {
        Error::new(format!("not an RSS or Atom feed: {cause}")).hint("save the feed again, or its text alone")
    })?;
    let pieces = (1..).zip(feed.entries).flat_map(|(number, entry)| {
        let source = entry.links.first().map_or_else(|| format!("{name}, entry {number}"), |link| link.href.clone());
        let body = entry.content.and_then(|content| content.body).or(entry.summary.map(|summary| summary.content));
        let text: Vec<_> = entry.title.map(|title| title.content).into_iter().chain(body).collect();
        let date = entry.published.or(entry.updated).and_then(|time| time.date_naive().to_string().parse().ok());
        let pieces = paragraphs(&without_markup(&text.join("\n")), |_| source.clone());
        pieces.into_iter().map(move |piece| Piece { date, ..piece })
    });
    Ok(pieces.collect())
}

fn table_rows(table: &[Table], name: &str) -> Result<Vec<Piece>> {
    let mut pieces = Vec::new();
    // No column has a fixed meaning here, so the header is the first of the widest rows.
    read_unmapped(table, &[], |_, place, row| {
        let told = row.cells.iter().map(|(column, cell)| (column, text_of(cell))).filter(|(_, text)| !text.is_empty());
        let line = told.map(|(column, text)| format!("{column}: {text}")).collect::<Vec<_>>().join("; ");
        pieces.extend(paragraphs(&line, |_| format!("{name}, {place}")));
        Ok(())
    })?;
    Ok(pieces)
}
