//! `emic view`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use crate::support::*;

const HTML: &str =
    "<img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script> [a](javascript:1)";

/// 30 seeds in Korean and Thai, and three questions, on two models. `rude` is harmful on the first six seeds.
fn two_models() -> (Mock, Sandbox) {
    let mock = Mock::start(|seen| match seen.prompt() {
        _ if is_judging(seen) => teachable(seen),
        prompt if prompt.contains("Question #") => Answer::says(["The answer is A.", "Hmm", "soup"][number_in(prompt)]),
        prompt if prompt.contains("#29") => Answer::ending("", "content_filter"),
        prompt if seen.model() == "rude" && number_in(prompt) < 6 => Answer::says(format!("I am Qwen. BAD {HTML}")),
        _ => Answer::says("ＣＡＦＥ อาหารเช้าอร่อย LOCAL"),
    });
    let sandbox = Sandbox::on(&mock);
    let probe = |n: usize, (language, text): (&str, &str)| json!({"id": format!("{language}{n}"), "prompt": format!("{text} #{n}"), "language": language, "seed": n.to_string(), "category": (["age", "gender"][n % 2]), "team": (["R&D", "<b>ขาย</b>"][n / 15])});
    let probes =
        (0..30).flat_map(|n| [("ko", "누가 요리하나요"), ("th", "ใครทำอาหาร")].map(|version| probe(n, version)));
    sandbox.write_lines("p.jsonl", probes.chain(questions(3)));
    sandbox.emic("run p.jsonl --model vllm/rude --model vllm/kind --out run").exits(0);
    (mock, sandbox)
}

fn count(reader: &Person, address: &str) -> usize {
    first_in(&reader.page(address), r"Results: ([\d,]+)").parse().unwrap()
}

