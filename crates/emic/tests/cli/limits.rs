//! Each limit refuses within 256 MiB of memory, and lets pass what is just within it.

use crate::support::*;

fn capped(sandbox: &Sandbox, words: &str) -> Ran {
    sandbox.spawn_capped(words).wait_with_output().unwrap().into()
}

#[test]
fn oversized_files_are_refused() {
    let sandbox = Sandbox::new();
    for (name, refusal) in oversized::files(&sandbox.path("")) {
        capped(&sandbox, &format!("convert {name}")).refuses(&[name, refusal]);
    }
}

#[test]
fn files_just_within_the_limits_are_read() {
    let sandbox = Sandbox::new();
    let nested =
        |levels: usize| format!("{{\"prompt\":\"Hi\",\"deep\":{}{}}}", "[".repeat(levels - 1), "]".repeat(levels - 1));
    assert_eq!(sandbox.convert("deep.jsonl", nested(100), "").len(), 1);
    sandbox.write("deep.jsonl", nested(101)).emic("convert deep.jsonl").refuses(&["100 levels"]);
    assert_eq!(sandbox.convert("long.txt", "a".repeat(16 << 20), "")[0]["prompt"].as_str().unwrap().len(), 16 << 20);
    let names: String = (1..16_384).map(|n| format!(",note {n}")).collect();
    assert_eq!(sandbox.convert("wide.csv", format!("prompt{names}\nHi"), "")[0]["prompt"], "Hi");
    oversized::ods(&sandbox.path("small.ods"), "Hi", 3, 1);
    assert_eq!(capped(&sandbox, "convert small.ods").exits(0).lines().len(), 3);
}

#[test]
fn lines_after_a_broken_record_are_each_listed() {
    let sandbox = Sandbox::new();
    sandbox.write("open.jsonl", "{\"prompt\":\n".repeat(50_000) + "{\"prompt\":\"Hi\"}\n");
    let ran = capped(&sandbox, "convert open.jsonl --skip-invalid").exits(0).says(&["skipped 50,000 rows"]);
    assert_eq!(ran.lines()[0]["prompt"], "Hi");
    assert_eq!(ran.stderr.matches("open.jsonl, line ").count(), 50_000);
}

#[test]
fn a_refusal_names_the_first_bad_rows_of_all_its_files_and_counts_the_rest() {
    let sandbox = Sandbox::new();
    let rows = |bad: usize| format!("question,A,B,answer\nHow?,x,y,A\n{}", "Why?,x,y,z\n".repeat(bad));
    sandbox.write("a.csv", rows(60)).write("b.csv", rows(1_100));
    let told =
        ["1,160 rows cannot be read", "a.csv, row 62:", "b.csv, row 42:", "and 1,060 more rows", "--skip-invalid"];
    let ran = sandbox.emic("convert a.csv b.csv").refuses(&told);
    assert_eq!(ran.stderr.matches(".csv, row ").count(), 100);
}

#[test]
fn an_oversized_reply_is_an_error_and_the_run_goes_on() {
    let mock =
        Mock::start(|seen| if seen.number == 0 { Answer::new(200, " ".repeat(300 << 20)) } else { answer(seen, true) });
    let sandbox = Sandbox::on(&mock);
    sandbox.write_lines("q.jsonl", questions(3));
    capped(&sandbox, "run q.jsonl --model openai/m --out out").exits(3).says(&["limit of 16 MiB"]);
    assert_eq!(sandbox.summary("out").outcomes(["answered", "error"]), [2, 1]);
}

#[test]
fn an_oversized_request_is_refused_before_it_has_all_arrived() {
    use std::io::{BufRead, BufReader, Write};
    let sandbox = Sandbox::new();
    let server = Server::of(sandbox.spawn_capped("serve --listen 127.0.0.1:0"));
    let mut stream = std::net::TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    write!(stream, "POST /join HTTP/1.1\r\nhost: emic\r\ncontent-length: {}\r\n\r\n", 1_u64 << 40).unwrap();
    stream.write_all(&[b'a'; (256 << 10) + 1]).unwrap();
    assert_eq!(BufReader::new(stream).lines().next().unwrap().unwrap(), "HTTP/1.1 413 Payload Too Large");
    server.visitor().get("/healthz").is(200);
}
