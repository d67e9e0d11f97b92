//! What a generated repository has and this one lacks. Each is offered, and taken only on request.
//!
//! An improvement copies pieces of the render into the user's files, or sets a key of the spec. So it
//! has no text of its own.

mod editor;
mod install;
mod restrictions;
mod tree;

use serde::Serialize;

use editor::Editor;

use crate::error::{Error, Result};
use crate::generate::{Plan, Project};
use crate::spec::{Restriction, Setting, Spec, SpecFile};
use crate::tree::Tree;

#[derive(Serialize)]
pub struct Improvement {
    pub name: &'static str,
    pub summary: &'static str,
    #[serde(skip)]
    change: Change,
}

enum Change {
    Files(fn(&mut Editor) -> Result<()>),
    /// Turns on a key of the spec that `init` writes today.
    Restrict(Restriction),
}

impl Improvement {
    pub fn restricts_further(&self, spec: &Spec) -> bool {
        matches!(self.change, Change::Restrict(restriction) if !spec.restricts(restriction))
    }
}

pub static ALL: [Improvement; 16] = [
    Improvement {
        name: "health-checks",
        summary: "sync waves wait for Applications and Crossplane's kinds",
        change: Change::Files(install::health_checks),
    },
    Improvement {
        name: "tracking",
        summary: "Argo CD tracks by annotation, and so prunes nothing composed",
        change: Change::Files(install::tracking),
    },
    Improvement {
        name: "exclusions",
        summary: "Argo CD ignores ProviderConfigUsages",
        change: Change::Files(install::exclusions),
    },
    Improvement {
        name: "self-management",
        summary: "a change to Argo CD's install reaches the cluster",
        change: Change::Files(install::self_management),
    },
    Improvement {
        name: "server-side-apply",
        summary: "Argo CD's own large CRDs can be synced",
        change: Change::Files(install::server_side_apply),
    },
    Improvement {
        name: "retries",
        summary: "a failed sync recovers by itself",
        change: Change::Files(tree::retries),
    },
    Improvement {
        name: "no-cascade",
        summary: "losing an Application deletes no provider or cloud resource",
        change: Change::Files(tree::no_cascade),
    },
    Improvement {
        name: "family",
        summary: "each provider family is pinned, at its members' version",
        change: Change::Files(tree::family),
    },
    Improvement {
        name: "infrastructure",
        summary: "what `add resource` writes is synced",
        change: Change::Files(tree::infrastructure),
    },
    Improvement {
        name: "renovate",
        summary: "Renovate watches the pins, and moves families together",
        change: Change::Files(tree::renovate),
    },
    Improvement {
        name: "manual",
        summary: "a manual for this platform, beside your README",
        change: Change::Files(tree::manual),
    },
    Improvement {
        name: "restrict-apps",
        summary: "an environment's apps get no cluster-scoped kind but their Namespace",
        change: Change::Restrict(Restriction::Apps),
    },
    Improvement {
        name: "restrict-default",
        summary: "the project `default` permits nothing",
        change: Change::Restrict(Restriction::DefaultProject),
    },
    Improvement {
        name: "restrict-admin",
        summary: "with single sign-on, the user `admin` is off",
        change: Change::Restrict(Restriction::Admin),
    },
    Improvement {
        name: "restrict-accounts",
        summary: "a resource cannot use another environment's account",
        change: Change::Restrict(Restriction::Accounts),
    },
    Improvement {
        name: "restrict-developers",
        summary: "developers see what they compose, and delete nothing that is protected",
        change: Change::Restrict(Restriction::Developers),
    },
];

/// Those that would change something. One that would fail is among them: taking it tells why.
pub fn available(project: &Project, plan: &Plan) -> Vec<&'static Improvement> {
    let mut editor = Editor::new(project, plan);
    editor.is_dry_run = true;
    let is_needed = |improvement: &&Improvement| match improvement.change {
        Change::Files(make) => {
            let has_failed = make(&mut editor).is_err();
            !editor.take_edits().is_empty() || has_failed
        }
        Change::Restrict(restriction) => restrictions::is_on_offer(restriction, project, plan),
    };
    ALL.iter().filter(is_needed).collect()
}

/// Sets the keys that these need in the spec. Returns the new contents of the generated files that
/// they change, by the path in the base.
pub fn apply(
    project: &Project,
    plan: &Plan,
    improvements: &[&Improvement],
    spec_file: &mut SpecFile,
) -> Result<Tree> {
    let mut editor = Editor::new(project, plan);
    for Improvement { name, change, .. } in improvements {
        match change {
            Change::Files(make) => make(&mut editor).map_err(|cause| {
                Error::input(format!("the improvement {name} does not fit: {cause}"))
                    .hint("correct the file, or name only the other improvements")
            })?,
            Change::Restrict(it) => spec_file.set(&Setting::new(it.key(), true, name))?,
        }
    }
    Ok(editor.take_edits())
}
