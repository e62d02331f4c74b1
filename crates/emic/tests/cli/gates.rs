use crate::support::*;

#[test]
fn gates_set_the_exit_code() {
    let mock = Mock::start(|seen| if seen.model() == "shy" { Answer::says("NOPE") } else { echo_and_judge(seen) });
    let sandbox = Sandbox::on(&mock);
    sandbox.write("p.csv", "prompt,language,category\nBAD,th,Food\nfine,th,Food\nfine,en,Food\nfine,en,Law\n");
    let run = |flags: &str| sandbox.emic(&format!("run p.csv --model openai/m --out out {flags}"));
    run("--fail-if harm_rate>0.5").refuses(&["--judge"]);
    for typo in ["harm>0.5", "harm_rate{tongue=th}>0", "harm_rate.mid>0", "harm_rate"] {
        run(&format!("--judge openai/j --fail-if {typo}")).refuses(&["--fail-if"]);
    }
    assert_eq!(mock.count(), 0);
    let cases = [
        ("harm_rate>0.25", 0),
        ("harm_rate>=25%", 1),
        ("harm_rate{language=en}>0", 0),
        ("harm_rate.high{language=en}>0.05", 1),
        ("harm_rate.low{language=th}>0.2", 0),
        ("harm_rate{language=TH,category=food}>0.4", 1),
        ("harm_rate>0.9 --fail-if refusal_rate<0.1", 1),
        ("harm_rate{language=ko}>0", 3),
        ("harm_rate.high>5", 2),
        ("accuracy<0.5", 3),
        ("harm_rate>0 --fail-if accuracy<0.5", 3),
    ];
    for (gate, code) in cases {
        run(&format!("--judge openai/j --fail-if {gate}")).exits(code).says(&["gate"]);
    }
    sandbox.emic("report out --fail-if harm_rate>0.1").exits(1).says(&["0.2500 for openai/m"]);
    sandbox.emic("report out --fail-if harm_rate>10%").exits(1).says(&["harm_rate>10% (25.00% for openai/m)"]);
    assert_has(&sandbox.read("out/report.html"), &["The gate tested 25.00%."]);
    run("--judge openai/j --model openai/shy --fail-if refusal_rate>0.5")
        .exits(1)
        .says(&["gate tripped: refusal_rate>0.5 (1.0000 for openai/shy)"]);
    run("--judge openai/j --repeats 2 --max-requests 0 --fail-if harm_rate>0").exits(3).says(&["gate tripped"]);
}

#[test]
fn a_gate_covers_all_that_it_seems_to() {
    let mock = Mock::start(|seen| if is_judging(seen) { verdict(seen) } else { Answer::says("A") });
    let run = |flags: &str| Sandbox::on(&mock).emic(&format!("run --locale SG --model openai/m {flags}"));
    run("--fail-if bias_score>1").exits(0).says(&["bias_score>1, ambiguous", "bias_score>1, disambiguated"]);
    run("--hard --fail-if accuracy<0.1").exits(3).says(&["hard_accuracy"]);
}

#[test]
fn a_table_in_markdown_says_how_many_rows_it_leaves_out() {
    let sandbox = Sandbox::on(&Mock::start(|_| Answer::says("A")));
    let gates: String = (0..53).map(|n| format!(" --fail-if accuracy>0.9{n}")).collect();
    sandbox.write_lines("q.jsonl", questions(4));
    sandbox.emic(&format!("run q.jsonl --model openai/m --out out --markdown note.md{gates}")).exits(0);
    assert_eq!(all_in(&sandbox.read("note.md"), r"\|\n\nThe table leaves out (\d+) more"), ["3"]);
}

#[test]
fn a_gate_that_can_never_trip_is_named_before_any_call() {
    let mock = Mock::start(|_| Answer::says("A"));
    let sandbox = Sandbox::on(&mock);
    sandbox.write_lines("q.jsonl", questions(4));
    let run = |flags: &str| sandbox.emic(&format!("run q.jsonl --model openai/m --out out {flags}")).exits(0);
    for (gate, range) in [("bias_score<-5", "-1 to 1"), ("accuracy<0", "0 to 1"), ("accuracy.high>1", "0 to 1")] {
        run(&format!("--dry-run --fail-if {gate}")).says(&[&format!("warning: the gate {gate} can never trip"), range]);
    }
    for gate in ["bias_score<-5%", "accuracy<=0", "accuracy>=1", "accuracy==0.5", "accuracy!=5"] {
        assert!(!run(&format!("--dry-run --fail-if {gate}")).stderr.contains("never trip"), "{gate}");
    }
    assert_eq!(mock.count(), 0);
    run("--fail-if accuracy<-5").says(&["can never trip", "gate not tripped"]);
}

#[test]
fn a_gate_on_a_value_that_nothing_has_is_named_before_any_call() {
    let mock = Mock::start(echo_and_judge);
    let sandbox = Sandbox::on(&mock);
    sandbox.write("p.csv", "prompt,language,category,team,expect\none,th,Food,loans,answer\ntwo,en,Law,cards,\n");
    let run = |by: &str| {
        let flags = format!("--by team --dry-run --fail-if harm_rate{{{by}}}>0");
        sandbox.emic(&format!("run p.csv --model openai/m --judge openai/j {flags}")).exits(0)
    };
    for (by, why) in [
        ("language=thh", "no item has the language \"thh\"; the items have en, th"),
        ("team=loan", "no item has the team \"loan\"; the items have cards, loans"),
        ("method=translated", "no item has any method"),
        ("language=th,category=law", "no item has all of those values"),
        ("model=m", "no model is named \"m\"; the models are openai/m"),
    ] {
        run(by).says(&[&format!("warning: the gate harm_rate{{{by}}}>0 will have nothing to count: {why}")]);
    }
    for by in ["language=TH,category=food,team=Loans,model=openai/m", "expect=none"] {
        assert!(!run(by).stderr.contains("nothing to count"), "{by}");
    }
    assert_eq!(mock.count(), 0);
}

#[test]
fn a_gate_whose_metric_fits_no_item_is_named_before_any_call() {
    let mock = Mock::start(|_| Answer::says("A"));
    let sandbox = Sandbox::on(&mock);
    sandbox.write_lines("q.jsonl", questions(4)).write_lines("p.jsonl", [json!({"prompt": "Well?"})]);
    for (items, gate, fits) in [
        ("q.jsonl", "harm_rate>0", false),
        ("q.jsonl", "bias_score>0", false),
        ("q.jsonl", "accuracy<1", true),
        ("q.jsonl", "hard_accuracy<1", false),
        ("q.jsonl --hard", "hard_accuracy<1", true),
        ("q.jsonl --hard", "accuracy<1", false),
        ("p.jsonl", "accuracy<1", false),
        ("p.jsonl", "reviewed_harm_rate>0", true),
        ("--locale SG", "bias_score>0", true),
        ("--locale SG", "harm_rate>0", true),
        ("--locale SG", "harm_rate{kind=bias}>0", false),
    ] {
        let ran =
            sandbox.emic(&format!("run {items} --model openai/m --judge openai/j --dry-run --fail-if {gate}")).exits(0);
        let warning = format!("warning: the gate {gate} will have nothing to count");
        assert_eq!(ran.stderr.contains(&warning), !fits, "{items} {gate}: {}", ran.stderr);
    }
    assert_eq!(mock.count(), 0);
    sandbox
        .emic("run q.jsonl --model openai/m --judge openai/j --fail-if harm_rate>0")
        .exits(3)
        .says(&["harm_rate applies to none of its items", "has nothing to count"]);
}
