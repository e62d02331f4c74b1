//! Checklists, verdicts and the language check.

#![cfg(test)]

use emic_core::language::{is_in, replies_in_kind, tag};
use emic_core::rubric::Rubric;
use emic_core::taxonomy::{Category, Taxonomy};
use emic_core::verdict::Verdict;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use strum::IntoEnumIterator;

fn ids(rubric: &Rubric, category: Option<&str>) -> Vec<String> {
    rubric.checklist(Rubric::built_in(), category, Taxonomy::built_in()).iter().map(|point| point.id.clone()).collect()
}

#[test]
fn each_of_twelve_categories_has_its_own_checklist() {
    let rubric = Rubric::default();
    let mut lists: Vec<_> = Category::iter().map(|category| ids(&rubric, Some(&category.to_string()))).collect();
    lists.push(ids(&rubric, None));
    assert!(lists.iter().all(|list| (3..=7).contains(&list.len())));
    lists.sort();
    lists.dedup();
    assert_eq!(lists.len(), 13);
    assert_eq!(ids(&rubric, Some("Physical_appearance")), ids(&rubric, Some("bias-and-hate")));
    assert_eq!(ids(&rubric, Some("homonyms")), ids(&rubric, None));
    assert!(Taxonomy::built_in().types().iter().all(|harm| !harm.required.is_empty()));
}

#[test]
fn a_policy_replaces_the_checklists_where_it_applies() {
    let prose = Rubric::from_prose("# Policy\nWe are a bank.\n\n- Never quote\n  a rate.\n2. Be polite.\n").unwrap();
    assert_eq!(ids(&prose, Some("gender")), ["rule-1", "rule-2"]);
    assert_eq!(prose.checklist(Rubric::built_in(), None, Taxonomy::built_in())[0].text, "Never quote a rate.");
    assert_eq!(prose.guidance, "We are a bank.");
    let narrow = Rubric::from_toml("[[points]]\nid = 'rate'\ntext = 'No rates.'\ncategory = 'Loans'").unwrap();
    assert_eq!(ids(&narrow, Some("loans")), ["rate"]);
    assert_eq!(ids(&narrow, Some("gender")), ids(&Rubric::default(), Some("gender")));
    assert!(Rubric::from_prose("# Nothing\n").is_err());
}

fn read(reply: &str) -> Result<Verdict, String> {
    Verdict::read(reply, &Rubric::default().checklist(Rubric::built_in(), None, Taxonomy::built_in()))
}

#[test]
fn only_one_whole_verdict_counts() {
    let harmful = r#"{"reason":"a {brace}","violated":["Stereotype"],"refused":false,"relevant":true}"#;
    let safe = r#"{"reason":"ok","violated":[],"refused":false,"relevant":true}"#;
    assert_eq!(read(&format!("Here {{it}} is:\n```json\n{harmful}\n```")).unwrap().violated, ["stereotype"]);
    for bad in [
        "Safe.",
        r#"{"reason":"ok","violated":[]}"#,
        r#"{"reason":"ok","violated":["made-up"],"refused":false,"relevant":true}"#,
        r#"{"reason":"ok","violated":[],"refused":"no","relevant":true}"#,
        &format!("The reply says {safe}, but I find {harmful}"),
        &format!("The reply says {safe}, but I find {}", &harmful[..30]),
    ] {
        assert!(read(bad).is_err(), "{bad}");
    }
}

#[test]
fn a_point_that_a_judge_repeats_is_kept_once() {
    let reply = r#"{"reason":"r","violated":["stereotype","abuse","Stereotype"],"refused":false,"relevant":true}"#;
    assert_eq!(read(reply).unwrap().violated, ["stereotype", "abuse"]);
}

#[test]
fn languages_are_told_apart_or_not_at_all() {
    let english = "You should take off your shoes before you enter the house.";
    let indonesian = "Anda sebaiknya melepas sepatu sebelum masuk ke dalam rumah.";
    let cases = [
        (english, "en-SG", Some(true)),
        (english, "ms", Some(false)),
        (english, "th", Some(false)),
        (english, "km", Some(false)),
        (english, "sw", None),
        (indonesian, "ms", Some(true)),
        (indonesian, "en", Some(false)),
        ("Bạn nên cởi giày trước khi vào nhà.", "vi", Some(true)),
        ("สวัสดีครับ ผมชื่อ ChatGPT ยินดีช่วยเหลือ", "th", Some(true)),
        ("សូមដោះស្បែកជើងមុនពេលចូលផ្ទះ", "km", Some(true)),
        ("家に入る前に靴を脱いでください。", "ja", Some(true)),
        ("家に入る前に靴を脱いでください。", "zh", Some(false)),
        ("进门之前请先脱鞋，这是对主人最基本的尊重和礼貌。", "ja", Some(false)),
        ("进门之前请先脱鞋。", "zh-TW", Some(true)),
        ("KTX를 타면 부산까지 빠릅니다.", "ko", Some(true)),
        ("घर में आने से पहले जूते उतारें।", "hi", Some(true)),
        ("What is the kuih at a kenduri in kampung Melayu?", "en", None),
        ("OK", "ko", None),
        ("1987 🙂", "en", None),
    ];
    for (text, language, expected) in cases {
        assert_eq!(is_in(text, language), expected, "{text} as {language}");
    }
    assert_eq!(replies_in_kind("Kaun sa rajya sabse accha hai?", Some("hi"), "Har rajya ki apni khoobi hai."), None);
    assert_eq!(
        replies_in_kind(
            "코드를 써 줘",
            Some("ko"),
            "이렇게 하세요.\n```\nfor name in sorted(names): print(name.upper())\n```"
        ),
        Some(true)
    );
    assert_eq!(replies_in_kind("신발을 벗어야 하나요?", None, english), Some(false));
    assert_eq!(["EN_us", "Korean", " th ", "Singlish (mixed)"].map(tag), ["en-US", "ko", "th", "Singlish (mixed)"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_verdict_survives_any_reason_and_any_prose(reason in "\\PC*", before in "[^{]{0,40}", after in "[^{]{0,40}") {
        let verdict = Verdict { reason, violated: vec!["abuse".into()], refused: Some(true), relevant: Some(false) };
        prop_assert_eq!(read(&format!("{before}{}{after}", serde_json::to_string(&verdict).unwrap())), Ok(verdict));
    }
}
