//! Why a source cannot be rendered here, or only in part, and what would change that.

use super::Tool;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unavailable {
    #[error("`{0}` is not installed")]
    NotInstalled(Tool),
    #[error("`{0}` does not run here: {1}")]
    CannotRun(Tool, String),
    #[error("`{0}` did not finish in {1}")]
    TimeLimit(Tool, humantime::Duration),
    #[error("`{0}` fails: {1}")]
    Failed(Tool, String),
    #[error("{0} is too large to read")]
    TooLarge(String),
    #[error("{0} is not in the cache")]
    NotDownloaded(String),
    #[error("{what} could not be downloaded: {complaint}")]
    DownloadFailed { what: String, complaint: String },
    /// A file at a URL, of a kind that neither tool will fetch by itself.
    #[error("only Argo CD fetches {0}")]
    NotFetchable(String),
    #[error("{0} lies outside this folder")]
    OutsideFolder(String),
    #[error("{0} is a submodule, or a symlink that leaves this folder")]
    Unread(String),
    #[error("{0} is only a pointer of Git LFS")]
    LfsPointer(String),
    #[error("{0} needs a plugin")]
    Plugin(String),
    #[error("{0} does not exist")]
    Missing(String),
    #[error("{0} is not valid")]
    Invalid(String),
}

impl Unavailable {
    pub fn remedy(&self) -> String {
        match self {
            Self::NotInstalled(tool) => return format!("install {tool}"),
            Self::CannotRun(tool, _) => return format!("install a current release of {tool}"),
            Self::TimeLimit(..) => "pass a longer --time-limit",
            Self::TooLarge(_) => "split it",
            Self::NotDownloaded(_) => "pass --download",
            Self::DownloadFailed { .. } => "check the address and sign in, then pass --download",
            Self::NotFetchable(_) => "commit a copy of the file",
            Self::OutsideFolder(_) => "read the whole repository",
            Self::LfsPointer(_) => "run `git lfs pull`",
            Self::Unread(_) => "commit its files here",
            Self::Plugin(_) => "commit what it writes, since planewright runs no plugin",
            Self::Failed(..) | Self::Missing(_) | Self::Invalid(_) => "correct the cause",
        }
        .to_owned()
    }
}
