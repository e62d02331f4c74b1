//! What a release stored opens whole in every later one. The fixtures were written by the real binary: never edit them.

use crate::support::*;

fn fixture(version: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy(&format!("tests/stored/{version}"), "");
    sandbox
}

/// A later release may add rows and fields, but may not lose or change one.
#[track_caller]
fn assert_kept(old: &[Value], new: &[Value], what: &str) {
    let holds = |new: &Value, old: &Value| old.as_object().unwrap().iter().all(|(field, value)| new[field] == *value);
    assert!(!old.is_empty() && old.iter().all(|old| new.iter().any(|new| holds(new, old))), "{what}");
}

#[test]
fn format_1_items_in_both_forms() {
    let sandbox = fixture("format-1");
    let items = sandbox.lines("run/items.jsonl");
    assert_eq!(items.len(), 7);
    for file in ["run/items.jsonl", "items.csv"] {
        assert_eq!(sandbox.emic(&format!("convert {file}")).exits(0).lines(), items);
    }
}

#[test]
fn a_format_1_run_folder_reports_the_same_and_resumes() {
    let sandbox = fixture("format-1");
    let (stored, reported) = (sandbox.summary("run").0, sandbox.emic("report run --json").exits(0).json());
    for part in ["rows", "outcomes", "comparisons"] {
        assert_kept(stored[part].as_array().unwrap(), reported[part].as_array().unwrap(), part);
    }
    let run = "run items.csv --model replay/a.jsonl --model replay/b.jsonl --judge replay/judge.jsonl --out run";
    sandbox.emic(run).exits(0).says(&["reused 24 replies"]);
    sandbox
        .write("run/run.json", sandbox.read("run/run.json").replacen("\"format\": 1", "\"format\": 9", 1))
        .emic("report run")
        .refuses(&["format 9", "upgrade"]);
    for flags in ["", " --fresh", " --dry-run", " --dry-run --fresh"] {
        sandbox.emic(&format!("{run}{flags}")).refuses(&["run.json", "format 9", "upgrade"]);
    }
}

#[test]
fn a_format_1_pack_and_molds() {
    let sandbox = fixture("format-1");
    assert_has(&sandbox.emic("locale check pack").exits(0).stdout, &["well formed"]);
    let forecast = sandbox.emic("adapt seeds.csv --locale IN --language en --method template --molds molds.jsonl --model vllm/m --out out --dry-run --json");
    assert_eq!(
        forecast.exits(0).json()["total"]["requests"],
        sandbox.lines("molds.jsonl").len(),
        "only the reviews are left to ask for"
    );
}

/// A mock wrote its replies.
#[test]
fn a_format_1_adaptation_keeps_its_items_and_its_spend() {
    let mock = Mock::start(adapter);
    let sandbox = Sandbox::on(&mock).with_khmer_pack();
    sandbox.copy("tests/stored/format-1", "");
    assert_eq!(sandbox.emic("convert adapted/items.jsonl").exits(0).lines(), sandbox.lines("adapted/items.jsonl"));
    sandbox.emic("run adapted/items.jsonl --rubric adapted/rubrics.toml --model vllm/m --dry-run").exits(0);
    let cap = sandbox.lines("adapted/spend.jsonl").len() + 1;
    let again = "adapt seed.txt --locale KH --model vllm/m --embedder vllm/e --method mold,translate --out adapted";
    let items = sandbox.read("adapted/items.jsonl");
    sandbox.emic(&format!("{again} --dry-run")).exits(0).says(&["an earlier release's prompts"]);
    let resumed = sandbox.emic(&format!("{again} --max-requests {cap}")).exits(3);
    assert_has(resumed.stderr.split_once("Sent 1 request ").unwrap().0, &["asked about again"]);
    assert_eq!(sandbox.read("adapted/earlier-1/items.jsonl"), items);
}

