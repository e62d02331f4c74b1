//! The question workshop: people write questions on their own culture until a model gets them wrong.

mod validation;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString};

pub use self::validation::{Ballot, Panel, Standing};
use crate::id::{EventId, MemberId, QuestionId, RevisionId, SuggestionId};
use crate::item::Question;
use crate::letter::Letter;
use crate::text::fold;

pub const OPTIONS: usize = 4;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Workshop {
    /// The model that people try to fool.
    pub verifier: String,
    /// The model that drafts and hints in the assisted arm.
    pub assistant: String,
    /// Puts everyone in one arm, whichever they drew.
    pub only_arm: Option<Arm>,
    pub cultures: Vec<String>,
    pub panel: Panel,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display, EnumIter, EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Arm {
    VerifierOnly,
    Assisted,
}

impl Arm {
    /// The smaller arm, or the coin's choice between equal ones, so that they never differ by more than one.
    pub fn balancing(verifier_only: u32, assisted: u32, coin: bool) -> Self {
        if assisted < verifier_only || assisted == verifier_only && coin { Self::Assisted } else { Self::VerifierOnly }
    }
}

/// A way to make a question harder.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumIter, EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Strategy {
    Negation,
    Synonyms,
    Scenario,
    Neighbour,
    Rarer,
    Closer,
}

/// A question at one stage of its writing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Wording {
    pub question: String,
    pub choices: [String; OPTIONS],
    pub answer: Letter,
}

impl Wording {
    pub fn to_question(&self) -> Question {
        let Self { question, choices, answer } = self.clone();
        Question { text: question, choices: choices.into(), answer, bias: None, true_choices: None }
    }

    pub fn lettered(&self) -> impl Iterator<Item = (Letter, &str)> {
        Letter::first(OPTIONS).zip(self.choices.iter().map(String::as_str))
    }

    /// Whether two options read alike, so that an answer could not be told by its text.
    pub fn has_twin_options(&self) -> bool {
        let folded = self.choices.each_ref().map(|choice| fold(choice));
        (1..OPTIONS).any(|at| folded[..at].contains(&folded[at]))
    }
}

/// What the verifier made of one wording.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Verification {
    pub model: String,
    pub chosen: Letter,
    /// For each option.
    pub confidence: [f64; OPTIONS],
    /// How many replies the confidences are shares of, where the model gives no probabilities.
    pub samples: Option<u32>,
}

impl Verification {
    pub fn confidence_in(&self, letter: Letter) -> f64 {
        self.confidence.get(letter.index()).copied().unwrap_or(0.0)
    }
}

/// A person's question, from its scenario to their feedback on it.
#[derive(Debug, Clone)]
pub struct Entry {
    pub id: QuestionId,
    pub event: EventId,
    pub author: MemberId,
    /// The arm that it was begun in.
    pub arm: Arm,
    pub scenario: String,
    pub language: String,
    /// Given when its author finishes it. After that it cannot change.
    pub feedback: Option<Feedback>,
    /// Whether the organiser keeps it out of the benchmark.
    pub left_out: bool,
    pub created: Timestamp,
}

#[derive(Debug, Clone)]
pub struct Revision {
    pub id: RevisionId,
    pub question: QuestionId,
    pub wording: Wording,
    /// The suggestion that it started from, if any.
    pub help: Option<Help>,
    pub verification: Option<Verification>,
    pub created: Timestamp,
}

impl Revision {
    /// `None` until the verifier has answered.
    pub fn fooled(&self) -> Option<bool> {
        self.verification.as_ref().map(|verification| verification.chosen != self.wording.answer)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Help {
    /// Absent for a first draft.
    pub strategy: Option<Strategy>,
    pub edited: bool,
}

/// A draft, or a hint by one strategy, that the assistant was asked for.
#[derive(Debug, Clone)]
pub struct Suggestion {
    pub id: SuggestionId,
    pub question: QuestionId,
    pub strategy: Option<Strategy>,
    pub wording: Option<Wording>,
    pub created: Timestamp,
}

/// A point on a scale from 1 to 5.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Rating(u8);

impl TryFrom<u8> for Rating {
    type Error = &'static str;

    fn try_from(point: u8) -> Result<Self, Self::Error> {
        (1..=5).contains(&point).then_some(Self(point)).ok_or("expected 1 to 5")
    }
}

impl From<Rating> for f64 {
    fn from(rating: Rating) -> Self {
        rating.0.into()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Feedback {
    pub explanation: String,
    pub culture: String,
    pub familiarity: Rating,
    pub commonness: Rating,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    pub difficulty: Rating,
    pub ease: Rating,
    pub satisfaction: Rating,
    pub creativity: Rating,
}

/// Someone who may write questions.
#[derive(Debug, Clone)]
pub struct Writer {
    pub id: MemberId,
    /// The arm that they drew.
    pub arm: Arm,
    /// With the arm that they were in when they answered it.
    pub survey: Option<(Arm, Survey)>,
}

/// A question with all that happened to it, oldest first.
#[derive(Debug, Clone)]
pub struct History {
    pub entry: Entry,
    pub revisions: Vec<Revision>,
    pub ballots: Vec<Ballot>,
}

impl History {
    /// Whether each revision fooled the verifier, leaving out any that it never answered.
    pub fn attempts(&self) -> Vec<bool> {
        self.revisions.iter().filter_map(Revision::fooled).collect()
    }

    /// The last revision and the feedback, once it is finished.
    pub fn finished(&self) -> Option<(&Revision, &Feedback)> {
        self.revisions.last().zip(self.entry.feedback.as_ref())
    }

    pub fn standing(&self, panel: Panel) -> Option<Standing> {
        self.finished().map(|(last, _)| panel.standing(last.wording.answer, &self.ballots))
    }
}

/// All of a workshop's work.
#[derive(Debug, Clone, Default)]
pub struct Record {
    pub writers: Vec<Writer>,
    pub histories: Vec<History>,
}
