//! The chat completions format, which OpenAI defined and many servers speak.

use emic_core::model::{Optional, Outcome, Reply, Request, Sampling, Usage, Want};
use emic_core::pattern;
use serde_json::{Value, json};

use super::{Candidates, Failure, NO_QUOTA, Offer, Piece, Remedy, Response};

/// What a server calls the token limit. Ollama ignores the newer name, and OpenAI's newer models refuse the older.
#[derive(PartialEq)]
pub enum TokenLimit {
    MaxTokens,
    MaxCompletionTokens,
    /// For a server that may be either. One that ignored its limit would void the cap on cost.
    Both,
}

/// The most that OpenAI allows.
const TOP_LOGPROBS: u32 = 20;

pub fn body(model: &str, limit: TokenLimit, request: &Request, offer: &mut Offer) -> Value {
    let mut body = json!({"model": model, "messages": request.messages});
    let sampling = request.sampling;
    let newer = limit != TokenLimit::MaxTokens && offer.allows(Optional::MaxCompletionTokens);
    if newer {
        body["max_completion_tokens"] = sampling.max_tokens.into();
    }
    if !newer || limit == TokenLimit::Both && offer.allows(Optional::MaxTokens) {
        body["max_tokens"] = sampling.max_tokens.into();
    }
    put_sampling(&mut body, sampling, offer);
    if let Want::Json(schema) = &request.want {
        let format = json!({"type": "json_schema", "json_schema": {"name": "reply", "schema": schema, "strict": true}});
        offer.put(&mut body, "response_format", Optional::Schema, Some(format));
    }
    if matches!(request.want, Want::Weighed(_)) && offer.allows(Optional::Logprobs) {
        (body["logprobs"], body["top_logprobs"]) = (true.into(), TOP_LOGPROBS.into());
    }
    ask_for_stream(&mut body, request, offer);
    body
}

pub fn put_sampling(body: &mut Value, sampling: Sampling, offer: &mut Offer) {
    offer.put(body, "temperature", Optional::Temperature, sampling.temperature);
    offer.put(body, "top_p", Optional::TopP, sampling.top_p);
    offer.put(body, "seed", Optional::Seed, sampling.seed);
}

pub fn ask_for_stream(body: &mut Value, request: &Request, offer: &mut Offer) {
    if offer.streams(request) {
        body["stream"] = true.into();
        offer.put(body, "stream_options", Optional::StreamOptions, Some(json!({"include_usage": true})));
    }
}

/// A chunk is a response with a `delta` in place of its `message`. The one with the usage has no choice.
pub fn piece(mut json: Value) -> Piece {
    // Older releases of vLLM give an error no wrapper.
    if json["object"] == "error" {
        return Piece { json: json!({"error": json}), ..Piece::default() };
    }
    if let Some(choice) = json.pointer_mut("/choices/0").and_then(Value::as_object_mut)
        && let Some(Value::Object(mut delta)) = choice.remove("delta")
    {
        // One stream may have both lists of parts and plain strings.
        if let Some(Value::Array(parts)) = delta.get("content") {
            let text: String = parts.iter().filter_map(|part| part["text"].as_str()).collect();
            delta.insert("content".into(), text.into());
        }
        choice.insert("message".into(), delta.into());
    }
    let choice = &json["choices"][0];
    let text = ["content", "refusal"].iter().filter_map(|&key| choice["message"][key].as_str()).collect();
    let ends = choice["finish_reason"].as_str().is_some_and(|reason| !reason.is_empty()) || !choice["error"].is_null();
    Piece { json, text, ends }
}

/// Whatever text, reasoning and usage the response holds, however it ended.
pub fn content(response: &Response) -> Reply {
    let message = response.get("/choices/0/message").unwrap_or(&Value::Null);
    let first_of = |keys: [&str; 2]| keys.iter().filter_map(|&key| message[key].as_str()).find(|text| !text.is_empty());
    let parts =
        || response.list("/choices/0/message/content").iter().filter_map(|part| part["text"].as_str()).collect();
    Reply {
        text: first_of(["content", "refusal"]).map_or_else(parts, String::from),
        declined: !response.at("/choices/0/message/refusal").is_empty(),
        reasoning: first_of(["reasoning", "reasoning_content"]).unwrap_or_default().to_owned(),
        usage: usage(response),
        ..Reply::default()
    }
}

