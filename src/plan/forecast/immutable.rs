//! The edits that are refused, because a field cannot change once its object or its resource exists.

use itertools::Itertools;
use serde_json::Value;

use super::diff;
use super::facts::{FACTS, IMMUTABLE};
use crate::expand::compose::unknown;
use crate::inventory::Object;
use crate::inventory::kinds::Schemas;
use crate::quantity::quantity;
use crate::resource::FOR_PROVIDER;
use crate::schema::{Immutable, Schema};
use crate::text::some_of;
use crate::words::Words;

pub struct Refusal {
    /// In a few words.
    pub fields: String,
    pub paths: Vec<String>,
    /// Otherwise it depends on values, or on defaults that Git does not show.
    pub is_certain: bool,
}

/// A field that cannot change.
struct Rule {
    /// Its dotted path from the top of the manifest. Lists are passed through.
    path: String,
    is_conditional: bool,
}

/// Whether all of a kind's immutable fields are known. Azure's CRDs say which they are.
pub fn covers(object: &Object) -> bool {
    listed(object).is_some()
        || object.provider_group().is_some_and(|it| {
            it.provider == "azure" || FACTS.providers_that_name_by_object.has(it.provider)
        })
}

fn listed(object: &Object) -> Option<&'static Words> {
    IMMUTABLE.get(&object.group.replace(".m.", "."))?.get(object.kind)
}

pub fn refusal(old: &Object, new: &Object, schemas: &Schemas) -> Option<Refusal> {
    let [was, is] = [old, new].map(|it| it.root.yaml.to_json());
    let is_in_cloud = new.is_managed_resource();
    let of_table = listed(new).into_iter().flat_map(Words::iter).map(|written| {
        let path = written.trim_end_matches('?');
        let is_conditional = path != written;
        Rule {
            path: if is_in_cloud { format!("{FOR_PROVIDER}.{path}") } else { path.to_owned() },
            is_conditional,
        }
    });
    // A schema is less exact: a CronJob shares the immutable template of a Job there.
    let changed = schemas
        .kinds
        .first()
        .filter(|_| listed(new).is_none())
        .map(|kind| (kind, diff::keys_between(old, new)));
    let of_schema = changed
        .iter()
        .flat_map(|(kind, changed)| changed.iter().filter_map(|keys| rule_in(&kind.schema, keys)));
    let frozen = ["data", "binaryData", "stringData", "immutable"].into_iter();
    let frozen = frozen.filter(|_| old.group.is_empty() && was["immutable"] == true);
    let frozen = frozen.map(|path| Rule { path: path.to_owned(), is_conditional: false });

    let judge = |rule: Rule| Some((judge(&rule, [&was, &is], is_in_cloud)?, rule.path));
    let mut broken = of_table.chain(of_schema).chain(frozen).filter_map(judge).collect_vec();
    broken.extend(shrinks(old, new).map(|path| (true, path.to_owned())));
    let is_certain = broken.iter().any(|(is_certain, _)| *is_certain);
    let paths =
        broken.into_iter().filter(|(it, _)| *it == is_certain).map(|(_, path)| path).collect_vec();
    let names =
        paths.iter().map(|path| format!("`{}`", path.trim_start_matches("spec.forProvider.")));
    Some(Refusal { fields: some_of(names)?, paths, is_certain })
}

/// The first immutable field on the way to one that changes.
fn rule_in(root: &Schema, keys: &[String]) -> Option<Rule> {
    let mut schema = root;
    for (depth, key) in keys.iter().enumerate() {
        schema = schema.item().filter(|_| schema.fields.is_empty()).unwrap_or(schema).field(key)?;
        let is_conditional = match schema.rules.immutable {
            Some(Immutable::Refused) => false,
            // What a description says of a block often holds only for adding or removing it.
            Some(Immutable::ForcesReplacement)
                if keys.get(1).is_some_and(|it| it == "forProvider") =>
            {
                depth + 1 < keys.len()
            }
            _ => continue,
        };
        return Some(Rule { path: keys[..=depth].join("."), is_conditional });
    }
    None
}

