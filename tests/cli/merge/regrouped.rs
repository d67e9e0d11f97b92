//! Generated objects that the user gathers into one file, or splits over several.

use super::{render_next, rendering};
use crate::support::Sandbox;

const APPS: &str = "argocd/applications/apps.yaml";
const A: &str = "argocd/applications/a-dev.yaml";
const B: &str = "argocd/applications/b-dev.yaml";
const OWN: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: own\n";

type Shape = fn(&[String]) -> String;

fn as_documents(texts: &[String]) -> String {
    texts.join("---\n")
}

fn as_list(texts: &[String]) -> String {
    let item = |text: &String| format!("- {}\n", text.trim_end().replace('\n', "\n  "));
    format!("apiVersion: v1\nkind: List\nitems:\n{}", texts.iter().map(item).collect::<String>())
}

/// Replaces `files` by `host`, which gets their objects and then those of `more`.
fn gather(sandbox: &Sandbox, files: &[&str], more: &[&str], host: &str, shape: Shape) {
    let texts = files.iter().map(|file| sandbox.read(file));
    let texts: Vec<String> = texts.chain(more.iter().map(ToString::to_string)).collect();
    sandbox.git(&format!("rm -q {}", files.join(" ")));
    sandbox.write(host, shape(&texts));
    sandbox.commit_all();
}

fn two_apps() -> Sandbox {
    Sandbox::init("--set 'apps={a: {kind: manifests}, b: {kind: manifests}}'")
}

fn quota(name: &str, cpu: u8) -> String {
    format!("apiVersion: v1\nkind: ResourceQuota\nmetadata:\n  name: {name}\nspec:\n  cpu: {cpu}\n")
}

#[test]
fn a_change_and_a_removal_reach_gathered_objects_and_no_others() {
    for shape in [as_documents, as_list] {
        for host in [APPS, A] {
            let sandbox = two_apps();
            gather(&sandbox, &[A, B], &[OWN], host, shape);
            sandbox.run_idle("regenerate", 0);
            let before = sandbox.read(host);
            sandbox
                .run("regenerate --set repo.branch=next --allow-delete")
                .success()
                .says("went to");
            assert_eq!(sandbox.read(host), before.replace("Revision: main", "Revision: next"));

            sandbox.run("remove app a").success();
            let text = sandbox.read(host);
            assert!(!text.contains("a-dev") && text.contains("b-dev"), "{text}");
            sandbox.run("remove app b").success();
            assert_eq!(sandbox.read(host), shape(&[OWN.to_owned()]));
            assert!(!sandbox.exists(B));
            sandbox.run_idle("status --check", 0);
        }
    }
}

#[test]
fn a_file_goes_with_its_last_object_unless_that_was_edited() {
    for shape in [as_documents, as_list] {
        let sandbox = two_apps();
        sandbox.replace(B, "prune: true", "prune: false");
        sandbox.commit_all();
        gather(&sandbox, &[A, B], &[], APPS, shape);
        sandbox.run("remove app a").success();
        sandbox.run_idle("remove app b", 3).says(APPS).says("you edited it");
        sandbox.run("remove app b --conflicts new").success();
        assert!(!sandbox.exists(APPS));
    }
}

#[test]
fn a_split_file_gets_each_change_in_the_right_part() {
    let render = |cpus: &[(&str, u8)]| {
        as_documents(&Vec::from_iter(cpus.iter().map(|(name, cpu)| quota(name, *cpu))))
    };
    let sandbox = rendering(&[("all.yaml", &render(&[("a", 1), ("b", 1), ("c", 1)]))]);
    sandbox.write("all.yaml", quota("a", 1));
    sandbox.write("b.yaml", quota("b", 1) + "  pods: 9\n");
    sandbox.write("team/c.yaml", quota("c", 1));
    render_next(&sandbox, &[("all.yaml", &render(&[("a", 2), ("b", 3), ("d", 4)]))]);
    sandbox.commit_all();
    sandbox.run("regenerate").success();
    assert_eq!(sandbox.read("all.yaml"), render(&[("a", 2), ("d", 4)]));
    assert_eq!(sandbox.read("b.yaml"), quota("b", 3) + "  pods: 9\n");
    assert!(!sandbox.exists("team/c.yaml"));
    sandbox.run_idle("regenerate", 0);
}

