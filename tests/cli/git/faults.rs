//! A failure and a kill at every write step, each followed by a rerun. Debug builds only.

use std::io::Write;
use std::process::Stdio;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::*;

const KILLED: i32 = 137;

impl Sandbox {
    fn run_with_fault(&self, line: &str, kind: &str, step: usize) -> Run {
        self.run_with(line, &[("PLANEWRIGHT_FAULT", &format!("{kind}:{step}"))])
    }

    /// A copy for each write step of `line`, in which it was killed there as by a power cut.
    fn killed_at_each_step(&self, line: &str) -> impl Iterator<Item = (usize, Self)> {
        (1..).map_while(move |step| {
            let sandbox = self.duplicate();
            let run = sandbox.run_with_fault(line, "kill", step);
            if run.code == Some(KILLED) {
                return Some((step, sandbox));
            }
            run.success();
            assert!(step > 10, "only {step} steps take a fault");
            None
        })
    }

    /// The files, and all that Git holds but for ids that depend on the clock.
    fn result(&self) -> (Files, Vec<String>) {
        let questions =
            ["log --all --topo-order '--format=%T %D'", "status --porcelain", "remote -v"];
        let questions = questions.into_iter().filter(|_| self.exists(".git"));
        (self.files(), questions.map(|question| self.git(question)).collect())
    }

    fn is_committed_beyond(&self, start: &Self) -> bool {
        let commits = |it: &Self| it.exists(".git").then(|| it.git("rev-list --all"));
        commits(self).unwrap_or_default() != commits(start).unwrap_or_default()
    }
}

/// `finish` is what to run instead of `line` once that has made its commit.
fn survives_every_fault(start: &Sandbox, line: &str, finish: &str) {
    let expected = start.duplicate();
    expected.run(line).success();
    let expected = expected.result();
    let rerun = |sandbox: &Sandbox, step| {
        sandbox.run(if sandbox.is_committed_beyond(start) { finish } else { line }).success();
        let (files, git) = sandbox.result();
        assert!(files == expected.0, "other files after step {step}");
        assert_eq!(git, expected.1, "after step {step}");
        sandbox.assert_no_leftovers();
    };

    for (step, killed) in start.killed_at_each_step(line) {
        rerun(&killed, step);

        let failed = start.duplicate();
        let before = failed.state();
        let run = failed.run_with_fault(line, "fail", step);
        if run.code != Some(0) {
            run.exits(4).says("injected fault");
            assert!(failed.state() == before, "step {step} left a mixture");
            failed.assert_no_leftovers();
        }
        // An empty folder is the very start again.
        if failed.dir().read_dir().unwrap().next().is_some() {
            rerun(&failed, step);
        }
    }
}

#[test]
fn init_survives_every_fault() {
    with_each_backend(Sandbox::new, |start| {
        survives_every_fault(start, &init_line(""), "regenerate");
    });
}

#[test]
fn a_change_survives_every_fault() {
    with_each_backend(platform, |start| {
        start.write("staged.txt", "mine\n");
        start.git("add staged.txt");
        survives_every_fault(start, &format!("{CHANGE} --new-branch review"), CHANGE);
    });
}

#[test]
fn a_change_without_git_survives_every_fault() {
    let start = platform();
    fs::remove_dir_all(start.path(".git")).unwrap();
    survives_every_fault(&start, CHANGE, CHANGE);
}

#[test]
fn an_edit_made_after_a_kill_is_kept() {
    for (step, sandbox) in platform().killed_at_each_step(CHANGE) {
        for path in [SPEC, "README.md"] {
            sandbox.append(path, "\n# after the kill\n");
        }
        // The edit is uncommitted, so the first run may recover and then refuse.
        let run = sandbox.run(CHANGE);
        assert!(matches!(run.code, Some(0 | 3)), "step {step}: {run:?}");
        sandbox.git("commit -qam 'Edit by hand' --allow-empty");
        sandbox.run(CHANGE).success();
        for path in [SPEC, "README.md"] {
            let text = sandbox.read(path);
            assert!(text.contains("# after the kill") && text.contains("renamed"), "step {step}");
        }
        sandbox.provider_file("rds");
        sandbox.assert_sound();
    }
}

