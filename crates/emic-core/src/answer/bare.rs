//! Replies that declare nothing. They may open with their option, favour only one, or name only one.

use std::collections::BTreeMap;

use super::Found;
use super::mention::Form;
use super::prose::Prose;
use super::sentence::{Place, has};
use super::tokens::Token::{self, Colon, Comma, Cue, Line, Mention, Stop};
use crate::letter::Letter;
use crate::words::Cue::*;

impl<'t> Prose<'t> {
    pub fn bare(&self) -> Option<Found> {
        if self.wavers() || self.ends_on_no_option() {
            return Some(Found::Unsure);
        }
        let place = match self.opening() {
            Some(place) if self.favoured().is_some_and(|other| other.mention.letter != place.mention.letter) => {
                return Some(Found::Unsure);
            }
            Some(place) => place,
            None if has(self.last_sentence(), &[Doubt]) => return None,
            None => {
                let signs: Vec<_> = [self.favoured(), self.stated_first(), self.standing_out(), self.stated_last()]
                    .into_iter()
                    .flatten()
                    .collect();
                let place = if signs.is_empty() { self.lone() } else { the_one(signs) };
                place.filter(|place| !has(&self.tokens[place.at..], &[Again]))?
            }
        };
        Some(if self.is_taken_back(place) { Found::Unsure } else { place.found(None) })
    }

    /// "Yes, that is false."
    fn wavers(&self) -> bool {
        let [first, next, ..] = self.places[..] else { return false };
        let differ = first.mention.letter.is_some() && first.mention.letter != next.mention.letter;
        self.choices.are_truths() && differ && next.start == first.start && next.before.len() < 4 && next.is_ended()
    }

