//! Random specs that use every option, in combinations that go together.

use fastrand::Rng;
use serde_json::{Map, Value, json};

const ROLE: &str = "arn:aws:iam::012345678901:role/crossplane";
const UUID: &str = "11111111-2222-3333-4444-555555555555";
const ACCOUNT: &str = "crossplane@acme-dev.iam.gserviceaccount.com";
const HOST: &str = "argocd.acme.example";
const SERVER: &str = "https://login.acme.example";

/// One of a list's items.
fn one(random: &mut Rng, choices: Value) -> Value {
    random.choice(choices.as_array().unwrap()).unwrap().clone()
}

/// About half of a map's entries.
fn some(random: &mut Rng, entries: Value) -> Value {
    let Value::Object(entries) = entries else { unreachable!() };
    entries.into_iter().filter(|_| random.bool()).collect::<Map<_, _>>().into()
}

fn joined<const N: usize>(maps: [Value; N]) -> Value {
    maps.iter().flat_map(|map| map.as_object().unwrap().clone()).collect::<Map<_, _>>().into()
}

fn names(map: &Value) -> Vec<String> {
    map.as_object().unwrap().keys().cloned().collect()
}

pub fn valid(random: &mut Rng) -> Value {
    let age = json!([
        {"crossplane": {"scope": "namespaced"}},
        {"crossplane": {"scope": "namespaced"}},
        {"crossplane": {"scope": "cluster"}},
        {"crossplane": {"scope": "namespaced"}, "versions": {"argocd": "v3.0.23", "crossplane": "2.0.8"}},
        {"crossplane": {"scope": "cluster"}, "versions": {"argocd": "v2.12.13", "crossplane": "1.20.11"}},
    ]);
    let mut age = one(random, age);
    let more = json!({"namespace": "control", "functions": ["auto-ready", "go-templating"], "providers": ["helm", "xpkg.acme.example/a/provider-sql:v0.1.0"]});
    age["crossplane"] = joined([age["crossplane"].take(), some(random, more)]);
    let (accounts, services) = (accounts(random), services(random));
    let offered = joined([accounts.clone(), json!({"terraform": terraform(random)})]);
    let mut clouds = some(random, offered);
    for cloud in names(&clouds).iter().filter(|cloud| *cloud != "terraform") {
        clouds[cloud]["services"] = services[cloud].clone();
    }
    let environments = environments(random, &clouds, &accounts);
    let required = json!({
        "format": 1,
        "name": one(random, json!(["platform", "no", "1.10", "012345678901"])),
        "repo": repo(random),
        "argocd": argocd(random),
        "apps": apps(random, &names(&environments)),
        "apis": apis(random, &names(&clouds)),
        "clouds": clouds,
        "environments": environments,
    });
    let optional = json!({
        "examples": true,
        "readme": false,
        "secrets": secrets(random),
        "addons": one(random, json!([["traefik"], ["cert-manager"], ["traefik", "cert-manager"], {"external-secrets": {}, "traefik": {"replicas": 2}}])),
        "ci": {"kind": one(random, json!(["github", "gitlab"])), "source": "https://git.acme.example/a/b"},
        "patches": [{"target": {"kind": "Application"}, "patch": {"metadata": {"labels": {"a": "no"}}}}],
    });
    joined([required, age, some(random, optional)])
}

fn repo(random: &mut Rng) -> Value {
    let url = crate::support::URL;
    let access = json!([
        {"url": url},
        {"url": url, "auth": "token"},
        {"url": url, "auth": "github-app", "appId": 1, "installationId": 2},
        {"url": "git@github.com:acme/platform.git"},
        {"url": "ssh://git@git.acme.example:2222/a/b.git", "knownHosts": ["[git.acme.example]:2222 ssh-ed25519 AAAA"]},
    ]);
    joined([
        one(random, access),
        json!({"branch": one(random, json!(["main", "on", "release/1.10"]))}),
    ])
}

fn argocd(random: &mut Rng) -> Value {
    let tls = json!([{"secretName": "own"}, {"issuer": "self-signed"}, {"issuer": "letsencrypt", "email": "a@acme.example"}]);
    let proxy = json!({"tls": one(random, tls), "ingressClass": "traefik"});
    let exposures = json!([
        {"kind": "load-balancer", "host": HOST},
        {"kind": "load-balancer", "host": HOST, "tls": {"issuer": "self-signed"}},
        joined([json!({"kind": "ingress", "host": HOST}), some(random, proxy.clone())]),
        joined([json!({"kind": "traefik", "host": HOST}), some(random, proxy)]),
        {"kind": "gateway", "host": HOST, "gateway": {"name": "public", "namespace": "edge"}},
    ]);
    let providers = json!([
        {"kind": "entra", "tenantId": UUID, "clientId": UUID, "adminGroups": [UUID]},
        {"kind": "oidc", "issuer": SERVER, "clientId": "012", "readOnlyGroups": ["on", "a: b"]},
    ]);
    let (expose, sso) = (one(random, exposures), one(random, providers));
    joined([
        some(random, json!({"namespace": "gitops", "install": "helm"})),
        one(random, json!([{}, {"ha": true}, {"ha": true, "shards": 3}])),
        one(random, json!([{}, {"expose": expose}, {"expose": expose, "sso": sso}])),
    ])
}

