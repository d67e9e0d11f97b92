//! The URLs of Git repositories: which ones the spec accepts, and when two mean the same.

mod origin;
mod repo_url;
#[cfg(test)]
mod tests;

pub use origin::Origin;
pub use repo_url::{ERROR_SUBJECT, RepoUrl};

/// Whether two URLs lead to one repository. A newly learnt spelling belongs here, and not in
/// [`repository_identity`].
pub fn is_same_repository(one: &str, other: &str) -> bool {
    repository_identity(one) == repository_identity(other)
}

/// `host/path`, equal for the https, ssh and scp-style spellings of one repository.
///
/// Its results must never change. The names of new cloud resources are hashed from them, and one
/// spec has to give the same names in every release.
pub fn repository_identity(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let (authority, path) = match url.split_once("://") {
        Some((_, rest)) => rest.split_once('/').unwrap_or((rest, "")),
        None => url.split_once([':', '/']).unwrap_or((&url, "")),
    };
    let host = authority.rsplit_once('@').map_or(authority, |(_, host)| host);
    let host = host.rsplit_once(':').map_or(host, |(host, _port)| host);
    let path = path.trim_matches('/');
    let path = path.strip_suffix(".git").unwrap_or(path).replace("/_git/", "/");
    let without = |prefix| path.strip_prefix(prefix).unwrap_or(&path);
    match (host, host.strip_suffix(".visualstudio.com")) {
        ("ssh.dev.azure.com" | "vs-ssh.visualstudio.com", _) => {
            format!("dev.azure.com/{}", without("v3/"))
        }
        (_, Some(owner)) => format!("dev.azure.com/{owner}/{}", without("defaultcollection/")),
        ("ssh.github.com" | "www.github.com", _) => format!("github.com/{path}"),
        ("altssh.gitlab.com", _) => format!("gitlab.com/{path}"),
        // Bitbucket's own servers put `scm/` in front over https alone.
        _ if path.matches('/').count() == 2 => format!("{host}/{}", without("scm/")),
        _ => format!("{host}/{path}"),
    }
}

/// A URL as Argo CD compares it: https never equals ssh, and a final slash counts.
pub fn as_argocd_compares(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let url =
        if url.contains("://") || !url.contains('@') { url } else { url.replacen(':', "/", 1) };
    url.strip_suffix(".git").unwrap_or(&url).replacen("ssh://", "", 1)
}

/// Whether Kustomize would fetch an entry that is no local path.
pub fn is_remote_base(entry: &str) -> bool {
    let first = entry.split('/').next().unwrap_or_default();
    let is_host = entry.contains('/') && !first.starts_with('.') && first.contains('.');
    is_host || first.contains([':', '@']) || entry.contains("?ref=")
}
