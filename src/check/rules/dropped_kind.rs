use crate::check::validation::{self, Cause};
use crate::check::{Findings, Subject};

pub fn check(subject: &Subject, findings: &mut Findings) {
    validation::report_absent(subject, Cause::Dropped, findings);
}
