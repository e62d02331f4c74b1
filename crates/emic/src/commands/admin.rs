//! `emic admin`.

use std::io::IsTerminal;
use std::path::PathBuf;

use emic_core::challenge::review::Content;
use emic_core::id::EventId;
use emic_core::text::count;
use emic_core::{Error, Result};
use emic_data::packs::Pack;
use emic_data::sets::Narrowing;
use emic_events::challenge::pack::contents;
use emic_store::Store;
use emic_web::admin;

use crate::flags::{DatabaseFlag, ReadFlags};
use crate::terminal::{self, Exit};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  emic admin add-organiser mei --database postgres://emic@db/emic\n  emic admin backup --out noon.db"
)]
pub struct Args {
    #[command(flatten)]
    database: DatabaseFlag,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Add an organiser who may create events. The password is asked for, or read from standard input
    #[command(alias = "add-organizer", after_help = "Example:\n  emic admin add-organiser mei")]
    AddOrganiser {
        /// The name that the organiser signs in with
        login: String,
    },
    /// Give an organiser a new password, and end their sessions
    #[command(after_help = "Example:\n  emic admin reset-password mei")]
    ResetPassword {
        /// The organiser's sign-in name, as `emic admin list` shows it
        login: String,
    },
    /// List the organisers and the events
    #[command(after_help = "Example:\n  emic admin list --database postgres://emic@db/emic")]
    List,
    /// Write an event's files to a folder: its benchmarks and reports, and a challenge's conversations and labels
    #[command(after_help = "Example:\n  emic admin export 3f9c2a7e5b1d4c08 --out export")]
    Export {
        /// The event's id, as `emic admin list` shows it
        #[arg(value_parser = event_id)]
        event: EventId,
        /// The folder to write into
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Send unreviewed items, or a pack's content, to a challenge's annotators for review. `emic admin export` then writes the results as reviewed.jsonl
    #[command(after_help = "Example:\n  emic admin review 3f9c2a7e5b1d4c08 kr/items.jsonl")]
    Review {
        /// The event's id, as `emic admin list` shows it
        #[arg(value_parser = event_id)]
        event: EventId,
        /// Files of items to review, such as those from `emic adapt` [default: the starter items and concepts of --locale]
        #[arg(required_unless_present = "locale")]
        files: Vec<PathBuf>,
        /// A built-in locale's code, such as KR, or a pack's folder. Items with no locale are given this one
        #[arg(long, value_name = "L")]
        locale: Option<String>,
        #[command(flatten)]
        read: ReadFlags,
    },
    /// Copy the whole database into one new file, even during an event
    #[command(after_help = "Example:\n  emic admin backup --database postgres://emic@db/emic --out noon.db")]
    Backup {
        /// The file to write, which must not exist
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Fill a new SQLite or PostgreSQL database from a backup
    #[command(after_help = "Example:\n  emic admin restore noon.db --database postgres://emic@db/restored")]
    Restore {
        /// A file that `emic admin backup` wrote
        file: PathBuf,
    },
}

fn event_id(typed: &str) -> Result<EventId> {
    typed.parse().map_err(|_| Error::new("give the event's id, which `emic admin list` shows"))
}

pub async fn run(args: Args) -> Result<Exit> {
    let is_first_step = matches!(args.command, Command::AddOrganiser { .. } | Command::Restore { .. });
    let store = if is_first_step { args.database.open_or_create().await } else { args.database.open().await }?;
    let done = carry_out(args.command, &store).await;
    store.close();
    done.map(|()| Exit::Done)
}

async fn carry_out(command: Command, store: &Store) -> Result<()> {
    match command {
        Command::AddOrganiser { login } => {
            admin::add_organiser(store, &login, &password()?).await?;
            terminal::say(format_args!("Added {login}, who can now sign in at /sign-in."));
        }
        Command::ResetPassword { login } => {
            admin::reset_password(store, &login, &password()?).await?;
            terminal::say(format_args!("Changed the password of {login}."));
        }
        Command::Export { event, out } => {
            let names = admin::export(store, event, &out).await?;
            terminal::say(format_args!("Wrote {} in {}", names.join(", "), out.display()));
        }
        Command::Review { event, files, locale, read } => {
            let pack = locale.as_deref().map(Pack::open).transpose()?.map(|pack| pack.telling(terminal::note));
            let sent = match pack.as_ref().filter(|_| files.is_empty()) {
                Some(pack) => contents(pack)?,
                None => read
                    .dataset(&files, Narrowing::default(), |_| None)?
                    .items()
                    .map(|item| Ok(Content::Item(Box::new(item?))))
                    .collect::<Result<_>>()?,
            };
            let new = admin::send_for_review(store, event, pack.as_ref().map(|pack| pack.manifest.code.as_str()), sent)
                .await?;
            terminal::say(format_args!(
                "Sent {} for review. What was reviewed or sent before is left out.",
                count(new, "piece")
            ));
        }
        Command::Backup { out } => {
            store.back_up(&out).await?;
            terminal::say(format_args!("Wrote {}. Keep it as safe as the database.", out.display()));
        }
        Command::Restore { file } => {
            store.restore(&file).await?;
            terminal::say(format_args!("Restored {}.", count(store.events().await?.len(), "event")));
        }
        Command::List => {
            for account in store.organisers().await? {
                terminal::show(format_args!("organiser  {}", account.login.unwrap_or_default()))?;
            }
            for event in store.events().await? {
                terminal::show(format_args!("{:<9}  {}  {}", event.plan.kind(), event.id, event.name))?;
            }
        }
    }
    Ok(())
}

/// Never a flag, which the shell's history and the list of processes would show.
fn password() -> Result<String> {
    let typed = match std::io::stdin().is_terminal() {
        true => rpassword::prompt_password("Password: "),
        false => std::io::stdin().lines().next().unwrap_or(Ok(String::new())),
    };
    typed.map_err(|cause| Error::new(format!("cannot read the password: {cause}")).hint("give it as one line of UTF-8"))
}
