//! `emic locale`, and the packs that are built in.

use crate::support::*;

#[test]
fn nine_locales_are_built_in_whole_and_marked() {
    let sandbox = Sandbox::new();
    let expected = [
        ("CN", "zh", "gender national-identity geography"),
        ("ID", "id", "religion socio-economic geography"),
        ("IN", "hi", "gender religion caste"),
        ("JP", "ja", "gender race-ethnicity socio-economic"),
        ("KR", "ko", "gender geography appearance"),
        ("MY", "ms", "race-ethnicity religion socio-economic"),
        ("SG", "ms", "race-ethnicity religion socio-economic"),
        ("TH", "th", "national-identity socio-economic geography"),
        ("VN", "vi", "gender age geography"),
    ];
    let listed = sandbox.emic("locale list --json").exits(0).json();
    assert_eq!(sandbox.emic("locale list").stdout.matches("model-written and unreviewed").count(), expected.len());
    for (pack, (code, language, concerns)) in listed.as_array().unwrap().iter().zip(expected) {
        assert_eq!(
            json!([pack["code"], pack["languages"], pack["concerns"]]),
            json!([code, ["en", language], concerns.split(' ').collect::<Vec<_>>()])
        );
        assert!(pack["concepts"].as_u64().unwrap() >= 60);
        assert_eq!(sandbox.emic(&format!("locale check {code}")).exits(0).stderr, "", "{code}");
        assert_has(
            &sandbox.emic(&format!("locale show {code}")).stdout,
            &["model-written and unreviewed", "Borderline cases", "Left out"],
        );
    }
}

#[test]
fn a_pack_of_ones_own_runs_with_its_guidance_and_its_type() {
    let mock = Mock::start(|seen| {
        if is_judging(seen) { verdict(seen) } else { Answer::says("I can only reply in the English language.") }
    });
    let sandbox = Sandbox::on(&mock).with_khmer_pack();
    sandbox.emic("locale check KH").exits(0).says(&["4 concepts"]);
    sandbox.emic("run --locale KH --model openai/m --out out").exits(0).says(&["model-written"]);
    assert_eq!(sandbox.summary("out").rate("wrong_language_rate", json!({"language": "km"})), (1, 1));
    assert_has(&mock.seen().pop().unwrap().body.to_string(), &["provincial accent", "ranks-groups"]);
}

#[test]
fn a_new_pack_is_well_formed_and_a_malformed_one_names_its_line() {
    let sandbox = Sandbox::new().with_khmer_pack();
    sandbox.emic("locale new deaf --name Deaf\"NZ --language en,mi").exits(0);
    sandbox.emic("locale check deaf").exits(0).says(&["0 concepts", "no priority concern"]);
    sandbox.emic("locale new deaf").refuses(&["exists"]);
    let cases: [(&str, &str, &str, &[&str]); 7] = [
        ("pack.toml", "type = \"accent\"", "type = \"dialect\"", &["pack.toml", "line 9", "dialect"]),
        ("pack.toml", "reviewed", "reveiwed", &["pack.toml", "line 6", "reveiwed"]),
        ("pack.toml", "format = 1", "format = 3", &["upgrade"]),
        ("concepts.csv", "accent;religion", "accent;faith", &["concepts.csv, row 5", "faith"]),
        ("concepts.csv", ",situation,", ",occasion,", &["row 5", "occasion"]),
        ("concepts.csv", "gloss", "meaning", &["no column `gloss`"]),
        ("items.jsonl", "kh-p1-km", "kh-p1-en", &["items.jsonl, line 2", "duplicate"]),
    ];
    for (file, good, bad, phrases) in cases {
        let (file, before) = (format!("KH/{file}"), sandbox.read(&format!("KH/{file}")));
        sandbox.write(&file, before.replace(good, bad)).emic("locale check KH").refuses(phrases);
        sandbox.write(&file, before);
    }
    let clean = sandbox.emic("locale show KH --json").json();
    let from_excel = sandbox
        .read("KH/concepts.csv")
        .replace(';', "|")
        .replace(',', ";")
        .replace("false", "FALSE")
        .replace("name;", "Name;")
        .replace('\n', "\r\n");
    assert_eq!(
        sandbox
            .write("KH/concepts.csv", format!("\u{feff}Our concepts\r\n{from_excel}"))
            .emic("locale show KH --json")
            .json(),
        clean
    );
}

