//! The themes that analysts find in a locale's conversations.

use jiff::Timestamp;

use crate::id::{EventId, MemberId, PostId, ThemeId};

#[derive(Debug, Clone)]
pub struct Theme {
    pub id: ThemeId,
    pub event: EventId,
    pub locale: String,
    pub name: String,
    pub description: String,
}

/// What a participant of that locale says of a theme.
#[derive(Debug, Clone)]
pub struct Remark {
    pub id: PostId,
    pub theme: ThemeId,
    pub author: MemberId,
    pub text: String,
    pub created: Timestamp,
}
