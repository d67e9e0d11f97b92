//! The base store: each file as last rendered, under a first line that contains its checksum.

use std::collections::BTreeMap;

use git2::Oid;
use rayon::iter::{Either, IntoParallelIterator, ParallelIterator};

use super::git::blob_id;
use crate::error::{Error, Result};
use crate::tree::{self, Bytes, Tree};

/// planewright's own folder, beside the spec.
pub const FOLDER: &str = ".planewright";
pub(super) const STORE: &str = ".planewright/base";
const SUFFIX: &str = ".base";
/// One file for each path, like the base, so that it gives two branches nothing more to conflict in.
pub const PRIORS: &str = ".planewright/prior";
const PRIOR_SUFFIX: &str = ".prior";

/// Git's id for a text with LF line endings. One that could not be read matches no text.
#[derive(Clone, Copy, Debug)]
pub struct Checksum(Option<Oid>);

impl Checksum {
    /// Only the last word counts, so a search-and-replace may change the label.
    fn read(first_line: &str) -> Self {
        Self(first_line.split_whitespace().next_back().and_then(|word| word.parse().ok()))
    }

    fn matches(self, text: &str) -> bool {
        self.0 == Some(blob_id(text.as_bytes()))
    }
}

/// An edit that the base no longer shows, since the render has come to agree with it.
#[derive(Clone, Debug, PartialEq)]
pub enum Prior {
    /// The base, but with the earlier value wherever the user had set today's by hand.
    Text(Bytes),
    /// The user had the file before it was generated.
    Created,
    /// The user had deleted the file before the render dropped it.
    Deleted,
}

impl Prior {
    /// What to store, under the checksum of the `base` that it belongs to.
    pub fn encode(&self, base: Option<&Bytes>) -> Bytes {
        let id = blob_id(normalised(base.map_or(&[], |base| base)).as_bytes());
        let stored = match self {
            Self::Text(text) => format!("before {id}\n{}", normalised(text)),
            Self::Created => format!("created {id}\n"),
            Self::Deleted => format!("deleted {id}\n"),
        };
        stored.into_bytes().into()
    }

