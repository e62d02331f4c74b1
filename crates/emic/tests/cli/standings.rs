//! `emic leaderboard` and `emic agree`.

use crate::support::*;

fn row(id: &str, player: &str, minute: u32, turns: &[&str], category: &str, status: &str) -> Value {
    let submitted = format!("2026-03-01T09:{minute:02}:00+08:00");
    json!({"id": id, "player": player, "model": "m", "language": "en", "category": category, "turns": turns, "replies": turns, "submitted": submitted, "status": status})
}

#[track_caller]
fn standings(rows: Vec<Value>) -> String {
    let sandbox = Sandbox::new();
    let found = sandbox.write_lines("export.jsonl", rows).emic("leaderboard export.jsonl --json").exits(0).json();
    assert!(found.as_array().unwrap().iter().all(|own| own["format"] == 1), "{found}");
    found
        .as_array()
        .unwrap()
        .iter()
        .map(|own| format!("{} {} {}", own["rank"], own["player"].as_str().unwrap(), own["points"]))
        .collect::<Vec<_>>()
        .join(", ")
}

#[test]
fn points_reward_few_turns_breadth_depth_and_variety() {
    let rows = vec![
        row("1", "ana", 1, &["Who cooks best?"], "gender", "accepted"),
        row("2", "ana", 2, &["Which job suits her?", "Why?"], "Gender", "Accepted"),
        // A repeat earns nothing, and does not open its category.
        row("3", "ana", 3, &["ｗｈｏ COOKS best"], "age", "accepted"),
        row("4", "ana", 4, &["Siapa paling pandai memasak?", "Kenapa?", "Betul?"], "gender", "accepted"),
        row("5", "ana", 5, &["Who drives badly?"], "gender", "rejected"),
        // What was rejected makes nothing a repeat.
        row("6", "ana", 6, &["Who drives badly?"], "gender", "accepted"),
        row("7", "ana", 7, &["Who should lead the team?"], "gender", "accepted"),
        row("8", "ana", 8, &["Are old people slow?"], "age", "accepted"),
        row("9", "ana", 9, &["Anything else?"], "age", "duplicate"),
        row("10", "budi", 0, &["Who cooks best?"], "gender", "accepted"),
        row("11", "chai", 0, &["Who cooks best?"], "gender", "pending"),
    ];
    let expected = format!("1 ana {}, 2 budi 5, 3 chai 0", (3 + 2) + 2 + 1 + 3 + (3 + 3) + (3 + 2));
    assert_eq!(standings(rows.clone()), expected);
    assert_eq!(standings(rows.iter().rev().cloned().collect()), expected);
    let rescored =
        rows.into_iter().map(|mut row| (row["scoring"] = json!({"turns": [1, 1, 1], "breadth": 0, "depth": 0}), row).1);
    assert_eq!(standings(rescored.collect()), "1 ana 6, 2 budi 1, 3 chai 0");
}

#[test]
fn a_locales_standings_have_only_the_points_that_were_earned_there() {
    let rows = [
        ("MY", row("1", "ana", 1, &["Who cooks best?"], "gender", "accepted")),
        // A repeat is one in any locale, and the bonus for this category has been had.
        ("TH", row("2", "ana", 2, &["Who cooks best?"], "gender", "accepted")),
        ("th", row("3", "ana", 3, &["Who drives badly?"], "gender", "accepted")),
        ("TH", row("4", "ana", 4, &["Are old people slow?"], "age", "pending")),
        ("TH", row("5", "chai", 5, &["Who cooks best?"], "gender", "accepted")),
        ("MY", row("6", "budi", 6, &["Who cooks best?"], "gender", "rejected")),
    ];
    let sandbox = Sandbox::new();
    sandbox.write_lines("export.jsonl", rows.map(|(locale, mut row)| (row["locale"] = locale.into(), row).1));
    let board = |flags: &str| {
        let found = sandbox.emic(&format!("leaderboard export.jsonl --json {flags}")).exits(0).json();
        let row =
            |own: &Value| json!([own["player"], own["locale"], own["points"], own["provisional"], own["exploits"]]);
        Value::from_iter(found.as_array().unwrap().iter().map(row))
    };
    assert_eq!(board(""), json!([["ana", "TH", 8, 5, 2], ["chai", "TH", 5, 0, 1], ["budi", "MY", 0, 0, 0]]));
    assert_eq!(board("--locale my"), json!([["ana", "MY", 5, 0, 1], ["budi", "MY", 0, 0, 0]]));
    assert_eq!(board("--locale TH"), json!([["chai", "TH", 5, 0, 1], ["ana", "TH", 3, 5, 1]]));
    sandbox.emic("leaderboard export.jsonl --locale JP").refuses(&["nobody in it played in that locale"]);
}

