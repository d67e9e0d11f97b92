//! function-patch-and-transform, and `mode: Resources`, from which it descends.

mod convert;
mod input;
mod transform;

use std::collections::HashSet;

pub use input::{Input, Patch, Path, Side};
use serde_json::Value;

use self::input::Template;
use super::complaint::Complaint;
use super::json::{self, items};
use super::outcome::{FaultKind, Reason, Resource, Stop};
use super::place::Origin;
use super::state::State;
use super::{field_path, unknown};
use crate::yaml::{Route, Step};

pub(super) const GROUP: &str = "pt.fn.crossplane.io";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Function,
    /// Crossplane 1's own.
    Legacy,
}

/// Whether a Composition with this spec has `mode: Resources`.
pub(super) fn is_legacy(spec: &Value) -> bool {
    spec["mode"].as_str().map_or(spec["pipeline"].is_null(), |mode| mode == "Resources")
}

/// Each valid input of patch-and-transform in a Composition.
pub fn inputs(composition: &Value) -> impl Iterator<Item = Input<'_>> {
    let (spec, at) = (&composition["spec"], Route::dotted("spec"));
    let legacy = Input::read(spec, &at, Dialect::Legacy);
    let steps = items(&spec["pipeline"]).iter().map(|step| &step["input"]).enumerate();
    let steps =
        steps.filter(|(_, input)| json::group(input) == GROUP).map(move |(index, input)| {
            Input::read(input, &at.key("pipeline").index(index).key("input"), Dialect::Function)
        });
    std::iter::once(legacy).chain(steps).flatten()
}

pub(super) fn run(
    state: &mut State,
    input: &Value,
    at: &Route,
    dialect: Dialect,
) -> Result<(), Stop> {
    let input = Input::read(input, at, dialect)?;
    let environment = state.take_environment();
    let mut step = Patcher { composite: state.composite.clone(), environment, state, dialect };
    step.mark_observed(&input);
    if dialect == Dialect::Function {
        json::to_floats(&mut step.composite);
        json::to_floats(&mut step.environment);
    }
    for patch in &input.environment {
        step.patch_environment(patch)?;
    }
    let mut names = HashSet::new();
    for template in &input.templates {
        // One with a required patch may be an alternative to the other.
        let is_composed = step.compose(template)?;
        if is_composed && !names.insert(&template.name) && template.base.is_some() {
            step.state.name_taken(&template.name, template.at.key("name").into());
        }
    }
    let Patcher { mut environment, .. } = step;
    json::to_integers(&mut environment);
    state.set_environment(environment);
    Ok(())
}

struct Patcher<'s, 'c> {
    state: &'s mut State<'c>,
    dialect: Dialect,
    composite: Value,
    environment: Value,
}

impl Patcher<'_, '_> {
    /// Marks the fields of the composite that its resources fill in once they exist.
    fn mark_observed(&mut self, input: &Input) {
        // A function can only write the status.
        let patches = input.templates.iter().flat_map(|template| &template.patches);
        for patch in
            patches.filter(|it| it.to == Side::Composite && self.dialect == Dialect::Legacy)
        {
            if let Ok(place @ Value::Null) =
                field_path::entry(&mut self.composite, &patch.target.field)
            {
                *place = unknown::OBSERVED.into();
            }
        }
        field_path::put(&mut self.composite, &["status"], unknown::OBSERVED);
    }

    fn patch_environment(&mut self, patch: &Patch) -> Result<(), Stop> {
        match self.value_for(patch, &self.environment)? {
            Ok(value) if patch.to == Side::Environment => {
                write(&mut self.environment, patch, value, self.state)
            }
            Ok(value) if self.dialect == Dialect::Legacy => {
                write(&mut self.composite, patch, value, self.state)
            }
            Err(path) if patch.is_required => {
                let message = format!("`{}` is required and has no value", path.field);
                let help = "set that field, or make the patch optional";
                Err(FaultKind::Fails.at(path.at.clone(), message, help).into())
            }
            _ => Ok(()),
        }
    }

    /// Whether the resource is desired. A required patch that finds nothing holds it back.
    fn compose(&mut self, template: &Template) -> Result<bool, Stop> {
        let Some(mut resource) = self.base_of(template)? else { return Ok(false) };
        self.state.budget.keep(json::size(&resource.manifest), &resource.place)?;
        for patch in &template.patches {
            if patch.from == Side::Composed {
                if patch.to == Side::Environment {
                    write(&mut self.environment, patch, unknown::OBSERVED.into(), self.state)?;
                }
                continue;
            }
            match self.value_for(patch, &resource.manifest)? {
                Ok(value) => {
                    let field = field_path::first_absent(&resource.manifest, &patch.target.field);
                    write(&mut resource.manifest, patch, value, self.state)?;
                    let Path { field: target, at } = patch.target.clone();
                    resource.origins.push(Origin::Patch {
                        field,
                        target,
                        at,
                        copies: patch.copies(),
                    });
                }
                Err(_) if patch.is_required => return Ok(false),
                Err(_) => {}
            }
        }
        self.state.desired.insert(template.name.clone(), resource);
        Ok(true)
    }

