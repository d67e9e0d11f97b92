//! The results of merging one text, before they are given a file and have their credentials masked.

use super::conflict::{Conflict, Decision, Reason};
use super::three::{Three, Verdict};
use crate::credential::{self, Known};

#[derive(Clone, Debug)]
pub struct RawConflict {
    pub key: Option<String>,
    pub reason: Reason,
    pub values: Three<Option<String>>,
}

/// What to hide in the conflicts of one file.
#[derive(Default)]
pub struct Masker {
    has_secret: bool,
    credentials: Known,
}

impl Masker {
    pub fn of(texts: Three<Option<&str>>) -> Self {
        let texts = [texts.base, texts.user, texts.rendered].into_iter().flatten();
        let has_secret = texts.clone().any(credential::contains_secret);
        Self { has_secret, credentials: Known::in_files(texts) }
    }
}

impl RawConflict {
    pub fn new(key: Option<String>, reason: Reason, values: Three<Option<&str>>) -> Self {
        Self { key, reason, values: values.map(|value| value.map(str::to_owned)) }
    }

    pub fn in_file(self, file: &str, masker: &Masker) -> Conflict {
        // Only the object's own metadata is safe to show: a Secret may have a key named `metadata.xml`.
        let is_metadata = (self.key.as_ref())
            .is_some_and(|key| key.starts_with("metadata.") || key.contains(": metadata."));
        let is_hidden = masker.has_secret && !is_metadata && self.reason.is_decidable();
        let shown = |value: String| match is_hidden {
            true => "(not shown: the file contains a Secret)".to_owned(),
            false => masker.credentials.mask(value.trim_end_matches('\n')).into_owned(),
        };
        let Three { base, user: mine, rendered: new } = self.values.map(|value| value.map(shown));
        // The key of a list's item is made from its value, which may be a credential.
        let key = self.key.map(|key| credential::mask(&key).into_owned());
        Conflict { file: file.to_owned(), key, reason: self.reason, base, mine, new }
    }
}

/// The conflicts inside one block scalar, as one.
pub fn summary(label: &str, conflicts: Vec<RawConflict>) -> Option<RawConflict> {
    let places: Vec<&str> = conflicts.iter().filter_map(|it| it.key.as_deref()).collect();
    let key = Some(match places.as_slice() {
        [] => label.to_owned(),
        _ => format!("{label} ({})", places.join(", ")),
    });
    let join = |(a, b): (Option<String>, Option<String>)| match (a, b) {
        (Some(a), Some(b)) => Some(format!("{}\n...\n{b}", a.trim_end())),
        (a, b) => a.or(b),
    };
    let all = conflicts
        .into_iter()
        .reduce(|a, b| RawConflict { values: a.values.zip(b.values).map(join), ..a })?;
    Some(RawConflict { key, ..all })
}

/// Gets a decision on a conflict.
pub type Ask<'a> = dyn FnMut(RawConflict) -> Decision + 'a;

/// A merged text in two versions, which differ only at the conflicts that are to get markers.
#[derive(Clone, Debug, Default)]
pub struct MergedText {
    pub mine: String,
    pub new: String,
}

impl MergedText {
    pub fn agreed(text: &str) -> Self {
        Self { mine: text.to_owned(), new: text.to_owned() }
    }

    /// One side or the other of something that is not merged in parts.
    pub fn of_whole(verdict: Verdict, texts: Three<Option<&str>>, ask: &mut Ask) -> Self {
        let decision = verdict.decision(|reason| ask(RawConflict::new(None, reason, texts)));
        let mut versions = Self::default();
        versions.push(decision, texts.user.unwrap_or_default(), texts.rendered.unwrap_or_default());
        versions
    }

    pub fn push(&mut self, decision: Decision, mine: &str, new: &str) {
        self.mine += if decision == Decision::New { new } else { mine };
        self.new += if matches!(decision, Decision::New | Decision::Markers) { new } else { mine };
    }
}
