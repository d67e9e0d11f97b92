//! Follows a generated README, so that every convergence also proves its commands.

use crate::support::{Run, Sandbox};

/// The manual's steps from installing Argo CD to applying the root.
pub fn bootstrap_script(repo: &Sandbox) -> String {
    script(repo, "Install Argo CD", "Argo CD takes it from here")
}

/// The commands between two phrases that go to the cluster. Those that ask a cloud for a
/// credential are left out, and each file that they would make holds a made-up one.
fn script(repo: &Sandbox, from: &str, to: &str) -> String {
    let manual = repo.read(if repo.exists("PLATFORM.md") { "PLATFORM.md" } else { "README.md" });
    let steps = manual.split_once(from).and_then(|(_, rest)| rest.split_once(to));
    let (steps, _) = steps.unwrap_or_else(|| panic!("the manual lacks {from:?} or {to:?}"));
    for (file, _) in steps.lines().filter_map(|line| line.strip_prefix("**`")?.split_once('`')) {
        make_up_credential(repo, file);
    }
    let commands = steps.lines().filter(|it| it.starts_with("kubectl ") || it.starts_with("helm "));
    commands.fold("set -e".to_owned(), |script, command| script + "\n" + command)
}

fn make_up_credential(repo: &Sandbox, file: &str) {
    if !file.ends_with(".key") {
        repo.write(file, "MADE_UP=credential\n");
    } else if !repo.exists(file) {
        let mut keygen = repo.program("ssh-keygen");
        keygen.args(["-q", "-t", "ed25519", "-N", "", "-f", file]);
        Run::from(keygen.output().expect("ssh-keygen is installed")).success();
    }
    repo.git(&format!("check-ignore {file}"));
}
