//! Copies what a kustomization reads, and nothing else, so that no other file bears on the digest.
//!
//! Remote entries are pointed at their downloads. Those that are not at hand are struck out, and so
//! are plugins. An entry that leaves its repository stops the job, since kustomize would follow it.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::Value;

use super::fields::{self, FIELDS};
use super::remote::RemoteEntry;
use crate::expand::tools::download::{MANIFESTS, Remote};
use crate::expand::tools::helm::Chart;
use crate::expand::tools::job::Mount;
use crate::expand::tools::source::{KUSTOMIZATION_NAMES, KustomizeSettings};
use crate::expand::tools::{Checkout, Job, Tools, Unavailable};
use crate::tree;
use crate::url::is_remote_base;
use crate::yaml::{self, Node};

/// The folder of the copy that has the source's own repository.
pub const TOP: &str = "repository";
const MAX_DEPTH: usize = 64;

/// What kustomize has to be allowed for this copy.
#[derive(Default)]
pub struct Needs {
    pub helm: bool,
    pub files_of_other_folders: bool,
    pub built_in_plugins: bool,
}

pub struct Copy<'a> {
    job: &'a mut Job,
    tools: &'a Tools,
    needs: Needs,
    /// The first is at [`TOP`].
    checkouts: Vec<Checkout>,
    /// The folders of the copy whose kustomizations have been taken in.
    visited: HashSet<String>,
}

/// A kustomization's folder.
struct Place {
    checkout: Checkout,
    /// The checkout's folder in the copy.
    top: String,
    folder: String,
    depth: usize,
}

impl Place {
    fn in_copy(&self, path: &str) -> String {
        tree::join(&self.top, path)
    }

    fn locate(&self, written: &str) -> Result<String, Unavailable> {
        let is_absolute = std::path::Path::new(written).has_root();
        let path = tree::resolve(&self.folder, written).filter(|_| !is_absolute);
        path.ok_or_else(|| Unavailable::OutsideFolder(written.to_owned()))
    }
}

impl<'a> Copy<'a> {
    pub fn make(
        job: &'a mut Job,
        tools: &'a Tools,
        checkout: &Checkout,
        folder: &str,
        settings: &KustomizeSettings,
    ) -> Result<Needs, Unavailable> {
        let (needs, checkouts, visited) = Default::default();
        let mut copy = Self { job, tools, needs, checkouts, visited };
        let place = copy.place(checkout.clone(), folder.to_owned(), 0);
        copy.job.folder = place.in_copy(folder);
        let exists =
            |written: &&String| place.locate(written).is_ok_and(|it| checkout.has_folder(&it));
        let components = settings.components.iter();
        let components = components.filter(|it| !settings.ignore_missing_components || exists(it));
        let components = components.map(|written| written.as_str().into()).collect();
        copy.add_kustomization(&place, |kustomization| {
            fields::append(kustomization, "patches", settings.patches.clone());
            fields::append(kustomization, "components", components);
        })?;
        Ok(copy.needs)
    }

    fn place(&mut self, checkout: Checkout, folder: String, depth: usize) -> Place {
        let known = self.checkouts.iter().position(|it| Arc::ptr_eq(&it.files, &checkout.files));
        let top = match known.unwrap_or(self.checkouts.len()) {
            0 => TOP.to_owned(),
            index => format!("remote-{index}"),
        };
        if known.is_none() {
            let mount = Mount { named: top.clone(), folder: String::new() };
            self.job.mounts.extend(checkout.is_own().then_some(mount));
            self.checkouts.push(checkout.clone());
        }
        Place { checkout, top, folder, depth }
    }

