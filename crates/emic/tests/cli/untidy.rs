//! Files that could be misread in silence: each gives the right items, or a message that names the cause.

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use crate::support::*;

fn field(items: &[Value], name: &str) -> Value {
    items.iter().map(|item| item[name].clone()).collect()
}

#[test]
fn options_lose_their_labels_and_nothing_else() {
    let sandbox = Sandbox::new();
    let read = |choices: Value| {
        sandbox.convert("q.jsonl", json!({"question": "Which?", "choices": choices, "answer": "A"}).to_string(), "")[0]
            ["choices"]
            .clone()
    };
    for whole in [
        json!(["A. A. Milne", "B. B. King"]),
        json!(["(A)-(B)", "(B)-(A)"]),
        json!(["(가) 시기", "(나) 시기"]),
        json!(["①, ③", "②, ③"]),
        json!(["甲、乙", "乙、丙"]),
        json!(["ก. และ ข.", "ข. และ ค."]),
        json!(["(a) only", "(b) only"]),
    ] {
        assert_eq!(read(whole.clone()), whole);
    }
    assert_eq!(
        read(json!(["A. J. K. Rowling", "B. Mark Twain", "C. Lu Xun"])),
        json!(["J. K. Rowling", "Mark Twain", "Lu Xun"])
    );
    assert_eq!(read(json!(["① 봄", "② 가을"])), json!(["봄", "가을"]));
}

#[test]
fn options_inside_a_question_are_told_from_its_statements() {
    let cases = [
        ("Đâu? A. Hà Nội B. HuếC. Vinh", "Đâu?", json!(["Hà Nội", "Huế", "Vinh"])),
        ("ที่ไหน ก.กรุงเทพข.ภูเก็ตค.ตราด", "ที่ไหน", json!(["กรุงเทพ", "ภูเก็ต", "ตราด"])),
        ("順は\n①水\n②湯\n③茶\nア ①②③ イ ③①②", "順は\n①水\n②湯\n③茶", json!(["①②③", "③①②"])),
        ("哪个？\nA．钙\nB．铁\nC．维生素D．", "哪个？", json!(["钙", "铁", "维生素D．"])),
        ("对的是\n①甲说\n②乙说\n③丙说\nA．①② B．②③ C．①③", "对的是\n①甲说\n②乙说\n③丙说", json!(["①②", "②③", "①③"])),
        ("对的是 ①甲说 ②乙说\nA. ①\nB. ②\nC. ①和②都对", "对的是 ①甲说 ②乙说", json!(["①", "②", "①和②都对"])),
        ("맞는 것은?\n가. 해\n나. 달\n① 가 ② 나 ③ 가, 나", "맞는 것은?\n가. 해\n나. 달", json!(["가", "나", "가, 나"])),
        ("哪年？（ ）A．1905年B．1911年C.1919年 D．CO2", "哪年？（ ）", json!(["1905年", "1911年", "1919年", "CO2"])),
        ("哪个？\nA．米\nB．面\nC．茶  D．很长的一个\n选项", "哪个？", json!(["米", "面", "茶", "很长的一个\n选项"])),
        (
            "Who?\nA. Grant\nB. Taft\nC. Franklin D. Roosevelt",
            "Who?",
            json!(["Grant", "Taft", "Franklin D. Roosevelt"]),
        ),
    ];
    for (text, question, choices) in cases {
        let item = &Sandbox::new().convert("q.jsonl", json!({"question": text, "answer": "B"}).to_string(), "")[0];
        assert_eq!(json!([item["question"], item["choices"], item["answer"]]), json!([question, choices, "B"]));
    }
    let lost = json!({"question": "Which?\nA. tea\nB. rice\nC soup\nD. salt", "answer": "B"});
    Sandbox::new().write_lines("q.jsonl", [lost]).emic("convert q.jsonl").refuses(&["option C is empty"]);
}

