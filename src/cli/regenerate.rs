//! `planewright regenerate`

use std::path::Path;

use clap::builder::NonEmptyStringValueParser;

use super::ui::Ui;
use super::write::{ChangeArgs, Writer};
use crate::error::{Error, Result};
use crate::generate::Request;
use crate::{credential, text, tree};

/// Render the spec again and merge it with your edits; pins stay
#[derive(clap::Args)]
pub struct Args {
    /// Put a generated file, or a folder of them, back as generated
    #[arg(long, value_name = "PATH", value_parser = NonEmptyStringValueParser::new())]
    restore: Vec<String>,

    #[command(flatten)]
    change: ChangeArgs,
}

pub fn run(args: Args, ui: &Ui) -> Result<()> {
    let writer = Writer::find(&args.change, ui)?;
    let spec_file = writer.project.spec_file()?;
    let restore: Vec<String> =
        args.restore.iter().map(|path| from_spec_folder(path, &writer)).collect::<Result<_>>()?;
    let subject = subject(&args.change.write.set, &restore);
    let plan = writer.plan(spec_file, Request { restore, ..Request::default() })?;
    writer.finish(&plan, subject.filter(|_| plan.changing_pins().is_empty()), false)?.print(ui)
}

/// What the flags asked for, which says more than the files that follow from it.
fn subject(settings: &[String], restored: &[String]) -> Option<String> {
    const MAX_LENGTH: usize = 72;
    let keys: Vec<&str> = settings.iter().filter_map(|it| it.split('=').next()).collect();
    let set = |what: String| format!("Set {what}");
    let candidates = match (settings, restored) {
        ([_, ..], []) => vec![set(text::join_and(settings)), set(text::join_and(&keys))],
        ([], [all]) if all.is_empty() => vec!["Restore every generated file".to_owned()],
        ([], [_, ..]) => vec![format!("Restore {}", text::join_and(restored))],
        _ => Vec::new(),
    };
    candidates.into_iter().find(|subject| {
        subject.len() <= MAX_LENGTH
            && !subject.contains(char::is_control)
            && credential::mask_refused(subject) == *subject
    })
}

/// A path as typed in the current folder, or else as `status` prints it.
fn from_spec_folder(typed: &str, writer: &Writer) -> Result<String> {
    let absolute = std::path::absolute(typed).unwrap_or_default();
    let within = absolute.strip_prefix(&writer.dir).ok().and_then(Path::to_str);
    let (base, files) = (&writer.project.base.files, &writer.project.files);
    let is_known = |it: &String| {
        base.contains_key(it) || files.contains_key(it) || tree::under(base, it).next().is_some()
    };
    // Only the current folder can lead to the top: `.` in a folder of the user's is not everything.
    let as_listed = tree::resolve("", typed).filter(|path| !path.is_empty());
    let from_here = within.and_then(|path| tree::resolve("", &path.replace('\\', "/")));
    let candidates: Vec<String> = from_here.into_iter().chain(as_listed).collect();
    candidates.iter().find(|path| is_known(path)).or(candidates.first()).cloned().ok_or_else(|| {
        Error::input(format!("{typed} lies outside the platform's folder"))
            .at_flag("--restore")
            .hint("name a file that `planewright status` lists")
    })
}
