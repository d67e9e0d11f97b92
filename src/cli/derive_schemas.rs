//! `planewright derive-schemas`: makes a file of `src/schema/tables/`. It is for this project's maintainers.

use std::path::{Path, PathBuf};

use super::crds;
use super::ui::Ui;
use crate::catalog::Version;
use crate::error::{Error, Result};
use crate::schema::{self, Source};
use crate::text;

/// Derive a project's table of schemas from its CRDs
#[derive(clap::Args)]
pub struct Args {
    /// A folder with one folder for each release, such as v2.6.0, of CRDs or Kubernetes' swagger.json
    releases: PathBuf,

    /// The file to write
    table: PathBuf,
}

pub fn run(args: &Args, ui: &Ui) -> Result<()> {
    let unreadable = |cause| Error::io("read", &args.releases, &cause);
    let folders = args.releases.read_dir().map_err(unreadable)?;
    let sources = folders.map(|folder| read_release(&folder.map_err(unreadable)?.path()));
    let sources: Vec<Source> = sources.collect::<Result<_>>()?;
    if sources.is_empty() {
        return Err(Error::input(format!("{} is empty", args.releases.display())).hint(LAYOUT));
    }
    let releases = text::count(sources.len(), "release");
    schema::derive_table(sources)
        .and_then(|table| std::fs::write(&args.table, table))
        .map_err(|cause| Error::io("write", &args.table, &cause))?;
    ui.print(format!("Wrote {releases} to {}\n", args.table.display()))
}

const LAYOUT: &str = "give each release a folder of its CRDs, named like v2.6.0";

fn read_release(folder: &Path) -> Result<Source> {
    let release = Version::new(folder.file_name().unwrap_or_default().to_string_lossy());
    if release.exact().is_none() {
        return Err(Error::input(format!("{} names no release", folder.display())).hint(LAYOUT));
    }
    Ok(Source { release, kinds: crds::read(folder)? })
}
