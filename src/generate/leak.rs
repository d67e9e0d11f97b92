//! No change that planewright makes brings a credential into Git.

use super::{Plan, Project};
use crate::credential;
use crate::error::{Error, Result};
use crate::repo::History;
use crate::spec::FILE_NAME as SPEC;
use crate::tree::{self, Tree};

/// The refusal of a credential that the plan or the spec would bring. One that is committed
/// already does not count, but one that is only in the work tree does.
pub fn find(plan: &Plan, project: &Project, history: Option<&History>) -> Result<Option<Error>> {
    let mut written = project.spec_on_disk();
    written.extend(plan.changes.clone());
    let spec = written[SPEC].clone().unwrap_or_default();
    let leak = |known: &Tree| credential::refuse_changes(known, &written, &spec).err();
    if plan.changes.is_empty() || leak(&Tree::new()).is_none() {
        return Ok(None);
    }
    Ok(match history.filter(|history| history.head().is_some()) {
        Some(history) => leak(&history.committed(&project.disk)?.files),
        // Without a commit, the files that are rewritten are all there is to go by.
        None => leak(&tree::pick(&project.files, written.keys())),
    })
}
