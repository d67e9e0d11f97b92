//! `helm template`, with the arguments that Argo CD gives it.

mod chart;
mod output;
mod values;

pub(super) use chart::Chart;
pub(super) use output::{failure, pieces};

use super::job::Mount;
use super::{Checkout, Job, Request, Source, Tool, Tools, Unavailable};
use crate::{placeholder, tree};

/// The chart's folder in the copy. Values files lie beside it.
const CHART: &str = "chart";

pub(super) fn job(
    tools: &Tools,
    request: &Request,
    source: &Source,
    checkout: &Checkout,
    folder: &str,
) -> Result<Job, Unavailable> {
    let mut job = Job::new(Tool::Helm, tools.helm.version()?);
    let chart = Chart::with_dependencies(tools, checkout, folder)?;
    job.files.extend(chart.files.into_iter().map(|(path, it)| (tree::join(CHART, &path), it)));
    job.left_out = chart.left_out;
    job.folder = CHART.to_owned();
    let own_folders = chart.own_folders.into_iter();
    job.mounts = own_folders
        .map(|Mount { named, folder }| Mount { named: tree::join(&chart.name, &named), folder })
        .collect();

    let settings = &source.helm;
    let mut name = |own: &str, otherwise: &str| {
        let name = if own.is_empty() { otherwise } else { own };
        let is_unknown = placeholder::is_templated(name);
        job.is_guess |= is_unknown;
        if is_unknown { "placeholder" } else { name }.to_owned()
    };
    let release = name(&settings.release_name, request.application);
    let namespace = name(&settings.namespace, request.namespace);
    let mut arguments = vec!["template".into(), ".".into(), format!("--name-template={release}")];
    arguments.extend((!namespace.is_empty()).then(|| format!("--namespace={namespace}")));
    arguments.extend(values::add(&mut job, tools, request, settings, checkout, folder)?);
    let cluster = request.cluster(tools, &settings.kube_version, &settings.api_versions);
    arguments.extend(cluster.flags(""));
    for (is_set, flag) in [
        (!settings.skip_crds, "--include-crds"),
        (settings.skip_schema_validation, "--skip-schema-validation"),
        (settings.skip_tests, "--skip-tests"),
    ] {
        arguments.extend(is_set.then(|| flag.to_owned()));
    }
    job.steps.push(arguments);

    if checkout.is_own() {
        job.inputs.extend(request.override_files(checkout, folder));
    }
    job.inputs.reverse();
    job.inputs.extend(job.mounts.iter().map(|mount| tree::join(&mount.folder, "values.yaml")));
    Ok(job)
}
