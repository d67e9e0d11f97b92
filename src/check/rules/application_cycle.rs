use crate::check::{Findings, Severity, Subject};
use crate::inventory::App;

pub fn check(subject: &Subject, findings: &mut Findings) {
    let apps = &subject.apps;
    let mut is_visited = vec![false; apps.len()];
    for root in subject.roots() {
        is_visited[root] = true;
        let mut trail = vec![(root, apps[root].children.iter())];
        while let Some((_, children)) = trail.last_mut() {
            let Some(&child) = children.next() else {
                trail.pop();
                continue;
            };
            if !std::mem::replace(&mut is_visited[child], true) {
                trail.push((child, apps[child].children.iter()));
            } else if let Some(start) = trail.iter().position(|(open, _)| *open == child) {
                let cycle: Vec<&App> = trail[start..].iter().map(|(app, _)| &apps[*app]).collect();
                if cycle.iter().all(|member| member.has_final_fields) {
                    report(subject, &cycle, findings);
                }
            }
        }
    }
}

/// Points at the last member, which manages the first.
fn report(subject: &Subject, cycle: &[&App], findings: &mut Findings) {
    let names: Vec<&str> = cycle.iter().chain(cycle.first()).map(|app| app.name.as_str()).collect();
    let last = cycle[cycle.len() - 1];
    let path = last.sources.iter().find_map(|source| source.path.as_ref());
    findings.add(
        Severity::error_if(cycle.iter().any(|app| app.cascades()) || subject.awaits_applications()),
        path.map_or(last.manifest, |path| path.node),
        format!("Applications manage each other in a cycle: {}", names.join(" → ")),
        "move one of them out: with a health check or a finalizer, each waits for the other",
    );
}
