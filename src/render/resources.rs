//! A first manifest for a cloud resource, in the repository's scope and the environment's account.

use std::fmt;

use heck::ToKebabCase;
use serde_json::json;

use super::Pinned;
use super::output::Output;
use crate::catalog::argocd::HOOK_FINALIZER_SINCE;
use crate::catalog::kinds::{CloudName, ResourceKind};
use crate::catalog::{Arguments, Cloud};
use crate::error::{Error, Result};
use crate::names::{DnsName, Label};
use crate::platform::accounts::DEFAULT;
use crate::platform::{Layout, PartId};
use crate::repo::blob_id;
use crate::resource::{EXTERNAL_NAME, FOR_PROVIDER, Field, Provider, ProviderKind};
use crate::schema::Kind;
use crate::spec::Spec;
use crate::url::repository_identity;
use crate::yaml::{self, Route};

#[derive(Clone)]
pub struct Resource {
    pub blueprint: Blueprint,
    pub name: Label,
    pub environment: Label,
    /// For a resource of the catalog.
    pub arguments: Arguments,
    pub connection_secret: Option<DnsName>,
    /// They are set after all that the platform knows.
    pub fields: Vec<Field>,
}

/// What a manifest is made from.
#[derive(Clone)]
pub enum Blueprint {
    /// A resource of the catalog, by its name.
    Catalog(Label),
    Provider(ProviderKind),
    /// A composite resource or a claim.
    Api(Kind),
}

impl fmt::Display for Blueprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Catalog(name) => f.write_str(name),
            Self::Provider(kind) => write!(f, "{kind}"),
            Self::Api(kind) => f.write_str(&kind.name.to_kebab_case()),
        }
    }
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
            let resource = Resource::new(
                Blueprint::Catalog(kind.name.clone()),
                &Label::fixed("example"),
                environment,
            );
            Resource { arguments, ..resource }.render(platform, out)?;
        }
    }
    Ok(())
}

impl Resource {
    pub fn new(blueprint: Blueprint, name: &Label, environment: &Label) -> Self {
        Self {
            blueprint,
            name: name.clone(),
            environment: environment.clone(),
            arguments: Arguments::new(),
            connection_secret: None,
            fields: Vec::new(),
        }
    }

    pub(super) fn render(&self, platform: &Pinned, out: &mut Output) -> Result<()> {
        let mut text = match &self.blueprint {
            Blueprint::Catalog(name) => self.of_catalog(name, platform, out)?,
            Blueprint::Provider(kind) => self.of_provider(*kind, platform, out)?,
            Blueprint::Api(kind) => self.of_api(kind, out)?,
        };
        text = with_fields(text, &self.fields)?;
        if self.comes_with_its_provider(platform)? {
            text = format!("{}\n---\n{}", text.trim_end(), self.wait_for_kind(&text, out)?);
        }
        out.add_write_once(&self.path(platform.layout), &text)
    }

    /// The name of an object in its environment. Without namespaces, that has to be in the name.
    pub fn object_name(&self, name: &str, is_namespaced: bool) -> String {
        if is_namespaced { name.to_owned() } else { format!("{}-{name}", self.environment) }
    }

    fn of_catalog(&self, kind: &str, platform: &Pinned, out: &Output) -> Result<String> {
        let component = platform.catalog.resources.get(kind)?;
        let cloud = component.facts.cloud;
        let object_name = |name: &str| self.object_name(name, platform.is_namespaced());
        let mut parameters = component.values(&self.arguments, kind)?;
        for (name, value) in &mut parameters {
            if component.parameter(name)?.references.is_some() {
                *value = object_name(value.as_str().unwrap_or(&self.name)).into();
            }
        }
        let context = json!({
            "name": object_name(&self.name),
            "external_name": self.cloud_name(platform.spec, &component.facts.cloud_name),
            "environment": self.environment,
            "group": platform.group(cloud),
            "region": self.region(cloud, platform),
            "config": self.config(cloud, platform),
            "protect": self.is_protected(platform.spec),
            "connection_secret": self.connection_secret,
            "parameters": parameters,
        });
        Ok(out.component(component, context)?.remove(ResourceKind::MANIFEST).unwrap_or_default())
    }

