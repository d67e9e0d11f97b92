//! A folder in memory, and the `/`-separated paths that name its files.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::sync::Arc;

/// A file's content. Cloning it is cheap, so trees can share their files.
pub type Bytes = Arc<[u8]>;

/// Sorted relative path → content.
pub type Tree = BTreeMap<String, Bytes>;

/// Sorted relative path → new content, or `None` to delete the file.
pub type Changes = BTreeMap<String, Option<Bytes>>;

/// The files at any depth under `folder`, where the empty folder is the root.
pub fn under<'t, T>(
    tree: &'t BTreeMap<String, T>,
    folder: &str,
) -> impl Iterator<Item = (&'t str, &'t T)> + use<'t, T> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    tree.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded))
        .take_while(move |(path, _)| path.starts_with(&prefix))
        .map(|(path, content)| (path.as_str(), content))
}

/// `tree` as it is after `changes`.
pub fn changed(tree: &Tree, changes: &Changes) -> Tree {
    let mut after = tree.clone();
    for (path, content) in changes {
        match content {
            Some(content) => after.insert(path.clone(), content.clone()),
            None => after.remove(path),
        };
    }
    after
}

/// One file of `tree` as it is after `changes`.
pub fn get_after<'t>(tree: &'t Tree, changes: &'t Changes, path: &str) -> Option<&'t Bytes> {
    changes.get(path).map_or(tree.get(path), Option::as_ref)
}

/// Those of `paths` that `tree` has.
pub fn pick(tree: &Tree, paths: impl IntoIterator<Item = impl AsRef<str>>) -> Tree {
    let files = paths.into_iter().filter_map(|path| tree.get_key_value(path.as_ref()));
    files.map(|(path, content)| (path.clone(), content.clone())).collect()
}

/// The files of `tree` that pass a test.
pub fn filtered(tree: &Tree, test: impl Fn(&str, &Bytes) -> bool) -> Tree {
    let files = tree.iter().filter(|(path, content)| test(path, content));
    files.map(|(path, content)| (path.clone(), content.clone())).collect()
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The folders above a relative path, innermost first and without the root.
pub fn folders_of(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.rmatch_indices('/').map(|(slash, _)| &path[..slash])
}

/// Whether `path` is `outer` or lies below it. Everything lies below the empty path.
pub fn is_within(path: &str, outer: &str) -> bool {
    let is_boundary = |rest: &str| outer.is_empty() || rest.is_empty() || rest.starts_with('/');
    path.strip_prefix(outer).is_some_and(is_boundary)
}

/// Whether `path` is one of `paths`, lies below one of them, or has one below it.
pub fn overlaps(paths: &BTreeSet<String>, path: &str) -> bool {
    let below = if path.is_empty() { String::new() } else { format!("{path}/") };
    folders_of(path).chain([path, ""]).any(|outer| paths.contains(outer))
        || paths.range(below.clone()..).next().is_some_and(|next| next.starts_with(&below))
}

/// The path that leads from `folder` to `path`, both given from the same root.
pub fn relative(folder: &str, path: &str) -> String {
    let mut above = std::iter::once(folder).chain(folders_of(folder)).chain([""]).enumerate();
    let (steps, shared) = above.find(|(_, above)| is_within(path, above)).unwrap_or_default();
    "../".repeat(steps) + path[shared.len()..].trim_start_matches('/')
}

/// Puts two clean paths together. Either may be empty.
pub fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() || path.is_empty() {
        format!("{folder}{path}")
    } else {
        format!("{folder}/{path}")
    }
}

/// Follows `relative`, with its `.` and `..`, from `folder`. `None` if it leaves the tree.
pub fn resolve(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

/// Whether writing to `path` stays inside the tree and out of Git's own files, on every system.
pub fn is_confined(path: &str) -> bool {
    path.split('/').all(|part| {
        !matches!(part, "" | "." | "..")
            && !part.trim_end_matches(['.', ' ']).eq_ignore_ascii_case(".git")
            && !part.contains(|c: char| c.is_control() || matches!(c, '\\' | ':'))
    })
}

pub fn is_yaml(path: &str) -> bool {
    path.ends_with(".yaml") || path.ends_with(".yml")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_does_not_take_in_its_namesakes() {
        let tree =
            BTreeMap::from(["a-b/x", "a/x", "a/y/z", "ab"].map(|path| (path.to_owned(), ())));
        assert_eq!(under(&tree, "a").map(|(path, ())| path).collect::<Vec<_>>(), ["a/x", "a/y/z"]);
    }

    #[test]
    fn a_relative_path_climbs_only_as_far_as_it_must() {
        for (folder, path, expected) in [
            ("", "a/x", "a/x"),
            ("a/b", "a/b/x", "x"),
            ("a/b", "a/bc/x", "../bc/x"),
            ("a/b", "x", "../../x"),
        ] {
            assert_eq!(relative(folder, path), expected);
        }
    }

    #[test]
    fn paths_cannot_leave_the_tree() {
        assert_eq!(resolve("a/b", "../c/./d/").as_deref(), Some("a/c/d"));
        assert_eq!(resolve("a", "../../c"), None);
        for path in ["../x", "/x", "a/.GIT/config", "a\\..\\x", "C:/x", ""] {
            assert!(!is_confined(path), "{path}");
        }
    }
}
