use std::collections::HashSet;

use crate::check::{Findings, Severity, Subject};
use crate::inventory::crossplane::{API_GROUP, CHARTS, PACKAGE_GROUP, XRD};
use crate::inventory::{Object, is_kustomization};

const MAX_DEPTH: usize = 64;
const SKIP_DRY_RUN: &str = "SkipDryRunOnMissingResource=true";

/// What brings the CRDs of some kinds, and the Application that syncs it.
struct Supplier<'a> {
    app: usize,
    wave: i64,
    means: Means<'a>,
}

enum Means<'a> {
    /// A Provider or an XRD.
    Object(&'a Object<'a>),
    Chart(&'a str),
}

impl Supplier<'_> {
    fn brings(&self, subject: &Subject, object: &Object) -> bool {
        match self.means {
            Means::Object(own) => match own.package() {
                Some(package) => {
                    object.provider_group().is_some_and(|group| package.serves(&group))
                }
                None => {
                    let apis = subject.apis.defining(object.group, object.kind);
                    apis.iter().any(|api| api.definition.id == own.id)
                }
            },
            Means::Chart(name) if CHARTS.contains(&name) => {
                [API_GROUP, PACKAGE_GROUP].contains(&object.group)
            }
            Means::Chart(name) => groups_of_addon(subject, name).any(|group| group == object.group),
        }
    }

    /// Argo CD spares a kind the dry run if its CRD is in the same sync. Crossplane makes its own.
    fn syncs_crds(&self) -> bool {
        matches!(self.means, Means::Chart(name) if !CHARTS.contains(&name))
    }

    fn name(&self) -> String {
        match self.means {
            Means::Object(object) => object.to_string(),
            Means::Chart(name) => format!("the chart `{name}`"),
        }
    }
}

/// The worst comes first.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Problem {
    /// The dry run of this Application fails, so that the supplier is never applied.
    DryRun(usize),
    /// The supplier waits for the object, among the objects of this Application.
    Wave(usize),
    /// They are synced at once, and the object's Application may give up first.
    Race,
}

pub fn check(subject: &Subject, findings: &mut Findings) {
    // A supplier that comes too late for many Applications is one cause.
    let mut reported = HashSet::new();
    for installation in &subject.installations {
        let suppliers = suppliers(subject, installation);
        for &app in installation.iter().filter(|_| !suppliers.is_empty()) {
            if let Some((object, supplier, fault)) = worst_fault(subject, app, &suppliers)
                && reported.insert((supplier.app, fault))
            {
                report(subject, app, object, supplier, fault, findings);
            }
        }
    }
}

/// The worst case of an object for which every supplier of its kind comes too late.
fn worst_fault<'s>(
    subject: &'s Subject<'s>,
    index: usize,
    suppliers: &'s [Supplier<'s>],
) -> Option<(&'s Object<'s>, &'s Supplier<'s>, Problem)> {
    let app = &subject.apps[index];
    let is_near = |supplier: &&Supplier| {
        subject.apps[supplier.app].destination.cluster() == app.destination.cluster()
    };
    let all_skip = app.may_have_sync_option(SKIP_DRY_RUN);
    let mut seen = HashSet::new();
    let settled = app.unpatched().filter(|_| app.has_final_fields);
    let faults = settled.map(|managed| &managed.object).filter_map(|object| {
        let skips = all_skip || object.has_sync_option(SKIP_DRY_RUN);
        if !seen.insert((object.group, object.kind, object.wave(), skips)) {
            return None;
        }
        let faults: Vec<_> = (suppliers.iter())
            .filter(|supplier| supplier.brings(subject, object) && is_near(supplier))
            .map(|supplier| {
                Some((object, supplier, problem(subject, index, object, skips, supplier)?))
            })
            .collect::<Option<_>>()?;
        faults.first().copied()
    });
    faults.min_by_key(|(.., fault)| *fault)
}

