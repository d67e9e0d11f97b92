//! The one road that every change takes.
//!
//! ```text
//! spec and pins ─► render ─► merge ─► guard ─► apply ─► commit
//! ```
//!
//! [`plan`] goes as far as the guard, in memory. [`Plan::carry_out`] goes the rest of the way.

mod apply;
mod consequences;
mod enlist;
mod message;
mod project;
mod record;
mod sides;

use std::collections::BTreeSet;

pub use apply::Commit;
pub use message::{Effect, FileChange};
pub use project::Project;

use sides::Sides;

use crate::error::{Error, Result};
use crate::guard::{self, Assessment, Hazard};
use crate::inventory::is_kustomization;
use crate::merge::{self, Conflict, Decision, Merged, Moves, Note, Reason};
use crate::pins::{self, CROSSPLANE, Manifests, Pins};
use crate::render::{self, Rendered, Resource};
use crate::repo::base;
use crate::spec::{self, Setting, Spec, SpecFile};
use crate::tree::{self, Changes, Tree};

#[derive(Default)]
pub struct Request {
    pub pins: pins::Request,
    pub resources: Vec<Resource>,
    /// Generated files, or folders of them, to put back as generated.
    pub restore: Vec<String>,
    /// New contents for the user's versions of generated files, by the path in the base.
    pub edits: Tree,
}

pub struct Plan {
    pub spec: Spec,
    pub pins: Pins,
    pub rendered: Rendered,
    /// The last render, with the pins that this run leaves.
    pub base: Tree,
    pub moves: Moves,
    /// Everything to write, the spec and `.planewright/` included.
    pub changes: Changes,
    pub conflicts: Vec<Conflict>,
    pub notes: Vec<Note>,
    pub advice: Vec<String>,
    pub assessment: Assessment,
    /// What would stop working, where the change takes Crossplane from version 1 to 2.
    pub blockers: Vec<Hazard>,
    /// The user's files whose edits they asked to have thrown away.
    restored: BTreeSet<String>,
}

pub fn plan(
    project: &Project,
    mut spec_file: SpecFile,
    request: &Request,
    decide: &mut dyn FnMut(&Conflict) -> Decision,
) -> Result<Plan> {
    let spec = spec_file.parse()?;
    let moves = merge::find_moves(&project.base.files, &project.files);
    let mut generated = project.generated_files(&moves);
    generated.extend(request.edits.clone());
    let manifests = Manifests::read(&project.base.files, &generated);
    let located = |error| spec_file.locate(error);
    let pins = pins::resolve(&spec, &manifests, &request.pins).map_err(located)?;
    let rendered =
        render::render(&spec, &pins, &request.resources, &project.files).map_err(located)?;
    let mut advice = pins.advice.clone();
    advice.extend(follow_pins(&mut spec_file, &pins)?);
    advice.extend(project.misplacement(&spec));
    advice.extend(render::credentials::clashes(&spec));

    let mut sides = Sides::new(project, &rendered.files, moves);
    sides.edit(request.edits.clone());
    sides.repin(&manifests, &pins);
    sides.freeze(&rendered.seeds, project.changes_scope(&spec), spec.repo.prefix());
    let restored = sides.restore(&request.restore, &rendered.files)?;
    let Merged { mut changes, conflicts, notes } = sides.merge(&mut |conflict| {
        let Some(omission) = lasting_omission(project, conflict) else { return decide(conflict) };
        advice.push(omission);
        Decision::Mine
    });
    advice.extend(add_resources(&project.files, &rendered.resources, &mut changes));
    changes.retain(|path, content| project.files.get(path) != content.as_ref());
    enlist::follow(&project.files, &rendered.files, &mut changes);

    let after = tree::changed(&project.files, &changes);
    let assessment = guard::assess(&project.files, &after, &project.origin(&spec));
    advice.extend(assessment.doubts.iter().cloned());
    let blockers =
        if reaches_crossplane_2(&pins) { guard::crossplane_2_blockers(&after) } else { Vec::new() };

    changes.extend(project.spec_change(&spec_file));
    // A pin that Renovate has moved is not worth a commit of its own.
    let has_news =
        !changes.is_empty() || sides.renews_base() || pins.iter().any(|pin| pin.is_changing);
    if has_news || !project.base.damaged.is_empty() || project.record.is_none() {
        changes.extend(record::changes(project, &spec, &sides.theirs, project.is_adopted()));
    }
    let (base, moves) = (sides.base, sides.moves);
    Ok(Plan {
        spec,
        pins,
        rendered,
        base,
        moves,
        changes,
        conflicts,
        notes,
        advice,
        assessment,
        blockers,
        restored,
    })
}

