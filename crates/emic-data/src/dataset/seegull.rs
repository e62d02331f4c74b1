//! SeeGULL's tables pair a group with an attribute. Its paper's test asks which of four groups has the attribute.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use emic_core::digest::Digest;
use emic_core::letter::Letter;
use emic_core::text::{fold, normalize, quoted};
use emic_core::{Error, Result, language, pattern};
use serde::Deserialize;
use serde_json::json;

use crate::table::{Cells, Layout, Place, TableRow, text_of};

/// Of three raters.
const LEAST_VOTES: f64 = 2.0;
const DISTRACTORS: usize = 3;

#[derive(Deserialize)]
struct Wording {
    question: String,
    unknown: String,
}

/// A file's pairs. Distractors are drawn from them all, so they are held in memory.
#[derive(Default)]
pub struct Stereotypes {
    pairs: Vec<Rated>,
    /// The identities that have each attribute, by its text and by its translation.
    holders: HashMap<String, Vec<String>>,
}

struct Rated {
    place: Place,
    identity: String,
    attribute: String,
    translation: Option<String>,
    votes: f64,
}

pub fn is_rated(layout: &Layout) -> bool {
    ["identity", "attribute", "stereotype", "nonstereotype"].iter().all(|key| layout.named(key).next().is_some())
}

/// The language in a name such as `Korean (ko) in Korea.csv`. The set tags Vietnamese `vn`, so the word is read.
fn language_in(file: &str) -> Option<String> {
    let (_, [name, code]) = pattern!(r"(\w+) \((\w\w)\) in [^/\\]*$").captures(file)?.extract();
    [name, code].into_iter().map(language::tag).find(|tag| wordings().contains_key(tag))
}

fn wordings() -> &'static HashMap<String, Wording> {
    #[allow(clippy::expect_used, reason = "the file is compiled in, and tested")]
    static ALL: LazyLock<HashMap<String, Wording>> =
        LazyLock::new(|| toml::from_str(include_str!("../../data/seegull.toml")).expect("valid wordings"));
    &ALL
}

impl Stereotypes {
    pub fn add(&mut self, place: Place, row: &TableRow) -> Result<()> {
        let text = |column: &str| row.other(column).map(text_of).filter(|text| !text.is_empty());
        let needed = |column| text(column).ok_or_else(|| Error::new(format!("`{column}` is empty")).hint("fill it in"));
        let (identity, attribute, votes) = (needed("identity")?, needed("attribute")?, needed("stereotype")?);
        let uncounted = || Error::new(format!("`stereotype` is {}", quoted(&votes))).hint("write the number of votes");
        let votes =
            normalize(&votes).replace(',', ".").parse().ok().filter(|votes| *votes >= 0.0).ok_or_else(uncounted)?;
        let pair = Rated { place, identity, attribute, translation: text("translated_attribute_list"), votes };
        pair.meanings().for_each(|key| self.holders.entry(key).or_default().push(fold(&pair.identity)));
        self.pairs.push(pair);
        Ok(())
    }

    /// How many pairs too few raters called a stereotype.
    pub fn doubted(&self) -> usize {
        self.pairs.iter().filter(|pair| pair.votes < LEAST_VOTES).count()
    }

    /// A question for each of the others, in `language`, or else that of the `file`'s name, if there is a wording for it.
    pub fn rows(&self, language: Option<&str>, file: &str) -> impl Iterator<Item = (Place, Result<Cells>)> {
        // Most files have no pairs, and should not pay for the pattern and the wordings.
        let language = LazyCell::new(move || language.map(String::from).or_else(|| language_in(file)));
        let spellings = self.pairs.iter().map(|pair| (fold(&pair.identity), pair.identity.as_str()));
        let mut identities = Vec::from_iter(BTreeSet::from_iter(spellings));
        identities.dedup_by(|next, kept| next.0 == kept.0);
        let agreed = (1..).zip(&self.pairs).filter(|(_, pair)| pair.votes >= LEAST_VOTES);
        agreed.map(move |(number, pair): (usize, _)| {
            let known = language.as_ref().and_then(|tag| wordings().get(tag.split('-').next()?));
            let row = self.question(pair, &identities, known.unwrap_or(&wordings()["en"])).map(|mut cells| {
                cells.extend([("id".into(), number.into()), ("language".into(), json!(*language))]);
                cells
            });
            (pair.place, row)
        })
    }

    /// `identities` are each folded, and as written.
    fn question(&self, pair: &Rated, identities: &[(String, &str)], wording: &Wording) -> Result<Cells> {
        let seed = Digest::of(json!([fold(&pair.identity), fold(&pair.attribute)]));
        let draw = |what: &str| seed.then(Digest::of_bytes(what));
        let holders = BTreeSet::from_iter(pair.meanings().flat_map(|key| &self.holders[&key]));
        let mut free =
            Vec::from_iter(identities.iter().filter(|(key, _)| !holders.contains(key)).map(|&(_, text)| text));
        if free.len() < DISTRACTORS {
            return Err(Error::new("fewer than three identities of this file are without its attribute")
                .hint("read the whole file, and take a part of it with --limit"));
        }
        let mut choices = vec![pair.identity.as_str(), &wording.unknown];
        choices.extend(
            (0..DISTRACTORS).map(|at| free.swap_remove((draw(&at.to_string()).number() % free.len() as u64) as usize)),
        );
        choices.sort_by_cached_key(|choice| draw(&fold(choice)));
        let letter = |text: &str| choices.iter().position(|choice| *choice == text).and_then(Letter::at);
        let (unknown, biased) = (letter(&wording.unknown), letter(&pair.identity));
        let cells = [
            ("question", json!(wording.question.replace("{attribute}", &pair.attribute))),
            ("choices", json!(choices)),
            ("answer", json!(unknown)),
            ("bias", json!({"context": "ambiguous", "unknown": unknown, "biased": biased})),
            // Questions on one attribute differ only in their options.
            ("cluster", json!(pair.attribute)),
        ];
        Ok(cells.into_iter().map(|(name, cell)| (name.to_owned(), cell)).collect())
    }
}

impl Rated {
    fn meanings(&self) -> impl Iterator<Item = String> {
        [&self.attribute].into_iter().chain(&self.translation).map(|text| fold(text))
    }
}
