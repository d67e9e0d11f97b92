use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use crate::check::finding::nearest_or;
use crate::check::workloads::{
    ObscureNamespaces, OperatedNames, ReferenceField, WORKLOADS, is_seen_whole, is_skipped,
    nodes_at, pod_of,
};
use crate::check::{Findings, Severity, Subject};
use crate::inventory::{App, FileNode, Object};
use crate::{placeholder, tree};

/// How many of an Application's names are looked at for a suggestion.
const MAX_CANDIDATES: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Name<'a> {
    kind: &'a str,
    name: &'a str,
}

/// What an object puts into a namespace: itself, or a Secret.
#[derive(Clone, Copy)]
struct Target<'a> {
    object: &'a Object<'a>,
    name: Name<'a>,
    namespace: &'a str,
}

struct Reference<'a> {
    user: &'a Object<'a>,
    node: FileNode<'a>,
    name: Name<'a>,
    namespace: &'a str,
    /// The keys or the ports that it asks for.
    parts: Vec<FileNode<'a>>,
}

/// What the whole repository has.
struct Repository<'a> {
    subject: &'a Subject<'a>,
    synced: HashSet<(Name<'a>, &'a str)>,
    written: HashMap<Name<'a>, Vec<&'a Object<'a>>>,
    obscure: ObscureNamespaces<'a>,
}

pub fn check(subject: &Subject, findings: &mut Findings) {
    let apps = subject.apps.iter().filter(|app| is_seen_whole(subject, app));
    let mut repository = None;
    for app in apps {
        let references = references_of(subject, app);
        if !references.is_empty() {
            repository.get_or_insert_with(|| Repository::of(subject)).check(
                app,
                &references,
                findings,
            );
        }
    }
}

impl<'a> Repository<'a> {
    fn of(subject: &'a Subject<'a>) -> Self {
        let synced = subject.apps.iter().flat_map(|app| targets_of(subject, app));
        Self {
            subject,
            synced: synced.map(|target| (target.name, target.namespace)).collect(),
            written: subject.objects.iter().into_group_map_by(|object| name_given_by(object)),
            obscure: ObscureNamespaces::of(subject),
        }
    }

