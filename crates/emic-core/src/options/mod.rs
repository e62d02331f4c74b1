//! A question's options, as they are written in text.

mod literal;
mod marks;

pub use self::literal::{list_literal, python_literal};
use self::marks::{Mark, Series, Setting};
use crate::letter::Letter;
use crate::pattern;

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Options {
    pub texts: Vec<String>,
    /// What the file calls each one (its column, key or label), by which an answer may name it.
    pub names: Vec<String>,
}

impl Options {
    /// Options that may all start with their labels, which are taken off.
    pub fn new(texts: Vec<String>, names: Vec<String>) -> Self {
        // Numbers are more often the option itself: "1. FC Köln".
        let is_label = |mark: &Mark, at| mark.position == at && mark.series != Series::Digit;
        let labels = texts.iter().zip(0..).map(|(text, at)| marks::opening(text).filter(|mark| is_label(mark, at)));
        let rests = labels.collect::<Option<Vec<_>>>().filter(|labels| labels.len() > 1).and_then(|labels| {
            let rests: Vec<_> =
                texts.iter().zip(&labels).map(|(text, mark)| text[mark.end..].trim().to_owned()).collect();
            (!only_look_labelled(&texts, &labels, &rests)).then_some(rests)
        });
        Self { texts: rests.unwrap_or(texts), names }
    }

    /// From a list written as text, in any of the ways that people and programs write one. A plain list is split at `separator`.
    pub fn from_text(text: &str, separator: Option<&str>) -> Self {
        if let Some(texts) = list_literal(text) {
            return Self::new(texts, Vec::new());
        }
        if let Some((_, mut options)) = Self::inside(text).filter(|(before, _)| before.is_empty()) {
            options.texts.iter_mut().for_each(|text| *text = text.trim_end_matches([',', ';', '|', ' ']).to_owned());
            return options;
        }
        let bare = text.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(text);
        let Some(separator) = separator else { return Self::new(vec![bare.to_owned()], Vec::new()) };
        let parts = bare.trim_start_matches(separator).trim_end_matches(separator).split(separator);
        Self::new(parts.map(|part| part.trim().to_owned()).collect(), Vec::new())
    }

    /// Splits a question that lists its own options, on lines or in a run, into its text and those.
    pub fn inside(text: &str) -> Option<(String, Self)> {
        let marks: Vec<_> = marks::find(text).collect();
        let run = marks::of_options(&marks, text)?;
        let (first, last) = (run.first()?, run.last()?);
        let end = last.end + last_option_length(&text[last.end..]);
        let (last_text, after) = (&text[last.end..end], &text[end..]);
        let texts = run.windows(2).map(|pair| &text[pair[0].end..pair[1].start]).chain([last_text]);
        // A closing "Answer:" is the old prompt's, and anything else is part of the question.
        let after = if pattern!(r"(?i)^\s*\S{{0,12}}\s*[:：]\s*$").is_match(after) { "" } else { after };
        let question = format!("{}\n{}", text[..first.start].trim(), after.trim());
        let names = run.iter().map(|mark| mark.label.clone()).collect();
        let mut options = Self { texts: texts.map(|text| text.trim().to_owned()).collect(), names };
        // Where a label is lost, its option is empty, so that the question is refused and not cut short.
        let skips =
            |mark: &Mark| mark.start > last.start && mark.series == last.series && mark.position == run.len() + 1;
        if marks.iter().any(|mark| skips(mark) && mark.setting <= Setting::SetOff) {
            options.texts.push(String::new());
            options.names.push(String::new());
        }
        Some((question.trim().to_owned(), options))
    }
}

/// What may stand between the entries of a plain list, the surest first. "1,000" and "Seoul, Korea" hold a comma.
pub const SEPARATORS: [&str; 9] = ["\n", "|", ";", "；", " / ", "、", "，", ", ", ","];

/// Whether what opens each option is part of it: initials, or the names of passages that the options combine.
fn only_look_labelled(texts: &[String], opening: &[Mark], rests: &[String]) -> bool {
    let names_another = |(first, rest): &(&Mark, &String)| {
        let is_label = |part: &str| Letter::from_label(part.trim()).is_some();
        pattern!(r"^\p{{Lu}}\.").is_match(rest)
            || first.closing == "、" && rest.split(['、', '和', 'と']).all(is_label)
            || marks::find(rest).any(|mark| (mark.series, mark.closing) == (first.series, first.closing))
    };
    let is_passage = |text: &String| pattern!(r"^[(（]\p{{Hangul}}[)）]").is_match(text);
    2 * opening.iter().zip(rests).filter(names_another).count() > texts.len()
        || rests.iter().any(String::is_empty)
        || texts.iter().all(is_passage)
        || rests.iter().all(|rest| *rest == rests[0])
}

/// The last option goes on over a line in small letters, or in Han characters where that asks nothing.
fn last_option_length(rest: &str) -> usize {
    let goes_on = |line: &&str| pattern!(r"^(?:\p{{Ll}}|\p{{Han}}[^?？:：请請]*$)").is_match(line);
    let gap = rest.len() - rest.trim_start().len();
    let mut lines = rest[gap..].split_inclusive('\n');
    let length: usize = lines.next().into_iter().chain(lines.take_while(goes_on)).map(str::len).sum();
    rest[..gap + length].trim_end_matches('\n').len()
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
        fn an_option_loses_at_most_its_start(texts in prop::collection::vec("([AB①나][.、)] ?)?(\\PC|[AB①.( ]){0,6}", 1..4)) {
            let read = Options::new(texts.clone(), Vec::new()).texts;
            prop_assert!(read.len() == texts.len() && texts.iter().zip(&read).all(|(text, read)| text.trim_end().ends_with(read.trim_end())));
        }

        #[test]
        fn any_text_gives_no_more_options_than_characters(text in "(\\PC|[AB12①②.)( \n'\\[\\],]){0,40}") {
            prop_assert!(Options::from_text(&text, Some(",")).texts.len() <= text.len() + 1);
            prop_assert!(Options::inside(&text).is_none_or(|(_, options)| options.texts.len() > 1));
        }
    }
}
