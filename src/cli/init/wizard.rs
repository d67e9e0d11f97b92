//! Asks for keys of the spec. Each answer becomes a flag, so the wizard can do nothing that flags cannot.

use serde::Serialize;

use super::answers::Answers;
use crate::catalog::authentication::{Methods, Questions};
use crate::cli::ask::Asker;
use crate::cli::write::WriteArgs;
use crate::error::Result;
use crate::spec::{SpecFile, spelling};
use crate::yaml;

pub struct Wizard<'a> {
    pub asker: &'a Asker,
    pub answers: &'a mut Answers,
    pub write: &'a mut WriteArgs,
}

impl Wizard<'_> {
    /// The spec that the answers so far amount to.
    pub fn so_far(&self) -> Result<SpecFile> {
        let mut spec = SpecFile::blank();
        self.answers.apply(&mut spec, self.write).map(|()| spec)
    }

    pub fn has(&self, key: &str) -> Result<bool> {
        Ok(self.so_far()?.has(key))
    }

    pub fn value(&self, key: &str) -> Result<Option<String>> {
        Ok(self.so_far()?.root()?.text_at(key).map(str::to_owned))
    }

    pub fn set(&mut self, key: &str, value: &str) {
        self.write.set.push(format!("{key}={value}"));
    }

    /// Asks for a key that no flag has answered.
    pub fn text(&mut self, key: &str, question: &str) -> Result<()> {
        self.text_or(key, question, None)
    }

    /// The same with a default, which needs no flag.
    pub fn text_or(&mut self, key: &str, question: &str, default: Option<&str>) -> Result<()> {
        if !self.has(key)? {
            let answer = self.asker.spec_value(key, question, default)?;
            if Some(&*answer) != default {
                self.set(key, &yaml::quote(&answer));
            }
        }
        Ok(())
    }

    /// Asks for a key that is `true` or `false`. `default` is what its absence means.
    pub fn switch(&mut self, key: &str, question: &str, default: bool) -> Result<()> {
        if !self.has(key)? && self.asker.confirm(question, default)? != default {
            self.set(key, &(!default).to_string());
        }
        Ok(())
    }

    /// Asks for one of `choices`. The first on offer is `absent`, which leaves the key out.
    pub fn choice<T: Serialize + Copy>(
        &mut self,
        key: &str,
        question: &str,
        absent: &str,
        choices: &[T],
    ) -> Result<Option<T>> {
        if self.value(key)?.is_none() {
            let mut names = vec![absent.to_owned()];
            names.extend(choices.iter().map(spelling).filter(|name| name != absent));
            let answer = self.asker.choose(question, &names)?;
            if answer != absent {
                self.set(key, answer);
            }
        }
        let answer = self.value(key)?.unwrap_or(absent.to_owned());
        Ok(choices.iter().copied().find(|choice| spelling(choice) == answer))
    }

    /// Asks for a section's `auth`, if there is a choice, and for the keys that the answer needs.
    pub fn auth(&mut self, section: &str, question: &str, methods: &Methods) -> Result<()> {
        let names: Vec<&String> = methods.keys().collect();
        let [default, _, ..] = names[..] else { return Ok(()) };
        let chosen = self.choice(&format!("{section}.auth"), question, default, &names)?;
        chosen.map_or(Ok(()), |name| self.texts(section, &methods[name].needs))
    }

    pub fn texts(&mut self, section: &str, questions: &Questions) -> Result<()> {
        let mut all = questions.iter();
        all.try_for_each(|(key, question)| self.text(&format!("{section}.{key}"), question))
    }
}