    fn add_kustomization(
        &mut self,
        place: &Place,
        extend: impl FnOnce(&mut Value),
    ) -> Result<(), Unavailable> {
        if !self.visited.insert(place.in_copy(&place.folder)) {
            return Ok(());
        }
        if place.depth > MAX_DEPTH {
            return Err(Unavailable::TooLarge("the chain of bases".to_owned()));
        }
        let names = KUSTOMIZATION_NAMES.map(|name| tree::join(&place.folder, name));
        let present = names.iter().filter(|path| place.checkout.files.contains_key(*path));
        present.clone().try_for_each(|path| self.add_file(place, path))?;
        let path = present.clone().next().unwrap_or(&names[0]);
        let written = place.checkout.document(path)?.to_json();
        let mut kustomization = written.clone();
        extend(&mut kustomization);
        fields::modernize_charts(&mut kustomization);

        for field in &FIELDS.files {
            for entry in fields::texts(&mut kustomization, field) {
                self.add_listed_file(place, &entry, field.contains("Generator"))?;
            }
        }
        for field in &FIELDS.plugins {
            for entry in fields::each(&mut kustomization, field) {
                self.add_plugin(place, entry, field == "generators")?;
            }
        }
        for field in &FIELDS.resources {
            for entry in fields::each(&mut kustomization, field) {
                self.add_resource(place, entry)?;
            }
        }
        self.add_charts(place, &mut kustomization)?;
        if kustomization != written {
            fields::remove_struck(&mut kustomization);
            // With all else struck out, kustomize would call it empty.
            if let Value::Object(fields) = &mut kustomization {
                fields.entry("resources").or_insert(Value::Array(Vec::new()));
            }
            let text = yaml::block(&kustomization) + "\n";
            self.job.files.insert(place.in_copy(path), text.into_bytes().into());
        }
        Ok(())
    }

    fn add_file(&mut self, place: &Place, path: &str) -> Result<(), Unavailable> {
        let content = place.checkout.file(path)?.clone();
        self.needs.files_of_other_folders |= !tree::is_within(path, &place.folder);
        self.job.files.entry(place.in_copy(path)).or_insert(content);
        self.job.inputs.extend(place.checkout.is_own().then(|| path.to_owned()));
        Ok(())
    }

    fn add_listed_file(
        &mut self,
        place: &Place,
        entry: &str,
        has_key: bool,
    ) -> Result<(), Unavailable> {
        let written = entry.split_once('=').filter(|_| has_key).map_or(entry, |(_, path)| path);
        match written {
            _ if written.starts_with("http://") || written.starts_with("https://") => {
                Err(Unavailable::NotFetchable(written.to_owned()))
            }
            _ if is_inline(written) && place.locate(written).is_ok() => Ok(()),
            _ => self.add_file(place, &place.locate(written)?),
        }
    }

    fn add_resource(&mut self, place: &Place, entry: &mut Value) -> Result<(), Unavailable> {
        let Some(written) = entry.as_str() else { return Ok(()) };
        let path = place.locate(written)?;
        if place.checkout.has_folder(&path) {
            let base = self.place(place.checkout.clone(), path, place.depth + 1);
            return self.add_kustomization(&base, |_| {});
        }
        if place.checkout.files.contains_key(&path) || !is_remote_base(written) {
            return self.add_file(place, &path);
        }
        let checkout = match RemoteEntry::of(written) {
            RemoteEntry::File => self.tools.remote(Remote::Manifests { url: written.to_owned() }),
            RemoteEntry::Base { url, revision, .. } => self.tools.repository(&url, revision),
        };
        *entry = match (checkout, RemoteEntry::of(written)) {
            (Err(unavailable), _) => self.leave_out(unavailable),
            (Ok(checkout), RemoteEntry::File) => {
                let name = format!("remote-{}.yaml", self.job.files.len());
                let path = place.in_copy(&tree::join(&place.folder, &name));
                self.job.files.insert(path, checkout.file(MANIFESTS)?.clone());
                name.into()
            }
            (Ok(checkout), RemoteEntry::Base { folder, .. }) => {
                let folder = checkout.locate("", &format!("/{folder}"))?;
                let base = self.place(checkout, folder, place.depth + 1);
                self.add_kustomization(&base, |_| {})?;
                tree::relative(&place.in_copy(&place.folder), &base.in_copy(&base.folder)).into()
            }
        };
        Ok(())
    }

