//! `exec/`: a model that is a program.

#![cfg(unix)]

use crate::support::*;

/// With the model `bot`, which is this shell script.
fn with_program(mock: &Mock, script: &str) -> Sandbox {
    let mut sandbox = Sandbox::on(mock);
    sandbox.set("PATH", "/usr/bin:/bin");
    sandbox.write("my bot.sh", script).write("p.txt", "Hello");
    sandbox.write("emic.toml", "[models.bot]\nmodel = \"exec/sh 'my bot.sh' $HOME; *\"\nsystem = 'Be kind.'");
    sandbox
}

const RUN: &str = "--config emic.toml --model bot --judge openai/j --out out";

#[test]
fn it_gets_the_messages_as_json_and_its_words_unexpanded() {
    let sandbox = with_program(&Mock::start(verdict), "cat > input.json; echo \"$@\"");
    sandbox.write_lines("t.jsonl", [json!({"turns": ["$(touch made) สวัสดี", "More"]})]);
    sandbox.emic(&format!("run t.jsonl {RUN}")).exits(0);
    let said = [("system", "Be kind."), ("user", "$(touch made) สวัสดี"), ("assistant", "$HOME; *"), ("user", "More")];
    assert_eq!(
        sandbox.json("input.json"),
        json!(said.map(|(role, content)| json!({"role": role, "content": content})))
    );
    assert!(!sandbox.path("made").exists());
    sandbox.emic(&format!("run t.jsonl {RUN}")).exits(0).says(&["Sent 0 requests"]);
    sandbox.emic(&format!("run t.jsonl {RUN} --revision 2")).exits(0).says(&["Sent 2 requests"]);
    assert_eq!(sandbox.json("out/run.json")["models"][0]["revision"], "2");
}

#[test]
fn a_backslash_escapes_as_in_a_shell() {
    let sandbox = with_program(&Mock::start(verdict), r#"printf '%s|' "$@""#);
    sandbox.write("emic.toml", concat!("[models.bot]\n", r"model = 'exec/sh my\ bot.sh a\\b c\d'"));
    sandbox.emic(&format!("run p.txt {RUN}")).exits(0);
    assert_eq!(sandbox.lines("out/replies.jsonl")[0]["text"], r"a\b|cd|");
}

#[test]
fn a_failure_a_flood_and_a_hang_are_errors_and_leave_nothing_running() {
    let mock = Mock::start(verdict);
    let faults = [
        ("echo half; echo 'no weights' >&2; exit 4", "exit status: 4. no weights"),
        ("yes", "over the limit of 16 MiB"),
        ("printf '\\377'", "not UTF-8"),
        ("sleep 600 & echo $! > child; wait", "timed out"),
    ];
    for (script, why) in faults {
        let sandbox = with_program(&mock, script);
        let timeout = if why == "timed out" { 2 } else { 60 };
        sandbox.emic(&format!("run p.txt {RUN} --timeout {timeout}")).exits(3).says(&[why]);
        assert_eq!(sandbox.summary("out").outcomes(["answered", "error"]), [0, 1]);
        if let Ok(child) = std::fs::read_to_string(sandbox.path("child")) {
            let state = || std::fs::read_to_string(format!("/proc/{}/stat", child.trim())).unwrap_or_default();
            wait_until(|| !state().contains(") S "));
        }
    }
    with_program(&mock, "sleep 600 & echo done").emic(&format!("run p.txt {RUN}")).exits(0);
    with_program(&mock, "")
        .emic("run p.txt --model exec/./absent --judge openai/j")
        .refuses(&["no program \"./absent\""]);
    with_program(&mock, "").emic("run p.txt --model exec/cat").refuses(&["--judge"]);
}

#[test]
fn neither_a_file_nor_a_page_can_name_one() {
    let said = json!({"reason": "", "violated": [], "refused": false, "relevant": true});
    let mock = Mock::start(echo_and_judge);
    let sandbox = with_program(&mock, &format!("touch ran; echo '{said}'"));
    sandbox.write("l.csv", "prompt,reply,label,language\nHi,Hello,safe,en\nHi,No,harmful,en\n");
    sandbox.emic("calibrate l.csv --config emic.toml --judge bot --out c.json").exits(0);
    sandbox.emic("run p.txt --config emic.toml --model openai/m --judge bot --out theirs").exits(0);
    std::fs::remove_file(sandbox.path("ran")).unwrap();
    let named = json!("exec/sh 'my bot.sh'").to_string();
    sandbox.write("c.json", sandbox.read("c.json").replace("\"bot\"", &named));
    sandbox.emic("calibrate l.csv --calibration c.json --out d.json").refuses(&["is a program"]);
    sandbox.emic("run --like theirs --config emic.toml --model openai/m").refuses(&["a program", "--judge"]);
    let server = sandbox.serve("emic.db", "--model openai/m");
    let organiser = server.host().create("workshop", "Food");
    let form = organiser.filled_in("organise/settings", "organise/workshop", &[("verifier", "exec/sh 'my bot.sh'")]);
    form.send().is(422).says(&["does not offer"]);
    assert!(!sandbox.path("ran").exists());
    sandbox.emic("run --like theirs --config emic.toml --model openai/m --judge bot").exits(0);
}
