//! One answer, as `--set KEY=VALUE` gives it.

use std::str::FromStr;

use serde::Serialize;

use crate::error::{Error, Result};
use crate::yaml::{self, Route, Step};

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub route: Route,
    /// YAML, or `None` to remove the key.
    pub value: Option<String>,
    /// What to blame when the value turns out wrong.
    pub flag: String,
}

impl Setting {
    /// Sets the dotted `path` to data, on behalf of a flag.
    pub fn new(path: &str, value: impl Serialize, flag: &str) -> Self {
        let value = serde_json::to_value(value).unwrap_or_default();
        let value = (!value.is_null()).then(|| super::canonical::value_text(&value));
        Self { route: Route::dotted(path), value, flag: flag.to_owned() }
    }

    /// The key as errors spell it: `patches.0.target`.
    pub(super) fn path(&self) -> String {
        self.route.to_string().replace('[', ".").replace(']', "")
    }
}

impl FromStr for Setting {
    type Err = Error;

    fn from_str(argument: &str) -> Result<Self> {
        let malformed = |why: &str| {
            Error::input(why)
                .at_flag("--set")
                .hint("write it as in --set clouds.aws.region=eu-west-1")
        };
        let (key, value) =
            argument.split_once('=').ok_or_else(|| malformed("a setting needs `=`"))?;
        let route = route(key.trim()).ok_or_else(|| malformed("the key is not a path of names"))?;
        let flag = format!("--set {}", key.trim());
        let value = value_yaml(value.trim()).map_err(|error| error.at_flag(&flag))?;
        Ok(Self { route, value, flag })
    }
}

/// `a.b[0].c`, in which `\.` is a dot within a name.
fn route(key: &str) -> Option<Route> {
    let mut steps = Vec::new();
    for part in key.replace(r"\.", "\0").split('.') {
        let mut pieces = part.split('[');
        let name =
            pieces.next().filter(|name| !name.is_empty() && !name.contains([']', '\n', '\r']))?;
        steps.push(Step::Key(name.replace('\0', ".")));
        for index in pieces {
            steps.push(Step::Index(index.strip_suffix(']')?.parse().ok()?));
        }
    }
    Some(Route(steps))
}

/// A bare value is text, whatever it looks like, unless it is what a flag or a count would be.
/// Those two can stay bare, because a key that wants text still takes them as typed.
fn value_yaml(value: &str) -> Result<Option<String>> {
    let is_count = value.parse::<u64>().is_ok_and(|number| number.to_string() == value);
    if matches!(value, "" | "null" | "~") {
        Ok(None)
    } else if is_count || matches!(value, "true" | "false") {
        Ok(Some(value.to_owned()))
    } else if !value.starts_with(['[', '{', '"', '\'']) {
        Ok(Some(yaml::quote(value)))
    } else {
        let invalid = |why: &str| {
            Error::input(format!("the value is not YAML: {why}")).hint(
                "write a list as '[a, b]' and a map as '{key: value}', in quotes for the shell",
            )
        };
        match yaml::parse(value).map_err(|error| invalid(&error.message))?.as_slice() {
            [node] if node.duplicate_key().is_none() => Ok(Some(value.to_owned())),
            [_] => Err(invalid("it repeats a key")),
            _ => Err(invalid("it has several documents")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_take_indices_and_escaped_dots() {
        let setting: Setting = r"a.b[1].acme\.example/tier=x=y".parse().unwrap();
        assert_eq!(setting.route, Route::dotted("a.b").index(1).key("acme.example/tier"));
        assert_eq!(setting.value.as_deref(), Some("x=y"));
        for malformed in ["a", "=1", "a..b=1", "a[x]=1", "a[0=1", "a=[1"] {
            assert!(malformed.parse::<Setting>().is_err(), "{malformed}");
        }
    }

    #[test]
    fn text_stays_text() {
        for (typed, yaml) in
            [("1.10", "\"1.10\""), ("no", "\"no\""), ("#1", "\"#1\""), ("3", "3"), ("[a]", "[a]")]
        {
            assert_eq!(value_yaml(typed).unwrap().as_deref(), Some(yaml));
        }
    }
}
