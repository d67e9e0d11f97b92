use crate::check::validation::{self, Complaint};
use crate::check::{Findings, Severity, Subject};
use crate::expand::compose::{Maker, unknown};
use crate::inventory::{Composed, Object};
use crate::schema::{Fault, Problem};
use crate::yaml::Route;

pub fn check(subject: &Subject, findings: &mut Findings) {
    for composed in subject.composites.certain().flat_map(|composite| composite.resources()) {
        let Composed { object, composite, .. } = composed;
        let is_used =
            composite.is_synced() || composite.composition.is_some_and(|it| subject.is_synced(&it));
        // Other rules see a `base`, but not what a template writes.
        let kind = Route::dotted("apiVersion");
        if composed.resource.maker_of(&kind) == Maker::Template
            && let Some(absence) = validation::absence(subject, &object)
        {
            findings.add(absence.severity, composed.spot(&kind), absence.message, absence.help);
        }
        let complaints = validation::complaints(subject, &object, is_used);
        let problems = if complaints.is_empty() { Vec::new() } else { problems(subject, &object) };
        for Complaint { severity, node, help, is_lack, .. } in complaints {
            let is_its = |it: &&Problem| {
                std::ptr::eq(it.node, node.yaml)
                    && is_lack == matches!(it.fault, Fault::Missing { .. })
            };
            let Some(problem) =
                problems.iter().find(is_its).and_then(|it| known_part(composed, it.clone()))
            else {
                continue;
            };
            let severity =
                if holds_in_cluster(composed, &problem) { severity } else { Severity::Warning };
            let message = format!("{composed} {}", problem.what());
            findings.add(severity, composed.spot(&problem.route), message, help);
        }
    }
}

/// What the complaints are about: the problems that no variant of the schema is free of.
fn problems<'a>(subject: &Subject, object: &Object<'a>) -> Vec<Problem<'a>> {
    let schemas = subject.kinds.of(object);
    let variants = schemas.kinds.iter().map(|kind| kind.validate(object.root.yaml));
    let shared = |own: Vec<Problem<'a>>, others: Vec<Problem<'a>>| {
        own.into_iter().filter_map(|it| it.shared_with(&others)).collect()
    };
    variants.reduce(shared).unwrap_or_default()
}

/// As much of a problem as no later pass may mend, and as `invalid-patch` does not report.
fn known_part<'n>(composed: Composed, mut problem: Problem<'n>) -> Option<Problem<'n>> {
    let (resource, route) = (composed.resource, &problem.route);
    let is_left_out = match (&mut problem.fault, resource.maker_of(route)) {
        (Fault::Missing { names }, _) => {
            names.retain(|name| !resource.may_gain(&route.key(name)));
            names.is_empty()
        }
        (Fault::WrongType { .. }, Maker::Patch { target, copies }) => {
            copies && target == route || target.0.len() > route.0.len()
        }
        (fault, Maker::Patch { target, .. }) if fault.is_unknown_field() => {
            target.0.starts_with(&route.0)
        }
        (Fault::Inconsistent { .. } | Fault::Repeated { .. }, _) => {
            unknown::within(&resource.manifest)
        }
        _ => false,
    };
    (!is_left_out).then_some(problem)
}

/// A value may come of an example, of a stand-in, or of a template's default for what is not there yet.
fn holds_in_cluster(Composed { resource, composite, .. }: Composed, problem: &Problem) -> bool {
    match (&problem.fault, resource.maker_of(&problem.route)) {
        (Fault::Missing { .. }, _) => composite.is_synced() || composite.is_trial(),
        (_, Maker::Base) => true,
        (fault, Maker::Template) if fault.is_unknown_field() => {
            composite.is_synced() || composite.is_trial()
        }
        _ => composite.is_synced() && resource.is_final(),
    }
}
