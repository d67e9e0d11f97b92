//! How each ProviderConfig signs in, and where each account's resources go.

use serde_json::{Value, json};

use super::clouds::configs;
use super::draft::Proposal;
use super::survey::{Survey, commonest};
use crate::catalog::Cloud;
use crate::catalog::annotations::{AWS_ROLE, GCP_ACCOUNT};
use crate::inventory::{FileNode, Object};
use crate::spec::Spec;
use crate::spec::layout::Layout;

pub fn accounts(survey: &Survey, spec: &Spec) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for cloud in spec.clouds.iter().map(|account| account.cloud()).filter(|cloud| cloud.is_family())
    {
        let configs = configs(survey, spec, cloud);
        let Some((default, others)) = configs.split_first() else { continue };
        let key = format!("clouds.{cloud}");
        proposals.push(
            Reader { survey, spec, cloud, config: default.object, key: &key, environment: None }
                .sign_in(),
        );
        proposals.push(region(survey, cloud, default.object, &key));

        let settings = |config: &Object| config.root.at("spec").map(|it| it.yaml.to_json());
        for other in others.iter().filter(|it| spec.environments.contains_key(it.object.name)) {
            if settings(other.object) != settings(default.object) {
                let (environment, key) =
                    (Some(other.object.name), format!("environments.{}.{key}", other.object.name));
                let mut proposal =
                    Reader { survey, spec, cloud, config: other.object, key: &key, environment }
                        .sign_in();
                proposal.set(
                    format!("layout.provider-config-{cloud}-{}.file", other.object.name),
                    moved(spec, cloud, other.object),
                    other.object.path(),
                );
                proposals.extend([proposal, region(survey, cloud, other.object, &key)]);
            }
        }
    }
    proposals
}

/// The file of an environment's config, unless it is the usual one.
fn moved<'a>(spec: &Spec, cloud: Cloud, config: &Object<'a>) -> Option<&'a str> {
    Some(config.path())
        .filter(|path| *path != Layout::of(spec).provider_config(cloud, config.name).file)
}

/// The region of most of the resources that use a config.
fn region(survey: &Survey, cloud: Cloud, config: &Object, key: &str) -> Proposal {
    let uses_it = |object: &Object| {
        object.config_ref().is_some_and(|it| it.group == config.group && it.name == config.name)
    };
    let place = |object: &Object| {
        let settings = object.root.at("spec.forProvider")?;
        let region = settings.text_at("region").or(settings.text_at("location"))?;
        Some(if cloud == Cloud::Gcp { region.to_lowercase() } else { region.to_owned() })
            .filter(|it| cloud == Cloud::Azure || it.contains('-'))
    };
    let places: Vec<_> = survey
        .held()
        .filter(|it| uses_it(it.object))
        .filter_map(|it| Some((place(it.object)?, it.object.path())))
        .collect();
    let mut proposal = Proposal::default();
    let mut environments = survey.of_kind("EnvironmentConfig").map(|it| it.object);
    let name = format!("environment-{}", config.name);
    if let Some(environment) = environments.find(|it| it.name == name) {
        let key = format!("{key}.{}", cloud.region_key());
        proposal.copy(key, environment.root, &format!("data.regions.{cloud}"));
    }
    if let Some(usual) = commonest(places.iter().map(|(place, _)| place)) {
        let file = places.iter().find(|(place, _)| place == usual).map_or("", |(_, file)| file);
        proposal.set(format!("{key}.{}", cloud.region_key()), usual, file);
    }
    proposal
}

struct Reader<'r, 'a> {
    survey: &'r Survey<'a>,
    spec: &'r Spec,
    cloud: Cloud,
    config: &'a Object<'a>,
    key: &'r str,
    environment: Option<&'a str>,
}

