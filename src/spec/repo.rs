//! The spec's `repo`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::validate::{refuse, unless};
use crate::catalog::argocd;
use crate::error::Result;
use crate::names::{Branch, HostKey, RelativePath};
use crate::url::RepoUrl;

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Repo {
    /// Its https or SSH URL, without credentials.
    pub url: RepoUrl,
    /// The branch that Argo CD follows. Absent: `main`.
    #[serde(default)]
    pub branch: Branch,
    /// The spec's folder within the Git repository, where that is not the top.
    pub path: Option<RelativePath>,
    /// How Argo CD authenticates. Absent: `ssh` for an SSH URL, otherwise `none`.
    pub auth: Option<RepoAuth>,
    /// The GitHub App's ID, for `auth: github-app`.
    pub app_id: Option<u64>,
    /// The ID of the GitHub App's installation.
    pub installation_id: Option<u64>,
    /// A self-hosted SSH server's host keys, as `ssh-keyscan` prints them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub known_hosts: Vec<HostKey>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RepoAuth {
    None,
    Ssh,
    Token,
    GithubApp,
}

impl Repo {
    pub fn auth(&self) -> RepoAuth {
        self.auth.unwrap_or(if self.url.is_ssh() { RepoAuth::Ssh } else { RepoAuth::None })
    }

    pub fn prefix(&self) -> &str {
        self.path.as_deref().unwrap_or_default()
    }

    /// Whether Argo CD would refuse to talk to the server, for want of its host key.
    pub fn lacks_host_key(&self) -> bool {
        self.url.is_ssh()
            && self.known_hosts.is_empty()
            && !argocd::FACTS.known_hosts.has(&self.url.known_host())
    }

    pub(super) fn validate(&self) -> Result<()> {
        if self.branch.ends_with(".lock") || matches!(&*self.branch, "HEAD" | "@") {
            return refuse(
                "repo.branch",
                "Git allows no branch of this name",
                "name a branch such as `main`",
            );
        }
        unless(
            self.url.is_ssh() == (self.auth() == RepoAuth::Ssh),
            "repo.auth",
            "`auth: ssh` and an SSH URL go only with each other",
            "use `ssh` with an SSH URL, and `none`, `token` or `github-app` with an https URL",
        )?;
        unless(
            self.auth() == RepoAuth::GithubApp || self.app_id.or(self.installation_id).is_none(),
            "repo.auth",
            "`appId` and `installationId` belong to `auth: github-app`",
            "set that, or remove them",
        )
    }
}
