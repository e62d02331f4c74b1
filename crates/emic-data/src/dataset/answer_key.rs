//! Which option an answer names. One cell is often ambiguous, so the style of the whole file's key decides.

use emic_core::letter::Letter;
use emic_core::options::Options;
use emic_core::text::{clip, fold, name_key, normalize, quoted, quoted_list};
use emic_core::words::truth;
use emic_core::{Error, Result, pattern};
use strum::{EnumString, VariantNames};

use super::options::marked;

/// How a file writes its answers, where the user has to say.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum AnswerForm {
    Letter,
    Text,
    #[strum(serialize = "from-0")]
    From0,
    #[strum(serialize = "from-1")]
    From1,
}

/// Every way in which one cell could name an option.
pub struct AnswerCell<'a> {
    typed: &'a str,
    options: &'a Options,
    by_text: Vec<Letter>,
    by_label: Option<Letter>,
    /// Where it is a whole number that could be a position.
    number: Option<usize>,
}

/// What a file's answers show of how they are written.
#[derive(Default)]
pub struct AnswerKeyStyle {
    told: Option<AnswerForm>,
    only_text: usize,
    only_label: usize,
    only_number: usize,
    has_zero: bool,
    has_count: bool,
    columns_from_zero: bool,
}

/// The value of a number as a sheet may show it: `1,500`, `₩1,500` or `7%`.
fn amount(text: &str) -> Option<f64> {
    let plain = pattern!(r"^\p{{Sc}}\s*|,(\d{{3}})").replace_all(text, "$1");
    match plain.strip_suffix('%') {
        Some(percent) => format!("{percent}e-2").parse().ok(),
        None => plain.parse().ok(),
    }
}

fn letters_of(options: &Options, text: &str) -> Vec<Letter> {
    let matching = |same: &dyn Fn(&str) -> bool| marked(options.texts.iter().map(|option| same(option)));
    let exact = matching(&|option| option == text);
    if !exact.is_empty() {
        return exact;
    }
    // A spreadsheet may have made 1987.0 of 1987, or TRUE of "Yes".
    let (folded, number) = (fold(text), amount(text));
    // A small whole number may be a position, which a formatted option must not be taken for.
    let is_formatted = number.is_some_and(|number| number.fract() != 0.0 || number.abs() > options.texts.len() as f64);
    let said = (options.texts.len() == 2).then(|| truth(text)).flatten();
    matching(&|option| {
        fold(option) == folded
            || number.is_some() && if is_formatted { amount(option) } else { option.parse().ok() } == number
            || said.is_some() && truth(option) == said
    })
}

fn letter_of(options: &Options, label: &str) -> Option<Letter> {
    let bare = pattern!(r"(?i)^(?:option|choice|answer)?[\s_]*[(\[（]?(.*?)[)\]）.]?$").replace(label, "$1");
    let key = name_key(label);
    let named = || {
        options.names.iter().position(|name| !label.contains(['-', '.']) && name_key(name) == key).and_then(Letter::at)
    };
    let numbered = || options.names.iter().position(|name| *name == normalize(&bare)).and_then(Letter::at);
    Letter::from_label(&bare).or_else(named).or_else(numbered).filter(|letter| letter.index() < options.texts.len())
}

impl<'a> AnswerCell<'a> {
    pub fn new(typed: &'a str, options: &'a Options) -> Self {
        let by_label = letter_of(options, typed);
        let whole =
            pattern!(r"^\(?(\d+)(?:[.,]0*|\))?$").captures(&normalize(typed)).and_then(|found| found[1].parse().ok());
        let number = whole.filter(|&number| by_label.is_none() && number <= options.texts.len());
        Self { typed, options, by_text: letters_of(options, typed), by_label, number }
    }

