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
    Section { path: "organise/live", label: "Live", roles: &[Organiser] },
    Section { path: "organise/room", label: "Join code", roles: &[Organiser] },
    Section { path: "organise/people", label: "People", roles: &[Organiser] },
    Section { path: "organise/questions", label: "Questions", roles: &[Organiser] },
    Section { path: "organise/benchmark", label: "Benchmark", roles: &[Organiser] },
    Section { path: "organise/settings", label: "Settings", roles: &[Organiser] },
    Section { path: "write", label: "write-title", roles: &[Participant] },
    Section { path: "validate", label: "validate-title", roles: &[Participant, Annotator] },
    Section { path: "survey", label: "survey-title", roles: &[Participant] },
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
