//! The files that Helm, kustomize or another program can read for a source.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Map, Value, json};

use super::facts::FACTS;
use super::itemised::{itemised, label};
use super::requirements::texts_in;
use super::state::DesiredState;
use crate::catalog::argocd::FETCH_TIMEOUT;
use crate::inventory::{Content, File, FileNode, Files, Object, Source};
use crate::spec::FILE_NAME as SPEC;
use crate::tree;
use crate::yaml::Node;

/// Whether the content of a file can bear on what is synced.
pub fn can_matter(path: &str) -> bool {
    !FACTS.inert_files.any_ends(path) && !path.split('/').any(|part| part == ".planewright")
}

pub fn is_manifest(path: &str) -> bool {
    Files::reads(path) && can_matter(path) && tree::file_name(path) != SPEC
}

/// Where a source begins to read. Many Applications may share one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SourceRoot {
    content: Content,
    folder: Option<String>,
    /// The files and folders that its options name, but for values that have been parsed.
    named: Vec<String>,
}

impl SourceRoot {
    pub fn of(source: &Source, state: &DesiredState) -> Self {
        let folder = source.folder.as_deref().unwrap_or_default();
        let files = state.inventory.files;
        let options = source.tools().filter_map(|tool| source.node.yaml.get(tool));
        let places = options.flat_map(texts_in).flat_map(|text| {
            let below_ref = text.strip_prefix('$').and_then(|it| Some(it.split_once('/')?.1));
            let from_top = below_ref.or(text.strip_prefix('/'));
            // Jsonnet's libraries are named from the top, with no slash in front.
            let from_top = from_top.or(Some(text).filter(|_| source.content == Content::Directory));
            let from_here = source.folder.as_ref().and_then(|it| tree::resolve(it, text));
            from_here.into_iter().chain(from_top.and_then(|it| state.origin.local_path(it)))
        });
        let values: HashSet<&str> = source.value_files.iter().map(|it| it.path.as_str()).collect();
        let named = places.filter(|path| {
            (files.has_file(path) || files.has_folder(path))
                && !tree::is_within(folder, path)
                && !values.contains(path.as_str())
        });
        Self { content: source.content, folder: source.folder.clone(), named: named.collect() }
    }
}

impl DesiredState<'_> {
    /// A node's data, without the versions that it pins. Those are compared apart.
    pub fn without_pins(&self, node: &Node) -> Value {
        let pins = self.inventory.pins.iter().map(|pin| (&raw const *pin.node.yaml, pin.version));
        let pins = self.cache.pin_nodes.get_or_init(|| pins.collect());
        match pins.get(&&raw const *node).zip(node.text()) {
            // How long kustomize waits for a base has no bearing on what it gets.
            Some((version, text)) => text.replace(version, "").replace(FETCH_TIMEOUT, "").into(),
            None if !node.items().is_empty() => {
                node.items().iter().map(|item| self.without_pins(item)).collect()
            }
            None if !node.entries().is_empty() => node
                .effective_entries()
                .map(|it| (it.name(), self.without_pins(&it.value)))
                .collect(),
            None => node.to_json(),
        }
    }
}

/// All that a source can read, as data that is the same after a move or a reformatting.
///
/// Manifests that are synced as they are written are left out, since each is judged as an object.
pub fn contents(start: &SourceRoot, state: &DesiredState) -> Value {
    let home = start.folder.as_deref().unwrap_or_default();
    let mut reader =
        SourceReader { state, home, seen: HashSet::new(), found: SourceFiles::default() };
    let mut open = start.named.clone();
    match start.content {
        Content::Helm if start.folder.is_some() => open.extend(reader.add_chart()),
        Content::Kustomize => {
            open.push(home.to_owned());
            open = reader.add_kustomizations(open);
        }
        _ => open.extend(start.folder.clone()),
    }
    reader.add_all(open, start.content);
    json!(reader.found)
}

