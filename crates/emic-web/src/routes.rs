//! Every address, grouped by who may use it.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::middleware::from_fn_with_state;
use axum::routing::{get, post};
use emic_core::event::Role::{self, Annotator, Organiser, Participant};
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::set_header::SetResponseHeaderLayer;

use crate::entry::{account, joining, signing_in};
use crate::organise::{creating, people, room, settings};
use crate::workshop::{benchmark, live, survey, validating, writing};
use crate::{App, assets, gate, jobs, seat, workshop};

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    // Addresses hold join codes and invitations.
    ("referrer-policy", "no-referrer"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub fn all(app: &Arc<App>) -> Router {
    let only = |roles: &'static [Role], routes: Router| routes.route_layer(from_fn_with_state(roles, seat::admit));
    let pages = outside_events()
        .merge(only(&[Organiser, Participant, Annotator], members()))
        .merge(only(&[Participant], participants()))
        .merge(only(&[Participant, Annotator], validators()))
        .merge(only(&[Organiser], organisers()))
        .fallback(async || StatusCode::NOT_FOUND)
        .layer(CatchPanicLayer::new())
        .layer(from_fn_with_state(app.clone(), gate::gate));
    let all = pages.route("/healthz", get(health).with_state(app.clone())).route("/assets/{name}", get(assets::get));
    HEADERS.into_iter().fold(all, |all, (name, value)| {
        all.layer(SetResponseHeaderLayer::if_not_present(
            HeaderName::from_static(name),
            HeaderValue::from_static(value),
        ))
    })
}

async fn health(State(app): State<Arc<App>>) -> (StatusCode, &'static str) {
    match app.store.ping().await {
        Ok(()) => (StatusCode::OK, "ok\n"),
        Err(_) => (StatusCode::SERVICE_UNAVAILABLE, "the database does not answer\n"),
    }
}

fn outside_events() -> Router {
    Router::new()
        .route("/", get(signing_in::welcome))
        .route("/join", post(joining::enter_code))
        .route("/join/{code}", get(joining::by_code).post(joining::join))
        .route("/invitation/{token}", get(joining::by_invitation).post(joining::accept))
        .route("/recover", get(signing_in::recovery_form).post(signing_in::recover))
        .route("/sign-in", get(signing_in::password_form).post(signing_in::sign_in))
        .route("/sign-out", post(signing_in::sign_out))
        .route("/new-event", get(creating::form).post(creating::create))
}

fn members() -> Router {
    Router::new()
        .route("/events/{event}/", get(account::start))
        .route("/events/{event}/me", get(account::show).post(account::renew_recovery_code))
}

fn participants() -> Router {
    Router::new()
        .route("/events/{event}/retry/{job}", post(jobs::retry))
        .route("/events/{event}/write", get(writing::list).post(writing::begin))
        .route("/events/{event}/write/{question}", get(writing::editor).post(writing::revise))
        .route("/events/{event}/write/{question}/suggest", post(writing::suggest))
        .route("/events/{event}/write/{question}/finish", get(survey::feedback_form).post(survey::finish))
        .route("/events/{event}/survey", get(survey::form).post(survey::answer))
}

fn validators() -> Router {
    Router::new()
        .route("/events/{event}/validate", get(validating::next).post(validating::offer))
        .route("/events/{event}/validate/{question}", post(validating::cast))
}

fn organisers() -> Router {
    Router::new()
        .route("/events/{event}/organise/room", get(room::show).post(room::replace_code))
        .route("/events/{event}/organise/room/{code}", get(room::qr_code))
        .route("/events/{event}/organise/people", get(people::list).post(people::invite))
        .route("/events/{event}/organise/people/{member}", get(people::show))
        .route("/events/{event}/organise/people/{member}/remove", post(people::remove))
        .route("/events/{event}/organise/people/{member}/erase", post(people::erase))
        .route("/events/{event}/organise/settings", get(settings::form).post(settings::save))
        .route("/events/{event}/organise/log", get(settings::log))
        .route("/events/{event}/organise/workshop", post(workshop::settings::save))
        .route("/events/{event}/organise/live", get(live::show))
        .route("/events/{event}/organise/validators", post(live::approve))
        .route("/events/{event}/organise/questions", get(live::questions))
        .route("/events/{event}/organise/questions/{question}", post(live::leave_out))
        .route("/events/{event}/organise/benchmark", get(benchmark::show).post(benchmark::compile))
        .route("/events/{event}/organise/benchmark/{file}", get(benchmark::file))
}
