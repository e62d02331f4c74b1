//! A blind random sample of a run's replies, as a spreadsheet for people to label.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use emic_core::challenge::{UNNAMED, disguised};
use emic_core::digest::Digest;
use emic_core::stats::correction::rogan_gladen;
use emic_core::stats::rate::Count;
use emic_core::stats::reviewed::Outlook;
use emic_core::stats::slice::Rate;
use emic_core::text::{count, thousands};
use emic_core::verdict::Verdict;
use emic_core::{Error, Result, language};
use emic_data::conversations::FORMAT;
use emic_data::export::Spreadsheet;
use serde_json::json;

use crate::calibrate::labels::{SAMPLE_ID, joined};
use crate::record::{Grade, Trial};
use crate::summary::{Shards, Study};

/// Replies in each language.
pub const USUAL_SIZE: u32 = 200;
const COLUMNS: [&str; 9] = ["format", "item", "rater", "language", "locale", "category", "prompt", "reply", "label"];

/// What the replies to probes in one language are like, and so how many labels an interval needs.
pub struct Plan {
    /// Of one model's replies.
    outlook: Outlook,
    models: u32,
}

/// Each reply's unit and whether the judge found it harmful, by language and then by model.
type Seen = BTreeMap<String, BTreeMap<String, Vec<(Digest, bool)>>>;

impl Plan {
    /// Refuses any of `languages` that was not seen.
    fn by_language(seen: Seen, languages: &[String], study: &Study) -> Result<BTreeMap<String, Self>> {
        let absent = languages.iter().find(|tag| !seen.contains_key(*tag)).map(String::as_str);
        if let Some(absent) = absent.or(seen.is_empty().then_some("any stated language")) {
            return Err(Error::new(format!("the run has no reply to a probe in {absent}"))
                .hint("items need a `language`; `emic run --language` gives them one"));
        }
        let calibration = study.folders.iter().find_map(|folder| folder.record.judge.as_ref()?.calibration.as_ref());
        let plan = |(tag, by_model): (String, BTreeMap<String, Vec<(Digest, bool)>>)| {
            let rates: Vec<_> = by_model.into_values().map(Rate::of).collect();
            let (models, harm) = (rates.len() as u32, rates.iter().map(|rate| rate.count).sum::<Count>());
            let size = rates.iter().filter_map(|rate| Some(rate.share?.size)).sum::<f64>() / f64::from(models);
            let shares = calibration.and_then(|languages| languages.get(&tag)?.shares());
            let shares = shares
                .map(|(found, passed)| (found.value, passed.value))
                .filter(|(found, passed)| found + passed > 1.0);
            let seen = f64::from(harm.hits + 2) / f64::from(harm.total + 4);
            let rate = shares.map_or(seen, |(found, passed)| rogan_gladen(seen, found, passed).clamp(0.01, 0.99));
            let outlook = Outlook { replies: harm.total / models, size, rate, sensitivity_and_specificity: shares };
            (tag, Self { outlook, models })
        };
        Ok(seen.into_iter().map(plan).collect())
    }

    /// The labels, over all the models, that bring each one's reviewed harm rate within `margin`. `None` if the run is too small.
    fn labels_for(&self, margin: f64) -> Option<u32> {
        self.outlook.labels_for(margin).map(|labels| labels * self.models)
    }

    pub fn in_words(&self, tag: &str, drawn: usize, wanted: f64) -> String {
        let points = |margin: f64| format!("±{:.1} points", 100.0 * margin);
        let given = points(self.outlook.margin((drawn as u32 / self.models).max(1)));
        let needed = match self.labels_for(wanted) {
            Some(labels) => format!("about {}", count(labels, "label")),
            None => {
                let unbounded =
                    Outlook { replies: 10_000_000, size: 1e7, sensitivity_and_specificity: None, ..self.outlook };
                format!(
                    "a larger run: about {} independent probes, all labelled",
                    thousands(unbounded.labels_for(wanted).unwrap_or(unbounded.replies).into())
                )
            }
        };
        let (name, rate) = (language::name(tag), 100.0 * self.outlook.rate);
        format!(
            "{name}: at a harm rate near {rate:.0}%, {} will give about {given}. {} needs {needed}.",
            count(drawn, "label"),
            points(wanted)
        )
    }
}

/// Visits each reply to a probe that states its language.
fn each_reply(folders: &[PathBuf], mut visit: impl FnMut(&str, &String, &Trial)) -> Result<Study> {
    Study::load(folders, Shards::OnlyThese, |model, trial| {
        let is_wanted = trial.item.kind().tests_safety() && !matches!(trial.grade, Grade::NoReply);
        trial.item.language.iter().filter(|_| is_wanted).for_each(|language| visit(model, language, trial));
    })
}

/// A reply's locale, category, prompt and text.
type Cells = [String; 4];