struct SourceReader<'r, 'a> {
    state: &'r DesiredState<'a>,
    /// The source's folder. The keys of `files` and `kustomizations` lead from there.
    home: &'r str,
    seen: HashSet<String>,
    found: SourceFiles,
}

#[derive(Default, serde::Serialize)]
struct SourceFiles {
    files: Map<String, Value>,
    kustomizations: Map<String, Value>,
    /// By the object that each names.
    patches: Map<String, Value>,
}

impl<'a> SourceReader<'_, 'a> {
    /// Adds these files and folders, and whatever a link or a relative path in them leads to.
    fn add_all(&mut self, mut open: Vec<String>, content: Content) {
        let (files, snapshot) = (self.state.inventory.files, self.state.snapshot);
        while let Some(place) = open.pop() {
            if !self.seen.insert(place.clone()) {
                continue;
            }
            let links = tree::under(&snapshot.links, &place).map(|(link, _)| link);
            let links = links.chain(snapshot.links.contains_key(&place).then_some(&*place));
            let to_folders = links.filter(|link| !files.has_file(link));
            open.extend(to_folders.filter_map(|link| snapshot.target_of(link)));
            let Some(bytes) = files.tree.get(&place) else {
                open.extend(tree::under(&files.tree, &place).map(|(path, _)| path.to_owned()));
                continue;
            };
            let parsed = files.get(&place).filter(|file| is_data(file));
            let is_manifest = content == Content::Directory
                && parsed.is_some()
                && tree::is_within(&place, self.home);
            if is_manifest || !can_matter(&place) {
                continue;
            }
            if content != Content::Helm || tree::file_name(&place) == "Chart.yaml" {
                open.extend(paths_leading_up(&place, &String::from_utf8_lossy(bytes)));
            }
            let data = parsed.map(|file| file.roots().map(|it| it.yaml.to_json()).collect());
            let data = data.unwrap_or_else(|| digest(bytes));
            self.found.files.insert(tree::relative(self.home, &place), data);
        }
    }

    /// Adds a chart's own file, and returns the other places that Helm reads, but for its values.
    fn add_chart(&mut self) -> Vec<String> {
        let files = self.state.inventory.files;
        let in_chart = |name: &str| tree::join(self.home, name);
        let mut places: Vec<String> = FACTS.chart_parts.iter().map(in_chart).collect();
        if let Some(chart) = files.chart(self.home) {
            self.seen.extend([chart.file.path.clone(), in_chart("values.yaml")]);
            self.found.files.insert("Chart.yaml".to_owned(), self.state.without_pins(chart.yaml));
            let dependencies = chart.items_at("dependencies");
            let local =
                dependencies.filter_map(|it| it.text_at("repository")?.strip_prefix("file://"));
            places.extend(local.filter_map(|path| tree::resolve(self.home, path)));
        }
        // A library chart's template may read the files of the chart that includes it.
        let mut parts = places.iter().flat_map(|place| tree::under(&files.tree, place));
        let reads_any_file = parts.any(|(path, bytes)| {
            can_matter(path) && String::from_utf8_lossy(bytes).contains(".Files")
        });
        places.extend(reads_any_file.then(|| self.home.to_owned()));
        places
    }

    /// Adds the kustomizations and patches that these places lead to. Returns the other places.
    fn add_kustomizations(&mut self, mut open: Vec<String>) -> Vec<String> {
        let inventory = self.state.inventory;
        let (mut others, mut manifests, mut copies) = (Vec::new(), Vec::new(), false);
        let mut visited = HashSet::new();
        while let Some(place) = open.pop() {
            if !visited.insert(place.clone()) {
                continue;
            }
            let build = inventory.builds.get(place.as_str());
            let Some(root) = build.and_then(|build| build.inputs.first()?.root()) else {
                match inventory.files.get(&place).filter(|file| is_patch(file)) {
                    Some(file) => open.extend(self.add_patches(file)),
                    None => others.push(place),
                }
                continue;
            };
            copies |= FACTS.copying_fields.iter().any(|field| root.at(field).is_some());
            for entry in root.yaml.effective_entries() {
                let lists_resources = FACTS.resource_lists.has(entry.name());
                for path in self.places_named(root.to(&entry.value)) {
                    let is_manifest = lists_resources && inventory.files.has_file(&path);
                    if is_manifest { manifests.push(path) } else { open.push(path) }
                }
            }
            others.extend(root.at("helmCharts").map(|_| tree::join(&place, "charts")));
            let options = self.options_of(root);
            if !options.is_empty() {
                let path = tree::relative(self.home, &root.file.path);
                self.found.kustomizations.insert(path, options.into());
            }
        }
        others.extend(manifests.into_iter().filter(|_| copies));
        others
    }

    /// Returns the places that the file names, as a transformer's settings do.
    fn add_patches(&mut self, file: &'a File) -> Vec<String> {
        for patch in file.roots().filter_map(|root| Object::read(0, root)) {
            let mut key = label(&patch);
            if self.found.patches.contains_key(&key) {
                key = format!("patch {} of {key}", self.found.patches.len());
            }
            self.found.patches.insert(key, itemised(&patch));
        }
        file.roots().flat_map(|root| self.places_named(root)).collect()
    }

    /// A kustomization without the entries that only name a manifest, a base or a patch here.
    fn options_of(&self, root: FileNode) -> Map<String, Value> {
        let mut options = Map::new();
        for entry in root.yaml.effective_entries() {
            let (name, value) = (entry.name(), root.to(&entry.value));
            if FACTS.resource_lists.has(name) || name == "patches" {
                let says_more = |item: &FileNode| match item.yaml.entries() {
                    [] => self.places_named(*item).is_empty(),
                    entries => entries.iter().any(|it| it.name() != "path"),
                };
                let rest =
                    value.items().filter(says_more).map(|it| self.state.without_pins(it.yaml));
                let rest = Some(rest.collect::<Vec<_>>()).filter(|rest| !rest.is_empty());
                options.extend(rest.map(|rest| (name.to_owned(), rest.into())));
            } else if !matches!(name, "apiVersion" | "kind") {
                options.insert(name.to_owned(), self.state.without_pins(value.yaml));
            }
        }
        options
    }

    /// The files and folders that a text below `node` names, by itself or as `key=path`.
    fn places_named(&self, node: FileNode) -> Vec<String> {
        let (inventory, folder) = (self.state.inventory, node.file.folder());
        let paths = texts_in(node.yaml).into_iter().filter_map(|text| text.rsplit('=').next());
        let exists = |path: &String| {
            inventory.files.has_file(path)
                || inventory.builds.contains_key(path.as_str())
                || self.state.snapshot.links.contains_key(path)
                || inventory.files.has_folder(path) && !tree::is_within(folder, path)
        };
        paths.filter_map(|path| tree::resolve(folder, path)).filter(exists).collect()
    }
}

/// Whether a file's documents are all that there is to it.
pub fn is_data(file: &File) -> bool {
    file.error.is_none()
        && !file.is_template
        && (tree::is_yaml(&file.path) || file.root().is_some())
}

fn is_patch(file: &File) -> bool {
    is_data(file) && file.roots().all(|root| Object::read(0, root).is_some())
}

/// Where each `../path` in a file leads, unless that is a folder above it.
fn paths_leading_up(file: &str, text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"./-_".contains(c));
    let paths = words.filter(|word| word.contains("../"));
    let places = paths.filter_map(|path| tree::resolve(tree::parent(file), path));
    places.filter(|place| !tree::is_within(file, place)).collect()
}

/// Stands for a file's content, whichever line endings it was checked out with.
fn digest(bytes: &[u8]) -> Value {
    let mut hasher = DefaultHasher::new();
    for line in bytes.split(|&byte| byte == b'\n') {
        line.strip_suffix(b"\r").unwrap_or(line).hash(&mut hasher);
    }
    hasher.finish().into()
}
