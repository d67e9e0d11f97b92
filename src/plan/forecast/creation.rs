//! The cloud resources that a new object, or a new entry of a Composition, makes.

use super::parts::Part;
use super::policies::may;
use super::{CloudAction, ClusterAction, ClusterChange, Forecast, Forecaster};
use crate::placeholder::has_unknown;
use crate::plan::tracked::{Tracked, external_name};

impl<'c, 'a> Forecaster<'c, 'a> {
    pub(super) fn add_creations(&self, new: &'c Tracked<'a>, found: &mut Forecast) {
        let parts = self.surroundings[1].parts_of(new);
        let is_back = self.comparison.before.get(&new.identity).is_some();
        let cause = if is_back { "It is applied again after its deletion." } else { "It is new." };
        for part in parts.iter().filter(|part| part.is_composed() || parts.len() == 1) {
            self.add_creation(part, cause, found);
        }
        self.add_unseen_parts(new, &self.surroundings[1].composites_of(new), found);
    }

    pub(super) fn add_creation(&self, part: &Part<'c, 'a>, cause: &str, found: &mut Forecast) {
        if !self.is_in_cloud(part) {
            let change = ClusterChange::new(ClusterAction::Create, part.owner);
            found.cluster.extend(
                part.is_composed().then(|| ClusterChange { object: part.name(), ..change }),
            );
        } else if may(&part.object, "Create") {
            let name = external_name(&part.object).filter(|name| !has_unknown(name));
            let import =
                name.map(|name| format!(" If `{name}` exists in the cloud, it is taken over."));
            found.cloud.push(
                part.effect(CloudAction::Create, cause.to_owned() + &import.unwrap_or_default()),
            );
        }
    }
}
