//! The catalog: its listing, and the components that a spec chooses from it.

mod addons;
mod layout;
mod own;
mod providers;

use crate::support::Sandbox;

#[test]
fn the_listing_needs_no_repository() {
    let listing = Sandbox::new().run("catalog").success().stdout;
    for line in ["planewright add addon NAME", "traefik ", "bucket ", "aws-vpc ", "helm "] {
        assert!(listing.contains(line), "{line:?} is not in:\n{listing}");
    }
}

#[test]
fn a_component_is_shown_with_its_parameters() {
    let sandbox = Sandbox::new();
    (sandbox.run("catalog Traefik").success())
        .says("planewright add addon traefik")
        .says("replicas (integer, min 1)")
        .says("defaultClass (boolean, default true)")
        .never_says("cert-manager");
    sandbox.run("catalog trafik").exits(2).says("did you mean `traefik`?");
}
