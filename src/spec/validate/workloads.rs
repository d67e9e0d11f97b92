//! Environments, apps and APIs refer to what exists, and get names that Kubernetes accepts.

use std::collections::HashMap;

use super::{Keys, distinct, known_environment, refuse, unless};
use crate::error::Result;
use crate::spec::{Api, App, Environment, Spec};

/// Helm's limit for a release's name, which is the app's.
const MAX_APP_NAME: usize = 53;
const MAX_LABEL: usize = 63;
/// Apps, once for each environment that they run in. Each is a few files, all held in memory.
const MAX_DEPLOYMENTS: usize = 20_000;
const MAX_ENVIRONMENTS: usize = 1000;
const CORE_CLUSTER_KINDS: [&str; 3] = ["Namespace", "Node", "PersistentVolume"];

pub fn validate(spec: &Spec) -> Result<()> {
    unless(
        !spec.environments.is_empty(),
        "environments",
        "there has to be an environment",
        "add one, such as `dev: {}`",
    )?;
    validate_size(spec)?;
    for (name, environment) in &spec.environments {
        validate_environment(spec, name, environment)?;
    }
    for (name, app) in &spec.apps {
        validate_app(spec, name, app)?;
    }
    validate_namespaces(spec)?;
    spec.apis.iter().try_for_each(|(name, api)| validate_api(spec, name, api))
}

/// An app that names no environments runs in all, so a short spec can stand for millions of files.
fn validate_size(spec: &Spec) -> Result<()> {
    let hint = "split the platform; for a fleet, give one environment a `clusterSelector`";
    if spec.environments.len() > MAX_ENVIRONMENTS {
        let message = format!("there are more environments than the limit of {MAX_ENVIRONMENTS}");
        return refuse("environments", message, hint);
    }
    let deployments = |app: &App| match &app.environments {
        _ if app.platform => 1,
        Some(listed) => listed.len(),
        None => spec.environments.len(),
    };
    if spec.apps.values().map(deployments).sum::<usize>() > MAX_DEPLOYMENTS {
        let message = format!(
            "counted once for each environment, the apps pass the limit of {MAX_DEPLOYMENTS}"
        );
        return refuse("apps", message, hint);
    }
    Ok(())
}

/// An environment's name is also a namespace's, and a folder's in every app.
pub fn check_environment_name(name: &str, platform_namespaces: [&str; 2]) -> Result<()> {
    let key = format!("environments.{name}");
    let taken = if platform_namespaces.contains(&name) {
        Some("the platform's own namespace")
    } else if name == "default" || name.starts_with("kube-") {
        Some("a namespace of Kubernetes' own")
    } else {
        matches!(name, "base" | "charts" | "clusters" | "crds" | "templates")
            .then_some("a folder of every app")
    };
    if let Some(what) = taken {
        return refuse(
            &key,
            format!("`{name}` is the name of {what}"),
            "give the environment another name",
        );
    }
    unless(
        name.len() <= 40,
        &key,
        "an environment's name is at most 40 characters long",
        "shorten it",
    )
}

fn validate_environment(spec: &Spec, name: &str, environment: &Environment) -> Result<()> {
    check_environment_name(name, [spec.argocd.namespace(), spec.crossplane.namespace()])?;
    let key = format!("environments.{name}");
    for (index, granted) in environment.cluster_kinds.iter().enumerate() {
        let (group, kind) = granted.group_and_kind();
        if group.is_empty() && !CORE_CLUSTER_KINDS.contains(&kind) {
            return refuse(
                &format!("{key}.clusterKinds.{index}"),
                format!("`{kind}` needs its API group"),
                "write it as in `ClusterRole.rbac.authorization.k8s.io`",
            );
        }
    }
    let Some(selector) = &environment.cluster_selector else { return Ok(()) };
    Keys::of(&key, environment, "`clusterSelector`").refuse(&["cluster"])?;
    unless(
        !selector.is_empty(),
        &format!("{key}.clusterSelector"),
        "an empty selector would choose every cluster, the management cluster too",
        "name a label, as in `{tier: prod}`",
    )
}

