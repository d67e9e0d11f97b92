//! What to know about the parts that a change adds or alters.

use super::Project;
use crate::catalog::About;
use crate::catalog::argocd::HOOK_FINALIZER_SINCE;
use crate::names::Label;
use crate::pins::{ARGOCD, ARGOCD_CHART, Pins};
use crate::platform::{Package, Part, PartId, Platform, ProviderId};
use crate::spec::Api;
use crate::tree::{self, Changes};

pub fn of_new_parts(
    project: &Project,
    platform: &Platform,
    pins: &Pins,
    changes: &Changes,
) -> Vec<String> {
    let is_added = |path: &str| {
        changes.get(path).is_some_and(Option::is_some) && !project.files.contains_key(path)
    };
    let added = Vec::from_iter(platform.parts.iter().filter(|part| is_added(&part.place.file)));
    let mut notices: Vec<String> =
        added.iter().filter_map(|part| of_component(platform, part)).collect();
    if !project.is_generated() {
        return notices;
    }

    let is_provider = |part: &&Part| matches!(part.id, PartId::Package(Package::Cloud { .. }));
    let is_resource = |path: &str| {
        let is_in = |part: &Part| {
            matches!(part.id, PartId::Infrastructure(_)) && tree::is_within(path, &part.place.path)
        };
        tree::is_yaml(path) && platform.parts.iter().any(is_in)
    };
    if pins.argocd_series() < HOOK_FINALIZER_SINCE
        && added.iter().any(is_provider)
        && changes.keys().any(|path| is_added(path) && is_resource(path))
    {
        notices.push(
            "a resource comes in the same commit as its provider: expect its sync to fail and retry until that is installed"
                .to_owned(),
        );
    }
    // Each way of installing has a pin of its own, so a switch shows as a new pin.
    let install = pins.get(ARGOCD_CHART).or(pins.get(ARGOCD));
    let folder = platform.layout.place(PartId::ArgoCd);
    let is_removed = |file: &str| changes.get(&folder.inside(file)).is_some_and(Option::is_none);
    if install.is_some_and(|pin| pin.current.is_none())
        && ["Chart.yaml", "kustomization.yaml"].into_iter().any(is_removed)
    {
        notices.push(
            "the chart and the manifests select Argo CD's pods differently, which Kubernetes cannot change in place: \
             on a running cluster, delete its Deployments and StatefulSet, and install it again as the manual says"
                .to_owned(),
        );
    }
    notices.extend(of_credentials(project, platform));
    notices
}

/// A flag may change an API in the spec, and yet none of its files.
pub fn of_changed_apis(project: &Project, platform: &Platform, changes: &Changes) -> Vec<String> {
    let Ok(before) = project.spec_file().and_then(|file| file.parse()) else { return Vec::new() };
    let notice = |(name, api): (&Label, &Api)| {
        let folder = platform.layout.place(PartId::Api(name)).path;
        let is_untouched = tree::under(changes, &folder).next().is_none();
        (is_untouched && before.apis.get(name)? != api).then(|| {
            format!(
                "no file of the API `{name}` follows this change: edit its write-once files, \
                 or run `planewright regenerate --restore {folder}`"
            )
        })
    };
    platform.spec.apis.iter().filter_map(notice).collect()
}

fn of_component(platform: &Platform, part: &Part) -> Option<String> {
    let selection = &platform.selection;
    let about: &About = match part.id {
        PartId::Addon(name) => &selection.addons[name].component.about,
        PartId::Api(name) => &selection.apis[name].component.about,
        PartId::Providers(ProviderId::Other(name)) => &selection.providers[name].component?.about,
        _ => return None,
    };
    Some(format!("{}: {}", part.place.name, about.notice.as_ref()?))
}

/// The last render's `.gitignore` is the only record of the credentials that it needed.
fn of_credentials(project: &Project, platform: &Platform) -> Option<String> {
    let ignored = String::from_utf8_lossy(project.base.files.get(".gitignore")?);
    let is_new = |file: &str| ignored.lines().all(|line| line != file);
    platform.credentials.iter().any(|credential| is_new(&credential.file)).then(|| {
        "the Secrets that the platform needs have changed: `planewright bootstrap` creates the new ones, as does the manual"
            .to_owned()
    })
}
