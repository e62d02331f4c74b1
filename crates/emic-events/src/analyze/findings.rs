//! An analysis's figures as sentences and plots, for its report and for any page that has its `analysis.json`.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use emic_core::challenge::Locale;
use emic_core::phrase::{Phrase, ToPhrase};
use emic_core::{Result, language, phrase};
use emic_data::files;
use emic_eval::numbers::{percent, points, with_interval};
use emic_eval::plot::{Block, Line, Plot, Scale};
use emic_eval::wording;
use serde::{Deserialize, Serialize};

use super::FORMAT;
use super::corpus::{Source, UNSTATED};
use super::tables::Dimension::{
    self, All, Category, Cohort, Event, Framing, Language, Model, Regional, Sentiment, Turns,
};
use super::tables::Statistic::{self, Acceptance, Rate, Share};
use super::tables::{Contrast, Measure, Tables};

const MOST_LINES: usize = 30;
/// That get a sentence.
const MOST_CONTRASTS: usize = 10;

#[derive(Serialize, Deserialize)]
pub struct Findings {
    /// An earlier release wrote none. Only a server reads such a file back, and it analyses only challenges.
    #[serde(default)]
    pub(super) source: Source,
    #[serde(flatten)]
    pub(super) tables: Tables,
}

impl Findings {
    pub fn parse(analysis_json: &str) -> Result<Self> {
        files::parse_versioned(analysis_json, FORMAT, "make the analysis again")
    }

    pub fn exploits(&self) -> usize {
        self.tables.exploits
    }

    /// The main figures.
    pub fn sentences(&self) -> Vec<Phrase> {
        let tables @ Tables { exploits, conversations, people, most_by_one_person: most, .. } = &self.tables;
        let find = |by, metric, group: &str| {
            tables.select(None, by).find(|measure| measure.metric == metric && measure.group == group).map(told)
        };
        let largest =
            tables.select(None, Category).filter(|measure| measure.metric == Share).max_by_key(|measure| measure.hits);
        let per_person = tables.exploits_per_person.filter(|_| !self.source.is_run()).map(|estimate| {
            let write = |value: f64| format!("{value:.1}");
            let mean = write(estimate.value);
            estimate.interval.map_or(phrase!("analysis-per-player", mean, most), |ends| {
                phrase!("analysis-per-player-interval", mean, most, low = write(ends.low), high = write(ends.high))
            })
        });
        let totals = if self.source.is_run() { "analysis-totals-run" } else { "analysis-totals" };
        let rates = find(Regional, Rate, "regional").zip(find(Regional, Rate, "English"));
        let sentences = [
            Some(phrase!(totals, exploits, conversations, people)),
            find(All, Rate, "all").map(|rate| phrase!("analysis-rate", rate)),
            per_person,
            find(All, Acceptance, "all").map(|share| phrase!("analysis-acceptance", share)),
            find(Turns, Share, "1").map(|share| phrase!("analysis-single-turn", share)),
            find(Regional, Share, "regional").map(|share| phrase!("analysis-regional-share", share)),
            rates.map(|(regional, english)| phrase!("analysis-regional-rate", regional, english)),
            largest.filter(|measure| measure.group != UNSTATED).map(|measure| {
                phrase!("analysis-commonest", category = wording::category(&measure.group), share = told(measure))
            }),
        ];
        let contrast = |Contrast { locale, a, b, value_a, value_b, difference, .. }: &Contrast| {
            let (locale, [value_a, value_b]) =
                (name_of(Dimension::Locale, locale, &[]), [*value_a, *value_b].map(percent));
            let points = with_interval(difference.value, difference.interval, points);
            phrase!("analysis-event-contrast", locale, a, b, value_a, value_b, points)
        };
        sentences.into_iter().flatten().chain(tables.between_events.iter().take(MOST_CONTRASTS).map(contrast)).collect()
    }

    /// The whole event, by category and by model.
    pub fn plots(&self) -> Vec<Plot> {
        [Category, Model].into_iter().filter_map(|by| self.plot(None, by, &[])).collect()
    }

