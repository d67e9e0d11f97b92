//! What the forecast adds, so that `plan` accepts every commit that the guard has let through.

use super::assessment::{Assessment, Cause, Risk};
use crate::plan::comparison::Comparison;
use crate::plan::forecast::{CloudAction, Forecast, Forecaster, Surroundings};

impl Comparison<'_> {
    /// The other rules name causes, such as a Provider, and the forecast what follows from them.
    /// So it only stops a change that they have not.
    pub(super) fn judge_forecast(&self, found: &mut Assessment) {
        let surroundings = Surroundings::pair([self.before.inventory, self.after.inventory], &[]);
        let mut forecast = Forecast::default();
        Forecaster::new(self, &surroundings).add_harms(&mut forecast);
        found.foreseen.extend(forecast.unallowed().into_iter().map(str::to_owned));
        if !found.hazards.is_empty() {
            return;
        }
        for effect in forecast.cloud.iter().filter(|it| !it.allowed) {
            let (cause, harm) = match effect.action {
                CloudAction::Stuck => (Cause::Stuck, "would get stuck"),
                CloudAction::Strand => (Cause::Relocation, "would be stranded"),
                _ => (Cause::Removal, "would be deleted"),
            };
            let reason = format!("{harm}. {}", effect.reason.trim_end_matches('.'));
            found.add(&effect.object, &effect.file, Risk::Certain(cause, reason));
        }
        for change in forecast.cluster.iter().filter(|it| !it.allowed) {
            let risk = Risk::Certain(Cause::Volume, "would be deleted, with its data".to_owned());
            found.add(&change.object, &change.file, risk);
        }
    }
}
