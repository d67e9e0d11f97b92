//! A scratch folder with its own HOME, and the binary run inside it.

pub mod edits;
mod fields;
#[cfg(unix)]
pub mod terminal;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

pub const URL: &str = "https://github.com/acme/platform.git";

pub const SPEC: &str = "planewright.yaml";

pub type Files = BTreeMap<String, Vec<u8>>;

pub struct Sandbox {
    root: TempDir,
}

impl Sandbox {
    /// An empty working folder, and a HOME with a Git identity.
    pub fn new() -> Self {
        let sandbox = Self { root: tempfile::tempdir().unwrap() };
        fs::create_dir(sandbox.home()).unwrap();
        fs::create_dir(sandbox.dir()).unwrap();
        let identity =
            "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n";
        fs::write(sandbox.home().join(".gitconfig"), identity).unwrap();
        sandbox
    }

    /// A working folder that `init` has filled, given these further flags.
    pub fn init(flags: &str) -> Self {
        let sandbox = Self::new();
        sandbox.run(&format!("init --repo-url {URL} --yes {flags}")).success();
        sandbox
    }

    /// A platform on AWS that has done all that the example of docs/catalog.md says.
    pub fn with_example_catalog() -> Self {
        let sandbox = Self::init("--cloud aws");
        let page = fs::read_to_string(project_path("docs/catalog.md")).unwrap();
        let pieces: Vec<&str> = page.split("```").collect();
        for pair in pieces.chunks_exact(2) {
            let (language, block) = pair[1].split_once('\n').unwrap();
            if language == "sh" {
                sandbox.commit_all();
                for line in block.lines() {
                    sandbox.run(line.strip_prefix("planewright ").unwrap()).success();
                }
            } else {
                // The sentence before a file ends with its path.
                sandbox.write(pair[0].rsplit('`').nth(1).unwrap(), block);
            }
        }
        sandbox
    }

    /// A working folder with a snapshot committed in it.
    pub fn snapshot(name: &str) -> Self {
        Self::committed(snapshot_files(name))
    }

    /// A working folder with a folder of this project committed in it.
    pub fn copy_of(folder: &str) -> Self {
        Self::committed(files_in(&project_path(folder)))
    }

    fn committed(files: Files) -> Self {
        let sandbox = Self::new();
        for (path, content) in files {
            sandbox.write(&path, content);
        }
        sandbox.git("init -q");
        sandbox.commit_all();
        sandbox
    }

    pub fn home(&self) -> PathBuf {
        self.root.path().join("home")
    }

