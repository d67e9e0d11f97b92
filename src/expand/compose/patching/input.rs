//! The input of patch-and-transform, read and validated.

use std::collections::HashMap;
use std::rc::Rc;

use serde::Deserialize;
use serde_json::Value;

use super::Dialect;
use super::transform::Transform;
use crate::expand::compose::field_path;
use crate::expand::compose::json::{Merge, items, text};
use crate::expand::compose::outcome::{Fault, FaultKind, Reason, Stop};
use crate::text::suggest;
use crate::yaml::Route;

/// The patches of one step, once its patch sets are written out.
const MAX_PATCHES: usize = 100_000;
const PATCH_SET: &str = "PatchSet";

pub struct Input<'c> {
    /// Those between the composite and the environment.
    pub environment: Vec<Rc<Patch>>,
    pub templates: Vec<Template<'c>>,
}

/// An entry of `resources`.
pub struct Template<'c> {
    pub name: String,
    pub at: Route,
    /// Without one, the patches go onto an earlier step's resource of this name.
    pub base: Option<&'c Value>,
    pub patches: Vec<Rc<Patch>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Composite,
    Composed,
    Environment,
}

pub struct Patch {
    pub at: Route,
    pub from: Side,
    pub to: Side,
    /// One, unless `format` combines them.
    pub sources: Vec<Path>,
    pub target: Path,
    pub(super) format: Option<String>,
    pub(super) transforms: Vec<Transform>,
    pub is_required: bool,
    /// Whether Crossplane 1 applies it, and not the function.
    pub is_legacy: bool,
    pub(super) merge: Option<Merge>,
}

#[derive(Clone)]
pub struct Path {
    pub field: Route,
    /// Where the Composition says it.
    pub at: Route,
}

#[derive(Clone, Copy, Default, Deserialize)]
enum PatchType {
    #[default]
    FromCompositeFieldPath,
    CombineFromComposite,
    ToCompositeFieldPath,
    CombineToComposite,
    FromEnvironmentFieldPath,
    CombineFromEnvironment,
    ToEnvironmentFieldPath,
    CombineToEnvironment,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Policy {
    from_field_path: Option<FromPolicy>,
    to_field_path: Option<ToPolicy>,
    merge_options: Option<MergeOptions>,
}

#[derive(PartialEq, Deserialize)]
enum FromPolicy {
    Optional,
    Required,
}

#[derive(Deserialize)]
enum ToPolicy {
    Replace,
    #[serde(alias = "MergeObject")]
    MergeObjects,
    MergeObjectsAppendArrays,
    ForceMergeObjects,
    #[serde(alias = "AppendArray")]
    ForceMergeObjectsAppendArrays,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct MergeOptions {
    keep_map_values: bool,
    append_slice: bool,
}

#[derive(Deserialize)]
#[serde(tag = "strategy", rename_all = "lowercase")]
enum Combine {
    String { string: Format },
}

#[derive(Deserialize)]
struct Format {
    fmt: String,
}

fn invalid(at: Route, message: impl Into<String>, help: impl Into<String>) -> Fault {
    FaultKind::Invalid.at(at, message, help)
}

/// Reads the `noun` at `at`, with serde's own words for what is wrong with it.
pub(super) fn typed<'v, T: Deserialize<'v>>(
    value: &'v Value,
    at: &Route,
    noun: &str,
) -> Result<T, Fault> {
    T::deserialize(value).map_err(|error| {
        let help = match error.to_string() {
            why if why == "missing field `type`" => "add it: the function has no default for it",
            _ => "correct it",
        };
        invalid(at.clone(), format!("has an invalid {noun}: {error}"), help)
    })
}

impl<'c> Input<'c> {
    pub(super) fn read(input: &'c Value, at: &Route, dialect: Dialect) -> Result<Self, Stop> {
        let list = |owner: &'c Value, at: &Route, key: &str| {
            let at = at.key(key);
            items(&owner[key]).iter().enumerate().map(move |(index, it)| (it, at.index(index)))
        };
        let read = |patch, at, is_of_environment| {
            Patch::read(patch, at, dialect, is_of_environment).map(Rc::new)
        };
        let mut sets = HashMap::new();
        for (set, at) in list(input, at, "patchSets") {
            let patches = list(set, &at, "patches").map(|(patch, at)| read(patch, at, false));
            sets.insert(text(&set["name"]), patches.collect::<Result<Vec<_>, _>>()?);
        }
        let environment = list(&input["environment"], &at.key("environment"), "patches")
            .map(|(patch, at)| read(patch, at, true))
            .collect::<Result<_, _>>()?;

