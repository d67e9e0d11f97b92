//! The spec's `layout`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Spec;
use crate::error::{Error, Result};
use crate::names::{DnsName, RelativePath};

/// In a part such as `provider-aws-*`, and in its name and file, this stands for any service.
pub const WILDCARD: char = '*';

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Placement {
    /// The object's name. A project that is named here is the user's own, and is not generated.
    pub name: Option<String>,
    /// The folder that an Application syncs. For the root, the folder of its children.
    pub path: Option<RelativePath>,
    /// The file that contains the object. Several parts may share one.
    pub file: Option<String>,
}

/// Whether each key names a part is for `platform/` to say, which knows the parts.
pub(super) fn validate(spec: &Spec) -> Result<()> {
    for (part, placement) in &spec.layout {
        let at =
            |key: &'static str| move |error: Error| error.at_key(format!("layout.{part}{key}"));
        let sample = |text: &str| {
            if part.ends_with(WILDCARD) { text.replace(WILDCARD, "x") } else { text.to_owned() }
        };

        placement
            .name
            .iter()
            .try_for_each(|name| sample(name).parse::<DnsName>().map(drop))
            .map_err(at(".name"))?;
        placement
            .file
            .iter()
            .try_for_each(|file| sample(file).parse::<RelativePath>().map(drop))
            .map_err(at(".file"))?;
    }
    Ok(())
}

impl Spec {
    /// Whether an app's Application has this name, in any environment.
    pub fn has_app_named(&self, name: &str) -> bool {
        let is_instance = |(dash, _)| {
            self.apps.contains_key(&name[..dash])
                && self.environments.contains_key(&name[dash + 1..])
        };
        self.apps.contains_key(name) || name.match_indices('-').any(is_instance)
    }
}
