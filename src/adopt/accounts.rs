//! What the ProviderConfigs say: each account's authentication and region, and Terraform's state.

use serde_json::{Map, Value, json};

use super::proposal::Proposal;
use super::survey::{Survey, commonest};
use crate::catalog::terraform::Configuration;
use crate::catalog::{AccountFacts, Cloud};
use crate::inventory::Object;
use crate::platform::accounts::SecretRef;
use crate::platform::clouds;
use crate::platform::credentials::GIT_CREDENTIALS_KEY;
use crate::platform::{Layout, PartId};
use crate::spec::Spec;

pub fn accounts(survey: &Survey, spec: &Spec) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for cloud in spec.clouds.iter().map(|account| account.cloud()) {
        let configs: Vec<_> = survey.configs(spec, cloud).iter().map(|it| it.object).collect();
        let (Some(facts), [default, others @ ..]) = (cloud.accounts(), &configs[..]) else {
            continue;
        };
        let account = Account { survey, spec, cloud, facts, config: default, environment: None };
        proposals.extend([account.authentication(), account.region()]);

        let settings = |config: &Object| config.root.at("spec").map(|it| it.yaml.to_json());
        for config in others {
            let (name, file) = (config.name, config.path());
            if spec.environments.contains_key(name) && settings(config) != settings(default) {
                let account = Account { config, environment: Some(name), ..account };
                let mut proposal = account.authentication();
                if file != Layout::of(spec).place(PartId::ProviderConfig(cloud, name)).file {
                    proposal.set(format!("layout.provider-config-{cloud}-{name}.file"), file, file);
                }
                proposals.extend([proposal, account.region()]);
            }
        }
    }
    proposals
}

pub fn terraform(survey: &Survey, spec: &Spec) -> Vec<Proposal> {
    let configs = survey.configs(spec, Cloud::Terraform);
    let Some(config) = spec.clouds.terraform.as_ref().and(configs.first()).map(|it| it.object)
    else {
        return Vec::new();
    };
    let mut files = config.root.items_at("spec.credentials");
    let has_git = files.any(|it| it.text_at("filename") == Some(GIT_CREDENTIALS_KEY));
    vec![
        Proposal::of("clouds.terraform.gitCredentials", (!has_git).then_some(false), config.path()),
        Proposal::of("clouds.terraform.backend", backend(config), config.path()),
    ]
}

fn backend(config: &Object) -> Option<Value> {
    let block = Configuration::parse(config.root.text_at("spec.configuration")?)?.backend()?;
    let is_usual = block.label == "kubernetes" && block.text("secret_suffix") == Some("crossplane");
    let settings: Map<_, _> =
        block.settings.into_iter().map(|it| (it.name, it.value.into())).collect();
    (!is_usual).then(|| json!({"kind": block.label, "settings": settings}))
}

/// A ProviderConfig, as a cloud's default account or an environment's own.
struct Account<'r, 'a> {
    survey: &'r Survey<'a>,
    spec: &'r Spec,
    cloud: Cloud,
    facts: &'static AccountFacts,
    config: &'a Object<'a>,
    environment: Option<&'a str>,
}

impl<'a> Account<'_, 'a> {
    fn key(&self, name: &str) -> String {
        let owner = self.environment.map(|it| format!("environments.{it}.")).unwrap_or_default();
        format!("{owner}clouds.{}.{name}", self.cloud)
    }

    fn authentication(&self) -> Proposal {
        let (facts, mut proposal) = (self.facts, Proposal::default());
        let Some(config) = self.config.root.yaml.get("spec") else { return proposal };
        let pod = |name: &str| self.pod_annotation(name);
        let mut keys = clouds::read_config(self.cloud, config, &pod, self.environment.is_some());
        if config.text_at("credentials.source") == Some("Secret") {
            let usual = SecretRef::usual(self.spec, self.cloud, self.environment);
            let unless = |field: &str, usual: &str| {
                json!(
                    config
                        .text_at(&format!("credentials.secretRef.{field}"))
                        .filter(|it| *it != usual)
                )
            };
            keys["auth"] = json!("secret");
            keys["secretName"] = unless("name", &usual.name);
            keys["secretNamespace"] = unless("namespace", &usual.namespace);
            keys["secretKey"] = unless("key", &usual.key);
        }
        let method = keys["auth"].as_str().and_then(|auth| facts.auth.get(auth));
        for (key, field) in &facts.config_fields {
            // The default account got those that it always needs along with its providers.
            let is_wanted = self.environment.is_some() && facts.needs.contains_key(key)
                || method.is_some_and(|method| method.keys().any(|own| own == key));
            if is_wanted {
                keys[key] = json!(config.text_at(field));
            }
        }
        for (key, value) in keys.as_object().into_iter().flatten() {
            proposal.set(self.key(key), value, self.config.path());
        }
        proposal
    }

    /// An annotation that the providers' pods get, by whichever kind of object.
    fn pod_annotation(&self, name: &str) -> Option<&'a str> {
        let kinds = ["ServiceAccount", "DeploymentRuntimeConfig", "ControllerConfig"];
        let is_for_pods = |object: &&Object| {
            kinds.contains(&object.kind)
                && object.namespace.is_none_or(|it| it == self.spec.crossplane.namespace())
        };
        self.survey.managed().map(|it| it.object).filter(is_for_pods).find_map(|object| {
            let templated =
                || object.root.at("spec.serviceAccountTemplate.metadata.annotations")?.get(name);
            object.annotation(name).or_else(templated)?.text()
        })
    }

    /// The region of most of the resources that use the config, or else the one that the APIs get.
    fn region(&self) -> Proposal {
        let (cloud, config) = (self.cloud, self.config);
        let (key, mut proposal) = (self.key(&self.facts.region_key), Proposal::default());
        let name = format!("environment-{}", config.name);
        if let Some(found) =
            self.survey.of_kind("EnvironmentConfig").find(|it| it.object.name == name)
        {
            proposal.copy(&key, found.object.root, &format!("data.regions.{cloud}"));
        }
        let region_and_file = |object: &Object<'a>| {
            object.config_ref().filter(|it| it.group == config.group && it.name == config.name)?;
            let settings = object.root.at("spec.forProvider")?;
            let location = settings.text_at("region").or(settings.text_at("location"))?;
            Some((clouds::read_region(cloud, location)?, object.path()))
        };
        let found: Vec<_> =
            self.survey.managed().filter_map(|it| region_and_file(it.object)).collect();
        let usual = commonest(found.iter().map(|(region, _)| region));
        if let Some((region, file)) = found.iter().find(|(region, _)| Some(region) == usual) {
            proposal.set(key, region, file);
        }
        proposal
    }
}
