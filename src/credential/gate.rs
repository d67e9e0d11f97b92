//! Keeps credentials out of commits.

use std::collections::HashSet;

use itertools::Itertools;
use rayon::prelude::*;

use super::{Certainty, Credential, cue, in_file, in_parsed_file, is_waived, prose};
use crate::error::{Error, Location, Result};
use crate::tree::{Changes, Tree};
use crate::{text, yaml};

/// The credentials that are certain to be some, less those on a line with a waiver.
pub fn exposed_in(text: &str) -> Vec<Credential> {
    let mut unwaived = certain_in(text).filter(|it| !is_waived(text, it.span.start)).collect_vec();
    // One credential is often found twice: by its key, and by its looks.
    unwaived.dedup_by(|next, first| next.span.start < first.span.end);
    unwaived
}

/// The values that a file says are no secrets. What the spec waives is waived wherever it is rendered.
pub fn waived_in(text: &str) -> HashSet<String> {
    certain_in(text).filter(|it| is_waived(text, it.span.start)).map(|it| it.value).collect()
}

/// The credentials that the `new` version of a file has and the `old` one had not.
pub fn introduced(old: Option<&[u8]>, new: &[u8]) -> Vec<Credential> {
    let mut found = exposed_in(&decoded(new));
    if let Some(old) = old.filter(|_| !found.is_empty()).map(decoded) {
        let known: HashSet<String> = in_file(&old).into_iter().map(|it| it.value).collect();
        found.retain(|credential| !known.contains(&credential.value));
    }
    found
}

/// Refuses `changes` if they bring a credential into `committed`. One that is in any file there
/// already does not count, and nor does one that `spec`, which they were rendered from, waives.
pub fn refuse_changes(committed: &Tree, changes: &Changes, spec: &[u8]) -> Result<()> {
    let written = changes.par_iter().filter_map(|(path, new)| Some((path, new.as_ref()?)));
    let found = written.flat_map_iter(|(path, new)| {
        let old = committed.get(path).map(|it| &**it);
        introduced(old, new).into_iter().map(move |credential| (path, credential))
    });
    let mut found: Vec<_> = found.collect();
    if !found.is_empty() {
        let in_git = committed.par_iter().flat_map_iter(|(_, content)| in_committed(content));
        let mut known: HashSet<String> = in_git.map(|credential| credential.value).collect();
        known.extend(waived_in(&decoded(spec)));
        found.retain(|(_, credential)| !known.contains(&credential.value));
    }
    // The copy of a file under `.planewright/` is not the one to correct.
    let first = found.into_iter().min_by_key(|(path, _)| path.starts_with('.'));
    let Some((path, credential)) = first else { return Ok(()) };
    let text = decoded(changes[path].as_deref().unwrap_or_default());
    Err(credential.refusal().at(Location::new(path, &text, credential.span.clone())))
}

/// A repository may have any number of files, so the aliases of each may cost only in proportion.
fn in_committed(content: &[u8]) -> Vec<Credential> {
    let text = decoded(content);
    if !cue::is_in(&text) {
        return Vec::new();
    }
    in_parsed_file(&text, &yaml::parse_embedded(&text).unwrap_or_default())
}

/// Refuses text other than a file's that is to go into Git, such as a commit's message.
pub fn refuse_text(text: &str) -> Result<()> {
    match prose::find(text).iter().find(|it| it.certainty == Certainty::Certain) {
        Some(credential) => Err(credential.refusal().hint("leave it out")),
        None => Ok(()),
    }
}

impl Credential {
    /// Says that this may not be committed.
    pub fn refusal(&self) -> Error {
        Error::input(format!("{} is a secret, and would end up in Git", self.kind)).hint(
            "remove it, and keep credentials in a Secret that `planewright bootstrap` or a secret \
             store creates; if it is no secret, end its line in the spec with `# notsecret`",
        )
    }
}

fn certain_in(text: &str) -> impl Iterator<Item = Credential> {
    in_file(text).into_iter().filter(|it| it.certainty == Certainty::Certain)
}

/// A byte that is not UTF-8 is no reason to overlook the rest of a file.
fn decoded(content: &[u8]) -> String {
    text::decode("", content).unwrap_or_else(|_| String::from_utf8_lossy(content)).into_owned()
}
