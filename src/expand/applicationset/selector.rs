//! Kubernetes' label selectors, over labels of which some may be unknown.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::parameters::may_have;
use super::{entries, items, text};
use crate::placeholder;

pub type Labels = BTreeMap<String, String>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    No,
    Perhaps,
    Yes,
}

pub struct Selector<'s>(Vec<Requirement<'s>>);

struct Requirement<'s> {
    key: &'s str,
    /// Empty if any value will do.
    values: Vec<&'s str>,
    is_negated: bool,
}

impl<'s> Selector<'s> {
    /// Fails with the reason for which Argo CD refuses it.
    pub fn read(selector: &'s Json) -> Result<Self, String> {
        let labels = entries(&selector["matchLabels"]).map(|(key, value)| {
            Ok(Requirement { key, values: vec![text(value)], is_negated: false })
        });
        let expressions = items(&selector["matchExpressions"]).iter().map(|expression| {
            let values = Vec::from_iter(items(&expression["values"]).iter().map(text));
            let operator = text(&expression["operator"]);
            let is_negated = match (operator, values.is_empty()) {
                ("In", false) | ("Exists", true) => false,
                ("NotIn", false) | ("DoesNotExist", true) => true,
                ("In" | "NotIn", _) => return Err(format!("`{operator}` needs `values`")),
                ("Exists" | "DoesNotExist", _) => {
                    return Err(format!("`{operator}` takes no `values`"));
                }
                _ => return Err(format!("`{operator}` is not In, NotIn, Exists or DoesNotExist")),
            };
            Ok(Requirement { key: text(&expression["key"]), values, is_negated })
        });
        labels.chain(expressions).collect::<Result<_, _>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The work of one [`Self::judge`] for each label.
    pub fn size(&self) -> usize {
        self.0.iter().map(|it| 1 + it.values.len()).sum()
    }

    pub fn judge(&self, labels: &Labels) -> Verdict {
        self.0.iter().map(|requirement| requirement.judge(labels)).min().unwrap_or(Verdict::Yes)
    }

    /// The labels that whatever it matches is sure to have.
    pub fn implied_labels(&self) -> Labels {
        let exact = self.0.iter().filter(|it| !it.is_negated && it.values.len() == 1);
        exact.map(|it| (it.key.to_owned(), it.values[0].to_owned())).collect()
    }

    /// The keys that it needs, with the values that will do.
    pub fn demands(&self) -> impl Iterator<Item = (&'s str, &[&'s str])> {
        self.0.iter().filter(|it| !it.is_negated).map(|it| (it.key, &it.values[..]))
    }
}

impl Requirement<'_> {
    fn judge(&self, labels: &Labels) -> Verdict {
        let is_unknown = |text: &&str| placeholder::has_unknown(text);
        let holds = match labels.get(self.key).map(String::as_str) {
            None if is_unknown(&self.key) || may_have(labels.keys(), self.key).is_some() => None,
            None => Some(false),
            Some(_) if self.values.is_empty() => Some(true),
            Some(value) if is_unknown(&value) || self.values.iter().any(is_unknown) => None,
            Some(value) => Some(self.values.contains(&value)),
        };
        match holds {
            None => Verdict::Perhaps,
            Some(holds) if holds == self.is_negated => Verdict::No,
            Some(_) => Verdict::Yes,
        }
    }
}
