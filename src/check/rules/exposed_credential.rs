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

/// What people write where the real value is filled in later.
const PLACEHOLDERS: &[&str] = &[
    "$",
    "<",
    "{{",
    "%",
    "***",
    "...",
    "change",
    "dummy",
    "enc[",
    "example",
    "fake",
    "placeholder",
    "redacted",
    "ref+",
    "replace",
    "todo",
    "vault:",
    "xxx",
    "your",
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
    let value = value.trim().to_lowercase();
    matches!(&*value, "" | "pass" | "password" | "token")
        || PLACEHOLDERS.iter().any(|mark| value.contains(mark))
}

fn secret(object: &Object, findings: &mut Findings) {
    let maps = ["data", "stringData"].iter().filter_map(|key| object.root.at(key));
    let exposed = maps.flat_map(|map| map.node.entries()).find(|entry| {
        let value = entry.value.text().unwrap_or_default();
        let holds_one = ["PRIVATE KEY", "aws_secret_access_key", "bearerToken", "clientSecret"];
        (is_sensitive(entry.name()) || holds_one.iter().any(|mark| value.contains(mark)))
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
                let is_repository =
                    ["repoURL", "repository", "url:", ".git"].iter().any(|key| line.contains(key));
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