fn report(
    subject: &Subject,
    app: usize,
    object: &Object,
    supplier: &Supplier,
    fault: Problem,
    findings: &mut Findings,
) {
    let (name, kind, source) = (&subject.apps[app].name, object.kind, supplier.name());
    let (is_certain, message, help) = match fault {
        Problem::DryRun(_) => (
            !is_annotated_by_kustomize(subject, object),
            format!(
                "on a new cluster, the dry run of `{name}` fails on {kind} before {source} can bring its CRD"
            ),
            format!(
                "move it to a later Application, or give it a later wave and the sync option `{SKIP_DRY_RUN}`"
            ),
        ),
        Problem::Wave(parent) => (
            parent == app || subject.awaits_applications(),
            format!(
                "`{}` syncs {kind} in an earlier wave than {source}, which brings its CRD",
                subject.apps[parent].name
            ),
            "swap the order of their sync waves".to_owned(),
        ),
        Problem::Race => (
            false,
            format!(
                "`{name}` syncs {kind} in the same wave as {source}, and may give up before its CRD exists"
            ),
            "give it a later sync wave, or set `retry.limit: -1`".to_owned(),
        ),
    };
    findings.add(Severity::error_if(is_certain), object.node_at("kind"), message, help);
}

/// `commonAnnotations` may carry the sync option to every object of a kustomization.
fn is_annotated_by_kustomize(subject: &Subject, object: &Object) -> bool {
    subject.is_kustomized(object.root.file)
        && subject.files_mentioning(SKIP_DRY_RUN).any(is_kustomization)
}

/// The API groups that the catalog knows this chart to bring.
fn groups_of_addon<'a>(subject: &'a Subject, chart: &'a str) -> impl Iterator<Item = &'a str> {
    let addons = subject.context.catalog.addons.iter().map(|addon| &addon.facts);
    let of_chart = addons.filter(move |addon| &*addon.chart.name == chart);
    of_chart.flat_map(|addon| addon.provides.iter().map(|group| &**group))
}

fn suppliers<'a>(subject: &'a Subject<'a>, installation: &[usize]) -> Vec<Supplier<'a>> {
    let mut suppliers = Vec::new();
    for &app in installation {
        for object in subject.apps[app].objects.iter().map(|managed| &managed.object) {
            if object.is(PACKAGE_GROUP, "Provider") || object.is(API_GROUP, XRD) {
                suppliers.push(Supplier { app, wave: object.wave(), means: Means::Object(object) });
            }
        }
        let is_operator =
            |name: &&str| CHARTS.contains(name) || groups_of_addon(subject, name).next().is_some();
        let charts =
            subject.pins_of(&subject.apps[app]).into_iter().map(|pin| pin.name).filter(is_operator);
        suppliers.extend(charts.map(|name| Supplier { app, wave: 0, means: Means::Chart(name) }));
    }
    suppliers
}

fn problem(
    subject: &Subject,
    app: usize,
    object: &Object,
    skips: bool,
    supplier: &Supplier,
) -> Option<Problem> {
    if supplier.app == app && supplier.syncs_crds() {
        return None;
    }
    let above_supplier = lineage(subject, supplier.app, supplier.wave);
    let in_common = |own: Ancestor| {
        let other = above_supplier.iter().find(|other| other.app == own.app)?;
        Some((own.app, own.wave, other.wave))
    };
    let (shared, own_wave, supplier_wave) =
        lineage(subject, app, object.wave()).into_iter().find_map(in_common)?;
    if shared == app && !skips {
        Some(Problem::DryRun(app))
    } else if own_wave < supplier_wave {
        Some(Problem::Wave(shared))
    } else {
        let app = &subject.apps[app];
        let limit = app.manifest.text_at("spec.syncPolicy.retry.limit");
        let retries_for_ever = limit.is_some_and(|limit| limit.starts_with('-'));
        (own_wave == supplier_wave && app.is_automated() && !retries_for_ever)
            .then_some(Problem::Race)
    }
}

struct Ancestor {
    app: usize,
    /// The wave in which it syncs the object, or the next Application on the way to it.
    wave: i64,
}

/// `app` and the Applications above it.
fn lineage(subject: &Subject, app: usize, wave: i64) -> Vec<Ancestor> {
    let mut lineage = vec![Ancestor { app, wave }];
    let mut current = &subject.apps[app];
    while let [parent] = current.parents[..]
        && !subject.is_patched(&current.object)
    {
        // A cycle has no order, and neither has a chain that is too long to be meant.
        if lineage.len() > MAX_DEPTH || lineage.iter().any(|seen| seen.app == parent) {
            return Vec::new();
        }
        lineage.push(Ancestor { app: parent, wave: current.object.wave() });
        current = &subject.apps[parent];
    }
    lineage
}
