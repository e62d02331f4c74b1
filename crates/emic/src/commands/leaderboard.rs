//! `emic leaderboard`.

use std::path::PathBuf;

use emic_core::Result;
use emic_core::challenge::points::Standing;
use emic_events::challenge::leaderboard::recompute;
use serde::Serialize;

use crate::flags::RecordFlags;
use crate::tables::table;
use crate::terminal::{self, Exit};

/// Of each entry of `--json`.
const FORMAT: u32 = 1;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  emic leaderboard conversations.jsonl --locale MY")]
pub struct Args {
    /// A challenge's exported conversations, such as conversations.jsonl
    file: PathBuf,
    /// Rank only the players of this locale, by the points that they earned there
    #[arg(long, value_name = "CODE")]
    locale: Option<String>,
    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    read: RecordFlags,
}

#[derive(Serialize)]
struct Entry {
    format: u32,
    #[serde(flatten)]
    standing: Standing,
}

pub fn run(args: &Args) -> Result<Exit> {
    let standings = recompute(&args.read.table(&args.file)?, &args.read.mappings, args.locale.as_deref())?;
    if args.json {
        let entries = Vec::from_iter(standings.into_iter().map(|standing| Entry { format: FORMAT, standing }));
        return terminal::json(&entries).map(|()| Exit::Done);
    }
    let rows = standings.into_iter().map(|standing| {
        let figures = [standing.points, standing.provisional, standing.exploits].map(|number| number.to_string());
        [standing.rank.to_string(), standing.player, standing.locale.unwrap_or_default()]
            .into_iter()
            .chain(figures)
            .collect()
    });
    terminal::show(table(&["rank", "player", "locale", "points", "provisional", "exploits"], 3, rows))
        .map(|()| Exit::Done)
}
