//! Which Composition a composite gets.

use serde_json::Value;

use super::definition::Definition;
use super::library::{API_GROUP, Entry, Library};
use super::outcome::{Chooser, Unmatched};
use super::{json, unknown};

/// The Compositions among which Crossplane chooses, the likeliest first. There is at least one.
pub(super) fn candidates<'l, 'a>(
    library: &'l Library<'a>,
    definition: Definition,
    composite: &Value,
    near: &str,
) -> Result<Vec<&'l Entry<'a>>, Unmatched> {
    let spec = &composite["spec"];
    let own = if definition.is_legacy() { spec } else { &spec["crossplane"] };
    let (reference, selector) = (&own["compositionRef"], &own["compositionSelector"]);
    let of_definition = |field| {
        let name = definition.root["spec"][field]["name"].as_str()?;
        Some((name, Chooser::Definition { id: definition.id, field }))
    };
    let enforced = of_definition("enforcedCompositionRef");
    if enforced.is_none() && (unknown::within(reference) || unknown::within(selector)) {
        return Err(Unmatched::Unseen);
    }
    let named = enforced
        .or(reference["name"].as_str().map(|name| (name, Chooser::Composite)))
        .or(of_definition("defaultCompositionRef").filter(|_| selector.is_null()));

    let type_of = |entry: &Entry| entry.json()["spec"]["compositeTypeRef"].clone();
    let mut found = library.find(API_GROUP, "Composition", near, |entry| {
        let target = &entry.json()["spec"]["compositeTypeRef"];
        target["kind"] == composite["kind"]
            && json::group(target) == json::group(composite)
            && named.map_or_else(
                || entry.has_labels(&selector["matchLabels"]),
                |(name, _)| entry.manifest.name == name,
            )
    });
    // One for another version of the kind is better than none, since the XRD may be a variant.
    let has_version = |entry: &&Entry| type_of(entry)["apiVersion"] == composite["apiVersion"];
    if found.iter().any(has_version) {
        found.retain(has_version);
    }
    if found.first().is_some_and(|entry| entry.manifest.is_synced) {
        found.retain(|entry| entry.manifest.is_synced);
    }
    match named {
        _ if !found.is_empty() => Ok(found),
        Some((name, by)) => Err(Unmatched::Name { name: name.to_owned(), by }),
        None if selector["matchLabels"].is_object() => {
            Err(Unmatched::Labels(selector["matchLabels"].clone()))
        }
        None => Err(Unmatched::Kind),
    }
}