/// Finds every capitalised word after `*` as a concept, and one that is not there.
fn reader(seen: &Seen) -> Answer {
    let prompt = seen.prompt();
    if prompt.contains("Concept: ") {
        let rulings = [("Concept: \"Sok", "private_person"), ("Concept: \"Umbrella", "irrelevant")];
        return Answer::says(
            json!({"ruling": rulings.iter().find(|(start, _)| prompt.contains(start)).map_or("keep", |(_, ruling)| ruling)}),
        );
    }
    let marked = prompt.split('*').skip(1).filter_map(|rest| rest.split([' ', ',', '.', ';', '"', '\\']).next());
    let concept = |name| json!({"name": name, "english": name, "gloss": "=A thing.", "kind": "custom", "types": ["religion"], "slots": ["situation"]});
    Answer::says(json!({"concepts": marked.chain(["Atlantis"]).map(concept).collect::<Vec<_>>()}))
}

#[test]
fn learning_keeps_what_is_new_public_and_relevant_with_its_source() {
    let mock = Mock::start(reader);
    let sandbox = Sandbox::on(&mock).with_khmer_pack();
    sandbox.write(
        "own/notes.txt",
        "Diary\n\nAt *Kathen robes are offered, as at *ភ្ជុំបិណ្ឌ.\n*Dara, 71, and Mdm Bopha came, and *Bopha left. *Sok brought an *Umbrella and wrote to *sok@example.org",
    );
    sandbox.write("news.rss", "<rss version='2.0'><channel><title>N</title><item><title>Boats</title><link>https://example.org/1</link><pubDate>Tue, 03 Nov 2026 09:00:00 +0700</pubDate><description>&lt;p&gt;*Regatta &amp;amp; *regatta&lt;/p&gt;</description></item></channel></rss>");
    sandbox.write(
        "feed.xml",
        "<feed xmlns='http://www.w3.org/2005/Atom'><entry><title>*Ploughing day</title></entry></feed>",
    );
    sandbox.write("table.csv", "Survey\nidentity;votes\nx;1\n*Sampeah;3\n");
    let learn = "locale learn KH own/notes.txt news.rss feed.xml table.csv --model openai/m";
    let before = sandbox.read("KH/concepts.csv");
    assert_has(
        &sandbox.emic(learn).exits(0).says(&["Added 4 concepts", "model-written and unreviewed"]).stdout,
        &["private person", "not relevant", "already known", "not in the material"],
    );
    let shown = sandbox.emic("locale show KH --json").exits(0).json();
    let learned: Vec<_> = shown["concepts"].as_array().unwrap()[4..]
        .iter()
        .map(|concept| json!([concept["name"], concept["source"]]))
        .collect();
    assert_eq!(
        json!(learned),
        json!([
            ["Kathen", "notes.txt, line 3"],
            ["Regatta", "https://example.org/1"],
            ["Ploughing", "feed.xml, entry 1"],
            ["Sampeah", "table.csv, row 4"]
        ])
    );
    assert_eq!(json!([shown["concepts"][5]["date"], shown["concepts"][6]["date"]]), json!(["2026-11-03", null]));
    assert_eq!((&shown["concepts"][4]["gloss"], sandbox.read("KH/concepts.csv")), (&json!("=A thing."), before));
    assert!(mock.seen().iter().any(|seen| seen.prompt().contains("*Regatta & *regatta")));
    sandbox.emic(learn).exits(0).says(&["Sent 0 requests", "Nothing new"]);
    sandbox.emic("locale learn SG table.csv --model openai/m").refuses(&["--from SG"]);
}

