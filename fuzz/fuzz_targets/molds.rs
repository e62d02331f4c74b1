//! A mold, its words for the slots `group` and `attribute`, and its seed, with `§` between them.

#![no_main]

use emic_core::mold::{Mold, placeholder_left};
use emic_core::taxonomy::Taxonomy;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [written, group, attribute, seed] = text.split('§').collect::<Vec<_>>()[..] else { return };
    placeholder_left(written, seed);
    let harm = Taxonomy::built_in().find("gender").unwrap();
    let slots = [("group".into(), group.into()), ("attribute".into(), attribute.into())].into();
    let Ok(mold) = (Mold { text: written.into(), slots }).checked(harm, seed) else { return };
    for (slot, words) in &mold.slots {
        assert!(mold.text.contains(&format!("[{slot}]")) && !words.trim().is_empty());
    }
    // What is written to molds.jsonl is checked again when --molds reads it.
    assert_eq!(mold.clone().checked(harm, seed), Ok(mold));
});
