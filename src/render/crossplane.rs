//! Crossplane's chart.

use serde_json::json;

use super::Pinned;
use super::application::{Application, CREATE_NAMESPACE};
use super::apps::Dependency;
use super::output::Output;
use crate::catalog::CROSSPLANE_CHARTS;
use crate::error::Result;
use crate::pins::CROSSPLANE;
use crate::platform::Part;

pub fn chart_repository(part: &Part, out: &mut Output) -> Result<()> {
    let context = json!({"name": part.place.name, "url": CROSSPLANE_CHARTS});
    out.file(&part.place.file, "argocd/crossplane-bootstrap/crossplane-helm-secret.yaml", context)
}

pub fn install(platform: &Pinned, part: &Part, out: &mut Output) -> Result<()> {
    Application { options: vec![CREATE_NAMESPACE], ..platform.crossplane_application(part) }
        .write(out)?;
    let version = platform.pins.of(CROSSPLANE);
    Dependency { name: "crossplane", repository: CROSSPLANE_CHARTS, version }.write_chart(
        "crossplane",
        &part.place.inside("Chart.yaml"),
        out,
    )?;
    out.file(&part.place.inside("values.yaml"), "crossplane/values.yaml", json!({}))
}
