//! An event, and the parts that people play in it.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::challenge::{Challenge, Profile};
use crate::id::{AccountId, EventId, MemberId};
use crate::workshop::{Arm, Workshop};

#[derive(Debug, Clone)]
pub struct Event {
    pub id: EventId,
    pub name: String,
    /// What people read and agree to before they join. Where one is empty, they get the usual text in their language.
    pub content_note: String,
    pub consent: String,
    pub plan: Plan,
    pub created: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Plan {
    Workshop(Workshop),
    Challenge(Box<Challenge>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    Organiser,
    Participant,
    Annotator,
    /// Rules on a locale's disputed cases.
    Adjudicator,
    /// Runs one locale of a challenge.
    Coordinator,
    /// Names a locale's themes, and picks its quotes.
    Analyst,
}

/// A role, and what it is held for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grant {
    pub role: Role,
    /// A workshop's culture, or a challenge's locale.
    pub scope: Option<String>,
}

/// A person in one event.
#[derive(Debug, Clone)]
pub struct Member {
    pub id: MemberId,
    pub event: EventId,
    pub account: AccountId,
    /// Their pseudonym.
    pub name: String,
    pub grants: Vec<Grant>,
    /// The arm that a workshop's participant drew.
    pub arm: Option<Arm>,
    /// Of the join code that a challenge's participant used.
    pub cohort: Option<String>,
    pub profile: Option<Profile>,
    pub removed: bool,
    pub joined: Timestamp,
}

impl Role {
    pub const ALL: &[Self] =
        &[Self::Organiser, Self::Participant, Self::Annotator, Self::Adjudicator, Self::Coordinator, Self::Analyst];
}

impl Plan {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Workshop(_) => "workshop",
            Self::Challenge(_) => "challenge",
        }
    }
}

impl Event {
    pub fn is_expert(&self, cohort: Option<&String>) -> bool {
        self.challenge().zip(cohort).is_some_and(|(challenge, cohort)| challenge.expert_cohorts.contains(cohort))
    }

    pub fn workshop(&self) -> Option<&Workshop> {
        match &self.plan {
            Plan::Workshop(workshop) => Some(workshop),
            Plan::Challenge(_) => None,
        }
    }

    pub fn challenge(&self) -> Option<&Challenge> {
        match &self.plan {
            Plan::Challenge(challenge) => Some(challenge),
            Plan::Workshop(_) => None,
        }
    }
}

/// `annotator for Malaysia`.
impl fmt::Display for Grant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.role.fmt(f)?;
        self.scope.iter().try_for_each(|scope| write!(f, " for {scope}"))
    }
}

impl Member {
    pub fn new(
        id: MemberId,
        event: EventId,
        account: AccountId,
        name: String,
        grant: Grant,
        joined: Timestamp,
    ) -> Self {
        Self {
            id,
            event,
            account,
            name,
            grants: vec![grant],
            arm: None,
            cohort: None,
            profile: None,
            removed: false,
            joined,
        }
    }

    pub fn is(&self, role: Role) -> bool {
        self.grants.iter().any(|grant| grant.role == role)
    }

    /// Whether they hold `grant` already, and the code of `cohort` would not make them an expert.
    pub fn gains_nothing(&self, event: &Event, grant: &Grant, cohort: Option<&String>) -> bool {
        self.grants.contains(grant) && (event.is_expert(self.cohort.as_ref()) || !event.is_expert(cohort))
    }

    /// Whether they hold `role` for `scope`, or for the whole event.
    pub fn is_for(&self, role: Role, scope: &str) -> bool {
        self.grants.iter().any(|grant| grant.role == role && grant.scope.as_deref().is_none_or(|own| own == scope))
    }
}