    /// kustomize's own plugins stay, but for the one that runs Helm with arguments of its choice.
    fn add_plugin(
        &mut self,
        place: &Place,
        entry: &mut Value,
        is_generator: bool,
    ) -> Result<(), Unavailable> {
        let Some(written) = entry.as_str() else { return Ok(()) };
        let settings = match place.checkout.files.get(&place.locate(written)?) {
            Some(content) => yaml::documents_in(content),
            None if is_inline(written) => yaml::documents_in(written.as_bytes()),
            None => Vec::new(),
        };
        let is_foreign = |it: &&Node| {
            it.text_at("apiVersion").is_some_and(|version| version != "builtin")
                || it.text_at("kind") == Some("HelmChartInflationGenerator")
        };
        if let Some(foreign) = settings.iter().find(is_foreign) {
            let kind = foreign.text_at("kind").unwrap_or_default();
            *entry = self.leave_out(Unavailable::Plugin(format!("its `{kind}`")));
        } else if settings.is_empty() && is_generator {
            *entry = self.leave_out(Unavailable::Plugin(format!("the generator {written}")));
        } else {
            // Its settings may name any file in the kustomization's folder.
            self.needs.built_in_plugins = true;
            for (path, content) in place.checkout.folder(&place.folder)? {
                let path = place.in_copy(&tree::join(&place.folder, &path));
                self.job.files.entry(path).or_insert(content);
            }
            if !is_inline(written) {
                self.add_resource(place, entry)?;
            }
        }
        Ok(())
    }

    /// Puts each chart where kustomize looks before it downloads one.
    fn add_charts(&mut self, place: &Place, kustomization: &mut Value) -> Result<(), Unavailable> {
        let mut home = place.locate("charts")?;
        for written in fields::texts(kustomization, "helmGlobals.chartHome") {
            home = place.locate(&written)?;
        }
        for entry in fields::each(kustomization, "helmCharts") {
            // kustomize passes a release's name where Helm would take a flag too.
            if fields::texts(entry, "releaseName").iter().any(|name| name.starts_with('-')) {
                return Err(Unavailable::Invalid("a `releaseName`".to_owned()));
            }
            let [name, repository, version] = ["name", "repo", "version"]
                .map(|field| fields::texts(entry, field).pop().unwrap_or_default());
            let folder =
                tree::resolve(&home, &name).ok_or(Unavailable::OutsideFolder(name.clone()))?;
            let chart = self.tools.helm.version().and_then(|_| {
                if place.checkout.has_folder(&folder) || repository.is_empty() {
                    return Chart::with_dependencies(self.tools, &place.checkout, &folder);
                }
                let checkout = self.tools.remote(Remote::Chart { repository, name, version })?;
                Chart::with_dependencies(self.tools, &checkout, "")
            });
            match chart {
                Err(unavailable) => *entry = self.leave_out(unavailable),
                Ok(chart) => {
                    let files = chart.files.into_iter();
                    let in_copy = |path: &str| place.in_copy(&tree::join(&folder, path));
                    self.job.files.extend(files.map(|(path, content)| (in_copy(&path), content)));
                    self.job.left_out.extend(chart.left_out);
                    self.needs.helm = true;
                    self.needs.files_of_other_folders |= !tree::is_within(&folder, &place.folder);
                    fields::each(entry, "repo").into_iter().for_each(|it| *it = "".into());
                }
            }
        }
        Ok(())
    }

    /// Returns what takes the entry's place.
    fn leave_out(&mut self, unavailable: Unavailable) -> Value {
        self.job.left_out.push(unavailable);
        Value::Null
    }
}

fn is_inline(entry: &str) -> bool {
    entry.contains(": ") || entry.contains('\n')
}
