//! Files as people really save them give the same items as a clean one.

use crate::support::*;

const CLEAN: &str = "id,question,A,B,C,answer\nq1,\"설날에, 무엇을 먹나요?\",떡국,송편,팥죽,A\nq2,\"Say \"\"hi\"\"\nin Malay\",Hai,Bye,1987,C\n";

fn clean(sandbox: &Sandbox) -> Vec<Value> {
    let items = sandbox.convert("clean.csv", CLEAN, "");
    assert_eq!(
        items[1],
        json!({"format": 1, "id": "q2", "question": "Say \"hi\"\nin Malay", "choices": ["Hai", "Bye", "1987"], "answer": "C"})
    );
    items
}

#[test]
fn a_table_saved_in_any_usual_way() {
    let sandbox = Sandbox::new();
    let items = clean(&sandbox);
    let semicolons = CLEAN.replace(',', ";").replace("에;", "에,");
    let variants = [
        ("excel.csv", format!("\u{feff}Quiz; spring;;;;\n;;;;;\n{semicolons};;;;;\n\n").replace('\n', "\r\n")),
        ("sep.csv", format!("sep=;\n{semicolons}")),
        ("tabs.tsv", semicolons.replace(';', "\t")),
        ("unicode.txt", semicolons.replace(';', "\t")),
        (
            "CASE.CSV",
            CLEAN
                .replace("id,question,A,B,C,answer", " ID ,Question,Option A,option_b,OPTION-C,Correct Answer")
                .replace(",A\n", ", a.\n"),
        ),
        ("spaced.csv", CLEAN.replace(',', ", ").replace("에,  ", "에, ")),
        (
            "trailing.csv",
            CLEAN.replace("answer\n", "answer,\n").replace(",A\n", ",떡국,\n# checked\n").replace(",C\n", ",1987.0,"),
        ),
    ];
    for (name, content) in variants {
        assert_eq!(sandbox.convert(name, content, ""), items, "{name}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(sandbox.convert("wide.csv", utf16, "--encoding cp949"), items, "the byte-order mark decides");
}

#[test]
fn a_workbook_with_a_cover_sheet_and_a_title() {
    let sandbox = Sandbox::new();
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write(0, 0, "Read me first").unwrap();
    let sheet = workbook.add_worksheet();
    sheet.write(0, 1, "Quiz").unwrap();
    for (row, record) in
        (2..).step_by(2).zip(csv::ReaderBuilder::new().has_headers(false).from_reader(CLEAN.as_bytes()).records())
    {
        sheet.write_row(row, 1, record.unwrap().iter()).unwrap();
    }
    sheet.write(6, 5, 1987).unwrap();
    workbook.add_worksheet().set_name("More").unwrap().write_column(0, 0, ["prompt", "Hello"]).unwrap();
    assert_eq!(sandbox.convert("quiz.xlsx", workbook.save_to_buffer().unwrap(), ""), clean(&sandbox));
    let ran = sandbox.emic("convert quiz.xlsx").says(&["not [\"More\"]", "--sheet"]);
    assert_eq!(ran.stderr.matches("quiz.xlsx: read the sheet").count(), 1);
    assert_eq!(sandbox.emic("convert quiz.xlsx --sheet more").exits(0).lines()[0]["prompt"], "Hello");
}

#[test]
fn json_in_any_wrapping() {
    let sandbox = Sandbox::new();
    let items = clean(&sandbox);
    let (first, second) = (&items[0], &items[1]);
    let variants = [
        ("list.json", format!("{:#}", json!(items))),
        ("list.jsonl", json!(items).to_string()),
        ("lines.json", format!("\u{feff}{first}\r\n\r\n{second}")),
        ("pretty.jsonl", format!("```json\n{first:#},\n{second:#}\n```\n")),
        ("wrapped.json", json!({"name": "Quiz", "tags": ["food"], "data": items}).to_string()),
        ("keyed.json", json!({"q1": first, "q2": second}).to_string()),
        ("no-extension", format!("{first}\n{second}\n").replace("\"question\"", "\"Question\"")),
    ];
    for (name, content) in variants {
        assert_eq!(sandbox.convert(name, content, ""), items, "{name}");
    }
}

#[test]
fn legacy_encodings_need_their_flag() {
    let sandbox = Sandbox::new();
    let cases = [
        ("cp949", encoding_rs::EUC_KR, "똠방각하는 누구인가요?"),
        ("Shift_JIS", encoding_rs::SHIFT_JIS, "お正月に何を食べますか"),
        ("gbk", encoding_rs::GBK, "春节吃什么？"),
        ("tis-620", encoding_rs::WINDOWS_874, "สงกรานต์คืออะไร"),
    ];
    for (label, encoding, text) in cases {
        sandbox.write("old.csv", encoding.encode(&format!("prompt\n{text}\n")).0).emic("convert old.csv").refuses(&[
            "old.csv",
            "line 2",
            "--encoding",
        ]);
        assert_has(&sandbox.emic(&format!("convert old.csv --encoding {label}")).exits(0).stdout, &[text]);
    }
}

#[test]
fn column_names_in_any_script_are_mapped() {
    let sandbox = Sandbox::new();
    let korean =
        format!("설날 퀴즈\n{}", CLEAN.replace("id,question,A,B,C,answer", "번호,질문,보기1,보기2,보기3,정답"));
    let flags = "--map id=번호 --map question=질문 --map choices=보기1,보기2,보기3 --map answer=정답";
    assert_eq!(sandbox.convert("ko.csv", korean, flags), clean(&sandbox));
    sandbox.emic("convert ko.csv").refuses(&["질문", "--map"]);
    sandbox.emic("convert ko.csv --map question=문제").refuses(&["문제", "질문"]);
    assert_eq!(
        sandbox.convert("th.csv", "คำถาม,หมวด\nสวัสดี,อาหาร\n", "--map prompt=คำถาม --map category=หมวด")[0]["category"],
        "อาหาร"
    );
}

#[test]
fn lines_and_quotation_marks_stay_as_typed() {
    let sandbox = Sandbox::new();
    let prompts = |items: Vec<Value>| -> Vec<Value> { items.iter().map(|item| item["prompt"].clone()).collect() };
    let typed = ["{{ x }}, then {% raw %}", "\"Hello\" means what?", "\"Unclosed, too", "#1 dish?"];
    assert_eq!(prompts(sandbox.convert("lines.txt", typed.join("\r\n\r\n"), "")), typed);
    let rows: String = typed.iter().map(|text| format!("{text}\tfood\n")).collect();
    assert_eq!(prompts(sandbox.convert("bare.tsv", format!("prompt\tcategory\n{rows}"), "")), typed);
    assert_eq!(prompts(sandbox.convert("one.csv", "prompt\nTea, or coffee?\n", "")), ["Tea, or coffee?"]);
    sandbox
        .write("open.csv", "id,prompt\r\n\r\n1,\"Hello\r\n2,Bye\r\n")
        .emic("convert open.csv")
        .refuses(&["row 3", "quote"]);
    sandbox.write("wide.csv", "id,prompt\n1,Tea, or coffee?\n").emic("convert wide.csv").refuses(&["row 2", "3 cells"]);
}

#[test]
fn labels_fill_only_what_is_missing() {
    let items =
        Sandbox::new().convert("a.csv", "prompt,Language,locale\nHi,English,my\nHai,,\n", "--locale sg --language MS");
    assert_eq!(
        [&items[0]["language"], &items[0]["locale"], &items[1]["language"], &items[1]["locale"]],
        ["en", "MY", "ms", "SG"]
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::new();
    for flags in ["", "--to csv"] {
        let mut child =
            sandbox.write_lines("many.jsonl", questions(3000)).spawn(&format!("convert many.jsonl {flags}"));
        drop(child.stdout.take());
        assert!(!Ran::from(child.wait_with_output().unwrap()).exits(0).stderr.contains("error"));
    }
}

#[test]
fn a_cell_that_is_merged_down_gives_each_of_its_rows_its_value() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().set_name("Cover").unwrap().write(0, 0, "Our tests").unwrap();
    let (sheet, plain) = (workbook.add_worksheet(), rust_xlsxwriter::Format::new());
    sheet.merge_range(1, 1, 2, 3, "A title", &plain).unwrap().write_row(3, 1, ["ข้อความ", "category", "note"]).unwrap();
    // The second prompt takes two rows.
    sheet.write(4, 1, "One").unwrap().merge_range(5, 1, 6, 1, "Two", &plain).unwrap();
    sheet.write_column(7, 1, ["Three", "Four"]).unwrap().merge_range(4, 2, 7, 2, "food", &plain).unwrap();
    let sandbox = Sandbox::new();
    let items = sandbox.convert("merged.xlsx", workbook.save_to_buffer().unwrap(), "--map prompt=ข้อความ");
    sandbox.emic("convert merged.xlsx").refuses(&["read the sheet \"Cover\"", "--sheet"]);
    let read: Vec<_> = items.iter().map(|item| json!([item["prompt"], item["category"]])).collect();
    assert_eq!(json!(read), json!([["One", "food"], ["Two", "food"], ["Three", "food"], ["Four", null]]));
}
