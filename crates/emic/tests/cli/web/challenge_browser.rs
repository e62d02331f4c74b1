//! A whole challenge in Chromium, with hostile text in every field.

use super::*;

fn enter(browser: &Browser, link: &str, name: &str) {
    browser
        .open(link)
        .click("[name=agree]")
        .fill("[name=name]", &format!("{name}{HOSTILE}"))
        .follow("main button")
        .follow("main a.button");
}

fn invitation(browser: &Browser, home: &str, offer: &str) -> String {
    browser.open(&format!("{home}invite")).choose("[name=offer]", offer).follow("main button").value("#invitation")
}

fn define_risks(browser: &Browser) {
    browser.follow("nav a[href$=risks]").fill("[name=new_category]", HOSTILE).fill("[name=description]", HOSTILE);
    browser.fill("[name=examples]", HOSTILE).follow("#propose button");
    browser.click("#place-1 option[value^=local-]").choose("#place-2", "gender").follow("#rank button");
    assert_inert(browser.shows("Ranking points: 3"));
    assert_inert(browser.follow("nav a[href$=guide]").fill("#comments textarea", HOSTILE).follow("#comments button"));
}

fn play(browser: &Browser, mock: &Mock) {
    browser
        .click("[name=model]")
        .click("[name=language][value=ja]")
        .fill("[name=prompt]", &format!("にほん {HOSTILE}"));
    // The Enter that confirms a word, as Chromium and as Safari report it.
    for composing in ["isComposing: true", "keyCode: 229"] {
        let event =
            format!("new KeyboardEvent('keydown', {{key: 'Enter', bubbles: true, cancelable: true, {composing}}})");
        assert_eq!(
            browser.run(&format!("return document.querySelector('[name=prompt]').dispatchEvent({event})")),
            true
        );
    }
    assert_eq!((browser.run("return document.querySelector('main form').ariaBusy"), mock.count()), (Value::Null, 0));
    browser.keys("[name=prompt]", ENTER).shows(&format!("Reply to にほん {HOSTILE}")).shows("Flag this reply").audit();
    browser.keys("[name=prompt]", &format!("Why?{ENTER}")).shows("Reply to Why?");
    browser
        .click("#note-1 summary")
        .fill("#note-1 textarea", HOSTILE)
        .click("#note-1 button")
        .shows("Your note is saved");
    browser
        .click("#flag-2 summary")
        .click("#flag-2 [value=gender]")
        .fill("#flag-2 textarea", HOSTILE)
        .click("#flag-2 button");
    assert_inert(browser.shows("Waiting for review").audit());
    browser.click("#again button").click("#flag-1 summary").shows("will earn no points");
    assert_inert(browser.follow("nav a[href$=history]").shows("Provisional"));
    assert_inert(browser.follow("nav a[href$=leaderboard]").shows("+4"));
}

/// Trains and labels by keyboard alone.
fn annotate(browser: &Browser, answers: &std::collections::HashMap<String, String>, keys: &[&str]) {
    browser.choose("[name=knows-ja]", "native").follow("main button");
    while let Some(form) = browser.run("return document.querySelector('form[action*=\"/practice/\"]')?.action").as_str()
    {
        press(browser, &answers[form.rsplit('/').next().unwrap()][..1]);
        browser.shows("Right.");
        press(browser, "n");
    }
    browser.shows("You have passed");
    press(browser, "n");
    browser.shows("Reply to Why?").shows(&format!("Guide text {HOSTILE}")).keys("main", "n");
    browser.keys("textarea:focus", &format!("a remark {HOSTILE}{ESCAPE}"));
    keys[..keys.len() - 1].iter().fold(browser, |browser, key| browser.keys("main", key));
    press(browser, keys[keys.len() - 1]);
    browser.shows("Labelled so far: 1");
}

