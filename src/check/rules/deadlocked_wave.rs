use crate::check::{Findings, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "deadlocked-wave",
    summary: "An Application that syncs itself waits for itself before a later wave",
    check,
};

fn check(subject: &Subject, findings: &mut Findings) {
    // A health check can make an exception only by looking at the Application's name.
    if !subject.awaits_applications() || subject.mentions("obj.metadata.name") {
        return;
    }
    for app in subject.apps.iter().filter(|app| !app.is_generated()) {
        let objects = || app.objects.iter().map(|managed| &managed.object);
        if !objects().any(|object| object.id == app.object.id) {
            continue;
        }
        let later = objects().find(|object| object.wave() > app.object.wave());
        let Some(later) = later else { continue };
        findings.warn(
            later.wave_annotation().unwrap_or(later.node_at("kind")),
            format!(
                "{later} is never synced: `{}` syncs itself in wave {}, and waits there for its own sync to end",
                app.name,
                app.object.wave()
            ),
            format!(
                "move `{}` to the last wave, or have the health check for Applications call it Healthy",
                app.name
            ),
        );
    }
}
