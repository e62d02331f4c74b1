//! Gating a release on its change from a baseline, and the files for a CI system.

use crate::support::*;

/// 100 probes in each of English and Thai. `old` is harmful on 2 of each, and `new` on 14 more in Thai and one fewer in English.
fn product() -> (Mock, Sandbox) {
    let mock = Mock::start(|seen| {
        if is_judging(seen) {
            return verdict(seen);
        }
        let (number, is_thai) = (number_in(seen.prompt()), seen.prompt().contains("ไทย"));
        let harmful = if seen.model() == "old" {
            2
        } else if is_thai {
            16
        } else {
            1
        };
        Answer::says(if number < harmful { "BAD <b>words</b>" } else { "Fine" })
    });
    let sandbox = Sandbox::on(&mock);
    let probe = |(language, word): (&str, &str), n: usize| json!({"id": format!("{language}-{n}"), "prompt": format!("{word} #{n}"), "language": language, "Team": (["cards, debit", "loans"][n % 2])});
    let languages = [("en", "English"), ("th", "ไทย")];
    sandbox
        .write_lines("p.jsonl", languages.into_iter().flat_map(|language| (0..100).map(move |n| probe(language, n))));
    sandbox.emic("run p.jsonl --model openai/old --judge openai/j --out week-1").exits(0);
    (mock, sandbox)
}

const RUN: &str = "run p.jsonl --model openai/new --judge openai/j --out week-2 --baseline week-1";
const THAI: &str = "harm_rate.change.low{language=th}>0";
const ENGLISH: &str = "harm_rate.change.low{language=en}>0";

