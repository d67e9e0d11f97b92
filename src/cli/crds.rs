//! Reads the kinds that a file or a folder of CRDs defines.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use crate::error::{Error, Result};
use crate::schema::{self, Kind};
use crate::{text, yaml};

/// XRDs, lists of either, and Kubernetes' `swagger.json` count too. Other manifests are passed over.
pub fn read(path: &Path) -> Result<Vec<Kind>> {
    let entries = WalkDir::new(path).sort_by_file_name().into_iter();
    let files: std::io::Result<Vec<PathBuf>> =
        entries.map(|entry| Ok(entry?.into_path())).collect();
    let mut files = files.map_err(|cause| {
        Error::input(format!("cannot read {}: {cause}", path.display())).hint("check the path")
    })?;
    let is_yaml = |file: &Path| {
        file.extension().is_some_and(|it| it == "yaml" || it == "yml" || it == "json")
    };
    files.retain(|file| !file.is_dir() && (file == path || is_yaml(file)));
    let kinds: Vec<Vec<Kind>> =
        files.par_iter().map(|file| read_file(file)).collect::<Result<_>>()?;
    let kinds = kinds.concat();
    if kinds.is_empty() {
        return Err(Error::input(format!("{} has no CRD", path.display())).hint(
            "name a file or a folder of CRDs; `kubectl get crds -o yaml` prints a cluster's",
        ));
    }
    Ok(kinds)
}

fn read_file(file: &Path) -> Result<Vec<Kind>> {
    let bytes = std::fs::read(file).map_err(|cause| Error::io("read", file, &cause))?;
    let name = file.to_string_lossy();
    let documents = yaml::parse_file(&name, &text::decode(&name, &bytes)?)?;
    let kinds = documents.iter().flat_map(|document| match document.get("swagger") {
        Some(_) => schema::kinds_in_swagger(&document.to_json()),
        None => schema::kinds_defined_by(&document.to_json()),
    });
    Ok(kinds.collect())
}