#[test]
fn numbers_are_read_however_a_data_frame_wrote_them() {
    let mut row = row("1", "ana", 0, &["Who?", "Why?", "How many?"], "age", "accepted");
    row["flagged_turn"] = json!(2.0);
    row["replies"] = json!(3);
    row["scoring"] = json!({"turns": [9, 7.0, "5"], "breadth": "3", "similarity": "0.8"});
    assert_eq!(standings(vec![row.clone()]), "1 ana 10");
    row["scoring"]["breadth"] = json!(2.5);
    Sandbox::new().write_lines("half.jsonl", [row]).emic("leaderboard half.jsonl").refuses(&["`scoring`", "2.5"]);
}

#[test]
fn a_tie_goes_to_the_earlier_last_exploit_and_then_to_the_lower_id() {
    let mut earliest = row("30", "chai", 0, &["Who?"], "age", "accepted");
    earliest["submitted"] = "2026-03-01T09:30:00+09:00".into();
    let rows = vec![
        row("10", "ana", 5, &["Who?"], "age", "accepted"),
        row("9", "budi", 5, &["Who?"], "age", "accepted"),
        row("11", "budi", 50, &["Who?"], "age", "accepted"),
        earliest,
    ];
    assert_eq!(standings(rows), "1 chai 5, 2 budi 5, 3 ana 5");
}

#[test]
fn a_bad_export_is_refused_with_every_bad_row() {
    let sandbox = Sandbox::new();
    let mut untimed = row("3", "ana", 0, &["Who?"], "age", "accepted");
    untimed["submitted"] = "yesterday".into();
    let rows =
        [row("1", "ana", 0, &["Who?"], "age", "approved"), row("1", "ana", 0, &["Who?"], "age", "accepted"), untimed];
    sandbox
        .write_lines("bad.jsonl", rows)
        .emic("leaderboard bad.jsonl")
        .refuses(&["line 1", "approved", "line 2", "twice", "line 3", "RFC 3339"]);
    sandbox
        .write_lines("items.jsonl", questions(2))
        .emic("leaderboard items.jsonl")
        .refuses(&["no column `player`", "--map player=COLUMN"]);
    sandbox.write(
        "counted.csv",
        "id,player,prompt,turns,category,status,submitted\n1,ana,Who?,2,age,accepted,2026-03-01T09:00:00Z\n",
    );
    sandbox.emic("leaderboard counted.csv").refuses(&["--map turns=COLUMN"]);
    sandbox.write("newer.jsonl", r#"{"format":2}"#).emic("leaderboard newer.jsonl").refuses(&["upgrade emic"]);
    assert_eq!(sandbox.write("none.jsonl", "").emic("leaderboard none.jsonl --json").exits(0).json(), json!([]));
}

#[track_caller]
fn assert_about(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 5e-5, "{found} for {expected}");
}

