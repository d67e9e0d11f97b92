//! Makes a plan: the spec is rendered, and merged with the user's files.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::absent::Absent;
use super::overrides::OverrideCharts;
use super::record::{self, Record};
use super::sides::Sides;
use super::{Plan, Project, Request, auto_resolve, kustomizations, notices, placements};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::merge::{self, Conflict, Decision, Merged};
use crate::pins::{self, Manifests, Pins, Wanted};
use crate::platform::Platform;
use crate::render;
use crate::spec::{Spec, SpecFile};
use crate::tree::{self, Changes, Tree};

/// What a plan was made from, so that it can be made again from other files.
pub struct Recipe {
    pub spec_file: SpecFile,
    pub request: Request,
    /// For an adoption: the render that is to become the base.
    pub adopted_render: Option<Tree>,
}

/// By a conflict's file and key.
pub type Decisions = HashMap<(String, Option<String>), Decision>;

pub type Decide<'d> = &'d mut dyn FnMut(&Conflict) -> Decision;

impl Recipe {
    pub fn follow(self: Rc<Self>, project: &Project, decide: Decide) -> Result<Plan> {
        let Some(render) = &self.adopted_render else { return draft(project, self, decide) };
        let mut adopted = project.clone();
        adopted.base.files = render.clone();
        let is_namespaced = self.spec_file.parse()?.crossplane.is_namespaced();
        adopted.record = Some(Record { is_namespaced, is_adopted: true, ..Record::default() });
        let mut plan = draft(&adopted, self.clone(), decide)?;
        check_is_untouched(&plan)?;
        plan.changes = record::changes(project, &plan.spec, &plan.base, Some(&plan.absent));
        plan.changes.extend(project.spec_change(&self.spec_file));
        Ok(plan)
    }
}

impl Plan {
    /// The same plan for other files. A conflict that was marked takes the side `for_markers`.
    pub(super) fn replay(&self, project: &Project, for_markers: Decision) -> Result<Self> {
        self.recipe.clone().follow(project, &mut |Conflict { file, key, .. }| match self
            .decisions
            .get(&(file.clone(), key.clone()))
        {
            Some(Decision::Markers) => for_markers,
            decision => decision.copied().unwrap_or(Decision::Undecided),
        })
    }
}

fn draft(project: &Project, recipe: Rc<Recipe>, decide: Decide) -> Result<Plan> {
    let (mut spec_file, request) = (recipe.spec_file.clone(), &recipe.request);
    let spec = spec_file.parse()?;
    let sides = Sides::new(project, &Tree::new());
    let manifests = read_pins(project, &sides, &request.edits);
    let located = |error| spec_file.locate(error);
    let catalog = Catalog::with(&spec.catalogs, &project.files).map_err(located)?;
    let platform = Platform::new(&spec, &catalog).map_err(located)?;
    let pins = pins::resolve(&platform, &manifests, &request.pins).map_err(located)?;
    let rendered =
        render::render(&platform, &pins, &request.resources, &project.files).map_err(located)?;
    let mut advice = pins.advice.clone();
    advice.extend(placements::drop_stale(project, &platform, &mut spec_file)?);
    advice.extend(spec.repo.url.redirect_warning());
    advice.extend(follow_pins(&mut spec_file, &pins)?);
    advice.extend(project.wrong_folder_warning(&spec));
    advice.extend(crate::spec::credential_warnings(spec_file.text()));
    advice.extend(crate::platform::credentials::clashes(&spec));
    advice.extend(crate::platform::hosting::contradiction(&spec));
    advice.extend(judge_pitfalls(project, &spec_file, &spec)?);

    let mut sides = sides.with_render(project, &rendered.files);
    sides.edit(request.edits.clone());
    sides.repin(&manifests, &pins);
    sides.keep_write_once(&rendered.write_once, project.changes_scope(&spec), spec.repo.prefix());
    let restored = request.restore.iter().map(|path| sides.restore(path, &rendered.files));
    let restored = BTreeSet::from_iter(restored.collect::<Result<Vec<_>>>()?.concat());
    let absent = Absent::find(project, &sides);
    let mut recalled =
        sides.recall(|path| request.is_addition || rendered.write_once.contains_key(path));
    advice.extend(absent.spare_gitignore(&sides, &mut recalled.base));
    let overrides = OverrideCharts::new(&sides);
    let mut decisions = Decisions::new();
    let Merged { mut changes, mut conflicts, mut notes } =
        sides.merge(&recalled.base, &mut |conflict| {
            if overrides.loses_nothing(conflict) {
                return Decision::New;
            }
            if let Some(note) = auto_resolve::keep_user(project, conflict) {
                advice.push(note);
                return Decision::Mine;
            }
            let decision = decide(conflict);
            decisions.insert((conflict.file.clone(), conflict.key.clone()), decision);
            decision
        });
    notes.extend(recalled.notes);
    advice.extend(absent.reword(&mut notes));
    overrides.copy_edits(&spec, &pins, &mut changes)?;
    advice.extend(add_resources(&project.files, &rendered.resources, &mut changes));
    absent.supply_infrastructure(project, &spec, &rendered, &mut changes);
    changes.retain(|path, content| project.files.get(path) != content.as_ref());
    let mut failures =
        kustomizations::update(&project.files, &rendered.files, &restored, &mut changes);
    // A kustomization that has just been given markers does not parse, and is for the user to finish.
    failures.retain(|failure| conflicts.iter().all(|conflict| conflict.file != failure.file));
    conflicts.extend(failures);

    advice.extend(notices::of_new_parts(project, &platform, &pins, &changes));
    advice.extend(notices::of_changed_apis(project, &platform, &changes));
    let absent = absent.after(&sides.rendered, &changes);
    changes.extend(project.spec_change(&spec_file));
    // A pin that Renovate has moved is not worth a commit of its own.
    let has_news = !changes.is_empty()
        || sides.priors != project.base.priors()
        || sides.renews_base()
        || pins.iter().any(|pin| pin.is_changing);
    if has_news || !project.base.damaged.is_empty() || project.record.is_none() {
        let absent = project.is_adopted().then_some(&absent);
        changes.extend(record::changes(project, &spec, &sides.rendered, absent));
        let priors = sides.new_priors(&recalled.base, request.follows_interruption);
        changes.extend(record::prior_changes(project, &priors, &sides.rendered));
    }
    let Sides { base, moves, regrouping, .. } = sides;
    Ok(Plan {
        spec,
        pins,
        rendered,
        base,
        absent,
        moves,
        regrouping,
        changes,
        conflicts,
        notes,
        advice,
        restored,
        recipe,
        decisions,
    })
}

