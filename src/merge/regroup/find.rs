//! Where the generated objects are that their own files lack. As with moves, doubt means nowhere.

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;
use rayon::prelude::*;

use super::{Regrouping, Relocation};
use crate::merge::moves::Moves;
use crate::merge::objects::{ObjectFile, ObjectId, ObjectText, may_have_objects};
use crate::tree::{self, Bytes, Tree};

impl Regrouping {
    /// Looks for the objects of `base` in `user`. A move that turns out to be no move of a whole
    /// file to a file of its own is taken out of `moves`.
    ///
    /// `render` is the new one, where that is known already: it may want a path that a file moved to.
    pub fn find(base: &Tree, user: &Tree, render: &Tree, moves: &mut Moves) -> Self {
        drop_moves_to_copies(base, user, moves);
        let is_touched = |(path, content): &(&String, &Bytes)| {
            base.get(*path) != user.get(*path) && may_have_objects(path, content)
        };
        let files: Vec<Generated> = (base.par_iter().filter(is_touched))
            .filter_map(|(path, base)| Generated::read(path, base, moves.current_path(path), user))
            .collect();

        let is_wanted_too = |it: &Generated| {
            it.is_moved() && render.contains_key(it.path) && render.contains_key(&it.kept_at)
        };
        let mut relocations = Vec::new();
        let missing: Vec<_> =
            files.iter().flat_map(|file| file.missing().map(|id| (file.path, id))).collect();
        if !missing.is_empty() {
            let candidates = user.iter().filter(is_touched).map(|(path, _)| path).collect();
            relocations = ObjectSearch::new(candidates, user, &files).run(&missing);
        }

        // A file that others share is rebuilt from objects alone, so its own have to be among them.
        let involved: HashSet<String> =
            relocations.iter().flat_map(|it| [it.from.clone(), it.to.clone()]).collect();
        let hosts: HashSet<String> = relocations.iter().map(|it| it.to.clone()).collect();
        for file in &files {
            let is_split_after_move = file.is_moved() && involved.contains(file.path);
            let is_shared = file.shares_its_new_file() || is_wanted_too(file);
            if hosts.contains(&file.kept_at) || is_shared || is_split_after_move {
                moves.remove(file.path);
                relocations.extend(file.present());
            }
        }
        let by_file = relocations.into_iter().into_group_map_by(|it| it.from.clone());
        Self { relocations: by_file.into_iter().collect() }
    }
}

/// A file in another folder is only a copy if the objects are still in their own folder as well.
fn drop_moves_to_copies(base: &Tree, user: &Tree, moves: &mut Moves) {
    let ids_in = |content: &Bytes| {
        let objects = ObjectFile::read(content).map(|manifest| manifest.objects());
        objects.into_iter().flatten().filter_map(|object| object.id)
    };
    let mut by_folder: HashMap<String, HashSet<ObjectId>> = HashMap::new();
    moves.0.retain(|from, to| {
        let folder = tree::parent(from);
        if folder == tree::parent(to) {
            return true;
        }
        let nearby = by_folder.entry(folder.to_owned()).or_insert_with(|| {
            let files = tree::under(user, folder).filter(|(path, content)| {
                tree::parent(path) == folder
                    && base.get(*path) != Some(content)
                    && may_have_objects(path, content)
            });
            files.flat_map(|(_, content)| ids_in(content)).collect()
        });
        let ids: Vec<ObjectId> =
            base.get(from).filter(|_| !nearby.is_empty()).into_iter().flat_map(ids_in).collect();
        ids.is_empty() || !ids.iter().all(|id| nearby.contains(id))
    });
}

/// A generated file that the user has changed, moved or deleted.
struct Generated<'t> {
    path: &'t str,
    kept_at: String,
    /// What the base has in it.
    in_base: Vec<Option<ObjectId>>,
    /// The documents of the user's version.
    kept: Vec<Option<ObjectId>>,
}

impl<'t> Generated<'t> {
    /// `None` if either version is no data, which is for the merge to deal with.
    fn read(path: &'t str, base: &[u8], kept_at: &str, user: &Tree) -> Option<Self> {
        let ids = |content: &[u8]| {
            Some(ObjectFile::read(content)?.documents().into_iter().map(|it| it.id).collect())
        };
        let kept = user.get(kept_at).map_or(Some(Vec::new()), |content| ids(content))?;
        Some(Self { path, kept_at: kept_at.to_owned(), in_base: ids(base)?, kept })
    }

    fn is_moved(&self) -> bool {
        self.kept_at != self.path
    }

    /// Whether it moved into a file with further objects, which has to stay even if this one goes.
    fn shares_its_new_file(&self) -> bool {
        self.is_moved()
            && self.kept.len() > self.in_base.len()
            && self.present().count() == self.in_base.len()
    }

