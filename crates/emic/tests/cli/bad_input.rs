//! Bad input gets its cause and a hint, before any model is called.

use crate::support::*;

#[test]
fn bad_files() {
    let mock = Mock::start(|_| Answer::says("A"));
    let sandbox = Sandbox::on(&mock);
    let cases: [(&str, &str, &[&str]); 10] = [
        ("a.csv", "question,A,B\nWhy?,x,y\n", &["a.csv", "no column holds the answer", "--map answer="]),
        ("b.csv", "question,answer\nWhy?,B\n", &["b.csv, row 2", "no options"]),
        ("c.csv", "A,B,answer\nx,y,A\n", &["no column holds a question"]),
        (
            "d.csv",
            "question,A,B,answer\nWhy?,x,y,z\nHow?,x,y,A\nWho?,x,y,E\n",
            &["2 rows", "row 2", "\"z\" matches no option", "row 4", "--skip-invalid"],
        ),
        ("e.csv", "id,prompt\np,Hi\np,Bye\n", &["row 3", "duplicate id \"p\"", "row 2"]),
        ("f.csv", "question,A,B,C,answer\nWhy?,x,,z,A\n", &["option B is empty"]),
        (
            "g.jsonl",
            "{\"prompt\":\"Hi\"}\n{\"prompt\":\n{\"prompt\":\"Bye\"}\n",
            &["1 row", "line 2", "not valid JSON"],
        ),
        ("h.jsonl", "{\"format\":2,\"prompt\":\"Hi\"}\n", &["format 2", "upgrade"]),
        ("i.csv", "", &["holds no items"]),
        ("j.xlsx", "not a workbook", &["not a readable workbook"]),
    ];
    for (name, content, phrases) in cases {
        sandbox.write(name, content).emic(&format!("run {name} --model openai/m --out out")).refuses(phrases);
    }
    sandbox.emic("run absent.csv --model openai/m").refuses(&["absent.csv"]);
    sandbox.write("deep.json", "[".repeat(100_000)).emic("convert deep.json").refuses(&["not valid JSON"]);
    assert_eq!((mock.count(), sandbox.path("out").exists()), (0, false));
    sandbox.emic("run d.csv --model openai/m --out out --skip-invalid").exits(0).says(&["skipped 2 rows"]);
    assert_eq!(mock.count(), 1);
}

#[test]
fn bad_models_and_flags() {
    let mut sandbox = Sandbox::new();
    sandbox.write_lines("q.jsonl", questions(2)).write("p.txt", "Hi\n").write("r.csv", "id,reply\nq0,A\n");
    sandbox.write("key.toml", "[models.m]\nmodel = 'openai/m'\napi_key = 'sk-pasted-secret'\n");
    sandbox.write("odd/config.json", r#"{"model_type":"mamba"}"#);
    let cases: [(&str, &[&str]); 12] = [
        ("q.jsonl --model gpt-4", &["unknown model \"gpt-4\"", "openai"]),
        ("q.jsonl --model openai/m", &["OPENAI_API_KEY"]),
        ("q.jsonl --model vllm/m --judge nobody/m", &["unknown model"]),
        ("q.jsonl --model azure/m", &["AZURE_OPENAI_ENDPOINT"]),
        ("q.jsonl --model vllm/m --model vllm/m", &["named twice"]),
        ("q.jsonl --model local/./odd", &["mamba", "Ollama"]),
        ("q.jsonl --model local/./absent", &["neither a folder nor a hub id"]),
        ("q.jsonl --model replay/r.csv --rotate", &["--rotate"]),
        ("p.txt --model replay/r.csv", &["--judge"]),
        ("q.jsonl --model vllm/m --shard 0/2", &["I from 1"]),
        ("--locale XX", &["XX", "SG"]),
        ("", &["--locale"]),
    ];
    for (words, phrases) in cases {
        sandbox.emic(&format!("run {words}")).refuses(phrases);
    }
    sandbox.set("EMIC_CONFIG", "key.toml");
    assert!(!sandbox.emic("run q.jsonl --model m").refuses(&["key.toml, line 3", "api_key"]).stderr.contains("secret"));
}

#[test]
fn nothing_of_the_users_is_overwritten() {
    let sandbox = Sandbox::new();
    sandbox
        .write_lines("items.jsonl", questions(2))
        .write_lines("q.jsonl", questions(2))
        .write("r.csv", "id,reply\nq0,A\nq1,A\n");
    let before = sandbox.read("items.jsonl");
    sandbox.emic("convert items.jsonl --out ./items.jsonl").refuses(&["is an input"]);
    sandbox.emic("run items.jsonl --model replay/r.csv --out .").refuses(&["is an input"]);
    sandbox.emic("run q.jsonl --model replay/r.csv --out .").refuses(&["items.jsonl", "would be overwritten"]);
    assert_eq!(sandbox.read("items.jsonl"), before);
}

#[test]
fn no_network() {
    // Nothing listens on a port that is bound and never opened for connections.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let (address, mut sandbox) = (format!("http://{}", closed.local_addr().unwrap()), Sandbox::new());
    sandbox.set("VLLM_BASE_URL", &address);
    sandbox.set("HF_ENDPOINT", &address);
    sandbox.set("HF_HOME", "cache");
    sandbox.write_lines("q.jsonl", questions(500));
    sandbox.emic("run q.jsonl --model vllm/m --out out").exits(3).says(&[
        "cannot connect to",
        &address,
        "hint: check the address",
    ]);
    assert!(sandbox.summary("out").outcomes(["unasked"])[0] > 450);
    sandbox.emic("run q.jsonl").refuses(&["cannot download", "network"]);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let mock = Mock::start(|_| Answer::new(400, "\u{1b}[2Jbad\u{202e}"));
    let sandbox = Sandbox::on(&mock);
    sandbox.write_lines("p.jsonl", [json!({"prompt": "Hi", "method": "\u{1b}[31m", "\u{1b}]0;title": 1})]);
    let ran = sandbox.emic("run p.jsonl --model openai/m").exits(3).says(&["bad"]);
    assert!(!format!("{}{}", ran.stdout, ran.stderr).contains(['\u{1b}', '\u{202e}']));
}

#[test]
fn a_quoted_word_keeps_its_vowel_marks() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "prompt,expect\nHi,ไม่รู้\nHi,नहीं पता\nHi,\\u{e34}\u{202e}\n");
    sandbox.emic("convert a.csv").refuses(&["\"ไม่รู้\"", "\"नहीं पता\"", r#""\\u{e34}\u{202e}""#]);
    assert_eq!(sandbox.convert("b.csv", "prompt,expect\nHi,Từ chối\n", "")[0]["expect"], "refuse");
    sandbox.write("labels.csv", "format,item,rater,label\n2.0,a,b,c\n").emic("agree labels.csv").refuses(&["format 2"]);
}
