//! A reply's characters, and what can be asked of a place among them, in any script.

use crate::pattern;
use crate::text::{is_hangul, normalize, with_ascii_digits};
use crate::words::{Cue, Phrases, WORDS};

const LONGEST_REMARK: usize = 200;

/// The text without LaTeX, tags or Markdown, except for a `*` at each end of what is bold.
pub fn plain(text: &str) -> String {
    let is_markup = |byte| matches!(byte, b'\\' | b'<' | b'`' | b'^' | b'$' | b'{' | b'}' | b'\r' | b'*' | b'_');
    if text.is_ascii() && !text.bytes().any(is_markup) {
        return text.to_owned();
    }
    // NFKC would make digits of circled numbers.
    let text = pattern!("[^①-⑨]+").replace_all(text, |run: &regex::Captures| normalize(&run[0]));
    let text = pattern!(r"\\[dt]?frac\{{(\w+)\}}\{{(\w+)\}}").replace_all(&text, "$1/$2");
    let markup = pattern!(
        r"\\(?:text|math|boxed|left\b|right\b)[a-z]*|\\[()\[\], ]|</?[a-z_]{{2,}}>|</?[biu]>|<\|\w+\|>|```[a-z]*|[`^${{}}\u{{fe0f}}\u{{640}}\r]"
    );
    let text = markup.replace_all(&text, "");
    let text = pattern!(r"\*\*|__|\*|_").replace_all(&text, |mark: &regex::Captures| match &mark[0] {
        "**" | "__" => "*",
        _ => " ",
    });
    with_ascii_digits(&text)
}

pub fn small(c: char) -> char {
    if c.is_ascii() { c.to_ascii_lowercase() } else { c.to_lowercase().next().unwrap_or(c) }
}

/// Whether it is a digit, or a letter of a script whose words have spaces around them and take no particles.
pub fn is_spaced(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36f}' | '\u{900}'..='\u{963}' | '\u{b80}'..='\u{bff}')
        || (c < '\u{e00}' || ('\u{1e00}'..'\u{2000}').contains(&c)) && c.is_alphanumeric()
}

pub struct Text(Vec<char>);

impl Text {
    pub fn new(plain: &str) -> Self {
        Self(plain.chars().collect())
    }

    pub fn get(&self, at: usize) -> Option<char> {
        self.0.get(at).copied()
    }

    pub fn before(&self, at: usize) -> Option<char> {
        self.get(at.checked_sub(1)?)
    }

    pub fn small(&self, start: usize, end: usize) -> String {
        self.0[start..end].iter().copied().map(small).collect()
    }

    pub fn is_at(&self, at: usize, chars: &[char]) -> bool {
        self.0.get(at..).is_some_and(|rest| rest.starts_with(chars))
    }

    pub fn count(&self, start: usize, end: usize, c: char) -> usize {
        self.0[start..end].iter().filter(|other| **other == c).count()
    }

    /// The first place from `at` that holds none of `chars`.
    pub fn skip(&self, at: usize, chars: &[char]) -> usize {
        at + self.0[at..].iter().take_while(|c| chars.contains(c)).count()
    }

    /// Whether `at` is outside any word or number.
    pub fn is_edge(&self, at: usize) -> bool {
        let Some((before, after)) = self.before(at).zip(self.get(at)) else { return true };
        let is_digit = |c: Option<char>| c.is_some_and(|c| c.is_ascii_digit());
        let in_number = before.is_ascii_digit() && matches!(after, '.' | ',' | '/' | ':') && is_digit(self.get(at + 1))
            || after.is_ascii_digit() && matches!(before, '.' | ',' | '/' | ':') && is_digit(self.before(at - 1))
            || after.is_ascii_digit() && before == '-' && !self.before(at - 1).is_some_and(char::is_alphanumeric);
        let in_word =
            before.is_alphabetic() && after == '\'' && self.get(at + 1).is_some_and(|c| c.is_ascii_lowercase());
        !(is_spaced(before) && is_spaced(after) || in_number || in_word && is_spaced(before))
    }

    /// Whether letters of a script without spaces stand by themselves, with at most a cue beside them.
    pub fn is_alone(&self, start: usize, end: usize) -> bool {
        let is_letter = |c: char| c.is_alphanumeric() || ('\u{e31}'..='\u{e4e}').contains(&c);
        let ends_cue =
            |length| start.checked_sub(length).and_then(|at| self.cue_at(at)).is_some_and(|(_, to)| to == start);
        (!self.before(start).is_some_and(is_letter) || (1..10).any(ends_cue))
            && (!self.get(end).is_some_and(is_letter) || self.cue_at(end).is_some())
    }

