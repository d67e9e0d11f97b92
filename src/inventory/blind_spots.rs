//! What was not seen, in words: which Application, why, and what would make it visible.

use itertools::Itertools;
use serde::Serialize;

use super::{App, FileNode, Inventory, Obstacle, Unfollowed};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct BlindSpot {
    #[serde(rename = "reason")]
    pub obstacle: Obstacle,
    /// The written file that refers to it.
    pub file: String,
    pub application: Option<String>,
    /// A whole clause, such as "the chart kyverno 3.5.1 is not in the cache".
    pub cause: String,
    pub remedy: String,
}

impl BlindSpot {
    pub fn new(
        obstacle: Obstacle,
        at: FileNode,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        let (file, cause, remedy) = (at.file.path.clone(), cause.into(), remedy.into());
        Self { obstacle, file, application: None, cause, remedy }
    }
}

impl App<'_> {
    /// For an app that [`is_broken`](App::is_broken), where no finding says so.
    pub fn broken_spot(&self) -> BlindSpot {
        let cause = "a file or a folder of its sources is missing or not valid";
        let spot =
            BlindSpot::new(Obstacle::Broken, self.manifest, cause, "correct what `check` finds");
        BlindSpot { application: Some(self.name.clone()), ..spot }
    }
}

impl Inventory<'_> {
    pub fn blind_spots(&self) -> Vec<BlindSpot> {
        self.unfollowed.iter().map(blind_spot).sorted().dedup().collect()
    }
}

fn blind_spot(Unfollowed { node, obstacle, application, explanation }: &Unfollowed) -> BlindSpot {
    let what = node.text().map_or("it".to_owned(), |text| format!("`{text}`"));
    let (cause, remedy) = match (explanation, obstacle) {
        (Some(explanation), _) => (explanation.cause.clone(), &*explanation.remedy),
        (_, Obstacle::Chart) => (
            "its chart or generator is not rendered".to_owned(),
            "install helm and kustomize, and pass --download",
        ),
        (_, Obstacle::Kustomization) => {
            ("its kustomization is not built".to_owned(), "install kustomize")
        }
        (_, Obstacle::OtherRepository) => {
            (format!("{what} lies in another repository"), "install kustomize, and pass --download")
        }
        (_, Obstacle::OutsideFolder) => {
            (format!("{what} lies outside this folder"), "read the whole repository")
        }
        (_, Obstacle::Placeholder) => (
            format!("{what} has a placeholder"),
            "pass --clusters if a cluster gives its value, or else write it out",
        ),
        (_, Obstacle::Generator) => {
            ("a generator needs a server".to_owned(), "use a list, Git or cluster generator")
        }
        (_, Obstacle::Program) => (
            "it needs a plugin or Jsonnet".to_owned(),
            "commit what that writes, since planewright runs neither",
        ),
        (_, Obstacle::TooLarge) => ("it passes a limit".to_owned(), "split it"),
        (_, Obstacle::Pattern | Obstacle::Broken | Obstacle::Schema | Obstacle::Composition) => {
            (format!("{what} is not valid"), "correct the cause")
        }
    };
    BlindSpot {
        application: application.clone(),
        ..BlindSpot::new(*obstacle, *node, cause, remedy)
    }
}
