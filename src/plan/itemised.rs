//! Texts that say several things at once, taken apart so that each can be listed as harmless.

use serde_json::{Value, json};

use super::facts::FACTS;
use crate::catalog::argocd;
use crate::inventory::Object;
use crate::yaml;

/// How `facts.yaml` names an object.
pub fn label(object: &Object) -> String {
    format!("{}/{}", object.kind, object.name)
}

/// An object's data, with a key for each sync option and for each part of a package's name.
pub fn itemised(object: &Object) -> Value {
    let mut data = object.root.yaml.to_json();
    for pointer in FACTS.sync_option_pointers.iter() {
        let Some(written) = data.pointer_mut(pointer) else { continue };
        let texts = written.as_array().map_or(std::slice::from_ref(&*written), Vec::as_slice);
        let options = texts.iter().filter_map(Value::as_str).flat_map(|text| text.split(','));
        *written = options.map(|option| (option.trim(), true)).collect();
    }
    if let Some((package, written)) = object.package().zip(data.pointer_mut("/spec/package")) {
        let version = (package.tag, package.digest);
        *written = json!({"registry": package.registry, "name": package.name, "version": version});
    }
    drop_default_exclusions(data.get_mut("data"));
    data
}

/// Leaves in the settings of `argocd-cm` only the exclusions that Argo CD does not ship itself.
pub fn drop_default_exclusions(settings: Option<&mut Value>) {
    let Some(written) = settings.and_then(|it| it.get_mut("resource.exclusions")) else { return };
    let Some(Ok(documents)) = written.as_str().map(yaml::parse_embedded) else { return };
    let is_default = |entry: &&yaml::Node| {
        let kinds = || entry.items_at("kinds").iter().filter_map(yaml::Node::text);
        argocd::FACTS.default_exclusions.iter().any(|default| kinds().eq(&default.kinds))
    };
    let entries = documents.iter().flat_map(yaml::Node::items);
    *written = entries.filter(|entry| !is_default(entry)).map(yaml::Node::to_json).collect();
}