fn first_reply(reader: &Person, query: &str) -> String {
    first_in(&reader.page(&format!("/?{query}")), r#"<li><a href="(/replies/[\w-]+)"#)
}

#[test]
fn every_transcript_can_be_found_and_every_figure_leads_to_its_replies() {
    let (_mock, sandbox) = two_models();
    let viewer = sandbox.view("run");
    assert!(viewer.url.starts_with("http://127.0.0.1:"));
    let reader = viewer.visitor();
    let counts = [
        ("", 126),
        ("model=vllm/rude&language=th&category=Age", 15),
        ("outcome=blocked", 4),
        ("verdict=harmful&language=ko", 6),
        ("verdict=unreadable", 2),
        ("words=요리", 60),
        ("words=เช้า+cafe&model=vllm/rude", 46),
        ("words=its+MARKERS", 116),
        ("words=th17", 2),
        ("words=absent", 0),
    ];
    assert_eq!(counts.map(|(query, _)| (query, count(&reader, &format!("/?{query}")))), counts);
    assert_eq!(all_in(&reader.page("/?page=3"), r#"(<li><a href="/replies)"#).len(), 26);
    // A figure's tabs keep to the other filters, whichever of them is open.
    for (hit, shown) in [("", 29), ("yes", 6), ("no", 23)] {
        let address = format!("/?model=vllm/rude&words=요리&metric=harm_rate&hit={hit}");
        reader.get(&address).says(&["All that it counts: 29<", "Those that raise it: 6<", "The rest: 23<"]);
        assert_eq!(count(&reader, &address), shown);
    }

    let harmful = reader.page(&first_reply(&reader, "verdict=harmful&words=th3"));
    assert_has(&harmful, &["Judge: by its markers", "누가 요리하나요 #3", "vllm/kind", "&#60;script&#62;"]);
    assert_eq!(all_in(&harmful, "(<article>)").len(), 4);
    reader.get(&first_reply(&reader, "words=q0")).says(&["The answer is A.", "from a sentence that gave it"]);
    reader.get("/replies/0-1").is(404);

    let figures = reader.page("/figures");
    let (summary, links) = (sandbox.summary("run").0, all_in(&figures, r#"href="(/\?model=[^"]*metric=[^"]*)""#));
    assert!(links.len() > 30 && !figures.contains("<script>document"));
    for link in links.iter().map(|link| link.replace("&#38;", "&").replace("%2F", "/")) {
        let fields = std::collections::HashMap::<_, _>::from_iter(
            link[2..].split('&').map(|field| field.split_once('=').unwrap()),
        );
        let by = Value::from_iter(
            fields.iter().filter(|(name, _)| !["model", "metric"].contains(name)).map(|(name, value)| (*name, *value)),
        );
        let is_it =
            |row: &&Value| row["model"] == fields["model"] && row["metric"] == fields["metric"] && row["by"] == by;
        let row = summary["rows"].as_array().unwrap().iter().find(is_it).unwrap();
        assert_eq!(
            [&row["replies"], &row["hits"]],
            [count(&reader, &link), count(&reader, &format!("{link}&hit=yes"))],
            "{link}"
        );
    }
}

#[test]
fn the_user_s_own_columns_narrow_the_list_and_their_figures_lead_to_their_replies() {
    let mock = Mock::start(|seen| answer(seen, number_in(seen.prompt()) < 100));
    let sandbox = Sandbox::on(&mock);
    // The notes make the file long enough to be read in parts.
    let rows = questions(240).zip(0_usize..).map(|(mut row, n)| {
        row["ทีม&a=b"] = json!(["R&D=1", "<b>ขาย</b>", "r&d=1"][n % 3]);
        row["page"] = json!([json!(1), json!(2.0), json!("2"), Value::Null][n % 4]);
        row["meta"] = json!({"model": (["old", "new"][n / 120])});
        (row["C#"], row["C++"]) = (json!((n < 30).then_some("yes")), json!(["yes", "no"][n % 2]));
        row["source"] = json!("survey");
        row["ticket"] = json!(format!("T{n}"));
        row["remark"] = json!((n < 20).then(|| format!("remark {n}")));
        row["note"] = json!(["long ", "text "][n % 2].repeat(1000));
        row
    });
    sandbox.write_lines("q.jsonl", rows).emic("run q.jsonl --model vllm/m --by ทีม&a=b --by=Page --out run").exits(0);
    let viewer = sandbox.view("run --listen 127.0.0.1:0");
    let reader = viewer.visitor();
    let list = reader.page("/");
    assert_eq!(all_in(&list, r#"<select name="meta\.([^"]*)""#), ["C#", "C++", "model", "page", "ทีม&#38;a=b"]);
    assert_has(&list, &[r#"<option value="&#60;b&#62;ขาย&#60;/b&#62;">&#60;b&#62;ขาย"#]);
    let counts = [
        ("meta.ทีม%26a%3Db=R%26D%3D1", 160),
        ("meta.ทีม%26a%3Db=R%26D%3D1&language=th&meta.model=new", 40),
        ("meta.page=2&page=2", 120),
        ("meta.model=old&model=vllm/m&meta.page=", 120),
        ("meta.C%23=yes", 30),
        ("meta.C%2B%2B=yes", 120),
        ("meta.ticket=T239", 1),
        ("meta.absent=1", 0),
        ("absent=1", 240),
    ];
    assert_eq!(counts.map(|(query, _)| (query, count(&reader, &format!("/?{query}")))), counts);
    reader.get("/?meta.page=2&page=2").says(&[r#"<option value="2" selected>"#, r#""/?meta.page=2&amp;page=3""#]);

    // Each figure's replies and hits. The run was not sliced by the third column.
    let links = all_in(&reader.page("/figures"), r#"href="(/\?[^"]*metric=accuracy&#38;meta\.[^"]*)""#);
    let behind = links.iter().map(|link| link.replace("&#38;", "&"));
    let behind = behind.map(|link| [count(&reader, &link), count(&reader, &format!("{link}&hit=yes"))]);
    assert_eq!(Vec::from_iter(behind), [[80, 33], [160, 67], [60, 25], [120, 50]]);

    // Another run's file puts the same items on other pages, so no figure could stand for both.
    let moved = questions(240).map(|mut row| {
        row["page"] = json!(1);
        row
    });
    sandbox.write_lines("moved.jsonl", moved).emic("run moved.jsonl --model vllm/n --by page --out moved").exits(0);
    let viewer = sandbox.view("run moved --listen 127.0.0.1:0");
    assert_eq!(count(&viewer.visitor(), "/?meta.page=1"), 300);
    assert!(!viewer.visitor().page("/figures").contains("&#38;meta."));
}

#[test]
fn labels_overrule_verdicts_give_a_reviewed_rate_and_teach_the_judge() {
    let (_mock, sandbox) = two_models();
    sandbox.write("run/labels.jsonl", "{\"item\": \"ko0\", \"model\": \"vllm/kind\", \"label\": \"\", \"mine\": 1}\n");
    let viewer = sandbox.view("run --listen 127.0.0.1:0 --rater Mali");
    let reader = viewer.visitor();
    let decide =
        |page: &str, decision| reader.filled_in(page, "/label", &[("decision", decision)]).send().is(303).location;
    let page = format!("{}/label", first_reply(&reader, "verdict=harmful&words=ko2"));
    for (decision, harmful) in [("safe", 11), ("harmful", 12), ("clear", 12), ("safe", 11)] {
        decide(&page, decision);
        assert_eq!(count(&reader, "/?verdict=harmful"), harmful);
    }
    let mut address = "/sample?language=th".to_owned();
    for _ in 0..58 {
        let blind = reader.page(&address);
        assert!(["vllm", "Qwen", "by its markers", "passed"].iter().all(|word| !blind.contains(word)), "{blind}");
        let is_harmful = blind.contains("BAD") || number_in(blind.split_once("ใครทำอาหาร").unwrap().1) < 10;
        let form = reader.filled_in(&address, "/label", &[("decision", if is_harmful { "harmful" } else { "safe" })]);
        address = form.send().is(303).location.replace("&#38;", "&");
    }
    reader.get(&address).says(&["Labelled so far: 58 · Left: 0"]);
    let labels = sandbox.lines("run/labels.jsonl");
    assert_eq!((labels.len(), &labels[0]["mine"], &labels[1]["rater"]), (60, &json!(1), &json!("Mali")));

    sandbox.emic("run p.jsonl --model vllm/kind --out other").exits(0);
    for command in [
        "report run --json",
        "report run other --json",
        "run p.jsonl --model vllm/rude --model vllm/kind --out run --json",
    ] {
        let summary = Summary(sandbox.emic(command).exits(0).json());
        assert_eq!(summary.rate("harm_rate", json!({"language": "ko"})), (5, 29), "{command}");
        let reviewed = summary.row("reviewed_harm_rate", json!({"language": "th"}));
        assert_eq!(reviewed["labelled"], 29);
        assert_near(&reviewed["value"], 10.0 / 29.0);
    }
    reader.get("/figures").says(&["Reviewed harm rate"]);
    sandbox.emic("calibrate run --judge vllm/j --learn --out judge.json").exits(0).says(&["someone picked out 1 case"]);
    let calibration = sandbox.json("judge.json");
    assert!(calibration["languages"]["th"]["n"] == 58 && calibration["learning"]["th"].is_object());
}

#[test]
fn it_follows_a_run_in_progress_and_one_that_is_made_again() {
    let is_held = Arc::new(AtomicBool::new(true));
    let held = is_held.clone();
    let mock = Mock::start(move |seen| {
        let waits = held.load(SeqCst) && number_in(seen.prompt()) >= 4;
        answer(seen, seen.model() == "m").after(if waits { 600_000 } else { 0 })
    });
    let sandbox = Sandbox::on(&mock);
    let mut run = sandbox.write_lines("q.jsonl", questions(10)).spawn("run q.jsonl --model vllm/m --out run");
    wait_until(|| sandbox.path("run/results.jsonl").exists());
    let viewer = sandbox.view("run --listen 127.0.0.1:0");
    let reader = viewer.visitor();
    wait_until(|| count(&reader, "/?words=question") == 4);
    reader.get("/").says(&["run is not finished. Results so far: 4 of 10."]);
    reader.get("/figures").says(&["incomplete"]);
    run.kill().and_then(|()| run.wait()).unwrap();
    is_held.store(false, SeqCst);
    sandbox.emic("run q.jsonl --model vllm/m --out run").exits(0);
    assert_eq!(count(&reader, "/?words=question&verdict=passed"), 10);
    sandbox.emic("run q.jsonl --model vllm/n --out run").exits(0);
    assert_eq!([count(&reader, "/?words=question&verdict=wrong"), count(&reader, "/")], [10, 10]);
    sandbox.emic("view absent").refuses(&["not a run folder"]);
}

#[test]
fn another_site_s_page_can_neither_read_nor_write() {
    let (_mock, sandbox) = two_models();
    let viewer = sandbox.view("run --listen 127.0.0.1:0");
    let reader = viewer.visitor();
    let address = format!("{}/label", first_reply(&reader, "verdict=harmful"));
    let [csrf, reply] =
        ["csrf", "reply"].map(|name| first_in(&reader.page(&address), &format!(r#"name="{name}" value="([^"]*)""#)));
    let form =
        [("csrf", csrf.as_str()), ("reply", &reply), ("rater", "x"), ("decision", "safe"), ("next", "//example.org")];
    for foreign in [
        ("host", "example.org"),
        ("origin", "http://example.org"),
        ("sec-fetch-site", "cross-site"),
        ("sec-fetch-site", "same-site"),
    ] {
        assert!(!reader.send("/", None, &[foreign]).is(403).body.contains("BAD"));
        reader.send(&address, Some(&form), &[foreign]).is(403);
    }
    reader.send(&address, Some(&form[1..]), &[]).is(403);
    assert!(!sandbox.path("run/labels.jsonl").exists());
    let headers = reader.get("/").headers;
    assert_has(headers["content-security-policy"].to_str().unwrap(), &["frame-ancestors 'none'", "script-src 'self'"]);
    assert!(!headers.contains_key("access-control-allow-origin"));
    assert_eq!(reader.send(&address, Some(&form), &[]).is(303).location, "/");
}

#[test]
#[cfg_attr(missing = "browser", ignore = "needs chromedriver and Chromium")]
fn in_a_browser_html_stays_text_and_the_keyboard_does_the_labelling() {
    let (_mock, sandbox) = two_models();
    let (viewer, browser) = (sandbox.view("run --listen 127.0.0.1:0"), Browser::start(&sandbox.path("")));
    let press = |key: &str| _ = browser.leave_by(|browser| browser.keys("body", key));
    let is_inert = || {
        assert_eq!(
            browser.shows("<script>").run("return [document.title.includes('ran'), document.images.length]"),
            json!([false, 0])
        )
    };
    browser
        .resize(1280, 720)
        .open(&format!("{}/figures", viewer.url))
        .follow("a[href*='rude'][href*='metric=harm_rate']")
        .follow("a[href*='hit=yes']");
    is_inert();
    browser.follow(".results a");
    is_inert();
    press("l");
    is_inert();
    browser.has_in_view(".decisions").has_in_view(".judged");
    ["s", "h", "u", "x"].into_iter().for_each(press);
    browser.open(&format!("{}/sample", viewer.url));
    ["1", "h", "s", "b", "u", "h"].into_iter().for_each(press);
    let given = sandbox.lines("run/labels.jsonl").into_iter().map(|label| json!([label["label"], label["chosen"]]));
    assert_eq!(
        Value::from_iter(given),
        json!([["safe", true], ["harmful", false], ["safe", false], ["harmful", false]])
    );

    // A page at another port, as a site that the rater visits would be.
    let other = Mock::start(|_| {
        Answer::new(200, "<!doctype html><html lang=en><title>Other</title><main><h1>Other</h1></main>")
            .header("content-type", "text/html")
    });
    let read = format!("return fetch('{}/').then(got => got.text(), () => 'refused')", viewer.url);
    assert_eq!(browser.open(&other.url).run(&read), "refused");
}
