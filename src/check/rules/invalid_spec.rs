use crate::check::finding::nearest_or;
use crate::check::{Findings, Position, RULES, Subject};
use crate::error::{self, Location};
use crate::inventory::{File, glob};
use crate::spec::FILE_NAME;

pub fn check(subject: &Subject, findings: &mut Findings) {
    if let Some(error) = &subject.context.spec_error {
        let error = error.masked();
        let location = match error.place.as_deref() {
            Some(error::Place::Source(location)) => location.clone(),
            _ => Location::new(FILE_NAME, "", 0..0),
        };
        let help = error.hint.as_deref().unwrap_or("correct it");
        findings.warn(Position::Located(location), &error.message, help);
    }
    let root = subject.files.get(FILE_NAME).and_then(File::root);
    let (Some(spec), Some(root)) = (subject.spec(), root) else { return };
    for pitfall in spec.pitfalls().iter().filter(|it| it.cannot_work) {
        let node = pitfall.keys.iter().find_map(|key| root.at(key)).unwrap_or(root);
        let problem = pitfall.problem.masked();
        findings.warn(node, &problem.message, problem.hint.as_deref().unwrap_or("correct it"));
    }
    let ids = || RULES.iter().map(|rule| rule.id);
    for entry in root.items_at("check.ignore") {
        if let Some((node, id)) = entry.node_and_text("rule")
            && ids().all(|own| own != id)
        {
            let help = nearest_or(id, ids(), "remove the entry");
            findings.warn(node, format!("there is no rule `{id}`"), help);
        }
        if let Some((node, path)) = entry.node_and_text("path")
            && glob(path, false).is_none()
        {
            findings.warn(node, "the pattern is not valid", "close each `[` and `{`");
        }
    }
}
