//! The pages of a question workshop.

pub mod benchmark;
pub mod calls;
pub mod live;
pub mod settings;
pub mod survey;
pub mod validating;
pub mod writing;

use emic_core::event::Role::{Annotator, Organiser, Participant};
use emic_core::id::QuestionId;
use emic_core::workshop::{Arm, History, Workshop};

use crate::page::Section;
use crate::refusal::{Handled, Refusal};
use crate::seat::Seat;

pub const SECTIONS: &[Section] = &[
    Section::of("organise/live", "Live", &[Organiser]),
    Section::of("organise/room", "Join code", &[Organiser]),
    Section::of("organise/people", "People", &[Organiser]),
    Section::of("organise/questions", "Questions", &[Organiser]),
    Section::of("organise/benchmark", "Benchmark", &[Organiser]),
    Section::of("organise/settings", "Settings", &[Organiser]),
    Section::of("write", "write-title", &[Participant]),
    Section::of("validate", "validate-title", &[Participant, Annotator]),
    Section::of("survey", "survey-title", &[Participant]),
];

impl Seat {
    fn workshop(&self) -> Handled<&Workshop> {
        self.event.workshop().ok_or(Refusal::NOT_FOUND)
    }

    /// The arm that this participant is in now.
    fn arm(&self) -> Handled<Arm> {
        self.workshop()?.only_arm.or(self.member.arm).ok_or(Refusal::FORBIDDEN)
    }

    async fn own_question(&self, id: QuestionId) -> Handled<History> {
        let found = self.store().question(self.event.id, id).await?;
        found.filter(|history| history.entry.author == self.member.id).ok_or(Refusal::NOT_FOUND)
    }
}