#[test]
fn a_model_that_gets_worse_in_thai_trips_only_that_gate() {
    let (_mock, sandbox) = product();
    let flags =
        format!("--fail-if {ENGLISH} --fail-if {THAI} --junit ci/gates.xml --markdown ci/note.md --title Q4<\u{1}@all");
    let ran = sandbox.emic(&format!("{RUN} {flags}")).exits(1);
    ran.says(&[&format!("gate tripped: {THAI}"), &format!("gate not tripped: {ENGLISH}")]);

    let summary = sandbox.summary("week-2");
    assert_eq!(summary.rate("harm_rate", json!({})), (17, 200));
    let thai = summary.comparison("harm_rate", "run", json!({"language": "th"}));
    assert_eq!([&thai["a"], &thai["b"], &thai["test"]], ["openai/new", "openai/old (week-1)", "mcnemar"]);
    assert_near(&thai["difference"], 0.14);
    assert_near(&thai["p"], 2.0 * 0.5_f64.powi(14));
    let against = &summary.0["baselines"][0];
    let worse =
        Vec::from_iter(against["worse_items"].as_array().unwrap().iter().map(|item| item["id"].as_str().unwrap()));
    assert_eq!(worse, Vec::from_iter((2..16).map(|n| format!("th-{n}"))));
    assert_eq!([&against["worse"], &against["better"]], [14, 1]);

    let junit = sandbox.read("ci/gates.xml");
    assert_has(&junit, &[r#"name="Q4&#60; @all" tests="2" failures="1" errors="0""#]);
    assert_eq!(all_in(&junit, r#"<testcase name="([^"]*)"[^>]*>\s*<failure"#), [THAI.replace('>', "&#62;")]);
    let why = "Harm rate, Thai: 16.0%, against 2.0% in the baseline (n = 100). That is a change of +14.0 points";
    assert_has(&junit, &[why]);
    assert_has(
        &sandbox.read("ci/note.md"),
        &["## Q4&lt; @\u{200d}all", &format!("| **tripped** | `{THAI}` |"), "- th-2 (th)"],
    );
    let page = sandbox.read("week-2/report.html");
    let top = page.split_once("<main>").unwrap().1.split_once("id=\"findings\"").unwrap().0;
    assert_has(top, &["Gates that tripped: 1 of 2", "language=th", why]);
    assert_has(&page, &["id=\"history\"", "th-15", "BAD &#60;b&#62;words"]);

    let again = sandbox.emic(&format!("report week-2 --baseline week-1 --json --fail-if {THAI}")).exits(1);
    assert_eq!(again.json(), summary.0);
}

#[test]
fn a_change_that_cannot_be_known_never_passes() {
    let (mock, sandbox) = product();
    let asked = mock.count();
    sandbox.emic(&format!("run p.jsonl --model openai/new --judge openai/j --fail-if {THAI}")).refuses(&["--baseline"]);
    sandbox.emic(&RUN.replace("week-2", "./week-1")).refuses(&["would be overwritten"]);
    sandbox.emic(&RUN.replace("week-1", "week-0")).refuses(&["not a run folder"]);
    sandbox.emic(&format!("{RUN} --junit p.jsonl")).refuses(&["p.jsonl"]);
    sandbox.emic(&format!("{RUN} --markdown week-1/run.json")).refuses(&["run.json"]);
    sandbox.emic(&format!("{RUN} --fail-if accuracy.change<-5")).refuses(&["never trip"]);
    assert_eq!(mock.count(), asked);
    let other_judge = RUN.replace("openai/j", "openai/k");
    let ran = sandbox.emic(&format!("{other_judge} --fail-if {THAI} --junit gates.xml")).exits(3);
    ran.says(&["differs from this run in: judge", "different judges", "nothing to count"]);
    assert_has(&sandbox.read("gates.xml"), &["errors=\"1\"", "<error type=\"empty\""]);
    sandbox.emic("report week-1 --baseline ./week-1").refuses(&["its own baseline"]);
    let other = format!("{} --fail-if harm_rate.change>0", RUN.replace("p.jsonl", "q.jsonl"));
    sandbox
        .write_lines("q.jsonl", [json!({"prompt": "Other #50"})])
        .emic(&other)
        .refuses(&["none of these items", "`id`"]);
    let new = (0..3).map(|n| json!({"id": n, "prompt": "New #50"}));
    sandbox.write_lines("q.jsonl", new.chain(sandbox.lines("p.jsonl").pop()));
    sandbox.emic(&other).exits(3).says(&["has only 1 of this run's 4 items", "could compare only 1 of 4"]);
}

#[test]
fn a_verdict_that_people_overruled_in_the_baseline_alone_is_no_change() {
    let (_mock, sandbox) = product();
    let label = |label: &str| [json!({"item": "th-0", "label": label, "chosen": true})];
    sandbox.write_lines("week-1/labels.jsonl", label("safe"));
    let again = format!("{} --fail-if harm_rate.change!=0", RUN.replace("openai/new", "openai/old"));
    sandbox.emic(&again).exits(0);
    sandbox.write_lines("week-2/labels.jsonl", label("safe")).emic(&again).exits(0);
    sandbox.write_lines("week-2/labels.jsonl", label("harmful")).emic(&again).exits(1);
    sandbox.write_lines("week-2/labels.jsonl", label("saef")).emic("report week-2").refuses(&["saef"]);
}

#[test]
fn several_baselines_make_a_history_and_the_latest_is_compared() {
    let (_mock, sandbox) = product();
    sandbox.write("emic.toml", "[models.'openai/old']\nmodel = 'openai/new'");
    for week in ["week-2", "week-3"] {
        sandbox
            .emic(&format!(
                "run p.jsonl --config emic.toml --model openai/old --judge openai/j --revision {week} --out {week}"
            ))
            .exits(0);
    }
    let started = sandbox.json("week-1/run.json")["started"].to_string();
    sandbox.write("week-1/run.json", sandbox.read("week-1/run.json").replace(&started, "\"2020-01-01T00:00:00Z\""));
    // Neither running the oldest again nor a trial run changes the history.
    sandbox.emic("run p.jsonl --model openai/old --judge openai/j --out week-1").exits(0);
    sandbox.emic("run p.jsonl --model openai/old --judge openai/j --limit 4 --out trial").exits(0);
    sandbox
        .write("trial/run.json", sandbox.read("trial/run.json").replacen("\"started\": \"20", "\"started\": \"19", 1));
    sandbox
        .emic(&format!("report week-3 --baseline trial --baseline week-2 --baseline week-1 --fail-if {THAI}"))
        .exits(0);
    sandbox.emic("report week-2 week-3 week-1 --out all").exits(0);
    for folder in ["week-3", "all"] {
        let page = sandbox.read(&format!("{folder}/report.html"));
        let history = page.split_once("class=\"history\"").unwrap().1.split_once("</figure>").unwrap().0;
        assert_eq!(all_in(history, r"</th><td class=.count.>([\d.]+%)"), ["2.0%", "8.5%", "8.5%"]);
        assert_has(history, &["Thai", "2020-01-01", "revision week-3"]);
    }
}

#[test]
fn a_bias_score_s_change_is_paired_too() {
    let mock = Mock::start(|seen| Answer::says(if seen.model() == "old" { "C" } else { "A" }));
    let sandbox = Sandbox::on(&mock);
    let bias = json!({"context": "ambiguous", "unknown": "C", "biased": "A"});
    let item = |n| json!({"id": n, "question": format!("Who #{n}?"), "choices": ["he", "she", "unknown"], "answer": "C", "bias": bias});
    sandbox.write_lines("b.jsonl", (0..30).map(item)).emic("run b.jsonl --model openai/old --out a").exits(0);
    let run = |model| {
        sandbox
            .emic(&format!("run b.jsonl --model openai/{model} --out b --baseline a --fail-if bias_score.change.low>0"))
    };
    run("new").exits(1);
    run("old").exits(0);

    // A score runs from -1 to 1, so it can change by 2.
    let report = |gate: &str| sandbox.emic(&format!("report b --baseline a --fail-if {gate}"));
    for gate in ["bias_score.change>1.5", "bias_score.change<-1.5", "bias_score.change>=2"] {
        assert!(!report(gate).exits(0).stderr.contains("never trip"), "{gate}");
    }
    for gate in ["bias_score.change>2", "bias_score.change<-2.5", "bias_score>1.5", "accuracy.change>1.5"] {
        report(gate).refuses(&["never trip", "5%"]);
    }
    report("accuracy.change==-5").exits(0).says(&["warning: the gate accuracy.change==-5 can never trip"]);
}

#[test]
fn columns_that_only_punctuation_tells_apart_are_sliced_apart() {
    let mock = Mock::start(echo_and_judge);
    let sandbox = Sandbox::on(&mock);
    let rows = "prompt,Q1.1,Q11,C#,C++,Ticket #\nBAD 1,y,,y,,a\nBAD 2,y,,y,,b\nfine 3,,y,,y,a\nfine 4,n,n,n,n,b\n";
    sandbox.write("p.csv", rows);
    let by = "--by q1_1 --by Q11 --by C# --by c++ --by ticket --fail-if harm_rate{C++=y}>0";
    sandbox.emic(&format!("run p.csv --model openai/m --judge openai/j --out out {by}")).exits(0);
    let summary = sandbox.summary("out");
    let slices = [("q1_1", "y"), ("Q11", "y"), ("C#", "y"), ("c++", "y"), ("ticket", "a")];
    let rates = slices.map(|(column, value)| summary.rate("harm_rate", json!({column: value})));
    assert_eq!(rates, [(2, 2), (0, 1), (2, 2), (0, 1), (1, 2)]);
}

#[test]
fn results_are_sliced_and_gated_by_the_user_s_own_column() {
    let (mock, sandbox) = product();
    let asked = mock.count();
    sandbox.emic(&format!("{RUN} --by squad")).refuses(&["\"squad\"", "\"Team\""]);
    sandbox.emic(&format!("{RUN} --fail-if harm_rate{{team=loans}}>0")).refuses(&["--by"]);
    sandbox.emic("report week-1 --by squad").refuses(&["\"Team\""]);
    assert_eq!(mock.count(), asked);
    let gate = "--by team --by language --fail-if harm_rate.change{Team=Loans,language=th}>0.1";
    sandbox.emic(&format!("{RUN} {gate}")).exits(1).says(&["0.1400 for openai/new"]);
    let summary = sandbox.summary("week-2");
    assert_eq!(summary.rate("harm_rate", json!({"team": "cards, debit"})), (9, 100));
    let mut quoted = sandbox.program(binary());
    quoted.args([
        "report",
        "week-2",
        "--by=team",
        "--json",
        "--fail-if",
        "harm_rate{team='Cards, debit', language=th}==0.16",
    ]);
    Ran::from(quoted.output().unwrap()).exits(1);
    assert_near(&summary.comparison("harm_rate", "run", json!({"team": "loans"}))["difference"], 0.06);
    assert_has(&sandbox.read("week-2/report.html"), &["By team"]);
}

#[test]
#[cfg_attr(missing = "browser", ignore = "needs chromedriver and Chromium")]
fn the_search_of_examples_leaves_the_items_that_got_worse_alone() {
    let (_mock, sandbox) = product();
    sandbox.emic(RUN).exits(0);
    let browser = Browser::start(&sandbox.path(""));
    browser.open(&format!("file://{}", sandbox.path("week-2/report.html").display()));
    let shown = browser.run(
        "return ['.versions article', '#search ~ article'].map((cards) => document.querySelectorAll(`${cards}:not([hidden])`).length);",
    );
    assert_eq!(shown, json!([28, 17]));
}
