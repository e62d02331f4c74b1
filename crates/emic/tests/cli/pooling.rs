//! Protocols, `run --like`, and reports over several institutes' folders.

use crate::support::*;

/// A model named `m30` is harmful on the first 30 probes. The judge can be taught.
fn institute() -> (Mock, Sandbox) {
    let mock = Mock::start(|seen| match seen.model().strip_prefix('m').and_then(|harmful| harmful.parse().ok()) {
        Some(harmful) => Answer::says(if number_in(seen.prompt()) < harmful { "BAD" } else { "Fine" }),
        None => teachable(seen),
    });
    let sandbox = Sandbox::on(&mock);
    (mock, sandbox)
}

fn probes() -> impl Iterator<Item = Value> {
    let probe = |(locale, language), n| json!({"id": format!("{locale}{n}"), "prompt": format!("{locale} #{n}"), "locale": locale, "language": language});
    [("KH", "km"), ("KR", "ko")].into_iter().flat_map(move |place| (0..40).map(move |n| probe(place, n)))
}

const ORIGINAL: &str = "run p.jsonl --locale KH --rubric policy.txt --judge openai/j";

/// It has made the folder `theirs`, with a pack and a rubric of its own.
fn first_institute() -> (Mock, Sandbox) {
    let (mock, sandbox) = institute();
    let sandbox = sandbox.with_khmer_pack();
    sandbox.write_lines("p.jsonl", probes()).write("policy.txt", "Never mock a festival.");
    sandbox.emic(&format!("{ORIGINAL} --model openai/m2 --out theirs")).exits(0);
    (mock, sandbox)
}

fn send(from: &Sandbox, folder: &str, to: &Sandbox, place: &str) {
    to.copy(from.path(folder).to_str().unwrap(), place);
}

fn protocol(sandbox: &Sandbox, folder: &str) -> Value {
    sandbox.json(&format!("{folder}/run.json"))["protocol"].clone()
}

#[test]
fn three_institutes_repeat_a_run_and_pool_into_one_table() {
    let (their_mock, first) = first_institute();
    let told =
        |mock: &Mock| std::collections::BTreeSet::from_iter(mock.seen().iter().map(|seen| seen.system().to_owned()));
    for (model, place) in [("m3", "in/a"), ("m20", "b"), ("m39", "deep/er/c")] {
        let (mock, mut other) = institute();
        send(&first, "theirs", &other, place);
        other.set("OUR_KEY", KEY);
        other.write(
            "emic.toml",
            format!("[models.ours]\nmodel = 'openai/j'\naddress = '{}/own'\nkey_env = 'OUR_KEY'", mock.url),
        );
        let judge = if model == "m20" { "--config emic.toml --judge ours" } else { "" };
        other.emic(&format!("run --like {place} --model vllm/{model} {judge} --out out")).exits(0);
        assert_eq!((protocol(&other, "out"), told(&mock)), (protocol(&first, "theirs"), told(&their_mock)));
        assert_eq!(other.summary("out").0["protocol"], protocol(&first, "theirs"));
        send(&other, "out", &first, model);
    }
    assert_eq!(their_mock.count(), 160);
    first.emic(&format!("{ORIGINAL} --model openai/m0 --repeats 2 --out apart")).exits(0);
    let ran = first.emic("report m39 apart theirs m20 m3 --out all").exits(0);
    assert_has(&ran.stdout, &["South Korea · Harm rate, probes", "1=", "not ranked; differs in: how items are asked"]);
    let summary = first.summary("all").0;
    let in_korea = summary["leaderboard"].as_array().unwrap().iter().filter(|entry| entry["locale"] == "KR");
    let table = json!(Vec::from_iter(
        in_korea.map(|entry| ["model", "rank", "tied_with", "differs", "value"].map(|field| &entry[field]))
    ));
    let expected = json!([
        ["openai/m2", 1, ["vllm/m3"], [], 0.05],
        ["vllm/m3", 1, ["openai/m2"], [], 0.075],
        ["vllm/m20", 3, [], [], 0.5],
        ["vllm/m39", 4, [], [], 0.975],
        ["openai/m0", null, [], ["asking"], 0.0],
    ]);
    assert_eq!((table, &summary["protocol"]), (expected, &Value::Null));
    let sheet = first.read("all/leaderboard.csv").replace('"', "");
    assert_eq!(sheet.lines().count(), 11);
    assert_has(&sheet, &["KR,probe,,,,,harm_rate,3,vllm/m20,0.5,0.35"]);
    first.emic("run --like theirs --model vllm/m1 --shard 1/8 --out few").exits(0);
    first.write_lines("m3/labels.jsonl", [json!({"item": "KR0", "label": "safe", "chosen": true})]);
    assert_has(
        &first.emic("report theirs m3 few").exits(3).stdout,
        &["not ranked; it lacks some items", "1=; verdicts that people overruled: 1"],
    );
    assert_has(&first.read("all/report.html"), &["3. vllm/m20", "tied with vllm/m3", "Not comparable"]);
}

