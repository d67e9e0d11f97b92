//! Generated objects that the user has gathered into one file, or split over several.
//!
//! They are found by group, kind and name (`find`). The base and the new render are then rearranged
//! the way that the user has it, and from there on it is a merge like any other.

mod find;
mod restore;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;

use super::conflict::{Conflict, Decision, Note};
use super::merger::{Merged, merge};
use super::objects::{self, ObjectFile, ObjectId, ObjectText};
use super::paths::Trees;
use crate::tree::Tree;

#[derive(Clone, Default)]
pub struct Regrouping {
    /// By the generated file that the objects come from.
    relocations: BTreeMap<String, Vec<Relocation>>,
}

/// A generated object in a *host*: a file of the user's that is not simply a version of its own file.
#[derive(Clone)]
struct Relocation {
    from: String,
    in_base: ObjectId,
    /// The host.
    to: String,
    /// What it is called there.
    kept: ObjectId,
    /// Which of the host's `List`s it is an item of, if any.
    list: Option<usize>,
}

impl Regrouping {
    fn all(&self) -> impl Iterator<Item = &Relocation> {
        self.relocations.values().flatten()
    }

    pub fn hosts(&self) -> BTreeSet<&str> {
        self.all().map(|it| it.to.as_str()).collect()
    }

    /// The hosts of a generated file's objects.
    pub fn hosts_of(&self, generated: &str) -> BTreeSet<&str> {
        self.relocations.get(generated).into_iter().flatten().map(|it| it.to.as_str()).collect()
    }

    /// The generated files that have objects in `host`.
    pub fn sources_of(&self, host: &str) -> BTreeSet<&str> {
        self.all().filter(|it| it.to == host).map(|it| it.from.as_str()).collect()
    }

    /// Each generated file whose objects are in hosts, put together again from the user's versions.
    pub fn reassembled(&self, user: &Tree) -> Tree {
        let mut texts: HashMap<(&str, ObjectId), String> = HashMap::new();
        let hosts = self.hosts();
        for host in &hosts {
            for ObjectText { id, text, .. } in read_in(user, host, ObjectFile::objects) {
                texts.extend(id.map(|id| ((*host, id), text)));
            }
        }
        let reassemble = |(path, relocations): (&String, &Vec<Relocation>)| {
            let stayed = match hosts.contains(path.as_str()) {
                true => Vec::new(),
                false => read_in(user, path, ObjectFile::documents),
            };
            let relocated =
                relocations.iter().filter_map(|it| texts.get(&(&it.to, it.kept.clone())));
            let documents = stayed.iter().map(|it| &it.text).chain(relocated);
            (path.clone(), objects::joined(documents.map(String::as_str)))
        };
        self.relocations.iter().map(reassemble).collect()
    }

    /// [`merge`], with each object followed into its host. A host that is left blank goes.
    pub fn merge(&self, trees: &Trees, decide: &mut dyn FnMut(&Conflict) -> Decision) -> Merged {
        if self.relocations.is_empty() {
            return merge(trees, decide);
        }
        let (old, new) = (self.take_from(trees.base, trees), self.take_from(trees.rendered, trees));
        let followed: BTreeSet<(&String, &String)> =
            (self.all().zip(old.taken.iter().zip(&new.taken)))
                .filter(|(it, (old, new))| it.from != it.to && old != new)
                .map(|(it, _)| (&it.to, &it.from))
                .collect();
        let (base, rendered) = (self.with_hosts(old, trees.user), self.with_hosts(new, trees.user));
        // These tell a new file which folder its siblings went to.
        let emptied = self.all().filter(|it| !base.contains_key(&it.from));
        let mut moves = trees.moves.clone();
        moves.0.extend(emptied.map(|it| (it.from.clone(), it.to.clone())));

        let mut merged =
            merge(&Trees { base: &base, rendered: &rendered, moves: &moves, ..*trees }, decide);
        for host in self.hosts() {
            if let Some(content) = merged.changes.get_mut(host) {
                content.take_if(|content| objects::is_blank(content));
            }
        }
        let changed = followed.into_iter().filter(|(host, _)| merged.changes.contains_key(*host));
        let notes = changed
            .map(|(host, from)| Note::FollowedMove { file: host.clone(), from: from.clone() });
        merged.notes.extend(notes);
        merged
    }

