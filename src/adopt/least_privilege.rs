//! The keys of `leastPrivilege`, where the manifests have them in the shape that planewright gives them.

use super::access::settings;
use super::proposal::Proposal;
use super::survey::Survey;
use crate::inventory::{FileNode, Object};
use crate::spec::{Restriction, Spec};

pub fn least_privilege(survey: &Survey, spec: &Spec) -> Vec<Proposal> {
    let find = |kind, is_it: &dyn Fn(&Object) -> bool| {
        survey.of_kind(kind).map(|it| it.object).find(|it| is_it(it)).map(|it| it.path())
    };
    let file_with = |restriction| match restriction {
        Restriction::Apps => find("AppProject", &|project| {
            let kinds = project.root.items_at("spec.clusterResourceWhitelist");
            project.name.starts_with("apps-")
                && kinds.map(|it| it.text_at("kind")).eq([Some("Namespace")])
        }),
        Restriction::DefaultProject => find("AppProject", &|project| {
            project.name == "default" && project.root.items_at("spec.sourceRepos").next().is_none()
        }),
        Restriction::Admin => {
            let admin = settings(survey, spec, "argocd-cm", "cm")?.get("admin.enabled")?;
            (admin.text() == Some("false") && spec.argocd.sso.is_some())
                .then_some(&*admin.file.path)
        }
        Restriction::Accounts => find("ValidatingAdmissionPolicy", &|policy| {
            spec.clouds.iter().any(|it| policy.name == format!("{}-accounts", it.cloud()))
        }),
        Restriction::Developers => find("Role", &|role| {
            let reads_events = |rule: FileNode| rule.texts_at("resources").any(|it| it == "events");
            role.name == "developers" && role.root.items_at("rules").any(reads_events)
        }),
    };
    let propose = |restriction: Restriction| {
        Some(Proposal::of(restriction.key(), true, file_with(restriction)?))
    };
    Restriction::ALL.into_iter().filter_map(propose).collect()
}