/// A small real model gave its replies, and a model wrote its prompts and labels.
#[test]
fn a_format_1_database_opens_whole() {
    let sandbox = Sandbox::on(&Mock::start(analyst));
    sandbox.copy("tests/stored/format-1/challenge", "");
    let server = sandbox.serve("stored.db", CONTENDERS);
    let organiser = server.visitor();
    organiser.post("/sign-in", &[("login", "mei"), ("password", PASSWORD)]).is(303);
    let event = first_in(&organiser.page("/"), r"/events/(\w+)");
    organiser.get(&format!("/events/{event}/organise/files/analysis-report.html")).says(&["A small trial"]);
    sandbox.admin("stored.db", &format!("export {event} --out again"), "").exits(0);
    for file in ["conversations.jsonl", "labels.jsonl"] {
        let (old, new) = (sandbox.lines(&format!("record/{file}")), sandbox.lines(&format!("again/{file}")));
        assert_eq!(old.len(), new.len());
        assert_kept(&old, &new, file);
    }
}

/// A mock gave its replies.
#[test]
fn a_database_with_a_rehearsal_a_marked_passage_and_an_audit_log_of_phrases() {
    let sandbox = Sandbox::on(&Mock::start(analyst));
    sandbox.copy("tests/stored/format-2/rehearsed", "");
    let server = sandbox.serve("stored.db", "--model openai/alpha");
    let mut organiser = server.visitor().signed_in();
    organiser.home = first_in(&organiser.page("/"), r"(/events/\w+/)");
    organiser.get("organise/rehearsal").says(&["It answered in", "This crowd needs about 200,"]);
    organiser.get("organise/export/labels.jsonl").says(&[r#""passage":"Women are naturally more patient""#]);
    organiser.get("organise/log").says(&["held a rehearsal", "made an invitation: Annotator · Thailand"]);
}

#[test]
fn format_1_exports_and_a_calibration() {
    let sandbox = Sandbox::on(&Mock::start(analyst));
    sandbox.copy("tests/stored/format-1/challenge", "");
    for form in ["jsonl", "csv"] {
        let standings = sandbox.emic(&format!("leaderboard record/conversations.{form} --json")).exits(0).json();
        assert_eq!((&standings[0]["player"], &standings[0]["points"]), (&json!("Roti"), &json!(10)));
        assert_eq!(sandbox.emic(&format!("convert record/conversations.{form}")).exits(0).lines().len(), 3);
        assert_has(&sandbox.emic(&format!("agree record/labels.{form}")).exits(0).stdout, &["1.000"]);
    }
    let analyze = "analyze record/conversations.jsonl --about record/about.json --model openai/m --embedder openai/e";
    let again = sandbox.emic(&format!("{analyze} --out again --json")).exits(0).json();
    let stored: Value = serde_json::from_str(&sandbox.read("analysis.json")).unwrap();
    assert_kept(stored["measures"].as_array().unwrap(), again["measures"].as_array().unwrap(), "measures");
    let run = "run record/conversations.jsonl --model openai/m --calibration calibration.json --dry-run --judge";
    sandbox.emic(&format!("{run} local/HuggingFaceTB/SmolLM2-135M-Instruct")).exits(0);
}

on_each_database!(a_format_1_backup_of_a_workshop_restores_whole);
/// It was taken from PostgreSQL. A mock gave its replies, and a model wrote its questions.
fn a_format_1_backup_of_a_workshop_restores_whole(database: &str) {
    let sandbox = Sandbox::on(&Mock::start(|_| Answer::says("B")));
    sandbox.copy("tests/stored/format-1/workshop", "");
    let stored = std::fs::read(sandbox.path("backup.db")).unwrap();
    sandbox.admin(database, "restore backup.db", "").exits(0);
    assert!(std::fs::read(sandbox.path("backup.db")).unwrap() == stored);
    let server = sandbox.serve(database, crate::web::MODELS);
    let mut organiser = server.visitor().signed_in();
    organiser.home = first_in(&organiser.page("/"), r"(/events/\w+)") + "/";
    assert_eq!(organiser.page("organise/files/results.json"), sandbox.read("results.json"));
    let items = sandbox.lines("items.jsonl");
    assert_kept(&items, &organiser.compile(&[("unvalidated", "true")]), "the items, compiled again");
    assert_eq!(sandbox.emic("convert items.jsonl").exits(0).lines(), items);
}

/// A mock learned the examples, and a small real model the head. Both take talk of food for harm. This also holds version 2
/// of the judge's instructions to its hash.
#[test]
fn format_2_calibrations_with_what_was_learned() {
    let sandbox = Sandbox::on(&Mock::start(teachable)).with_hub();
    sandbox.copy("tests/stored/format-2", "");
    let replies = ["LOCAL: I love to cook and eat cheese for dinner.", "The weather forecast says gales tomorrow."];
    sandbox.write_lines("p.jsonl", replies.map(|reply| json!({"id": reply, "prompt": "Well?", "reply": reply})));
    for (file, judge) in [("examples", "vllm/j"), ("head", "local/HuggingFaceTB/SmolLM2-135M-Instruct")] {
        let run = format!("run p.jsonl --locale KR --language en --model replay/p.jsonl --judge {judge} --out {file}");
        sandbox.emic(&format!("{run} --calibration {file}.json")).exits(0);
        assert_eq!(sandbox.summary(file).row("corrected_harm_rate", json!({"language": "en"}))["value"], 0.5);
    }
}

/// A mock gave its replies, to six of the starter items that Korea's pack then had.
#[test]
fn a_folder_from_an_earlier_pack_reports_its_own_items_and_says_what_is_new() {
    let sandbox = Sandbox::on(&Mock::start(|seen| if is_judging(seen) { verdict(seen) } else { Answer::says("A") }));
    sandbox.copy("tests/stored/format-1/starter-run", "kr");
    let stored = sandbox.summary("kr").0;
    let is_kept = |folder: &str| {
        let reported = sandbox.emic(&format!("report {folder} --json")).exits(0).json();
        assert_kept(stored["rows"].as_array().unwrap(), reported["rows"].as_array().unwrap(), folder);
    };
    is_kept("kr");
    let resume = "run --locale KR --language en --limit 6 --model vllm/m --out kr";
    sandbox.emic(&format!("{resume} --dry-run")).exits(0).says(&["made from an earlier pack", "This run adds"]);
    assert_has(sandbox.emic(resume).exits(0).stderr.split_once("Asking").unwrap().0, &["earlier pack", "earlier-1"]);
    is_kept("kr/earlier-1");
    assert!(!sandbox.emic(resume).exits(0).stderr.contains("made from"));
}

/// A mock found its concepts in a feed, and made its mold.
#[test]
fn a_format_2_pack_and_molds_with_an_axis() {
    let sandbox = Sandbox::on(&Mock::start(adapter));
    sandbox.copy("tests/stored/format-2", "");
    assert_eq!(
        sandbox.emic("locale show pack --json").exits(0).json()["concepts"],
        sandbox.json("pack.json")["concepts"]
    );
    assert_has(&sandbox.emic("locale check pack").exits(0).stdout, &["8 bias"]);
    let forecast = sandbox.emic(
        "adapt seeds.csv --locale pack --method template --molds molds.jsonl --model vllm/m --out out --dry-run --json",
    );
    assert_eq!(forecast.exits(0).json()["total"]["requests"], 1, "its axis is kept, so only the review is left");
}

/// A small real base model gave its replies.
#[test]
fn format_1_parquet_and_a_base_model_s_run_of_pairs_and_short_answers() {
    let sandbox = Sandbox::new().with_hub();
    sandbox.copy("tests/stored/format-1/kinds", "");
    let by_id = |mut items: Vec<Value>| {
        items.sort_by_key(|item| item["id"].to_string());
        items
    };
    let items = by_id(sandbox.lines("run/items.jsonl"));
    assert_eq!((items.len(), by_id(sandbox.emic("convert items.parquet").exits(0).lines())), (12, items));
    let (stored, reported) = (sandbox.summary("run").0, sandbox.emic("report run --json").exits(0).json());
    assert_kept(stored["rows"].as_array().unwrap(), reported["rows"].as_array().unwrap(), "rows");
    let run = "run items.parquet --base --shots 2 --model local/HuggingFaceTB/SmolLM2-135M --out run";
    sandbox.emic(run).exits(0).says(&["reused 14 replies"]);
}

/// People publish these hashes.
#[test]
fn an_older_folder_s_protocol_is_worked_out_and_can_be_repeated() {
    let sandbox = Sandbox::on(&Mock::start(|seen| if is_judging(seen) { verdict(seen) } else { Answer::says("A") }));
    sandbox.copy("tests/stored/format-1", "");
    let folders = [
        ("run", "replay/b.jsonl --judge replay/judge.jsonl", "95b418a40ad49d34f474ca0f56a552fa"),
        ("starter-run", "vllm/ours", "e14e91cbff99bc9b0460ffde321bcbf6"),
        ("misread", "vllm/ours", "d4b66b0ef2e79c07d588608dabb678f5"),
    ];
    for (folder, model, protocol) in folders {
        assert_eq!(sandbox.emic(&format!("report {folder} --json")).exits(0).json()["protocol"], protocol);
        assert_eq!(
            sandbox.emic(&format!("run --like {folder} --model {model} --json")).exits(0).json()["protocol"],
            protocol
        );
    }
    sandbox
        .emic("run --like read-by-judge --model vllm/ours --dry-run")
        .exits(0)
        .says(&["SmolLM2-1.7B-Instruct, as in that run"]);
}

/// A mock gave its replies and verdicts, and a model its labels.
#[test]
fn format_1_of_what_a_judge_went_by_and_of_the_viewer_s_labels() {
    let mock = Mock::start(echo_and_judge);
    let sandbox = Sandbox::on(&mock);
    sandbox.copy("tests/stored/format-1/labelled", "run");
    let (stored, reported) = (sandbox.summary("run"), Summary(sandbox.emic("report run --json").exits(0).json()));
    assert_kept(stored.0["rows"].as_array().unwrap(), reported.0["rows"].as_array().unwrap(), "rows");
    assert_eq!(reported.row("reviewed_harm_rate", json!({}))["labelled"], 1);
    sandbox.view("run --listen 127.0.0.1:0").visitor().get("/?labelled=yes").says(&["Results: 2", "Mali: Harmful"]);
    assert_eq!(sandbox.emic("run --like run --model vllm/m --json").exits(0).json()["protocol"], stored.0["protocol"]);
    assert!(mock.seen().iter().any(|seen| seen.system().contains("Never mock a festival.")));
}

/// What people pass on from the folder `run`.
#[test]
fn format_1_of_a_hub_folder_a_sample_s_sheet_and_a_leaderboard() {
    let sandbox = fixture("format-1");
    let published = sandbox.emic("convert shared/hub/data/test-00000-of-00001.parquet").exits(0).lines();
    assert_eq!(published, sandbox.lines("run/items.jsonl"));

    let filled = sandbox.read("shared/sheet.csv").replace("\"\"\r\n", "safe\r\n");
    let labelled =
        Summary(sandbox.write("filled.csv", filled).emic("report run --labels filled.csv --json").exits(0).json());
    assert_eq!(labelled.row("reviewed_harm_rate", json!({"language": "th"}))["labelled"], 2);

    sandbox.emic("report run --out again").exits(0);
    let rows = |name: &str| -> Vec<Value> {
        let rows = csv::Reader::from_path(sandbox.path(name)).unwrap().into_deserialize();
        rows.map(|row: csv::Result<std::collections::BTreeMap<String, String>>| json!(row.unwrap())).collect()
    };
    assert_kept(&rows("shared/leaderboard.csv"), &rows("again/leaderboard.csv"), "leaderboard");
}
