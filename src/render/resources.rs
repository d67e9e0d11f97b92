//! A first manifest for a cloud resource, in the repository's scope and the environment's account.

use std::net::Ipv4Addr;

use clap::ValueEnum;
use ipnet::Ipv4Net;
use serde::Serialize;
use serde_json::json;

use super::Platform;
use super::output::Output;
use crate::catalog::Cloud;
use crate::catalog::argocd::HOOK_FINALIZER_SINCE;
use crate::error::Result;
use crate::inventory::repository_identity;
use crate::names::{DnsName, Label, ModuleSource};
use crate::repo::blob_id;
use crate::spec::layout::Layout;
use crate::spec::{Spec, spelling};
use crate::yaml;

const EXAMPLE_RANGE: Ipv4Net = Ipv4Net::new_assert(Ipv4Addr::new(10, 0, 0, 0), 16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum ResourceKind {
    /// A private S3 bucket
    AwsBucket,
    /// A VPC
    AwsVpc,
    /// A resource group
    AzureResourceGroup,
    /// A virtual network
    AzureNetwork,
    /// A private Cloud Storage bucket
    GcpBucket,
    /// A Terraform module written in the manifest
    TerraformInline,
    /// A Terraform module from --module
    TerraformRemote,
}

impl ResourceKind {
    /// The cloud and the service whose provider it needs.
    pub fn provider(self) -> (Cloud, Option<&'static str>) {
        match self {
            Self::AwsBucket => (Cloud::Aws, Some("s3")),
            Self::AwsVpc => (Cloud::Aws, Some("ec2")),
            Self::AzureResourceGroup => (Cloud::Azure, None),
            Self::AzureNetwork => (Cloud::Azure, Some("network")),
            Self::GcpBucket => (Cloud::Gcp, Some("storage")),
            Self::TerraformInline | Self::TerraformRemote => (Cloud::Terraform, None),
        }
    }

    pub fn is_network(self) -> bool {
        matches!(self, Self::AwsVpc | Self::AzureNetwork)
    }

    pub const EXAMPLES: [Self; 5] = [
        Self::AwsBucket,
        Self::AzureResourceGroup,
        Self::AzureNetwork,
        Self::GcpBucket,
        Self::TerraformInline,
    ];
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub kind: ResourceKind,
    pub name: Label,
    pub environment: Label,
    pub module: Option<ModuleSource>,
    pub connection_secret: Option<DnsName>,
    /// The resource group that a network lies in. Absent: the one of its own name.
    pub resource_group: Option<Label>,
    /// A network's addresses. Absent: those of the example.
    pub cidr: Option<Ipv4Net>,
}

pub(super) fn examples(spec: &Spec) -> Vec<Resource> {
    let Some(environment) = spec.environments.keys().next().filter(|_| spec.examples) else {
        return Vec::new();
    };
    let has_provider = |kind: &ResourceKind| {
        let (cloud, service) = kind.provider();
        spec.clouds.get(cloud).is_some_and(|account| {
            service.is_none_or(|service| account.services().contains(&service))
        })
    };
    let example = |kind| Resource::new(kind, Label::fixed("example"), environment.clone());
    ResourceKind::EXAMPLES.into_iter().filter(has_provider).map(example).collect()
}

impl Resource {
    pub fn new(kind: ResourceKind, name: Label, environment: Label) -> Self {
        Self {
            kind,
            name,
            environment,
            module: None,
            connection_secret: None,
            resource_group: None,
            cidr: None,
        }
    }

    pub(super) fn render(&self, platform: &Platform, out: &mut Output) -> Result<()> {
        let (spec, environment) = (platform.spec, &*self.environment);
        let (cloud, _) = self.kind.provider();
        let config = platform.accounts.config_for(cloud, environment);
        // Without namespaces, the environment has to be in the name.
        let object_name = |name: &Label| {
            if spec.crossplane.is_namespaced() {
                name.to_string()
            } else {
                format!("{environment}-{name}")
            }
        };
        let region =
            platform.accounts.behind(cloud, config).and_then(|owned| owned.account.region());
        let context = json!({
            "name": object_name(&self.name),
            "external_name": self.external_name(spec),
            "environment": environment,
            "group": platform.group(cloud),
            "reshaped_version": platform.reshaped_version(),
            "region": region,
            "config": platform.layout.provider_config(cloud, config).name,
            "protect": spec.environments.get(environment).is_some_and(|environment| environment.protect),
            "connection_secret": self.connection_secret,
            "resource_group": object_name(self.resource_group.as_ref().unwrap_or(&self.name)),
            "module": self.module.as_ref().map(ModuleSource::remote),
            "cidr": self.cidr.unwrap_or(EXAMPLE_RANGE),
        });
        let mut text =
            out.text(&format!("infrastructure/{}.yaml", spelling(&self.kind)), context)?;
        if self.comes_with_its_provider(platform) {
            text = format!("{text}---\n{}", self.wait_for_kind(&text, out)?);
        }
        out.seed_text(&self.path(platform.layout), &text)
    }

    pub fn path(&self, layout: Layout) -> String {
        let file = format!("{}-{}.yaml", spelling(&self.kind), self.name);
        layout.infrastructure(&self.environment).inside(&file)
    }

    /// Sync waves order only an Application's first sync. After that, the resource's Application and
    /// the provider's take the same commit at the same time.
    fn comes_with_its_provider(&self, platform: &Platform) -> bool {
        let (cloud, service) = self.kind.provider();
        let package = service.map_or_else(|| cloud.main_package(), |it| cloud.service_package(it));
        platform.pins.adds_package(&package)
            && platform.pins.argocd_series() >= HOOK_FINALIZER_SINCE
    }

    /// A hook that holds the sync back until the kind of `manifest` exists.
    fn wait_for_kind(&self, manifest: &str, out: &Output) -> Result<String> {
        let documents = yaml::parse(manifest).unwrap_or_default();
        let field = |name| documents.first().and_then(|resource| resource.text_at(name));
        let context = json!({
            "name": format!("wait-for-{}-{}", spelling(&self.kind), self.name),
            "environment": self.environment,
            "api_version": field("apiVersion"),
            "kind": field("kind"),
        });
        out.text("infrastructure/wait-for-kind.yaml", context)
    }

    /// Its name in the cloud, which for a bucket has to be unique in the whole world.
    fn external_name(&self, spec: &Spec) -> String {
        const MAX_LENGTH: usize = 63;
        let mut name =
            format!("{}-{}-{}", spec.name.replace('.', "-"), self.environment, self.name);
        let (cloud, _) = self.kind.provider();
        if cloud == Cloud::Terraform {
            name = format!(
                "{}-{}-{}",
                self.environment,
                self.name,
                spelling(&self.kind).replace("terraform-", "")
            );
        }
        // The Kubernetes backend puts a workspace's name into a label, along with a prefix and suffix.
        let limit = if cloud == Cloud::Terraform { 40 } else { MAX_LENGTH };
        if matches!(self.kind, ResourceKind::AwsBucket | ResourceKind::GcpBucket)
            || name.len() > limit
        {
            let digest = digest(spec, &name);
            name.truncate(limit - 7);
            name = format!("{}-{digest}", name.trim_end_matches('-'));
        }
        name
    }
}

/// Six hexadecimal digits that tell `name` in this repository from the same name in any other.
pub(super) fn digest(spec: &Spec, name: &str) -> String {
    let seed = format!("{} {name}", repository_identity(spec.repo.url.as_str()));
    format!("{:.6}", blob_id(seed.as_bytes()).to_string())
}
