//! Which keys of `leastPrivilege` are worth offering.

use crate::generate::{Plan, Project};
use crate::inventory::{ARGO_GROUP, Files, Inventory, Origin};
use crate::platform::{Layout, PartId};
use crate::spec::Restriction;

pub fn is_on_offer(restriction: Restriction, project: &Project, plan: &Plan) -> bool {
    let spec = &plan.spec;
    // A key that says `false` is a decision.
    if spec.least_privilege.get(restriction).is_some() {
        return false;
    }
    let root = Layout::of(spec).place(PartId::Root).file;
    let has_root = project.files.contains_key(plan.moves.current_path(&root))
        || !plan.regrouping.hosts_of(&root).is_empty();
    match restriction {
        // It would leave Argo CD without an administrator.
        Restriction::Admin
            if spec.argocd.sso.as_ref().is_some_and(|it| it.admin_groups.is_empty()) =>
        {
            false
        }
        // These bring files for the root to sync.
        Restriction::DefaultProject | Restriction::Accounts if !has_root => false,
        Restriction::DefaultProject => !uses_default_project(project),
        // An adopted repository may do without the part that a key restricts.
        _ if !project.is_adopted() => true,
        Restriction::Apps => spec.apps.values().any(|app| !app.platform),
        Restriction::Admin => spec.argocd.sso.is_some(),
        Restriction::Accounts => spec.environments.values().any(|it| it.clouds.iter().count() > 0),
        Restriction::Developers => spec.environments.values().any(|it| !it.developers.is_empty()),
    }
}

fn uses_default_project(project: &Project) -> bool {
    let files = Files::parse(&project.files);
    let inventory = Inventory::of(&files, &Origin::default());
    inventory.apps.iter().any(|app| app.project.as_deref() == Some("default"))
        || inventory.of_kind(ARGO_GROUP, "AppProject").any(|it| it.name == "default")
}
