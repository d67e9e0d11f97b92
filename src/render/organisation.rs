//! The organisation's own templates, in the spec's `templates` folder. They see the spec.

use minijinja::value::Serde;

use super::output::Output;
use super::template_folder;
use crate::catalog::{TEMPLATE_SUFFIX, templates_in};
use crate::error::{Error, Result};
use crate::repo::base;
use crate::spec::{self, Spec};
use crate::tree::{self, Tree};

pub fn render(spec: &Spec, user_files: &Tree, out: &mut Output) -> Result<()> {
    let Some(folder) = spec.templates.as_deref() else { return Ok(()) };
    let templates = templates_in(folder, user_files)?;
    if templates.is_empty() {
        let hint = format!(
            "a template's name is its output's path and `{TEMPLATE_SUFFIX}`, as in CODEOWNERS{TEMPLATE_SUFFIX}"
        );
        return Err(Error::input(format!("`{folder}` has no template"))
            .at_key("templates")
            .hint(hint));
    }
    let inputs =
        spec.catalogs.iter().map(|it| &**it).chain([folder, base::FOLDER, spec::FILE_NAME]);
    let inputs: Vec<String> = inputs.map(str::to_lowercase).collect();
    // They see the spec both as `spec` and key by key.
    let mut context = spec.for_templates();
    context["spec"] = context.clone();
    for (path, text) in template_folder::render(folder, &templates, &Serde(context).into())? {
        if inputs.iter().any(|input| tree::is_within(&path.to_lowercase(), input)) {
            let template = format!("{folder}/{path}{TEMPLATE_SUFFIX}");
            let message =
                format!("the template {template} would write {path}, which no template may");
            return Err(Error::input(message).hint("rename it"));
        }
        out.add(&path, &text)?;
    }
    Ok(())
}
