//! Each cloud's Providers, and the Applications that manage them and their configs.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::proposal::Proposal;
use super::survey::{Survey, Synced, commonest};
use crate::catalog::{self, AccountFacts, Cloud, Version, releases};
use crate::inventory::crossplane::Package;
use crate::platform::{Layout, PartId, Place, ProviderId};
use crate::spec::{DEFAULT_CONFIG, Spec, WILDCARD};
use crate::yaml::{self, Node};

/// One of a cloud's Providers.
#[derive(Clone, Copy)]
struct Member<'a> {
    synced: Synced<'a>,
    package: Package<'a>,
    service: Option<&'a str>,
}

pub fn providers(survey: &Survey, spec: &Spec) -> Vec<Proposal> {
    Cloud::all().filter_map(|cloud| family(survey, spec, cloud)).collect()
}

fn members<'a>(survey: &Survey<'a>, cloud: Cloud) -> Vec<Member<'a>> {
    let mut members: Vec<Member> = Vec::new();
    for synced in survey.of_kind("Provider") {
        let Some(package) = synced.object.package() else { continue };
        let service =
            package.name.strip_prefix(&cloud.service_package("")).filter(|_| cloud.is_family());
        let is_new = members.iter().all(|member| member.package.name != package.name);
        if is_new && (service.is_some() || package.name == cloud.main_package()) {
            members.push(Member { synced, package, service });
        }
    }
    members
}

fn family(survey: &Survey, spec: &Spec, cloud: Cloud) -> Option<Proposal> {
    let layout = Layout::of(spec);
    let members = members(survey, cloud);
    let first = members.iter().find(|member| member.service.is_some()).or(members.first())?;
    let file = first.synced.object.path();
    let key = |key: &str| format!("clouds.{cloud}.{key}");
    let mut proposal = Proposal::default();
    if cloud.is_family() {
        let services: Vec<&str> = members.iter().filter_map(|it| it.service).collect();
        proposal.set(key("services"), services, file);
    } else {
        proposal.set(format!("clouds.{cloud}"), json!({}), file);
    }
    // Crossplane 1 takes a package without a host from Upbound's.
    let registry = match first.package {
        package if package.has_host() => package.registry.to_owned(),
        package => format!("xpkg.upbound.io/{}", package.registry),
    };
    proposal.set(key("registry"), Some(&registry).filter(|it| *it != catalog::REGISTRY), file);
    let known = releases::of(&cloud.pin());
    let is_crossplane_1 =
        spec.versions.get("crossplane").is_some_and(|it| it.version().major() < 2);
    let usual = if is_crossplane_1 { known.oldest() } else { known.newest() };
    let version = first.package.tag.map(Version::new);
    let version = version.filter(|it| it.exact().is_some() && Some(it) != usual.as_ref());
    proposal.set(format!("versions.{}", cloud.pin()), version, file);

    let application = proposal
        .place_manager(layout.place(PartId::Providers(ProviderId::Cloud(cloud))), first.synced);
    place_members(&mut proposal, cloud, &members, |package| {
        layout.package(&application, &registry, package)
    });
    if let Some(&config) = survey.configs(spec, cloud).first() {
        let file = proposal
            .place_manager(layout.place(PartId::ProviderConfigs(ProviderId::Cloud(cloud))), config)
            .inside("default.yaml");
        let usual = Place { file, ..layout.place(PartId::ProviderConfig(cloud, DEFAULT_CONFIG)) };
        proposal.place(&usual, config.object, None);
        // Without these the cloud cannot be in the spec at all.
        let needed = |facts: &'static AccountFacts| {
            facts.config_fields.iter().filter(|(name, _)| facts.needs.contains_key(*name))
        };
        for (name, field) in cloud.accounts().into_iter().flat_map(needed) {
            proposal.copy(key(name), config.object.root, &format!("spec.{field}"));
        }
    }
    shared_settings(&mut proposal, cloud, &members);
    Some(proposal)
}

/// Records the members' names and files: as one pattern that new members follow, and the exceptions.
fn place_members(
    proposal: &mut Proposal,
    cloud: Cloud,
    members: &[Member],
    usual: impl Fn(&str) -> Place,
) {
    let any_member = usual(&cloud.service_package(&WILDCARD.to_string()));
    let pattern = commonest(members.iter().filter_map(|member| Pattern::of(member, members)))
        .filter(|it| it.name != any_member.name || it.file != any_member.file);
    proposal.set(format!("layout.{}", any_member.key), &pattern, members[0].synced.object.path());
    for member in members {
        let mut usual = usual(member.package.name);
        if pattern.is_some() && member.service.is_some() {
            if Pattern::of(member, members) == pattern {
                continue;
            }
            // An exception gives both its name and its file, since the pattern no longer applies to it.
            (usual.name, usual.file) = Default::default();
        }
        proposal.place(&usual, member.synced.object, None);
    }
}

