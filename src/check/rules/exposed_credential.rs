use std::collections::HashSet;
use std::ops::Range;

use crate::check::dormant::{idleness, is_example};
use crate::check::redact::is_sensitive;
use crate::check::{Findings, Rule, Severity, Subject};
use crate::error::Location;
use crate::inventory::{File, Object};
use crate::text;
use crate::yaml::Entry;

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
const STAND_INS: &[&str] = &[
    "change",
    "dummy",
    "example",
    "-here",
    "placeholder",
    "redacted",
    "replace",
    "todo",
    "xxx",
    "your",
];
/// What people call a value that only a test double accepts. These count as whole words alone.
const FAKES: &[&str] = &["fake", "mock"];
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
/// The passwords that products ship with and tutorials use. Showing one gives little away.
const WELL_KNOWN: &[&str] = &["admin", "guest", "minio123", "minioadmin", "password", "postgres"];
/// How values start that are no secret: public keys, certificates and the paths of mounted files.
const PUBLIC: &[&str] = &[
    "-----BEGIN CERTIFICATE",
    "-----BEGIN PGP PUBLIC",
    "-----BEGIN PUBLIC",
    "/etc/",
    "/var/",
    "ecdsa-sha2-",
    "ssh-ed25519 ",
    "ssh-rsa ",
];
/// The comments by which people tell other scanners that a line is harmless.
const WAIVERS: &[&str] = &["gitleaks:allow", "notsecret", "pragma: allowlist secret"];

fn check(subject: &Subject, findings: &mut Findings) {
    secrets(subject, findings);
    urls(subject, findings);
}

fn is_placeholder(value: &str) -> bool {
    let is_variable =
        value.contains('_') && value.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    let value = value.trim().to_lowercase();
    let is_words = !value.contains(|c: char| c.is_ascii_digit());
    matches!(&*value, "" | "{}" | "pass" | "password" | "secret" | "token" | "value")
        || is_variable
        || value.starts_with(['$', '%'])
        || PLACEHOLDERS.iter().any(|mark| value.contains(mark))
        || is_words && STAND_INS.iter().any(|word| value.contains(word))
        || is_words && value.split(['-', '_']).any(|word| FAKES.contains(&word))
}

fn is_waived(file: &File, offset: usize) -> bool {
    let rest_of_line = file.text[offset..].lines().next().unwrap_or_default();
    WAIVERS.iter().any(|waiver| rest_of_line.contains(waiver))
}

/// Copies of one Secret, as in an overlay for each cluster, are one credential to revoke.
fn secrets(subject: &Subject, findings: &mut Findings) {
    let mut secrets: Vec<&Object> = (subject.objects.iter().chain(&subject.patches))
        .filter(|object| object.is("", "Secret") && object.root.get("sops").is_none())
        .collect();
    secrets.sort_by_cached_key(|secret| idleness(subject, secret));
    let mut seen = HashSet::new();
    for secret in secrets {
        let exposed = ["data", "stringData"].into_iter().flat_map(|field| {
            let entries = secret.root.at(field).map_or(&[][..], |map| map.node.entries());
            entries.iter().filter_map(move |entry| Some((entry, exposure(entry, field == "data")?)))
        });
        let worst = exposed
            .filter(|(entry, _)| !is_waived(secret.root.file, entry.key.span.start))
            .min_by_key(|(_, severity)| *severity != Severity::Error);
        if let Some((entry, severity)) = worst
            && seen.insert((secret.name, entry.name(), entry.value.text()))
        {
            let message = format!("{secret} holds a credential under `{}`", entry.name());
            findings.add(severity, secret.root.to(&entry.key), message, HELP);
        }
    }
}

/// How bad it is that a Secret's entry can be read, if it is a credential at all.
fn exposure(entry: &Entry, is_encoded: bool) -> Option<Severity> {
    let written = entry.value.text()?;
    let decoded = is_encoded.then(|| decode_base64(written)).flatten();
    let value = decoded.as_deref().unwrap_or(written).trim();
    let has_telltale = TELLTALES.iter().any(|mark| value.contains(mark));
    // An access key is a user name; the secret key beside it is the credential.
    let key = entry.name().to_lowercase().replace(['-', '_'], "");
    let is_user_name = key == "accesskey" || key == "s3accesskey";
    let is_comment = value.lines().all(|line| line.trim() == "#" || line.trim().starts_with("# "));
    let is_public = PUBLIC.iter().any(|start| value.starts_with(start));
    let is_credential = has_telltale || is_sensitive(entry.name()) && !is_user_name && !is_public;
    if !is_credential || is_comment || is_placeholder(written) {
        return None;
    }
    let last_word = value.rsplit(['=', ' ']).next().unwrap_or_default();
    if WELL_KNOWN.contains(&last_word) {
        return Some(Severity::Warning);
    }
    (!is_placeholder(value)).then_some(Severity::Error)
}

/// The text that `encoded` stands for, if it is Base64 and not of binary data.
fn decode_base64(encoded: &str) -> Option<String> {
    const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digits = encoded.chars().filter(|c| *c != '=' && !c.is_whitespace());
    let digits: Vec<usize> = digits.map(|digit| DIGITS.find(digit)).collect::<Option<_>>()?;
    let bytes = digits.chunks(4).flat_map(|group| {
        (1..group.len()).map(|i| (group[i - 1] << (2 * i) | group[i] >> (6 - 2 * i)) as u8)
    });
    String::from_utf8(bytes.collect()).ok()
}

fn urls(subject: &Subject, findings: &mut Findings) {
    let mut files: Vec<&File> = subject.files.iter().filter(|f| f.text.contains('@')).collect();
    files.sort_by_cached_key(|file| is_example(file));
    let mut seen = HashSet::new();
    for file in files {
        let is_argocd_secret = file.text.contains("argocd.argoproj.io/secret-type");
        let mut start = 0;
        for line in file.text.split_inclusive('\n') {
            if let Some(range) = credential_in(line).filter(|_| !is_waived(file, start)) {
                let is_repository = is_argocd_secret || names_repository(line);
                if seen.insert((&line[range.clone()], is_repository)) {
                    let range = start + range.start..start + range.end;
                    findings.add(
                        Severity::error_if(is_repository),
                        Location::new(&file.path, &file.text, range),
                        "this URL holds a credential",
                        HELP,
                    );
                }
            }
            start += line.len();
        }
    }
}

/// Where a URL in `line` has its password or token.
fn credential_in(line: &str) -> Option<Range<usize>> {
    if !line.contains("://") || !line.contains('@') {
        return None;
    }
    let masked = text::mask_credentials(line);
    let differs = |index: &usize| line.as_bytes()[*index] != masked.as_bytes()[*index];
    let range = (0..line.len()).find(differs)?..(0..line.len()).rfind(differs)? + 1;
    let (secret, rest) = (line.get(range.clone())?, line.get(range.end..)?);
    // A port and a path may come before an `@` too: `oci://host:5000/chart@sha256:…`.
    let is_port = secret.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    // Sentry's key is made to be sent to browsers.
    let is_public = rest.contains(".sentry.io");
    (!is_placeholder(secret) && !is_port && !is_public && !rest.contains("@sha256:"))
        .then_some(range)
}

fn names_repository(line: &str) -> bool {
    ["repoURL", "repository", ".git/", ".git?"].iter().any(|key| line.contains(key))
        || line.trim_end().trim_end_matches(['"', '\'']).ends_with(".git")
}
