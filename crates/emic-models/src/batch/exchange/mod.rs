//! What submitting and collecting share: making a batch, so that a crash at any point submits nothing twice.

mod collecting;
mod submitting;

use std::collections::HashMap;
use std::time::Duration;

use emic_core::{Error, Result};

use super::ticket::Ticket;
use super::{Batches, identity};
use crate::budget::Budget;
use crate::meter::Meter;
use crate::model::Model;
use crate::money::Spend;
use crate::pacer::backoff;
use crate::providers::batch::{Api, Batch};
use crate::providers::{Failure, Remedy};
use crate::stop::Stop;

const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// How long a provider is given to list a batch whose creation was never answered. It may still be reading a large one.
fn settling(ticket: &Ticket) -> Duration {
    Duration::from_secs(2 + ticket.standing.requests / 500)
}

/// One model's dealings with its provider.
struct Exchange<'a> {
    batches: &'a Batches,
    model: &'a Model,
    api: Api<'a>,
    budget: &'a Budget,
    stop: &'a Stop,
    meter: &'a Meter,
}

impl Batches {
    fn exchanges<'a>(&'a self, budget: &'a Budget, stop: &'a Stop, meter: &'a Meter) -> Vec<Exchange<'a>> {
        // Two names for one model share their batches.
        let models = HashMap::<_, _>::from_iter(self.models.iter().map(|model| (identity(model), &**model)));
        let mut models = Vec::from_iter(models.into_values());
        models.sort_by_key(|model| &model.name);
        let exchange =
            |model: &'a Model| Some(Exchange { batches: self, model, api: model.batch_api()?, budget, stop, meter });
        models.into_iter().filter_map(exchange).collect()
    }
}

fn explained(failure: Failure) -> Error {
    let hint = match failure.remedy {
        Remedy::Stop(hint) => hint,
        _ => "run the same command to try again, or leave out --batch if this server has no batch API",
    };
    Error::new(failure.detail).at("its batch").hint(hint)
}

impl Exchange<'_> {
    async fn pause(&self, time: Duration) -> Result<()> {
        let paused = self.stop.unless_tripped(tokio::time::sleep(time)).await;
        paused.map_err(|_| self.stop.reason().cloned().unwrap_or_else(|| Error::new("stopped")))
    }

    fn may_retry(&self, failure: &Failure, earlier_failures: u32) -> bool {
        failure.remedy.is_retry() && earlier_failures < self.model.traffic.retries
    }

    /// For what can be repeated safely.
    async fn retried<T, F: Future<Output = Result<T, Failure>>>(&self, attempt: impl Fn() -> F) -> Result<T> {
        let mut failures = 0;
        loop {
            match attempt().await {
                Err(failure) if self.may_retry(&failure, failures) => failures += 1,
                other => return other.map_err(explained),
            }
            self.pause(backoff(failures, LONGEST_WAIT)).await?;
        }
    }

    /// Makes the batch, unless an attempt whose answer was lost has made it. `earlier` is the wait before looking for that.
    /// It gives the batch's id, which is not in the ticket where it is only a guess.
    async fn create(&self, mut ticket: Ticket, mut earlier: Option<Duration>) -> Result<Option<(Ticket, String)>> {
        let mut failures = 0;
        loop {
            if let Some(wait) = earlier {
                for wait in [Duration::ZERO, wait] {
                    self.pause(wait).await?;
                    if let Some(id) = self.lookalike(&ticket).await? {
                        return Ok(Some((ticket, id)));
                    }
                }
            }
            let mut lines = String::new();
            ticket.each_request(|queued| lines.extend([&queued.line, "\n"]))?;
            let Ok(created) = self.stop.unless_abandoned(self.api.create(lines, &ticket.standing.tag)).await else {
                return Ok(None);
            };
            match created {
                Ok(id) => {
                    ticket.standing.id = Some(id.clone());
                    return ticket.save().map(|()| Some((ticket, id)));
                }
                Err(failure) if self.may_retry(&failure, failures) => failures += 1,
                // It may have been made even so, and the ticket stays until that is known.
                Err(failure) if failure.remedy.is_retry() => return Err(explained(failure)),
                Err(failure) => return self.give_up(ticket).await.and(Err(explained(failure))),
            }
            earlier = Some(settling(&ticket) + backoff(failures, LONGEST_WAIT));
        }
    }

    /// Removes a ticket whose batch was never made, and gives back what it reserved.
    async fn give_up(&self, ticket: Ticket) -> Result<()> {
        let mut reserved = Spend::default();
        ticket.each_request(|queued| reserved += Spend { requests: 1, usd: queued.most })?;
        ticket.remove()?;
        self.budget.settle_ahead(reserved, Spend::default()).await
    }

    /// A batch that is newer than the ticket, and may be its own.
    async fn lookalike(&self, ticket: &Ticket) -> Result<Option<String>> {
        let (mut newer, mut after) = (Vec::new(), None::<String>);
        loop {
            let (page, has_more) = self.retried(|| self.api.list(after.as_deref())).await?;
            let last = page.last().map(|batch| batch.id.clone());
            let is_older = |batch: &Batch| ticket.standing.others.contains(&batch.id);
            let goes_on = has_more && last != after && page.last().is_some_and(|batch| !is_older(batch));
            newer.extend(page.into_iter().filter(|batch| !is_older(batch) && may_be(batch, ticket)));
            if !goes_on {
                return Ok(newer.into_iter().min_by_key(|batch| batch.tag.is_none()).map(|batch| batch.id));
            }
            after = last;
        }
    }
}

fn may_be(batch: &Batch, ticket: &Ticket) -> bool {
    batch
        .tag
        .as_ref()
        .map_or([0, ticket.standing.requests].contains(&batch.requests), |tag| *tag == ticket.standing.tag)
}
