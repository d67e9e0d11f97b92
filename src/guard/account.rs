//! Where a ProviderConfig leads: an account, a subscription, a project or a Terraform state.

use super::holdings::{Holding, Holdings};
use crate::catalog::annotations::AWS_ROLE;
use crate::catalog::{Cloud, terraform};
use crate::inventory::Spot;
use crate::inventory::crossplane::PACKAGE_GROUP;

type Side<'s, 'a> = (&'s Holding<'a>, &'s Holdings<'a>);

/// Each holds words such as `another account`.
pub enum Change {
    /// Both sides name a target, and not the same.
    Stated(String),
    /// It signs in another way, and only the cloud knows where a Secret or a pod's identity leads.
    Possible(String),
}

/// One thing that a config leads to, as far as it says.
struct Target {
    noun: &'static str,
    id: Option<String>,
    secret: Option<String>,
}

/// How the targets of two ProviderConfigs differ. A stated change goes before a possible one.
pub fn change(old: Side, new: Side) -> Option<Change> {
    let (old, new) = (targets(old), targets(new));
    let compare = |was: &Target| was.change_to(new.iter().find(|is| is.noun == was.noun)?);
    old.iter().filter_map(compare).min_by_key(|change| matches!(change, Change::Possible(_)))
}

impl Target {
    fn in_cloud(cloud: Cloud, id: Option<&str>, secret: Option<Spot>) -> Self {
        let (noun, id) = match cloud {
            Cloud::Aws => ("account", id.and_then(|role| role.split(':').nth(4))),
            Cloud::Azure => ("subscription", id),
            Cloud::Gcp | Cloud::Terraform => ("project", id),
        };
        let secret = secret.map(|reference| {
            let part = |key| reference.text_at(key).unwrap_or_default();
            format!("{}/{}, key {}", part("namespace"), part("name"), part("key"))
        });
        Self { noun, id: id.map(str::to_lowercase), secret }
    }

    fn change_to(&self, new: &Self) -> Option<Change> {
        let stated = |noun: &str, was: &Option<String>, is: &Option<String>| {
            let (was, is) = (was.as_ref()?, is.as_ref()?);
            (was != is).then(|| Change::Stated(format!("another {noun} ({is} instead of {was})")))
        };
        let is_open = match (&self.id, &new.id) {
            (Some(_), Some(_)) => false,
            (None, None) => self.secret.is_some() != new.secret.is_some(),
            _ => true,
        };
        stated(self.noun, &self.id, &new.id)
            .or_else(|| stated("credentials Secret", &self.secret, &new.secret))
            .or_else(|| is_open.then(|| Change::Possible(format!("another {}", self.noun))))
    }
}

fn targets((config, holdings): Side) -> Vec<Target> {
    let root = config.object.root;
    if let Some(configuration) = root.text_at("spec.configuration") {
        let mut targets = of_modules(root, configuration, holdings);
        targets.extend(state(configuration));
        return targets;
    }
    let (subscription, project) =
        (root.text_at("spec.subscriptionID"), root.text_at("spec.projectID"));
    let (cloud, id) = if subscription.is_some() || config.object.group.starts_with("azure.") {
        (Cloud::Azure, subscription)
    } else if project.is_some() {
        (Cloud::Gcp, project)
    } else {
        (Cloud::Aws, aws_role(root, holdings))
    };
    vec![Target::in_cloud(cloud, id, root.at("spec.credentials.secretRef"))]
}

/// The role that the provider ends up in.
fn aws_role<'a>(config: Spot<'a>, holdings: &Holdings<'a>) -> Option<&'a str> {
    let chained = config.items_at("spec.assumeRoleChain").last();
    chained.and_then(|role| role.text_at("roleARN")).or_else(|| {
        match config.text_at("spec.credentials.source")? {
            "WebIdentity" => config.text_at("spec.credentials.webIdentity.roleARN"),
            "IRSA" => service_account_role(Cloud::Aws, holdings),
            _ => None,
        }
    })
}

/// The role on the ServiceAccount that a cloud's providers run as.
fn service_account_role<'a>(cloud: Cloud, holdings: &Holdings<'a>) -> Option<&'a str> {
    let objects = || holdings.iter().map(|holding| holding.object);
    let named = |group, kind, name| objects().find(|o| o.is(group, kind) && o.name == name);
    let mut providers =
        objects().filter(|o| o.package().is_some_and(|p| p.name.contains(cloud.name())));
    providers.find_map(|provider| {
        let name = provider.root.text_at("spec.runtimeConfigRef.name").unwrap_or("default");
        let runtime = named(PACKAGE_GROUP, "DeploymentRuntimeConfig", name)?.root;
        let annotations = runtime.at("spec.serviceAccountTemplate.metadata.annotations");
        let role = annotations.and_then(|all| all.get(AWS_ROLE)).or_else(|| {
            let pod = runtime.at("spec.deploymentTemplate.spec.template.spec")?;
            named("", "ServiceAccount", pod.text_at("serviceAccountName")?)?.annotation(AWS_ROLE)
        });
        role?.text()
    })
}

/// The clouds that a Terraform config signs its modules in to.
fn of_modules<'a>(
    config: Spot<'a>,
    configuration: &'a str,
    holdings: &Holdings<'a>,
) -> Vec<Target> {
    let secret = |cloud: Cloud| {
        let name = format!("{cloud}-credentials");
        let mut files = config.items_at("spec.credentials");
        files.find(|file| file.text_at("filename") == Some(&name))?.get("secretRef")
    };
    let own_role = || match secret(Cloud::Aws) {
        Some(_) => None,
        None => service_account_role(Cloud::Terraform, holdings),
    };
    let target = |provider: terraform::Block<'a>| {
        let (cloud, id) = match provider.label {
            "aws" => (Cloud::Aws, provider.text("role_arn").or_else(own_role)),
            "azurerm" => (Cloud::Azure, provider.text("subscription_id")),
            "google" => (Cloud::Gcp, provider.text("project")),
            _ => return None,
        };
        Some(Target::in_cloud(cloud, id, secret(cloud)))
    };
    // Further blocks of one provider are aliases, which only some resources use.
    let defaults =
        terraform::blocks(configuration, "provider").filter(|it| it.text("alias").is_none());
    defaults.filter_map(target).collect()
}

/// The kind of a Terraform backend and its settings that locate the state. The others may hold
/// credentials.
fn state(configuration: &str) -> Option<Target> {
    const LOCATING: &[&str] = &[
        "bucket",
        "container_name",
        "key",
        "namespace",
        "prefix",
        "secret_suffix",
        "storage_account_name",
        "workspace_key_prefix",
    ];
    let backend = terraform::blocks(configuration, "backend").next()?;
    let locating = backend.settings().filter(|(name, _)| LOCATING.contains(name));
    let mut settings: Vec<String> =
        locating.map(|(name, value)| format!(" {name}={value}")).collect();
    settings.sort();
    let id = Some(format!("{}{}", backend.label, settings.concat()));
    Some(Target { noun: "state backend", id, secret: None })
}
