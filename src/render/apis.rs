//! The platform's own APIs: a definition, a Composition and an example each.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::json;

use super::Pinned;
use super::application::{Application, Directory};
use super::output::Output;
use super::resources::digest;
use crate::catalog::{Cloud, Series};
use crate::error::Result;
use crate::pins::CROSSPLANE;
use crate::platform::{Package, Part, PartId};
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

pub fn render(platform: &Pinned, part: &Part, name: &str, out: &mut Output) -> Result<()> {
    let (spec, instance) = (platform.spec, &platform.selection.apis[name]);
    let (api, facts) = (&spec.apis[name], &instance.component.facts);
    Application {
        directory: Some(Directory { exclude: Some(EXAMPLE), ..Directory::default() }),
        ..platform.crossplane_application(part)
    }
    .write(out)?;
    let names = Names::of(name, api);
    let full_name = format!("{}.{}", names.plural, names.group);
    out.claim("API", &full_name)?;
    let object_name =
        |function| platform.layout.place(PartId::Package(Package::Function(function))).name;
    let context = json!({
        "composite": if platform.is_namespaced() { names.clone() } else { names.behind_claim() },
        "api": names,
        "cloud": api.cloud,
        "group": platform.group(api.cloud),
        "parameters": instance.parameters,
        "digest": digest(spec, &full_name),
        "functions": BTreeMap::from_iter(facts.functions.iter().map(|it| (it, object_name(it)))),
        "environment": spec.environments.keys().next(),
        "environment_version": environment_config_version(platform),
    });
    let write = if facts.write_once { Output::add_write_once } else { Output::add };
    let files = out.component(instance.component, context)?;
    files.iter().try_for_each(|(file, text)| write(out, &part.place.inside(file), text))
}

/// What a Composition has to know of each environment. A write-once Composition stays current by these.
pub fn environment_configs(platform: &Pinned, part: &Part, out: &mut Output) -> Result<()> {
    platform.crossplane_application(part).write(out)?;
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
        out.file(&part.place.inside(&format!("{name}.yaml")), "environments/config.yaml", context)?;
    }
    Ok(())
}

fn environment_config_version(platform: &Pinned) -> &'static str {
    const BETA_SINCE: Series = (1, 18);
    if platform.pins.of(CROSSPLANE).series() >= BETA_SINCE { "v1beta1" } else { "v1alpha1" }
}
