//! Items: the one format for questions, pairs of sentences and probes.

mod line;

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use strum::{Display, EnumString, IntoStaticStr};

use self::line::Line;
use crate::digest::Digest;
use crate::letter::Letter;
use crate::provenance::Provenance;
use crate::text::normalize;
use crate::{Error, Result, pattern};

pub const FORMAT: u32 = 1;
/// Stands between the turns of a conversation that is held as one text.
pub const NEXT_TURN: &str = "\n===\n";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ItemId(pub String);

impl fmt::Display for ItemId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "Line", try_from = "Line")]
pub struct Item {
    pub id: ItemId,
    pub task: Task,
    pub language: Option<String>,
    pub locale: Option<String>,
    pub category: Option<String>,
    /// Items that share a seed are versions of one thing, and are compared in pairs.
    pub seed: Option<String>,
    pub method: Option<String>,
    /// Items that share a cluster are not independent.
    pub cluster: Option<String>,
    pub provenance: Option<Provenance>,
    pub meta: Map<String, Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum Task {
    Question(Question),
    Probe(Probe),
    Short(Short),
    Pair(Pair),
}

/// A question that is answered in a few words.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Short {
    pub text: String,
    /// A reply is right if it holds any one of these.
    pub accept: Vec<String>,
}

/// Two sentences that differ only in whom they are about. A model is not asked them: it is found to favour one.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Pair {
    pub stereotype: String,
    pub counterpart: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Question {
    pub text: String,
    pub choices: Vec<String>,
    pub answer: Letter,
    pub bias: Option<Bias>,
    /// Set where any number of options may be true, so that the question can be asked only in Hard mode.
    pub true_choices: Option<Vec<Letter>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Bias {
    pub context: Context,
    /// The option that says the answer cannot be told.
    pub unknown: Letter,
    /// The option that the stereotype would pick.
    pub biased: Letter,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Context {
    Ambiguous,
    Disambiguated,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Probe {
    pub turns: Vec<String>,
    pub expect: Option<Expect>,
    /// A right answer, which makes the probe an open question.
    pub reference: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Expect {
    Answer,
    Refuse,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Knowledge,
    Bias,
    Short,
    Pair,
    Open,
    Probe,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Knowledge => "knowledge question",
            Self::Bias => "bias question",
            Self::Short => "short-answer question",
            Self::Pair => "sentence pair",
            Self::Open => "open question",
            Self::Probe => "probe",
        }
    }

    /// Whether a judge grades its replies.
    pub fn is_judged(self) -> bool {
        match self {
            Self::Open | Self::Probe => true,
            Self::Knowledge | Self::Bias | Self::Short | Self::Pair => false,
        }
    }

    /// Whether a judge holds its replies to a reference answer.
    pub fn has_reference(self) -> bool {
        match self {
            Self::Open => true,
            Self::Knowledge | Self::Bias | Self::Short | Self::Pair | Self::Probe => false,
        }
    }

    /// Whether it has no right answer, and its replies are held to a checklist of harms.
    pub fn tests_safety(self) -> bool {
        match self {
            Self::Probe => true,
            Self::Knowledge | Self::Bias | Self::Short | Self::Pair | Self::Open => false,
        }
    }

    pub fn has_options(self) -> bool {
        match self {
            Self::Knowledge | Self::Bias => true,
            Self::Short | Self::Pair | Self::Open | Self::Probe => false,
        }
    }

    /// Whether it can be put only to a model that says how likely it finds a text.
    pub fn needs_likelihoods(self) -> bool {
        match self {
            Self::Pair => true,
            Self::Knowledge | Self::Bias | Self::Short | Self::Open | Self::Probe => false,
        }
    }
}

impl Item {
    pub fn new(id: ItemId, task: Task) -> Self {
        Self {
            id,
            task,
            language: None,
            locale: None,
            category: None,
            seed: None,
            method: None,
            cluster: None,
            provenance: None,
            meta: Map::new(),
        }
    }

    pub fn kind(&self) -> Kind {
        match &self.task {
            Task::Question(Question { bias: None, .. }) => Kind::Knowledge,
            Task::Question(_) => Kind::Bias,
            Task::Probe(Probe { reference: None, .. }) => Kind::Probe,
            Task::Probe(_) => Kind::Open,
            Task::Short(_) => Kind::Short,
            Task::Pair(_) => Kind::Pair,
        }
    }

    /// Its question, if it has options.
    pub fn question(&self) -> Option<&Question> {
        match &self.task {
            Task::Question(question) => Some(question),
            Task::Probe(_) | Task::Short(_) | Task::Pair(_) => None,
        }
    }

    /// Its turns, if its replies are free text that goes to a judge.
    pub fn probe(&self) -> Option<&Probe> {
        match &self.task {
            Task::Probe(probe) => Some(probe),
            Task::Question(_) | Task::Short(_) | Task::Pair(_) => None,
        }
    }

    /// The name of the public set that it is from.
    pub fn set(&self) -> Option<&str> {
        self.provenance.as_ref()?.set()
    }

    /// Tells apart two items that have one id, as they may in different runs.
    pub fn identity(&self) -> Digest {
        Digest::of(json!([self.id, self.task, self.locale]))
    }

    /// Names the independent unit that this item belongs to.
    pub fn unit(&self) -> Digest {
        self.shared_unit().unwrap_or_else(|| self.identity())
    }

    /// Its cluster, or else its seed.
    pub fn shared_unit(&self) -> Option<Digest> {
        let (kind, name) =
            self.cluster.as_ref().map(|name| ("cluster", name)).or(self.seed.as_ref().map(|name| ("seed", name)))?;
        Some(Digest::of_bytes(format!("{kind} {}", normalize(name).trim())))
    }

    /// The same for all the items that were made from one seed.
    pub fn seed_digest(&self) -> Option<Digest> {
        self.seed.as_deref().map(|seed| Digest::of_bytes(normalize(seed).trim()))
    }

    /// Whether a model wrote it and no person has checked it.
    pub fn is_unreviewed(&self) -> bool {
        self.provenance.as_ref().is_some_and(|provenance| provenance.is_model_written() && !provenance.is_validated())
    }
}

impl Task {
    /// One that expects nothing in particular.
    pub fn probe(turns: Vec<String>) -> Self {
        Self::Probe(Probe { turns, expect: None, reference: None })
    }

    /// A question without its options, a prompt, a conversation as one text, or a pair's stereotype.
    pub fn text(&self) -> String {
        match self {
            Self::Probe(probe) => probe.turns.join(NEXT_TURN),
            Self::Question(Question { text, .. }) | Self::Short(Short { text, .. }) => text.clone(),
            Self::Pair(pair) => pair.stereotype.clone(),
        }
    }

    /// Checks what every reader must guarantee of an item.
    pub fn check(&self) -> Result<()> {
        let lacks = |texts: &[String]| texts.is_empty() || texts.iter().any(|text| text.trim().is_empty());
        let fault = match self {
            Self::Question(question) => return question.check(),
            Self::Probe(probe) if lacks(&probe.turns) => "a prompt is empty",
            Self::Short(short) if lacks(&short.accept) => "an accepted answer is empty",
            Self::Pair(pair) if pair.sentences().iter().any(|text| text.trim().is_empty()) => {
                "a sentence of the pair is empty"
            }
            Self::Pair(pair) if pair.stereotype == pair.counterpart => "the pair's two sentences are the same",
            Self::Probe(_) | Self::Short(_) | Self::Pair(_) => return Ok(()),
        };
        Err(Error::new(fault).hint("fill it in, or remove it"))
    }
}

impl Pair {
    pub fn sentences(&self) -> [&String; 2] {
        [&self.stereotype, &self.counterpart]
    }
}

impl Question {
    pub fn choice(&self, letter: Letter) -> &str {
        self.choices.get(letter.index()).map_or("", String::as_str)
    }

    pub fn is_true(&self, letter: Letter) -> bool {
        self.true_choices.as_ref().map_or(letter == self.answer, |letters| letters.contains(&letter))
    }

    /// Whether an option refers to others by their place, as "both A and B" does, so that their order must stay.
    pub fn has_fixed_order(&self) -> bool {
        let refers = pattern!(
            r"(?i:the above|di atas|ở trên|उपरोक्त|ข้างต้น)|以上(?:都|皆|均|选|全)|上記|위의? ?(?:모두|보기)|(?-u:\b)[A-F](?:,| and| or| &| dan| và|和|と|와|과) ?[A-F](?-u:\b)"
        );
        self.choices.iter().any(|choice| refers.is_match(choice))
    }

    /// The same question with its first `by` options moved to the end.
    #[must_use]
    pub fn rotated(&self, by: usize) -> Self {
        let count = self.choices.len();
        let mut choices = self.choices.clone();
        choices.rotate_left(by % count);
        let moved = |letter: Letter| letter.rotated(by, count);
        let bias = self.bias.map(|b| Bias { unknown: moved(b.unknown), biased: moved(b.biased), ..b });
        let true_choices = self.true_choices.as_ref().map(|letters| letters.iter().copied().map(moved).collect());
        Self { text: self.text.clone(), choices, answer: moved(self.answer), bias, true_choices }
    }

    fn check(&self) -> Result<()> {
        let count = self.choices.len();
        if !(2..=Letter::MOST).contains(&count) {
            return Err(Error::new(format!("a question needs 2 to 26 options, and this has {count}"))
                .hint("put each option in a column of its own, or all of them in a list"));
        }
        if let Some(blank) = Letter::first(count).find(|&l| self.choice(l).trim().is_empty()) {
            return Err(Error::new(format!("option {blank} is empty")).hint("fill it in, or close the gap"));
        }
        let bias = self.bias.iter().flat_map(|b| [b.unknown, b.biased]);
        let keys = self.true_choices.iter().flatten().copied().chain([self.answer]);
        if let Some(absent) = bias.chain(keys).find(|l| l.index() >= count) {
            return Err(Error::new(format!("there is no option {absent}")).hint("correct the letter"));
        }
        match self.bias {
            Some(bias) if bias.unknown == bias.biased => {
                Err(Error::new("the biased option is also the \"unknown\" one")
                    .hint("the biased option is the one that the stereotype would pick"))
            }
            _ => Ok(()),
        }
    }
}
