//! Credentials in URLs: before the `@`, in the query, and as the path of a webhook.

use std::ops::Range;

use super::name::Name;
use super::vocabulary::VOCABULARY;
use super::{Certainty, Credential, CredentialKind, value, words};

/// A user name of this length in an https URL is a token.
const TOKEN_LENGTH: usize = 20;
const LONGEST_WORD: usize = 15;

pub fn find(text: &str) -> Vec<Credential> {
    let words_with_url = words(text, &['"', '\'', '`', '\\'])
        .filter(|word| word.contains(['@', '?']) || word.contains("://"));
    let secrets = words_with_url
        .flat_map(|it| user_secrets(it).into_iter().chain(query_secrets(it)).chain(webhook(it)));
    // An apostrophe mostly ends a URL, but it is legal in a password.
    let with_apostrophes = words(text, &['"', '`', '\\', ',']).filter(|word| word.contains("://"));
    let passwords = with_apostrophes.filter(|word| word.contains('\'')).flat_map(user_secrets);
    let passwords = passwords.filter(|it| it.contains('\'') && value::looks_random(it));
    let judge = |it| Some(Credential::new(CredentialKind::Url, it, text, value::judge(it)?));
    secrets.chain(passwords).filter_map(judge).collect()
}

/// Whether the `user` of an https URL is really a token. `rest` is what follows the `@`.
pub fn is_token_user(user: &str, rest: &str) -> bool {
    // Bitbucket puts the account there, which may have a long name.
    let is_word =
        |part: &str| part.len() <= LONGEST_WORD && part.bytes().all(|it| it.is_ascii_lowercase());
    let is_name = user.split(['-', '_', '.']).all(is_word);
    // Azure DevOps puts the organisation there, and again in the path.
    user.len() >= TOKEN_LENGTH && !is_name && !rest.contains(&format!("/{user}/"))
}

/// What stands before the `@` of each URL in `word`, but for plain user names.
fn user_secrets(word: &str) -> Vec<&str> {
    let parts: Vec<&str> = word.split("://").collect();
    if let [bare] = parts[..] {
        return password_without_scheme(bare).into_iter().collect();
    }
    let with_schemes = parts.iter().zip(&parts[1..]);
    with_schemes.filter_map(|(before, address)| user_secret(before, address)).collect()
}

fn user_secret<'t>(before: &str, address: &'t str) -> Option<&'t str> {
    // A password may contain `@` and `/` itself, but an `@` after the host belongs to the path.
    let first = address.find('@')?;
    let host_end = address[first..].find(['/', '?']).map_or(address.len(), |end| first + end);
    let is_host = address[first..host_end].contains('.');
    let at = if is_host { &address[..host_end] } else { address }.rfind('@')?;
    let (user_info, rest) = (&address[..at], &address[at + 1..]);
    if rest.starts_with("sha256:") {
        return None;
    }
    match user_info.split_once(':') {
        Some((user, _)) if user.contains('/') => None,
        // In `host:8443/users/@me`, that is a port and a path.
        Some((_, password)) if is_port_and_path(password) => None,
        // GitHub takes `TOKEN:x-oauth-basic`.
        Some((user, _)) if is_token_user(user, rest) && value::looks_random(user) => {
            Some(user_info)
        }
        Some((user, "")) => Some(user),
        Some((_, password)) => Some(password),
        None => {
            let is_http = ["http", "https"].iter().any(|it| before.to_lowercase().ends_with(it));
            let is_token = is_token_user(user_info, rest)
                || value::looks_random(user_info) && !rest.contains(&format!("/{user_info}/"));
            let is_public = VOCABULARY.public_hosts.any_within(rest);
            (is_http && is_token && !is_public && !user_info.contains('/')).then_some(user_info)
        }
    }
}

fn is_port_and_path(text: &str) -> bool {
    text.split_once('/').is_some_and(|(port, path)| {
        port.parse::<u16>().is_ok() && (path.ends_with('/') || !value::looks_random(path))
    })
}

/// The password of `user:password@host:path`, or of Go's `user:password@tcp(host)`.
fn password_without_scheme(word: &str) -> Option<&str> {
    let (user_info, rest) = word.rsplit_once('@')?;
    let user_info = user_info.rsplit("::").next()?;
    let (user, password) = user_info.split_once(':')?;
    // Without a path it may be `user:ann@acme.example`, as cloud policies name their members.
    let host = rest.split_once([':', '/', '(']).map(|(host, _)| host);
    let host = host.or(value::looks_random(password).then_some(rest))?;
    let is_host = host.starts_with(|c: char| c.is_ascii_alphabetic()) && !host.starts_with("sha");
    // `repoURL:git@host:path` is a key and a URL.
    let is_password = password != "git" && !password.contains([':', '/']);
    (is_host && is_password && !user.is_empty() && !user.contains('/')).then_some(password)
}

fn query_secrets(word: &str) -> impl Iterator<Item = &str> {
    let query = word.split_once('?').map_or("", |(_, query)| query);
    query.split(['&', '?', ';']).filter_map(|parameter| {
        let (name, value) = parameter.split_once('=')?;
        let value = value.trim_end_matches([',', ')', ']', '}', ':']);
        let is_listed = VOCABULARY.names.in_query.has(&name.to_ascii_lowercase());
        let name = Name::new(name);
        let may_count = name.is_sensitive() || name.is_ambiguous_in_query();
        (is_listed || name.is_secret() || may_count && value::looks_random(value)).then_some(value)
    })
}

fn webhook(word: &str) -> Option<&str> {
    let mut paths = VOCABULARY.webhooks.iter().filter_map(|start| word.split_once(start));
    paths.next().map(|(_, path)| path.trim_end_matches([',', ')', ']', '}']))
}

/// The spans of the credentials in URLs that are certain to be some.
pub fn certain_spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    find(text).into_iter().filter(|it| it.certainty == Certainty::Certain).map(|it| it.span)
}