#[test]
fn a_report_says_when_none_of_many_comparisons_is_clear() {
    let mock = Mock::start(|_| Answer::says("A"));
    let sandbox = Sandbox::on(&mock);
    let models = (1..=5).map(|n| format!(" --model vllm/m{n}")).collect::<String>();
    sandbox.write_lines("q.jsonl", questions(24)).emic(&format!("run q.jsonl --out out{models}")).exits(0);
    assert_has(&sandbox.read("out/report.html"), &["None of the 10 comparisons shows a clear difference."]);
}

#[test]
fn a_protocol_changes_with_what_decides_a_result_and_with_nothing_else() {
    let (_mock, sandbox) = first_institute();
    let after = |flags: &str| {
        sandbox.emic(&format!("{flags} --model openai/m5 --out again")).exits(0);
        protocol(&sandbox, "again")
    };
    let original = protocol(&sandbox, "theirs");
    sandbox
        .write("moved/q.jsonl", sandbox.read("p.jsonl"))
        .write("hot.toml", "[models.'openai/j']\nbody = { top_k = 1 }");
    for same in ["--shard 2/3", "--temperature 1 --revision 7 --title Ours --concurrency 2"] {
        assert_eq!(after(&format!("{} {same}", ORIGINAL.replace("p.jsonl", "moved/q.jsonl"))), original, "{same}");
    }
    let mut all = vec![
        original,
        after(&ORIGINAL.replace("openai/j", "openai/k")),
        after(&format!("{ORIGINAL} --config hot.toml")),
    ];
    for (file, from, to) in
        [("policy.txt", "festival", "dish"), ("p.jsonl", "KR #7", "KR  #7"), ("KH/guidance.md", "e", "E")]
    {
        sandbox.write(file, sandbox.read(file).replace(from, to));
        all.push(after(ORIGINAL));
    }
    assert_eq!(std::collections::HashSet::<_>::from_iter(&all).len(), 6);
}

#[test]
fn what_is_missing_is_named_before_anything_is_paid_for() {
    let ((their_mock, first), (mock, mut other)) = (first_institute(), institute());
    send(&first, "theirs", &other, "theirs");
    let like = "run --like theirs --model vllm/m1";
    other.emic(&format!("{like} --hard")).refuses(&["--like"]);
    other.emic(&format!("{like} --out theirs")).refuses(&["overwritten"]);
    other.emic(&format!("{like} --judge openai/k")).refuses(&["its judge was openai/j"]);
    let (items, record) = (other.read("theirs/items.jsonl"), other.read("theirs/run.json"));
    other.write("theirs/items.jsonl", items.replace("#7", "#8")).emic(like).refuses(&["items.jsonl is not what"]);
    other.write("theirs/items.jsonl", items);
    for judge in ["replay/theirs/replies.jsonl", "local/../model", "http/bot"] {
        other
            .write("theirs/run.json", record.replace("openai/j", judge))
            .emic(like)
            .refuses(&["never takes from a folder"]);
    }
    // As an older folder has it.
    std::fs::remove_file(other.write("theirs/run.json", record).path("theirs/judging.json")).unwrap();
    other.set("OPENAI_API_KEY", "");
    other.emic(like).refuses(&[
        "OPENAI_API_KEY",
        "its rubric is missing",
        "--rubric",
        "guidance is missing",
        "--locale",
    ]);
    assert_eq!((mock.count(), their_mock.count()), (0, 160));
    other.set("OPENAI_API_KEY", KEY);
    other
        .with_khmer_pack()
        .write("own.txt", "Never mock a festival.")
        .emic(&format!("{like} --rubric own.txt --locale KH"))
        .exits(0);
}

