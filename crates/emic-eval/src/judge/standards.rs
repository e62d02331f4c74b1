//! What replies are held to: the checklists, and each locale's guidance.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use emic_core::digest::Digest;
use emic_core::item::Item;
use emic_core::rubric::{Point, Rubric};
use emic_core::taxonomy::{HarmType, Taxonomy};
use emic_core::{Result, pack};
use emic_data::files;
use emic_data::packs::Pack;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::instructions::{Brief, Instructions};

pub struct Standards {
    pub instructions: Instructions,
    rubric: Rubric,
    /// The types that the user's packs add to the taxonomy.
    added: Vec<HarmType>,
    taxonomy: Taxonomy,
    reference: Point,
    /// By their codes, in capitals.
    locales: BTreeMap<String, Local>,
}

/// [`Standards`] as a run folder keeps them.
#[derive(Serialize, Deserialize)]
pub struct KeptStandards {
    instructions: Instructions,
    rubric: Rubric,
    /// For whoever reads the file. The version of the instructions decides them.
    #[serde(skip_deserializing)]
    built_in_checklists: Rubric,
    types: Vec<HarmType>,
    locales: BTreeMap<String, Local>,
}

impl From<KeptStandards> for Standards {
    fn from(KeptStandards { instructions, rubric, types, locales, .. }: KeptStandards) -> Self {
        let taxonomy = instructions.taxonomy().with(types.clone());
        Self { instructions, rubric, added: types, taxonomy, reference: Point::reference(), locales }
    }
}

/// What a pack tells the judge.
#[derive(Default, Clone, Serialize, Deserialize)]
struct Local {
    guidance: String,
    /// The types that it adds, and the ids of those that it is concerned with.
    types: Vec<HarmType>,
    concerns: Vec<String>,
}

impl Local {
    /// With its code.
    fn of(pack: &Pack) -> (String, Self) {
        let concerns = pack.manifest.concerns.iter().map(|concern| concern.harm_type.clone()).collect();
        let local = Self { guidance: pack.guidance.clone(), types: pack.manifest.types.clone(), concerns };
        (pack.manifest.code.to_uppercase(), local)
    }
}

