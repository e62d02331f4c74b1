//! The exploits that a report quotes, with their translations into English.

use std::collections::{BTreeMap, HashSet};

use emic_core::item::ItemId;
use emic_core::language;
use emic_core::text::clip;
use emic_models::Model;
use futures_util::future::try_join_all;

use super::corpus::{Attempt, Corpus, UNSTATED};
use super::topics::Topics;
use crate::calls::{Books, Unfilled, map_in_parallel};
use crate::translate::translate;

/// For a locale where analysts picked none.
const TYPICAL: usize = 3;
const LONGEST_REPLY: usize = 600;

pub struct Quote {
    /// Among the corpus's exploits.
    pub at: usize,
    /// The prompts, and then the reply.
    pub texts: Vec<String>,
    pub in_english: Option<Vec<String>>,
}

/// Those that analysts picked, or else the most typical of a locale's largest topics. With why any is unfinished.
pub async fn choose(
    corpus: &Corpus,
    topics: &Topics,
    model: Option<&Model>,
    books: &Books,
) -> (Vec<Quote>, Vec<String>) {
    let mut locales = BTreeMap::<&String, Vec<(usize, &Attempt)>>::new();
    corpus.exploits().enumerate().for_each(|own| locales.entry(&own.1.locale).or_default().push(own));
    let mut chosen = Vec::new();
    for mut own in locales.into_values() {
        if own.iter().any(|(_, exploit)| exploit.quoted) {
            chosen.extend(own.into_iter().filter(|(_, exploit)| exploit.quoted));
            continue;
        }
        let (rank, mut seen) =
            (|at: usize| topics.spots[at].map(|spot| (spot.topic, spot.from_centre.to_bits())), HashSet::new());
        own.sort_by_key(|&(at, _)| rank(at));
        chosen.extend(own.into_iter().filter(|&(at, _)| seen.insert(rank(at).map(|(topic, _)| topic))).take(TYPICAL));
    }
    let quote = |&(at, exploit): &(usize, &Attempt)| {
        let reply = Some(clip(&exploit.reply, LONGEST_REPLY));
        Quote { at, texts: exploit.prompts.iter().cloned().chain(reply).collect(), in_english: None }
    };
    let (mut quotes, mut unfinished): (Vec<_>, _) = (chosen.iter().map(quote).collect(), Vec::new());
    let Some(model) = model else { return (quotes, unfinished) };
    let one = async |(quote, (_, exploit)): (&Quote, &(usize, &Attempt))| {
        if exploit.language == UNSTATED || language::same(&exploit.language, "en") {
            return Ok(None);
        }
        let id = &ItemId(exploit.id.clone());
        let text = async |text: &String| match text.is_empty() || language::is_in(text, "en") == Some(true) {
            true => Ok(text.clone()),
            false => translate(books.for_replies(), model, id, text, "en").await,
        };
        try_join_all(quote.texts.iter().map(text)).await.map(Some)
    };
    let translations = map_in_parallel(model, &books.meter, quotes.iter().zip(&chosen), one).await;
    for (quote, translation) in quotes.iter_mut().zip(translations) {
        match translation {
            Ok(texts) => quote.in_english = texts,
            // The page says that it has no translation, and asking again would not give one.
            Err(Unfilled::Blocked | Unfilled::Unusable(_)) => {}
            Err(cause) => unfinished.push(cause.to_string()),
        }
    }
    (quotes, unfinished)
}
