//! The repository, its root, and how Argo CD and Crossplane are installed.

use serde_json::json;

use super::clouds::place_holder;
use super::draft::Proposal;
use super::survey::{Survey, commonest};
use crate::catalog::releases::{self, Releases};
use crate::catalog::{self, Version};
use crate::inventory::crossplane::CHARTS;
use crate::inventory::{App, Object, Pin, PinKind};
use crate::names::Branch;
use crate::pins::{ARGOCD, ARGOCD_CHART, CROSSPLANE};
use crate::spec::layout::{Layout, Place};
use crate::spec::{RepoUrl, Spec};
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
    let mut kinds = survey.held().filter(|it| it.object.is_provider_config()).chain(survey.held());
    let with_scope = kinds.find_map(|it| {
        Some((
            it.object.provider_group().filter(|it| it.config_group.ends_with("upbound.io"))?,
            it.object,
        ))
    });
    let is_old = |pin: &Pin| Version::new(pin.version).major() < 2;
    let has_old_family = survey.held().filter_map(|it| it.object.package()).any(|package| {
        package.family().is_some() && package.tag.is_some_and(|tag| Version::new(tag).major() < 2)
    });
    let is_namespaced = !has_old_family
        && !installer.is_some_and(|(_, pin)| is_old(&pin))
        && with_scope.as_ref().is_none_or(|(group, _)| group.is_namespaced);
    let pin_file = installer.map(|(_, pin)| &*pin.node.file.path);
    let file = with_scope
        .map(|(_, object)| object.path())
        .or(pin_file)
        .unwrap_or(survey.root.object.path());
    proposal.set("crossplane.scope", if is_namespaced { "namespaced" } else { "cluster" }, file);
    match installer {
        Some((_, pin)) if pin.name == "crossplane" => {
            version(proposal, CROSSPLANE, &pin, releases::of(CROSSPLANE))
        }
        // Installed in some other way, so only its major version can be told.
        _ if is_namespaced => {}
        _ => proposal.set(
            "versions.crossplane",
            releases::of(CROSSPLANE).complete(&Version::new("1")),
            NO_INSTALL,
        ),
    }
}

/// Records an exact version that is not the catalog's, so that the spec alone renders the same.
pub fn version(proposal: &mut Proposal, name: &str, pin: &Pin, releases: Releases) {
    let version = Version::new(pin.version);
    if version.exact().is_some() && releases.newest() != Some(version.clone()) {
        proposal.set(format!("versions.{name}"), version, &pin.node.file.path);
    }
}

/// The root and the parent of Crossplane's parts, which may be one Application or have swapped names.
pub fn root(survey: &Survey, spec: &Spec) -> Vec<Proposal> {
    let (layout, top, mut tree) = (Layout::of(spec), survey.root, Proposal::default());
    let (file, mut root) = (top.object.path(), layout.root());
    match survey.folder_of_children(top) {
        Some(children) => {
            tree.place("root", &root, top.object.name, Some(children), file);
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
                ..layout.crossplane_bootstrap()
            };
            let (name, children) = (parent.object.name, survey.folder_of_children(parent));
            tree.place("crossplane-bootstrap", &usual, name, children, parent.object.path());
        }
        None => {
            let path = Some(&root.path).filter(|it| !it.is_empty());
            tree.set("layout.crossplane-bootstrap", json!({"name": root.name, "path": path}), file);
        }
    }
    own_project(&mut tree, "root", top);
    own_project(&mut tree, "crossplane", member);
    // A project of ours would overwrite the user's of that name.
    let in_platform = survey.apps.iter().find(|app| app.project.as_deref() == Some("platform"));
    if let Some(app) = in_platform {
        tree.set("layout.project-platform.name", "platform", app.object.path());
    }
    let mut namespace = Proposal::default();
    namespace.set(
        "argocd.namespace",
        top.object.namespace.filter(|it| *it != spec.argocd.namespace()),
        file,
    );
    vec![tree, namespace]
}

/// Has new Applications of one of our projects join the project that `app` is in.
pub fn own_project(proposal: &mut Proposal, ours: &str, app: &App) {
    let theirs =
        app.project.as_ref().and_then(|project| project.known()).filter(|theirs| *theirs != ours);
    proposal.set(format!("layout.project-{ours}.name"), theirs, app.object.path());
}