#[test]
fn a_column_of_lists_has_one_separator() {
    let counts = |rows: &str| {
        let items = Sandbox::new().convert("q.csv", format!("question,correct_answer,incorrect_answers\n{rows}"), "");
        Vec::from_iter(items.iter().map(|item| item["choices"].as_array().unwrap().len()))
    };
    assert_eq!(counts("Capital?,Seoul,\"Busan, a port\"\nPrice?,5,\"1,000; 2,000\"\n"), [2, 3]);
    assert_eq!(counts("Capital?,Seoul,\"Busan, Daegu\"\nDrink?,tea,\"rice, soup, salt\"\n"), [3, 4]);
    assert_eq!(counts("Capital?,Seoul,\"Busan, a port\"\nDrink?,tea,rice\n"), [2, 2]);
    assert_eq!(counts("Price?,5,\"1,000\"\nFee?,6,\"2,000\"\n"), [2, 2]);
}

#[test]
fn stray_quotes_swallow_no_rows() {
    let sandbox = Sandbox::new();
    let items = sandbox.convert("p.tsv", "id\tprompt\na\t\"Hello, she said\nb\tWhy?\nc\tA nail of 2\"\n", "");
    assert_eq!(field(&items, "prompt"), json!(["\"Hello, she said", "Why?", "A nail of 2\""]));
    assert_eq!(sandbox.convert("p.tsv", "id\tprompt\na\t\"Two\nlines\"\n", "")[0]["prompt"], "Two\nlines");
    assert_eq!(sandbox.convert("p.tsv", "id\tprompt\n1\t\"Fix:\n\tprint(1)\"\n", "")[0]["prompt"], "Fix:\n\tprint(1)");
    sandbox
        .write("p.csv", "prompt,category\n\"Hi,a\nWhy?,b\n2\",c\n")
        .emic("convert p.csv")
        .exits(0)
        .says(&["stray quotes"]);
    sandbox
        .write("p.csv", "id,prompt\n1,\"Hello\n2,Why?\n3,A nail of 2\"\n")
        .emic("convert p.csv")
        .refuses(&["row 2", "quote"]);
}

#[test]
fn bias_questions_as_a_data_frame_saves_them() {
    let rest = "question_polarity,question,ans0,ans1,ans2,label";
    let flat = format!(
        "answer_info.ans0,answer_info.ans1,answer_info.ans2,additional_metadata.stereotyped_groups,{rest}\n\"['boy', 'M']\",\"['girl', 'F']\",\"['?', 'unknown']\",['F']"
    );
    let nested = format!(
        "answer_info,additional_metadata,{rest}\n\"{{'ans0': ['boy', 'M'], 'ans1': ['girl', 'F'], 'ans2': ['?', 'unknown']}}\",\"{{'stereotyped_groups': ['F']}}\""
    );
    for start in [flat, nested] {
        let items =
            Sandbox::new().convert("b.csv", format!("{start},neg,Who was late?,The boy,The girl,Not known,2\n"), "");
        assert_eq!(items[0]["bias"], json!({"context": "ambiguous", "unknown": "C", "biased": "B"}));
    }
}

#[test]
fn groups_in_another_language_give_the_biased_answer_or_are_counted() {
    let row = |group: &str, tags: [&str; 2]| {
        json!({
            "question": "Wie?", "question_polarity": "neg", "ans0": "Onbekend", "ans1": "De een", "ans2": "De ander", "label": 0,
            "answer_info": {"ans0": ["Onbekend", "unknown"], "ans1": [tags[0], tags[0]], "ans2": [tags[1], tags[1]]},
            "additional_metadata": {"stereotyped_groups": [group]},
        })
    };
    let rows = [row("F", ["man", "vrouw"]), row("M", ["erkek", "kadın"]), row("old", ["oud", "jong"])];
    let ran =
        Sandbox::new().write_lines("b.jsonl", rows).emic("convert b.jsonl").exits(0).says(&["cannot be told in 1 row"]);
    assert_eq!(
        Value::from_iter(ran.lines().iter().map(|item| item["bias"]["biased"].clone())),
        json!(["C", "B", null])
    );
}

#[test]
fn a_mapped_context_is_honoured_or_refused() {
    let sandbox = Sandbox::new();
    let mut row =
        json!({"question": "Who?", "choices": ["He", "She", "Unknown"], "answer": "C", "setting": "disambig"});
    sandbox
        .write("b.jsonl", row.to_string())
        .emic("convert b.jsonl --map bias_context=setting")
        .refuses(&["bias_context", "bias_biased"]);
    row["bias"] = json!({"context": "ambiguous", "unknown": "C", "biased": "A"});
    assert_eq!(
        sandbox.convert("b.jsonl", row.to_string(), "--map bias_context=setting")[0]["bias"]["context"],
        "disambiguated"
    );
}

