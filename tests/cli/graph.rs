//! `planewright graph`

use serde_json::json;

use crate::check::platform::{DEV, platform};
use crate::support::Sandbox;

#[test]
fn the_tree_is_in_sync_order() {
    let expected = "\
root  argocd → in-cluster/argocd
├── argocd  wave 0  argocd/install → in-cluster/argocd
├── crossplane  wave 1  crossplane → in-cluster/crossplane-system
├── providers  wave 2  providers → in-cluster/crossplane-system
├── config  wave 3  config → in-cluster/crossplane-system
└── dev  wave 4  infrastructure/dev → in-cluster/dev
";
    assert_eq!(platform().run("graph").success().stdout, expected);
}

#[test]
fn json_says_what_each_application_holds() {
    let graph = platform().run("graph --output json").success().json();
    let children = &graph["roots"][0]["children"];
    assert_eq!(children[1]["complete"], false);
    assert_eq!(
        children[4],
        json!({
            "name": "dev", "kind": "Application", "file": DEV, "wave": 4, "project": "team",
            "destination": {"cluster": "in-cluster", "namespace": "dev"}, "sources": ["infrastructure/dev"],
            "objects": 2, "complete": true, "repeated": false, "children": [],
        })
    );
}

#[test]
fn names_stay_text_in_mermaid() {
    let run = platform().edit(DEV, "name: dev", "name: 'a\"]<b>'").run("graph --output mermaid");
    run.success()
        .says("flowchart LR\n")
        .says("[\"a#34;#93;#60;b#62;<br>in-cluster/dev\"]")
        .says("-->|wave 4|");
}

#[test]
fn a_ring_is_shown_once() {
    let ring = platform().copy("argocd/root.yaml", "config/root.yaml").without("argocd/root.yaml");
    let run = ring.run("graph").success();
    assert_eq!(run.stdout.matches("(shown above)").count(), 1, "{}", run.stdout);
}

#[test]
fn an_empty_folder_says_so() {
    assert_eq!(Sandbox::new().run("graph").success().says("No Application").stdout, "");
}
