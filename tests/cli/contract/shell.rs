//! Completions and manual pages know every command and flag.

use super::help::{COMMANDS, Entry, Help};
use crate::support::Sandbox;

fn long_flags(help: &Help) -> impl Iterator<Item = &str> {
    help.entries.iter().flat_map(Entry::flags).filter_map(|flag| flag.strip_prefix("--"))
}

#[test]
fn each_shell_completes_every_command_and_flag() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = sandbox.run(&format!("completions {shell}")).success().stdout;
        let words = COMMANDS.iter().flat_map(|it| it.command.split(' ').chain(long_flags(it)));
        words.for_each(|word| assert!(script.contains(word), "{shell} lacks {word}"));
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_the_flag_of_a_subcommand() {
    let sandbox = Sandbox::new();
    sandbox.write("completions", sandbox.run("completions bash").success().stdout);
    let script = "source ./completions; COMP_WORDS=(planewright add env --prot); COMP_CWORD=3
        _planewright planewright --prot env; echo ${COMPREPLY[@]}";
    let output = sandbox.program("bash").args(["-c", script]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "--protect\n");
}

#[test]
fn each_command_has_a_manual_page_with_its_flags() {
    let sandbox = Sandbox::new();
    for help in COMMANDS.iter() {
        let run = sandbox.run(&format!("man {}", help.command)).success().says(".TH planewright");
        let page = run.stdout.replace("\\-", "-");
        for flag in long_flags(help) {
            assert!(page.contains(&format!("--{flag}")), "{} lacks {flag}", help.command);
        }
    }
    sandbox.run("man ad app").exits(2).says("did you mean");
}
