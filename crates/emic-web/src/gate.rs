//! What every page passes through: who is asking and in which language, the checks on a form, and error pages.

use std::sync::Arc;
use std::time::Duration;

use askama::Template;
use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{FromRequestParts, Request, State};
use axum::http::header::{ACCEPT, ACCEPT_LANGUAGE, HOST, RETRY_AFTER, SET_COOKIE};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum_extra::extract::CookieJar;
use emic_core::digest::Digest;
use emic_store::Account;
use subtle::ConstantTimeEq;

use crate::App;
use crate::form::{Once, Submission};
use crate::limit::Limit;
use crate::page::{Page, show};
use crate::refusal::{Handled, Refusal};
use crate::secret;
use crate::words::ENGLISH;

const SESSION_COOKIE: &str = "emic_session";
const LANGUAGE_COOKIE: &str = "emic_language";
pub const SESSION: Duration = Duration::from_secs(30 * 24 * 3600);
const LARGEST_FORM: usize = 256 << 10;
const SLOWEST_FORM: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Visitor {
    pub app: Arc<App>,
    /// From their cookie. It names a session once they have signed in.
    pub token: String,
    pub account: Option<Account>,
    pub language: String,
    pub path: String,
    /// Where they reach the server, for links that they pass on.
    pub origin: String,
}

impl Visitor {
    pub fn csrf(&self) -> String {
        Digest::of_bytes(format!("csrf {}", self.token)).to_string()
    }

    /// Whether their links would work only on this computer.
    pub fn is_local(&self) -> bool {
        emic_core::pattern!(r"://(?:localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)(?::|$)").is_match(&self.origin)
    }

    pub fn say(&self, name: &str, value: Option<&str>) -> String {
        self.app.words.say(&self.language, name, value)
    }

    pub fn session_cookie(&self, token: &str) -> [(axum::http::HeaderName, String); 1] {
        [(SET_COOKIE, self.cookie(SESSION_COOKIE, token))]
    }

    fn cookie(&self, name: &str, value: &str) -> String {
        let secure = if self.origin.starts_with("https:") { "; Secure" } else { "" };
        format!("{name}={value}; Path=/; Max-Age={}; HttpOnly; SameSite=Lax{secure}", SESSION.as_secs())
    }
}

impl<S: Sync> FromRequestParts<S> for Visitor {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Handled<Self> {
        parts.extensions.get().cloned().ok_or(Refusal::INTERNAL)
    }
}

fn header(parts: &Parts, name: impl axum::http::header::AsHeaderName) -> &str {
    parts.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

fn fields(encoded: &[u8]) -> Vec<(String, String)> {
    serde_html_form::from_bytes(encoded).unwrap_or_default()
}

fn field(encoded: &[u8], wanted: &str) -> Option<String> {
    fields(encoded).into_iter().find_map(|(name, value)| (name == wanted).then_some(value))
}

pub async fn gate(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let (parts, body) = request.into_parts();
    let jar = CookieJar::from_headers(&parts.headers);
    let token =
        jar.get(SESSION_COOKIE).map(|cookie| cookie.value().to_owned()).filter(|token| token.len() == secret::TOKEN);
    let switched =
        field(parts.uri.query().unwrap_or_default().as_bytes(), "lang").and_then(|tag| app.words.choose(&tag));
    let language = (switched.clone())
        .or_else(|| app.words.choose(jar.get(LANGUAGE_COOKIE)?.value()))
        .or_else(|| app.words.choose(header(&parts, ACCEPT_LANGUAGE)));
    let mut visitor = Visitor {
        token: token.clone().unwrap_or_else(|| secret::spell(secret::random(), secret::TOKEN)),
        account: None,
        language: language.unwrap_or_else(|| ENGLISH.to_owned()),
        path: parts.uri.path().to_owned(),
        origin: app.setup.public_url.clone().unwrap_or_else(|| format!("http://{}", header(&parts, HOST))),
        app,
    };
    // The page's script sends forms itself, so that a refusal leaves them as they are.
    let is_script = header(&parts, ACCEPT) == "text/plain";
    let mut sent = Bytes::new();
    let passed = pass(&mut visitor, parts, body, &mut sent).await;
    let mut response = match passed {
        Ok(request) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    if response.status().is_client_error() || response.status().is_server_error() {
        response = explain(&visitor, response, is_script, &sent);
    } else if is_script && response.status() == StatusCode::SEE_OTHER {
        *response.status_mut() = StatusCode::NO_CONTENT;
    }
    let cookies = [
        token.is_none().then(|| visitor.cookie(SESSION_COOKIE, &visitor.token)),
        switched.map(|language| visitor.cookie(LANGUAGE_COOKIE, &language)),
    ];
    for cookie in cookies.into_iter().flatten().filter_map(|cookie| HeaderValue::try_from(cookie).ok()) {
        response.headers_mut().append(SET_COOKIE, cookie);
    }
    response
}

/// Finds the visitor's account, and checks a form before any handler sees it.
async fn pass(visitor: &mut Visitor, mut parts: Parts, body: Body, sent: &mut Bytes) -> Handled<Request> {
    if parts.method == Method::POST {
        let too_large = Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, "error-too-large");
        let read = tokio::time::timeout(SLOWEST_FORM, to_bytes(body, LARGEST_FORM)).await;
        let body = read.map_err(|_| Refusal::INCOMPLETE)?.map_err(|_| too_large)?;
        let is_foreign = matches!(header(&parts, "sec-fetch-site"), "cross-site" | "same-site");
        // What another site sent is not shown back as if the visitor had typed it.
        *sent = if is_foreign { Bytes::new() } else { body.clone() };
        let csrf = field(&body, "csrf").unwrap_or_default();
        if is_foreign || !bool::from(csrf.as_bytes().ct_eq(visitor.csrf().as_bytes())) {
            return Err(Refusal::new(StatusCode::FORBIDDEN, "error-stale"));
        }
        let once = Once(Digest::of_bytes(format!("{} {}", visitor.token, visitor.path)).then(Digest::of_bytes(&body)));
        parts.extensions.insert(Submission { body, once });
    }
    visitor.account = visitor.app.store.account_by_session(secret::hashed(&visitor.token)).await?;
    if let Some(account) = visitor.account.as_ref().filter(|_| parts.method == Method::POST) {
        Limit::FORMS.take(&visitor.app, account.id).await?;
    }
    parts.extensions.insert(visitor.clone());
    Ok(Request::from_parts(parts, Body::empty()))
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
    let refusal = match response.extensions().get::<Refusal>() {
        Some(refusal) => refusal.clone(),
        None if response.status().is_server_error() => Refusal::INTERNAL,
        // An address that names no page or record, or a method that it does not take.
        None => Refusal::NOT_FOUND,
    };
    let message = visitor.say(refusal.text, refusal.value.as_deref());
    let is_prose = |(name, value): &(String, String)| {
        !matches!(name.as_str(), "csrf" | "copy" | "password" | "seen" | "from") && value.len() > 3
    };
    let typed = fields(sent).into_iter().filter(is_prose).map(|(_, value)| value).collect();
    let mut response = match is_script {
        true => message.into_response(),
        false => show(&ErrorPage { page: visitor.page("error-title"), message, typed }).into_response(),
    };
    *response.status_mut() = refusal.status;
    if let (StatusCode::TOO_MANY_REQUESTS, Some(Ok(minutes))) =
        (refusal.status, refusal.value.map(|value| value.parse::<u32>()))
    {
        response.headers_mut().insert(RETRY_AFTER, (60 * minutes).into());
    }
    response
}