        let (mut templates, mut count) = (Vec::new(), 0);
        for (entry, at) in list(input, at, "resources") {
            let mut patches = Vec::new();
            for (patch, at) in list(entry, &at, "patches") {
                let name = text(&patch["patchSetName"]);
                match sets.get(name) {
                    _ if patch["type"] != PATCH_SET => patches.push(read(patch, at, false)?),
                    Some(set) if count + patches.len() + set.len() <= MAX_PATCHES => {
                        patches.extend(set.iter().cloned());
                    }
                    Some(_) => return Err(Reason::Limit.stop(at)),
                    None => {
                        let help = suggest(name, itertools::sorted(sets.keys().copied()));
                        let message = format!("has no patch set `{name}`");
                        return Err(invalid(at.key("patchSetName"), message, help).into());
                    }
                }
            }
            count += patches.len();
            let name = match (text(&entry["name"]), dialect) {
                ("", Dialect::Legacy) => format!("resource {}", templates.len() + 1),
                ("", Dialect::Function) => {
                    return Err(invalid(at, "has a resource without a `name`", "add one").into());
                }
                (name, _) => name.to_owned(),
            };
            let base = entry.get("base").filter(|base| !base.is_null());
            templates.push(Template { name, at, base, patches });
        }
        Ok(Self { environment, templates })
    }
}

impl Patch {
    fn read(
        patch: &Value,
        at: Route,
        dialect: Dialect,
        is_of_environment: bool,
    ) -> Result<Self, Fault> {
        use PatchType::*;
        if patch["type"] == PATCH_SET {
            let help = "write its patches out, or name the set in a resource's own patches";
            return Err(invalid(at.key("type"), "names a patch set where none can be", help));
        }
        let kind: Option<PatchType> = typed(&patch["type"], &at.key("type"), "patch type")?;
        let kind = kind.unwrap_or_default();
        // Among the environment's patches, the side that a type does not name is the other one.
        let other = |side| if is_of_environment { side } else { Side::Composed };
        let (from, to) = match kind {
            FromCompositeFieldPath | CombineFromComposite => {
                (Side::Composite, other(Side::Environment))
            }
            ToCompositeFieldPath | CombineToComposite => {
                (other(Side::Environment), Side::Composite)
            }
            FromEnvironmentFieldPath | CombineFromEnvironment => {
                (Side::Environment, other(Side::Composite))
            }
            ToEnvironmentFieldPath | CombineToEnvironment => {
                (other(Side::Composite), Side::Environment)
            }
        };
        let combines = matches!(
            kind,
            CombineFromComposite
                | CombineToComposite
                | CombineFromEnvironment
                | CombineToEnvironment
        );
        let (mut sources, mut format) = (Vec::new(), None);
        if combines {
            let (combine, at) = (&patch["combine"], at.key("combine"));
            for (index, variable) in items(&combine["variables"]).iter().enumerate() {
                sources.push(Path::read(
                    variable,
                    &at.key("variables").index(index),
                    "fromFieldPath",
                )?);
            }
            if sources.is_empty() {
                return Err(invalid(
                    at,
                    "has a patch with nothing to combine",
                    "list `combine.variables`",
                ));
            }
            let Combine::String { string } = typed(combine, &at, "`combine`")?;
            format = Some(string.fmt);
        } else {
            sources.push(Path::read(patch, &at, "fromFieldPath")?);
        }
        let target = match patch["toFieldPath"] {
            Value::Null if !combines => sources[0].clone(),
            _ => Path::read(patch, &at, "toFieldPath")?,
        };
        let transforms = (items(&patch["transforms"]).iter().enumerate())
            .map(|(index, it)| Transform::read(it, &at.key("transforms").index(index), dialect))
            .collect::<Result<_, _>>()?;
        let policy: Option<Policy> = typed(&patch["policy"], &at.key("policy"), "policy")?;
        let policy = policy.unwrap_or_default();
        let is_required = policy.from_field_path == Some(FromPolicy::Required);
        Ok(Self {
            at,
            from,
            to,
            sources,
            target,
            format,
            transforms,
            is_required,
            is_legacy: dialect == Dialect::Legacy,
            merge: policy.merge(),
        })
    }

    /// Whether the value arrives as it was read.
    pub fn copies(&self) -> bool {
        self.format.is_none() && self.transforms.is_empty()
    }
}

impl Policy {
    fn merge(&self) -> Option<Merge> {
        let (keeps, appends) = match (&self.to_field_path, &self.merge_options) {
            (None, Some(options)) => (options.keep_map_values, options.append_slice),
            (None | Some(ToPolicy::Replace), _) => return None,
            (Some(ToPolicy::MergeObjects), _) => (true, false),
            (Some(ToPolicy::MergeObjectsAppendArrays), _) => (true, true),
            (Some(ToPolicy::ForceMergeObjects), _) => (false, false),
            (Some(ToPolicy::ForceMergeObjectsAppendArrays), _) => (false, true),
        };
        Some(Merge { keeps, appends })
    }
}

impl Path {
    fn read(owner: &Value, at: &Route, key: &str) -> Result<Self, Fault> {
        let Some(written) = owner[key].as_str() else {
            return Err(invalid(at.clone(), format!("has a patch without `{key}`"), "add it"));
        };
        let at = at.key(key);
        match field_path::parse(written) {
            Ok(field) => Ok(Self { field, at }),
            Err(why) => {
                let help = "write it as in `spec.rules[0].name` or `metadata.labels[a.example/b]`";
                Err(invalid(at, format!("has an invalid path: {why}"), help))
            }
        }
    }
}
