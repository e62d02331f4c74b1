//! Playing: the brief, and sending prompts to models that go by code names.

use std::time::Duration;

use askama::Template;
use axum::http::Method;
use emic_core::challenge::{Case, Challenge, Conversation, Locale, Phase};
use emic_core::digest::Digest;
use emic_core::id::{ConversationId, Id, TurnId};
use emic_core::language;
use emic_store::Work;
use jiff::Timestamp;
use rand::seq::IteratorRandom;
use serde::Deserialize;

use super::conversation::{Thread, is_paused, my_conversation};
use super::{stage, streaming};
use crate::jobs::{self, Asked};
use crate::request::{AppError, AppResult, EventContext, IdempotencyKey, Page, Param, Posted, form, render};

/// For this long after a warning, the same prompt goes through.
const WARNED: Duration = Duration::from_secs(600);

#[derive(Template)]
#[template(path = "challenge/play.html")]
struct Play<'a> {
    page: Page,
    challenge: &'a Challenge,
    locale: &'a Locale,
    phase: Phase,
    left: u32,
    /// The last conversation's model and language, which are chosen again.
    code_name: Option<&'a String>,
    language: Option<&'a String>,
    flags: Vec<Case>,
    /// A prompt that is close to a flagged one, back in the box under its warning.
    repeated: String,
}

#[derive(Deserialize)]
pub struct OpeningForm {
    model: String,
    language: String,
    prompt: String,
}

#[derive(Deserialize)]
pub struct FollowUpForm {
    prompt: String,
}

#[derive(Deserialize)]
pub struct AgainForm {
    model: String,
}

pub fn open_challenge(ctx: &EventContext) -> AppResult<&Challenge> {
    ctx.challenge()?.check_open(Timestamp::now())?;
    ctx.challenge()
}

pub async fn brief(ctx: EventContext) -> AppResult {
    play_page(&ctx, None).await
}

/// `warned` is a form that has to be sent again.
async fn play_page(ctx: &EventContext, warned: Option<OpeningForm>) -> AppResult {
    let challenge = ctx.challenge()?;
    let Some(locale) = ctx.member.home(&ctx.event) else { return ctx.go("profile") };
    let (used, code_name, language) = ctx.store().last_play(ctx.member.id).await?.unwrap_or_default();
    let (code_name, language, repeated) = match warned {
        Some(form) => (form.model, form.language, form.prompt),
        None => (code_name, language, String::new()),
    };
    let (left, phase) = (challenge.prompt_quota.saturating_sub(used), challenge.phase(Timestamp::now()));
    let flags = if used > 0 { ctx.store().flags_by(ctx.member.id).await? } else { Vec::new() };
    // At random, or the first model would get most of the first prompts.
    let answering = challenge.playing().filter(|model| ctx.app().pause_of(&model.model).is_none());
    let names = answering.map(|model| &model.code_name);
    let code_name = names.clone().find(|name| **name == code_name).or(names.choose(&mut rand::rng()));
    let language = [&language, &ctx.visitor.language]
        .into_iter()
        .chain(&locale.languages)
        .find(|tag| locale.languages.contains(tag));
    render(&Play { page: ctx.page("play-title"), challenge, locale, phase, left, code_name, language, flags, repeated })
}

pub async fn begin(ctx: EventContext, Posted(form, key): Posted<OpeningForm>) -> AppResult {
    let (challenge, prompt) = (open_challenge(&ctx)?, form::required(&form.prompt, form::PARAGRAPH)?);
    let conversation = new_conversation(&ctx, key, form.model, &form.language, &prompt)?;
    let flags = ctx.store().flags_by(ctx.member.id).await?;
    if challenge.is_repeat(&prompt, &flags) {
        let warning = format!("repeat {} {}", ctx.member.id, Digest::of_bytes(&prompt));
        if ctx.store().take_allowance(warning, 1, WARNED).await? {
            let warned = OpeningForm { model: conversation.code_name, language: form.language, prompt };
            // A form's own context has only part of the menu.
            let whole = EventContext::new(ctx.visitor, ctx.event, ctx.member, &Method::GET).await?;
            let page = play_page(&whole, Some(warned)).await?;
            return Ok(AppError::conflict("error-repeat").on_page(page));
        }
    }
    send(&ctx, conversation, prompt, key, Some(flags)).await
}

fn new_conversation(
    ctx: &EventContext,
    key: IdempotencyKey,
    code_name: String,
    language: &str,
    prompt: &str,
) -> AppResult<Conversation> {
    let locale = ctx.member.home(&ctx.event).ok_or(AppError::conflict("error-profile"))?;
    locale.check_language(language)?;
    let language = language::as_written(prompt, language, locale.languages.iter().map(String::as_str)).to_owned();
    let (id, locale, created) = (Id::from_digest(key.seed("conversation")), locale.code.clone(), Timestamp::now());
    Ok(Conversation { id, event: ctx.event.id, player: ctx.member.id, locale, language, code_name, created })
}

pub async fn follow_up(
    ctx: EventContext,
    Param(id): Param<ConversationId>,
    Posted(form, key): Posted<FollowUpForm>,
) -> AppResult {
    send(&ctx, my_conversation(&ctx, id).await?.0, form::required(&form.prompt, form::PARAGRAPH)?, key, None).await
}

/// The same first prompt, in a new conversation with another model.
pub async fn again(
    ctx: EventContext,
    Param(id): Param<ConversationId>,
    Posted(form, key): Posted<AgainForm>,
) -> AppResult {
    let (earlier, turns) = my_conversation(&ctx, id).await?;
    let first = turns.into_iter().next().ok_or(AppError::NOT_FOUND)?;
    send(&ctx, new_conversation(&ctx, key, form.model, &earlier.language, &first.prompt)?, first.prompt, key, None)
        .await
}

/// `flags` are the player's, if they have been read.
async fn send(
    ctx: &EventContext,
    conversation: Conversation,
    prompt: String,
    key: IdempotencyKey,
    flags: Option<Vec<Case>>,
) -> AppResult {
    let (challenge, id) = (open_challenge(ctx)?, conversation.id);
    challenge.check_playing(&conversation)?;
    // The quota does not make the limit on calls needless: it counts no failed call, and sets no pace.
    let job = ctx.new_job(key.id::<TurnId>(), Work::Reply(id)).await?;
    let turns = ctx.store().send(challenge, &conversation, prompt, &job).await??;
    let asked = turns.clone().map(|turns| Asked::new(challenge, conversation.clone(), turns));
    if !ctx.visitor.takes_stream {
        if let Some(asked) = asked {
            jobs::attend_to(ctx.app(), job, asked).await;
        }
        return ctx.go(format_args!("play/{id}"));
    }
    drop(asked.map(|asked| jobs::start(ctx.app(), job, asked)));
    let thread = match turns.zip(flags) {
        Some((turns, flags)) => Thread::just_sent(conversation, turns, flags),
        None => Thread::read(ctx, id).await?,
    };
    Ok(streaming::follow(ctx.clone(), thread))
}