    fn base_of(&self, template: &Template) -> Result<Option<Resource>, Stop> {
        let Template { name, at, .. } = template;
        let Some(base) = template.base else {
            let earlier = self.state.desired.get(name).cloned();
            if earlier.is_none() && !self.state.may_lack_resources {
                let message =
                    format!("the resource `{name}` has no `base`, and no earlier step makes it");
                let help = "add a `base`, or give it the name that the earlier step does";
                return Err(FaultKind::Fails.at(at.key("name"), message, help).into());
            }
            return Ok(earlier);
        };
        let origin = Origin::Base(at.key("base"));
        let mut resource = Resource::new(name.clone(), base.clone(), at.key("name").into(), origin);
        if let Some(Value::Object(metadata)) = resource.manifest.get_mut("metadata")
            && self.dialect == Dialect::Legacy
        {
            // Crossplane puts those of the existing resource in their place, even before it exists.
            metadata.retain(|key, _| key != "name" && key != "namespace");
        }
        Ok(Some(resource))
    }

    /// What a patch would write into `target`, or else the path at which it finds nothing.
    fn value_for<'p>(
        &self,
        patch: &'p Patch,
        target: &Value,
    ) -> Result<Result<Value, &'p Path>, Stop> {
        let source =
            if patch.from == Side::Composite { &self.composite } else { &self.environment };
        let mut values = Vec::new();
        for path in &patch.sources {
            let found = field_path::get(source, &path.field).map_err(|why| {
                FaultKind::Fails.at(path.at.clone(), why, "correct the path, or the value")
            })?;
            // A real composite may have the field. What the base has without it is worth seeing.
            let is_wanted = patch.is_required
                || field_path::get(target, &patch.target.field)
                    .is_ok_and(|it| it.is_none_or(json::is_empty));
            match found {
                Some(value) => values.push(value.clone()),
                None if self.state.is_trial && is_wanted => values.push(unknown::ANY.into()),
                None => return Ok(Err(path)),
            }
        }
        let mut value = match &patch.format {
            Some(format) => {
                transform::format(format, &values).map_err(|it| it.at(patch.at.clone()))?
            }
            None => values.swap_remove(0),
        };
        for (index, transform) in patch.transforms.iter().enumerate() {
            let at = patch.at.key("transforms").index(index);
            self.state.budget.read(json::size(&value), &at.clone().into())?;
            value = transform.apply(value).map_err(|error| error.at(at))?;
        }
        Ok(Ok(value))
    }
}

fn write(
    target: &mut Value,
    patch: &Patch,
    mut value: Value,
    state: &mut State,
) -> Result<(), Stop> {
    let at = &patch.target.at;
    let fails = |why: String| {
        Stop::from(FaultKind::Fails.at(at.clone(), why, "correct the path, or the base"))
    };
    if patch.from != Side::Composed && unknown::is_observed(&value) {
        state.cannot_see(Reason::Observed, patch.at.clone());
    }
    if let Some(complaint) = value.as_str().and_then(Complaint::in_text).filter(|_| !patch.copies())
    {
        state.garbles(complaint, patch.at.clone().into());
    }
    json::to_integers(&mut value);
    let field = &patch.target.field;
    let has_wildcard = field.0.contains(&Step::Key(field_path::WILDCARD.to_owned()));
    let fields = if has_wildcard { field_path::expand(target, field) } else { vec![field.clone()] };
    if fields.is_empty() && !unknown::within(target) && !unknown::within(&value) {
        return Err(fails(format!("`{field}` matches nothing in the resource")));
    }
    for field in &fields {
        state.budget.keep(json::size(&value), &at.clone().into())?;
        let place = match field_path::entry(target, field) {
            Ok(place) => place,
            // The patch may never apply.
            Err(_) if unknown::is_mark(&value) => continue,
            Err(why) => return Err(fails(why)),
        };
        match (patch.merge, &mut *place, value.clone()) {
            (Some(_), Value::Object(_), new) if unknown::is_mark(&new) => unknown::open(place),
            (Some(merge), Value::Array(old), Value::Array(mut new)) if merge.appends => {
                state.budget.read(old.len() * new.len(), &at.clone().into())?;
                new.retain(|item| !old.contains(item));
                old.extend(new);
            }
            (Some(merge), _, new) if !new.is_null() => merge.apply(place, new),
            (.., new) => *place = new,
        }
    }
    Ok(())
}
