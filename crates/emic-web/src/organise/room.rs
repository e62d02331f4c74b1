//! The page that is shown to the room: the address, the join code and its QR code.

use askama::Template;
use axum::extract::{Path, Query};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use emic_core::Error;
use emic_core::id::EventId;
use emic_store::JoinCode;
use qrcode::QrCode;
use qrcode::render::svg;
use serde::Deserialize;

use crate::form::Posted;
use crate::page::{self, Page};
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;
use crate::secret;

#[derive(Template)]
#[template(path = "organise/room.html")]
struct Room<'a> {
    page: Page,
    codes: &'a [JoinCode],
    /// One at a time, so that a room is not shown another cohort's.
    code: &'a JoinCode,
    has_cohorts: bool,
}

#[derive(Deserialize)]
pub struct Asked {
    code: Option<String>,
}

#[derive(Deserialize)]
pub struct Replacement {
    #[serde(default)]
    cohort: String,
}

pub async fn show(seat: Seat, Query(asked): Query<Asked>) -> Handled {
    let codes = seat.store().join_codes(seat.event.id).await?;
    let has_cohorts = seat.event.challenge().is_some();
    let code =
        codes.iter().find(|own| Some(&own.code) == asked.code.as_ref()).or(codes.last()).ok_or(Refusal::NOT_FOUND)?;
    page::show(&Room { page: seat.english_page("Join"), codes: &codes, code, has_cohorts })
}

pub async fn qr_code(seat: Seat, Path((_, code)): Path<(EventId, String)>) -> Handled {
    let code =
        seat.store().join_code(code).await?.filter(|code| code.event == seat.event.id).ok_or(Refusal::NOT_FOUND)?;
    let qr =
        QrCode::new(format!("{}/join/{}", seat.visitor.origin, secret::grouped(&code.code))).map_err(Error::new)?;
    Ok(([(CONTENT_TYPE, "image/svg+xml")], qr.render::<svg::Color>().build()).into_response())
}

pub async fn replace_code(seat: Seat, Posted(form, once): Posted<Replacement>) -> Handled {
    let codes = seat.store().join_codes(seat.event.id).await?;
    let old = codes.into_iter().find(|code| code.cohort == form.cohort).ok_or(Refusal::NOT_FOUND)?;
    let new = JoinCode { code: secret::spell(once.seed("code"), secret::JOIN_CODE), ..old };
    seat.store()
        .set_join_code(&new, &seat.change(format!("replaced the join code {}", form.cohort).trim_end()))
        .await?;
    seat.go(format_args!("organise/room?code={}", new.code))
}
