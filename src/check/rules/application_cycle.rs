use crate::check::{Findings, Rule, Severity, Subject};
use crate::inventory::App;

pub const RULE: Rule =
    Rule { id: "application-cycle", summary: "Applications hold each other in a ring", check };

fn check(subject: &Subject, findings: &mut Findings) {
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
                let ring: Vec<&App> = trail[start..].iter().map(|(app, _)| &apps[*app]).collect();
                if ring.iter().all(|member| member.has_final_fields) {
                    report(subject, &ring, findings);
                }
            }
        }
    }
}

/// Points at the last member, which holds the first.
fn report(subject: &Subject, ring: &[&App], findings: &mut Findings) {
    let names: Vec<&str> = ring.iter().chain(ring.first()).map(|app| app.name.as_str()).collect();
    let last = ring[ring.len() - 1];
    let path = last.sources.iter().find_map(|source| source.path.as_ref());
    findings.add(
        Severity::error_if(ring.iter().any(|app| app.cascades()) || subject.awaits_applications()),
        path.map_or(last.manifest, |path| path.node),
        format!("Applications hold each other in a ring: {}", names.join(" → ")),
        "move one of them out: with a health check or a finalizer, each waits for the other",
    );
}
