//! Keys for the spec, each with the file that it was read from.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::survey::{Synced, folder};
use crate::catalog::Version;
use crate::catalog::releases::Releases;
use crate::inventory::{App, FileNode, Object, Pin};
use crate::platform::{Place, ProjectId};

#[derive(Clone, Serialize)]
pub struct Inference {
    /// The spec's key, with dots.
    pub key: String,
    pub value: Value,
    /// Where it was read.
    pub file: String,
}

/// Keys that are accepted or refused together.
#[derive(Default)]
pub struct Proposal {
    pub inferences: Vec<Inference>,
}

impl Proposal {
    pub fn of(key: impl Into<String>, value: impl Serialize, file: &str) -> Self {
        let mut proposal = Self::default();
        proposal.set(key, value, file);
        proposal
    }

    /// Proposes a key, unless its value is `None`.
    pub fn set(&mut self, key: impl Into<String>, value: impl Serialize, file: &str) {
        let value = json!(value);
        if !value.is_null() {
            self.inferences.push(Inference { key: key.into(), value, file: file.to_owned() });
        }
    }

    /// Proposes the text at `path` of a manifest, if there is any.
    pub fn copy(&mut self, key: impl Into<String>, from: FileNode, path: &str) {
        self.set(key, from.text_at(path), &from.file.path);
    }

    /// Proposes an exact version that is not the catalog's, so that the spec alone renders the same.
    pub fn version(&mut self, name: &str, pin: &Pin, releases: &Releases) {
        let version = Version::new(pin.version);
        if version.exact().is_some() && releases.newest().as_ref() != Some(&version) {
            self.set(format!("versions.{name}"), version, &pin.node.file.path);
        }
    }

    /// Proposes a key of `layout`, with how an object and the folder that it syncs differ from `usual`.
    pub fn place(&mut self, usual: &Place, object: &Object, folder: Option<&str>) {
        let differences = [
            ("name", Some(object.name).filter(|name| *name != usual.name)),
            ("path", folder.filter(|path| *path != usual.path && !path.is_empty())),
            ("file", Some(object.path()).filter(|file| *file != usual.file)),
        ];
        let placement: Map<_, _> = differences
            .into_iter()
            .filter_map(|(key, value)| Some((key.to_owned(), value?.into())))
            .collect();
        if !placement.is_empty() {
            self.set(format!("layout.{}", usual.key), placement, object.path());
        }
    }

    pub fn place_app(&mut self, usual: &Place, app: &App) {
        self.place(usual, &app.object, folder(app));
    }

    /// Places the Application that manages an object, so that new objects go beside that one.
    pub fn place_manager(&mut self, usual: Place, synced: Synced) -> Place {
        let folder = synced.object.root.file.folder();
        self.place(&usual, &synced.app.object, Some(folder));
        Place { path: folder.to_owned(), ..usual }
    }

    /// Has the Applications of a generated project join the project of `app` instead.
    pub fn join_project(&mut self, project: ProjectId, app: &App) {
        let usual = project.usual_name();
        let found = app.project.as_ref().and_then(|it| it.known()).filter(|it| *it != usual);
        self.set(format!("layout.project-{usual}.name"), found, app.object.path());
    }
}
