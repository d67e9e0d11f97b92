use std::collections::HashSet;

use itertools::Itertools;

use crate::check::unused::final_apps;
use crate::check::workloads::is_skipped;
use crate::check::{Findings, Severity, Subject};
use crate::inventory::{
    ARGO_GROUP, App, FileNode, Glob, IN_CLUSTER, IN_CLUSTER_SERVER, Managed, Object, Scope, glob,
    is_literal,
};
use crate::placeholder;
use crate::url::as_argocd_compares;

/// The patterns with wildcards in all projects together. Each is compiled to an automaton.
const MAX_PATTERNS: usize = 10_000;

/// The setting by which one project adds to what others allow.
const GLOBAL_PROJECTS: &str = "globalProjects";
const CLUSTER_WHITELIST: &str = "clusterResourceWhitelist";

pub fn check(subject: &Subject, findings: &mut Findings) {
    let is_setting =
        |line: &str| line.contains(GLOBAL_PROJECTS) && !line.trim_start().starts_with('#');
    let sets_them = |path| subject.files.get(path).is_none_or(|it| it.text.lines().any(is_setting));
    if subject.files_mentioning(GLOBAL_PROJECTS).any(sets_them) {
        return;
    }
    let projects = projects_within_limit(subject).0.into_iter().copied().map(AppProject::read);
    let projects = projects.into_group_map_by(|project| project.object.name);
    // A repository's or a cluster's Secret can add itself to a project.
    let with_scoped_secrets: HashSet<Scoped> =
        subject.objects.iter().filter_map(scoped_project).collect();
    let may_be_stale = subject.has_projects_elsewhere();
    let mut reported = HashSet::new();
    for app in final_apps(subject) {
        let Some(variants) = app.project.as_deref().and_then(|name| projects.get(name)) else {
            continue;
        };
        // `default` exists anyway, so a manifest of it counts only if it is synced.
        let is_doubtful = |AppProject { object, .. }: &AppProject| {
            subject.is_patched(object) || object.name == "default" && !subject.is_synced(object)
        };
        if variants.iter().any(is_doubtful) {
            continue;
        }
        let judge = |project: &AppProject| project.violations(subject, app, &with_scoped_secrets);
        let judged = variants.iter().map(|project| (project.object, judge(project)));
        let Some((project, violations)) = judged.min_by_key(|(_, all)| all.len()) else { continue };
        let severity = Severity::error_if(!may_be_stale || subject.is_synced(&project));
        // One finding for each list and Application, and none that repeats another's.
        let mut lists = HashSet::new();
        for Violation { node, what, list, kind } in violations {
            if !(reported.insert((project.id, what.clone())) && lists.insert(list)) {
                continue;
            }
            let by_hand = || {
                let file = project.path();
                format!("correct this, change `{list}` in {file}, or use another project")
            };
            let grant = kind.filter(|_| list == CLUSTER_WHITELIST);
            let grant = grant.and_then(|kind| grant_in_spec(subject, project.name, &kind));
            let message =
                format!("the project `{}` does not allow `{}` {what}", project.name, app.name);
            findings.add(severity, node, message, grant.unwrap_or_else(by_hand));
        }
    }
}

struct Violation<'a> {
    node: FileNode<'a>,
    /// Such as `to sync the kind Secret`.
    what: String,
    /// The project's list that forbids it.
    list: &'static str,
    /// The object, if it is its kind that is forbidden.
    kind: Option<Object<'a>>,
}

/// How to allow a cluster-scoped object, if `project` is the one of an environment's apps.
fn grant_in_spec(subject: &Subject, project: &str, object: &Object) -> Option<String> {
    let environment = project.strip_prefix("apps-")?;
    subject.spec()?.environments.get(environment)?;
    let kind = [object.kind, object.group].join(".");
    Some(format!(
        "if the apps of `{environment}` may act on the whole cluster, list `{}` under \
         environments.{environment}.clusterKinds in planewright.yaml",
        kind.trim_end_matches('.')
    ))
}

/// The projects whose patterns are compiled, and the first that [`MAX_PATTERNS`] leaves out.
pub fn projects_within_limit<'s>(
    subject: &'s Subject,
) -> (Vec<&'s Object<'s>>, Option<&'s Object<'s>>) {
    let (mut projects, mut count) = (Vec::new(), 0);
    for project in subject.of_kind(ARGO_GROUP, "AppProject") {
        count += patterns(project).filter(|it| it.text().is_some_and(needs_compiling)).count();
        if count > MAX_PATTERNS {
            return (projects, Some(project));
        }
        projects.push(project);
    }
    (projects, None)
}

