//! Every kind of the table can be added, by giving the fields that are asked for.

use rayon::prelude::*;

use super::output::Output;
use super::{Blueprint, Pinned, Resource};
use crate::catalog::{Catalog, Cloud, Version};
use crate::error::Result;
use crate::names::Label;
use crate::pins::{self, Manifests};
use crate::platform::Platform;
use crate::resource::{Form, Provider, ProviderKind};
use crate::spec::SpecFile;
use crate::tree::Tree;
use crate::yaml;

#[test]
fn a_sample_of_the_kinds_can_be_added() {
    assert!(add_kinds(40) > 200);
}

#[test]
#[ignore = "takes minutes"]
fn every_kind_can_be_added() {
    assert!(add_kinds(1) > 10_000);
}

/// Tries about one in `stride` of the kinds of each release in each scope, and counts them.
fn add_kinds(stride: usize) -> usize {
    let (mut random, mut count) = (fastrand::Rng::with_seed(1), 0);
    for provider in Provider::all() {
        let all = Vec::from_iter(provider.kinds());
        let releases = provider.project().unwrap().releases().map(|release| release.version());
        // The families were not split into these services before version 1.
        for pin in releases.filter(|pin| all.len() < 10 || pin.major() > 0) {
            for is_namespaced in [false, true] {
                let mut kinds = all.clone();
                kinds.retain(|_| all.len() < 10 || random.usize(..stride) == 0);
                kinds.retain(|kind| kind.at(Some(pin), is_namespaced).is_ok());
                kinds.retain(|kind| !goes_within_major(*kind, pin));
                if !kinds.is_empty() {
                    add_all(&kinds, pin, is_namespaced);
                }
                count += kinds.len();
            }
        }
    }
    count
}

/// The catalog does not offer a service that is gone by the end of the pin's major version.
fn goes_within_major(kind: ProviderKind, pin: &Version) -> bool {
    let (Provider::Cloud(cloud), Some(service)) = (kind.provider, kind.service) else {
        return false;
    };
    let last_of_major = Version::new(format!("v{}", pin.major()));
    !cloud.services(pin.major()).contains(&service) && kind.at(Some(&last_of_major), false).is_err()
}

fn add_all(kinds: &[ProviderKind], pin: &Version, is_namespaced: bool) {
    let provider = kinds[0].provider;
    let services = std::collections::BTreeSet::from_iter(kinds.iter().filter_map(|it| it.service));
    let (clouds, providers) = match provider {
        Provider::Cloud(Cloud::Terraform) => ("terraform: {}".to_owned(), ""),
        Provider::Cloud(cloud) => {
            let project = if cloud == Cloud::Gcp { "project: acme-dev, " } else { "" };
            (format!("{cloud}: {{{project}services: {:?}}}", Vec::from_iter(services)), "")
        }
        other => (String::new(), other.name()),
    };
    let scope = if is_namespaced { "namespaced" } else { "cluster" };
    let spec = format!(
        "{{format: 1, name: acme, repo: {{url: 'https://git.example/acme.git'}}, clouds: {{{clouds}}}, \
         crossplane: {{scope: {scope}, providers: [{providers}]}}, environments: {{dev: {{protect: true}}}}, \
         versions: {{provider-{}: {pin}}}}}",
        provider.name()
    );
    let spec = SpecFile::new("spec", spec.as_bytes()).unwrap().parse().unwrap();
    let platform = Platform::new(&spec, Catalog::built_in()).unwrap();
    let nothing = Manifests::read(&Tree::new(), &Tree::new());
    let pins = pins::resolve(&platform, &nothing, &pins::Request::default()).unwrap();
    let platform = Pinned::new(&platform, &pins);
    let failure = |kind: &ProviderKind| {
        let error = add(*kind, pin, &platform).err()?;
        Some(format!("{kind} at {pin}, {scope}: {error}: {:?}", error.hint))
    };
    let failures: Vec<String> = kinds.par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

fn add(kind: ProviderKind, pin: &Version, platform: &Pinned) -> Result<()> {
    let render = |resource: &Resource| -> Result<String> {
        let mut out = Output::new(platform.spec);
        resource.render(platform, &mut out)?;
        Ok(String::from_utf8_lossy(out.finish().files.values().next().unwrap()).into_owned())
    };
    let schema = kind.at(Some(pin), platform.is_namespaced())?.kind.schema;
    let (name, environment) = (Label::fixed("jobs"), Label::fixed("dev"));
    let mut resource = Resource::new(Blueprint::Provider(kind), &name, &environment);
    let mut form = Form::new(render(&resource)?, schema.clone(), kind.also_required())?;
    // All that it needs is named at once.
    for needed in form.missing() {
        let answers = ["example", "1", "{}", "change-me"].map(str::to_owned);
        let mut tries = needed.choices().into_iter().chain(answers);
        let first = tries.find_map(|answer| form.with(&needed.path, &answer).ok());
        form = first.map_or_else(|| form.with(&needed.path, "example"), Ok)?;
    }
    resource.fields = form.finish()?;
    let text = render(&resource)?;
    assert!(schema.validate(&yaml::parse(&text).unwrap()[0]).is_empty(), "{text}");
    Ok(())
}