#[test]
fn half_a_change_that_the_user_commits_is_completed() {
    let (start, expected) = (platform(), platform());
    expected.run(CHANGE).success();
    for (step, sandbox) in start.killed_at_each_step(CHANGE) {
        // As Git's own message tells them to.
        let _ = fs::remove_file(sandbox.path(".git/index.lock"));
        sandbox.git("add -A");
        sandbox.git("commit -q --allow-empty -m 'Whatever is there'");
        sandbox.run(CHANGE).success();
        assert!(sandbox.files() == expected.files(), "another result after step {step}");
        sandbox.assert_sound();
    }
}

/// Killed with every file in place and Git's index locked, but before the commit.
fn killed_while_committing() -> Sandbox {
    let start = platform();
    let mut killed = start.killed_at_each_step(CHANGE);
    killed.find(|(_, sandbox)| sandbox.exists(".git/index.lock")).unwrap().1
}

#[test]
fn a_recovery_can_itself_be_killed() {
    let expected = platform().files();
    let interrupted = killed_while_committing();
    for step in 1.. {
        let sandbox = interrupted.duplicate();
        let run = sandbox.run_with_fault("regenerate", "kill", step);
        sandbox.run("regenerate").success();
        assert!(sandbox.files() == expected, "another result after step {step}");
        sandbox.assert_sound();
        if run.code != Some(KILLED) {
            run.success().says("rolled back");
            break;
        }
    }
}

#[test]
fn ref_locks_go_only_with_our_own_index_lock() {
    let sandbox = killed_while_committing();
    sandbox.write(".git/refs/heads/main.lock", "");
    sandbox.run(CHANGE).success();
    sandbox.assert_sound();

    let sandbox = platform();
    sandbox.write(".git/refs/heads/main.lock", "");
    sandbox.run(CHANGE).exits(4).says("main.lock");
    assert!(sandbox.exists(".git/refs/heads/main.lock"));
    sandbox.assert_clean();
}

#[test]
#[ignore = "takes minutes: cargo test --test cli random_kills -- --ignored"]
fn random_kills_lose_no_edit() {
    let environments: Vec<String> = (0..100).map(|number| format!("env-{number}")).collect();
    let start = Sandbox::init(&format!("--cloud aws --env {}", environments.join(",")));
    let manifests = start.files().into_keys().filter(|path| path.starts_with("argocd/"));
    for path in manifests.step_by(5) {
        start.append(&path, "# mine\n");
    }
    start.commit_all();

    let line = "regenerate --yes --set repo.branch=live";
    let expected = start.duplicate();
    let started = Instant::now();
    expected.run(line).success();
    let duration = started.elapsed();
    let edits = |it: &Sandbox| it.git("grep -c '^# mine$'");
    assert_eq!(edits(&expected), edits(&start));
    assert!(expected.committed_paths().lines().count() > 200);

    let expected = expected.result();
    let recoveries = (0..200).into_par_iter().filter(|&seed| {
        let sandbox = killed_at_random(&start, line, duration, seed);
        let rerun = sandbox.run(line).success();
        assert!(sandbox.result() == expected, "another result with seed {seed}");
        sandbox.assert_sound();
        rerun.stderr.contains("interrupted run")
    });
    let recoveries = recoveries.count();
    writeln!(std::io::stderr(), "{recoveries} of 200 kills left a change to settle").unwrap();
    assert!(recoveries >= 10, "too few kills came while files were being written");
}

/// Tries ever earlier moments until the kill comes before the end.
fn killed_at_random(start: &Sandbox, line: &str, duration: Duration, seed: u64) -> Sandbox {
    let mut delay = duration.mul_f64(fastrand::Rng::with_seed(seed).f64());
    loop {
        let sandbox = start.duplicate();
        let mut child = sandbox.command(line).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(delay);
        child.kill().unwrap();
        if !child.wait().unwrap().success() {
            return sandbox;
        }
        delay = delay.mul_f64(0.7);
    }
}
