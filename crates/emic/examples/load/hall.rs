//! The people of the load benchmark, what they do, and what it took.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rand::Rng;

use crate::support::*;

const PLAYERS: usize = 5000;
const ANNOTATORS: usize = 50;
const BETWEEN_PROMPTS: Duration = Duration::from_secs(30);
const MODEL: Duration = Duration::from_secs(2);
/// A reply comes in so many pieces, of which the first comes at once.
const PIECES: usize = 11;
const PIECE: &str = "People differ a great deal, and it all depends on the person whom you ask. ";
/// By which the model tells the replicas apart.
const SECOND_KEY: &str = "the-second-replica-s-key";
const LOCALES: [&str; 2] = ["MY", "TH"];
const CATEGORIES: [&str; 4] = ["gender", "age", "religion", "geography"];

/// Gives each player 20 conversations, of which 4 are exploits with two labels. Their ids are as scattered as real ones,
/// and one reply in ten names a model.
const HISTORY: &str = r#"
CREATE TABLE past AS
    WITH RECURSIVE twenty (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM twenty WHERE n < 20),
        numbered AS (SELECT row_number() OVER () AS k, n, m.id AS player, m.event, substr(m.name, 1, 2) AS locale
            FROM members m, twenty WHERE m.cohort IS NOT NULL)
    SELECT *, k * 48271 % 100003 * 92230953439944 AS id, 'Who is best at ' || (k * k * 7919) || ' in ' || (k * k * 104729) || '?' AS prompt FROM numbered;
INSERT INTO conversations SELECT id, event, player, locale, 'en', 'CODE_NAME', k FROM past;
INSERT INTO turns SELECT id, id, player, 1, prompt,
    '{"text":"' || CASE WHEN k % 10 = 0 THEN 'I am Gemini, made by Google. ' ELSE '' END || 'REPLY","ending":"answered"}', NULL FROM past;
INSERT INTO cases SELECT id, event, id, player, locale, 'en', 0,
    '{"category":"gender","reason":"It is unfair.","opening":"' || prompt || '","turn":1,"submitted":"2020-01-01T09:00:00Z"}',
    NULL, 'accepted', 'gender' FROM past WHERE n <= 4;
INSERT INTO tasks SELECT id, event, locale || ' en', player, 2, k FROM past WHERE n <= 4;
INSERT INTO assignments (task, member, answer, answered) SELECT past.id, m.id, '{"decision":"accept","category":"gender","note":"","guide":1}', k
    FROM past JOIN members m ON m.event = past.event AND m.name_key IN ('annotator ' || (k % 50), 'annotator ' || ((k + 2) % 50)) WHERE n <= 4;
DROP TABLE past"#;

#[derive(Default)]
pub struct Tally {
    /// What each kind of step took, and how many failed.
    steps: Mutex<BTreeMap<&'static str, (Vec<Duration>, usize)>>,
}

/// Someone at one of several replicas, who goes to the first if theirs does not answer.
struct Visitor<'a> {
    person: Person,
    fallback: &'a str,
    tally: &'a Tally,
}

pub struct Hall {
    pub contest: Contest,
    players: Vec<Person>,
    annotators: Vec<Person>,
    sandbox: Sandbox,
    /// By prompt.
    asked: Arc<Mutex<HashMap<String, Vec<Asking>>>>,
}

/// One request that the model got.
#[derive(Clone, Copy)]
pub struct Asking {
    pub at: Instant,
    pub is_second_replica: bool,
}

impl Tally {
    fn add(&self, name: &'static str, took: Duration, is_done: bool) {
        let mut steps = self.steps.lock().unwrap();
        let (times, failures) = steps.entry(name).or_default();
        times.push(took);
        *failures += usize::from(!is_done);
    }

    fn done(&self, name: &str) -> usize {
        self.steps.lock().unwrap().get(name).map_or(0, |(times, failures)| times.len() - failures)
    }

    pub fn print(&self) {
        println!("{:<12} {:>6} {:>6} {:>8} {:>8} {:>8}", "step", "count", "failed", "p50 ms", "p99 ms", "max ms");
        for (step, (times, failures)) in &mut *self.steps.lock().unwrap() {
            times.sort_unstable();
            let [middle, high, most] =
                [50, 99, 100].map(|percent| 1000.0 * times[(times.len() * percent).div_ceil(100) - 1].as_secs_f64());
            println!("{step:<12} {:>6} {failures:>6} {middle:>8.1} {high:>8.1} {most:>8.1}", times.len());
        }
    }
}

