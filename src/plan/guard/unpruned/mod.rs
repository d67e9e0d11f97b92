//! What a change does to objects that have left Git and may still run.
//!
//! The resources and volumes among them join both states, and every rule is applied once more.
//! Someone may have deleted them by hand, so what that finds is a warning. The change is stopped
//! only if Argo CD would delete one, or if one that it tracks loses its Provider or its config.

mod search;

use std::collections::{HashMap, HashSet};

use super::assessment::{Assessment, Cause, Risk};
use super::settings;
use crate::error::{Kind, Result};
use crate::inventory::crossplane::{API_GROUP, PACKAGE_GROUP};
use crate::inventory::{App, Files, Inventory};
use crate::plan::comparison::Comparison;
use crate::plan::facts::FACTS;
use crate::plan::repository::Repository;
use crate::plan::requirements::of_manifest;
use crate::plan::stakes::deletes_in_cloud;
use crate::plan::state::DesiredState;
use crate::plan::tracked::is_same;
use crate::plan::tracked::{Tracked, external_name};
use crate::plan::users::{Use, use_by_requirement};
use crate::tree::Tree;
use search::{RelevantCommits, Unpruned, is_prunable, words_in};

/// Manages the unpruned objects in a comparison, and deletes none of them.
const PLACEHOLDER_APP: &str =
    "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: ' '}}";

const TOO_LARGE: &str =
    "Git's history is too large to search for objects that left it and may still run";

impl<'a> Comparison<'a> {
    pub fn judge_unpruned(&self, repository: &Repository, found: &mut Assessment) -> Result<()> {
        let beginning = self.kept_apps().filter(|(old, new)| !old.prunes() && new.prunes());
        let reason = "would begin to prune, which deletes whatever has left Git and still runs. \
                      planewright cannot see the cluster: `argocd app diff` lists those objects";
        found.warn_of(beginning.map(|(app, _)| &app.name), reason);

        let Some(unpruned) = self.search_history(repository)? else {
            found.warnings.push(TOO_LARGE.to_owned());
            return Ok(());
        };
        let files = placeholder_files();
        let inventory = Inventory::of(&files, self.before.origin);
        let Some(placeholder) = inventory.apps.first() else { return Ok(()) };
        let mut valuables = Vec::new();
        for (place, it) in unpruned.iter().enumerate() {
            let Some(managed) = it.managed_by(placeholder, usize::MAX - place) else { continue };
            valuables.extend(it.is_valuable.then_some(managed));
            if let Some(risk) = self.risk_to_unpruned(it, &managed) {
                found.add(managed.identity, managed.object.path(), risk);
            }
        }
        if !valuables.is_empty() {
            found.tidy();
            let with_them = self.including(&valuables, repository.home).assess();
            let further = with_them.hazards.iter().filter(|it| !found.endangers(it));
            let further = Vec::from_iter(further.map(ToString::to_string));
            found.warnings.extend(further.into_iter().chain(with_them.warnings));
        }
        Ok(())
    }

