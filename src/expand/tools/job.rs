//! All that one render needs, and what comes of it.

use std::fs;
use std::path::{Component, Path};
use std::sync::OnceLock;
use std::time::Duration;

use aho_corasick::AhoCorasick;
use sha2::{Digest as _, Sha256};

use super::program::{Printed, Program};
use super::{Tool, Unavailable};
use crate::tree::{self, Tree};
use crate::yaml;

/// The folder of the copy, within the scratch folder.
const COPY: &str = "copy";
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

/// Equal for two jobs that give the tool the same files and arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest(pub [u8; 32]);

impl Digest {
    /// The key of a second run of the same job.
    pub(super) fn again(self) -> Self {
        Self(Sha256::digest(self.0).into())
    }
}

pub struct Job {
    pub tool: Tool,
    /// The files of this repository in which a rendered value may stand, the strongest first.
    pub inputs: Vec<String>,
    /// What had to be left out. The output is then only a part of what Argo CD gets.
    pub left_out: Vec<Unavailable>,
    /// Whether it was given a stand-in for something that only Argo CD knows.
    pub is_guess: bool,
    pub(super) versions: Vec<String>,
    /// The copy that the tool works in.
    pub(super) files: Tree,
    /// Where in the copy it runs.
    pub(super) folder: String,
    /// The arguments of each run. The last prints the manifests.
    pub(super) steps: Vec<Vec<String>>,
    /// Which of the tool's paths are this repository's.
    pub(super) mounts: Vec<Mount>,
    digest: OnceLock<Digest>,
}

pub(super) struct Mount {
    /// A folder as the tool names it.
    pub named: String,
    /// The same in this repository.
    pub folder: String,
}

pub enum Output {
    Rendered(Vec<Piece>),
    Failed(Failure),
}

/// One or more documents of the output.
pub struct Piece {
    pub text: String,
    /// The chart's template that wrote them, if it is this repository's.
    pub template: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub message: String,
    /// The file of this repository that the tool blames.
    pub file: Option<String>,
    pub line: Option<usize>,
}

impl Job {
    pub(super) fn new(tool: Tool, version: &str) -> Self {
        Self {
            tool,
            inputs: Vec::new(),
            left_out: Vec::new(),
            is_guess: false,
            versions: vec![version.to_owned()],
            files: Tree::new(),
            folder: String::new(),
            steps: Vec::new(),
            mounts: Vec::new(),
            digest: OnceLock::new(),
        }
    }

    pub fn digest(&self) -> Digest {
        *self.digest.get_or_init(|| {
            let sizes = Vec::from_iter(self.files.iter().map(|(path, it)| (path, it.len())));
            let outline = serde_json::json!([self.versions, self.folder, self.steps, sizes]);
            let mut hasher = Sha256::new_with_prefix(outline.to_string());
            self.files.values().for_each(|content| hasher.update(content));
            Digest(hasher.finalize().into())
        })
    }

    /// Whether one of its files may have one of these words. A packed chart may have any.
    pub fn may_mention(&self, words: &AhoCorasick) -> bool {
        self.files
            .iter()
            .any(|(path, content)| path.ends_with(".tgz") || words.is_match(&**content))
    }

    /// This repository's path for one that the tool has printed.
    pub(super) fn own_path(&self, named: &str) -> Option<String> {
        let mounts = self.mounts.iter().filter(|mount| tree::is_within(named, &mount.named));
        let mount = mounts.max_by_key(|mount| mount.named.len())?;
        Some(tree::join(&mount.folder, named[mount.named.len()..].trim_start_matches('/')))
    }

    /// A tool that has been given a stand-in for a file's content may fail where Argo CD's does not.
    pub(super) fn check_files_are_whole(&self) -> Result<(), Unavailable> {
        self.files.iter().try_for_each(|(path, content)| {
            let name = || tree::file_name(path).to_owned();
            match content.len() {
                _ if content.starts_with(LFS_POINTER) => Err(Unavailable::LfsPointer(name())),
                ..=yaml::MAX_FILE_BYTES => Ok(()),
                _ => Err(Unavailable::TooLarge(name())),
            }
        })
    }

    pub(super) fn execute(
        &self,
        program: &Program,
        time_limit: Duration,
    ) -> Result<Printed, Unavailable> {
        let scratch = program.scratch()?;
        let cannot_run = |cause| program.cannot_run(cause);
        // As the tool will print it.
        let copy = dunce::canonicalize(&scratch).map_err(cannot_run)?.join(COPY);
        write_copy(&self.files, &copy).map_err(cannot_run)?;
        let mut output = String::new();
        for arguments in &self.steps {
            let mut command = program.offline(&scratch);
            command.current_dir(copy.join(&self.folder)).args(arguments);
            output = match program.finish(&mut command, &scratch, time_limit)? {
                Ok(output) => output,
                Err(complaint) => {
                    let too_old = complaint.lines().find(|line| line.contains("unknown flag: "));
                    return match too_old {
                        Some(line) => Err(program.cannot_run(line)),
                        None => Ok(Err(complaint.replace(&format!("{}/", copy.display()), ""))),
                    };
                }
            };
        }
        Ok(Ok(output))
    }
}

fn write_copy(files: &Tree, folder: &Path) -> std::io::Result<()> {
    for (path, content) in files {
        // Parts of a path come from manifests, such as the name of a chart's dependency.
        if !Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(std::io::Error::other(format!("{path} would leave the copy")));
        }
        fs::create_dir_all(folder.join(tree::parent(path)))?;
        fs::write(folder.join(path), content)?;
    }
    Ok(())
}
