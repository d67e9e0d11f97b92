//! What becomes of a cloud resource when its object is deleted.

use super::losses::Losses;
use super::parts::Part;
use super::policies::{has_deletion_protection, is_orphaned_by_annotation, is_paused};
use super::sync::Departure;
use super::{CloudAction, CloudEffect, ClusterAction, ClusterChange, Forecast, Forecaster};
use crate::plan::facts::FACTS as STAKES;
use crate::plan::stakes::deletes_in_cloud;
use crate::plan::tracked::{Tracked, external_name};
use crate::text;

impl<'c, 'a> Forecaster<'c, 'a> {
    pub(super) fn judge_resource(
        &self,
        old: &'c Tracked<'a>,
        new: Option<&'c Tracked<'a>>,
        losses: &Losses<'c, 'a>,
        found: &mut Forecast,
    ) {
        let parts = self.surroundings[0].parts_of(old);
        let recreation = new.filter(|new| super::is_recreated(old, new));
        let mut effects = Vec::new();
        for part in &parts {
            let departure = match (self.sync.deletion(old), recreation) {
                (Some(Departure { cause, remedy, .. }), _) => Some((cause.as_str(), *remedy)),
                (_, Some(_)) => Some((
                    "a sync deletes it and creates it again",
                    "Leave out `Force=true`, or the hook annotation.",
                )),
                _ => None,
            };
            if let Some(effect) = self.abandonment(part, losses) {
                effects.push(effect);
            } else if let Some((cause, remedy)) = departure {
                effects.extend(self.lose(part, cause, remedy, losses, found));
            }
        }
        let is_settled = self.sync.deletion(old).is_some() || !effects.is_empty();
        let allowed_as = old.identity.to_string();
        found.cloud.extend(
            effects.into_iter().map(|it| CloudEffect { allowed_as: allowed_as.clone(), ..it }),
        );
        recreation.inspect(|new| self.add_creations(new, found));
        match new {
            _ if is_settled => {}
            _ if self.comparison.before.inventory.apis.is_composite(&old.object) => {
                self.judge_composite(old, new, losses, found);
            }
            // One that has left Git and stays is still steered by its config.
            new => self.judge_part(&Part::whole(old), &Part::whole(new.unwrap_or(old)), found),
        }
    }

    /// Whether it stands for anything in the cloud, which a composed Deployment does not.
    pub(super) fn is_in_cloud(&self, part: &Part<'c, 'a>) -> bool {
        // Cluster API's templates only describe machines that others make.
        let is_template =
            STAKES.is_cloud_group(part.object.group) && part.object.kind.ends_with("Template");
        let states = [&self.comparison.before, &self.comparison.after];
        !is_template && states.iter().any(|state| state.is_resource(&part.object))
    }

    /// What deleting a part's object does. `cause` is a clause.
    pub(super) fn lose(
        &self,
        part: &Part<'c, 'a>,
        cause: &str,
        remedy: &str,
        losses: &Losses<'c, 'a>,
        found: &mut Forecast,
    ) -> Option<CloudEffect> {
        let cause = text::sentence(cause);
        if !self.is_in_cloud(part) {
            if part.is_composed() {
                let change = ClusterChange::new(ClusterAction::Prune, part.owner);
                let change = ClusterChange { object: part.name(), reason: Some(cause), ..change };
                let is_volume = part.tracked().is_volume();
                found.cluster.push(if is_volume {
                    change.deleting_data("Its data is deleted.")
                } else {
                    change
                });
            }
            return None;
        }
        let object = &part.object;
        let what = match (part.wrapped(), external_name(object)) {
            (Some(inner), _) => format!("the {inner} inside it"),
            (_, Some(name)) => format!("`{name}` in the cloud"),
            _ if self.comparison.before.inventory.apis.is_composite(object) => {
                "what it has composed, which cannot all be seen here".to_owned()
            }
            _ => "the cloud resource".to_owned(),
        };
        let stuck = |why: &str, remedy| {
            part.effect(CloudAction::Stuck, format!("{cause} {why}")).remedy(remedy)
        };
        Some(if let Some(usage) = losses.usages.iter().find(|it| protects(it, part)) {
            stuck(
                &format!("{} refuses that.", usage.identity),
                "Remove the Usage in an earlier commit.",
            )
        } else if is_paused(object) {
            stuck(
                "It is paused, so the deletion hangs until it is resumed.",
                "Resume it in an earlier commit.",
            )
        } else if !deletes_in_cloud(object) || is_orphaned_by_annotation(object) {
            part.effect(CloudAction::Orphan, format!("{cause} By its policy, {what} stays."))
        } else if has_deletion_protection(object) {
            stuck(
                "It has deletion protection, so the deletion hangs.",
                "Switch that off in an earlier commit, or keep the resource.",
            )
        } else {
            part.effect(CloudAction::Delete, format!("{cause} That deletes {what}.")).remedy(remedy)
        })
    }
}

/// Whether a Usage names a part, and stays although the part goes.
fn protects(usage: &Tracked, part: &Part) -> bool {
    let (of, identity) = (|path| usage.object.root.text_at(path), part.identity());
    usage.identity.cluster == identity.cluster
        && ["", identity.namespace].contains(&usage.identity.namespace)
        && of("spec.of.kind") == Some(identity.kind)
        && of("spec.of.resourceRef.name") == Some(identity.name)
        && usage.object.root.at("spec.by").is_none()
}
