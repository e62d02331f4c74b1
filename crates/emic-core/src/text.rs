//! Comparing and shortening text in any script.

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};

/// A regular expression that is compiled once, on first use.
#[macro_export]
macro_rules! pattern {
    ($($source:tt)+) => {{
        #[allow(clippy::expect_used, reason = "patterns are constants, and tests run each")]
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new(&format!($($source)+)).expect("a valid pattern"));
        &*PATTERN
    }};
}

fn is_of(group: GeneralCategoryGroup, c: char) -> bool {
    group.contains(CodePointMapData::<GeneralCategory>::new().get(c))
}

/// Whether it combines with the character before it.
pub(crate) fn is_mark(c: char) -> bool {
    is_of(GeneralCategoryGroup::Mark, c)
}

/// In any script.
pub(crate) fn is_digit(c: char) -> bool {
    is_of(GeneralCategoryGroup::DecimalNumber, c)
}

/// Whether it is a whole Korean syllable.
pub(crate) fn is_hangul(c: char) -> bool {
    ('가'..='힣').contains(&c)
}

/// Whether it is a letter, a mark or a number.
pub(crate) fn is_wording(c: char) -> bool {
    is_of(GeneralCategoryGroup::Letter, c) || is_mark(c) || is_of(GeneralCategoryGroup::Number, c)
}

/// `text` in double quotes, escaped as `{:?}` would, but with the combining marks without which Thai or Hindi cannot be read.
pub fn quoted(text: impl AsRef<str>) -> String {
    let escape = |c: char| if c == '\'' || is_mark(c) { c.to_string() } else { c.escape_debug().to_string() };
    format!("\"{}\"", text.as_ref().chars().map(escape).collect::<String>())
}

/// `a, b, c`.
pub fn listed(things: impl IntoIterator<Item = impl ToString>) -> String {
    things.into_iter().map(|thing| thing.to_string()).collect::<Vec<_>>().join(", ")
}

/// `["a", "b"]`.
pub fn quoted_list(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!("[{}]", listed(texts.into_iter().map(quoted)))
}

/// NFKC, which turns full-width and styled letters into plain ones, with straight quotes.
pub fn normalize(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    ComposingNormalizerBorrowed::new_nfkc()
        .normalize(text)
        .chars()
        .filter(|c| !matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}'))
        .map(|c| match c {
            '‘' | '’' => '\'',
            '“' | '”' => '"',
            '–' | '—' | '−' => '-',
            other => other,
        })
        .collect()
}

/// The form in which two spellings of one phrase are equal: whatever their case, spacing,
/// surrounding quotes or closing full stop.
pub fn fold(text: &str) -> String {
    let words = single_spaced(&normalize(text).to_lowercase());
    let bare = words
        .trim_start_matches(['"', '\'', '「', '『', ' '])
        .trim_end_matches(['"', '\'', '」', '』', '.', '!', '。', '।', ' ']);
    if bare.is_empty() { words } else { bare.to_owned() }
}

/// On one line, with one space between words and none around them.
pub fn single_spaced(text: &str) -> String {
    let mut line = String::with_capacity(text.len() + 1);
    for word in text.split_whitespace() {
        line.extend([word, " "]);
    }
    line.pop();
    line
}

/// Without the characters that show as nothing.
pub fn visible(text: &str) -> std::borrow::Cow<'_, str> {
    pattern!(r"[\p{{Default_Ignorable_Code_Point}}\u2800\ufff9-\ufffb]").replace_all(text, "")
}

/// With Arabic, Persian, Devanagari, Tamil and Thai digits as 0 to 9.
pub fn with_ascii_digits(text: &str) -> String {
    let value = |c: char, zero: u32| char::from_digit(u32::from(c).checked_sub(zero)?, 10);
    text.chars()
        .map(|c| [0x660, 0x6f0, 0x966, 0xbe6, 0xe50].into_iter().find_map(|zero| value(c, zero)).unwrap_or(c))
        .collect()
}

/// The form in which two ids are one: whatever their Unicode form, width, digits or surrounding space.
pub fn id_key(id: &str) -> String {
    whole_number(with_ascii_digits(&normalize(id)).trim())
}

/// A spreadsheet or a data frame may have made `3.0` of the id `3`.
pub fn whole_number(id: &str) -> String {
    id.strip_suffix(".0").filter(|digits| !digits.is_empty() && digits.chars().all(is_digit)).unwrap_or(id).to_owned()
}

