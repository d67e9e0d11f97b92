//! Which repository a URL means, and where the inventory's folder lies in it.

use crate::tree;

#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The spellings of "this repository".
    pub urls: Vec<String>,
    /// The folder's path inside its Git repository; empty at the top.
    pub prefix: String,
}

impl Origin {
    pub fn is_this_repository(&self, url: &str) -> bool {
        let identity = repository_identity(url);
        self.urls.iter().any(|own| repository_identity(own) == identity)
    }

    /// Turns a path from the repository's root into one from the folder, if it lies there.
    pub fn local_path(&self, path: &str) -> Option<String> {
        let path = tree::resolve("", path)?;
        match path.strip_prefix(self.prefix.trim_matches('/'))? {
            rest if rest.is_empty() || rest.len() == path.len() => Some(rest.to_owned()),
            rest => rest.strip_prefix('/').map(str::to_owned),
        }
    }

    /// Turns a path from the folder into one from the repository's root.
    pub fn repository_path(&self, path: &str) -> String {
        tree::join(self.prefix.trim_matches('/'), path)
    }
}

/// `host/path`, equal for the https, ssh and scp-style spellings of one repository.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_repository_has_one_identity() {
        for url in [
            "https://github.com/Acme/platform",
            "https://me:secret@github.com/acme/platform.git/",
            "git@github.com:acme/platform.git",
            "git@github.com:/acme/platform",
            "ssh://git@ssh.github.com:443/acme/platform.git",
        ] {
            assert_eq!(repository_identity(url), "github.com/acme/platform", "{url}");
        }
        for url in [
            "https://acme@dev.azure.com/acme/ops/_git/platform",
            "https://acme.visualstudio.com/ops/_git/platform",
            "git@ssh.dev.azure.com:v3/acme/ops/platform",
        ] {
            assert_eq!(repository_identity(url), "dev.azure.com/acme/ops/platform", "{url}");
        }
    }

    #[test]
    fn a_prefix_is_a_whole_folder() {
        let origin = Origin { urls: Vec::new(), prefix: "ops".to_owned() };
        assert_eq!(origin.local_path("./ops/apps/").as_deref(), Some("apps"));
        assert_eq!(origin.local_path("ops").as_deref(), Some(""));
        assert_eq!(origin.local_path("ops-old/apps"), None);
        assert_eq!(Origin::default().local_path("apps").as_deref(), Some("apps"));
    }
}
