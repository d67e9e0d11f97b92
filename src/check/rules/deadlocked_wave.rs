use crate::check::{Findings, Subject};

pub fn check(subject: &Subject, findings: &mut Findings) {
    // A health check can make an exception only by looking at the Application's name.
    if !subject.awaits_applications() || subject.mentions("obj.metadata.name") {
        return;
    }
    for app in subject.apps.iter().filter(|app| !app.is_generated()) {
        let objects = || app.objects.iter().map(|managed| &managed.object);
        if !objects().any(|object| object.id == app.object.id) {
            continue;
        }
        let (name, wave) = (&app.name, app.object.wave());
        let Some(later) = objects().find(|object| object.wave() > wave) else { continue };
        let message = format!(
            "{later} is never synced: `{name}` syncs itself in wave {wave}, and waits there for its own sync to end"
        );
        let help = format!(
            "move `{name}` to the last wave, or have the health check for Applications call it Healthy"
        );
        findings.warn(later.wave_annotation().unwrap_or(later.node_at("kind")), message, help);
    }
}
