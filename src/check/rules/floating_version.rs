use crate::catalog::Version;
use crate::check::{Findings, Subject};
use crate::inventory::{Pin, PinKind};
use crate::placeholder;

pub fn check(subject: &Subject, findings: &mut Findings) {
    for pin in subject.pins.iter().filter(|pin| floats(pin)) {
        let lock = crate::tree::join(pin.node.file.folder(), "Chart.lock");
        if pin.kind == PinKind::ChartDependency && subject.files.has_file(&lock) {
            continue;
        }
        let state = match pin.version {
            "" => "has no version".to_owned(),
            version => format!("follows `{version}`"),
        };
        let message = format!("`{}` {state}, so it changes without a commit", pin.name);
        findings.warn(pin.node, message, "name an exact version, and let Renovate raise it");
    }
}

fn floats(pin: &Pin) -> bool {
    let version = pin.version;
    let is_fixed = pin.node.text().is_some_and(|text| text.contains("sha256:"))
        || version.len() >= 7 && version.chars().all(|c| c.is_ascii_hexdigit());
    if is_fixed || placeholder::in_version(version) || placeholder::in_name(pin.name) {
        return false;
    }
    let is_tag = matches!(pin.kind, PinKind::RemoteBase | PinKind::RemoteFile);
    let numbers = Version::new(version).numbers().count();
    !version.contains(|c: char| c.is_ascii_digit())
        || version.contains(['*', '^', '~', '>', '<', '|'])
        || version.ends_with(".x")
        || !is_tag && matches!(numbers, 1 | 2) && !version.contains('-')
}