#[test]
fn an_object_stays_gathered_when_the_render_renames_it_or_its_file() {
    let (a, b) = (quota("a", 1), quota("b", 1));
    let sandbox = rendering(&[("a.yaml", &a), ("b.yaml", &b)]);
    gather(&sandbox, &["a.yaml", "b.yaml"], &[], "all.yaml", as_documents);
    render_next(&sandbox, &[("a.yaml", &quota("z", 1)), ("other.yaml", &quota("b", 2))]);
    sandbox.commit_all();
    sandbox.run("regenerate").success();
    assert_eq!(sandbox.read("all.yaml"), as_documents(&[quota("z", 1), quota("b", 2)]));
    assert!(!sandbox.exists("a.yaml") && !sandbox.exists("other.yaml"));
}

#[test]
fn a_namesake_in_another_namespace_is_not_followed() {
    let within = |namespace: &str, cpu| quota(&format!("a\n  namespace: {namespace}"), cpu);
    let both = |cpu| as_documents(&[within("dev", cpu), quota("b", 1)]);
    let sandbox = rendering(&[("all.yaml", &both(1))]);
    sandbox.write("all.yaml", quota("b", 1));
    sandbox.write("own.yaml", within("prod", 1));
    render_next(&sandbox, &[("all.yaml", &both(2))]);
    sandbox.commit_all();
    sandbox.run("regenerate --conflicts mine").success();
    assert_eq!(sandbox.read("own.yaml"), within("prod", 1));
}

#[test]
fn a_gathering_that_does_not_parse_stops_the_change_that_it_would_miss() {
    let sandbox = two_apps();
    gather(&sandbox, &[A, B], &["broken: [\n"], APPS, as_documents);
    sandbox.run_idle("regenerate --set apps.a.sync=manual", 3).says(APPS).says("does not parse");
}

#[test]
fn pins_are_read_and_set_where_they_were_gathered() {
    for shape in [as_documents, as_list] {
        let sandbox = Sandbox::init("--service aws:s3,aws:ec2 --pin provider-aws=v2.0.0");
        let files = sandbox.git("grep -l package: providers/aws/provider");
        let host = "providers/aws/provider/all.yaml";
        gather(&sandbox, &Vec::from_iter(files.lines()), &[], host, shape);
        sandbox.write(host, sandbox.read(host).replace("v2.0.0", "v2.0.5"));
        sandbox.commit_all();
        sandbox.run_idle("status --check", 0);

        sandbox.run("remove service aws:ec2").success();
        sandbox.run("add service aws:rds").success();
        assert_eq!(sandbox.git("grep -c v2.0.5 providers").lines().count(), 2);
        sandbox.run("regenerate --pin provider-aws=v2.0.6").success();
        let text = sandbox.read(host);
        assert!(text.matches(":v2.0.6").count() == 2 && !text.contains("ec2"), "{text}");
    }
}

#[test]
fn status_tells_where_objects_went_and_calls_only_an_edit_an_edit() {
    for shape in [as_documents, as_list] {
        let sandbox = two_apps();
        gather(&sandbox, &[A, B], &[], APPS, shape);
        let status = sandbox.run("status --output json").json();
        let moved = serde_json::json!([{"from": A, "to": APPS}, {"from": B, "to": APPS}]);
        assert_eq!(status["moved"], moved);
        assert_eq!([&status["edited"], &status["deleted"]], [&serde_json::json!([]); 2]);
        sandbox.edit(APPS, "prune: true", "prune: false");
        assert_eq!(sandbox.run("status --output json").json()["edited"], serde_json::json!([APPS]));
    }
}

#[test]
fn restoring_takes_an_object_out_and_leaves_the_rest() {
    for shape in [as_documents, as_list] {
        let sandbox = two_apps();
        let generated = [A, B].map(|path| sandbox.read(path));
        gather(&sandbox, &[A, B], &[OWN], APPS, shape);
        sandbox.run(&format!("regenerate --restore {A}")).success();
        assert_eq!(sandbox.read(APPS), shape(&[generated[1].clone(), OWN.to_owned()]));
        sandbox.run(&format!("regenerate --restore {APPS}")).success();
        assert_eq!(sandbox.read(APPS), shape(&[OWN.to_owned()]));
        assert_eq!([A, B].map(|path| sandbox.read(path)), generated);

        gather(&sandbox, &[B, A], &[], A, shape);
        sandbox.run(&format!("regenerate --restore {A}")).success();
        assert_eq!(sandbox.read(A), as_documents(&generated));
    }
}