impl<'a> Reader<'_, 'a> {
    fn sign_in(&self) -> Proposal {
        let mut proposal = Proposal::default();
        let Some(settings) = self.config.root.at("spec") else { return proposal };
        let source = settings.text_at("credentials.source").unwrap_or_default();
        let keys = match (self.cloud, source) {
            (_, "Secret") => self.secret(settings),
            (Cloud::Aws, _) => self.aws(settings, source),
            (Cloud::Azure, _) => azure(settings, source),
            _ => self.gcp(settings, source),
        };
        let assumed = |role: FileNode| json!({"roleArn": role.text_at("roleARN"), "externalId": role.text_at("externalID")});
        let chain: Vec<Value> = settings.items_at("assumeRoleChain").map(assumed).collect();
        let mut keys: Vec<_> = keys.into_iter().map(|(key, value)| (key, json!(value))).collect();
        match chain.split_first() {
            // An environment's role under Pod Identity is the first that is assumed.
            Some((first, rest)) if source == "PodIdentity" && self.environment.is_some() => {
                keys.extend([("roleArn", first["roleArn"].clone()), ("assumeRoles", json!(rest))]);
            }
            Some(_) => keys.push(("assumeRoles", json!(chain))),
            None => {}
        }
        keys.extend(self.environment.map(|_| ("project", json!(settings.text_at("projectID")))));
        for (key, value) in keys {
            proposal.set(format!("{}.{key}", self.key), value, self.config.path());
        }
        proposal
    }

    fn secret(&self, settings: FileNode<'a>) -> Vec<(&'static str, Option<&'a str>)> {
        let suffix = self.environment.map(|name| format!("-{name}")).unwrap_or_default();
        let unless = |key: &str, usual: &str| {
            settings.text_at(&format!("credentials.secretRef.{key}")).filter(|it| *it != usual)
        };
        vec![
            ("auth", Some("secret")),
            ("secretName", unless("name", &format!("{}-credentials{suffix}", self.cloud))),
            ("secretNamespace", unless("namespace", self.spec.crossplane.namespace())),
            ("secretKey", unless("key", "credentials")),
        ]
    }

    fn aws(&self, settings: FileNode<'a>, source: &str) -> Vec<(&'static str, Option<&'a str>)> {
        let web_role = settings.text_at("credentials.webIdentity.roleARN");
        let (auth, role) = match source {
            "IRSA" | "InjectedIdentity" => ("irsa", self.annotation(AWS_ROLE)),
            "WebIdentity" if settings.at("credentials.webIdentity.tokenConfig").is_some() => {
                ("web-identity", web_role)
            }
            "WebIdentity" => ("irsa", web_role),
            "PodIdentity" => ("pod-identity", None),
            _ => return Vec::new(),
        };
        vec![("auth", Some(auth)), ("roleArn", role)]
    }

    fn gcp(&self, settings: FileNode<'a>, source: &str) -> Vec<(&'static str, Option<&'a str>)> {
        let account = match source {
            "InjectedIdentity" => self.annotation(GCP_ACCOUNT),
            "ImpersonateServiceAccount" => {
                settings.text_at("credentials.impersonateServiceAccount.name")
            }
            _ => return Vec::new(),
        };
        vec![("auth", Some("workload-identity")), ("serviceAccount", account)]
    }

    /// An annotation that the providers' pods get, by whichever kind of object.
    fn annotation(&self, name: &str) -> Option<&'a str> {
        let kinds = ["ServiceAccount", "DeploymentRuntimeConfig", "ControllerConfig"];
        let is_near = |object: &Object| {
            object.namespace.is_none_or(|it| it == self.spec.crossplane.namespace())
        };
        let mut carriers = self
            .survey
            .held()
            .map(|it| it.object)
            .filter(|it| kinds.contains(&it.kind) && is_near(it));
        carriers.find_map(|object| {
            let templated =
                || object.root.at("spec.serviceAccountTemplate.metadata.annotations")?.get(name);
            object.annotation(name).or_else(templated)?.text()
        })
    }
}

fn azure<'a>(settings: FileNode<'a>, source: &str) -> Vec<(&'static str, Option<&'a str>)> {
    let auth = match source {
        "OIDCTokenFile" => "workload-identity",
        "UserAssignedManagedIdentity" | "SystemAssignedManagedIdentity" => "managed-identity",
        _ => return Vec::new(),
    };
    let ids =
        [("subscriptionId", "subscriptionID"), ("tenantId", "tenantID"), ("clientId", "clientID")];
    [("auth", Some(auth))]
        .into_iter()
        .chain(ids.map(|(key, field)| (key, settings.text_at(field))))
        .collect()
}
