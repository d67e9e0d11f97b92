//! Choosing a component and giving it arguments, by flags or by questions.

use super::Draft;
use crate::catalog::kinds::ComponentKind;
use crate::catalog::{Component, Components, Parameter, ParameterType};
use crate::cli::ask::{self, Asker};
use crate::error::{Error, Result};
use crate::names::ModuleSource;

#[derive(Default, clap::Args)]
pub struct ParamArgs {
    /// A parameter's value; `planewright catalog NAME` lists a component's parameters
    #[arg(long = "param", value_name = "NAME=VALUE")]
    params: Vec<String>,
}

/// A flag of its own for one parameter, such as `--cidr`.
pub struct Shorthand {
    pub flag: &'static str,
    pub parameter: &'static str,
    pub value: Option<String>,
}

pub struct Argument {
    pub name: String,
    pub value: serde_json::Value,
    /// What to blame if the value turns out wrong.
    pub flag: String,
}

pub fn choose<'c, K: ComponentKind>(
    components: &'c Components<K>,
    given: Option<String>,
    flag: &str,
    asker: Option<&Asker>,
) -> Result<&'c Component<K>> {
    let name = ask::given_or(given, flag, asker, |asker| {
        let lines = components.iter().map(|it| format!("{:<22} {}", it.name, it.about.description));
        let chosen = asker.choose(&format!("Which {}?", K::NOUN), &Vec::from_iter(lines))?.clone();
        Ok(chosen.split(' ').next().unwrap_or_default().to_owned())
    })?;
    components.get(&name.to_lowercase()).map_err(|error| error.at_flag(flag))
}

impl ParamArgs {
    pub fn is_empty(&self) -> bool {
        self.params.is_empty()
    }

    /// The arguments given, and an answer for each required parameter that is not `is_known`.
    pub fn gather<K: ComponentKind>(
        self,
        component: &Component<K>,
        shorthands: &[Shorthand],
        asker: Option<&Asker>,
        is_known: impl Fn(&str) -> bool,
    ) -> Result<Vec<Argument>> {
        let argument = |name: &str, text: &str, flag: String| {
            let value = component.parameter(name).and_then(|parameter| read(parameter, text));
            let value = value.map_err(|error| error.at_flag(&flag))?;
            Ok::<_, Error>(Argument { name: name.to_owned(), value, flag })
        };
        let mut arguments = Vec::new();
        for Shorthand { flag, parameter, value } in shorthands {
            let given = value.as_ref().map(|text| argument(parameter, text, (*flag).to_owned()));
            arguments.extend(given.transpose()?);
        }
        for pair in &self.params {
            let (name, text) = pair.split_once('=').ok_or_else(|| {
                let error = Error::input("a parameter needs `=`");
                error.at_flag("--param").hint("write it as NAME=VALUE")
            })?;
            arguments.push(argument(name.trim(), text.trim(), format!("--param {name}"))?);
        }
        for (name, parameter) in &component.about.parameters {
            let is_given = arguments.iter().any(|given| given.name == **name) || is_known(name);
            if parameter.required && parameter.default.is_none() && !is_given {
                let shorthand = shorthands.iter().find(|it| it.parameter == &**name);
                let flag = shorthand.map_or(format!("--param {name}"), |it| it.flag.to_owned());
                let check = |text: &str| read(parameter, text).map(drop);
                let asker = asker.ok_or_else(|| ask::missing(&flag))?;
                let text = asker.checked(&parameter.description, None, check)?;
                arguments.push(argument(name, &text, flag)?);
            }
        }
        Ok(arguments)
    }
}

/// A module that cannot be fetched is refused as it is typed. A spec that has one only gets a warning.
fn read(parameter: &Parameter, text: &str) -> Result<serde_json::Value> {
    if parameter.kind == ParameterType::TerraformModule {
        text.parse::<ModuleSource>()?.check_fetchable()?;
    }
    parameter.read(&text.into())
}

impl Draft<'_> {
    /// Writes a component's arguments into the spec, under `key`.
    pub(super) fn set_arguments<K: ComponentKind>(
        &mut self,
        key: &str,
        component: &Component<K>,
        params: ParamArgs,
        shorthands: &[Shorthand],
    ) -> Result<()> {
        let is_known = |name: &str| self.will_have(&format!("{key}.{name}"));
        let arguments = params.gather(component, shorthands, self.asker, is_known)?;
        for Argument { name, value, flag } in arguments {
            self.set(&format!("{key}.{name}"), Some(value), &flag)?;
        }
        Ok(())
    }
}
