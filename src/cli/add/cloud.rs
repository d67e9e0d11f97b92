//! `planewright add cloud`

use serde_json::json;

use super::{Draft, non_empty, verb};
use crate::catalog::Cloud;
use crate::cli::ask;
use crate::error::Result;
use crate::spec::SpecFile;

/// Add a cloud's providers and their config
#[derive(clap::Args)]
pub struct Args {
    /// The cloud to install providers for
    #[arg(ignore_case = true)]
    cloud: Option<Cloud>,

    /// The services to install, in place of the cloud's default one
    #[arg(long = "service", value_name = "SERVICE", value_delimiter = ',')]
    services: Vec<String>,
}

pub fn add(args: Args, draft: &mut Draft) -> Result<String> {
    let cloud = ask::given_or(args.cloud, "CLOUD", draft.asker, |it| it.choose_value("Cloud"))?;
    let (key, is_new) = (format!("clouds.{cloud}"), draft.spec.clouds.get(cloud).is_none());
    let services: Vec<&str> =
        args.services.iter().map(|it| it.trim().trim_start_matches(&format!("{cloud}:"))).collect();
    if !is_new {
        services.iter().try_for_each(|service| draft.need(cloud, Some(service), "--service"))?;
    } else {
        draft.file.fill(&key, json!({}), &format!("add cloud {cloud}"))?;
        draft.set(&format!("{key}.services"), non_empty(services), "--service")?;
        spell_out_cloud(&mut draft.file, cloud)?;
        for (name, question) in cloud.accounts().into_iter().flat_map(|facts| &facts.needs) {
            let key = format!("{key}.{name}");
            if let Some(asker) = draft.asker.filter(|_| !draft.will_have(&key)) {
                let answer = asker.spec_value(&key, question, None)?;
                draft.set(&key, Some(answer), &format!("the {name}"))?;
            }
        }
    }
    Ok(format!("{} the cloud {cloud}", verb(is_new)))
}

/// Writes a cloud's defaults into the spec, where people look for what they can change.
pub fn spell_out_cloud(file: &mut SpecFile, cloud: Cloud) -> Result<()> {
    if let Some(service) = cloud.default_service() {
        file.fill(&format!("clouds.{cloud}.services"), [service], SpecFile::IMPLIED)?;
    }
    let Some(facts) = cloud.accounts() else { return Ok(()) };
    let key = format!("clouds.{cloud}.{}", facts.region_key);
    file.fill(&key, &facts.default_region, SpecFile::IMPLIED)
}
