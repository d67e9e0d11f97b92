use crate::catalog::Version;
use crate::check::{Findings, Severity, Subject};
use crate::inventory::{App, Pin, PinKind};

const OPTIONS: [&str; 2] = ["ServerSideApply=true", "Replace=true"];

pub fn check(subject: &Subject, findings: &mut Findings) {
    for app in subject.apps.iter().filter(|app| app.has_final_fields) {
        let is_large = |pin: &Pin| pin.argocd_series().is_some_and(|series| series >= (3, 3));
        let Some(pin) = subject.pins_of(app).into_iter().find(is_large) else { continue };
        let is_set = |it| app.may_have_sync_option(it) || is_set_on_objects(subject, app, it);
        if OPTIONS.into_iter().any(is_set) {
            continue;
        }
        // Some versions of the chart put the option on the CRD themselves.
        let has_bare_crd = matches!(pin.kind, PinKind::RemoteBase | PinKind::RemoteFile)
            && !pin.node.text().is_some_and(|url| url.contains("namespace-install"));
        let message = format!(
            "`{}` syncs {} {}, whose ApplicationSet CRD is too large for client-side apply",
            app.name, pin.name, pin.version
        );
        findings.add(
            Severity::error_if(has_bare_crd && Version::new(pin.version).exact().is_some()),
            app.manifest.key_at("spec.syncPolicy").unwrap_or(app.object.node_at("metadata.name")),
            message,
            "add `ServerSideApply=true` to `syncPolicy.syncOptions`",
        );
    }
}

/// Whether a patch or a value in the Application's folder may put the option on the CRD itself.
fn is_set_on_objects(subject: &Subject, app: &App, option: &str) -> bool {
    let folders = app.sources.iter().filter_map(|source| source.folder.as_deref());
    let files = folders.flat_map(|folder| subject.files.under(folder));
    let mut lines = files.flat_map(|file| file.text.lines());
    lines.any(|line| line.contains(option) && !line.trim_start().starts_with(['-', '#']))
}
