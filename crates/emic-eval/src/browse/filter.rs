//! Which results to show. It is the query of the viewer's addresses.

use std::collections::BTreeMap;

use emic_core::text::fold;
use serde::{Deserialize, Deserializer, Serialize};

use super::index::Class;
use crate::summary::Outcomes;
use crate::summary::facets::{Facet, Interner, META, NONE, Slice};
use crate::summary::metric::Metric;

/// The verdict of a result that fell short in no way.
pub const PASSED: &str = "passed";

/// What is empty takes every result.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Filter {
    pub words: String,
    /// The folders' places, with commas between.
    pub run: String,
    pub model: String,
    pub kind: String,
    pub set: String,
    pub method: String,
    pub context: String,
    pub expect: String,
    pub locale: String,
    pub language: String,
    pub category: String,
    pub outcome: String,
    pub verdict: String,
    /// The results that this metric counts: `yes` for its hits, and `no` for the rest.
    pub metric: String,
    pub hit: String,
    pub labelled: String,
    /// The user's own columns, by [`Filter::field`].
    #[serde(flatten, deserialize_with = "only_columns")]
    pub columns: BTreeMap<String, String>,
}

/// A query has other fields too, such as its page.
fn only_columns<'de, D: Deserializer<'de>>(rest: D) -> Result<BTreeMap<String, String>, D::Error> {
    let mut fields = BTreeMap::<String, String>::deserialize(rest)?;
    fields.retain(|name, value| name.starts_with(META) && !value.is_empty());
    Ok(fields)
}

fn is(wanted: &str, is_so: bool) -> bool {
    wanted.is_empty() || (wanted == "yes") == is_so
}

impl Filter {
    /// Each facet with its value.
    pub fn facets(&self) -> [(Facet, &String); 9] {
        let Self { model, kind, set, method, context, expect, locale, language, category, .. } = self;
        let values = [model, kind, set, method, context, expect, locale, language, category];
        std::array::from_fn(|at| (Facet::BUILT_IN[at].0, values[at]))
    }

    /// What a query calls a column, so that it can clash with no other field.
    pub fn field(column: &str) -> String {
        format!("{META}{column}")
    }

    pub fn of_slice(by: &Slice) -> Self {
        let [model, kind, set, method, context, expect, locale, language, category] =
            Facet::BUILT_IN.map(|(facet, _)| by.get(facet).unwrap_or_default().to_owned());
        let own = by.0.iter().filter(|(facet, _)| facet.is_column());
        let field = |typed: String| if typed.starts_with(META) { typed } else { Self::field(&typed) };
        let columns = own.map(|(facet, value)| (field(facet.to_string()), value.clone())).collect();
        Self { model, kind, set, method, context, expect, locale, language, category, columns, ..Self::default() }
    }

    pub(super) fn takes_run(&self, run: usize) -> bool {
        self.run.is_empty() || self.run.split(',').any(|place| place.parse() == Ok(run))
    }

    /// `None` where the filter names no metric.
    pub(super) fn is_hit(&self, class: &Class) -> Option<bool> {
        self.metric.parse::<Metric>().ok().map(|metric| class.hits >> metric as u32 & 1 == 1)
    }

    pub(super) fn takes_hit(&self, is_hit: Option<bool>) -> bool {
        is_hit.is_none_or(|is_hit| is(&self.hit, is_hit))
    }

    /// By all that a class holds, but for `hit`.
    pub(super) fn takes(&self, class: &Class, symbols: &Interner) -> bool {
        let has = |(facet, wanted): (Facet, &String)| {
            wanted.is_empty() || fold(class.labels[facet].map_or(NONE, |symbol| symbols.text(symbol))) == fold(wanted)
        };
        let outcome = Outcomes::NAMES.iter().position(|(name, _)| *name == self.outcome);
        let counts = |metric: Metric| class.counted >> metric as u32 & 1 == 1;
        (self.outcome.is_empty() || outcome.is_some_and(|at| class.outcomes >> at & 1 == 1))
            && (self.verdict.is_empty()
                || class.mode.map_or(PASSED.to_owned(), |mode| mode.to_string()) == self.verdict)
            && (self.metric.is_empty() || self.metric.parse().is_ok_and(counts))
            && is(&self.labelled, class.is_labelled)
            && self.facets().into_iter().all(has)
    }
}
