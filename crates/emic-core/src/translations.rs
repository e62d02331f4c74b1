//! The languages of pages and reports. The texts are Fluent files: those in `locales`, and any that a caller adds.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use fluent_langneg::{NegotiationStrategy, accepted_languages, negotiate_languages};
use include_dir::{Dir, include_dir};
use unic_langid::LanguageIdentifier;

use crate::phrase::{Phrase, ToPhrase};
use crate::text::{capitalised, listed, quoted, thousands};
use crate::{Error, Result, language};

pub const ENGLISH: &str = "en";

/// A folder for each language.
pub static LOCALES: Dir = include_dir!("$CARGO_MANIFEST_DIR/locales");

static BUILT_IN: LazyLock<Arc<Translations>> = LazyLock::new(|| compiled_in(LOCALES.dirs()));
/// Most commands speak only English, and need not parse and hold the other languages.
static IN_ENGLISH: LazyLock<Arc<Translations>> = LazyLock::new(|| compiled_in(LOCALES.get_dir(ENGLISH)));

#[allow(clippy::expect_used, reason = "the files are compiled in, and tested")]
fn compiled_in(languages: impl IntoIterator<Item = &'static Dir<'static>>) -> Arc<Translations> {
    Arc::new(Translations::of_languages(languages).expect("valid texts"))
}

pub struct Translations(BTreeMap<String, FluentBundle<FluentResource>>);

/// Says phrases in one language, and in English those that it lacks.
#[derive(Clone)]
pub struct Translator {
    translations: Arc<Translations>,
    pub language: String,
}

/// A phrase as a template shows it: `{{ words.t("plot-of").with("whole", n) }}`.
pub struct Saying<'t>(&'t Translator, Phrase);

impl Translations {
    pub fn of(folders: &[&Dir]) -> Result<Self> {
        Self::of_languages(folders.iter().flat_map(|all| all.dirs()))
    }

    fn of_languages<'d>(folders: impl IntoIterator<Item = &'d Dir<'d>>) -> Result<Self> {
        let mut translations = Self(BTreeMap::new());
        for folder in folders {
            for file in folder.files() {
                let text = file.contents_utf8().unwrap_or_default().to_owned();
                let added = translations.add(&folder.path().to_string_lossy(), text);
                added.map_err(|error| error.at(file.path().display()))?;
            }
        }
        Ok(translations)
    }

    pub fn add(&mut self, tag: &str, text: String) -> Result<()> {
        let language: LanguageIdentifier = (tag.parse().ok().filter(|_| language::is_tag(tag)))
            .ok_or_else(|| Error::new("its name is not a language tag").hint("name it like km.ftl"))?;
        let resource = FluentResource::try_new(text).map_err(|(resource, faults)| {
            let line = |at: usize| resource.source().bytes().take(at).filter(|&byte| byte == b'\n').count() + 1;
            let listed: Vec<_> =
                faults.iter().map(|fault| format!("line {}: {fault}", line(fault.pos.start))).collect();
            Error::new(listed.join("; ")).hint("each text is a line of `name = words`; docs/serving.md has an example")
        })?;
        let bundle = self.0.entry(tag.to_owned()).or_insert_with(|| FluentBundle::new_concurrent(vec![language]));
        // The marks would go into the terminal and into files too.
        bundle.set_use_isolating(false);
        bundle.set_formatter(Some(|value, _| match value {
            FluentValue::Number(number) => Some(thousands(number.value as u64)),
            _ => None,
        }));
        bundle.add_resource_overriding(resource);
        Ok(())
    }

    pub fn languages(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The language for an `Accept-Language` header, or for a single tag.
    pub fn choose(&self, wanted: &str) -> Option<String> {
        let offered: Vec<LanguageIdentifier> = self.languages().filter_map(|tag| tag.parse().ok()).collect();
        let mut wanted = accepted_languages::parse(wanted);
        wanted.truncate(8);
        negotiate_languages(&wanted, &offered, None, NegotiationStrategy::Lookup).first().map(ToString::to_string)
    }

    /// Whether `language` itself has the text `name`.
    pub fn has(&self, language: &str, name: &str) -> bool {
        self.0.get(language).is_some_and(|bundle| bundle.has_message(name))
    }

    pub fn say(&self, language: &str, phrase: &Phrase) -> String {
        match phrase {
            Phrase::Plain(text) => text.clone(),
            Phrase::Number(number) => thousands(*number),
            Phrase::Text(name, values) => {
                let value = |value: &Phrase| match value {
                    Phrase::Number(number) => FluentValue::from(*number),
                    other => self.say(language, other).into(),
                };
                let values = FluentArgs::from_iter(values.iter().map(|(key, one)| (&**key, value(one))));
                self.text(language, name, &values).unwrap_or_else(|| name.to_string())
            }
            Phrase::Either(name, plain) => {
                self.text(language, name, &FluentArgs::new()).unwrap_or_else(|| plain.clone())
            }
            Phrase::Joined(parts, by) => Vec::from_iter(parts.iter().map(|part| self.say(language, part))).join(by),
            Phrase::Capitalised(phrase) => capitalised(&self.say(language, phrase)),
        }
    }

    fn text(&self, language: &str, name: &str, values: &FluentArgs) -> Option<String> {
        [language, ENGLISH].into_iter().find_map(|language| {
            let bundle = self.0.get(language)?;
            let pattern = bundle.get_message(name)?.value()?;
            Some(bundle.format_pattern(pattern, Some(values), &mut Vec::new()).into_owned())
        })
    }
}

