use std::collections::HashSet;

use itertools::Itertools;

use crate::check::examples::is_example;
use crate::check::unused::used_first;
use crate::check::{Findings, Position, Severity, Subject};
use crate::credential::{self, Exposure, is_waived};
use crate::spec;
use crate::yaml::Entry;

const HELP: &str =
    "revoke it, since Git keeps it for ever, and supply the new one from outside Git";

pub fn check(subject: &Subject, findings: &mut Findings) {
    let mut waived = HashSet::new();
    if let Some(file) = subject.files.get(spec::FILE_NAME) {
        for credential in credential::exposed_in(&file.text) {
            let message = format!("{} is a secret", credential.kind);
            findings.error(Position::Span(file, credential.span), message, HELP);
        }
        waived = credential::waived_in(&file.text);
    }
    secrets(subject, &waived, findings);
    urls(subject, &waived, findings);
}

/// Copies of one Secret, as in an overlay for each cluster, are one credential to revoke.
fn secrets(subject: &Subject, waived: &HashSet<String>, findings: &mut Findings) {
    let secrets = subject
        .objects_and_patches()
        .chain(&subject.inputs)
        // A chart may make up a password of its own, which is then in no file.
        .filter(|object| !object.root.file.is_derived())
        .filter(|object| object.is("", "Secret") && object.root.get("sops").is_none());
    let mut seen = HashSet::new();
    for secret in used_first(subject, secrets) {
        let exposed = ["data", "stringData"].into_iter().flat_map(|field| {
            let entries = secret.root.entries_at(field).iter();
            let entries =
                entries.filter(move |it| !repeats_user(it, secret.root.entries_at(field)));
            entries.filter_map(move |it| Some((it, credential::exposure(it, field == "data")?)))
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

/// A password that is its user's name, as in `postgres` and `postgres`, is no secret to anyone.
fn repeats_user(password: &Entry, all: &[Entry]) -> bool {
    let names_user = |key: String| key.ends_with("user") || key.ends_with("username");
    let mut users = all.iter().filter(|it| names_user(it.name().to_lowercase()));
    password.name().to_lowercase().contains("pass")
        && users.any(|user| user.value.text() == password.value.text())
}

fn urls(subject: &Subject, waived: &HashSet<String>, findings: &mut Findings) {
    let mut seen = HashSet::new();
    for file in subject.files.iter().sorted_by_cached_key(|file| is_example(file)) {
        let is_argocd_secret = file.text.contains("argocd.argoproj.io/secret-type");
        let mut start = 0;
        for line in file.text.split_inclusive('\n') {
            let first = line.contains("://").then(|| credential::in_urls(line).next()).flatten();
            let first = first.filter(|span| !waived.contains(&line[span.clone()]));
            let first = first.filter(|span| !credential::is_dummy(&line[span.clone()]));
            if let Some(span) = first.filter(|span| !is_waived(line, span.start)) {
                let is_repository = is_argocd_secret || names_repository(line);
                if seen.insert((&line[span.clone()], is_repository)) {
                    let url = Position::Span(file, start + span.start..start + span.end);
                    let message = "this URL contains a credential";
                    findings.add(Severity::error_if(is_repository), url, message, HELP);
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
