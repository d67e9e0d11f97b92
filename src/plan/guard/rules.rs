//! Runs the guard's rules on a comparison.

use std::collections::BTreeSet;

use super::assessment::{Assessment, Cause, Leaving, Leftover, Risk};
use super::left_behind;
use super::removal::is_known;
use crate::inventory::{App, Files, Pin, Reference};
use crate::plan::comparison::Comparison;
use crate::plan::tracked::Fate;
use crate::text::some_of;

impl Comparison<'_> {
    /// All that the two states show by themselves.
    pub fn assess(&self) -> Assessment {
        let mut found = Assessment::default();
        let mut unknown = Vec::new();
        for old in self.judged_objects() {
            let (fate, new) = (self.after.fate_of(old), self.successor(old));
            let risk = match (fate, new) {
                (Fate::Kept, Some(new)) => self.risk_of_rewriting(old, new),
                (Fate::HandedOver, _) => None,
                _ => self.risk_of_losing(old, fate),
            };
            let risk = risk.or_else(|| self.risk_to_dependents(old, new));
            if new.is_none() && !matches!(risk, Some(Risk::Certain(..))) {
                let (object, file) = (old.to_string(), old.object.path().to_owned());
                found.leaving.push(Leaving { object, file, leftover: Leftover::of(&old.object) });
            }
            match risk {
                Some(risk) => found.add_object(old, risk),
                None if matches!(fate, Fate::Pruned | Fate::Cascaded) && !is_known(&old.object) => {
                    unknown.push(old)
                }
                None => {}
            }
        }
        let reason =
            "would be deleted, and planewright does not know what its operator deletes with it";
        found.warn_of(unknown, reason);
        self.judge_races(&mut found);
        self.judge_inputs(&mut found);
        found.warnings.extend(self.older_argocd());
        self.judge_applications(&mut found);
        self.judge_additions(&mut found);
        self.judge_unreadable_files(&mut found);
        self.warn_of_unseen_users(&mut found);
        self.judge_unseen_apps(&mut found);
        self.find_duplicates(&mut found);
        left_behind::judge(self, &mut found);
        self.judge_references(&mut found);
        found.tidy();
        found
    }

    /// Argo CD ignores an option that it does not know, including one that blocks a deletion.
    fn older_argocd(&self) -> Option<String> {
        let [was, is] = [&self.before, &self.after]
            .map(|it| it.inventory.pins.iter().filter_map(Pin::argocd_series).min());
        let (major, minor) = is.filter(|_| is < was)?;
        Some(format!(
            "Argo CD would go back to {major}.{minor}, which ignores newer sync options such as \
             `Prune=confirm`: make sure that none of them is blocking a deletion"
        ))
    }

    /// What a symlink, a kustomization or a list of values files would look for in vain.
    fn judge_references(&self, found: &mut Assessment) {
        let (old, new) = (self.before.inventory, self.after.inventory);
        let known: BTreeSet<_> = old.broken.iter().map(|it| &it.path).collect();
        for it in new.broken.iter().filter(|it| !known.contains(&it.path)) {
            let warning =
                format!("{} refers to {}, which is not there", it.node.file.path, it.path);
            found.warnings.extend((it.reference != Reference::SourcePath).then_some(warning));
        }

        let exists = |files: &Files, path: &str| files.has_file(path) || files.has_folder(path);
        for link in self.after.snapshot.links.keys() {
            let Some(target) = self.after.snapshot.target_of(link) else { continue };
            if exists(old.files, &target) && !exists(new.files, &target) {
                let reason = format!("leads to {target}, which would be removed");
                found.add("the symlink", link, Risk::Certain(Cause::BrokenLink, reason));
            }
        }
    }

    /// The warning for Applications that are to read a revision which may lack some of their objects.
    pub fn prunes_what_is_lacking(&self, is_meant: impl Fn(&App) -> bool) -> String {
        let at_stake =
            self.before.iter().filter(|it| is_meant(it.app) && self.before.is_valuable(it));
        let examples = some_of(at_stake).map(|it| format!(", such as {it}"));
        format!("Argo CD prunes whatever it lacks{}", examples.unwrap_or_default())
    }
}
