//! What the server and the viewer read from every request, and add to every response.

use axum::http::header::{ACCEPT, ACCEPT_LANGUAGE, AsHeaderName};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode};
use axum::response::Response;
use axum_extra::extract::CookieJar;
use emic_core::translations::{ENGLISH, Translations};

pub const LANGUAGE_COOKIE: &str = "emic_language";
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
static HEADERS: [(&str, HeaderValue); 5] = [
    ("content-security-policy", HeaderValue::from_static(POLICY)),
    ("x-content-type-options", HeaderValue::from_static("nosniff")),
    // Addresses hold join codes and invitations.
    ("referrer-policy", HeaderValue::from_static("no-referrer")),
    ("cross-origin-opener-policy", HeaderValue::from_static("same-origin")),
    ("cache-control", HeaderValue::from_static("no-store")),
];

pub async fn added(mut response: Response) -> Response {
    for (name, value) in &HEADERS {
        response.headers_mut().entry(*name).or_insert_with(|| value.clone());
    }
    response
}

pub fn header(parts: &Parts, name: impl AsHeaderName) -> &str {
    parts.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// Whether the browser says that another site's page made the request.
pub fn is_foreign(parts: &Parts) -> bool {
    matches!(header(parts, "sec-fetch-site"), "cross-site" | "same-site")
}

/// Whether the page's script can show a reply as it arrives.
pub fn takes_stream(parts: &Parts) -> bool {
    header(parts, ACCEPT).starts_with("text/event-stream")
}

/// The page's script sends forms itself, so that an error leaves them as they are.
pub fn is_script(parts: &Parts) -> bool {
    header(parts, ACCEPT) == "text/plain" || takes_stream(parts)
}

/// The script goes where a form leads by itself, and `fetch` would follow a redirect before it could.
pub fn unfollowed(mut response: Response, is_script: bool) -> Response {
    if is_script && response.status() == StatusCode::SEE_OTHER {
        *response.status_mut() = StatusCode::NO_CONTENT;
    }
    response
}

/// The language to answer in, and whether the address has just switched to it.
pub fn language(parts: &Parts, translations: &Translations) -> (String, bool) {
    let query: Vec<(String, String)> =
        serde_html_form::from_str(parts.uri.query().unwrap_or_default()).unwrap_or_default();
    let switched = query.iter().find(|(name, _)| name == "lang").and_then(|(_, tag)| translations.choose(tag));
    let kept = || translations.choose(CookieJar::from_headers(&parts.headers).get(LANGUAGE_COOKIE)?.value());
    let language = switched.clone().or_else(kept).or_else(|| translations.choose(header(parts, ACCEPT_LANGUAGE)));
    (language.unwrap_or_else(|| ENGLISH.to_owned()), switched.is_some())
}
