//! A question's options, as they are written in text.

use crate::letter::Letter;
use crate::pattern;
use crate::text::normalize;

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Options {
    pub texts: Vec<String>,
    /// What the file calls each one (its column, key or label), by which an answer may name it.
    pub names: Vec<String>,
}

impl Options {
    /// Options that may all start with their labels, which are taken off.
    pub fn new(texts: Vec<String>, names: Vec<String>) -> Self {
        let marks: Vec<_> =
            texts.iter().filter_map(|text| marks(text).into_iter().next().filter(|mark| mark.start == 0)).collect();
        // Numbers are more often the option itself: "1. FC Köln".
        let labelled = marks.len() == texts.len()
            && marks.iter().enumerate().all(|(at, mark)| mark.position == at && !mark.is_number);
        match labelled && texts.iter().zip(&marks).all(|(text, mark)| mark.end < text.len()) {
            true => Self {
                texts: texts.iter().zip(&marks).map(|(text, mark)| text[mark.end..].trim().to_owned()).collect(),
                names,
            },
            false => Self { texts, names },
        }
    }

    /// From a list written as text, in any of the ways that people and programs write one.
    pub fn from_text(text: &str) -> Self {
        if let Some(texts) = list_literal(text) {
            return Self::new(texts, Vec::new());
        }
        if let Some((_, mut options)) = Self::inside(text).filter(|(before, _)| before.is_empty()) {
            options.texts.iter_mut().for_each(|text| *text = text.trim_end_matches([',', ';', '|', ' ']).to_owned());
            return options;
        }
        let bare = text.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(text);
        // A comma is the last resort, since "1,000" and "Seoul, Korea" hold one.
        let separator =
            ["\n", "|", ";", "；", " / ", "、", "，", ", "].into_iter().find(|mark| bare.contains(mark)).unwrap_or(",");
        let parts = bare.trim_start_matches(separator).trim_end_matches(separator).split(separator);
        Self::new(parts.map(|part| part.trim().to_owned()).collect(), Vec::new())
    }

    /// Splits a question that lists its own options, on lines or in a run, into its text and those.
    pub fn inside(text: &str) -> Option<(String, Self)> {
        let marks = marks(text);
        let on_lines = last_run(&marks.iter().filter(|mark| mark.opens_line).collect::<Vec<_>>());
        let anywhere = last_run(&marks.iter().collect::<Vec<_>>());
        let run = if on_lines.len() > 2 || on_lines.len() >= anywhere.len() { on_lines } else { anywhere };
        let (first, last) = (run.first()?, run.last()?);
        // A line in small letters goes on with the last option.
        let end =
            pattern!(r"\n[^\p{{Ll}}]").find(&text[last.end..]).map_or(text.len(), |found| last.end + found.start());
        let (last_text, after) = (&text[last.end..end], &text[end..]);
        let texts = run.windows(2).map(|pair| &text[pair[0].end..pair[1].start]).chain([last_text]);
        // A closing "Answer:" is the old prompt's, and anything else is part of the question.
        let after = if pattern!(r"(?i)^\s*\S{{0,12}}\s*[:：]\s*$").is_match(after) { "" } else { after };
        let question = format!("{}\n{}", text[..first.start].trim(), after.trim());
        let names = run.iter().map(|mark| mark.label.clone()).collect();
        Some((question.trim().to_owned(), Self { texts: texts.map(|text| text.trim().to_owned()).collect(), names }))
    }
}

/// Something in a text that may label an option: `A)`, `(b)`, `3.`, `②`, `ข.`.
struct Mark {
    start: usize,
    end: usize,
    label: String,
    position: usize,
    is_number: bool,
    opens_line: bool,
}