    /// The user's version of a rendered object. In its own file, kind and name are proof enough.
    fn counterpart(&self, id: &ObjectId) -> Option<&ObjectId> {
        let namesakes =
            || self.kept.iter().flatten().filter(|it| it.kind == id.kind && it.name == id.name);
        let is_of_a_twin = |kept: &&ObjectId| self.in_base.iter().flatten().any(|it| it == *kept);
        namesakes().find(|it| *it == id).or_else(|| namesakes().find(|it| !is_of_a_twin(it)))
    }

    fn missing(&self) -> impl Iterator<Item = &ObjectId> {
        self.in_base.iter().flatten().filter(|id| self.counterpart(id).is_none())
    }

    fn present(&self) -> impl Iterator<Item = Relocation> {
        self.in_base.iter().flatten().filter_map(|id| {
            Some(Relocation {
                from: self.path.to_owned(),
                in_base: id.clone(),
                to: self.kept_at.clone(),
                kept: self.counterpart(id)?.clone(),
                list: None,
            })
        })
    }
}

/// The user's objects that no generated file accounts for.
struct ObjectSearch<'t> {
    by_name: HashMap<String, Vec<Candidate<'t>>>,
    /// The files that do not parse, each with its words.
    broken: Vec<(&'t str, BTreeSet<&'t str>)>,
}

struct Candidate<'t> {
    path: &'t str,
    id: ObjectId,
    list: Option<usize>,
}

impl<'t> ObjectSearch<'t> {
    fn new(paths: Vec<&'t String>, user: &'t Tree, generated: &[Generated]) -> Self {
        let present = generated.iter().flat_map(Generated::present);
        let accounted: HashSet<(String, ObjectId)> = present.map(|it| (it.to, it.kept)).collect();
        let read = |path: &'t String| (path, ObjectFile::read(&user[path]).map(|it| it.objects()));
        let mut search = Self { by_name: HashMap::new(), broken: Vec::new() };
        for (path, objects) in paths.into_par_iter().map(read).collect::<Vec<_>>() {
            let Some(objects) = objects else {
                search.broken.extend(words_if_broken(&user[path]).map(|words| (&**path, words)));
                continue;
            };
            for ObjectText { id, list, .. } in objects {
                let Some(id) = id else { continue };
                if !accounted.contains(&(path.clone(), id.clone())) {
                    let namesakes = search.by_name.entry(id.name.clone()).or_default();
                    namesakes.push(Candidate { path, id, list });
                }
            }
        }
        search
    }

    fn run(&self, missing: &[(&str, &ObjectId)]) -> Vec<Relocation> {
        let mut found: Vec<_> =
            missing.iter().filter_map(|(from, id)| self.locate(from, id)).collect();
        // An object that two missing ones lead to is neither of them.
        let claims = found.iter().counts_by(|it| (it.to.clone(), it.kept.clone()));
        found.retain(|it| claims[&(it.to.clone(), it.kept.clone())] == 1);
        found
    }

    fn locate(&self, from: &str, id: &ObjectId) -> Option<Relocation> {
        let relocation = |to: &str, kept: &ObjectId, list| Relocation {
            from: from.to_owned(),
            in_base: id.clone(),
            to: to.to_owned(),
            kept: kept.clone(),
            list,
        };
        let is_near = |path: &str| tree::parent(path) == tree::parent(from);
        let rank = |it: &Candidate| (it.id == *id, is_near(it.path));
        let namesakes = self.by_name.get(&id.name).into_iter().flatten();
        let best = namesakes.filter(|it| it.id.may_be(id)).max_set_by_key(|it| rank(it));
        if best.is_empty() {
            // It may be in a file that does not parse. Taken for deleted, it would never get this
            // change, so the merge is sent to that file, and stops there.
            let names_it =
                |words: &BTreeSet<&str>| words.contains(&*id.kind) && words.contains(&*id.name);
            let (path, _) =
                self.broken.iter().find(|(path, words)| is_near(path) && names_it(words))?;
            return Some(relocation(path, id, None));
        }
        best.into_iter().exactly_one().ok().map(|it| relocation(it.path, &it.id, it.list))
    }
}

/// The words of a file that is not data, unless it is a Helm template and so never was.
fn words_if_broken(content: &[u8]) -> Option<BTreeSet<&str>> {
    let text = str::from_utf8(content).ok()?;
    let is_template = [": {{", ": { {", "{{-"].iter().any(|sign| text.contains(sign));
    (!is_template)
        .then(|| text.split(|c: char| c.is_whitespace() || "\"',{}".contains(c)).collect())
}
