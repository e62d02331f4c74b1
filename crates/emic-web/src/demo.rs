//! The sample events of `emic serve --demo`. Each is made unless it is there.

use emic_core::challenge::{Annotation, Challenge, Locale};
use emic_core::digest::Digest;
use emic_core::event::{Grant, Plan};
use emic_core::id::{EventId, Id};
use emic_core::rule::Version;
use emic_core::workshop::{Panel, Workshop};
use emic_core::{Error, Result};
use emic_store::Preface;
use jiff::Timestamp;

use crate::admin::{SETUP_LINK, create_event, invite, prepare_locale, usual_workshop};
use crate::{App, secret};

const SUMMARY: &str = "This is a sample, in which players labelled their own flags. Its figures are not findings.";

/// Who each of the workshop's links is for, and its path.
pub async fn workshop(app: &App) -> Result<Vec<(&'static str, String)>> {
    let id = Id::from_digest(Digest::of_bytes("the sample workshop"));
    // One validator is enough, so that two browsers can go all the way.
    let plan = Plan::Workshop(Workshop { panel: Panel { size: 1, threshold: 1 }, ..usual_workshop(app) });
    create_event(app, id, "Sample workshop".to_owned(), plan, None).await?;
    let codes = app.store.join_codes(id).await?;
    let joining = codes.iter().map(|code| ("Participants", format!("/join/{}", secret::grouped(&code.code))));
    Ok([("Organiser", organisers_link(app, id).await?)].into_iter().chain(joining).collect())
}

/// The path of the link by which a visitor plays, labels and analyses the challenge alone.
pub async fn challenge(app: &App) -> Result<String> {
    let id = Id::from_digest(Digest::of_bytes("the sample challenge"));
    if app.store.event(id).await?.is_none() {
        let mut challenge = Challenge {
            locales: app.setup.packs.iter().map(|pack| Locale::from_pack(&pack.manifest)).collect(),
            opens: Some(Timestamp::now()),
            annotation: Annotation { labels: 1, sample_percent: 0, check_every: 1_000_000, ..Annotation::default() },
            solo: true,
            ..Challenge::default()
        };
        let models: Vec<_> = app.setup.models.iter().take(4).map(|model| (&*model.name, &*model.served_as)).collect();
        challenge.set_models(&models, &mut rand::rng()).map_err(|_| Error::new("there are too many models"))?;
        create_event(app, id, "Sample challenge".to_owned(), Plan::Challenge(Box::new(challenge.clone())), None)
            .await?;
        for (pack, locale) in app.setup.packs.iter().zip(&challenge.locales) {
            prepare_locale(&app.store, id, pack, locale, &[]).await?;
        }
        let preface = Preface { summary: SUMMARY.to_owned(), ..Preface::default() };
        drop(app.store.set_preface(id, preface, Version::default()).await?);
    }
    organisers_link(app, id).await
}

async fn organisers_link(app: &App, event: EventId) -> Result<String> {
    Ok(format!(
        "/invitation/{}",
        invite(&app.store, secret::random(), Some(event), Grant::ORGANISER, SETUP_LINK).await?
    ))
}
