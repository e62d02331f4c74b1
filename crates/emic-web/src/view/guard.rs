//! Keeping other sites' pages away from a server that has no sign-in.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{HOST, ORIGIN, SET_COOKIE};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use emic_core::translations::Translator;

use super::Viewer;
use super::frame::Reader;
use crate::headers::{self, LANGUAGE_COOKIE, header};

pub fn without_port(address: &str) -> &str {
    let host = address.rsplit_once(':').filter(|(_, port)| !port.contains(']')).map_or(address, |(host, _)| host);
    host.trim_matches(['[', ']'])
}

/// A site can point a name of its own at this address, and its pages would then count as ours.
fn is_ours(viewer: &Viewer, parts: &Parts) -> bool {
    let host = without_port(header(parts, HOST)).to_lowercase();
    host == "localhost" || host == viewer.host || host.parse::<IpAddr>().is_ok()
}

/// Another site may link to a page, and do nothing else. Our own forms say that their origin is `null`.
fn is_foreign(parts: &Parts) -> bool {
    let is_link = parts.method == Method::GET && header(parts, "sec-fetch-dest") == "document";
    let origin = header(parts, ORIGIN).split_once("://").map(|(_, host)| host);
    headers::is_foreign(parts) && !is_link || origin.is_some_and(|host| host != header(parts, HOST))
}

pub async fn admit(State(viewer): State<Arc<Viewer>>, request: Request, next: Next) -> Response {
    let (mut parts, body) = request.into_parts();
    if !is_ours(&viewer, &parts) || is_foreign(&parts) {
        let why = "The viewer answers only its own pages, at an IP address, at localhost, or at the name given to --listen.\n";
        return (StatusCode::FORBIDDEN, why).into_response();
    }
    let (language, has_switched) = headers::language(&parts, &viewer.translations);
    let is_script = headers::is_script(&parts);
    let (words, path) = (Translator::new(&viewer.translations, &language), parts.uri.path().to_owned());
    parts.extensions.insert(Reader { viewer, words, path });
    let mut response = headers::unfollowed(next.run(Request::from_parts(parts, body)).await, is_script);
    let cookie = HeaderValue::try_from(format!("{LANGUAGE_COOKIE}={language}; Path=/; HttpOnly; SameSite=Lax"));
    response.headers_mut().extend(cookie.ok().filter(|_| has_switched).map(|cookie| (SET_COOKIE, cookie)));
    response
}
