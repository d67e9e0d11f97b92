//! The generated pipelines, run on the host by act and gitlab-ci-local. See docs/pipelines.md.

mod forge;
mod github;
mod gitlab;

use crate::support::Run;
use forge::Forge;

const MARKER: &str = "<!-- planewright plan -->";
const COMPILES: &str = "Compiling planewright";
const NO_PLAN: &str = "The plan could not be made";
const BUCKET: &str = "infrastructure/dev/aws-bucket-logs.yaml";

/// The commits that a pipeline is started for.
struct Request {
    head: String,
    base: String,
    is_fork: bool,
}

/// One request's life, which is the same on both services. `run` starts its pipeline.
fn one_comment_follows_the_request(forge: &Forge, run: impl Fn(&Request) -> Run) {
    let repo = &forge.repo;
    repo.git("switch -q -c 'it$(false)s;a-branch'");
    repo.run("add resource aws-bucket photos --env dev").success();
    let first = forge.publish();
    run(&first).success().says("Bucket dev/photos");
    assert!(forge.the_comment().contains("Bucket dev/photos"));
    assert!(forge.the_comment().contains(&first.head));

    repo.git(&format!("rm -q {BUCKET}"));
    repo.commit_all();
    run(&forge.publish()).exits(1).never_says(COMPILES);
    assert_eq!(forge.requests_to("/files/"), 0, "a tool or a chart was downloaded again");
    let refusal = forge.the_comment();
    let trailers: Vec<_> = refusal.lines().filter(|it| it.starts_with("Allow-Delete: ")).collect();
    assert!(trailers.contains(&"Allow-Delete: Bucket dev/logs"), "{refusal}");

    run(&first).success().says("has a newer commit");
    assert_eq!(forge.the_comment(), refusal, "an older commit's run had the last word");

    repo.git(&format!("commit -q --allow-empty -m 'Drop the logs' -m '{}'", trailers.join("\n")));
    let allowed = forge.publish();
    run(&allowed).success().never_says(COMPILES);
    let approval = forge.the_comment();
    assert!(approval.contains(&allowed.head) && approval.contains("dev/logs"), "{approval}");

    run(&Request { is_fork: true, ..forge.publish() }).success().says("Bucket dev/logs");
    assert_eq!(forge.requests_to("/repos/") + forge.requests_to("/api/"), 0);

    run(&Request { base: "1".repeat(40), ..forge.publish() }).exits(1);
    assert!(forge.the_comment().contains(NO_PLAN));

    repo.edit(forge.pipeline, "--tag v1", "--tag v2");
    run(&forge.publish()).success().says(COMPILES).says("tag=v2");
    assert!(!forge.the_comment().contains(NO_PLAN));

    repo.edit(forge.pipeline, "--tag v2", "--tag missing");
    run(&forge.publish()).exits(1);
    assert!(forge.the_comment().contains(NO_PLAN));

    forge.assert_no_token_reached_planewright();
}

/// Without a tag, the binary is kept until the source's branch moves.
fn the_binary_follows_its_branch(forge: &Forge, run: impl Fn() -> Run) {
    run().success().says(COMPILES);
    run().success().never_says(COMPILES);
    forge.move_source();
    run().success().says(COMPILES);
    run().success().never_says(COMPILES);
}
