use crate::catalog::{Version, crossplane};
use crate::check::{Findings, Rule, Subject};
use crate::inventory::crossplane::CHARTS;
use crate::inventory::{Files, Inventory, Origin, Pin, PinKind};

pub const RULE: Rule = Rule {
    id: "skipped-minor",
    summary: "A change raises Crossplane by more than one minor version",
    check,
};

/// Each takes a look into Git.
const MAX_PINS: usize = 50;

/// A warning, since there may be no cluster yet that runs the earlier version.
fn check(subject: &Subject, findings: &mut Findings) {
    for pin in subject.pins.iter().filter(|pin| is_crossplane(pin)).take(MAX_PINS) {
        let version = Version::new(pin.version);
        for earlier in subject.settings.earlier_versions(&pin.node.file.path) {
            let files = Files::parse(&earlier);
            let pins = Inventory::of(&files, &Origin::default()).pins;
            let mut before =
                pins.iter().filter(|pin| is_crossplane(pin)).map(|it| Version::new(it.version));
            // Of several in one file, nothing says which became which.
            let (Some(from), None) = (before.next(), before.next()) else { break };
            if from == version {
                continue;
            }
            if let Some((major, minor)) = crossplane::skipped_series(&from, &version) {
                findings.warn(
                    pin.node,
                    format!("Crossplane goes from {from} to {version}, which skips a minor version"),
                    format!("on a running cluster, go to {major}.{minor} first, and let it become healthy"),
                );
            }
            break;
        }
    }
}

fn is_crossplane(pin: &Pin) -> bool {
    CHARTS.contains(&pin.name) && pin.kind != PinKind::Package
}