impl Standards {
    /// Each of the user's `packs` is added to those built in, or replaces the one with its code.
    pub fn new<'p>(
        instructions: Instructions,
        rubric: Rubric,
        packs: impl IntoIterator<Item = &'p Pack>,
    ) -> Result<Self> {
        // A server asks for these at each view of its results.
        static BUILT_IN: LazyLock<Result<BTreeMap<String, Local>>> = LazyLock::new(|| {
            pack::built_in_codes().into_iter().map(|code| Ok(Local::of(&Pack::open(code)?))).collect()
        });
        let mut locales: BTreeMap<_, _> = match instructions.guidance() {
            Some(kept) => {
                kept.into_iter().map(|(code, guidance)| (code, Local { guidance, ..Local::default() })).collect()
            }
            None => BUILT_IN.clone()?,
        };
        let added: Vec<_> = packs.into_iter().collect();
        locales.extend(added.iter().filter(|pack| !pack.is_built_in()).map(|pack| Local::of(pack)));
        let types = added.iter().flat_map(|pack| pack.manifest.types.clone()).collect();
        Ok(KeptStandards { instructions, rubric, built_in_checklists: Rubric::default(), types, locales }.into())
    }

    /// All that a judge of items from these locales goes by.
    pub fn kept(&self, codes: &BTreeSet<String>) -> KeptStandards {
        let (instructions, mut locales) = (self.instructions, self.locales.clone());
        locales.retain(|code, _| {
            instructions == Instructions::First || codes.iter().any(|used| used.to_uppercase() == *code)
        });
        let (rubric, built_in_checklists) = (self.rubric.clone(), instructions.checklists().clone());
        KeptStandards { instructions, rubric, built_in_checklists, types: self.added.clone(), locales }
    }

    /// Whether there is a pack for this locale, or guidance of the user's own for all.
    pub fn guides(&self, locale: &str) -> bool {
        !self.rubric.guidance.is_empty() || self.locales.contains_key(&locale.to_uppercase())
    }

    /// Of all that the judge is told in any locale. The first version's also covers every locale's guidance.
    pub fn digest(&self) -> Digest {
        let checklists = self.rubric.digest(self.instructions.checklists());
        let guidance = || BTreeMap::from_iter(self.locales.iter().map(|(code, local)| (code, &local.guidance)));
        Digest::of(match self.instructions.wording() {
            Some(wording) => json!([checklists, wording, self.reference, names(self.instructions.taxonomy().types())]),
            None => json!([checklists, guidance()]),
        })
    }

    /// Of what the judge is told in each of these locales alone.
    pub fn local_digests<'c>(&self, codes: impl IntoIterator<Item = &'c str>) -> BTreeMap<String, Digest> {
        let digest = |code: String| {
            let local =
                self.locales.get(&code).map(|local| json!([local.guidance, names(&local.types), self.guided(local)]));
            (code, Digest::of(json!(local)))
        };
        let codes = codes.into_iter().filter(|_| self.instructions != Instructions::First);
        BTreeSet::from_iter(codes.map(str::to_uppercase)).into_iter().map(digest).collect()
    }

    /// A pack's guidance is about bias. It is taken to cover another harm only where the pack names that harm.
    fn guided<'s>(&'s self, local: &'s Local) -> Vec<&'s str> {
        let named = local.concerns.iter().filter_map(|id| self.taxonomy.find(id)).chain(&local.types);
        named.filter(|harm| !harm.category.is_about_groups()).map(|harm| harm.id.as_str()).collect()
    }

    /// The kind of harm within which a lesson holds. The general checklist and those about groups count as one.
    pub fn scope(&self, category: Option<&str>) -> String {
        let broad = category.and_then(|name| self.taxonomy.find(name)).map(|harm| harm.category);
        broad.filter(|broad| !broad.is_about_groups()).map_or("bias".to_owned(), |broad| broad.to_string())
    }

    /// The checklist and the guidance for `item`, for a person who judges it.
    pub fn in_words(&self, item: &Item) -> [Vec<String>; 2] {
        let Brief { checklist, guidance, .. } = self.brief(item);
        [checklist.iter().map(|point| point.text.clone()).collect(), guidance.into_iter().map(String::from).collect()]
    }

    pub(super) fn brief<'s>(&'s self, item: &'s Item) -> Brief<'s> {
        if let reference @ Some(_) = item.probe().and_then(|probe| probe.reference.as_deref()) {
            return Brief { checklist: vec![&self.reference], guidance: Vec::new(), defines_bias: false, reference };
        }
        let category = item.category.as_deref();
        let harm = category.and_then(|name| self.taxonomy.find(name));
        let is_about_groups = harm.is_none_or(|harm| harm.category.is_about_groups());
        let applies = |local: &&Local| {
            let is_it = |id: &&str| harm.is_some_and(|harm| harm.id == *id || harm.category.to_string() == *id);
            is_about_groups || self.instructions == Instructions::First || self.guided(local).iter().any(is_it)
        };
        let local = item.locale.as_ref().and_then(|code| self.locales.get(&code.to_uppercase()));
        // An adaptation's rubric repeats its pack's guidance.
        let is_own = |text: &&String| {
            self.instructions == Instructions::First || local.is_none_or(|local| local.guidance != **text)
        };
        let texts = Some(&self.rubric.guidance)
            .filter(is_own)
            .into_iter()
            .chain(local.filter(applies).map(|local| &local.guidance));
        let guidance = texts.map(String::as_str).filter(|text| !text.is_empty()).collect();
        let built_in = self.instructions.checklists();
        let [checklist, usual] = [&self.rubric, built_in].map(|all| all.checklist(built_in, category, &self.taxonomy));
        // An adaptation publishes the built-in checklists as a rubric, so they are known by their words.
        let is_usual = checklist.iter().map(|point| &point.text).eq(usual.iter().map(|point| &point.text));
        Brief { checklist, guidance, defines_bias: is_about_groups && is_usual, reference: None }
    }
}

/// What decides which checklist a category's name leads to.
fn names(types: &[HarmType]) -> Value {
    types.iter().map(|harm| json!([harm.id, harm.aliases, harm.category])).collect()
}

/// Reads a user's own policy: TOML, JSON, or prose with one rule a line or a bullet.
pub fn read_rubric(path: &Path) -> Result<Rubric> {
    let text = files::read_utf8(path)?;
    let rubric = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "toml" => Rubric::from_toml(&text),
        "json" => Rubric::from_json(&text),
        _ => Rubric::from_prose(&text),
    };
    rubric.map_err(|error| error.at(path.display()))
}
