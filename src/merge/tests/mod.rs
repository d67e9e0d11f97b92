mod cases;
mod properties;

use super::merger::merge;
use super::*;
use crate::tree::{self, Tree};

const PATH: &str = "a.yaml";

fn tree<'t>(files: impl IntoIterator<Item = (&'t str, &'t str)>) -> Tree {
    files.into_iter().map(|(path, text)| (path.to_owned(), text.as_bytes().into())).collect()
}

/// The user's files after a merge with one decision for every conflict.
struct Outcome {
    files: Tree,
    merged: Merged,
    asked: Vec<Conflict>,
}

impl Outcome {
    fn of([base, user, rendered]: [&Tree; 3], unknown_base: &[String], decision: Decision) -> Self {
        let unknown_base = &unknown_base.iter().cloned().collect();
        let trees = Trees { base, user, rendered, moves: &find_moves(base, user), unknown_base };
        let mut asked = Vec::new();
        let merged = merge(&trees, &mut |conflict| {
            asked.push(conflict.clone());
            decision
        });
        Self { files: tree::changed(user, &merged.changes), merged, asked }
    }

    fn of_file(path: &str, texts: [&str; 3], decision: Decision) -> Self {
        Self::of(texts.map(|text| tree([(path, text)])).each_ref(), &[], decision)
    }

    fn text(&self, path: &str) -> &str {
        str::from_utf8(&self.files[path]).unwrap()
    }

    fn notes(&self) -> Vec<String> {
        self.merged.notes.iter().map(Note::to_string).collect()
    }
}
