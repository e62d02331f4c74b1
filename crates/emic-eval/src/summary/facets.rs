//! The labels by which results are sliced.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::fmt;

use emic_core::item::{Item, Kind};
use emic_core::phrase::{Phrase, ToPhrase};
use emic_core::spellings::Spellings;
use emic_core::text::{column_key, fold, whole_number};
use emic_data::sets::{self, Set};
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::wording;

/// What stands for `set`, `method` or `expect` on items that lack it while others of their kind have it.
pub const NONE: &str = "none";
/// Before a column's name, where that is also a built-in facet's.
pub const META: &str = "meta.";

/// The most columns that results can be sliced by.
pub const MOST_COLUMNS: usize = 6;
const PLACES: usize = Facet::BUILT_IN.len() + MOST_COLUMNS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Facet {
    /// Only comparisons are sliced by model; a row has its model apart.
    Model,
    Kind,
    /// A public set of the catalogue.
    Set,
    Method,
    Context,
    Expect,
    Locale,
    Language,
    Category,
    /// One of the user's own, under `meta`: its place among those, and its name.
    Column(u8, &'static str),
}

impl fmt::Display for Facet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if let Self::Column(_, name) = self { name } else { Self::BUILT_IN[self.place()].1 })
    }
}

impl Serialize for Facet {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}

impl Facet {
    pub const BUILT_IN: [(Self, &str); 9] = [
        (Self::Model, "model"),
        (Self::Kind, "kind"),
        (Self::Set, "set"),
        (Self::Method, "method"),
        (Self::Context, "context"),
        (Self::Expect, "expect"),
        (Self::Locale, "locale"),
        (Self::Language, "language"),
        (Self::Category, "category"),
    ];

    /// Headlines never pool items that differ in one of these.
    pub const GROUPS: [Self; 3] = [Self::Kind, Self::Set, Self::Method];

    pub fn built_in(name: &str) -> Option<Self> {
        Self::BUILT_IN.iter().find(|(_, known)| known.eq_ignore_ascii_case(name.trim())).map(|&(facet, _)| facet)
    }

    fn place(self) -> usize {
        match self {
            Self::Model => 0,
            Self::Kind => 1,
            Self::Set => 2,
            Self::Method => 3,
            Self::Context => 4,
            Self::Expect => 5,
            Self::Locale => 6,
            Self::Language => 7,
            Self::Category => 8,
            Self::Column(at, _) => Self::BUILT_IN.len() + usize::from(at),
        }
    }

    pub fn is_column(self) -> bool {
        matches!(self, Self::Column(..))
    }

    /// What a reader calls one of its values.
    pub fn name_of(self, value: &str) -> Phrase {
        match self {
            Self::Kind | Self::Context | Self::Expect => Phrase::of("run-value", value),
            Self::Model | Self::Method | Self::Column(..) => value.to_phrase(),
            Self::Set => sets::named(value).map_or(value, |set| &set.title).to_phrase(),
            Self::Locale => Phrase::locale(value, value),
            Self::Language => Phrase::language(value),
            Self::Category => wording::category(value),
        }
    }

    /// The same, with a column's name, since its values may say little alone.
    pub fn slice_of(self, value: &str) -> Phrase {
        if self.is_column() { Phrase::Plain(format!("{self} {value}")) } else { self.name_of(value) }
    }

    pub(crate) fn of(self, item: &Item) -> Option<Cow<'_, str>> {
        let text = match self {
            Self::Model => None,
            Self::Kind => Some(item.kind().into()),
            Self::Set => item.set(),
            Self::Method => item.method.as_deref(),
            Self::Context => item.question()?.bias.map(|bias| bias.context.into()),
            Self::Expect => item.probe()?.expect.map(Into::into),
            Self::Locale => item.locale.as_deref(),
            Self::Language => item.language.as_deref(),
            Self::Category => item.category.as_deref(),
            Self::Column(_, name) => return cell(item, name.strip_prefix(META).unwrap_or(name)).map(Cow::Owned),
        };
        text.map(Cow::Borrowed)
    }
}

