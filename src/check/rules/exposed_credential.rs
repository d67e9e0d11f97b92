use crate::check::redact::is_sensitive;
use crate::check::{Findings, Rule, Severity, Subject};
use crate::error::Location;
use crate::inventory::{File, Object};
use crate::text;

pub const RULE: Rule = Rule {
    id: "exposed-credential",
    summary: "A credential is written out in a Secret or a URL",
    check,
};

const HELP: &str =
    "revoke it, since Git keeps it for ever, and supply the new one from outside Git";

/// What stands where a program fills the real value in.
const PLACEHOLDERS: &[&str] = &["${", "$(", "{{", "<", "***", "...", "enc[", "ref+", "vault:"];
/// What people write where they are to fill it in themselves.
const STAND_INS: &[&str] =
    &["change", "dummy", "example", "placeholder", "redacted", "replace", "todo", "xxx", "your"];
/// What gives a credential away under any key.
const TELLTALES: &[&str] = &[
    "AKIA",
    "PRIVATE KEY",
    "aws_secret_access_key",
    "bearerToken",
    "clientSecret",
    "ghp_",
    "glpat-",
];

fn check(subject: &Subject, findings: &mut Findings) {
    for object in subject.objects.iter().chain(&subject.patches) {
        if object.is("", "Secret") && object.root.get("sops").is_none() {
            secret(object, findings);
        }
    }
    for file in subject.files.iter().filter(|file| file.text.contains('@')) {
        urls(file, findings);
    }
}

fn is_placeholder(value: &str) -> bool {
    let is_variable =
        value.contains('_') && value.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    let value = value.trim().to_lowercase();
    let is_words = !value.contains(|c: char| c.is_ascii_digit());
    matches!(&*value, "" | "pass" | "password" | "token")
        || is_variable
        || value.starts_with(['$', '%'])
        || PLACEHOLDERS.iter().any(|mark| value.contains(mark))
        || is_words && STAND_INS.iter().any(|word| value.contains(word))
}

fn secret(object: &Object, findings: &mut Findings) {
    let maps = ["data", "stringData"].iter().filter_map(|key| object.root.at(key));
    let exposed = maps.flat_map(|map| map.node.entries()).find(|entry| {
        let value = entry.value.text().unwrap_or_default();
        (is_sensitive(entry.name()) || TELLTALES.iter().any(|mark| value.contains(mark)))
            && !is_placeholder(value)
    });
    if let Some(entry) = exposed {
        let message = format!("{object} holds a credential under `{}`", entry.name());
        findings.error(object.root.to(&entry.key), message, HELP);
    }
}

fn urls(file: &File, findings: &mut Findings) {
    let mut start = 0;
    for line in file.text.split_inclusive('\n') {
        if line.contains("://") && line.contains('@') {
            let masked = text::mask_credentials(line);
            let differs = |index: &usize| line.as_bytes()[*index] != masked.as_bytes()[*index];
            let range = (0..line.len()).find(differs).zip((0..line.len()).rfind(differs));
            // An image's digest follows an `@` too: `oci://host:5000/chart@sha256:…`.
            if let Some((first, last)) = range
                && line.get(first..=last).is_some_and(|secret| !is_placeholder(secret))
                && !line[last..].contains("@sha256:")
            {
                let is_repository = ["repoURL", "repository", ".git/", ".git?"]
                    .iter()
                    .any(|key| line.contains(key))
                    || line.trim_end().trim_end_matches(['"', '\'']).ends_with(".git")
                    || file.text.contains("argocd.argoproj.io/secret-type");
                let location =
                    Location::new(&file.path, &file.text, start + first..start + last + 1);
                findings.add(
                    Severity::error_if(is_repository),
                    location,
                    "this URL holds a credential",
                    HELP,
                );
            }
        }
        start += line.len();
    }
}
