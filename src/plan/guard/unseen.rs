//! What the guard cannot see, and when it has to say so.

use std::collections::BTreeMap;

use super::assessment::{Assessment, Risk};
use super::inputs::valuable_kinds;
use crate::inventory::{App, Broken, Content, File, Obstacle, Source, is_kustomization};
use crate::plan::comparison::Comparison;
use crate::plan::facts::FACTS;
use crate::plan::requirements::templates_of;
use crate::plan::state::DesiredState;
use crate::text::some_of;
use crate::tree;

/// What hides an Application's final source and destination.
const ADJUSTED: &str = "templatePatch and patched Applications";

impl<'a> Comparison<'a> {
    /// Says who else may need the prerequisites that are lost.
    pub fn warn_of_unseen_users(&self, found: &mut Assessment) {
        let Some(lost) = some_of(self.lost_prerequisites().iter().map(|it| it.managed)) else {
            return;
        };
        let mut unseen: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (app, _) in self.kept_apps() {
            let Some(blind_spot) = self.before.blind_spot(app) else { continue };
            unseen.entry(blind_spot).or_default().push(&app.name);
        }
        let unfollowed = self.before.inventory.unfollowed.iter();
        for cut_short in unfollowed.filter(|it| it.obstacle == Obstacle::TooLarge) {
            unseen.entry("more than it can read").or_default().push(&cut_short.node.file.path);
        }
        found.warnings.extend(unseen.into_iter().filter_map(|(blind_spot, apps)| {
            let apps = some_of(apps)?;
            Some(format!("planewright cannot see inside {blind_spot}: make sure that nothing in {apps} needs {lost}"))
        }));
    }

    /// Reports each Application that is deleted or installed again, and has contents that cannot be listed.
    pub fn judge_unseen_apps(&self, found: &mut Assessment) {
        let place = |app: &'a App<'a>| {
            let releases = app.sources.iter().map(|it| it.node.text_at("helm.releaseName"));
            (
                app.destination.cluster(),
                app.destination.namespace.as_deref(),
                Vec::from_iter(releases),
            )
        };
        let mut by_reason: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for app in self.before.apps().filter(|app| (self.is_judged)(app)) {
            let (change, deletes_contents) = match self.after.app_named(&app.name) {
                None if app.cascades() => ("would be deleted, with all that was installed", true),
                None => ("would be removed, leaving all that was installed unmanaged", false),
                Some(new) if place(app) == place(new) => continue,
                Some(_) => (
                    "would be installed again, in another place or under another name",
                    app.prunes(),
                ),
            };
            let Some(blind_spot) = self.before.blind_spot(app) else { continue };
            let reason = format!(
                "{change}. planewright cannot see inside {blind_spot}: what that installed is not listed, \
                 its volumes included"
            );
            by_reason.entry(reason).or_default().push(&app.name);
            for template in templates_of(app, self.before.inventory) {
                if deletes_contents && let Some((cause, kind)) = valuable_kinds(template).next() {
                    let reason = format!("{change}, and this template makes a {kind}");
                    found.add_app(app, &template.path, Risk::Certain(cause, reason));
                }
            }
        }
        by_reason.into_iter().for_each(|(reason, apps)| found.warn_of(apps, &reason));
    }
}

impl<'a> DesiredState<'a> {
    /// What keeps some of an Application's objects out of sight, in words such as `charts`.
    pub fn blind_spot(&self, app: &App<'a>) -> Option<&'static str> {
        let mut blind_spots = app.sources.iter().filter_map(|it| self.blind_spot_in(app, it));
        blind_spots.next().or((!app.has_final_fields).then_some(ADJUSTED))
    }

    fn blind_spot_in(&self, app: &App<'a>, source: &Source<'a>) -> Option<&'static str> {
        const UNREAD: &str = "submodules, links and files that were not fetched";
        let url = source.url.as_deref().unwrap_or_default();
        let folder = source.path.as_deref().and_then(|path| self.origin.local_path(path));
        let is_unread = |it: &Broken| {
            is_kustomization(&it.node.file.path) && self.snapshot.has_unread(&it.path)
        };
        match source.content {
            Content::Reference => None,
            Content::Plugin => Some("plugins"),
            Content::Helm => (!self.is_stateless(app, source)).then_some("charts"),
            _ if source.path.is_none() => None,
            _ if !self.origin.is_this_repository(url) => Some("other repositories"),
            _ if !self.is_followed(source) => Some("other revisions"),
            _ if folder.as_ref().is_some_and(|it| self.snapshot.has_unread(it)) => Some(UNREAD),
            Content::Unknown if folder.is_none() => Some("folders outside the platform's"),
            Content::Unknown => {
                source.path.as_ref()?.known().is_none().then_some("templated paths")
            }
            Content::Kustomize if self.inventory.broken.iter().any(is_unread) => Some(UNREAD),
            Content::Kustomize => (!app.has_all_objects && !self.is_stateless(app, source))
                .then_some("remote bases and generators"),
            Content::Directory => {
                let has_templates = source.manifest_files.iter().any(|file| file.is_template);
                (has_templates || !app.has_all_objects)
                    .then_some("templates, Jsonnet and unreadable patterns")
            }
        }
    }

    /// Whether all that is hidden in a source are packages without resources or volumes.
    fn is_stateless(&self, app: &App<'a>, source: &Source<'a>) -> bool {
        let (inventory, files) = (self.inventory, self.inventory.files);
        let pins = inventory.pins_of(app);
        if pins.is_empty() || !pins.iter().all(|pin| FACTS.stateless_packages.has(pin.name)) {
            return false;
        }
        let folder = source.folder.as_deref();
        let build = folder.and_then(|it| inventory.builds.get(it));
        let hidden = match (source.content, folder) {
            (Content::Kustomize, _) => build.map_or(0, |it| it.unseen.len()),
            (_, Some(folder)) if files.has_folder(&tree::join(folder, "charts")) => return false,
            (_, Some(folder)) => {
                files.chart(folder).map_or(0, |it| it.items_at("dependencies").count())
            }
            (_, None) => 1,
        };
        let asks_for_volume = |file: &&File| {
            FACTS.volume_values.iter().any(|key| file.text.contains(&format!("{key}:")))
        };
        let mut settings =
            source.value_files.iter().chain(build.into_iter().flat_map(|it| &it.inputs));
        let inline = source.node.at("helm").map(|it| it.yaml.to_json().to_string());
        hidden <= pins.len()
            && templates_of(app, inventory).is_empty()
            && !settings.any(asks_for_volume)
            && !inline.is_some_and(|it| FACTS.volume_values.any_within(&it))
    }

    /// Whether a source reads the revision that a root does, for which this tree stands.
    fn is_followed(&self, source: &Source) -> bool {
        let mut followed = self.roots.iter().flat_map(|root| &root.sources);
        let revision = source.revision.as_deref().unwrap_or("HEAD");
        revision == "HEAD" || followed.any(|it| it.revision.as_deref() == Some(revision))
    }
}
