//! `planewright adopt`

use std::path::Path;

use serde::Serialize;

use super::summary::{Summary, section};
use super::ui::{BOLD, DIM, Format, Ui};
use super::write::{ChangeArgs, WriteArgs, Writer};
use crate::adopt::improvements::{self, Improvement};
use crate::adopt::{self, Adoption, Inference, LeftAlone, Options};
use crate::error::{Error, Result};
use crate::spec::{self, Setting};
use crate::{tree, yaml};

/// Take over a hand-written repository, changing none of its files
///
/// Works out a spec from the manifests in the current folder, and commits only that and .planewright/.
#[derive(clap::Args)]
pub struct Args {
    /// The file of the root Application, where there are several
    #[arg(long, value_name = "FILE")]
    root: Option<String>,

    /// A further URL by which the Applications know this repository
    #[arg(long = "repo-url", value_name = "URL")]
    urls: Vec<String>,

    #[command(flatten)]
    write: WriteArgs,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report<'a> {
    #[serde(flatten)]
    summary: &'a Summary<'a>,
    inferences: Vec<Inference>,
    left_alone: Vec<LeftAlone>,
    improvements: Vec<&'static Improvement>,
}

pub fn run(args: Args, ui: &Ui) -> Result<()> {
    let change = ChangeArgs { write: args.write, ..ChangeArgs::default() };
    let writer = Writer::open(Path::new("."), &change, ui)?;
    if writer.project.disk.contains_key(spec::FILE_NAME) || writer.project.is_generated() {
        return Err(Error::input("this folder already has a planewright platform").hint(
            "run `planewright status`; to start over, delete planewright.yaml and .planewright/",
        ));
    }
    let mut settings = change.write.settings()?;
    for (name, version) in change.write.pins()? {
        settings.push(Setting::new(&format!("versions.{name}"), version, "--pin"));
    }
    let root = args.root.map(|file| tree::resolve("", &file.replace('\\', "/")).unwrap_or(file));
    let choose_root = |files: &[String]| match &writer.asker {
        Some(asker) => asker.choose("Which root runs this platform?", files).cloned(),
        None => {
            Err(Error::input("several root Applications install Crossplane; nothing was written")
                .details(files.iter().cloned())
                .hint("name the one that your cluster runs with --root FILE"))
        }
    };
    let Adoption { plan, inferences, left_alone } =
        adopt::adopt(&writer.project, &Options { urls: args.urls, root, settings }, &choose_root)?;

    let subject = format!("Adopt the platform {}", plan.spec.name);
    let summary = writer.finish(&plan, Some(subject), false)?;
    let improvements = improvements::available(&writer.project, &plan);
    let report = Report { summary: &summary, inferences, left_alone, improvements };
    match ui.format {
        Format::Json => ui.print_json(&report),
        _ => summary.print_as(ui, &report.text()),
    }
}

impl Report<'_> {
    fn text(&self) -> String {
        let inferred = self.inferences.iter().map(|it| {
            format!("  {}: {}  {DIM}{}{DIM:#}\n", it.key, yaml::flow(&it.value), it.file)
        });
        let left_alone =
            self.left_alone.iter().map(|it| format!("{}  {DIM}{}{DIM:#}", it.file, it.reason));
        let mut text = format!("{BOLD}Inferred, from the file named:{BOLD:#}\n");
        text.extend(inferred);
        text += &section("Left alone, and yours", left_alone);
        text + &super::improve::offers(&self.improvements) + &self.summary.outcome() + "\n"
    }
}
