//! The built-in components: as a page of the manual, and as a frozen list.

use std::collections::BTreeSet;

use serde_json::Value;

use super::markdown::{codes, introduction, table};
use super::{assert_current, assert_frozen};
use crate::support::{Sandbox, files_in, project_path};

const PAGE: &str = "docs/catalog.md";

fn components() -> Vec<Value> {
    let listing = Sandbox::new().run("catalog --output json").success().json();
    listing["components"].as_array().unwrap().clone()
}

fn parameters(component: &Value) -> impl Iterator<Item = (&String, &Value)> {
    component["parameters"].as_object().unwrap().iter()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

#[test]
fn the_reference_is_current() {
    let describe = |(name, parameter): (&String, &Value)| {
        let required = if parameter["required"] == true { ", required" } else { "" };
        let default = parameter.get("default").map(|it| format!(", default {}", codes([text(it)])));
        let (kind, description) = (text(&parameter["type"]), text(&parameter["description"]));
        format!("`{name}` ({kind}{required}{}): {description}", default.unwrap_or_default())
    };
    let rows = components().into_iter().map(|component| {
        [
            codes([text(&component["name"])]),
            text(&component["kind"]),
            text(&component["description"]),
            Vec::from_iter(parameters(&component).map(describe)).join("<br>"),
        ]
    });
    assert_current(
        PAGE,
        &(introduction(PAGE) + &table(["Name", "Kind", "Is", "Parameters"], rows)),
    );
}

/// Specs name components and parameters, and organisations' templates include the shared ones.
#[test]
fn no_component_parameter_or_shared_template_is_taken_away() {
    let shared = files_in(&project_path("templates/catalog/shared")).into_keys();
    let mut facts = BTreeSet::from_iter(shared.map(|name| format!("shared/{name}")));
    for component in components() {
        let name = format!("{} {}", text(&component["kind"]), text(&component["name"]));
        let typed = |(key, it): (&String, &Value)| format!("{name} {key} is {}", text(&it["type"]));
        facts.extend(parameters(&component).map(typed));
        facts.insert(name);
    }
    assert_frozen("catalog", &facts);
}
