//! One folder of a catalog: a `component.yaml`, and the templates beside it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::kinds::ComponentKind;
use super::parameters::{Arguments, Parameter, Parameters};
use crate::error::{Error, Location, Result};
use crate::names::Label;
use crate::tree::{self, Tree};
use crate::yaml::{self, Entry, Node, edit};
use crate::{credential, text};

pub const DESCRIPTOR: &str = "component.yaml";
pub const TEMPLATE_SUFFIX: &str = ".j2";

pub struct Component<K> {
    pub name: Label,
    /// Its folder in the repository, or for a built-in one in `templates/`.
    pub folder: String,
    pub is_built_in: bool,
    pub about: About,
    pub facts: K,
    /// The text of each template, by its path in the folder.
    pub templates: BTreeMap<String, String>,
    descriptor: Descriptor,
}

/// The keys that every kind of component has.
#[serde_with::skip_serializing_none]
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct About {
    pub description: String,
    /// What whoever adds it has to know.
    pub notice: Option<String>,
    #[serde(default)]
    pub parameters: Parameters,
}

/// The `component.yaml` as it was read, for errors to point into.
struct Descriptor {
    path: String,
    text: String,
    root: Node,
}

impl Descriptor {
    /// Reads the top-level keys that `is_wanted` picks.
    fn read<T: serde::de::DeserializeOwned>(&self, is_wanted: impl Fn(&str) -> bool) -> Result<T> {
        let mut wanted = self.root.clone();
        if let yaml::Value::Map(entries) = &mut wanted.value {
            entries.retain(|entry: &Entry| is_wanted(entry.name()));
        }
        yaml::deserialize(&wanted).map_err(|mismatch| mismatch.in_file(&self.path, &self.text))
    }
}

impl<K: ComponentKind> Component<K> {
    pub(super) fn load(folder: &str, files: &Tree, is_built_in: bool) -> Result<Self> {
        let path = tree::join(folder, DESCRIPTOR);
        let content = files.get(&path).ok_or_else(|| {
            Error::input(format!("{folder} has no {DESCRIPTOR}"))
                .hint("write one, or move the folder out of the catalog")
        })?;
        let text = text::decode(&path, content)?.into_owned();
        let descriptor = Descriptor { root: yaml::parse_document(&path, &text)?, path, text };
        let name = tree::file_name(folder).parse().map_err(|error: Error| Error {
            message: format!("{folder} cannot be a component: {error}"),
            ..error
        })?;
        // A misspelt key goes with the keys that it is near, so that its error can suggest them.
        let is_about = |key: &str| {
            ["description", "notice", "parameters"].iter().any(|it| text::is_within(2, key, it))
        };
        let component = Self {
            name,
            folder: folder.to_owned(),
            is_built_in,
            about: descriptor.read(is_about)?,
            facts: descriptor.read(|key| !is_about(key))?,
            templates: templates_in(folder, files)?,
            descriptor,
        };
        component.validate().map(|()| component)
    }

    fn validate(&self) -> Result<()> {
        if let Some(file) = K::REQUIRED_FILES.iter().find(|file| !self.has_template_for(file)) {
            let error = Error::input(format!("{self} has no {file}{TEMPLATE_SUFFIX}"));
            return Err(self.blame("", error.hint(format!("write it in {}", self.folder))));
        }
        for (name, parameter) in &self.about.parameters {
            let blame = |key: &str, error| self.blame(&format!("parameters.{name}{key}"), error);
            if K::RESERVED_KEYS.contains(&&**name) {
                let error = Error::input(format!("the spec has its own use for `{name}`"));
                return Err(blame("", error.hint("give the parameter another name")));
            }
            parameter.regex().map_err(|error| blame(".pattern", error))?;
            parameter.for_template(None).map_err(|error| blame(".default", error))?;
        }
        Ok(())
    }

    /// Points an error at a key of the `component.yaml`, or at its start if it lacks that key.
    pub fn blame(&self, key: &str, error: Error) -> Error {
        let Descriptor { path, text, root } = &self.descriptor;
        let span = root.at(key).map(|node| node.span.clone()).unwrap_or_default();
        error.at(Location::new(path, text, span))
    }

    pub fn has_template_for(&self, file: &str) -> bool {
        self.templates.contains_key(&format!("{file}{TEMPLATE_SUFFIX}"))
    }

    pub fn parameter(&self, name: &str) -> Result<&Parameter> {
        let parameters = &self.about.parameters;
        parameters.get(name).ok_or_else(|| {
            let hint = match text::nearest(name, parameters.keys().map(|known| &**known)) {
                Some(near) if !credential::is_secret_name(name) => {
                    format!("did you mean `{near}`?")
                }
                _ => format!(
                    "leave it out: `planewright catalog {}` lists its parameters",
                    self.name
                ),
            };
            Error::input(format!("{self} has no parameter `{name}`")).hint(hint)
        })
    }

    /// What its templates get for each parameter. The spec has the `arguments` at `key`.
    pub fn values(&self, arguments: &Arguments, key: &str) -> Result<Arguments> {
        let at = |name: &str, error: Error| error.at_key(format!("{key}.{name}"));
        for name in arguments.keys() {
            self.parameter(name).map_err(|error| at(name, error))?;
        }
        let mut values = Arguments::new();
        for (name, parameter) in &self.about.parameters {
            let given = arguments.get(&**name).filter(|value| !value.is_null());
            let value = parameter.for_template(given).map_err(|error| at(name, error))?;
            if value.is_null() && parameter.required {
                return Err(Error::input(format!("{self} needs `{name}`"))
                    .at_key(key)
                    .hint(format!("add it to the spec, or pass --set {key}.{name}=…")));
            }
            values.insert(name.to_string(), value);
        }
        Ok(values)
    }
}

impl<K: ComponentKind> std::fmt::Display for Component<K> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the {} `{}`", K::NOUN, self.name)
    }
}

/// The text of each template under `folder`, by its path there.
pub fn templates_in(folder: &str, files: &Tree) -> Result<BTreeMap<String, String>> {
    let templates = tree::under(files, folder).filter(|(path, _)| path.ends_with(TEMPLATE_SUFFIX));
    let read = |(path, content): (&str, &tree::Bytes)| {
        Ok((path[folder.len() + 1..].to_owned(), edit::normalize(&text::decode(path, content)?)))
    };
    templates.map(read).collect()
}
