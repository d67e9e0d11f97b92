//! Fills a resource's fields in, from `--field` and from questions.

use itertools::Itertools;

use super::super::Draft;
use crate::catalog::Version;
use crate::cli::ask::Asker;
use crate::error::{Error, Result};
use crate::generate::Request;
use crate::inventory::crossplane::ProviderGroup;
use crate::render::{Blueprint, Resource};
use crate::resource::{Form, Needed, Served};
use crate::schema::{Release, Schema, TypeName};
use crate::{text, yaml};

/// The manifest as the platform alone would write it, with the `--field`s that were given.
pub fn open(resource: &Resource, arguments: &[String], draft: &mut Draft) -> Result<Form> {
    // Only a plan knows the pins, the account and the spec's patches.
    let request = Request { resources: vec![resource.clone()], ..Request::default() };
    let plan = draft.writer.preview(draft.file.clone(), request)?;
    let content = plan.rendered.resources.values().next().cloned().unwrap_or_default();
    let text = text::editable(&content).into_owned();

    let documents = yaml::parse(&text).unwrap_or_default();
    let name = documents.first().and_then(TypeName::of);
    let group = name.and_then(|name| ProviderGroup::parse(name.group));
    let pin = group.and_then(|group| plan.pins.of_package(&group.package_name()));
    let served = name.and_then(|name| Served::find(name, pin));
    let stand_in = served.as_ref().zip(pin).and_then(|(it, pin)| StandIn::new(it.release, pin));
    draft.advice.extend(stand_in.as_ref().filter(|it| it.is_newer()).map(StandIn::caveat));

    let schema = served.map_or_else(Schema::any, |served| served.kind.schema);
    let mut form = match &resource.blueprint {
        Blueprint::Api(kind) => Form::new(text, kind.schema.clone(), &[]),
        Blueprint::Provider(kind) => Form::new(text, schema, kind.also_required()),
        Blueprint::Catalog(_) => Form::new(text, schema, &[]),
    }?;
    for argument in arguments {
        let (path, typed) = argument.split_once('=').ok_or_else(|| {
            Error::input("a field needs `=`").at_flag("--field").hint("write it as PATH=VALUE")
        })?;
        form = form.with(path.trim(), typed).map_err(|error| {
            let caveat = stand_in.as_ref().filter(|_| !form.knows(path.trim()));
            error.at_flag(format!("--field {}", path.trim())).details(caveat.map(StandIn::caveat))
        })?;
    }
    Ok(form)
}

/// A release of the table that speaks for a pin of another series.
struct StandIn<'p> {
    release: Release,
    pin: &'p Version,
}

impl<'p> StandIn<'p> {
    fn new(release: Release, pin: &'p Version) -> Option<Self> {
        (release.version().series() != pin.series()).then_some(Self { release, pin })
    }

    fn is_newer(&self) -> bool {
        self.release.version().series() > self.pin.series()
    }

    fn caveat(&self) -> String {
        let Self { release, pin } = self;
        let consequence = match self.is_newer() {
            true => "make sure that it has this kind and these fields",
            false => "a field that is new since has to go into the file by hand",
        };
        format!("planewright goes by the schema of {release}, and the pin is {pin}: {consequence}")
    }
}

/// Asks for each required field that is missing, or else names them all.
pub fn complete(mut form: Form, resource: &Resource, asker: Option<&Asker>) -> Result<Form> {
    // An answer may bring a map with required fields of its own.
    loop {
        let missing = form.missing();
        let Some(needed) = missing.first() else { return Ok(form) };
        let asker = asker.ok_or_else(|| lacking(resource, &missing))?;
        let (path, choices) = (&needed.path, needed.choices());
        let answer = if choices.is_empty() {
            let check = |answer: &str| match answer {
                "" => Err(Error::input("it is required").hint("type a value, or press Ctrl-C")),
                _ => form.with(path, answer).map(drop),
            };
            asker.checked(&format!("{path} ({})", needed.description()), None, check)?
        } else {
            asker.choose(path, &choices)?.clone()
        };
        form = form.with(path, &answer)?;
    }
}

fn lacking(resource: &Resource, missing: &[Needed]) -> Error {
    let given = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let further = missing.iter().flat_map(|it| ["--field".to_owned(), it.blank_argument()]);
    let words = given.chain(further).map(|word| text::shell_word(&word).into_owned()).join(" ");
    let fields = text::count(missing.len(), "required field");
    Error::input(format!("the {} {} lacks {fields}", resource.blueprint, resource.name))
        .details(missing.iter().map(|it| format!("{} takes {}", it.path, it.description())))
        .hint(format!(
            "run this on a terminal without --yes to be asked, or fill in and run:\n  planewright {words}"
        ))
}
