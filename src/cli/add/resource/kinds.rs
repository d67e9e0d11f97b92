//! What KIND may name: a resource of the catalog, an API of the repository, or a provider's kind.

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use heck::ToKebabCase;

use super::super::Draft;
use crate::catalog::Catalog;
use crate::cli::ask::{self, Asker};
use crate::error::{Error, Result};
use crate::inventory::crossplane::Api;
use crate::inventory::{Files, Inventory, Origin, Scope};
use crate::render::Blueprint;
use crate::resource::Provider;
use crate::schema::{self, Kind};
use crate::text;

const FLAG: &str = "KIND";

/// Shows the built-in resources in help and completions, and takes any name: only later is there a
/// repository that can judge it.
#[derive(Clone)]
pub struct AnyKind;

impl TypedValueParser for AnyKind {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let kinds = Catalog::built_in().resources.iter();
        let values =
            kinds.map(|kind| PossibleValue::new(&*kind.name).help(&kind.about.description));
        Some(Box::new(values))
    }
}

pub fn choose(given: Option<String>, draft: &Draft) -> Result<Blueprint> {
    let typed = ask::given_or(given, FLAG, draft.asker, |asker| ask_for_kind(asker, draft))?;
    if typed.contains(':') {
        return ask::parse(&typed, FLAG).map(Blueprint::Provider);
    }
    if let Ok(component) = draft.catalog.resources.get(&typed.to_lowercase()) {
        return Ok(Blueprint::Catalog(component.name.clone()));
    }
    let apis = apis(draft);
    let is_named = |api: &&Kind| api.name.eq_ignore_ascii_case(&typed.replace('-', ""));
    let is_named_in_full = |api: &&Kind| full_name(api).eq_ignore_ascii_case(&typed);
    match Vec::from_iter(apis.iter().filter(|it| is_named(it) || is_named_in_full(it))).as_slice() {
        [api] => Ok(Blueprint::Api((*api).clone())),
        [] => {
            let apis = Vec::from_iter(apis.iter().map(|api| api.name.to_kebab_case()));
            let resources = draft.catalog.resources.iter().map(|it| &*it.name);
            let hint = text::suggest(&typed, resources.chain(apis.iter().map(String::as_str)));
            let join = if hint.ends_with('?') { " If not," } else { ", or" };
            Err(Error::input(format!(
                "the catalog has no resource `{typed}`, and no API has that name"
            ))
            .at_flag(FLAG)
            .hint(format!("{hint}{join} name a provider's kind, as in aws:sqs/Queue")))
        }
        several => Err(Error::input(format!("several APIs are named `{typed}`"))
            .at_flag(FLAG)
            .details(several.iter().map(|api| full_name(api)))
            .hint("name one of these")),
    }
}

fn ask_for_kind(asker: &Asker, draft: &Draft) -> Result<String> {
    const OTHER: &str = "other";
    let line = |name: &str, about: &str| format!("{name:<22} {about}");
    let resources = draft.catalog.resources.iter().map(|it| line(&it.name, &it.about.description));
    let apis = apis(draft).into_iter().map(|api| line(&full_name(&api), "An API of this platform"));
    let lines =
        Vec::from_iter(resources.chain(apis).chain([line(OTHER, "Any kind of a provider")]));
    let chosen = asker.choose("Which resource?", &lines)?;
    if Some(chosen) != lines.last() {
        return Ok(chosen.split(' ').next().unwrap_or_default().to_owned());
    }
    let is_at_hand = |provider: &Provider| match provider {
        Provider::Cloud(cloud) => draft.spec.clouds.get(*cloud).is_some(),
        Provider::Other(_) => true,
    };
    let kinds = Vec::from_iter(Provider::all().filter(is_at_hand).flat_map(Provider::kinds));
    Ok(asker.search("Kind", &kinds)?.to_string())
}

/// As `kubectl` takes it.
fn full_name(api: &Kind) -> String {
    format!("{}.{}", api.name, api.group)
}

/// What people write for each XRD, as it is in the repository now: its claim if it has one, in the
/// version that Compositions implement.
fn apis(draft: &Draft) -> Vec<Kind> {
    let files = Files::parse(&draft.project.files);
    let inventory = Inventory::of(&files, &Origin::default());
    let kind_of = |api: &Api| {
        let root = api.definition.root;
        if !api.is_claim && root.at("spec.claimNames").is_some() && api.scope == Scope::Cluster {
            return None;
        }
        let version = root.items_at("spec.versions").find(|it| it.is_true_at("referenceable"))?;
        let mut kinds = schema::kinds_defined_by(&root.yaml.to_json()).into_iter();
        kinds.find(|kind| kind.name == api.kind && Some(&*kind.version) == version.text_at("name"))
    };
    let mut apis = Vec::from_iter(inventory.apis.iter().filter_map(kind_of));
    apis.dedup_by_key(|api| full_name(api));
    apis
}
