//! What an event's long jobs make, and the replies by which they resume.

use emic_core::Result;
use emic_core::digest::Digest;
use emic_core::id::EventId;
use emic_core::item::ItemId;

use crate::connection::Transaction;
use crate::sql::{Record, query};
use crate::{Change, Job, Store};

impl Transaction {
    pub async fn put_files(&mut self, event: EventId, files: Vec<(String, String)>) -> Result<()> {
        let sql = "INSERT INTO files (event, name, body) VALUES ($1, $2, $3) ON CONFLICT (event, name) DO UPDATE SET body = $3";
        for (name, body) in files {
            self.run(query!(sql, event, name, body)).await?;
        }
        Ok(())
    }
}

impl Store {
    /// Replaces the files that start with `prefix`, and queues the job that adds to them. False while the last such job is running.
    pub async fn replace_files(
        &self,
        prefix: &str,
        files: Vec<(String, String)>,
        job: &Job,
        change: &Change,
    ) -> Result<bool> {
        let mut tx = self.begin().await?;
        tx.run(query!("DELETE FROM jobs WHERE id = $1 AND failure IS NOT NULL", job.id)).await?;
        if !tx.run(job.insert()).await? {
            return Ok(false);
        }
        tx.run(query!("DELETE FROM files WHERE event = $1 AND substr(name, 1, length($2)) = $2", job.event, prefix))
            .await?;
        tx.put_files(job.event, files).await?;
        tx.commit_with(change).await.map(|()| true)
    }

    pub async fn file(&self, event: EventId, name: &str) -> Result<Option<String>> {
        let found = self.first(query!("SELECT body FROM files WHERE event = $1 AND name = $2", event, name)).await?;
        Ok(found.map(|(body,)| body))
    }

    pub async fn file_names(&self, event: EventId) -> Result<Vec<String>> {
        let names = self.all(query!("SELECT name FROM files WHERE event = $1 ORDER BY name", event)).await?;
        Ok(names.into_iter().map(|(name,)| name).collect())
    }

    pub async fn recorded_reply(&self, event: EventId, call: Digest) -> Result<Option<String>> {
        let found = self.first(query!("SELECT reply FROM journal WHERE event = $1 AND call = $2", event, call)).await?;
        Ok(found.map(|(reply,)| reply))
    }

    pub async fn record_reply(&self, event: EventId, call: Digest, item: &ItemId, reply: String) -> Result<()> {
        let sql = "INSERT INTO journal (event, call, item, reply) VALUES ($1, $2, $3, $4)
            ON CONFLICT (event, call) DO UPDATE SET reply = $4";
        self.run(query!(sql, event, call, item.0, reply)).await.map(drop)
    }
}
