//! `kustomize build`, after the edits that Argo CD makes for an Application's own settings.

mod copy;
mod fields;
mod remote;

use serde_json::Value;

use super::source::KustomizeSettings;
use super::{Checkout, Failure, Job, Piece, Request, Source, Tool, Tools, Unavailable};
use crate::process;
use copy::Copy;

pub(super) fn job(
    tools: &Tools,
    request: &Request,
    source: &Source,
    checkout: &Checkout,
    folder: &str,
) -> Result<Job, Unavailable> {
    let settings = &source.kustomize;
    let mut job = Job::new(Tool::Kustomize, tools.kustomize.version()?);
    if checkout.is_own() {
        job.inputs.extend(request.override_files(checkout, folder).into_iter().rev());
    }
    let needs = Copy::make(&mut job, tools, checkout, folder, settings)?;
    let mut build = vec!["build".to_owned()];
    if needs.helm {
        job.versions.push(tools.helm.version()?.to_owned());
        let helm = format!("--helm-command={}", tools.helm.command.display());
        build.extend(["--enable-helm".to_owned(), helm]);
        let cluster = request.cluster(tools, &settings.kube_version, &settings.api_versions);
        build.extend(cluster.flags("helm-"));
    }
    if needs.files_of_other_folders && request.may_leave_folder {
        // The paths in such settings have not been checked, and could then name any file here.
        if needs.built_in_plugins {
            return Err(Unavailable::Plugin("a transformer beside files of other folders".into()));
        }
        build.push("--load-restrictor=LoadRestrictionsNone".to_owned());
    }
    job.steps = edits(request, settings);
    job.steps.push(build);
    Ok(job)
}

/// Patches and components are not among these: the copy has them already.
fn edits(request: &Request, settings: &KustomizeSettings) -> Vec<Vec<String>> {
    let edit = |what: &str, flags: &[(bool, &str)], values: Vec<String>| {
        let flags = flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| *flag);
        let words = ["edit"].into_iter().chain(what.split(' ')).chain(flags).chain(["--"]);
        (!values.is_empty()).then(|| words.map(str::to_owned).chain(values).collect())
    };
    let one = |value: &str| Vec::from_iter((!value.is_empty()).then(|| value.to_owned()));
    let images = settings.images.iter().map(|image| request.substitute(image));
    let replicas = settings.replicas.iter().map(|it| match &it.count {
        Value::String(count) => format!("{}={count}", it.name),
        count => format!("{}={count}", it.name),
    });
    let labels = (settings.common_labels.iter())
        .map(|(name, value)| format!("{name}:{}", request.substitute(value)));
    let label_flags = [
        (settings.force_common_labels, "--force"),
        (settings.label_without_selector, "--without-selector"),
        (settings.label_include_templates, "--include-templates"),
    ];
    let annotations = settings.common_annotations.iter().map(|(name, value)| {
        let is_substituted = settings.common_annotations_envsubst;
        format!("{name}:{}", if is_substituted { request.substitute(value) } else { value.clone() })
    });
    let annotation_flags = [(settings.force_common_annotations, "--force")];
    let edits = [
        edit("set nameprefix", &[], one(&settings.name_prefix)),
        edit("set namesuffix", &[], one(&settings.name_suffix)),
        edit("set image", &[], images.collect()),
        edit("set replicas", &[], replicas.collect()),
        edit("add label", &label_flags, labels.collect()),
        edit("add annotation", &annotation_flags, annotations.collect()),
        edit("set namespace", &[], one(&settings.namespace)),
    ];
    edits.into_iter().flatten().collect()
}

/// One for each object. kustomize writes its own YAML, in which only a separator starts a line so.
pub(super) fn pieces(output: &str) -> Vec<Piece> {
    let documents = output.split("\n---\n").filter(|text| !text.is_empty());
    let piece = |text: &str| format!("{}\n", text.strip_suffix('\n').unwrap_or(text));
    documents.map(|text| Piece { text: piece(text), template: None }).collect()
}

/// kustomize names each base on the way to the one that fails, and only then the cause.
pub(super) fn failure(job: &Job, complaint: &str) -> Failure {
    let error = complaint.split_once("Error: ").map_or(complaint, |(_, error)| error);
    let steps = ["recursed accumulation of path '", "couldn't make target for path '"];
    let rests = steps.iter().filter_map(|step| Some(error.rsplit_once(step)?.1));
    let innermost = rests.min_by_key(|rest| rest.len()).and_then(|rest| rest.split_once("': "));
    let (folder, cause) = innermost.unwrap_or((&job.folder, error));
    let mut names = super::source::KUSTOMIZATION_NAMES.iter().map(|it| format!("{folder}/{it}"));
    let file = names.find(|path| job.files.contains_key(path));
    Failure {
        message: process::one_line(&cause.replace(&format!("{}/", copy::TOP), "")),
        file: file.and_then(|path| job.own_path(&path)),
        line: None,
    }
}
