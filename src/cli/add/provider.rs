//! `planewright add provider`

use super::{Draft, arguments, verb};
use crate::cli::ask;
use crate::error::Result;
use crate::names::{PackageReference, ProviderReference};
use crate::spec::Setting;
use crate::yaml::Route;

const KEY: &str = "crossplane.providers";

/// Install a Crossplane provider that belongs to none of the clouds
#[derive(clap::Args)]
pub struct Args {
    /// Its name in the catalog, or its package with a version
    provider: Option<String>,
}

pub fn add(args: Args, draft: &mut Draft) -> Result<String> {
    const FLAG: &str = "PROVIDER";
    let providers = &draft.catalog.providers;
    let reference: ProviderReference = match args.provider {
        Some(text) => ask::parse(text.trim(), FLAG)?,
        None => arguments::choose(providers, None, FLAG, draft.asker)?.name.parse()?,
    };
    let given = PackageReference::split(&reference);
    let is_namesake =
        |other: &ProviderReference| PackageReference::split(other).provider() == given.provider();
    let listed = draft.spec.crossplane.providers.iter().position(is_namesake);
    match listed {
        None => draft.file.push(KEY, &[], &reference, FLAG)?,
        // A name alone says nothing new, and must not undo a package that was chosen.
        Some(_) if given.registry.is_none() => {}
        Some(index) => {
            let route = Route::dotted(KEY).index(index);
            draft.file.set(&Setting { route, ..Setting::new(KEY, &reference, FLAG) })?;
        }
    }
    Ok(format!("{} the provider {}", verb(listed.is_none()), given.provider()))
}

impl Draft<'_> {
    /// Makes sure of a provider of the catalog, in whichever package the spec has it.
    pub(super) fn need_provider(&mut self, name: &str, flag: &str) -> Result<()> {
        let mut listed = self.spec.crossplane.providers.iter();
        match listed.any(|other| PackageReference::split(other).provider() == name) {
            true => Ok(()),
            false => self.file.push(KEY, &[], name, flag),
        }
    }
}
