//! An environment's folder of cloud resources.

use serde_json::json;

use super::Pinned;
use super::application::{Application, CREATE_NAMESPACE, Directory};
use super::output::Output;
use crate::catalog::argocd::APPLICATION_SKIP_DRY_RUN_SINCE;
use crate::error::Result;
use crate::platform::{Part, ProjectId};

pub fn render(platform: &Pinned, part: &Part, name: &str, out: &mut Output) -> Result<()> {
    let (place, environment) = (&part.place, &platform.spec.environments[name]);
    let mut options = vec![CREATE_NAMESPACE];
    if platform.pins.argocd_series() >= APPLICATION_SKIP_DRY_RUN_SINCE {
        options.push("SkipDryRunOnMissingResource=true");
    }
    Application {
        comment: if environment.protect {
            &["Protected: a resource stays when its manifest or this Application is removed."]
        } else {
            &["Removing a manifest deletes its cloud resource. Removing this Application does not."]
        },
        directory: Some(Directory { recurse: Some(true), ..Directory::default() }),
        prune: !environment.protect,
        allow_empty: !environment.protect,
        options,
        ..Application::new(platform, part, ProjectId::Infrastructure(name), name)
    }
    .write(out)?;
    out.write_once_unless(&place.path, &place.inside(".gitkeep"), "gitkeep", json!({}))
}
