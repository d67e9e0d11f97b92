//! The one road that every change takes.
//!
//! ```text
//! spec and pins ─► render ─► merge ─► guard ─► apply ─► commit
//! ```
//!
//! [`plan`] goes as far as the guard, in memory. [`Plan::carry_out`] goes the rest of the way.

mod apply;
mod consequences;
mod message;
mod project;
mod record;
mod seeds;

use std::collections::BTreeSet;

pub use apply::Commit;
pub use message::{Effect, FileChange};
pub use project::Project;

use crate::error::{Error, Result};
use crate::guard::{self, Assessment, Hazard};
use crate::merge::{self, Conflict, Decision, Moves, Note, Sides};
use crate::pins::{self, CROSSPLANE, Manifests, Pins};
use crate::render::{self, Rendered, Resource};
use crate::spec::{self, Setting, Spec, SpecFile};
use crate::text;
use crate::tree::{self, Changes, Tree};

#[derive(Default)]
pub struct Request {
    pub pins: pins::Request,
    pub resources: Vec<Resource>,
    /// Generated files, or folders of them, to put back as generated.
    pub restore: Vec<String>,
}

pub struct Plan {
    pub spec: Spec,
    pub pins: Pins,
    pub rendered: Rendered,
    /// The last render, with the pins that the user's files have now.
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
    let mut base = project.base.clone();
    let mut moves = merge::find_moves(&base.files, &project.files);
    let manifests = Manifests::read(&base.files, &project.generated_files(&moves));
    let located = |error| spec_file.locate(error);
    let pins = pins::resolve(&spec, &manifests, &request.pins).map_err(located)?;
    let rendered =
        render::render(&spec, &pins, &request.resources, &project.files).map_err(located)?;
    let mut advice = pins.advice.clone();
    advice.extend(follow_pins(&mut spec_file, &pins)?);
    advice.extend(project.misplacement(&spec));

    if !base.damaged.is_empty() {
        base.repair(&rendered.files);
        moves = merge::find_moves(&base.files, &project.files);
    }
    let mut sides = OwnedSides {
        base: base.files.clone().into_iter().chain(manifests.rebased).collect(),
        ours: project.files.clone(),
        theirs: rendered.files.clone(),
        moves,
        unknown_base: base.damaged.keys().cloned().collect(),
    };
    let has_new_scope = project
        .record
        .is_some_and(|record| record.is_namespaced != spec.crossplane.is_namespaced());
    seeds::freeze(&rendered.seeds, has_new_scope, &mut sides);
    let mut changes = sides.restore(&request.restore, &rendered.files)?;
    let restored = changes.keys().cloned().collect();
    let merged = merge::merge(&sides.borrowed(), decide);
    changes.extend(merged.changes);
    for (path, content) in &rendered.resources {
        if !project.files.contains_key(path) {
            changes.entry(path.clone()).or_insert_with(|| Some(content.clone()));
        } else if !merge::same_content(&project.files[path], content) {
            advice.push(format!("{path} exists already and is yours, so it stays as it is"));
        }
    }
    changes.retain(|path, content| project.files.get(path) != content.as_ref());

    let after = tree::changed(&project.files, &changes);
    let assessment = guard::assess(&project.files, &after, &project.origin(&spec));
    let blockers =
        if reaches_crossplane_2(&pins) { guard::crossplane_2_blockers(&after) } else { Vec::new() };

    changes.extend(project.spec_change(&spec_file));
    // A pin that Renovate has moved is not worth a commit of its own.
    let has_news =
        !changes.is_empty() || sides.theirs != sides.base || base.files.len() != sides.base.len();
    if has_news || !project.base.damaged.is_empty() || project.record.is_none() {
        changes.extend(record::changes(project, &spec, &sides.theirs));
    }
    let (base, moves, conflicts, notes) = (sides.base, sides.moves, merged.conflicts, merged.notes);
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

impl Plan {
    /// The changes that people care about: all but those to planewright's own records.
    pub fn visible_changes(&self) -> impl Iterator<Item = (&str, Option<&[u8]>)> {
        let visible = self.changes.iter().filter(|(path, _)| !record::is_record(path));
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

/// The merge's inputs, while they are being prepared.
struct OwnedSides {
    base: Tree,
    ours: Tree,
    theirs: Tree,
    moves: Moves,
    unknown_base: BTreeSet<String>,
}

impl OwnedSides {
    fn borrowed(&self) -> Sides<'_> {
        let Self { base, ours, theirs, moves, unknown_base } = self;
        Sides { base, ours, theirs, moves, unknown_base }
    }

    /// Makes all three sides agree on these files, and returns what that changes for the user.
    fn restore(&mut self, wanted: &[String], render: &Tree) -> Result<Changes> {
        let mut changes = Changes::new();
        for wanted in wanted {
            let generated = self
                .moves
                .iter()
                .find(|(_, moved)| *moved == wanted)
                .map_or(wanted, |(from, _)| from)
                .clone();
            let file =
                render.get_key_value(&generated).map(|(path, content)| (path.as_str(), content));
            let files: Vec<_> = file.into_iter().chain(tree::under(render, &generated)).collect();
            if files.is_empty() {
                let nearest = text::nearest(wanted, render.keys().map(String::as_str));
                let hint = nearest
                    .map_or("`planewright status` lists the edited files".into(), |it| {
                        format!("did you mean {it}?")
                    });
                return Err(Error::input(format!("{wanted} is not a generated file"))
                    .at_flag("--restore")
                    .hint(hint));
            }
            for (path, content) in files {
                if let Some(moved) = self.moves.remove(path) {
                    self.ours.remove(&moved);
                    changes.insert(moved, None);
                }
                self.unknown_base.remove(path);
                for side in [&mut self.base, &mut self.ours, &mut self.theirs] {
                    side.insert(path.to_owned(), content.clone());
                }
                changes.insert(path.to_owned(), Some(content.clone()));
            }
        }
        Ok(changes)
    }
}
