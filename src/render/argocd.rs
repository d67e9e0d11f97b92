//! The root, and Argo CD's own install as a kustomization or a chart.

use serde_json::{Value, json};

use super::application::{Application, Directory, Helm, SERVER_SIDE_APPLY};
use super::output::Output;
use super::{Pinned, apis};
use crate::catalog::argocd as facts;
use crate::error::Result;
use crate::pins::{ARGOCD, ARGOCD_CHART};
use crate::platform::credentials::{SSO_KEY, SSO_SECRET};
use crate::platform::{Part, Place, ProjectId};
use crate::spec::{ExposeKind, Install};
use crate::tree;

const OPTIONAL_PATCHES: [&str; 5] = [
    "argocd-cmd-params-cm-patch.yaml",
    "argocd-rbac-cm-patch.yaml",
    "argocd-ssh-known-hosts-cm-patch.yaml",
    "argocd-controller-patch.yaml",
    "argocd-server-patch.yaml",
];

pub fn install(platform: &Pinned, part: &Part, out: &mut Output) -> Result<()> {
    let (argocd, place) = (&platform.spec.argocd, &part.place);
    let is_helm = argocd.install == Install::Helm;
    Application {
        comment: &[
            "Argo CD manages its own install. Its CRDs are too large for a client-side apply.",
        ],
        helm: is_helm.then(|| Helm {
            release: "argocd",
            value_files: Vec::new(),
            files_may_be_missing: false,
        }),
        options: vec![SERVER_SIDE_APPLY],
        ..Application::new(platform, part, ProjectId::ArgoCd, argocd.namespace())
    }
    .write(out)?;

    if is_helm { chart(platform, place, out) } else { kustomization(platform, place, out) }
}

/// An Application that syncs only other Applications.
pub fn parent(platform: &Pinned, part: &Part, out: &mut Output) -> Result<()> {
    Application::new(platform, part, ProjectId::Root, platform.spec.argocd.namespace()).write(out)
}

pub fn root(platform: &Pinned, part: &Part, out: &mut Output) -> Result<()> {
    let (place, namespace) = (&part.place, platform.spec.argocd.namespace());
    // The root syncs the nearest folder that contains both its own file and its children's.
    let mut folder = tree::parent(&place.file);
    while !folder.is_empty() && !format!("{}/", place.path).starts_with(&format!("{folder}/")) {
        folder = tree::parent(folder);
    }
    let within = |path: &str| path[folder.len()..].trim_start_matches('/').to_owned();
    let include = format!("{{{},{}}}", within(&place.file), tree::join(&within(&place.path), "*"));
    let path = platform.layout.in_repository(folder);
    let application = Application {
        comment: &[
            "The one Application that is applied by hand. It syncs its children, and itself.",
            "It has no finalizer, so deleting it deletes nothing else.",
        ],
        path: if path.is_empty() { ".".to_owned() } else { path },
        directory: Some(Directory { recurse: Some(true), include: Some(include), exclude: None }),
        permanent: true,
        ..Application::new(platform, part, ProjectId::Root, namespace)
    };
    // Its project comes first in the same file.
    let text = application.text(out)?;
    out.append(&place.file, &text);
    Ok(())
}

/// What the install's templates need beside the spec. The settings are rendered here, so that both
/// ways of installing share them.
fn context(platform: &Pinned, out: &Output) -> Result<Value> {
    let (spec, series) = (platform.spec, platform.pins.argocd_series());
    let argocd = &spec.argocd;
    let has_exclusions = series >= facts::DEFAULT_EXCLUSIONS_SINCE;
    let known_hosts = spec.repo.known_hosts.iter().map(|line| format!("{}\n", line.trim_end()));
    let mut context = json!({
        "url": argocd.url(),
        "sso": argocd.sso,
        "sso_secret": format!("${SSO_SECRET}:{SSO_KEY}"),
        "has_admin": spec.has_admin(),
        "has_kind_hooks": series >= facts::HOOK_FINALIZER_SINCE,
        "has_sync_timeout": series >= facts::SYNC_TIMEOUT_SINCE,
        "default_exclusions": if has_exclusions { &facts::FACTS.default_exclusions[..] } else { &[] },
        "api_groups": apis::groups(spec),
        "qps": "300",
        // The chart passes no such parameter on, whatever the version.
        "qps_is_variable": series < facts::QPS_PARAMETER_SINCE || argocd.install == Install::Helm,
        "is_behind_proxy": argocd.expose.as_ref().is_some_and(|it| it.kind != ExposeKind::LoadBalancer),
        "ha": argocd.ha,
        "shards": argocd.shards.filter(|shards| *shards > 1),
        "host": argocd.expose.as_ref().and_then(|expose| expose.host.as_deref()),
        "known_hosts": known_hosts.collect::<String>(),
    });
    for name in ["cm", "params", "rbac", "qps"] {
        let text = out.text(&format!("argocd/install/settings/{name}.yaml"), &context)?;
        context["settings"][name] = text.into();
    }
    Ok(context)
}

fn kustomization(platform: &Pinned, place: &Place, out: &mut Output) -> Result<()> {
    let mut context = context(platform, out)?;
    let argocd_cm = platform.layout.argocd_cm();
    out.file(&argocd_cm, "argocd/install/argocd-cm-patch.yaml", &context)?;
    let mut patches = vec![tree::file_name(&argocd_cm)];
    // A patch with nothing to say renders as nothing, and is left out.
    for file in OPTIONAL_PATCHES {
        let text = out.text(&format!("argocd/install/{file}"), &context)?;
        if !text.is_empty() {
            out.add(&place.inside(file), &text)?;
            patches.push(file);
        }
    }
    context["patches"] = json!(patches);
    context["version"] = json!(platform.pins.of(ARGOCD));
    context["timeout"] = json!(facts::FETCH_TIMEOUT);
    write_files(
        ["kustomization.yaml", "argocd-namespace.yaml", "crossplane-rbac.yaml"],
        place,
        &context,
        out,
    )
}

fn chart(platform: &Pinned, place: &Place, out: &mut Output) -> Result<()> {
    let version = platform.pins.of(ARGOCD_CHART);
    out.wrapper_chart(&place.inside("Chart.yaml"), "argocd", facts::CHART, facts::CHARTS, version)?;
    let files =
        ["values.yaml", "templates/argocd-namespace.yaml", "templates/crossplane-rbac.yaml"];
    write_files(files, place, &context(platform, out)?, out)
}

fn write_files(files: [&str; 3], place: &Place, context: &Value, out: &mut Output) -> Result<()> {
    files.iter().try_for_each(|file| {
        out.file(&place.inside(file), &format!("argocd/install/{}", tree::file_name(file)), context)
    })
}
