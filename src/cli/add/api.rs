//! `planewright add api`

use super::arguments::{self, ParamArgs, Shorthand};
use super::{Draft, verb};
use crate::catalog::Cloud;
use crate::cli::ask;
use crate::error::Result;
use crate::names::{DnsName, Label};
use crate::platform::services_on;
use crate::spec::Api;

/// Add an API of your own: a definition, a Composition and an example to copy
#[derive(clap::Args)]
pub struct Args {
    /// Its name: object-store gives the kind ObjectStore
    name: Option<String>,

    /// The catalog's API template [default: bucket, or on terraform terraform-module]
    #[arg(long, value_name = "NAME")]
    template: Option<String>,

    /// The cloud that its resources are made in, or terraform for a module
    #[arg(long, ignore_case = true)]
    cloud: Option<Cloud>,

    /// Its API group, such as platform.acme.example
    #[arg(long)]
    group: Option<String>,

    /// The module's address, for --cloud terraform
    #[arg(long, value_name = "URL")]
    module: Option<String>,

    #[command(flatten)]
    params: ParamArgs,
}

pub fn add(args: Args, draft: &mut Draft) -> Result<String> {
    let asker = draft.asker;
    let name: Label = draft.text(args.name, "NAME", "API's name, such as object-store")?;
    let cloud = ask::given_or(args.cloud, "--cloud", asker, |it| it.choose_value("Backed by"))?;
    let question = "API group, such as platform.acme.example";
    let group: DnsName = draft.text(args.group, "--group", question)?;
    let (key, existing) = (format!("apis.{name}"), draft.spec.apis.get(&name));
    let kept = existing.and_then(|api| api.template.as_deref());
    let usual = kept.unwrap_or(Api::default_template(cloud)).to_owned();
    let (is_new, is_chosen) = (existing.is_none(), args.template.is_some());
    let template =
        arguments::choose(&draft.catalog.apis, args.template.or(Some(usual)), "--template", asker)?;
    draft.need(cloud, None, "--cloud")?;
    for service in services_on(cloud, template).map_err(|error| error.at_flag("--cloud"))? {
        draft.need(cloud, Some(service), "--cloud")?;
    }
    draft.set(&format!("{key}.template"), is_chosen.then_some(&template.name), "--template")?;
    draft.set(&format!("{key}.cloud"), Some(cloud), "--cloud")?;
    draft.set(&format!("{key}.group"), Some(group), "--group")?;
    let module = Shorthand { flag: "--module", parameter: "module", value: args.module };
    draft.set_arguments(&key, template, args.params, &[module])?;
    Ok(format!("{} the API {name}", verb(is_new)))
}
