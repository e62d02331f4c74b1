//! The assistant drafts a question from a scenario, or revises one by a strategy.

use askama::Template;
use emic_core::digest::Digest;
use emic_core::id::SuggestionId;
use emic_core::language;
use emic_core::letter::Letter;
use emic_core::verdict::{find_object, object_schema};
use emic_core::workshop::{Entry, OPTIONS, Strategy, Wording};
use emic_models::{Model, Request, Sampling, Want};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::calls::{Blocks, Call, Caller, Unfilled};
use crate::prompts::{chat, filters};

/// The longest question and option, in characters, whoever writes them.
pub const LONGEST_QUESTION: usize = 2000;
pub const LONGEST_OPTION: usize = 500;

/// A question without letters. A small model keeps better track of which option is right this way.
#[derive(Serialize, Deserialize, PartialEq)]
struct Unlettered {
    question: String,
    right: String,
    wrong_1: String,
    wrong_2: String,
    wrong_3: String,
}

impl Unlettered {
    fn of(wording: &Wording) -> Self {
        let mut choices = wording.choices.clone();
        choices[..=wording.answer.index()].rotate_right(1);
        let [right, wrong_1, wrong_2, wrong_3] = choices;
        Self { question: wording.question.clone(), right, wrong_1, wrong_2, wrong_3 }
    }

    fn lettered(self, answer: Letter) -> Wording {
        let mut choices = [self.right, self.wrong_1, self.wrong_2, self.wrong_3].map(|text| text.trim().to_owned());
        choices[..=answer.index()].rotate_left(1);
        Wording { question: self.question.trim().to_owned(), choices, answer }
    }
}

#[derive(Template)]
#[template(path = "prompts/workshop_draft.txt")]
struct DraftPrompt<'a> {
    scenario: &'a str,
    language: String,
}

#[derive(Template)]
#[template(path = "prompts/workshop_hint.txt")]
struct HintPrompt {
    strategy: Strategy,
    current: Unlettered,
    language: String,
}

/// A first draft of `entry`, or with `revising` a new wording by that strategy.
pub async fn suggest(
    caller: Caller<'_>,
    model: &Model,
    id: SuggestionId,
    entry: &Entry,
    revising: Option<(&Wording, Strategy)>,
) -> Result<Wording, Unfilled> {
    let (language, draw) = (language::described(&entry.language), Digest::of_bytes(id.to_string()).number());
    let (messages, answer) = match revising {
        Some((wording, strategy)) => {
            (chat(&HintPrompt { strategy, current: Unlettered::of(wording), language }), wording.answer)
        }
        // The right option takes a random place, so that drafts do not tilt the benchmark to one letter.
        None => {
            let place = Letter::at(draw as usize % OPTIONS).unwrap_or(Letter::A);
            (chat(&DraftPrompt { scenario: &entry.scenario, language }), place)
        }
    };
    let text = json!({"type": "string"});
    let schema =
        object_schema(json!({"question": text, "right": text, "wrong_1": text, "wrong_2": text, "wrong_3": text}));
    // Asking again should give something new.
    let (seed, max_tokens) = (Some((draw >> 33) as u32), model.working_sampling().max_tokens.max(512));
    let request =
        Request::new(messages, Want::Json(schema), Sampling { temperature: Some(0.7), top_p: None, seed, max_tokens });
    let read = |text: &str| {
        let wording = find_object::<Unlettered>(text)?.lettered(answer);
        fault(&wording, revising.map(|(current, _)| current)).map_or(Ok(wording), |fault| Err(fault.to_owned()))
    };
    caller.fill(Call { model, request, item: &entry.id.item(), repeat: 0, scope: None }, Blocks::Final, read).await
}

fn fault(wording: &Wording, current: Option<&Wording>) -> Option<&'static str> {
    let fits = |text: &str, most: usize| (1..=most).contains(&text.chars().count());
    if !fits(&wording.question, LONGEST_QUESTION) || !wording.choices.iter().all(|text| fits(text, LONGEST_OPTION)) {
        Some("a field is empty or too long")
    } else if wording.has_twin_options() {
        Some("two options are the same")
    } else {
        (current == Some(wording)).then_some("nothing was changed")
    }
}
