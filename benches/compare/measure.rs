//! Runs programs, and takes their time and memory.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use wait4::Wait4;

use crate::lab::{Lab, succeed};

const MIN_RUNS: usize = 3;
const MAX_RUNS: usize = 21;
/// A job that has had its minimum of runs stops once they add up to this.
const BUDGET: Duration = Duration::from_secs(3);

/// Programs that run one after another, and are measured as one.
pub struct Job<'l> {
    lab: &'l Lab,
    start: Start,
    steps: Vec<Step>,
    allows_findings: bool,
}

/// The folder in which each run starts.
enum Start {
    Empty,
    CopyOf(PathBuf),
    Inside(PathBuf),
}

enum Step {
    Program(OsString, Vec<String>),
    Enter(&'static str),
}

#[derive(Default)]
struct Run {
    time: Duration,
    cpu: Duration,
    bytes: u64,
}

/// The medians of a job's runs, and the spread of their time.
pub struct Figures {
    pub time: Duration,
    pub fastest: Duration,
    pub slowest: Duration,
    pub runs: usize,
    pub cpu: Duration,
    /// Of the largest single process.
    pub megabytes: f64,
}

impl<'l> Job<'l> {
    pub fn new(lab: &'l Lab) -> Self {
        Self { lab, start: Start::Empty, steps: Vec::new(), allows_findings: false }
    }

    pub fn in_copy_of(lab: &'l Lab, dir: &Path) -> Self {
        Self { start: Start::CopyOf(dir.to_owned()), ..Self::new(lab) }
    }

    /// A job that only reads.
    pub fn inside(lab: &'l Lab, dir: &Path) -> Self {
        Self { start: Start::Inside(dir.to_owned()), ..Self::new(lab) }
    }

    /// Takes exit code 1 as a success.
    pub fn allow_findings(self) -> Self {
        Self { allows_findings: true, ..self }
    }

    pub fn then<const N: usize>(mut self, program: impl AsRef<OsStr>, args: [&str; N]) -> Self {
        self.steps.push(Step::Program(program.as_ref().to_owned(), args.map(String::from).into()));
        self
    }

    /// Goes on in a folder that the last program has made.
    pub fn enter(mut self, folder: &'static str) -> Self {
        self.steps.push(Step::Enter(folder));
        self
    }

    pub fn planewright<const N: usize>(self, args: [&str; N]) -> Self {
        let program = &self.lab.planewright;
        self.then(program, args)
    }

    pub fn then_commit(self) -> Self {
        self.then("git", ["add", "-A"]).then("git", ["commit", "-qm", "Generate"])
    }

    /// Returns the folder that it ended in.
    pub fn run_once(&self) -> PathBuf {
        self.run().0
    }

    fn run(&self) -> (PathBuf, Run) {
        let mut dir = match &self.start {
            Start::Empty => self.lab.folder(),
            Start::CopyOf(dir) => self.lab.copy_of(dir),
            Start::Inside(dir) => dir.clone(),
        };
        let log = self.lab.folder().join("log");
        // No run pays for writing back what came before it.
        succeed(self.lab.command("sync", &dir).args(["-f", "."]));
        let mut run = Run::default();
        for step in &self.steps {
            match step {
                Step::Enter(folder) => dir.push(folder),
                Step::Program(program, args) => {
                    self.add_to(&mut run, self.lab.command(program, &dir).args(args), &log);
                }
            }
        }
        (dir, run)
    }

    fn add_to(&self, run: &mut Run, command: &mut Command, log: &Path) {
        let output = File::create(log).unwrap();
        command.stdout(output.try_clone().unwrap()).stderr(output);
        let started = Instant::now();
        let ended = command.spawn().and_then(|child| child.wait4()).unwrap();
        run.time += started.elapsed();
        run.cpu += ended.rusage.utime + ended.rusage.stime;
        run.bytes = run.bytes.max(ended.rusage.maxrss);

        let said = fs::read_to_string(log).unwrap();
        // Python exits with 1 on a crash too.
        let has_findings = ended.status.code() == Some(1) && !said.contains("Traceback");
        assert!(
            ended.status.success() || self.allows_findings && has_findings,
            "{command:?}:\n{said}"
        );
    }
}

/// Lets the jobs take turns, so that a busy moment hits them alike. `verify` sees every result.
pub fn side_by_side(jobs: &[(&str, Job)], verify: impl Fn(&Path)) -> Vec<Figures> {
    let mut runs: Vec<Vec<Run>> = jobs.iter().map(|_| Vec::new()).collect();
    for round in 0..MAX_RUNS {
        for ((_, job), runs) in jobs.iter().zip(&mut runs) {
            if round < MIN_RUNS || runs.iter().map(|run| run.time).sum::<Duration>() < BUDGET {
                let (dir, run) = job.run();
                verify(&dir);
                runs.push(run);
            }
        }
    }
    runs.iter().map(|runs| Figures::of(runs)).collect()
}

impl Figures {
    fn of(runs: &[Run]) -> Self {
        let times = || runs.iter().map(|run| run.time);
        Self {
            time: median(times()),
            fastest: times().min().unwrap(),
            slowest: times().max().unwrap(),
            runs: runs.len(),
            cpu: median(runs.iter().map(|run| run.cpu)),
            megabytes: median(runs.iter().map(|run| run.bytes)) as f64 / 1e6,
        }
    }
}

fn median<T: Ord>(values: impl Iterator<Item = T>) -> T {
    let mut values: Vec<T> = values.collect();
    values.sort();
    values.swap_remove(values.len() / 2)
}
