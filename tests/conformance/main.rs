//! What planewright writes, judged by the programs that read it. See docs/conformance.md.

mod adopt;
mod applicationsets;
mod bootstrap;
mod catalog;
mod crossplane_1;
mod day_two;
mod growth;
mod health;
mod lab;
mod least_privilege;
mod manual;
mod mistakes;
mod mutations;
mod parity;
mod pipelines;
mod predictions;
mod production;
mod real_crossplane;
mod real_crossplane_parity;
mod reftable;
mod released;
mod renovate;
mod schemas;
mod sources;
#[allow(dead_code, reason = "the other test program uses the rest")]
#[path = "../cli/support/mod.rs"]
mod support;
mod terraform;
mod tools;
mod verdict;