    fn of_provider(&self, kind: ProviderKind, platform: &Pinned, out: &Output) -> Result<String> {
        let is_namespaced = platform.is_namespaced();
        let served = kind.at(platform.pins.of_package(&kind.package()), is_namespaced)?.kind;
        let (schema, mut fields) = (&served.schema, Vec::new());
        let (config, region) = match kind.provider {
            Provider::Cloud(cloud) => (self.config(cloud, platform), self.region(cloud, platform)),
            Provider::Other(_) => (DEFAULT.to_owned(), None),
        };
        let setting = |name: &str| Route::dotted(FOR_PROVIDER).key(name);
        let regions = kind.region_fields(schema).into_iter();
        fields.extend(regions.filter_map(|name| Some(Field::new(setting(name), region?))));

        // Left to itself, the object's name would be the same cloud resource in every environment.
        let naming = kind.naming();
        let mut cloud_name = self.cloud_name(platform.spec, &naming.name);
        cloud_name.retain(|letter| letter != '-' || !naming.drops_hyphens);
        if kind.is_named_by_object() {
            let route = Route::dotted("metadata.annotations").key(EXTERNAL_NAME);
            fields.push(Field::new(route, cloud_name));
        } else if kind.has_optional_name(schema) {
            fields.push(Field::new(setting("name"), cloud_name));
        }
        fields.extend(self.connection_field(&served)?);

        let has_settings = schema.at(FOR_PROVIDER).is_some();
        let context = json!({
            "api_version": served.type_name().api_version(),
            "kind": served.name,
            "name": self.object_name(&self.name, is_namespaced),
            "environment": self.environment,
            "has_settings": has_settings,
            "config": config,
            // A kind without settings only observes, and has no policies.
            "protect": has_settings && self.is_protected(platform.spec),
        });
        with_fields(out.text("infrastructure/managed-resource.yaml", context)?, &fields)
    }

    /// Its Composition takes the account, the region and the protection from the environment.
    fn of_api(&self, kind: &Kind, out: &Output) -> Result<String> {
        let context = json!({
            "api_version": kind.type_name().api_version(),
            "kind": kind.name,
            "name": self.object_name(&self.name, kind.is_namespaced),
            "environment": self.environment,
            "has_namespace": kind.is_namespaced,
        });
        let text = out.text("infrastructure/composite.yaml", context)?;
        with_fields(text, self.connection_field(kind)?.as_slice())
    }

    fn connection_field(&self, kind: &Kind) -> Result<Option<Field>> {
        const PATH: &str = "spec.writeConnectionSecretToRef";
        let Some(name) = &self.connection_secret else { return Ok(None) };
        if kind.schema.at(PATH).is_none() {
            return Err(Error::input(format!("{} writes no connection Secret", self.blueprint))
                .at_flag("--connection-secret")
                .hint("leave the flag out"));
        }
        let secret = match kind.is_namespaced {
            true => json!({"name": name}),
            false => json!({"name": name, "namespace": self.environment}),
        };
        Ok(Some(Field::new(Route::dotted(PATH), secret)))
    }

    fn config(&self, cloud: Cloud, platform: &Pinned) -> String {
        let config = platform.accounts.config_for(cloud, &self.environment);
        platform.layout.place(PartId::ProviderConfig(cloud, config)).name
    }

    fn region<'p>(&self, cloud: Cloud, platform: &'p Pinned) -> Option<&'p str> {
        let config = platform.accounts.config_for(cloud, &self.environment);
        platform.accounts.behind(cloud, config)?.account.region()
    }

    fn is_protected(&self, spec: &Spec) -> bool {
        spec.environments.get(&*self.environment).is_some_and(|it| it.protect)
    }

    pub fn path(&self, layout: Layout) -> String {
        let folder = layout.place(PartId::Infrastructure(&self.environment));
        folder.inside(&format!("{}.yaml", self.file_stem()))
    }

    /// Such as `aws-sqs-queue-jobs`.
    fn file_stem(&self) -> String {
        let kind = match &self.blueprint {
            Blueprint::Catalog(name) => name.to_string(),
            other => other.to_string().to_kebab_case(),
        };
        format!("{kind}-{}", self.name)
    }

    /// Sync waves order only an Application's first sync. After that, the resource's Application and
    /// the provider's take the same commit at the same time.
    fn comes_with_its_provider(&self, platform: &Pinned) -> Result<bool> {
        let package = match &self.blueprint {
            Blueprint::Catalog(name) => {
                let ResourceKind { cloud, service, .. } =
                    &platform.catalog.resources.get(name)?.facts;
                service
                    .as_ref()
                    .map_or_else(|| cloud.main_package(), |it| cloud.service_package(it))
            }
            Blueprint::Provider(kind) => kind.package(),
            Blueprint::Api(_) => return Ok(false),
        };
        let pins = platform.pins;
        Ok(pins.adds_package(&package) && pins.argocd_series() >= HOOK_FINALIZER_SINCE)
    }

    /// A hook that blocks the sync until the kind of `manifest` exists.
    fn wait_for_kind(&self, manifest: &str, out: &Output) -> Result<String> {
        let documents = yaml::parse(manifest).unwrap_or_default();
        let field = |name| documents.first().and_then(|resource| resource.text_at(name));
        let context = json!({
            "name": format!("wait-for-{}", self.file_stem()),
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

fn with_fields(text: String, fields: &[Field]) -> Result<String> {
    fields.iter().try_fold(text, |text, field| field.apply(&text))
}

/// Six hexadecimal digits that tell `name` in this repository from the same name in any other.
pub(super) fn digest(spec: &Spec, name: &str) -> String {
    let seed = format!("{} {name}", repository_identity(spec.repo.url.as_str()));
    format!("{:.6}", blob_id(seed.as_bytes()).to_string())
}
