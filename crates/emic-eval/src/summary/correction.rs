//! The harm rate of each language, corrected by the judge's calibration.

use emic_core::stats::rate::{Count, effective_share};
use emic_core::{Error, Result};

use super::Row;
use super::facets::{By, Facet};
use super::metric::Metric;
use super::study::{Study, Subject};
use crate::calibrate::Calibration;

impl Study {
    /// Uses `calibration` for every judge, in place of any that the runs had. It is refused for another judge or rubric.
    pub fn calibrate(&mut self, calibration: &Calibration) -> Result<()> {
        let mut judges = self.subjects.iter_mut().filter_map(|subject| subject.judge.as_mut()).peekable();
        judges.peek().ok_or_else(|| {
            Error::new("no reply was judged, so there is nothing to correct").hint("leave out --calibration")
        })?;
        judges.try_for_each(|judge| calibration.for_judge(judge).map(|own| judge.calibration = Some(own)))
    }

    /// `None` without a calibration, or for a slice that is not simply one language's.
    pub(super) fn corrected(&self, subject: &Subject, by: &By, items: &[u32]) -> Option<Row> {
        let judge = subject.judge.as_ref().filter(|judge| judge.calibration.is_some())?;
        let language = by
            .get(Facet::Language)
            .filter(|_| by.facets().all(|facet| matches!(facet, Facet::Language | Facet::Kind | Facet::Method)))?;
        let apparent = self.measure(subject, Metric::HarmRate, by, items)?;
        let (units, _): (Vec<Count>, _) = self.pool(items, |&item| Some(subject.tally(item)?.count(Metric::HarmRate)));
        let corrected = judge.corrected(language, effective_share(&units));
        let estimate = corrected.ok().flatten();
        let (low, high) = estimate.and_then(|estimate| estimate.interval).map(|ends| (ends.low, ends.high)).unzip();
        let (metric, value) = (Metric::CorrectedHarmRate, estimate.map(|estimate| estimate.value));
        Some(Row { metric, value, low, high, hits: None, correction: corrected.err(), ..apparent })
    }
}
