//! What `plan` says of hand edits, against what then happens in the lab and its cloud.
//!
//! Each edit is a commit with a plan of its own. They touch nothing in common, so one push has them all.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::lab::Lab;
use crate::support::edits::{Edits, entries};
use crate::verdict::Verdict;

/// Several edits leave their Application red for good, so nothing says when all is over.
const SECONDS_TO_TAKE_EFFECT: u32 = 120;

#[test]
#[ignore = "second tier"]
fn what_argo_cd_and_the_providers_do_is_what_plan_has_said() {
    let edits = Edits::start(|case| !case.crossplane);
    assert!(edits.cases.len() >= 30);
    compare(&edits, &Lab::new("predictions", &edits.repo));
}

#[test]
#[ignore = "third tier: needs LAB_CROSSPLANE"]
fn what_the_real_crossplane_does_is_what_plan_has_said() {
    let edits = Edits::start(|case| case.crossplane);
    compare(&edits, &Lab::new("real-predictions", &edits.repo).real_crossplane());
}

fn compare(edits: &Edits, lab: &Lab) {
    let _ = lab.converge().green();
    lab.kubectl("apply -f edits/root.yaml").success();
    // A claim that no pod mounts stays pending, so this too ends by the clock.
    start(lab, edits);
    if edits.commit_earlier() {
        let _ = lab.resync_for(30).same_cloud();
    }
    let rendered = edits.repo.run("render --generated --output json").json();
    let cloud = lab.run(&["cloud", "--json"]).success().json();
    let plans = Vec::from_iter(edits.cases.iter().map(|case| edits.commit_and_plan(case)));
    let outcome = Outcome {
        verdict: lab.resync_for(SECONDS_TO_TAKE_EFFECT),
        cloud,
        in_git: objects_in(&rendered),
    };

    let mut faults = Vec::new();
    for (case, plan) in edits.cases.iter().zip(&plans) {
        let (predicted, seen) = (predictions(plan), outcome.of(&case.name));
        if predicted != seen {
            faults.push(format!("{}:\n  predicted {predicted:?}\n  happened  {seen:?}", case.name));
        }
    }
    assert!(faults.is_empty(), "{}\n\n{}", faults.join("\n"), outcome.verdict.account());
}

/// Waits until every case has made its resources.
fn start(lab: &Lab, edits: &Edits) {
    for _ in 0..20 {
        let verdict = lab.resync_for(30);
        let mut apps =
            verdict.applications.iter().filter(|app| app.name != "edits" && app.name != "volume");
        let is_there = |name: &str| verdict.applications.iter().any(|app| is_of(&app.name, name));
        if verdict.problems.is_empty()
            && apps.all(|app| app.problems.is_empty())
            && edits.cases.iter().all(|case| is_there(&case.name))
        {
            return;
        }
    }
    panic!("the cases did not start:\n{}", lab.resync_for(0).account());
}

/// In the words of [`Outcome::of`]. The cloud is compared by kind, since Crossplane makes up names.
fn predictions(plan: &Value) -> BTreeSet<String> {
    let mut said = BTreeSet::new();
    for effect in plan["cloud"].as_array().unwrap() {
        let [action, object, reason] =
            ["action", "object", "reason"].map(|key| effect[key].as_str().unwrap());
        let kind = kind_of(object);
        said.extend(match action {
            "strand" if reason.contains("hangs") => vec!["something is stuck".to_owned()],
            "strand" => vec![format!("orphan {kind}"), format!("create {kind}")],
            "stuck" => vec!["something is stuck".to_owned()],
            _ => vec![format!("{action} {kind}")],
        });
    }
    said.extend(entries(plan, "cluster").into_iter().filter(|it| it.starts_with("prune ")));
    said
}

struct Outcome {
    verdict: Verdict,
    /// Before the push.
    cloud: Value,
    in_git: BTreeSet<String>,
}

impl Outcome {
    fn of(&self, case: &str) -> BTreeSet<String> {
        let Verdict { cloud, deleted, terminating, problems, applications, .. } = &self.verdict;
        let mut seen = BTreeSet::new();
        for (action, events) in
            [("create", &cloud.created), ("update", &cloud.updated), ("delete", &cloud.deleted)]
        {
            let objects = events.iter().map(|it| it["object"].as_str().unwrap());
            seen.extend(
                objects.filter(|it| is_of(it, case)).map(|it| format!("{action} {}", kind_of(it))),
            );
        }
        let is_orphaned = |resource: &&Value| {
            let is_it = |it: &Value| {
                ["account", "kind", "region", "name"].iter().all(|key| it[key] == resource[key])
            };
            cloud.orphaned.iter().any(is_it)
        };
        let orphans = self.cloud.as_array().unwrap().iter().filter(is_orphaned);
        let owners =
            orphans.filter_map(|it| it["objects"][0].as_str()).filter(|it| is_of(it, case));
        seen.extend(owners.map(|it| format!("orphan {}", kind_of(it))));

        let gone = deleted
            .iter()
            .chain(terminating)
            .filter(|it| self.in_git.contains(*it) && is_of(it, case));
        // What Crossplane marks for deletion with an XRD or a Provider is in the plan's `cloud`.
        let is_pruned =
            |it: &&String| !terminating.contains(it) || !["Store", "Queue"].contains(&kind_of(it));
        seen.extend(gone.filter(is_pruned).map(|it| format!("prune {it}")));

        let is_refusal = |text: &String| {
            ["immutable", "refuse", "ReconcileError"].iter().any(|it| text.contains(it))
        };
        let own = applications.iter().filter(|app| app.name == case);
        let is_stuck = terminating.iter().any(|it| is_of(it, case))
            || problems
                .iter()
                .any(|it| it.split(':').next().is_some_and(|object| is_of(object, case)))
            || own.flat_map(|app| &app.failures).any(is_refusal);
        seen.extend(is_stuck.then(|| "something is stuck".to_owned()));
        seen
    }
}

fn kind_of(object: &str) -> &str {
    object.split(' ').next().unwrap()
}

/// Whether an object lies in a case's namespace, or is named after the case.
fn is_of(object: &str, case: &str) -> bool {
    let mut words = object.split([' ', '/', '.']);
    words.any(|word| {
        word.strip_prefix(case).is_some_and(|end| ["", "-one", "-two", "-store"].contains(&end))
    })
}

/// Each as `Kind namespace/name`.
fn objects_in(rendered: &Value) -> BTreeSet<String> {
    let apps = rendered["applications"].as_array().unwrap().iter();
    let manifests =
        apps.flat_map(|app| app["objects"].as_array().unwrap()).map(|it| &it["manifest"]);
    let label = |manifest: &Value| {
        let place =
            ["namespace", "name"].iter().filter_map(|key| manifest["metadata"][key].as_str());
        format!("{} {}", manifest["kind"].as_str().unwrap(), Vec::from_iter(place).join("/"))
    };
    // One that left Git earlier is in no render.
    manifests.map(label).chain(["Bucket pruning-begins/logs".to_owned()]).collect()
}