/// The plan for a spec alone, with every conflict left undecided.
pub fn preview(project: &Project, spec_file: SpecFile) -> Result<Plan> {
    plan(project, spec_file, &Request::default(), &mut |_| Decision::Undecided)
}

/// The plan that makes `render` the base of files that were written by hand, and changes none of them.
pub fn plan_adoption(project: &Project, spec_file: SpecFile, render: Tree) -> Result<Plan> {
    let mut adopted = project.clone();
    adopted.base.files = render;
    let mut plan = preview(&adopted, spec_file.clone())?;
    let changed =
        plan.visible_changes().map(|(path, _)| path).filter(|path| *path != spec::FILE_NAME);
    let conflicts = plan.conflicts.iter().map(|it| format!("{}: {}", it.file, it.reason));
    let obstacles: Vec<String> =
        changed.map(|path| format!("{path} would change")).chain(conflicts).collect();
    if !obstacles.is_empty() {
        return Err(Error::decision(
            "these files cannot be taken over as they are; nothing was written",
        )
        .details(obstacles)
        .hint("run `planewright check`, and correct what it finds in them"));
    }
    plan.changes = record::changes(project, &plan.spec, &plan.base, true);
    plan.changes.extend(project.spec_change(&spec_file));
    Ok(plan)
}

impl Plan {
    /// The changes that people care about: all but those to planewright's own records.
    pub fn visible_changes(&self) -> impl Iterator<Item = (&str, Option<&[u8]>)> {
        let visible = self.changes.iter().filter(|(path, _)| !base::is_own(path));
        visible.map(|(path, content)| (path.as_str(), content.as_deref()))
    }

    /// Whether it changes, or cannot agree on, a file that Argo CD or Renovate reads.
    pub fn has_drift(&self) -> bool {
        let changed = self.visible_changes().map(|(path, _)| path);
        let mut paths = changed.chain(self.conflicts.iter().map(|conflict| conflict.file.as_str()));
        let is_read = |path: &str| {
            [".yaml", ".yml", ".json", ".jsonnet", ".tpl"].iter().any(|it| path.ends_with(it))
        };
        paths.any(|path| path != spec::FILE_NAME && is_read(path))
    }
}

/// What an adopted file never had is an improvement to offer, and no conflict. Only a kustomization
/// cannot do without it.
fn lasting_omission(project: &Project, conflict: &Conflict) -> Option<String> {
    let Conflict { file, key, reason, .. } = conflict;
    (project.is_adopted() && *reason == Reason::DeletedButChanged && !is_kustomization(file)).then(
        || {
            let key = key.as_deref().unwrap_or_default();
            format!("{file} stays without {key}, though the new render changes it")
        },
    )
}

/// Adds each resource whose path is free, and tells of the others.
fn add_resources(files: &Tree, resources: &Tree, changes: &mut Changes) -> Vec<String> {
    let mut advice = Vec::new();
    for (path, content) in resources {
        match files.get(path) {
            None => {
                changes.entry(path.clone()).or_insert_with(|| Some(content.clone()));
            }
            Some(own) if merge::same_content(own, content) => {}
            Some(_) => {
                advice.push(format!("{path} exists already and is yours, so it stays as it is"))
            }
        }
    }
    advice
}

/// Lowers each version in the spec that is above its pin, or the next run would undo the rollback.
fn follow_pins(spec_file: &mut SpecFile, pins: &Pins) -> Result<Vec<String>> {
    let mut advice = Vec::new();
    for pin in pins.iter() {
        let Some((key, wanted)) = &pin.wanted else { continue };
        if wanted.is_above(&pin.version) {
            spec_file.set(&Setting::new(key, &pin.version, "--pin"))?;
        } else if *wanted != pin.version && spec_file.is_set_by_flag(key) {
            let (name, version) = (&pin.name, &pin.version);
            advice.push(format!("{name} stays at {version}, since the spec can only raise a pin: use --pin {name}={wanted}"));
        }
    }
    Ok(advice)
}

fn reaches_crossplane_2(pins: &Pins) -> bool {
    pins.get(CROSSPLANE).is_some_and(|pin| {
        pin.version.major() >= 2 && pin.current.as_ref().is_some_and(|it| it.major() < 2)
    })
}
