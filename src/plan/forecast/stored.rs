//! What a cluster has written into the composites that exist, and that a change therefore leaves as it is.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::expand::compose::fill_defaults;
use crate::inventory::{Composites, Inventory, Object, Outermost};

/// An Application's name, and then a composite's group, kind, namespace and name.
type Key = [String; 5];

/// Composes the composites of `after`. One that `before` has too keeps its Composition, which Crossplane
/// chooses only once, and the defaults that its XRD gave it.
pub fn composites<'a>(before: &Inventory<'a>, after: &Inventory<'a>) -> Composites<'a> {
    let earlier = before.composites();
    let outermost = earlier.all.iter().filter(|it| it.parent.is_none());
    let earlier: HashMap<Key, _> =
        outermost.filter_map(|it| Some((key(&it.outermost, before)?, it))).collect();
    after.composites_with(|composite, manifest| {
        let Some(old) = key(composite, after).and_then(|key| earlier.get(&key)) else { return };
        let Object { group, kind, version, .. } = old.outermost.object;
        let Some(api) = before.apis.defining(group, kind).first() else { return };
        if !manifest["spec"].is_object() {
            manifest["spec"] = json!({});
        }
        if let Some(schema) = api.version(version).and_then(|it| it.at("schema.openAPIV3Schema")) {
            fill_defaults(manifest, &schema.yaml.to_json());
        }
        let stays = |it: &Object| after.of_kind(it.group, it.kind).any(|new| new.name == it.name);
        let scope = api.definition.root.text_at("spec.scope");
        let is_legacy = scope.map_or(api.definition.version == "v1", |it| it == "LegacyCluster");
        let spec = &mut manifest["spec"];
        let Some(composition) = old.composition.filter(stays) else { return };
        let machinery = if is_legacy { spec } else { &mut spec["crossplane"] };
        if matches!(machinery, Value::Null | Value::Object(_))
            && machinery["compositionRef"].is_null()
        {
            machinery["compositionRef"] = json!({"name": composition.name});
        }
    })
}

fn key(composite: &Outermost, inventory: &Inventory) -> Option<Key> {
    let Outermost { object, app, name, namespace } = composite;
    let app = inventory.apps[(*app)?].name.as_str();
    Some([app, object.group, object.kind, namespace, name].map(str::to_owned))
}
