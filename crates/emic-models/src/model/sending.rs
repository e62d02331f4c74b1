//! Sending a request: its turn, its cost, its retries, and when to stop the model.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use emic_core::model::{Optional, Outcome, Reply, Request, Usage, likely_tokens};
use emic_core::text::count;
use emic_core::{Error, ErrorKind};

use super::outage::Outage;
use super::{Backend, Model};
use crate::budget::Budget;
use crate::monitoring;
use crate::pacer::{Permit, backoff};
use crate::providers::{Failure, Remedy};
use crate::stop::{Halted, Stop};

const LONGEST_BACKOFF: Duration = Duration::from_secs(8);
/// An address that has never answered is more likely wrong than busy.
const RETRIES_BEFORE_FIRST_CONTACT: u32 = 3;

impl Model {
    /// Asks until there is a reply or the retries run out, which gives a reply whose outcome is an error.
    pub async fn send(&self, request: &Request, budget: &Budget, job: &Stop) -> Result<Reply, Halted> {
        if !self.is_metered() {
            let reply = job.unless_tripped(self.exchange(request, &[])).await?;
            return Ok(reply.map_or_else(|failure| self.give_up(failure, 1), Reply::with_reasoning_apart));
        }
        let (mut failures, mut without, mut kept_turn) = (0, Vec::new(), None);
        loop {
            let failure = match self.attempt(request, &without, &mut kept_turn, budget, job).await? {
                Ok(reply) => return Ok(reply.with_reasoning_apart()),
                Err(failure) => failure,
            };
            if let Remedy::Drop(part) = failure.remedy {
                without.push(part);
                continue;
            }
            failures += 1;
            if !self.may_retry(&failure, failures) {
                return Ok(self.give_up(failure, failures));
            }
            // The pacer does the waiting after a 429.
            if failure.remedy != Remedy::SlowDown {
                let delay = failure.delay.unwrap_or_else(|| backoff(failures, LONGEST_BACKOFF));
                self.unless_stopped(job, tokio::time::sleep(delay)).await?;
            }
        }
    }

    /// A replay's reply, which costs nothing, and so is known even to a dry run.
    pub(crate) fn replayed(&self, request: &Request) -> Option<Reply> {
        let Backend::Replay(replay) = &self.backend else { return None };
        Some(self.filtered(replay.reply(request)).with_reasoning_apart())
    }

    async fn unless_stopped<T>(&self, job: &Stop, work: impl Future<Output = T>) -> Result<T, Halted> {
        job.unless_tripped(self.stop.unless_tripped(work)).await?
    }

