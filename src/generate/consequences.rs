//! What to expect in the cluster once a change is pushed, of what it takes away or leaves unsynced.

use super::{Effect, FileChange, Review};
use crate::inventory::crossplane::API_GROUP;
use crate::inventory::{Files, Inventory, Object};
use crate::plan::guard::{self, Leftover};
use crate::platform::{Layout, PartId, ProjectId};
use crate::tree::{self, Tree};
use crate::{text, yaml};

impl Review<'_> {
    pub fn consequences(&self, files: &[FileChange]) -> Vec<String> {
        let mut notes = Vec::new();
        if self.narrows_charts() {
            notes.push(
                "an app whose chart has a cluster-scoped kind stops syncing until environments.NAME.clusterKinds grants it: \
                 planewright cannot see inside charts"
                    .to_owned(),
            );
        }
        notes.extend(self.left_in_the_cluster());
        // Of a commit, the review has seen for itself.
        notes.extend(self.unsynced_resources(files).filter(|_| self.intent.commit.is_none()));
        notes.extend(self.no_longer_ignored());
        notes.extend(unprotected(self));
        notes
    }

    /// Whether the apps of an environment lose cluster-scoped kinds that a chart may need.
    fn narrows_charts(&self) -> bool {
        let (plan, layout) = (self.plan, Layout::of(&self.plan.spec));
        let count_kinds = |files: &Tree, environment| {
            let file = layout.place(PartId::Project(ProjectId::Apps(environment))).file;
            let project = yaml::parse_document(&file, &text::editable(files.get(&file)?)).ok()?;
            Some(project.items_at("spec.clusterResourceWhitelist").len())
        };
        plan.spec.environments.keys().any(|name| {
            plan.spec.apps.values().any(|app| app.chart.is_some() && app.runs_in(name))
                && count_kinds(&plan.rendered.files, name) < count_kinds(&plan.base, name)
        })
    }

    fn left_in_the_cluster(&self) -> Vec<String> {
        let leftovers = || self.assessment.leaving.iter().filter_map(|it| it.leftover.as_ref());
        let of_applications = leftovers().any(|it| *it == Leftover::ManagedObjects).then(|| {
            "an Application without a finalizer is removed: what it manages stays in the cluster, no longer managed".to_owned()
        });
        let names = Vec::from_iter(leftovers().filter_map(|leftover| match leftover {
            Leftover::Itself { kubectl_name } => Some(kubectl_name.as_str()),
            Leftover::ManagedObjects => None,
        }));
        let of_others = (!names.is_empty()).then(|| {
            format!("Providers and XRDs stay in the cluster. Once no resource of their kinds is left there, run `kubectl delete {}`", names.join(" "))
        });
        of_applications.into_iter().chain(of_others).collect()
    }

    /// A resource is added to an environment whose Application the user has deleted, or never had.
    fn unsynced_resources(&self, files: &[FileChange]) -> Option<String> {
        let (plan, layout) = (self.plan, Layout::of(&self.plan.spec));
        let is_missing = |file: &String| {
            plan.base.contains_key(file)
                && !plan.changes.contains_key(file)
                && !self.project.files.contains_key(plan.moves.get(file).unwrap_or(file))
                && plan.regrouping.hosts_of(file).is_empty()
        };
        let gets_file = |folder: &str| {
            files.iter().any(|it| it.change == Effect::Added && tree::parent(it.path) == folder)
        };
        let mut places =
            plan.spec.environments.keys().map(|it| layout.place(PartId::Infrastructure(it)));
        let folder = places.find(|place| is_missing(&place.file) && gets_file(&place.path))?.path;
        Some(format!(
            "no Application syncs {folder} yet: `planewright improve infrastructure` adds one"
        ))
    }

    /// The user's files of credentials that the platform stops needing, and so stops ignoring.
    fn no_longer_ignored(&self) -> Vec<String> {
        let plan = self.plan;
        let ignores = |files: &Tree, file: &str| {
            let rules = files.get(".gitignore").map(|rules| text::editable(rules));
            rules.is_some_and(|rules| rules.lines().any(|rule| rule == file))
        };
        (self.project.files.keys())
            .filter(|file| tree::parent(file).is_empty() && !plan.absent.contains(".gitignore"))
            .filter(|file| ignores(&plan.base, file) && !ignores(&plan.rendered.files, file))
            .map(|it| {
                format!("Git no longer ignores {it}: delete it, so that it is never committed")
            })
            .collect()
    }
}

/// What turning `protect` on does not cover: a note for each such manifest and Composition.
///
/// It stops Argo CD from pruning, and gives new resources a policy. The manifests and Compositions
/// that exist are the user's, and keep the policy that they have.
fn unprotected(Review { plan, project, .. }: &Review) -> Vec<String> {
    let layout = Layout::of(&plan.spec);
    let was_pruned = |file: &str| {
        let documents = plan.base.get(file).map(|it| yaml::documents_in(it)).unwrap_or_default();
        let prune = documents.first().and_then(|it| it.at("spec.syncPolicy.automated.prune"));
        prune.is_some_and(yaml::Node::is_true)
    };
    let protected = plan.spec.environments.iter().filter(|(_, environment)| environment.protect);
    let places = protected.map(|(name, _)| layout.place(PartId::Infrastructure(name)));
    let applications = Vec::from_iter(places.filter(|it| was_pruned(&it.file)).map(|it| it.name));
    if applications.is_empty() {
        return Vec::new();
    }

    let files = Files::parse(&project.files);
    let inventory = Inventory::of(&files, &project.origin(&plan.spec));
    let policy = match plan.spec.crossplane.is_namespaced() {
        true => "managementPolicies: [Observe, Create, Update, LateInitialize]",
        false => "deletionPolicy: Orphan",
    };
    let apps = inventory.apps.iter().filter(|app| applications.contains(&app.name));
    let objects: Vec<&Object> =
        apps.flat_map(|app| &app.objects).map(|managed| &managed.object).collect();
    let resources =
        objects.iter().filter(|it| it.is_managed_resource() && guard::deletes_in_cloud(it));
    let of_resources = resources.map(|object| {
        format!(
            "`protect` does not cover {object} in {}: deleting its object still deletes it in the cloud; give it `{policy}`",
            object.path()
        )
    });

    // Developers also make composites with kubectl, so a Composition counts even with none in Git.
    let compositions = inventory.of_kind(API_GROUP, "Composition");
    let of_compositions = compositions.filter(|it| !it.sets_deletion_policy()).map(|composition| {
        let is_composed = |object: &&&Object| {
            let api = inventory.apis.defining(object.group, object.kind).first();
            let kind = api.and_then(|api| api.definition.root.text_at("spec.names.kind"));
            kind.is_some_and(|kind| composition.composite_type() == Some((object.group, kind)))
        };
        let composites: Vec<String> = objects.iter().filter(is_composed).map(|it| it.to_string()).collect();
        let examples = match composites.is_empty() {
            true => String::new(),
            false => format!(", as for {}", text::join_and(&composites)),
        };
        format!(
            "`protect` does not cover what {composition} composes{examples}: it sets no deletion policy; give each resource in {} one",
            composition.path()
        )
    });
    of_resources.chain(of_compositions).collect()
}
