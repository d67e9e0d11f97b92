use crate::check::validation::{self, Cause, Topic};
use crate::check::{Findings, Subject};

pub fn check(subject: &Subject, findings: &mut Findings) {
    validation::report_absent(subject, Cause::NotInXrd, findings);
    validation::report(subject, Topic::Composite, findings);
}
