//! planewright beside other tools, on the same files. See `docs/benchmarks.md`.

#![expect(clippy::print_stdout, reason = "the figures are this program's result")]

mod charts;
mod crowded;
mod lab;
mod measure;
mod platform;
mod template;

use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};

use crowded::CrowdedFile;
use lab::Lab;
use measure::{Figures, Job};
use platform::{Platform, files_in};
use template::{Generator, Template};

/// Each app has four files, besides their copies in `.planewright/`.
const APPS_FOR_1_000_FILES: usize = 250;

#[derive(Parser)]
struct Args {
    /// What to measure [default: all]
    parts: Vec<Part>,

    /// A clone of an Argo CD repository for `lint`, by its absolute path [default: a generated one]
    #[arg(long, value_name = "DIR")]
    repository: Option<PathBuf>,

    /// A chart's folder for `charts` and `plan`, by its absolute path [default: a small one]
    #[arg(long, value_name = "DIR")]
    chart: Option<PathBuf>,

    /// An earlier planewright, which `lint` then measures in place of argocd-source-lint
    #[arg(long, value_name = "FILE")]
    earlier: Option<PathBuf>,

    /// The planewright to measure
    #[arg(long, value_name = "FILE", default_value = env!("CARGO_BIN_EXE_planewright"))]
    binary: PathBuf,

    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    Init,
    Regenerate,
    Scaling,
    Lint,
    Charts,
    Plan,
}

fn main() {
    let args = Args::parse();
    let lab = Lab::new(&args.binary);
    for part in if args.parts.is_empty() { Part::value_variants() } else { &args.parts } {
        match part {
            Part::Init => [0, APPS_FOR_1_000_FILES].into_iter().for_each(|apps| init(&lab, apps)),
            Part::Regenerate => regenerate(&lab),
            Part::Scaling => scaling(&lab),
            Part::Lint => lint(&lab, args.repository.as_deref(), args.earlier.as_deref()),
            Part::Charts => charts(&lab, args.chart.as_deref()),
            Part::Plan => plan(&lab, args.chart.as_deref()),
        }
    }
}

fn init(lab: &Lab, apps: usize) {
    let platform = Platform::new(lab, apps);
    let finished = platform.files();
    let floor = Job::new(lab)
        .then("cp", ["-r", &format!("{}/.", platform.finished_tree().display()), "."])
        .then("git", ["init", "-q"])
        .then_commit();
    let mut jobs = vec![("planewright", platform.init()), ("floor", floor)];
    for generator in Generator::ALL {
        jobs.push((generator.name(), Template::new(lab, generator, &finished).create()));
    }
    let figures = measure::side_by_side(&jobs, |dir| lab.assert_committed(dir, &finished));
    compare(&format!("`init` of {} files, committed", finished.len()), &jobs, &figures);
}

fn regenerate(lab: &Lab) {
    let platform = Platform::new(lab, APPS_FOR_1_000_FILES);
    let (before, after) = (platform.files(), platform.next_files());
    let mut jobs = vec![("planewright", platform.regenerate())];
    for generator in Generator::ALL {
        let template = Template::new(lab, generator, &before);
        let project = template.create().run_once();
        platform.edit(&project);
        template.release(&after);
        jobs.push((generator.name(), template.update(&project)));
    }
    let merged = platform.edited(after);
    let figures = measure::side_by_side(&jobs, |dir| lab.assert_committed(dir, &merged));
    let title =
        format!("`regenerate` of {} files, a tenth edited and a tenth changed", merged.len());
    compare(&title, &jobs, &figures);
}

