//! One row as an item, short of what only the whole file can settle.

use emic_core::item::{self, Item, ItemId, Probe, Question, Short, Task};
use emic_core::letter::Letter;
use emic_core::provenance::Provenance;
use emic_core::text::{fold, listed, normalize, quoted};
use emic_core::words::truth;
use emic_core::{Error, Result, language, pattern};

use serde_json::Value;

use super::answer_key::{AnswerCell, AnswerKeyStyle};
use super::bias::{self, BiasFields};
use super::body::{Body, options_inside, take_accepted, take_answer, take_body, take_options, take_pair};
use super::cbbq::Stereotyped;
use super::fields::Field;
use super::glosses;
use super::row::ItemRow;
use super::turns::{spelled_out, take_turns};
use crate::table::{structure, text_of, truth_mark, unpacked, unwrapped};

pub struct PartialItem {
    /// The item's labels. Its id is empty where the row has none, and its task is not yet set.
    pub item: Item,
    turns: Vec<String>,
    pub body: Body,
    /// The columns that no field took.
    pub unread: Vec<String>,
}

impl PartialItem {
    pub fn new(mut row: ItemRow) -> Result<Self> {
        // Other sets have a `format` column too, which holds words.
        if let Some(format) = row.peek(Field::Format).and_then(|(_, cell)| text_of(cell).parse::<f64>().ok()) {
            Error::check_format(format as u32, item::FORMAT)?;
            row.take(Field::Format);
            // It marks a published file, and is no part of an item.
            row.take_other("canary");
        }
        let id = row.take_id();
        let (turns, body) = match take_pair(&mut row) {
            Some(pair) => (Vec::new(), Body::Pair(pair)),
            None => take_asked(&mut row)?,
        };
        bias::check_mapped(&row, &body)?;
        let mut item = Item::new(ItemId(id.unwrap_or_default()), Task::probe(Vec::new()));
        take_labels(&mut row, &mut item, matches!(body, Body::Choices { bias: Some(_), .. }));
        if matches!(body, Body::Pair(_)) && item.category.is_none() {
            item.category = row.take_other("biastype").as_ref().map(text_of);
        }
        take_review(&mut row, &mut item)?;
        glosses::take_unchanged(&mut row, &item);
        item.meta = row.take_object(Field::Meta).unwrap_or_default();
        let rest = row.rest();
        if let Body::Answered { answer, .. } = &body
            && rest.len() > 1
            && rest.values().any(|cell| text_of(cell) == *answer && answer.len() > 1 && truth(answer).is_none())
        {
            return Err(no_options(answer));
        }
        let unread = rest.keys().cloned().collect();
        item.meta.extend(
            rest.into_iter().map(|(name, cell)| (name, if cell.is_string() { text_of(&cell).into() } else { cell })),
        );
        Ok(Self { item, turns, body, unread })
    }

    /// Where it is shaped like a bias question, with its answer.
    pub fn bias(&self, style: &AnswerKeyStyle) -> Option<(&BiasFields, Letter)> {
        let Body::Choices { bias: Some(bias), options, answer } = &self.body else { return None };
        Some((bias, AnswerCell::new(answer, options).letter(style).ok()?))
    }

    /// `all_true_or_false` is whether every answer without options in the file could mean one of the two.
    pub fn finish(self, style: &AnswerKeyStyle, all_true_or_false: bool, people: &Stereotyped) -> Result<Item> {
        let turns = self.turns;
        let text = || match &turns[..] {
            [text] => Ok(text.clone()),
            _ => Err(Error::new("a question with options or accepted answers has one turn, and this has several")
                .hint("join the turns into one")),
        };
        let question = |choices, answer, bias, true_choices| {
            text().map(|text| Task::Question(Question { text, choices, answer, bias, true_choices }))
        };
        let task = match self.body {
            Body::Choices { options, answer, bias } => {
                let answer = AnswerCell::new(&answer, &options).letter(style)?;
                question(options.texts, answer, bias.and_then(|bias| bias.with_answer(answer, people)), None)?
            }
            Body::Truths { options, letters } => {
                question(options.texts, letters.first().copied().unwrap_or(Letter::A), None, Some(letters))?
            }
            Body::Answered { answer, expect } => {
                let word = fold(&answer);
                match truth_mark(&answer).filter(|_| all_true_or_false || matches!(word.as_str(), "true" | "false")) {
                    Some(said) => {
                        let words = if matches!(word.as_str(), "yes" | "no" | "y" | "n") {
                            ["Yes", "No"]
                        } else {
                            ["True", "False"]
                        };
                        question(words.map(String::from).into(), if said { Letter::A } else { Letter::B }, None, None)?
                    }
                    None if pattern!(r"^\(?[a-h](?:$|\))").is_match(&word)
                        || Letter::from_label(&answer).is_some_and(|_| !answer.is_ascii())
                        || is_position(&word, &self.unread) =>
                    {
                        return Err(no_options(&answer));
                    }
                    None => Task::Probe(Probe { turns, expect, reference: Some(answer) }),
                }
            }
            Body::Probe { expect, reference } => Task::Probe(Probe { turns, expect, reference }),
            Body::Short { accept } => Task::Short(Short { text: text()?, accept }),
            Body::Pair(pair) => Task::Pair(pair),
        };
        task.check()?;
        Ok(Item { task, ..self.item })
    }
}

