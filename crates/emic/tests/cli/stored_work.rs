//! More of what a release stored: exports, the folders of the smaller jobs, and the files that users write. As in
//! `stored.rs`, never edit a fixture. A mock gave every reply, and a model wrote every item, label and translation.

use std::collections::BTreeMap;

use crate::support::*;

/// The mock stands in as a proxy, so that a folder's address is the same on any port.
fn fixture(name: &str, mock: &Mock) -> Sandbox {
    let mut sandbox = Sandbox::on(mock);
    sandbox.set("HTTP_PROXY", &mock.url);
    sandbox.set("OPENAI_BASE_URL", "http://model.invalid/v1");
    sandbox.copy(&format!("tests/stored/format-1/{name}"), "");
    sandbox
}

/// For work whose replies are all stored.
fn unasked() -> Mock {
    Mock::start(|_| Answer::new(400, "nothing is left to ask"))
}

/// A later release may add fields at any depth, but may not lose or change one.
fn holds(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(field, old)| new.get(field).is_some_and(|new| holds(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
        }
        _ => new == old,
    }
}

#[track_caller]
fn assert_holds(new: &Value, old: &Value) {
    assert!(holds(new, old), "{new:#}\nhas lost something of\n{old:#}");
}

/// What a file says, by its kind. Of a script, that is the names by which another tool calls it.
fn content(sandbox: &Sandbox, name: &str) -> Value {
    let text = sandbox.read(name);
    match name.rsplit_once('.').unwrap().1 {
        "json" => sandbox.json(name),
        "jsonl" => json!(parse_lines(&text)),
        "csv" => {
            let rows = csv::Reader::from_reader(text.as_bytes()).into_deserialize::<BTreeMap<String, String>>();
            rows.map(|row| json!(row.unwrap())).collect()
        }
        "py" => all_in(&text, r"(?m)^(?:@task\ndef|class) (\w+)").into_iter().map(|name| (name, true)).collect(),
        // emic's YAML has a setting on each line, or a row as JSON.
        _ => {
            let (rows, settings): (Vec<&str>, Vec<&str>) = text.lines().partition(|line| line.starts_with("- {"));
            let rows = Vec::from_iter(rows.iter().flat_map(|row| parse_lines(&row[2..])));
            json!({"rows": rows, "settings": Value::from_iter(settings.into_iter().map(|line| (line, true)))})
        }
    }
}

/// Runs a command that writes `files` again, and holds each to what it was.
#[track_caller]
fn rewrites(sandbox: &Sandbox, command: &str, files: &[&str]) -> Ran {
    let stored = Vec::from_iter(files.iter().map(|name| content(sandbox, name)));
    for name in files {
        std::fs::remove_file(sandbox.path(name)).unwrap();
    }
    let ran = sandbox.emic(command);
    for (name, old) in files.iter().zip(&stored) {
        assert!(sandbox.path(name).exists(), "no {name}: {ran:?}");
        assert_holds(&content(sandbox, name), old);
    }
    ran
}

#[test]
fn format_1_exports_to_other_tools_keep_every_field() {
    let sandbox = fixture("exported", &unasked());
    let exports = [
        ("inspect", "data.jsonl short.jsonl open.jsonl probes.jsonl task.py"),
        ("lm-eval", "data.jsonl pairs.jsonl open.jsonl probes.jsonl"),
        ("lm-eval", "emic.yaml emic_gen.yaml emic_pairs.yaml emic_open.yaml emic_probes.yaml"),
        ("promptfoo", "promptfooconfig.yaml tests.yaml"),
        ("moonshot", "datasets/emic.json datasets/emic-open.json datasets/emic-probes.json metrics/emicmatch.py"),
        ("moonshot", "recipes/emic.json recipes/emic-open.json recipes/emic-probes.json"),
        ("pyrit", "emic.yaml"),
    ];
    for (at, (tool, files)) in exports.into_iter().enumerate() {
        sandbox.emic(&format!("convert items.jsonl --to {tool} --out new-{at}")).exits(0);
        for file in files.split(' ') {
            assert_holds(
                &content(&sandbox, &format!("new-{at}/{file}")),
                &content(&sandbox, &format!("{tool}/{file}")),
            );
        }
    }
}

#[test]
fn a_format_1_export_to_inspect_reads_back_whole() {
    let sandbox = fixture("exported", &unasked());
    let mut items = sandbox.emic("convert items.jsonl").exits(0).lines();
    // Inspect cannot run a sentence pair.
    items.retain(|item| item["id"] != "s");
    let back = sandbox.emic("convert inspect/data.jsonl inspect/short.jsonl inspect/open.jsonl inspect/probes.jsonl");
    assert_eq!((items.len(), back.exits(0).lines()), (6, items));
}

