//! What every part of the render works from.

use std::ops::Deref;

use crate::catalog::Cloud;
use crate::pins::Pins;
use crate::platform::Platform;

/// A platform whose versions have been chosen.
pub struct Pinned<'s> {
    platform: &'s Platform<'s>,
    pub pins: &'s Pins,
}

impl<'s> Deref for Pinned<'s> {
    type Target = Platform<'s>;

    fn deref(&self) -> &Self::Target {
        self.platform
    }
}

impl<'s> Pinned<'s> {
    pub fn new(platform: &'s Platform<'s>, pins: &'s Pins) -> Self {
        Self { platform, pins }
    }

    pub fn is_namespaced(&self) -> bool {
        self.spec.crossplane.is_namespaced()
    }

    /// The API group of a cloud's configs, in the repository's scope.
    pub fn group(&self, cloud: Cloud) -> String {
        cloud.group(self.is_namespaced())
    }

    pub fn config_kind(&self) -> &'static str {
        if self.is_namespaced() { "ClusterProviderConfig" } else { "ProviderConfig" }
    }
}
