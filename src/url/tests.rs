use std::collections::BTreeMap;

use super::*;
use crate::names::{ChartRepo, Label};
use crate::yaml::samples::{for_seeds, garbled};

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct Table {
    identities: BTreeMap<String, String>,
    pasted: Vec<Pasted>,
    is_git: BTreeMap<String, bool>,
    seeds: Vec<String>,
}

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pasted {
    url: RepoUrl,
    known_host: String,
    name: String,
}

fn table() -> Table {
    crate::yaml::read_built_in(include_str!("../../tests/tables/urls.yaml"))
}

#[test]
fn the_identity_of_a_repository_is_frozen() {
    for (url, identity) in table().identities {
        assert_eq!(repository_identity(&url), identity, "{url}");
    }
}

#[test]
fn pasted_urls_are_understood() {
    for Pasted { url, known_host, name } in table().pasted {
        assert_eq!((url.known_host(), url.name()), (known_host, name));
    }
}

#[test]
fn a_chart_repository_is_told_from_a_git_repository() {
    for (url, is_git) in table().is_git {
        assert_eq!(url.parse::<ChartRepo>().unwrap().is_git(), is_git, "{url}");
    }
}

#[test]
fn argocd_tells_apart_what_is_one_repository_to_git() {
    let ssh = "git@github.com:Acme/platform.git";
    for (url, is_same_to_argocd) in
        [("ssh://git@github.com/acme/platform", true), ("https://github.com/acme/platform", false)]
    {
        assert!(is_same_repository(url, ssh), "{url}");
        assert_eq!(as_argocd_compares(url) == as_argocd_compares(ssh), is_same_to_argocd);
    }
}

#[test]
fn a_garbled_url_is_refused_or_sound_and_its_password_never_comes_out() {
    let seeds = table().seeds;
    for_seeds(3000, |random| {
        let mut text = random.choice(&seeds).unwrap().clone();
        for _ in 0..random.usize(..3) {
            let sign = random.choice(["@", ":", "/", "://", "%", "+", ".", "-", "0", ".git"]);
            text.insert_str(random.usize(..=text.len()), sign.unwrap());
        }
        if random.bool() {
            text = String::from_utf8_lossy(&garbled(&text, random)).into_owned();
        }
        if let Err(error) = text.parse::<RepoUrl>() {
            assert!(!format!("{error:?}").contains("hunter2"), "{text:?}");
        }
        let Some(url) = RepoUrl::from_remote(&text) else { return };
        assert!(!url.as_str().contains(":hunter2@"), "{text:?}");
        assert_eq!(url.as_str().parse::<RepoUrl>().unwrap(), url, "{text:?}");
        assert!(url.name().parse::<Label>().is_ok(), "{text:?}");
        let with_scheme: RepoUrl = url.with_scheme().parse().expect(&text);
        assert_eq!(with_scheme.known_host(), url.known_host(), "{text:?}");
    });
}

#[test]
fn credentials_are_refused_and_never_repeated() {
    for text in ["https://me:hunter2@host/x", "https://me:hun/ter2 @host/x", "me:hunter2@host:x"] {
        let error = text.parse::<RepoUrl>().unwrap_err();
        assert!(error.message.contains("password") && !error.message.contains("hun"), "{error}");
    }
    let remote =
        RepoUrl::from_remote("https://gitlab-ci-token:hunter2@gitlab.com/a/b.git").unwrap();
    assert_eq!(remote.as_str(), "https://gitlab.com/a/b.git");
}
