//! What to expect in the cluster once a change is pushed.

use super::{Effect, FileChange, Review, unprotected};
use crate::catalog::argocd::HOOK_FINALIZER_SINCE;
use crate::spec::layout::Layout;
use crate::{tree, yaml};

impl Review<'_> {
    pub fn consequences(&self, files: &[FileChange]) -> Vec<String> {
        let (plan, project) = (self.plan, self.project);
        let layout = Layout::of(&plan.spec);
        let any = |effect: Effect, is_meant: &dyn Fn(&str) -> bool| {
            files.iter().any(|it| it.change == effect && is_meant(it.path))
        };
        let holds = |tree: &tree::Tree, path: &str, words: &str| {
            tree.get(path).is_some_and(|content| String::from_utf8_lossy(content).contains(words))
        };
        let is_resource = |path: &str| {
            let is_in = |environment: &str| {
                path.starts_with(&format!("{}/", layout.infrastructure(environment).path))
            };
            tree::is_yaml(path)
                && plan.spec.environments.keys().any(|environment| is_in(environment))
        };
        let install = layout.argocd();
        let is_install = |path: &str| {
            path == install.inside("Chart.yaml") || path == install.inside("kustomization.yaml")
        };
        let drops_application = any(Effect::Removed, &|path| {
            self.assessment.leaving.iter().any(|it| it.file == path)
                && holds(&plan.base, path, "kind: Application")
                && !holds(&plan.base, path, "finalizers:")
        });
        let unsynced =
            plan.spec.environments.keys().map(|it| layout.infrastructure(it)).find(|place| {
                let is_there = plan.changes.contains_key(&place.file)
                    || project.files.contains_key(plan.moves.current_path(&place.file))
                    || !plan.regrouping.hosts_of(&place.file).is_empty();
                plan.base.contains_key(&place.file)
                    && !is_there
                    && any(Effect::Added, &|path| tree::parent(path) == place.path)
            });
        // Of a commit, the review has seen for itself.
        let unsynced = unsynced.filter(|_| self.intent.commit.is_none()).map(|place| {
            format!(
                "no Application syncs {} yet: `planewright improve infrastructure` adds one",
                place.path
            )
        });
        let ignores =
            |rules: &tree::Tree, file: &str| holds(rules, ".gitignore", &format!("\n{file}\n"));
        let exposed = (project.files.keys())
            .filter(|file| tree::parent(file).is_empty() && !plan.absent.contains(".gitignore"))
            .filter(|file| ignores(&plan.base, file) && !ignores(&plan.rendered.files, file))
            .map(|file| {
                format!("Git no longer ignores {file}: delete it, so that it is never committed")
            });
        let consequences = [
            (
                any(Effect::Added, &|path| holds(&plan.rendered.files, path, "kind: Provider\n"))
                    && any(Effect::Added, &is_resource)
                    && plan.pins.argocd_series() < HOOK_FINALIZER_SINCE,
                "a resource comes in the same commit as its provider: expect its sync to fail and retry until that is installed",
            ),
            (
                self.narrows_charts(),
                "an app whose chart has a cluster-scoped kind stops syncing until environments.NAME.clusterKinds grants it: \
                 planewright cannot see inside charts",
            ),
            (
                drops_application,
                "an Application without a finalizer is removed: what it holds stays in the cluster, no longer managed",
            ),
            (
                any(Effect::Added, &is_install) && any(Effect::Removed, &is_install),
                "the chart and the manifests select Argo CD's pods differently, which Kubernetes cannot change in place: \
                 on a running cluster, delete its Deployments and StatefulSet, and install it again as the manual says",
            ),
            (
                plan.base
                    .get(".gitignore")
                    .is_some_and(|it| Some(it) != plan.rendered.files.get(".gitignore")),
                "the Secrets that the platform needs have changed: `planewright bootstrap` creates the new ones, as does the manual",
            ),
        ];
        consequences
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, text)| text.to_owned())
            .chain(unsynced)
            .chain(exposed)
            .chain(self.left_in_the_cluster())
            .chain(unprotected::notes(self))
            .collect()
    }

    /// Whether the apps of an environment lose cluster-scoped kinds that a chart may need.
    fn narrows_charts(&self) -> bool {
        let (plan, layout) = (self.plan, Layout::of(&self.plan.spec));
        let count_kinds = |files: &tree::Tree, environment: &str| {
            let file = files.get(&layout.project(&format!("apps-{environment}")).file)?;
            let documents = yaml::parse(str::from_utf8(file).ok()?).ok()?;
            Some(documents.first()?.items_at("spec.clusterResourceWhitelist").len())
        };
        plan.spec.environments.keys().any(|name| {
            plan.spec.apps.values().any(|app| app.chart.is_some() && app.runs_in(name))
                && count_kinds(&plan.rendered.files, name) < count_kinds(&plan.base, name)
        })
    }

    /// The Providers and XRDs that leave Git, and that Argo CD never deletes.
    fn left_in_the_cluster(&self) -> Option<String> {
        let kinds = [("Provider ", "provider.pkg"), ("CompositeResourceDefinition ", "xrd")];
        let names = self.assessment.leaving.iter().filter_map(|leaving| {
            let named =
                |(kind, short)| Some(format!("{short}/{}", leaving.object.strip_prefix(kind)?));
            let manifest = String::from_utf8_lossy(self.project.files.get(&leaving.file)?);
            kinds.into_iter().find_map(named).filter(|_| manifest.contains("Prune=false"))
        });
        let names: Vec<String> = names.collect();
        (!names.is_empty()).then(|| {
            format!(
                "Providers and XRDs stay in the cluster. Once no resource of their kinds is left there, run `kubectl delete {}`",
                names.join(" ")
            )
        })
    }
}
