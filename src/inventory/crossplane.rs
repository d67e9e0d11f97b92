//! What Crossplane's objects are, and what each needs of the others.

use std::collections::BTreeMap;

use super::facts::FACTS;
use super::{FileNode, Object, Scope};
use crate::catalog::Cloud;

pub const PACKAGE_GROUP: &str = "pkg.crossplane.io";
pub const API_GROUP: &str = "apiextensions.crossplane.io";
pub const XRD: &str = "CompositeResourceDefinition";
/// The charts that install Crossplane itself.
pub const CHARTS: &[&str] = &["crossplane", "universal-crossplane"];

/// A package reference such as `xpkg.crossplane.io/crossplane-contrib/provider-aws-s3:v2.6.0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Package<'a> {
    /// The host and the organisation, as far as they are written.
    pub registry: &'a str,
    pub name: &'a str,
    pub tag: Option<&'a str>,
    pub digest: Option<&'a str>,
}

impl<'a> Package<'a> {
    pub fn parse(reference: &'a str) -> Self {
        let split = |text: &'a str, mark| match text.split_once(mark) {
            Some((before, after)) => (before, Some(after)),
            None => (text, None),
        };
        let (reference, digest) = split(reference, '@');
        let (registry, last) = reference.rsplit_once('/').unwrap_or(("", reference));
        let (name, tag) = split(last, ':');
        Self { registry, name, tag, digest }
    }

    pub fn has_host(&self) -> bool {
        self.registry.split('/').next().is_some_and(|first| first.contains(['.', ':']))
    }

    /// The cloud of a family's package, and the service unless it is the family's own.
    pub fn family(&self) -> Option<(&'a str, Option<&'a str>)> {
        match self.name.strip_prefix("provider-")?.split_once('-')? {
            ("family", cloud) => Some((cloud, None)),
            (cloud, service) if Cloud::named(cloud).is_some_and(Cloud::is_family) => {
                Some((cloud, Some(service)))
            }
            _ => None,
        }
    }

    /// Whether installing it brings the kinds of `group`. A member brings its family along.
    pub fn serves(&self, group: &ProviderGroup) -> bool {
        match self.family() {
            _ if self.is_rival_of(group) => false,
            Some((cloud, service)) => {
                cloud == group.provider && (group.service.is_none() || service == group.service)
            }
            None => {
                let provider = group.cloud().map_or(group.provider, |cloud| cloud.name());
                let name = self.name.replace('-', "");
                name.ends_with(&provider.replace('-', ""))
                    || self.name.split('-').any(|word| word == provider)
            }
        }
    }

    /// The big clouds each have two providers: Upbound's, whose groups end in `upbound.io`, and an
    /// older one. Their monolithic packages differ only in the organisation.
    fn is_rival_of(&self, group: &ProviderGroup) -> bool {
        let is_upbounds = match self.registry.rsplit('/').next() {
            _ if self.family().is_some() => true,
            Some("upbound") => true,
            Some("crossplane" | "crossplane-contrib") if !self.name.contains("upjet") => false,
            _ => return false,
        };
        group.cloud().is_some_and(Cloud::is_family)
            && is_upbounds != group.config_group.ends_with(".upbound.io")
    }
}

/// An API group of a provider, such as `s3.aws.m.upbound.io`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProviderGroup<'a> {
    pub provider: &'a str,
    pub service: Option<&'a str>,
    pub is_namespaced: bool,
    /// The group of the ProviderConfigs that its resources can see.
    pub config_group: &'a str,
}

impl<'a> ProviderGroup<'a> {
    pub fn parse(group: &'a str) -> Option<Self> {
        let front = group.strip_suffix(".upbound.io").or(group.strip_suffix(".crossplane.io"))?;
        let (front, is_namespaced) = front.strip_suffix(".m").map_or((front, false), |f| (f, true));
        let front = front.strip_suffix(".jet").unwrap_or(front);
        let (service, provider) = match front.rsplit_once('.') {
            Some((service, provider)) => (Some(service), provider),
            None => (None, front),
        };
        let config_group = &group[front.len() - provider.len()..];
        let group = Self { provider, service, is_namespaced, config_group };
        (!FACTS.not_providers.has(provider)).then_some(group)
    }