/// A column or category name without its case, spaces and punctuation.
pub fn name_key(name: &str) -> String {
    let separator = |c: char| c.is_whitespace() || c.is_ascii_punctuation();
    normalize(name).to_lowercase().replace(separator, "")
}

/// The same for a user's own column, where punctuation may be all that tells two apart: `Q1.1` and `Q11`, `C#` and `C++`.
pub fn column_key(name: &str) -> String {
    let (mut key, mut is_apart) = (String::new(), false);
    for c in normalize(name).to_lowercase().chars() {
        let is_suffix = matches!(c, '+' | '#') && !is_apart && !key.is_empty();
        let is_separator = (c.is_whitespace() || c.is_ascii_punctuation()) && !is_suffix;
        if is_apart && c.is_numeric() && key.ends_with(char::is_numeric) {
            key.push('.');
        }
        key.extend((!is_separator).then_some(c));
        is_apart = is_separator;
    }
    key
}

/// At most `limit` characters of `text`, with an ellipsis where it was cut.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Whether a character could move a terminal's cursor, recolour it, or reverse a line.
pub fn is_disruptive(c: char) -> bool {
    c.is_control() && c != '\n' || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A user's words as text on one line of Markdown. Not every renderer lets a backslash defuse HTML.
pub fn plain_markdown(text: &str) -> String {
    let line = text.replace(|c| c == '\n' || is_disruptive(c), " ");
    let line = line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    pattern!(r"[\\`*_\[\]|]").replace_all(&line, r"\$0").into_owned()
}

/// `1 reply`, `2,000 replies`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    let noun = match noun.strip_suffix('y') {
        _ if number == 1 => noun.to_owned(),
        Some(stem) => format!("{stem}ies"),
        None => format!("{noun}s"),
    };
    format!("{} {noun}", thousands(number))
}

/// `12,345`.
pub fn thousands(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// Whether `at` is outside any word or number. Scripts that use no spaces have an edge anywhere.
fn is_word_edge(text: &str, at: usize) -> bool {
    let mut around: Vec<_> = text[..at].chars().rev().take(2).collect();
    around.reverse();
    let around: String = around.into_iter().chain(['\0']).chain(text[at..].chars().take(2)).collect();
    const SPACED: &str = r"[\p{Latin}\p{Cyrillic}\p{Devanagari}\d]";
    !pattern!(r"{SPACED}\x00{SPACED}|\d[.,]\x00\d|\d\x00[.,]\d").is_match(&around)
}

/// Whether `phrase` stands in `text` as whole words, however either is spelled.
pub fn mentions(text: &str, phrase: &str) -> bool {
    let (text, phrase) = (fold(text), fold(phrase));
    !phrase.is_empty()
        && text.match_indices(&phrase).any(|(at, _)| is_word_edge(&text, at) && is_word_edge(&text, at + phrase.len()))
}

pub fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// JSON on one line and with no `<` or `>`, so that no text can close the tags around it or start a line.
pub fn json_line(value: impl serde::Serialize) -> serde_json::Result<String> {
    let json = serde_json::to_string(&value)?;
    Ok(json.replace('<', "\\u003c").replace('>', "\\u003e").replace(['\u{2028}', '\u{2029}', '\u{85}'], "\\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[test]
    fn only_a_number_loses_its_point_zero() {
        assert_eq!(["3.0", "๓.0", ".0", "v1.0", "1.2.0"].map(whole_number), ["3", "๓", ".0", "v1.0", "1.2.0"]);
    }

    #[test]
    fn markdown_gets_no_tags_links_or_controls() {
        assert_eq!(plain_markdown("<b>[a](x)&|\n\u{1b}\u{202e}"), r"&lt;b&gt;\[a\](x)&amp;\|   ");
    }

    #[test]
    fn quoting_keeps_combining_marks_and_escapes_what_could_move_a_cursor() {
        assert_eq!(quoted("ไม่ नहीं it's \"x\"\n\u{1b}\u{202e}"), r#""ไม่ नहीं it's \"x\"\n\u{1b}\u{202e}""#);
        assert_eq!(quoted_list(["ใช่", "a"]), r#"["ใช่", "a"]"#);
        let complaint = serde_json::from_str::<bool>("\"ใช่\"").unwrap_err();
        assert!(Error::from_serde(complaint).message.contains("\"ใช่\""));
    }
}
