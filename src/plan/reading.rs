//! Reads two states of a repository with Helm and kustomize, rendering no more than the change calls for.

use super::forecast::{Forecast, Forecaster, Surroundings};
use super::installations;
use super::repository::Repository;
use crate::error::Result;
use crate::inventory::{Expansion, Files, Inventory, Origin, Skip};
use crate::repo::Snapshot;
use crate::schema::Kind;

/// The base or the head.
pub struct Side<'s> {
    pub snapshot: &'s Snapshot,
    pub files: &'s Files,
    pub origin: Origin,
    pub expansion: Expansion,
    /// The kinds that `--crds` defines.
    pub crds: Vec<Kind>,
}

impl<'s> Side<'s> {
    fn inventory(&mut self, skip: Skip) -> Result<Inventory<'s>> {
        self.expansion.skip = skip;
        let inventory = Inventory::expanded(self.files, &self.origin, &self.expansion);
        inventory.check_within_limits().map(|()| inventory)
    }
}

/// An Application that is the same on both sides is not rendered, unless the change reaches beyond
/// the objects that it edits, as the loss of a Namespace does.
pub fn forecast(mut base: Side, mut head: Side, repository: &Repository) -> Result<Forecast> {
    let mut before = base.inventory(Skip::All)?;
    let after = head.inventory(Skip::Only(std::mem::take(&mut before.skippable)))?;
    if before.has_skipped {
        before = base.inventory(Skip::Only(after.skippable.clone()))?;
    }
    if let Some(found) = between([&base, &head], [&before, &after], repository)? {
        return Ok(found);
    }
    let (before, after) = (base.inventory(Skip::None)?, head.inventory(Skip::None)?);
    Ok(between([&base, &head], [&before, &after], repository)?.expect("nothing is skipped"))
}

/// `None` if what has been skipped may matter.
fn between<'a>(
    sides: [&'a Side; 2],
    inventories: [&'a Inventory<'a>; 2],
    repository: &Repository,
) -> Result<Option<Forecast>> {
    let has_skipped = inventories.iter().any(|it| it.has_skipped);
    let surroundings = Surroundings::pair(inventories, &sides[1].crds);
    let mut found = Forecast::default();
    for comparison in installations::pair(sides, inventories) {
        let forecaster = Forecaster::new(&comparison, &surroundings);
        if has_skipped && forecaster.reaches_far() {
            return Ok(None);
        }
        forecaster.add_all(&mut found);
        forecaster.add_unpruned(repository, &mut found)?;
    }
    found.add_unreadable_files(inventories);
    if inventories.iter().all(|it| it.apps.is_empty()) {
        found.cannot_see(
            None,
            "no Application is here",
            Some("run `plan` where the Applications are"),
        );
    }
    found.tidy();
    Ok(Some(found))
}
