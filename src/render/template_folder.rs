//! Renders a folder of templates that a user may have written: a component's, or the spec's
//! `templates`. Time and output are limited, and an error has the template's file and line.

use std::collections::BTreeMap;
use std::error::Error as _;
use std::io::{self, Write};

use minijinja::{ErrorKind, Value};

use super::engine;
use crate::catalog::{TEMPLATE_SUFFIX, built_in_template};
use crate::error::{Error, Location, Result};
use crate::{tree, yaml};

/// Instructions for one template: enough to loop over thousands of apps, and a second at most.
const FUEL: u64 = 2_000_000;
/// What all the templates of a folder together may write.
const MAX_OUTPUT_BYTES: usize = 32 << 20;
const RUNAWAY: &str = "look for a loop that runs away";

type Texts = BTreeMap<String, String>;

/// Each template's output, under its name less the suffix. One whose name starts with `_` is for
/// others to include, and one that writes only white space has no output.
pub fn render(folder: &str, templates: &Texts, context: &Value) -> Result<Texts> {
    let explain = |cause| failure(&cause, folder, templates);
    let mut engine = engine::bare();
    engine.set_fuel(Some(FUEL));
    engine.set_loader(|name| {
        Ok(built_in_template(&format!("catalog/{name}")).filter(|_| name.starts_with("shared/")))
    });
    for (name, source) in templates {
        engine.add_template_owned(name.clone(), source.clone()).map_err(explain)?;
    }
    let (mut outputs, mut room) = (Texts::new(), MAX_OUTPUT_BYTES);
    for name in templates.keys().filter(|name| !tree::file_name(name).starts_with('_')) {
        let mut output = Limited { bytes: Vec::new(), room: &mut room };
        let template = engine.get_template(name).map_err(explain)?;
        template.render_captured_to(context.clone(), &mut output).map_err(explain)?;
        let text = String::from_utf8_lossy(&output.bytes);
        let path = name.strip_suffix(TEMPLATE_SUFFIX).unwrap_or(name);
        check_output(&tree::join(folder, name), path, &text)?;
        if !text.trim().is_empty() {
            outputs.insert(path.to_owned(), text.into_owned());
        }
    }
    Ok(outputs)
}

struct Limited<'r> {
    bytes: Vec<u8>,
    room: &'r mut usize,
}

impl Write for Limited<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        *self.room = self.room.checked_sub(bytes.len()).ok_or(io::ErrorKind::FileTooLarge)?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn check_output(template: &str, path: &str, text: &str) -> Result<()> {
    if text.len() > yaml::MAX_FILE_BYTES {
        let limit = yaml::MAX_FILE_BYTES >> 20;
        let message = format!("the template {template} writes more than {limit} MiB");
        return Err(Error::input(message).hint(RUNAWAY));
    }
    let is_data = tree::is_yaml(path) || path.ends_with(".json");
    match yaml::parse_file(path, text) {
        // Text with `{{` is a template in its turn, for Helm.
        Err(error) if is_data && !text.contains("{{") => Err(Error {
            message: format!("the template {template} writes {}", error.message),
            ..error.hint("`{{ … }}` writes a whole, quoted value: join parts inside it, as in {{ name ~ \"-db\" }}")
        }),
        _ => Ok(()),
    }
}

fn failure(outermost: &minijinja::Error, folder: &str, templates: &Texts) -> Error {
    // A fault in an included template comes wrapped once for each `include` that led to it.
    let chain = || std::iter::successors(Some(outermost), |&it| it.source()?.downcast_ref());
    let cause = chain().last().unwrap_or(outermost);
    let hint = match cause.kind() {
        ErrorKind::WriteFailure => {
            let limit = MAX_OUTPUT_BYTES >> 20;
            let message = format!("the templates in {folder} write more than {limit} MiB");
            return Error::input(message).hint(RUNAWAY);
        }
        ErrorKind::OutOfFuel => format!("the template does too much: {RUNAWAY}"),
        ErrorKind::TemplateNotFound => {
            "a template can include only others of its folder, and those under shared/".to_owned()
        }
        ErrorKind::SyntaxError => "correct the Jinja at this place".to_owned(),
        _ => "check the name; test an optional key with `is defined`".to_owned(),
    };
    let detail = cause.detail().map(|detail| format!(": {detail}")).unwrap_or_default();
    let error = Error::input(format!("the template failed: {}{detail}", cause.kind())).hint(hint);
    let in_folder = chain().filter_map(|link| {
        let (name, source) = templates.get_key_value(link.name()?)?;
        Some(Location::new(&tree::join(folder, name), source, link.range().unwrap_or_default()))
    });
    match in_folder.last() {
        Some(location) => error.at(location),
        None => error,
    }
}
