//! How far a schema can be trusted to be the cluster's.

use crate::check::Subject;
use crate::inventory::Object;
use crate::inventory::kinds::{Pinned, Schemas, Source};
use crate::schema::{Fault, Fit, Problem, Release};
use crate::text;

#[derive(Default)]
pub struct Verdict {
    pub is_certain: bool,
    /// Whether another release of the project would accept it.
    pub depends_on_pin: bool,
    /// What to say before the advice.
    pub remark: Option<String>,
}

pub struct Judge<'j, 'a> {
    source: &'j Source,
    object: &'j Object<'a>,
    /// What the releases that are not pinned make of the object, the newest first.
    others: Vec<(Release, Vec<Problem<'a>>)>,
    /// Whether `crossplane-version` says what a release has removed.
    is_explained: bool,
}

impl<'j, 'a> Judge<'j, 'a> {
    pub fn new(subject: &Subject, object: &'j Object<'a>, schemas: &'j Schemas) -> Self {
        let mut others = Vec::new();
        if let Source::Table(pinned) = &schemas.source {
            let releases =
                pinned.project.releases().rev().filter(|it| !pinned.releases.contains(it));
            others.extend(releases.filter_map(|release| {
                Some((release, release.kind(object.type_name()).ok()?.validate(object.root.yaml)))
            }));
        }
        let is_explained =
            subject.crossplane_major() == Some(2) && !object.removed_in_crossplane_2().is_empty();
        Self { source: &schemas.source, object, others, is_explained }
    }

    /// `None` for what another rule reports.
    pub fn weigh(&self, problem: &Problem<'a>) -> Option<Verdict> {
        let pinned = match self.source {
            Source::Table(pinned) => pinned,
            Source::Crd { is_deployed } | Source::Xrd { is_deployed } => {
                return Some(Verdict { is_certain: *is_deployed, ..Verdict::default() });
            }
            Source::Given | Source::None => {
                return Some(Verdict { is_certain: true, ..Verdict::default() });
            }
        };
        let mut better =
            self.others.iter().filter(|(_, others)| problem.clone().shared_with(others).is_none());
        if let Some(((release, _), pin)) = better.next().zip(pinned.pin.as_ref()) {
            let remark = format!("{release} accepts this, but the repository pins {pin}");
            let verdict = Verdict { is_certain: true, depends_on_pin: true, remark: Some(remark) };
            return (!self.is_explained).then_some(verdict);
        }
        let is_certain = self.holds_in_any_release(problem, pinned);
        Some(Verdict {
            is_certain,
            depends_on_pin: false,
            remark: pinned.doubt().filter(|_| !is_certain),
        })
    }

    fn holds_in_any_release(&self, problem: &Problem, pinned: &Pinned) -> bool {
        // Crossplane, and not the provider, decides what lies right under a managed resource's `spec`.
        let is_in_frame = problem.path() == format!("spec.{}", problem.field())
            && self.object.root.at("spec.forProvider").is_some();
        match (&problem.fault, pinned.fit) {
            (_, Fit::Exact | Fit::Between) => true,
            (Fault::Misspelt { meant }, _) if text::is_within(2, problem.field(), meant) => true,
            (fault, _) if fault.is_unknown_field() && is_in_frame => true,
            (Fault::Unknown, Fit::Unpinned) => pinned.project.is_kubernetes(),
            (_, Fit::Unpinned) => true,
            (Fault::NoChoice { .. }, _) | (Fault::Missing { .. }, Fit::Older) => false,
            (fault, _) => !fault.is_unknown_field(),
        }
    }
}

impl Pinned {
    /// Why the table may be wrong about the installed release.
    pub fn doubt(&self) -> Option<String> {
        let (project, mut releases) = (self.project, self.project.releases());
        let (relation, edge) = match self.fit {
            Fit::Exact | Fit::Between => return None,
            Fit::Older => ("older", releases.next()?),
            Fit::Newer => ("newer", releases.next_back()?),
            Fit::Unpinned => {
                let newest = releases.next_back()?.version();
                return Some(format!(
                    "planewright knows {project} up to {newest}, and sees no pin of it"
                ));
            }
        };
        let edge = edge.version();
        Some(format!(
            "the pinned {project} is {relation} than {edge}, which planewright knows, so this may be right"
        ))
    }
}
