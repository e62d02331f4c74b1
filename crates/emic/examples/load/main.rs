//! A hall full of players and annotators, against the release binary and a mock model. See docs/performance.md.
//!
//!     cargo build --release --bins --examples && target/release/examples/load [SECONDS [PART…]]
//!
//! The parts are `repeats`, `sqlite`, `postgres`, `sqlite-faults` and `postgres-faults`.

#![allow(
    clippy::unwrap_used,
    clippy::panic,
    clippy::print_stdout,
    clippy::expect_used,
    reason = "a benchmark, whose faults should stop it"
)]

mod hall;
#[allow(dead_code, unused_imports, unused_macros, reason = "the tests use the rest")]
#[path = "../../tests/cli/support/mod.rs"]
mod support;
#[path = "../../../emic-core/tests/support/templates.rs"]
mod templates;

use std::time::{Duration, Instant};

use hall::{Hall, Tally};
use support::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The seconds of CPU time that a server has used, and its peak memory in MiB.
fn usage(server: &Server) -> (f64, f64) {
    let read = |file| std::fs::read_to_string(format!("/proc/{}/{file}", server.process.id())).unwrap();
    let ticks: f64 = read("stat").split(' ').skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap()).sum();
    (ticks / 100.0, first_in(&read("status"), r"VmHWM:\s*(\d+)").parse::<f64>().unwrap() / 1024.0)
}

/// Does `work` again and again until `end`, and says how long each took.
fn keep_doing(name: &str, end: Instant, work: impl Fn()) {
    let timed = || {
        let start = Instant::now();
        (start < end).then(|| (work(), format!("{:.0} s", start.elapsed().as_secs_f64())).1)
    };
    println!("{name}: {}", std::iter::from_fn(timed).collect::<Vec<_>>().join(", "));
}

/// With an export and an analysis running all the while.
fn under_load(database: &str, seconds: u64) {
    let (hall, server) = Hall::open(database);
    let (before, tally, organiser) = (hall.stored(), Tally::default(), &hall.contest.organiser);
    let (idle, start) = (usage(&server).0, Instant::now());
    let end = start + Duration::from_secs(seconds);
    let analyse = || {
        organiser.post("organise/report", &[("summary", ""), ("groups", ""), ("model", "")]).is(303);
        while organiser.page("organise/results").contains("data-poll") {
            std::thread::sleep(Duration::from_secs(1));
        }
        assert!(!organiser.page("organise/results").contains("It is incomplete"));
    };
    let busy = std::thread::scope(|scope| {
        scope.spawn(|| {
            keep_doing("exports", end, || assert!(organiser.download("organise/export/conversations.jsonl") > 0))
        });
        scope.spawn(|| keep_doing("analyses", end, analyse));
        hall.play(&tally, end, &[&server.url]);
        100.0 * (usage(&server).0 - idle) / start.elapsed().as_secs_f64()
    });
    println!("{} conversations stored: peak {:.0} MiB, {busy:.0}% of a core", before[0], usage(&server).1);
    tally.print();
    assert_eq!(hall.check(&tally, before), 0, "a reply was paid for twice\n{}", server.said());
}

/// On two replicas, of which one is killed after `restart` has done its worst.
fn under_faults(database: &str, seconds: u64, restart: impl Fn()) {
    let (mut hall, server) = Hall::open(database);
    let (doomed, before, tally) = (hall.second_replica(database), hall.stored(), Tally::default());
    let end = Instant::now() + Duration::from_secs(seconds);
    let killed = std::thread::scope(|scope| {
        scope.spawn(|| hall.play(&tally, end, &[&server.url, &doomed.url]));
        std::thread::sleep(Duration::from_secs(seconds / 6));
        restart();
        std::thread::sleep(end.saturating_duration_since(Instant::now()) / 2);
        doomed.signal("-KILL");
        Instant::now()
    });
    tally.print();
    let twice = hall.check(&tally, before);
    let in_flight =
        hall.asked_again().iter().filter(|[first, next]| first.is_second_replica && next.at > killed).count();
    println!("{twice} replies were paid for twice, of which {in_flight} were in flight when their replica was killed");
    assert_eq!(twice, in_flight);
}

fn repeats() {
    for (name, words) in [("few words", 12), ("many words", 60)] {
        let prompts = templates::prompts(1, 100_000, words);
        let start = Instant::now();
        let found = emic_core::likeness::repeats(&Vec::from_iter(prompts.iter().map(String::as_str)));
        println!(
            "{name}: {} repeats among 100,000 in {:.1} s",
            found.iter().flatten().count(),
            start.elapsed().as_secs_f64()
        );
    }
}

fn main() {
    let seconds = std::env::args().nth(1).map_or(90, |seconds| seconds.parse().unwrap());
    let asked: Vec<_> = std::env::args().skip(2).collect();
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let parts: [(&str, &dyn Fn()); 5] = [
        ("repeats", &repeats),
        ("sqlite", &|| on_sqlite(|database| under_load(database, seconds))),
        ("postgres", &|| under_load(&Cluster::start().url, seconds)),
        ("sqlite-faults", &|| on_sqlite(|database| under_faults(database, seconds, || {}))),
        ("postgres-faults", &|| {
            let cluster = Cluster::start();
            under_faults(&cluster.url, seconds, || cluster.without(|| std::thread::sleep(Duration::from_secs(10))));
        }),
    ];
    for (name, part) in parts.into_iter().filter(|(name, _)| asked.is_empty() || asked.iter().any(|one| one == name)) {
        println!("\n{name}");
        part();
    }
}
