//! What is done every day gets no warning, or nobody would read the others.

use super::*;

#[test]
fn adding_and_upgrading_are_silent() {
    let vault = "--set 'secrets={store: vault, url: \"https://vault.example\"}'";
    let irsa = format!("--set clouds.aws.auth=irsa --set clouds.aws.roleArn={ROLE}");
    for (flags, newer) in [
        (
            format!("{vault} --set argocd.install=helm --pin argocd-chart=7.8.28"),
            "argocd-chart=9.5.12",
        ),
        (format!("{irsa} --pin argocd=v2.14.11"), "argocd=v3.4.3"),
    ] {
        let sandbox = with_bucket(&format!("--set addons=[traefik,cert-manager] {flags}"));
        for line in [
            "add app web --kind local-chart",
            "add app shop --kind kustomize",
            "add app db --chart-repo https://charts.example --version 1.0.0",
            "add api store --cloud aws --group acme.example",
            "add api files --cloud aws --group other.example",
            "add env qa",
            "add env edge --cluster-selector tier=edge",
            "add service aws:rds",
            "add resource aws-bucket logs --env prod",
            "add resource aws-vpc main --env dev",
            "add resource aws-vpc main --env prod",
            "add cloud azure",
            "add cloud terraform",
            "add resource terraform-inline main --env dev",
            "add resource terraform-inline main --env prod",
            "regenerate --set environments.prod.protect=true",
            "regenerate",
            "upgrade",
            &format!("upgrade --pin {newer}"),
        ] {
            let run = sandbox.run(&format!("{line} --quiet"));
            assert_eq!(run.success().stderr, "", "{line}");
        }
    }
}
