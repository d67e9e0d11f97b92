use std::collections::{HashMap, HashSet};

use crate::check::unused::used_first;
use crate::check::{Findings, Rule, Severity, Subject};
use crate::inventory::{
    ARGO_GROUP, App, FileNode, Glob, IN_CLUSTER, IN_CLUSTER_SERVER, Managed, Object, Scope, glob,
    is_literal,
};
use crate::placeholder;
use crate::url::as_argocd_compares;

pub const RULE: Rule = Rule {
    id: "project-violation",
    summary: "A project forbids an Application's source, destination or kind",
    check,
};

/// The patterns with wildcards in all projects together. Each is compiled to an automaton.
const MAX_PATTERNS: usize = 10_000;

const CLUSTER_WHITELIST: &str = "clusterResourceWhitelist";

fn check(subject: &Subject, findings: &mut Findings) {
    if subject.mentions("globalProjects") {
        return;
    }
    let mut projects: HashMap<&str, Vec<Project>> = HashMap::new();
    for object in projects_within_limit(subject).0 {
        projects.entry(object.name).or_default().push(Project::read(*object));
    }
    // A repository's or a cluster's Secret can add itself to a project.
    let widened: HashSet<&str> = subject.objects.iter().filter_map(scoped_project).collect();
    let may_be_stale = subject.has_projects_elsewhere();
    let mut apps: Vec<&App> = subject.apps.iter().filter(|app| app.has_final_fields).collect();
    apps.sort_by_cached_key(|app| used_first(subject, &app.object));
    let mut reported = HashSet::new();
    for app in apps {
        let Some(variants) = app.project.as_deref().and_then(|name| projects.get(name)) else {
            continue;
        };
        // `default` exists anyway, so a manifest of it counts only if it is synced.
        let is_doubtful = |Project { object, .. }: &Project| {
            subject.is_patched(object) || object.name == "default" && !subject.is_synced(object)
        };
        if variants.iter().any(is_doubtful) {
            continue;
        }
        let judge = |project: &Project| {
            project.violations(subject, app, widened.contains(project.object.name))
        };
        let mildest = variants
            .iter()
            .map(|project| (project, judge(project)))
            .min_by_key(|(_, all)| all.len());
        let Some((project, violations)) = mildest else { continue };
        let severity = Severity::error_if(!may_be_stale || subject.is_synced(&project.object));
        // One finding for each list and Application, and none for what another has been told.
        let mut lists = HashSet::new();
        for Violation { node, what, list, kind } in violations {
            if !(reported.insert((project.object.id, what.clone())) && lists.insert(list)) {
                continue;
            }
            let by_hand = || {
                let file = project.object.path();
                format!("correct this, change `{list}` in {file}, or use another project")
            };
            let grant = kind.filter(|_| list == CLUSTER_WHITELIST);
            let grant = grant.and_then(|kind| grant_in_spec(subject, project.object.name, &kind));
            findings.add(
                severity,
                node,
                format!(
                    "the project `{}` does not allow `{}` {what}",
                    project.object.name, app.name
                ),
                grant.unwrap_or_else(by_hand),
            );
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

fn scoped_project<'a>(object: &Object<'a>) -> Option<&'a str> {
    object
        .root
        .text_at("stringData.project")
        .or(object.root.text_at("spec.target.template.data.project"))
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

/// Patterns for a group, a kind and a name.
struct Kinds(Vec<[Option<Pattern>; 3]>);

impl Kinds {
    fn read(project: FileNode, path: &str) -> Self {
        let read = |entry| ["group", "kind", "name"].map(|key| Pattern::at(entry, key));
        Self(project.items_at(path).map(read).collect())
    }

    fn contains(&self, managed: &Managed) -> bool {
        let matches = |pattern: &Option<Pattern>, text: &str| {
            pattern.as_ref().map_or(text.is_empty(), |p| p.matches(text))
        };
        self.0.iter().any(|[group, kind, name]| {
            matches(group, managed.object.group)
                && matches(kind, managed.object.kind)
                && name.as_ref().is_none_or(|name| name.matches(&managed.name))
        })
    }
}

struct Project<'a> {
    object: Object<'a>,
    repositories: Vec<Pattern>,
    /// Patterns for a server, a cluster's name and a namespace.
    destinations: Vec<[Option<Pattern>; 3]>,
    /// The whitelist and the blacklist.
    cluster_kinds: [Kinds; 2],
    namespaced_kinds: [Kinds; 2],
}

impl<'a> Project<'a> {
    fn read(object: Object<'a>) -> Self {
        let root = object.root;
        let kinds = |scope| {
            ["White", "Black"]
                .map(|list| Kinds::read(root, &format!("spec.{scope}Resource{list}list")))
        };
        let destination =
            |entry| ["server", "name", "namespace"].map(|key| Pattern::at(entry, key));
        Self {
            object,
            repositories: root
                .texts_at("spec.sourceRepos")
                .map(|url| Pattern::new(&as_argocd_compares(url), true))
                .collect(),
            destinations: root.items_at("spec.destinations").map(destination).collect(),
            cluster_kinds: kinds("cluster"),
            namespaced_kinds: kinds("namespace"),
        }
    }

    /// One `what` may come several times.
    fn violations<'s>(
        &self,
        subject: &'s Subject,
        app: &'s App,
        is_widened: bool,
    ) -> Vec<Violation<'s>> {
        let mut found = Vec::new();
        let violation = |node, what, list| Violation { node, what, list, kind: None };
        for url in
            app.sources.iter().filter_map(|source| source.url.as_ref()).filter(|_| !is_widened)
        {
            if url.known().is_some_and(|url| !self.allows_repository(url)) {
                found.push(violation(url.node, format!("to read {}", &**url), "sourceRepos"));
            }
        }
        let cluster = app.destination.cluster();
        let forbids = |namespace: &str| {
            !is_widened
                && !placeholder::in_name(namespace)
                && !self.allows_destination(app, namespace)
        };
        let to = |namespace: &str| format!("to deploy to the namespace `{namespace}` of {cluster}");
        if let Some(namespace) =
            app.destination.namespace.as_ref().filter(|namespace| forbids(namespace))
        {
            found.push(violation(namespace.node, to(namespace), "destinations"));
        }
        for managed in app.objects.iter().filter(|managed| !managed.is_patched) {
            let (object, scope) = (&managed.object, subject.scope(&managed.object));
            if let Some(list) = self.list_against(managed, scope) {
                let what = format!("to sync the kind {}", object.kind);
                let kind = Some(*object);
                found.push(Violation { kind, ..violation(object.node_at("kind"), what, list) });
            }
            if let Some(namespace) =
                managed.namespace.as_deref().filter(|_| scope == Some(Scope::Namespaced))
                && forbids(namespace)
            {
                found.push(violation(
                    object.node_at("metadata.namespace"),
                    to(namespace),
                    "destinations",
                ));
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
        for [by_server, by_name, by_namespace] in &self.destinations {
            if let Some(pattern) = by_namespace
                .as_ref()
                .filter(|_| may_allow(by_server, server) || may_allow(by_name, name))
            {
                if pattern.denies
                    && pattern.matches(namespace)
                    && server.is_some()
                    && by_name.is_none()
                {
                    return false;
                }
                allowed |= pattern.allows(namespace);
            }
        }
        allowed
    }

    /// The list that keeps `managed` out, in whichever scope it may have.
    fn list_against(&self, managed: &Managed, scope: Option<Scope>) -> Option<&'static str> {
        let ([cluster_white, cluster_black], [white, black]) =
            (&self.cluster_kinds, &self.namespaced_kinds);
        let as_cluster = (!cluster_white.contains(managed))
            .then_some(CLUSTER_WHITELIST)
            .or(cluster_black.contains(managed).then_some("clusterResourceBlacklist"));
        let as_namespaced = (!white.0.is_empty() && !white.contains(managed))
            .then_some("namespaceResourceWhitelist")
            .or(black.contains(managed).then_some("namespaceResourceBlacklist"));
        match scope {
            Some(Scope::Cluster) => as_cluster,
            Some(Scope::Namespaced) => as_namespaced,
            None => as_cluster.and(as_namespaced),
        }
    }
}
