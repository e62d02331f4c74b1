//! The ids of an event's records: 63 bits that tell nothing of order or count, written in hexadecimal.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::item::ItemId;

pub trait Id: Copy {
    fn from_number(number: i64) -> Self;

    fn number(self) -> i64;

    /// The same digest always gives the same id, so a form that is sent twice makes one record.
    fn from_digest(digest: Digest) -> Self {
        Self::from_number((digest.number() >> 1) as i64)
    }

    /// The id of another record that stands for this one, as a job does for the revision that it verifies.
    fn shared<T: Id>(self) -> T {
        T::from_number(self.number())
    }
}

macro_rules! ids {
    ($($name:ident),+) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(into = "String", try_from = "String")]
        pub struct $name(i64);

        impl Id for $name {
            fn from_number(number: i64) -> Self {
                Self(number)
            }

            fn number(self) -> i64 {
                self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{:016x}", self.0)
            }
        }

        impl FromStr for $name {
            type Err = ParseIntError;

            fn from_str(hex: &str) -> Result<Self, Self::Err> {
                i64::from_str_radix(hex, 16).map(Self)
            }
        }

        impl From<$name> for String {
            fn from(id: $name) -> Self {
                id.to_string()
            }
        }

        impl TryFrom<String> for $name {
            type Error = ParseIntError;

            fn try_from(hex: String) -> Result<Self, Self::Error> {
                hex.parse()
            }
        }
    )+};
}

ids!(
    AccountId,
    EventId,
    MemberId,
    JobId,
    TaskId,
    QuestionId,
    RevisionId,
    SuggestionId,
    ConversationId,
    TurnId,
    PostId,
    ThemeId
);

impl QuestionId {
    /// Its id in a benchmark.
    pub fn item(self) -> ItemId {
        ItemId(format!("question-{self}"))
    }
}
