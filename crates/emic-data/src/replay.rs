//! The file that a `replay/` model answers from.

use std::collections::BTreeMap;
use std::path::Path;

use emic_core::text::{quoted, whole_number};
use emic_core::{Error, Result};
use serde_json::Value;

use crate::table::{Aliases, OtherSheets, Table, TableOptions, read_unmapped, text_of};

const ID: Aliases = "id itemid sampleid exampleid idx";
const REPLY: Aliases = "reply replies response prediction completion output";

/// Each item's replies by its id, one for each turn.
pub fn read(path: &Path, options: &TableOptions) -> Result<BTreeMap<String, Vec<String>>> {
    let table = Table::open(
        path,
        &TableOptions { sheet: None, sheets: OtherSheets::WithoutFlag, no_header: false, ..options.clone() },
    )?;
    let mut replies = BTreeMap::new();
    read_unmapped(&[table], &[ID, REPLY], |_, _, row| {
        let id = row.text("id").as_deref().map(whole_number).unwrap_or_default();
        let turns = match row.cell("reply") {
            Some(Value::Array(turns)) => turns.iter().map(text_of).collect(),
            reply => reply.into_iter().map(text_of).collect(),
        };
        if id.is_empty() || replies.insert(id.clone(), turns).is_some() {
            return Err(Error::new(format!("the id {} is empty or a duplicate", quoted(&id)))
                .hint("keep one reply for each item"));
        }
        Ok(())
    })?;
    if replies.is_empty() {
        return Err(Error::new("it holds no replies").at(path.display()).hint("a replay has rows of id and reply"));
    }
    Ok(replies)
}
