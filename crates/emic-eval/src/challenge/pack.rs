//! A locale's risks and guide, as a pack that `emic run`, `emic adapt` and the next event can use.

use std::io::{Cursor, Write};

use emic_core::challenge::Locale;
use emic_core::challenge::risks::Candidate;
use emic_core::pack::{CONCEPTS, Concern, GUIDANCE, ITEMS, MANIFEST};
use emic_core::taxonomy::{Category, HarmType};
use emic_core::{Error, Result};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::files;
use crate::packs::{self, Pack};

/// A file's name and bytes.
pub type PackFile = (&'static str, Vec<u8>);

/// The concepts and items are `base`'s, each still marked with who wrote it.
pub fn files(
    base: &Pack,
    event: &str,
    locale: &Locale,
    candidates: &[Candidate],
    guide: &str,
) -> Result<Vec<PackFile>> {
    let description = |id: &str| {
        candidates.iter().find(|own| own.category.id == id).map_or_else(|| id.to_owned(), Candidate::description)
    };
    let (mut manifest, known) = (base.manifest.clone(), base.manifest.taxonomy());
    manifest.author = Some(format!("the experts of {event}, starting from a pack that is {}", base.manifest.status()));
    manifest.languages.clone_from(&locale.languages);
    let concern = |id: &String| Concern { harm_type: id.clone(), description: description(id) };
    manifest.concerns = locale.priorities.iter().map(|category| concern(&category.id)).collect();
    manifest.types.extend(locale.categories().filter(|category| known.find(&category.id).is_none()).map(|category| {
        HarmType {
            id: category.id.clone(),
            category: Category::BiasAndHate,
            description: description(&category.id),
            required: Vec::new(),
            optional: Vec::new(),
            aliases: category.name.iter().cloned().collect(),
        }
    }));
    let (mut concepts, mut items) = (Vec::new(), Vec::new());
    packs::write_concepts(&base.concepts()?, &mut concepts).map_err(Error::new)?;
    for item in base.items()?.iter().flat_map(|dataset| dataset.items()) {
        files::write_line(&mut items, &item?).map_err(Error::new)?;
    }
    let manifest = toml::to_string(&manifest).map_err(Error::new)?;
    Ok(vec![(MANIFEST, manifest.into()), (GUIDANCE, format!("{guide}\n").into()), (CONCEPTS, concepts), (ITEMS, items)])
}

/// An archive that holds `files` in `folder`.
pub fn zipped(folder: &str, files: &[PackFile]) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(format!("{folder}/{name}"), SimpleFileOptions::default()).map_err(Error::new)?;
        archive.write_all(bytes).map_err(Error::new)?;
    }
    Ok(archive.finish().map_err(Error::new)?.into_inner())
}