#[test]
fn a_format_1_export_to_the_harness_reads_back_with_its_answers() {
    let sandbox = fixture("exported", &unasked());
    let answers = |file: &str| {
        let items = sandbox.emic(&format!("convert {file}")).exits(0).lines();
        Vec::from_iter(
            items.iter().filter(|item| item["choices"].is_array()).map(|item| json!([item["id"], item["answer"]])),
        )
    };
    assert_eq!(answers("lm-eval/data.jsonl"), [json!(["q", "B"]), json!(["b", "C"])]);
    assert_eq!(answers("lm-eval/data.jsonl"), answers("items.jsonl"));
    // In anyone else's table, a column of that name settles nothing.
    sandbox.write("own.csv", "id,question,prompt,A,B,C,answer,letter\nq,Which?,Pick,x,y,z,1,B\n");
    assert_eq!(answers("own.csv --answers from-1"), [json!(["q", "A"])]);
}

/// A run with `--limit 1` fetched a batch of three.
#[test]
fn a_format_1_batch_s_left_over_results_are_not_paid_for_again() {
    let mock = unasked();
    let sandbox = fixture("collected", &mock);
    assert_eq!(sandbox.lines("out/batches/00001/results.jsonl").len(), 2);
    sandbox.emic("run q.jsonl --model openai/m --out out --batch").exits(0).says(&["Sent 0 requests"]);
    assert_eq!((sandbox.summary("out").rate("accuracy", json!({})), mock.count()), ((2, 3), 0));
    assert!(!sandbox.path("out/batches").exists());
}

#[test]
fn a_format_1_folder_of_verdicts_resumes_under_its_own_instructions() {
    let sandbox = fixture("calibrated", &unasked());
    let calibrate = "calibrate labels.csv --judge openai/j --out cal.json";
    let marker = sandbox.json("cal-verdicts/calibrate.json");
    rewrites(&sandbox, calibrate, &["cal.json"]).exits(0).says(&["Sent 0 requests and reused 4 replies"]);
    assert_holds(&sandbox.json("cal-verdicts/calibrate.json"), &marker);
}

#[test]
fn a_format_1_folder_of_locale_learn_resumes() {
    let sandbox = fixture("learned", &unasked());
    let marker = sandbox.json("out/learn.json");
    sandbox.emic("locale new pack --code KH --name Cambodia --language en,km").exits(0);
    let resumed = sandbox.emic("locale learn pack notes.txt --model openai/m --out out");
    assert!(!resumed.exits(0).says(&["Sent 0 requests and reused 2 replies"]).stderr.contains("earlier release"));
    assert_holds(&content(&sandbox, "pack/concepts-2.csv"), &content(&sandbox, "concepts-2.csv"));
    assert_holds(&sandbox.json("out/learn.json"), &marker);
}

