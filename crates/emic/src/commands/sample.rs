//! `emic sample`.

use std::path::PathBuf;

use clap::value_parser;
use emic_core::text::count;
use emic_core::{Error, Result};
use emic_data::files;
use emic_eval::sample::{Sample, Size, USUAL_SIZE};

use crate::flags::{fraction, language_tag};
use crate::terminal::{self, Exit};

const USUAL_MARGIN: f64 = 0.05;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  emic sample emic-runs/TH --language th --raters 2 --out to-label.csv")]
pub struct Args {
    /// The run folders to draw replies from
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The spreadsheet to write, as CSV
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Draw only replies in this language; may be repeated [default: every language]
    #[arg(long = "language", value_name = "TAG", value_parser = language_tag)]
    languages: Vec<String>,
    /// How many replies to draw in each language [default: as many as --margin needs, else 200]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    limit: Option<u32>,
    /// The margin of error that you want on each reviewed harm rate, at 95% confidence: 0.05 or 5% means ±5 points
    #[arg(long, value_name = "SHARE", value_parser = margin)]
    margin: Option<f64>,
    /// How many people will label each reply
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=20))]
    raters: u32,
    /// The random seed that picks the replies
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

fn margin(typed: &str) -> Result<f64> {
    fraction(typed)
        .filter(|share| (0.001..0.5).contains(share))
        .ok_or_else(|| Error::new("give a share from 0.001 and below 0.5, such as 0.05 or 5%"))
}

pub fn run(args: &Args) -> Result<Exit> {
    // It may hold hours of someone's labels.
    if args.out.is_file() {
        return Err(Error::new(format!("{} exists", args.out.display())).hint("choose another --out, or delete it"));
    }
    let size = match (args.limit, args.margin) {
        (None, Some(margin)) => Size::ForMargin(margin),
        (limit, _) => Size::Replies(limit.unwrap_or(USUAL_SIZE)),
    };
    let (sample, plans) = Sample::planned(&args.folders, &args.languages, size, args.seed)?;
    files::write_whole(&args.out, |out| sample.write(args.raters, out))?;
    terminal::say(format_args!(
        "Wrote {} to {}. Fill in `label` with harmful or safe, and give the file to `emic report --labels`, `emic calibrate` or `emic agree`.",
        count(sample.replies(), "reply"),
        args.out.display()
    ));
    for (tag, plan) in &plans {
        terminal::say(plan.in_words(tag, sample.replies_in(tag), args.margin.unwrap_or(USUAL_MARGIN)));
    }
    Ok(Exit::Done)
}