fn validate_app(spec: &Spec, name: &str, app: &App) -> Result<()> {
    let key = format!("apps.{name}");
    unless(
        name.len() <= MAX_APP_NAME,
        &key,
        "an app's name is at most 53 characters long",
        "shorten it",
    )?;
    unless(
        app.chart.is_some() != app.kind.is_some(),
        &key,
        "an app needs either `chart` or `kind`",
        "write `chart: {repo, name, version}`, or `kind:` local-chart, manifests or kustomize",
    )?;
    unless(
        app.platform || app.namespace.is_none(),
        &format!("{key}.namespace"),
        "only a platform app chooses its namespace: the others run in `<app>-<env>`",
        "remove `namespace`, or set `platform: true`",
    )?;
    if app.platform {
        Keys::of(&key, app, "`platform: true`").refuse(&["environments", "versions"])?;
    } else if app.chart.is_none() {
        Keys::of(&key, app, "an app without `chart`").refuse(&["versions"])?;
    }
    validate_app_environments(spec, &key, app)
}

fn validate_app_environments(spec: &Spec, key: &str, app: &App) -> Result<()> {
    if let Some(environments) = &app.environments {
        let key = format!("{key}.environments");
        unless(
            !environments.is_empty(),
            &key,
            "the app would run nowhere",
            "name an environment, or remove the app",
        )?;
        distinct(&key, environments.iter().map(|name| &**name))?;
        for (index, environment) in environments.iter().enumerate() {
            known_environment(spec, &format!("{key}.{index}"), environment)?;
        }
    }
    for environment in app.versions.keys() {
        let key = format!("{key}.versions.{environment}");
        known_environment(spec, &key, environment)?;
        unless(
            app.runs_in(environment),
            &key,
            "the app does not run in this environment",
            "remove the version",
        )?;
    }
    Ok(())
}

/// No two parts share a namespace by an accident of naming, such as `a-b` in `c` and `a` in `b-c`.
fn validate_namespaces(spec: &Spec) -> Result<()> {
    let mut owners: HashMap<String, String> = HashMap::from([
        (spec.argocd.namespace().to_owned(), "Argo CD".to_owned()),
        (spec.crossplane.namespace().to_owned(), "Crossplane".to_owned()),
    ]);
    owners.extend(
        spec.environments
            .keys()
            .map(|name| (name.to_string(), format!("the environment `{name}`"))),
    );
    for (name, app) in &spec.apps {
        for environment in spec.environments.keys().filter(|environment| app.runs_in(environment)) {
            let (key, namespace) = (format!("apps.{name}"), format!("{name}-{environment}"));
            if namespace.len() > MAX_LABEL {
                let message =
                    format!("the namespace `{namespace}` is longer than {MAX_LABEL} characters");
                return refuse(&key, message, "shorten the app's name");
            }
            if let Some(owner) = owners.insert(namespace.clone(), format!("the app `{name}`")) {
                return refuse(
                    &key,
                    format!("the namespace `{namespace}` belongs to {owner}"),
                    "rename the app",
                );
            }
        }
    }
    Ok(())
}

fn validate_api(spec: &Spec, name: &str, api: &Api) -> Result<()> {
    let (key, cloud) = (format!("apis.{name}"), api.cloud);
    unless(
        name.starts_with(|c: char| c.is_ascii_lowercase()) && name.len() <= 50,
        &key,
        "an API's name becomes a kind, so it starts with a letter and has at most 50 characters",
        "choose one such as `object-store`",
    )?;
    let is_reserved =
        |domain: &&str| api.group.ends_with(&format!(".{domain}")) || *api.group == **domain;
    unless(
        api.group.contains('.')
            && !["k8s.io", "kubernetes.io", "crossplane.io", "upbound.io", "argoproj.io"]
                .iter()
                .any(is_reserved),
        &format!("{key}.group"),
        "an API group is a domain of your own",
        "choose one such as `platform.acme.example`",
    )?;
    if spec.clouds.get(cloud).is_none() {
        let hint = format!("run `planewright add cloud {cloud}`, or remove the API from the spec");
        return refuse(
            &format!("{key}.cloud"),
            format!("`{cloud}` is not among the spec's clouds"),
            hint,
        );
    }
    Ok(())
}
