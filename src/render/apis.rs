//! The platform's own APIs: a definition, a Composition and an example each.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::json;

use super::Platform;
use super::application::{Application, Directory, bootstrap_wave};
use super::output::Output;
use super::resources::digest;
use crate::catalog::releases::{GO_TEMPLATING, PATCH_AND_TRANSFORM};
use crate::catalog::{Cloud, Series};
use crate::error::Result;
use crate::names::ModuleSource;
use crate::pins::CROSSPLANE;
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
    if !spec.apis.is_empty() {
        environment_configs(platform, out)?;
    }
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
            "api": names.clone(),
            "cloud": api.cloud,
            "module": api.module.as_ref().map(ModuleSource::remote),
            "platform_name": spec.name.replace('.', "-"),
            "seed": digest(spec, &format!("{}.{}", names.plural, names.group)),
            "environment_version": environment_config_version(platform),
            "template_function": platform.function(GO_TEMPLATING).name,
            "group": platform.group(api.cloud),
            "reshaped_version": platform.reshaped_version(),
            "function": platform.function(PATCH_AND_TRANSFORM).name,
            "environment": spec.environments.keys().next(),
        });
        for file in ["definition.yaml", "composition.yaml", EXAMPLE] {
            out.seed(&place.inside(file), &format!("apis/{file}"), &context)?;
        }
    }
    Ok(())
}

/// What a Composition has to know of each environment. Unlike the Composition, these are kept current.
fn environment_configs(platform: &Platform, out: &mut Output) -> Result<()> {
    let place = platform.layout.environment_configs();
    platform.crossplane_application(&place, bootstrap_wave::CONFIGS).write(out)?;
    let clouds: BTreeSet<Cloud> = platform.spec.apis.values().map(|api| api.cloud).collect();
    for (name, environment) in &platform.spec.environments {
        let region =
            |&cloud| Some((cloud, platform.accounts.behind(cloud, name)?.account.region()?));
        let context = json!({
            "version": environment_config_version(platform),
            "environment": name,
            "protect": environment.protect,
            "regions": clouds.iter().filter_map(region).collect::<BTreeMap<_, _>>(),
        });
        out.file(&place.inside(&format!("{name}.yaml")), "environments/config.yaml", context)?;
    }
    Ok(())
}

fn environment_config_version(platform: &Platform) -> &'static str {
    const BETA_SINCE: Series = (1, 18);
    if platform.pins.of(CROSSPLANE).series() >= BETA_SINCE { "v1beta1" } else { "v1alpha1" }
}
