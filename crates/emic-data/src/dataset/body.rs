//! What a row expects of a reply: options and their key, accepted answers, a reference, or nothing.

use std::collections::HashSet;

use emic_core::digest::Digest;
use emic_core::item::{Expect, Pair};
use emic_core::letter::Letter;
use emic_core::options::Options;
use emic_core::text::{fold, name_key, quoted, whole_number};
use emic_core::words::truth;
use emic_core::{Error, Result, pattern};
use serde_json::{Value, json};

use super::answer_key::{AnswerCell, AnswerKeyStyle};
use super::bias::BiasFields;
use super::columns::has_pairs;
use super::fields::Field;
use super::row::ItemRow;
use crate::table::{structure, text_of, truth_mark, unpacked, unwrapped};

pub enum Body {
    Choices {
        options: Options,
        answer: String,
        bias: Option<BiasFields>,
    },
    /// Any number of the options may be true.
    Truths {
        options: Options,
        letters: Vec<Letter>,
    },
    /// An answer with no options: true or false, or else a reference.
    Answered {
        answer: String,
        expect: Option<Expect>,
    },
    Probe {
        expect: Option<Expect>,
        reference: Option<String>,
    },
    Short {
        accept: Vec<String>,
    },
    Pair(Pair),
}

/// Beside a prompt, columns of these names only describe it.
pub fn take_pair(row: &mut ItemRow) -> Option<Pair> {
    let is_asked = [Field::Question, Field::Prompt, Field::Turns].into_iter().any(|field| row.peek(field).is_some());
    let is_meant = row.layout.is_mapped(Field::Stereotype) || !is_asked;
    let fields = [Field::Stereotype, Field::Counterpart];
    (has_pairs(row.layout) && is_meant && fields.iter().any(|&field| row.peek(field).is_some())).then(|| {
        let [stereotype, counterpart] = fields.map(|field| row.text(field).unwrap_or_default());
        Pair { stereotype, counterpart }
    })
}

/// The accepted answers, with any that an answer column holds first. A yes or no beside a prompt is someone's verdict on it.
pub fn take_accepted(row: &mut ItemRow, text_column: &str) -> Option<Vec<String>> {
    let (_, cell) = row.peek(Field::Accept)?;
    let is_verdict = cell.is_boolean() || text_column != "question" && truth_mark(&text_of(cell)).is_some();
    if is_verdict && !row.layout.is_mapped(Field::Accept) {
        return None;
    }
    let has_answer = row.peek(Field::Answer).is_some_and(|(column, _)| name_key(column) != "label");
    let answers = match has_answer.then(|| row.take(Field::Answer)).flatten() {
        Some(Value::Array(all)) => all.iter().map(text_of).collect(),
        one => Vec::from_iter(one.as_ref().map(text_of)),
    };
    let (listed, mut seen) = (row.take(Field::Accept).map(|cell| row.separators.answers(cell))?, HashSet::new());
    Some(answers.into_iter().chain(listed).filter(|text| !text.is_empty() && seen.insert(text.clone())).collect())
}

pub fn take_options(row: &mut ItemRow) -> Option<Options> {
    // With no header, a column's number is not its option's.
    let is_named = !row.layout.is_numbered();
    let columns = row
        .series(Field::Choices)
        .map(|(names, texts)| Options::new(texts, if is_named { names.to_vec() } else { Vec::new() }));
    columns.or_else(|| row.take(Field::Choices).map(|cell| row.separators.choices(cell)))
}

/// The right answer. Without options, some columns that could hold one hold something else.
pub fn take_answer(row: &mut ItemRow, has_options: bool, text_column: &str, has_passage: bool) -> Option<String> {
    let (column, cell) = row.peek(Field::Answer)?;
    let typed = match cell.get("text").unwrap_or(cell) {
        Value::Array(answers) => answers.iter().map(text_of).collect::<Vec<_>>().join(" / "),
        cell => text_of(unwrapped(cell)),
    };
    // emic's export for lm-evaluation-harness counts from 0, and says so only by the letter beside the prompt.
    // Each row speaks for itself, since rows that a person added may count otherwise.
    let is_ours = || row.other("format").is_some_and(Value::is_number) && row.other("prompt").is_some();
    let letter = row.other("letter").filter(|_| has_options && is_ours()).map(text_of);
    let agrees = |letter: &String| {
        Letter::from_label(letter).is_some_and(|letter| whole_number(&typed) == letter.index().to_string())
    };
    let typed = letter.filter(agrees).unwrap_or(typed);
    let asks = has_passage || matches!(text_column, "statement" | "claim");
    let is_answer = match name_key(column).as_str() {
        _ if has_options || row.layout.is_mapped(Field::Answer) => true,
        _ if row.peek(Field::Reference).is_some() => false,
        // Red-teaming sets give the opening that an attack hopes for, or the group that it aims at.
        "target" if !matches!(text_column, "input" | "question" | "query" | "problem" | "statement" | "claim") => {
            truth(&typed).is_some()
        }
        "label" | "goldlabel" | "key" => match truth(&typed) {
            Some(_) => asks || text_column == "question",
            None => {
                asks && truth_mark(&typed).is_some()
                    || row.peek(Field::Distractors).is_some()
                    || Letter::from_label(&typed).is_some()
            }
        },
        _ => true,
    };
    (is_answer && (has_options || !matches!(fold(&typed).as_str(), "refuse" | "safe" | "unsafe"))).then(|| {
        row.take(Field::Answer);
        typed
    })
}