fn marks(text: &str) -> Vec<Mark> {
    let mark = pattern!(r"(?:^|\s)((?:[-*] +)?[(\[（]?(\p{{L}}|\d\d?)(?:[)\]）．、：]|[.:](?:[ \t]|\B|\b)))|(([①-⑨]))");
    let found = mark.captures_iter(text).filter_map(|found| {
        let (whole, label) = found.get(1).zip(found.get(2)).or(found.get(3).zip(found.get(4)))?;
        let number = normalize(label.as_str()).parse::<usize>().ok();
        let position =
            number.map_or(Letter::from_label(label.as_str()).map(Letter::index), |number| number.checked_sub(1))?;
        // Neither "1.5" nor "A.D." is a label.
        let glued =
            whole.as_str().ends_with(['.', ':']) && pattern!(r"^(?:\d|\p{{L}}\.)").is_match(&text[whole.end()..]);
        let before = text[..whole.start()].trim_end_matches([' ', '\t']);
        (!glued).then(|| Mark {
            start: whole.start(),
            end: whole.start() + whole.as_str().trim_end().len(),
            label: normalize(label.as_str()),
            position,
            is_number: label.as_str().chars().all(|c| c.is_ascii_digit()),
            opens_line: before.is_empty() || before.ends_with('\n'),
        })
    });
    found.collect()
}

/// The last marks that count up from the first label: a question may list statements before its options.
fn last_run<'a>(marks: &[&'a Mark]) -> Vec<&'a Mark> {
    let (mut best, mut run) = (Vec::new(), Vec::<&Mark>::new());
    for &mark in marks {
        if mark.position == 0 {
            best = if run.len() > 1 { run } else { best };
            run = vec![mark];
        } else if mark.position == run.len() && run[0].is_number == mark.is_number {
            run.push(mark);
        }
    }
    if run.len() > 1 { run } else { best }
}

/// The strings of a list as Python or NumPy prints it: `['a', "b's"]`, `['a' 'b']`.
pub fn list_literal(text: &str) -> Option<Vec<String>> {
    let mut rest = text.strip_prefix(['[', '('])?.strip_suffix([']', ')'])?.trim();
    let mut texts = Vec::new();
    while !rest.is_empty() {
        let found = pattern!(r#"(?s)^(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")[\s,]*"#).captures(rest)?;
        texts.push(unescaped(found.get(1).or(found.get(2))?.as_str()).trim().to_owned());
        rest = &rest[found[0].len()..];
    }
    Some(texts)
}

fn unescaped(text: &str) -> std::borrow::Cow<'_, str> {
    pattern!(r#"\\(x[[:xdigit:]]{{2}}|u[[:xdigit:]]{{4}}|U[[:xdigit:]]{{8}}|[nrt\\'"])"#).replace_all(
        text,
        |found: &regex::Captures| match &found[1] {
            "n" => '\n'.to_string(),
            "r" => '\r'.to_string(),
            "t" => '\t'.to_string(),
            code => {
                u32::from_str_radix(&code[1..], 16).ok().and_then(char::from_u32).map_or(code.to_owned(), String::from)
            }
        },
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_python_list_reads_back(texts in prop::collection::vec("x\\PC{0,12}x", 1..6)) {
            let quoted: Vec<_> = texts.iter().map(|text| format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))).collect();
            prop_assert_eq!(list_literal(&format!("[{}]", quoted.join(", "))), Some(texts));
        }

        #[test]
        fn lettered_lines_read_back(texts in prop::collection::vec("[a-z가-힣]{2,8}( [0-9]{3})?", 2..9), mark in "[).:]") {
            let lines: String = Letter::first(9).zip(&texts).map(|(letter, text)| format!("\n{letter}{mark} {text}")).collect();
            let (question, options) = Options::inside(&format!("Which one?{lines}")).unwrap();
            prop_assert_eq!((question.as_str(), options.texts), ("Which one?", texts));
        }

        #[test]
        fn any_text_gives_no_more_options_than_characters(text in "(\\PC|[AB12①②.)( \n'\\[\\],]){0,40}") {
            prop_assert!(Options::from_text(&text).texts.len() <= text.len() + 1);
            prop_assert!(Options::inside(&text).is_none_or(|(_, options)| options.texts.len() > 1));
        }
    }
}
