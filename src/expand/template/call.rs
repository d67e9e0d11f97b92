//! One call of a function, and its arguments by the types that Go demands.

use super::error::{Error, Result};
use super::run::Run;
use super::value::{Dict, Value};

pub struct Call<'c> {
    pub(super) name: &'c str,
    pub(super) arguments: &'c [Value],
    pub(super) run: &'c Run<'c>,
}

impl<'c> Call<'c> {
    pub fn len(&self) -> usize {
        self.arguments.len()
    }

    /// An argument, to pass on or to look into. To read all of it, use [`Self::json`].
    pub fn value(&self, index: usize) -> Result<&'c Value> {
        self.arguments.get(index).ok_or_else(|| self.fail("needs more arguments"))
    }

    pub fn json(&self, index: usize) -> Result<serde_json::Value> {
        let value = self.value(index)?;
        self.run.meter.weigh(std::slice::from_ref(value))?;
        Ok(value.to_json())
    }

    pub fn text(&self, index: usize) -> Result<&'c str> {
        self.value(index)?.text().ok_or_else(|| self.mismatch(index, "text"))
    }

    pub fn int(&self, index: usize) -> Result<i64> {
        match self.value(index)? {
            Value::Int(number) => Ok(*number),
            _ => Err(self.mismatch(index, "an integer")),
        }
    }

    pub fn bool(&self, index: usize) -> Result<bool> {
        match self.value(index)? {
            Value::Bool(truth) => Ok(*truth),
            _ => Err(self.mismatch(index, "a boolean")),
        }
    }

    pub fn list(&self, index: usize) -> Result<&'c [Value]> {
        match self.value(index)? {
            Value::List(items) => Ok(items),
            _ => Err(self.mismatch(index, "a list")),
        }
    }

    /// An absent value passes for an empty dict.
    pub fn dict(&self, index: usize) -> Result<Dict> {
        match self.value(index)? {
            Value::Dict(dict) if dict.is_of_strings => {
                Err(self.fail("cannot take a map of strings: use `index`"))
            }
            Value::Dict(dict) => Ok(dict.clone()),
            Value::Nil => Ok(Dict::default()),
            _ => Err(self.mismatch(index, "a map")),
        }
    }

    /// Renders a template that the running one defines, as `include` does.
    pub fn template(&self, name: &str, dot: &Value) -> Result<String> {
        Ok(self.run.named(name, dot.clone())?.text)
    }

    /// An error that reads on from the function's name.
    pub fn fail(&self, predicate: impl std::fmt::Display) -> Error {
        Error::failed(format!("`{}` {predicate}", self.name))
    }

    pub(super) fn mismatch(&self, index: usize, wanted: &str) -> Error {
        let given = self.arguments.get(index).unwrap_or(&Value::Nil);
        let unknown = given.unknown_name().and_then(|_| given.is_true().err());
        unknown
            .unwrap_or_else(|| self.fail(format!("needs {wanted}, and is given {}", given.noun())))
    }

    /// For a function, or a case of one, that is not built in.
    pub(super) fn lacking(&self) -> Error {
        Error::unseen(format!("planewright cannot work out this `{}`", self.name))
    }

    /// Fails early if there is no room for `count` pieces of `bytes` each.
    pub(super) fn expect(&self, count: usize, bytes: usize) -> Result<()> {
        self.run.meter.expect(count.saturating_mul(bytes))
    }

    pub(super) fn will_change(&self, dict: &Dict) -> Result<()> {
        self.run.changed.borrow_mut().push(dict.clone());
        self.run.meter.made(2 * size_of::<Value>())
    }

    /// Counts a new value, but not the older ones in it.
    pub(super) fn made(&self, value: Value) -> Result<Value> {
        self.run.meter.made(match &value {
            Value::Text(text) => text.len(),
            Value::List(items) => size_of_val(&**items),
            Value::Dict(dict) => dict.entries().len() * 2 * size_of::<Value>(),
            _ => 0,
        })?;
        Ok(value)
    }

    /// Counts a value that is new in all its parts.
    pub(super) fn made_anew(&self, value: Value) -> Result<Value> {
        self.run.meter.made(self.run.meter.weigh(std::slice::from_ref(&value))?.bytes)?;
        Ok(value)
    }
}
