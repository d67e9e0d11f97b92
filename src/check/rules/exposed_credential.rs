use std::collections::HashSet;

use crate::check::finding::EXPOSED_CREDENTIAL;
use crate::check::unused::{is_example, used_first};
use crate::check::{Findings, Position, Rule, Severity, Subject};
use crate::credential::{self, Exposure, is_waived};
use crate::inventory::File;
use crate::spec;

pub const RULE: Rule = Rule {
    id: EXPOSED_CREDENTIAL,
    summary: "A credential is written out in a Secret, a URL or the spec",
    check,
};

const HELP: &str =
    "revoke it, since Git keeps it for ever, and supply the new one from outside Git";

fn check(subject: &Subject, findings: &mut Findings) {
    spec(subject, findings);
    let spec = subject.files.get(spec::FILE_NAME);
    let waived = spec.map(|file| credential::waived_in(&file.text)).unwrap_or_default();
    secrets(subject, &waived, findings);
    urls(subject, &waived, findings);
}

fn spec(subject: &Subject, findings: &mut Findings) {
    let Some(file) = subject.files.get(spec::FILE_NAME) else { return };
    for credential in credential::exposed_in(&file.text) {
        let message = format!("{} is a secret", credential.kind);
        findings.error(Position::Span(file, credential.span), message, HELP);
    }
}

/// Copies of one Secret, as in an overlay for each cluster, are one credential to revoke.
fn secrets(subject: &Subject, waived: &HashSet<String>, findings: &mut Findings) {
    let secrets = subject
        .objects
        .iter()
        .chain(&subject.patches)
        .filter(|object| object.is("", "Secret") && object.root.get("sops").is_none());
    let mut seen = HashSet::new();
    for secret in used_first(subject, secrets) {
        let exposed = ["data", "stringData"].into_iter().flat_map(|field| {
            let entries = secret.root.at(field).map_or(&[][..], |map| map.yaml.entries());
            entries.iter().filter_map(move |entry| {
                Some((entry, credential::exposure(entry, field == "data")?))
            })
        });
        let worst = exposed
            .filter(|(entry, _)| !is_waived(&secret.root.file.text, entry.key.span.start))
            .filter(|(entry, _)| !entry.value.text().is_some_and(|value| waived.contains(value)))
            .min_by_key(|(_, exposure)| *exposure);
        if let Some((entry, exposure)) = worst
            && seen.insert((secret.name, entry.name(), entry.value.text()))
        {
            let message = format!("{secret} contains a credential under `{}`", entry.name());
            let severity = Severity::error_if(exposure == Exposure::Credential);
            findings.add(severity, secret.root.to(&entry.key), message, HELP);
        }
    }
}

fn urls(subject: &Subject, waived: &HashSet<String>, findings: &mut Findings) {
    let mut files: Vec<&File> = subject.files.iter().collect();
    files.sort_by_cached_key(|file| is_example(file));
    let mut seen = HashSet::new();
    for file in files {
        let is_argocd_secret = file.text.contains("argocd.argoproj.io/secret-type");
        let mut start = 0;
        for line in file.text.split_inclusive('\n') {
            let first = line.contains("://").then(|| credential::in_urls(line).next()).flatten();
            let first = first.filter(|span| !waived.contains(&line[span.clone()]));
            if let Some(span) = first.filter(|span| !is_waived(line, span.start)) {
                let is_repository = is_argocd_secret || names_repository(line);
                if seen.insert((&line[span.clone()], is_repository)) {
                    findings.add(
                        Severity::error_if(is_repository),
                        Position::Span(file, start + span.start..start + span.end),
                        "this URL contains a credential",
                        HELP,
                    );
                }
            }
            start += line.len();
        }
    }
}

fn names_repository(line: &str) -> bool {
    ["repoURL", "repository", ".git/", ".git?"].iter().any(|key| line.contains(key))
        || line.trim_end().trim_end_matches(['"', '\'']).ends_with(".git")
}