pub fn argocd(survey: &Survey, spec: &Spec) -> Vec<Proposal> {
    let (layout, mut proposal) = (Layout::of(spec), Proposal::default());
    let Some((app, pin)) = survey.argocd_install() else {
        // What an unknown version might not understand is better left out.
        proposal.set("versions.argocd", releases::of(ARGOCD).oldest(), NO_INSTALL);
        return vec![proposal];
    };
    let file = &pin.node.file.path;
    if matches!(pin.kind, PinKind::RemoteBase | PinKind::RemoteFile) {
        version(&mut proposal, ARGOCD, &pin, releases::of(ARGOCD));
        proposal.set(
            "argocd.ha",
            pin.node.text().is_some_and(|url| url.contains("/ha/")).then_some(true),
            file,
        );
    } else {
        proposal.set("argocd.install", "helm", file);
        version(&mut proposal, ARGOCD_CHART, &pin, releases::of(ARGOCD_CHART));
    }
    let usual = layout.argocd();
    match app {
        Some(app) => proposal.place_app("argocd", &usual, app),
        None => proposal.set(
            "layout.argocd.path",
            Some(tree::parent(file)).filter(|it| *it != usual.path && !it.is_empty()),
            file,
        ),
    }
    // The project `default` allows everything; of another, nothing says that it allows Argo CD's install.
    if let Some(app) =
        app.or(Some(survey.root).filter(|root| root.project.as_deref() == Some("default")))
    {
        own_project(&mut proposal, "argocd", app);
    }
    let argocd_cm = survey.install_part("ConfigMap", "argocd-cm").map(Object::path);
    if let Some(path) =
        argocd_cm.filter(|path| tree::file_name(path) != tree::file_name(&layout.argocd_cm()))
    {
        proposal.set("layout.argocd-cm.file", path, path);
    }
    vec![proposal]
}

pub fn crossplane(survey: &Survey, spec: &Spec) -> Vec<Proposal> {
    let layout = Layout::of(spec);
    let (mut secret, mut place, mut namespace) = <(Proposal, Proposal, Proposal)>::default();
    let is_helm_secret = |it: &Object| {
        it.root
            .text_at("stringData.url")
            .is_some_and(|url| url.starts_with(catalog::CROSSPLANE_CHARTS))
    };
    if let Some(found) = survey.of_kind("Secret").find(|it| is_helm_secret(it.object)) {
        let usual = layout.place(crate::platform::PartId::CrossplaneCharts);
        secret.place_object("crossplane-helm-secret", &usual, found.object);
    }
    if let Some((app, _)) = survey.installer(CHARTS) {
        place.place_app("crossplane", &layout.crossplane(), app);
        let found =
            app.destination.namespace.as_deref().filter(|it| *it != spec.crossplane.namespace());
        namespace.set("crossplane.namespace", found, app.object.path());
    }
    vec![secret, place, namespace]
}

pub fn functions(survey: &Survey, spec: &Spec) -> Vec<Proposal> {
    let layout = Layout::of(spec);
    let functions: Vec<_> =
        survey.of_kind("Function").filter_map(|it| Some((it, it.object.package()?))).collect();
    let Some((first, _)) = functions.first() else { return Vec::new() };
    let mut application = layout.functions();
    let mut proposals = vec![Proposal::default()];
    place_holder(&mut proposals[0], "functions", &mut application, *first);
    for (function, package) in
        functions.iter().filter(|(_, package)| package.name.starts_with("function-"))
    {
        let (name, file, mut proposal) =
            (&package.name["function-".len()..], function.object.path(), Proposal::default());
        proposal.set("crossplane.functions", [name], file);
        let version = package
            .tag
            .map(Version::new)
            .filter(|it| releases::of(package.name).newest().as_ref() != Some(it));
        proposal.set(format!("versions.{}", package.name), version, file);
        proposal.place_object(
            package.name,
            &layout.package(&application, catalog::REGISTRY, package.name),
            function.object,
        );
        proposals.push(proposal);
    }
    proposals
}
