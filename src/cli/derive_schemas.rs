//! `planewright derive-schemas`: makes a file of `src/schema/tables/`. It is for this project's maintainers.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::ui::Ui;
use crate::catalog::Version;
use crate::error::{Error, Result};
use crate::schema::{self, Kind, Source};
use crate::{text, yaml};

/// Derive a project's table of schemas from its CRDs
#[derive(clap::Args)]
pub struct Args {
    /// A folder with one folder for each release, such as v2.6.0, of CRDs or Kubernetes' swagger.json
    releases: PathBuf,

    /// The file to write
    table: PathBuf,
}

pub fn run(args: &Args, ui: &Ui) -> Result<()> {
    let folders = paths_in(WalkDir::new(&args.releases).max_depth(1), &args.releases)?;
    let sources = folders.iter().map(|folder| read_release(folder));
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
    let mut files = paths_in(WalkDir::new(folder), folder)?;
    files.retain(|path| {
        path.extension().is_some_and(|it| it == "yaml" || it == "yml" || it == "json")
    });
    let kinds: Vec<Vec<Kind>> =
        files.par_iter().map(|file| read_kinds(file)).collect::<Result<_>>()?;
    let kinds: Vec<Kind> = kinds.into_iter().flatten().collect();
    if kinds.is_empty() {
        return Err(Error::input(format!("{} has no CRD", folder.display())).hint(LAYOUT));
    }
    Ok(Source { release, kinds })
}

fn paths_in(walk: WalkDir, folder: &Path) -> Result<Vec<PathBuf>> {
    let paths =
        walk.min_depth(1).sort_by_file_name().into_iter().map(|entry| Ok(entry?.into_path()));
    paths.collect::<std::io::Result<_>>().map_err(|cause| Error::io("read", folder, &cause))
}

fn read_kinds(file: &Path) -> Result<Vec<Kind>> {
    let text = std::fs::read_to_string(file).map_err(|cause| Error::io("read", file, &cause))?;
    let documents = yaml::parse_file(&file.to_string_lossy(), &text)?;
    let kinds = documents.iter().flat_map(|document| match document.get("swagger") {
        Some(_) => schema::kinds_in_swagger(&document.to_json()),
        None => schema::kinds_defined_by(&document.to_json()),
    });
    Ok(kinds.collect())
}
