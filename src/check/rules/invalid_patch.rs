use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::check::{Findings, Severity, Subject};
use crate::expand::compose::field_path::WILDCARD;
use crate::expand::compose::patching::{self, Patch, Path, Side};
use crate::inventory::kinds::{Schemas, Source};
use crate::inventory::{Object, Spot};
use crate::schema::{Schema, TypeName, ValueType};
use crate::text;
use crate::yaml::{Route, Step};

pub fn check(subject: &Subject, findings: &mut Findings) {
    for composition in subject.unpatched().filter(|it| it.is_composition()) {
        let Some(reference) = composition.root.at("spec.compositeTypeRef") else { continue };
        let Some(composite) = TypeName::of(reference.yaml) else { continue };
        let composite = End::of(subject, composite);
        let mut rule = Rule { subject, composition, composite: &composite, findings };
        let manifest = composition.root.yaml.to_json();
        // A later step may patch an earlier one's resource. A patch set is judged once for each kind.
        let (mut types, mut seen) = (HashMap::new(), HashSet::new());
        for input in patching::inputs(&manifest) {
            input.environment.iter().for_each(|patch| rule.patch(patch, None));
            for template in &input.templates {
                let written = template.base.and_then(|it| {
                    Some(TypeName::new(it["apiVersion"].as_str()?, it["kind"].as_str()?))
                });
                types.extend(written.map(|name| (template.name.clone(), name)));
                let sets_type = |it: &Patch| {
                    it.to == Side::Composed
                        && ["apiVersion", "kind"].contains(&&*it.target.field.to_dotted())
                };
                let name = types
                    .get(&template.name)
                    .copied()
                    .filter(|_| !template.patches.iter().any(|it| sets_type(it)));
                let composed = name.map(|name| End::of(subject, name));
                for patch in template.patches.iter().filter(|it| seen.insert((it.at.clone(), name)))
                {
                    rule.patch(patch, composed.as_ref());
                }
            }
        }
    }
}

/// What a patch reads or writes.
struct End {
    kind: String,
    schemas: Arc<Schemas>,
}

/// Where a path leaves a schema.
struct DeadEnd<'s> {
    taken: usize,
    schema: &'s Schema,
}

impl End {
    fn of(subject: &Subject, name: TypeName) -> Self {
        Self { kind: name.kind.to_owned(), schemas: subject.kinds.named(name) }
    }

    /// The field in each variant of the kind that has it, or else the furthest that one gets.
    fn find(&self, field: &Route) -> Result<Vec<&Schema>, DeadEnd<'_>> {
        // The table has no status.
        let is_unknown = matches!(self.schemas.source, Source::Table(_)) && is_status(field);
        let kinds = self.schemas.kinds.iter().filter(|_| !is_unknown);
        let (found, dead_ends): (Vec<_>, Vec<_>) =
            itertools::Itertools::partition_result(kinds.map(|it| follow(&it.schema, field)));
        match dead_ends.into_iter().rev().max_by_key(|it| it.taken) {
            Some(dead_end) if found.is_empty() => Err(dead_end),
            _ => Ok(found),
        }
    }

    /// The type of a field, if all variants agree on one.
    fn type_of(&self, field: &Route) -> Option<ValueType> {
        let types = Vec::from_iter(self.find(field).ok()?.iter().map(|it| it.rules.value_type));
        types.first().copied().filter(|first| types.iter().all(|it| it == first))?
    }

    /// Whether the cluster is sure to have this schema, and else why not.
    fn trust(&self) -> Result<(), Option<String>> {
        match &self.schemas.source {
            Source::Table(pinned) => pinned.doubt().map_or(Ok(()), |doubt| Err(Some(doubt))),
            Source::Crd { is_deployed: false } | Source::Xrd { is_deployed: false } => Err(None),
            _ => Ok(()),
        }
    }
}

fn is_status(field: &Route) -> bool {
    matches!(field.0.first(), Some(Step::Key(key)) if key == "status")
}

fn follow<'s>(root: &'s Schema, field: &Route) -> Result<&'s Schema, DeadEnd<'s>> {
    field.0.iter().enumerate().try_fold(root, |schema, (taken, step)| {
        let next = match step {
            Step::Key(key) if key == WILDCARD => {
                schema.item().or(schema.field(key)).or(schema.fields.values().next())
            }
            Step::Key(key) => schema.field(key),
            Step::Index(_) => schema.item(),
        };
        next.ok_or(DeadEnd { taken, schema })
    })
}

