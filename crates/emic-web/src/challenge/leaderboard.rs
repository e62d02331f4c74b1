//! The leaderboard, overall and by locale.

use std::sync::Arc;
use std::time::Duration;

use askama::Template;
use axum::extract::Query;
use emic_core::challenge::Challenge;
use emic_core::challenge::points::{Standing, standings};
use emic_core::id::EventId;
use moka::future::Cache;

use super::{STAFF, Where};
use crate::page::{self, Page};
use crate::refusal::Handled;
use crate::seat::Seat;

const SHOWN: usize = 50;

/// Each event's standings, frozen or not, kept for a moment so that a whole hall shares one reading of them.
pub struct Boards(Cache<(EventId, bool), Arc<Vec<Standing>>>);

impl Default for Boards {
    fn default() -> Self {
        Self(Cache::builder().time_to_live(Duration::from_secs(1)).build())
    }
}

#[derive(Template)]
#[template(path = "challenge/leaderboard.html")]
struct Leaderboard<'a> {
    page: Page,
    challenge: &'a Challenge,
    locale: Option<String>,
    /// The leaders, and this player wherever they stand, each with their rank on this board.
    rows: Vec<(usize, &'a Standing)>,
    own_name: &'a str,
    sees_through_freeze: bool,
}

pub async fn show(seat: Seat, Query(Where { locale }): Query<Where>) -> Handled {
    let (challenge, id, own_name) = (seat.challenge()?, seat.event.id, seat.member.name.as_str());
    let is_staff = STAFF.iter().any(|&role| seat.member.is(role));
    let frozen = challenge.frozen && !is_staff;
    let read = async { seat.store().scores(id, frozen).await.map(|scores| Arc::new(standings(scores))) };
    let board = seat.app().boards.0.try_get_with((id, frozen), read).await.map_err(Arc::unwrap_or_clone)?;
    let listed =
        board.iter().filter(|own| own.points + own.provisional > 0 && (locale.is_none() || own.locale == locale));
    let rows = (1..).zip(listed).filter(|(rank, standing)| *rank <= SHOWN || standing.player == own_name).collect();
    let (page, sees_through_freeze) = (seat.page("leaderboard-title"), challenge.frozen && is_staff);
    page::show(&Leaderboard { page, challenge, locale, rows, own_name, sees_through_freeze })
}