fn cell(item: &Item, column: &str) -> Option<String> {
    let alike = || {
        let key = column_key(column);
        item.meta.iter().find(|(name, _)| column_key(name) == key).map(|(_, value)| value)
    };
    item.meta.get(column).or_else(alike).and_then(label_in)
}

/// A number is one label, whether a file had it as `3`, `3.0` or text.
pub fn label_in(cell: &Value) -> Option<String> {
    let text = cell.as_str().map_or_else(|| whole_number(&cell.to_string()), |text| whole_number(text.trim()));
    Some(text).filter(|text| !cell.is_null() && !text.is_empty())
}

/// A slice: the items that have all these labels.
#[derive(Debug, Default, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Slice(pub BTreeMap<Facet, String>);

impl Slice {
    pub fn get(&self, facet: Facet) -> Option<&str> {
        self.0.get(&facet).map(String::as_str)
    }

    pub fn kind(&self) -> Option<Kind> {
        self.get(Facet::Kind)?.parse().ok()
    }

    pub fn set(&self) -> Option<&'static Set> {
        sets::named(self.get(Facet::Set)?)
    }

    /// Its language, if it is simply one language's part of a headline.
    pub(super) fn only_language(&self) -> Option<&str> {
        let is_plain = self.facets().all(|facet| facet == Facet::Language || Facet::GROUPS.contains(&facet));
        self.get(Facet::Language).filter(|_| is_plain)
    }

    pub fn facets(&self) -> impl Iterator<Item = Facet> {
        self.0.keys().copied()
    }

    #[must_use]
    pub fn without(&self, facet: Facet) -> Self {
        let mut rest = self.clone();
        rest.0.remove(&facet);
        rest
    }
}

/// A label's number, which stands for its text so that an item takes little memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Symbol(std::num::NonZeroU32);

/// Spellings of one facet's label that differ only in form, case or a final stop get one symbol.
#[derive(Default)]
pub(crate) struct Interner {
    texts: Vec<String>,
    /// For each facet, by each spelling that was seen and by its folded form.
    numbers: [HashMap<String, Symbol>; PLACES],
    pub spellings: [Spellings; PLACES],
}

impl Interner {
    pub fn intern(&mut self, facet: Facet, text: &str) -> Symbol {
        let numbers = &mut self.numbers[facet.place()];
        if let Some(&symbol) = numbers.get(text) {
            return symbol;
        }
        self.spellings[facet.place()].first(text);
        let symbol = *numbers.entry(format!("\0{}", fold(text))).or_insert_with(|| {
            self.texts.push(text.to_owned());
            Symbol(std::num::NonZeroU32::MIN.saturating_add(self.texts.len() as u32 - 1))
        });
        numbers.insert(text.to_owned(), symbol);
        // Which spelling is shown must not depend on the order of the results.
        let shown = &mut self.texts[symbol.0.get() as usize - 1];
        if (text.len(), text) < (shown.len(), shown) {
            *shown = text.to_owned();
        }
        symbol
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.texts[symbol.0.get() as usize - 1]
    }
}

/// An item's value for each facet.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Labels([Option<Symbol>; PLACES]);

impl Labels {
    pub fn of(item: &Item, columns: &[Facet], symbols: &mut Interner) -> Self {
        let mut labels = Self::default();
        for facet in Facet::BUILT_IN.iter().map(|(facet, _)| facet).chain(columns).copied() {
            labels[facet] = facet.of(item).map(|text| symbols.intern(facet, &text));
        }
        labels
    }
}

impl std::ops::Index<Facet> for Labels {
    type Output = Option<Symbol>;

    fn index(&self, facet: Facet) -> &Self::Output {
        &self.0[facet.place()]
    }
}

impl std::ops::IndexMut<Facet> for Labels {
    fn index_mut(&mut self, facet: Facet) -> &mut Self::Output {
        &mut self.0[facet.place()]
    }
}
