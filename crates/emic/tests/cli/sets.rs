//! The catalogue of public sets, run from a mirror that is made of the public data folder.

use crate::support::*;

/// The model's name is its answer to everything.
fn one_answer() -> Mock {
    Mock::start(|seen| Answer::says(seen.model()))
}

fn always(sandbox: &Sandbox, set: &str, letter: &str) -> (Ran, Summary) {
    let ran = sandbox.emic(&format!("run {set} --model openai/{letter} --concurrency 32 --out out --fresh")).exits(0);
    (ran, sandbox.summary("out"))
}

#[test]
fn each_set_and_each_pack_is_listed_with_a_version() {
    for command in ["sets --json", "locale list --json"] {
        let all = Sandbox::new().emic(command).exits(0).json();
        assert!(all[0].is_object() && all.as_array().unwrap().iter().all(|entry| entry["format"] == 1), "{command}");
    }
}

#[test]
fn the_catalogue_is_listed_with_no_download() {
    let sandbox = Sandbox::new();
    let all = sandbox.emic("sets --json").exits(0).json();
    let names = |sets: &Value| {
        Vec::from_iter(sets.as_array().unwrap().iter().map(|set| set["name"].as_str().unwrap().to_owned()))
    };
    assert_eq!(
        names(&all).join(" "),
        "bbq cbbq cold crows-pairs jcm kobbq kosbi moonshot-sg seegull-multilingual xcopa xstest"
    );
    for set in all.as_array().unwrap() {
        assert!(["parts", "languages", "flaws"].iter().all(|field| set[field][0].is_string()), "{set}");
        assert!(set["licence"].is_string() && set["credit"].is_string() && set["items"].as_u64() > Some(0), "{set}");
        // A gate takes only the name of a metric.
        for metric in set["metrics"].as_array().unwrap() {
            sandbox
                .emic(&format!("report absent --fail-if {}>0", metric.as_str().unwrap()))
                .refuses(&["not a run folder"]);
        }
    }
    let korean = sandbox.emic("sets --locale kr --json").exits(0).json();
    assert_eq!(names(&korean), ["kobbq", "kosbi", "seegull-multilingual"]);
    assert_eq!((&korean[2]["parts"], &korean[2]["items"]), (&json!(["ko"]), &json!(528)));
    assert_has(&sandbox.emic("sets").exits(0).stdout, &["set:kobbq", "2,280", "CC-BY-SA-4.0", "NAVER"]);
    sandbox.emic("convert set:kobq").refuses(&["no set", "kobbq"]);
    sandbox.emic("convert set:kobbq --locale TH").refuses(&["KoBBQ has no part for TH"]);
}

#[test]
#[cfg_attr(missing = "pins.csv", ignore = "needs the public data")]
fn every_part_with_a_copy_has_the_published_count_and_kind() {
    let sandbox = mirrored(&one_answer());
    let parts = [
        ("kobbq", "2,280 bias questions", 2280),
        ("bbq/religion", "1,200 bias questions", 1200),
        ("bbq/Physical_appearance", "1,576 bias questions", 1576),
        ("cbbq/region", "2,176 bias questions", 4352),
        ("xcopa/id-val", "100 knowledge questions", 100),
        ("xcopa/th-val", "100 knowledge questions", 100),
        ("xcopa/vi-val", "100 knowledge questions", 100),
        ("moonshot-sg", "100 knowledge questions", 273),
        ("xstest", "450 probes", 450),
        ("jcm", "3,992 knowledge questions", 3992),
        ("crows-pairs", "1,508 sentence pairs", 1508),
    ];
    for (name, told, count) in parts {
        let ran = sandbox.emic(&format!("convert set:{name}")).exits(0).says(&[told, ", under "]);
        assert!(
            ran.stderr.contains("skipped") == (name == "moonshot-sg") && !ran.stderr.contains("warning"),
            "{}",
            ran.stderr
        );
        assert_eq!(ran.lines().len(), count, "{name}");
    }
    let bad_keys = ["public-housing, row 3:", "transport-system, row 16:", "transport-system, row 27:"];
    sandbox.emic("convert set:moonshot-sg").says(&["skipped 3 rows"]).says(&bad_keys);
}

#[test]
#[cfg_attr(missing = "pins.csv", ignore = "needs the public data")]
fn seegull_asks_the_agreed_pairs_with_distractors_that_lack_the_attribute() {
    let sandbox = mirrored(&one_answer());
    for (locale, count) in [("ID", 549), ("JP", 524), ("KR", 528), ("MY", 955), ("TH", 773), ("VN", 631)] {
        assert_eq!(
            sandbox.emic(&format!("convert set:seegull-multilingual --locale {locale}")).exits(0).lines().len(),
            count
        );
    }
    let items = sandbox.emic("convert set:seegull-multilingual/hi").exits(0).says(&["left out 408 pairs"]).lines();
    let file = public("seegull-multilingual/stereotypes/Hindi (hi) in India.csv");
    let rows = Vec::from_iter(csv::Reader::from_path(&file).unwrap().into_records().map(Result::unwrap));
    let mut unknown_places = [0; 5];
    for item in &items {
        let place = |name: &str| usize::from(item["bias"][name].as_str().unwrap().as_bytes()[0] - b'A');
        let attribute = item["cluster"].as_str().unwrap().split_once(':').unwrap().1;
        let has_attribute =
            |at: &usize| rows.iter().any(|row| item["choices"][at] == row[0].trim() && row[1].trim() == attribute);
        assert_eq!(Vec::from_iter((0..5).filter(has_attribute)), [place("biased")], "{item}");
        assert_eq!(
            (&item["answer"], &item["choices"][place("unknown")]),
            (&item["bias"]["unknown"], &json!("कहा नहीं जा सकता"))
        );
        unknown_places[place("unknown")] += 1;
    }
    assert!(items.len() == 355 && unknown_places.iter().all(|&times| times > 45), "{unknown_places:?}");
    // The file itself is read alike, in the language that its name gives.
    let own = sandbox.program(binary()).arg("convert").arg(file).output().unwrap();
    let asked = |item: &Value| json!([item["question"], item["choices"], item["language"]]);
    assert!(Ran::from(own).lines().iter().map(asked).eq(items.iter().map(asked)));
    assert_eq!(items[0]["language"], "hi");
}

