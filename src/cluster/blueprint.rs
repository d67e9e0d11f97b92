//! What a repository asks of a cluster.

use std::path::PathBuf;

use super::install::Install;
use super::secrets::{self, NeededSecret};
use crate::check::{self, Finding, Severity};
use crate::error::{Error, Result};
use crate::generate::Project;
use crate::inventory::{ARGO_GROUP, Files, Inventory, Origin};
use crate::platform::{self, Layout, PartId, credentials::Credential};
use crate::spec::Spec;

pub struct Blueprint {
    pub spec: Spec,
    pub credentials: Vec<Credential>,
    /// The Secrets to create, each with what has been offered for it so far.
    pub needs: Vec<NeededSecret>,
    /// The platform's folder, or `.` if that is the current one.
    pub(super) dir: PathBuf,
    pub(super) origin: Origin,
    pub(super) install: Option<Install>,
    pub(super) root: Root,
    /// Whether the install lists the SSH server's host key, which an edit by hand may have done.
    pub(super) trusts_host: bool,
    /// What `check` counts as errors.
    pub(super) faults: Vec<Finding>,
}

/// The Application that is applied by hand.
pub(super) struct Root {
    pub name: String,
    pub namespace: String,
    /// The folders that it syncs, from the top of the Git repository.
    pub paths: Vec<String>,
    /// Its file, after that of its project if that is another.
    pub files: Vec<String>,
}

impl Blueprint {
    pub fn read() -> Result<Self> {
        let dir = Project::find()?;
        let project = Project::read(&dir)?;
        let file = project.spec_file()?;
        let (spec, catalog) = (file.parse()?, project.catalog(&file)?);
        let parts = platform::Platform::new(&spec, &catalog).map_err(|error| file.locate(error))?;
        let (needs, credentials) = (secrets::needs(&parts.credentials), parts.credentials);
        let (checked, context) =
            check::read_folder(&dir, crate::repo::read_manifests(&dir)?, &[], None);
        let mut faults = check::run(&checked, &context).findings;
        faults.retain(|finding| finding.severity == Severity::Error);

        let (files, origin) = (Files::parse(&project.files), project.origin(&spec));
        let inventory = Inventory::of(&files, &origin);
        let folder = Layout::of(&spec).place(PartId::ArgoCd).path;
        let install = Install::find(&inventory, &folder);
        let host_key = format!("{} ", spec.repo.url.known_host());
        let trusts_host = files.under(&folder).any(|file| file.text.contains(&host_key));
        let root = Root::find(&inventory, &spec)?;
        let is_here = std::env::current_dir().is_ok_and(|here| here == dir);
        let dir = if is_here { PathBuf::from(".") } else { dir };
        Ok(Self { spec, credentials, needs, dir, origin, install, root, trusts_host, faults })
    }

    /// Argo CD's namespace.
    pub fn namespace(&self) -> &str {
        self.spec.argocd.namespace()
    }

    /// A path as an argument. kubectl runs in the user's folder, where KUBECONFIG's paths start.
    pub(super) fn path(&self, path: &str) -> String {
        self.dir.join(path).display().to_string()
    }
}

impl Root {
    fn find(inventory: &Inventory, spec: &Spec) -> Result<Self> {
        let place = Layout::of(spec).place(PartId::Root);
        let in_file = inventory.apps.iter().filter(|app| app.object.path() == place.file);
        let app = in_file.min_by_key(|app| app.name != place.name).ok_or_else(|| {
            Error::input(format!("{} has no root Application", place.file))
                .hint("restore the file, or name the right one as layout.root.file in the spec")
        })?;
        let project = (inventory.of_kind(ARGO_GROUP, "AppProject"))
            .find(|it| Some(it.name) == app.project.as_deref() && it.path() != place.file);
        let paths = app.sources.iter().filter_map(|source| source.path.as_deref());
        Ok(Self {
            name: app.object.name.to_owned(),
            namespace: app.object.namespace.unwrap_or(spec.argocd.namespace()).to_owned(),
            paths: paths.map(str::to_owned).collect(),
            files: project.map(|it| it.path().to_owned()).into_iter().chain([place.file]).collect(),
        })
    }
}
