//! The embedded table, and the cases of `tests/tables/schemas.yaml`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::format::Format;
use super::*;
use crate::catalog::{Version, releases};
use crate::yaml::samples::{for_seeds, garbled};
use crate::yaml::{self, Node};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cases {
    definitions: Vec<Value>,
    manifests: Vec<Case>,
    formats: BTreeMap<String, Texts>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    pin: Option<Version>,
    manifest: String,
    #[serde(default)]
    says: Vec<String>,
}

#[derive(Deserialize)]
struct Texts {
    right: Vec<String>,
    wrong: Vec<String>,
}

fn cases() -> Cases {
    yaml::read_built_in(include_str!("../../tests/tables/schemas.yaml"))
}

fn parsed(text: &str) -> Node {
    yaml::parse(text).unwrap().remove(0)
}

fn release(project: &str, pin: &str) -> Release {
    Project::named(project).unwrap().candidates(Some(&Version::new(pin))).releases[0]
}

fn schema_of(api_version: &str, kind: &str) -> Schema {
    find(TypeName::new(api_version, kind), None).unwrap().schema
}

#[test]
fn each_manifest_has_its_problems() {
    let Cases { definitions, manifests, .. } = cases();
    let defined: Vec<Kind> = definitions.iter().flat_map(kinds_defined_by).collect();
    let mut failures = Vec::new();
    for Case { pin, manifest, says } in manifests {
        let node = parsed(&manifest);
        let name = TypeName::of(&node).unwrap();
        let own = Kind::choose(defined.iter(), name).ok().cloned();
        let problems = own.or_else(|| find(name, pin.as_ref())).unwrap().validate(&node);
        let said: Vec<String> =
            problems.iter().map(|it| format!("{}: {}", it.what(), it.help())).collect();
        if said != says {
            failures.push(format!("{manifest}{said:#?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn each_format_tells_right_from_wrong() {
    for (name, Texts { right, wrong }) in cases().formats {
        let format: Format = serde_json::from_value(name.as_str().into()).unwrap();
        right.iter().for_each(|text| assert_eq!(format.objection(text), None, "{name}: {text}"));
        wrong.iter().for_each(|text| assert_ne!(format.objection(text), None, "{name}: {text}"));
    }
}

#[test]
fn no_manifest_or_definition_makes_it_panic() {
    let Cases { definitions, manifests, .. } = cases();
    for_seeds(300, |random| {
        let manifest = &random.choice(&manifests).unwrap().manifest;
        let definition = yaml::block(random.choice(&definitions).unwrap());
        let definition = yaml::documents_in(&garbled(&definition, random));
        let mut kinds: Vec<Kind> =
            definition.iter().flat_map(|it| kinds_defined_by(&it.to_json())).collect();
        kinds.extend(find(TypeName::of(&parsed(manifest)).unwrap(), None));
        for node in yaml::documents_in(&garbled(manifest, random)) {
            for problem in kinds.iter().flat_map(|kind| kind.validate(&node)) {
                assert!(!problem.what().is_empty() && !problem.help().is_empty());
            }
        }
    });
}

#[test]
fn every_group_of_every_project_unpacks() {
    for project in Project::all() {
        assert!(project.releases().next().is_some(), "{project} has no table");
        for group in project.groups() {
            assert_eq!(Project::of(group).unwrap().name, project.name, "{group}");
            assert!(project.releases().rev().any(|it| !it.kinds(group).is_empty()), "{group}");
        }
    }
}

#[test]
fn the_table_has_each_major_version_of_the_catalog() {
    for project in Project::all() {
        for offered in releases::of(&project.name).iter() {
            let has_it = project.releases().any(|it| it.version().major() == offered.major());
            assert!(has_it, "{project} {offered}");
        }
    }
}

#[test]
fn a_pin_is_judged_by_the_releases_around_it() {
    for (pin, fit, releases) in [
        ("v1.23.2", Fit::Exact, "v1.23.0"),
        ("v1", Fit::Exact, "v1.23.0"),
        ("v2.3.0", Fit::Between, "v2.6.0 v2.0.0"),
        ("v0.30.0", Fit::Older, "v0.47.4"),
        ("v2", Fit::Newer, "v2.6.0"),
        ("v9.0.0", Fit::Newer, "v2.6.0"),
        ("latest", Fit::Unpinned, "v2.6.0 v2.0.0 v1.23.0 v0.47.4"),
    ] {
        let found = Project::named("provider-aws").unwrap().candidates(Some(&Version::new(pin)));
        let versions: Vec<&str> = found.releases.iter().map(|it| it.version().as_str()).collect();
        assert_eq!((found.fit, versions.join(" ").as_str()), (fit, releases), "{pin}");
    }
}

#[test]
fn a_kind_says_what_it_requires_and_what_cannot_change() {
    let database = schema_of("rds.aws.m.upbound.io/v1beta1", "Instance");
    let required = ["spec.forProvider.region", "spec.forProvider.instanceClass"];
    assert_eq!(database.required_paths(), required);
    let immutable = |schema: Schema, path| schema.at(path).unwrap().rules.immutable;
    let account = schema_of("storage.azure.m.upbound.io/v1beta1", "Account");
    assert_eq!(immutable(account, "spec.forProvider.location"), Some(Immutable::ForcesReplacement));
    let composition = schema_of("apiextensions.crossplane.io/v1", "Composition");
    assert_eq!(immutable(composition, "spec.compositeTypeRef"), Some(Immutable::Refused));
    assert_eq!(immutable(database, "spec.forProvider.instanceClass"), None);
}

#[test]
fn a_later_release_loses_kinds_versions_and_fields() {
    let lost = |project, from, to, manifest: &str| {
        let manifest = parsed(manifest);
        let losses = losses(&manifest, release(project, from), release(project, to));
        Vec::from_iter(losses.into_iter().map(|loss| match loss {
            Loss::Unserved(Unserved::Kind { .. }) => "the kind".to_owned(),
            Loss::Unserved(Unserved::Version { served }) => served.join(" "),
            Loss::Field(problem) => problem.what(),
        }))
    };
    let zone = "{apiVersion: route53.aws.upbound.io/v1beta1, kind: Zone, spec: {forProvider: {region: a, b: c}}}";
    let unknown = "has the unknown field `spec.forProvider.region`";
    assert_eq!(lost("provider-aws", "v1", "v2.6.0", zone), [unknown]);
    let stack = "{apiVersion: opsworks.aws.upbound.io/v1beta1, kind: Stack}";
    assert_eq!(lost("provider-aws", "v1", "v2.6.0", stack), ["the kind"]);
    let bucket = "{apiVersion: storage.gcp.upbound.io/v1beta1, kind: Bucket}";
    assert_eq!(lost("provider-gcp", "v2.6.0", "v3.0.0", bucket), ["v1beta3 v1beta2"]);
}

/// A kind as the pinned release of its project serves it, or without a pin the newest that does.
fn find(name: TypeName, pin: Option<&Version>) -> Option<Kind> {
    let candidates = Project::of(name.group)?.candidates(pin);
    candidates.releases.iter().find_map(|release| release.kind(name).ok())
}
