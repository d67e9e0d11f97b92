//! What a forecast says. Its fields are those of `plan --output json`.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::inventory::{IN_CLUSTER, Inventory};
use crate::plan::tracked::Tracked;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Forecast {
    /// The worst first.
    pub cloud: Vec<CloudEffect>,
    pub cluster: Vec<ClusterChange>,
    pub not_seen: Vec<NotSeen>,
    /// What would happen to composites, were they not pinned to a revision of their Composition.
    pub spared: Vec<CloudEffect>,
    /// How many objects change only in labels that repeat a version.
    pub folded: usize,
}

/// The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CloudAction {
    Delete,
    Strand,
    Stuck,
    Orphan,
    Update,
    Create,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct CloudEffect {
    pub action: CloudAction,
    /// Such as `Bucket prod/logs`, or `Bucket data of Archive prod/logs` for a composed resource.
    pub object: String,
    pub file: String,
    pub application: String,
    pub cluster: String,
    /// Two API groups can each have an object of one name.
    #[serde(skip)]
    pub group: String,
    /// Whole sentences.
    pub reason: String,
    /// The way out.
    pub remedy: Option<String>,
    /// Whether it needs no consent, or has it.
    pub allowed: bool,
    /// The name for a trailer. That is a composite's, where all that it composed shares one fate.
    #[serde(skip)]
    pub allowed_as: String,
    /// The object that Argo CD manages, whose name allows it too.
    #[serde(skip)]
    pub owner: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ClusterAction {
    Prune,
    Keep,
    Update,
    Create,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ClusterChange {
    pub application: String,
    pub action: ClusterAction,
    pub object: String,
    pub cluster: String,
    #[serde(skip)]
    pub group: String,
    pub file: String,
    /// Lines that start with `-`, `+`, `!` or a space. Credentials are masked.
    pub diff: String,
    /// Why it is pruned or kept.
    pub reason: Option<String>,
    /// What a reviewer must not miss.
    pub warning: Option<String>,
    /// Whether it deletes no data, or has consent to.
    pub allowed: bool,
    #[serde(skip)]
    pub deletes_data: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct NotSeen {
    /// A clause.
    pub reason: String,
    pub remedy: Option<String>,
    pub application: Option<String>,
}

impl CloudAction {
    pub fn needs_consent(self) -> bool {
        self <= Self::Stuck
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Delete => "delete",
            Self::Strand => "strand",
            Self::Stuck => "stuck",
            Self::Orphan => "orphan",
            Self::Update => "update",
            Self::Create => "create",
        }
    }
}

impl ClusterAction {
    pub fn name(self) -> &'static str {
        match self {
            Self::Prune => "prune",
            Self::Keep => "keep",
            Self::Update => "update",
            Self::Create => "create",
        }
    }
}

impl CloudEffect {
    /// The cluster, unless it is Argo CD's own.
    pub fn other_cluster(&self) -> Option<&str> {
        (self.cluster != IN_CLUSTER).then_some(&self.cluster)
    }

    pub(super) fn new(action: CloudAction, managed: &Tracked, reason: impl Into<String>) -> Self {
        let object = managed.identity.to_string();
        Self {
            action,
            file: managed.object.path().to_owned(),
            application: managed.app.name.clone(),
            cluster: managed.identity.cluster.to_owned(),
            group: managed.identity.group.to_owned(),
            reason: reason.into(),
            remedy: None,
            allowed: !action.needs_consent(),
            allowed_as: object.clone(),
            owner: object.clone(),
            object,
        }
    }

    pub(super) fn remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }
}

impl ClusterChange {
    pub(super) fn new(action: ClusterAction, managed: &Tracked) -> Self {
        Self {
            application: managed.app.name.clone(),
            action,
            object: managed.identity.to_string(),
            cluster: managed.identity.cluster.to_owned(),
            group: managed.identity.group.to_owned(),
            file: managed.object.path().to_owned(),
            diff: String::new(),
            reason: None,
            warning: None,
            allowed: true,
            deletes_data: false,
        }
    }

    pub(super) fn deleting_data(self, warning: impl Into<String>) -> Self {
        Self { warning: Some(warning.into()), allowed: false, deletes_data: true, ..self }
    }
}

impl Forecast {
    /// Whether the change does nothing, and all of it was seen.
    pub fn is_empty(&self) -> bool {
        let Self { cloud, cluster, not_seen, spared, folded } = self;
        cloud.len() + cluster.len() + not_seen.len() + spared.len() + folded == 0
    }

    /// Gives consent for the objects that trailers name.
    pub fn allow(&mut self, names: &BTreeSet<String>) {
        for effect in &mut self.cloud {
            effect.allowed |= names.contains(&effect.object) || names.contains(&effect.owner);
        }
        self.cluster.iter_mut().for_each(|it| it.allowed |= names.contains(&it.object));
    }

    /// The names that still need a trailer.
    pub fn unallowed(&self) -> BTreeSet<&str> {
        let in_cloud = self.cloud.iter().filter(|it| !it.allowed).map(|it| &*it.allowed_as);
        in_cloud.chain(self.cluster.iter().filter(|it| !it.allowed).map(|it| &*it.object)).collect()
    }

    pub fn cannot_see(
        &mut self,
        app: Option<&str>,
        reason: impl Into<String>,
        remedy: Option<&str>,
    ) {
        let (application, remedy) = (app.map(str::to_owned), remedy.map(str::to_owned));
        self.not_seen.push(NotSeen { reason: reason.into(), remedy, application });
    }

    pub(super) fn add_unpruned(&mut self, managed: &Tracked, app: &str, reason: String) {
        let application = app.to_owned();
        let is_resource = !managed.is_volume() && !managed.object.is("", "Namespace");
        let change = ClusterChange::new(ClusterAction::Prune, managed);
        let change = ClusterChange {
            application: application.clone(),
            reason: Some(reason.clone()),
            ..change
        };
        if is_resource {
            let effect = CloudEffect::new(CloudAction::Delete, managed, reason).remedy(
                "Put its manifest back, or make sure that `kubectl get` no longer finds it.",
            );
            self.cloud.push(CloudEffect { application, ..effect });
            self.cluster.push(change);
        } else {
            self.cluster.push(change.deleting_data("Its data is deleted."));
        }
    }

    /// Names each file that no longer parses and that no Application is seen to read. It may be a root.
    pub fn add_unreadable_files(&mut self, [before, after]: [&Inventory; 2]) {
        let synced = after.sources().flat_map(|source| &source.manifest_files);
        let synced: BTreeSet<&str> = synced.map(|file| file.path.as_str()).collect();
        for file in after.files.iter().filter(|file| !synced.contains(file.path.as_str())) {
            let is_changed =
                || before.files.get(&file.path).is_none_or(|old| old.text != file.text);
            if file.error.is_some() && file.text.contains("argoproj.io/") && is_changed() {
                let reason = format!("`{}` is not valid YAML", file.path);
                self.cannot_see(None, reason, Some("correct what `check` finds"));
            }
        }
    }

    /// Sorts it, and keeps one of each.
    pub fn tidy(&mut self) {
        fn tidy<T: Ord>(list: &mut Vec<T>) {
            list.sort();
            list.dedup();
        }
        tidy(&mut self.cloud);
        tidy(&mut self.cluster);
        tidy(&mut self.not_seen);
        tidy(&mut self.spared);
    }
}
