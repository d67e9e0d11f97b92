//! What function-go-templating makes of the documents that a template has written.

use std::sync::Arc;

use serde_json::{Map, Value};

use crate::expand::compose::complaint::NO_VALUE;
use crate::expand::compose::json::{Merge, text};
use crate::expand::compose::outcome::{Fault, FaultKind, Resource};
use crate::expand::compose::place::{Origin, Place, Written};
use crate::expand::compose::unknown;
use crate::placeholder::has_unknown;
use crate::text::suggest;
use crate::yaml::Route;

const META_VERSION: &str = "meta.gotemplating.fn.crossplane.io/v1alpha1";
const META_KINDS: [&str; 4] =
    ["ClaimConditions", "CompositeConnectionDetails", "Context", "ExtraResources"];
pub(super) const NAME: &str = "gotemplating.fn.crossplane.io/composition-resource-name";
const READY: &str = "gotemplating.fn.crossplane.io/ready";
const VERDICTS: [&str; 4] = ["True", "False", "Unknown", "Unspecified"];

#[derive(Default)]
pub(super) struct Output {
    /// Their names may repeat.
    pub resources: Vec<Resource>,
    pub context: Value,
    pub status: Value,
    /// The objects that it asks for, by the name under which it wants them.
    pub requirements: Map<String, Value>,
    /// Where it asks for them.
    pub asks_at: Place,
}

impl Output {
    /// A fault is [`FaultKind::Invalid`] if other values would not mend it.
    pub fn read(written: &Arc<Written>, composite: &Value) -> Result<Self, Fault> {
        let mut output = Self::default();
        for index in (0..written.documents.len()).filter(|it| !written.documents[*it].is_null()) {
            output.add(written, index, composite)?;
        }
        Ok(output)
    }

    fn add(
        &mut self,
        written: &Arc<Written>,
        index: usize,
        composite: &Value,
    ) -> Result<(), Fault> {
        let mut document = written.documents[index].to_json();
        let at_kind = || written.place(index, &Route::dotted("kind").0);
        let at_annotation =
            |key: &str| written.place(index, &Route::dotted("metadata.annotations").key(key).0);
        let kind = text(&document["kind"]).to_owned();
        if kind.is_empty() {
            let message = "the template writes a document without a `kind`";
            let help = "look for a `-}}` that joins two lines, or for text between the documents";
            return Err(FaultKind::Fails.at(at_kind(), message, help));
        }
        let mut annotations = document["metadata"]["annotations"].as_object().into_iter().flatten();
        if let Some((key, _)) = annotations.find(|(_, value)| !value.is_string()) {
            let message = format!("the annotation `{key}` of the {kind} is no text");
            return Err(FaultKind::Fails.at(
                at_annotation(key),
                message,
                "put its value in quotes",
            ));
        }
        if document["apiVersion"] == META_VERSION {
            match kind.as_str() {
                "Context" => Merge::OVERRIDE.apply(&mut self.context, document["data"].take()),
                "ExtraResources" => {
                    self.requirements
                        .extend(document["requirements"].as_object().cloned().unwrap_or_default());
                    self.asks_at = at_kind();
                }
                kind if META_KINDS.contains(&kind) => {}
                kind => {
                    let message = format!("writes the kind `{kind}`, which the function lacks");
                    return Err(FaultKind::Invalid.at(
                        at_kind(),
                        message,
                        suggest(kind, META_KINDS),
                    ));
                }
            }
            return Ok(());
        }
        let mut take =
            |key| document.pointer_mut("/metadata/annotations")?.as_object_mut()?.shift_remove(key);
        let (name, ready) = (take(NAME), take(READY));
        if let Some(ready) =
            ready.as_ref().map(text).filter(|it| !VERDICTS.contains(it) && !has_unknown(it))
        {
            let message = format!("`{ready}` does not say whether the {kind} is ready");
            return Err(FaultKind::Fails.at(
                at_annotation(READY),
                message,
                suggest(ready, VERDICTS),
            ));
        }
        match name {
            Some(name) => {
                let origin = Origin::Template { written: written.clone(), document: index };
                self.resources.push(Resource::new(
                    text(&name).to_owned(),
                    document,
                    at_annotation(NAME),
                    origin,
                ));
            }
            None if ["apiVersion", "kind"].iter().all(|it| document[it] == composite[it]) => {
                Merge::OVERRIDE.apply(&mut self.status, document["status"].take());
            }
            None => {
                let message = format!("the template writes a {kind} without a resource name");
                return Err(FaultKind::Fails.at(
                    at_kind(),
                    message,
                    format!("add the annotation `{NAME}`"),
                ));
            }
        }
        Ok(())
    }

    /// Marks what differs in the output of the same template for the other of the samples.
    pub fn mark_differences(&mut self, other: &Self) {
        unknown::mark_differences(&mut self.context, &other.context);
        unknown::mark_differences(&mut self.status, &other.status);
        let mut others = other.resources.iter();
        self.resources.retain_mut(|resource| {
            let Some(other) =
                others.next().filter(|it| it.manifest["kind"] == resource.manifest["kind"])
            else {
                return false;
            };
            resource.name = unknown::difference(&resource.name, &other.name);
            unknown::mark_differences(&mut resource.manifest, &other.manifest);
            true
        });
        for (key, selector) in &mut self.requirements {
            unknown::mark_differences(
                selector,
                other.requirements.get(key).unwrap_or(&Value::Null),
            );
        }
    }

    /// Marks the values that have come out empty, since a cluster may have something for them.
    pub fn mark_blanks(&mut self, mark: &str) {
        fn visit(value: &mut Value, mark: &str) {
            match value {
                Value::Array(items) => items.iter_mut().for_each(|item| visit(item, mark)),
                Value::Object(map) => map.values_mut().for_each(|value| visit(value, mark)),
                Value::String(text) if !text.is_empty() => {
                    for blank in [NO_VALUE, "%!s(<nil>)", "<nil>"] {
                        *text = text.replace(blank, mark);
                    }
                }
                Value::Null | Value::String(_) => *value = mark.into(),
                _ => {}
            }
        }
        for resource in &mut self.resources {
            resource.name = resource.name.replace(NO_VALUE, mark);
            visit(&mut resource.manifest, mark);
        }
        self.context.as_object_mut().into_iter().flatten().for_each(|(_, it)| visit(it, mark));
    }
}
