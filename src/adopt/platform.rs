//! The repository, its root, and how Argo CD and Crossplane are installed.

use serde_json::json;

use super::proposal::Proposal;
use super::survey::{Survey, commonest};
use crate::catalog::{self, Version, releases};
use crate::inventory::crossplane::CHARTS;
use crate::inventory::{Object, PinKind};
use crate::names::Branch;
use crate::pins::{ARGOCD, ARGOCD_CHART, CROSSPLANE};
use crate::platform::{Layout, PartId, Place, ProjectId};
use crate::spec::{Install, RepoUrl, Scope, Spec};
use crate::tree;

/// Stands in place of a file, beside a version that is only assumed.
const NO_INSTALL: &str = "(no install found: set the real one with --pin)";

/// What no spec can do without.
pub fn essentials(survey: &Survey) -> Proposal {
    let mut proposal = Proposal::default();
    let git = &survey.project.git;
    let own_sources =
        || survey.apps.iter().flat_map(|app| &app.sources).filter(|source| source.folder.is_some());
    let urls =
        own_sources().filter_map(|source| RepoUrl::from_remote(source.url.as_ref()?.known()?));
    let url = commonest(urls.map(String::from))
        .or(git.origin.clone())
        .and_then(|url| RepoUrl::from_remote(&url));
    let file =
        own_sources().next().map_or(survey.root.object.path(), |source| &source.node.file.path);
    proposal.set("name", url.as_ref().map(RepoUrl::name), file);
    proposal.set("repo.url", &url, file);
    let revisions = own_sources().filter_map(|source| source.revision.as_ref()?.known());
    let branch = commonest(revisions.filter(|it| *it != "HEAD" && it.parse::<Branch>().is_ok()));
    proposal.set("repo.branch", branch.or(git.branch.as_deref()), file);
    proposal.set("repo.path", Some(&survey.origin.prefix).filter(|it| !it.is_empty()), file);
    proposal.set("readme", false, "README.md");
    crossplane_release(survey, &mut proposal);
    proposal
}

/// Crossplane's version and scope come first, since without them the spec may not render at all.
fn crossplane_release(survey: &Survey, proposal: &mut Proposal) {
    let installer = survey.installer(CHARTS);
    let configs = survey.managed().filter(|it| it.object.is_provider_config());
    let is_of_family = |it: &&Object| {
        it.provider_group().is_some_and(|group| group.config_group.ends_with("upbound.io"))
    };
    // Its API group shows the scope.
    let sample = configs.chain(survey.managed()).map(|it| it.object).find(is_of_family);
    let is_before_2 = |version: &str| Version::new(version).major() < 2;
    let mut packages = survey.managed().filter_map(|it| it.object.package());
    let is_namespaced = !packages
        .any(|it| it.family().is_some() && it.tag.is_some_and(is_before_2))
        && !installer.is_some_and(|(_, pin)| is_before_2(pin.version))
        && sample.and_then(Object::provider_group).is_none_or(|group| group.is_namespaced);
    let pin_file = installer.map(|(_, pin)| &*pin.node.file.path);
    let file = sample.map(Object::path).or(pin_file).unwrap_or(survey.root.object.path());
    let scope = if is_namespaced { Scope::Namespaced } else { Scope::Cluster };
    proposal.set("crossplane.scope", scope, file);
    let known = releases::of(CROSSPLANE);
    match installer {
        Some((_, pin)) if pin.name == "crossplane" => proposal.version(CROSSPLANE, &pin, &known),
        // Installed in some other way, so only its major version can be told.
        _ if is_namespaced => {}
        _ => proposal.set("versions.crossplane", known.complete(&Version::new("1")), NO_INSTALL),
    }
}

/// The root and the parent of Crossplane's parts, which may be one Application or have swapped names.
pub fn root(survey: &Survey, spec: &Spec) -> Vec<Proposal> {
    let mut tree = Proposal::default();
    let layout = Layout::of(spec);
    let (top, file) = (survey.root, survey.root.object.path());
    let mut root = layout.place(PartId::Root);
    match survey.folder_of_children(top) {
        Some(children) => {
            tree.place(&root, &top.object, Some(children));
            (root.name, root.path) = (top.object.name.to_owned(), children.to_owned());
        }
        // Without a root, new Applications go beside the others, to be applied as those are.
        None => {
            root.path = tree::parent(file).to_owned();
            tree.set("layout.root.path", Some(&root.path).filter(|it| !it.is_empty()), file);
        }
    }
    let member = survey.crossplane_member();
    match survey.parent_of(member).filter(|parent| !std::ptr::eq(*parent, top)) {
        Some(parent) => {
            let usual = Place {
                file: root.inside("crossplane-bootstrap.yaml"),
                ..layout.place(PartId::CrossplaneBootstrap)
            };
            tree.place(&usual, &parent.object, survey.folder_of_children(parent));
        }
        None => {
            let path = Some(&root.path).filter(|it| !it.is_empty());
            tree.set("layout.crossplane-bootstrap", json!({"name": root.name, "path": path}), file);
        }
    }
    tree.join_project(ProjectId::Root, top);
    tree.join_project(ProjectId::Crossplane, member);
    // A generated project would overwrite the user's of that name.
    if let Some(app) = survey.apps.iter().find(|app| app.project.as_deref() == Some("platform")) {
        tree.set("layout.project-platform.name", "platform", app.object.path());
    }
    let namespace = top.object.namespace.filter(|it| *it != spec.argocd.namespace());
    vec![tree, Proposal::of("argocd.namespace", namespace, file)]
}

