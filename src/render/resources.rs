//! A first manifest for a cloud resource, in the repository's scope and the environment's account.

use serde_json::json;

use super::Pinned;
use super::output::Output;
use crate::catalog::Arguments;
use crate::catalog::argocd::HOOK_FINALIZER_SINCE;
use crate::catalog::kinds::{CloudName, ResourceKind};
use crate::error::Result;
use crate::names::{DnsName, Label};
use crate::platform::{Layout, PartId};
use crate::repo::blob_id;
use crate::spec::Spec;
use crate::url::repository_identity;
use crate::yaml;

#[derive(Clone, Debug)]
pub struct Resource {
    /// Its name in the catalog.
    pub kind: Label,
    pub name: Label,
    pub environment: Label,
    pub arguments: Arguments,
    pub connection_secret: Option<DnsName>,
}

/// With `examples: true`, each resource that offers an example and whose provider is there.
pub(super) fn examples(platform: &Pinned, out: &mut Output) -> Result<()> {
    let spec = platform.spec;
    let Some(environment) = spec.environments.keys().next().filter(|_| spec.examples) else {
        return Ok(());
    };
    for kind in platform.catalog.resources.iter() {
        let ResourceKind { cloud, service, example, .. } = &kind.facts;
        let has_provider = spec.clouds.get(*cloud).is_some_and(|account| {
            service.as_deref().is_none_or(|service| account.services().contains(&service))
        });
        if let Some(arguments) = example.clone().filter(|_| has_provider) {
            let resource = Resource::new(&kind.name, &Label::fixed("example"), environment);
            Resource { arguments, ..resource }.render(platform, out)?;
        }
    }
    Ok(())
}

impl Resource {
    pub fn new(kind: &Label, name: &Label, environment: &Label) -> Self {
        let [kind, name, environment] = [kind, name, environment].map(Label::clone);
        Self { kind, name, environment, arguments: Arguments::new(), connection_secret: None }
    }

    pub(super) fn render(&self, platform: &Pinned, out: &mut Output) -> Result<()> {
        let (spec, environment) = (platform.spec, &*self.environment);
        let component = platform.catalog.resources.get(&self.kind)?;
        let cloud = component.facts.cloud;
        let config = platform.accounts.config_for(cloud, environment);
        // Without namespaces, the environment has to be in the name.
        let object_name = |name: &str| match platform.is_namespaced() {
            true => name.to_owned(),
            false => format!("{environment}-{name}"),
        };
        let mut parameters = component.values(&self.arguments, &self.kind)?;
        for (name, value) in &mut parameters {
            if component.parameter(name)?.references.is_some() {
                *value = object_name(value.as_str().unwrap_or(&self.name)).into();
            }
        }
        let context = json!({
            "name": object_name(&self.name),
            "external_name": self.cloud_name(spec, &component.facts.cloud_name),
            "environment": environment,
            "group": platform.group(cloud),
            "region": platform.accounts.behind(cloud, config).and_then(|it| it.account.region()),
            "config": platform.layout.place(PartId::ProviderConfig(cloud, config)).name,
            "protect": spec.environments.get(environment).is_some_and(|it| it.protect),
            "connection_secret": self.connection_secret,
            "parameters": parameters,
        });
        let mut text =
            out.component(component, context)?.remove(ResourceKind::MANIFEST).unwrap_or_default();
        if comes_with_its_provider(platform, &component.facts) {
            text = format!("{}\n---\n{}", text.trim_end(), self.wait_for_kind(&text, out)?);
        }
        out.add_write_once(&self.path(platform.layout), &text)
    }

    pub fn path(&self, layout: Layout) -> String {
        let folder = layout.place(PartId::Infrastructure(&self.environment));
        folder.inside(&format!("{}-{}.yaml", self.kind, self.name))
    }

    /// A hook that blocks the sync until the kind of `manifest` exists.
    fn wait_for_kind(&self, manifest: &str, out: &Output) -> Result<String> {
        let documents = yaml::parse(manifest).unwrap_or_default();
        let field = |name| documents.first().and_then(|resource| resource.text_at(name));
        let context = json!({
            "name": format!("wait-for-{}-{}", self.kind, self.name),
            "environment": self.environment,
            "api_version": field("apiVersion"),
            "kind": field("kind"),
        });
        out.text("infrastructure/wait-for-kind.yaml", context)
    }

    fn cloud_name(&self, spec: &Spec, rule: &CloudName) -> String {
        let name = (rule.format.replace("{platform}", &spec.name.replace('.', "-")))
            .replace("{environment}", &self.environment)
            .replace("{name}", &self.name);
        let limit = usize::from(rule.max_length);
        if !rule.is_global && name.len() <= limit {
            return name;
        }
        let suffix = format!("-{}", digest(spec, &name));
        let start = &name[..name.floor_char_boundary(limit.saturating_sub(suffix.len()))];
        format!("{}{suffix}", start.trim_end_matches('-'))
    }
}

/// Sync waves order only an Application's first sync. After that, the resource's Application and
/// the provider's take the same commit at the same time.
fn comes_with_its_provider(platform: &Pinned, kind: &ResourceKind) -> bool {
    let (cloud, service) = (kind.cloud, kind.service.as_deref());
    let package = service.map_or_else(|| cloud.main_package(), |it| cloud.service_package(it));
    platform.pins.adds_package(&package) && platform.pins.argocd_series() >= HOOK_FINALIZER_SINCE
}

/// Six hexadecimal digits that tell `name` in this repository from the same name in any other.
pub(super) fn digest(spec: &Spec, name: &str) -> String {
    let seed = format!("{} {name}", repository_identity(spec.repo.url.as_str()));
    format!("{:.6}", blob_id(seed.as_bytes()).to_string())
}
