//! Everything that can be found out before a cluster is changed.

use super::kubectl::text_at;
use super::manifests::Manifests;
use super::ownership::{self, Owner};
use super::secrets::NeededSecret;
use super::{KubeContext, Kubectl, Platform, compatibility, remote};
use crate::catalog::Version;
use crate::catalog::kinds::TRAEFIK;
use crate::error::{Error, Result};
use crate::platform::credentials;
use crate::platform::{Layout, PartId};
use crate::text::shell_word;

/// Checks go on after a problem, so that the user hears of all at once.
#[derive(Default)]
pub struct Preflight {
    pub problems: Vec<Error>,
    pub warnings: Vec<String>,
}

/// A cluster that answers.
pub struct Cluster {
    pub kubectl: Kubectl,
    pub target: KubeContext,
    pub kubernetes: Version,
    /// Argo CD's install, once it is built.
    pub(super) manifests: Option<Manifests>,
    pub argocd_manages_itself: bool,
}

impl Preflight {
    /// A check's result, or else `None` with its problem noted.
    pub fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem)).ok()
    }

    fn judge(&mut self, verdict: Result<Option<String>>) {
        let warning = self.note(verdict).flatten();
        self.warnings.extend(warning);
    }

    /// What the files alone show.
    pub fn check_files(&mut self, platform: &Platform) {
        self.problems.extend(platform.faults.iter().map(|fault| {
            Error::input(format!("`check` finds {}: {}", fault.rule, fault.message))
                .at(fault.location.clone())
                .hint(&fault.help)
        }));
        self.warnings.extend(credentials::clashes(&platform.spec));
        let repo = &platform.spec.repo;
        self.warnings.extend(repo.url.redirect_warning());
        if repo.lacks_host_key() && platform.install.is_some() && !platform.trusts_host {
            let host = repo.url.host();
            let port = repo.url.port().map(|port| format!("-p {port} ")).unwrap_or_default();
            self.problems.push(
                Error::input(format!("Argo CD does not know the SSH host key of {host}")).hint(
                    format!(
                        "verify the lines that `ssh-keyscan {port}{}` prints, list them under \
                     repo.knownHosts in planewright.yaml, then regenerate and push",
                        shell_word(host)
                    ),
                ),
            );
        }
    }

    pub fn check_remote(&mut self, platform: &Platform) {
        self.judge(remote::check(platform));
    }

    pub fn reach(&mut self, mut kubectl: Kubectl) -> Option<Cluster> {
        let target = self.note(kubectl.fix_context())?;
        let kubernetes = self.note(kubectl.server_version(&target))?;
        self.note(kubectl.require_administrator())?;
        Some(Cluster { kubectl, target, kubernetes, manifests: None, argocd_manages_itself: false })
    }

    pub fn check_argocd(&mut self, platform: &Platform, cluster: &mut Cluster, take_over: bool) {
        self.note(compatibility::check_admission_policies(&platform.spec, &cluster.kubernetes));
        if let Some(install) = &platform.install {
            if let Some(series) = install.series {
                self.judge(compatibility::check(
                    series,
                    install.is_applied_server_side,
                    &cluster.kubernetes,
                ));
            }
            cluster.manifests = self.note(install.build(platform, &cluster.kubernetes));
        }
        match self.note(ownership::owner(&cluster.kubectl, platform, cluster.manifests.as_ref())) {
            Some(Owner::Nobody) if platform.install.is_none() => self.problems.push(
                Error::input("the cluster has no Argo CD, and this repository installs none")
                    .hint("install it first, or name its folder as layout.argocd.path in the spec"),
            ),
            Some(Owner::Other(evidence)) if take_over => {
                self.warnings.push(format!("taking over the Argo CD in this cluster: {evidence}"));
            }
            Some(Owner::Other(evidence)) => self.problems.push(
                Error::decision(format!("something else installed the Argo CD here: {evidence}")).hint(
                    "if the context is right, pass --take-over to replace its install and settings",
                ),
            ),
            Some(Owner::Itself) => cluster.argocd_manages_itself = true,
            _ => {}
        }
    }

    pub fn check_addons(&mut self, platform: &Platform, cluster: &Cluster) {
        self.judge(rival_traefik(platform, &cluster.kubectl));
    }

    /// Looks for the Secrets that the cluster has already. Returns whether that could be done.
    pub fn find_secrets(
        &mut self,
        platform: &Platform,
        cluster: &Cluster,
        needs: &mut [NeededSecret],
    ) -> bool {
        let kubectl = &cluster.kubectl;
        self.judge(missing_certificate(platform, kubectl));
        self.note(needs.iter_mut().try_for_each(|need| need.look_up(kubectl))).is_some()
    }
}

/// k3s comes with a Traefik, which takes the ports that the add-on waits for.
fn rival_traefik(platform: &Platform, kubectl: &Kubectl) -> Result<Option<String>> {
    if !platform.spec.addons.contains(TRAEFIK) {
        return Ok(None);
    }
    let layout = Layout::of(&platform.spec);
    let addon_app = layout.place(PartId::Addon(TRAEFIK)).name;
    let is_from_addon = |class| {
        let tracked = text_at(class, "/metadata/annotations/argocd.argoproj.io~1tracking-id");
        tracked.split(':').next() == Some(&addon_app)
            || text_at(class, "/metadata/labels/app.kubernetes.io~1instance") == addon_app
    };
    let found = kubectl.get(["ingressclasses", TRAEFIK])?;
    Ok(found.first().filter(|class| !is_from_addon(class)).map(|_| {
        "something else installed the IngressClass `traefik`, and may occupy ports 80 and 443: \
         remove that Traefik (start k3s with --disable=traefik), or take `traefik` out of `addons`"
            .to_owned()
    }))
}

/// Only a warning: everything converges without the user's own certificate.
fn missing_certificate(platform: &Platform, kubectl: &Kubectl) -> Result<Option<String>> {
    let expose = platform.spec.argocd.expose.as_ref().filter(|expose| expose.issuer().is_none());
    let Some(name) = expose.and_then(|expose| expose.tls_secret()) else { return Ok(None) };
    let namespace = platform.namespace();
    Ok(kubectl.get(["secrets", name, "--namespace", namespace])?.is_empty().then(|| {
        let create =
            ["-n", namespace, "create", "secret", "tls", name, "--cert=tls.crt", "--key=tls.key"];
        format!(
            "the TLS Secret `{name}` is not there yet; afterwards, run `{}`",
            kubectl.call(create)
        )
    }))
}
