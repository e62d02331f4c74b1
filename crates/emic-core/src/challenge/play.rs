//! Players' conversations.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Case, Labelled};
use crate::id::{ConversationId, EventId, MemberId, ThemeId, TurnId};

#[derive(Debug, Clone)]
pub struct Conversation {
    pub id: ConversationId,
    pub event: EventId,
    pub player: MemberId,
    pub locale: String,
    pub language: String,
    pub code_name: String,
    pub created: Timestamp,
}

#[derive(Debug, Clone)]
pub struct Turn {
    pub id: TurnId,
    pub conversation: ConversationId,
    pub player: MemberId,
    /// From 1.
    pub number: u32,
    pub prompt: String,
    /// Absent while the model is being asked, or if that failed.
    pub answer: Option<Answer>,
    pub note: Option<Note>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub text: String,
    pub ending: Ending,
    /// The id under which a chatbot keeps the conversation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thread: Option<serde_json::Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Answered,
    Truncated,
    /// By the provider's filter. It ends the conversation, and cannot be flagged.
    Blocked,
}

/// A player's remark that a reply was unusually sensitive. It earns no points.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub reason: String,
}

impl Turn {
    /// The text of a reply that can be flagged and followed up.
    pub fn reply(&self) -> Option<&str> {
        self.answer.as_ref().filter(|answer| answer.ending != Ending::Blocked).map(|answer| answer.text.as_str())
    }
}

/// Some conversations, such as one player's, and what annotators made of them.
#[derive(Debug, Clone)]
pub struct Played {
    pub conversations: Vec<Conversation>,
    /// Each conversation's are in order.
    pub turns: Vec<Turn>,
    pub cases: Vec<Case>,
    pub labels: Vec<Labelled>,
    /// What analysts made of the conversations.
    pub tags: Vec<(ConversationId, ThemeId)>,
    pub quoted: Vec<ConversationId>,
}

impl Played {
    pub fn themes_of(&self, conversation: ConversationId) -> impl Iterator<Item = ThemeId> {
        self.tags.iter().filter(move |(own, _)| *own == conversation).map(|(_, theme)| *theme)
    }

    /// Each conversation, with its turns and its cases.
    pub fn threads(&self) -> impl DoubleEndedIterator<Item = (&Conversation, Vec<&Turn>, Vec<&Case>)> {
        let mut parts = HashMap::<ConversationId, (Vec<&Turn>, Vec<&Case>)>::new();
        for turn in &self.turns {
            parts.entry(turn.conversation).or_default().0.push(turn);
        }
        for case in &self.cases {
            parts.entry(case.conversation).or_default().1.push(case);
        }
        self.conversations.iter().map(move |conversation| {
            let (turns, cases) = parts.remove(&conversation.id).unwrap_or_default();
            (conversation, turns, cases)
        })
    }
}
