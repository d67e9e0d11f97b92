//! Sources in other repositories, which Git fetches from a folder that stands in for their host.

use serde_json::json;

use super::{CONFIG_MAP, application, with_source};
use crate::support::Sandbox;

const OTHER: &str = "https://git.example/acme/other.git";

/// The other repository, and one whose Application follows it at `revision`.
fn pair(revision: &str) -> (Sandbox, Sandbox) {
    let other = Sandbox::new();
    other.git("init -q");
    other.write("deploy/settings.yaml", CONFIG_MAP);
    other.commit_all();
    other.git("tag v1.0.0");
    let own = with_source(&json!({"repoURL": OTHER, "path": "deploy", "targetRevision": revision}));
    let folder = other.dir().display().to_string().replace('\\', "/");
    own.git(&format!("config --global 'url.{folder}.insteadOf' {OTHER}"));
    own.git("config --global protocol.file.allow always");
    (other, own)
}

#[test]
fn nothing_is_fetched_unasked_and_a_download_serves_later_runs() {
    let (other, own) = pair("v1.0.0");
    let offline = own.run_idle("render", 0).never_says("settings");
    offline.says("pass --download").says(&format!("web: {OTHER} at v1.0.0 is not in the cache"));
    own.run_idle("render --download", 0).says("name: settings").never_says("Not seen");
    drop(other);
    for flags in ["", "--download"] {
        own.run_idle(&format!("render {flags}"), 0).says("name: settings").never_says("Not seen");
    }
}

#[test]
fn a_branch_is_fetched_anew_only_with_the_flag() {
    let (other, own) = pair("main");
    own.run("render --download").says("name: settings");
    other.replace("deploy/settings.yaml", "settings", "moved");
    other.commit_all();
    own.run("render").says("name: settings");
    own.run("render --download").says("name: moved");
}

#[test]
fn the_applications_of_another_repository_are_followed_to_their_end() {
    let (other, own) = pair("main");
    let source = |path| json!({"repoURL": OTHER, "path": path, "targetRevision": "main"});
    other.write("deploy/child.yaml", application("child", &source("child")));
    other.write("deploy/itself.yaml", application("itself", &source("deploy")));
    other.write("child/settings.yaml", CONFIG_MAP.replace("settings", "inner"));
    other.commit_all();
    own.run("render child --download").success().says("name: inner").never_says("Not seen");
}

#[test]
fn a_failed_download_is_named_with_gits_reason() {
    let (_other, own) = pair("v9");
    own.run("check --download").success().says("could not be downloaded").says("remote ref v9");
}

#[test]
fn a_manifest_cannot_have_a_folder_of_this_machine_fetched() {
    let (_other, own) = pair("main");
    own.git("config --global --unset protocol.file.allow");
    own.run("render --download").says("transport 'file' not allowed").never_says("settings");
}
