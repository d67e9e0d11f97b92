//! The platform's own APIs: a definition, a Composition and an example each.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::json;

use super::Platform;
use super::application::{Application, Directory, bootstrap_wave};
use super::output::Output;
use crate::catalog::releases::PATCH_AND_TRANSFORM;
use crate::error::Result;
use crate::spec::{Api, Spec};

const EXAMPLE: &str = "example.yaml";

/// What people write: the composite itself on Crossplane 2, its claim with cluster scope.
#[derive(Clone, Serialize)]
pub struct Names<'s> {
    pub group: &'s str,
    pub kind: String,
    pub plural: String,
}

impl<'s> Names<'s> {
    pub fn of(name: &str, api: &'s Api) -> Self {
        let capitalised = |word: &str| {
            word.get(..1).unwrap_or_default().to_uppercase() + word.get(1..).unwrap_or_default()
        };
        Self {
            group: &api.group,
            kind: name.split('-').map(capitalised).collect(),
            plural: plural(&name.replace('-', "")),
        }
    }

    fn behind_claim(&self) -> Self {
        Self {
            group: self.group,
            kind: format!("X{}", self.kind),
            plural: format!("x{}", self.plural),
        }
    }
}

fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'i', 'o', 'u']) => format!("{stem}ies"),
        _ if ["s", "x", "z", "ch", "sh"].iter().any(|ending| noun.ends_with(ending)) => {
            format!("{noun}es")
        }
        _ => format!("{noun}s"),
    }
}

pub fn groups(spec: &Spec) -> BTreeSet<&str> {
    spec.apis.values().map(|api| &*api.group).collect()
}

pub fn render(platform: &Platform, out: &mut Output) -> Result<()> {
    let spec = platform.spec;
    for (name, api) in &spec.apis {
        let place = platform.layout.api(name);
        Application {
            directory: Some(Directory { exclude: Some(EXAMPLE), ..Directory::default() }),
            ..platform.crossplane_application(&place, bootstrap_wave::APIS)
        }
        .write(out)?;
        let names = Names::of(name, api);
        out.claim("API", &format!("{}.{}", names.plural, names.group))?;
        let context = json!({
            "composite": if spec.crossplane.is_namespaced() { names.clone() } else { names.behind_claim() },
            "api": names,
            "cloud": api.cloud,
            "module": api.module,
            "group": platform.group(api.cloud),
            "reshaped_version": platform.reshaped_version(),
            "region": spec.clouds.region(api.cloud),
            "function": platform.function(PATCH_AND_TRANSFORM).name,
            "environment": spec.environments.keys().next(),
        });
        for file in ["definition.yaml", "composition.yaml", EXAMPLE] {
            out.seed(&place.inside(file), &format!("apis/{file}"), &context)?;
        }
    }
    Ok(())
}
