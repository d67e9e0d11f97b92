//! What a provider's next release no longer accepts of the manifests.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::assessment::{Assessment, Cause, Hazard};
use crate::inventory::{FileNode, Files, Inventory, Object, Origin};
use crate::pins::{PackageStep, Pins};
use crate::schema::{self, Fault, Fit, Loss, Project, Release, TypeName, Unserved};
use crate::text;
use crate::tree::Tree;
use crate::yaml::Route;

/// Judges `tree`, which has the new pins already, by each provider that `pins` raise.
pub fn provider_losses(tree: &Tree, origin: &Origin, pins: &Pins) -> Assessment {
    let mut found = Assessment::default();
    let rises = Vec::from_iter(pins.package_steps().filter_map(Rise::of));
    if rises.is_empty() {
        return found;
    }
    found.warn(rises.iter().filter_map(Rise::beyond_the_table).unique());
    let files = Files::parse(tree);
    let inventory = Inventory::of(&files, origin);
    for object in &inventory.objects {
        let is_synced = inventory.managers(object).next().is_some();
        for usage in Usage::all_in(*object, inventory.is_patched(object)) {
            let package = usage.manifest.provider_group().map(|group| group.package_name());
            let rise = rises.iter().find(|rise| Some(rise.step.package) == package.as_deref());
            rise.inspect(|rise| rise.judge(&usage, is_synced, &mut found));
        }
    }
    found.hazards = found.hazards.into_iter().sorted().dedup().collect();
    found
}

/// A provider's step to a later release, in terms of the table.
struct Rise<'p> {
    step: PackageStep<'p>,
    project: &'static Project,
    /// The releases around each end. The truth lies between those of one end.
    from: Vec<Release>,
    to: Vec<Release>,
    is_beyond_the_table: bool,
}

impl<'p> Rise<'p> {
    /// A rollback is nothing to stand in the way of, and a patch release drops nothing.
    fn of(step: PackageStep<'p>) -> Option<Self> {
        let is_provider = step.package.starts_with("provider-");
        let project = Project::all().iter().find(|it| is_provider && it.publishes(step.package))?;
        let [from, mut to] = [step.from, step.to].map(|pin| project.candidates(Some(pin)));
        if to.fit == Fit::Unpinned {
            to.releases.truncate(1);
        }
        let is_beyond_the_table = matches!(to.fit, Fit::Newer | Fit::Unpinned);
        let (is_rise, from, to) =
            (step.to.series() > step.from.series(), from.releases, to.releases);
        is_rise.then_some(Self { step, project, from, to, is_beyond_the_table })
    }

    fn beyond_the_table(&self) -> Option<String> {
        let (newest, target) =
            (self.to.first().filter(|_| self.is_beyond_the_table)?, self.step.to);
        Some(format!(
            "{} {target} is newer than planewright's schemas, which end at {}: read its release \
             notes for the kinds and fields that it has dropped since",
            self.project,
            newest.version()
        ))
    }

    /// A loss is certain if each release that may speak for the target has it.
    fn judge(&self, usage: &Usage, is_synced: bool, found: &mut Assessment) {
        let lost_in = |to: &Release| -> BTreeSet<String> {
            let earlier = self.from.iter().filter(|it| to.version().is_above(it.version()));
            earlier.flat_map(|from| usage.losses(*from, *to)).collect()
        };
        let by_release = Vec::from_iter(self.to.iter().map(lost_in));
        let Usage { owner, .. } = usage;
        for loss in by_release.iter().flatten().unique() {
            let is_certain = is_synced && by_release.iter().all(|lost| lost.contains(loss));
            let verb = if is_certain { "would" } else { "may" };
            let hazard = Hazard {
                object: format!("{} {}", owner.kind, owner.name),
                file: owner.path().to_owned(),
                reason: format!("{verb} break: {} {} {loss}", self.project, self.step.to),
                cause: Cause::Dropped,
            };
            match is_certain {
                true => found.hazards.push(hazard),
                false => found.warn([format!("{}: {hazard}", hazard.file)]),
            }
        }
    }
}

