//! The spec's `layout`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Spec;
use crate::error::{Error, Result};
use crate::names::{DnsName, RelativePath};
use crate::text;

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

/// The parts that every platform may have.
const PARTS: [&str; 17] = [
    "root",
    "admission-policies",
    "argocd",
    "argocd-cm",
    "argocd-expose",
    "crossplane",
    "crossplane-bootstrap",
    "crossplane-helm-secret",
    "environment-configs",
    "expose-bootstrap",
    "functions",
    "secret-store",
    "apps",
    "renovate",
    "cert-manager",
    "external-secrets",
    "traefik",
];

/// How the names of the parts of clouds, functions, environments and APIs start.
const PREFIXES: [&str; 7] =
    ["project-", "provider-", "providers-", "function-", "infrastructure-", "developers-", "api-"];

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
        let is_known = PARTS.contains(&&**part)
            || PREFIXES.iter().any(|prefix| part.starts_with(prefix))
            || spec.app_of_part(part).is_some();
        if !is_known {
            let hint =
                text::suggest(part, PARTS.into_iter().chain(spec.apps.keys().map(|name| &**name)));
            return Err(at("")(Error::input(format!("unknown key `{part}`")).hint(hint)));
        }
    }
    Ok(())
}

impl Spec {
    /// The app that a part of the layout belongs to, and the environment if it is about one.
    pub fn app_of_part<'p>(&self, part: &'p str) -> Option<(&'p str, Option<&'p str>)> {
        let mut splits =
            part.match_indices('-').map(|(dash, _)| (&part[..dash], &part[dash + 1..]));
        let is_instance = |(app, environment): &(&str, &str)| {
            self.apps.contains_key(*app) && self.environments.contains_key(*environment)
        };
        let instance =
            || splits.find(is_instance).map(|(app, environment)| (app, Some(environment)));
        self.apps.contains_key(part).then_some((part, None)).or_else(instance)
    }
}
