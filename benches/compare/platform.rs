//! A generated platform, a user's edits to it, and the change that is then merged with them.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::lab::Lab;
use crate::measure::Job;

pub const URL: &str = "https://github.com/acme/platform.git";
pub const SPEC: &str = "planewright.yaml";

/// Path → text.
pub type Files = BTreeMap<String, String>;

pub struct Platform<'l> {
    /// As `init` has left it.
    pub dir: PathBuf,
    lab: &'l Lab,
    apps: usize,
}

impl<'l> Platform<'l> {
    /// With no apps, it is what `init` writes by default.
    pub fn new(lab: &'l Lab, apps: usize) -> Self {
        let mut platform = Self { dir: PathBuf::new(), lab, apps };
        platform.dir = platform.init().run_once();
        platform
    }

    pub fn init(&self) -> Job<'l> {
        if self.apps == 0 {
            return Job::new(self.lab).planewright(["init", "--repo-url", URL, "--yes"]);
        }
        self.init_from(&self.spec(0..0))
    }

    pub fn regenerate(&self) -> Job<'l> {
        Job::in_copy_of(self.lab, &self.pending()).planewright(["regenerate"])
    }

    /// A copy with the user's edits and a changed spec.
    pub fn pending(&self) -> PathBuf {
        let dir = self.lab.copy_of(&self.dir);
        fs::write(dir.join(SPEC), self.spec(self.changed_apps())).unwrap();
        self.edit(&dir);
        dir
    }

    /// Every file, the spec and `.planewright/` too, with no Git repository around them.
    pub fn finished_tree(&self) -> PathBuf {
        let dir = self.lab.copy_of(&self.dir);
        fs::remove_dir_all(dir.join(".git")).unwrap();
        dir
    }

    pub fn files(&self) -> Files {
        read(&self.dir)
    }

    /// What the changed spec renders.
    pub fn next_files(&self) -> Files {
        read(&self.init_from(&self.spec(self.changed_apps())).run_once())
    }

    /// Makes the user's edits in a folder, and commits them.
    pub fn edit(&self, dir: &Path) {
        for file in self.edited_files().map(|path| dir.join(path)) {
            fs::write(&file, with_edit(&fs::read_to_string(&file).unwrap())).unwrap();
        }
        self.lab.commit_all(dir);
    }

    pub fn edited(&self, mut files: Files) -> Files {
        for path in self.edited_files() {
            files.insert(path.clone(), with_edit(&files[&path]));
        }
        files
    }

    /// One file each changes for two apps in five, which is a tenth of all files.
    fn changed_apps(&self) -> Range<usize> {
        0..self.apps * 2 / 5
    }

    /// As many as change. Half of them do both, and so need a merge.
    fn edited_files(&self) -> impl Iterator<Item = String> {
        let apps = self.apps / 5..self.apps * 3 / 5;
        apps.map(|app| format!("argocd/applications/app-{app}-dev.yaml"))
    }

    fn init_from(&self, spec: &str) -> Job<'l> {
        let file = self.lab.folder().join(SPEC);
        fs::write(&file, spec).unwrap();
        Job::new(self.lab).planewright(["init", "--spec", file.to_str().unwrap()])
    }

    fn spec(&self, without_pruning: Range<usize>) -> String {
        let apps = (0..self.apps).map(|app| {
            let sync = if without_pruning.contains(&app) { "no-prune" } else { "auto" };
            let chart = format!("repo: https://charts.acme.example, name: chart-{app}");
            format!("  app-{app}:\n    chart: {{{chart}, version: 1.{app}.0}}\n    sync: {sync}\n")
        });
        format!(
            "format: 1\nname: platform\nrepo:\n  url: {URL}\ncrossplane:\n  scope: namespaced\n\
             clouds:\n  aws: {{}}\napps:\n{}",
            apps.collect::<String>()
        )
    }
}

fn with_edit(application: &str) -> String {
    assert!(application.contains("\nmetadata:\n"));
    application.replacen("\nmetadata:\n", "\nmetadata:\n  labels:\n    team: payments\n", 1)
}

/// The files that every tool has to write: all but Git's and planewright's own.
pub fn files_in(dir: &Path) -> impl Iterator<Item = PathBuf> {
    let is_own = |name: &std::ffi::OsStr| name == ".git" || name == ".planewright" || name == SPEC;
    let entries = WalkDir::new(dir).into_iter().filter_entry(move |it| !is_own(it.file_name()));
    entries.map(Result::unwrap).filter(|it| it.file_type().is_file()).map(|it| it.into_path())
}

fn read(dir: &Path) -> Files {
    let name = |file: &Path| file.strip_prefix(dir).unwrap().to_str().unwrap().to_owned();
    files_in(dir).map(|file| (name(&file), fs::read_to_string(file).unwrap())).collect()
}
