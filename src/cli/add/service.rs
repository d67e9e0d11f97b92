//! `planewright add service`

use std::fmt;
use std::str::FromStr;

use super::{Draft, non_empty};
use crate::catalog::Cloud;
use crate::cli::ask;
use crate::error::{Error, Result};
use crate::names::Label;
use crate::text;

/// Add a service's provider, at the version that its family has now
#[derive(Default, clap::Args)]
#[command(after_help = "Examples:
  planewright add service aws:ec2
  planewright add service aws:rds aws:iam")]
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

impl fmt::Display for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.cloud, self.name)
    }
}

pub fn add(args: Args, draft: &mut Draft) -> Result<String> {
    const FLAG: &str = "CLOUD:SERVICE";
    let of_cloud = |cloud: Cloud| {
        cloud.services(u64::MAX).into_iter().map(move |name| format!("{cloud}:{name}"))
    };
    let known: Vec<String> =
        draft.spec.clouds.iter().flat_map(|account| of_cloud(account.cloud())).collect();
    let asker = draft.asker.filter(|_| !known.is_empty());
    let typed = ask::given_or(non_empty(args.services), FLAG, asker, |asker| {
        Ok(vec![asker.search("Service", &known)?.clone()])
    })?;
    let mut added = Vec::new();
    for text in &typed {
        let service: Service = ask::parse(text.trim(), text)?;
        draft.need(service.cloud, Some(&service.name), text)?;
        added.push(service.to_string());
    }
    Ok(format!(
        "Add the service{} {}",
        if added.len() == 1 { "" } else { "s" },
        text::join_and(&added)
    ))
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
