//! `--by`: slicing results by the user's own columns.

use std::collections::{BTreeSet, HashSet};

use emic_core::item::Item;
use emic_core::text::{column_key, quoted, quoted_list, thousands};
use emic_core::{Error, Result};

use super::facets::{Facet, MOST_COLUMNS};

/// Of one column. With more it is an id or a text, and its slices would swamp the summary.
pub(crate) const MOST_VALUES: usize = 1000;
const MOST_LISTED: usize = 40;

/// The facets for `names`. Results are sliced by the built-in ones unasked.
pub fn named(names: &[String]) -> Result<Vec<Facet>> {
    let mut seen = HashSet::new();
    let own =
        Vec::from_iter(names.iter().filter(|name| Facet::built_in(name).is_none() && seen.insert(column_key(name))));
    if own.len() > MOST_COLUMNS {
        return Err(
            Error::new(format!("--by takes at most {MOST_COLUMNS} columns")).hint("make a second report for the rest")
        );
    }
    // A few names, once for a report.
    Ok((0..).zip(own).map(|(at, name)| Facet::Column(at, name.trim().to_owned().leak())).collect())
}

/// What items have in some columns.
pub struct Survey<'c> {
    columns: Vec<(&'c Facet, HashSet<String>)>,
    names: BTreeSet<String>,
}

impl<'c> Survey<'c> {
    pub fn new(columns: &'c [Facet]) -> Self {
        Self { columns: columns.iter().map(|column| (column, HashSet::new())).collect(), names: BTreeSet::new() }
    }

    pub fn see(&mut self, item: &Item) {
        for (column, values) in self.columns.iter_mut().filter(|(_, values)| values.len() <= MOST_VALUES) {
            values.extend(column.of(item).map(String::from));
            let room = if values.is_empty() { MOST_LISTED.saturating_sub(self.names.len()) } else { 0 };
            self.names.extend(item.meta.keys().take(room).cloned());
        }
    }

    pub fn check(&self) -> Result<()> {
        self.columns.iter().try_for_each(|(column, values)| {
            let name = quoted(column.to_string());
            match values.len() {
                0 if self.names.is_empty() => {
                    Err(Error::new(format!("--by names {name}, and the items have no columns of their own"))
                        .hint("add the column to the data set"))
                }
                0 => Err(Error::new(format!("--by names {name}, which no item has"))
                    .hint(format!("their own columns are {}", quoted_list(&self.names)))),
                1..=MOST_VALUES => Ok(()),
                _ => Err(Error::new(format!("the column {name} has over {} values", thousands(MOST_VALUES as u64)))
                    .hint("slice by a column that groups the items")),
            }
        })
    }
}
