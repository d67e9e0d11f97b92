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

    pub fn is_within(&self, section: &str) -> bool {
        self.route.0.first() == Some(&Step::Key(section.to_owned()))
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
        let route =
            Route::typed(key.trim()).ok_or_else(|| malformed("the key is not a path of names"))?;
        let flag = format!("--set {}", key.trim());
        let value = value_yaml(value.trim()).map_err(|error| error.at_flag(&flag))?;
        Ok(Self { route, value, flag })
    }
}

/// A bare value is text, whatever it looks like, unless it is what a flag or a count would be.
/// Those two can stay bare, because a key that wants text still takes them as typed.
fn value_yaml(value: &str) -> Result<Option<String>> {
    let is_count = value.parse::<u64>().is_ok_and(|number| number.to_string() == value);
    if matches!(value, "" | "null" | "~") {
        Ok(None)
    } else if is_count || matches!(value, "true" | "True" | "TRUE" | "false" | "False" | "FALSE") {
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
    use crate::spec::SpecFile;
    use crate::yaml::samples::{for_seeds, garbled, handwritten, read};

    #[test]
    fn a_garbled_setting_is_refused_or_changes_its_key_alone() {
        const SPEC: &str = "{format: 1, name: a, repo: {url: 'git@site:/a'}, argocd: null, \
            clouds: {aws: {services: [s3], region: null}}, environments: {dev: {}, prod: {protect: true}}}";
        const SETTINGS: [&str; 9] = [
            "name=1.10",
            "argocd.ha=true",
            "argocd.expose={kind: traefik, host: 'a.example'}",
            "clouds.aws.services=[s3, rds]",
            "clouds.aws.services[0]=ec2",
            "clouds.aws.auth=secret",
            r"environments.prod.clusterSelector.acme\.example/tier=no",
            "environments.prod=null",
            r#"patches=[{target: {kind: Application}, patch: {a: "x\ny"}}]"#,
        ];
        for_seeds(300, |random| {
            let before = read(SPEC).remove(0);
            let text = handwritten(&before, random);
            let typed = garbled(random.choice(SETTINGS).unwrap(), random);
            let Ok(setting) = String::from_utf8_lossy(&typed).parse::<Setting>() else { return };
            let mut file = SpecFile::new("spec", text.as_bytes()).unwrap();
            if text.contains(" //") {
                // JSON with comments is for Renovate's file alone.
                return;
            }
            let story = format!("{setting:?} on\n{text}");
            if file.set(&setting).is_err() {
                return;
            }
            let after = file.root().expect(&story);
            let wanted = setting.value.as_ref().map(|it| yaml::parse(it).unwrap()[0].to_json());
            if wanted.is_some() || matches!(setting.route.0.last(), Some(Step::Key(_))) {
                assert_eq!(
                    after.follow(&setting.route.0).map(|it| it.to_json()),
                    wanted,
                    "{story}"
                );
            }
            for (key, value) in before.as_object().unwrap() {
                let is_set = setting.route.0[0] == Step::Key(key.clone());
                assert!(is_set || after.to_json()[key] == *value, "{key}: {story}");
            }
            if let Err(error) = file.parse() {
                assert!(error.hint.is_some() && error.place.is_some(), "{error:?}: {story}");
            }
        });
    }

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
