//! The commands and their flags: as a page of the manual, and as a frozen list.

use std::collections::BTreeSet;

use super::help::{COMMANDS, Entry, GLOBAL, Help, WRITING};
use super::markdown::{codes, introduction, link, table};
use super::{assert_current, assert_frozen};

const PAGE: &str = "docs/commands.md";

#[test]
fn the_reference_is_current() {
    let (program, commands) = COMMANDS.split_first().unwrap();
    let writing = writing_options();
    let mut page = introduction(PAGE);
    page += &subcommands(program);
    page += &format!("\n## Global options\n{}", options(program.section(GLOBAL)));
    page += &format!("\n## Writing options\n{}", options(writing.iter().copied()));
    page.extend(commands.iter().map(|help| chapter(help, &writing)));
    assert_current(PAGE, &page);
}

#[test]
fn no_command_flag_or_choice_is_taken_away() {
    let mut facts = BTreeSet::new();
    for help in COMMANDS.iter() {
        let command = format!("planewright {}", help.command).trim().to_owned();
        let places = help.section("Arguments").enumerate();
        let arguments = places.map(|(place, entry)| (format!("${}", place + 1), entry));
        let own = help.entries.iter().filter(|it| it.section != GLOBAL || help.command.is_empty());
        let flags = own.flat_map(|entry| {
            let value = if entry.term.contains('<') { " VALUE" } else { "" };
            entry.flags().map(move |flag| (format!("{flag}{value}"), entry))
        });
        for (name, entry) in arguments.chain(flags) {
            facts.insert(format!("{command} {name}"));
            facts.extend(entry.choices().iter().map(|(it, _)| format!("{command} {name} = {it}")));
        }
        facts.insert(command);
    }
    assert_frozen("commands", &facts);
}

/// The options that writing commands share, which the page describes once.
fn writing_options() -> Vec<&'static Entry> {
    let mut seen = BTreeSet::new();
    let all = COMMANDS.iter().flat_map(|help| help.section(WRITING));
    all.filter(|entry| seen.insert(&entry.term)).collect()
}

fn chapter(help: &Help, writing: &[&Entry]) -> String {
    let level = "#".repeat(1 + help.command.split(' ').count());
    let (summary, details) = help.about.split_once('\n').unwrap_or((&help.about, ""));
    let about = format!("{summary}.\n\n{}", details.trim_start());
    let mut text = format!("\n{level} {}\n\n{}\n", help.command, about.trim());
    text += &format!("\n```text\n{}\n```\n{}", help.usage, subcommands(help));
    let is_own = |entry: &&Entry| !["Commands", GLOBAL, WRITING].contains(&entry.section.as_str());
    text += &options(help.entries.iter().filter(is_own));
    if help.section(WRITING).next().is_some() {
        let lacking =
            writing.iter().filter(|it| help.section(WRITING).all(|own| own.term != it.term));
        let lacking = codes(lacking.filter_map(|entry| entry.flags().last()));
        let but = if lacking.is_empty() { lacking } else { format!(", except {lacking}") };
        text += &format!("\nTakes the {}{but}.\n", link("writing options", "Writing options"));
    }
    text + &format!("\n```sh\n{}```\n", help.examples)
}

fn subcommands(help: &Help) -> String {
    let rows = help.section("Commands").map(|entry| {
        let command = format!("{} {}", help.command, entry.term);
        [link(&codes([command.trim()]), command.trim()), entry.meaning().to_owned()]
    });
    table(["Command", "Does"], rows)
}

fn options<'e>(entries: impl Iterator<Item = &'e Entry>) -> String {
    let rows = entries.map(|entry| {
        [codes([&entry.term]), describe(entry), entry.default().unwrap_or_default().to_owned()]
    });
    table(["Option", "Meaning", "Default"], rows)
}

fn describe(entry: &Entry) -> String {
    let (plain, explained): (Vec<_>, Vec<_>) =
        entry.choices().into_iter().partition(|(_, meaning)| meaning.is_empty());
    let lines = [entry.meaning().to_owned(), codes(plain.iter().map(|(name, _)| name))]
        .into_iter()
        .chain(explained.iter().map(|(name, meaning)| format!("`{name}`: {meaning}")));
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("<br>")
}
