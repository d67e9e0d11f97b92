//! A step's template.

use std::sync::Arc;

use serde_json::Value;

use crate::expand::compose::json::{items, text};
use crate::expand::compose::outcome::{Amender, FaultKind, Reason, Stop};
use crate::expand::compose::place::{Part, Parts};
use crate::expand::compose::state::{ENVIRONMENT, State};
use crate::placeholder;
use crate::yaml::Route;

const SEPARATOR: &str = "\n---\n";
/// The functions with which a template can write fields that it does not name.
const SPLICERS: [&str; 3] = ["toYaml", "toJson", "toRawJson"];

pub(super) struct Source {
    pub text: Arc<str>,
    pub parts: Parts,
}

impl Source {
    pub fn of(input: &Value, at: &Route, state: &State) -> Result<Self, Stop> {
        let whole = |text: &str, at| Self {
            text: text.into(),
            parts: Parts(vec![Part { lines_before: 0, at }]),
        };
        let (inline, at_inline) = (&input["inline"], at.key("inline"));
        match text(&input["source"]) {
            "Environment" => {
                let at = at.key("environment").key("key");
                match state.context[ENVIRONMENT][text(&input["environment"]["key"])].as_str() {
                    Some(template) if !placeholder::has_unknown(template) => {
                        Ok(whole(template, at))
                    }
                    _ => Err(Reason::Required.stop(at)),
                }
            }
            "Inline" if !text(&inline["template"]).is_empty() => {
                Ok(whole(text(&inline["template"]), at_inline.key("template")))
            }
            "Inline" if !items(&inline["templates"]).is_empty() => {
                let texts: Vec<&str> = items(&inline["templates"]).iter().map(text).collect();
                let (mut parts, mut lines_before) = (Vec::new(), 0);
                for (index, text) in texts.iter().enumerate() {
                    parts.push(Part { lines_before, at: at_inline.key("templates").index(index) });
                    lines_before += text.matches('\n').count() + SEPARATOR.matches('\n').count();
                }
                Ok(Self { text: texts.join(SEPARATOR).into(), parts: Parts(parts) })
            }
            _ => {
                let help = "set `source: Inline` and `inline.template`";
                Err(FaultKind::Invalid
                    .at(at.key("source"), "has a step without a template", help)
                    .into())
            }
        }
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.text.contains(word)
    }

    /// What it may add to a resource, with other input.
    pub fn amender(&self) -> Amender {
        if SPLICERS.iter().any(|name| self.mentions(name)) {
            Amender::Any
        } else {
            Amender::Naming(self.text.clone())
        }
    }
}
