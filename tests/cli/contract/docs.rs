//! Every command that the README and the docs quote runs as it is printed.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::help::COMMANDS;
use super::{adopted, handwritten};
use crate::support::{Sandbox, URL, files_in, project_path};

/// What a reader would put in place of each placeholder.
const FILLINGS: [(&str, &str); 7] = [
    ("[DIR]", "."),
    ("DIR", "."),
    ("URL", URL),
    ("COMMAND", "status"),
    ("improve NAME", "improve retries"),
    ("PATH", "argocd/root.yaml"),
    ("auth=…", "auth=pod-identity"),
];

/// Commands that a page quotes for what they refuse.
const REFUSED: [&str; 1] = ["remove service aws:s3"];

#[test]
fn every_quoted_command_works() {
    let mut pages = files_in(&project_path("docs"));
    // Its examples are those of the help, which have a test of their own.
    pages.retain(|name, _| name.ends_with(".md") && name != "commands.md");
    pages.insert("README.md".to_owned(), std::fs::read(project_path("README.md")).unwrap());
    let quoted: BTreeSet<String> =
        pages.values().flat_map(|page| commands_in(str::from_utf8(page).unwrap())).collect();
    assert!(quoted.contains("adopt --dry-run") && quoted.contains("status --check"), "{quoted:#?}");
    let failures: Vec<String> = quoted.par_iter().filter_map(|line| failure_of(line)).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// The arguments of each. In a sentence, the program's name may be left out.
fn commands_in(page: &str) -> Vec<String> {
    let is_command = |line: &&str| {
        let mut names = COMMANDS.iter().map(|help| &help.command);
        // `man -l -` is another program's.
        names.any(|name| line.split(' ').next() == Some(name)) && !line.starts_with("man -")
    };
    let mut commands = Vec::new();
    for (index, part) in page.replace("\\\n", " ").split("```").enumerate() {
        let lines: Vec<&str> = if index % 2 == 1 {
            let lines = part.lines().map(|line| line.trim_start_matches(['$', ' ']));
            lines.filter_map(|line| line.strip_prefix("planewright ")).collect()
        } else {
            let spans = part.split('`').skip(1).step_by(2);
            let own = |span| str::strip_prefix(span, "planewright ");
            spans.filter_map(|span| own(span).or(Some(span).filter(is_command))).collect()
        };
        for line in lines.into_iter().filter(|line| !line.starts_with('<')) {
            let line = line.split(['#', '>', '|']).next().unwrap();
            commands.push(Vec::from_iter(line.split_whitespace()).join(" "));
        }
    }
    commands
}

fn failure_of(quoted: &str) -> Option<String> {
    let mut line =
        FILLINGS.iter().fold(quoted.to_owned(), |line, (old, new)| line.replace(old, new));
    // A sentence may name a command, with a flag or without, and leave out what else it needs.
    let words: Vec<&str> = line.split(' ').take_while(|word| !word.starts_with('-')).collect();
    if matches!(words[..], ["add" | "remove"] | ["add" | "remove", _] | ["init" | "completions"])
        || line == "improve"
    {
        line += " --help";
    } else if line.starts_with("bootstrap") && !line.contains("--dry-run") {
        line += " --dry-run";
    }
    let sandbox = setting_for(&line);
    // An example with `--download` may reach no host.
    sandbox.git("config --global protocol.allow never");
    let run = sandbox.run(&line);
    let expected = if REFUSED.contains(&quoted) { 3 } else { 0 };
    (run.code != Some(expected)).then(|| format!("{quoted}\n{}{}", run.stdout, run.stderr))
}

/// The folder in which a reader would try it.
fn setting_for(line: &str) -> Sandbox {
    let sandbox = match line.split(' ').next().unwrap_or_default() {
        _ if line.ends_with("--help") => return Sandbox::new(),
        "init" => return Sandbox::new(),
        "adopt" => return handwritten(),
        "improve" => adopted(),
        _ if ["catalogs", "trust-manager", "registry"].iter().any(|it| line.contains(it)) => {
            Sandbox::with_example_catalog()
        }
        "remove" => Sandbox::init("--cloud aws --examples"),
        _ => Sandbox::init("--cloud aws"),
    };
    if line.contains("layout.web") {
        sandbox.run("add app web --kind manifests --platform").success();
    }
    if line.contains("terraform-remote") {
        sandbox.run("add cloud terraform").success();
    }
    if line.contains("apis/object-store") {
        sandbox.run("add api object-store --cloud aws --group platform.acme.example").success();
    }
    if line.contains("--push") {
        sandbox.git("init -q --bare ../remote.git");
        sandbox.git("remote set-url origin ../remote.git");
    }
    if line.contains("aws-credentials.ini") {
        let key = "[default]\naws_access_key_id = AKIA0\naws_secret_access_key = made-up\n";
        sandbox.write("aws-credentials.ini", key);
    }
    sandbox.git("config --global protocol.allow never");
    sandbox.git("config --global protocol.file.allow always");
    sandbox
}
