//! A manifest that is being filled in.

use super::path::{Paths, Target};
use super::{FOR_PROVIDER, Field, value};
use crate::error::{Error, Result};
use crate::schema::{Fault, Problem, Schema, ValueType};
use crate::yaml::{self, Node, Route};
use crate::{credential, placeholder};

/// What the command's own arguments say, and the file's name repeats.
const FIXED: [&str; 2] = ["metadata.name", "metadata.namespace"];

#[derive(Clone)]
pub struct Form {
    /// The whole file. Its first document is the resource.
    text: String,
    manifest: Node,
    paths: Paths,
    also_required: Vec<Route>,
    fields: Vec<Field>,
}

/// A required field that has no value yet.
pub struct Needed {
    /// As one types it.
    pub path: String,
    schema: Schema,
}

impl Needed {
    pub fn description(&self) -> String {
        value::describe(&self.schema)
    }

    /// All the values that it can take, if they are few.
    pub fn choices(&self) -> Vec<String> {
        match self.schema.rules.value_type {
            Some(ValueType::Boolean) => vec!["false".to_owned(), "true".to_owned()],
            _ => self.schema.choices(),
        }
    }

    /// `PATH=<text>`
    pub fn blank_argument(&self) -> String {
        format!("{}={}", self.path, value::blank(&self.schema))
    }
}

impl Form {
    /// `also_required` are paths under `forProvider`.
    pub fn new(text: String, schema: Schema, also_required: &[String]) -> Result<Self> {
        let manifest = first_document(&text)?;
        let paths =
            Paths { root: schema, is_managed_resource: manifest.at(FOR_PROVIDER).is_some() };
        let route = |path| Route::dotted(&format!("{FOR_PROVIDER}.{path}"));
        let also_required = also_required.iter().map(route).collect();
        Ok(Self { text, manifest, paths, also_required, fields: Vec::new() })
    }

    pub fn manifest(&self) -> &Node {
        &self.manifest
    }

    pub fn schema(&self) -> &Schema {
        &self.paths.root
    }

    /// Whether a typed path leads to a field.
    pub fn knows(&self, path: &str) -> bool {
        Route::typed(path).is_some_and(|path| self.paths.resolve(&path).is_ok())
    }

    /// The form with one more field. An empty value takes the field out.
    pub fn with(&self, path: &str, typed: &str) -> Result<Self> {
        let path = Route::typed(path).ok_or_else(|| {
            Error::input("this is not a path of names").hint("write it as in `rule[0].name`")
        })?;
        let Target { route, schema } = self.paths.resolve(&path)?;
        if FIXED.iter().any(|fixed| Route::dotted(fixed) == route) {
            return Err(Error::input(format!("`{route}` cannot be set as a field"))
                .hint("it comes from NAME and --env"));
        }
        if typed == value::blank(schema) {
            return Err(Error::input(format!("`{typed}` is still to be filled in"))
                .hint(format!("put {} in its place", value::describe(schema))));
        }
        let value = (!typed.is_empty()).then(|| value::read(typed, schema, &route)).transpose()?;
        let field = Field { route, value };
        let text = field.apply(&self.text)?;
        refuse_credentials(&self.text, &text)?;

        let mut form = Self { manifest: first_document(&text)?, text, ..self.clone() };
        // What is missing, and what is wrong further up, may be put right by the next field.
        let is_its = |it: &&Problem| it.route.0.starts_with(&field.route.0) && !is_missing(it);
        form.schema().validate(&form.manifest).iter().find(is_its).map_or(Ok(()), refuse)?;
        refuse_signs(&form.manifest, form.schema(), &Route::default())?;
        form.fields.push(field);
        Ok(form)
    }

