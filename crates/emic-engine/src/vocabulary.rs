//! Messages to tokens and back, by the model's chat template and tokenizer.

use emic_core::model::{Downloads, Message};
use emic_core::{Error, Result, pattern};
use minijinja::{Environment, ErrorKind, context};
use serde_json::Value;
use tokenizers::Tokenizer;

use crate::config::token_ids;
use crate::error::{damaged, unsupported};
use crate::source::{Source, TOKENIZER};

/// A noncharacter that is put inside any control token that a message spells out. The text is
/// tokenised in pieces on either side of it, so that a message cannot end its own turn.
const BREAK: char = '\u{fdd0}';

/// The date for templates that tell the model one. It is fixed, so that a prompt gets the same reply on any day.
const TODAY: jiff::civil::Date = jiff::civil::date(2026, 1, 1);

pub struct Vocabulary {
    tokenizer: Tokenizer,
    templates: Environment<'static>,
    control_tokens: Vec<String>,
    /// What a plain text opens with, and what stands in for that where a text is weighed from its first word.
    opening: Vec<u32>,
    boundary: Option<u32>,
    pub end_tokens: Vec<u32>,
}

impl Vocabulary {
    /// A `base` model needs no chat template.
    pub async fn load(source: &Source, downloads: &Downloads, mut end_tokens: Vec<u32>, base: bool) -> Result<Self> {
        let settings = source.json("tokenizer_config.json", downloads).await?;
        let named =
            || settings["chat_template"].as_array()?.iter().find(|t| t["name"] == "default")?["template"].as_str();
        let in_a_file = source.optional("chat_template.jinja", downloads).await?;
        let template = in_a_file.as_deref().or(settings["chat_template"].as_str()).or_else(named);
        let template = (if base { Some("") } else { template }).ok_or_else(|| {
            Error::new("it has no chat template")
                .hint("it is a base model: pass --base, or set `base = true` in its settings")
        })?;
        // `transformers` adds this tag to mark what a model is trained on. It changes no text.
        let template = pattern!(r"(\{{%[-+]?\s*)generation\b").replace_all(template, "${1}if true");
        let template = pattern!(r"(\{{%[-+]?\s*)endgeneration\b").replace_all(&template, "${1}endif").into_owned();
        let mut templates = Environment::new();
        templates.set_trim_blocks(true);
        templates.set_lstrip_blocks(true);
        templates.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        templates.add_function("raise_exception", |message: String| -> Result<(), _> {
            Err(minijinja::Error::new(ErrorKind::InvalidOperation, message))
        });
        templates.add_function("strftime_now", |format: String| {
            jiff::fmt::strtime::format(format, TODAY.at(0, 0, 0, 0))
                .map_err(|cause| minijinja::Error::new(ErrorKind::InvalidOperation, cause.to_string()))
        });
        // Reasoning would use up a reply's tokens, and a choice is read from the first of them.
        templates.add_global("enable_thinking", false);
        templates
            .add_template_owned("chat", template)
            .map_err(|cause| unsupported(format!("this chat template ({cause})")))?;
        let token = |name: &str| settings[name].as_str().or(settings[name]["content"].as_str()).unwrap_or_default();
        for name in ["bos_token", "eos_token"] {
            templates.add_global(name, token(name));
        }
        let generation = source.optional_json("generation_config.json", downloads).await?;
        let tokenizer = load_tokenizer(source, downloads).await?;
        end_tokens.extend(tokenizer.token_to_id(token("eos_token")));
        end_tokens.extend(token_ids(&generation["eos_token_id"]));
        let added = tokenizer.get_added_tokens_decoder().into_values();
        let control_tokens = added.filter(|token| token.special).map(|token| token.content).collect();
        let start = tokenizer.token_to_id(token("bos_token"));
        let mut opening = tokenizer.encode_fast("", true).map_err(Error::new)?.get_ids().to_vec();
        opening.retain(|&token| Some(token) == start);
        let boundary = start.or(tokenizer.token_to_id(token("eos_token"))).or(end_tokens.first().copied());
        Ok(Self { tokenizer, templates, control_tokens, opening, boundary, end_tokens })
    }

    /// The tokens of a conversation, up to where the assistant has said `opening`.
    pub fn prompt(&self, messages: &[Message], opening: &str) -> Result<Vec<u32>> {
        let defused = |message: &Message| Message { content: self.defused(message.content.clone()), ..*message };
        let messages: Vec<_> = messages.iter().map(defused).collect();
        let text = (self.templates.get_template("chat"))
            .and_then(|template| template.render(context! { messages, add_generation_prompt => true }))
            .map_err(|cause| Error::new(cause).at("the model's chat template"))?;
        self.encode_pieces(&(text + opening))
    }

    /// The tokens of `context` and then `more`, with no chat template. There is at least one before `more`.
    pub fn plain(&self, context: &str, more: &str) -> Result<Vec<u32>> {
        let start = match self.boundary {
            _ if !context.is_empty() => self.opening.clone(),
            Some(boundary) => vec![boundary],
            None => return Err(unsupported("a model with no token that begins or ends a text")),
        };
        Ok([start, self.encode_pieces(&self.defused(format!("{context}{more}")))?].concat())
    }

    fn defused(&self, mut text: String) -> String {
        for control in &self.control_tokens {
            if text.contains(control) {
                let (first, rest) = control.split_at(control.ceil_char_boundary(1));
                text = text.replace(control, &format!("{first}{BREAK}{rest}"));
            }
        }
        text
    }

    fn encode_pieces(&self, text: &str) -> Result<Vec<u32>> {
        Ok(text.split(BREAK).map(|piece| self.encode(piece)).collect::<Result<Vec<_>>>()?.concat())
    }

    fn encode(&self, text: &str) -> Result<Vec<u32>> {
        Ok(self.tokenizer.encode_fast(text, false).map_err(Error::new)?.get_ids().to_vec())
    }

    pub fn decode(&self, tokens: &[u32]) -> Result<String> {
        self.tokenizer.decode(tokens, true).map_err(Error::new)
    }

    /// The tokens with which `label` can begin, with a space before it or without.
    pub fn first_tokens(&self, label: &str) -> Result<Vec<u32>> {
        let mut firsts = Vec::new();
        for spelling in [label.to_owned(), format!(" {label}")] {
            let visible = |token: &u32| self.decode(&[*token]).is_ok_and(|text| !text.trim().is_empty());
            firsts.extend(self.encode(&spelling)?.into_iter().find(visible));
        }
        firsts.dedup();
        Ok(firsts)
    }

    pub fn tokenizer_json(&self) -> Result<Value> {
        serde_json::to_value(&self.tokenizer).map_err(Error::new)
    }
}

pub async fn load_tokenizer(source: &Source, downloads: &Downloads) -> Result<Tokenizer> {
    let json = source.required(TOKENIZER, downloads).await?;
    let mut tokenizer: Tokenizer = json.parse().map_err(|cause| damaged(format!("tokenizer.json: {cause}")))?;
    tokenizer.with_padding(None).with_truncation(None).map_err(Error::new)?;
    Ok(tokenizer)
}
