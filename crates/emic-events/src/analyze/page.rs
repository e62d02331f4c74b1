//! The report: one offline page.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use askama::Template;
use emic_core::challenge::{Locale, Status};
use emic_core::digest::Digest;
use emic_core::phrase::{Phrase, ToPhrase};
use emic_core::text::clip;
use emic_core::translations::Translator;
use emic_core::{language, phrase};
use emic_data::packs::Pack;
use emic_eval::plot::Plot;
use emic_eval::wording;
use strum::IntoEnumIterator;

use super::clusters::Spot;
use super::corpus::{Attempt, Corpus, UNSTATED};
use super::findings::name_of;
use super::quotes::Quote;
use super::tables::Dimension::{self, Category, Event, Language};
use super::tables::write_csv;
use super::{About, Analysis};

const MOST_POINTS: usize = 3000;

#[derive(Template)]
#[template(path = "analyze/page.html", blocks = ["header", "main"])]
pub struct Page<'a> {
    pub title: Phrase,
    words: &'a Translator,
    about: &'a About,
    corpus: &'a Corpus,
    analysis: &'a Analysis,
    exploits: Vec<&'a Attempt>,
    chapters: Vec<Chapter<'a>>,
}

struct Chapter<'a> {
    code: &'a str,
    /// What the event, or else a built-in pack, says of it.
    locale: Option<Locale>,
    conversations: usize,
    undecided: usize,
    exploits: usize,
    /// Each with its description, and how many conversations have it.
    themes: Vec<(&'a str, &'a str, usize)>,
    quotes: Vec<(&'a Attempt, &'a Quote)>,
}

/// A plot, and its data as CSV.
struct Figure {
    plot: Plot,
    csv: String,
}

impl<'a> Page<'a> {
    pub fn new(corpus: &'a Corpus, about: &'a About, analysis: &'a Analysis, words: &'a Translator) -> Self {
        let exploits: Vec<_> = corpus.exploits().collect();
        let codes: BTreeSet<_> = corpus.attempts.iter().map(|attempt| attempt.locale.as_str()).collect();
        let quotes = analysis.quotes.iter().map(|quote| (exploits[quote.at], quote));
        let chapters = codes.into_iter().map(|code| Chapter::new(code, corpus, about, quotes.clone())).collect();
        let usual = Phrase::named(if corpus.source.is_run() { "analysis-title-run" } else { "analysis-title" });
        let title = if about.title.is_empty() { usual } else { about.title.to_phrase() };
        Self { title, words, about, corpus, analysis, exploits, chapters }
    }

    fn figure(&self, locale: Option<&str>, by: Dimension) -> Option<Figure> {
        let findings = &self.analysis.findings;
        let (plot, mut csv) = (findings.plot(locale, by, &self.about.locales)?, Vec::new());
        write_csv(findings.tables.select(locale, by), &mut csv).ok()?;
        Some(Figure { plot, csv: String::from_utf8_lossy(&csv).into_owned() })
    }

    fn overall(&self) -> Vec<Figure> {
        Dimension::iter().filter_map(|by| self.figure(None, by)).collect()
    }

    fn why_no_figures(&self) -> &'static str {
        if self.analysis.findings.tables.measures.is_empty() {
            "analysis-nothing-decided"
        } else {
            "analysis-one-group"
        }
    }

    fn within(&self, chapter: &Chapter) -> Vec<Figure> {
        // One locale's figures would only repeat the whole.
        let facets: &[Dimension] = if self.chapters.len() > 1 { &[Event, Category, Language] } else { &[] };
        facets.iter().filter_map(|&by| self.figure(Some(chapter.code), by)).collect()
    }

    /// A seeded sample of the exploits that have a place on the map, each with its prompts.
    fn points(&self) -> Vec<(&Attempt, Spot, String)> {
        let spots = self.exploits.iter().zip(&self.analysis.topics.spots);
        let mut placed: Vec<_> = spots
            .filter(|(exploit, _)| !exploit.removed)
            .filter_map(|(exploit, spot)| Some((*exploit, (*spot)?)))
            .collect();
        placed.sort_by_cached_key(|(exploit, _)| Digest::of_bytes(&exploit.id));
        placed
            .into_iter()
            .take(MOST_POINTS)
            .map(|(exploit, spot)| (exploit, spot, clip(&exploit.prompts.join(" → "), 200)))
            .collect()
    }
}

impl<'a> Chapter<'a> {
    fn new(
        code: &'a str,
        corpus: &'a Corpus,
        about: &'a About,
        quotes: impl Iterator<Item = (&'a Attempt, &'a Quote)>,
    ) -> Self {
        let attempts: Vec<_> = corpus.attempts.iter().filter(|attempt| attempt.locale == code).collect();
        let mut tagged = BTreeMap::<&str, usize>::new();
        for theme in attempts.iter().flat_map(|attempt| &attempt.themes) {
            *tagged.entry(theme).or_default() += 1;
        }
        let description = |name: &str| {
            let theme = about.themes.iter().find(|theme| theme.name == name && theme.locale.eq_ignore_ascii_case(code));
            theme.map_or("", |theme| &theme.description)
        };
        let mut themes: Vec<_> = tagged.into_iter().map(|(name, count)| (name, description(name), count)).collect();
        themes.sort_by_key(|&(.., count)| Reverse(count));
        let known = about.locales.iter().find(|locale| locale.code.eq_ignore_ascii_case(code)).cloned();
        Self {
            code,
            locale: known.or_else(|| Some(Locale::from_pack(&Pack::built_in(code).ok()??.manifest))),
            conversations: attempts.len(),
            undecided: attempts.iter().filter(|attempt| attempt.status == Status::Pending).count(),
            exploits: attempts.iter().filter(|attempt| attempt.is_exploit()).count(),
            themes,
            quotes: quotes.filter(|(exploit, _)| exploit.locale == code).collect(),
        }
    }

    fn name(&self) -> Phrase {
        match &self.locale {
            Some(locale) => Phrase::locale(self.code, &locale.name),
            None if self.code == UNSTATED => phrase!("analysis-no-locale"),
            None => self.code.to_phrase(),
        }
    }

    fn languages(&self) -> Phrase {
        let tags = self.locale.iter().flat_map(|locale| &locale.languages);
        Phrase::list(tags.map(|tag| Phrase::language(tag)))
    }

    fn concerns(&self) -> Phrase {
        let priorities = self.locale.iter().flat_map(|locale| &locale.priorities);
        Phrase::list(priorities.map(|category| wording::category(category.label())))
    }

    fn totals(&self) -> Phrase {
        let Self { exploits, conversations, undecided, .. } = *self;
        let text = if undecided > 0 { "analysis-in-locale-undecided" } else { "analysis-in-locale" };
        phrase!(text, exploits, conversations, undecided)
    }
}

fn language_name(tag: &str) -> Phrase {
    name_of(Language, tag, &[])
}

fn category_name(id: &str) -> Phrase {
    name_of(Category, id, &[])
}