    /// Takes the relocated objects out of the base or the new render.
    fn take_from(&self, render: &Tree, trees: &Trees) -> Taken {
        let is_fresh = |path: &&String| !trees.base.contains_key(*path);
        let has_lost_files = self.relocations.keys().any(|path| !render.contains_key(path));
        // An object whose file the render has dropped may live on in one that it has added.
        let fresh: Vec<&String> =
            render.keys().filter(|path| has_lost_files && is_fresh(path)).collect();
        let mut files: BTreeMap<&String, Vec<ObjectText>> =
            (self.relocations.keys().chain(fresh.iter().copied()))
                .map(|path| (path, read_in(render, path, ObjectFile::documents)))
                .collect();
        let mut opened = BTreeSet::new();
        let mut take = |path: &String, position: &dyn Fn(&[ObjectText]) -> Option<usize>| {
            let objects = files.get_mut(path)?;
            let object = objects.remove(position(objects)?);
            opened.insert(path.clone());
            Some(object.text)
        };
        let mut taken = Vec::new();
        for Relocation { from, in_base, .. } in self.all() {
            let was_alone = || read_in(trees.base, from, ObjectFile::documents).len() == 1;
            let same = |objects: &[ObjectText]| {
                objects.iter().position(|it| it.id.as_ref() == Some(in_base))
            };
            let text = take(from, &same)
                .or_else(|| take(from, &|objects| successor(objects, in_base, was_alone())))
                .or_else(|| fresh.iter().find_map(|path| take(path, &same)));
            taken.push(text);
        }
        let mut rest = render.clone();
        for path in opened {
            let text = objects::joined(files[&path].iter().map(|it| it.text.as_str()));
            match text.is_empty() {
                true => rest.remove(&path),
                false => rest.insert(path, text),
            };
        }
        Taken { rest, taken }
    }

    /// A render with each object that was taken from it in its host, and in its `List` there.
    fn with_hosts(&self, Taken { mut rest, taken }: Taken, user: &Tree) -> Tree {
        for (host, relocated) in self.all().zip(taken).into_group_map_by(|(it, _)| &it.to) {
            let within = |list: Option<usize>| {
                let here = relocated.iter().filter(move |(relocation, _)| relocation.list == list);
                here.filter_map(|(_, text)| text.as_deref())
            };
            let lists = 0..read_in(user, host, ObjectFile::list_count);
            let lists = lists.map(|list| objects::listed(within(Some(list)))).collect_vec();
            let own = rest.get(host).map(|it| String::from_utf8_lossy(it)).unwrap_or_default();
            let documents =
                [&*own].into_iter().chain(within(None)).chain(lists.iter().map(|it| &**it));
            let content = objects::joined(documents);
            rest.insert(host.clone(), content);
        }
        rest
    }
}

/// A render, taken apart.
struct Taken {
    rest: Tree,
    /// The text of each relocated object, in the order of [`Regrouping::all`], if the render has it.
    taken: Vec<Option<String>>,
}

/// What `read` gets from a file, or nothing if that is absent or no data.
fn read_in<T: Default>(tree: &Tree, path: &str, read: fn(&ObjectFile) -> T) -> T {
    let manifest = tree.get(path).and_then(|content| ObjectFile::read(content));
    manifest.as_ref().map(read).unwrap_or_default()
}

/// What has become of `old` in its file: the only object of its kind and name, in another namespace
/// or API group. Or, if each is alone in the file, one of its kind under a new name.
fn successor(objects: &[ObjectText], old: &ObjectId, was_alone: bool) -> Option<usize> {
    let may_be_renamed = was_alone && objects.len() == 1;
    let fits = |id: &ObjectId| id.kind == old.kind && (id.name == old.name || may_be_renamed);
    objects.iter().positions(|it| it.id.as_ref().is_some_and(fits)).exactly_one().ok()
}
