//! Sets each pin to its new version in place, in the base and in the user's files.
//!
//! With the same version on all three sides of the merge, a pin is never a conflict, however the user
//! spells it.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::index::{Index, Occurrence, Within};
use super::slots::Subject;
use super::{Manifests, Pins};
use crate::catalog::Version;
use crate::text;
use crate::tree::Tree;
use crate::yaml::{self, Style, edit};

struct Replacement<'i> {
    at: &'i Occurrence,
    /// The new scalar, with its quotes.
    typed: String,
}

impl Manifests {
    /// The user's files that change.
    pub fn repinned_user(&self, pins: &Pins) -> Tree {
        let mut replacements = Vec::new();
        for member in pins.members.iter().filter(|it| it.is_changing()) {
            let uses = || self.user.find(&member.subject, pins.within(member.file.as_deref()));
            let Some(pin) = uses().next() else { continue };
            // A further use at another version is the user's own choice.
            let in_step = uses().filter(|it| it.version == pin.version);
            replacements.extend(in_step.filter_map(|it| it.set_to(&member.version)));
        }
        apply(&self.user, replacements)
    }

    /// The base's files that change.
    pub fn repinned_base(&self, pins: &Pins, render: &Tree) -> Tree {
        self.repinned(&self.base, pins, render)
    }

    /// Other versions of some of the base's files, all with the pins that the base gets.
    pub fn repinned_like_base(&self, mut files: Tree, pins: &Pins, render: &Tree) -> Tree {
        files.extend(self.repinned(&self.base.for_other(&files), pins, render));
        files
    }

    fn repinned(&self, base: &Index, pins: &Pins, render: &Tree) -> Tree {
        let mut replacements = Vec::new();
        for member in &pins.members {
            let uses = base.find(&member.subject, pins.within(member.file.as_deref()));
            let stale = uses.filter(|it| it.version != member.version);
            replacements.extend(stale.filter_map(|it| it.set_to(&member.version)));
        }

        // A pin that the render drops gets the user's version, so that their bump is no conflict. Not
        // so if it may live on in another file, where the version could then go down unasked.
        let done: HashSet<_> = replacements.iter().map(|it| it.at.position()).collect();
        let render = LazyCell::new(|| self.base.for_other(render));
        for (subject, old) in base.iter().filter(|(_, it)| !done.contains(&it.position())) {
            let Some(bump) = self.users_bump(subject, old) else { continue };
            let is_new_file = |file| self.base.find(subject, Within::File(file)).next().is_none();
            if !render.all(subject).iter().any(|it| it.file == old.file || is_new_file(&it.file)) {
                replacements.push(Replacement { at: old, typed: bump.to_owned() });
            }
        }
        apply(base, replacements)
    }

    /// The user's scalar for a pin of the base, as typed, if they changed its version and nothing else.
    fn users_bump<'s>(&'s self, subject: &Subject, old: &'s Occurrence) -> Option<&'s str> {
        // A package has one manifest, which the user may keep in a file with others.
        let is_package = matches!(subject, Subject::Package(_));
        let elsewhere = self.user.all(subject).first().filter(|_| is_package);
        let user = self.user.find(subject, Within::File(&old.file)).next().or(elsewhere)?;
        let is_bump = user.version != old.version && old.scalar_with(&user.version)? == user.scalar;
        self.user.files.get(&user.file)?.text.get(user.span.clone()).filter(|_| is_bump)
    }
}

impl Occurrence {
    fn scalar_with(&self, version: &Version) -> Option<String> {
        let (before, after) = self.scalar.rsplit_once(self.version.as_str())?;
        Some(match before.strip_suffix([':', '@']) {
            Some(package) => super::reference(package, version) + after,
            None => format!("{before}{version}{after}"),
        })
    }

    fn set_to(&self, version: &Version) -> Option<Replacement<'_>> {
        let scalar = self.scalar_with(version)?;
        let typed = match self.style {
            Style::Literal | Style::Folded => scalar,
            style => yaml::quote_like(style, &scalar).unwrap_or_else(|| yaml::quote(&scalar)),
        };
        Some(Replacement { at: self, typed })
    }
}

/// The files of a side that the replacements change.
fn apply(side: &Index, mut replacements: Vec<Replacement>) -> Tree {
    replacements.sort_by_key(|it| it.at.position());
    replacements.dedup_by_key(|it| it.at.position());
    let in_file = |replacements: &[Replacement]| {
        let path = &replacements.first()?.at.file;
        let mut edited = side.files.get(path)?.text.clone();
        // From the end, so that each leaves the spans before it right.
        for Replacement { at, typed } in replacements.iter().rev() {
            edited.replace_range(at.span.clone(), typed);
        }
        Some((path.clone(), text::saved_like(&side.files.tree[path], &edit::normalize(&edited))))
    };
    replacements.chunk_by(|a, b| a.at.file == b.at.file).filter_map(in_file).collect()
}
