//! Defining a locale's risks: experts propose concerns, and rank the categories that these fall under.

use std::cmp::Reverse;

use jiff::Timestamp;

use super::{Category, Locale};
use crate::digest::Digest;
use crate::id::{EventId, MemberId, PostId};
use crate::pack::Manifest;
use crate::taxonomy::{self, Taxonomy};
use crate::text::fold;

/// How many concerns lead a challenge, and how many each expert ranks.
pub const TOP: usize = 3;

#[derive(Debug, Clone)]
pub struct Proposal {
    pub id: PostId,
    pub event: EventId,
    pub locale: String,
    pub author: MemberId,
    pub category: Category,
    pub description: String,
    /// From daily life.
    pub examples: String,
    pub language: String,
    pub created: Timestamp,
}

/// A category, all that has been said for it, and how it is ranked.
pub struct Candidate<'a> {
    pub category: Category,
    /// What the pack says, if this is one of its concerns.
    pub from_pack: Option<&'a str>,
    pub proposals: Vec<&'a Proposal>,
    /// Borda's count: 3 for each first place, 2 for each second and 1 for each third.
    pub points: usize,
}

impl Category {
    /// The built-in kinds of bias.
    pub fn built_in() -> impl Iterator<Item = Self> {
        let kinds = Taxonomy::built_in().types().iter().filter(|kind| kind.category == taxonomy::Category::BiasAndHate);
        kinds.filter(|kind| kind.id != kind.category.to_string()).map(|kind| Self { id: kind.id.clone(), name: None })
    }

    /// The built-in kind that `name` means, else a new category whose id a pack can hold.
    pub fn named(name: &str) -> Self {
        let known = Taxonomy::built_in().find(name).map(|kind| kind.id.clone());
        let slug = Some(fold(name).replace(' ', "-")).filter(|slug| taxonomy::is_plain(slug));
        let id = known.or(slug).unwrap_or_else(|| format!("local-{:08x}", Digest::of_bytes(fold(name)).number() >> 32));
        Self::built_in().find(|kind| kind.id == id).unwrap_or(Self { id, name: Some(name.to_owned()) })
    }

    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }
}

impl Locale {
    /// Led by the pack's concerns, with every other kind of bias open too.
    pub fn from_pack(pack: &Manifest) -> Self {
        let mut all: Vec<Category> = Vec::new();
        let own = pack.concerns.iter().map(|concern| Category::named(&concern.harm_type));
        for category in own.chain(Category::built_in()) {
            if all.iter().all(|earlier| earlier.id != category.id) {
                all.push(category);
            }
        }
        let extras = all.split_off(pack.concerns.len().min(TOP));
        Self {
            code: pack.code.clone(),
            name: pack.name.clone(),
            languages: pack.languages.clone(),
            priorities: all,
            extras,
        }
    }
}

/// Every category that could be chosen, the best ranked first. `rankings` has each expert's ids, first choice first.
pub fn candidates<'a>(
    locale: &Locale,
    pack: &'a Manifest,
    proposals: &'a [Proposal],
    rankings: &[Vec<String>],
) -> Vec<Candidate<'a>> {
    let concerns: Vec<_> =
        pack.concerns.iter().map(|own| (Category::named(&own.harm_type), own.description.as_str())).collect();
    let named =
        concerns.iter().map(|(category, _)| category).chain(proposals.iter().map(|proposal| &proposal.category));
    let mut all = Vec::<Candidate>::new();
    for category in named.chain(locale.categories()).cloned().chain(Category::built_in()) {
        if all.iter().any(|earlier| earlier.category.id == category.id) {
            continue;
        }
        let places = rankings.iter().filter_map(|ranking| ranking.iter().take(TOP).position(|id| *id == category.id));
        all.push(Candidate {
            from_pack: concerns.iter().find(|(own, _)| own.id == category.id).map(|(_, description)| *description),
            proposals: proposals.iter().filter(|proposal| proposal.category.id == category.id).collect(),
            points: places.map(|place| TOP - place).sum(),
            category,
        });
    }
    all.sort_by_key(|candidate| Reverse(candidate.points));
    all
}

impl Candidate<'_> {
    /// Whether the pack or an expert has put it forward.
    pub fn is_proposed(&self) -> bool {
        self.from_pack.is_some() || !self.proposals.is_empty()
    }

    /// All that has been said for it, as a pack would hold it.
    pub fn description(&self) -> String {
        let proposed = self.proposals.iter().map(|own| format!("{} Examples: {}", own.description, own.examples));
        let parts: Vec<_> = self.from_pack.map(String::from).into_iter().chain(proposed).collect();
        if parts.is_empty() { self.category.label().to_owned() } else { parts.join("\n\n") }
    }
}
