//! `emic locale learn`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use emic_adapt::learn::{Learned, Learning};
use emic_adapt::material::{self, Material};
use emic_core::digest::Digest;
use emic_core::text::count;
use emic_core::{Error, Result};
use emic_data::packs::Pack;
use emic_eval::job::{Job, ModelRole};
use emic_models::DEFAULT_MODEL;

use crate::flags::{CallFlags, TextFlags};
use crate::job::{self, Launch};
use crate::tables;
use crate::terminal::{self, Exit};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  emic locale new my-kr --from KR\n  emic locale learn my-kr statute.txt news.rss --model openai/gpt-4.1"
)]
pub struct Args {
    /// The folder of the pack to add concepts to
    #[arg(value_name = "L")]
    locale: String,
    /// The files to find concepts in: text, HTML, RSS or Atom feeds, or tables. SeeGULL's tables of stereotypes are read without a model
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The model that finds concepts in the files
    #[arg(long, value_name = "M", default_value = DEFAULT_MODEL)]
    model: String,
    /// Read a sample of at most N passages, which is the same each time
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// The folder that keeps the model's replies, so that the work can resume. They may quote your files, so keep it outside the pack [default: emic-runs/learn-CODE]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    calls: CallFlags,
    #[command(flatten)]
    text: TextFlags,
}

pub async fn run(args: Args, config: Option<&Path>) -> Result<Exit> {
    let pack = Pack::open(&args.locale)?.telling(terminal::note);
    let home = pack.folder().ok_or_else(|| {
        Error::new(format!("{} is built in, and cannot be changed", args.locale))
            .hint(format!("make a copy to grow: emic locale new FOLDER --from {}", args.locale))
    })?;
    let known = pack.concepts()?;
    let (mut passages, mut rated) = (Vec::new(), Vec::new());
    for path in &args.files {
        match material::read(path, &args.text.reading())? {
            Material::Passages(more) => passages.extend(more),
            Material::Rated(none) if none.is_empty() => terminal::note(format_args!(
                "{} rates attributes alone, and is passed over: SeeGULL's pairs are in its folder `stereotypes`",
                path.display()
            )),
            Material::Rated(more) => rated.extend(more),
        }
    }
    if passages.is_empty() {
        let learned = Learned::from_ratings(&rated, &known, &pack.manifest.taxonomy());
        if args.calls.dry_run {
            terminal::note(format_args!(
                "this was a dry run. It would add {}, with no request",
                count(learned.concepts.len(), "concept")
            ));
            return show_rulings(&learned).map(|()| Exit::Done);
        }
        return present(&learned, home);
    }
    if let Some(limit) = args.limit {
        passages.sort_by_cached_key(|passage| Digest::of_bytes(passage.text()));
        passages.truncate(limit);
    }
    let out = args.out.clone().unwrap_or_else(|| job::usual_folder(&format!("learn-{}", pack.manifest.code)));
    let mut roster = job::roster(config, &args.calls, args.text.reading(), |_, _, _| {})?;
    let model = roster.enlist(&args.model, ModelRole::Writer)?;
    if args.calls.dry_run {
        terminal::note("each new concept that is found will take one short request more");
    }
    let announcement = Some(format!("Reading {}", count(passages.len(), "passage")));
    let job = Learning { pack: &pack, known, rated, passages, model, command: job::command_line() };
    let launch =
        Launch { roster, flags: &args.calls, out: &out, inputs: args.files.clone(), json: false, announcement };
    launch.run(&job, |learned| present(&learned, home)).await
}

fn show_rulings(learned: &Learned) -> Result<()> {
    let rows = learned.rulings.iter().map(|(ruling, times)| vec![ruling.to_string(), times.to_string()]);
    terminal::show(tables::table(&["candidates", "number"], 1, rows))
}

fn present(learned: &Learned, pack: &Path) -> Result<Exit> {
    let saved = learned.save(pack)?;
    show_rulings(learned)?;
    let statuses = learned.concepts.iter().map(|concept| match concept.votes.is_empty() {
        true => "model-written and unreviewed",
        false => "rated by SeeGULL's local raters, with their votes and its credit",
    });
    match saved {
        Some(path) => terminal::say(format_args!(
            "Added {} in {}, {}: read them before you use them.",
            count(learned.concepts.len(), "concept"),
            path.display(),
            Vec::from_iter(BTreeSet::from_iter(statuses)).join(", or ")
        )),
        None => terminal::say("Nothing new was added."),
    }
    let resumable = |why| job::incomplete(Error::new(why).hint("run the same command to resume"));
    Ok(Learning::shortfall(learned).map_or(Exit::Done, resumable))
}
