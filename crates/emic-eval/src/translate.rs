//! Translating a player's or a model's words.

use askama::Template;
use emic_core::item::ItemId;
use emic_core::language;
use emic_core::verdict::{find_object, object_schema};
use emic_models::{Model, Request, Sampling, Want};
use serde::Deserialize;
use serde_json::json;

use crate::calls::{Blocks, Call, Caller, Unfilled};
use crate::prompts::{chat, filters};

#[derive(Template)]
#[template(path = "prompts/translate.txt")]
struct Prompt<'a> {
    text: &'a str,
    language: String,
}

#[derive(Deserialize, PartialEq)]
struct Translated {
    translation: String,
}

pub async fn translate(
    caller: Caller<'_>,
    model: &Model,
    item: &ItemId,
    text: &str,
    into: &str,
) -> Result<String, Unfilled> {
    let messages = chat(&Prompt { text, language: language::described(into) });
    let sampling = Sampling { max_tokens: model.working_sampling().max_tokens.max(512), ..model.working_sampling() };
    let request =
        Request::new(messages, Want::Json(object_schema(json!({"translation": {"type": "string"}}))), sampling);
    let read = |reply: &str| {
        let translation = find_object::<Translated>(reply)?.translation.trim().to_owned();
        let is_sound = !translation.is_empty() && translation != text && !language::is_not_in(&translation, into);
        if is_sound {
            Ok(translation)
        } else {
            Err(format!("it is not a translation into {}", language::described(into)))
        }
    };
    caller.fill(Call { model, request, item, repeat: 0, scope: None }, Blocks::Final, read).await
}