    /// The required fields that it lacks. A map or a list stands for what it requires in turn.
    pub fn missing(&self) -> Vec<Needed> {
        let mut routes = Vec::new();
        for Problem { route, fault, .. } in self.schema().validate(&self.manifest) {
            let Fault::Missing { names } = fault else { continue };
            routes.extend(names.iter().flat_map(|name| self.leaves(route.key(name))));
        }
        for route in self.also_required.iter().filter(|it| self.manifest.follow(&it.0).is_none()) {
            routes.retain(|outer| !route.0.starts_with(&outer.0));
            routes.push(route.clone());
        }
        let needed = |route: &Route| Needed {
            path: self.paths.shorten(route),
            schema: self.schema().follow(&route.0).map_or_else(Schema::any, Schema::clone),
        };
        routes.iter().map(needed).collect()
    }

    fn leaves(&self, route: Route) -> Vec<Route> {
        let Some(schema) = self.schema().follow(&route.0) else { return vec![route] };
        let (inner, map) = schema.item().map_or((route.clone(), schema), |it| (route.index(0), it));
        match map.rules.required.as_slice() {
            [] => vec![route],
            names => names.iter().flat_map(|name| self.leaves(inner.key(name))).collect(),
        }
    }

    /// The fields of `forProvider` that can name another resource, and do not. A provider's schema
    /// never requires these, even where the cloud does.
    pub fn open_references(&self) -> Vec<&str> {
        let Some(schema) = self.schema().at(FOR_PROVIDER) else { return Vec::new() };
        let has =
            |name: &str| self.manifest.at(FOR_PROVIDER).is_some_and(|it| it.get(name).is_some());
        let is_open = |name: &&str| {
            let twins = ["Ref", "Refs", "Selector"].map(|ending| format!("{name}{ending}"));
            twins.iter().any(|twin| schema.fields.contains_key(twin))
                && !has(name)
                && !twins.iter().any(|twin| has(twin))
        };
        schema.field_names().filter(is_open).collect()
    }

    /// The fields that were set, if the API server would accept the result.
    pub fn finish(self) -> Result<Vec<Field>> {
        self.schema().validate(&self.manifest).first().map_or(Ok(()), refuse)?;
        Ok(self.fields)
    }
}

fn first_document(text: &str) -> Result<Node> {
    yaml::parse(text).unwrap_or_default().into_iter().next().ok_or_else(|| {
        Error::input("this resource's manifest is no YAML").hint("correct its template")
    })
}

fn is_missing(problem: &Problem) -> bool {
    matches!(problem.fault, Fault::Missing { .. })
}

fn refuse(problem: &Problem) -> Result<()> {
    Err(Error::input(format!("the manifest {}", problem.what())).hint(problem.help()))
}

fn refuse_credentials(before: &str, after: &str) -> Result<()> {
    match credential::introduced(Some(before.as_bytes()), after.as_bytes()).first() {
        None => Ok(()),
        Some(credential) => Err(credential.refusal().hint(
            "keep it in a Secret, and name that in a field such as `passwordSecretRef`; if it is \
             no secret, give `change-me` with --no-commit, and put it into the file yourself",
        )),
    }
}

/// Validation lets text pass that looks like a placeholder. Here nothing will fill it in.
fn refuse_signs(node: &Node, schema: &Schema, route: &Route) -> Result<()> {
    let refusal = |advice: String| {
        Err(Error::input(format!("the manifest has text in `{route}` that is not allowed"))
            .hint(advice))
    };
    let text = node.text().filter(|text| placeholder::in_name(text));
    if let Some(advice) = text.and_then(|text| schema.objection_to(text)) {
        return refusal(advice);
    }
    for entry in node.entries() {
        let key = entry.name();
        if let Some(advice) = schema.rules.key_format.and_then(|format| format.objection(key)) {
            return refusal(advice);
        }
        schema.field(key).map_or(Ok(()), |it| refuse_signs(&entry.value, it, &route.key(key)))?;
    }
    let mut items = node.items().iter().enumerate().zip(schema.item().into_iter().cycle());
    items.try_for_each(|((at, item), schema)| refuse_signs(item, schema, &route.index(at)))
}