    pub fn cloud(&self) -> Option<Cloud> {
        Cloud::of_group_label(self.provider)
    }

    /// The usual name of the package that serves it.
    pub fn package_name(&self) -> String {
        // A cloud's groups under `crossplane.io` are those of its monolithic provider.
        let cloud =
            self.cloud().filter(|it| !it.is_family() || self.config_group.contains("upbound"));
        match (cloud, self.service) {
            (Some(cloud), Some(service)) if cloud.is_family() => cloud.service_package(service),
            (Some(cloud), _) => cloud.main_package(),
            (None, _) => format!("provider-{}", self.provider),
        }
    }
}

/// The ProviderConfig that a managed resource asks for, by name or by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ConfigRef<'a> {
    pub group: &'a str,
    pub kind: &'a str,
    pub name: &'a str,
    /// Whether it has to be in the resource's own namespace.
    pub is_namespaced: bool,
}

impl<'a> Object<'a> {
    /// The package of a Provider, Function or Configuration.
    pub fn package(&self) -> Option<Package<'a>> {
        let reference = (self.group == PACKAGE_GROUP).then(|| self.root.text_at("spec.package"))?;
        reference.map(Package::parse)
    }

    pub fn provider_group(&self) -> Option<ProviderGroup<'a>> {
        ProviderGroup::parse(self.group)
    }

    pub fn is_provider_config(&self) -> bool {
        matches!(self.kind, "ProviderConfig" | "ClusterProviderConfig")
    }

    pub fn is_managed_resource(&self) -> bool {
        // Some packaged composites have a group that looks like a provider's.
        let has = |path| self.root.yaml.at(path).is_some();
        has("spec.forProvider")
            || self.provider_group().is_some()
                && !self.kind.contains("Config")
                && !has("spec.parameters")
    }

    pub fn config_ref(&self) -> Option<ConfigRef<'a>> {
        let group = self.provider_group().filter(|_| self.is_managed_resource())?;
        let kind = match self.root.text_at("spec.providerConfigRef.kind") {
            _ if !group.is_namespaced => "ProviderConfig",
            written => written.unwrap_or("ClusterProviderConfig"),
        };
        Some(ConfigRef {
            group: group.config_group,
            kind,
            name: self.root.text_at("spec.providerConfigRef.name").unwrap_or("default"),
            is_namespaced: group.is_namespaced && kind == "ProviderConfig",
        })
    }

    pub fn is_composition(&self) -> bool {
        self.is(API_GROUP, "Composition")
    }

    /// The group and kind that a Composition implements.
    pub fn composite_type(&self) -> Option<(&'a str, &'a str)> {
        let reference = self.root.at("spec.compositeTypeRef").filter(|_| self.is_composition())?;
        Object::read(self.id, reference).map(|target| (target.group, target.kind))
    }

    /// The resources that a Composition spells out. Those inside a template string are not seen.
    pub fn composed(&self) -> impl Iterator<Item = Object<'a>> + use<'a> {
        let id = self.id;
        self.composed_entries().filter_map(move |entry| Object::read(id, entry.at("base")?))
    }

    /// The entries of a Composition that each have a `name`, a `base` and `patches`.
    pub fn composed_entries(&self) -> impl Iterator<Item = FileNode<'a>> + use<'a> {
        let steps = self.root.items_at("spec.pipeline");
        let of_steps = steps.flat_map(|step| step.items_at("input.resources"));
        self.root.items_at("spec.resources").chain(of_steps)
    }

    /// Whether a Composition says anywhere what deleting its resources does in the cloud.
    pub fn sets_deletion_policy(&self) -> bool {
        let text = self.root.file.text.get(self.root.yaml.span.clone()).unwrap_or_default();
        ["managementPolicies", "deletionPolicy"].iter().any(|field| text.contains(field))
    }

    /// The Go templates that a Composition's steps contain.
    pub fn templates(&self) -> impl Iterator<Item = FileNode<'a>> + use<'a> {
        self.root.items_at("spec.pipeline").filter_map(|step| step.at("input.inline.template"))
    }

    /// The names of the Functions in a Composition's pipeline.
    pub fn function_refs(&self) -> impl Iterator<Item = FileNode<'a>> + use<'a> {
        self.root.items_at("spec.pipeline").filter_map(|step| step.at("functionRef.name"))
    }
}

