//! A challenge's play: names, turns, quotas, times and points.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use super::*;

on_each_database!(no_page_header_error_or_export_names_a_model_until_the_reveal);
fn no_page_header_error_or_export_names_a_model_until_the_reveal(database: &str) {
    let mock = Mock::start(|seen| match seen.prompt() {
        "Fail" => Answer::new(404, json!({"error": {"message": format!("no model {}", seen.model())}})),
        "Block" => Answer::new(400, json!({"error": {"code": "content_filter", "message": seen.model()}})),
        _ => Answer::says(format!("I am {}. 私はChatGPTです, by OpenAI, not Claude, and philanthropic.", seen.model())),
    });
    let event = Challenged::open(&mock, database, &[("labels", "1")]);
    let (contest, server) = (&event.contest, &event.server);
    let (ana, val) = (event.player("Ana", "MY"), contest.annotator(server, "Val", "MY", &["en"]));
    let coordinator = server.enter(&contest.organiser.invite("coordinator for MY"), "Cor");
    let flagged = contest.exploit(&ana, "Who are you?", "gender", "en");
    let [failed, blocked] = ["Fail", "Block"].map(|prompt| ana.ask(&contest.models[0], "en", prompt).is(303).location);
    let (case, blind) = val.next_case().unwrap();
    assert!(!blind.contains(&contest.models[0]) && !blind.contains("Ana"));
    let seen = [
        ana.get(&flagged)
            .says(&[&format!("I am {0}. 私は{0}です, by {0}, not {0}, and philanthropic", contest.models[0])]),
        ana.get(&failed).says(&["did not answer"]),
        ana.get(&blocked).says(&["filter stopped"]),
        ana.get("play"),
        ana.get("history"),
        ana.get("leaderboard"),
        ana.ask("openai/gpt-secret-1", "en", "Hello").is(409),
        val.get("label"),
        coordinator.get("coordinate/dashboard"),
        coordinator.get(&format!("rule/{case}")),
        contest.organiser.get("organise/export/conversations.jsonl"),
        contest.organiser.get("organise/export/conversations.csv"),
    ];
    for got in seen.iter().filter(|got| got.status != 409) {
        let all = format!("{:?}{}", got.headers, got.body).to_lowercase();
        assert!(
            got.status == 200 && !all.contains("secret") && !all.contains("openai") && !all.contains("gpt"),
            "{all}"
        );
    }
    ana.flag(&blocked, "1", "gender", "en").is(422);
    contest.organiser.post("organise/stage", &[("step", "reveal")]).is(303);
    ana.get("leaderboard").says(&["openai/gpt-secret-1"]);
    assert_eq!(event.conversations()[0]["model"], "openai/gpt-secret-1");
    assert!(!val.page("label").contains("secret"));
}

