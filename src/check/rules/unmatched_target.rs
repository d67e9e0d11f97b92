use std::collections::{HashMap, HashSet};

use regex_lite::Regex;

use crate::check::finding::nearest_or;
use crate::check::workloads::is_seen_whole;
use crate::check::{Findings, Subject};
use crate::inventory::{Build, Content, File, FileNode, Managed, is_kustomization};
use crate::placeholder;

/// How many names are looked at for a suggestion.
const MAX_CANDIDATES: usize = 100;

pub fn check(subject: &Subject, findings: &mut Findings) {
    let mut users: HashMap<&str, Vec<&str>> = HashMap::new();
    for (folder, build) in &subject.builds {
        build.bases.iter().for_each(|base| users.entry(base).or_default().push(folder));
    }
    let (mut rendered, mut added) = (HashMap::new(), HashSet::new());
    for app in &subject.apps {
        for source in app.sources.iter().filter(|source| source.content == Content::Kustomize) {
            let Some(folder) = source.folder.as_deref() else { continue };
            let components = source.node.texts_at("kustomize.components");
            added.extend(components.filter_map(|path| crate::tree::resolve(folder, path)));
            if app.sources.len() == 1 && is_seen_whole(subject, app) {
                rendered.insert(folder, &app.objects[..]);
            }
        }
    }
    let broken = subject.broken.iter().map(|it| &*it.node.file.path).collect();
    let builds = Builds { subject, users, rendered, broken };
    for (folder, build) in &subject.builds {
        let options = build.inputs.first().and_then(|file| file.root());
        if let Some(options) = options.filter(|it| has_targets(*it) && !added.contains(*folder))
            && let Some(scope) = builds.scope_of(folder)
        {
            scope.check(options, findings);
        }
    }
    let mut seen = HashSet::new();
    for app in subject.apps.iter().filter(|app| app.has_final_fields && !app.is_generated()) {
        for source in &app.sources {
            if let Some(options) = source.node.at("kustomize").filter(|it| has_targets(*it))
                && options.at("components").is_none()
                && subject.context.stands_for(source.revision.as_deref())
                && seen.insert((options.file.id(), options.yaml.span.start))
                && let Some(scope) = source.folder.as_deref().and_then(|it| builds.scope_of(it))
            {
                scope.check(options, findings);
            }
        }
    }
}

fn has_targets(options: FileNode) -> bool {
    let lists = ["patches", "patchesJson6902", "replacements", "images", "replicas"];
    lists.iter().any(|key| options.items_at(key).next().is_some())
}

struct Builds<'a> {
    subject: &'a Subject<'a>,
    /// The kustomizations that list each folder.
    users: HashMap<&'a str, Vec<&'a str>>,
    /// What kustomize has made of a folder, with its charts and its remote bases.
    rendered: HashMap<&'a str, &'a [Managed<'a>]>,
    /// The kustomizations with an entry that is missing.
    broken: HashSet<&'a str>,
}

/// All that the settings of one kustomization can apply to.
#[derive(Default)]
struct Scope<'a> {
    objects: Vec<&'a Managed<'a>>,
    /// The kustomizations at any depth, their resources and their patches.
    files: Vec<&'a File>,
    /// Whether some objects are known only as they come out, after the settings have changed them.
    is_output: bool,
    /// Whether a tool has refused some source of the repository.
    has_failed: bool,
}

impl<'a> Builds<'a> {
    /// A component applies to whatever uses it. `None` if any of that is not seen.
    fn scope_of(&self, folder: &'a str) -> Option<Scope<'a>> {
        let (mut scope, mut tops) = (Scope::default(), Vec::new());
        let (mut open, mut seen) = (vec![folder], HashSet::from([folder]));
        while let Some(folder) = open.pop() {
            let build = self.subject.builds.get(folder)?;
            if build.inputs.first()?.root()?.text_at("kind") == Some("Component") {
                open.extend(self.users.get(folder)?.iter().filter(|user| seen.insert(user)));
                continue;
            }
            scope.objects.extend(&build.objects);
            if !build.unseen.is_empty() {
                scope.objects.extend(*self.rendered.get(folder)?);
                scope.is_output = true;
            }
            tops.push(build);
        }
        scope.files = self.files_of(tops);
        scope.has_failed = !self.subject.failures.is_empty();
        let hides_objects = |file: &&File| {
            file.error.is_some()
                || file.is_template
                || self.broken.contains(&*file.path)
                || file.text.contains("helmChartInflationGenerator")
        };
        (!scope.objects.is_empty() && !scope.files.iter().any(hides_objects)).then_some(scope)
    }

    fn files_of(&self, mut open: Vec<&'a Build<'a>>) -> Vec<&'a File> {
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        while let Some(build) = open.pop() {
            files.extend(&build.inputs);
            let bases = build.bases.iter().filter(|base| seen.insert(**base));
            open.extend(bases.filter_map(|base| self.subject.builds.get(base)));
        }
        files
    }
}

