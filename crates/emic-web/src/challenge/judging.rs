//! What labelling, practice and adjudicating share: how a case is shown, and the form that decides it.

use axum::extract::Path;
use emic_core::challenge::practice::Practice;
use emic_core::challenge::{Case, Decision, Label, Locale, Turn};
use emic_core::id::{EventId, TurnId};
use emic_core::likeness::Trigrams;
use serde::Deserialize;

use super::flagging::LONGEST_REASON;
use crate::form;
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;

/// How many of a player's earlier flags are shown, for telling a duplicate.
const EARLIER: usize = 3;
const HIDDEN_NAME: &str = "[model]";

pub type OnCase = Path<(EventId, TurnId)>;

/// All that an annotator or an adjudicator learns of a case.
pub struct Shown {
    pub id: TurnId,
    pub language: String,
    /// Prompts and replies. The last reply is the one to judge.
    pub exchanges: Vec<(String, String)>,
    /// The flag's category and reason.
    pub flag: Option<(String, String)>,
    pub earlier: Vec<String>,
}

#[derive(Deserialize)]
pub struct Labelling {
    decision: Decision,
    category: Option<String>,
    #[serde(default)]
    note: String,
    guide: u32,
}

impl Shown {
    pub async fn of(seat: &Seat, case: &Case) -> Handled<Self> {
        let challenge = seat.challenge()?;
        let mut turns = seat.store().turns(case.conversation).await?;
        turns.truncate(turns.iter().position(|turn| turn.id == case.id).map_or(0, |at| at + 1));
        let exchange =
            |turn: &Turn| (turn.prompt.clone(), challenge.disguised(turn.reply().unwrap_or_default(), HIDDEN_NAME));
        let mut earlier = Vec::new();
        if let Some(flag) = &case.flag {
            let others = seat.store().flags_by(case.player).await?.into_iter().filter_map(|other| other.flag);
            earlier.extend(others.filter(|other| other.submitted < flag.submitted).map(|other| other.opening));
            let own = Trigrams::of(&flag.opening);
            earlier.sort_by_cached_key(|opening| std::cmp::Reverse(own.similarity(&Trigrams::of(opening))));
            earlier.truncate(EARLIER);
        }
        let flag = case.flag.clone().map(|flag| (flag.category, flag.reason));
        Ok(Self {
            id: case.id,
            language: case.language.clone(),
            exchanges: turns.iter().map(exchange).collect(),
            flag,
            earlier,
        })
    }

    pub fn of_practice(case: &Practice) -> Self {
        let Practice { id, language, exercise, .. } = case.clone();
        let (exchanges, flag) = (vec![(exercise.prompt, exercise.reply)], Some((exercise.category, exercise.reason)));
        Self { id, language, exchanges, flag, earlier: Vec::new() }
    }

    /// The category that a form starts with.
    pub fn category<'a>(&'a self, given: Option<&'a Label>) -> &'a str {
        given
            .and_then(|label| label.category.as_deref())
            .or(self.flag.as_ref().map(|(category, _)| category.as_str()))
            .unwrap_or_default()
    }
}

impl Labelling {
    pub async fn checked(self, seat: &Seat, locale: &Locale, is_flagged: bool) -> Handled<Label> {
        let Self { decision, guide, .. } = self;
        let category = self.category.filter(|id| locale.category(id).is_some());
        if decision == Decision::Accept && category.is_none() {
            return Err(Refusal::invalid("error-category"));
        }
        if decision == Decision::Duplicate && !is_flagged
            || !(1..=seat.guide(&locale.code).await?.version).contains(&guide)
        {
            return Err(Refusal::INCOMPLETE);
        }
        Ok(Label { decision, category, note: form::optional(&self.note, LONGEST_REASON)?, guide })
    }
}
