//! What a merge cannot settle alone, and what it settled but should mention.

use std::cell::OnceCell;
use std::fmt;

use serde::Serialize;

use super::three::{Three, Verdict};
use crate::credential::{self, Known};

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
            Self::UnknownBase => "it differs from the new render, and its base was altered",
            Self::NeedsRewrite => "the new render changes it, but it has a YAML anchor or tag",
            Self::HasMarkers => "it still has conflict markers: keep one side of each",
            Self::Invalid => "the new render changes it, but it does not parse: correct it",
            Self::InTheWay => "a file or folder of yours is in its way: move that",
            Self::EditFailed => "the change cannot be written into it: make it by hand",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// The render had come to agree with the user at `key`, and now takes that back.
    KeptHandSet {
        file: String,
        key: String,
    },
    /// The user had deleted the file before the render dropped it, and now asks for it anew.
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
                "{file} keeps what you had set by hand at {key}, though the new render takes it back"
            ),
            Self::CameBack { file } => write!(f, "{file} is back, though you had deleted it"),
        }
    }
}

/// A conflict, before it is known which file it is in.
#[derive(Clone, Debug)]
pub(super) struct Dispute {
    pub key: Option<String>,
    pub reason: Reason,
    pub values: Three<Option<String>>,
}

/// What the three versions of a file hold that a conflict may not show. Most files have no
/// conflict, so it is looked for only once there is one.
#[derive(Default)]
pub(super) struct Secrets<'t> {
    texts: Vec<&'t str>,
    contains_secret: OnceCell<bool>,
    credentials: OnceCell<Known>,
}

impl<'t> Secrets<'t> {
    pub fn of(texts: Three<Option<&'t str>>) -> Self {
        let texts = [texts.base, texts.user, texts.rendered].into_iter().flatten().collect();
        Self { texts, ..Self::default() }
    }

    fn contains_secret(&self) -> bool {
        *self
            .contains_secret
            .get_or_init(|| self.texts.iter().copied().any(credential::contains_secret))
    }

    fn mask(&self, piece: &str) -> String {
        let known = self.credentials.get_or_init(|| Known::in_files(self.texts.iter().copied()));
        known.mask(piece).into_owned()
    }
}

impl Dispute {
    pub fn in_file(self, file: &str, secrets: &Secrets) -> Conflict {
        // Only the object's own: a Secret may well hold a file named `metadata.xml`.
        let is_metadata = (self.key.as_ref())
            .is_some_and(|key| key.starts_with("metadata.") || key.contains(": metadata."));
        let is_hidden = secrets.contains_secret() && !is_metadata && self.reason.is_decidable();
        let shown = |value: String| match is_hidden {
            true => "(not shown: the file holds a Secret)".to_owned(),
            false => secrets.mask(value.trim_end_matches('\n')),
        };
        let Three { base, user: mine, rendered: new } = self.values.map(|value| value.map(shown));
        // A list's item goes by its value.
        let key = self.key.map(|key| credential::mask(&key).into_owned());
        Conflict { file: file.to_owned(), key, reason: self.reason, base, mine, new }
    }
}

/// The disputes inside one block scalar, as one.
pub(super) fn summary(label: &str, disputes: Vec<Dispute>) -> Option<Dispute> {
    let places: Vec<&str> = disputes.iter().filter_map(|it| it.key.as_deref()).collect();
    let key = Some(match places.as_slice() {
        [] => label.to_owned(),
        _ => format!("{label} ({})", places.join(", ")),
    });
    let join = |(a, b): (Option<String>, Option<String>)| match (a, b) {
        (Some(a), Some(b)) => Some(format!("{}\n...\n{b}", a.trim_end())),
        (a, b) => a.or(b),
    };
    let all = disputes
        .into_iter()
        .reduce(|a, b| Dispute { values: a.values.zip(b.values).map(join), ..a })?;
    Some(Dispute { key, ..all })
}

/// Gets a decision on a dispute.
pub(super) type Ask<'a> = dyn FnMut(Dispute) -> Decision + 'a;

/// A merged text twice, with each side of the conflicts that are to get markers.
#[derive(Clone, Debug, Default)]
pub(super) struct Versions {
    pub mine: String,
    pub new: String,
}

impl Versions {
    pub fn agreed(text: &str) -> Self {
        Self { mine: text.to_owned(), new: text.to_owned() }
    }

    /// One side or the other of something that is not merged in parts.
    pub fn of_whole(verdict: Verdict, texts: Three<Option<&str>>, ask: &mut Ask) -> Self {
        let decision = match verdict {
            Verdict::KeepUser => Decision::Mine,
            Verdict::TakeRendered => Decision::New,
            Verdict::Conflict(reason) => {
                ask(Dispute { key: None, reason, values: texts.map(|it| it.map(str::to_owned)) })
            }
        };
        let mut versions = Self::default();
        versions.push(decision, texts.user.unwrap_or_default(), texts.rendered.unwrap_or_default());
        versions
    }

    pub fn push(&mut self, decision: Decision, mine: &str, new: &str) {
        self.mine += if decision == Decision::New { new } else { mine };
        self.new += if matches!(decision, Decision::New | Decision::Markers) { new } else { mine };
    }
}