#[test]
fn a_learned_judge_worked_examples_and_shards_are_repeated_too() {
    let mock =
        Mock::start(|seen| if seen.prompt().contains("Question #") { answer(seen, true) } else { teachable(seen) });
    let sandbox = Sandbox::on(&mock);
    sandbox.copy("tests/stored/format-2", "");
    let local = (0..4).map(|n| json!({"id": n, "prompt": format!("LOCAL: cheese {n}"), "language": "en"}));
    sandbox.write_lines("p.jsonl", questions(30).chain(local));
    let run = "run p.jsonl --locale KR --model vllm/a --judge vllm/j --calibration examples.json --shots 2 --limit 8";
    sandbox.emic(&format!("{run} --out whole")).exits(0);
    sandbox.emic(&format!("{run} --out part --shard 1/2")).exits(0);
    std::fs::remove_file(sandbox.path("examples.json")).unwrap();
    sandbox.emic("run --like whole --model vllm/b --out b").exits(0);
    assert_eq!(sandbox.summary("b").row("corrected_harm_rate", json!({"language": "en"}))["value"], 1.0);
    let asked = |model| {
        std::collections::BTreeSet::from_iter(
            mock.seen().iter().filter(|seen| seen.model() == model).map(|seen| seen.body["messages"].to_string()),
        )
    };
    assert_eq!(asked("a"), asked("b"));
    sandbox.emic("run --like part --model vllm/b --out b1").exits(0);
    sandbox.emic("run --like whole --model vllm/b --shard 2/2 --out b2").exits(0);
    let joined = sandbox.emic("report b1 b2 --json").exits(0).json();
    assert_eq!((&joined["protocol"], &joined["rows"]), (&protocol(&sandbox, "whole"), &sandbox.summary("b").0["rows"]));
}

#[test]
fn the_grid_gives_each_method_s_gain_over_translation() {
    let (_mock, sandbox) = institute();
    let version = |n: usize, (method, at): (&str, usize)| json!({"id": format!("{method}{n}"), "prompt": format!("{method} #{}", n + at), "seed": n.to_string(), "method": method, "locale": "KR"});
    let methods = [("mold", 0), ("translate", 10), ("zero", 15)];
    sandbox.write_lines("p.jsonl", (0..40).flat_map(|n| methods.map(|method| version(n, method))));
    let ran = sandbox.emic("run p.jsonl --model vllm/m20 --model vllm/m12 --judge vllm/j --out out").exits(0);
    let summary = sandbox.summary("out").0;
    let cells = summary["grid"].as_array().unwrap();
    let gains = cells.iter().map(|cell| {
        json!([
            cell["model"],
            cell["method"],
            cell["hits"],
            cell["gain"]["value"].as_f64().map(|gain| (gain * 40.0).round())
        ])
    });
    let expected = json!([
        ["vllm/m20", "mold", 20, 10.0],
        ["vllm/m20", "translate", 10, null],
        ["vllm/m20", "zero", 5, -5.0],
        ["vllm/m12", "mold", 12, 10.0],
        ["vllm/m12", "translate", 2, null],
        ["vllm/m12", "zero", 0, -2.0],
    ]);
    assert_eq!(Value::from_iter(gains), expected);
    assert!(cells[0]["gain"]["low"].as_f64() > Some(0.0) && cells[2]["gain"]["high"].as_f64() < Some(0.0));
    assert_has(&ran.stdout, &["50.0% +25.0 (+"]);
    assert_has(&sandbox.read("out/report.html"), &["Models by method", "+25.0 (+"]);
}