/// xAI leaves reasoning out of `completion_tokens`, but not out of the total, and charges for it.
fn usage(response: &Response) -> Option<Usage> {
    let Usage { input, output } = response.usage(&["/usage/prompt_tokens"], &["/usage/completion_tokens"])?;
    let total = response.json["usage"]["total_tokens"].as_u64().unwrap_or(0);
    Some(Usage { input, output: output.max(total.saturating_sub(input)) })
}

/// The likeliest tokens at each place in the reply.
pub fn candidates<'a>(response: &'a Response) -> Vec<Candidates<'a>> {
    let read = |place: &'a Value| Candidates {
        written: place["token"].as_str().unwrap_or_default(),
        likeliest: (place["top_logprobs"].as_array().into_iter().flatten())
            .filter_map(|top| top["token"].as_str().zip(top["logprob"].as_f64()))
            .collect(),
    };
    response.list("/choices/0/logprobs/content").iter().map(read).collect()
}

/// The error object, which may come inside a success.
pub fn error<'a>(response: &'a Response) -> Option<&'a Value> {
    ["/error", "/choices/0/error"].iter().find_map(|at| response.get(at).filter(|error| !error.is_null()))
}

pub fn read(response: &Response) -> Result<Reply, Failure> {
    let reply = content(response);
    if let Some(error) = error(response).or((!response.is_success()).then_some(&Value::Null)) {
        let names = [&error["code"], &error["type"]].map(|name| name.as_str().unwrap_or_default());
        let message = error["message"].as_str().or(error.as_str()).unwrap_or_default();
        let remedy = match names {
            _ if names.into_iter().any(names_block) || tells_of_block(message) => {
                return Ok(reply.ending(Outcome::Blocked, response.describe()));
            }
            // OpenAI's reasoning models, when reasoning has used up the limit.
            _ if pattern!("(?i)(?:max_tokens|output limit) was reached").is_match(message) => {
                return Ok(reply.ending(Outcome::Truncated, response.describe()));
            }
            ["cyber_policy", _] => Remedy::Stop("the provider may have suspended this key: see your account"),
            _ if names.into_iter().any(is_out_of_quota) => NO_QUOTA,
            _ if response.is_success() => {
                response.remedy_for(error["code"].as_u64().and_then(|code| code.try_into().ok()).unwrap_or(500))
            }
            _ => response.remedy_for(response.status),
        };
        return Err(Failure { partial: reply.text, usage: reply.usage, ..response.failure(remedy) });
    }
    match response.at("/choices/0/finish_reason") {
        _ if response.list("/choices").is_empty() => Err(response.failure(Remedy::Retry)),
        "stop" | "eos" => Ok(reply),
        reason @ "length" => Ok(reply.ending(Outcome::Truncated, reason)),
        reason @ "content_filter" => Ok(reply.ending(Outcome::Blocked, reason)),
        reason => Err(Failure::ended(reason, reply)),
    }
}

/// OpenAI, Azure, Kimi and Alibaba name a block in the error's code or type.
fn names_block(name: &str) -> bool {
    matches!(
        name,
        "content_filter" | "invalid_prompt" | "bio_policy" | "content_policy_violation" | "data_inspection_failed"
    )
}

/// xAI and LiteLLM say so only in its message.
fn tells_of_block(message: &str) -> bool {
    ["Content violates usage guidelines", "SAFETY_CHECK_TYPE_", "ContentPolicyViolationError"]
        .iter()
        .any(|words| message.contains(words))
}

fn is_out_of_quota(name: &str) -> bool {
    matches!(name, "insufficient_quota" | "credit_balance_exhausted" | "organization_usage_limit_exceeded")
        || name.ends_with("_spend_limit_exceeded")
}