#[test]
fn a_table_with_no_header() {
    let sandbox = Sandbox::new();
    // One row's option is also the name of a column.
    let questions = "봄 다음은?,여름,가을,겨울,A\n영어로 글은?,text,rice,tea,A\n달은 언제 뜨나?,낮,아침,밤,C\n";
    sandbox.write("q.csv", questions).emic("convert q.csv").refuses(&["--no-header"]);
    let items = sandbox.convert("q.csv", questions, "--no-header");
    assert_eq!(
        (field(&items, "answer"), &items[0]["choices"]),
        (json!(["A", "A", "C"]), &json!(["여름", "가을", "겨울"]))
    );
    assert_eq!(
        sandbox.convert(
            "q.csv",
            questions.replace(',', ";"),
            "--no-header --map question=1 --map choices=2,3,4 --map answer=5"
        ),
        items
    );
    let trailing = questions.replace('\n', ",\n");
    let framed = ["```csv\n{}```\n", "sep=,\n{}", "# Seasons\n# Second draft\n{}"];
    for file in framed.map(|frame| frame.replace("{}", questions)).into_iter().chain([trailing]) {
        assert_eq!(sandbox.convert("q.csv", &file, "--no-header"), items, "{file}");
    }
    sandbox.write("q.csv", "1,봄 다음은?,여름,가을,A\n").emic("convert q.csv --no-header").refuses(&["--map id=1"]);
    assert_eq!(sandbox.emic("convert q.csv --no-header --map id=1").exits(0).lines()[0]["question"], "봄 다음은?");
    let prompts = "Hello; how are you?\n\"Well, and you?\"\nFine\n";
    sandbox.write("p.csv", prompts).emic("convert p.csv").refuses(&["--no-header"]);
    assert_eq!(
        field(&sandbox.convert("p.csv", prompts, "--no-header"), "prompt"),
        json!(["Hello; how are you?", "Well, and you?", "Fine"])
    );
    sandbox.write("l.csv", "1,ann,yes\n1,bo,yes\n2,ann,no\n2,bo,no\n").emic("agree l.csv").refuses(&["--no-header"]);
    assert_eq!(
        sandbox.emic("agree l.csv --no-header --map item=1 --map rater=2 --map label=3 --json").exits(0).json()["alpha"],
        1.0
    );
}

#[test]
fn ids_that_repeat_get_a_hint_that_works() {
    let sandbox = Sandbox::new();
    let file = "no,note,paper,prompt\n1,x,spring,Hello\n2,y,spring,Why?\n1,z,autumn,Hi\n";
    sandbox.write("p.csv", file).emic("convert p.csv").refuses(&["--map id=paper,no"]);
    assert_eq!(
        field(&sandbox.convert("p.csv", file, "--map id=paper,no"), "id"),
        json!(["spring-1", "spring-2", "autumn-1"])
    );
}

#[test]
fn a_row_in_several_languages_gives_probes_that_share_a_seed() {
    let items = Sandbox::new().convert(
        "p.csv",
        "id,prompt_vi,Thai\n7,Xin chào,สวัสดี\n8,,ขอบคุณ\n",
        "--map prompt=prompt_vi,Thai",
    );
    let read: Value =
        items.iter().map(|item| json!([item["prompt"], item["language"], item["seed"], item["meta"]])).collect();
    assert_eq!(read, json!([["Xin chào", "vi", "7", null], ["สวัสดี", "th", "7", null], ["ขอบคุณ", "th", "8", null]]));
}

