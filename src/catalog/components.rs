//! All the components that a platform can choose from: the built-in ones, and its organisation's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, DirEntry};

use super::TEMPLATES;
use super::component::{Component, DESCRIPTOR};
use super::kinds::{Addon, ApiTemplate, ComponentKind, EXTERNAL_SECRETS, Provider, ResourceKind};
use crate::error::{Error, Result};
use crate::names::RelativePath;
use crate::text;
use crate::tree::{self, Tree};

const BUILT_IN_FOLDER: &str = "catalog";

#[derive(Clone, Default)]
pub struct Catalog {
    pub addons: Components<Addon>,
    pub apis: Components<ApiTemplate>,
    pub resources: Components<ResourceKind>,
    pub providers: Components<Provider>,
    /// For each add-on, the length of the longest chain of add-ons that it needs.
    depths: BTreeMap<String, i32>,
}

/// The components of one kind, by name.
pub struct Components<K>(BTreeMap<String, Arc<Component<K>>>);

// Deriving these would ask the same of `K`.
impl<K> Clone for Components<K> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K> Default for Components<K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl Catalog {
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Catalog> = LazyLock::new(|| {
            let (mut catalog, files) = (Catalog::default(), files_of(&TEMPLATES));
            let loaded = catalog.add(BUILT_IN_FOLDER, &files, true).and_then(|_| catalog.link());
            loaded.map(|()| catalog).expect("the built-in catalog is valid")
        });
        &BUILT_IN
    }

    /// With the components in these folders of `files`. Each replaces a built-in one of its name, so
    /// that a new built-in component never breaks a repository that had the name first.
    pub fn with(folders: &[RelativePath], files: &Tree) -> Result<Self> {
        let mut catalog = Self::built_in().clone();
        for (index, folder) in folders.iter().enumerate() {
            if catalog.add(folder, files, false)? == 0 {
                return Err(Error::input(format!("there is no component in `{folder}`"))
                    .at_key(format!("catalogs.{index}"))
                    .hint(format!("each is a folder, as in {folder}/addons/NAME/{DESCRIPTOR}")));
            }
        }
        catalog.link().map(|()| catalog)
    }

    /// Loads one folder, and counts its components.
    fn add(&mut self, folder: &str, files: &Tree, is_built_in: bool) -> Result<usize> {
        let loaded = [
            self.addons.add(folder, files, is_built_in)?,
            self.apis.add(folder, files, is_built_in)?,
            self.resources.add(folder, files, is_built_in)?,
            self.providers.add(folder, files, is_built_in)?,
        ]
        .concat();
        let is_stray = |path: &&str| {
            tree::file_name(path) == DESCRIPTOR && !loaded.contains(&tree::parent(path))
        };
        match tree::under(files, folder).map(|(path, _)| path).find(is_stray) {
            Some(path) => Err(Error::input(format!("{path} is in no component's place")).hint(
                format!("move it to {folder}/KIND/NAME, where KIND is addons, apis, resources or providers"),
            )),
            None => Ok(loaded.len()),
        }
    }

    /// Checks what components say of each other, and puts the add-ons in order.
    fn link(&mut self) -> Result<()> {
        for resource in self.resources.iter() {
            for (name, parameter) in &resource.about.parameters {
                let key = format!("parameters.{name}.references");
                let other = parameter.references.as_ref().map(|other| self.resources.get(other));
                other.transpose().map_err(|error| resource.blame(&key, error))?;
            }
        }
        if let Some(provider) = self.providers.iter().find(|it| !it.about.parameters.is_empty()) {
            let error = Error::input("a provider takes no parameters").hint("remove them");
            return Err(provider.blame("parameters", error));
        }
        for addon in self.addons.iter() {
            for need in &addon.facts.needs {
                self.addons.get(need).map_err(|error| addon.blame("needs", error))?;
                if &*addon.name == EXTERNAL_SECRETS {
                    let error = Error::input(format!("{addon} syncs before every other add-on"));
                    return Err(addon.blame("needs", error.hint("remove `needs`")));
                }
            }
        }
        self.depths = self.order_addons()?;
        Ok(())
    }

    fn order_addons(&self) -> Result<BTreeMap<String, i32>> {
        let (mut depths, mut waiting) = (BTreeMap::new(), Vec::from_iter(self.addons.iter()));
        for depth in 0.. {
            let is_ready = |addon: &&Component<Addon>| {
                addon.facts.needs.iter().all(|need| depths.contains_key(&**need))
            };
            let (ready, rest): (Vec<_>, Vec<_>) = waiting.into_iter().partition(is_ready);
            waiting = rest;
            if ready.is_empty() {
                break;
            }
            depths.extend(ready.iter().map(|addon| (addon.name.to_string(), depth)));
        }
        let Some(first) = waiting.first() else { return Ok(depths) };
        let names = Vec::from_iter(waiting.iter().map(|addon| &*addon.name));
        let error = Error::input(format!("the needs of {} form a cycle", text::join_and(&names)));
        Err(first
            .blame("needs", error.hint("remove one of them: nothing in a cycle can sync first")))
    }

    /// How many add-ons have to become healthy, one after the other, before this one.
    pub fn depth_of(&self, addon: &str) -> i32 {
        self.depths.get(addon).copied().unwrap_or_default()
    }
}

impl<K: ComponentKind> Components<K> {
    pub fn iter(&self) -> impl Iterator<Item = &Component<K>> {
        self.0.values().map(Arc::as_ref)
    }

    pub fn get(&self, name: &str) -> Result<&Component<K>> {
        self.0.get(name).map(Arc::as_ref).ok_or_else(|| {
            Error::input(format!("the catalog has no {} `{name}`", K::NOUN))
                .hint(text::suggest(name, self.0.keys().map(String::as_str)))
        })
    }

    /// Loads this kind's components from one catalog, and returns their folders.
    fn add<'f>(
        &mut self,
        catalog: &str,
        files: &'f Tree,
        is_built_in: bool,
    ) -> Result<Vec<&'f str>> {
        let home = format!("{catalog}/{}s", K::COMMAND);
        let folders = tree::under(files, &home)
            .filter_map(|(path, _)| tree::folders_of(path).find(|it| tree::parent(it) == home));
        let folders = BTreeSet::from_iter(folders);
        for folder in &folders {
            let component = Arc::new(Component::<K>::load(folder, files, is_built_in)?);
            let replaced = self.0.insert(component.name.to_string(), Arc::clone(&component));
            if let Some(other) = replaced.filter(|other| !other.is_built_in) {
                let error = Error::input(format!("{component} is in {} already", other.folder));
                return Err(component.blame("", error.hint("rename or remove one of the two")));
            }
        }
        Ok(Vec::from_iter(folders))
    }
}

fn files_of(folder: &Dir) -> Tree {
    let files = folder.entries().iter().flat_map(|entry| match entry {
        DirEntry::Dir(inner) => files_of(inner),
        DirEntry::File(file) => {
            Tree::from([(file.path().to_string_lossy().into_owned(), file.contents().into())])
        }
    });
    files.collect()
}