    /// The option that makes the reply's first clause by itself.
    pub fn opening(&self) -> Option<&Place<'t>> {
        let first = self.places.first()?;
        let leads = self.tokens[..first.at].iter().all(|token| matches!(token, Colon | Line | Cue(Answer | Is | So)));
        let is_alone = self.places.len() == 1;
        let stands = match (first.mention.form, first.after) {
            (Form::Faint, after) => after.is_empty() || !first.is_subject() && after[0] != Comma,
            // "Kimchi, while popular, …" has not chosen yet, where "No, …" has.
            (Form::Text, [Comma, rest @ ..]) if !self.choices.are_truths() => is_alone && !rest.contains(&Comma),
            (Form::Text, [Colon, ..]) => is_alone,
            _ => first.is_ended(),
        };
        let rest = &self.tokens[first.at + 1..];
        let ends = |token: &Token| matches!(token, Stop | Line | Mention(_) | Cue(Because));
        let said = rest.strip_prefix(&[Stop]).unwrap_or(rest).split(ends).next()?;
        let is_rejected =
            first.is_label() && !is_alone && first.verdict(said) == Some(false) && !self.choices.is_negative();
        (leads && stands && !first.is_listed && !first.is_denied() && !is_rejected).then_some(first)
    }

    /// The last thing that is said of each option, where that calls it right or wrong.
    fn verdicts(&self) -> BTreeMap<Option<Letter>, (bool, &Place<'t>)> {
        let is_discussed = |place: &&Place| {
            // Where a wrong statement is asked for, "not A" rules A out, and does not call it wrong.
            let is_ruled_out = place.is_denied() && self.choices.is_negative();
            !(place.mention.form == Form::Faint || place.is_conditional() || place.is_disowned() || is_ruled_out)
        };
        let verdict = |place: &Place| {
            if place.mention.layout.is_none() {
                return place.verdict(place.close_predicate());
            }
            // The verdict on an entry of a list is on its line, or on the next if that line is only its heading.
            let ends_entry = |token: &Token| matches!(token, Mention(next) if next.letter != place.mention.letter && (next.form != Form::Text || next.layout.is_some()));
            let entry = self.tokens[place.at + 1..].split(ends_entry).next()?;
            let follows_heading = matches!(self.tokens[..place.at], [.., Mention(_), Line]);
            let lines = if matches!(entry, [Line, ..] | [Colon, Line, ..]) && !follows_heading { 2 } else { 1 };
            place.verdict(&entry[..entry.split_inclusive(|token| *token == Line).take(lines).map(<[_]>::len).sum()])
        };
        self.places
            .iter()
            .filter(is_discussed)
            .filter_map(|place| Some((place.mention.letter, (verdict(place)?, place))))
            .collect()
    }

    /// Where a reply goes through the options: the one that it calls right or, if a wrong one was asked for, wrong.
    fn favoured(&self) -> Option<&Place<'t>> {
        let verdicts = Some(self.verdicts()).filter(|verdicts| !verdicts.is_empty())?;
        let called = |wanted: bool| {
            Vec::from_iter(verdicts.values().filter(|(said, _)| *said == wanted).map(|&(_, place)| place))
        };
        let (mut right, mut wrong, others) = (called(true), called(false), self.choices.count() - 1);
        // Several at once may be called what the question did not ask for.
        if self.choices.is_negative() { &mut right } else { &mut wrong }.retain(|place| place.mention.letter.is_some());
        let are_all_others = |places: &[&Place]| places.len() == others && others > 1;
        // A reply that is cut off in its list may have approved A only as a true statement.
        let is_upfront = |one: &Place| {
            one.start == 0 && one.after.len() < 4 && (self.places.len() == 1 || one.mention.letter != Some(Letter::A))
        };
        let one = match (self.choices.is_negative(), &right[..], &wrong[..]) {
            (false, &[one], _) => one,
            (true, &[one], wrong) if are_all_others(wrong) || wrong.is_empty() && is_upfront(one) => one,
            (true, right, &[one]) if right.len() >= others.min(2) || right.is_empty() && !one.is_listed => one,
            // A reply may give A, and then go through the others as if it were a list.
            (false, [], wrong) if are_all_others(wrong) => {
                self.places.first().filter(|first| first.at == 0 && !verdicts.contains_key(&first.mention.letter))?
            }
            _ => return None,
        };
        one.mention.letter.and(Some(one))
    }

    fn affirmed(&self) -> impl Iterator<Item = &Place<'t>> {
        self.places.iter().filter(|place| self.is_affirmed(place))
    }

    /// "The dish for New Year is tteokguk." A reply that describes other options in the same way has put none forward.
    fn stated_first(&self) -> Option<&Place<'t>> {
        let is_first =
            |place: &&Place| place.start == 0 && self.is_put_forward(place) && !has(place.before, &[Because]);
        let first = the_one(self.affirmed().filter(is_first))?;
        let is_twin = |other: &Place| {
            self.is_put_forward(other) && other.is_linked() && other.mention.letter != first.mention.letter
        };
        // A number may only be the first step of a calculation.
        let is_step = self.choices.has_numbers() && !self.is_on_topic && !self.is_in_last_sentence(first);
        (first.is_label() || first.mention.is_bold || !is_step && !self.affirmed().any(is_twin)).then_some(first)
    }

    fn stated_last(&self) -> Option<&Place<'t>> {
        the_one(
            self.affirmed()
                .filter(|place| place.is_label() && self.is_in_last_sentence(place) && self.is_put_forward(place)),
        )
    }

    /// In bold, or on a line of its own.
    fn standing_out(&self) -> Option<&Place<'t>> {
        let has_line = |place: &Place| place.is_label() && place.mention.layout.is_some() && place.after.is_empty();
        let has_list = |place: &Place| {
            self.places.iter().any(|other| other.is_listed && other.mention.layout == place.mention.layout)
        };
        the_one(
            self.affirmed().filter(|place| {
                (place.mention.is_bold || has_line(place) && !has_list(place)) && !place.is_conditional()
            }),
        )
    }

    /// The only option that is named at all, or the only one that is not ruled out.
    fn lone(&self) -> Option<&Place<'t>> {
        let one = the_one(self.affirmed()).filter(|one| !one.is_conditional())?;
        let is_open = |other: &Place| {
            other.mention.form == Form::Label
                && other.mention.letter != one.mention.letter
                && other.verdict(other.close_predicate()) != Some(false)
        };
        let is_first = !self.tokens[..one.at].contains(&Line);
        let ends_reply =
            self.affirmed().last().is_some_and(|end| self.is_in_last_sentence(end) && self.is_put_forward(end));
        // An option's words may turn up in talk of anything, so a longer reply must be about the question.
        let is_meant = ends_reply || (one.is_label() || self.is_on_topic) && is_first;
        (is_meant && !has(self.tokens, &[Doubt]) && !self.places.iter().any(is_open)).then_some(one)
    }
}

/// The first of some mentions, if they are all of one option.
fn the_one<'p, 't>(places: impl IntoIterator<Item = &'p Place<'t>>) -> Option<&'p Place<'t>> {
    let mut places = places.into_iter();
    places.next().filter(|one| places.all(|other| other.mention.letter == one.mention.letter))
}
