//! What may label an option inside a text, and which of those marks are the options'.

use crate::letter::Letter;
use crate::pattern;
use crate::text::normalize;

/// `A)`, `(b)`, `3.`, `②`, `ข.`.
pub struct Mark<'t> {
    pub start: usize,
    pub end: usize,
    pub label: String,
    /// The punctuation after the label.
    pub closing: &'t str,
    pub position: usize,
    pub series: Series,
    pub setting: Setting,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Series {
    Digit,
    Circled,
    Local,
    Latin,
}

/// How a mark stands in its text, the surest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Setting {
    OpensLine,
    /// After a wide gap, or after text in a script that has no initials.
    SetOff,
    /// After one space, as an initial is too.
    Spaced,
    /// Straight after the option before it, as in text from a PDF.
    Glued,
}

/// Most exams have this many options, so a mark inside a word is not taken for a further one.
const USUAL_OPTIONS: usize = 4;

const MARK: &str = r"((?:[-*] +)?[(\[（]?)(\p{L}|\d\d?)([)\]）．、：.: \u{3000}])|([①-⑨])";

pub fn find(text: &str) -> impl Iterator<Item = Mark<'_>> {
    pattern!("{MARK}").captures_iter(text).filter_map(|found| mark_at(text, &found))
}

/// The mark that `text` starts with.
pub fn opening(text: &str) -> Option<Mark<'_>> {
    mark_at(text, &pattern!("^(?:{MARK})").captures(text)?)
}

fn mark_at<'t>(text: &'t str, found: &regex::Captures<'t>) -> Option<Mark<'t>> {
    let (whole, typed) = (found.get(0)?, found.get(2).or(found.get(4))?.as_str());
    let (before, after) = (&text[..whole.start()], &text[whole.end()..]);
    let (label, closing) = (normalize(typed), found.get(3).map_or("", |closing| closing.as_str()));
    let (position, series) = match label.parse::<usize>() {
        Ok(number) => (number.checked_sub(1)?, if closing.is_empty() { Series::Circled } else { Series::Digit }),
        Err(_) => (Letter::from_label(typed)?.index(), if label.is_ascii() { Series::Latin } else { Series::Local }),
    };
    let is_label = match closing {
        // A letter needs no stop before the numbers of statements: "ア ①②".
        " " | "\u{3000}" => series != Series::Digit && after.starts_with(|c| ('①'..='⑨').contains(&c)),
        // Neither "1.5" nor "A.D." is a label, where "A.1905年" has one.
        "." | ":" => {
            !pattern!(r"^\p{{L}}\.").is_match(after)
                && (series != Series::Digit || !after.starts_with(char::is_numeric))
        }
        _ => true,
    };
    let words = before.trim_end_matches(|c: char| c.is_whitespace() && c != '\n');
    let may_be_glued = match closing {
        "．" | "." => {
            series == Series::Local
                || label.starts_with(|c: char| c.is_ascii_uppercase())
                    && (closing == "．" || !words.ends_with(|c: char| c.is_ascii_uppercase()))
        }
        _ => series != Series::Digit && whole.as_str().starts_with(['(', '（']),
    };
    let setting = match before.len() - words.len() {
        _ if words.is_empty() || words.ends_with('\n') => Setting::OpensLine,
        0 if series == Series::Circled => Setting::Spaced,
        0 => may_be_glued.then_some(Setting::Glued)?,
        1 if words.ends_with(|c: char| c.is_ascii() || c.is_lowercase())
            && closing != "．"
            && !before.ends_with('\t') =>
        {
            Setting::Spaced
        }
        _ => Setting::SetOff,
    };
    is_label.then_some(Mark { start: whole.start(), end: whole.end(), label, closing, position, series, setting })
}

type Run<'m, 't> = Vec<&'m Mark<'t>>;

/// The last run of marks, unless it is inside another's options: a question may list statements, which its options then name.
pub fn of_options<'m, 't>(marks: &'m [Mark<'t>], text: &str) -> Option<Run<'m, 't>> {
    let all = [Series::Digit, Series::Circled, Series::Local, Series::Latin];
    let runs: Vec<_> = all.into_iter().filter_map(|series| longest_run(marks, series, text)).collect();
    let is_inside = |first: &Mark, other: &[&Mark]| {
        let (span, last) = (other[0].end..other[other.len() - 1].start, other[other.len() - 1]);
        let numbers_last_line = first.series == Series::Digit
            && first.start > last.start
            && first.setting != Setting::OpensLine
            && last.setting == Setting::OpensLine;
        let is_in_others_too = || marks.iter().any(|mark| mark.series == first.series && span.contains(&mark.start));
        first.series != last.series && (numbers_last_line || first.start >= span.start && is_in_others_too())
    };
    runs.iter().filter(|run| !runs.iter().any(|other| is_inside(run[0], other))).max_by_key(|run| run[0].start).cloned()
}

/// Less sure marks count only where they make the run longer.
fn longest_run<'m, 't>(marks: &'m [Mark<'t>], series: Series, text: &str) -> Option<Run<'m, 't>> {
    let within = |setting| last_run(marks.iter().filter(|mark| mark.series == series && mark.setting <= setting));
    let longer = |best: Run<'m, 't>, next: Run<'m, 't>| if next.len() > best.len() { next } else { best };
    let sure = longer(within(Setting::OpensLine), within(Setting::SetOff));
    // "C. Franklin D. Roosevelt" and "C．维生素D．" are each the last of three options.
    let is_likely = |run: &Run| {
        let ends_in_text = run.last().is_some_and(|last| !text[last.end..].trim().is_empty());
        let has_initial = run.iter().any(|mark| mark.setting == Setting::Spaced);
        ends_in_text
            && (sure.len() <= 2
                || !has_initial
                    && (run.len() <= USUAL_OPTIONS || run.last().is_some_and(|last| last.setting != Setting::Glued)))
    };
    let run = [Setting::Spaced, Setting::Glued].map(within).into_iter().filter(is_likely).fold(sure.clone(), longer);
    let has_text =
        |pair: &[&Mark]| !text[pair[0].end..pair[1].start].trim_matches([' ', ',', '、', '，', '-', '→']).is_empty();
    (run.len() > 1 && run.windows(2).all(has_text)).then_some(run)
}

/// The last marks that count up from the first label.
fn last_run<'m, 't>(marks: impl Iterator<Item = &'m Mark<'t>>) -> Run<'m, 't> {
    let (mut best, mut run) = (Run::new(), Run::new());
    for mark in marks {
        if mark.position == 0 {
            best = if run.len() > 1 { run } else { best };
            run = vec![mark];
        } else if mark.position == run.len() {
            run.push(mark);
        }
    }
    if run.len() > 1 { run } else { best }
}
