//! The organisation's own templates. They see the spec and each other, and nothing else.

use std::io::Cursor;

use minijinja::value::Serde;
use serde_json::{Value, json};

use super::engine::{self, SUFFIX};
use super::output::Output;
use crate::error::{Error, Location, Result};
use crate::repo::base;
use crate::spec::{self, Spec};
use crate::tree::{self, Tree};
use crate::{text, yaml};

/// Instructions for one template: enough to loop over thousands of apps, and a second at most.
const FUEL: u64 = 2_000_000;
/// What all templates together may write.
const MAX_OUTPUT_BYTES: usize = 32 << 20;

pub fn render(spec: &Spec, user_files: &Tree, out: &mut Output) -> Result<()> {
    let Some(folder) = spec.templates.as_deref() else { return Ok(()) };
    let mut engine = engine::bare();
    engine.set_fuel(Some(FUEL));
    let mut names = Vec::new();
    for (path, content) in
        tree::under(user_files, folder).filter(|(path, _)| path.ends_with(SUFFIX))
    {
        let (name, source) =
            (&path[folder.len() + 1..], text::decode(path, content)?.replace("\r\n", "\n"));
        engine
            .add_template_owned(name.to_owned(), source)
            .map_err(|cause| failure(&cause, folder, user_files))?;
        names.push(name);
    }
    if names.is_empty() {
        return Err(Error::input(format!("`{folder}` holds no template"))
            .at_key("templates")
            .hint(format!(
                "a template's name is its output's path and `{SUFFIX}`, as in CODEOWNERS{SUFFIX}"
            )));
    }
    let context = minijinja::Value::from(Serde(context(spec)));
    // Writing fails at the end of the buffer. Its pages take no memory until they are written to.
    let mut output = Cursor::new(vec![0; MAX_OUTPUT_BYTES].into_boxed_slice());
    // A name that starts with `_` is a part for others to include.
    for name in names.into_iter().filter(|name| !tree::file_name(name).starts_with('_')) {
        let start = output.position() as usize;
        let template = engine.get_template(name);
        let rendered = template.and_then(|it| it.render_captured_to(context.clone(), &mut output));
        rendered.map_err(|cause| failure(&cause, folder, user_files))?;
        let text = String::from_utf8_lossy(&output.get_ref()[start..output.position() as usize]);
        let path = name.strip_suffix(SUFFIX).unwrap_or(name);
        check_output(folder, name, path, &text)?;
        if !text.trim().is_empty() {
            out.add(path, &text)?;
        }
    }
    Ok(())
}

/// The spec, both as `spec` and key by key, with the defaults that a template would otherwise guess.
fn context(spec: &Spec) -> Value {
    let mut context = json!(spec);
    for key in ["argocd", "clouds", "apis", "apps"] {
        context[key] = context.get(key).cloned().unwrap_or_else(|| json!({}));
    }
    context["argocd"]["namespace"] = json!(spec.argocd.namespace());
    context["crossplane"]["namespace"] = json!(spec.crossplane.namespace());
    context["environments"] = json!(spec.environments);
    for (name, environment) in &spec.environments {
        context["environments"][&**name]["protect"] = json!(environment.protect);
        context["environments"][&**name]["developers"] = json!(environment.developers);
    }
    context["spec"] = context.clone();
    context
}

fn check_output(folder: &str, name: &str, path: &str, text: &str) -> Result<()> {
    let refuse = |why: String, hint: &str| {
        Err(Error::input(format!("the template {folder}/{name} {why}")).hint(hint))
    };
    let is_within = |outer: &str| {
        format!("{path}/").to_lowercase().starts_with(&format!("{}/", outer.to_lowercase()))
    };
    if [folder, base::FOLDER, spec::FILE_NAME].into_iter().any(is_within) {
        return refuse(format!("would write {path}, which no template may"), "rename it");
    }
    if text.len() > yaml::MAX_FILE_BYTES {
        return refuse(
            format!("writes more than {} MiB", yaml::MAX_FILE_BYTES >> 20),
            "look for a loop that runs away",
        );
    }
    let is_data = tree::is_yaml(path) || path.ends_with(".json");
    match yaml::parse_file(path, text) {
        // Text with `{{` is a template in its turn, for Helm.
        Err(error) if is_data && !text.contains("{{") => Err(Error {
            message: format!("the template {folder}/{name} writes {}", error.message),
            ..error.hint("`{{ … }}` writes a whole, quoted value: join parts inside it, as in {{ name ~ \"-db\" }}")
        }),
        _ => Ok(()),
    }
}

fn failure(cause: &minijinja::Error, folder: &str, user_files: &Tree) -> Error {
    let detail = cause.detail().map(|detail| format!(": {detail}")).unwrap_or_default();
    let hint = match cause.kind() {
        minijinja::ErrorKind::OutOfFuel => {
            "the template does too much: look for a loop that runs away"
        }
        minijinja::ErrorKind::WriteFailure => {
            let limit = MAX_OUTPUT_BYTES >> 20;
            return Error::input(format!("the templates in {folder} write more than {limit} MiB"))
                .hint("look for a loop that runs away");
        }
        minijinja::ErrorKind::TemplateNotFound => {
            "a template can include only others of its folder"
        }
        _ => "a template sees the keys of the spec; test an optional one with `is defined`",
    };
    let error = Error::input(format!("the template failed: {}{detail}", cause.kind())).hint(hint);
    let path = tree::join(folder, cause.name().unwrap_or_default());
    match user_files.get(&path).and_then(|content| text::decode(&path, content).ok()) {
        Some(source) => error.at(Location::new(
            &path,
            &source.replace("\r\n", "\n"),
            cause.range().unwrap_or_default(),
        )),
        None => error,
    }
}
