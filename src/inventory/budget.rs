//! The totals that one inventory may use up.
//!
//! A few lines of YAML can ask for millions of Applications, each of which syncs thousands of
//! objects, so no limit on a single file or generator is enough. The walk runs on one thread, which
//! makes the place where a total runs out the same in every run.

use std::cell::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Limit {
    /// The Applications that ApplicationSets generate.
    Applications,
    /// How often one Application syncs another.
    Links,
    /// Objects, once for each Application and each kustomization that has them.
    Objects,
    /// The memory for generators' parameters and Applications, and for names that are made of others.
    Bytes,
    /// The memory for naming each Application's objects and the charts that it depends on.
    Names,
    /// Files looked at for sources and generators, objects compared with patches, and templates' nodes.
    Steps,
    /// The sources that Helm and kustomize are asked for.
    Renders,
    /// The memory for what they print, parsed.
    Rendered,
    /// What one run of a Go template may take. This one is not a total.
    Template,
    /// How deep Applications render other Applications. Nor is this.
    Depth,
    /// How deep kustomizations include each other. Nor this.
    Nesting,
}

impl Limit {
    pub const fn size(self) -> usize {
        match self {
            Self::Applications => 50_000,
            Self::Links => 200_000,
            Self::Objects => 250_000,
            Self::Bytes => 256 << 20,
            Self::Names => 128 << 20,
            Self::Steps => 50_000_000,
            Self::Template => 1,
            Self::Renders => 20_000,
            Self::Rendered => 2048 << 20,
            Self::Depth | Self::Nesting => 64,
        }
    }

    /// As in "more than …".
    pub fn describe(self) -> String {
        let size = self.size();
        match self {
            Self::Applications => format!("{size} generated Applications"),
            Self::Links => format!("{size} Applications under other Applications"),
            Self::Objects => format!("{size} objects in Applications and kustomizations"),
            Self::Bytes => format!("{} MiB of parameters and generated text", size >> 20),
            Self::Names => format!("{} MiB of names of objects and charts", size >> 20),
            Self::Steps => format!("{size} comparisons of files and objects"),
            Self::Renders => format!("{size} sources for Helm and kustomize"),
            Self::Rendered => format!("{} MiB of rendered YAML", size >> 20),
            Self::Template => "one run of a template, in steps, size or depth".to_owned(),
            Self::Depth => format!("{size} levels of rendered Applications"),
            Self::Nesting => format!("{size} levels of kustomizations"),
        }
    }
}

/// What has been spent of each total. It is shared by everything that takes part in a walk.
#[derive(Debug, Default)]
pub(super) struct Budget {
    spent: [Cell<usize>; Limit::Nesting as usize + 1],
}

impl Budget {
    /// Spends all of `amount` or nothing, so that what is small still fits after a refusal.
    pub fn spend(&self, limit: Limit, amount: usize) -> Result<(), Limit> {
        let spent = &self.spent[limit as usize];
        let total = spent.get().saturating_add(amount);
        if total > limit.size() {
            return Err(limit);
        }
        spent.set(total);
        Ok(())
    }
}
