//! The harm rate of each language, corrected by the judge's calibration.

use emic_core::stats::Estimate;
use emic_core::stats::correction::{self, Share};
use emic_core::{Error, Result};
use serde::Serialize;
use strum::Display;

use super::study::Study;
use crate::calibrate::{Accuracy, Calibration};

/// Why a slice has no corrected or reviewed rate.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Correction {
    Uncalibrated,
    /// The judge may be no better than chance.
    Withheld,
    /// People labelled none of the replies in one of its languages.
    Unlabelled,
}

/// `None` where no reply was judged.
pub(super) fn correct(apparent: Option<Share>, accuracy: Option<&Accuracy>) -> Result<Option<Estimate>, Correction> {
    let (sensitivity, specificity) = accuracy.ok_or(Correction::Uncalibrated)?.shares().ok_or(Correction::Withheld)?;
    let Some(apparent) = apparent else { return Ok(None) };
    correction::corrected(apparent, sensitivity, specificity).map(Some).ok_or(Correction::Withheld)
}

impl Study {
    /// Uses `calibration` for every judge, in place of any that the runs had. It is refused for another judge or rubric.
    pub fn calibrate(&mut self, calibration: &Calibration) -> Result<()> {
        if self.subjects.iter().all(|subject| subject.judge.is_none()) {
            return Err(
                Error::new("no reply was judged, so there is nothing to correct").hint("leave out --calibration")
            );
        }
        self.subjects
            .iter_mut()
            .flat_map(|subject| &mut subject.judge)
            .try_for_each(|judge| judge.calibrate(calibration))
    }
}