/// Whether a rule is sure to be broken, if it may be at all.
fn judge(rule: &Rule, manifests: [&Value; 2], is_in_cloud: bool) -> Option<bool> {
    let [was, is] = manifests.map(|manifest| values_at(manifest, &rule.path));
    let is_equal = match is_in_cloud {
        true => is_respelt(
            &was.iter().copied().cloned().collect(),
            &is.iter().copied().cloned().collect(),
        ),
        false => {
            was.iter().map(|it| without_defaults(it)).eq(is.iter().map(|it| without_defaults(it)))
        }
    };
    let field = rule.path.rsplit('.').next().unwrap_or_default();
    let is_certain = match (&was[..], &is[..]) {
        _ if is_equal => return None,
        _ if was.iter().chain(&is).any(|it| unknown::within(it)) => false,
        ([], [Value::Bool(is_on)]) if *is_on == FACTS.on_by_default.has(field) => return None,
        ([], [Value::Bool(_)]) => true,
        // The API server fills in single values, but no lists or maps.
        ([], [first, ..]) | ([first, ..], []) => !is_in_cloud && first.is_object(),
        _ => true,
    };
    Some(is_certain && !rule.is_conditional)
}

/// Every value at a dotted path, with lists spread out.
fn values_at<'v>(manifest: &'v Value, path: &str) -> Vec<&'v Value> {
    let spread =
        |value: &'v Value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let step =
        |values: Vec<&'v Value>, key| values.into_iter().flat_map(|it| spread(&it[key])).collect();
    let mut values = path.split('.').fold(vec![manifest], step);
    values.retain(|it| !diff::is_blank(it));
    values
}

fn without_defaults(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_defaults).collect(),
        Value::Object(map) => {
            let entries = map
                .iter()
                .filter(|(key, it)| !FACTS.defaulted_keys.has(key) && !diff::is_blank(it));
            // Only a claim's template has a `kind` beside its `spec`, and it goes without saying.
            let entries = entries.filter(|(key, _)| *key != "kind" || !map.contains_key("spec"));
            Value::Object(entries.map(|(key, it)| (key.clone(), without_defaults(it))).collect())
        }
        other => other.clone(),
    }
}

/// Whether a cloud takes two values for the same: whatever the case, the spaces, the order of a
/// list, a final dot, the layout of JSON, or the URL before a name.
pub fn is_respelt(one: &Value, other: &Value) -> bool {
    fn spelling(value: &Value) -> String {
        match value {
            Value::String(text) => match serde_json::from_str(text) {
                Ok(json @ (Value::Array(_) | Value::Object(_))) => spelling(&json),
                _ => {
                    let is_link = text.starts_with("projects/")
                        || text.starts_with("https://www.googleapis.com/");
                    let name = text.rsplit('/').next().filter(|_| is_link).unwrap_or(text);
                    name.trim_end_matches('.').to_lowercase().replace(' ', "")
                }
            },
            // One version of a kind has a list of one block where the next has the block.
            Value::Array(items) => items.iter().map(spelling).sorted().join(","),
            Value::Object(map) => {
                let entries = map.iter().map(|(key, it)| format!("{key}={}", spelling(it)));
                format!("{{{}}}", entries.sorted().join(","))
            }
            other => other.to_string(),
        }
    }
    spelling(one) == spelling(other)
}

/// A volume can grow, but not shrink.
fn shrinks(old: &Object, new: &Object) -> Option<&'static str> {
    const SIZE: &str = "spec.resources.requests.storage";
    let [was, is] = [old, new].map(|it| quantity(it.root.text_at(SIZE)?));
    (new.is("", "PersistentVolumeClaim") && is? < was?).then_some(SIZE)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Project;

    /// Some release of the schema table has each listed field, so that none is misspelt.
    #[test]
    fn every_listed_field_exists() {
        let mut unknown = Vec::new();
        for (group, kinds) in IMMUTABLE.iter() {
            let Some(project) = Project::of(group) else { continue };
            let prefix = if group.ends_with(".upbound.io") { "spec.forProvider." } else { "" };
            for (name, paths) in kinds {
                let releases =
                    project.releases().filter_map(|it| it.preferred(group, name)).collect_vec();
                for path in paths.iter().map(|it| format!("{prefix}{}", it.trim_end_matches('?'))) {
                    let step = |schema: &Schema, key| {
                        Some(schema.item().unwrap_or(schema).field(key)?.clone())
                    };
                    let has_it = |schema: &Schema| {
                        path.split('.').try_fold(schema.clone(), |it, key| step(&it, key)).is_some()
                    };
                    if !releases.iter().any(|kind| has_it(&kind.schema)) {
                        unknown.push(format!("{name}.{group}: {path}"));
                    }
                }
            }
        }
        assert_eq!(unknown, [""; 0]);
    }

    #[test]
    fn each_cloud_has_its_forty_commonest_kinds() {
        for cloud in ["aws", "azure", "gcp"] {
            let groups = IMMUTABLE
                .iter()
                .filter(|(group, _)| group.ends_with(&format!("{cloud}.upbound.io")));
            assert!(groups.map(|(_, kinds)| kinds.len()).sum::<usize>() >= 40, "{cloud}");
        }
    }
}
