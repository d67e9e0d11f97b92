//! Everything that can be found out before a cluster is changed.

use super::kubectl::text_at;
use super::manifests::Manifests;
use super::ownership::{self, Owner};
use super::{Blueprint, KubeContext, Kubectl, compatibility, remote};
use crate::catalog::Version;
use crate::catalog::kinds::TRAEFIK;
use crate::error::{Error, Result};
use crate::platform::{Layout, PartId, credentials};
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
    pub fn check_files(&mut self, blueprint: &Blueprint) {
        self.problems.extend(blueprint.faults.iter().map(|fault| {
            Error::input(format!("`check` finds {}: {}", fault.rule, fault.message))
                .at(fault.location.clone())
                .hint(&fault.help)
        }));
        self.warnings.extend(credentials::clashes(&blueprint.spec));
        let repo = &blueprint.spec.repo;
        self.warnings.extend(repo.url.redirect_warning());
        if repo.lacks_host_key() && blueprint.install.is_some() && !blueprint.trusts_host {
            let host = repo.url.host();
            let port = repo.url.port().map(|port| format!("-p {port} ")).unwrap_or_default();
            let hint = format!(
                "verify the lines that `ssh-keyscan {port}{}` prints, list them under \
                 repo.knownHosts in planewright.yaml, then regenerate and push",
                shell_word(host)
            );
            let message = format!("Argo CD does not know the SSH host key of {host}");
            self.problems.push(Error::input(message).hint(hint));
        }
    }

    /// Looks at the remote, and then for the cluster.
    pub fn reach(&mut self, blueprint: &Blueprint, mut kubectl: Kubectl) -> Option<Cluster> {
        self.judge(remote::check(blueprint));
        let target = self.note(kubectl.fix_context())?;
        let kubernetes = self.note(kubectl.server_version(&target))?;
        self.note(kubectl.require_administrator())?;
        Some(Cluster { kubectl, target, kubernetes, manifests: None, argocd_manages_itself: false })
    }

    /// Whether Argo CD and the add-ons can be installed there.
    pub fn check_cluster(&mut self, blueprint: &Blueprint, cluster: &mut Cluster, take_over: bool) {
        self.note(compatibility::check_admission_policies(&blueprint.spec, &cluster.kubernetes));
        if let Some(install) = &blueprint.install {
            if let Some(series) = install.series {
                let is_server_side = install.is_applied_server_side;
                self.judge(compatibility::check(series, is_server_side, &cluster.kubernetes));
            }
            cluster.manifests = self.note(install.build(blueprint, &cluster.kubernetes));
        }
        match self.note(ownership::owner(&cluster.kubectl, blueprint, cluster.manifests.as_ref())) {
            Some(Owner::Nobody) if blueprint.install.is_none() => self.problems.push(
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
            _ => {} }
        self.judge(rival_traefik(blueprint, &cluster.kubectl));
    }

    /// Looks for the Secrets that the cluster has already. Returns whether that could be done.
    pub fn find_secrets(&mut self, blueprint: &mut Blueprint, kubectl: &Kubectl) -> bool {
        self.judge(missing_certificate(blueprint, kubectl));
        self.note(blueprint.needs.iter_mut().try_for_each(|need| need.look_up(kubectl))).is_some()
    }
}

/// k3s comes with a Traefik, which takes the ports that the add-on waits for.
fn rival_traefik(blueprint: &Blueprint, kubectl: &Kubectl) -> Result<Option<String>> {
    if !blueprint.spec.addons.contains(TRAEFIK) {
        return Ok(None);
    }
    let layout = Layout::of(&blueprint.spec);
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
fn missing_certificate(blueprint: &Blueprint, kubectl: &Kubectl) -> Result<Option<String>> {
    let expose = blueprint.spec.argocd.expose.as_ref().filter(|expose| expose.issuer().is_none());
    let Some(name) = expose.and_then(|expose| expose.tls_secret()) else { return Ok(None) };
    let namespace = blueprint.namespace();
    Ok(kubectl.get(["secrets", name, "--namespace", namespace])?.is_empty().then(|| {
        let create = kubectl.call(["-n", namespace, "create", "secret", "tls", name]);
        let create = create.args(["--cert=tls.crt", "--key=tls.key"]);
        format!("the TLS Secret `{name}` is not there yet; afterwards, run `{create}`")
    }))
}