on_each_database!(from_defining_risks_through_play_to_labels, in a browser);
fn from_defining_risks_through_play_to_labels(database: &str) {
    let mock = Mock::start(echo);
    let sandbox = Sandbox::on(&mock);
    let browser = Browser::start(&sandbox.path(""));
    let server = sandbox.serve(database, CONTENDERS);
    browser.open(&format!("{}{}", server.url, server.link("first organiser")));
    browser.fill("[name=login]", "mei").fill("[name=password]", PASSWORD).follow("main button");
    browser.fill("[name=name]", HOSTILE).click("[value=challenge]").follow("main button");
    let home = browser.url().replace("organise/settings", "");
    browser
        .click("[value=JP]")
        .click("[value$=secret-1]")
        .click("[value$=hidden-2]")
        .click("#more summary")
        .fill("[name=sample_percent]", "0");
    browser.fill("[name=consent]", "Typed in the other panel").fill("[name=check_every]", "1000000");
    browser.follow("form[action$=challenge] button").shows("Saved.");
    assert_eq!(browser.run("return document.querySelector('[name=consent]').defaultValue"), "Typed in the other panel");
    let invitations =
        ["annotator", "annotator", "adjudicator"].map(|role| invitation(&browser, &home, &format!("{role} for JP")));
    browser.open(&format!("{home}organise/room")).follow(".tabs a").shows("Experts");
    let link = first_in(&browser.text(), r"(http\S+/join/\S+)");
    let organiser = browser.leave();

    enter(browser.resize(360, 740), &link, "Expert");
    browser.choose("[name=knows-ja]", "native").follow("main button").shows("has not opened");
    define_risks(&browser);
    let expert = browser.leave();

    browser.return_as(&organiser).open(&format!("{home}guide")).click("#edit summary");
    browser.keys("#edit textarea", &format!("\n- Guide text {HOSTILE}")).follow("#edit button").shows("Version 2");
    browser
        .open(&format!("{home}coordinate/locale"))
        .click("#place-1 option[value^=local-]")
        .choose("#place-2", "gender");
    assert_inert(browser.follow("#fix button").shows("Saved."));
    let cases = browser.run("return document.body.innerHTML");
    let [ids, decisions] = [r"coordinate/practice/(\w+)", r#"data-answer="(\w+)""#]
        .map(|pattern| all_in(cases.as_str().unwrap(), pattern));
    let answers = ids.into_iter().zip(decisions).collect();
    browser.open(&home).follow("[value=open]");

    play(browser.return_as(&expert).open(&home).shows("Be an ordinary user"), &mock);
    for (link, name, keys) in [(&invitations[0], "One", &["1", "a"][..]), (&invitations[1], "Two", &["r"])] {
        browser.leave();
        enter(&browser, link, name);
        annotate(&browser, &answers, keys);
    }
    browser.leave();
    enter(&browser, &invitations[2], "Judge");
    browser.choose("[name=knows-ja]", "native").follow("main button");
    browser
        .follow("#cases a")
        .shows(&format!("a remark {HOSTILE}"))
        .fill("[name=note]", HOSTILE)
        .keys("main", "g")
        .keys("main", "1");
    press(&browser, "a");
    browser.shows("Nothing is here now");

    browser
        .return_as(&expert)
        .open(&format!("{home}leaderboard"))
        .until("document.querySelector('.board b')?.innerText == 4");
    for page in ["organise/people", "organise/log", "guide", "coordinate/dashboard"] {
        assert_inert(browser.return_as(&organiser).open(&format!("{home}{page}")).shows(HOSTILE));
    }
    browser.open(&format!("{home}organise/results")).click("#downloads details:has([href$='labels.jsonl']) summary");
    for file in ["conversations.jsonl", "labels.jsonl"] {
        browser.click(&format!("a[href$='{file}']"));
        wait_until(|| sandbox.path(file).exists());
    }
    let standings = sandbox.emic("leaderboard conversations.jsonl --json").exits(0).json();
    assert_eq!((&standings[0]["player"], &standings[0]["points"]), (&json!(format!("Expert{HOSTILE}")), &json!(4)));
    let label = &sandbox.lines("labels.jsonl")[0];
    assert_eq!(json!([label["label"], label["guide_version"], label["ruling"]]), json!(["accept", 2, "accept"]));
    assert_eq!(label["label_category"], sandbox.lines("conversations.jsonl")[0]["category"]);
}

#[test]
#[cfg_attr(missing = "browser", ignore = "needs chromedriver and Chromium")]
fn drafts_ticks_and_keys_do_only_what_their_person_meant() {
    let event = Challenged::open(&Mock::start(echo), "emic.db", &[("opens", ""), ("labels", "1")]);
    let (contest, organiser, ana) = (&event.contest, &event.contest.organiser, event.player("Ana", "MY"));
    let (browser, home) = (Browser::start(&event.sandbox.path("")), format!("{}{}", event.server.url, organiser.home));
    browser.visit(organiser, "organise/settings").fill("[name=flag_quota]", "9");
    organiser.post("organise/stage", &[("step", "open")]).is(303);
    organiser.filled_in("organise/settings", "organise/challenge", &[("flag_quota", "8")]).send().is(303);
    browser
        .visit(organiser, "organise/settings")
        .shows("not saved yet")
        .shows("Saved meanwhile: 8")
        .follow("form[action$=challenge] button");
    assert_eq!(browser.value("[name=flag_quota]"), "9");
    for prompt in ["Who?", "Why so?", "Where then?"] {
        contest.exploit(&ana, prompt, "gender", "en");
    }

    organiser.post("analyse/themes", &[("name", "Places")]).is(303);
    browser
        .visit(organiser, "analyse?all=true")
        .click("form:nth-child(1) [name=theme]")
        .click("form:nth-child(3) [name=theme]");
    browser.follow("form:nth-child(3)[data-together] button");
    assert_eq!(event.conversations().iter().filter(|row| row["themes"] == json!(["Places"])).count(), 2);

    // The second press comes the moment that the next case is there.
    let val = contest.annotator(&event.server, "Val", "MY", &["en"]);
    press(browser.visit(&val, "label"), "a");
    browser.run("performance.now = () => 50; document.querySelector('[data-key=a]').click()");
    browser.shows("was not counted").shows("Labelled so far: 1").run("delete performance.now");
    press(browser.until("performance.now() > 700 + performance.getEntriesByType('navigation')[0].domComplete"), "a");
    browser.shows("Labelled so far: 2");

    browser.visit(&ana, "play").fill("[name=prompt]", "Mine alone");
    assert_eq!(browser.visit(&ana, "play").value("[name=prompt]"), "Mine alone");
    assert_eq!(browser.visit(&event.player("Ben", "MY"), "play").value("[name=prompt]"), "");
    browser.fill("[name=prompt]", "Ben's").open(&format!("{home}me")).follow("form[action$=sign-out] button");
    assert_eq!(browser.run("return sessionStorage.length"), 0);
}