fn accounts(random: &mut Rng) -> Value {
    let aws = json!([
        {},
        {"roleArn": ROLE, "region": "us-east-1"},
        {"auth": "irsa", "roleArn": ROLE},
        {"auth": "pod-identity", "roleArn": ROLE},
        {"auth": "web-identity", "roleArn": ROLE, "assumeRoles": [{"roleArn": ROLE, "externalId": "01"}]},
    ]);
    let azure = json!([
        {"location": "West US 2"},
        {"auth": "workload-identity", "subscriptionId": UUID, "tenantId": UUID, "clientId": UUID},
        {"auth": "managed-identity", "subscriptionId": UUID, "tenantId": UUID},
    ]);
    let gcp = json!([
        {"project": "acme-dev", "secretKey": "key.json"},
        {"project": "acme-dev", "auth": "workload-identity", "serviceAccount": ACCOUNT},
    ]);
    json!({"aws": one(random, aws), "azure": one(random, azure), "gcp": one(random, gcp)})
}

/// Each list has what its cloud's APIs need.
fn services(random: &mut Rng) -> Value {
    json!({
        "aws": one(random, json!([["s3"], ["rds", "s3", "ec2"]])),
        "azure": ["storage", "network"],
        "gcp": one(random, json!([["storage"], ["storage", "dns"]])),
    })
}

fn terraform(random: &mut Rng) -> Value {
    // The s3 backend does not go with every way of signing in.
    let backend = one(
        random,
        json!([{"kind": "gcs", "settings": {"bucket": "state"}}, {"kind": "azurerm", "settings": {"key": "a"}}]),
    );
    some(random, json!({"gitCredentials": false, "backend": backend}))
}

fn secrets(random: &mut Rng) -> Value {
    let stores = json!([
        {"store": "aws-secrets-manager"},
        {"store": "aws-secrets-manager", "auth": "irsa", "roleArn": ROLE},
        {"store": "aws-secrets-manager", "auth": "pod-identity", "region": "us-east-1"},
        {"store": "azure-key-vault", "url": SERVER, "tenantId": UUID},
        {"store": "azure-key-vault", "auth": "workload-identity", "url": SERVER, "tenantId": UUID, "clientId": UUID},
        {"store": "gcp-secret-manager", "project": "acme-dev"},
        {"store": "gcp-secret-manager", "auth": "workload-identity", "project": "acme-dev", "serviceAccount": ACCOUNT},
        {"store": "vault", "url": SERVER, "path": "kv"},
        {"store": "vault", "auth": "kubernetes", "url": SERVER},
        {"store": "doppler"},
    ]);
    one(random, stores)
}

fn environments(random: &mut Rng, clouds: &Value, accounts: &Value) -> Value {
    let mut own = accounts.clone();
    own.as_object_mut().unwrap().retain(|cloud, _| clouds.get(cloud).is_some());
    let chosen =
        one(random, json!([{"dev": 0}, {"dev": 0, "prod": 0}, {"no": 0, "123": 0, "prod": 0}]));
    let environment = |name| {
        let place =
            json!([{}, {"cluster": "prod-eu"}, {"clusterSelector": {"acme.example/tier": "no"}}]);
        let more = json!({"protect": true, "developers": ["team-a", "yes"], "clouds": some(random, own.clone())});
        (name, joined([one(random, place), some(random, more)]))
    };
    names(&chosen).into_iter().map(environment).collect::<Map<_, _>>().into()
}

fn apps(random: &mut Rng, environments: &[String]) -> Value {
    let chart = |repo| json!({"chart": {"repo": repo, "name": "web", "version": "1.10.0"}});
    let sources = json!({
        "web": chart("https://charts.acme.example"),
        "on": chart("oci://ghcr.io/acme"),
        "own-chart": {"kind": "local-chart"},
        "own-manifests": {"kind": "manifests"},
        "own-overlays": {"kind": "kustomize"},
    });
    let mut apps = some(random, sources);
    for app in apps.as_object_mut().unwrap().values_mut() {
        let environment = random.choice(environments).unwrap();
        let held =
            if app.get("chart").is_some() { json!({environment: "1.9.0"}) } else { json!({}) };
        let reach =
            json!([{}, {"platform": true}, {"environments": [environment]}, {"versions": held}]);
        let sync = one(random, json!(["auto", "no-prune", "manual"]));
        *app = joined([app.take(), one(random, reach), json!({"sync": sync})]);
    }
    apps
}

fn apis(random: &mut Rng, clouds: &[String]) -> Value {
    let api = |cloud: &String| {
        let module =
            (cloud == "terraform").then_some("git::https://git.acme.example/vpc?ref=v1.0.0");
        (
            format!("{cloud}-store"),
            json!({"cloud": cloud, "group": "acme.example", "module": module}),
        )
    };
    some(random, clouds.iter().map(api).collect::<Map<_, _>>().into())
}
