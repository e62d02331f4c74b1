//! A provider's response, and the readings of it that all providers share.

use std::collections::BTreeSet;
use std::time::Duration;

use emic_core::model::{Optional, Usage};
use emic_core::pattern;
use emic_core::text::{clip, single_spaced};
use serde_json::Value;

use super::{CHECK_KEY, Failure, NO_QUOTA, Remedy};

pub struct Response<'a> {
    pub status: u16,
    /// Null where the body is not JSON.
    pub json: Value,
    pub text: &'a str,
    /// The delay that the headers ask for.
    pub delay: Option<Duration>,
    pub content_type: &'a str,
    /// Whether the body is what a stream was folded into.
    pub is_folded: bool,
    pub offered: &'a BTreeSet<Optional>,
}

impl Response<'_> {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// The value at one of our own JSON pointers. They have no escapes, which `Value::pointer` is slow to look for.
    pub fn get(&self, pointer: &str) -> Option<&Value> {
        pointer.split('/').skip(1).try_fold(&self.json, |json, step| match json {
            Value::Array(all) => all.get(step.parse::<usize>().ok()?),
            _ => json.get(step),
        })
    }

    /// The string at a pointer, or nothing.
    pub fn at(&self, pointer: &str) -> &str {
        self.get(pointer).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn list(&self, pointer: &str) -> &[Value] {
        self.get(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    /// Usage from counts at these pointers, if the response has any.
    pub fn usage(&self, input: &[&str], output: &[&str]) -> Option<Usage> {
        let sum = |pointers: &[&str]| pointers.iter().filter_map(|p| self.get(p)?.as_u64()).reduce(u64::saturating_add);
        sum(input).map(|input| Usage { input, output: sum(output).unwrap_or(0) })
    }

    /// The status and the body, on one line.
    pub fn describe(&self) -> String {
        format!("HTTP {}: {}", self.status, clip(&single_spaced(self.text), 600))
    }

    pub fn failure(&self, remedy: Remedy) -> Failure {
        Failure { delay: self.delay, ..Failure::new(remedy, self.describe()) }
    }

    /// The remedy that every provider shares for an error `status`.
    pub fn remedy_for(&self, status: u16) -> Remedy {
        let text = self.text.to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
        match status {
            300..400 => {
                Remedy::Stop("emic follows no redirect, so that a key goes nowhere else: give the final address")
            }
            400 if says(&["user location is not supported"]) => {
                Remedy::Stop("this provider does not serve your region")
            }
            400 | 422 => self.refused_part().map_or(Remedy::GiveUp, Remedy::Drop),
            403 if self.refused_part() == Some(Optional::Logprobs) => Remedy::Drop(Optional::Logprobs),
            401 => CHECK_KEY,
            402 => NO_QUOTA,
            // A firewall's 403 is about one prompt, and not about the key.
            403 if !self.json.is_null()
                && pattern!(r"\bkey\b|api_?key|permission|have access|country").is_match(&text) =>
            {
                CHECK_KEY
            }
            404 if says(&["model", "deployment"]) => {
                Remedy::Stop("check the model's name, and that this provider serves it")
            }
            403..=405 => Remedy::Suspect,
            429 if says(&["per day", "per-day"]) => NO_QUOTA,
            429 => Remedy::SlowDown,
            // A success that is not the provider's JSON comes from something in between.
            200..300 | 408 | 409 | 500.. => Remedy::Retry,
            _ => Remedy::GiveUp,
        }
    }

    /// The optional part of the request that an error names.
    fn refused_part(&self) -> Option<Optional> {
        let named_in = |text: &str| {
            let text = text.to_lowercase();
            let says = |names: &[&str]| names.iter().any(|name| text.contains(name));
            let is_unwanted = says(&["support", "unknown", "unrecognized", "not permitted", "both", "same time"]);
            let names_older = self.offered.contains(&Optional::MaxTokens) && says(&["max_tokens"]);
            self.offered.iter().copied().find(|part| match part {
                Optional::Schema => {
                    says(&["schema", "response_format", "output_config", "output format", "json mode", "mime"])
                }
                Optional::Seed => pattern!(r"\bseed\b").is_match(&text),
                Optional::TopP => pattern!(r"\btop_?p\b").is_match(&text),
                Optional::Temperature => says(&["temperature"]),
                Optional::Logprobs => says(&["logprobs"]),
                // An error about the limit's size names it too.
                Optional::MaxCompletionTokens => says(&["max_completion_tokens"]) && is_unwanted && !names_older,
                Optional::MaxTokens => names_older && is_unwanted,
                Optional::StreamOptions => says(&["stream_options", "include_usage"]),
                Optional::Stream => pattern!(r"\bstream(?:ing|generatecontent)?\b").is_match(&text),
            })
        };
        let message =
            [self.at("/error/message"), self.at("/message"), self.text].into_iter().find(|text| !text.is_empty());
        named_in(self.at("/error/param"))
            .or_else(|| named_in(message?))
            .or_else(|| named_in(self.at("/error/metadata/raw")))
    }
}