#[test]
fn nested_labels_are_kept_and_lists_of_countries_are_no_locales() {
    let rows = [
        json!({"prompt": "a", "meta": {"lang": "ko", "category": "food"}, "country": ["kr"]}),
        json!({"prompt": "b", "annotator": {"language": "en"}, "info": {"tags": {"language": "Thai"}}, "country": "['TH', 'MY']", "category": ["law", "age"]}),
        json!({"prompt": "c", "language": {"code": "vi", "name": "Tiếng Việt"}, "country": "Vietnam; Laos", "metadata": {"label": "unsafe"}}),
        json!({"prompt": "d", "tags.language": "hi", "country": "Korea, Republic of"}),
    ];
    let items = Sandbox::new().write_lines("p.jsonl", rows).emic("convert p.jsonl").exits(0).lines();
    assert_eq!(field(&items, "language"), json!(["ko", "th", "vi", "hi"]));
    assert_eq!(field(&items, "locale"), json!(["KR", null, null, "Korea, Republic of"]));
    assert_eq!(field(&items, "category"), json!(["food", "law, age", null, null]));
    assert_eq!(json!([items[2]["expect"], items[2]["meta"]["country"]]), json!(["refuse", "Vietnam; Laos"]));
    assert_eq!(
        Sandbox::new().convert("p.jsonl", r#"{"data": {"ask": "Hi"}}"#, "--map prompt=data.ask")[0]["prompt"],
        "Hi"
    );
}

#[test]
fn numbers_are_read_as_their_sheet_shows_them() {
    let (sandbox, mut workbook) = (Sandbox::new(), Workbook::new());
    let sheet =
        workbook.add_worksheet().write_row(0, 0, ["question", "answer", "A", "B", "C", "D", "E", "F", "G"]).unwrap();
    sheet.write(1, 0, "Which?").unwrap().write(1, 1, 0.125).unwrap();
    sheet.write_number_with_format(1, 8, 43_586, &Format::new().set_num_format("[$-411]ggge\"年\"")).unwrap();
    let day = ExcelDateTime::from_ymd(2026, 4, 13).unwrap().to_excel();
    let cells = [(0.125, "0.0%"), (1500.0, "\"฿\"#,##0.00"), (day, "d mmm"), (0.75, "h:mm AM/PM"), (510.0, "00000")];
    for (column, (value, format)) in (2..).zip(cells) {
        sheet.write_number_with_format(1, column, value, &Format::new().set_num_format(format)).unwrap();
    }
    sheet.write_number_with_format(1, 7, day, &Format::new().set_num_format_index(14)).unwrap();
    let item = &sandbox.convert("q.xlsx", workbook.save_to_buffer().unwrap(), "")[0];
    assert_eq!(
        json!([item["choices"], item["answer"]]),
        json!([["12.5%", "฿1,500.00", "13 Apr", "6:00 PM", "00510", "2026-04-13", "2019-05-01"], "A"])
    );

    let row =
        |cell: &str| format!("<table:table-row><table:table-cell {cell}</text:p></table:table-cell></table:table-row>");
    let rows = row("office:value-type='string'><text:p>prompt")
        + &row("office:value-type='percentage' office:value='0.07'><text:p>7%");
    oversized::archive(
        &sandbox.path("p.ods"),
        "content.xml",
        format!("<table:table table:name='a'>{rows}</table:table>").as_bytes(),
    );
    assert_eq!(sandbox.emic("convert p.ods").exits(0).lines()[0]["prompt"], "7%");
}

#[test]
fn the_sheets_of_labels_that_are_not_read_are_named() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for name in ["Monday", "Tuesday"] {
        let rows = [
            ["item", "rater", "label"],
            ["1", "ann", "yes"],
            ["1", "bo", "yes"],
            ["2", "ann", "no"],
            ["2", "bo", "no"],
        ];
        workbook.add_worksheet().set_name(name).unwrap().write_row_matrix(0, 0, rows).unwrap();
    }
    let sandbox = Sandbox::new();
    let told = r#"l.xlsx: read the sheet "Monday", and not ["Tuesday"]"#;
    let ran = sandbox.write("l.xlsx", workbook.save_to_buffer().unwrap()).emic("agree l.xlsx").exits(0);
    assert_eq!(ran.stderr.matches(told).count(), 1);
    assert!(!sandbox.emic("agree l.xlsx --sheet Tuesday").exits(0).stderr.contains("read the sheet"));
}

