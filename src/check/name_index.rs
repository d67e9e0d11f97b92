//! Objects that others refer to by name, indexed so that a reference is found without a search.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Subject;
use crate::inventory::Object;

/// A group, a kind, and a name unless a kustomization may change it.
type Key<'a> = (&'a str, &'a str, Option<&'a str>);

#[derive(Default)]
pub struct NameIndex<'a> {
    /// Where the objects of each key end up. `None` stands for a namespace that cannot be told.
    namespaces: HashMap<Key<'a>, HashSet<Option<&'a str>>>,
    /// The first object of each group, kind and name.
    distinct: Vec<&'a Object<'a>>,
}

impl<'a> NameIndex<'a> {
    pub fn of(subject: &'a Subject<'a>, is_member: impl Fn(&Object) -> bool) -> Self {
        let (mut index, mut seen) = (Self::default(), BTreeSet::new());
        for object in subject.objects.iter().filter(|object| is_member(object)) {
            let name = (!subject.is_patched(object)).then_some(object.name);
            let places = index.namespaces.entry((object.group, object.kind, name)).or_default();
            let namespaces = subject.namespaces_of(object);
            places.extend(namespaces.is_empty().then_some(None));
            places.extend(namespaces.into_iter().map(Some));
            if seen.insert((object.group, object.kind, object.name)) {
                index.distinct.push(object);
            }
        }
        index
    }

    /// Whether such an object may be in one of `namespaces`, or without any, anywhere.
    pub fn has(&self, group: &str, kind: &str, name: &str, namespaces: &[&str]) -> bool {
        let keys = [(group, kind, Some(name)), (group, kind, None)];
        keys.iter().filter_map(|key| self.namespaces.get(key)).any(|places| {
            namespaces.is_empty()
                || places.contains(&None)
                || namespaces.iter().any(|namespace| places.contains(&Some(namespace)))
        })
    }

    pub fn is_empty(&self) -> bool {
        self.distinct.is_empty()
    }

    /// One object of each group, kind and name.
    pub fn iter(&self) -> impl Iterator<Item = &'a Object<'a>> {
        self.distinct.iter().copied()
    }
}
