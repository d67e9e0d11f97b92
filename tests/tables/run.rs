//! Runs the tables in this folder through [`super::plan`], in memory and without Git.
//!
//! They are unit tests of the binary: `cargo test --bin planewright tables`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::{Plan, Project, Request, plan};
use crate::catalog::Version;
use crate::error::Result;
use crate::merge::Decision;
use crate::pins::Upgrade;
use crate::repo::Snapshot;
use crate::spec::FILE_NAME as SPEC;
use crate::tree::{self, Tree};
use crate::yaml;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    /// Each case starts from the repository that this spec generates.
    spec: String,
    cases: BTreeMap<String, Vec<Run>>,
}

/// What the user does to the files, what they then ask for, and what has to come of it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Run {
    /// By path, each old text with the new one.
    edit: BTreeMap<String, BTreeMap<String, String>>,
    write: BTreeMap<String, String>,
    rename: BTreeMap<String, String>,
    delete: Vec<String>,

    set: Vec<String>,
    pin: BTreeMap<String, String>,
    /// The pins to upgrade.
    upgrade: Vec<String>,
    major: bool,
    restore: Vec<String>,

    pins: BTreeMap<String, String>,
    /// By path, a part of the file's text.
    contains: BTreeMap<String, String>,
    absent: Vec<String>,
    /// A part of some note.
    says: Option<String>,
    /// The files with a conflict. By default there must be none.
    conflicts: Vec<String>,
    /// A part of the error's message.
    error: Option<String>,
}

fn text_of<'t>(files: &'t Tree, path: &str) -> &'t str {
    str::from_utf8(files.get(path).unwrap_or_else(|| panic!("{path} is missing"))).unwrap()
}

impl Run {
    fn change_by_hand(&self, files: &mut Tree) {
        for (path, replacements) in &self.edit {
            for (old, new) in replacements {
                let text = text_of(files, path);
                assert!(text.contains(old), "{path} lacks {old:?}:\n{text}");
                files.insert(path.clone(), text.replace(old, new).into_bytes().into());
            }
        }
        files.extend(self.write.iter().map(|(path, text)| (path.clone(), text.as_bytes().into())));
        for (from, to) in &self.rename {
            let content = files.remove(from).expect(from);
            files.insert(to.clone(), content);
        }
        self.delete.iter().for_each(|path| drop(files.remove(path).expect(path)));
    }

    fn plan(&self, files: &Tree) -> Result<Plan> {
        let empty = Project::read(Path::new("/no/such/folder"))?;
        let project = empty.with_files(Snapshot { files: files.clone(), ..Snapshot::default() })?;
        let mut spec_file = project.spec_file()?;
        self.set.iter().try_for_each(|setting| spec_file.set(&setting.parse()?))?;
        let mut request = Request { restore: self.restore.clone(), ..Request::default() };
        request
            .pins
            .forced
            .extend(self.pin.iter().map(|(pin, it)| (pin.clone(), Version::new(it))));
        request.pins.upgrade = (!self.upgrade.is_empty())
            .then(|| Upgrade { may_cross_major: self.major, only: self.upgrade.clone() });
        plan(&project, spec_file, request, &mut |_| Decision::Undecided)
    }

    fn check(&self, files: &mut Tree) {
        self.change_by_hand(files);
        let plan = match (self.plan(files), &self.error) {
            (Ok(plan), None) => plan,
            (Ok(_), Some(words)) => panic!("there is no error that says {words:?}"),
            (Err(error), Some(words)) if error.message.contains(words) => return,
            (Err(error), _) => panic!("{error:?}"),
        };
        *files = tree::changed(files, &plan.changes);
        let conflicts = Vec::from_iter(plan.conflicts.iter().map(|it| it.file.clone()));
        assert_eq!(conflicts, self.conflicts, "{:?}", plan.conflicts);
        for (pin, version) in &self.pins {
            assert_eq!(plan.pins.get(pin).expect(pin).version.as_str(), version, "{pin}");
        }
        for (path, part) in &self.contains {
            let text = text_of(files, path);
            assert!(text.contains(part), "{path} lacks {part:?}:\n{text}");
        }
        self.absent.iter().for_each(|path| assert!(!files.contains_key(path), "{path} is there"));
        let notes = plan.notes.iter().map(ToString::to_string).chain(plan.advice);
        let notes = Vec::from_iter(notes).join("\n");
        assert!(
            notes.contains(self.says.as_deref().unwrap_or_default()),
            "the notes are:\n{notes}"
        );
    }
}

fn run_table(text: &str) {
    let table: Table = yaml::read_built_in(text);
    let mut generated = Tree::from([(SPEC.to_owned(), table.spec.as_bytes().into())]);
    Run::default().check(&mut generated);
    let fails = |runs: &[Run]| {
        let mut files = generated.clone();
        std::panic::catch_unwind(move || runs.iter().for_each(|run| run.check(&mut files))).is_err()
    };
    let failed = Vec::from_iter(table.cases.iter().filter(|(_, runs)| fails(runs)).map(|it| it.0));
    assert!(failed.is_empty(), "these cases fail: {failed:#?}");
}

#[test]
fn pins() {
    run_table(include_str!("pins.yaml"));
}

#[test]
fn files() {
    run_table(include_str!("files.yaml"));
}
