//! Conflicts that need no decision, since the user's side does not have what changes, or has it already.

use super::Project;
use crate::inventory::is_kustomization;
use crate::merge::{Conflict, Reason};

/// The keys of argocd-cm for health checks start with this.
const HEALTH_CHECKS: &str = "resource.customizations";

/// What to tell the user in place of asking, if their side of the conflict is to stay.
pub fn keep_user(project: &Project, conflict: &Conflict) -> Option<String> {
    let Conflict { file, reason, mine, new, .. } = conflict;
    let key = conflict.key.as_deref().unwrap_or_default();
    let (is_adopted, is_kustomization) = (project.is_adopted(), is_kustomization(file));
    let is_unpruned = |side: &Option<String>| side.iter().any(|it| it.contains("Prune=false"));
    Some(match reason {
        // `improve` offers what an adopted file never had. A kustomization needs its entries, though.
        Reason::DeletedButChanged if is_adopted && !is_kustomization => {
            format!("{file} stays without {key}, though the new render changes it")
        }
        Reason::BothChanged if is_adopted && key.contains(HEALTH_CHECKS) => format!(
            "{file} keeps your own health checks at {key}, though the new render changes its own"
        ),
        Reason::BothChanged if is_kustomization && is_query_of_replaced_url(conflict) => format!(
            "{file} keeps your own URL at {key}, though the new render changes the query of its own"
        ),
        Reason::BothAdded
            if key.contains("sync-options") && is_unpruned(mine) && is_unpruned(new) =>
        {
            format!("{file} keeps your own sync options at {key}, which have Prune=false already")
        }
        _ => return None,
    })
}

fn is_query_of_replaced_url(conflict: &Conflict) -> bool {
    let address = |url: &Option<String>| Some(url.as_ref()?.split('?').next()?.to_owned());
    let base = address(&conflict.base);
    base == address(&conflict.new) && base != address(&conflict.mine)
}
