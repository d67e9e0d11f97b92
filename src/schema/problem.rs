//! How a manifest departs from its schema, and how to say so.

use super::shape::ValueType;
use crate::text;
use crate::yaml::{Node, Route, Step};

#[derive(Clone, Debug)]
pub struct Problem<'n> {
    /// What to point at: a wrong scalar, or else the key.
    pub node: &'n Node,
    /// To the field at fault, or to the map that lacks some.
    pub route: Route,
    pub fault: Fault,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// A field that resembles no known one, and so may be newer than the schema.
    Unknown,
    Misspelt {
        meant: String,
    },
    /// A field that belongs at another dotted path.
    Misplaced {
        home: String,
    },
    Missing {
        names: Vec<String>,
    },
    WrongType {
        wanted: ValueType,
        actual: ValueType,
    },
    /// A value that is none of the choices, to which a later release may add.
    NoChoice {
        advice: String,
    },
    /// A value that breaks a bound, a pattern or a format.
    WrongValue {
        advice: String,
    },
    WrongKey {
        advice: String,
    },
    /// An item that an earlier one of its list equals in these fields.
    Repeated {
        fields: Vec<String>,
    },
    /// Fields that do not go together. It has no route.
    Inconsistent {
        what: String,
        advice: String,
    },
}

impl Fault {
    pub fn is_unknown_field(&self) -> bool {
        matches!(self, Self::Unknown | Self::Misspelt { .. } | Self::Misplaced { .. })
    }
}

impl Problem<'_> {
    /// Such as `spec.sources[].helm`.
    pub fn path(&self) -> String {
        path_of(&self.route.0)
    }

    /// The last key on its route.
    pub fn field(&self) -> &str {
        let key = self.route.0.iter().rev().find_map(|step| match step {
            Step::Key(key) => Some(key.as_str()),
            Step::Index(_) => None,
        });
        key.unwrap_or_default()
    }

    /// The rest of a sentence that starts with the object's name.
    pub fn what(&self) -> String {
        let path = self.path();
        match &self.fault {
            Fault::Unknown | Fault::Misspelt { .. } | Fault::Misplaced { .. } => {
                format!("has the unknown field `{path}`")
            }
            Fault::Missing { names } => {
                let quoted = |name: &String| format!("`{}`", path_of(&self.route.key(name).0));
                format!("lacks {}", text::join_and(&names.iter().map(quoted).collect::<Vec<_>>()))
            }
            Fault::WrongType { wanted, actual } => {
                format!("has {} at `{path}`, where {} belongs", actual.noun(), wanted.noun())
            }
            Fault::NoChoice { .. } | Fault::WrongValue { .. } => {
                format!("has a value at `{path}` that is not allowed")
            }
            Fault::Inconsistent { what, .. } => what.clone(),
            Fault::WrongKey { .. } => format!("has a key in `{path}` that is not allowed"),
            Fault::Repeated { fields } if fields.is_empty() => {
                format!("has an item twice in `{path}`")
            }
            Fault::Repeated { fields } => {
                format!("has two items with the same {} in `{path}`", text::join_and(fields))
            }
        }
    }

    pub fn help(&self) -> String {
        match &self.fault {
            Fault::Unknown => "remove it: it has no effect".to_owned(),
            Fault::Misspelt { meant } => format!("did you mean `{meant}`?"),
            Fault::Misplaced { home } if home.is_empty() => "move it to the top level".to_owned(),
            Fault::Misplaced { home } => format!("move it under `{home}`"),
            Fault::Missing { names } => {
                if names.len() == 1 { "add it" } else { "add them" }.to_owned()
            }
            Fault::WrongType { wanted, actual } => retyping_advice(*wanted, *actual, &self.path()),
            Fault::NoChoice { advice }
            | Fault::WrongValue { advice }
            | Fault::WrongKey { advice }
            | Fault::Inconsistent { advice, .. } => advice.clone(),
            Fault::Repeated { .. } => "change or remove one".to_owned(),
        }
    }

    /// As much of it as another variant of the schema does not accept, by that one's problems with
    /// the same manifest. One that stumbles further up has not accepted anything.
    pub fn shared_with(mut self, others: &[Self]) -> Option<Self> {
        let hides = |other: &Self| {
            let stops =
                other.fault.is_unknown_field() || matches!(other.fault, Fault::WrongType { .. });
            stops && self.route.0.starts_with(&other.route.0)
                || matches!(self.fault, Fault::Inconsistent { .. })
        };
        if others.iter().any(hides) {
            return Some(self);
        }
        let mut here = others.iter().filter(|other| other.route == self.route);
        let Fault::Missing { names } = &mut self.fault else {
            return here.any(|other| std::ptr::eq(self.node, other.node)).then(|| self.clone());
        };
        let also_missing = here.find_map(|other| match &other.fault {
            Fault::Missing { names } => Some(names),
            _ => None,
        })?;
        names.retain(|name| also_missing.contains(name));
        (!names.is_empty()).then_some(self)
    }

    /// What is left of it without what the `known` problems of the same manifest say.
    pub fn beyond(mut self, known: &[Self]) -> Option<Self> {
        for other in known.iter().filter(|other| other.route == self.route) {
            match (&mut self.fault, &other.fault) {
                (Fault::Missing { names }, Fault::Missing { names: known }) => {
                    names.retain(|name| !known.contains(name));
                }
                _ if std::ptr::eq(self.node, other.node) => return None,
                _ => {}
            }
        }
        (self.fault != Fault::Missing { names: Vec::new() }).then_some(self)
    }
}

/// A field that is only in the wrong place is not missing as well, and nor are the maps around it.
pub(super) fn excuse_misplaced(problems: &mut Vec<Problem>) {
    let right_place = |problem: &Problem| match &problem.fault {
        Fault::Misplaced { home } if home.is_empty() => Some(format!("{}.", problem.field())),
        Fault::Misplaced { home } => Some(format!("{home}.{}.", problem.field())),
        _ => None,
    };
    let places: Vec<String> = problems.iter().filter_map(right_place).collect();
    problems.retain_mut(|Problem { route, fault, .. }| {
        let Fault::Missing { names } = fault else { return true };
        names.retain(|name| {
            let path = path_of(&route.key(name).0) + ".";
            !places.iter().any(|place| place.starts_with(&path))
        });
        !names.is_empty()
    });
}

fn path_of(steps: &[Step]) -> String {
    let path: String = steps
        .iter()
        .map(|step| match step {
            Step::Key(key) => format!(".{key}"),
            Step::Index(_) => "[]".to_owned(),
        })
        .collect();
    path.strip_prefix('.').unwrap_or(&path).to_owned()
}

fn retyping_advice(wanted: ValueType, actual: ValueType, path: &str) -> String {
    use ValueType::{Boolean, Integer, IntegerOrText, List, Map, Number, Text};
    match (wanted, actual) {
        (List, Map) if path.ends_with("spec.sources") => {
            "write `source` for one source, or start each with `- `".to_owned()
        }
        (Map, List) if path.ends_with("spec.source") => "write `sources` for a list".to_owned(),
        (List, _) => "start each item with `- `".to_owned(),
        (Text | IntegerOrText, Boolean | Integer | Number) => "put it in quotes".to_owned(),
        (Text, _) => "write `|` after the key, so that what follows is text".to_owned(),
        (Map, List) => "write `key: value` lines below it, without `- `".to_owned(),
        (Map, _) => "write `key: value` lines below it".to_owned(),
        _ => format!("write {}, without quotes", wanted.noun()),
    }
}
