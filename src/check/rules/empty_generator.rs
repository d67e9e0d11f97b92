use crate::check::{Findings, Subject, set_problems};
use crate::expand::applicationset::ProblemKind;

pub fn check(subject: &Subject, findings: &mut Findings) {
    set_problems::report(subject, findings, |it| match &it.problem.kind {
        ProblemKind::NoMatch => true,
        ProblemKind::NoPath(folder) => {
            !subject.context.is_unread(folder)
                && set_problems::reads_this_tree(subject, it.set.root)
        }
        _ => false,
    });
}