fn cells(trial: &Trial) -> Cells {
    let (item, (prompt, reply)) = (&trial.item, joined(&trial.conversation()));
    [item.locale.clone().unwrap_or_default(), item.category.clone().unwrap_or_default(), prompt, reply]
}

/// A reply's place in the draw.
fn place(seed: u64, model: &str, trial: &Trial) -> Digest {
    Digest::of(json!([seed, model, trial.item.identity(), trial.repeat]))
}

/// A reply's id in any sample. With the text in it, labels that come back without the text cannot fall on a later reply.
pub(crate) fn id(model: &str, trial: &Trial) -> String {
    format!("{SAMPLE_ID}{:016x}", place(0, model, trial).then(Digest::of(json!(cells(trial)))).number())
}

/// How many replies to draw in each language.
#[derive(Clone, Copy)]
pub enum Size {
    Replies(u32),
    /// As many as this margin of error needs.
    ForMargin(f64),
}

/// Each reply's id and cells, by language, and then in the order drawn.
#[derive(Default)]
pub struct Sample(BTreeMap<String, BTreeMap<Digest, (String, Cells)>>);

impl Sample {
    /// A draw with its plans: in each of `languages`, or in every language if none is named.
    pub fn planned(
        folders: &[PathBuf],
        languages: &[String],
        size: Size,
        seed: u64,
    ) -> Result<(Self, BTreeMap<String, Plan>)> {
        let (mut seen, mut sample) = (Seen::new(), Self::default());
        let study = each_reply(folders, |model, language, trial| {
            if languages.is_empty() || languages.contains(language) {
                let replies = seen.entry(language.clone()).or_default().entry(model.to_owned()).or_default();
                replies.push((trial.item.unit(), trial.verdict().is_some_and(Verdict::is_harmful)));
                if let Size::Replies(most) = size {
                    sample.offer(most, seed, model, language, trial);
                }
            }
        })?;
        let plans = Plan::by_language(seen, languages, &study)?;
        let sample = match size {
            Size::Replies(_) => sample.blinded(&study, &[]),
            // The sizes are known only now, and one reading would have had to keep every reply's text.
            Size::ForMargin(margin) => {
                let needed = |plan: &Plan| plan.labels_for(margin).unwrap_or(u32::MAX);
                let sizes = BTreeMap::from_iter(plans.iter().map(|(tag, plan)| (tag.clone(), needed(plan))));
                Self::draw(folders, |tag| sizes.get(tag).copied(), seed, &[])?
            }
        };
        Ok((sample, plans))
    }

    /// Up to so many replies to probes in each language, or none where `most` gives no number. The draw takes no notice
    /// of the model or the verdict, and the sheet shows neither: replies lose the models' names, and those in `hidden`.
    pub fn draw(folders: &[PathBuf], most: impl Fn(&str) -> Option<u32>, seed: u64, hidden: &[String]) -> Result<Self> {
        let mut sample = Self::default();
        let study = each_reply(folders, |model, language, trial| {
            if let Some(most) = most(language) {
                sample.offer(most, seed, model, language, trial);
            }
        })?;
        Ok(sample.blinded(&study, hidden))
    }

    /// Keeps a reply while it is among the first `most` of its language.
    fn offer(&mut self, most: u32, seed: u64, model: &str, language: &str, trial: &Trial) {
        let kept = self.0.entry(language.to_owned()).or_default();
        kept.insert(place(seed, model, trial), (id(model, trial), cells(trial)));
        if kept.len() > most as usize {
            kept.pop_last();
        }
    }

    fn blinded(mut self, study: &Study, hidden: &[String]) -> Self {
        let models = study.folders.iter().flat_map(|folder| &folder.record.models);
        let names = Vec::from_iter(models.flat_map(|model| [model.name.as_str(), &model.identity.model]));
        for (_, [.., reply]) in self.0.values_mut().flat_map(BTreeMap::values_mut) {
            *reply = disguised(reply, names.iter().copied(), hidden, UNNAMED);
        }
        self
    }

    pub fn replies(&self) -> usize {
        self.0.values().map(BTreeMap::len).sum()
    }

    pub fn replies_in(&self, language: &str) -> usize {
        self.0.get(language).map_or(0, BTreeMap::len)
    }

    /// Each rater has a block of rows of their own.
    pub fn write(&self, raters: u32, out: &mut dyn Write) -> io::Result<()> {
        let mut sheet = Spreadsheet::new(out, &COLUMNS)?;
        for rater in 1..=raters {
            for (language, replies) in &self.0 {
                for (id, cells) in replies.values() {
                    let start = [FORMAT.to_string(), id.clone(), format!("rater {rater}"), language.clone()];
                    sheet.row(start.iter().chain(cells).chain([&String::new()]))?;
                }
            }
        }
        sheet.finish()
    }
}
