//! Settings that are valid, and will not do what their author means.
//!
//! A spec that a release has accepted has to open in every later one. So even a setting that cannot
//! work is refused only as it is being made, and is warned of from then on.

use crate::catalog::kinds::TRAEFIK;
use crate::catalog::{Cloud, backends};
use crate::error::Error;
use crate::names::Uuid;
use crate::spec::{AwsAuth, ExposeKind, Spec, SsoKind};
use crate::text;

pub struct Pitfall {
    /// The keys that make it together, the one to change first.
    pub keys: Vec<String>,
    pub problem: Error,
    /// Whether it is sure to fail, whatever else the cluster and the cloud have.
    pub cannot_work: bool,
}

impl Pitfall {
    fn fatal(keys: &[&str], problem: Error) -> Self {
        Self { keys: keys.iter().map(|&key| key.to_owned()).collect(), problem, cannot_work: true }
    }

    fn likely(key: &str, message: impl Into<String>, hint: &str) -> Self {
        Self { cannot_work: false, ..Self::fatal(&[key], Error::input(message).hint(hint)) }
    }

    pub fn warning(&self) -> String {
        let hint = self.problem.hint.as_deref().unwrap_or_default();
        format!("{}: {}; {hint}", self.keys[0], self.problem.message)
    }
}

impl Spec {
    pub fn pitfalls(&self) -> Vec<Pitfall> {
        [backend, modules, charts, sign_on, gateway]
            .into_iter()
            .flat_map(|find| find(self))
            .collect()
    }
}

fn backend(spec: &Spec) -> Vec<Pitfall> {
    const KIND: &str = "clouds.terraform.backend.kind";
    let backend = spec.clouds.terraform.as_ref().and_then(|terraform| terraform.backend.as_ref());
    let Some((backend, facts)) = backend.and_then(|it| Some((it, backends::named(&it.kind)?)))
    else {
        return Vec::new();
    };
    let kind = &backend.kind;
    let is_known = |name: &str| facts.settings().any(|known| known == name);
    let unknown = backend.settings.keys().filter(|name| !is_known(name));
    let mut found: Vec<Pitfall> = unknown
        .map(|name| {
            let message = format!(
                "provider-terraform runs Terraform 1.5, whose {kind} backend has no `{name}`"
            );
            let hint = text::nearest(name, facts.settings())
                .map_or("remove it".to_owned(), |nearest| format!("did you mean `{nearest}`?"));
            let key = format!("clouds.terraform.backend.settings.{name}");
            Pitfall::fatal(&[&key, KIND], Error::input(message).hint(hint))
        })
        .collect();
    if backend.has_own_authentication() {
        return found;
    }
    if spec.clouds.get(facts.cloud).is_none() {
        let message = format!("the {kind} backend gets no credentials");
        let hint = format!("add the cloud {}, whose account it then uses", facts.cloud);
        found.push(Pitfall::likely(KIND, message, &hint));
    }
    if facts.cloud == Cloud::Aws {
        found.extend(
            s3_authentication(spec).map(|it| Pitfall::fatal(&["clouds.aws.auth", KIND], it)),
        );
    }
    found
}

/// Why Terraform 1.5's S3 backend cannot authenticate to the default account.
fn s3_authentication(spec: &Spec) -> Option<Error> {
    let own_accounts = spec.environments.values().filter_map(|it| it.clouds.aws.as_ref());
    let has_pod_identity = own_accounts.clone().any(|aws| aws.auth == Some(AwsAuth::PodIdentity));
    let message = match spec.clouds.aws.as_ref()?.auth? {
        AwsAuth::PodIdentity => "Terraform 1.5's s3 backend cannot authenticate with Pod Identity",
        AwsAuth::WebIdentity if has_pod_identity => {
            "the s3 backend's web identity would take the place of an environment's Pod Identity"
        }
        _ => return None,
    };
    Some(Error::input(message).hint("use `irsa` for the AWS accounts, or another backend"))
}

fn modules(spec: &Spec) -> Vec<Pitfall> {
    let unfetchable = spec.apis.iter().filter_map(|(name, api)| {
        let problem = api.module.as_ref()?.check_fetchable().err()?;
        Some(Pitfall::fatal(&[&format!("apis.{name}.module")], problem))
    });
    unfetchable.collect()
}

fn charts(spec: &Spec) -> Vec<Pitfall> {
    let in_git =
        spec.apps.iter().filter(|(_, app)| app.chart.as_ref().is_some_and(|it| it.repo.is_git()));
    let pitfall = |(name, _)| {
        let problem =
            Error::input("this is a Git repository, from which Helm cannot fetch a chart").hint(
                "give the URL that `helm repo add` takes, or an `oci://` one; \
             or copy the chart into an app of `--kind local-chart`",
            );
        Pitfall::fatal(&[&format!("apps.{name}.chart.repo")], problem)
    };
    in_git.map(pitfall).collect()
}

fn sign_on(spec: &Spec) -> Vec<Pitfall> {
    let Some(sso) = &spec.argocd.sso else { return Vec::new() };
    let mut found = Vec::new();
    if !spec.has_admin() && sso.admin_groups.is_empty() {
        found.push(Pitfall::likely(
            "argocd.sso.adminGroups",
            "nobody is an administrator of Argo CD, since single sign-on turns `admin` off",
            "name a group, or set leastPrivilege.admin to false",
        ));
    }
    let developers = spec.environments.values().flat_map(|environment| &environment.developers);
    let groups = sso.admin_groups.iter().chain(&sso.read_only_groups).chain(developers);
    let names: Vec<String> =
        groups.filter(|it| it.parse::<Uuid>().is_err()).map(|it| format!("`{it}`")).collect();
    if sso.kind == SsoKind::Entra && !names.is_empty() {
        found.push(Pitfall::likely(
            "argocd.sso",
            format!(
                "Entra ID sends a group's object ID, so nobody matches {}",
                text::join_and(&names)
            ),
            "write the IDs, unless the app registration sends names",
        ));
    }
    found
}

fn gateway(spec: &Spec) -> Vec<Pitfall> {
    let is_gateway = spec.argocd.expose.as_ref().is_some_and(|it| it.kind == ExposeKind::Gateway);
    let found = (is_gateway && spec.addons.contains(TRAEFIK)).then(|| {
        Pitfall::likely(
            "argocd.expose.kind",
            "the add-on `traefik` brings neither the Gateway API's CRDs nor a Gateway",
            "use the kind `traefik`, or install those yourself",
        )
    });
    found.into_iter().collect()
}