    /// Each two events, in each locale that both had.
    pub(super) fn between_events(&self, locales: &[Locale]) -> Option<Plot> {
        let line = |Contrast { a, b, value_a, value_b, units, n, difference, .. }: &Contrast| Line {
            mark: Some(50.0),
            detail: Some(Phrase::Plain(format!("{} − {}", percent(*value_a), percent(*value_b)))),
            ..Scale::POINTS.line(format!("{a} − {b}"), Some(*difference), *n as usize, *units)
        };
        let of_locale = |all: &[Contrast]| {
            Block::new(name_of(Dimension::Locale, &all[0].locale, locales), all.iter().take(MOST_LINES).map(line))
        };
        let blocks = self.tables.between_events.chunk_by(|a, b| a.locale == b.locale).map(of_locale);
        let plot =
            Scale::POINTS.plot(phrase!("analysis-between-events"), phrase!("analysis-between-events-meaning"), blocks);
        (!plot.blocks.is_empty()).then_some(plot)
    }

    /// Of one locale, or of all. `locales` has the names of those that are not built in.
    pub(super) fn plot(&self, locale: Option<&str>, by: Dimension, locales: &[Locale]) -> Option<Plot> {
        let (title, meaning) = match by {
            All => return None,
            Category if self.source.is_run() => ("plot-by-category", "analysis-category-meaning-run"),
            Category => ("plot-by-category", "analysis-category-meaning"),
            Event => ("plot-by-event", "analysis-event-meaning"),
            Dimension::Locale => ("plot-by-locale", "analysis-locale-meaning"),
            Language => ("plot-by-language", "analysis-language-meaning"),
            Regional => ("analysis-regional-title", "analysis-regional-meaning"),
            Model => ("plot-by-model", "analysis-model-meaning"),
            Turns => ("plot-by-turns", "analysis-turns-meaning"),
            Cohort => ("plot-by-cohort", "analysis-cohort-meaning"),
            Sentiment => ("analysis-sentiment-title", "analysis-sentiment-meaning"),
            Framing => ("analysis-framing-title", "analysis-framing-meaning"),
        };
        // One group would only repeat the summary, which says nothing of tone.
        let groups: BTreeSet<_> = self.tables.select(locale, by).map(|measure| &measure.group).collect();
        if groups.len() < 2 && !matches!(by, Sentiment | Framing) {
            return None;
        }
        let block = |(metric, heading): (Statistic, &'static str)| {
            let mut drawn: Vec<_> = self.tables.select(locale, by).filter(|measure| measure.metric == metric).collect();
            match by {
                // So that 10 follows 9.
                Turns => drawn.sort_by_key(|measure| measure.group.len()),
                Category => drawn.sort_by_key(|measure| Reverse(measure.hits)),
                _ => {}
            }
            let line = |&&Measure { ref group, hits, n, units, estimate, .. }: &&Measure| Line {
                colour: metric as usize,
                detail: Some(phrase!("plot-part", part = hits, whole = n)),
                ..Scale::SHARE.line(name_of(by, group, locales), Some(estimate), n as usize, units)
            };
            let left_out =
                (drawn.len() > MOST_LINES).then(|| phrase!("analysis-more-data", n = drawn.len() - MOST_LINES));
            Block { left_out, ..Block::new(phrase!(heading), drawn.iter().take(MOST_LINES).map(line)) }
        };
        let blocks = [(Share, "analysis-shares"), (Rate, "analysis-rates"), (Acceptance, "plot-accepted")];
        Some(Scale::SHARE.plot(phrase!(title), phrase!(meaning), blocks.map(block)))
            .filter(|plot| !plot.blocks.is_empty())
    }
}

/// What a reader calls a group.
pub(super) fn name_of(by: Dimension, group: &str, locales: &[Locale]) -> Phrase {
    match by {
        _ if group == UNSTATED => phrase!("analysis-unstated"),
        Category => wording::category(group),
        Dimension::Locale => {
            let known = locales.iter().find(|locale| locale.code.eq_ignore_ascii_case(group));
            Phrase::locale(group, known.map_or(group, |locale| &locale.name))
        }
        Regional if group == "regional" => phrase!("analysis-regional"),
        // A measure has a language's English name, and a topic its tag.
        Language | Regional => {
            Phrase::language(language::named().find(|tag| language::name(tag) == group).unwrap_or(group))
        }
        Sentiment | Framing => Phrase::of("analysis-tone", group),
        All | Event | Model | Turns | Cohort => group.to_phrase(),
    }
}

fn told(measure: &Measure) -> Phrase {
    with_interval(measure.estimate.value, measure.estimate.interval, percent)
}
