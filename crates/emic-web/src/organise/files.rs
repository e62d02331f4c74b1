//! Downloading what an event's long jobs have made.

use axum::extract::Path;
use emic_core::id::EventId;

use crate::page::download;
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;

pub async fn get(seat: Seat, Path((_, name)): Path<(EventId, String)>) -> Handled {
    Ok(download(&name, seat.store().file(seat.event.id, &name).await?.ok_or(Refusal::NOT_FOUND)?))
}
