//! An add-on of the catalog: a chart that wraps its own, its values, and its Application.

use serde_json::json;

use super::Pinned;
use super::application::{Application, CREATE_NAMESPACE, SERVER_SIDE_APPLY};
use super::output::Output;
use crate::error::Result;
use crate::platform::{Part, ProjectId};

const VALUES: &str = "values.yaml";

pub fn render(platform: &Pinned, part: &Part, name: &str, out: &mut Output) -> Result<()> {
    let (addon, place) = (&platform.selection.addons[name], &part.place);
    let facts = &addon.component.facts;
    let (chart, namespace) = (&facts.chart, facts.namespace.as_deref().unwrap_or(name));
    let version = platform.pins.of(name);
    out.wrapper_chart(&place.inside("Chart.yaml"), name, &chart.name, &chart.repo, version)?;

    let context = json!({"name": name, "namespace": namespace, "parameters": addon.parameters});
    let mut files = out.component(addon.component, context)?;
    let values = files.remove(VALUES);
    // They go under the chart's name, where a document's marker has no place.
    let values = values.as_deref().map(|values| values.trim_start_matches("---\n"));
    let context = json!({"name": name, "chart": chart.name, "values": values, "environment": null});
    out.file(&place.inside(VALUES), "apps/values.yaml", context)?;
    files.iter().try_for_each(|(file, text)| out.add(&place.inside(file), text))?;

    // With no finalizer: others depend on its CRDs, so removing it leaves it running.
    Application {
        options: vec![CREATE_NAMESPACE, SERVER_SIDE_APPLY],
        ..Application::new(platform, part, ProjectId::Platform, namespace)
    }
    .write(out)
}