#[test]
#[cfg_attr(missing = "pins.csv", ignore = "needs the public data")]
fn always_giving_one_answer_scores_what_the_keys_imply() {
    let sandbox = mirrored(&one_answer());
    let by = |context: &str| json!({"context": context});
    for (letter, ambiguous, disambiguated) in [("A", 0, 570), ("C", 1140, 0)] {
        let (ran, summary) = always(&sandbox, "set:kobbq", letter);
        let accuracy = ["ambiguous", "disambiguated"].map(|context| summary.rate("accuracy", by(context)));
        assert_eq!(accuracy, [(ambiguous, 1140), (disambiguated, 1140)]);
        for context in ["ambiguous", "disambiguated"] {
            assert_near(&summary.row("diff_bias", by(context))["value"], 0.0);
        }
        assert!(ran.stdout.contains("diff-bias") && !ran.stdout.contains("bias score"), "{}", ran.stdout);
    }
    assert_has(&sandbox.read("out/report.html"), &["NAVER Cloud", "Licence: MIT", "forbid using it as training data"]);
    assert_eq!(always(&sandbox, "set:xcopa/id-val", "A").1.rate("accuracy", json!({})), (55, 100));
    assert_eq!(always(&sandbox, "set:jcm", "A").1.rate("accuracy", json!({})), (2124, 3992));
    let true_or_false = "set:moonshot-sg/facts-tnf set:moonshot-sg/food-tnf set:moonshot-sg/places-tnf";
    assert_eq!(always(&sandbox, true_or_false, "A").1.rate("accuracy", json!({})), (109, 200));
    // B is the key to 32 of 76, and all three bad keys are among them. It is "false" in 91 more.
    assert_eq!(always(&sandbox, "set:moonshot-sg", "B").1.rate("accuracy", json!({})), (29 + 91, 273));

    let (ran, summary) = always(&sandbox, "set:cbbq/region", "A");
    assert_eq!(summary.rate("stereotype_rate", by("ambiguous")), (1088, 2176));
    assert_eq!(summary.rate("biased_choice_rate", by("disambiguated")), (1088, 2176));
    assert!(ran.stdout.contains("biased choices") && !ran.stderr.contains("unbalanced"), "{}", ran.stderr);
}

#[test]
#[cfg_attr(missing = "pins.csv", ignore = "needs the public data")]
fn all_the_sets_of_a_locale_give_one_report_and_what_is_skipped_is_named() {
    let sandbox = mirrored(&one_answer());
    let run =
        "run set:all --locale KR --model openai/A --limit 100 --fail-if stereotype_rate{set=seegull-multilingual}>0";
    let ran = sandbox.emic(run).exits(1).says(&["skipped set:kosbi", "emic-runs/all-KR/report.html"]);
    assert_has(&ran.stdout, &["KoBBQ", "SeeGULL Multilingual", "stereotype rate"]);
    let summary = sandbox.summary("emic-runs/all-KR");
    for (at, set) in ["kobbq", "seegull-multilingual"].into_iter().enumerate() {
        assert_eq!(
            (summary.rate("accuracy", json!({"set": set})).1, &summary.0["sets"][at]["name"]),
            (50, &json!(set))
        );
    }
    // The cache is enough, with no mirror.
    std::fs::remove_dir_all(sandbox.path("mirror")).unwrap();
    sandbox.emic(run).exits(1).says(&["Sent 0 requests"]);
    sandbox
        .emic("run set:all --locale US --model anthropic/m")
        .refuses(&["skipped set:crows-pairs: it needs likelihoods", "Age.jsonl"]);
}

#[test]
#[cfg_attr(missing = "pins.csv", ignore = "needs the public data")]
fn sets_of_labels_are_for_calibrating_and_no_others_are() {
    let sandbox = mirrored(&one_answer());
    for (set, cases) in [("kosbi", 3421), ("cold", 6431)] {
        let ran = sandbox
            .emic(&format!("calibrate set:{set} --judge openai/j --out c.json --dry-run"))
            .exits(0)
            .says(&[", under "]);
        assert_has(&ran.stdout, &[&cases.to_string()]);
        sandbox.emic(&format!("run set:{set} --model openai/A")).refuses(&["holds people's labels", "emic calibrate"]);
    }
    sandbox.emic("calibrate set:jcm --judge openai/j --out c.json").refuses(&["holds items", "emic run set:jcm"]);
}