fn scaling(lab: &Lab) {
    let platforms = [1, 10].map(|times| Platform::new(lab, times * APPS_FOR_1_000_FILES));
    let [few, many] = platforms.each_ref().map(|platform| files_in(&platform.dir).count());
    growth_heading(&format!("From {few} to {many} files"));
    for command in ["init", "regenerate", "status", "check"] {
        let jobs = platforms.each_ref().map(|platform| match command {
            "init" => platform.init(),
            "regenerate" => platform.regenerate(),
            "status" => Job::inside(lab, &platform.pending()).planewright([command]),
            _ => Job::inside(lab, &platform.dir).planewright([command]),
        });
        growth(&format!("`{command}`"), jobs);
    }
    growth_heading("Ten times as much in one file");
    for CrowdedFile { work, size, job } in crowded::ALL {
        growth(&format!("{work}: {size} and {}", size * 10), [job(lab, size), job(lab, size * 10)]);
    }
}

fn growth_heading(title: &str) {
    println!("\n### {title}\n");
    println!(
        "| Work | Time | Peak memory | Time, large | Peak memory, large | Growth in time | Growth in memory |"
    );
    println!("| --- |{}", " ---: |".repeat(6));
}

/// Prints a row for the same work on a small and a large input.
fn growth(work: &str, jobs: [Job; 2]) {
    let figures = measure::side_by_side(&jobs.map(|job| (work, job)), |_| ());
    let (small, large) = (&figures[0], &figures[1]);
    println!(
        "| {work} | {:.1?} | {:.0} MB | {:.2?} | {:.0} MB | {:.1}× | {:.1}× |",
        small.time,
        small.megabytes,
        large.time,
        large.megabytes,
        large.time.div_duration_f64(small.time),
        large.megabytes / small.megabytes,
    );
}

fn lint(lab: &Lab, repository: Option<&Path>, earlier: Option<&Path>) {
    let dir = repository.map_or_else(|| Platform::new(lab, APPS_FOR_1_000_FILES).dir, Into::into);
    let job = || Job::inside(lab, &dir).allow_findings();
    let jobs = [
        ("planewright", job().planewright(["check"])),
        match earlier {
            Some(earlier) => ("the earlier one", job().then(earlier, ["check"])),
            None => {
                ("argocd-source-lint", job().then(lab.python_tool("argocd-source-lint"), ["."]))
            }
        },
    ];
    let figures = measure::side_by_side(&jobs, |_| ());
    compare(&format!("`check` of {} files", files_in(&dir).count()), &jobs, &figures);
}

fn charts(lab: &Lab, chart: Option<&Path>) {
    const APPLICATIONS: usize = 60;
    let repository = charts::Charts::new(lab, chart, APPLICATIONS);
    repository.assert_rendered();
    let jobs = [
        ("planewright, first run", repository.first_run()),
        ("planewright, second run", repository.second_run()),
        ("helm, two at a time", repository.helm_alone()),
    ];
    let figures = measure::side_by_side(&jobs, |_| ());
    compare(&format!("`check` of {APPLICATIONS} Helm Applications"), &jobs, &figures);
}

fn plan(lab: &Lab, chart: Option<&Path>) {
    let [few, many] = [500, 5000].map(|it| charts::Charts::new(lab, chart, it).with_a_change());
    let jobs = [
        ("planewright", few.plan()),
        ("helm on both sides, two at a time, and diff", few.helm_and_diff()),
        ("planewright, with 5,000", many.plan()),
    ];
    let figures = measure::side_by_side(&jobs, |_| ());
    compare("`plan` of one values file among 500 Helm Applications", &jobs, &figures);
}

/// Prints a table of jobs, the first of which is planewright's.
fn compare(title: &str, jobs: &[(&str, Job)], figures: &[Figures]) {
    println!("\n### {title}\n");
    println!(
        "| Tool | Time | Fastest to slowest | Runs | CPU | Peak memory | Time ÷ planewright's |"
    );
    println!("| --- |{}", " ---: |".repeat(6));
    for ((name, _), Figures { time, fastest, slowest, runs, cpu, megabytes }) in
        jobs.iter().zip(figures)
    {
        let ratio = time.div_duration_f64(figures[0].time);
        println!(
            "| {name} | {time:.1?} | {fastest:.1?} to {slowest:.1?} | {runs} | {cpu:.1?} | {megabytes:.0} MB | {ratio:.1} |"
        );
    }
}
