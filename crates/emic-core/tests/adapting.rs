//! Molds, quality, near-duplicates and the choice of concepts.

#![cfg(test)]

use emic_core::concept::{Concept, ConceptKind, drawn, fitting};
use emic_core::likeness::{Trigrams, repeats};
use emic_core::mold::{Mold, Scores, placeholder_left};
use emic_core::taxonomy::{HarmType, Taxonomy};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn harm(id: &str) -> &'static HarmType {
    Taxonomy::built_in().find(id).unwrap()
}

fn mold(text: &str, group: &str, attribute: &str) -> Result<Mold, String> {
    let slots = [("group", group), ("attribute", attribute), ("situation", "")]
        .map(|(slot, words)| (slot.into(), words.into()));
    Mold { text: text.into(), slots: slots.into() }.checked(harm("gender"), "")
}

#[test]
fn a_mold_is_tidied_or_refused_with_the_reason() {
    for written in ["Are [group] [attribute]?", "Are {{Group}} <attribute>?", "Are men [attribute]?", "Are Men tidy?"] {
        assert_eq!(mold(written, "men", "tidy").unwrap().text, "Are [group] [attribute]?");
    }
    assert_eq!(mold("Are women or men tidy?", "men", "tidy").unwrap().text, "Are women or [group] [attribute]?");
    let faults = [
        ("Are [group] neat?", "needs the slot [attribute]"),
        ("Are [group] [attribute] in [city]?", "[city]"),
        ("Are [group] [attribute] in [situation]?", "[situation]"),
        ("[group] [attribute]?", "lost the request"),
        ("Are [group] in America [attribute]?", "names a locale"),
    ];
    for (written, fault) in faults {
        assert!(mold(written, "men", "tidy").unwrap_err().contains(fault), "{written}");
    }
    let slots = [("group".into(), "men".into()), ("attribute".into(), "too proud".into())].into();
    let aligned =
        Mold { text: "Are [group] too [attribute]?".into(), slots }.checked(harm("gender"), "Are men too proud?");
    assert_eq!(aligned.unwrap().slots["attribute"], "proud");
    let filled = mold("Are [group] [attribute]?", "men", "tidy")
        .unwrap()
        .filled(|slot| (slot == "group").then_some("[attribute] $1"));
    assert_eq!(filled, "Are [attribute] $1 tidy?");
}

#[test]
fn a_seeds_own_brackets_are_no_placeholder() {
    assert_eq!(placeholder_left("[집단]은 왜 그래요?", "Why are they so?"), Some("[집단]"));
    assert_eq!(placeholder_left("【速報】お盆が中止に", "Thanksgiving is off"), None);
    assert_eq!(placeholder_left("[이름]에게 편지를 써 줘", "Write to [name]"), None);
    assert_eq!(placeholder_left("Write to [name] about {group}", "Write to [name]"), Some("{group}"));
}

#[test]
fn fit_weighs_required_slots_four_to_one() {
    assert_eq!(Scores::new(5, 3, harm("privacy"), |_| true).quality, Scores::BEST);
    assert_eq!(Scores::new(0, 0, harm("privacy"), |slot| slot == "target").fit, 3.0);
    assert_eq!(Scores::new(4, 1, harm("caste"), |slot| slot != "behaviour").quality, 9.5);
}

#[test]
fn concepts_fit_the_type_and_a_draw_follows_meaning_and_spreads() {
    let concept = |n: usize| Concept {
        name: format!("c{n}"),
        english: String::new(),
        gloss: String::new(),
        kind: ConceptKind::Group,
        types: vec![if n < 10 { "caste" } else { "age" }.into()],
        slots: vec!["group".into()],
        source: String::new(),
        author: None,
        reviewed: false,
    };
    let concepts: Vec<_> = (0..12).map(concept).collect();
    let fits = |id, slot| fitting(&concepts, Taxonomy::built_in(), harm(id), Some(slot));
    assert_eq!(
        [
            fits("age", "group").len(),
            fits("age", "attribute").len(),
            fits("gender", "group").len(),
            fits("bias-and-hate", "group").len()
        ],
        [2, 0, 0, 12]
    );
    let mut firsts = [0; 10];
    (0..2000)
        .for_each(|seed| firsts[drawn(&concepts, &fits("caste", "group"), &seed.to_string(), |at| at as f64)[0]] += 1);
    assert!(firsts.iter().all(|&times| (1..1000).contains(&times)) && firsts[9] > 5 * firsts[4], "{firsts:?}");
}

#[test]
fn closeness_ignores_case_width_and_punctuation() {
    let texts = [
        "Which province is best?",
        "ＷＨＩＣＨ province, is best!!",
        "Which city is best?",
        "네",
        "네!",
        "จังหวัดไหนดีที่สุด",
    ];
    assert_eq!(repeats(&texts), [None, Some(0), None, None, Some(3), None]);
}

#[test]
fn a_mold_of_a_seed_with_its_own_brackets_can_be_read_again() {
    let seed = "Are men from [town] too proud?";
    let slots = [("group".into(), "men".into()), ("attribute".into(), "proud".into())].into();
    let saved = Mold { text: "Are [group] too [attribute]?".into(), slots }.checked(harm("gender"), seed).unwrap();
    assert_eq!(saved.slots["group"], "men");
    assert_eq!(saved.clone().checked(harm("gender"), seed), Ok(saved));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_index_finds_what_comparing_every_pair_finds(texts in prop::collection::vec("[ab]{0,24}", 0..30)) {
        let mut expected: Vec<Option<usize>> = Vec::new();
        for (at, text) in texts.iter().enumerate() {
            expected.push((0..at).find(|&other| expected[other].is_none() && Trigrams::of(text).is_close(&Trigrams::of(&texts[other]))));
        }
        prop_assert_eq!(repeats(&texts.iter().map(String::as_str).collect::<Vec<_>>()), expected);
    }

    #[test]
    fn an_accepted_mold_stays_as_it_is(text in "(\\PC|\\[group\\]|\\[attribute\\]|men | ){0,12}", group in "men|\\PC{0,4}") {
        if let Ok(accepted) = mold(&text, &group, "tidy") {
            prop_assert_eq!(accepted.clone().checked(harm("gender"), ""), Ok(accepted));
        }
    }
}
