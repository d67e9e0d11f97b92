//! The values that a generator gives one Application, and filling them into its template.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::BTreeMap;

use super::budget::{Budget, Limit};
use crate::tree;
use crate::yaml::Node;

/// What a map takes for an entry, besides the bytes of its name and value.
const ENTRY_BYTES: usize = 96;
/// What a map takes as soon as it has an entry.
const MAP_BYTES: usize = 512;

/// The values for one generated Application, by their dotted names.
#[derive(Debug)]
pub(super) struct Parameters<'b> {
    values: BTreeMap<String, String>,
    /// Whether the Application comes from the template alone.
    pub has_final_fields: bool,
    /// Whether it is sure to be generated.
    pub is_sure_to_exist: bool,
    budget: &'b Budget,
    /// Whether the budget has kept something from being filled in.
    is_cut_short: Cell<bool>,
}

impl<'b> Parameters<'b> {
    pub fn empty(budget: &'b Budget) -> Self {
        let (values, is_cut_short) = Default::default();
        Self { values, has_final_fields: true, is_sure_to_exist: true, budget, is_cut_short }
    }

    /// The same without its values.
    pub fn unknown(&self) -> Self {
        let has_final_fields = self.has_final_fields;
        Self { has_final_fields, is_sure_to_exist: false, ..Self::empty(self.budget) }
    }

    pub fn try_clone(&self) -> Result<Self, Limit> {
        let entries =
            self.values.iter().map(|(name, value)| name.len() + value.len() + ENTRY_BYTES);
        self.budget.spend(Limit::Bytes, MAP_BYTES + entries.sum::<usize>())?;
        Ok(Self { values: self.values.clone(), is_cut_short: self.is_cut_short.clone(), ..*self })
    }

    /// Fails if [`Self::fill`] has had to leave a template as it was.
    pub fn check_filled(&self) -> Result<(), Limit> {
        if self.is_cut_short.get() { Err(Limit::Bytes) } else { Ok(()) }
    }

    /// Fills in each `{{name}}`, `{{ .name }}` and `{{ index .name 0 }}`. Logic stays as it is.
    pub fn fill<'t>(&self, template: &'t str) -> Cow<'t, str> {
        if self.values.is_empty() || !template.contains("{{") {
            return template.into();
        }
        let mut pieces = Vec::new();
        let mut rest = template;
        while let Some((before, after)) = rest.split_once("{{")
            && let Some((expression, tail)) = after.split_once("}}")
        {
            match self.evaluate(expression) {
                Some(value) => pieces.extend([before, value]),
                None => pieces.push(&rest[..rest.len() - tail.len()]),
            }
            rest = tail;
        }
        pieces.push(rest);
        let length: usize = pieces.iter().map(|piece| piece.len()).sum();
        if self.budget.spend(Limit::Bytes, length.max(template.len())).is_err() {
            self.is_cut_short.set(true);
            return template.into();
        }
        pieces.concat().into()
    }

    fn evaluate(&self, expression: &str) -> Option<&String> {
        match expression.split_whitespace().collect::<Vec<_>>()[..] {
            [name] => self.values.get(name.trim_start_matches('.')),
            ["index", name, key] => {
                let (name, key) = (name.trim_start_matches('.'), key.trim_matches('"'));
                self.values.get(&format!("{name}.{key}"))
            }
            _ => None,
        }
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), Limit> {
        self.budget.spend(Limit::Bytes, name.len() + value.len() + ENTRY_BYTES)?;
        self.values.insert(name.to_owned(), value.to_owned());
        Ok(())
    }

    /// Adds every scalar within `node`, under `name` and the keys that lead to it.
    pub fn add(&mut self, name: &str, node: &Node) -> Result<(), Limit> {
        self.budget.spend(Limit::Steps, 1 + name.len())?;
        let dot = if name.is_empty() { "" } else { "." };
        for entry in node.entries() {
            self.add(&format!("{name}{dot}{}", entry.name()), &entry.value)?;
        }
        for (index, item) in node.items().iter().enumerate() {
            self.add(&format!("{name}{dot}{index}"), item)?;
        }
        if let Some(text) = node.text() {
            self.set(name, &self.fill(text))?;
        }
        self.check_filled()
    }

    /// Adds a Git generator's `path` parameters, in the spellings of both template languages.
    pub fn add_folder(&mut self, name: &str, folder: &str) -> Result<(), Limit> {
        let basename = tree::file_name(folder);
        self.set(name, folder)?;
        self.set(&format!("{name}.path"), folder)?;
        self.set(&format!("{name}.basename"), basename)?;
        self.set(&format!("{name}.basenameNormalized"), &normalized(basename))?;
        for (index, segment) in folder.split('/').enumerate() {
            self.set(&format!("{name}[{index}]"), segment)?;
            self.set(&format!("{name}.segments.{index}"), segment)?;
        }
        Ok(())
    }

    /// Adds what a Git generator of files has besides.
    pub fn add_file_name(&mut self, name: &str, file_name: &str) -> Result<(), Limit> {
        self.set(&format!("{name}.filename"), file_name)?;
        self.set(&format!("{name}.filenameNormalized"), &normalized(file_name))
    }
}

fn normalized(name: &str) -> String {
    let name = name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-");
    name.trim_matches(['-', '.']).to_owned()
}