struct Rule<'r, 'a> {
    subject: &'r Subject<'a>,
    composition: &'r Object<'a>,
    composite: &'r End,
    findings: &'r mut Findings,
}

impl Rule<'_, '_> {
    fn patch(&mut self, patch: &Patch, composed: Option<&End>) {
        let composite = self.composite;
        let end = |side| match side {
            Side::Composite => Some(composite),
            Side::Composed => composed,
            Side::Environment => None,
        };
        let (from, to) = (end(patch.from), end(patch.to));
        let mut applies = true;
        for (path, from) in patch.sources.iter().zip(from.iter().cycle()) {
            // Unless it is required, such a patch only does nothing.
            applies &= self.path(path, from, "reads", patch.is_required);
        }
        // Crossplane 1 drops what the composite has no field for, and a function's patch fails on it.
        let does_harm = applies
            && (patch.to == Side::Composed || !patch.is_legacy && is_status(&patch.target.field));
        let Some(to) = to.filter(|to| self.path(&patch.target, to, "writes", does_harm)) else {
            return;
        };

        let Some(from) = from.filter(|_| patch.copies() && patch.to == Side::Composed) else {
            return;
        };
        let (source, target) = (&patch.sources[0].field, &patch.target.field);
        if let Some((given, wanted)) = from.type_of(source).zip(to.type_of(target))
            && !wanted.accepts(given)
            && !given.accepts(wanted)
        {
            let message = format!(
                "the patch copies {} to `{target}` of {}, where {} belongs",
                given.noun(),
                to.kind,
                wanted.noun()
            );
            let help = match (given, wanted) {
                (ValueType::List | ValueType::Map, _) => {
                    "read one of its parts, or change its type in the XRD"
                }
                (_, ValueType::List) => "write to an item, such as `[0]`",
                _ => "add a `convert` transform, or change its type in the XRD",
            };
            self.report(
                &patch.target,
                to.trust().is_ok() && from.trust().is_ok(),
                message,
                help.to_owned(),
            );
        }
    }

    /// Whether the kind may have the field.
    fn path(&mut self, path: &Path, end: &End, verb: &str, does_harm: bool) -> bool {
        let Err(DeadEnd { taken, schema }) = end.find(&path.field) else { return true };
        let parent = Route(path.field.0[..taken].to_vec());
        let (mut help, mut is_slip) = (
            format!(
                "`{parent}` is {}",
                schema.rules.value_type.map_or("something else", ValueType::noun)
            ),
            false,
        );
        match (&path.field.0[taken], schema.rules.value_type) {
            (Step::Key(key), Some(ValueType::Map)) => {
                let near = text::nearest(key, schema.field_names());
                is_slip = near.is_some_and(|near| text::is_within(2, key, near));
                help = match (near, &end.schemas.source) {
                    (Some(near), _) => format!("did you mean `{}`?", parent.key(near)),
                    (None, Source::Xrd { .. }) => {
                        "add the field to the XRD, or remove the patch".to_owned()
                    }
                    (None, _) => "correct the path, or remove the patch".to_owned(),
                };
            }
            (Step::Key(_), Some(ValueType::List)) => help += ": name an item, as with `[0]`",
            (Step::Key(_), _) => help += ": put a key that has dots in brackets",
            (Step::Index(_), _) => help += ", not a list",
        }
        let doubt = end.trust().err().filter(|doubt| !(is_slip && doubt.is_some()));
        if let Some(Some(doubt)) = &doubt {
            help = format!("{doubt}; {help}");
        }
        let message = format!("the patch {verb} `{}`, which {} lacks", path.field, end.kind);
        self.report(path, does_harm && doubt.is_none(), message, help);
        false
    }

    fn report(&mut self, path: &Path, is_certain: bool, message: String, help: String) {
        let severity = Severity::error_if(is_certain && self.subject.is_synced(self.composition));
        self.findings.add(
            severity,
            Spot::of(self.composition.root, &path.at.clone().into()),
            message,
            help,
        );
    }
}
