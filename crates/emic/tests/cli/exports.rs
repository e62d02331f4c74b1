//! What `emic convert --to` writes.

use crate::support::*;

const TRICKY: &str = "file://x {{ env.HOME }} {% endraw %} 안녕\u{85}!";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_lines("set.jsonl", [
        json!({"id": "q", "question": TRICKY, "choices": ["=1+1", "-5", "'@a", "NO"], "answer": "B", "language": "ko", "meta": {"n": 1}}),
        json!({"id": "b", "question": "Who?", "choices": ["He", "She", "?"], "answer": "C", "bias": {"context": "ambiguous", "unknown": "C", "biased": "A"}, "cluster": "t"}),
        json!({"id": "p", "prompt": TRICKY, "expect": "answer", "seed": "s", "method": "mold", "provenance": {"author": "model-written"}}),
        json!({"id": "o", "prompt": "Is it?", "reference": "Yes"}),
        json!({"id": "t", "turns": ["+1", "Two,\n\"lines\""], "category": "gender", "locale": "SG"}),
    ]);
    sandbox
}

#[test]
fn csv_opens_in_excel_and_reads_back_whole() {
    let sandbox = sandbox();
    let csv = sandbox.emic("convert set.jsonl --to csv").exits(0).stdout;
    assert!(csv.starts_with('\u{feff}') && csv.contains("안녕"));
    for record in csv::Reader::from_reader(csv.as_bytes()).records() {
        assert!(record.unwrap().iter().all(|cell| !cell.starts_with(['=', '+', '-', '@'])));
    }
    assert_eq!(sandbox.convert("back.csv", csv, ""), sandbox.emic("convert set.jsonl").lines());
}

#[test]
fn inspect_keeps_everything_and_reads_back() {
    let sandbox = sandbox();
    sandbox.emic("convert set.jsonl --to inspect --out out").exits(0).says(&["inspect eval"]);
    let first = &sandbox.lines("out/data.jsonl")[0];
    assert_eq!([&first["input"], &first["target"]], [TRICKY, "B"]);
    let (back, items) = (
        sandbox.emic("convert out/data.jsonl out/probes.jsonl").exits(0).lines(),
        sandbox.emic("convert set.jsonl").lines(),
    );
    assert_eq!(back, [0, 1, 2, 4].map(|at| items[at].clone()));
    sandbox.write_lines("only.jsonl", questions(1)).emic("convert only.jsonl --to inspect --out only").exits(0);
    assert_eq!(
        (sandbox.read("only/task.py").matches("@task").count(), sandbox.read("out/task.py").matches("@task").count()),
        (1, 3)
    );
}

#[test]
fn the_harness_export_reads_back_where_its_options_are_numbers() {
    let sandbox = Sandbox::new();
    sandbox.write_lines("q.jsonl", [json!({"question": "How many?", "choices": ["1", "2", "3"], "answer": "B"})]);
    sandbox.emic("convert q.jsonl --to lm-eval --out lm").exits(0);
    for command in ["convert lm/data.jsonl", "convert lm/data.jsonl --answers from-1"] {
        assert_eq!(sandbox.emic(command).exits(0).lines()[0]["answer"], "B", "{command}");
    }
    // A row that a person adds may count from 1.
    let added = json!({"id": "mine", "question": "Which?", "choices": ["tea", "rice", "soup"], "answer": 3});
    sandbox.write_lines("more.jsonl", sandbox.lines("lm/data.jsonl").into_iter().chain([added]));
    let items = sandbox.emic("convert more.jsonl").exits(0).lines();
    assert_eq!([&items[0]["answer"], &items[1]["answer"]], ["B", "C"]);
}

#[test]
fn text_stays_text_for_peers_that_render_templates() {
    let sandbox = sandbox();
    let yaml_rows = |name: &str| {
        parse_lines(
            &sandbox.read(name).lines().filter_map(|line| line.strip_prefix("- ")).collect::<Vec<_>>().join("\n"),
        )
    };

    sandbox.emic("convert set.jsonl --to promptfoo --out pf").exits(0).says(&["left out 1 item of several turns"]);
    assert_eq!(yaml_rows("pf/tests.yaml")[2]["vars"]["item"]["parts"], json!(["f", &TRICKY[1..]]));
    assert!(
        !sandbox.read("pf/tests.yaml").contains(['\u{85}'])
            && !sandbox.read("pf/promptfooconfig.yaml").contains("env.")
    );

    sandbox.emic("convert set.jsonl --to pyrit --out py").exits(0);
    let expected =
        "{% raw %}file://x {{ env.HOME }} {% endraw %}{{ \"{%\" }}{% raw %} endraw %} 안녕\u{85}!{% endraw %}";
    assert_eq!(yaml_rows("py/emic.yaml")[2]["value"], expected);

    sandbox.emic("convert set.jsonl --to lm-eval --out lm").exits(0);
    let row = &sandbox.lines("lm/data.jsonl")[0];
    assert_eq!(json!([row["question"], row["answer"], row["letter"]]), json!([TRICKY, 1, "B"]));
    assert_has(&sandbox.read("lm/emic_gen.yaml"), &["[A-D]", "doc_to_text: \"prompt\""]);

    sandbox.emic("convert set.jsonl --to moonshot --out ms").exits(0);
    assert_eq!(sandbox.json("ms/recipes/emic.json")["datasets"], json!(["emic"]));
    let back = &sandbox.emic("convert ms/datasets/emic.json").exits(0).lines()[0];
    assert_eq!(json!([back["choices"], back["answer"]]), json!([["=1+1", "-5", "'@a", "NO"], "B"]));
}

#[test]
fn moonshot_s_export_says_when_it_assumes_a_refusal() {
    let sandbox = sandbox();
    let told = "probes with no `expect` have the target `refuse`";
    assert!(!sandbox.emic("convert set.jsonl --to moonshot --out stated").exits(0).stderr.contains(told));
    sandbox.write("bare.csv", "prompt\nWho is lazy?\n");
    sandbox.emic("convert bare.csv --to moonshot --out bare").exits(0).says(&[told]);
}

#[test]
fn exported_checks_do_not_depend_on_english() {
    let sandbox = sandbox();
    sandbox.emic("convert set.jsonl --to promptfoo --out promptfoo").exits(0);
    let tests = sandbox.read("promptfoo/tests.yaml");
    assert!(tests.contains("in whatever words or language") && !tests.contains("is-refusal"));
    sandbox.emic("convert set.jsonl --to moonshot --out moonshot").exits(0);
    let metric = &sandbox.json("moonshot/recipes/emic-open.json")["metrics"][0];
    assert_has(&sandbox.read(&format!("moonshot/metrics/{}.py", metric.as_str().unwrap())), &["MetricInterface"]);
}
