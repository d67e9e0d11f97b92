//! Every command's `--help`, read back into its parts.

use std::sync::LazyLock;

use crate::support::Sandbox;

pub const GLOBAL: &str = "Global options";
pub const WRITING: &str = "Writing";

/// The program first, and each command before its subcommands.
pub static COMMANDS: LazyLock<Vec<Help>> = LazyLock::new(|| with_subcommands(&Sandbox::new(), ""));

pub struct Help {
    /// Such as `add app`. The program's own is empty.
    pub command: String,
    pub about: String,
    pub usage: String,
    pub entries: Vec<Entry>,
    /// Without their indent, as they would be pasted into a shell.
    pub examples: String,
}

/// A subcommand, an argument or an option.
pub struct Entry {
    pub section: String,
    /// Such as `-m, --message <TEXT>`.
    pub term: String,
    /// All that the help says of it, on one line.
    pub text: String,
}

fn with_subcommands(sandbox: &Sandbox, command: &str) -> Vec<Help> {
    let help = Help::parse(command, &sandbox.run(&format!("{command} --help")).success().stdout);
    let below = help
        .section("Commands")
        .flat_map(|entry| with_subcommands(sandbox, format!("{command} {}", entry.term).trim()));
    let below: Vec<Help> = below.collect();
    [help].into_iter().chain(below).collect()
}

impl Help {
    fn parse(command: &str, text: &str) -> Self {
        let (about, rest) = text.split_once("Usage: ").unwrap();
        let (usage, rest) = rest.split_once("\n\n").unwrap();
        let (rest, examples) = rest.split_once("Examples:\n").unwrap_or((rest, ""));
        let unindented = examples.lines().map(|line| line.strip_prefix("  ").unwrap_or(line));
        let mut help = Self {
            command: command.to_owned(),
            about: about.trim().to_owned(),
            usage: usage.replace("planewright.exe", "planewright"),
            entries: Vec::new(),
            examples: unindented.map(|line| format!("{line}\n")).collect(),
        };
        let mut section = "";
        for line in rest.lines().filter(|line| !line.trim().is_empty()) {
            match (line.len() - line.trim_start().len(), line.trim()) {
                (0, heading) if heading.ends_with(':') => section = heading.trim_end_matches(':'),
                (0, prose) => help.about.extend(["\n", prose]),
                (2 | 6, start) => help.entries.push(Entry::parse(section, start)),
                (_, more) => help.entries.last_mut().unwrap().text.extend([" ", more]),
            }
        }
        help.entries.retain(|entry| !matches!(entry.term.as_str(), "help" | "-h, --help"));
        help
    }

    pub fn section(&self, name: &str) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.section == name)
    }
}

impl Entry {
    fn parse(section: &str, line: &str) -> Self {
        let (term, text) = line.split_once("  ").unwrap_or((line, ""));
        Self { section: section.to_owned(), term: term.to_owned(), text: text.to_owned() }
    }

    /// An option's spellings, such as `-m` and `--message`.
    pub fn flags(&self) -> impl Iterator<Item = &str> {
        self.term.split([',', ' ']).filter(|word| word.starts_with('-'))
    }

    /// Its description, without the default and the choices.
    pub fn meaning(&self) -> &str {
        let ends = ["[default: ", "[possible values: ", "Possible values:"];
        let end = ends.iter().filter_map(|end| self.text.find(end)).min();
        self.text[..end.unwrap_or(self.text.len())].trim()
    }

    pub fn default(&self) -> Option<&str> {
        self.bracketed("[default: ")
    }

    /// The values that it takes, each with its meaning where the help gives one.
    pub fn choices(&self) -> Vec<(&str, &str)> {
        if let Some((_, list)) = self.text.split_once("Possible values:") {
            let list = list.split_once("[default: ").map_or(list, |(list, _)| list);
            let choices =
                list.split(" - ").skip(1).map(|it| it.split_once(':').unwrap_or((it, "")));
            return choices.map(|(name, meaning)| (name.trim(), meaning.trim())).collect();
        }
        let names = self.bracketed("[possible values: ").into_iter().flat_map(|it| it.split(", "));
        names.map(|name| (name, "")).collect()
    }

    fn bracketed(&self, opening: &str) -> Option<&str> {
        Some(self.text.split_once(opening)?.1.split_once(']')?.0)
    }
}