/// A Provider's name and file, with a wildcard in place of its service.
#[derive(PartialEq, Eq, Hash, Serialize)]
struct Pattern {
    name: String,
    file: String,
}

impl Pattern {
    fn of(member: &Member, all: &[Member]) -> Option<Self> {
        let (service, object) = (member.service?, member.synced.object);
        let with_wildcard = |text: &str| {
            let (before, after) = text.rsplit_once(service)?;
            let is_whole_word = !before.ends_with(char::is_alphanumeric)
                && !after.starts_with(char::is_alphanumeric);
            (is_whole_word && !after.contains('/')).then(|| format!("{before}{WILDCARD}{after}"))
        };
        // Members that share one file are joined there by new ones.
        let is_shared =
            all.iter().filter(|it| it.synced.object.path() == object.path()).count() > 1;
        let file = with_wildcard(object.path()).or(is_shared.then(|| object.path().to_owned()))?;
        Some(Self { name: with_wildcard(object.name)?, file })
    }
}

/// A node's data. A number that JSON would spell differently, such as `1.10`, becomes text.
fn as_typed(node: &Node) -> Value {
    match (&node.value, node.to_json()) {
        (yaml::Value::Map(_), _) => {
            node.effective_entries().map(|it| (it.name(), as_typed(&it.value))).collect()
        }
        (yaml::Value::List(items), _) => items.iter().map(as_typed).collect(),
        (yaml::Value::Scalar(typed), Value::Number(number)) if *typed != number.to_string() => {
            typed.as_str().into()
        }
        (_, data) => data,
    }
}

/// What all members set beyond their package becomes a patch, so that a new one gets it too.
/// That may be the runtime config from which it has its credentials.
fn shared_settings(proposal: &mut Proposal, cloud: Cloud, members: &[Member]) {
    let specs: Vec<Value> = members
        .iter()
        .filter_map(|it| it.synced.object.root.at("spec"))
        .map(|it| as_typed(it.yaml))
        .collect();
    let is_generated = |key: &str, value: &Value| {
        key == "package" || key == "runtimeConfigRef" && *value == json!({"name": cloud.pin()})
    };
    let first = specs.first().and_then(Value::as_object).into_iter().flatten();
    let shared = first.filter(|(key, value)| {
        !is_generated(key, value) && specs.iter().all(|spec| spec.get(key) == Some(value))
    });
    let mut shared: Map<_, _> = shared.map(|(key, value)| (key.clone(), value.clone())).collect();
    if shared.contains_key("controllerConfigRef") {
        shared.entry("runtimeConfigRef").or_insert(Value::Null);
    }
    patch_members(proposal, cloud, members, shared);
}

fn patch_members(
    proposal: &mut Proposal,
    cloud: Cloud,
    members: &[Member],
    shared: Map<String, Value>,
) {
    if !shared.is_empty() && members.iter().all(|it| it.synced.object.name.contains(cloud.name())) {
        let target = json!({"kind": "Provider", "name": format!("*{cloud}*")});
        let patch = json!({"target": target, "patch": {"spec": shared}});
        proposal.set("patches", [patch], members[0].synced.object.path());
    }
}

/// Where the render gives a family a runtime config that the repository lacks, new members take the
/// one that most of the others have, or none.
pub fn runtime_configs(survey: &Survey, spec: &Spec) -> Vec<Proposal> {
    let keyless = spec.clouds.iter().filter(|it| it.is_keyless());
    let follow_members = |cloud: Cloud| {
        let (mut proposal, members) = (Proposal::default(), members(survey, cloud));
        let named = |key| {
            let services = members.iter().filter(|member| member.service.is_some());
            commonest(services.map(|member| member.synced.object.root.text_at(key))).flatten()
        };
        let runtime = named("spec.runtimeConfigRef.name");
        let is_settled = runtime == Some(&cloud.pin())
            || spec.patches.iter().any(|patch| {
                patch.target.name.as_deref() == Some(&format!("*{cloud}*"))
                    && (patch.entries.iter()).any(|it| it.value.get("runtimeConfigRef").is_some())
            });
        if !is_settled && !members.is_empty() {
            let reference = |name: Option<&str>| json!(name.map(|name| json!({"name": name})));
            let mut shared = Map::from_iter([("runtimeConfigRef".to_owned(), reference(runtime))]);
            let legacy = named("spec.controllerConfigRef.name");
            shared.extend(legacy.map(|_| ("controllerConfigRef".to_owned(), reference(legacy))));
            patch_members(&mut proposal, cloud, &members, shared);
        }
        proposal
    };
    keyless.map(|account| follow_members(account.cloud())).collect()
}
