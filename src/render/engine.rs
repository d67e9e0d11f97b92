//! minijinja, set up so that no template can forget to quote a value.

use minijinja::syntax::SyntaxConfig;
use minijinja::{
    AutoEscape, Environment, Error, ErrorKind, Output, State, UndefinedBehavior, Value,
};

use crate::catalog::{TEMPLATE_SUFFIX, built_in_template};
use crate::{text, yaml};

/// The engine with the built-in templates.
pub fn built_in() -> Environment<'static> {
    let mut engine = bare();
    engine.set_loader(|name| Ok(built_in_template(name)));
    engine
}

/// The engine with no templates.
pub fn bare() -> Environment<'static> {
    let mut engine = Environment::new();
    let syntax = SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .keep_trailing_newline(true)
        .build();
    engine.set_syntax(syntax.expect("the default delimiters are valid"));
    engine.set_undefined_behavior(UndefinedBehavior::Strict);
    engine.set_auto_escape_callback(|name| {
        match name
            .trim_end_matches(TEMPLATE_SUFFIX)
            .rsplit_once('.')
            .map(|(_, extension)| extension)
        {
            Some("yaml" | "yml") => AutoEscape::Custom("yaml".into()),
            Some("json") => AutoEscape::Custom("json".into()),
            Some("tf") => AutoEscape::Custom("hcl".into()),
            _ => AutoEscape::None,
        }
    });
    engine.set_formatter(format);
    engine.add_filter("block", |value: Value, width: usize| {
        Ok(verbatim(&yaml::block(&data(&value)?), width)) as Result<_, Error>
    });
    engine.add_filter("verbatim", verbatim);
    engine.add_filter("sh", |word: &str| text::shell_word(word).into_owned());
    engine
}

/// Writes a value as one whole scalar, list or map of the file's language.
fn format(out: &mut Output, state: &mut State, value: &Value) -> Result<(), Error> {
    let text = match state.auto_escape() {
        _ if value.is_safe() => value.to_string(),
        AutoEscape::Custom(language) if language == "yaml" => match value.as_str() {
            Some(text) => yaml::quote(text),
            None => yaml::flow(&data(value)?),
        },
        AutoEscape::Custom(language) if language == "hcl" => {
            data(value)?.to_string().replace("${", "$${").replace("%{", "%%{")
        }
        AutoEscape::Custom(_) => data(value)?.to_string(),
        _ => match data(value)? {
            serde_json::Value::String(text) => text,
            other => other.to_string(),
        },
    };
    Ok(out.write_str(&text)?)
}

fn data(value: &Value) -> Result<serde_json::Value, Error> {
    if value.is_undefined() {
        return Err(ErrorKind::UndefinedError.into());
    }
    serde_json::to_value(value)
        .map_err(|cause| Error::new(ErrorKind::BadSerialization, cause.to_string()))
}

/// Finished text, to go in as it is with all lines but the first indented.
fn verbatim(text: &str, width: usize) -> Value {
    let margin = " ".repeat(width.min(200));
    let mut lines = text.trim_end_matches('\n').split('\n');
    let mut indented = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        indented.extend(["\n", if line.is_empty() { "" } else { &margin }, line]);
    }
    Value::from_safe_string(indented)
}
