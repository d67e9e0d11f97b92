//! `planewright add env`

use std::collections::BTreeMap;

use serde_json::json;

use super::{Draft, non_empty, verb};
use crate::error::{Error, Result};
use crate::names::Label;

/// Add an environment: a folder of cloud resources, a namespace, and a place for apps
#[derive(clap::Args)]
pub struct Args {
    /// Its name, which is also its namespace's
    name: Option<String>,

    /// Let its cloud resources outlive their manifests
    #[arg(long)]
    protect: bool,

    /// The cluster for its apps, by its name in Argo CD [default: the management cluster]
    #[arg(long, value_name = "NAME", conflicts_with = "cluster_selector")]
    cluster: Option<String>,

    /// Run its apps on every cluster with these labels
    #[arg(long, value_name = "LABEL=VALUE", value_delimiter = ',')]
    cluster_selector: Vec<String>,

    /// Groups that may use the APIs there
    #[arg(long, value_name = "GROUP", value_delimiter = ',')]
    developers: Vec<String>,
}

pub fn add(args: Args, draft: &mut Draft) -> Result<String> {
    let name: Label = draft.text(args.name, "NAME", "Environment's name")?;
    let labels = args.cluster_selector.iter().map(|label| {
        label.split_once('=').ok_or_else(|| {
            let error = Error::input(format!("`{label}` has no value"));
            error.at_flag("--cluster-selector").hint("write it as in tier=prod")
        })
    });
    let selector: BTreeMap<&str, &str> = labels.collect::<Result<_>>()?;

    let key = format!("environments.{name}");
    let is_new = !draft.spec.environments.contains_key(&name);
    if is_new {
        draft.file.fill(&key, json!({}), &format!("add env {name}"))?;
    }
    draft.set(&format!("{key}.protect"), args.protect.then_some(true), "--protect")?;
    draft.set(&format!("{key}.cluster"), args.cluster, "--cluster")?;
    let selector = Some(selector).filter(|it| !it.is_empty());
    draft.set(&format!("{key}.clusterSelector"), selector, "--cluster-selector")?;
    draft.set(&format!("{key}.developers"), non_empty(args.developers), "--developers")?;
    Ok(format!("{} the environment {name}", verb(is_new)))
}
