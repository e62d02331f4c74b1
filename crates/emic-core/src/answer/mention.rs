//! How a reply names an option: by a label in any script, or by its text.

use super::choices::Choices;
use super::text::{Text, is_spaced};
use crate::letter::Letter;
use crate::text::fold;
use crate::words::{self, Cue, WORDS};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mention {
    /// `None` for several options at once, or for one option's label with another's text.
    pub letter: Option<Letter>,
    pub form: Form,
    /// Whether a bracket or punctuation follows it.
    pub is_closed: bool,
    pub is_bold: bool,
    /// Where it leads a line: how that line is set out, by which the lines of one list are known.
    pub layout: Option<Layout>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Layout {
    pub indent: usize,
    pub has_heading: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Form {
    Label,
    /// A capital straight after a word, which may be part of a term, as in "vitamin C".
    Loose,
    /// A digit, a small letter or a local label with nothing to show that it is one.
    Faint,
    Text,
}

/// What stands around a place where a mention may start.
pub struct Setting {
    pub after_option_word: bool,
    pub after_word: bool,
    pub starts_sentence: bool,
    /// Whether the letter here also names something else.
    pub is_name: bool,
}

impl Choices<'_> {
    /// The mention that starts at `at`, and where it ends.
    pub fn mention_at(&self, text: &Text, at: usize, setting: &Setting) -> Option<(Mention, usize)> {
        let label = self.label_at(text, at, setting).filter(|_| self.is_lettered);
        let (letter, form, end) = match (label, self.text_at(text, at, None)) {
            (Some((_, _, end)), Some((letter, longer))) if longer > end => (letter, Form::Text, longer),
            (Some(label @ (_, Form::Label | Form::Loose, _)), _) | (Some(label), None) => label,
            (_, Some((letter, end))) => (letter, Form::Text, end),
            (None, None) => (self.several_at(text, at)).map(|end| (None, Form::Loose, end))?,
        };
        let (letter, form, end) = match form {
            Form::Text => self.with_label_after(text, letter, end),
            _ => (letter, form, end),
        };
        // After an option's text, a bracket holds a remark, and the sentence may go on.
        let past_remark = if form == Form::Text { text.past_remark(end) } else { end };
        let is_closed = text.is_closed(past_remark);
        // A reason in such a remark is not the reason for a choice.
        let opens = text.cue_at(text.skip(end, &[' ', '*', '('])).map(|(cue, _)| cue);
        let is_aside = !is_closed && matches!(opens, Some(Cue::Because | Cue::But | Cue::So));
        let end = if is_aside { past_remark } else { end };
        Some((Mention { letter, form, is_closed, is_bold: false, layout: None }, end))
    }

    /// `Tea (B)`, or `tea (option B)`.
    fn with_label_after(&self, text: &Text, letter: Option<Letter>, end: usize) -> (Option<Letter>, Form, usize) {
        let label = || {
            let open =
                Some(text.skip(end, &[' ', '*'])).filter(|&open| self.is_lettered && text.get(open) == Some('('))?;
            let word = text.cue_at(open + 1).filter(|(cue, _)| matches!(cue, Cue::OptionWord | Cue::Answer));
            let at = text.skip(word.map_or(open + 1, |(_, end)| end), &[' ']);
            let (position, _, close) = self.series_at(text, at).filter(|(_, series, _)| *series != Series::Digit)?;
            (text.get(close) == Some(')')).then_some((position, close + 1))
        };
        match label() {
            Some((position, end)) => (letter.filter(|letter| letter.index() == position), Form::Label, end),
            None => (letter, Form::Text, end),
        }
    }

    /// Where several options are spelled alike, only the one that is `labelled` can be told.
    fn text_at(&self, text: &Text, at: usize, labelled: Option<Letter>) -> Option<(Option<Letter>, usize)> {
        let spelled =
            self.spellings.iter().filter_map(|(spelling, letter)| Some((*letter, text.spells(at, spelling)?)));
        // Words such as "no" and "correct" turn up in any sentence, so they count only where they end a clause.
        let said = self.truths.and_then(|(yes, no)| {
            let (said, end) = text.phrase_at(at, &WORDS.truths)?;
            Some((if said { yes } else { no }, end))
        });
        let is_word = |&(letter, end): &(Letter, usize)| {
            let is_common = self.truths.is_some() && !matches!(text.small(at, end).as_str(), "true" | "false")
                || matches!(fold(&self.texts[letter.index()]).as_str(), "yes" | "no" | "a" | "i");
            !is_common || text.ends_clause(end)
        };
        let found: Vec<_> = spelled.chain(said).filter(is_word).collect();
        let &(letter, end) = found.iter().max_by_key(|&&(letter, end)| (end, Some(letter) == labelled))?;
        let is_clear = Some(letter) == labelled || found.iter().all(|other| other.1 < end || other.0 == letter);
        Some((is_clear.then_some(letter), end))
    }

    /// A label, with the option's text if that follows it.
    fn label_at(&self, text: &Text, at: usize, setting: &Setting) -> Option<(Option<Letter>, Form, usize)> {
        let (position, kind, end) = self.series_at(text, at)?;
        let letter = Letter::at(position).filter(|_| position < self.count())?;
        let suffix = text.cue_at(text.skip(end, &[' '])).filter(|&(cue, _)| cue == Cue::OptionWord).map(|(_, end)| end);
        let is_named = setting.after_option_word || suffix.is_some();
        let end = suffix.unwrap_or(end);
        let start =
            text.skip(end, &[' ', '*', '.', ',', ':', '-', ')', ']', '】', '」', '』', '、', '(', '"', '「', '|']);
        let after_filler = || text.cue_at(start).filter(|&(cue, _)| cue == Cue::Filler).map(|(_, end)| end);
        let named =
            self.text_at(text, start, Some(letter)).or_else(|| self.text_at(text, after_filler()?, Some(letter)));
        let named = named.filter(|_| start > end || kind == Series::Capital);
        let is_bracketed = text.is_bracketed(at, end);
        let form = match kind {
            _ if named.is_some_and(|(other, _)| other == Some(letter)) && kind != Series::Ordinal => {
                return named.map(|(_, end)| (Some(letter), Form::Label, end));
            }
            Series::Capital | Series::Small if !is_bracketed && self.is_article(text, at, setting) => return None,
            Series::Capital if setting.is_name && !is_named && (!is_bracketed || text.is_argument(at)) => Form::Faint,
            Series::Capital | Series::Circled if is_named || is_bracketed || !setting.after_word => Form::Label,
            Series::Capital | Series::Circled => Form::Loose,
            Series::Small | Series::Local if is_named => Form::Label,
            // These may number the question, or count the options: "ข้อ 1", "keempat pilihan".
            Series::Digit if is_named && text.ends_clause(end) && !text.numbers_line(at, end) => Form::Label,
            Series::Digit | Series::Ordinal if is_named => Form::Loose,
            Series::Small | Series::Local if is_bracketed => Form::Label,
            Series::Small | Series::Local if text.is_closed(end) || text.ends_clause(end) || text.is_joined(end) => {
                Form::Faint
            }
            Series::Digit if !self.has_numbers() && text.ends_clause(end) && !text.numbers_line(at, end) => Form::Faint,
            Series::Small | Series::Local | Series::Digit | Series::Ordinal => return None,
        };
        // "B. <the text of C>" contradicts itself.
        match named
            .filter(|&(_, after)| form != Form::Faint && text.is_closed(after) && text.count(end, start, ',') == 0)
        {
            Some((_, after)) => Some((None, form, after)),
            None => Some((Some(letter), form, end)),
        }
    }

    /// The position that the characters at `at` would stand for as a label.
    fn series_at(&self, text: &Text, at: usize) -> Option<(usize, Series, usize)> {
        let first = text.get(at)?;
        let latin = Letter::try_from(first).ok().map(Letter::index);
        let (position, kind, end) = match first {
            'A'..='Z' if text.is_edge(at + 1) => (latin?, Series::Capital, at + 1),
            'a'..='z' if text.is_edge(at + 1) => (latin?, Series::Small, at + 1),
            '1'..='9' => (first as usize - '1' as usize, Series::Digit, at + 1),
            '①'..='⑨' => (first as usize - '①' as usize, Series::Circled, at + 1),
            _ => match text.phrase_at(at, &WORDS.ordinals) {
                Some((position, end)) => (position, Series::Ordinal, end),
                None => {
                    let (position, end) =
                        text.phrase_at(at, &WORDS.labels).filter(|&(_, end)| text.is_alone(at, end))?;
                    (position, Series::Local, end)
                }
            },
        };
        let uses = || self.uses_of(&text.small(at, end));
        // One digit in a question is more likely a number.
        let is_taken = || uses() > usize::from(kind == Series::Digit);
        let is_free = matches!(kind, Series::Capital | Series::Small | Series::Ordinal) || !is_taken();
        (text.is_edge(at) && text.is_edge(end) && !text.is_abbreviation(at, end) && is_free)
            .then_some((position, kind, end))
    }

    /// "A good host", where "A is a side dish" names an option.
    fn is_article(&self, text: &Text, at: usize, setting: &Setting) -> bool {
        let Some(first) = text.get(at).filter(|first| words::is_article(first.to_ascii_lowercase())) else {
            return false;
        };
        let next = text.skip(at + 1, &[' ', '*']);
        let goes_on = next > at + 1 && text.get(next).is_some_and(is_spaced) || text.is_at(at + 1, &['\'']);
        let names_option = match text.cue_at(next) {
            Some((Cue::Is | Cue::Or | Cue::Because | Cue::Not | Cue::NotAfter, _)) => true,
            Some((Cue::Right | Cue::Wrong, end)) => text.ends_clause(end),
            _ => false,
        };
        let may_be_word = first.is_lowercase() || first == 'I' || setting.starts_sentence && !setting.after_option_word;
        may_be_word && goes_on && !names_option
    }

    /// `ABD`.
    fn several_at(&self, text: &Text, at: usize) -> Option<usize> {
        let is_label = |c: char| c.is_ascii_uppercase() && Letter::first(self.count()).any(|one| char::from(one) == c);
        let end = (at..).find(|&end| !text.get(end).is_some_and(is_label))?;
        let ascends = (at + 1..end).all(|next| text.get(next - 1) < text.get(next));
        (self.is_lettered && end > at + 1 && ascends && text.is_edge(at) && text.is_edge(end)).then_some(end)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Series {
    Capital,
    Small,
    Digit,
    Circled,
    Local,
    Ordinal,
}
