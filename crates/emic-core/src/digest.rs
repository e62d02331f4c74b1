//! Content hashes that stay the same across releases and machines.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest as _, Sha256};

/// The first 128 bits of a SHA-256.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest([u8; 16]);

impl Digest {
    pub fn of_bytes(bytes: impl AsRef<[u8]>) -> Self {
        let mut short = [0; 16];
        short.copy_from_slice(&Sha256::digest(bytes)[..16]);
        Self(short)
    }

    /// Hashes JSON with its keys sorted, so that their order does not matter.
    pub fn of(mut value: Value) -> Self {
        value.sort_all_objects();
        Self::of_bytes(serde_json::to_vec(&value).unwrap_or_default())
    }

    /// The hash of this one followed by `next`, for hashing a sequence as it streams by.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self::of_bytes([self.0, next.0].as_flattened())
    }

    pub fn bits(self) -> u128 {
        u128::from_be_bytes(self.0)
    }

    /// A well-mixed number, for seeded choices.
    pub fn number(self) -> u64 {
        (self.bits() >> 64) as u64
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.bits())
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        digest.to_string()
    }
}

impl TryFrom<String> for Digest {
    type Error = std::num::ParseIntError;

    fn try_from(hex: String) -> Result<Self, Self::Error> {
        u128::from_str_radix(&hex, 16).map(|number| Self(number.to_be_bytes()))
    }
}