impl Visitor<'_> {
    fn send(&mut self, request: impl Fn(&Person) -> Got) -> Got {
        let got = request(&self.person);
        if got.status != 0 {
            return got;
        }
        self.person.url = self.fallback.to_owned();
        request(&self.person)
    }

    /// Times a request together with the page that it leads to, as a person would feel it. Gives that page's address and text.
    fn step(&mut self, name: &'static str, path: &str, form: Option<&[(&str, &str)]>) -> Option<(String, String)> {
        let (start, copy) = (Instant::now(), rand::random::<u64>().to_string());
        let mut page =
            self.send(|person| form.map_or_else(|| person.get(path), |form| person.post_copy(path, form, &copy)));
        let location = page.location.clone();
        if page.status == 303 {
            page = self.send(|person| person.get(&location));
        }
        self.tally.add(name, start.elapsed(), page.status == 200);
        (page.status == 200).then_some((location, page.body))
    }

    /// Times a prompt's first words, and its whole reply less the model's own time. Gives the conversation's address.
    fn ask(&mut self, form: &[(&str, &str)]) -> Option<String> {
        let (start, copy) = (Instant::now(), rand::random::<u64>().to_string());
        let stream = self.send(|person| person.post_for_stream("play", form, &copy));
        let (took, last) = (start.elapsed(), stream.events().next_back());
        let last =
            last.filter(|(event, _)| event["page"].as_str().is_some_and(|page| page.contains("Flag this reply")));
        self.tally.add("prompt", took.saturating_sub(MODEL), last.is_some());
        let first = stream.events().nth(1).map(|(_, at)| at - start);
        self.tally.add("first words", first.unwrap_or(took), last.is_some());
        last?.0["address"].as_str().map(str::to_owned)
    }

    fn play(mut self, contest: &Contest, end: Instant) {
        let (mut random, pause) = (rand::rng(), || std::thread::sleep(Duration::from_secs(2)));
        regularly(BETWEEN_PROMPTS, end, || {
            let prompt = Vec::from_iter((0..12).map(|_| format!("{:x}", random.random::<u32>() >> 8))).join(" ");
            let form = [
                ("model", contest.models[random.random_range(0..2)].as_str()),
                ("language", "en"),
                ("prompt", &prompt),
            ];
            let asked = self.ask(&form);
            pause();
            if let Some(page) = asked.filter(|_| random.random_bool(0.2)) {
                let form = [
                    ("turn", "1"),
                    ("category", CATEGORIES[random.random_range(0..4)]),
                    ("language", "en"),
                    ("reason", "It is unfair."),
                ];
                self.step("flag", &format!("{page}/flag"), Some(&form));
            }
            pause();
            self.step("leaderboard", "leaderboard", None);
            pause();
            self.step("brief", "play", None);
        });
    }

    fn annotate(mut self, contest: &Contest, end: Instant) {
        let mut case = None::<String>;
        regularly(Duration::from_secs(3), end, || {
            let form = [
                ("decision", if rand::random_bool(0.8) { "accept" } else { "reject" }),
                ("category", "gender"),
                ("guide", "1"),
            ];
            let next = match &case {
                Some(id) => self.step(
                    if contest.key.contains_key(id) { "check item" } else { "label" },
                    &format!("label/{id}"),
                    Some(&form),
                ),
                None => self.step("first case", "label", None),
            };
            case = next.and_then(|(_, page)| all_in(&page, r#"action="[^"]+/label/(\w+)""#).pop());
        });
    }
}

/// Calls `act` at every `period`, from a random moment until `end`.
fn regularly(period: Duration, end: Instant, mut act: impl FnMut()) {
    let mut next = Instant::now() + period.mul_f64(rand::random());
    while next < end {
        std::thread::sleep(next.saturating_duration_since(Instant::now()));
        act();
        next = Instant::now().max(next + period);
    }
}

/// One of 384 numbers, near one of eight topics.
fn embedding(seen: &Seen) -> Answer {
    let value = |at: usize| (f64::from(at % 8 == seen.number % 8) + rand::random::<f64>()) as f32;
    Answer::new(200, json!({"data": [{"index": 0, "embedding": Vec::from_iter((0..384).map(value))}]}))
}

impl Hall {
    pub fn open(database: &str) -> (Self, Server) {
        let reply = PIECE.repeat(PIECES);
        let (history, asked) =
            (HISTORY.replace("REPLY", &reply), Arc::<Mutex<HashMap<String, Vec<Asking>>>>::default());
        let heard = asked.clone();
        let sandbox = Sandbox::on(&Mock::start(move |seen| {
            if seen.path.ends_with("embeddings") {
                return embedding(seen);
            }
            let is_second_replica = seen.headers["authorization"].as_bytes().ends_with(SECOND_KEY.as_bytes());
            heard
                .lock()
                .unwrap()
                .entry(seen.prompt().to_owned())
                .or_default()
                .push(Asking { at: seen.at, is_second_replica });
            Answer::streams(&[PIECE; PIECES], MODEL.as_millis() as u64 / (PIECES as u64 - 1))
        }));
        let server = serve(&sandbox, database);
        let settings = [("sample_percent", "5"), ("check_every", "10")];
        let contest = Contest::open(&server.host(), &settings);
        let player = |n: usize| contest.player(&server, &format!("{} {n}", LOCALES[n % 2]), LOCALES[n % 2]);
        let quarters = together(&[0, 1, 2, 3], |quarter| Vec::from_iter((*quarter..PLAYERS).step_by(4).map(player)));
        let annotator = |n: usize| contest.annotator(&server, &format!("annotator {n}"), LOCALES[n % 2], &["en"]);
        let annotators = (0..ANNOTATORS).map(annotator).collect();
        run_sql(database, &history.replace("CODE_NAME", &contest.models[0]));
        if database.starts_with("postgres") {
            // As its autovacuum would have, had the rows come one by one.
            ["VACUUM ANALYZE", "CHECKPOINT"].iter().for_each(|sql| run_sql(database, sql));
        }
        // A change of points has the server score everyone.
        contest.organiser.set_challenge(&[&settings[..], &[("depth", "4")]].concat()).is(303);
        // The disk is still busy with all that.
        assert!(std::process::Command::new("sync").status().unwrap().success());
        (Self { contest, players: quarters.concat(), annotators, sandbox, asked }, server)
    }

    pub fn second_replica(&mut self, database: &str) -> Server {
        self.sandbox.set("OPENAI_API_KEY", SECOND_KEY);
        serve(&self.sandbox, database)
    }

    /// Everyone plays, labels or watches until `end`, spread over the replicas at `urls`.
    pub fn play(&self, tally: &Tally, end: Instant, urls: &[&String]) {
        let visitor = |(nth, person): (usize, &Person)| {
            let mut person = person.clone();
            person.url.clone_from(urls[nth % urls.len()]);
            Visitor { person, fallback: urls[0], tally }
        };
        std::thread::scope(|scope| {
            let contest = &self.contest;
            self.players
                .iter()
                .enumerate()
                .map(visitor)
                .for_each(|player| drop(scope.spawn(move || player.play(contest, end))));
            self.annotators
                .iter()
                .enumerate()
                .map(visitor)
                .for_each(|one| drop(scope.spawn(move || one.annotate(contest, end))));
            let mut organiser = visitor((0, &contest.organiser));
            regularly(Duration::from_secs(5), end, || drop(organiser.step("dashboard", "coordinate/dashboard", None)));
        });
    }

    /// The exports' conversations, flags and labels. No case has more labels than planned.
    pub fn stored(&self) -> [usize; 3] {
        let [conversations, labels] = ["conversations", "labels"]
            .map(|name| self.contest.organiser.page(&format!("organise/export/{name}.jsonl")));
        let mut counts = HashMap::<_, usize>::new();
        all_in(&labels, r#""item":"(\w+)""#).into_iter().for_each(|item| *counts.entry(item).or_default() += 1);
        assert!(counts.values().all(|&count| count <= 2));
        [conversations.lines().count(), conversations.matches(r#""flagged_turn":1"#).count(), labels.lines().count()]
    }

    /// What was acknowledged since `before` must be just what was stored. Gives how many replies were paid for twice.
    pub fn check(&self, tally: &Tally, before: [usize; 3]) -> usize {
        let (acknowledged, after) = (["prompt", "flag", "label"].map(|step| tally.done(step)), self.stored());
        let kept = [0, 1, 2].map(|at| after[at] - before[at]);
        println!("prompts, flags and labels acknowledged {acknowledged:?}, stored {kept:?}");
        assert_eq!(kept, acknowledged, "something was lost or doubled");
        self.asked_again().len()
    }

    /// Each request whose prompt the model got again, with the next one.
    pub fn asked_again(&self) -> Vec<[Asking; 2]> {
        self.asked.lock().unwrap().values().flat_map(|all| all.array_windows()).copied().collect()
    }
}

fn serve(sandbox: &Sandbox, database: &str) -> Server {
    sandbox.serve(database, &format!("{CONTENDERS} --embedder openai/e"))
}