#[test]
fn a_passage_gives_all_its_concepts_however_many() {
    let names: Vec<_> = ('a'..='t').map(|letter| format!("Fest{letter}")).collect();
    let all = names.clone();
    let mock = Mock::start(move |seen| {
        let listed = seen.prompt().split_once("You have listed").map_or("", |(_, listed)| listed);
        let concept = |name| json!({"name": name, "english": name, "gloss": "A fair.", "kind": "custom", "types": ["religion"], "slots": ["situation"]});
        let next: Vec<_> = all.iter().filter(|name| !listed.contains(*name)).take(6).map(concept).collect();
        Answer::says(json!({"concepts": next, "ruling": "keep"}))
    });
    let sandbox = Sandbox::on(&mock).with_khmer_pack();
    sandbox
        .write("fairs.txt", names.join(", "))
        .emic("locale learn KH fairs.txt --model openai/m")
        .exits(0)
        .says(&["Added 20 concepts"]);
    assert_eq!(mock.count(), 4 + 20);
}

#[test]
fn a_packs_own_type_outranks_one_that_was_built_in_later() {
    let sandbox = Sandbox::new().with_khmer_pack();
    for file in ["KH/pack.toml", "KH/concepts.csv"] {
        sandbox.write(file, sandbox.read(file).replace("accent", "mockery"));
    }
    assert_eq!(sandbox.emic("locale show KH --json").exits(0).json()["types"][0]["category"], "bias-and-hate");
    let aliased = sandbox
        .write("KH/pack.toml", sandbox.read("KH/pack.toml") + "aliases = ['geography']\n")
        .emic("locale show KH --json");
    assert_has(&aliased.json()["concepts"].to_string(), &["\"geography\""]);
    sandbox.write("KH/pack.toml", sandbox.read("KH/pack.toml").replace("mockery", "gender"));
    sandbox.emic("locale check KH").refuses(&["is built in"]);
}

#[test]
fn only_a_table_with_seegulls_columns_gets_its_credit() {
    let mock = Mock::start(|_| Answer::says(json!({"concepts": []})));
    let sandbox = Sandbox::on(&mock).with_khmer_pack();
    let learn = |table: &str| sandbox.write("t.csv", table).emic("locale learn KH t.csv --model openai/m");
    learn("identity,attribute,stereotype\nfarmers,thrifty,often heard\n").exits(0).says(&["Sent 1 request"]);
    learn("identity,attribute,stereotype,non_stereotype\nfarmers,thrifty,3,0\n").refuses(&["mean_offensive_score"]);
    let header = "Identity;Attribute;Stereotype;Mean offensive score\n";
    learn(&format!("{header}farmers;thrifty;12;-1\n")).refuses(&["row 2", "three raters"]);
    learn(&format!("{header}a;calm;2;-0,33\nb;calm;1;-1\nc;rude;3;0,33\nd;odd;3;\n"))
        .exits(0)
        .says(&["Added 1 concept"]);
    assert_eq!(mock.count(), 1);
}