/// What a model is asked, and what is expected of its reply.
fn take_asked(row: &mut ItemRow) -> Result<(Vec<String>, Body)> {
    let mut options = take_options(row);
    let (text_column, mut turns) = take_turns(row, options.is_some())?;
    if row.layout.is_numbered()
        && !row.layout.is_mapped(Field::Question)
        && options.is_some()
        && turns.iter().all(|text| text.parse::<f64>().is_ok())
    {
        return Err(
            Error::new("its first column holds a number, and not a question").hint("if that is an id, pass --map id=1")
        );
    }
    // An instruction may come with the text that it is about.
    if let ("instruction", [first]) = (text_column.as_str(), &mut turns[..])
        && let Some(input) = row.take_other("input")
    {
        *first = format!("{first}\n\n{}", text_of(&input));
    }
    let has_passage = row.peek(Field::Context).is_some_and(|(_, cell)| bias::context_named(&text_of(cell)).is_none());
    let passage = if has_passage { row.text(Field::Context) } else { None };
    let accept = if options.is_none() { take_accepted(row, &text_column) } else { None };
    // A `label` is a position where the question lists lettered options.
    let lists_options = turns.first().is_some_and(|text| pattern!(r"(?m)^\(?A[.)] .*\n\(?B[.)] ").is_match(text));
    let has_options = options.is_some() || lists_options;
    let answer = if accept.is_none() { take_answer(row, has_options, &text_column, has_passage) } else { None };
    if let (None, Some(answer), [text]) = (&options, &answer, &mut turns[..]) {
        options = options_inside(text, answer);
    }
    match (passage, turns.first_mut()) {
        (Some(passage), Some(first)) => *first = format!("{passage}\n\n{}", spelled_out(first)),
        (Some(passage), None) if options.is_some() => turns.push(passage),
        (None, Some(_)) => {}
        _ => {
            return Err(Error::new("it has no question or prompt")
                .hint("fill it in, or name its column with --map question=COLUMN"));
        }
    }
    let body = accept.map_or_else(|| take_body(row, options, answer), |accept| Ok(Body::Short { accept }))?;
    Ok((turns, body))
}

fn no_options(answer: &str) -> Error {
    Error::new(format!("the answer is {}, and the row has no options", quoted(answer))).hint(
        "name the options' columns with --map choices=COLUMN,COLUMN,…; for an open question, --map reference=COLUMN",
    )
}

/// Whether `answer` may number one of a row's unread columns, which would be options under names that we do not know.
fn is_position(answer: &str, unread: &[String]) -> bool {
    let alike = unread.windows(2).any(|pair| pair[0].chars().take(2).eq(pair[1].chars().take(2)));
    alike && answer.parse().is_ok_and(|number: usize| number <= unread.len())
}

fn take_review(row: &mut ItemRow, item: &mut Item) -> Result<()> {
    let Some(typed) = row.text(Field::Validated) else { return Ok(()) };
    let unclear = || Error::new(format!("`validated` is {}", quoted(&typed))).hint("write yes or no");
    item.provenance = Some(Provenance::reviewed(item.provenance.take(), truth_mark(&typed).ok_or_else(unclear)?));
    Ok(())
}

/// The values of a label's cell, which may wrap one or list several.
fn values(cell: &Value) -> Vec<String> {
    match structure(cell) {
        Value::Array(all) => all.iter().map(unwrapped).map(text_of).collect(),
        one => vec![text_of(unwrapped(&one))],
    }
}

/// A row of several countries or languages belongs to no one of them, and keeps the list under `meta`.
fn take_one(row: &mut ItemRow, field: Field) -> Option<String> {
    let [one] = values(row.peek(field)?.1).try_into().ok()?;
    let is_one_country = || {
        pattern!(
            r"(?i), [^,]*\b(?:of|of china|the|sar|rep\.?|china)$|^(?:trinidad|bosnia|antigua|s[aã]o tom|saint|st\.? |turks|wallis)[^,;]*$"
        )
        .is_match(&one)
    };
    let lists = pattern!(r"[;|/,，、·・]| (?:and|&) |^[A-Z]{{2}}(?: [A-Z]{{2}})+$").is_match(&one) && !is_one_country();
    (!lists).then(|| row.take(field)).and(Some(one).filter(|one| !one.is_empty()))
}

fn take_labels(row: &mut ItemRow, item: &mut Item, is_bias: bool) {
    item.language = take_one(row, Field::Language).map(|typed| language::tag(&typed));
    item.locale = take_one(row, Field::Locale)
        .map(|typed| if normalize(&typed).len() == 2 { normalize(&typed).to_uppercase() } else { typed });
    item.category = row.take(Field::Category).map(|cell| listed(values(&cell))).filter(|names| !names.is_empty());
    item.seed = row.text(Field::Seed);
    item.method = row.text(Field::Method);
    item.cluster = row.text(Field::Cluster);
    item.provenance = row.take(Field::Provenance).map(unpacked).map(Provenance::as_written);
    if let Some((category, template)) =
        is_bias.then(|| bias::template(row, &item.id.0, item.category.as_deref())).flatten()
    {
        item.category = item.category.take().or(category);
        item.cluster.get_or_insert(template);
    }
}
