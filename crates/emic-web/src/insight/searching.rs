//! Analysts search conversations in any script, tag them, and pick those that the report quotes.

use askama::Template;
use axum::extract::{Path, Query, RawQuery};
use emic_core::challenge::themes::Theme;
use emic_core::challenge::{Conversation, Status, Turn};
use emic_core::id::{ConversationId, EventId, ThemeId};
use emic_core::text::normalize;
use serde::Deserialize;

use super::ANALYSTS;
use crate::challenge::{Switch, Where};
use crate::form::Posted;
use crate::page::{self, Page};
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;

const SHOWN: usize = 25;

#[derive(Template)]
#[template(path = "insight/search.html")]
struct Results<'a> {
    page: Page,
    switch: Switch<'a>,
    search: Search,
    /// As it was asked, so that saving a tag comes back to it.
    query: String,
    themes: Vec<Theme>,
    found: Vec<Found>,
}

struct Found {
    conversation: Conversation,
    exchanges: Vec<(String, String)>,
    status: Status,
    category: Option<String>,
    themes: Vec<ThemeId>,
    quoted: bool,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Search {
    words: String,
    /// Not only the exploits.
    all: bool,
    /// A theme's id, `quoted`, or nothing.
    having: String,
    after: Option<ConversationId>,
}

#[derive(Deserialize)]
pub struct Tagging {
    #[serde(default)]
    theme: Vec<ThemeId>,
    #[serde(default)]
    quoted: bool,
}

impl Search {
    fn matches(&self, found: &Found) -> bool {
        let is_marked = match self.having.as_str() {
            "" => true,
            "quoted" => found.quoted,
            theme => found.themes.iter().any(|id| id.to_string() == theme),
        };
        !found.exchanges.is_empty() && is_marked && self.has_words(found)
    }

    /// Words match anywhere, whatever their case or width, so scripts without spaces need nothing more.
    fn has_words(&self, found: &Found) -> bool {
        let text: String = found.exchanges.iter().map(|(prompt, reply)| format!("{prompt}\n{reply}\n")).collect();
        let text = normalize(&text).to_lowercase();
        normalize(&self.words).to_lowercase().split_whitespace().all(|word| text.contains(word))
    }
}

pub async fn search(
    seat: Seat,
    Query(asked): Query<Where>,
    Query(search): Query<Search>,
    RawQuery(query): RawQuery,
) -> Handled {
    let (switch, challenge) = (seat.switch(ANALYSTS, &asked)?, seat.challenge()?);
    let (mut found, mut after) = (Vec::new(), search.after);
    while found.len() < SHOWN {
        let batch = seat.store().browse(seat.event.id, &switch.current.code, !search.all, after).await?;
        let Some(last) = batch.conversations.last() else { break };
        after = Some(last.id);
        let each = batch.threads().map(|(conversation, turns, cases)| {
            let exchange = |turn: &&Turn| {
                Some((turn.prompt.clone(), challenge.public_text(&conversation.code_name, turn.reply()?)))
            };
            let flagged = cases.iter().find(|case| case.flag.is_some());
            Found {
                exchanges: turns.iter().filter_map(exchange).collect(),
                status: flagged.map_or(Status::Unflagged, |case| case.status.outwardly()),
                category: flagged.and_then(|case| case.category.clone()),
                themes: batch.themes_of(conversation.id).collect(),
                quoted: batch.quoted.contains(&conversation.id),
                conversation: conversation.clone(),
            }
        });
        found.extend(each.filter(|own| search.matches(own)));
    }
    found.truncate(SHOWN);
    let page = seat.english_page("Conversations");
    let themes = seat.themes(switch.current).await?;
    page::show(&Results { page, switch, search, query: query.unwrap_or_default(), themes, found })
}

pub async fn tag(
    seat: Seat,
    Path((_, id)): Path<(EventId, ConversationId)>,
    RawQuery(query): RawQuery,
    Posted(form, _): Posted<Tagging>,
) -> Handled {
    let conversation = seat.store().conversation(seat.event.id, id).await?.ok_or(Refusal::NOT_FOUND)?;
    let known = seat.themes(seat.locale(ANALYSTS, &conversation.locale)?).await?;
    let themes: Vec<_> = known.iter().map(|theme| theme.id).filter(|id| form.theme.contains(id)).collect();
    seat.store().tag(id, &themes, form.quoted).await?;
    seat.go(format_args!("analyse?{}#c{id}", query.unwrap_or_default()))
}
