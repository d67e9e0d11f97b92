use crate::check::{Findings, Severity, Subject};
use crate::inventory::crossplane::Package;
use crate::inventory::{Pin, PinKind};

pub fn check(subject: &Subject, findings: &mut Findings) {
    for pin in subject.pins.iter().filter(|pin| semver::Version::parse(pin.version).is_ok()) {
        let Some(severity) = severity(pin) else { continue };
        let message =
            format!("the tags of `{}` start with `v`, and `{}` does not", pin.name, pin.version);
        findings.add(severity, pin.node, message, format!("write `v{}`", pin.version));
    }
}

/// A mirror or a fork may tag as it likes, and a digest overrules a tag.
fn severity(pin: &Pin) -> Option<Severity> {
    let written = pin.node.text()?;
    match pin.kind {
        PinKind::RemoteBase | PinKind::RemoteFile => {
            (pin.name == "argo-cd" && written.contains(".com/argoproj/")).then_some(Severity::Error)
        }
        PinKind::Package => {
            let package = Package::parse(written);
            let publisher = package.registry.rsplit('/').next()?;
            (matches!(publisher, "crossplane-contrib" | "upbound") && package.digest.is_none())
                .then_some(Severity::Warning)
        }
        _ => None,
    }
}