fn needs_compiling(pattern: &str) -> bool {
    pattern != "*" && !is_literal(pattern)
}

/// What a Secret adds to the project of this name.
#[derive(PartialEq, Eq, Hash)]
enum Scoped<'a> {
    Repository(&'a str),
    Cluster(&'a str),
}

fn scoped_project<'a>(object: &Object<'a>) -> Option<Scoped<'a>> {
    ["stringData", "spec.target.template.data"].iter().find_map(|path| {
        let data = object.root.at(path)?;
        let scoped = if data.at("server").is_some() { Scoped::Cluster } else { Scoped::Repository };
        data.text_at("project").map(scoped)
    })
}

fn patterns<'a>(project: &Object<'a>) -> impl Iterator<Item = FileNode<'a>> {
    let entries = project.root.values_at("spec").flat_map(FileNode::items);
    let fields = entries.flat_map(|entry| {
        ["server", "name", "namespace", "group", "kind"].map(|key| entry.at(key))
    });
    project.root.items_at("spec.sourceRepos").chain(fields.flatten())
}

/// The patterns of a project that cannot be read, and so are taken to allow everything.
pub fn unreadable_patterns<'a>(project: &Object<'a>) -> impl Iterator<Item = FileNode<'a>> {
    let is_unreadable = |text: &str| {
        needs_compiling(text) && !placeholder::in_glob(text) && glob(text, false).is_none()
    };
    patterns(project).filter(move |pattern| pattern.text().is_some_and(is_unreadable))
}

/// A glob that `!` turns into a denial. One that cannot be read, or is yet to be filled in,
/// allows everything.
struct Pattern {
    denies: bool,
    matcher: Option<Glob>,
}

impl Pattern {
    fn new(text: &str, stops_at_slash: bool) -> Self {
        if placeholder::in_glob(text) {
            return Self { denies: false, matcher: None };
        }
        let bare = text.trim_start_matches('!');
        // `**` crosses slashes wherever it stands.
        let stops_at_slash = stops_at_slash && !bare.contains("**");
        let matcher = if bare == "*" { None } else { glob(bare, stops_at_slash) };
        Self { denies: text.starts_with('!') && (bare == "*" || matcher.is_some()), matcher }
    }

    fn at(entry: FileNode, key: &str) -> Option<Self> {
        entry.text_at(key).map(|text| Self::new(text, false))
    }

    fn matches(&self, text: &str) -> bool {
        self.matcher.as_ref().is_none_or(|matcher| matcher.is_match(text))
    }

    fn allows(&self, text: &str) -> bool {
        self.matches(text) != self.denies
    }
}

struct KindPattern {
    group: Option<Pattern>,
    kind: Option<Pattern>,
    name: Option<Pattern>,
}

impl KindPattern {
    fn read(entry: FileNode) -> Self {
        let at = |key| Pattern::at(entry, key);
        Self { group: at("group"), kind: at("kind"), name: at("name") }
    }

    fn matches(&self, managed: &Managed) -> bool {
        let matches = |pattern: &Option<Pattern>, text: &str| {
            pattern.as_ref().map_or(text.is_empty(), |pattern| pattern.matches(text))
        };
        matches(&self.group, managed.object.group)
            && matches(&self.kind, managed.object.kind)
            && self.name.as_ref().is_none_or(|name| name.matches(&managed.name))
    }
}

struct KindLists {
    whitelist: Vec<KindPattern>,
    blacklist: Vec<KindPattern>,
}

struct DestinationPattern {
    server: Option<Pattern>,
    name: Option<Pattern>,
    namespace: Option<Pattern>,
}

struct AppProject<'a> {
    object: Object<'a>,
    repositories: Vec<Pattern>,
    destinations: Vec<DestinationPattern>,
    cluster_kinds: KindLists,
    namespaced_kinds: KindLists,
}

impl<'a> AppProject<'a> {
    fn read(object: Object<'a>) -> Self {
        let root = object.root;
        let list = |path: String| root.items_at(&path).map(KindPattern::read).collect();
        let kinds = |scope| KindLists {
            whitelist: list(format!("spec.{scope}ResourceWhitelist")),
            blacklist: list(format!("spec.{scope}ResourceBlacklist")),
        };
        let destination = |entry| DestinationPattern {
            server: Pattern::at(entry, "server"),
            name: Pattern::at(entry, "name"),
            namespace: Pattern::at(entry, "namespace"),
        };
        let repository = |url| Pattern::new(&as_argocd_compares(url), true);
        Self {
            object,
            repositories: root.texts_at("spec.sourceRepos").map(repository).collect(),
            destinations: root.items_at("spec.destinations").map(destination).collect(),
            cluster_kinds: kinds("cluster"),
            namespaced_kinds: kinds("namespace"),
        }
    }