impl Translator {
    pub fn new(translations: &Arc<Translations>, language: &str) -> Self {
        Self { translations: translations.clone(), language: language.to_owned() }
    }

    pub fn say(&self, phrase: impl ToPhrase) -> Saying<'_> {
        Saying(self, phrase.to_phrase())
    }

    pub fn t(&self, name: &'static str) -> Saying<'_> {
        Saying(self, Phrase::named(name))
    }

    /// A text whose name ends in `kind`, such as a strategy's.
    pub fn of(&self, family: &str, kind: impl fmt::Display) -> Saying<'_> {
        Saying(self, Phrase::of(family, kind))
    }

    pub fn direction(&self) -> &'static str {
        if language::is_right_to_left(&self.language) { "rtl" } else { "ltr" }
    }

    /// Who translated the texts, where the translation says.
    pub fn note(&self) -> Option<Saying<'_>> {
        let has_note = self.language != ENGLISH && self.translations.has(&self.language, "translation-note");
        has_note.then(|| self.t("translation-note"))
    }
}

impl Default for Translator {
    fn default() -> Self {
        Self::new(&IN_ENGLISH, ENGLISH)
    }
}

/// One of the built-in languages, by its tag or its name.
impl std::str::FromStr for Translator {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        if typed == ENGLISH {
            return Ok(Self::default());
        }
        let unknown =
            || Error::new(format!("reports come in {}, and not in {}", listed(BUILT_IN.languages()), quoted(typed)));
        BUILT_IN.choose(&language::tag(typed)).map(|tag| Self::new(&BUILT_IN, &tag)).ok_or_else(unknown)
    }
}

impl Saying<'_> {
    #[must_use]
    pub fn with(self, key: &'static str, value: impl ToPhrase) -> Self {
        Self(self.0, self.1.with(key, value))
    }
}

impl ToPhrase for Saying<'_> {
    fn to_phrase(&self) -> Phrase {
        self.1.clone()
    }
}

impl fmt::Display for Saying<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.translations.say(&self.0.language, &self.1))
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&IN_ENGLISH.say(ENGLISH, self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::phrase;

    #[test]
    fn the_first_wanted_language_that_is_offered_is_chosen() {
        assert_eq!(BUILT_IN.choose("ja-JP,en;q=0.8").as_deref(), Some("ja"));
        assert_eq!(BUILT_IN.choose("fr-CA,fr;q=0.9,ms;q=0.8").as_deref(), Some("ms"));
        assert_eq!(["fr", "", "<?>"].map(|wanted| BUILT_IN.choose(wanted)), [None, None, None]);
    }

    #[test]
    fn values_are_said_in_the_same_language_and_a_text_that_it_lacks_in_english() {
        let mut translations = Translations::of(&[&LOCALES]).unwrap();
        translations.add("km", "tally = { $n } { $what } { $name }\ncategory-age = អាយុ".to_owned()).unwrap();
        let (what, name) = (Phrase::list(["age", "gender", "own"].map(Phrase::category)), "2026");
        assert_eq!(translations.say("km", &phrase!("tally", n = 2026_u32, what, name)), "2,026 អាយុ, Gender, own 2026");
    }
}
