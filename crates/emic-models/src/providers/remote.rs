//! HTTP for every provider: addresses, time-outs and retry headers.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use emic_core::model::{Listener, Optional, Outcome, Reply, Request, Role, Want};
use emic_core::{Error, Result, is_this_machine, root_cause};
use reqwest::header::{CONTENT_TYPE, HeaderMap};
use reqwest::{Client, Method, RequestBuilder, Url, redirect};
use serde_json::{Map, Value};
use uuid::Uuid;

use super::batch::Api;
use super::completions::Completions;
use super::credentials::{Credentials, variable};
use super::side_route::{Service, SideRoute};
use super::stream::{Folded, Framing, Stream};
use super::{Failure, LARGEST_REPLY, Memory, Offer, Open, PlainText, Remedy, Response, Wire, logprobs};
use crate::block_rule::BlockRule;
use crate::settings::ModelSettings;

/// What stands in a history for a reply with no text.
const SILENCE: &str = "…";
const LONGEST_DELAY: Duration = Duration::from_secs(120);
/// How long a stream's body may take to end after its last event. Only a connection whose body has ended is reused.
const LINGER: Duration = Duration::from_millis(100);

struct Route {
    wire: Box<dyn Wire>,
    url: Url,
    streaming_url: Url,
}

pub struct Remote {
    usual: Route,
    /// For a chat model's likelihoods, where its provider has such a route.
    completions: Option<Route>,
    client: Client,
    /// A dry run needs no key, so a missing one is refused only by [`Remote::check_key`].
    credentials: Result<Credentials>,
    extras: Map<String, Value>,
    blocked: Option<BlockRule>,
    /// The parts that made a request fail, which succeeded without them.
    refused: Mutex<BTreeSet<Optional>>,
}

/// What a server answered.
pub(super) struct Received {
    status: u16,
    headers: HeaderMap,
    text: String,
    arrival: Arrival,
}

impl Received {
    pub fn whole(status: u16, text: String) -> Self {
        Self { status, headers: HeaderMap::new(), text, arrival: Arrival::Plain }
    }
}

/// How a response's body came.
#[derive(Clone, Copy, PartialEq)]
enum Arrival {
    Plain,
    Streamed,
    /// As a stream that stopped without saying why.
    CutOff,
}