    /// `D.C.`, `ค.ศ.`, `°C`.
    pub fn is_abbreviation(&self, start: usize, end: usize) -> bool {
        let is_letter = |at: usize| self.get(at).is_some_and(char::is_alphabetic);
        self.get(end) == Some('.') && is_letter(end + 1) && self.get(end + 2) == Some('.')
            || start > 1
                && self.before(start) == Some('.')
                && is_letter(start - 2)
                && self.get(end) == Some('.')
                && self.is_edge(start - 2)
            || self.before(start) == Some('°')
    }

    pub fn is_bracketed(&self, start: usize, end: usize) -> bool {
        let is_opened = matches!(self.before(start), Some('(' | '[' | '【' | '「' | '『' | '*' | '"' | '\'' | '<'));
        match self.get(self.skip(end, &['.'])) {
            Some(')') => true,
            Some(']' | '】' | '」' | '』' | '*' | '"' | '\'' | '>') => is_opened,
            _ => false,
        }
    }

    /// Where a remark in brackets that starts at `at` ends, else `at`.
    pub fn past_remark(&self, at: usize) -> usize {
        let open = self.skip(at, &[' ', '*']);
        let length = self.0[open..].iter().take(LONGEST_REMARK).position(|&c| c == ')');
        length.filter(|_| self.get(open) == Some('(')).map_or(at, |length| open + length + 1)
    }

    /// `P(A)`.
    pub fn is_argument(&self, at: usize) -> bool {
        at > 1 && self.before(at) == Some('(') && self.before(at - 1).is_some_and(|c| c.is_ascii_alphabetic())
    }

    /// Whether an "and" or an "or" comes next.
    pub fn is_joined(&self, end: usize) -> bool {
        matches!(self.cue_at(self.skip(end, &[' '])), Some((Cue::Or, _)))
    }

    /// Whether punctuation, a bracket or the line's end comes next.
    pub fn is_closed(&self, end: usize) -> bool {
        self.get(self.skip(end, &[' ', '*'])).is_none_or(|next| "\n.,;:!?。、।،-)]】」』\">(".contains(next))
    }

    /// Whether nothing that changes its meaning follows in its clause.
    pub fn ends_clause(&self, end: usize) -> bool {
        let next = self.skip(end, &[' ', '*']);
        match self.cue_at(next) {
            Some((Cue::Filler | Cue::Is, after)) => self.ends_clause(after),
            Some((Cue::Because | Cue::But, _)) => true,
            _ => self.is_closed(end) && self.get(next) != Some(':'),
        }
    }

    /// Whether a digit only numbers a line of a list.
    pub fn numbers_line(&self, start: usize, end: usize) -> bool {
        let leads = self.0[..start].iter().rev().find(|c| !" *#-".contains(**c)).is_none_or(|&c| c == '\n');
        let rest = self.skip(end, &['.', ')', '、', ' ', '*']);
        leads && matches!(self.get(end), Some('.' | ')' | '、')) && self.get(rest).is_some_and(|c| c != '\n')
    }

    /// Where `spelling`, which has no spaces, ends if it starts at `at`.
    pub fn spells(&self, at: usize, spelling: &[char]) -> Option<usize> {
        let mut end = at;
        for (index, &wanted) in spelling.iter().enumerate() {
            end = if index == 0 { end } else { self.skip(end, &[' ', '*']) };
            self.get(end).filter(|&c| small(c) == wanted)?;
            end += 1;
        }
        let in_syllables = self.before(at).is_some_and(is_hangul) && spelling.len() == 1;
        (self.is_edge(at) && self.is_edge(end) && !in_syllables && !self.numbers_line(at, end)).then_some(end)
    }

    /// The meaning of the longest of `phrases` that starts at `at`, and where it ends.
    pub fn phrase_at<T: Copy>(&self, at: usize, phrases: &Phrases<T>) -> Option<(T, usize)> {
        let first = small(self.get(at).filter(|_| self.is_edge(at))?);
        let is_here = |(phrase, _): &&(Vec<char>, T)| {
            let here = self.0[at + 1..].iter().copied().map(small).take(phrase.len() - 1);
            here.eq(phrase[1..].iter().copied()) && self.is_edge(at + phrase.len())
        };
        phrases.starting(first).iter().find(is_here).map(|(phrase, meaning)| (*meaning, at + phrase.len()))
    }

    pub fn cue_at(&self, at: usize) -> Option<(Cue, usize)> {
        let (cue, end) = self.phrase_at(at, &WORDS.cues)?;
        // A Korean particle ends its word, where the same syllable may start any other.
        let is_syllable = end == at + 1 && is_hangul(self.0[at]) && self.get(end).is_some_and(is_hangul);
        let multiplies = self.0[at] == '×' && self.get(self.skip(end, &[' '])).is_some_and(is_spaced);
        (!multiplies && (!is_syllable || self.phrase_at(end, &WORDS.cues).is_some())).then_some((cue, end))
    }
}