    /// The same violation may be listed more than once.
    fn violations<'s>(
        &self,
        subject: &'s Subject,
        app: &'s App,
        scoped: &HashSet<Scoped>,
    ) -> Vec<Violation<'s>> {
        let has_repositories = scoped.contains(&Scoped::Repository(self.object.name));
        let has_clusters = scoped.contains(&Scoped::Cluster(self.object.name));
        let mut found = Vec::new();
        let violation = |node, what, list| Violation { node, what, list, kind: None };
        for url in app.sources.iter().filter_map(|source| source.url.as_ref()) {
            if !has_repositories && url.known().is_some_and(|url| !self.allows_repository(url)) {
                found.push(violation(url.node, format!("to read {}", &**url), "sourceRepos"));
            }
        }
        let cluster = app.destination.cluster();
        let check_destination = |node, namespace: &str| {
            let is_allowed = has_clusters
                || placeholder::in_name(namespace)
                || self.allows_destination(app, namespace);
            let what = || format!("to deploy to the namespace `{namespace}` of {cluster}");
            (!is_allowed).then(|| violation(node, what(), "destinations"))
        };
        let namespace = app.destination.namespace.as_ref();
        found.extend(namespace.and_then(|namespace| check_destination(namespace.node, namespace)));
        for managed in app.unpatched().filter(|managed| !is_skipped(&managed.object)) {
            let (object, scope) = (&managed.object, subject.scope(&managed.object));
            if let Some(list) = self.list_against(managed, scope) {
                let what = format!("to sync the kind {}", object.kind);
                let kind = Some(*object);
                found.push(Violation { kind, ..violation(object.node_at("kind"), what, list) });
            }
            if let (Some(namespace), Some(Scope::Namespaced)) = (&managed.namespace, scope) {
                found.extend(check_destination(object.node_at("metadata.namespace"), namespace));
            }
        }
        found
    }

    fn allows_repository(&self, url: &str) -> bool {
        let url = as_argocd_compares(url);
        self.repositories.iter().any(|pattern| pattern.allows(&url))
            && !self.repositories.iter().any(|pattern| pattern.denies && pattern.matches(&url))
    }

    fn allows_destination(&self, app: &App, namespace: &str) -> bool {
        let (server, name) = match &app.destination {
            own if own.cluster() == IN_CLUSTER && own.name.is_some() => {
                (Some(IN_CLUSTER_SERVER), Some(IN_CLUSTER))
            }
            other => (
                other.server.as_ref().and_then(|s| s.known()),
                other.name.as_ref().and_then(|n| n.known()),
            ),
        };
        // Only the cluster's Secret tells which name goes with which server.
        let may_allow = |pattern: &Option<Pattern>, own: Option<&str>| {
            pattern.as_ref().is_some_and(|pattern| own.is_none_or(|own| pattern.allows(own)))
        };
        let mut allowed = false;
        for entry in &self.destinations {
            let Some(pattern) = &entry.namespace else { continue };
            if !may_allow(&entry.server, server) && !may_allow(&entry.name, name) {
                continue;
            }
            let is_surely_this_cluster = server.is_some() && entry.name.is_none();
            if is_surely_this_cluster && pattern.denies && pattern.matches(namespace) {
                return false;
            }
            allowed |= pattern.allows(namespace);
        }
        allowed
    }

    /// The list that keeps `managed` out, in whichever scope it may have.
    fn list_against(&self, managed: &Managed, scope: Option<Scope>) -> Option<&'static str> {
        let (cluster, namespaced) = (&self.cluster_kinds, &self.namespaced_kinds);
        let is_on = |list: &[KindPattern]| list.iter().any(|pattern| pattern.matches(managed));
        let as_cluster = (!is_on(&cluster.whitelist))
            .then_some(CLUSTER_WHITELIST)
            .or(is_on(&cluster.blacklist).then_some("clusterResourceBlacklist"));
        let as_namespaced = (!namespaced.whitelist.is_empty() && !is_on(&namespaced.whitelist))
            .then_some("namespaceResourceWhitelist")
            .or(is_on(&namespaced.blacklist).then_some("namespaceResourceBlacklist"));
        match scope {
            Some(Scope::Cluster) => as_cluster,
            Some(Scope::Namespaced) => as_namespaced,
            None => as_cluster.and(as_namespaced),
        }
    }
}
