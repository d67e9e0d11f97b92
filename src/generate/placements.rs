//! The keys of the spec's `layout` that name no part. Such a key would do nothing, and its part
//! would be generated a second time in the usual place.

use super::Project;
use crate::error::Result;
use crate::platform::{Platform, UnknownPart};
use crate::spec::SpecFile;
use crate::yaml::Route;

/// Removes each key whose part this run removes, or that an earlier release let pass, and returns a
/// note on the latter. Any other unknown key is an error.
pub fn drop_stale(
    project: &Project,
    platform: &Platform,
    spec_file: &mut SpecFile,
) -> Result<Vec<String>> {
    let unknown = platform.unknown_parts();
    if unknown.is_empty() {
        return Ok(Vec::new());
    }
    let saved = project.spec_file().and_then(|file| file.parse()).ok();
    let before = saved.as_ref().and_then(|spec| Platform::new(spec, platform.catalog).ok());
    let unknown_before = before.as_ref().map(Platform::unknown_parts).unwrap_or_default();
    let was_unchecked = project.record.as_ref().is_some_and(|record| record.has_unchecked_layout);
    let mut notes = Vec::new();
    for UnknownPart { key, error } in &unknown {
        let is_saved = before.as_ref().is_some_and(|before| before.spec.layout.contains_key(*key));
        let was_unknown = unknown_before.iter().any(|other| other.key == *key);
        match (is_saved, was_unknown) {
            (true, false) => {}
            (true, true) if was_unchecked => notes.push(format!(
                "layout.{key} names no part and has had no effect, so it leaves the spec; {}",
                error.hint.as_deref().unwrap_or_default()
            )),
            _ => return Err(spec_file.locate(error.clone())),
        }
    }
    let layout = Route::dotted("layout");
    match unknown.len() == platform.spec.layout.len() {
        true => spec_file.remove_all([layout])?,
        false => spec_file.remove_all(unknown.iter().map(|part| layout.key(part.key)))?,
    }
    Ok(notes)
}
