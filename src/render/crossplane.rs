//! Crossplane's chart.

use serde_json::json;

use super::Pinned;
use super::application::{Application, CREATE_NAMESPACE};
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
    let (path, version) = (part.place.inside("Chart.yaml"), platform.pins.of(CROSSPLANE));
    out.wrapper_chart(&path, "crossplane", "crossplane", CROSSPLANE_CHARTS, version)?;
    out.file(&part.place.inside("values.yaml"), "crossplane/values.yaml", json!({}))
}