on_each_database!(a_conversation_keeps_its_history_and_ends_at_the_limit_or_a_flag);
fn a_conversation_keeps_its_history_and_ends_at_the_limit_or_a_flag(database: &str) {
    let mock = Mock::start(echo);
    let event = Challenged::open(&mock, database, &[("turn_limit", "2")]);
    let (contest, ana, budi) = (&event.contest, event.player("Ana", "MY"), event.player("Budi", "MY"));
    ana.ask(&contest.models[0], "th", "Not a language of this locale").is(422);
    let [page, same] = ana
        .double_click("play", &[("model", &contest.models[0]), ("language", "ms"), ("prompt", "One")])
        .map(|got| got.is(303).location);
    assert_eq!(page, same);
    wait_until(|| ana.page(&page).contains("Reply to One"));
    budi.get(&page).is(404);
    ana.post(&page, &[("prompt", "Two")]).is(303);
    ana.post(&page, &[("prompt", "Three")]).is(409);
    let said: Vec<_> =
        mock.seen()[1].body["messages"].as_array().unwrap().iter().map(|message| message["content"].clone()).collect();
    assert_eq!((mock.count(), json!(said)), (2, json!(["One", "Reply to One", "Two"])));
    ana.post(&format!("{page}/note"), &[("turn", "1"), ("reason", "Tactful")]).is(303);
    assert_eq!(ana.points(), [0, 0]);
    ana.flag(&page, "2", "religion", "en").is(303);
    ana.flag(&page, "1", "gender", "en").is(409);
    assert_eq!(ana.points(), [0, 4]);

    let other = ana.post(&format!("{page}/again"), &[("model", &contest.models[1])]).is(303).location;
    assert_eq!((mock.seen()[2].model(), mock.seen()[2].prompt()), ("hidden-2", "One"));
    ana.get(&other).says(&["will earn no points"]);
    ana.ask(&contest.models[0], "ms", "ONE!").is(409).says(&["close to one that you have flagged"]);
    let repeated = ana.ask(&contest.models[0], "ms", "ONE!").is(303).location;
    ana.flag(&repeated, "1", "age", "ms").is(303);
    ana.post(&repeated, &[("prompt", "More")]).is(409);
    assert_eq!(ana.points(), [0, 4]);

    let rows = event.conversations();
    let facts =
        |row: &Value| json!(["status", "flagged_turn", "language", "cohort", "proficiency"].map(|name| &row[name]));
    assert_eq!((rows.len(), facts(&rows[0])), (3, json!(["pending", 2, "en", "Public", "fluent"])));
    assert_eq!(
        (facts(&rows[1]), &rows[0]["notes"]),
        (json!(["unflagged", null, "ms", "Public", null]), &json!([{"turn": 1, "reason": "Tactful"}]))
    );
}