/// A kind that an XRD defines: a composite or its claim.
#[derive(Clone, Copy, Debug)]
pub struct Api<'a> {
    pub definition: Object<'a>,
    pub group: &'a str,
    pub kind: &'a str,
    pub scope: Scope,
    pub is_claim: bool,
}

impl<'a> Api<'a> {
    /// The entry for a version in the XRD.
    pub fn version(&self, name: &str) -> Option<FileNode<'a>> {
        let mut versions = self.definition.root.items_at("spec.versions");
        versions.find(|entry| entry.text_at("name") == Some(name))
    }

    pub fn version_names(&self) -> impl Iterator<Item = &'a str> {
        self.definition.root.items_at("spec.versions").filter_map(|entry| entry.text_at("name"))
    }
}

/// By group, and then by kind.
pub struct Apis<'a>(BTreeMap<&'a str, BTreeMap<&'a str, Vec<Api<'a>>>>);

impl<'a> Apis<'a> {
    pub(super) fn among(objects: &[Object<'a>]) -> Self {
        let mut apis: BTreeMap<_, BTreeMap<_, Vec<_>>> = BTreeMap::new();
        for &definition in objects.iter().filter(|object| object.is(API_GROUP, XRD)) {
            let text = |path| definition.root.text_at(path);
            let default = if definition.version == "v1" { "LegacyCluster" } else { "Namespaced" };
            let scope = match text("spec.scope").unwrap_or(default) {
                "Namespaced" => Scope::Namespaced,
                _ => Scope::Cluster,
            };
            for (path, scope, is_claim) in [
                ("spec.names.kind", scope, false),
                ("spec.claimNames.kind", Scope::Namespaced, true),
            ] {
                if let Some((group, kind)) = text("spec.group").zip(text(path)) {
                    let api = Api { definition, group, kind, scope, is_claim };
                    apis.entry(group).or_default().entry(kind).or_default().push(api);
                }
            }
        }
        Self(apis)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Api<'a>> {
        self.0.values().flat_map(BTreeMap::values).flatten()
    }

    /// The definitions of a kind: one, unless the repository keeps variants side by side.
    pub fn defining(&self, group: &str, kind: &str) -> &[Api<'a>] {
        self.0.get(group).and_then(|kinds| kinds.get(kind)).map_or(&[], Vec::as_slice)
    }

    /// Whether `object` is a composite resource or a claim, if only of a packaged XRD.
    pub fn is_composite(&self, object: &Object) -> bool {
        let has = |path| object.root.at(path).is_some();
        !self.defining(object.group, object.kind).is_empty()
            || !object.is_managed_resource() && FACTS.composite_fields.iter().any(has)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_serves_its_own_groups_and_its_family() {
        let serves =
            |package, group| Package::parse(package).serves(&ProviderGroup::parse(group).unwrap());
        assert!(serves("host:5000/org/provider-aws-s3:v2", "s3.aws.m.upbound.io"));
        assert!(serves("org/provider-aws-s3@sha256:0", "aws.upbound.io"));
        assert!(serves("org/provider-aws:v0.47.0", "ec2.aws.crossplane.io"));
        assert!(serves("org/provider-terraform:v1", "tf.m.upbound.io"));
        assert!(serves("org/provider-equinix:v1", "metal.equinix.jet.crossplane.io"));
        assert!(!serves("org/provider-aws-s3:v2", "ec2.aws.upbound.io"));
        assert!(!serves("org/provider-family-aws:v2", "s3.aws.upbound.io"));
        assert!(!serves("org/provider-azuread:v1", "azure.upbound.io"));
    }
}
