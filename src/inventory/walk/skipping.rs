//! Leaves Applications unrendered where only differences are wanted, and they can have none.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use rayon::prelude::*;

use super::Walk;
use super::rendering::Attempt;
use crate::inventory::{App, Files, Origin};
use crate::tree;

/// Equal for two Applications that have the same manifest, and read the same files.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fingerprint(u64);

/// Which Applications to leave without their rendered objects. One that may give further
/// Applications, or clusters for a generator, is always rendered.
#[derive(Default)]
pub enum Skip {
    #[default]
    None,
    All,
    Only(HashSet<Fingerprint>),
}

impl<'a> Walk<'a, '_> {
    pub(super) fn skip_unwanted(
        &mut self,
        apps: &[&mut App<'a>],
        attempts: &mut [Vec<Option<Attempt>>],
    ) {
        let known = match self.skip {
            Skip::None => return,
            Skip::All => None,
            Skip::Only(known) => Some(known),
        };
        let (files, origin) = (self.files, self.origin);
        let fingerprints = apps.par_iter().zip(&*attempts);
        let fingerprints: Vec<_> =
            fingerprints.map(|(app, attempts)| fingerprint(app, attempts, files, origin)).collect();
        for (fingerprint, attempts) in fingerprints.into_iter().zip(attempts) {
            let Some(fingerprint) = fingerprint else { continue };
            self.skippable.insert(fingerprint);
            if known.is_none_or(|known| known.contains(&fingerprint)) {
                for attempt in attempts {
                    if let Some(Attempt::Ran(job)) =
                        attempt.take_if(|it| matches!(it, Attempt::Ran(_)))
                    {
                        *attempt = Some(Attempt::Skipped(job));
                        self.has_skipped = true;
                    }
                }
            }
        }
    }
}

/// `None` for an Application that has to be rendered.
fn fingerprint(
    app: &App,
    attempts: &[Option<Attempt>],
    files: &Files,
    origin: &Origin,
) -> Option<Fingerprint> {
    static LEADS_FURTHER: LazyLock<AhoCorasick> = LazyLock::new(|| {
        AhoCorasick::new(["argoproj.io/v1alpha1", "argocd.argoproj.io/secret-type"])
            .expect("the words are few")
    });
    let mut hasher = DefaultHasher::new();
    app.manifest.yaml.to_json().hash(&mut hasher);
    for (source, attempt) in app.sources.iter().zip(attempts) {
        match attempt {
            Some(Attempt::Ran(job)) if job.may_mention(&LEADS_FURTHER) => return None,
            Some(Attempt::Ran(job)) => job.digest().hash(&mut hasher),
            _ => {
                let folder = source.path.as_deref().and_then(|path| origin.local_path(path));
                let plain = folder.iter().flat_map(|folder| tree::under(&files.tree, folder));
                plain.for_each(|file| file.hash(&mut hasher));
            }
        }
    }
    Some(Fingerprint(hasher.finish()))
}
