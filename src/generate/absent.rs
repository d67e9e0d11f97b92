//! The generated files that an adopted repository has never had.
//!
//! To the merge they look like files that the user deleted, which keeps them away. But the user must
//! not be told that they deleted them, and one that a new resource needs is written after all.

use std::collections::BTreeSet;

use super::Project;
use super::sides::Sides;
use crate::inventory::{Files, Inventory};
use crate::merge::{Note, same_content};
use crate::platform::{Layout, PartId, ProjectId};
use crate::render::Rendered;
use crate::spec::Spec;
use crate::text;
use crate::tree::{self, Changes, Tree};

const GITIGNORE: &str = ".gitignore";

/// By their paths in the base. A `.gitignore` of the user's own does not count as the generated one.
pub struct Absent(pub BTreeSet<String>);

impl Absent {
    pub fn find(project: &Project, sides: &Sides) -> Self {
        let Some(record) = project.record.as_ref().filter(|record| record.is_adopted) else {
            return Self(BTreeSet::new());
        };
        let is_lacking = |path: &str| match sides.users_version(path) {
            Some(own) if path == GITIGNORE => !same_content(own, &sides.base[path]),
            Some(_) => false,
            None => sides.regrouping.hosts_of(path).is_empty(),
        };
        // The adoption itself has no list yet, so then every file that is missing counts.
        let is_listed = |path: &str| record.absent.as_ref().is_none_or(|all| all.contains(path));
        Self(sides.base.keys().filter(|it| is_listed(it) && is_lacking(it)).cloned().collect())
    }

    /// Keeps the merge out of the user's own `.gitignore`, and says what to add to it instead.
    pub fn spare_gitignore(&self, sides: &Sides, base: &mut Tree) -> Option<String> {
        let new = sides.rendered.get(GITIGNORE).filter(|_| self.0.contains(GITIGNORE))?;
        let old = base.insert(GITIGNORE.to_owned(), new.clone())?;
        let own = sides.users_version(GITIGNORE).cloned().unwrap_or_default();
        let [old, own, new] = [&old, &own, new].map(|content| text::editable(content));
        let is_news = |line: &&str| old.lines().chain(own.lines()).all(|known| known != *line);
        let files: Vec<&str> =
            new.lines().filter(|line| !line.starts_with('#')).filter(is_news).collect();
        (!files.is_empty()).then(|| {
            let files = text::join_and(&files);
            format!("keep {files} out of Git, by your own {GITIGNORE} or outside the repository")
        })
    }

    /// One sentence in place of the notes that would call these files deleted.
    pub fn reword(&self, notes: &mut Vec<Note>) -> Option<String> {
        let mut files = Vec::new();
        notes.retain(|note| match note {
            Note::StaysDeleted { file } if self.0.contains(file) => {
                files.push(file.clone());
                false
            }
            _ => true,
        });
        let list = text::join_and(&files);
        (!files.is_empty())
            .then(|| format!("not written, since this adopted repository never had them: {list}"))
    }

    /// Adds an environment's Application and project along with its first resource. Where the folder
    /// has manifests already, that would start to sync more than was asked for.
    pub fn supply_infrastructure(
        &self,
        project: &Project,
        spec: &Spec,
        rendered: &Rendered,
        changes: &mut Changes,
    ) {
        let layout = Layout::of(spec);
        for environment in spec.environments.keys() {
            let application = layout.place(PartId::Infrastructure(environment));
            let has_manifests =
                tree::under(&project.files, &application.path).any(|(path, _)| Files::reads(path));
            if has_manifests || !self.0.contains(&application.file) {
                continue;
            }
            let first = tree::under(changes, &application.path)
                .find(|(path, content)| content.is_some() && Files::reads(path));
            if first.is_none_or(|(path, _)| is_synced(project, spec, changes, path)) {
                continue;
            }
            let its_project = layout.place(PartId::Project(ProjectId::Infrastructure(environment)));
            for file in [application.file, its_project.file] {
                let content = rendered.files.get(&file).filter(|_| self.0.contains(&file));
                changes.extend(content.map(|content| (file.clone(), Some(content.clone()))));
            }
        }
    }

    /// Those that are still generated, and still absent, after the changes.
    pub fn after(mut self, render: &Tree, changes: &Changes) -> BTreeSet<String> {
        self.0.retain(|path| render.contains_key(path) && !changes.contains_key(path));
        self.0
    }
}

fn is_synced(project: &Project, spec: &Spec, changes: &Changes, path: &str) -> bool {
    let files = Files::parse(&tree::changed(&project.files, changes));
    let inventory = Inventory::of(&files, &project.origin(spec));
    inventory.apps.iter().flat_map(|app| &app.objects).any(|managed| managed.object.path() == path)
}
