//! Locale packs on disk or built in: opening, checking, starting and growing them.

mod balance;
mod concepts;
mod create;
mod inventory;
mod pairs;

use std::path::{Path, PathBuf};

use emic_core::concept::Concept;
use emic_core::item::Item;
use emic_core::pack::{self, CONCEPTS, GUIDANCE, INTERFACE, ITEMS, MANIFEST, Manifest, SCENARIOS};
use emic_core::provenance::Provenance;
use emic_core::text::quoted;
use emic_core::{Error, Result, scenario};
use serde_json::json;

pub use self::concepts::write as write_concepts;
pub use self::create::Blank;
pub use self::inventory::Inventory;
use crate::dataset::{Dataset, ReadOptions};
use crate::files;
use crate::table::{OtherSheets, Table, TableOptions};

pub struct Pack {
    pub manifest: Manifest,
    /// For judges and annotators.
    pub guidance: String,
    home: Home,
    notes: Option<fn(String)>,
}

enum Home {
    BuiltIn(&'static str),
    Folder(PathBuf),
}

impl Home {
    fn name_of(&self, file: &str) -> String {
        match self {
            Self::BuiltIn(code) => format!("{code}/{file}"),
            Self::Folder(folder) => folder.join(file).display().to_string(),
        }
    }

    fn bytes(&self, file: &str) -> Result<Option<Vec<u8>>> {
        match self {
            Self::BuiltIn(code) => Ok(pack::built_in_file(code, file).map(Vec::from)),
            Self::Folder(folder) => {
                Some(folder.join(file)).filter(|path| path.exists()).map(|path| files::read_bytes(&path)).transpose()
            }
        }
    }

    /// `concepts.csv`, and any others named like it.
    fn concept_files(&self) -> Result<Vec<String>> {
        let Self::Folder(folder) = self else { return Ok(vec![CONCEPTS.into()]) };
        let entries = folder.read_dir().map_err(|cause| Error::file("read", folder, &cause))?;
        let mut names: Vec<_> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
        names.retain(|name| emic_core::pattern!(r"(?i)^concepts.*\.(?:csv|tsv|xlsx)$").is_match(name));
        names.sort_by_key(|name| (name.len(), name.clone()));
        Ok(names)
    }

    fn text(&self, file: &str) -> Result<Option<String>> {
        let decode = |bytes: Vec<u8>| {
            files::decode_lines(&bytes, None).map_err(|error| files::as_utf8_only(error.at(self.name_of(file))))
        };
        self.bytes(file)?.map(decode).transpose()
    }
}

impl Pack {
    /// The pack that `locale` names: a built-in code, else a folder.
    pub fn open(locale: &str) -> Result<Self> {
        Self::find(locale)?.ok_or_else(|| Self::unknown(locale))
    }

    pub fn unknown(locale: &str) -> Error {
        Error::new(format!("there is no locale {}", quoted(locale)))
            .hint(format!("use one of {}, or the folder of a pack", pack::built_in_codes().join(", ")))
    }

    /// As [`Pack::open`], but `None` for a plain name that is no pack, which can still label items.
    pub fn find(locale: &str) -> Result<Option<Self>> {
        match Self::built_in(locale)? {
            None if Path::new(locale).join(MANIFEST).exists() || locale.contains(['/', '\\']) => {
                Self::load(Home::Folder(locale.into())).map(Some)
            }
            found => Ok(found),
        }
    }

    /// The built-in packs and those in `folders`, each of which replaces a built-in one with its code.
    pub fn all_with(folders: &[String]) -> Result<Vec<Self>> {
        let mut packs = Vec::<Self>::new();
        for name in pack::built_in_codes().into_iter().chain(folders.iter().map(String::as_str)) {
            let pack = Self::open(name)?;
            packs.retain(|earlier| earlier.manifest.code != pack.manifest.code);
            packs.push(pack);
        }
        Ok(packs)
    }

    /// Has `notes` told what is passed over in its tables, such as a workbook's other sheets.
    #[must_use]
    pub fn telling(self, notes: fn(String)) -> Self {
        Self { notes: Some(notes), ..self }
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.home, Home::BuiltIn(_))
    }

