//! Counts what one render takes.

use std::cell::Cell;

use super::error::{Error, ErrorKind, Result};
use super::value::Value;
use crate::placeholder;

const MAX_STEPS: usize = 5_000_000;
const MAX_BYTES: usize = 32 << 20;
/// Of values, and of actions within actions.
const MAX_DEPTH: usize = 128;
/// Reading this much text counts as one step.
const BYTES_PER_STEP: usize = 64;

#[derive(Default)]
pub struct Meter {
    steps: Cell<usize>,
    bytes: Cell<usize>,
    depth: Cell<usize>,
}

/// What a look at all of a value has shown.
#[derive(Default)]
pub struct Weight {
    /// About its length as text.
    pub bytes: usize,
    pub has_unknown: bool,
}

fn too_large(what: String) -> Error {
    Error::new(ErrorKind::TooLarge, format!("the template {what}"))
}

impl Meter {
    pub fn steps(&self) -> usize {
        self.steps.get()
    }

    pub fn step(&self, count: usize) -> Result<()> {
        self.steps.update(|steps| steps.saturating_add(count));
        if self.steps() > MAX_STEPS {
            return Err(too_large(format!("takes more steps than the limit of {MAX_STEPS}")));
        }
        Ok(())
    }

    pub fn read(&self, bytes: usize) -> Result<()> {
        self.step(1 + bytes / BYTES_PER_STEP)
    }

    /// Fails if there is no room to make this many bytes.
    pub fn expect(&self, bytes: usize) -> Result<()> {
        if self.bytes.get().saturating_add(bytes) > MAX_BYTES {
            return Err(too_large(format!("makes more than the limit of {} MiB", MAX_BYTES >> 20)));
        }
        Ok(())
    }

    pub fn made(&self, bytes: usize) -> Result<()> {
        self.expect(bytes)?;
        self.bytes.update(|made| made + bytes);
        self.read(bytes)
    }

    pub fn nested<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.depth.get() >= MAX_DEPTH {
            return Err(too_large(format!("nests deeper than the limit of {MAX_DEPTH} levels")));
        }
        self.depth.update(|depth| depth + 1);
        let outcome = work();
        self.depth.update(|depth| depth - 1);
        outcome
    }

    /// Values share their parts, so a few steps can make one that is vast or contains itself.
    /// Whatever reads all of a value weighs it first.
    pub fn weigh(&self, values: &[Value]) -> Result<Weight> {
        let mut weight = Weight::default();
        values.iter().try_for_each(|value| self.add(value, &mut weight))?;
        self.expect(weight.bytes)?;
        Ok(weight)
    }

    fn add(&self, value: &Value, weight: &mut Weight) -> Result<()> {
        weight.bytes += size_of::<Value>();
        self.step(1)?;
        match value {
            Value::Text(text) => self.add_text(text, weight),
            Value::List(items) => {
                self.nested(|| items.iter().try_for_each(|it| self.add(it, weight)))
            }
            Value::Dict(dict) => self.nested(|| {
                dict.entries().iter().try_for_each(|(key, value)| {
                    self.add_text(key, weight)?;
                    self.add(value, weight)
                })
            }),
            _ => Ok(()),
        }
    }

    fn add_text(&self, text: &str, weight: &mut Weight) -> Result<()> {
        weight.bytes += text.len();
        weight.has_unknown |= placeholder::has_unknown(text);
        self.step(text.len() / BYTES_PER_STEP)
    }
}
