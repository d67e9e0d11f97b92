//! Which projects the repository defines, and which it only names.

use std::collections::BTreeSet;

use super::{ARGO_GROUP, Inventory};

/// Up to this many undefined projects are taken for oversights, however few are defined.
const MAX_OVERSIGHTS: usize = 3;

impl Inventory<'_> {
    /// The names of the AppProjects, as written and as synced, and `default`.
    pub fn project_names(&self) -> BTreeSet<&str> {
        let projects = || self.of_kind(ARGO_GROUP, "AppProject");
        let managed = projects().flat_map(|project| self.managers(project));
        let renamed = managed.map(|(_, managed)| &*managed.name);
        projects().map(|project| project.name).chain(renamed).chain(["default"]).collect()
    }

    /// Whether most of the projects that Applications name are not defined here, so that a script
    /// or another repository must be making them.
    pub fn has_projects_elsewhere(&self) -> bool {
        let named: BTreeSet<&str> =
            self.apps.iter().filter_map(|app| app.project.as_ref()?.known()).collect();
        let undefined = named.difference(&self.project_names()).count();
        undefined > MAX_OVERSIGHTS && undefined * 2 > named.len()
    }
}
