//! What every page passes through: who is asking and in which language, the checks on a form, roles, and error pages.

use std::sync::Arc;
use std::time::{Duration, Instant};

use askama::Template;
use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::header::{CONTENT_TYPE, HOST, RETRY_AFTER, SET_COOKIE};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum_extra::extract::CookieJar;
use emic_core::event::{Event, Member, Role};
use emic_core::rule::require;
use emic_store::{Attendance, BETWEEN_TRIES};

use crate::headers::{self, LANGUAGE_COOKIE, header};
use crate::request::{
    AppError, AppResult, EventContext, IdempotencyKey, Page, RateLimit, SESSION_COOKIE, Visitor, body, form, render,
};
use crate::{App, secret};

/// How long a request waits for a database that is away. Proxies commonly give up after a minute.
const LONGEST_OUTAGE: Duration = Duration::from_secs(45);

fn field(encoded: &[u8], wanted: &str) -> Option<String> {
    form::fields(encoded).into_iter().find_map(|(name, value)| (name == wanted).then_some(value))
}

/// Gives the request its [`Visitor`], and the response its cookies and, if it failed, its words.
pub async fn session(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let (parts, body) = request.into_parts();
    let jar = CookieJar::from_headers(&parts.headers);
    let token =
        jar.get(SESSION_COOKIE).map(|cookie| cookie.value().to_owned()).filter(|token| token.len() == secret::TOKEN);
    let (language, has_switched) = headers::language(&parts, &app.translations);
    let mut visitor = Visitor {
        token: token.clone().unwrap_or_else(|| secret::spell(secret::random(), secret::TOKEN)),
        account: None,
        language,
        uri: parts.uri.clone(),
        origin: app.setup.public_url.clone().unwrap_or_else(|| format!("http://{}", header(&parts, HOST))),
        takes_stream: headers::takes_stream(&parts),
        app,
    };
    let is_script = headers::is_script(&parts);
    let mut sent = Bytes::new();
    let mut response = match with_form(&visitor, parts, body, &mut sent).await {
        Ok(parts) => headers::unfollowed(respond(&mut visitor, &parts, next).await, is_script),
        Err(error) => error.into_response(),
    };
    if response.status().is_client_error() || response.status().is_server_error() {
        response = explain(&visitor, response, is_script, &sent);
    }
    let cookies = [
        token.is_none().then(|| visitor.cookie(SESSION_COOKIE, &visitor.token)),
        has_switched.then(|| visitor.cookie(LANGUAGE_COOKIE, &visitor.language)),
    ];
    for cookie in cookies.into_iter().flatten().filter_map(|cookie| HeaderValue::try_from(cookie).ok()) {
        response.headers_mut().append(SET_COOKIE, cookie);
    }
    response
}

/// Receives and checks a form, before any handler sees it.
async fn with_form(visitor: &Visitor, mut parts: Parts, body: Body, sent: &mut Bytes) -> AppResult<Parts> {
    if parts.method == Method::POST {
        let (body, files) = body::receive(visitor, header(&parts, CONTENT_TYPE), body).await?;
        let is_foreign = headers::is_foreign(&parts);
        // What another site sent is not shown back as if the visitor had typed it.
        *sent = if is_foreign { Bytes::new() } else { body.clone() };
        let csrf = field(&body, "csrf").unwrap_or_default();
        let is_ours = !is_foreign && secret::is_same(&csrf, &visitor.csrf());
        require(is_ours, AppError::new(StatusCode::FORBIDDEN, "error-stale"))?;
        let key = IdempotencyKey::new(&visitor.token, visitor.uri.path(), &body);
        parts.extensions.insert(form::Submission { body, key, files });
    }
    Ok(parts)
}

/// A form that is sent twice counts once, so a request that lost the database can simply be carried out again.
async fn respond(visitor: &mut Visitor, parts: &Parts, next: Next) -> Response {
    let began = Instant::now();
    loop {
        let response = match signed_in(visitor, parts.clone()).await {
            Ok(request) => next.clone().run(request).await,
            Err(error) => error.into_response(),
        };
        if response.status() != AppError::UNAVAILABLE.status || began.elapsed() > LONGEST_OUTAGE {
            return response;
        }
        tokio::time::sleep(BETWEEN_TRIES).await;
    }
}

#[derive(Clone)]
struct Membership(Member, Event);

/// Finds the visitor's account, and their place in the event that the address names.
async fn signed_in(visitor: &mut Visitor, mut parts: Parts) -> AppResult<Request> {
    let (store, session) = (&visitor.app.store, secret::hashed(&visitor.token));
    let event = parts.uri.path().strip_prefix("/events/").and_then(|rest| rest.split('/').next()?.parse().ok());
    visitor.account = if let Some(event) = event
        && let Some(Attendance { account, member, event }) = store.attendance(session, event).await?
    {
        parts.extensions.insert(Membership(member, event));
        Some(account)
    } else {
        store.account_by_session(session).await?
    };
    if let Some(account) = visitor.account.as_ref().filter(|_| parts.method == Method::POST) {
        RateLimit::FORMS.take(&visitor.app, account.id).await?;
    }
    parts.extensions.insert(visitor.clone());
    Ok(Request::from_parts(parts, Body::empty()))
}

/// Lets through those who hold one of `roles` in the event. To anyone outside it, the event does not exist.
pub async fn require_role(
    State(roles): State<&'static [Role]>,
    visitor: Visitor,
    mut request: Request,
    next: Next,
) -> AppResult {
    require(visitor.account.is_some(), AppError::SIGN_IN)?;
    let Membership(member, event) = request.extensions_mut().remove().ok_or(AppError::NOT_FOUND)?;
    require(member.is_any(roles), AppError::FORBIDDEN)?;
    let context = EventContext::new(visitor, event, member, request.method()).await?;
    request.extensions_mut().insert(context);
    Ok(next.run(request).await)
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage {
    page: Page,
    message: String,
    /// So that nothing is lost in a browser without scripts.
    typed: Vec<String>,
}

fn explain(visitor: &Visitor, response: Response, is_script: bool, sent: &[u8]) -> Response {
    let error = match response.extensions().get::<AppError>() {
        // The handler has put it on a page of its own.
        Some(_) if !is_script && response.headers().contains_key(CONTENT_TYPE) => return response,
        Some(error) => error.clone(),
        None if response.status().is_server_error() => AppError::INTERNAL,
        // An address that names no page or record, or a method that it does not take.
        None => AppError::NOT_FOUND,
    };
    let message = visitor.say(&error.text);
    let is_prose = |(name, value): &(String, String)| {
        !matches!(name.as_str(), "csrf" | "copy" | "password" | "seen" | "from" | "version" | "shown")
            && value.len() > 3
    };
    let typed = form::fields(sent).into_iter().filter(is_prose).map(|(_, value)| value).collect();
    let mut response = match is_script {
        true => message.into_response(),
        false => render(&ErrorPage { page: visitor.page("error-title"), message, typed }).into_response(),
    };
    *response.status_mut() = error.status;
    if let Some(minutes) = error.minutes() {
        response.headers_mut().insert(RETRY_AFTER, (60 * minutes).into());
    }
    response
}