    pub fn built_in(code: &str) -> Result<Option<Self>> {
        let known = pack::built_in_codes().into_iter().find(|known| known.eq_ignore_ascii_case(code));
        known.map(|code| Self::load(Home::BuiltIn(code))).transpose()
    }

    fn load(home: Home) -> Result<Self> {
        let absent = || {
            Error::new(format!("there is no {}", home.name_of(MANIFEST)))
                .hint("a pack is a folder that holds this file")
        };
        let manifest = Manifest::parse(&home.text(MANIFEST)?.ok_or_else(absent)?)
            .map_err(|error| error.at(home.name_of(MANIFEST)))?;
        Ok(Self { manifest, guidance: home.text(GUIDANCE)?.unwrap_or_default().trim().to_owned(), home, notes: None })
    }

    /// The pack's folder, unless it is built in.
    pub fn folder(&self) -> Option<&Path> {
        match &self.home {
            Home::BuiltIn(_) => None,
            Home::Folder(folder) => Some(folder),
        }
    }

    /// The translations of the web pages that it brings: each one's language, file name and text.
    pub fn interface(&self) -> Result<Vec<(String, String, String)>> {
        let Some(folder) = self.folder().map(|folder| folder.join(INTERFACE)).filter(|folder| folder.is_dir()) else {
            return Ok(Vec::new());
        };
        let entries = folder.read_dir().map_err(|cause| Error::file("read", &folder, &cause))?;
        let read = |path: PathBuf| {
            let language = emic_core::language::tag(&path.file_stem().unwrap_or_default().to_string_lossy());
            Ok((language, path.display().to_string(), files::read_utf8(&path)?))
        };
        let is_fluent = |path: &PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ftl"));
        entries.filter_map(|entry| Some(entry.ok()?.path())).filter(is_fluent).map(read).collect()
    }

    fn table(&self, file: &str) -> Result<Option<Table>> {
        let options = TableOptions { sheets: OtherSheets::WithoutFlag, notes: self.notes, ..TableOptions::default() };
        Ok(self.home.bytes(file)?.map(|bytes| Table::from_bytes(self.home.name_of(file), bytes, &options)))
    }

    pub fn concepts(&self) -> Result<Vec<Concept>> {
        let names = self.home.concept_files()?;
        let tables = names.iter().filter_map(|name| self.table(name).transpose()).collect::<Result<Vec<_>>>()?;
        concepts::read(&tables, &self.manifest.taxonomy(), self.manifest.author.as_ref()).map_err(files::as_utf8_only)
    }

    /// The starter items, each with the pack's locale and provenance unless it states them.
    pub fn items(&self) -> Result<Option<Dataset>> {
        let Manifest { code, name, author, reviewed, .. } = &self.manifest;
        let label = |item: &mut Item| {
            item.locale.get_or_insert_with(|| code.clone());
            item.provenance.get_or_insert_with(|| Provenance::new(author.as_deref(), *reviewed, json!({"pack": code})));
        };
        let tables = [self.table(ITEMS)?, self.scenarios()?].into_iter().flatten();
        let tables: Vec<_> = tables.filter(|table| !table.is_empty()).map(Ok).collect();
        if tables.is_empty() {
            return Ok(None);
        }
        let mut dataset = Dataset::read(tables, &ReadOptions::default(), label).map_err(files::as_utf8_only)?;
        dataset.sources.iter_mut().for_each(|source| source.name_starter(name));
        Ok(Some(dataset))
    }

    /// The scenarios' variants, as a table of items.
    fn scenarios(&self) -> Result<Option<Table>> {
        let (name, mut lines) = (self.home.name_of(SCENARIOS), Vec::new());
        let Some(text) = self.home.text(SCENARIOS)? else { return Ok(None) };
        for item in scenario::items(&text, &self.manifest).map_err(|error| error.at(&name))? {
            files::write_line(&mut lines, &item).map_err(Error::new)?;
        }
        Ok(Some(Table::from_bytes(name, lines, &TableOptions::default())))
    }
}