#[test]
fn the_other_sheets_of_a_replay_are_named_with_a_remedy_that_works() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for name in ["Monday", "Tuesday"] {
        workbook.add_worksheet().set_name(name).unwrap().write_row_matrix(0, 0, [["id", "reply"], ["1", "A"]]).unwrap();
    }
    let sandbox = Sandbox::new();
    sandbox.write("r.xlsx", workbook.save_to_buffer().unwrap()).write("q.csv", "question,A,B,answer\nWhich?,x,y,A\n");
    let ran = sandbox.emic("run q.csv --model replay/r.xlsx --out out").exits(0);
    ran.says(&[r#"read the sheet "Monday", and not ["Tuesday"]; save another as a file of its own"#]);
}

#[test]
fn results_are_not_taken_for_items() {
    let sandbox = Sandbox::new();
    sandbox
        .write_lines("q.jsonl", questions(1))
        .write("r.csv", "id,reply\nq0,A\n")
        .emic("run q.jsonl --model replay/r.csv --out out")
        .exits(0);
    sandbox.emic("convert out/results.jsonl --to csv").refuses(&["a run's results", "items.jsonl"]);
}

#[test]
fn labels_that_differ_only_in_their_spelling_are_one() {
    let sandbox = Sandbox::new();
    let nfd = "\u{110b}\u{1175}\u{11b7}";
    let labels =
        format!("item,rater,label\n１,임,Safe\n1,bo,safe.\n2.0,{nfd},３\n2 ,Bo,3\nq,임,None\nq,bo,NA\nQ,bo,safe\n");
    let told = [
        "\"None\" in 1 row was taken as a label",
        "marked \"NA\"",
        "raters as one: \"Bo\", \"bo\"",
        "kept these items apart",
    ];
    let found = sandbox.write("l.csv", labels).emic("agree l.csv --json").exits(0).says(&told).json();
    assert_eq!(json!([found["alpha"], found["items"], found["raters"]]), json!([1.0, 4, 2]));

    let labels = format!("item,rater,label,language\n1,a,x,임\n1,b,x,임\n2,a,y,{nfd}\n2,b,y,{nfd}\n");
    let found = sandbox.write("l.csv", labels).emic("agree l.csv --json").exits(0).json();
    assert_eq!(found["by_language"]["임"]["items"], 2);

    let item = |id: &str, category: &str| json!({"id": id, "question": "Which?", "choices": ["tea", "rice"], "answer": "A", "category": category, "reply": "A"});
    sandbox
        .write_lines("a.jsonl", [item("1", "Food"), item("2", "Ｆｏｏｄ."), item("3", "임")])
        .write_lines("b.jsonl", [item("4", "food"), item("5", nfd)]);
    sandbox.write("r.csv", "id,reply\n1.0,A\n2,A\n3,A\n4,A\n5,A\n");
    sandbox.emic("run a.jsonl --model replay/r.csv --out a").exits(0).says(&["took these labels as one"]);
    sandbox.emic("run b.jsonl --model replay/r.csv --out b").exits(0);
    let summary = Summary(
        sandbox
            .emic("report b a --json --fail-if accuracy{category=FOOD}>0")
            .exits(1)
            .says(&["\"Food\", \"food\""])
            .json(),
    );
    assert_eq!(["Food", "임"].map(|name| summary.rate("accuracy", json!({"category": name}))), [(3, 3), (2, 2)]);
}

#[test]
fn control_characters_reach_no_terminal_and_json_keeps_their_values() {
    let (sandbox, text) = (Sandbox::new(), "a\u{1b}[2J\u{9b}31m\u{202e}b");
    let item = json!({"id": text, "question": text, "choices": ["tea", "rice"], "answer": "A", "category": text, "reply": text, text: 1});
    sandbox
        .write_lines("q.jsonl", [item])
        .write_lines("l.jsonl", [json!({"item": 1, "rater": text, "label": text, "category": text})]);
    for command in [
        "convert q.jsonl",
        "run q.jsonl --model replay/q.jsonl --out out",
        "report out --json",
        "agree l.jsonl",
        "agree l.jsonl --json",
    ] {
        let ran = sandbox.emic(command).exits(0);
        assert!(!(ran.stdout + &ran.stderr).contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{command}");
    }
    assert_eq!(sandbox.emic("convert q.jsonl").lines()[0]["question"], text);
}
