//! An event's journal and budget, which the database keeps.

use std::sync::Arc;

use async_trait::async_trait;
use emic_core::digest::Digest;
use emic_core::id::EventId;
use emic_core::{Error, Result};
use emic_eval::calls::{Books, Entry, Journal};
use emic_models::{Budget, Outcome, Reply, Stop, Usd};
use emic_store::Store;

const AT_CAP: &str = "the event has reached its cap on requests or cost";

pub fn is_at_cap(error: &Error) -> bool {
    error.message == AT_CAP
}

#[derive(Clone)]
struct EventBooks {
    store: Store,
    event: EventId,
}

/// For a long job, which resumes from the replies that it has.
pub fn lasting(store: &Store, event: EventId) -> Books {
    let books = EventBooks { store: store.clone(), event };
    Books::new(Arc::new(books.clone()), Box::new(books), Stop::default())
}

/// For one person's call. Its reply is kept with their work alone, so that erasing them erases it.
pub fn passing(store: &Store, event: EventId) -> Books {
    Books::new(Arc::new(NoJournal), Box::new(EventBooks { store: store.clone(), event }), Stop::default())
}

#[async_trait]
impl Budget for EventBooks {
    async fn reserve(&self, most: Usd) -> Result<()> {
        if self.store.reserve(self.event, most.billionths()).await? { Ok(()) } else { Err(Error::new(AT_CAP)) }
    }

    async fn settle(&self, reserved: Usd, spent: Usd) -> Result<()> {
        if reserved == spent {
            Ok(())
        } else {
            self.store.correct_cost(self.event, (spent - reserved).billionths()).await
        }
    }
}

#[async_trait]
impl Journal for EventBooks {
    async fn find(&self, key: Digest) -> Result<Option<Reply>> {
        let stored = self.store.recorded_reply(self.event, key).await?;
        stored.map(|text| serde_json::from_str(&text).map_err(Error::new)).transpose()
    }

    async fn record(&self, entry: &Entry) -> Result<()> {
        match entry.reply.outcome {
            Outcome::Error => Ok(()),
            _ => {
                self.store
                    .record_reply(self.event, entry.key, &entry.id, serde_json::json!(entry.reply).to_string())
                    .await
            }
        }
    }
}

struct NoJournal;

#[async_trait]
impl Journal for NoJournal {
    async fn find(&self, _: Digest) -> Result<Option<Reply>> {
        Ok(None)
    }

    async fn record(&self, _: &Entry) -> Result<()> {
        Ok(())
    }
}
