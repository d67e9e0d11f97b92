//! A number stays as it was typed: `1.10` may be a version, and `0644` a file mode.

use super::diverged;
use crate::support::{SPEC, Sandbox, URL};

const NUMBERS: &str =
    "[1.10, 012345678901, 0644, 1e3, 0x1F, 1_000, +1, 123456789012345678901234567890]";
const ROOT: &str = "argocd/root.yaml";

#[track_caller]
fn assert_has_numbers(sandbox: &Sandbox, path: &str) {
    let text = sandbox.read(path);
    let words: Vec<&str> = text.split([' ', '\n', '[', ']', ',', '}']).collect();
    for number in NUMBERS.trim_matches(['[', ']']).split(", ") {
        assert!(words.contains(&number), "{path} lacks {number}:\n{text}");
    }
}

fn patches(spec: &str) -> String {
    format!("[{{target: {{kind: Application, name: root}}, patch: {{spec: {spec}}}}}]")
}

#[test]
fn a_patch_keeps_its_numbers_however_it_is_given() {
    let patches = patches(&format!("{{numbers: {NUMBERS}}}"));
    // An Application has no field that takes all of them.
    let check = "{ignore: [{rule: invalid-field}]}";
    let settings = format!("--set 'patches={patches}' --set 'check={check}'");
    let by_flag = Sandbox::init(&settings);
    let by_file = Sandbox::new();
    by_file.write(
        "../spec.yaml",
        format!("format: 1\nname: a\nrepo:\n  url: {URL}\npatches: {patches}\ncheck: {check}\n"),
    );
    by_file.run("init --spec ../spec.yaml --yes").success();
    let later = Sandbox::init("");
    later.run(&format!("regenerate {settings}")).success();
    for sandbox in [by_flag, by_file, later] {
        assert_has_numbers(&sandbox, SPEC);
        assert_has_numbers(&sandbox, ROOT);
    }
}

#[test]
fn a_version_in_the_place_of_text_is_text() {
    let sandbox = Sandbox::init("");
    for version in ["1.1", "1.10"] {
        let patches = patches(&format!("{{source: {{targetRevision: {version}}}}}"));
        sandbox.run(&format!("regenerate --allow-delete --set 'patches={patches}'")).success();
        sandbox.assert_holds(ROOT, &format!("targetRevision: \"{version}\"\n"));
    }
}

#[test]
fn backend_settings_keep_their_digits() {
    let backend = "{kind: s3, settings: {bucket: 012345678901, key: 1.10, max_retries: 0x1F}}";
    let sandbox =
        Sandbox::init(&format!("--cloud terraform --set 'clouds.terraform.backend={backend}'"));
    for value in ["012345678901", "1.10", "0x1F"] {
        sandbox.assert_holds(SPEC, value);
        sandbox.git(&format!("grep -qF '= \"{value}\"' providers"));
    }
}

#[test]
fn what_an_alias_stands_for_is_written_out_as_it_was_typed() {
    let plain = |c: u8| format!("a: {{n: {NUMBERS}, c: 1}}\nb: {{n: {NUMBERS}, c: {c}}}\n");
    let mine = format!("a: &a {{n: {NUMBERS}, c: 1}}\nb: *a\n");
    let sandbox = diverged("a.yaml", [&plain(1), &mine, &plain(2)]);
    sandbox.run("regenerate").success();
    sandbox.write("b.txt", sandbox.read("a.yaml").split_once("\nb:").unwrap().1);
    assert_has_numbers(&sandbox, "b.txt");
}

#[test]
fn a_conflict_shows_numbers_as_they_were_typed() {
    let sandbox = diverged("a.yaml", ["a: {v: 1.1}\nz: 0\n", "a: {v: 1.10}\nz: 0\n", "z: 0\n"]);
    sandbox.run_idle("regenerate", 3).says("mine: v: 1.10");
}

#[test]
fn adopt_copies_a_label_as_it_was_typed() {
    let sandbox = Sandbox::init("--set environments.dev.clusterSelector.release=1.10");
    sandbox.run("add app a --kind manifests").success();
    sandbox.git(&format!("rm -qr {SPEC} .planewright"));
    sandbox.edit("argocd/applications/a-dev.yaml", "\"1.10\"", "1.10");
    sandbox.run("adopt --yes").success();
    sandbox.assert_holds(SPEC, "release: \"1.10\"");
}

#[test]
fn a_json_file_keeps_every_number_that_json_can_spell() {
    let new = "{\"a\": 1, \"b\": [1.10, 1e3, 123456789012345678901234]}\n";
    let sandbox = diverged("a.json", ["{\"a\": 1}\n", "{\"a\": 2}\n", new]);
    sandbox.run("regenerate").success();
    sandbox.assert_holds("a.json", "1.10, 1e3, 123456789012345678901234");
}
