//! `planewright add service`

use std::str::FromStr;

use super::{Draft, non_empty};
use crate::catalog::Cloud;
use crate::cli::ask;
use crate::error::{Error, Result};
use crate::names::Label;
use crate::text;

/// Add a service's provider, at the version that its family has now
#[derive(clap::Args)]
pub struct Args {
    /// The services, such as aws:ec2
    #[arg(value_name = "CLOUD:SERVICE", value_delimiter = ',')]
    services: Vec<String>,
}

pub struct Service {
    pub cloud: Cloud,
    pub name: Label,
}

impl FromStr for Service {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (cloud, name) = text.split_once(':').ok_or_else(|| {
            Error::input(format!("`{text}` names no cloud"))
                .hint("write it as CLOUD:SERVICE, as in aws:s3")
        })?;
        let families = Cloud::all().filter(|cloud| cloud.is_family());
        let cloud = Cloud::named(cloud).filter(|cloud| cloud.is_family()).ok_or_else(|| {
            Error::input(format!("`{cloud}` is no cloud with services"))
                .hint(text::suggest(cloud, families.map(Cloud::name)))
        })?;
        Ok(Self { cloud, name: name.to_lowercase().parse()? })
    }
}

impl Service {
    /// Services as they are typed.
    pub fn names(cloud: Cloud, services: Vec<&str>) -> Vec<String> {
        services.iter().map(|name| format!("{cloud}:{name}")).collect()
    }
}

pub fn add(args: Args, draft: &mut Draft) -> Result<String> {
    const FLAG: &str = "CLOUD:SERVICE";
    let clouds = draft.spec.clouds.iter().map(|account| account.cloud());
    let known = Vec::from_iter(clouds.flat_map(|it| Service::names(it, it.services(u64::MAX))));
    let asker = draft.asker.filter(|_| !known.is_empty());
    let typed = ask::given_or(non_empty(args.services), FLAG, asker, |asker| {
        Ok(vec![asker.search("Service", &known)?.clone()])
    })?;
    let mut added = Vec::new();
    for text in &typed {
        let Service { cloud, name } = ask::parse(text.trim(), text)?;
        draft.need(cloud, Some(&name), text)?;
        added.push(format!("{cloud}:{name}"));
    }
    let noun = if added.len() == 1 { "service" } else { "services" };
    Ok(format!("Add the {noun} {}", text::join_and(&added)))
}

impl Draft<'_> {
    /// Makes sure of a provider. Its cloud is never added in passing, as that takes an account.
    pub(super) fn need(&mut self, cloud: Cloud, service: Option<&str>, flag: &str) -> Result<()> {
        if self.spec.clouds.get(cloud).is_none() {
            return Err(Error::input(format!("this platform has no {} providers", cloud.title()))
                .hint(format!("run `planewright add cloud {cloud}` first")));
        }
        let listed = self.spec.clouds.services(cloud);
        service.map_or(Ok(()), |service| {
            self.file.push(&format!("clouds.{cloud}.services"), &listed, service, flag)
        })
    }
}