/// A manifest that may be of a provider's kind.
struct Usage<'a> {
    /// The object itself, or the one that it is embedded in.
    owner: Object<'a>,
    manifest: Object<'a>,
    /// The paths in it that a Composition's patches write or read.
    patched_paths: Vec<&'a str>,
    /// Whether a kustomization may add any field to it.
    is_incomplete: bool,
}

impl<'a> Usage<'a> {
    fn all_in(owner: Object<'a>, is_incomplete: bool) -> Vec<Self> {
        let usage = |root: FileNode<'a>, patched_paths| {
            let manifest = Object::read(owner.id, root)?;
            Some(Self { owner, manifest, patched_paths, is_incomplete })
        };
        // provider-kubernetes wraps any object, another managed resource too.
        let written = [Some(owner.root), owner.root.at("spec.forProvider.manifest")];
        let written = written.into_iter().filter_map(|root| usage(root?, Vec::new()));
        let entries = owner.composed_entries().filter(|_| owner.is_composition());
        let bases =
            entries.filter_map(|entry| usage(entry.at("base")?, patched_paths(owner, entry)));
        written.chain(bases).collect()
    }

    /// Each ends a sentence that starts with the release.
    fn losses(&self, from: Release, to: Release) -> Vec<String> {
        let Object { group, version, kind, root, .. } = self.manifest;
        let mut lost = Vec::new();
        for loss in schema::losses(root.yaml, from, to) {
            lost.extend(match loss {
                Loss::Unserved(Unserved::Kind { .. }) => {
                    Some(format!("no longer serves {kind} in `{group}`"))
                }
                Loss::Unserved(Unserved::Version { served }) => {
                    let served = text::join_and(&served);
                    Some(format!(
                        "no longer serves {version} of {kind} in `{group}`, only {served}"
                    ))
                }
                Loss::Field(mut problem) => {
                    if let Fault::Missing { names } = &mut problem.fault {
                        names.retain(|name| !self.may_gain(&problem.route.key(name)));
                    }
                    let is_supplied = problem.fault == Fault::Missing { names: Vec::new() };
                    (!is_supplied).then(|| format!("finds that this {kind} {}", problem.what()))
                }
            });
        }
        let name = TypeName { group, version, kind };
        if let (Ok(old), Ok(new)) = (from.kind(name), to.kind(name)) {
            let is_gone = |path: &&&str| {
                Route::typed(path).is_some_and(|Route(steps)| {
                    old.schema.follow(&steps).is_some() && new.schema.follow(&steps).is_none()
                })
            };
            let gone = self.patched_paths.iter().filter(is_gone);
            lost.extend(gone.map(|path| format!("has no `{path}` in {kind}, which a patch names")));
        }
        lost
    }

    fn may_gain(&self, field: &Route) -> bool {
        let mut patched = self.patched_paths.iter().filter_map(|path| Route::typed(path));
        self.is_incomplete
            || patched.any(|it| it.0.starts_with(&field.0) || field.0.starts_with(&it.0))
    }
}

/// The composed resource's side of each patch of an entry, those of its patch sets included.
fn patched_paths<'a>(composition: Object<'a>, entry: FileNode<'a>) -> Vec<&'a str> {
    let steps = composition.root.items_at("spec.pipeline");
    let of_steps = steps.flat_map(|step| step.items_at("input.patchSets"));
    let used =
        Vec::from_iter(entry.items_at("patches").filter_map(|it| it.text_at("patchSetName")));
    let sets = composition.root.items_at("spec.patchSets").chain(of_steps);
    let sets = sets.filter(|set| set.text_at("name").is_some_and(|name| used.contains(&name)));
    let side = |patch: FileNode<'a>| match patch.text_at("type").unwrap_or_default() {
        "ToCompositeFieldPath" | "ToEnvironmentFieldPath" => patch.text_at("fromFieldPath"),
        "CombineToComposite" | "CombineToEnvironment" => None,
        _ => patch.text_at("toFieldPath").or(patch.text_at("fromFieldPath")),
    };
    sets.chain([entry]).flat_map(|it| it.items_at("patches")).filter_map(side).collect()
}
