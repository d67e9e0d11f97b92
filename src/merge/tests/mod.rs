mod files;
mod moves;
mod properties;
mod texts;

use super::merger::merge;
use super::*;
use crate::tree::{self, Bytes, Tree};

fn tree(files: &[(&str, &str)]) -> Tree {
    files.iter().map(|(path, text)| ((*path).to_owned(), text.as_bytes().into())).collect()
}

/// The user's files after a merge with one decision for every conflict.
struct Outcome {
    files: Tree,
    merged: Merged,
    asked: Vec<Conflict>,
}

impl Outcome {
    fn of(base: &Tree, user: &Tree, rendered: &Tree, decision: Decision) -> Self {
        Self::distrusting(&[], [base, user, rendered], decision)
    }

    fn distrusting(paths: &[&str], [base, user, rendered]: [&Tree; 3], decision: Decision) -> Self {
        let unknown_base = &paths.iter().map(|path| (*path).to_owned()).collect();
        let trees = Trees { base, user, rendered, moves: &find_moves(base, user), unknown_base };
        let mut asked = Vec::new();
        let merged = merge(&trees, &mut |conflict| {
            asked.push(conflict.clone());
            decision
        });
        Self { files: tree::changed(user, &merged.changes), merged, asked }
    }

    fn of_file(path: &str, texts: [&str; 3], decision: Decision) -> Self {
        let [base, user, rendered] = texts.map(|text| tree(&[(path, text)]));
        Self::of(&base, &user, &rendered, decision)
    }

    fn text(&self, path: &str) -> &str {
        str::from_utf8(&self.files[path]).unwrap()
    }

    fn paths(&self) -> Vec<&str> {
        self.files.keys().map(String::as_str).collect()
    }

    fn reasons(&self) -> Vec<Reason> {
        self.merged.conflicts.iter().map(|conflict| conflict.reason).collect()
    }
}
