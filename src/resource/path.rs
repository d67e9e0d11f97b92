//! Which field a typed path means. It may start at `forProvider`, at `spec`, or at the top.

use itertools::Itertools;

use super::FOR_PROVIDER;
use crate::error::{Error, Result};
use crate::schema::{Schema, ValueType};
use crate::text;
use crate::yaml::{Route, Step};

#[derive(Clone)]
pub struct Paths {
    pub root: Schema,
    pub is_managed_resource: bool,
}

pub struct Target<'s> {
    pub route: Route,
    pub schema: &'s Schema,
}

/// Where a path leaves the schema.
struct Stray<'s> {
    /// How many of the typed steps could be taken.
    taken: usize,
    last: Target<'s>,
}

impl Paths {
    pub fn resolve(&self, typed: &Route) -> Result<Target<'_>> {
        let mut strays = Vec::new();
        for start in self.starts(typed) {
            match walk(start, &typed.0) {
                Ok(target) => return Ok(target),
                Err(stray) => strays.push(stray),
            }
        }
        let furthest = strays.into_iter().max_set_by_key(|stray| stray.taken);
        let Some(Stray { taken, last }) = furthest.first() else {
            return Err(Error::input("this kind has no `spec`").hint("leave the field out"));
        };
        let (place, noun) = (&last.route, last.schema.rules.value_type.map_or("", ValueType::noun));
        Err(match &typed.0[*taken] {
            Step::Key(key) if !last.schema.fields.is_empty() => {
                no_field(place, key, furthest.iter().flat_map(|it| it.last.schema.field_names()))
            }
            _ => Error::input(format!("`{place}` is {noun}, and has no such part"))
                .hint("name a map's fields with dots, and a list's items as in `rule[0].name`"),
        })
    }

    /// The shortest way to type a route.
    pub fn shorten(&self, route: &Route) -> String {
        let endings = (0..=2).rev().filter_map(|skipped| route.0.get(skipped..));
        let mut endings = endings.filter(|it| !it.is_empty()).map(|steps| Route(steps.to_vec()));
        let means_it = |typed: &Route| self.resolve(typed).is_ok_and(|it| it.route == *route);
        endings.find(means_it).as_ref().unwrap_or(route).to_string()
    }

    /// `forProvider` has fields named `kind`, `spec` and `metadata` too, so the top is tried only
    /// for what lies below the last two.
    fn starts(&self, typed: &Route) -> impl Iterator<Item = Target<'_>> {
        let is_whole = matches!(&typed.0[..], [Step::Key(first), _, ..] if first == "spec" || first == "metadata");
        let starts = [
            is_whole.then(Route::default),
            self.is_managed_resource.then(|| Route::dotted(FOR_PROVIDER)),
            Some(Route::dotted("spec")),
        ];
        let start = |route: Route| Some(Target { schema: self.root.follow(&route.0)?, route });
        starts.into_iter().flatten().filter_map(start)
    }
}

fn walk<'s>(mut here: Target<'s>, steps: &[Step]) -> Result<Target<'s>, Stray<'s>> {
    for (taken, step) in steps.iter().enumerate() {
        let next = match step {
            Step::Index(index) => here.schema.item().map(|it| (here.route.index(*index), it)),
            Step::Key(key) => {
                // Older API versions make a list of each block, though it can have only one item.
                if let Some(item) = here.schema.item().filter(|item| !item.fields.is_empty()) {
                    here = Target { route: here.route.index(0), schema: item };
                }
                // Where nothing can lie below a key, its dots are part of it, as in labels and tags.
                if let Some(schema) = here.schema.field(key).filter(|_| is_flat_map(here.schema)) {
                    let key = Route(steps[taken..].to_vec()).to_string();
                    return Ok(Target { route: here.route.key(&key), schema });
                }
                here.schema.field(key).map(|it| (here.route.key(key), it))
            }
        };
        let Some((route, schema)) = next else { return Err(Stray { taken, last: here }) };
        here = Target { route, schema };
    }
    Ok(here)
}

fn is_flat_map(schema: &Schema) -> bool {
    let values = schema.rest.as_ref().and_then(|rest| rest.rules.value_type);
    schema.fields.is_empty() && !matches!(values, None | Some(ValueType::Map | ValueType::List))
}

pub fn no_field<'k>(map: &Route, key: &str, known: impl Iterator<Item = &'k str>) -> Error {
    let known = Vec::from_iter(known);
    let error = Error::input(format!("`{map}` has no field `{key}`"));
    let secret_ref = format!("{key}SecretRef");
    if known.contains(&secret_ref.as_str()) {
        return error
            .hint(format!("it is a secret: name the Secret that has it, in `{secret_ref}`"));
    }
    match text::nearest(key, known.iter().copied()) {
        Some(near) => error.hint(format!("did you mean `{near}`?")),
        None => error.hint(format!("choose from {}", known.join(", "))),
    }
}
