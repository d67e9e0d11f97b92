//! What was not seen of the composites, in words.

use itertools::Itertools;

use super::{Composites, Outermost};
use crate::expand::compose::{Reason, Unmatched};
use crate::inventory::{App, BlindSpot, FileNode, Obstacle};
use crate::yaml;

impl Composites<'_> {
    pub fn blind_spots(&self, apps: &[App]) -> Vec<BlindSpot> {
        let spot =
            |outermost: &Outermost, at: FileNode, obstacle, cause: String, remedy| BlindSpot {
                application: outermost.app.map(|app| apps[app].name.clone()),
                ..BlindSpot::new(obstacle, at, cause, remedy)
            };
        let undefined = self.undefined.iter().map(|it| {
            let cause = format!("no XRD in the repository defines {}", it.object.kind);
            spot(
                it,
                it.object.root,
                Obstacle::Composition,
                cause,
                "keep the XRD and its Compositions here",
            )
        });
        let mut spots = Vec::from_iter(undefined);
        // A trial has what an example would show, but for the example's own gaps.
        for composite in self.all.iter().filter(|it| it.is_synced() || it.is_trial()) {
            let outermost = &composite.outermost;
            let Some(composition) = composite.composition else {
                if composite.is_synced() || composite.outcome.composition == Err(Unmatched::Unseen)
                {
                    let cause = format!("a Composition within {outermost} is not known");
                    let remedy = "keep the XRD and its Compositions here, and name one";
                    spots.push(spot(
                        outermost,
                        outermost.object.root,
                        Obstacle::Composition,
                        cause,
                        remedy,
                    ));
                }
                continue;
            };
            for unseen in &composite.outcome.unseen {
                let named =
                    composition.root.yaml.follow(&unseen.place.route.0).and_then(yaml::Node::text);
                let (obstacle, what, remedy) = explain(unseen.reason, named.unwrap_or_default());
                spots.push(spot(
                    outermost,
                    composition.root,
                    obstacle,
                    format!("{composition} {what}"),
                    remedy,
                ));
            }
        }
        spots.into_iter().sorted().dedup().collect()
    }
}

/// `named` is the text at the reason's place.
fn explain(reason: Reason, named: &str) -> (Obstacle, String, &'static str) {
    const ASK_THE_CLUSTER: &str = "look at the composed resources in the cluster";
    let (what, remedy) = match reason {
        Reason::Function => (
            &*format!("calls the Function `{named}`, which is not run"),
            "run `crossplane render` on a composite",
        ),
        Reason::Observed => ("reads the state of the cluster", ASK_THE_CLUSTER),
        Reason::Required => {
            ("asks for an object that is not in the repository", "keep that object here")
        }
        Reason::Ambiguous => {
            ("is one of several that Crossplane may choose", "name one in the composite or the XRD")
        }
        Reason::StandIn => (
            "depends on a value that is not known",
            "sync a composite that has it, or look in the cluster",
        ),
        Reason::Limit => return (Obstacle::TooLarge, "passes a limit".to_owned(), "split it"),
    };
    (Obstacle::Composition, what.to_owned(), remedy)
}
