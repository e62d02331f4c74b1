//! What a reviewer needs from an adapted item's provenance, copied to columns that can be read in a spreadsheet.

use emic_core::item::Item;
use emic_core::provenance::Provenance;
use emic_core::text::name_key;
use serde::Deserialize;

use super::row::ItemRow;
use crate::table::text_of;

#[derive(Deserialize)]
struct Adapted {
    seed: Seed,
    english: Option<String>,
}

#[derive(Deserialize)]
struct Seed {
    prompt: String,
}

/// Each column's name and text. An item that was not adapted has none.
pub fn cells(item: &Item) -> Vec<(&'static str, String)> {
    let Some(Adapted { seed, english }) = item.provenance.as_ref().and_then(Provenance::origin::<Adapted>) else {
        return Vec::new();
    };
    english.map(|gloss| ("english_gloss", gloss)).into_iter().chain([("seed_prompt", seed.prompt)]).collect()
}

/// The copies are no part of the item. One that a person has changed is left in the row, and so goes under `meta`.
pub(super) fn take_unchanged(row: &mut ItemRow, item: &Item) {
    // Most tables have no copies, and should not pay for reading each row's provenance.
    if row.other("seedprompt").or_else(|| row.other("englishgloss")).is_none() {
        return;
    }
    for (column, text) in cells(item) {
        let key = name_key(column);
        if row.other(&key).map(text_of) == Some(text_of(&text.into())) {
            row.take_other(&key);
        }
    }
}
