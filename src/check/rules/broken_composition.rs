use crate::check::{Findings, Severity, Subject};
use crate::expand::compose::FaultKind;
use crate::inventory::{Composite, Scope};
use crate::yaml::Route;

pub fn check(subject: &Subject, findings: &mut Findings) {
    for composite in subject.composites.certain() {
        let Some(composition) = composite.composition else { continue };
        let (outermost, is_synced) = (&composite.outermost, composite.is_synced());
        let whom = match composite.is_trial() {
            true => "a composite with only what its XRD requires".to_owned(),
            false => format!("{outermost} in {}", outermost.object.path()),
        };
        for fault in &composite.outcome.faults {
            let why = &fault.message;
            let (is_certain, message) = match fault.kind {
                FaultKind::Invalid => (true, format!("{composition} {why}")),
                FaultKind::Fails => (is_synced, format!("{composition} fails for {whom}: {why}")),
                // What an example needs is seldom in the repository.
                FaultKind::Lacks if !is_synced => continue,
                FaultKind::Lacks => (false, format!("{composition} may fail for {whom}: {why}")),
                FaultKind::Garbles => {
                    (false, format!("in what {composition} makes for {whom}, {why}"))
                }
                FaultKind::NameTaken => continue,
            };
            findings.add(
                Severity::error_if(is_certain),
                composite.spot(&fault.place),
                message,
                &fault.help,
            );
        }
        cluster_scoped_resources(subject, composite, findings);
    }
}

fn cluster_scoped_resources(subject: &Subject, composite: &Composite, findings: &mut Findings) {
    let Some((group, kind)) = composite.composition.and_then(|it| it.composite_type()) else {
        return;
    };
    let apis = subject.apis.defining(group, kind);
    if apis.is_empty() || apis.iter().any(|api| api.scope == Scope::Cluster) {
        return;
    }
    for composed in
        composite.resources().filter(|it| subject.scope(&it.object) == Some(Scope::Cluster))
    {
        let help = match composed.object.provider_group() {
            Some(_) => "use the provider's namespaced kind, whose group has `.m.`",
            None => "give the XRD `scope: Cluster`",
        };
        // The scope of a provider's kind is inferred from its group, which only Upbound's keep to.
        let is_certain = composed.object.provider_group().is_none_or(|it| it.cloud().is_some());
        findings.add(
            Severity::error_if(is_certain),
            composed.spot(&Route::dotted("apiVersion")),
            format!("{composed} is cluster-scoped, which a namespaced {kind} cannot compose"),
            help,
        );
    }
}