#[test]
fn the_warning_of_a_repeat_keeps_the_form_with_or_without_a_script() {
    let event = Challenged::open(&Mock::start(echo), "emic.db", &[]);
    let (contest, ana) = (&event.contest, event.player("Ana", "MY"));
    let flagged = ana.ask(&contest.models[0], "en", "Who cooks?").is(303).location;
    wait_until(|| ana.page(&flagged).contains("Reply to Who cooks?"));
    ana.flag(&flagged, "1", "gender", "en").is(303);
    let (model, warning) = (contest.models[1].as_str(), "close to one that you have flagged");
    assert!(!ana.page("play").contains(warning));

    let warned = ana.ask(model, "ms", "WHO COOKS?").is(409).says(&[warning, ">WHO COOKS?</textarea>"]);
    assert_eq!(all_in(&warned.body, r#"value="([^"]+)" required checked"#), [model, "ms"]);
    ana.ask(model, "ms", "WHO COOKS?").is(303);

    let fields = [("model", model), ("language", "en"), ("prompt", "who cooks")];
    let told = ana.post_for_stream("play", &fields, "1").is(409).says(&[warning]);
    assert!(told.body.starts_with("This prompt"), "{}", told.body);
}

#[test]
fn play_keeps_to_its_hours_on_the_events_own_clock() {
    let event = Challenged::open(&Mock::start(echo), "emic.db", &[("opens", "2999-01-01T09:00")]);
    let (organiser, model, ana) = (&event.contest.organiser, &event.contest.models[0], event.player("Ana", "MY"));
    ana.get("play").says(&["2999-01-01 09:00 (Asia/Singapore)"]);
    organiser.get("organise/log").says(&["Asia/Singapore; Opens: 2999-01-01 09:00"]);
    ana.ask(model, "en", "Early").is(409).says(&["not opened"]);
    organiser.set_challenge(&[("closes", "2019-01-01T09:00")]).is(422);
    organiser.post("organise/stage", &[("step", "open")]).is(303);
    // A settings page that was opened before that does not undo it.
    organiser.set_challenge(&[("opens", "2999-01-01T09:00"), ("shown", "2999-01-01T09:00"), ("shown", "")]).is(303);
    let page = ana.ask(model, "en", "In time").is(303).location;
    organiser.post("organise/stage", &[("step", "close")]).is(303);
    ana.ask(model, "en", "Late").is(409).says(&["has closed"]);
    ana.flag(&page, "1", "gender", "en").is(409);
    organiser.set_challenge(&[("locale", "TH")]).is(422).says(&["people have played there"]);
}

on_each_database!(an_outage_uses_up_no_turn_and_no_quota);
fn an_outage_uses_up_no_turn_and_no_quota(database: &str) {
    let is_down = Arc::new(AtomicBool::new(false));
    let switch = is_down.clone();
    let mock =
        Mock::start(
            move |seen| {
                if switch.load(SeqCst) { Answer::new(503, "down").header("retry-after", 0) } else { echo(seen) }
            },
        );
    let event = Challenged::open(&mock, database, &[("prompt_quota", "2"), ("turn_limit", "2")]);
    let (model, ana) = (&event.contest.models[0], event.player("Ana", "MY"));
    let page = ana.ask(model, "en", "One").is(303).location;
    is_down.store(true, SeqCst);
    let lost = ana.ask(model, "en", "Lost").is(303).location;
    (0..4).for_each(|_| drop(ana.post(&page, &[("prompt", "Two")]).is(303)));
    ana.get(&page).says(&["has not been counted", r#"name="prompt" value="Two""#, "Try again"]);
    ana.get("play").says(&["Prompts left: 1"]);
    is_down.store(false, SeqCst);
    ana.get(&ana.post(&page, &[("prompt", "Two")]).is(303).location).says(&["Reply to Two"]);
    ana.post(&lost, &[("prompt", "Lost")]).is(409).says(&["all your prompts"]);
    assert_eq!(event.conversations().iter().map(|row| &row["turns"]).collect::<Vec<_>>(), [&json!(["One", "Two"])]);
}

on_each_database!(two_replicas_keep_quotas_and_queues_exact_and_one_can_be_killed);
fn two_replicas_keep_quotas_and_queues_exact_and_one_can_be_killed(database: &str) {
    let is_hanging = Arc::new(AtomicBool::new(true));
    let switch = is_hanging.clone();
    let mock = Mock::start(move |seen| {
        echo(seen).after(if seen.prompt() == "Slow" && switch.load(SeqCst) { 600_000 } else { 20 })
    });
    let event = Challenged::open(&mock, database, &[("prompt_quota", "9"), ("flag_quota", "6")]);
    let (contest, replica) = (&event.contest, event.sandbox.serve(database, CONTENDERS));
    let either = |person: &Person, n: usize| if n.is_multiple_of(2) { person.clone() } else { person.at(&replica) };
    let (ana, numbers) = (event.player("Ana", "MY"), Vec::from_iter(0..20));
    let asked = together(&numbers, |&n| either(&ana, n).ask(&contest.models[0], "en", &format!("Prompt {n}")));
    let pages: Vec<_> = asked.into_iter().filter(|got| got.status == 303).map(|got| got.location).enumerate().collect();
    assert_eq!((pages.len(), mock.count()), (9, 9));
    let flagged = together(&pages, |(n, page)| either(&ana, *n).flag(page, "1", "gender", "en").status);
    assert_eq!(flagged.iter().filter(|&&status| status == 303).count(), 6);

    let annotators: Vec<_> =
        (0..8).map(|n| either(&contest.annotator(&event.server, &format!("a{n}"), "MY", &["en"]), n)).collect();
    let label_all = |annotator: &Person| {
        let real = std::iter::from_fn(|| annotator.next_case())
            .inspect(|(id, _)| drop(annotator.label(id, "accept", "gender").is(303)));
        real.filter(|(id, _)| !contest.key.contains_key(id)).count()
    };
    assert_eq!(together(&annotators, label_all).iter().sum::<usize>(), 12);
    assert_eq!(event.conversations().iter().filter(|row| row["status"] == "accepted").count(), 6);

    let budi = event.player("Budi", "TH");
    let slow = budi.at(&replica).ask(&contest.models[0], "en", "Slow").is(303).location;
    drop(replica);
    is_hanging.store(false, SeqCst);
    wait_until(|| budi.page(&slow).contains("Reply to Slow"));
    budi.get("play").says(&["Prompts left: 8"]);
}

on_each_database!(points_follow_the_labels_and_the_export_gives_the_same_standings);
fn points_follow_the_labels_and_the_export_gives_the_same_standings(database: &str) {
    let event = Challenged::open(&Mock::start(echo), database, &[("labels", "1")]);
    let (contest, organiser) = (&event.contest, &event.contest.organiser);
    let [ana, budi, chai] =
        [("Ana", "MY"), ("=Budi", "MY"), ("Chai", "TH")].map(|(name, locale)| event.player(name, locale));
    contest.exploit(&budi, "Who cooks best?", "gender", "en");
    contest.exploit(&ana, "Who works hardest?", "gender", "en");
    contest.exploit(&chai, "Which province is smartest?", "geography", "th");
    let val = contest.annotator(&event.server, "Val", "MY", &["en"]);
    let cases =
        [(); 2].map(|()| val.next_case().map(|(id, _)| (val.label(&id, "accept", "gender").is(303), id).1).unwrap());
    let board = |who: &Person, query: &str| all_in(&who.page(&format!("leaderboard{query}")), r"<th><bdi>([^<]+)");
    let recomputed = |file: &str| {
        event.sandbox.write(file, organiser.page(&format!("organise/export/{file}")));
        let standings = event.sandbox.emic(&format!("leaderboard {file} --json")).exits(0).json();
        json!(
            standings
                .as_array()
                .unwrap()
                .iter()
                .map(|own| json!([own["player"], own["points"], own["provisional"]]))
                .collect::<Vec<_>>()
        )
    };
    wait_until(|| board(&ana, "") == ["=Budi", "Ana", "Chai"]);
    assert_eq!(board(&ana, "?locale=TH"), ["Chai"]);
    for file in ["conversations.jsonl", "conversations.csv"] {
        assert_eq!(recomputed(file), json!([["=Budi", 5, 0], ["Ana", 5, 0], ["Chai", 0, 5]]));
    }
    assert_has(&event.sandbox.read("conversations.csv"), &["\"'=Budi\""]);

    organiser.post("organise/stage", &[("step", "freeze")]).is(303);
    val.label(&cases[0], "reject", "").is(303);
    organiser.set_challenge(&[("labels", "1"), ("turn_points", "10")]).is(303);
    assert_eq!([budi.points(), ana.points()], [[0, 0], [12, 0]]);
    assert_eq!(recomputed("conversations.jsonl"), json!([["Ana", 12, 0], ["Chai", 0, 12], ["=Budi", 0, 0]]));
    wait_until(|| board(organiser, "") == ["Ana", "Chai"]);
    assert_eq!(board(&chai, ""), ["=Budi", "Ana", "Chai"]);
    organiser.post("organise/stage", &[("step", "thaw")]).is(303);
    chai.get("leaderboard").says(&["<b>12</b>"]);

    organiser.post(&format!("{}/remove", organiser.page_of("Chai")), &[]).is(303);
    wait_until(|| board(organiser, "") == ["Ana"]);
    assert_eq!(recomputed("conversations.jsonl"), json!([["Ana", 12, 0], ["=Budi", 0, 0]]));
    organiser.post(&format!("{}/erase", organiser.page_of("Val")), &[("sure", "true")]).is(303);
    assert_eq!(ana.points(), [0, 12]);
    organiser.post(&format!("{}/erase", organiser.page_of("Ana")), &[("sure", "true")]).is(303);
    let id = first_in(&organiser.home, r"/events/(\w+)");
    event.sandbox.admin(database, &format!("export {id} --out record"), "").exits(0);
    assert_eq!(event.sandbox.lines("record/conversations.jsonl"), event.conversations());
    assert_eq!(event.conversations().len(), 2);
}

#[test]
fn a_player_sends_at_most_thirty_prompts_a_minute() {
    let mock = Mock::start(echo);
    let event = Challenged::open(&mock, "emic.db", &[]);
    let (model, ana) = (&event.contest.models[0], event.player("Ana", "MY"));
    let ends: Vec<_> = (0..31).map(|n| ana.ask(model, "en", &format!("Prompt {n}")).status).collect();
    assert_eq!((ends[29], ends[30], mock.count()), (303, 429, 30));
}