    /// Where planewright looks for `helm` or `kustomize`.
    pub fn tool(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn dir(&self) -> PathBuf {
        self.root.path().join("work")
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.dir().join(relative)
    }

    /// Any program, in the working folder, with nothing of the caller's environment but PATH.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().current_dir(self.dir()).stdin(Stdio::null());
        for name in ["PATH", "SYSTEMROOT"] {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        command.env("HOME", self.home()).env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    /// planewright with the arguments of a shell-like line.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_planewright"));
        command.args(shlex::split(line).expect("balanced quotes"));
        // libgit2 cannot honour this variable, so it would send every commit through `git`.
        command.env_remove("GIT_CONFIG_NOSYSTEM");
        // So that results do not depend on what this machine has. A test may name its own tools.
        for (name, tool) in [("PLANEWRIGHT_HELM", "helm"), ("PLANEWRIGHT_KUSTOMIZE", "kustomize")] {
            command.env(name, self.tool(tool));
        }
        command
    }

    pub fn run(&self, line: &str) -> Run {
        self.command(line).output().unwrap().into()
    }

    /// Runs a command that has to end with `code`, and to leave the files and the history alone.
    #[track_caller]
    pub fn run_idle(&self, line: &str, code: i32) -> Run {
        let state = || (self.files(), fs::read(self.path(".git/logs/HEAD")).ok());
        let before = state();
        let run = self.run(line);
        assert_eq!(run.code, Some(code), "{line}\n{}{}", run.stdout, run.stderr);
        let after = state();
        assert_same_files(&after.0, &before.0, line);
        assert!(after.1 == before.1, "{line} made a commit");
        run
    }

    /// Runs git, which has to succeed, and returns its output.
    #[track_caller]
    pub fn git(&self, line: &str) -> String {
        let output = self.program("git").args(shlex::split(line).unwrap()).output().unwrap();
        Run::from(output).success().stdout.trim_end().to_owned()
    }

    #[track_caller]
    pub fn commit_all(&self) {
        self.git("add -A");
        self.git("commit -q -m 'Edit by hand'");
    }

    pub fn commit_count(&self) -> usize {
        self.git("rev-list --count HEAD").parse().unwrap()
    }

    #[track_caller]
    pub fn assert_clean(&self) {
        assert_eq!(self.git("status --porcelain"), "");
    }

    #[track_caller]
    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative))
            .unwrap_or_else(|cause| panic!("{relative}: {cause}"))
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Replaces the first `old`, which has to be there.
    #[track_caller]
    pub fn replace(&self, relative: &str, old: &str, new: &str) {
        self.assert_holds(relative, old);
        self.write(relative, self.read(relative).replacen(old, new, 1));
    }

    /// Like [`Sandbox::replace`], and commits.
    #[track_caller]
    pub fn edit(&self, relative: &str, old: &str, new: &str) {
        self.replace(relative, old, new);
        self.commit_all();
    }

    #[track_caller]
    pub fn assert_holds(&self, relative: &str, part: &str) {
        let text = self.read(relative);
        assert!(text.contains(part), "{relative} lacks {part:?}:\n{text}");
    }

    pub fn subject(&self) -> String {
        self.git("log -1 --format=%s")
    }

    pub fn exists(&self, relative: &str) -> bool {
        self.path(relative).exists()
    }

    pub fn files(&self) -> Files {
        files_in(&self.dir())
    }
}

/// Every file under a folder, but for Git's own.
pub fn files_in(folder: &Path) -> Files {
    let walk = walkdir::WalkDir::new(folder).into_iter();
    walk.filter_entry(|entry| entry.file_name() != ".git")
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| {
            let relative = entry.path().strip_prefix(folder).unwrap().to_str().unwrap();
            (relative.replace('\\', "/"), fs::read(entry.path()).unwrap())
        })
        .collect()
}

/// Text as Windows PowerShell saves it.
pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A path in this project's checkout.
pub fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn success(self) -> Self {
        self.exits(0)
    }

    /// Asserts that the text is on either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.mentions(text), "expected {text:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.mentions(text), "unexpected {text:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    fn mentions(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|cause| panic!("{cause}: {self:#?}"))
    }
}

/// Whether expected files are to be written rather than compared.
pub fn is_updating() -> bool {
    std::env::var_os("UPDATE_SNAPSHOTS").is_some()
}

pub fn snapshot_names() -> Vec<String> {
    let entries = fs::read_dir(project_path("snapshots")).unwrap();
    let mut names: Vec<String> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    assert!(!names.is_empty());
    names
}

/// What `init` writes today, given the spec and the templates of a snapshot.
pub fn init_like(snapshot: &Files) -> Files {
    let sandbox = Sandbox::new();
    for (path, content) in snapshot {
        if path == SPEC || path.ends_with(".j2") {
            sandbox.write(path, content);
        }
    }
    sandbox.run("init --spec planewright.yaml").success();
    sandbox.files()
}

/// A snapshot as a whole repository: `init` supplies the base and the schema that it leaves out.
pub fn snapshot_files(name: &str) -> Files {
    let snapshot = files_in(&project_path("snapshots").join(name));
    let mut files = init_like(&snapshot);
    files.extend(snapshot);
    files
}

#[track_caller]
pub fn assert_same_files(actual: &Files, expected: &Files, what: &str) {
    let text = |files: &Files, path: &str| {
        files.get(path).map(|it| String::from_utf8_lossy(it).into_owned())
    };
    if let Some(path) =
        actual.keys().chain(expected.keys()).rfind(|it| actual.get(*it) != expected.get(*it))
    {
        let [old, new] =
            [expected, actual].map(|files| text(files, path).unwrap_or("(no such file)\n".into()));
        panic!(
            "{what}: {path} differs\n{}",
            similar::TextDiff::from_lines(&old, &new).unified_diff()
        );
    }
}
