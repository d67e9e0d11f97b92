//! Reads a structural OpenAPI schema, as far as a mismatch is certain to be refused or dropped.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::format::Format;
use super::shape::{Immutable, Parameter, Pattern, Rules, Schema, Shape, ValueType};

impl Schema {
    pub fn from_openapi(schema: &Value) -> Self {
        read(schema, &mut |_| Self::any())
    }
}

/// `resolve` gives the schema that a `$ref` names.
pub(super) fn read(schema: &Value, resolve: &mut dyn FnMut(&str) -> Schema) -> Schema {
    if let Some(reference) = schema["$ref"].as_str() {
        let target = resolve(reference);
        return target.edited(|shape| add_rules(&mut shape.rules, schema));
    }
    let properties = schema["properties"].as_object().into_iter().flatten();
    let mut fields: BTreeMap<_, _> =
        properties.map(|(name, field)| (name.clone(), read(field, resolve))).collect();
    // To the API server a map without fields has to stay empty, but its author seldom means that.
    let is_open = schema["x-kubernetes-preserve-unknown-fields"] == true || fields.is_empty();
    if schema["x-kubernetes-embedded-resource"] == true && !is_open {
        for name in ["apiVersion", "kind", "metadata"] {
            fields.insert(name.to_owned(), Schema::any());
        }
    }
    let value_type = value_type(schema).or((!fields.is_empty()).then_some(ValueType::Map));
    let rest = match (value_type, schema.get("items").or(schema.get("additionalProperties"))) {
        (_, Some(rest)) if *rest != false => Some(read(rest, resolve)),
        (Some(ValueType::List | ValueType::Map), _) if is_open => Some(Schema::any()),
        _ => None,
    };
    let mut rules = Rules { value_type, ..Rules::default() };
    add_rules(&mut rules, schema);
    let lacks_default = |field: Option<&Schema>| field.is_none_or(|it| it.rules.default.is_none());
    rules.required.retain(|name| lacks_default(fields.get(name)));
    if let Some(for_provider) = fields.get("forProvider") {
        rules.parameters = validations(schema).filter_map(parameter).collect();
        rules.parameters.retain(|it| lacks_default(for_provider.fields.get(&it.name)));
    }
    Schema::new(Shape { rules, fields, rest })
}

fn value_type(schema: &Value) -> Option<ValueType> {
    if schema["x-kubernetes-int-or-string"] == true || schema["format"] == "int-or-string" {
        return Some(ValueType::IntegerOrText);
    }
    Some(match schema["type"].as_str()? {
        "string" => ValueType::Text,
        "boolean" => ValueType::Boolean,
        "integer" => ValueType::Integer,
        "number" => ValueType::Number,
        "array" => ValueType::List,
        "object" => ValueType::Map,
        // Not OpenAPI: kubernetes.yaml has it.
        "quantity" => ValueType::Quantity,
        _ => return None,
    })
}

/// Sets the rules that `schema` states, and leaves the others.
fn add_rules(rules: &mut Rules, schema: &Value) {
    let (least, most) = match rules.value_type {
        Some(ValueType::Text) => ("minLength", "maxLength"),
        Some(ValueType::List) => ("minItems", "maxItems"),
        Some(ValueType::Map) => ("minProperties", "maxProperties"),
        _ => ("minimum", "maximum"),
    };
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        match keyword.as_str() {
            "required" => rules.required = texts(value),
            "enum" => rules.choices = value.as_array().cloned().unwrap_or_default(),
            "default" => rules.default = Some(value.clone()),
            "pattern" => rules.pattern = value.as_str().map(Pattern::new),
            "format" => rules.format = Format::deserialize(value).ok(),
            "x-key-format" => rules.key_format = Format::deserialize(value).ok(),
            "nullable" => rules.nullable = *value == true,
            "x-kubernetes-list-type" if *value == "set" => rules.unique_by = Some(Vec::new()),
            "x-kubernetes-list-map-keys" => rules.unique_by = Some(texts(value)),
            "description" if value.as_str().is_some_and(forces_replacement) => {
                rules.immutable.get_or_insert(Immutable::ForcesReplacement);
            }
            "x-kubernetes-validations" if validations(schema).any(forbids_change) => {
                rules.immutable = Some(Immutable::Refused);
            }
            bound if bound == least => rules.least = value.as_f64(),
            bound if bound == most => rules.most = value.as_f64(),
            _ => {}
        }
    }
}

fn texts(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
}

/// The rules in CEL.
fn validations(schema: &Value) -> impl Iterator<Item = &str> {
    let listed = schema["x-kubernetes-validations"].as_array().into_iter().flatten();
    listed.filter_map(|validation| validation["rule"].as_str())
}

fn forbids_change(rule: &str) -> bool {
    matches!(rule.replace(' ', "").as_str(), "self==oldSelf" | "oldSelf==self")
}

/// Azure's provider says so in a set phrase. One with a condition reads otherwise.
fn forces_replacement(description: &str) -> bool {
    description.contains("forces")
        && description.replace('\n', " ").contains("Changing this forces a new")
}

/// Reads the rule by which a provider requires a parameter of every resource that it may change.
fn parameter(rule: &str) -> Option<Parameter> {
    static RULE: LazyLock<Regex> = LazyLock::new(|| {
        let rule = r"^\s*has\(self\.forProvider\.(\w+)\)(\s*\|\|.*self\.initProvider\..*)?$";
        Regex::new(rule).expect("the pattern is valid")
    });
    let (_, demand) = rule.split_once("'Update' in self.managementPolicies) ||")?;
    let found = RULE.captures(demand)?;
    // CEL writes a field that is named like one of its keywords as `__namespace__`.
    let name = found[1].trim_matches('_').to_owned();
    Some(Parameter { name, or_initial: found.get(2).is_some() })
}