    /// Lends `report` each unpruned object that Argo CD is sure to delete, with its Application's name
    /// and the reason. Returns why, if the history could not be searched.
    pub fn find_unpruned_deletions(
        &self,
        repository: &Repository,
        mut report: impl FnMut(&Tracked, &str, String),
    ) -> Result<Option<&'static str>> {
        let Some(unpruned) = self.search_history(repository)? else { return Ok(Some(TOO_LARGE)) };
        let files = placeholder_files();
        let inventory = Inventory::of(&files, self.before.origin);
        let Some(placeholder) = inventory.apps.first() else { return Ok(None) };
        for (place, it) in unpruned.iter().enumerate() {
            if let Some(managed) = it.managed_by(placeholder, usize::MAX - place)
                && self.deletes_unpruned(it, &managed)
                && let Some(Risk::Certain(_, reason)) = self.risk_to_unpruned(it, &managed)
            {
                report(&managed, &it.app, format!("It {reason}."));
            }
        }
        Ok(None)
    }

    /// `None` if there is too much of it.
    fn search_history(&self, repository: &Repository) -> Result<Option<Vec<Unpruned>>> {
        match self.unpruned_at_stake(repository) {
            Err(error) if error.kind == Kind::Input => Ok(None),
            other => other.map(Some),
        }
    }

    /// Reads no more of the history than the change calls for.
    fn unpruned_at_stake(&self, repository: &Repository) -> Result<Vec<Unpruned>> {
        let (reaches_any, names) = (self.may_reach_any_object(), self.new_names());
        if !reaches_any && names.is_empty() {
            return Ok(Vec::new());
        }
        let commits = RelevantCommits::of(repository)?;
        // A manifest can also stay where it is, and be dropped by what read it.
        let inventory = self.before.inventory;
        let unsynced =
            inventory.objects.iter().filter(|it| inventory.managers(it).next().is_none());
        let texts: HashMap<_, _> = unsynced.map(|it| (it.path(), &it.root.file.text)).collect();
        let unsynced_words: HashSet<&str> = texts.values().flat_map(|it| words_in(it)).collect();
        let was_used = |name: &&str| {
            words_in(name).all(|it| commits.words.contains(it) || unsynced_words.contains(it))
        };
        if !reaches_any && !names.iter().any(was_used) {
            return Ok(Vec::new());
        }
        search::find(&self.before, &commits.commits, repository)
    }

    /// Whether the change does more than to add what has a name, and to edit harmless fields.
    fn may_reach_any_object(&self) -> bool {
        let behaviour = |state: &DesiredState<'a>, app: &'a App<'a>| {
            let place = (app.destination.cluster(), app.destination.namespace.as_deref());
            (place, app.prunes(), state.is_sure_to_prune(app))
        };
        let changes_behaviour = |old: &'a App<'a>| {
            let new = self.after.app_named(&old.name);
            new.map(|new| behaviour(&self.after, new)) != Some(behaviour(&self.before, old))
        };
        let changes = |old: &Tracked<'a>| {
            self.successor(old).is_none_or(|new| {
                !is_same(&old.object, &new.object)
                    && settings::changes(&old.object, &new.object, &[]).is_some()
            })
        };
        let applies_unnamed = |new: &Tracked<'a>| {
            let object = &new.object;
            object.is_provider_config()
                || object.group == PACKAGE_GROUP && object.package().is_none()
                || object.is(API_GROUP, "EnvironmentConfig")
        };
        self.before.apps().any(changes_behaviour)
            || self.before.iter().any(changes)
            || self.additions().any(applies_unnamed)
            || !self.lost_prerequisites().is_empty()
    }

    /// The names by which something new could meet an unpruned object.
    fn new_names(&self) -> Vec<&'a str> {
        let matters =
            |it: &&Tracked<'a>| self.after.is_valuable(it) || FACTS.is_read_by_others(&it.object);
        let of_objects = self.additions().filter(matters).flat_map(|it| {
            let filled = it.object.root.text_at("spec.target.name");
            [Some(it.identity.name), Some(it.object.name), external_name(&it.object), filled]
        });
        let apps = self.after.apps().filter(|app| self.before.app_named(&app.name).is_none());
        of_objects
            .flatten()
            .chain(apps.flat_map(|app| [app.name.as_str(), app.object.name]))
            .collect()
    }

    /// The Application that tracks an unpruned object, before and after the change.
    fn trackers_of(&self, unpruned: &Unpruned, managed: &Tracked) -> [Option<&'a App<'a>>; 2] {
        let is_there = |app: &&App| app.destination.cluster() == managed.identity.cluster;
        [&self.before, &self.after].map(|state| state.app_named(&unpruned.app).filter(is_there))
    }

    fn deletes_unpruned(&self, unpruned: &Unpruned, managed: &Tracked) -> bool {
        let (name, object) = (&unpruned.app, &managed.object);
        let [old, new] = self.trackers_of(unpruned, managed);
        match new {
            Some(new) => {
                let begins = new.prunes() && !old.is_some_and(App::prunes);
                (begins || self.after.is_sure_to_prune(new)) && is_prunable(object)
            }
            // The finalizer deletes all that is tracked, in Git or not.
            None => {
                old.is_some_and(App::cascades)
                    && self.after.app_named(name).is_none()
                    && managed.is_deleted_with_its_application()
            }
        }
    }

    /// What the Application that tracks an object does to it.
    fn risk_to_unpruned(&self, unpruned: &Unpruned, managed: &Tracked) -> Option<Risk> {
        let risk = |is_certain: bool, harm: &str| {
            let reason =
                format!("has left Git since {:.7} and may still run: {harm}", unpruned.commit);
            Risk::certain_if(is_certain && !unpruned.awaits_confirmation, Cause::Unpruned, reason)
        };
        let (name, object) = (&unpruned.app, &managed.object);
        let [old, new] = self.trackers_of(unpruned, managed);
        let manager = self.after.manager_of(&managed.identity);
        let is_back = manager.is_some();
        let is_deleted = self.deletes_unpruned(unpruned, managed);
        if is_deleted && !is_back {
            let is_lost = match unpruned.is_valuable {
                true if object.is_managed_resource() => deletes_in_cloud(object),
                true => managed.is_volume() || !managed.claims_volumes(),
                false => matches!(object.kind, "Namespace" | "CompositeResourceDefinition"),
            };
            return Some(match old {
                Some(_) => risk(is_lost, &format!("{name} would now delete it")),
                None => risk(is_lost, &format!("a new {name} would delete it")),
            });
        }
        if let Some(other) = manager.filter(|it| is_deleted && it != name) {
            return Some(risk(
                false,
                &format!("{name} may delete it before {other} takes it over"),
            ));
        }
        old.filter(|_| unpruned.is_valuable)?;
        let mut lost = self.lost_prerequisites().iter().take_while(|it| it.is_certain);
        if let Some(needed) = lost.find(|lost| needs(managed, &lost.managed)) {
            return Some(risk(true, &format!("it needs {}", needed.managed)));
        }
        (new.is_none() && !is_back).then(|| risk(false, "no Application would track it any more"))
    }
}

fn needs(Tracked { identity, object, .. }: &Tracked, needed: &Tracked) -> bool {
    let requirement = of_manifest(*object, Some(identity.namespace));
    object.is_managed_resource()
        && identity.cluster == needed.identity.cluster
        && use_by_requirement(needed, &requirement) == Some(Use::Certain)
}

fn placeholder_files() -> Files {
    Files::parse(&Tree::from([("app.yaml".into(), PLACEHOLDER_APP.as_bytes().into())]))
}
