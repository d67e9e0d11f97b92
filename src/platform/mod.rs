//! What a spec means, before any version is chosen or any file is written.
//!
//! A spec and a catalog give a list of typed [`Part`]s. Pins, the render and the notes on a change
//! all read that list, so none of them has to work out for itself what a platform has.

pub mod accounts;
pub mod authentication;
pub mod clouds;
pub mod credentials;
pub mod hosting;
mod id;
mod layout;
mod parts;
mod selection;

pub use id::{Package, PartId, ProjectId, ProviderId};
use indexmap::IndexSet;
pub use parts::Part;
pub use selection::{Selection, services_on};

use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::spec::Spec;
use crate::text;
use accounts::Accounts;
use credentials::Credential;
pub use layout::{Layout, Place};

pub struct Platform<'s> {
    pub spec: &'s Spec,
    pub catalog: &'s Catalog,
    pub layout: Layout<'s>,
    pub selection: Selection<'s>,
    pub accounts: Accounts<'s>,
    pub credentials: Vec<Credential>,
    pub parts: Vec<Part<'s>>,
}

/// A key of the spec's `layout` that names no part.
pub struct UnknownPart<'s> {
    pub key: &'s str,
    pub error: Error,
}

impl<'s> Platform<'s> {
    pub fn new(spec: &'s Spec, catalog: &'s Catalog) -> Result<Self> {
        let (selection, accounts) = (Selection::of(spec, catalog)?, Accounts::of(spec));
        let parts = parts::list(spec, catalog, &selection, &accounts);
        let credentials = credentials::of_parts(spec, &accounts, &parts);
        Ok(Self {
            spec,
            catalog,
            layout: Layout::of(spec),
            selection,
            accounts,
            credentials,
            parts,
        })
    }

    pub fn unknown_parts(&self) -> Vec<UnknownPart<'s>> {
        if self.spec.layout.is_empty() {
            return Vec::new();
        }
        let further = parts::further_layout_keys(self.spec, self.catalog);
        let keys = self.parts.iter().map(|part| &part.place.key).chain(&further);
        let known: IndexSet<&str> = keys.map(String::as_str).collect();
        let unknown = |key: &'s str| UnknownPart {
            key,
            error: Error::input(format!("unknown key `{key}`: this platform has no such part"))
                .at_key(format!("layout.{key}"))
                .hint(text::suggest(key, known.iter().copied())),
        };
        self.spec
            .layout
            .keys()
            .map(|key| &**key)
            .filter(|key| !known.contains(key))
            .map(unknown)
            .collect()
    }
}
