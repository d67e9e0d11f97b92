use itertools::Itertools;

use crate::check::validation::{self, Cause};
use crate::check::{Findings, Subject};
use crate::inventory::{BlindSpot, Object, Obstacle};
use crate::text;

const MAX_NAMED_KINDS: usize = 6;

pub fn check(subject: &Subject, findings: &mut Findings) {
    validation::report_absent(subject, Cause::Unserved, findings);
    findings.blind_spots.extend(kinds_without_schema(subject));
}

/// One blind spot for each API group.
fn kinds_without_schema(subject: &Subject) -> Vec<BlindSpot> {
    let follows_apps = subject.apps.iter().any(|app| !app.objects.is_empty());
    let is_used =
        |it: &&Object| if follows_apps { subject.is_synced(it) } else { !it.name.is_empty() };
    let is_unchecked = |it: &&Object| {
        subject.kinds.of(it).kinds.is_empty() && validation::absence(subject, it).is_none()
    };
    let distinct = subject.objects.iter().filter(is_used).unique_by(|object| object.type_name());
    let by_group = distinct.filter(is_unchecked).into_group_map_by(|object| object.group);
    let spot = |(group, objects): (&str, Vec<&Object>)| {
        let kinds = objects.iter().map(|object| object.kind.to_owned()).sorted().dedup();
        let kinds = text::capped(kinds, MAX_NAMED_KINDS, "").join(", ");
        let group = if group.is_empty() { objects[0].version } else { group };
        let cause = format!("no schema is known of {kinds} in `{group}`");
        let remedy =
            "pass --crds with their CRDs, or --download if a chart or a base installs those";
        BlindSpot::new(Obstacle::Schema, objects[0].root, cause, remedy)
    };
    by_group.into_iter().map(spot).collect()
}