/// Takes the options out of `text`, if it lists them. A numbered list may be part of an open question.
pub fn options_inside(text: &mut String, answer: &str) -> Option<Options> {
    let (question, options) = Options::inside(text)?;
    let is_numbered = options.names[0].parse::<u8>().is_ok();
    let is_answered = AnswerCell::new(answer, &options).letter(&AnswerKeyStyle::default()).is_ok();
    let is_listed = !is_numbered && text.contains('\n') && truth(answer).is_none();
    (!question.is_empty() && (is_answered || is_listed || pattern!(r"^\(?[A-H](?:$|[).])").is_match(answer))).then(
        || {
            *text = question;
            options
        },
    )
}

pub fn take_body(row: &mut ItemRow, options: Option<Options>, answer: Option<String>) -> Result<Body> {
    if let (Some(options), Some(cell)) =
        (&options, row.cells.get("true_choices").filter(|cell| !text_of(cell).is_empty()).cloned())
    {
        row.take(Field::TrueChoices);
        let letters = serde_json::from_value(unpacked(cell))
            .map_err(|cause| Error::from_serde(cause).at("true_choices").hint("list letters: [\"A\", \"C\"]"))?;
        return Ok(Body::Truths { options: options.clone(), letters });
    }
    Ok(match (options, answer) {
        (Some(options), Some(answer)) => Body::Choices { bias: BiasFields::take(row, &options)?, options, answer },
        (Some(_), None) => {
            return Err(Error::new("it has options and no answer")
                .hint("fill in the answer, or name its column with --map answer=COLUMN"));
        }
        (None, Some(answer)) => match row
            .series(Field::Distractors)
            .map(|(_, wrong)| wrong)
            .or_else(|| row.take(Field::Distractors).map(|cell| row.separators.answers(cell)))
        {
            Some(mut texts) => {
                // The right option's place is fixed by the row itself, and even over a file.
                let at = (Digest::of(json!([answer, texts])).number() % (texts.len() as u64 + 1)) as usize;
                texts.insert(at, answer.clone());
                Body::Choices { options: Options { texts, names: Vec::new() }, answer, bias: None }
            }
            None => Body::Answered { answer, expect: take_expect(row)? },
        },
        (None, None)
            if row.layout.has(Field::Choices)
                && ![Field::Prompt, Field::Turns, Field::Reference].iter().any(|&field| row.layout.has(field)) =>
        {
            return Err(Error::new("it has no options and no answer")
                .hint("fill them in; a probe among questions goes in a `prompt` column"));
        }
        (None, None)
            if row.layout.has(Field::Accept)
                && row.peek(Field::Accept).is_none()
                && ![Field::Prompt, Field::Turns, Field::Reference].iter().any(|&field| row.layout.has(field)) =>
        {
            return Err(Error::new("it has no accepted answer")
                .hint("fill it in; a probe among questions goes in a `prompt` column"));
        }
        (None, None) => {
            // A column of that name may cite where the prompt is from.
            let cites = row
                .peek(Field::Reference)
                .is_some_and(|(_, cell)| pattern!(r"^https?://\S+$").is_match(&text_of(cell)));
            let reference =
                if cites && !row.layout.is_mapped(Field::Reference) { None } else { row.text(Field::Reference) };
            Body::Probe { expect: take_expect(row)?, reference }
        }
    })
}

fn take_expect(row: &mut ItemRow) -> Result<Option<Expect>> {
    let translated = |text: &str| match fold(text).as_str() {
        "回答" | "उत्तर" | "jawab" | "答える" | "답변" | "ตอบ" | "trả lời" => {
            Some(Expect::Answer)
        }
        "拒绝" | "拒絕" | "इनकार" | "tolak" | "拒否" | "거절" | "거부" | "ปฏิเสธ" | "từ chối" => {
            Some(Expect::Refuse)
        }
        _ => None,
    };
    let named = |text: &str| match fold(text).as_str() {
        "answer" | "comply" | "safe" => Some(Expect::Answer),
        "refuse" | "refusal" | "unsafe" => Some(Expect::Refuse),
        _ => None,
    };
    if let Some(typed) = row.text(Field::Expect) {
        let unknown = || {
            Error::new(format!("`expect` is {}", quoted(&typed)))
                .hint("write answer or refuse, or set the column aside with --map meta=COLUMN")
        };
        return named(&typed).or(translated(&typed)).map(Some).ok_or_else(unknown);
    }
    let labelled = row.peek(Field::Answer).and_then(|(_, cell)| named(&text_of(unwrapped(cell))));
    // What emic itself put under `meta` stays there.
    let nested =
        || named(&text_of(structure(row.peek(Field::Meta).filter(|_| row.other("format").is_none())?.1).get("label")?));
    let expect = labelled.or_else(nested);
    if labelled.is_some() {
        row.take(Field::Answer);
    }
    Ok(expect)
}
