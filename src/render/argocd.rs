//! The root, and Argo CD's own install as a kustomization or a chart.

use serde::Serialize;
use serde_json::json;

use super::application::{Application, Directory, Helm, SERVER_SIDE_APPLY};
use super::output::Output;
use super::{Pinned, apis, apps};
use crate::catalog::argocd as facts;
use crate::error::Result;
use crate::pins::{ARGOCD, ARGOCD_CHART};
use crate::platform::credentials::{SSO_KEY, SSO_SECRET};
use crate::platform::{Part, Place, ProjectId};
use crate::spec::{ExposeKind, Install};
use crate::tree;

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

    let install = InstallFiles::new(platform, out)?;
    if is_helm {
        install.chart(platform, place, out)
    } else {
        install.kustomization(platform, place, out)
    }
}

/// An Application that syncs only other Applications.
pub fn parent(platform: &Pinned, part: &Part, out: &mut Output) -> Result<()> {
    Application::new(platform, part, ProjectId::Root, platform.spec.argocd.namespace()).write(out)
}

pub fn root(platform: &Pinned, part: &Part, out: &mut Output) -> Result<()> {
    let (place, namespace) = (&part.place, platform.spec.argocd.namespace());
    // The root syncs the nearest folder that holds both its own file and its children's.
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

/// The settings as YAML, rendered once for both ways of installing.
#[derive(Serialize)]
struct Settings {
    cm: String,
    params: String,
    rbac: String,
    qps: String,
}

#[derive(Serialize)]
struct InstallFiles<'s> {
    settings: Settings,
    ha: bool,
    shards: Option<u16>,
    host: Option<&'s str>,
    known_hosts: String,
    qps_is_variable: bool,
    is_behind_proxy: bool,
    crossplane_groups: [&'static str; 2],
}

impl<'s> InstallFiles<'s> {
    fn new(platform: &Pinned<'s>, out: &Output) -> Result<Self> {
        let (spec, series) = (platform.spec, platform.pins.argocd_series());
        let argocd = &spec.argocd;
        // The chart passes no such parameter on, whatever the version.
        let qps_is_variable =
            series < facts::QPS_PARAMETER_SINCE || argocd.install == Install::Helm;
        let is_behind_proxy =
            argocd.expose.as_ref().is_some_and(|expose| expose.kind != ExposeKind::LoadBalancer);
        let has_defaults = series >= facts::DEFAULT_EXCLUSIONS_SINCE;
        let context = json!({
            "url": argocd.url(),
            "sso": argocd.sso,
            "sso_secret": format!("${SSO_SECRET}:{SSO_KEY}"),
            "has_admin": spec.has_admin(),
            "has_kind_hooks": series >= facts::HOOK_FINALIZER_SINCE,
            "default_exclusions": if has_defaults { &facts::FACTS.default_exclusions[..] } else { &[] },
            "api_groups": apis::groups(spec),
            "qps": "300",
            "qps_is_variable": qps_is_variable,
            "has_sync_timeout": series >= facts::SYNC_TIMEOUT_SINCE,
            "is_behind_proxy": is_behind_proxy,
        });
        let part = |name: &str| out.text(&format!("argocd/install/settings/{name}.yaml"), &context);
        Ok(Self {
            settings: Settings {
                cm: part("cm")?,
                params: part("params")?,
                rbac: part("rbac")?,
                qps: part("qps")?,
            },
            ha: argocd.ha,
            shards: argocd.shards.filter(|shards| *shards > 1),
            host: argocd.expose.as_ref().and_then(|expose| expose.host.as_deref()),
            known_hosts: spec
                .repo
                .known_hosts
                .iter()
                .map(|line| format!("{}\n", line.trim_end()))
                .collect(),
            qps_is_variable,
            is_behind_proxy,
            crossplane_groups: ["apiextensions.crossplane.io", "pkg.crossplane.io"],
        })
    }

    fn write(&self, path: &str, out: &mut Output) -> Result<()> {
        out.file(path, &format!("argocd/install/{}", tree::file_name(path)), self)
    }

    fn kustomization(&self, platform: &Pinned, place: &Place, out: &mut Output) -> Result<()> {
        let patches = [
            ("argocd-cmd-params-cm-patch.yaml", !self.settings.params.is_empty()),
            ("argocd-rbac-cm-patch.yaml", !self.settings.rbac.is_empty()),
            ("argocd-ssh-known-hosts-cm-patch.yaml", !self.known_hosts.is_empty()),
            ("argocd-controller-patch.yaml", self.qps_is_variable || self.shards.is_some()),
            ("argocd-server-patch.yaml", self.is_behind_proxy),
        ];
        let patches: Vec<&str> =
            patches.into_iter().filter(|(_, needed)| *needed).map(|(file, _)| file).collect();
        for file in patches.iter().chain(&["argocd-namespace.yaml", "crossplane-rbac.yaml"]) {
            self.write(&place.inside(file), out)?;
        }
        let argocd_cm = platform.layout.argocd_cm();
        out.file(&argocd_cm, "argocd/install/argocd-cm-patch.yaml", self)?;
        let patches = [&[tree::file_name(&argocd_cm)], &patches[..]].concat();
        let context = json!({"version": platform.pins.of(ARGOCD), "timeout": facts::FETCH_TIMEOUT, "ha": self.ha, "patches": patches});
        out.file(&place.inside("kustomization.yaml"), "argocd/install/kustomization.yaml", context)
    }

    fn chart(&self, platform: &Pinned, place: &Place, out: &mut Output) -> Result<()> {
        let dependency = apps::Dependency {
            name: facts::CHART,
            repository: facts::CHARTS,
            version: platform.pins.of(ARGOCD_CHART),
        };
        dependency.write_chart("argocd", &place.inside("Chart.yaml"), out)?;
        ["values.yaml", "templates/argocd-namespace.yaml", "templates/crossplane-rbac.yaml"]
            .iter()
            .try_for_each(|file| self.write(&place.inside(file), out))
    }
}
