//! The spec's URLs that are well formed, and still will not work.

use crate::error::{Error, Result};
use crate::spec::{Spec, SpecFile};

/// Refuses what a flag has just set. Of what the file had it only warns, since earlier releases
/// accepted that.
pub fn judge(spec_file: &SpecFile, spec: &Spec) -> Result<Vec<String>> {
    let mut warnings = Vec::from_iter(spec.repo.url.redirect_warning());
    for (name, app) in &spec.apps {
        if !app.chart.as_ref().is_some_and(|chart| chart.repo.is_git()) {
            continue;
        }
        let key = format!("apps.{name}.chart.repo");
        let fault = "is a Git repository, from which Helm cannot fetch a chart";
        let remedy = "give the URL that `helm repo add` takes, or an `oci://` one; \
                      or copy the chart into an app of `--kind local-chart`";
        if spec_file.is_set_by_flag(&key) {
            return Err(Error::input(format!("this {fault}")).at_key(key).hint(remedy));
        }
        warnings.push(format!("{key} {fault}: {remedy}"));
    }
    Ok(warnings)
}