#[test]
fn an_improvement_is_made_where_the_object_is() {
    for shape in [as_documents, as_list] {
        let sandbox = two_apps();
        gather(&sandbox, &[A, B], &[], APPS, shape);
        sandbox.run("status").never_says("improve");
        let whole = sandbox.read(APPS);
        sandbox.edit(APPS, "limit: -1", "limit: 1");
        sandbox.run("improve retries").success();
        assert_eq!(sandbox.read(APPS), whole);
        assert!(!sandbox.exists(A));
    }
}

#[test]
fn a_value_set_by_hand_is_remembered_in_a_gathered_object() {
    for shape in [as_documents, as_list] {
        let sandbox = two_apps();
        gather(&sandbox, &[A, B], &[], APPS, shape);
        sandbox.edit(APPS, "prune: true", "prune: false");
        let edited = sandbox.read(APPS);
        sandbox.run("regenerate --set apps.a.sync=no-prune").success();
        sandbox.run("regenerate --set apps.a.sync=auto").success();
        assert_eq!(sandbox.read(APPS).matches("prune: false").count(), 1);
        assert_eq!(sandbox.read(APPS).lines().count(), edited.lines().count());
    }
}

#[test]
fn markers_in_a_gathering_stop_the_next_run_too() {
    let sandbox = two_apps();
    gather(&sandbox, &[A, B], &[], APPS, as_documents);
    sandbox.edit(APPS, "path: apps/a", "path: mine");
    sandbox.run("regenerate --set layout.a.path=new --conflicts markers --allow-delete").exits(3);
    sandbox.assert_holds(APPS, "path: mine\n=======\n    path: new\n");
    sandbox.run_idle("regenerate --no-commit", 3).says(APPS).says("still has conflict markers");
}

#[test]
fn objects_are_followed_into_json() {
    let as_json = |sandbox: &Sandbox, file: &str| {
        let document: serde_json::Value = serde_yaml::from_str(&sandbox.read(file)).unwrap();
        sandbox.git(&format!("rm -q {file}"));
        document
    };
    for is_list in [false, true] {
        let (sandbox, host) = (two_apps(), "argocd/applications/apps.json");
        let mut data = as_json(&sandbox, A);
        if is_list {
            let items = [data, as_json(&sandbox, B)];
            data = serde_json::json!({"apiVersion": "v1", "kind": "List", "items": items});
        }
        let before = format!("{data:#}\n");
        sandbox.write(host, &before);
        sandbox.commit_all();
        sandbox.run("regenerate --set repo.branch=next --allow-delete").success().says("went to");
        assert_eq!(sandbox.read(host), before.replace("\"main\"", "\"next\""));
        sandbox.run("regenerate --set apps.a.sync=no-prune").success();
        let text = sandbox.read(host);
        assert!(serde_json::from_str::<serde_json::Value>(&text).is_ok(), "{text}");
        sandbox.assert_holds(host, "\"ServerSideApply=true\"");
        sandbox.run("remove app a").success();
        sandbox.run("remove app b").success();
        assert!(!sandbox.exists(host));
    }
}

#[test]
fn keeping_an_object_of_ones_own_does_not_keep_the_dropped_one_beside_it() {
    let sandbox = rendering(&[("a.yaml", &quota("a", 1))]);
    sandbox.write("a.yaml", as_documents(&[quota("a", 1), OWN.to_owned()]));
    render_next(&sandbox, &[]);
    sandbox.commit_all();
    sandbox.run_idle("regenerate", 3).says("name: own");
    sandbox.run("regenerate --conflicts mine").success();
    assert_eq!(sandbox.read("a.yaml"), OWN);
}

#[test]
fn a_copy_in_another_folder_is_not_taken_for_the_gathered_object() {
    let sandbox = two_apps();
    let copy = sandbox.read(A);
    sandbox.write("old/a-dev.yaml", &copy);
    gather(&sandbox, &[A, B], &[], APPS, as_documents);
    sandbox.run("add app a --sync no-prune").success();
    sandbox.assert_holds(APPS, "prune: false");
    assert_eq!(sandbox.read("old/a-dev.yaml"), copy);
}

#[test]
fn a_file_that_comes_back_joins_the_object_that_has_its_path() {
    let sandbox = two_apps();
    gather(&sandbox, &[A, B], &[], A, as_documents);
    sandbox.run("remove app a").success();
    sandbox.run("add app a --kind manifests").success();
    for name in ["name: a-dev", "name: b-dev"] {
        sandbox.assert_holds(A, name);
    }
    sandbox.run_idle("regenerate", 0);
}
