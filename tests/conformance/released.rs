//! A running platform that the first release wrote takes today's templates.

use crate::lab::Lab;
use crate::support::Sandbox;

pub const FIXTURE: &str = "tests/fixtures/released/0.1.0/api";
const PUBLIC_CHARTS: &str = "https://stefanprodan.github.io/podinfo";
const PRIVATE_CHARTS: &str = "https://charts.acme.example/private";

#[test]
#[ignore = "second tier"]
fn regenerate_mends_a_running_platform_and_deletes_nothing() {
    let repo = Sandbox::copy_of(FIXTURE);
    let login = PRIVATE_CHARTS.replace("://", "://reader:made-up@");
    let lab = Lab::new("released", &repo).private_charts(&login);
    lab.converge().green().deleted_only(&[]);

    a_later_wave_is_stuck(&repo, &lab);
    a_private_chart_is_refused(&repo, &lab);
    repo.run("regenerate").success();
    lab.resync().green().same_cloud().deleted_only(&[]);
    lab.kubectl("get -n argocd application/late").success();

    for line in ["improve --all", "upgrade"] {
        repo.run(line).success();
        lab.resync().same_cloud().flawless();
    }
}

fn a_later_wave_is_stuck(repo: &Sandbox, lab: &Lab) {
    let late = (repo.read("argocd/applications/infrastructure-dev.yaml"))
        .replace(
            "  name: infrastructure-dev\n",
            "  name: late\n  annotations: {argocd.argoproj.io/sync-wave: \"1\"}\n",
        )
        .replace("path: infrastructure/dev", "path: late");
    repo.write("argocd/applications/late.yaml", late);
    repo.write("late/settings.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: late}\n");
    repo.commit_all();
    repo.run("check").success().says("deadlocked-wave");
    lab.publish();
    let waits_for_itself = "waiting for healthy state of argoproj.io/Application/root";
    lab.wait_until_says(
        "-n argocd application/root",
        ".status.operationState.message",
        waits_for_itself,
    );
    lab.kubectl("get -n argocd application/late").exits(1).says("NotFound");
}

fn a_private_chart_is_refused(repo: &Sandbox, lab: &Lab) {
    for file in ["planewright.yaml", "apps/podinfo/Chart.yaml"] {
        repo.replace(file, PUBLIC_CHARTS, PRIVATE_CHARTS);
    }
    repo.commit_all();
    let fields =
        format!("type=helm name=private url={PRIVATE_CHARTS} username=reader password=made-up");
    let literals: String = fields.split(' ').map(|it| format!(" --from-literal={it}")).collect();
    lab.kubectl(&format!("create -n argocd secret generic private-charts{literals}")).success();
    lab.kubectl("label -n argocd secret private-charts argocd.argoproj.io/secret-type=repository")
        .success();

    lab.publish();
    let refusal = "not permitted in project";
    lab.wait_until_says("-n argocd application/podinfo-dev", ".status.conditions", refusal);
}
