use crate::check::{Findings, Subject};
use crate::expand::compose::FaultKind;

pub fn check(subject: &Subject, findings: &mut Findings) {
    for composite in subject.composites.certain() {
        let Some(composition) = composite.composition else { continue };
        for fault in composite.outcome.faults.iter().filter(|it| it.kind == FaultKind::NameTaken) {
            findings.error(
                composite.spot(&fault.place),
                format!("{composition} {}", fault.message),
                &fault.help,
            );
        }
    }
}
