//! What a generated repository has and this one lacks. Each is offered, and taken only on request.
//!
//! An improvement copies pieces of the render into the user's files, so it has no text of its own.

mod bench;
mod install;
mod tree;

use serde::Serialize;

use bench::Bench;

use crate::error::{Error, Result};
use crate::generate::{Plan, Project};
use crate::tree::Tree;

#[derive(Serialize)]
pub struct Improvement {
    pub name: &'static str,
    pub summary: &'static str,
    #[serde(skip)]
    make: fn(&mut Bench) -> Result<()>,
}

pub static ALL: [Improvement; 11] = [
    Improvement {
        name: "health-checks",
        summary: "sync waves wait for Applications and Crossplane's kinds",
        make: install::health_checks,
    },
    Improvement {
        name: "tracking",
        summary: "Argo CD tracks by annotation, and so prunes nothing composed",
        make: install::tracking,
    },
    Improvement {
        name: "exclusions",
        summary: "Argo CD ignores ProviderConfigUsages",
        make: install::exclusions,
    },
    Improvement {
        name: "self-management",
        summary: "a change to Argo CD's install reaches the cluster",
        make: install::self_management,
    },
    Improvement {
        name: "server-side-apply",
        summary: "Argo CD's own large CRDs can be synced",
        make: install::server_side_apply,
    },
    Improvement {
        name: "retries",
        summary: "a failed sync recovers by itself",
        make: tree::retries,
    },
    Improvement {
        name: "no-cascade",
        summary: "losing an Application deletes no provider or cloud resource",
        make: tree::no_cascade,
    },
    Improvement {
        name: "family",
        summary: "each provider family is pinned, at its members' version",
        make: tree::family,
    },
    Improvement {
        name: "infrastructure",
        summary: "what `add resource` writes is synced",
        make: tree::infrastructure,
    },
    Improvement {
        name: "renovate",
        summary: "Renovate watches the pins, and moves families together",
        make: tree::renovate,
    },
    Improvement {
        name: "manual",
        summary: "a manual for this platform, beside your README",
        make: tree::manual,
    },
];

/// Those that would change something. One that would fail is among them: taking it tells why.
pub fn available(project: &Project, plan: &Plan) -> Vec<&'static Improvement> {
    let mut bench = Bench::new(project, plan);
    bench.is_dry_run = true;
    let is_needed = |improvement: &&Improvement| {
        let has_failed = (improvement.make)(&mut bench).is_err();
        !bench.take_edits().is_empty() || has_failed
    };
    ALL.iter().filter(is_needed).collect()
}

/// The new contents of the generated files that these change, by the path in the base.
pub fn edits(project: &Project, plan: &Plan, improvements: &[&Improvement]) -> Result<Tree> {
    let mut bench = Bench::new(project, plan);
    for Improvement { name, make, .. } in improvements {
        make(&mut bench).map_err(|cause| {
            Error::input(format!("the improvement {name} does not fit: {cause}"))
                .hint("correct the file, or name only the other improvements")
        })?;
    }
    Ok(bench.take_edits())
}
