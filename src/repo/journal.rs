//! Replaces files so that it can be undone, also by a later process.
//!
//! The journal is a folder beside the spec. `new-N` is the Nth file's new content until it is
//! renamed into place, and `old-N` is what it replaces. A new folder is filled as `folder-N`, and
//! renamed whole. Nothing outside the journal changes before `plan.json` is in it, and removing
//! that file makes the change final.
//!
//! Each stage is flushed to the disk before the next begins, so a power cut leaves what a kill would.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::base;
use super::commit::Setup;
use super::disk::{flush, if_present, is_taken, link_or_copy, step, write_flushed};
use super::git::blob_id;
use crate::error::{Error, Result};
use crate::tree::{self, Bytes, Changes, Tree, folders_of};

pub const FOLDER: &str = ".planewright-journal";
const PLAN: &str = "plan.json";

/// Whether a change in `dir` has begun and not ended.
pub fn has_plan(dir: &Path) -> bool {
    dir.join(FOLDER).join(PLAN).is_file()
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct JournalPlan {
    pub files: Vec<PlannedFile>,
    /// Sorted, and so parents first.
    pub new_folders: Vec<String>,
    pub git: Setup,
}

#[derive(Serialize, Deserialize)]
pub struct PlannedFile {
    pub path: String,
    existed: bool,
    /// The id of the new content, or `None` for a deletion.
    new: Option<String>,
}

impl JournalPlan {
    pub fn new(before: &Tree, changes: &Changes, mut new_folders: Vec<String>, git: Setup) -> Self {
        let describe = |(path, content): (&String, &Option<Bytes>)| PlannedFile {
            path: path.clone(),
            existed: before.contains_key(path),
            new: content.as_ref().map(|content| blob_id(content).to_string()),
        };
        let mut files: Vec<PlannedFile> = changes.par_iter().map(describe).collect();
        // In this order a change that stops halfway is safe to merge from, even without its
        // journal: a base copy is never ahead of its file, and a moved file is never missing.
        files.sort_by_key(|file| (base::is_own(&file.path), file.new.is_none()));
        new_folders.sort();
        Self { files, new_folders, git }
    }

    /// The outermost new folder that `path` is, or is in, with its number.
    fn new_folder_around<'p>(&self, path: &'p str) -> Option<(usize, &'p str)> {
        folders_of(path).rev().chain([path]).find_map(|folder| {
            let number = self.new_folders.binary_search_by(|new| new.as_str().cmp(folder)).ok()?;
            Some((number, folder))
        })
    }
}

pub struct Journal {
    pub dir: PathBuf,
    pub plan: JournalPlan,
}

impl Journal {
    /// The journal that an earlier run left in `dir`. One without a plan has nothing to undo.
    pub fn left_in(dir: &Path) -> Result<Option<Self>> {
        let folder = dir.join(FOLDER);
        let Ok(metadata) = folder.symlink_metadata() else { return Ok(None) };
        let foreign = || {
            Error::environment(format!("{} is not a journal that can be read", folder.display()))
                .hint("compare the files with `git status`, then delete it")
        };
        if !metadata.is_dir() {
            return Err(foreign());
        }
        let file = folder.join(PLAN);
        let json = if_present(fs::read(&file)).map_err(|cause| Error::io("read", &file, &cause))?;
        let plan: JournalPlan = match json {
            Some(json) => serde_json::from_slice(&json).map_err(|_| foreign())?,
            None => JournalPlan::default(),
        };
        let paths = plan.files.iter().map(|file| &file.path).chain(&plan.new_folders);
        if !paths.into_iter().all(|path| tree::is_confined(path)) {
            return Err(foreign());
        }
        Ok(Some(Self { dir: dir.to_owned(), plan }))
    }

