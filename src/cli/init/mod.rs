//! `planewright init`

mod answers;
mod defaults;
mod more_options;
mod questions;
mod wizard;

use std::path::{Path, PathBuf};

use answers::Answers;
use itertools::Itertools;
use wizard::Wizard;

use super::ask::Asker;
use super::summary::Summary;
use super::ui::{BOLD, Ui};
use super::write::{ChangeArgs, WriteArgs, Writer};
use crate::error::{Error, Result};
use crate::generate::{self, Plan, Project};
use crate::platform::Layout;
use crate::spec::{self, SpecFile};
use crate::{process, text, yaml};

/// Write a new GitOps repository and commit it
///
/// On a terminal a wizard asks for what the flags leave open.
#[derive(clap::Args)]
pub struct Args {
    /// The folder to write into, which need not exist
    #[arg(default_value = ".")]
    dir: PathBuf,

    /// Take the answers from a spec; `-` reads standard input
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,

    #[command(flatten)]
    answers: Answers,

    #[command(flatten)]
    write: WriteArgs,
}

pub fn run(mut args: Args, ui: &Ui) -> Result<()> {
    let change = ChangeArgs { write: args.write.clone(), ..ChangeArgs::default() };
    if args.dir.is_file() {
        return Err(Error::input(format!("{} is a file", args.dir.display())).hint("name a folder"));
    }
    let writer = Writer::open(&args.dir, &change, ui)?;
    let project = &writer.project;
    check_is_new(project, &args)?;

    let asker = writer.asker.as_ref().filter(|_| args.spec.is_none());
    if let Some(asker) = asker {
        let mut wizard = Wizard { asker, answers: &mut args.answers, write: &mut args.write };
        questions::ask(&mut wizard, project)?;
    }
    let plan = plan(project, &args)?;
    plan.check_collisions(project)?;
    if let Some(asker) = asker {
        confirm(asker, &plan, &args, ui)?;
    }

    let subject = format!("Create the GitOps repository of {}", plan.spec.name);
    let mut summary = writer.finish(&plan, Some(subject), true)?;
    summary.advice.extend(advice(&plan, &summary));
    let text =
        if summary.dry_run { summary.text() } else { next_steps(&plan, &summary, &args.dir) };
    summary.print_as(ui, &text)?;
    if asker.is_some() {
        let command = args.answers.command_line(&args.dir, &args.write);
        ui.note(format_args!("\nTo do the same without questions:\n  {command}"));
    }
    Ok(())
}

fn check_is_new(project: &Project, args: &Args) -> Result<()> {
    let own_spec = args.dir.join(spec::FILE_NAME).canonicalize().ok();
    let is_own_spec_given =
        args.spec.as_ref().and_then(|path| path.canonicalize().ok()) == own_spec;
    let hint = match own_spec {
        _ if project.is_generated() => "change it with `planewright regenerate`, `add` or `remove`",
        Some(_) if !is_own_spec_given => "render that one with --spec, or choose another folder",
        _ => return Ok(()),
    };
    let (dir, file) = (args.dir.display(), spec::FILE_NAME);
    Err(Error::input(format!("{dir} already contains a platform's {file}")).hint(hint))
}

fn plan(project: &Project, args: &Args) -> Result<Plan> {
    let mut spec_file = args.spec.as_deref().map_or_else(|| Ok(SpecFile::blank()), read_spec)?;
    args.answers.apply(&mut spec_file, &args.write)?;
    defaults::fill(&mut spec_file, project, &args.write)?;
    generate::preview(project, spec_file.into_first()?)
}

fn read_spec(path: &Path) -> Result<SpecFile> {
    let name = if path == "-" { "standard input".to_owned() } else { path.display().to_string() };
    let content = process::read_input(path, yaml::MAX_FILE_BYTES).map_err(|cause| {
        Error::input(format!("cannot read {name}: {cause}"))
            .at_flag("--spec")
            .hint("check the path")
    })?;
    SpecFile::new(&name, &content)
}

fn confirm(asker: &Asker, plan: &Plan, args: &Args, ui: &Ui) -> Result<()> {
    let spec = plan.spec.canonical_text();
    let answers = spec.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let answers = answers.filter(|line| !line.starts_with("format:"));
    ui.tell(format_args!("\n{}\n", answers.map(|line| format!("  {line}")).join("\n")));
    let files = text::count(plan.visible_changes().count(), "file");
    let is_wanted = args.write.dry_run
        || asker.confirm(&format!("Write {files} into {}?", args.dir.display()), true)?;
    if is_wanted { Ok(()) } else { Err(Error::interrupted()) }
}

fn advice(plan: &Plan, summary: &Summary) -> Vec<String> {
    let repo = &plan.spec.repo;
    let mut advice = Vec::new();
    let (followed, host): (&str, _) = (&repo.branch, repo.url.host());
    if let Some(branch) = summary.branch.as_deref().filter(|branch| *branch != followed) {
        advice.push(format!(
            "the commit is on {branch}, and Argo CD follows {followed}: merge it there"
        ));
    }
    if repo.url.is_ssh() && defaults::is_ssh_alias(host) {
        let warning = defaults::alias_warning(host);
        advice.push(format!("{warning}: set repo.url to the server's real name"));
    }
    if repo.lacks_host_key() {
        let port = repo.url.port().map(|port| format!("-p {port} ")).unwrap_or_default();
        let remedy = format!("put the output of `ssh-keyscan {port}{host}` under repo.knownHosts");
        advice.push(format!("Argo CD does not know this SSH server: {remedy}"));
    }
    if plan.spec.clouds.iter().next().is_none() {
        advice.push("there is no cloud yet: `planewright add cloud` adds one".to_owned());
    }
    advice
}

fn next_steps(plan: &Plan, summary: &Summary, dir: &Path) -> String {
    let files = text::count(summary.visible_files.len(), "file");
    let branch = summary.branch.as_deref().unwrap_or(&plan.spec.repo.branch);
    let (name, outcome) = (&plan.spec.name, summary.outcome());
    let mut text =
        format!("Created {BOLD}{name}{BOLD:#} in {}: {files}. {outcome}\n", dir.display());
    text += "\nNext:\n";
    if dir != Path::new(".") {
        text += &format!("  cd {}\n", text::shell_word(&dir.to_string_lossy()));
    }
    if summary.commit.is_some() && !summary.pushed {
        text += &format!("  git push --set-upstream origin {}\n", text::shell_word(branch));
    }
    let manual = Layout::of(&plan.spec).manual();
    text + &format!("  planewright bootstrap    # or by hand, as {manual} says\n")
}
