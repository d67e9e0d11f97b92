//! The versions that new repositories get and that `upgrade` steps through.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize};

use super::Version;
use crate::error::Error;
use crate::names::VersionText;
use crate::yaml;

pub const ARGOCD: &str = "argocd";
/// With `install: helm` this pin takes the place of `argocd`, since the chart has its own numbers.
pub const ARGOCD_CHART: &str = "argocd-chart";
pub const CROSSPLANE: &str = "crossplane";

/// The newest patch of each series that an upgrade may stop at, oldest first.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Releases(Vec<Version>);

static BY_PIN: LazyLock<BTreeMap<String, Releases>> =
    LazyLock::new(|| yaml::read_built_in(include_str!("../../templates/catalog/releases.yaml")));

/// The releases of a pin that belongs to no component. An unknown pin has none.
pub fn of(pin: &str) -> Releases {
    BY_PIN.get(pin).cloned().unwrap_or_default()
}

/// The functions whose releases are known, without `function-`.
pub fn functions() -> impl Iterator<Item = &'static str> {
    BY_PIN.keys().filter_map(|pin| pin.strip_prefix("function-"))
}

impl Releases {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Version> {
        self.0.iter().cloned()
    }

    pub fn oldest(&self) -> Option<Version> {
        self.iter().next()
    }

    pub fn newest(&self) -> Option<Version> {
        self.iter().next_back()
    }

    /// What a person means by `typed`: the project's own use of `v`, and for `1.20` or `1.x` the
    /// newest such release. Anything else stays as it is.
    pub fn complete(&self, typed: &Version) -> Version {
        let bare = typed.as_str().trim_start_matches(['v', 'V']);
        if Version::new(bare).exact().is_some() {
            return match self.0.first() {
                Some(first) if first.as_str().starts_with('v') => Version::new(format!("v{bare}")),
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

impl<'de> Deserialize<'de> for Releases {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let listed = Vec::<VersionText>::deserialize(deserializer)?;
        let versions: Vec<Version> = listed.iter().map(VersionText::version).collect();
        let starts_exact = versions.first().is_some_and(|first| first.exact().is_some());
        if starts_exact && versions.is_sorted_by(|earlier, later| later.is_above(earlier)) {
            return Ok(Self(versions));
        }
        let error = Error::input("releases have to be exact versions, oldest first");
        Err(yaml::refusal(error.hint("write them as in `[1.9.4, 2.0.1]`")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loose_spellings_are_completed() {
        for (releases, typed, completed) in [
            ("[v2.12.13, v3.4.19]", "3.4.3", "v3.4.3"),
            ("[v2.12.13, v3.4.19]", "v2.12", "v2.12.13"),
            ("[1.19.3, 1.20.11]", "v1.20.1", "1.20.1"),
            ("[1.19.3, 1.20.11]", "1.x", "1.20.11"),
            ("[1.19.3, 1.20.11]", "1.2", "1.2"),
        ] {
            let releases: Releases = yaml::read_built_in(releases);
            assert_eq!(releases.complete(&Version::new(typed)).as_str(), completed);
        }
        assert_eq!(of("unknown").complete(&Version::new("v6.9.0")).as_str(), "v6.9.0");
    }
}