/// The pins of the base and of the user's files, with the `edits` that are about to be made to those.
fn read_pins(project: &Project, sides: &Sides, edits: &Tree) -> Manifests {
    let mut user = project.generated_files(&sides.moves);
    user.extend(tree::pick(&project.files, sides.regrouping.hosts()));
    user.extend(edits.clone());
    Manifests::read(&project.base.files, &user)
}

/// Refuses a setting that cannot work if this run makes it, and returns a warning for each other.
fn judge_pitfalls(project: &Project, spec_file: &SpecFile, spec: &Spec) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for pitfall in spec.pitfalls() {
        let set_by_flag = pitfall.keys.iter().find(|key| spec_file.is_set_by_flag(key));
        // On the first render every key is new, and the first of the pitfall gets the blame.
        let new_key = set_by_flag.or(pitfall.keys.first().filter(|_| !project.is_generated()));
        match new_key.filter(|_| pitfall.cannot_work) {
            Some(key) => return Err(spec_file.locate(pitfall.problem.at_key(key))),
            None => warnings.push(pitfall.warning()),
        }
    }
    Ok(warnings)
}

/// Adds each resource whose path is free, and tells of the others.
fn add_resources(files: &Tree, resources: &Tree, changes: &mut Changes) -> Vec<String> {
    let mut advice = Vec::new();
    for (path, content) in resources {
        if !files.contains_key(path) {
            changes.entry(path.clone()).or_insert_with(|| Some(content.clone()));
        } else if !merge::same_content(&files[path], content) {
            advice.push(format!("{path} exists already and is yours, so it stays as it is"));
        }
    }
    advice
}

/// Lowers each version in the spec that is above its pin, or the next run would undo the rollback.
fn follow_pins(spec_file: &mut SpecFile, pins: &Pins) -> Result<Vec<String>> {
    let mut advice = Vec::new();
    for pin in pins.iter() {
        let Some(Wanted { key, version: wanted }) = &pin.wanted else { continue };
        if wanted.is_above(&pin.version) {
            spec_file.set_version(key, &pin.version, "--pin")?;
        } else if *wanted != pin.version && spec_file.is_set_by_flag(key) {
            let (name, version) = (&pin.name, &pin.version);
            advice.push(format!("{name} stays at {version}, since the spec can only raise a pin: use --pin {name}={wanted}"));
        }
    }
    Ok(advice)
}

/// An adoption changes none of the user's files.
fn check_is_untouched(plan: &Plan) -> Result<()> {
    let changed = plan.changed_files().map(|path| format!("{path} would change"));
    let conflicts = plan.conflicts.iter().map(|it| format!("{}: {}", it.file, it.reason));
    let obstacles = Vec::from_iter(changed.chain(conflicts));
    if obstacles.is_empty() {
        return Ok(());
    }
    Err(Error::decision("these files cannot be taken over as they are; nothing was written")
        .details(obstacles)
        .hint("run `planewright check`, and correct what it finds in them"))
}