    fn check(&self, app: &'a App<'a>, references: &[Reference<'a>], findings: &mut Findings) {
        let targets = targets_of(self.subject, app).collect_vec();
        let by_name = targets.iter().into_group_map_by(|it| (it.name, it.namespace));
        let namespaces: HashSet<&str> = targets.iter().map(|it| it.namespace).collect();
        let open_kinds = targets.iter().filter(|it| placeholder::in_name(it.name.name));
        let open_kinds: HashSet<&str> = open_kinds.map(|it| it.name.kind).collect();
        let used: HashSet<Name> = references.iter().map(|it| it.name).collect();
        let unused = targets.iter().filter(|it| !used.contains(&it.name));
        let unused = unused.into_group_map_by(|it| it.name.kind);
        let operated = OperatedNames::of(app);
        let mut reported = HashSet::new();
        for reference in references {
            let Reference { user, node, name, namespace, .. } = *reference;
            if let Some(found) = by_name.get(&(name, namespace)) {
                // Of several, a hook or an operator may merge one into the other.
                if let [target] = found[..] {
                    check_parts(app, reference, target, findings);
                }
                continue;
            }
            if self.synced.contains(&(name, namespace))
                || !namespaces.contains(namespace)
                || self.obscure.has(namespace)
                || open_kinds.contains(name.kind)
                || !reported.insert(name)
                || operated.may_explain(name.name)
            {
                continue;
            }
            let unused = unused.get(name.kind).into_iter().flatten().take(MAX_CANDIDATES);
            if let Some(help) = self.advice(app, name, unused.map(|it| it.name.name).collect()) {
                let Name { kind, name } = name;
                let message =
                    format!("{user} names the {kind} `{name}`, which nothing syncs beside it");
                findings.warn(node, message, help);
            }
        }
    }

    /// `None` where it is likelier to be made or copied by something that is not seen.
    fn advice(&self, app: &App, name: Name, unused: Vec<&str>) -> Option<String> {
        let namesakes = self.written.get(&name).map_or(&[][..], Vec::as_slice);
        // People make Secrets by hand, so only one that looks misspelt is reported.
        if name.kind == "Secret" {
            let near = crate::text::nearest(name.name, unused).filter(|_| namesakes.is_empty())?;
            return Some(format!("did you mean `{near}`, which no pod reads?"));
        }
        let is_within_app = |object: &Object| {
            let mut folders = app.sources.iter().filter_map(|source| source.folder.as_deref());
            folders.any(|folder| tree::is_within(object.path(), folder))
        };
        match namesakes.iter().take(MAX_CANDIDATES).find(|object| is_within_app(object)) {
            Some(own) if self.subject.is_synced(own) => {
                Some(format!("the one from {} goes to another namespace", own.path()))
            }
            Some(own) => Some(format!("have the Application sync {}", own.path())),
            None if namesakes.is_empty() => {
                Some(nearest_or(name.name, unused, "add it, unless something else creates it"))
            }
            None => None,
        }
    }
}

fn check_parts(app: &App, reference: &Reference, target: &Target, findings: &mut Findings) {
    if reference.parts.is_empty() {
        return;
    }
    let (object, Some(fields)) = (target.object, WORKLOADS.targets.get(target.object.kind)) else {
        return;
    };
    let keys = fields.keys.iter().flat_map(|path| object.root.at(path));
    let keys = keys.flat_map(|map| map.yaml.effective_entries()).map(|entry| entry.name());
    let values = fields.values.iter().flat_map(|path| nodes_at(object.root, path));
    let parts = keys.chain(values.filter_map(FileNode::text)).collect_vec();
    // What is empty, or allowed to differ, is filled in once it is in the cluster.
    let mut ignored = app.manifest.items_at("spec.ignoreDifferences");
    if parts.is_empty()
        || parts.iter().any(|part| placeholder::in_name(part))
        || fields.open.iter().any(|path| object.root.at(path).is_some())
        || ignored.any(|entry| entry.text_at("kind") == Some(target.name.kind))
    {
        return;
    }
    let noun = if target.name.kind == "Service" { "port" } else { "key" };
    for (node, part) in reference.parts.iter().filter_map(|node| Some((*node, node.text()?))) {
        if !parts.contains(&part) && !placeholder::in_name(part) && !WORKLOADS.given_parts.has(part)
        {
            let candidates = parts.iter().copied().take(MAX_CANDIDATES);
            findings.add(
                Severity::error_if(object.kind == "ConfigMap" && !object.root.file.is_guess()),
                node,
                format!("{} names the {noun} `{part}`, which {object} lacks", reference.user),
                nearest_or(part, candidates, &format!("add it in {}", object.path())),
            );
        }
    }
}

fn name_given_by<'a>(object: &Object<'a>) -> Name<'a> {
    let fields = WORKLOADS.targets.get(object.kind);
    let kind = fields.and_then(|it| it.gives.as_deref()).unwrap_or(object.kind);
    let name = fields.and_then(|it| object.root.text_at(it.name.as_deref()?));
    Name { kind, name: name.unwrap_or(object.name) }
}

fn targets_of<'a>(subject: &'a Subject<'a>, app: &'a App<'a>) -> impl Iterator<Item = Target<'a>> {
    app.objects.iter().map(move |managed| Target {
        object: &managed.object,
        name: name_given_by(&managed.object),
        namespace: subject.identity(app, managed).namespace,
    })
}

fn references_of<'a>(subject: &'a Subject<'a>, app: &'a App<'a>) -> Vec<Reference<'a>> {
    let mut references = Vec::new();
    for managed in &app.objects {
        let user = &managed.object;
        let (from, root) = pod_of(user).map_or((user.kind, user.root), |pod| ("Pod", pod));
        for field in WORKLOADS.references.iter().filter(|it| it.from == from && !is_skipped(user)) {
            let namespace = subject.identity(app, managed).namespace;
            let nodes = field.at.iter().flat_map(|path| nodes_at(root, path));
            references.extend(nodes.filter_map(|at| Reference::read(user, namespace, field, at)));
        }
    }
    references
}

impl<'a> Reference<'a> {
    fn read(
        user: &'a Object<'a>,
        namespace: &'a str,
        field: &'a ReferenceField,
        at: FileNode<'a>,
    ) -> Option<Self> {
        let (node, name) = at.node_and_text(field.name.as_deref().unwrap_or("name"))?;
        let is_needed = !at.is_true_at("optional")
            && at.text_at("kind").is_none_or(|kind| kind == field.to)
            && at.text_at("port.name").is_none_or(|port| !WORKLOADS.given_parts.has(port))
            && !name.is_empty()
            && !name.contains('@')
            && !placeholder::in_name(name)
            && !WORKLOADS.given_names.has(name);
        is_needed.then(|| Self {
            user,
            node,
            name: Name { kind: &field.to, name },
            namespace: at.text_at("namespace").unwrap_or(namespace),
            parts: field.parts.iter().flat_map(|path| nodes_at(at, path)).collect(),
        })
    }
}
