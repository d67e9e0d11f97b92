//! A Helm source's values files, inline values and parameters, as files of the copy and flags.

use std::collections::{BTreeMap, HashSet};

use crate::expand::tools::source::{HelmSettings, Parameter};
use crate::expand::tools::{Checkout, Job, Request, Tools, Unavailable};
use crate::tree::{self, Bytes};
use crate::{credential, placeholder};

/// Returns the flags. `job.inputs` gets the values files, the weakest first.
pub(super) fn add(
    job: &mut Job,
    tools: &Tools,
    request: &Request,
    settings: &HelmSettings,
    checkout: &Checkout,
    folder: &str,
) -> Result<Vec<String>, Unavailable> {
    let finder = Finder { tools, request, checkout, folder };
    let mut flags = Vec::new();
    for Found { checkout, path } in finder.value_files(settings, job)? {
        let name = add_file(job, tree::file_name(&path), checkout.file(&path)?.clone());
        flags.push(format!("--values={name}"));
        job.inputs.extend(checkout.is_own().then_some(path));
    }
    let inline = match &settings.values_object {
        serde_json::Value::Null => settings.values.clone(),
        object => crate::yaml::block(object) + "\n",
    };
    if !inline.is_empty() {
        flags.push(format!("--values={}", add_file(job, "inline", inline.into_bytes().into())));
    }
    // Of two with one name the later counts, and Argo CD passes them in no particular order.
    let parameters: BTreeMap<_, _> =
        settings.parameters.iter().map(|it| ((&it.name, it.force_string), it)).collect();
    for Parameter { name, value, force_string } in parameters.into_values() {
        let value = request.substitute(value);
        let pair = format!("{name}={}", with_commas_escaped(&value));
        // Everyone on this machine can read a command line.
        let is_secret = credential::mask(&pair) != pair && !is_typed(&value);
        flags.push(match (is_secret, force_string) {
            (true, _) => {
                format!("--set-file={name}={}", add_file(job, "set", value.as_bytes().into()))
            }
            (false, true) => format!("--set-string={pair}"),
            (false, false) => format!("--set={pair}"),
        });
    }
    for parameter in &settings.file_parameters {
        let Found { checkout, path } = finder.find(&parameter.path)?;
        let name = add_file(job, "set", checkout.file(&path)?.clone());
        flags.push(format!("--set-file={}={name}", parameter.name));
    }
    Ok(flags)
}

/// Returns the file's path from the chart. Helm's messages show its name.
fn add_file(job: &mut Job, name: &str, content: Bytes) -> String {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-");
    let path = format!("values/{}-{name}", tree::under(&job.files, "values").count());
    job.files.insert(path.clone(), content);
    format!("../{path}")
}

/// Whether `--set` makes something other than text of it, which a file could not give.
fn is_typed(value: &str) -> bool {
    ["true", "false", "null"].contains(&&*value.to_lowercase()) || is_list(value)
}

fn is_list(value: &str) -> bool {
    value.starts_with('{') && value.ends_with('}') && !placeholder::is_templated(value)
}

fn with_commas_escaped(value: &str) -> String {
    match value {
        _ if is_list(value) => value.to_owned(),
        // Here it stands for a value, and Helm would take it for a list.
        _ if value.starts_with("{{") => format!("\\{}", value.replace(',', "\\,")),
        _ => value.replace("\\,", ",").replace(',', "\\,"),
    }
}

struct Finder<'a> {
    tools: &'a Tools,
    request: &'a Request<'a>,
    /// Where the chart is.
    checkout: &'a Checkout,
    folder: &'a str,
}

struct Found {
    checkout: Checkout,
    path: String,
}

impl Finder<'_> {
    /// A file that is also listed by name takes that place, and not the one among a glob's matches.
    fn value_files(
        &self,
        settings: &HelmSettings,
        job: &mut Job,
    ) -> Result<Vec<Found>, Unavailable> {
        let mut listed = Vec::new();
        for written in &settings.value_files {
            match written {
                _ if placeholder::is_templated(written) => job.is_guess = true,
                _ if written.contains("://") => {
                    job.left_out.push(Unavailable::NotFetchable(written.clone()));
                }
                _ => listed.push(self.find(written)?),
            }
        }
        let named: HashSet<String> = listed.iter().map(|found| found.path.clone()).collect();
        let mut files: Vec<Found> = Vec::new();
        for Found { checkout, path } in listed {
            let matches = matches_of(&checkout, &path)?;
            if matches.is_empty() && !settings.ignore_missing_value_files {
                checkout.file(&path)?;
            }
            for found in matches.into_iter().filter(|it| *it == path || !named.contains(it)) {
                let is_same = |it: &Found| {
                    it.path == found && std::sync::Arc::ptr_eq(&it.checkout.files, &checkout.files)
                };
                if !files.iter().any(is_same) {
                    files.push(Found { checkout: checkout.clone(), path: found });
                }
            }
        }
        Ok(files)
    }

    /// Follows a path from the chart, or from the top of the source that its `$ref` names.
    fn find(&self, written: &str) -> Result<Found, Unavailable> {
        let referred = written.strip_prefix('$').and_then(|rest| rest.split_once('/'));
        let referred = referred.filter(|(name, _)| !name.contains("ARGOCD_"));
        let Some((name, rest)) = referred else {
            let path = self.checkout.locate(self.folder, &self.request.substitute(written))?;
            return Ok(Found { checkout: self.checkout.clone(), path });
        };
        let source = self.request.references.iter().find(|source| source.reference == name);
        let source = source.ok_or_else(|| Unavailable::Missing(format!("the source ${name}")))?;
        let checkout = self.tools.repository(&source.url, &source.target_revision)?;
        let path = checkout.locate("", &format!("/{}", self.request.substitute(rest)))?;
        Ok(Found { checkout, path })
    }
}

fn matches_of(checkout: &Checkout, pattern: &str) -> Result<Vec<String>, Unavailable> {
    let Some(wildcard) = pattern.find(['*', '?', '[']) else {
        return Ok(Vec::from_iter(checkout.files.contains_key(pattern).then(|| pattern.into())));
    };
    let glob = crate::pattern::glob(pattern, true);
    let glob = glob.ok_or_else(|| Unavailable::Invalid(format!("the pattern {pattern}")))?;
    let paths = tree::under(&checkout.files, tree::parent(&pattern[..wildcard]));
    Ok(paths.filter(|(path, _)| glob.is_match(path)).map(|(path, _)| path.to_owned()).collect())
}
