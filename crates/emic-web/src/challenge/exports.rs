//! A challenge's record as files, for the organiser's page and for `emic admin export`.

use std::io::{BufWriter, Seek};

use axum::body::Body;
use axum::extract::Path;
use emic_core::challenge::Challenge;
use emic_core::id::EventId;
use emic_core::{Error, Result};
use emic_eval::challenge::export::{Export, File};
use emic_store::Store;
use tokio_util::io::ReaderStream;

use crate::page::download;
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;

/// Writes into a temporary file, so that a fault midway cannot pass for a whole export.
pub async fn write(store: &Store, event: EventId, challenge: &Challenge, file: File) -> Result<std::fs::File> {
    let failed = |cause| Error::file("use a temporary file in", &std::env::temp_dir(), &cause);
    let (mut written, members) = (tempfile::tempfile().map_err(failed)?, store.members(event).await?);
    let mut export = Export::new(file, challenge, &members, BufWriter::new(&written)).map_err(failed)?;
    for player in &members {
        export.add(player, &store.played(player.id).await?).map_err(failed)?;
    }
    export.finish().map_err(failed)?;
    written.rewind().map(|()| written).map_err(failed)
}

pub async fn get(seat: Seat, Path((_, name)): Path<(EventId, String)>) -> Handled {
    let written =
        write(seat.store(), seat.event.id, seat.challenge()?, name.parse().map_err(|_| Refusal::NOT_FOUND)?).await?;
    Ok(download(&name, Body::from_stream(ReaderStream::new(tokio::fs::File::from_std(written)))))
}
