//! A version as a manifest spells it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::names::VersionText;

/// Major and minor.
pub type Series = (u64, u64);

/// An exact version, or else a floating tag, a range or a digest, which is only ever text.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(transparent)]
pub struct Version(String);

impl Version {
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn exact(&self) -> Option<semver::Version> {
        self.0.strip_prefix('v').unwrap_or(&self.0).parse().ok()
    }

    /// Whether both are exact and this one is the higher.
    pub fn is_above(&self, other: &Self) -> bool {
        self.exact()
            .zip(other.exact())
            .is_some_and(|(this, other)| this.cmp_precedence(&other).is_gt())
    }

    /// The numbers that it starts with: two for `~1.20`, one for `v1`, none for `stable`.
    pub fn numbers(&self) -> impl Iterator<Item = u64> {
        let bare = self.0.trim_start_matches(['v', '^', '~', '>', '=', ' ']);
        bare.split(['.', '-', '+', '@', ' ', ',']).map_while(|part| part.parse().ok()).take(3)
    }

    /// The series that it stands for. What a floating version leaves open counts as the newest.
    pub fn series(&self) -> Series {
        let mut numbers = self.numbers();
        (numbers.next().unwrap_or(u64::MAX), numbers.next().unwrap_or(u64::MAX))
    }

    pub fn major(&self) -> u64 {
        self.series().0
    }
}

impl VersionText {
    pub fn version(&self) -> Version {
        Version::new(&**self)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_exact_versions_compare() {
        let above = |a: &str, b: &str| Version::new(a).is_above(&Version::new(b));
        assert!(above("v1.10.0", "1.9.9"));
        assert!(
            !above("v2", "v1.0.0")
                && !above("v2.0.0", "v1")
                && !above("v2.0.0", "v1.0.0@sha256:00")
        );
    }

    #[test]
    fn a_floating_version_has_a_series() {
        assert_eq!(Version::new("~1.20").series(), (1, 20));
        assert_eq!(Version::new("v1").series(), (1, u64::MAX));
        assert_eq!(Version::new("v2.6.0@sha256:00").series(), (2, 6));
    }
}
