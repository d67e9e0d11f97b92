//! Files that nothing syncs, such as examples. They are checked too, but nothing in them can break a sync.

use std::borrow::Borrow;
use std::collections::HashSet;
use std::iter::successors;

use itertools::Itertools;

use super::examples::{contains_app, is_app, is_example};
use super::finding::{EXPOSED_CREDENTIAL, TOO_LARGE};
use super::{Finding, Subject};
use crate::inventory::{ARGO_GROUP, App, Build, Content, File, Object, is_kustomization};
use crate::tree;

/// Sorts synced objects first and examples last. A rule that reports a cause only once goes by this
/// order, so that an unused copy does not turn its error into a warning.
pub fn used_first<'a, T: Borrow<Object<'a>>>(
    subject: &Subject,
    objects: impl Iterator<Item = T>,
) -> Vec<T> {
    objects.sorted_by_cached_key(|object| disuse(subject, object.borrow())).collect()
}

/// The Applications whose fields are final, in the order of [`used_first`].
pub fn final_apps<'a>(subject: &'a Subject<'a>) -> Vec<&'a App<'a>> {
    let apps = subject.apps.iter().filter(|app| app.has_final_fields);
    apps.sorted_by_cached_key(|app| disuse(subject, &app.object)).collect()
}

fn disuse(subject: &Subject, object: &Object) -> impl Ord + use<> {
    (!subject.is_synced(object), is_example(object.root.file))
}

pub struct UnusedFiles<'a> {
    subject: &'a Subject<'a>,
    follows_apps: bool,
    /// The folders that some kustomization lists.
    bases: HashSet<&'a str>,
    read_by_used_apps: HashSet<&'a str>,
    read_by_unused_apps: HashSet<&'a str>,
}

impl<'a> UnusedFiles<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Self {
        let follows_apps = subject.apps.iter().any(|app| !app.objects.is_empty());
        let bases = subject.builds.values().flat_map(|build| &build.bases).copied().collect();
        let mut unused_files = Self {
            subject,
            follows_apps,
            bases,
            read_by_used_apps: HashSet::new(),
            read_by_unused_apps: HashSet::new(),
        };
        let mut roots = subject.roots();
        roots.retain(|&root| {
            let app = &subject.apps[root];
            !app.children.is_empty() || !unused_files.looks_unused(app.object.root.file)
        });
        let used_apps = subject.reach(roots);
        for (index, app) in subject.apps.iter().enumerate() {
            let files = if used_apps.contains(&index) {
                &mut unused_files.read_by_used_apps
            } else {
                &mut unused_files.read_by_unused_apps
            };
            add_files_of(subject, app, files);
        }
        unused_files
    }

    /// Whether the finding is in an unused file, and so is only a warning.
    pub fn makes_harmless(&self, finding: &Finding) -> bool {
        let path = finding.location.file.as_str();
        let Some(file) = self.subject.files.get(path) else { return false };
        // The totals are shared, so an unused file may have kept a used one from being checked.
        if self.read_by_used_apps.contains(path) || finding.rule == TOO_LARGE {
            return false;
        }
        // A real credential does its harm whether or not it is synced.
        if finding.rule == EXPOSED_CREDENTIAL {
            return is_example(file);
        }
        self.read_by_unused_apps.contains(path) || self.looks_unused(file)
    }

    fn looks_unused(&self, file: &File) -> bool {
        is_example(file) || self.is_left_out(file) || self.is_unused_kustomization(file)
    }

    /// Whether a kustomization close above lists files like this one, but not this one.
    fn is_left_out(&self, file: &File) -> bool {
        let above = successors(Some(file.folder()), |folder| Some(tree::parent(folder))).take(3);
        let lists_apps = |build: &Build| build.objects.iter().any(|it| is_app(it.object.kind));
        let mut builds = above.filter_map(|folder| self.subject.builds.get(folder));
        !is_kustomization(&file.path)
            && !self.subject.is_kustomized(file)
            && !self.subject.is_data(file)
            && builds.any(|build| !contains_app(file) || lists_apps(build))
    }

    /// Where Applications are followed, a kustomization that none of them reaches is unused, unless
    /// it is one that people apply by hand. One beside a chart takes in what a plugin renders,
    /// and a component is nothing by itself.
    fn is_unused_kustomization(&self, file: &File) -> bool {
        let build = self.subject.builds.get(file.folder());
        let Some(build) = build.filter(|_| is_kustomization(&file.path)) else { return false };
        let is_bootstrap = build.objects.iter().any(|managed| managed.object.group == ARGO_GROUP)
            || build.unseen.iter().filter_map(|it| it.text()).any(|url| url.contains("/argo-cd"));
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
        let read = source.manifest_files.iter().chain(&source.value_files);
        files.extend(read.map(|file| &*file.path));
        let folder = source.folder.as_deref().filter(|_| source.content == Content::Kustomize);
        let mut open = Vec::from_iter(folder.and_then(|folder| subject.builds.get(folder)));
        while let Some(build) = open.pop() {
            // A build's first input is its own kustomization.
            if build.inputs.first().is_some_and(|own| !files.contains(&*own.path)) {
                files.extend(build.inputs.iter().map(|file| &*file.path));
                open.extend(build.bases.iter().filter_map(|base| subject.builds.get(base)));
            }
        }
    }
}