    /// A path inside the journal's folder.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.dir.join(FOLDER).join(name)
    }

    /// Where a path waits that a new folder brings with it.
    fn in_new_folder(&self, path: &str) -> Option<PathBuf> {
        let (number, folder) = self.plan.new_folder_around(path)?;
        let mut aside = self.new_folder(number);
        aside.extend(path[folder.len()..].split('/').skip(1));
        Some(aside)
    }

    fn new_folder(&self, number: usize) -> PathBuf {
        self.scratch(&format!("folder-{number}"))
    }

    fn new_file(&self, number: usize) -> PathBuf {
        self.in_new_folder(&self.plan.files[number].path)
            .unwrap_or_else(|| self.scratch(&format!("new-{number}")))
    }

    fn old_file(&self, number: usize) -> PathBuf {
        self.scratch(&format!("old-{number}"))
    }

    /// Writes everything that takes space, and last the plan.
    pub fn prepare(&self, changes: &Changes) -> Result<()> {
        step("write to", &self.dir, || {
            fs::create_dir(self.dir.join(FOLDER))?;
            write_flushed(&self.scratch(".gitignore"), b"*\n")
        })?;
        self.plan.new_folders.par_iter().try_for_each(|folder| {
            let aside = self.in_new_folder(folder);
            step("create", &self.dir.join(folder), || aside.map_or(Ok(()), fs::create_dir_all))
        })?;
        self.plan.files.par_iter().enumerate().try_for_each(|(number, file)| {
            let Some(content) = &changes[&file.path] else { return Ok(()) };
            let (target, new) = (self.dir.join(&file.path), self.new_file(number));
            step("write", &target, || {
                write_flushed(&new, content)?;
                if file.existed {
                    fs::set_permissions(&new, target.metadata()?.permissions())?;
                    link_or_copy(&target, &self.old_file(number))?;
                }
                Ok(())
            })
        })?;
        step("write to", &self.dir, || {
            let draft = self.scratch("draft.json");
            write_flushed(&draft, &serde_json::to_vec(&self.plan)?)?;
            let new_folders = self.plan.new_folders.par_iter();
            new_folders.filter_map(|it| self.in_new_folder(it)).try_for_each(|it| flush(&it))?;
            flush(&self.dir.join(FOLDER))?;
            fs::rename(draft, self.scratch(PLAN))?;
            flush(&self.dir.join(FOLDER))?;
            flush(&self.dir)
        })
    }

    pub fn place_files(&self) -> Result<()> {
        let mut placed_folders = BTreeSet::new();
        for (number, file) in self.plan.files.iter().enumerate() {
            let target = self.dir.join(&file.path);
            if let Some((number, folder)) = self.plan.new_folder_around(&file.path) {
                if placed_folders.insert(number) {
                    let target = self.dir.join(folder);
                    step("create", &target, || fs::rename(self.new_folder(number), &target))?;
                }
            } else if file.new.is_some() {
                step("write", &target, || fs::rename(self.new_file(number), &target))?;
            } else {
                step("remove", &target, || fs::rename(&target, self.old_file(number)))?;
                // Only an empty folder can be removed, so a failure is the end of the climb.
                let _ = folders_of(&file.path).try_for_each(|up| fs::remove_dir(self.dir.join(up)));
            }
        }
        self.flush_folders()
    }

    /// Puts the renames and removals on the disk.
    pub fn flush_folders(&self) -> Result<()> {
        let above_files = self.plan.files.iter().flat_map(|file| folders_of(&file.path));
        let folders: BTreeSet<&str> = above_files.chain(["", FOLDER]).collect();
        step("write to", &self.dir, || {
            folders.par_iter().try_for_each(|it| if_present(flush(&self.dir.join(it))).map(drop))
        })
    }

    /// The files that were put in place, by number, last first.
    pub fn placed(&self) -> impl Iterator<Item = (usize, &PlannedFile)> {
        self.plan.files.iter().enumerate().rev().filter(|(number, file)| {
            !is_taken(&self.new_file(*number))
                && (!file.existed || is_taken(&self.old_file(*number)))
        })
    }

    /// Whether the file is still as the change left it.
    pub fn is_untouched(&self, file: &PlannedFile) -> bool {
        let target = self.dir.join(&file.path);
        match &file.new {
            None => !is_taken(&target),
            Some(id) => {
                target.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
                    && fs::read(&target).is_ok_and(|content| blob_id(&content).to_string() == *id)
            }
        }
    }

    pub fn restore(&self, number: usize, file: &PlannedFile) -> Result<()> {
        if self.leads_through_symlink(&file.path) {
            return Ok(());
        }
        let target = self.dir.join(&file.path);
        step("restore", &target, || {
            if file.existed {
                fs::create_dir_all(self.dir.join(tree::parent(&file.path)))?;
                fs::rename(self.old_file(number), &target)
            } else {
                if_present(fs::remove_file(&target)).map(drop)
            }
        })
    }

    /// Removes the folders that the change made, where they are empty.
    pub fn remove_new_folders(&self) {
        for folder in self.plan.new_folders.iter().rev() {
            if !self.leads_through_symlink(folder) {
                let _ = fs::remove_dir(self.dir.join(folder));
            }
        }
    }

    fn leads_through_symlink(&self, path: &str) -> bool {
        folders_of(path).any(|folder| self.dir.join(folder).is_symlink())
    }

    /// Makes the present state final.
    pub fn close(&self) -> Result<()> {
        let (folder, plan) = (self.dir.join(FOLDER), self.scratch(PLAN));
        step("remove", &plan, || if_present(fs::remove_file(&plan).and_then(|()| flush(&folder))))?;
        // What is left without a plan is harmless, and the next run removes it.
        let _ = step("remove", &folder, || fs::remove_dir_all(&folder));
        Ok(())
    }
}
