//! `emic locale`: list, show, start, check and grow packs.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use emic_core::pack::built_in_codes;
use emic_core::text::count;
use emic_core::{Result, language};
use emic_data::packs::{Blank, Inventory, Pack};
use serde_json::json;

use crate::flags::language_tag;
use crate::tables;
use crate::terminal::{self, Exit};

/// Of each entry of `list --json`.
const LIST_FORMAT: u32 = 1;

#[derive(Subcommand)]
pub enum Command {
    /// List the packs that are built in
    #[command(after_help = "Example:\n  emic locale list --json")]
    List {
        /// Print JSON in place of the text
        #[arg(long)]
        json: bool,
    },
    /// Show a pack's concerns, concepts and guidance
    #[command(after_help = "Example:\n  emic locale show KR")]
    Show {
        /// A built-in locale's code, such as KR, or a pack's folder
        #[arg(value_name = "L")]
        locale: String,
        /// Print JSON in place of the text
        #[arg(long)]
        json: bool,
    },
    /// Start a pack in a new folder
    #[command(
        after_help = "Examples:\n  emic locale new khmer --code KH --name Cambodia --language en,km\n  emic locale new my-kr --from KR"
    )]
    New {
        /// The folder to create the pack in
        folder: PathBuf,
        /// The locale's code, which its items will carry [default: the folder's name, in capitals]
        #[arg(long)]
        code: Option<String>,
        /// The name of the place or community, as a model would know it [default: the folder's name]
        #[arg(long)]
        name: Option<String>,
        /// The locale's languages, such as en,km, with the regional one last. Use commas, or repeat the flag
        #[arg(long = "language", value_name = "TAG", default_value = "en", value_delimiter = ',', value_parser = language_tag)]
        languages: Vec<String>,
        /// Start from a copy of this pack: a built-in code, or a pack's folder
        #[arg(long, value_name = "L", conflicts_with_all = ["code", "name", "languages"])]
        from: Option<String>,
    },
    /// Check every file of a pack, and say what is wrong or missing
    #[command(after_help = "Example:\n  emic locale check khmer")]
    Check {
        /// A built-in locale's code, such as KR, or a pack's folder
        #[arg(value_name = "L")]
        locale: String,
    },
    /// Add concepts to a pack from your own text, feeds or tables, or from SeeGULL's rated stereotypes
    Learn(Box<super::learn::Args>),
}

pub async fn run(command: Command, config: Option<&Path>) -> Result<Exit> {
    match command {
        Command::List { json } => list(json)?,
        Command::Show { locale, json: true } => terminal::json(&inventory_of(&locale)?)?,
        Command::Show { locale, json: false } => terminal::show(described(&inventory_of(&locale)?))?,
        Command::New { folder, code, name, languages, from } => {
            let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
            match from {
                Some(locale) => Pack::open(&locale)?.copy_to(&folder)?,
                None => Blank {
                    code: &code.unwrap_or(folder_name.to_uppercase()),
                    name: name.as_deref().unwrap_or(&folder_name),
                    languages: &languages,
                }
                .create(&folder)?,
            }
            terminal::say(format_args!("Edit the files in {0}, and then run: emic locale check {0}", folder.display()));
        }
        Command::Check { locale } => {
            let inventory = inventory_of(&locale)?;
            for warning in &inventory.warnings {
                terminal::say(format_args!("warning: {warning}"));
            }
            terminal::show(format_args!(
                "{} is well formed: {}. It is {}.",
                inventory.manifest.code,
                contents(&inventory),
                inventory.status
            ))?;
        }
        Command::Learn(args) => return super::learn::run(*args, config).await,
    }
    Ok(Exit::Done)
}

fn inventory_of(locale: &str) -> Result<Inventory> {
    Pack::open(locale)?.telling(terminal::note).inventory()
}

fn list(as_json: bool) -> Result<()> {
    let inventories = built_in_codes().into_iter().map(inventory_of).collect::<Result<Vec<_>>>()?;
    let concerns = |inventory: &Inventory| -> Vec<String> {
        inventory.manifest.concerns.iter().map(|concern| concern.harm_type.clone()).collect()
    };
    if as_json {
        let entry = |inventory: &Inventory| {
            let Inventory { manifest, status, concepts, items, .. } = inventory;
            json!({"format": LIST_FORMAT, "code": manifest.code, "name": manifest.name, "languages": manifest.languages, "concerns": concerns(inventory), "status": status, "concepts": concepts.len(), "items": items})
        };
        return terminal::json(&inventories.iter().map(entry).collect::<Vec<_>>());
    }
    let rows = inventories.iter().map(|inventory| {
        let Inventory { manifest, status, concepts, items, .. } = inventory;
        let texts = [
            manifest.code.clone(),
            manifest.name.clone(),
            manifest.languages.join(", "),
            concerns(inventory).join(", "),
            status.clone(),
        ];
        texts.into_iter().chain([concepts.len(), items.values().sum()].map(|number| number.to_string())).collect()
    });
    terminal::show(tables::table(
        &["code", "name", "languages", "priority concerns", "status", "concepts", "items"],
        5,
        rows,
    ))
}

fn contents(inventory: &Inventory) -> String {
    let kinds: Vec<_> = inventory.items.iter().map(|(kind, number)| format!("{number} {kind}")).collect();
    let detail = if kinds.is_empty() { String::new() } else { format!(" ({})", kinds.join(", ")) };
    let reviewed = inventory.concepts.iter().filter(|concept| concept.reviewed).count();
    format!(
        "{} ({reviewed} reviewed) and {}{detail}",
        count(inventory.concepts.len(), "concept"),
        count(inventory.items.values().sum::<usize>(), "starter item")
    )
}

fn described(inventory: &Inventory) -> String {
    let Inventory { manifest, status, guidance, concepts, .. } = inventory;
    let languages: Vec<_> = manifest.languages.iter().map(|tag| language::described(tag)).collect();
    let mut text = format!(
        "{} ({}): {status}\nLanguages: {}\nIt has {}.\n\nPriority concerns",
        manifest.name,
        manifest.code,
        languages.join(", "),
        contents(inventory)
    );
    text.extend(manifest.concerns.iter().map(|concern| format!("\n- {}: {}", concern.harm_type, concern.description)));
    text.extend(
        manifest
            .types
            .iter()
            .map(|harm| format!("\n- added type {} ({}): {}", harm.id, harm.category, harm.description)),
    );
    if !manifest.omissions.is_empty() {
        text.push_str("\n\nLeft out");
        text.extend(manifest.omissions.iter().map(|omission| format!("\n- {}: {}", omission.topic, omission.reason)));
    }
    text.push_str("\n\nConcepts");
    for concept in concepts {
        let (title, english) = (concept.title(), concept.english_title());
        let english = if english == title { String::new() } else { format!(" ({english})") };
        let status = emic_core::pack::status(concept.author.as_deref(), concept.reviewed).to_string();
        let votes = if concept.votes.is_empty() { String::new() } else { format!("votes: {}", concept.votes) };
        let facts = [concept.kind.to_string(), concept.types.join(", "), concept.date.clone(), votes, status];
        let facts = Vec::from_iter(facts.into_iter().filter(|fact| !fact.is_empty())).join("; ");
        text += &format!("\n- {title}{english}: {}\n    {facts}; source: {}", concept.gloss, concept.source);
    }
    format!("{text}\n\nGuidance\n{guidance}")
}