impl Scope<'_> {
    fn check(&self, options: FileNode, findings: &mut Findings) {
        let patches = options.items_at("patches").chain(options.items_at("patchesJson6902"));
        let replaced = options.items_at("replacements").flat_map(|it| it.items_at("targets"));
        let targets = patches.filter_map(|patch| patch.at("target"));
        let mentions = |words: &[&str]| {
            let files = || self.files.iter().chain([&options.file]);
            words.iter().any(|word| files().any(|file| file.text.contains(word)))
        };
        let knows_names =
            !mentions(&["/metadata/name\n", "/metadata/name\"", "- metadata.name\n", "allowName"]);
        if !(mentions(&["allowKindChange", "path: /kind", "path: /apiVersion", "transformers:"])
            || self.is_output && mentions(&["$patch: delete"]))
        {
            for target in targets.chain(replaced.filter_map(|it| it.at("select"))) {
                self.check_target(target, knows_names, findings);
            }
        }
        // Kustomize itself refuses these, so a failure to build has said it already.
        if knows_names && !self.has_failed {
            options.items_at("replicas").for_each(|it| self.check_target(it, true, findings));
        }
        if !self.is_output {
            self.check_images(options, findings);
        }
    }

    /// Points at the first field that leaves no object.
    fn check_target(&self, target: FileNode, knows_names: bool, findings: &mut Findings) {
        let has_generators =
            |file: &&File| is_kustomization(&file.path) && file.text.contains("Generator:");
        let may_be_generated = target.text_at("kind").is_none_or(|kind| {
            kind.contains("ConfigMap") || kind.contains("Secret") || kind.contains('*')
        });
        if may_be_generated && self.files.iter().any(has_generators) {
            return;
        }
        let mut left = self.objects.clone();
        for field in ["kind", "group", "version", "name"] {
            let Some((node, wanted)) = target.node_and_text(field) else { continue };
            if wanted.is_empty() || field == "name" && !knows_names {
                continue;
            }
            let pattern = Pattern::new(wanted);
            let before = left.clone();
            left.retain(|managed| match field {
                "name" => pattern.may_name(managed),
                _ => pattern.matches(field_of(managed, field)),
            });
            if left.is_empty() {
                let others = before.iter().take(MAX_CANDIDATES).map(|it| field_of(it, field));
                return findings.warn(
                    node,
                    format!("no object that this applies to has the {field} `{wanted}`"),
                    nearest_or(wanted, others, "correct it, or remove the entry"),
                );
            }
        }
    }

    fn check_images(&self, options: FileNode, findings: &mut Findings) {
        let Some(images) = options.at("images") else { return };
        // A patch or a base's `images` may bring an image that no manifest has.
        let texts = self.files.iter().flat_map(|file| match std::ptr::eq(*file, options.file) {
            true => [&file.text[..images.yaml.span.start], &file.text[images.yaml.span.end..]],
            false => [&file.text[..], ""],
        });
        let lines = texts.flat_map(str::lines).filter(|line| {
            ["image", "value", "newName"].iter().any(|key| line.contains(key))
                && !line.trim_start().starts_with('#')
        });
        let words = lines.flat_map(|line| line.split([' ', '"', '\'', ',', '{', '}', '=']));
        let mut used: HashSet<&str> = words.map(image_name).collect();
        self.objects.iter().for_each(|it| collect_images(it.object.root, &mut used));
        for entry in images.items() {
            let node = entry.at("name").unwrap_or(entry);
            let name = image_name(node.text().and_then(|it| it.split('=').next()).unwrap_or(""));
            if matches!(Pattern::new(name), Pattern::Literal(_)) && !used.contains(name) {
                let is_meant = |used: &&str| used.rsplit('/').next() == name.rsplit('/').next();
                let help = match used.iter().copied().filter(is_meant).min() {
                    Some(meant) => format!("write it as the manifest does: `{meant}`"),
                    None => "write it as the manifest does, or remove the entry".to_owned(),
                };
                findings.warn(node, format!("no container has the image `{name}`"), help);
            }
            used.extend(entry.text_at("newName"));
        }
    }
}

fn collect_images<'a>(node: FileNode<'a>, images: &mut HashSet<&'a str>) {
    images.extend(node.text_at("image").map(|image| image_name(image.trim())));
    let values = node.yaml.entries().iter().map(|entry| node.to(&entry.value));
    values.chain(node.items()).for_each(|inner| collect_images(inner, images));
}

/// Without its tag and its digest. A colon before a slash starts a port.
fn image_name(image: &str) -> &str {
    let image = image.split('@').next().unwrap_or_default();
    image.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map_or(image, |(name, _)| name)
}

fn field_of<'m>(managed: &'m Managed, field: &str) -> &'m str {
    match field {
        "kind" => managed.object.kind,
        "group" => managed.object.group,
        "version" => managed.object.version,
        _ => managed.object.name,
    }
}

/// Kustomize takes each field of a target for a regular expression that has to match all of it.
enum Pattern<'a> {
    Literal(&'a str),
    Regex(Regex),
    Unknown,
}

impl<'a> Pattern<'a> {
    fn new(text: &'a str) -> Self {
        if text.is_empty() || placeholder::in_path(text) {
            Self::Unknown
        } else if text.contains(['*', '|', '(', '[', '+', '^', '$', '?', '\\']) {
            Regex::new(&format!("^(?:{text})$")).map_or(Self::Unknown, Self::Regex)
        } else {
            Self::Literal(text)
        }
    }

    fn matches(&self, text: &str) -> bool {
        match self {
            Self::Literal(literal) => *literal == text,
            Self::Regex(regex) => regex.is_match(text),
            Self::Unknown => true,
        }
    }

    /// An object answers to every name that it has had, and only the first and the last are known.
    fn may_name(&self, managed: &Managed) -> bool {
        let (first, last) = (managed.object.name, &*managed.name);
        match self {
            _ if self.matches(first) || self.matches(last) => true,
            _ if managed.object.kind == "Namespace" && first != last => true,
            // What has been rendered has its prefixes in its first name already.
            Self::Literal(name) => {
                last.contains(name)
                    && (name.contains(first) || managed.object.root.file.is_derived())
            }
            _ => first != last,
        }
    }
}
