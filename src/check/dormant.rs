//! Files that are set aside. They are checked too, but nothing in them can break a sync.

use std::collections::HashSet;

use super::rules::{exposed_credential, too_large};
use super::{Finding, Subject};
use crate::inventory::{ARGO_GROUP, App, Content, File, Object, is_kustomization};
use crate::tree;

/// What people call the folders whose manifests are not meant to be synced, in the singular.
const ASIDE: &[&str] = &[
    "archive",
    "archived",
    "chainsaw-test",
    "deprecated",
    "disabled",
    "doc",
    "example",
    "fixture",
    "hack",
    "kyverno-test",
    "sample",
    "skeleton",
    "testdata",
];

pub fn is_aside(folder: &str) -> bool {
    // Further down, `test` is more likely an environment.
    matches!(folder.split('/').next(), Some("test" | "tests"))
        || folder
            .split('/')
            .any(|part| ASIDE.contains(&part.trim_start_matches(['.', '_']).trim_end_matches('s')))
}

/// An Application may well be called `example` and be in use.
pub fn is_example(file: &File) -> bool {
    let is_named_so = file.name().split(['.', '-', '_']).any(|word| ASIDE.contains(&word));
    is_aside(file.folder()) || is_named_so && !holds_app(file)
}

/// Sorts what is most surely in use to the front. A rule that reports a cause once goes by this
/// order, so that a copy which is set aside does not turn its error into a warning.
pub fn idleness(subject: &Subject, object: &Object) -> (bool, bool) {
    (!subject.is_synced(object), is_example(object.root.file))
}

fn is_app(kind: &str) -> bool {
    kind.starts_with("Application")
}

fn holds_app(file: &File) -> bool {
    file.roots().any(|root| root.text_at("kind").is_some_and(is_app))
}

pub struct Dormancy<'a> {
    subject: &'a Subject<'a>,
    follows_apps: bool,
    /// The folders that some kustomization lists.
    bases: HashSet<&'a str>,
    /// What the Applications in use read, and what the others do.
    live: HashSet<&'a str>,
    asleep: HashSet<&'a str>,
}

impl<'a> Dormancy<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Self {
        let follows_apps = subject.apps.iter().any(|app| !app.objects.is_empty());
        let bases = subject.builds.values().flat_map(|build| &build.bases).copied().collect();
        let mut dormancy =
            Self { subject, follows_apps, bases, live: HashSet::new(), asleep: HashSet::new() };
        let mut roots = subject.roots();
        roots.retain(|&root| {
            let app = &subject.apps[root];
            !app.children.is_empty() || !dormancy.is_set_aside(app.object.root.file)
        });
        let awake = subject.reach(roots);
        for (index, app) in subject.apps.iter().enumerate() {
            let files =
                if awake.contains(&index) { &mut dormancy.live } else { &mut dormancy.asleep };
            add_files_of(subject, app, files);
        }
        dormancy
    }

    pub fn covers(&self, finding: &Finding) -> bool {
        let path = finding.location.file.as_str();
        let Some(file) = self.subject.files.get(path).filter(|_| !self.live.contains(path)) else {
            return false;
        };
        // The totals are shared, so what is set aside may have used up those of what is not.
        if finding.rule == too_large::RULE.id {
            return false;
        }
        // A real credential does its harm whether or not it is synced.
        if finding.rule == exposed_credential::RULE.id {
            return is_example(file);
        }
        self.asleep.contains(path) || self.is_set_aside(file)
    }

    fn is_set_aside(&self, file: &File) -> bool {
        is_example(file) || self.is_left_out(file) || self.is_spare_kustomization(file)
    }

    /// Whether a kustomization close above lists files like this one, but not this one.
    fn is_left_out(&self, file: &File) -> bool {
        let mut above =
            std::iter::successors(Some(file.folder()), |folder| Some(tree::parent(folder))).take(3);
        !is_kustomization(&file.path)
            && !self.subject.is_kustomized(file)
            && !self.subject.is_data(file)
            && above.any(|folder| {
                let build = self.subject.builds.get(folder);
                build.is_some_and(|build| {
                    !holds_app(file)
                        || build.objects.iter().any(|managed| is_app(managed.object.kind))
                })
            })
    }

    /// Where Applications are followed, a kustomization that none of them reaches is spare, unless
    /// it is one that people apply by hand. One beside a chart takes in what a plugin renders,
    /// and a component is nothing by itself.
    fn is_spare_kustomization(&self, file: &File) -> bool {
        let Some(build) =
            self.subject.builds.get(file.folder()).filter(|_| is_kustomization(&file.path))
        else {
            return false;
        };
        let is_bootstrap = build.objects.iter().any(|managed| managed.object.group == ARGO_GROUP)
            || build
                .unseen
                .iter()
                .any(|entry| entry.text().is_some_and(|url| url.contains("/argo-cd")));
        let is_component = file.root().and_then(|root| root.text_at("kind")) == Some("Component");
        self.follows_apps && !is_bootstrap
            || is_component && !self.bases.contains(file.folder())
            || self.subject.files.chart(file.folder()).is_some()
    }
}

fn add_files_of<'a>(subject: &'a Subject<'a>, app: &'a App<'a>, files: &mut HashSet<&'a str>) {
    files.insert(app.object.path());
    files.extend(app.objects.iter().map(|managed| managed.object.path()));
    for source in &app.sources {
        files.extend(
            source.manifest_files.iter().chain(&source.value_files).map(|file| &*file.path),
        );
        let folder = source.folder.as_deref().filter(|_| source.content == Content::Kustomize);
        let mut open: Vec<_> =
            folder.and_then(|folder| subject.builds.get(folder)).into_iter().collect();
        while let Some(build) = open.pop() {
            // A build's first input is its own kustomization.
            if build.inputs.first().is_some_and(|own| !files.contains(&*own.path)) {
                files.extend(build.inputs.iter().map(|file| &*file.path));
                open.extend(build.bases.iter().filter_map(|base| subject.builds.get(base)));
            }
        }
    }
}
