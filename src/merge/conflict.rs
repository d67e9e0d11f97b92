//! What a merge cannot settle alone, and what it settled but should mention.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Conflict {
    pub file: String,
    /// The key path, after the document's kind and name if there are several; in text, the line.
    /// None if the conflict is about the whole file.
    pub key: Option<String>,
    pub reason: Reason,
    /// The three values, each `None` where that side has none.
    pub base: Option<String>,
    pub mine: Option<String>,
    pub new: Option<String>,
}

impl Conflict {
    /// A conflict that has no values to choose from.
    pub fn at(file: &str, key: Option<String>, reason: Reason) -> Self {
        Self { file: file.to_owned(), key, reason, base: None, mine: None, new: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    BothChanged,
    BothAdded,
    EditedButDropped,
    DeletedButChanged,
    UnknownBase,
    /// The change would reach other values too, as through an alias, unless the file is rewritten.
    #[serde(rename = "entangled")]
    NeedsRewrite,
    HasMarkers,
    Invalid,
    /// The user has a file where the render needs a folder, or the other way round.
    InTheWay,
    /// The editor found no way to write the change into the user's text.
    EditFailed,
}

impl Reason {
    /// Whether a [`Decision`] settles it. If not, only an edit to the file does.
    pub fn is_decidable(self) -> bool {
        !matches!(self, Self::HasMarkers | Self::Invalid | Self::InTheWay | Self::EditFailed)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::BothChanged => "you and the new render changed it differently",
            Self::BothAdded => "you and the new render added it differently",
            Self::EditedButDropped => "you edited it, and the new render drops it",
            Self::DeletedButChanged => "you deleted it, and the new render changes it",
            Self::UnknownBase => "it differs from the new render, and its base was altered, so there is no telling who changed it",
            Self::NeedsRewrite => "the new render changes it, but it has a YAML anchor or tag",
            Self::HasMarkers => "it still has conflict markers: keep one side of each",
            Self::Invalid => "the new render changes it, but it does not parse: correct it",
            Self::InTheWay => "a file or folder of yours is in its way: move that elsewhere",
            Self::EditFailed => "the change cannot be written into it: make it by hand",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub enum Decision {
    Mine,
    New,
    /// Write both between Git's markers.
    Markers,
    /// Keep mine for now, and report the conflict.
    Undecided,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Note {
    StaysDeleted {
        file: String,
    },
    /// The render's change to `from` went to where the user has that file, or its folder.
    FollowedMove {
        file: String,
        from: String,
    },
    /// The render moved `from`, and the user's edits with it.
    EditMoved {
        file: String,
        from: String,
    },
    /// The render added a path where the user had a file.
    MergedWithOwn {
        file: String,
    },
    SavedAsUtf8 {
        file: String,
    },
    /// The user set `key` by hand, a later render set the same value, and this one reverts it.
    KeptHandSet {
        file: String,
        key: String,
    },
    /// The user had deleted the file before the render dropped it, and now asks for it again.
    CameBack {
        file: String,
    },
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StaysDeleted { file } => {
                write!(f, "{file} stays deleted, though the new render changes it")
            }
            Self::FollowedMove { file, from } => {
                write!(f, "the change to {from} went to {file}, following your move")
            }
            Self::EditMoved { file, from } => write!(f, "{from} moved to {file}, with your edits"),
            Self::MergedWithOwn { file } => {
                write!(f, "{file} is now generated too, and was merged with yours")
            }
            Self::SavedAsUtf8 { file } => write!(f, "{file} was UTF-16, and is now UTF-8"),
            Self::KeptHandSet { file, key } => write!(
                f,
                "{file} keeps what you had set by hand at {key}, though the new render reverts it"
            ),
            Self::CameBack { file } => write!(f, "{file} is back, though you had deleted it"),
        }
    }
}
