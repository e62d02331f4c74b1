//! Tests of what the help and the manual tell people to type.

use std::path::Path;

use clap::{Command, CommandFactory, Parser};

use crate::Cli;

#[track_caller]
fn assert_parses(line: &str) {
    let words = shlex::split(&line.replace("$EVENT", "1f").replace(" EVENT ", " 1f ")).unwrap();
    if let Err(fault) = Cli::try_parse_from(words.into_iter().take_while(|word| word != ">")) {
        panic!("{line}\n{fault}");
    }
}

fn check_help(command: &Command, path: &str) {
    let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let examples: Vec<_> = help.lines().map(str::trim).filter(|line| line.starts_with("emic ")).collect();
    assert!(examples.iter().any(|example| example.starts_with(path)), "{path} has no example");
    examples.into_iter().for_each(assert_parses);
    for flag in command.get_arguments() {
        assert!(flag.get_help().is_some(), "{path}: {} has no help", flag.get_id());
    }
    command.get_subcommands().for_each(|sub| check_help(sub, &format!("{path} {}", sub.get_name())));
}

#[test]
fn each_command_explains_its_flags_and_has_examples_that_parse() {
    check_help(&Cli::command(), "emic");
}

#[test]
fn the_manuals_commands_parse() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = ["", "docs", "docs/guides"].into_iter().flat_map(|folder| root.join(folder).read_dir().unwrap());
    let pages = files.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "md"));
    let manual: String = pages.map(|page| std::fs::read_to_string(page).unwrap().replace("\\\n", "")).collect();
    let blocks = manual.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    let commands: Vec<_> = blocks.flat_map(str::lines).filter(|line| line.starts_with("emic ")).collect();
    assert!(commands.len() > 50);
    commands.into_iter().for_each(assert_parses);
}
