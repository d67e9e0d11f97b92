//! The address ranges of new networks.

use std::collections::HashSet;

use crate::support::Sandbox;

fn range_in(sandbox: &Sandbox, name: &str) -> String {
    let manifest = sandbox.read(&format!("infrastructure/dev/{name}.yaml"));
    let mut words = manifest.split([' ', '\n', '[', ']']);
    words.find(|word| word.starts_with("10.")).unwrap().to_owned()
}

#[test]
fn each_network_gets_a_range_of_its_own_and_keeps_it() {
    let sandbox = Sandbox::init("--service aws:ec2,azure:network --examples");
    sandbox.run("add resource aws-vpc first").success();
    sandbox.run_idle("add resource aws-vpc first", 0).never_says("is yours");

    // The same name starts from the same range, which is now another's.
    sandbox.git("mv infrastructure/dev/aws-vpc-first.yaml infrastructure/dev/moved.yaml");
    sandbox.edit("infrastructure/dev/moved.yaml", "name: first", "name: moved");
    sandbox.run("add resource aws-vpc first").success();
    sandbox.run("add resource azure-network hub").success();
    let names = ["azure-network-example", "moved", "aws-vpc-first", "azure-network-hub"];
    assert_eq!(HashSet::from(names.map(|name| range_in(&sandbox, name))).len(), names.len());
}

#[test]
fn a_given_range_is_checked() {
    let sandbox = Sandbox::init("--service aws:ec2");
    sandbox.run("add resource aws-vpc main --cidr 10.20.0.0/16").success().never_says("overlaps");
    assert_eq!(range_in(&sandbox, "aws-vpc-main"), "10.20.0.0/16");
    sandbox
        .run("add resource aws-vpc edge --cidr 10.20.4.0/22")
        .success()
        .says("overlaps 10.20.0.0/16");
    for (flags, words) in [
        ("aws-vpc a --cidr 10.20.0.0", "not an IPv4 range"),
        ("aws-vpc a --cidr 10.20.1.0/16", "did you mean 10.20.0.0/16?"),
        ("aws-vpc a --cidr 10.0.0.0/8", "from /16 to /28"),
        ("aws-bucket a --cidr 10.0.0.0/16", "has no parameter `cidr`"),
    ] {
        sandbox.run_idle(&format!("add resource {flags}"), 2).says("--cidr").says(words);
    }
}
