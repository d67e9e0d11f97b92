use crate::check::{Findings, Subject, set_problems};
use crate::expand::applicationset::ProblemKind;

pub fn check(subject: &Subject, findings: &mut Findings) {
    set_problems::report(subject, findings, |it| it.problem.kind == ProblemKind::UnknownParameter);
}
