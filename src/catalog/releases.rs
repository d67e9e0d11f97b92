//! The versions that new repositories get and that `upgrade` steps through.

use super::Version;

/// The newest patch of each series that an upgrade may stop at, oldest first.
#[derive(Clone, Copy, Debug)]
pub struct Releases(&'static [&'static str]);

pub const ARGOCD: Releases = Releases(&[
    "v2.12.13", "v2.13.9", "v2.14.21", "v3.0.23", "v3.1.16", "v3.2.12", "v3.3.19", "v3.4.19",
    "v3.5.13",
]);
/// Every known chart of Argo CD 3.4 and 3.5 installs a patch with published security holes.
pub const ARGOCD_CHART: Releases =
    Releases(&["7.6.12", "7.7.23", "7.9.1", "8.2.7", "9.0.6", "9.3.7", "9.5.11", "10.20.0"]);
pub const CROSSPLANE: Releases = Releases(&[
    "1.16.5", "1.17.6", "1.18.5", "1.19.3", "1.20.11", "2.0.8", "2.1.8", "2.2.4", "2.3.4", "2.4.3",
]);

pub const PROVIDER_AWS: Releases = Releases(&["v1.23.0", "v2.7.0"]);
pub const PROVIDER_AZURE: Releases = Releases(&["v1.13.0", "v2.7.0"]);
pub const PROVIDER_GCP: Releases = Releases(&["v1.14.0", "v2.6.0", "v3.0.0"]);
pub const PROVIDER_TERRAFORM: Releases = Releases(&["v0.21.0", "v1.2.0"]);

pub const GO_TEMPLATING: &str = "go-templating";
pub const PATCH_AND_TRANSFORM: &str = "patch-and-transform";
pub const FUNCTIONS: [(&str, Releases); 3] = [
    ("auto-ready", Releases(&["v0.7.0"])),
    (GO_TEMPLATING, Releases(&["v0.13.3"])),
    (PATCH_AND_TRANSFORM, Releases(&["v0.11.3"])),
];

pub const CERT_MANAGER: Releases = Releases(&["v1.21.3"]);
pub const EXTERNAL_SECRETS: Releases = Releases(&["2.10.0"]);
pub const TRAEFIK: Releases = Releases(&["41.6.0"]);

/// For what the catalog does not know, such as the user's own apps.
pub const NONE: Releases = Releases(&[]);

pub fn of_function(name: &str) -> Releases {
    FUNCTIONS.iter().find(|(known, _)| *known == name).map_or(NONE, |(_, releases)| *releases)
}

impl Releases {
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Version> {
        self.0.iter().map(|text| Version::new(*text))
    }

    pub fn oldest(self) -> Option<Version> {
        self.iter().next()
    }

    pub fn newest(self) -> Option<Version> {
        self.iter().next_back()
    }

    /// What a person means by `typed`: the project's own use of `v`, and for `1.20` or `1.x` the
    /// newest such release. Anything else stays as it is.
    pub fn complete(self, typed: &Version) -> Version {
        let bare = typed.as_str().trim_start_matches(['v', 'V']);
        if Version::new(bare).exact().is_some() {
            return match self.0.first() {
                Some(release) if release.starts_with('v') => Version::new(format!("v{bare}")),
                Some(_) => Version::new(bare),
                None => typed.clone(),
            };
        }
        let start = format!("{}.", bare.trim_end_matches(".x"));
        let is_meant =
            |release: &Version| release.as_str().trim_start_matches('v').starts_with(&start);
        self.iter().rfind(is_meant).unwrap_or_else(|| typed.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loose_spellings_are_completed() {
        let complete =
            |releases: Releases, typed: &str| releases.complete(&Version::new(typed)).to_string();
        assert_eq!(complete(ARGOCD, "3.4.3"), "v3.4.3");
        assert_eq!(complete(ARGOCD, "v2.12"), "v2.12.13");
        assert_eq!(complete(CROSSPLANE, "v1.20.1"), "1.20.1");
        assert_eq!(complete(CROSSPLANE, "1.x"), "1.20.11");
        assert_eq!(complete(CROSSPLANE, "1.2"), "1.2");
        assert_eq!(complete(NONE, "v6.9.0"), "v6.9.0");
    }
}