    /// `None` if it belongs to another base, as after a run of a planewright that keeps no priors.
    fn decode(stored: &[u8], base: Option<&Bytes>) -> Option<Self> {
        let stored = normalised(stored);
        let (first_line, text) = stored.split_once('\n')?;
        let prior = match (first_line.split_whitespace().next()?, base) {
            ("before", Some(_)) => Self::Text(text.as_bytes().into()),
            ("created", Some(_)) => Self::Created,
            ("deleted", None) => Self::Deleted,
            _ => return None,
        };
        let base = normalised(base.map_or(&[], |base| base));
        Checksum::read(first_line).matches(&base).then_some(prior)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Base {
    /// Path → last render, where the checksum matches.
    pub files: Tree,
    /// Path → recorded checksum, where the copy has been changed since.
    pub damaged: BTreeMap<String, Checksum>,
    /// Path → its prior as stored, which can only be read once a damaged copy has been repaired.
    stored_priors: Tree,
}

impl Base {
    /// Removes all of `.planewright/` from `tree`, and reads the copies in it.
    pub fn take_from(tree: &mut Tree) -> Result<Self> {
        let mut copies = Vec::new();
        for (stored, content) in tree::under(tree, STORE) {
            let Some(path) = original_path(stored) else { continue };
            if !tree::is_confined(path) {
                let message =
                    format!("{} names a file outside the repository", stored.escape_debug());
                return Err(Error::input(message).hint("planewright did not write it: delete it"));
            }
            copies.push((path.to_owned(), content));
        }
        let (files, damaged) =
            copies.into_par_iter().partition_map(|(path, stored)| match decode(stored) {
                Ok(content) => Either::Left((path, content)),
                Err(checksum) => Either::Right((path, checksum)),
            });
        let prior = |(stored, content): (&str, &Bytes)| {
            let path = stored[PRIORS.len() + 1..].strip_suffix(PRIOR_SUFFIX)?;
            Some((path.to_owned(), content.clone()))
        };
        let stored_priors = tree::under(tree, PRIORS).filter_map(prior).collect();
        tree.retain(|path, _| !is_own(path));
        Ok(Self { files, damaged, stored_priors })
    }

    pub fn priors(&self) -> BTreeMap<String, Prior> {
        let decode = |(path, stored): (&String, &Bytes)| {
            Some((path.clone(), Prior::decode(stored, self.files.get(path))?))
        };
        self.stored_priors.iter().filter_map(decode).collect()
    }

    /// Replaces each damaged copy by the render's file, where that has the recorded checksum.
    pub fn repair(&mut self, render: &Tree) {
        self.damaged.retain(|path, checksum| match render.get(path) {
            Some(content) if checksum.matches(&normalised(content)) => {
                self.files.insert(path.clone(), content.clone());
                false
            }
            _ => true,
        });
    }
}

pub fn stored_path(path: &str) -> String {
    format!("{STORE}/{path}{SUFFIX}")
}

pub fn prior_path(path: &str) -> String {
    format!("{PRIORS}/{path}{PRIOR_SUFFIX}")
}

/// The file of which `stored` is the copy, if it is one.
pub fn original_path(stored: &str) -> Option<&str> {
    stored.strip_prefix(STORE)?.strip_prefix('/')?.strip_suffix(SUFFIX)
}

/// What to store for a rendered file.
pub fn encode(content: &[u8]) -> Bytes {
    let text = normalised(content);
    format!("checksum {}\n{text}", blob_id(text.as_bytes())).into_bytes().into()
}

/// The rendered file in a stored copy, or else the checksum that it fails.
fn decode(stored: &[u8]) -> Result<Bytes, Checksum> {
    let stored = normalised(stored);
    let (first_line, text) = stored.split_once('\n').unwrap_or((&stored, ""));
    let checksum = Checksum::read(first_line);
    if checksum.matches(text) { Ok(text.as_bytes().into()) } else { Err(checksum) }
}

/// Whether `path` is `.planewright` or inside it.
pub fn is_own(path: &str) -> bool {
    path.split('/').next() == Some(FOLDER)
}

/// Bytes that are not text become U+FFFD, and so fail the checksum.
fn normalised(content: &[u8]) -> String {
    encoding_rs::UTF_8.decode(content).0.replace("\r\n", "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "name: acme\nzone: é\n";

    fn stored_as(save: impl Fn(&str) -> String) -> Base {
        let stored = save(str::from_utf8(&encode(TEXT.as_bytes())).unwrap());
        let mut tree = Tree::from([(stored_path("a/b.yaml"), stored.as_bytes().into())]);
        let base = Base::take_from(&mut tree).unwrap();
        assert!(tree.is_empty());
        base
    }

    #[test]
    fn line_endings_and_a_byte_order_mark_do_no_damage() {
        let base = stored_as(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
        assert_eq!(&*base.files["a/b.yaml"], TEXT.as_bytes());
        assert!(base.damaged.is_empty());
    }

    #[test]
    fn only_the_same_render_repairs_a_copy() {
        let render = |text: &str| Tree::from([("a/b.yaml".to_owned(), text.as_bytes().into())]);
        let mut base = stored_as(|text| text.replace('m', "M"));
        base.repair(&render("naMe: acMe\nzone: é\n"));
        assert!(base.files.is_empty());
        base.repair(&render(TEXT));
        assert_eq!(base.files, render(TEXT));
        assert!(base.damaged.is_empty());
    }

    #[test]
    fn a_prior_counts_only_beside_the_base_that_it_was_written_for() {
        let (base, other) = (Bytes::from(TEXT.as_bytes()), Bytes::from(&b"name: other\n"[..]));
        for (prior, base) in [
            (Prior::Text(other.clone()), Some(&base)),
            (Prior::Created, Some(&base)),
            (Prior::Deleted, None),
        ] {
            let stored = prior.encode(base);
            assert_eq!(Prior::decode(&stored, base), Some(prior));
            assert_eq!(Prior::decode(&stored, Some(&other)), None);
        }
    }

    #[test]
    fn an_emptied_copy_is_damaged() {
        assert!(stored_as(|_| String::new()).damaged.contains_key("a/b.yaml"));
    }

    #[test]
    fn a_copy_cannot_name_a_file_of_git() {
        let mut tree = Tree::from([(stored_path(".git"), encode(b""))]);
        assert!(Base::take_from(&mut tree).is_err());
    }
}
