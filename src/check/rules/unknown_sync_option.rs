use crate::check::finding::nearest_or;
use crate::check::{Findings, Rule, Severity, Subject};
use crate::inventory::{Object, Spot};

pub const RULE: Rule = Rule {
    id: "unknown-sync-option",
    summary: "Argo CD does not know a sync option, a sync wave or a hook",
    check,
};

const SWITCH: &[&str] = &["true", "false"];
const OPTIONS: &[(&str, &[&str])] = &[
    ("ApplyOutOfSyncOnly", SWITCH),
    ("ClientSideApplyMigration", SWITCH),
    ("CreateNamespace", SWITCH),
    ("Delete", &["true", "false", "confirm"]),
    ("FailOnSharedResource", SWITCH),
    ("Force", SWITCH),
    ("Prune", &["true", "false", "confirm"]),
    ("PruneLast", SWITCH),
    ("PrunePropagationPolicy", &["background", "foreground", "orphan"]),
    ("Replace", SWITCH),
    ("RespectIgnoreDifferences", SWITCH),
    ("ServerSideApply", SWITCH),
    ("SkipDryRunOnMissingResource", SWITCH),
    ("Validate", SWITCH),
];
const HOOKS: &[&str] =
    &["PostDelete", "PostSync", "PreDelete", "PreSync", "Skip", "Sync", "SyncFail"];

fn check(subject: &Subject, findings: &mut Findings) {
    let known: Vec<String> = (OPTIONS.iter())
        .flat_map(|(name, values)| values.iter().map(move |value| format!("{name}={value}")))
        .collect();
    let known: Vec<&str> = known.iter().map(String::as_str).collect();
    for app in &subject.apps {
        for spot in app.manifest.items_at("spec.syncPolicy.syncOptions") {
            report(spot, spot.text().unwrap_or_default(), "sync option", &known, findings);
        }
    }
    for object in subject.objects.iter().chain(&subject.patches) {
        let lists = [
            (object.sync_options_annotation(), "sync option", &known[..]),
            (object.annotation("argocd.argoproj.io/hook"), "hook", HOOKS),
        ];
        for (spot, noun, known) in lists {
            for (spot, word) in spot
                .iter()
                .flat_map(|s| s.text().into_iter().flat_map(|t| t.split(',')).map(move |w| (*s, w)))
            {
                report(spot, word.trim(), noun, known, findings);
            }
        }
        wave(object, findings);
    }
}

fn report(spot: Spot, word: &str, noun: &str, known: &[&str], findings: &mut Findings) {
    if word.is_empty() || word.contains("{{") || known.contains(&word) {
        return;
    }
    // A misspelt guard is ignored, and what it was to keep is deleted.
    let is_guard = |guard: &&str| strsim::osa_distance(&word.to_lowercase(), guard) <= 2;
    findings.add(
        Severity::error_if(["prune=false", "delete=false"].iter().any(is_guard)),
        spot,
        format!("Argo CD ignores the unknown {noun} `{word}`"),
        nearest_or(word, known.iter().copied(), "remove it"),
    );
}

fn wave(object: &Object, findings: &mut Findings) {
    let is_faulty = |text: &str| text.parse::<i64>().is_err() && !text.contains(['{', '$']);
    if let Some(spot) = object.wave_annotation().filter(|spot| spot.text().is_some_and(is_faulty)) {
        findings.warn(
            spot,
            "Argo CD ignores a sync wave that is no whole number",
            "write one such as \"1\"",
        );
    }
}
