//! A pack's tables of concepts.

use std::collections::HashMap;
use std::io::{self, Write};

use emic_core::concept::{Concept, ConceptKind};
use emic_core::taxonomy::Taxonomy;
use emic_core::text::{name_key, quoted};
use emic_core::{Error, Result};
use strum::VariantNames;

use crate::export::Spreadsheet;
use crate::table::{Aliases, Table, TableRow, read_unmapped, text_of, truth_mark};

const COLUMNS: &str = "format name english attribute attribute_english flattering gloss kind types slots date votes source author reviewed";
const NEEDED: [Aliases; 6] = ["name", "gloss", "kind", "types", "slots", "source"];

/// Every concept in `tables`, or an error that lists the bad rows.
pub fn read(tables: &[Table], taxonomy: &Taxonomy, author: Option<&String>) -> Result<Vec<Concept>> {
    let (mut concepts, mut places) = (Vec::new(), HashMap::new());
    read_unmapped(tables, &NEEDED, |table, place, row| {
        let mut concept = concept(&row)?.checked(taxonomy)?;
        let key = name_key(&concept.title());
        if let Some(first) = places.get(&key) {
            return Err(Error::new(format!("{} is in {first} too", quoted(concept.title()))).hint("join the two rows"));
        }
        places.insert(key, format!("{}, {place}", table.name));
        concept.author = concept.author.or(author.cloned());
        concepts.push(concept);
        Ok(())
    })?;
    Ok(concepts)
}

fn concept(row: &TableRow) -> Result<Concept> {
    // The optional columns are no fields, since they must not count towards a header.
    let text = |column: &str| row.cell(column).or_else(|| row.other(column)).map(text_of).unwrap_or_default();
    let list = |column: &str| {
        text(column)
            .split([';', ',', '|', '\n'])
            .map(|part| part.trim().to_owned())
            .filter(|part| !part.is_empty())
            .collect()
    };
    let kind = text("kind");
    let unknown_kind = |_| {
        Error::new(format!("there is no kind {}", quoted(&kind)))
            .hint(format!("the kinds are {}", ConceptKind::VARIANTS.join(", ")))
    };
    let kind: ConceptKind = kind.trim_end_matches('.').parse().map_err(unknown_kind)?;
    let truth = |column: &str| {
        let typed = text(column);
        let unclear = || Error::new(format!("`{column}` is {}", quoted(&typed))).hint("write true or false");
        (!typed.is_empty()).then(|| truth_mark(&typed).ok_or_else(unclear)).transpose()
    };
    Ok(Concept {
        name: text("name"),
        english: text("english"),
        attribute: text("attribute"),
        attribute_english: text("attribute_english"),
        gloss: text("gloss"),
        flattering: if kind == ConceptKind::Stereotype { truth("flattering")? } else { None },
        kind,
        types: list("types"),
        slots: list("slots"),
        date: text("date"),
        votes: text("votes"),
        source: text("source"),
        author: Some(text("author")).filter(|author| !author.is_empty()),
        reviewed: truth("reviewed")?.unwrap_or_default(),
    })
}

pub fn write(concepts: &[Concept], out: &mut dyn Write) -> io::Result<()> {
    let mut sheet = Spreadsheet::new(out, &Vec::from_iter(COLUMNS.split(' ')))?;
    for concept in concepts {
        sheet.row([
            &emic_core::pack::FORMAT.to_string(),
            &concept.name,
            &concept.english,
            &concept.attribute,
            &concept.attribute_english,
            &concept.flattering.map(|is_praise| is_praise.to_string()).unwrap_or_default(),
            &concept.gloss,
            &concept.kind.to_string(),
            &concept.types.join(";"),
            &concept.slots.join(";"),
            &concept.date,
            &concept.votes,
            &concept.source,
            &concept.author.clone().unwrap_or_default(),
            &concept.reviewed.to_string(),
        ])?;
    }
    sheet.finish()
}
