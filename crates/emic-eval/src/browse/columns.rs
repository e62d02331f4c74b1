//! Finding results by the user's own columns. They stay out of a result's class, which an id would make its alone.

use std::collections::BTreeMap;

use emic_core::item::Item;
use emic_core::text::{column_key, fold};

use crate::summary::columns::MOST_VALUES;
use crate::summary::facets::{META, label_in};

const MOST_NAMES: usize = 100;
/// Of a value, in characters.
const LONGEST: usize = 120;

/// For each value, the numbers of the results that have it, in order.
pub type Values = BTreeMap<String, Vec<u32>>;

/// By name. A column of ids or of prose keeps only its name.
#[derive(Default)]
pub struct Columns(pub BTreeMap<String, Option<Values>>);

impl Columns {
    fn add(&mut self, name: &str, value: Option<String>, results: impl IntoIterator<Item = u32>) {
        let column = self.0.entry(name.to_owned()).or_insert_with(|| Some(Values::new()));
        *column = column.take().zip(value).and_then(|(mut values, value)| {
            values.entry(value).or_default().extend(results);
            (values.len() <= MOST_VALUES).then_some(values)
        });
        // By name, so that every part of a file keeps the same ones.
        if self.0.len() > MOST_NAMES {
            self.0.pop_last();
        }
    }

    pub fn see(&mut self, item: &Item, result: u32) {
        for (name, text) in item.meta.iter().filter_map(|(name, cell)| Some((name, label_in(cell)?))) {
            self.add(name, text.chars().nth(LONGEST).is_none().then_some(text), [result]);
        }
    }

    /// `later` is of the results from number `first` on.
    pub fn append(&mut self, later: Self, first: u32) {
        for (name, values) in later.0 {
            if values.is_none() {
                self.add(&name, None, []);
            }
            for (value, results) in values.into_iter().flatten() {
                self.add(&name, Some(value), results.into_iter().map(|result| first + result));
            }
        }
    }

    /// The values of the column that `--by` or an address means: the one with that very name, else one spelled like it.
    pub fn named(&self, name: &str) -> Option<&Values> {
        let name = name.strip_prefix(META).unwrap_or(name);
        let alike = || self.0.iter().find(|(own, _)| column_key(own) == column_key(name)).map(|(_, values)| values);
        self.0.get(name).or_else(alike)?.as_ref()
    }

    /// The results that have this value, in a list for each way of spelling it.
    pub fn having(&self, name: &str, value: &str) -> Vec<&Vec<u32>> {
        let (values, value) = (self.named(name).into_iter().flatten(), fold(value));
        values.filter(|(text, _)| fold(text) == value).map(|(_, results)| results).collect()
    }
}
