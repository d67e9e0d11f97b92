//! The files for the tools around the repository: Git, Renovate and the pipeline.

use serde_json::json;

use super::Pinned;
use super::output::Output;
use crate::error::Result;
use crate::platform::Part;
use crate::spec::{Ci, CiKind};
use crate::text::shell_word;

pub fn renovate(platform: &Pinned, part: &Part, out: &mut Output) -> Result<()> {
    let spec = platform.spec;
    let clouds =
        spec.clouds.iter().map(|account| account.cloud()).filter(|cloud| cloud.is_family());
    let context = json!({
        "families": clouds.map(|cloud| json!({"name": cloud, "title": cloud.title()})).collect::<Vec<_>>(),
        "pins_planewright": spec.ci.as_ref().is_some_and(|ci| ci.tag.is_some()),
    });
    out.file(&part.place.file, "renovate.json", context)
}

pub fn git_and_pipeline(platform: &Pinned, out: &mut Output) -> Result<()> {
    let spec = platform.spec;
    let expose = spec.argocd.expose.as_ref();
    let has_own_certificate = expose.is_some_and(|it| it.tls.is_some() && it.issuer().is_none());
    let credential_files: Vec<&str> = (platform.credentials.iter().map(|it| &*it.file))
        .chain(has_own_certificate.then_some("tls.key"))
        .collect();
    out.file(".gitignore", "gitignore", json!({"credential_files": credential_files}))?;
    out.file(".gitattributes", "gitattributes", json!({}))?;

    let Some(ci) = &spec.ci else { return Ok(()) };
    let (path, template) = match ci.kind {
        CiKind::Github => (".github/workflows/planewright.yaml", "ci/github.yaml"),
        CiKind::Gitlab => (".gitlab-ci.yml", "ci/gitlab.yaml"),
    };
    let context =
        json!({"install": install_command(ci), "source": ci.source.with_scheme(), "tag": ci.tag});
    out.file(path, template, context)
}

/// Renovate finds the tag in this command, so no other line of a pipeline may repeat it.
fn install_command(ci: &Ci) -> String {
    let source = ci.source.with_scheme();
    let tag = ci.tag.as_ref().map(|tag| format!(" --tag {}", shell_word(tag))).unwrap_or_default();
    format!("cargo install --locked --git {}{tag} planewright", shell_word(&source))
}
