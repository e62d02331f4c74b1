//! A workshop's jobs: what each reads, which model it calls, and what it gives to be stored.

use std::sync::Arc;

use emic_core::id::{EventId, Id, QuestionId};
use emic_core::workshop::{History, Workshop};
use emic_core::{Error, Result};
use emic_eval::calls::Books;
use emic_eval::workshop::benchmark::ITEMS;
use emic_eval::workshop::{assist, results, verify};
use emic_store::{Job, Product};
use futures_util::future::try_join_all;

use crate::App;
use crate::jobs::{Ending, cause};

fn erased() -> Error {
    Error::new("what it was for has been erased")
}

async fn load(app: &App, job: &Job, question: QuestionId) -> Result<(Workshop, History)> {
    let workshop = app.store.event(job.event).await?.and_then(|event| event.workshop().cloned());
    workshop.zip(app.store.question(job.event, question).await?).ok_or_else(erased)
}

pub async fn verify(app: &App, job: &Job, question: QuestionId, books: &Books) -> Result<Product> {
    let (workshop, history) = load(app, job, question).await?;
    let revision = history.revisions.iter().find(|revision| revision.id == job.id.shared()).ok_or_else(erased)?;
    let model = app.model(&workshop.verifier).await?;
    let verified = verify::verify(books.for_replies(), &model, &question.item(), &revision.wording).await;
    verified.map(Product::Verification).map_err(|unfilled| cause(&unfilled, &model.name, books))
}

pub async fn suggest(app: &App, job: &Job, question: QuestionId, books: &Books) -> Result<Product> {
    let (workshop, history) = load(app, job, question).await?;
    let suggestions = app.store.suggestions(question).await?;
    let suggestion = suggestions.iter().find(|suggestion| suggestion.id == job.id.shared()).ok_or_else(erased)?;
    let revising = history.revisions.last().map(|revision| &revision.wording).zip(suggestion.strategy);
    let model = app.model(&workshop.assistant).await?;
    let suggested = assist::suggest(books.for_replies(), &model, suggestion.id, &history.entry, revising).await;
    suggested.map(Product::Suggestion).map_err(|unfilled| cause(&unfilled, &model.name, books))
}

pub async fn test(app: Arc<App>, event: EventId, names: Vec<String>, books: Arc<Books>) -> Result<Ending> {
    let work = async move || {
        let items = app.store.file(event, ITEMS).await?.ok_or_else(erased)?;
        if names.is_empty() {
            return Ok((None, None));
        }
        let models = try_join_all(names.iter().map(|name| app.model(name))).await?;
        let tested = results::test(&items, &models.iter().map(|model| &**model).collect::<Vec<_>>(), &books).await?;
        let fault =
            tested.shortfall.map(|shortfall| books.stop.reason().cloned().unwrap_or_else(|| Error::new(shortfall)));
        Ok((Some(Product::Files(tested.files)), fault))
    };
    // A run reads and writes files and computes, which must not hold up pages.
    let runtime = tokio::runtime::Handle::current();
    tokio::task::spawn_blocking(move || runtime.block_on(work())).await.map_err(Error::new)?
}
