//! Each cloud account has what its method of authentication needs.

use super::{Keys, distinct, known_environment, refuse, unless};
use crate::error::Result;
use crate::spec::{Account, AwsAuth, DEFAULT_CONFIG, Restriction, Spec};

pub fn validate(spec: &Spec) -> Result<()> {
    for account in spec.clouds.iter() {
        let key = format!("clouds.{}", account.cloud());
        distinct(&format!("{key}.services"), account.services())?;
        validate_account(&key, account, false)?;
    }
    for (name, environment) in &spec.environments {
        let key = |account: Account| format!("environments.{name}.clouds.{}", account.cloud());
        for account in environment.clouds.iter() {
            let cloud = account.cloud();
            if cloud.accounts().is_none() {
                let hint = "remove it: Terraform uses the environment's other accounts by itself";
                return refuse(&key(account), "Terraform has no account of its own", hint);
            }
            if spec.clouds.get(cloud).is_none() {
                let hint = format!("run `planewright add cloud {cloud}` first");
                return refuse(
                    &key(account),
                    format!("`{cloud}` is not among the spec's clouds"),
                    hint,
                );
            }
            Keys::of(&key(account), &account, "an environment: providers are shared by all")
                .refuse(&["services", "registry"])?;
        }
        for account in environment.clouds.inheriting(&spec.clouds).iter() {
            validate_account(&key(account), account, true)?;
        }
        for (index, config) in environment.provider_configs.iter().enumerate() {
            if &**config != DEFAULT_CONFIG {
                let key = format!("environments.{name}.providerConfigs.{index}");
                known_environment(spec, &key, config)?;
            }
        }
    }
    validate_secret_namespaces(spec)?;
    let aws = spec
        .environments
        .values()
        .map(|it| &it.clouds)
        .chain([&spec.clouds])
        .filter_map(|it| it.aws.as_ref());
    let uses = |auth| aws.clone().any(|aws| aws.auth == Some(auth));
    unless(
        !(uses(AwsAuth::Irsa) && uses(AwsAuth::PodIdentity)),
        "clouds.aws.auth",
        "one pod serves every AWS account, and with `irsa` it would never use `pod-identity`",
        "use one of the two for all accounts",
    )
}

/// Developers read every Secret of their environment, so no cloud's key may be among them.
fn validate_secret_namespaces(spec: &Spec) -> Result<()> {
    let own_accounts = spec.environments.values().flat_map(|environment| environment.clouds.iter());
    let mut namespaces =
        spec.clouds.iter().chain(own_accounts).filter_map(|it| it.secret()?.namespace);
    let is_read = |namespace: &&str| {
        spec.environments.get(*namespace).is_some_and(|it| !it.developers.is_empty())
    };
    match namespaces.find(is_read).filter(|_| spec.restricts(Restriction::Developers)) {
        Some(namespace) => refuse(
            Restriction::Developers.key(),
            format!("the developers of `{namespace}` could read a cloud account's Secret"),
            "give that account another secretNamespace, or set this key to false",
        ),
        None => Ok(()),
    }
}

fn validate_account(key: &str, account: Account, is_environment: bool) -> Result<()> {
    let cloud = account.cloud();
    let (Some(facts), Some(auth), Some(method)) =
        (cloud.accounts(), account.auth(), account.method())
    else {
        return Ok(());
    };
    Keys::of(key, &account, cloud.title()).need(facts.needs.keys())?;
    let of_environment = method.environment_needs.iter().filter(|_| is_environment);
    Keys::of(key, &account, format!("`auth: {auth}`"))
        .need(method.needs.keys().chain(of_environment))?
        .refuse(&facts.keys_refused_by(method))
        .map(drop)
}