pub fn argocd(survey: &Survey, spec: &Spec) -> Vec<Proposal> {
    let Some((app, pin)) = survey.argocd_install() else {
        // What an unknown version might not understand is better left out.
        return vec![Proposal::of("versions.argocd", releases::of(ARGOCD).oldest(), NO_INSTALL)];
    };
    let mut proposal = Proposal::default();
    let file = &pin.node.file.path;
    if matches!(pin.kind, PinKind::RemoteBase | PinKind::RemoteFile) {
        proposal.version(ARGOCD, &pin, &releases::of(ARGOCD));
        let is_ha = pin.node.text().is_some_and(|url| url.contains("/ha/"));
        proposal.set("argocd.ha", is_ha.then_some(true), file);
    } else {
        proposal.set("argocd.install", Install::Helm, file);
        proposal.version(ARGOCD_CHART, &pin, &releases::of(ARGOCD_CHART));
    }
    let layout = Layout::of(spec);
    if let Some(app) = app {
        proposal.place_app(&layout.place(PartId::ArgoCd), app);
        proposal.join_project(ProjectId::ArgoCd, app);
    } else {
        let folder = Some(tree::parent(file))
            .filter(|it| *it != layout.place(PartId::ArgoCd).path && !it.is_empty());
        proposal.set("layout.argocd.path", folder, file);
        // The project `default` allows everything. Another may not allow Argo CD's install.
        if survey.root.project.as_deref() == Some("default") {
            proposal.join_project(ProjectId::ArgoCd, survey.root);
        }
    }
    if let Some(path) = survey.install_part("ConfigMap", "argocd-cm").map(Object::path)
        && tree::file_name(path) != tree::file_name(&layout.argocd_cm())
    {
        proposal.set("layout.argocd-cm.file", path, path);
    }
    vec![proposal]
}

pub fn crossplane(survey: &Survey, spec: &Spec) -> Vec<Proposal> {
    let layout = Layout::of(spec);
    let is_for_charts = |secret: &&Object| {
        let url = secret.root.text_at("stringData.url");
        url.is_some_and(|url| url.starts_with(catalog::CROSSPLANE_CHARTS))
    };
    let mut secret = Proposal::default();
    if let Some(found) = survey.of_kind("Secret").map(|it| it.object).find(is_for_charts) {
        secret.place(&layout.place(PartId::CrossplaneCharts), found, None);
    }
    let Some((app, _)) = survey.installer(CHARTS) else { return vec![secret] };
    let mut place = Proposal::default();
    place.place_app(&layout.place(PartId::Crossplane), app);
    let namespace =
        app.destination.namespace.as_deref().filter(|it| *it != spec.crossplane.namespace());
    vec![secret, place, Proposal::of("crossplane.namespace", namespace, app.object.path())]
}

pub fn functions(survey: &Survey, spec: &Spec) -> Vec<Proposal> {
    let layout = Layout::of(spec);
    let functions = || survey.of_kind("Function").filter(|it| it.object.package().is_some());
    let Some(first) = functions().next() else { return Vec::new() };
    let mut manager = Proposal::default();
    let application = manager.place_manager(layout.place(PartId::Functions), first);
    let propose = |function: &Object| {
        let (package, file) = (function.package()?, function.path());
        let name = package.name.strip_prefix("function-")?;
        let mut proposal = Proposal::of("crossplane.functions", [name], file);
        let newest = releases::of(package.name).newest();
        let version = package.tag.map(Version::new).filter(|it| newest.as_ref() != Some(it));
        proposal.set(format!("versions.{}", package.name), version, file);
        proposal.place(
            &layout.package(&application, catalog::REGISTRY, package.name),
            function,
            None,
        );
        Some(proposal)
    };
    [manager].into_iter().chain(functions().filter_map(|it| propose(it.object))).collect()
}