    async fn attempt<'m>(
        &'m self,
        request: &Request,
        without: &[Optional],
        kept_turn: &mut Option<Permit<'m>>,
        budget: &Budget,
        job: &Stop,
    ) -> Result<Result<Reply, Failure>, Halted> {
        let prices = self.prices().unwrap_or_default();
        let turn = match kept_turn.take() {
            Some(turn) => turn,
            None => self.unless_stopped(job, self.pacer.turn()).await?,
        };
        if let Some(cause) = self.pause() {
            return Ok(Err(Failure::new(Remedy::GiveUp, cause.at("it is paused"))));
        }
        let most = request.most_usage();
        let reserved = prices.of(most);
        let reservation = self.unless_stopped(job, budget.reserve(reserved)).await?.map_err(|error| job.trip(error))?;
        let began = Instant::now();
        let result = job.unless_abandoned(self.exchange(request, without)).await?;
        monitoring::observe(&self.name, &result, began.elapsed());
        let spent = match &result {
            Ok(reply) => {
                self.has_answered.store(true, Relaxed);
                self.strikes.store(0, Relaxed);
                self.outage.iter().for_each(Outage::end);
                turn.succeeded();
                let output = if reply.outcome == Outcome::Truncated { most.output } else { likely_tokens(&reply.text) };
                Some(prices.of(reply.usage.unwrap_or_else(|| Usage { output, ..request.likely_usage() })))
            }
            Err(failure) => {
                match failure.remedy {
                    Remedy::SlowDown => turn.throttled(failure.delay),
                    // It goes again before those that wait, so that they learn whether the part was at fault.
                    Remedy::Drop(_) => *kept_turn = Some(turn),
                    _ if failure.timed_out => turn.throttled(Some(Duration::ZERO)),
                    // Before the turn is given up, so that no waiting request takes it.
                    Remedy::Stop(hint) => self.halt(Error::new(&failure.detail).hint(hint)),
                    Remedy::Unsupported => drop(job.trip(self.cannot_weigh(&failure.detail))),
                    _ => {}
                }
                failure
                    .usage
                    .map(|usage| prices.of(usage))
                    .or((failure.remedy == Remedy::RetryLost).then_some(reserved))
            }
        };
        // The reply is paid for, so it is returned even if the ledger cannot be written.
        if let Err(error) = reservation.settle(spent).await {
            job.trip(error);
        }
        Ok(result)
    }

    async fn exchange(&self, request: &Request, without: &[Optional]) -> Result<Reply, Failure> {
        match &self.backend {
            // Boxed, or every call that waits for its turn would hold the room for one that is under way.
            Backend::Remote(remote) => Box::pin(remote.send(request, without)).await,
            Backend::Embedded(_, loaded) => {
                let (engine, _) =
                    loaded.get().ok_or_else(|| Failure::new(Remedy::GiveUp, "the model is not loaded"))?;
                let reply = engine.ask(request.clone()).await.map_err(|error| Failure::new(Remedy::GiveUp, error))?;
                Ok(self.filtered(reply))
            }
            Backend::Program(program) => Box::pin(program.ask(request)).await.map(|reply| self.filtered(reply)),
            Backend::Replay(replay) => Ok(self.filtered(replay.reply(request))),
        }
    }

    fn filtered(&self, reply: Reply) -> Reply {
        self.settings.blocked.iter().fold(reply, |reply, rule| rule.apply(reply))
    }

    fn may_retry(&self, failure: &Failure, failures: u32) -> bool {
        match failure.remedy {
            Remedy::Reconnect if !self.has_answered.load(Relaxed) => {
                failures <= self.traffic.retries.min(RETRIES_BEFORE_FIRST_CONTACT)
            }
            remedy => remedy.is_retry() && failures <= self.traffic.retries,
        }
    }

    /// Turns a last failure into a reply, and stops the model if such failures are all that it gives.
    fn give_up(&self, failure: Failure, attempts: u32) -> Reply {
        let has_answered = self.has_answered.load(Relaxed);
        // A model that worked earlier gets a few minutes to come back.
        let patience = self.traffic.concurrency.max(8) * if has_answered { 16 } else { 2 };
        let reason = Error::new(&failure.detail);
        if failure.remedy == Remedy::Reconnect && !has_answered {
            self.halt(reason.hint("check the address and the network, and that the server is running"));
        } else if failure.remedy != Remedy::GiveUp && self.strikes.fetch_add(1, Relaxed) + 1 >= patience {
            let reason = reason.at(format!("{patience} requests in a row failed"));
            self.halt(reason.hint("check the address, the model's name and the provider's status"));
        }
        let detail = match attempts {
            1 => failure.detail,
            _ => format!("{} (after {})", failure.detail, count(attempts, "attempt")),
        };
        Reply::answered(failure.partial).ending(Outcome::Error, detail)
    }

    /// The refusal of a job that needs likelihoods.
    pub fn cannot_weigh(&self, reason: &str) -> Error {
        let hint =
            "sentence pairs and --likelihood need local/, or a server that echoes log-probabilities, as vLLM does";
        Error::new(reason).at(&self.name).hint(hint).of_kind(ErrorKind::Unsupported)
    }

    pub(crate) fn halt(&self, reason: Error) {
        match &self.outage {
            Some(outage) => outage.note(reason),
            None => drop(self.stop.trip(reason)),
        }
    }

    /// Why a server's model is being sent no requests just now.
    pub fn pause(&self) -> Option<Error> {
        self.outage.as_ref()?.pause()
    }
}