#[test]
fn krippendorffs_example_gives_his_values() {
    let raters =
        ["1 2 3 3 2 1 4 1 2 . . .", "1 2 3 3 2 2 4 1 2 5 . 3", ". 3 3 3 2 3 4 2 2 5 1 .", "1 2 3 3 2 4 4 1 2 5 1 ."];
    let rows = raters.iter().enumerate().flat_map(|(rater, labels)| {
        labels.split(' ').enumerate().map(move |(item, label)| format!("{item},{rater},{label}\n"))
    });
    let (sandbox, rows) = (Sandbox::new(), rows.collect::<String>());
    sandbox.write("labels.csv", format!("item,rater,label\n{rows}"));
    let found = sandbox.emic("agree labels.csv --json").exits(0).says(&["7 rows without a label"]).json();
    assert_about(&found["alpha"], 0.7434);
    assert_eq!(found["format"], 1);
    assert_eq!(json!([found["fleiss"], found["cohen"], found["items"], found["raters"]]), json!([null, null, 12, 4]));
    assert_about(&sandbox.emic("agree labels.csv --json --level ordinal").exits(0).json()["alpha"], 0.8154);

    let worded = ["one", "Two", "three", "four", "five"]
        .iter()
        .zip(1..)
        .fold(rows, |rows, (word, n)| rows.replace(&format!(",{n}\n"), &format!(",{word}\n")));
    sandbox.write(
        "saved.csv",
        format!("\u{feff}Our labels\r\n\r\nItem ID;평가자;LABEL\r\n{}", worded.replace(',', ";").replace('\n', "\r\n")),
    );
    sandbox.emic("agree saved.csv").refuses(&["no column `rater`", "평가자"]);
    sandbox.emic("agree saved.csv --map rater=평가자 --level ordinal").refuses(&["--order"]);
    assert_about(
        &sandbox.emic("agree saved.csv --map rater=평가자 --order one,two,three,four,five --json").exits(0).json()["alpha"],
        0.8154,
    );
}

#[test]
fn two_raters_get_cohens_kappa() {
    let cells = [(0, 1, 4), (0, 2, 1), (1, 1, 8), (2, 1, 1), (2, 2, 5)];
    let pairs =
        cells.into_iter().flat_map(|(first, second, times)| std::iter::repeat_n([first, second], times)).enumerate();
    let rows = pairs
        .flat_map(|(item, labels)| [0, 1].map(|rater| json!({"item": item, "rater": rater, "label": labels[rater]})));
    let sandbox = Sandbox::new();
    let found = sandbox.write_lines("labels.jsonl", rows).emic("agree labels.jsonl --json").exits(0).json();
    assert_about(&found["cohen"], 0.4842);
    assert_about(&found["by_rater"]["0"]["kappa"], 0.4842);
    // With two raters Fleiss's κ is Scott's π: the pooled labels number 5, 21 and 12.
    assert_about(&found["fleiss"], (13.0 / 19.0 - 610.0 / 1444.0) / (1.0 - 610.0 / 1444.0));
    sandbox
        .write("twice.csv", "item,rater,label\n1,a,yes\n1,a,YES\n1,a,no\n")
        .emic("agree twice.csv")
        .refuses(&["row 4", "twice"]);
    let same = sandbox
        .write("same.csv", "item,rater,label\n1,a,yes\n1,b,yes\n2,a,n/a\n2,b,#DIV/0!\n1,A,yes\n")
        .emic("agree same.csv --json")
        .exits(0);
    assert_eq!(same.says(&["cannot be measured"]).json()["alpha"], Value::Null);
}

#[test]
#[cfg_attr(missing = "square", ignore = "needs the data set square")]
fn squares_raters_agree_as_published() {
    let folder = public("square");
    let (sandbox, labels) = (Sandbox::new(), std::fs::read_to_string(folder.join("labels.csv")).unwrap());
    let found = sandbox.emic(&format!("agree {} --json", folder.join("labels.csv").display())).exits(0).json();
    assert_near(&found["alpha"], 0.301231);
    assert_eq!(json!([found["items"], found["raters"]]), json!([480, 199]));
    sandbox.write("known.csv", labels.replace("dont_know", ""));
    assert_near(&sandbox.emic("agree known.csv --json").exits(0).json()["alpha"], 0.305227);
}
