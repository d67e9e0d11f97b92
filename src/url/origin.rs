//! Which repository a URL means, and where the folder that is being read lies in it.

use crate::tree;
use crate::url::is_same_repository;

#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The spellings of "this repository".
    pub urls: Vec<String>,
    /// The folder's path inside its Git repository; empty at the top.
    pub prefix: String,
}

impl Origin {
    /// Names this repository even where none of its URLs is known.
    pub const OWN_URL: &str = "planewright://this-repository";

    pub fn is_this_repository(&self, url: &str) -> bool {
        url == Self::OWN_URL || self.urls.iter().any(|own| is_same_repository(own, url))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_is_a_whole_folder() {
        let origin = Origin { urls: Vec::new(), prefix: "ops".to_owned() };
        assert_eq!(origin.local_path("./ops/apps/").as_deref(), Some("apps"));
        assert_eq!(origin.local_path("ops").as_deref(), Some(""));
        assert_eq!(origin.local_path("ops-old/apps"), None);
        assert_eq!(Origin::default().local_path("apps").as_deref(), Some("apps"));
    }
}
