//! Reports what has come up in generating an ApplicationSet's Applications, for several rules.

use super::finding::{Findings, Position, Severity};
use super::subject::Subject;
use crate::inventory::{FileNode, SetProblem};

pub fn report(subject: &Subject, findings: &mut Findings, is_its: impl Fn(&SetProblem) -> bool) {
    for SetProblem { set, node, problem } in subject.set_problems.iter().filter(|it| is_its(it)) {
        let is_certain =
            problem.is_certain && !subject.is_patched(set) && reads_this_tree(subject, set.root);
        // Of a long text, the part that is meant, unless YAML's escapes have changed it.
        let mut span = node.yaml.span.clone();
        let written = node.file.text.get(span.clone()).filter(|_| !problem.excerpt.is_empty());
        if let Some(offset) = written.and_then(|written| written.find(&problem.excerpt)) {
            span = span.start + offset..span.start + offset + problem.excerpt.len();
        }
        let at = Position::Span(node.file, span);
        findings.add(Severity::error_if(is_certain), at, &problem.message, &problem.help);
    }
}

/// Whether no Git generator within `node` reads this repository at another revision.
pub fn reads_this_tree(subject: &Subject, node: FileNode) -> bool {
    let url =
        node.text_at("git.repoURL").filter(|it| subject.context.origin.is_this_repository(it));
    let lists = ["spec.generators", "matrix.generators", "merge.generators"];
    (url.is_none() || subject.context.stands_for(node.text_at("git.revision")))
        && lists.iter().flat_map(|it| node.items_at(it)).all(|it| reads_this_tree(subject, it))
}