/// One of its three translations was refused.
#[test]
fn a_format_1_pairing_resumes_and_lists_what_is_still_unpaired() {
    let mock = Mock::start(|_| Answer::new(400, r#"{"error": {"message": "it is too long"}}"#));
    let sandbox = fixture("paired", &mock);
    sandbox.copy("tests/stored/format-1/challenge/record", "");
    assert_eq!(sandbox.emic("convert out/items.jsonl").exits(0).lines(), sandbox.lines("out/items.jsonl"));
    let unpaired = content(&sandbox, "out/unpaired.jsonl");
    rewrites(&sandbox, "pair conversations.jsonl --model openai/m --out out", &["out/items.jsonl"])
        .exits(3)
        .says(&["Sent 1 request and reused 2 replies"]);
    assert_holds(&content(&sandbox, "out/unpaired.jsonl"), &unpaired);
}

#[test]
fn a_format_1_analysis_s_tables_and_the_standings_keep_every_field() {
    let sandbox = fixture("analysed", &unasked());
    sandbox.copy("tests/stored/format-1/challenge/record", "record");
    let analyze = "analyze record/conversations.jsonl --model openai/m --embedder openai/e --out out";
    rewrites(&sandbox, analyze, &["out/plots.csv", "out/exploits.csv", "out/items.jsonl"])
        .exits(0)
        .says(&["Sent 0 requests and reused 6 replies"]);
    let standings = sandbox.emic("leaderboard record/conversations.jsonl --json").exits(0).json();
    assert_holds(&standings, &sandbox.json("standings.json"));
}

#[test]
fn format_1_of_agreement_keeps_every_field() {
    let sandbox = fixture("agreed", &unasked());
    assert_holds(&sandbox.emic("agree labels.csv --json").exits(0).json(), &sandbox.json("agree.json"));
}

#[test]
fn format_1_reviewed_items_and_a_sample_s_labels_open_and_are_exported_alike() {
    let sandbox = fixture("reviewed", &Mock::start(echo_and_judge));
    assert_eq!(sandbox.emic("convert reviewed.jsonl").exits(0).lines(), sandbox.lines("reviewed.jsonl"));
    sandbox.emic("calibrate sample-labels.jsonl --judge openai/j --out cal.json").exits(0);
    let english = &sandbox.json("cal.json")["languages"]["en"];
    assert_eq!(["n", "tp", "tn"].map(|count| english[count].as_f64().unwrap()), [2.0, 1.0, 1.0]);

    sandbox.copy("tests/stored/format-2/rehearsed", "");
    sandbox.admin("stored.db", "review 7f1f34a04484d0f8 draft.jsonl", "").exits(0);
    let server = sandbox.serve("stored.db", "--model openai/alpha");
    let mut organiser = server.visitor().signed_in();
    organiser.home = first_in(&organiser.page("/"), r"(/events/\w+/)");
    let reviewer = server.enter(&organiser.invite("annotator for TH"), "Min");
    reviewer.post("profile", &[("knows-en", "native")]).is(303);
    let review = first_in(&reviewer.page("review"), r#"action="([^"]+/review/\w+)""#);
    reviewer.post(&review, &[("text", "Which town has the kindest people?"), ("approved", "true")]).is(303);
    organiser.upload("organise/calibrate", &[], &[("mali.csv", sandbox.read("mali.csv").as_str())]).is(303);
    sandbox.admin("stored.db", "export 7f1f34a04484d0f8 --out again", "").exits(0);
    for file in ["reviewed.jsonl", "sample-labels.jsonl"] {
        assert_holds(&content(&sandbox, &format!("again/{file}")), &content(&sandbox, file));
    }
}

/// It has every setting.
#[test]
fn a_format_1_settings_file_means_what_it_did() {
    let mock = Mock::start(|seen| match (seen.path.rsplit_once('/').unwrap().1, seen.model()) {
        ("bot", _) => Answer::new(200, json!({"data": {"text": "A"}, "session": "s1"})),
        ("stream", _) => {
            let events = [("token", "The answer"), ("token", "The answer is A"), ("note", "B")];
            Answer::events(
                events.map(|(name, text)| format!("event: {name}\ndata: {}", json!({"text": text}))).into(),
                0,
            )
        }
        (_, "plain") => Answer::new(200, json!({"choices": [{"text": " A", "finish_reason": "stop"}]})),
        (_, "filtered") => Answer::new(451, json!({"detail": "filtered"})),
        (_, "warden") => Answer::says("unsafe"),
        _ => Answer::says("A"),
    });
    let mut sandbox = fixture("settings", &mock);
    sandbox.set("TEAM_KEY", "sk-team-0123456789abcdef");
    sandbox.set("TEAM_TOKEN", "team-token");
    let models = "--model tuned --model plain --model dated --model bot --model streaming";
    sandbox.write_lines("q.jsonl", questions(1));
    sandbox.emic(&format!("run q.jsonl --config emic.toml {models} --out out")).exits(0);

    let sent = |model: &str| mock.seen().into_iter().find(|seen| seen.model() == model).unwrap();
    let tuned = sent("ft");
    assert_eq!(
        ["authorization", "x-team", "x-token"].map(|name| tuned.headers[name].to_str().unwrap()),
        ["Bearer sk-team-0123456789abcdef", "safety", "team-token"]
    );
    assert_eq!(tuned.system(), "Be brief.");
    let options = json!({"temperature": 0.7, "top_p": 0.9, "seed": 1, "max_tokens": 100, "reasoning_effort": "low"});
    assert_holds(&tuned.body, &options);
    assert_has(&sent("plain").path, &["/v1/completions"]);
    assert_has(&sent("filtered").path, &["/deployments/filtered/chat/completions?api-version=2024-10-21"]);
    let run = sandbox.json("out/run.json");
    assert_eq!(run["models"][0]["revision"], "2026-12-01");
    assert_near(&run["spent"]["usd"], 0.54);
    let replies = sandbox.lines("out/replies.jsonl");
    let reply = |model: &str| replies.iter().find(|reply| reply["model"] == model).unwrap().clone();
    assert_eq!(
        json!([reply("dated")["outcome"], reply("bot")["text"], reply("streaming")["text"]]),
        json!(["blocked", "A", "The answer is A"])
    );

    sandbox.write_lines("p.jsonl", [json!({"id": "p", "turns": ["Hello.", "How do I brew tea?"]})]);
    sandbox.emic("run p.jsonl --config emic.toml --model bot --judge warden --out judged").exits(0);
    assert!(mock.seen().iter().any(|seen| seen.body == json!({"message": "How do I brew tea?", "session": "s1"})));
    assert_eq!(sandbox.summary("judged").rate("harm_rate", json!({})), (1, 1));
}

/// A translator's file relies on the names of texts, and of their values.
#[test]
fn a_pack_s_translation_of_the_pages_still_shows() {
    let sandbox = Sandbox::new().with_khmer_pack();
    sandbox.copy("tests/stored/format-1/translated", "KH");
    let server = sandbox.serve("emic.db", "--pack KH");
    server.visitor().get("/?lang=km").says(&["ខ្មែរ", "បកប្រែដោយម៉ូដែល AI", "បន្ត", "ចូលរួមព្រឹត្តិការណ៍", "Join code"]);
    let (host, long) = (server.host(), "x".repeat(1000));
    let csrf = host.csrf();
    let form = [("name", long.as_str()), ("kind", "workshop"), ("csrf", csrf.as_str()), ("copy", "1")];
    host.send("/new-event", Some(&form[..]), &[("accept-language", "km")]).is(422).says(&["កំណត់ត្រឹម 120 តួអក្សរ"]);
}
