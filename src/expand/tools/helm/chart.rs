//! A chart with its dependencies in place, as `helm dependency build` would leave it.

use serde_json::Value;

use crate::catalog::Version;
use crate::expand::tools::download::Remote;
use crate::expand::tools::job::Mount;
use crate::expand::tools::{Checkout, Tools, Unavailable};
use crate::tree::{self, Tree};
use crate::yaml::{self, Node};

/// How many charts one may pull in. Two that depend on each other would never end.
const MAX_DEPENDENCIES: usize = 256;

pub struct Chart {
    pub name: String,
    pub files: Tree,
    /// The dependencies that are not at hand, and have been struck from its `Chart.yaml`.
    pub left_out: Vec<Unavailable>,
    /// Those of its folders that are this repository's.
    pub own_folders: Vec<Mount>,
}

impl Chart {
    pub fn with_dependencies(
        tools: &Tools,
        checkout: &Checkout,
        folder: &str,
    ) -> Result<Self, Unavailable> {
        Self::gather(tools, checkout, folder, &mut 0)
    }

    fn gather(
        tools: &Tools,
        checkout: &Checkout,
        folder: &str,
        gathered: &mut usize,
    ) -> Result<Self, Unavailable> {
        let read = |name| checkout.document(&tree::join(folder, name));
        let metadata = read("Chart.yaml")?;
        let own = checkout.is_own().then(|| Mount { named: String::new(), folder: folder.into() });
        let mut chart = Self {
            name: metadata.text_at("name").unwrap_or_default().to_owned(),
            files: checkout.folder(folder)?,
            left_out: Vec::new(),
            own_folders: own.into_iter().collect(),
        };
        // Charts of API version 1 list their dependencies in a file of their own.
        let (list_name, list, lock) = match read("requirements.yaml") {
            Ok(list) => ("requirements.yaml", list, read("requirements.lock")),
            Err(_) => ("Chart.yaml", metadata, read("Chart.lock")),
        };
        let vendored = chart.subchart_names();
        let mut kept = Vec::new();
        for (index, dependency) in list.items_at("dependencies").iter().enumerate() {
            let name = dependency.text_at("name").unwrap_or_default();
            if !vendored.iter().any(|it| it == name) {
                *gathered += 1;
                if *gathered > MAX_DEPENDENCIES {
                    return Err(Unavailable::TooLarge(format!("the chart {}", chart.name)));
                }
                let found = find(tools, checkout, folder, dependency, lock.as_ref().ok());
                match found {
                    Ok(Some((checkout, folder))) => {
                        let subchart = Self::gather(tools, &checkout, &folder, gathered)?;
                        chart.add(subchart, index, dependency.text_at("alias").unwrap_or(name));
                    }
                    // Helm says what is wrong with it.
                    Ok(None) => {}
                    Err(unavailable) => {
                        chart.left_out.push(unavailable);
                        continue;
                    }
                }
            }
            kept.push(with_numbers_as_typed(dependency));
        }
        if kept.len() < list.items_at("dependencies").len() {
            let mut rewritten = with_numbers_as_typed(&list);
            rewritten["dependencies"] = kept.into();
            chart.files.insert(list_name.to_owned(), rewritten.to_string().into_bytes().into());
        }
        Ok(chart)
    }

    fn add(&mut self, subchart: Self, index: usize, alias: &str) {
        let files = subchart.files.into_iter();
        self.files
            .extend(files.map(|(path, it)| (format!("charts/dependency-{index}/{path}"), it)));
        self.left_out.extend(subchart.left_out);
        // Whatever its folder is called, Helm prints its alias.
        let folder_of = |named: &str| tree::join(&format!("charts/{alias}"), named);
        let mounts = subchart.own_folders.into_iter();
        self.own_folders.extend(mounts.map(|it| Mount { named: folder_of(&it.named), ..it }));
    }

    /// The charts under `charts/`, whether unpacked or as `NAME-VERSION.tgz`.
    fn subchart_names(&self) -> Vec<String> {
        let names = tree::under(&self.files, "charts").filter_map(|(path, content)| {
            match path.split('/').collect::<Vec<_>>()[1..] {
                [_, "Chart.yaml"] => {
                    Some(yaml::documents_in(content).first()?.text_at("name")?.to_owned())
                }
                [archive] => {
                    let stem = archive.strip_suffix(".tgz")?;
                    let is_version = |it: &str| Version::new(it).exact().is_some();
                    let mut splits = stem.match_indices('-').map(|(dash, _)| stem.split_at(dash));
                    let found = splits.find(|(_, rest)| is_version(rest.trim_start_matches('-')));
                    Some(found.map_or(stem, |(name, _)| name).to_owned())
                }
                _ => None,
            }
        });
        names.collect()
    }
}

/// The checkout and the folder of a dependency. `None` if it does not say where it is, or is not there.
fn find(
    tools: &Tools,
    checkout: &Checkout,
    folder: &str,
    dependency: &Node,
    lock: Option<&Node>,
) -> Result<Option<(Checkout, String)>, Unavailable> {
    let text = |key| dependency.text_at(key).unwrap_or_default();
    let (name, repository) = (text("name"), text("repository"));
    if let Some(path) = repository.strip_prefix("file://") {
        let folder = checkout.locate(folder, path)?;
        return Ok(checkout.has_folder(&folder).then(|| (checkout.clone(), folder)));
    }
    if repository.is_empty() {
        return Ok(None);
    }
    let is_exact = Version::new(text("version")).exact().is_some();
    let mut locked = lock.into_iter().flat_map(|lock| lock.items_at("dependencies"));
    let locked = locked.find(|it| !is_exact && it.text_at("name") == Some(name));
    let version = locked.and_then(|it| it.text_at("version")).unwrap_or(text("version"));
    let (repository, name, version) = (repository.into(), name.into(), version.into());
    Ok(Some((tools.remote(Remote::Chart { repository, name, version })?, String::new())))
}

/// A map as JSON, in which `appVersion: 1.10` stays the text that it is to Helm.
fn with_numbers_as_typed(map: &Node) -> Value {
    let entries = map.effective_entries().map(|entry| match entry.value.text() {
        Some(text) if entry.value.is_number() => (entry.name(), text.into()),
        _ => (entry.name(), entry.value.to_json()),
    });
    entries.collect()
}
