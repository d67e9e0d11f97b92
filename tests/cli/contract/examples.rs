//! Every example in every command's help runs as it is printed.

use rayon::prelude::*;

use super::help::COMMANDS;
use super::{adopted, handwritten};
use crate::support::Sandbox;

const HANDWRITTEN_ROOT: &str = "gitops/app-of-apps.yaml";

#[test]
fn every_example_works() {
    let mut examples = Vec::new();
    for help in COMMANDS.iter().filter(|help| !help.command.is_empty()) {
        assert!(!help.examples.is_empty(), "`{}` has no example", help.command);
        let lines = help.examples.replace("\\\n", " ");
        examples.extend(lines.lines().map(|line| (help.command.as_str(), line.to_owned())));
    }
    examples.par_iter().for_each(|(command, line)| run(command, line));
}

fn run(command: &str, line: &str) {
    let arguments = line.strip_prefix("planewright ");
    let arguments = arguments.unwrap_or_else(|| panic!("`{command}` wraps an example: {line}"));
    let arguments = arguments.split(['>', '|']).next().unwrap();
    let needs_cluster = command == "bootstrap" && !arguments.contains("--dry-run");
    assert!(!needs_cluster, "this example would need a stand-in for kubectl: {line}");
    let sandbox = setting_for(command, arguments);
    sandbox.git("config --global protocol.allow never");
    let run = sandbox.run(arguments);
    assert_eq!(run.code, Some(0), "{line}\n{}{}", run.stdout, run.stderr);
}

/// The folder in which a reader would try the example.
fn setting_for(command: &str, arguments: &str) -> Sandbox {
    let sandbox = match command {
        "init" if !arguments.contains("--spec") => Sandbox::new(),
        "adopt" => handwritten(),
        "improve" => adopted(),
        _ => Sandbox::init("--cloud aws"),
    };
    if let Some((_, root)) = arguments.split_once("--root ") {
        sandbox.write(root, sandbox.read(HANDWRITTEN_ROOT));
        sandbox.git(&format!("rm -q {HANDWRITTEN_ROOT}"));
        sandbox.commit_all();
    }
    if arguments.contains("../platform") {
        sandbox.git("clone -q . ../platform");
    }
    sandbox
}