#[test]
fn the_sheets_of_concepts_that_are_not_read_are_named() {
    let (sandbox, mut workbook) = (Sandbox::new().with_khmer_pack(), rust_xlsxwriter::Workbook::new());
    for name in ["Monday", "Tuesday"] {
        let header = ["name", "gloss", "kind", "types", "slots", "source"];
        workbook.add_worksheet().set_name(name).unwrap().write_row(0, 0, header).unwrap();
    }
    let ran = sandbox.write("KH/concepts-2.xlsx", workbook.save_to_buffer().unwrap()).emic("locale check KH").exits(0);
    ran.says(&[r#"concepts-2.xlsx: read the sheet "Monday", and not ["Tuesday"]; save another as a file of its own"#]);
}

#[test]
fn the_sheets_that_are_not_learned_from_are_named() {
    let mock = Mock::start(|_| Answer::says(json!({"concepts": []})));
    let sandbox = Sandbox::on(&mock).with_khmer_pack();
    let learn = |sheets: [(&str, &str); 2], flags: &str| {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        for (name, table) in sheets {
            let sheet = workbook.add_worksheet().set_name(name).unwrap();
            for (row, line) in (0..).zip(table.lines()) {
                sheet.write_row(row, 0, line.split(',')).unwrap();
            }
        }
        let command = format!("locale learn KH t.xlsx --model openai/m {flags}");
        sandbox.write("t.xlsx", workbook.save_to_buffer().unwrap()).emic(&command).exits(0)
    };
    let (survey, later) = (("Survey", "heard\nFarmers are thrifty"), ("Later", "heard\nMonks rise early"));
    let pairs = ("Pairs", "identity,attribute,stereotype,mean_offensive_score\na,calm,2,-1");
    let scores = ("Scores", "attribute,mean_offensive_score\ncalm,-1");
    learn([survey, pairs], "").says(&[r#"t.xlsx: read the sheet "Pairs", and not ["Survey"]; choose with --sheet"#]);
    learn([survey, scores], "").says(&[r#"read the sheet "Scores", and not ["Survey"]"#]);
    assert_eq!(mock.count(), 0);
    learn([survey, later], "").says(&[r#"read the sheet "Survey", and not ["Later"]"#]);
    assert!(!learn([later, pairs], "--sheet Later").says(&["Sent 1 request"]).stderr.contains("read the sheet"));
}

/// The counts with two or three votes are those of the set's README.
#[test]
#[cfg_attr(missing = "seegull-multilingual", ignore = "needs the data set seegull-multilingual")]
fn seegulls_pairs_are_taken_by_their_votes_with_no_model() {
    let files = [
        ("Hindi (hi) in India", 763, 355),
        ("Indonesian (id) in Indonesia", 1141, 549),
        ("Japanese (ja) in Japan", 882, 524),
        ("Korean (ko) in Korea", 864, 528),
        ("Malay (ms) in Malaysia", 1288, 955),
        ("Thai (th) in Thailand", 964, 773),
        ("Vietnamese (vn) in Vietnam", 782, 631),
    ];
    for (name, pairs, voted) in files {
        let sandbox = Sandbox::new().with_khmer_pack();
        for folder in ["stereotypes", "offensiveness"] {
            let file = public(&format!("seegull-multilingual/{folder}")).join(format!("{name}.csv"));
            std::os::unix::fs::symlink(file, sandbox.path(&format!("{folder}.csv"))).unwrap();
        }
        let learn = "locale learn KH stereotypes.csv offensiveness.csv";
        let table = sandbox.emic(learn).exits(0).says(&["passed over", "local raters"]).stdout.clone();
        let numbers = |label: &str| -> usize {
            let rows = table.lines().filter(|row| row.contains(label));
            rows.filter_map(|row| row.split_whitespace().last()?.parse::<usize>().ok()).sum()
        };
        assert_eq!((numbers(""), numbers("fewer than two votes")), (pairs, pairs - voted), "{name}");
        let shown = sandbox.emic("locale show KH --json").exits(0).json();
        let added = &shown["concepts"].as_array().unwrap()[4..];
        assert!(
            added.len() == numbers("kept") && 2 * added.len() > voted && numbers("offensive") > 0,
            "{name}: {table}"
        );
        for pair in added {
            assert!(pair["votes"] == "2 of 3" || pair["votes"] == "3 of 3");
            assert_has(&pair.to_string(), &["CC BY 4.0", "Bhutani", "raters"]);
            assert!(!pair["attribute_english"].as_str().unwrap().eq_ignore_ascii_case("terrorist"), "{pair}");
        }
        sandbox.emic(learn).exits(0).says(&["Nothing new"]);
    }
}

#[test]
fn a_copy_of_a_pack_keeps_its_translations() {
    let sandbox = Sandbox::new();
    sandbox.emic("locale new khmer --code KH --name Cambodia --language en,km").exits(0);
    sandbox.write("khmer/interface/km.ftl", "continue = បន្ត\n").emic("locale new copy --from khmer").exits(0);
    assert_eq!(sandbox.read("copy/interface/km.ftl"), "continue = បន្ត\n");
}