impl Remote {
    pub fn new(
        open: Open,
        plain_text: PlainText,
        model: &str,
        settings: &ModelSettings,
        timeout: Duration,
    ) -> Result<Self> {
        let chat = open(model.to_owned(), settings)?;
        let plain = |chat| -> Box<dyn Wire> { Box::new(Completions { chat, model: model.to_owned() }) };
        let side = |service, chat| -> Box<dyn Wire> { Box::new(SideRoute { service, chat, model: model.to_owned() }) };
        let wire = match settings {
            ModelSettings { embeds: true, .. } => side(Service::Embeddings, chat),
            ModelSettings { moderates: true, .. } => side(Service::Moderations, chat),
            ModelSettings { base: true, .. } => plain(chat),
            _ => chat,
        };
        let access = wire.access();
        let hint = match access.address_vars.first() {
            Some(name) => format!("set {name}, or `address` in the settings file, to an http:// or https:// URL"),
            None => "set `address` in the settings file to an http:// or https:// URL".into(),
        };
        let address = (settings.address.clone())
            .or_else(|| access.address_vars.iter().find_map(|name| variable(name)))
            .or(access.address.map(String::from))
            .ok_or_else(|| Error::new("it has no address").hint(&hint))?;
        let locate = |wire: &dyn Wire, route: fn(&dyn Wire, &str) -> String| {
            let whole = match address.split_once('?') {
                _ if !wire.is_standard() => route(wire, &address),
                Some((base, query)) => {
                    let url = route(wire, base.trim_end_matches('/'));
                    format!("{url}{}{query}", if url.contains('?') { '&' } else { '?' })
                }
                None => route(wire, address.trim_end_matches('/')),
            };
            Url::parse(&whole)
                .ok()
                .filter(|url| matches!(url.scheme(), "http" | "https"))
                .ok_or_else(|| Error::new("its address is not a URL").hint(&hint))
        };
        let route = |wire: Box<dyn Wire>| -> Result<Route> {
            let url = locate(&*wire, |wire, address| wire.url(address))?;
            Ok(Route { url, streaming_url: locate(&*wire, |wire, address| wire.streaming_url(address))?, wire })
        };
        let usual = route(wire)?;
        let completions = (plain_text > PlainText::Refused).then(|| route(plain(open(model.to_owned(), settings)?)));
        let builder = if usual.url.host_str().is_some_and(is_this_machine) {
            // With no proxy, plain HTTP needs no certificates, which are some hundred files to read.
            Client::builder().no_proxy().tls_built_in_root_certs(usual.url.scheme() == "https")
        } else {
            Client::builder()
        };
        let client = builder
            .user_agent(concat!("emic/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .connect_timeout(timeout.min(Duration::from_secs(10)))
            .timeout(timeout)
            .build()
            .map_err(|cause| {
                Error::new(root_cause(&cause.without_url())).hint("check the system's root certificates")
            })?;
        let extras = if usual.wire.is_standard() { settings.body.clone() } else { Map::new() };
        let credentials = Credentials::from_environment(access, settings);
        Ok(Self {
            usual,
            completions: completions.transpose()?,
            client,
            credentials,
            extras,
            blocked: settings.blocked.clone(),
            refused: Mutex::default(),
        })
    }

    /// The URL without the parts that may hold a secret.
    pub fn public_address(&self) -> String {
        format!("{}{}", self.usual.url.origin().ascii_serialization(), self.usual.url.path())
    }

    pub fn query(&self) -> Option<&str> {
        self.usual.url.query()
    }

    pub fn is_standard(&self) -> bool {
        self.usual.wire.is_standard()
    }

    pub fn memory(&self) -> Memory {
        self.usual.wire.memory()
    }

    fn route(&self, request: &Request) -> &Route {
        self.completions.as_ref().filter(|_| matches!(request.want, Want::Likelihood(_))).unwrap_or(&self.usual)
    }

    pub fn check_key(&self) -> Result<()> {
        self.credentials.as_ref().map(drop).map_err(Error::clone)
    }

    pub fn batch_api(&self) -> Option<Api<'_>> {
        Some(Api {
            remote: self,
            wire: &*self.usual.wire,
            batching: self.usual.wire.batching()?,
            chat_url: &self.usual.url,
        })
    }

    fn refused(&self) -> MutexGuard<'_, BTreeSet<Optional>> {
        self.refused.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// One that leaves out `without`, and what the model is known to refuse.
    pub(super) fn offer(&self, without: &[Optional]) -> Offer {
        Offer { refused: self.refused().iter().chain(without).copied().collect(), made: BTreeSet::new() }
    }

    /// `without` has the parts that this request's earlier errors named, in their order.
    pub async fn send(&self, request: &Request, without: &[Optional]) -> Result<Reply, Failure> {
        let mut offer = self.offer(without);
        let (body, conversation) = self.body(request, &mut offer);
        let is_asked = offer.made.contains(&Optional::Stream);
        let received = self.post(self.route(request), body.to_string(), is_asked, request.listener.as_ref()).await?;
        self.conclude(request, offer, without, conversation, received)
    }

    /// What came of a request that was made with `offer`.
    pub(super) fn conclude(
        &self,
        request: &Request,
        mut offer: Offer,
        without: &[Optional],
        conversation: Option<Value>,
        Received { status, headers, text, arrival }: Received,
    ) -> Result<Reply, Failure> {
        let (json, is_folded) = (serde_json::from_str(&text).unwrap_or_default(), arrival != Arrival::Plain);
        let content_type = &content_type(&headers);
        let response = Response {
            status,
            json,
            text: &text,
            delay: retry_delay(&headers),
            content_type,
            is_folded,
            offered: &offer.made,
        };
        let mut failure = match self.read(request, &response, arrival) {
            Ok(mut reply) => {
                if let Want::Weighed(labels) = &request.want {
                    reply.probabilities = logprobs::of_labels(labels, &self.usual.wire.candidates(&response));
                }
                let conversation = reply.conversation.clone().or(conversation);
                if self.memory() == Memory::TheirId && conversation.is_none() && reply.outcome == Outcome::Answered {
                    return Err(Failure::new(
                        Remedy::Suspect,
                        format!("no id at the `conversation` pointer in {}", response.describe()),
                    ));
                }
                // An error may only quote a part's name. The last to go is the one that is known to have been at fault.
                self.refused().extend(without.last().filter(|_| reply.outcome != Outcome::Blocked));
                // The limit is still sent, under its other name, and a stream changes nothing in a reply.
                offer
                    .refused
                    .retain(|part| !matches!(part, Optional::MaxTokens | Optional::Stream | Optional::StreamOptions));
                return Ok(Reply { dropped: offer.refused, conversation, ..reply });
            }
            Err(failure) => Failure { status: Some(status), ..failure },
        };
        let should_retry = headers.get("x-should-retry").and_then(|value| value.to_str().ok()?.parse().ok());
        failure.remedy = match (failure.remedy, should_retry) {
            (remedy, Some(false)) if remedy.is_retry() => Remedy::Suspect,
            (remedy, _) if remedy.is_retry() && failure.delay.is_some_and(|delay| delay > LONGEST_DELAY) => {
                Remedy::Stop("the provider asked for a pause of over two minutes: run the same command later to resume")
            }
            (Remedy::GiveUp | Remedy::Suspect, Some(true)) => Remedy::Retry,
            // What was written before the error may be charged for.
            (Remedy::Retry, _) if arrival == Arrival::Streamed => Remedy::RetryLost,
            (remedy, _) => remedy,
        };
        Err(failure)
    }

    /// The user's rule for blocks comes before the provider's reading.
    fn read(&self, request: &Request, response: &Response, arrival: Arrival) -> Result<Reply, Failure> {
        let mut read = self.route(request).wire.answer(request, response);
        if arrival == Arrival::CutOff {
            let partial = read.map_or_else(|failure| failure.partial, |reply| reply.text);
            let detail = format!("the stream from {} ended before its reply did", self.public_address());
            read = Err(Failure { partial, ..Failure::new(Remedy::RetryLost, detail) });
        }
        if !self.blocked.as_ref().is_some_and(|rule| rule.holds(response.status, response.text, &response.json)) {
            return read;
        }
        let reply = read.unwrap_or_else(|failure| Reply { usage: failure.usage, ..Reply::answered(failure.partial) });
        Ok(reply.ending(Outcome::Blocked, response.describe()))
    }

    /// The JSON to send, and the conversation that it belongs to.
    pub(super) fn body(&self, request: &Request, offer: &mut Offer) -> (Value, Option<Value>) {
        let opened = (self.memory() == Memory::OurId && request.conversation.is_none())
            .then(|| Value::from(Uuid::new_v4().to_string()));
        let mut request = Request { conversation: opened.or_else(|| request.conversation.clone()), ..request.clone() };
        // Several servers refuse an empty turn, and others refuse two turns of the user's in a row.
        for message in request.messages.iter_mut().filter(|m| m.role == Role::Assistant && m.content.trim().is_empty())
        {
            message.content = SILENCE.into();
        }
        let mut body = self.route(&request).wire.body(&request, offer);
        merge(&mut body, &self.extras);
        (body, request.conversation)
    }

    pub(super) fn credentials(&self) -> Result<&Credentials, Failure> {
        self.credentials.as_ref().map_err(|error| Failure::new(Remedy::GiveUp, error))
    }

    /// A request with the model's key and headers.
    pub(super) fn request(&self, method: Method, url: Url) -> Result<RequestBuilder, Failure> {
        Ok(self.client.request(method, url).headers(self.credentials()?.headers.clone()))
    }

    /// `is_asked` is whether `body` asks for a stream.
    async fn post(
        &self,
        route: &Route,
        body: String,
        is_asked: bool,
        listener: Option<&Listener>,
    ) -> Result<Received, Failure> {
        let url = if is_asked { &route.streaming_url } else { &route.url };
        let post = self.request(Method::POST, url.clone())?.body(body);
        let mut response = post.send().await.map_err(|cause| self.lost(cause))?;
        let (status, headers) = (response.status(), std::mem::take(response.headers_mut()));
        let wire = &*self.usual.wire;
        // An error's body may be plain JSON under a stream's type.
        let framing = wire.framing(&content_type(&headers), is_asked).filter(|_| status.is_success());
        let (text, arrival) = match framing {
            Some(framing) => self.listen(response, framing, listener).await?,
            None => {
                let text = self.text_of(response).await?;
                match wire.framing_of(&text).filter(|_| status.is_success()) {
                    Some(framing) => {
                        let mut stream = Stream::new(wire, framing);
                        stream.read(text.as_bytes());
                        stream.close();
                        self.body_of(stream.folded)?
                    }
                    None => (text, Arrival::Plain),
                }
            }
        };
        Ok(Received { status: status.as_u16(), headers, text, arrival })
    }

    /// A whole body, without the key.
    pub(super) async fn text_of(&self, mut response: reqwest::Response) -> Result<String, Failure> {
        let mut bytes = Vec::new();
        while let Some(chunk) = self.next_chunk(&mut response, bytes.len()).await? {
            bytes.extend_from_slice(&chunk);
        }
        Ok(self.credentials()?.cut_from(String::from_utf8_lossy(&bytes).into_owned(), !response.status().is_success()))
    }

    /// Tells any `listener` of the text as it grows, and gives the body that a plain response would have had.
    async fn listen(
        &self,
        mut response: reqwest::Response,
        framing: Framing,
        listener: Option<&Listener>,
    ) -> Result<(String, Arrival), Failure> {
        let (mut stream, mut size, mut told) = (Stream::new(&*self.usual.wire, framing), 0, (0, false));
        let credentials = self.credentials()?;
        while !stream.folded.is_closed {
            match self.next_chunk(&mut response, size).await {
                Ok(Some(chunk)) => {
                    size += chunk.len();
                    stream.read(&chunk);
                }
                Ok(None) => stream.close(),
                // Only the usage is lost.
                Err(failure) if stream.folded.has_ended && failure.remedy == Remedy::RetryLost => break,
                Err(failure) => return Err(failure),
            }
            let (Some(listener), so_far) = (listener, &stream.folded) else { continue };
            // The end lets out what was held back as the possible start of a key.
            let now = (so_far.text.len(), so_far.has_ended && !so_far.has_failed());
            if now != std::mem::replace(&mut told, now) && !so_far.text.is_empty() {
                listener.tell(&match now {
                    (_, true) => credentials.cut_from(so_far.text.clone(), false),
                    (_, false) => credentials.cut_from_unfinished(so_far.text.clone()),
                });
            }
        }
        drop(tokio::time::timeout(LINGER, response.chunk()).await);
        self.body_of(stream.folded)
    }

    /// The key is cut once the pieces are joined, since it may lie across two.
    fn body_of(&self, folded: Folded) -> Result<(String, Arrival), Failure> {
        let (arrival, has_failed) =
            (if folded.has_ended { Arrival::Streamed } else { Arrival::CutOff }, folded.has_failed());
        Ok((self.credentials()?.cut_from(folded.into_body(), has_failed), arrival))
    }

    /// The next bytes of a body of which `size` have come.
    async fn next_chunk(
        &self,
        response: &mut reqwest::Response,
        size: usize,
    ) -> Result<Option<impl Deref<Target = [u8]> + use<>>, Failure> {
        match response.chunk().await.map_err(|cause| self.lost(cause))? {
            Some(chunk) if size + chunk.len() > LARGEST_REPLY => {
                Err(Failure::new(Remedy::Suspect, "the reply is over the limit of 16 MiB"))
            }
            chunk => Ok(chunk),
        }
    }

    pub(super) fn lost(&self, cause: reqwest::Error) -> Failure {
        let (remedy, what) = match () {
            () if cause.is_connect() => (Remedy::Reconnect, "cannot connect to"),
            () if cause.is_timeout() => (Remedy::RetryLost, "timed out waiting for"),
            () => (Remedy::RetryLost, "lost the connection to"),
        };
        let timed_out = remedy == Remedy::RetryLost && cause.is_timeout();
        let detail = format!("{what} {}: {}", self.public_address(), root_cause(&cause.without_url()));
        Failure { timed_out, ..Failure::new(remedy, detail) }
    }
}

fn content_type(headers: &HeaderMap) -> String {
    let kind = headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()?.split(';').next());
    kind.unwrap_or_default().trim().to_ascii_lowercase()
}

fn merge(body: &mut Value, extras: &Map<String, Value>) {
    for (key, extra) in extras {
        match extra.as_object().filter(|_| body[key].is_object()) {
            Some(nested) => merge(&mut body[key], nested),
            None => body[key] = extra.clone(),
        }
    }
}

fn retry_delay(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok().map(str::trim);
    let number = |name, unit: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok();
    let date = || httpdate::parse_http_date(header("retry-after")?).ok()?.duration_since(SystemTime::now()).ok();
    number("retry-after-ms", 0.001).or_else(|| number("retry-after", 1.0)).or_else(date)
}
