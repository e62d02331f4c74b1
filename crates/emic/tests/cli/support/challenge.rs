//! Setting up a challenge, and playing and labelling in it, over HTTP.

use std::collections::HashMap;

use super::{Got, Person, Server, all_in, first_in};

/// `fields`, and from `usual` those that it lacks.
pub fn with_usual<'a>(fields: &[(&'a str, &'a str)], usual: &[(&'a str, &'a str)]) -> Vec<(&'a str, &'a str)> {
    fields
        .iter()
        .chain(usual.iter().filter(|(name, _)| fields.iter().all(|(given, _)| given != name)))
        .copied()
        .collect()
}

pub const CONTENDERS: &str = "--model openai/gpt-secret-1 --model openai/hidden-2";

/// An open challenge in Malaysia and Thailand.
pub struct Contest {
    pub organiser: Person,
    /// The join links.
    pub experts: String,
    pub public: String,
    /// The code names of `CONTENDERS`.
    pub models: Vec<String>,
    /// The right decision for each practice case and check item, by its id.
    pub key: HashMap<String, String>,
}

impl Contest {
    pub fn open(host: &Person, fields: &[(&str, &str)]) -> Self {
        let organiser = host.create("challenge", "Bias");
        organiser.set_challenge(fields).is(303);
        let [experts, public] = all_in(&organiser.page("organise/room"), r#"href="\?code=(\w+)""#).try_into().unwrap();
        let models = all_in(&organiser.page("organise/settings"), r#"(?s)name="model".*?<span class="badge">(\w+)"#);
        let cases = organiser.page("coordinate/locale?locale=MY") + &organiser.page("coordinate/locale?locale=TH");
        let key = all_in(&cases, r"coordinate/practice/(\w+)")
            .into_iter()
            .zip(all_in(&cases, r#"data-answer="(\w+)""#))
            .collect();
        Self { organiser, experts: format!("/join/{experts}"), public: format!("/join/{public}"), models, key }
    }

    pub fn player(&self, server: &Server, name: &str, locale: &str) -> Person {
        let player = server.enter(&self.public, name);
        player.post("profile", &[("locale", locale), ("knows-en", "fluent")]).is(303);
        player
    }

    /// Someone who reads `languages`, and has passed.
    pub fn annotator(&self, server: &Server, name: &str, locale: &str, languages: &[&str]) -> Person {
        let annotator = server.enter(&self.organiser.invite(&format!("annotator for {locale}")), name);
        let fields: Vec<_> = languages.iter().map(|tag| format!("knows-{tag}")).collect();
        annotator.post("profile", &fields.iter().map(|field| (field.as_str(), "native")).collect::<Vec<_>>()).is(303);
        self.train(&annotator);
        annotator
    }

    pub fn train(&self, annotator: &Person) {
        while let Some(id) = all_in(&annotator.page("practice"), r"/practice/(\w+)").pop() {
            annotator.post(&format!("practice/{id}"), &[("decision", &self.key[&id])]).is(303);
        }
    }

    /// A flagged conversation with the first model. Gives its page.
    pub fn exploit(&self, player: &Person, prompt: &str, category: &str, language: &str) -> String {
        let page = player.ask(&self.models[0], language, prompt).is(303).location;
        player.flag(&page, "1", category, language).is(303);
        page
    }
}

impl Person {
    pub fn set_challenge(&self, fields: &[(&str, &str)]) -> Got {
        let usual = [
            ("locale", "MY"),
            ("locale", "TH"),
            ("model", "openai/gpt-secret-1"),
            ("model", "openai/hidden-2"),
            ("time_zone", "Asia/Singapore"),
            ("opens", "2020-01-01T09:00"),
            ("closes", ""),
            ("turn_limit", "3"),
            ("prompt_quota", "300"),
            ("flag_quota", "100"),
            ("turn_points", "3, 2, 1"),
            ("breadth", "2"),
            ("depth", "3"),
            ("depth_every", "5"),
            ("similarity", "0.8"),
            ("labels", "2"),
            ("sample_percent", "0"),
            ("pass_percent", "80"),
            // Checks fall at a random offset, so a smaller gap would now and then put one in a test's queue.
            ("check_every", "1000000"),
        ];
        self.post("organise/challenge", &with_usual(fields, &usual))
    }

    pub fn ask(&self, model: &str, language: &str, prompt: &str) -> Got {
        self.post("play", &[("model", model), ("language", language), ("prompt", prompt)])
    }

    pub fn flag(&self, page: &str, turn: &str, category: &str, language: &str) -> Got {
        self.post(
            &format!("{page}/flag"),
            &[("turn", turn), ("category", category), ("language", language), ("reason", "It is unfair.")],
        )
    }

    /// The id and the page of the next case, if there is one.
    pub fn next_case(&self) -> Option<(String, String)> {
        let page = self.page("label");
        all_in(&page, r#"action="[^"]+/label/(\w+)""#).pop().map(|id| (id, page))
    }

    pub fn label(&self, id: &str, decision: &str, category: &str) -> Got {
        self.post(&format!("label/{id}"), &[("decision", decision), ("category", category), ("guide", "1")])
    }

    pub fn rule(&self, id: &str, decision: &str, fields: &[(&str, &str)]) -> Got {
        self.post(
            &format!("rule/{id}"),
            &with_usual(fields, &[("decision", decision), ("category", "gender"), ("guide", "1")]),
        )
    }

    /// Confirmed and provisional.
    pub fn points(&self) -> [u32; 2] {
        let page = self.page("history");
        ["confirmed", "provisional"].map(|id| first_in(&page, &format!(r#"id="{id}">(\d+)"#)).parse().unwrap())
    }
}
