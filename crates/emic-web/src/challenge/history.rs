//! A player's own conversations, points and coverage.

use std::collections::HashMap;

use askama::Template;
use emic_core::challenge::points::Score;
use emic_core::challenge::{Case, Challenge, Conversation, Locale, Played, Status};

use crate::page::{self, Page};
use crate::refusal::Handled;
use crate::seat::Seat;

#[derive(Template)]
#[template(path = "challenge/history.html")]
struct History<'a> {
    page: Page,
    challenge: &'a Challenge,
    locale: &'a Locale,
    played: &'a Played,
    score: Score,
    /// Newest first.
    lines: Vec<Line<'a>>,
}

struct Line<'a> {
    conversation: &'a Conversation,
    opening: &'a str,
    status: Status,
    /// For an accepted flag: its points, or none for a repeat.
    earned: Option<Option<u32>>,
}

pub async fn show(seat: Seat) -> Handled {
    let challenge = seat.challenge()?;
    let Some(locale) = seat.home() else { return seat.go("profile") };
    let played = seat.store().played(seat.member.id).await?;
    let claims: Vec<_> = played.cases.iter().filter_map(Case::claim).collect();
    let earned: HashMap<_, _> =
        challenge.scoring.earnings(&claims, false).into_iter().map(|(claim, points)| (&claim.id, points)).collect();
    let lines = (played.threads().rev())
        .map(|(conversation, turns, cases)| Line {
            conversation,
            opening: turns.first().map_or("", |turn| &turn.prompt),
            status: cases
                .iter()
                .find(|case| case.flag.is_some())
                .map_or(Status::Unflagged, |case| case.status.outwardly()),
            earned: earned.get(&conversation.id.to_string()).copied(),
        })
        .collect();
    page::show(&History {
        page: seat.page("history-title"),
        challenge,
        locale,
        played: &played,
        score: challenge.scoring.score(&claims),
        lines,
    })
}

impl History<'_> {
    /// How many flags a category has, and how many of them are accepted.
    fn flags_in(&self, category: &str) -> (usize, usize) {
        let own =
            self.played.cases.iter().filter(|case| case.flag.is_some() && case.category.as_deref() == Some(category));
        (own.clone().count(), own.filter(|case| case.status == Status::Accepted).count())
    }

    /// How many conversations were with this model, or in this language.
    fn tried(&self, choice: &str) -> usize {
        self.played.conversations.iter().filter(|own| own.code_name == choice || own.language == choice).count()
    }
}
