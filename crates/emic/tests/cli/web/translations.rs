//! The interface's languages.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::*;

const REGIONAL: [&str; 8] = ["zh", "hi", "id", "ja", "ms", "ko", "th", "vi"];

fn text_under(folder: PathBuf) -> String {
    let read = |path: PathBuf| if path.is_dir() { text_under(path) } else { std::fs::read_to_string(path).unwrap() };
    folder.read_dir().unwrap().map(|entry| read(entry.unwrap().path())).collect()
}

fn web(folder: &str) -> String {
    text_under(Path::new(env!("CARGO_MANIFEST_DIR")).join("../emic-web").join(folder))
}

/// Each text's name, and whether it takes a value.
fn texts(language: &str) -> BTreeMap<String, bool> {
    let source = web(&format!("locales/{language}"));
    let lines = source.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(" = "));
    lines.map(|(name, text)| (name.to_owned(), text.contains("$n"))).collect()
}

#[test]
fn every_language_has_every_text_and_every_text_is_used() {
    let english = texts("en");
    REGIONAL.iter().for_each(|language| assert_eq!(texts(language), english, "{language}"));
    let code = web("templates") + &web("src");
    let named = all_in(&code, r#"(?:page\.[tn]|\.page|\.say|invalid|conflict)\("([a-z][a-z-]+)""#);
    let missing: BTreeSet<_> = named.iter().filter(|name| !english.contains_key(*name)).collect();
    assert!(missing.is_empty(), "{missing:?}");
    let families = all_in(&code, r#"(?:page|self)\.of\("([a-z-]+)""#);
    let is_used = |name: &&String| {
        code.contains(&format!("\"{name}\"")) || families.iter().any(|family| name.starts_with(family))
    };
    assert_eq!(english.keys().find(|name| !is_used(name)), None);
}

#[test]
fn pages_follow_the_browsers_language_or_a_choice_and_say_who_translated_them() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve("emic.db", "");
    let welcome = |path: &str, headers| server.visitor().send(path, None, headers).is(200);
    for language in REGIONAL {
        let source = web(&format!("locales/{language}"));
        let [title, note] =
            ["welcome-title", "translation-note"].map(|name| first_in(&source, &format!("{name} = (.+)")));
        let got =
            welcome(&format!("/?lang={language}"), &[]).says(&[&format!("<html lang=\"{language}\""), &title, &note]);
        assert!(
            got.headers.get_all("set-cookie").iter().any(|cookie| cookie.as_bytes().starts_with(b"emic_language="))
        );
    }
    welcome("/", &[("accept-language", "de-DE,ko-KR;q=0.8,en;q=0.5")]).says(&["<html lang=\"ko\""]);
    welcome("/?lang=%22%3E", &[("accept-language", "de")]).says(&["<html lang=\"en\""]);
}

#[test]
fn an_operators_pack_brings_a_culture_and_translations() {
    let sandbox = Sandbox::new().with_khmer_pack();
    sandbox.write("KH/interface/km.ftl", "continue = បន្ត\nbroken {\n");
    sandbox.emic("serve --listen 127.0.0.1:0 --pack KH").refuses(&["km.ftl", "line 2"]);
    sandbox
        .write("KH/interface/km.ftl", "\u{feff}continue = បន្ត\r\n")
        .write("KH/interface/AR.ftl", "continue = <b>تابع");
    let server = sandbox.serve("emic.db", "--pack KH");
    server.visitor().get("/?lang=km").says(&["បន្ត", "Join an event"]);
    server.visitor().get("/?lang=ar").says(&[r#"lang="ar" dir="rtl""#, "&#60;b&#62;تابع"]);
    server.visitor().get("/assets/en.ftl").says(&["continue = Continue"]);
    server.host().create("workshop", "Food").get("organise/settings").says(&["Cambodia"]);
}
