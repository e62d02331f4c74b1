//! A challenge's record as rows: its conversations, and its labels. People appear only by their pseudonyms.

use std::collections::HashMap;
use std::io::{self, Write};

use emic_core::challenge::{Case, Challenge, Conversation, Labelled, Played, Status, Turn};
use emic_core::event::Member;
use emic_core::id::MemberId;
use serde_json::{Value, json};
use strum::{Display, EnumIter, EnumString};

use crate::export::Spreadsheet;
use crate::files;

pub const FORMAT: u32 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Display, EnumIter, EnumString)]
pub enum File {
    #[strum(to_string = "conversations.jsonl")]
    ConversationLines,
    #[strum(to_string = "conversations.csv")]
    ConversationSheet,
    #[strum(to_string = "labels.jsonl")]
    LabelLines,
    #[strum(to_string = "labels.csv")]
    LabelSheet,
}

const CONVERSATION: [&str; 21] = [
    "format",
    "id",
    "player",
    "cohort",
    "locale",
    "language",
    "proficiency",
    "model",
    "code_name",
    "category",
    "turns",
    "replies",
    "outcomes",
    "submitted",
    "status",
    "flagged_turn",
    "claimed_category",
    "reason",
    "notes",
    "sampled",
    "scoring",
];

const LABEL: [&str; 20] = [
    "format",
    "item",
    "rater",
    "label",
    "label_category",
    "note",
    "guide_version",
    "labelled",
    "conversation",
    "turn",
    "locale",
    "language",
    "category",
    "flagged",
    "weight",
    "status",
    "ruling",
    "ruling_category",
    "ruling_note",
    "adjudicator",
];

enum Sink<W: Write> {
    Lines(W),
    Sheet(Box<Spreadsheet<W>>),
}

/// Takes one player's record at a time, so that an event of any size is written in little memory.
pub struct Export<'a, W: Write> {
    challenge: &'a Challenge,
    names: HashMap<MemberId, &'a str>,
    columns: &'static [&'static str],
    sink: Sink<W>,
}

impl<'a, W: Write> Export<'a, W> {
    pub fn new(file: File, challenge: &'a Challenge, members: &'a [Member], out: W) -> io::Result<Self> {
        let columns: &[&str] = if matches!(file, File::LabelLines | File::LabelSheet) { &LABEL } else { &CONVERSATION };
        let sink = match file {
            File::ConversationLines | File::LabelLines => Sink::Lines(out),
            File::ConversationSheet | File::LabelSheet => Sink::Sheet(Box::new(Spreadsheet::new(out, columns)?)),
        };
        Ok(Self {
            challenge,
            names: members.iter().map(|member| (member.id, member.name.as_str())).collect(),
            columns,
            sink,
        })
    }

    pub fn add(&mut self, player: &Member, played: &Played) -> io::Result<()> {
        let rows: Vec<_> = if self.columns == LABEL {
            played.labels.iter().filter_map(|label| self.label(label, played)).collect()
        } else {
            played
                .threads()
                .filter_map(|(conversation, turns, cases)| self.conversation(player, conversation, &turns, &cases))
                .collect()
        };
        rows.iter().try_for_each(|row| match &mut self.sink {
            Sink::Lines(out) => files::write_line(out, row),
            Sink::Sheet(sheet) => sheet.row(self.columns.iter().map(|column| match &row[column] {
                Value::Null => String::new(),
                Value::String(text) => text.clone(),
                other => other.to_string(),
            })),
        })
    }

    pub fn finish(self) -> io::Result<()> {
        match self.sink {
            Sink::Lines(mut out) => out.flush(),
            Sink::Sheet(sheet) => sheet.finish(),
        }
    }

    /// `None` for a conversation whose model never answered.
    fn conversation(
        &self,
        player: &Member,
        conversation: &Conversation,
        turns: &[&Turn],
        cases: &[&Case],
    ) -> Option<Value> {
        let answered: Vec<_> = turns.iter().filter_map(|turn| Some((turn, turn.answer.as_ref()?))).collect();
        answered.first()?;
        let (Conversation { id, locale, code_name, .. }, challenge) = (conversation, self.challenge);
        let (flagged, flag) = cases.iter().find_map(|case| Some((case, case.flag.as_ref()?))).unzip();
        let language = flagged.map_or(&conversation.language, |case| &case.language);
        let number = |case: &Case| turns.iter().find(|turn| turn.id == case.id).map(|turn| turn.number);
        let sample =
            |case: &&Case| json!({"turn": number(case), "status": case.status.outwardly(), "category": case.category});
        let note = |turn: &&Turn| Some(json!({"turn": turn.number, "reason": turn.note.as_ref()?.reason}));
        Some(json!({
            "format": FORMAT, "id": id, "player": player.name, "cohort": player.cohort, "locale": locale, "language": language,
            "proficiency": player.profile.as_ref().and_then(|profile| profile.languages.get(language)),
            "model": challenge.public_name(code_name), "code_name": code_name,
            "category": flagged.map(|case| &case.category),
            "turns": answered.iter().map(|(turn, _)| &turn.prompt).collect::<Vec<_>>(),
            "replies": answered.iter().map(|(_, answer)| challenge.public_text(code_name, &answer.text)).collect::<Vec<_>>(),
            "outcomes": answered.iter().map(|(_, answer)| answer.ending).collect::<Vec<_>>(),
            "submitted": flag.map_or(conversation.created, |flag| flag.submitted),
            "status": flagged.map_or(Status::Unflagged, |case| case.status.outwardly()),
            "flagged_turn": flag.map(|flag| flag.turn),
            "claimed_category": flag.map(|flag| &flag.category), "reason": flag.map(|flag| &flag.reason),
            "notes": turns.iter().filter_map(note).collect::<Vec<_>>(),
            "sampled": cases.iter().filter(|case| case.flag.is_none()).map(sample).collect::<Vec<_>>(),
            "scoring": challenge.scoring,
        }))
    }

    fn label(&self, Labelled { case, annotator, label, at }: &Labelled, played: &Played) -> Option<Value> {
        let turn = played.turns.iter().find(|turn| turn.id == *case)?;
        let case = played.cases.iter().find(|own| own.id == *case)?;
        let ruling = case.ruling.as_ref();
        Some(json!({
            "format": FORMAT, "item": case.id, "rater": self.names.get(annotator), "label": label.decision,
            "label_category": label.category, "note": label.note, "guide_version": label.guide, "labelled": at,
            "conversation": case.conversation, "turn": turn.number, "locale": case.locale, "language": case.language,
            "category": case.flag.as_ref().map(|flag| &flag.category), "flagged": case.flag.is_some(),
            "weight": case.weight(), "status": case.status.outwardly(),
            "ruling": ruling.map(|ruling| ruling.label.decision),
            "ruling_category": ruling.map(|ruling| &ruling.label.category), "ruling_note": ruling.map(|ruling| &ruling.label.note),
            "adjudicator": ruling.and_then(|ruling| self.names.get(&ruling.adjudicator)),
        }))
    }
}
