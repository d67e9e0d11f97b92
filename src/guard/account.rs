//! Where a ProviderConfig leads: an account, a subscription, a project or a Terraform state.

use super::holdings::{Holding, Holdings};
use crate::catalog::annotations::AWS_ROLE;
use crate::inventory::Spot;
use crate::inventory::crossplane::PACKAGE_GROUP;

type Side<'s, 'a> = (&'s Holding<'a>, &'s Holdings<'a>);

/// How the target of two ProviderConfigs differs, where both of them state it. So a change of the
/// way to sign in is none by itself.
pub fn change(old: Side, new: Side) -> Option<String> {
    targets(old).into_iter().zip(targets(new)).find_map(|((noun, was), (_, is))| {
        let (was, is) = (was?, is?);
        (was != is).then(|| format!("another {noun} ({is} instead of {was})"))
    })
}

fn targets((config, holdings): Side) -> [(&'static str, Option<String>); 5] {
    let root = config.object.root;
    let text = |path| root.text_at(path).map(str::to_owned);
    [
        (
            "account",
            aws_role(root, holdings).and_then(|arn| arn.split(':').nth(4)).map(str::to_owned),
        ),
        ("subscription", text("spec.subscriptionID").map(|id| id.to_lowercase())),
        ("project", text("spec.projectID")),
        ("credentials Secret", secret(root)),
        ("state backend", root.text_at("spec.configuration").and_then(backend)),
    ]
}

/// The role that the provider ends up in.
fn aws_role<'a>(config: Spot<'a>, holdings: &Holdings<'a>) -> Option<&'a str> {
    let chained = config.items_at("spec.assumeRoleChain").last();
    chained.and_then(|role| role.text_at("roleARN")).or_else(|| {
        match config.text_at("spec.credentials.source")? {
            "WebIdentity" => config.text_at("spec.credentials.webIdentity.roleARN"),
            "IRSA" => service_account_role(holdings),
            _ => None,
        }
    })
}

/// The role on the ServiceAccount that the AWS providers run as.
fn service_account_role<'a>(holdings: &Holdings<'a>) -> Option<&'a str> {
    let objects = || holdings.iter().map(|holding| holding.object);
    let named = |group, kind, name| objects().find(|o| o.is(group, kind) && o.name == name);
    let providers = objects().filter(|o| o.package().is_some_and(|p| p.name.contains("aws")));
    providers.into_iter().find_map(|provider| {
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

fn secret(config: Spot) -> Option<String> {
    let reference = config.at("spec.credentials.secretRef")?;
    let part = |key| reference.text_at(key).unwrap_or_default();
    Some(format!("{}/{}, key {}", part("namespace"), part("name"), part("key")))
}

/// The kind of a Terraform `backend` block and its settings that locate the state. The others may
/// hold credentials.
fn backend(configuration: &str) -> Option<String> {
    const LOCATING: &[&str] = &[
        "bucket",
        "container_name",
        "key",
        "namespace",
        "prefix",
        "secret_suffix",
        "storage_account_name",
    ];
    let (kind, rest) = configuration.split_once("backend \"")?.1.split_once('"')?;
    let settings = rest.split('}').next()?.lines().filter_map(|line| line.split_once('='));
    let mut settings: Vec<String> = settings
        .filter(|(name, _)| LOCATING.contains(&name.trim()))
        .map(|(name, value)| format!(" {}={}", name.trim(), value.trim().trim_matches('"')))
        .collect();
    settings.sort();
    Some(format!("{kind}{}", settings.concat()))
}
