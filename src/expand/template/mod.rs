//! Go's `text/template`, with the functions of sprig.
//!
//! The crate `gotmpl` parses, and formats for `printf`. The syntax tree is run here, since templates
//! change dicts in place, a finding needs the place of a failure, and a template has to stop early
//! if it is too costly.
//!
//! Text from [`crate::placeholder::unknown`] stands for a value that the repository does not show. Its fields
//! and whatever is computed from it are unknown too, and a branch on it is [`ErrorKind::Unseen`].
//! A dict with an unknown key may have any further key.

mod call;
mod error;
mod functions;
mod meter;
mod run;
mod syntax;
#[cfg(test)]
mod tests;
mod value;

use std::cell::Cell;
use std::collections::HashMap;

pub use call::Call;
pub use error::{Error, ErrorKind, Result};
pub use gotmpl::MissingKey;
pub use run::Rendered;
use syntax::Syntax;
pub use value::{Dict, Value, with_floats};

type Function<'f> = Box<dyn Fn(&Call) -> Result<Value> + 'f>;

/// The options and further functions of one program that runs templates.
pub struct Engine<'f> {
    missing_key: MissingKey,
    left: String,
    right: String,
    functions: HashMap<&'static str, Function<'f>>,
    steps: Cell<usize>,
}

impl Default for Engine<'_> {
    fn default() -> Self {
        Self {
            missing_key: MissingKey::default(),
            left: "{{".into(),
            right: "}}".into(),
            functions: HashMap::new(),
            steps: Cell::new(0),
        }
    }
}

impl<'f> Engine<'f> {
    /// Applies an option such as `missingkey=error`. Go has no others.
    pub fn option(mut self, option: &str) -> Result<Self> {
        let choice = option.strip_prefix("missingkey=").and_then(|choice| choice.parse().ok());
        let unrecognised = || Error::failed(format!("Go's templates have no option `{option}`"));
        self.missing_key = choice.ok_or_else(unrecognised)?;
        Ok(self)
    }

    pub fn missing_key(self, missing_key: MissingKey) -> Self {
        Self { missing_key, ..self }
    }

    /// An empty delimiter is the usual one.
    pub fn delimiters(self, left: &str, right: &str) -> Self {
        let or = |given: &str, usual| if given.is_empty() { usual } else { given.to_owned() };
        Self { left: or(left, self.left), right: or(right, self.right), ..self }
    }

    /// Adds a function, or replaces one of sprig's. Unknown arguments are passed as they are.
    pub fn function(
        mut self,
        name: &'static str,
        function: impl Fn(&Call) -> Result<Value> + 'f,
    ) -> Self {
        self.functions.insert(name, Box::new(function));
        self
    }

    pub fn parse(&self, text: &str) -> Result<Template<'_>> {
        let changes_dicts = Cell::new(false);
        let is_defined = |name: &str| {
            changes_dicts.update(|so_far| so_far || functions::changes_dicts(name));
            self.functions.contains_key(name) || functions::exists(name)
        };
        let syntax = Syntax::parse(text, &self.left, &self.right, &is_defined)?;
        Ok(Template { engine: self, syntax, changes_dicts: changes_dicts.get() })
    }

    /// The steps of all its renders so far, for a caller that bounds their sum.
    pub fn steps(&self) -> usize {
        self.steps.get()
    }
}

pub struct Template<'e> {
    engine: &'e Engine<'e>,
    syntax: Syntax,
    changes_dicts: bool,
}

impl Template<'_> {
    /// If it does not, one [`Value`] can serve many renders.
    pub fn changes_dicts(&self) -> bool {
        self.changes_dicts
    }

    /// Takes a `&serde_json::Value`. A [`Value`] loses the dicts that the template has changed.
    pub fn render(&self, data: impl Into<Value>) -> Result<Rendered> {
        run::render(self.engine, &self.syntax, data.into())
    }
}
