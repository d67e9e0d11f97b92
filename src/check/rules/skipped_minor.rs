use crate::catalog::{Version, crossplane};
use crate::check::{Findings, Subject};
use crate::inventory::crossplane::CHARTS;
use crate::inventory::{Files, Inventory, Origin, Pin, PinKind, is_kustomization};
use crate::text;
use crate::tree::{self, Tree};

/// The earlier versions of its file are parsed for each pin.
const MAX_PINS: usize = 50;

/// A warning, since there may be no cluster yet that runs the earlier version.
pub fn check(subject: &Subject, findings: &mut Findings) {
    for pin in subject.pins.iter().filter(|pin| is_crossplane(pin)).take(MAX_PINS) {
        let version = Version::new(pin.version);
        for earlier in &subject.context.earlier {
            let Some((path, content)) = earlier.get_key_value(&pin.node.file.path) else { break };
            let files = Files::parse(&Tree::from([(path.clone(), content.clone())]));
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

/// Whether this rule may want a file's earlier versions. Reading those of every file would be slow.
pub fn may_pin_crossplane(path: &str, content: &[u8]) -> bool {
    let text = text::editable(content);
    let has_pins = tree::file_name(path) == "Chart.yaml"
        || is_kustomization(path)
        || text.contains("targetRevision");
    has_pins && CHARTS.iter().any(|chart| text.contains(chart))
}

fn is_crossplane(pin: &Pin) -> bool {
    CHARTS.contains(&pin.name) && pin.kind != PinKind::Package
}
