use crate::check::{Findings, Rule, Severity, Subject};

pub const RULE: Rule =
    Rule { id: "application-cycle", summary: "Applications hold each other in a ring", check };

fn check(subject: &Subject, findings: &mut Findings) {
    let apps = &subject.apps;
    let mut is_visited = vec![false; apps.len()];
    for root in subject.roots() {
        is_visited[root] = true;
        let mut trail = vec![(root, apps[root].children.iter())];
        while let Some((app, children)) = trail.last_mut() {
            let (app, Some(&child)) = (&apps[*app], children.next()) else {
                trail.pop();
                continue;
            };
            if !std::mem::replace(&mut is_visited[child], true) {
                trail.push((child, apps[child].children.iter()));
            } else if let Some(start) = trail.iter().position(|(open, _)| *open == child) {
                let ring = || trail[start..].iter().map(|(member, _)| &apps[*member]);
                if ring().all(|member| member.is_exact) {
                    let names: Vec<&str> =
                        ring().chain([&apps[child]]).map(|a| a.name.as_str()).collect();
                    let path = app.sources.iter().find_map(|source| source.path.as_ref());
                    findings.add(Severity::error_if(ring().any(|member| member.cascades()) || subject.awaits_applications()),
                        path.map_or(app.manifest, |path| path.spot),
                        format!("Applications hold each other in a ring: {}", names.join(" → ")),
                        "move one of them out: with a health check or a finalizer, each waits for the other",
                    );
                }
            }
        }
    }
}
