//! Judges an object by its schemas. Three rules share this, each for its own kinds.

mod certainty;
mod served;
mod unknowns;

use rayon::prelude::*;

use super::{Findings, Severity, Subject};
use crate::inventory::kinds::{Schemas, Source};
use crate::inventory::{ARGO_GROUP, FileNode, Object};
use crate::schema::{Fault, Problem};
use served::Absence;
pub use served::{Cause, absence};

/// Which rule reports an object's fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Composite,
    Provider,
    Other,
}

impl Topic {
    fn of(object: &Object, schemas: &Schemas) -> Self {
        match schemas.source {
            Source::Xrd { .. } => Self::Composite,
            _ if object.provider_group().is_some() => Self::Provider,
            _ => Self::Other,
        }
    }
}

/// A problem, worded and weighed.
pub struct Complaint<'a> {
    pub severity: Severity,
    pub node: FileNode<'a>,
    pub message: String,
    pub help: String,
    /// Whether it is about fields that are missing.
    pub is_lack: bool,
}

/// Reports the objects of a topic, and returns the ids of those at fault.
pub fn report(subject: &Subject, topic: Topic, findings: &mut Findings) -> Vec<usize> {
    let faulty = subject.objects.par_iter().filter_map(|object| {
        let is_meant =
            Topic::of(object, &subject.kinds.of(object)) == topic && is_applied(subject, object);
        let complaints =
            is_meant.then(|| complaints(subject, object, subject.is_synced(object)))?;
        (!complaints.is_empty()).then_some((object.id, complaints))
    });
    let mut ids = Vec::new();
    for (id, complaints) in faulty.collect::<Vec<_>>() {
        ids.push(id);
        for Complaint { severity, node, message, help, .. } in complaints {
            findings.add(severity, node, message, help);
        }
    }
    ids
}

/// Reports each object and each `base` of a Composition that is not served for this cause.
pub fn report_absent(subject: &Subject, cause: Cause, findings: &mut Findings) {
    let objects = subject.objects.par_iter().filter(|object| is_applied(subject, object));
    let all = objects.flat_map_iter(|object| object.composed().chain([*object]));
    let absent: Vec<_> =
        all.filter_map(|it| absence(subject, &it)).filter(|it| it.cause == cause).collect();
    for Absence { severity, node, message, help, .. } in absent {
        findings.add(severity, node, message, help);
    }
}

/// Whether a document is meant for an API server as it stands.
pub fn is_applied(subject: &Subject, object: &Object) -> bool {
    let file = object.root.file;
    // Chainsaw and KUTTL describe what a test expects in partial manifests.
    let is_assertion = || object.name.starts_with('(') || file.name().contains("assert");
    // A chart's values may well have an `apiVersion` and a `kind`.
    let is_settings = || object.root.get("metadata").is_none() && object.root.get("spec").is_none();
    object.root.get("sops").is_none()
        && object.annotation("config.kubernetes.io/local-config").is_none()
        && (subject.is_synced(object)
            || !(is_assertion() || is_settings() || subject.is_data(file)))
}

/// What is wrong with the fields of any object, be it written, rendered or composed. `is_used` says
/// whether it is seen to reach a cluster. An object whose kind has no schema has no complaints.
pub fn complaints<'a>(subject: &Subject, object: &Object<'a>, is_used: bool) -> Vec<Complaint<'a>> {
    let schemas = subject.kinds.of(object);
    let mut variants = schemas.kinds.iter().map(|kind| kind.validate(object.root.yaml));
    let likeliest = variants.next().unwrap_or_default().into_iter();
    let mut problems: Vec<_> =
        likeliest.filter_map(|it| unknowns::known_part(subject, object, it)).collect();
    while !problems.is_empty()
        && let Some(others) = variants.next()
    {
        problems = problems.into_iter().filter_map(|it| it.shared_with(&others)).collect();
    }
    if problems.is_empty() {
        return Vec::new();
    }
    let judge = certainty::Judge::new(subject, object, &schemas);
    let topic = Topic::of(object, &schemas);
    let complain = |problem: Problem<'a>| {
        let verdict = judge.weigh(&problem)?;
        // Nothing syncs a root Application, and a repository's URL may be unknown. Beyond the kinds of
        // Argo CD and Crossplane, though, what is not seen to be synced is often a fragment or a sample.
        let is_platform = topic != Topic::Other || object.group == ARGO_GROUP;
        let matters =
            is_used || is_platform && problem.fault != Fault::Unknown && !verdict.depends_on_pin;
        let advice = special_advice(&problem).map_or_else(|| problem.help(), str::to_owned);
        Some(Complaint {
            severity: Severity::error_if(verdict.is_certain && matters),
            node: object.root.to(problem.node),
            message: format!("{object} {}", problem.what()),
            help: verdict.remark.map_or(advice.clone(), |remark| format!("{remark}; {advice}")),
            is_lack: matches!(problem.fault, Fault::Missing { .. }),
        })
    };
    problems.into_iter().filter_map(complain).collect()
}

pub const KEEPING_ADVICE: &str =
    "a namespaced kind keeps its cloud resource if `managementPolicies` lacks `Delete`";
pub const CONFIG_KIND_ADVICE: &str = "add `kind: ClusterProviderConfig` or `kind: ProviderConfig`";

/// For what people trip over when they move to namespaced managed resources.
fn special_advice(problem: &Problem) -> Option<&'static str> {
    match (problem.path().as_str(), &problem.fault) {
        ("spec.deletionPolicy", fault) if fault.is_unknown_field() => Some(KEEPING_ADVICE),
        ("spec.providerConfigRef", Fault::Missing { names }) if names == &["kind"] => {
            Some(CONFIG_KIND_ADVICE)
        }
        _ => None,
    }
}
