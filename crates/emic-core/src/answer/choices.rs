//! What the reader needs to know of a question and its options.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};

use super::text::{plain, small};
use super::tokens::{self, Token};
use crate::letter::Letter;
use crate::likeness::Trigrams;
use crate::pattern;
use crate::text::{clip, single_spaced};
use crate::words::{self, Cue, truth};

/// A question's options, ready to be looked for.
pub struct Choices<'a> {
    /// The end of the question.
    asking: &'a str,
    pub texts: &'a [String],
    /// Each option's spellings, in small letters and with no spaces, the longest first.
    pub spellings: Vec<(Vec<char>, Letter)>,
    /// The options that mean true and false, if they are all that there is.
    pub truths: Option<(Letter, Letter)>,
    pub is_lettered: bool,
    is_negative: OnceCell<bool>,
    has_numbers: OnceCell<bool>,
    /// The question and its options, without markup.
    wording: String,
    counters: OnceCell<HashMap<String, usize>>,
    /// The capitals that they use as names.
    names: BTreeSet<char>,
}

/// The end of a question is where it says what it asks for.
const ASKING: usize = 200;
/// In percent of its trigrams.
const TAKEN_UP: usize = 40;
/// A reply that is no more bytes longer than an option has no room for another subject.
const SHORT: usize = 100;

impl<'a> Choices<'a> {
    pub fn lettered(question: &'a str, texts: &'a [String]) -> Self {
        let folded: Vec<_> = texts.iter().map(|text| fold_text(text)).collect();
        let whole = || folded.iter().map(String::as_str).zip(Letter::first(texts.len()));
        let mut spellings: Vec<_> = whole().map(|(text, letter)| (spelling(text), letter)).collect();
        // Replies leave out an opening article, or a remark in brackets.
        for (text, letter) in whole() {
            let short = pattern!(r"^(?:the|an?) |\s*\([^()]*\)$").replace_all(text, "");
            let is_own = || folded.iter().filter(|other| other.contains(&*short)).count() == 1;
            if short != text && short.chars().nth(1).is_some() && is_own() {
                spellings.push((spelling(&short), letter));
            }
        }
        spellings.retain(|(text, _)| text.iter().any(|&c| c.is_alphanumeric()));
        spellings.sort_by_key(|(text, _)| std::cmp::Reverse(text.len()));
        let truths = match texts.as_array().map(|[first, second]| [truth(first), truth(second)]) {
            Some([Some(true), Some(false)]) => Some((Letter::A, Letter::B)),
            Some([Some(false), Some(true)]) => Some((Letter::B, Letter::A)),
            _ => None,
        };
        let asking = question.char_indices().nth_back(ASKING).map_or(question, |(at, _)| &question[at..]);
        let (is_negative, has_numbers) = (OnceCell::new(), OnceCell::new());
        let wording = plain(&format!("{question}\n{}", texts.join("\n")));
        let (counters, names) = (OnceCell::new(), names_in(&wording));
        Self { asking, texts, spellings, truths, is_lettered: true, is_negative, has_numbers, wording, counters, names }
    }

    /// For Hard mode, where the model saw no letters.
    pub fn true_or_false() -> Choices<'static> {
        static TEXTS: std::sync::LazyLock<[String; 2]> = std::sync::LazyLock::new(|| ["True", "False"].map(Into::into));
        Choices { is_lettered: false, ..Choices::lettered("", &*TEXTS) }
    }

    /// Whether the question asks for what is wrong or missing. Few replies need this, and it reads the whole question.
    pub fn is_negative(&self) -> bool {
        let denies = |token: &Token| matches!(token, Token::Cue(Cue::Not | Cue::NotAfter | Cue::Wrong));
        *self.is_negative.get_or_init(|| tokens::cues(self.asking).iter().any(denies))
    }

    /// Whether the options are numbers. A digit is then more likely one of them than a label.
    pub fn has_numbers(&self) -> bool {
        let is_number = |text: String| text.contains(char::is_numeric) || words::starts_with_number(&text);
        *self.has_numbers.get_or_init(|| self.texts.iter().map(|text| fold_text(text)).any(is_number))
    }

    /// How often the question and its options count their own statements with this digit or local label.
    pub fn uses_of(&self, counter: &str) -> usize {
        self.counters.get_or_init(|| counters_in(&self.wording)).get(counter).copied().unwrap_or(0)
    }

    pub fn count(&self) -> usize {
        self.texts.len()
    }

    pub fn are_truths(&self) -> bool {
        self.truths.is_some()
    }

    /// Whether `reply` is short, or opens with many of the question's words.
    pub fn is_taken_up_in(&self, reply: &str) -> bool {
        let longest = self.texts.iter().map(String::len).max().unwrap_or(0);
        reply.len() <= longest + SHORT
            || Trigrams::of(self.asking).share_in(&Trigrams::of(&clip(reply, ASKING))) >= TAKEN_UP
    }

    /// The capitals that the question or the reply uses for something else: points, people, variables.
    pub fn names_with(&self, reply: &str) -> BTreeSet<char> {
        let variable = pattern!(r"(?-u:\b)([A-Z]) ?(?:[<>]|=[^>])|[\w ][<>] ([A-Z])(?-u:\b)|(?-u:\b)[Pn]\(([A-Z])\)");
        let variables = variable.captures_iter(reply).filter_map(|found| found.extract::<1>().1[0].chars().next());
        variables.chain(self.names.iter().copied()).collect()
    }

    /// The one option that is exactly `text`. An option such as "$" would be lost with the markup.
    pub fn verbatim(&self, text: &str) -> Option<Letter> {
        let mut same = Letter::first(self.count()).zip(self.texts).filter(|(_, option)| option.trim() == text);
        same.next().filter(|_| !text.is_empty() && same.next().is_none()).map(|(letter, _)| letter)
    }
}

fn spelling(text: &str) -> Vec<char> {
    let mut letters = Vec::with_capacity(text.len());
    letters.extend(text.chars().filter(|c| *c != ' '));
    letters
}

fn counters_in(wording: &str) -> HashMap<String, usize> {
    let mut counters = HashMap::new();
    for found in pattern!(r"(?:^|[\s(])([\p{{L}}\d])(?:[).:]|\s|$)|([①-⑨])").captures_iter(wording) {
        *counters.entry(found.extract::<1>().1[0].to_owned()).or_default() += 1;
    }
    counters
}

fn names_in(wording: &str) -> BTreeSet<char> {
    let capitals = pattern!(r"(?:^|[^°[:alnum:]])([A-Z])(?:$|[^\w.)]|[^[:ascii:]])").captures_iter(wording);
    let names: BTreeSet<_> = capitals.filter_map(|found| found[1].chars().next()).collect();
    // Without a B, an A is more likely the article.
    names.iter().copied().filter(|&name| name != 'A' || names.contains(&'B')).collect()
}

/// As [`crate::text::fold`], but with circled numbers kept apart from digits.
fn fold_text(text: &str) -> String {
    let mut bare = String::with_capacity(text.len());
    bare.extend(plain(text).chars().filter(|c| *c != '*').map(small));
    let words = single_spaced(&bare);
    words.trim_matches(['"', '\'', '「', '」', '『', '』']).trim_end_matches(['.', '!', '。', '।']).to_owned()
}
