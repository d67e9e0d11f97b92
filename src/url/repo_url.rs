//! The URL of a Git repository, in the forms that people paste.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize};

use crate::credential;
use crate::error::{Error, Result};
use crate::names::{ChartRepo, deserialize_text};

/// How every error about one starts. No excerpt may show such an error's value.
pub const ERROR_SUBJECT: &str = "the repository URL";

/// Where Argo CD reads a repository: over https or SSH, with no credential in the URL.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "String")]
pub struct RepoUrl {
    text: String,
    is_ssh: bool,
    host: String,
    port: Option<u16>,
    path: String,
}

impl RepoUrl {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_ssh(&self) -> bool {
        self.is_ssh
    }

    pub fn host(&self) -> &str {
        &self.host
    }

    pub fn port(&self) -> Option<u16> {
        self.port
    }

    /// The URL in a form that tools other than Git accept too.
    pub fn with_scheme(&self) -> String {
        if self.text.contains("://") {
            return self.text.clone();
        }
        let (server, path) = self.text.split_once(':').unwrap_or_default();
        format!("ssh://{server}/{}", path.trim_start_matches('/'))
    }

    /// The server's name in a known_hosts file.
    pub fn known_host(&self) -> String {
        match self.port {
            None | Some(22) => self.host.clone(),
            Some(port) => format!("[{}]:{port}", self.host),
        }
    }

    /// The repository's own name, made fit for Kubernetes.
    pub fn name(&self) -> String {
        let last = self.path.rsplit('/').next().unwrap_or_default();
        let last =
            last.strip_suffix(".git").unwrap_or(last).replace("%20", "-").to_ascii_lowercase();
        let words = last.split(|c: char| !c.is_ascii_alphanumeric());
        let mut name = words.filter(|word| !word.is_empty()).join("-");
        name.truncate(63);
        if name.is_empty() { "platform".to_owned() } else { name.trim_end_matches('-').to_owned() }
    }

    /// GitLab answers a URL without `.git` with a redirect, which Git follows and Argo CD does not.
    pub fn redirect_warning(&self) -> Option<String> {
        let is_gitlab = self.host.split(['.', '-']).any(|word| word == "gitlab");
        (is_gitlab && !self.is_ssh && !self.path.ends_with(".git")).then(|| {
            format!("GitLab may redirect {self}, which Argo CD does not follow: end repo.url with `.git`")
        })
    }

    /// A remote's URL, less the credentials that pipelines put into theirs.
    pub fn from_remote(remote: &str) -> Option<Self> {
        let is_clean = credential::mask(remote) == remote;
        remote.parse().ok().filter(|_| is_clean).or_else(|| {
            let (scheme, rest) = remote.split_once("://")?;
            let (server, path) = rest.split_once('/')?;
            format!("{scheme}://{}/{path}", server.rsplit_once('@')?.1).parse().ok()
        })
    }
}

impl ChartRepo {
    /// Whether it is a Git repository, or a page of one. Those hosts serve charts too, by other paths.
    pub fn is_git(&self) -> bool {
        let Some(("https" | "http", rest)) = self.split_once("://") else { return false };
        let (host, path) = rest.trim_end_matches('/').split_once('/').unwrap_or_default();
        let steps: Vec<&str> = path.split('/').collect();
        let is_on_forge = match (&*host.to_ascii_lowercase(), &steps[..]) {
            (_, ["api", ..]) => false,
            (
                "github.com" | "bitbucket.org" | "codeberg.org",
                [_, _] | [_, _, "tree" | "blob" | "src", ..],
            ) => true,
            ("gitlab.com", [_, _, ..]) => !steps.contains(&"raw") && !steps.contains(&"jobs"),
            _ => false,
        };
        is_on_forge || path.ends_with(".git") || steps.contains(&"_git")
    }
}

/// Whether an https URL is what a browser shows for a branch, a file or a pull request.
fn is_web_page(host: &str, path: &str) -> bool {
    let is_flat = matches!(host, "github.com" | "bitbucket.org" | "codeberg.org");
    path.contains("/-/") || is_flat && path.trim_matches('/').split('/').count() > 2
}

fn invalid(why: &str) -> Error {
    Error::input(format!("{ERROR_SUBJECT} {why}")).hint(
        "write it as in https://github.com/acme/platform.git or git@github.com:acme/platform.git",
    )
}

fn credential_in_url() -> Error {
    Error::input(format!("{ERROR_SUBJECT} contains a password or token, which would end up in Git"))
        .hint("remove it from the URL, and set repo.auth to `token`")
}

impl FromStr for RepoUrl {
    type Err = Error;

    /// No message repeats the URL, since a malformed one may still contain a password.
    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().trim_end_matches('/');
        let (scheme, rest) =
            text.split_once("://").map_or((None, text), |(s, rest)| (Some(s), rest));
        let is_ssh = match scheme {
            Some("https" | "http") => false,
            Some("ssh") | None => true,
            Some(_) => return Err(invalid("has a scheme other than https, http or ssh")),
        };
        let (user, rest) =
            rest.rsplit_once('@').map_or((None, rest), |(user, rest)| (Some(user), rest));
        let is_token = |user: &str| !is_ssh && credential::is_token_user(user, rest);
        if user.is_some_and(|user| user.contains(':') || is_token(user)) {
            return Err(credential_in_url());
        }
        if !text.chars().all(|c| c.is_ascii_alphanumeric() || "-._~/:@%+".contains(c)) {
            return Err(invalid(
                "contains a space, a query or another character that has to be %-encoded",
            ));
        }
        if scheme.is_none() && user.is_none() {
            return Err(invalid("lacks a scheme, or a user such as `git@`"));
        }
        let separator = if scheme.is_some() { '/' } else { ':' };
        let (server, path) =
            rest.split_once(separator).ok_or_else(|| invalid("names no host and path"))?;
        let (host, port) =
            server.split_once(':').map_or((server, None), |(host, port)| (host, Some(port)));
        let port = port
            .map(|port| port.parse().ok().filter(|_| !port.starts_with(['+', '0'])))
            .map(|port| port.ok_or_else(|| invalid("has a port that is no number from 1 to 65535")))
            .transpose()?;
        let is_name = |name: &str| {
            name.starts_with(|c: char| c.is_ascii_alphanumeric()) && !name.contains('/')
        };
        if !is_name(host) || !user.is_none_or(is_name) || path.trim_matches('/').is_empty() {
            return Err(invalid("names no host and path"));
        }
        let (text, host, path) = (text.to_owned(), host.to_ascii_lowercase(), path.to_owned());
        if !is_ssh && is_web_page(&host, &path) {
            return Err(invalid("leads to a page within the repository, which Git cannot clone"));
        }
        Ok(Self { text, is_ssh, host, port, path })
    }
}

impl fmt::Display for RepoUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl From<RepoUrl> for String {
    fn from(url: RepoUrl) -> Self {
        url.text
    }
}

impl<'de> Deserialize<'de> for RepoUrl {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_text(deserializer)
    }
}

impl schemars::JsonSchema for RepoUrl {
    fn schema_name() -> Cow<'static, str> {
        "RepoUrl".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string", "pattern": r"^(https?://|ssh://|[^@/:]+@[^/:]+:)\S+"})
    }
}