    pub fn letter(&self, style: &AnswerKeyStyle) -> Result<Letter> {
        let by_number = |base: usize| {
            self.number?.checked_sub(base).filter(|&at| at < self.options.texts.len()).and_then(Letter::at)
        };
        let by_position = match style.told {
            Some(AnswerForm::Text) => return self.by_its_text(),
            Some(AnswerForm::Letter) => return self.by_label.ok_or_else(|| self.no_match()),
            Some(AnswerForm::From0) => return by_number(0).or(self.by_label).map_or_else(|| self.by_its_text(), Ok),
            Some(AnswerForm::From1) => return by_number(1).or(self.by_label).map_or_else(|| self.by_its_text(), Ok),
            None => self.by_label.or_else(|| by_number(style.base()?)),
        };
        // Where the options are themselves letters or numbers, the cell can be read both ways.
        let like_it = if self.by_label.is_some() { style.only_label } else { style.only_number };
        match by_position {
            Some(letter) if self.by_text.is_empty() || self.by_text.contains(&letter) => Ok(letter),
            Some(letter) if style.only_text == 0 && (like_it > 0 || self.by_label.is_some()) => Ok(letter),
            Some(letter) if like_it > 0 => Err(Error::new(format!(
                "the answer {} could be option {letter}, or the text of option {}",
                quoted(self.typed),
                self.by_text[0]
            ))
            .hint("say how answers are written: --answers letter, text, from-0 or from-1")),
            _ => self.by_its_text(),
        }
    }

    fn by_its_text(&self) -> Result<Letter> {
        match self.by_text[..] {
            [only] => Ok(only),
            [first, second, ..] => Err(Error::new(format!(
                "the answer {} is the text of both option {first} and option {second}",
                quoted(clip(self.typed, 80))
            ))
            .hint("make the options differ, or give the answer as a letter")),
            [] => self.by_label_and_text(),
        }
    }

    /// `B) 1987`, where both halves must agree.
    fn by_label_and_text(&self) -> Result<Letter> {
        let halves = pattern!(r"(?s)^[(\[]?(?:(\p{{L}}|\d\d?)\s*[)\].:：、-]|([①-⑨]))\s*(.+)$")
            .captures(self.typed)
            .ok_or_else(|| self.no_match())?;
        let (_, [label, text]) = halves.extract();
        let letter = letter_of(self.options, label).ok_or_else(|| self.no_match())?;
        let by_text = letters_of(self.options, text);
        if by_text.contains(&letter) {
            return Ok(letter);
        }
        let elsewhere = by_text
            .first()
            .map_or("no option has that text".to_owned(), |other| format!("that text is option {other}"));
        let actual = clip(&self.options.texts[letter.index()], 80);
        Err(Error::new(format!(
            "the answer {} contradicts the options: {letter} is {}, and {elsewhere}",
            quoted(clip(self.typed, 80)),
            quoted(&actual)
        ))
        .hint("correct the answer, or the options"))
    }

    fn no_match(&self) -> Error {
        let options: Vec<_> = self.options.texts.iter().map(|text| clip(text, 30)).collect();
        Error::new(format!(
            "the answer {} matches no option of {}",
            quoted(clip(self.typed, 80)),
            quoted_list(&options)
        ))
        .hint("give the answer as one option's letter or its exact text")
    }
}

impl AnswerKeyStyle {
    pub fn told(told: Option<AnswerForm>) -> Self {
        Self { told, ..Self::default() }
    }

    pub fn note(&mut self, cell: &AnswerCell) {
        match (cell.by_text.is_empty(), cell.by_label, cell.number) {
            (false, None, None) => self.only_text += 1,
            (true, Some(_), _) => self.only_label += 1,
            (true, None, Some(_)) => self.only_number += 1,
            _ => {}
        }
        if let Some(number) = cell.number.filter(|_| cell.by_text.is_empty() || self.only_text == 0) {
            self.has_zero |= number == 0;
            self.has_count |= number == cell.options.texts.len();
            self.columns_from_zero |= cell.options.names.first().is_some_and(|name| name.ends_with('0'));
        }
    }

    /// Whether numbers are the file's way of answering, and not a slip among its texts.
    fn counts_positions(&self) -> bool {
        self.only_number > 0 && self.only_number >= self.only_text
    }

    /// The number of the first option, where that is certain.
    fn base(&self) -> Option<usize> {
        match (self.has_zero, self.has_count) {
            _ if !self.counts_positions() => None,
            (true, false) => Some(0),
            (false, true) => Some(1),
            (false, false) if self.columns_from_zero => Some(0),
            _ => None,
        }
    }

    /// Refuses a file whose numbers could count from either end.
    pub fn check(&self) -> Result<()> {
        if self.told.is_some() || !self.counts_positions() || self.base().is_some() {
            return Ok(());
        }
        let cause = if self.has_zero {
            "some answers count the options from 0 and others from 1"
        } else {
            "the answers are numbers, and nothing shows whether they count the options from 0 or from 1"
        };
        Err(Error::new(cause)
            .hint("say which with --answers from-0 or --answers from-1, or write the answers as letters"))
    }
}
