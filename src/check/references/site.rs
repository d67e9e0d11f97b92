//! The places in a managed resource at which references stand, and what those can match.

use crate::check::resources::ManagedResource;
use crate::expand::compose::unknown::may_equal;
use crate::yaml::{Node, Route, Step, Value};

/// The fields of `forProvider` that hold someone else's manifest.
const FOREIGN: [&str; 3] = ["manifest", "values", "varmap"];

/// A map within a resource's `forProvider`.
pub struct Site<'s, 'a> {
    pub user: &'s ManagedResource<'s, 'a>,
    pub route: Route,
    pub map: &'a Node,
}

impl<'s, 'a> Site<'s, 'a> {
    pub fn all_of(user: &'s ManagedResource<'s, 'a>) -> Vec<Self> {
        const PARAMETERS: &str = "spec.forProvider";
        let top =
            user.object.root.yaml.at(PARAMETERS).map(|node| (Route::dotted(PARAMETERS), node));
        let (mut open, mut sites) = (Vec::from_iter(top), Vec::new());
        while let Some((route, node)) = open.pop() {
            open.extend(
                node.items().iter().enumerate().map(|(index, it)| (route.index(index), it)),
            );
            let entries = node
                .effective_entries()
                .filter(|it| it.value.text().is_none() && !FOREIGN.contains(&it.name()));
            open.extend(entries.map(|entry| (route.key(entry.name()), &entry.value)));
            sites.extend(matches!(node.value, Value::Map(_)).then_some(Self {
                user,
                route,
                map: node,
            }));
        }
        sites
    }

    /// In the form of [`super::Reference::parent`].
    pub fn parent(&self) -> String {
        let keys = self.route.0.iter().skip(2).filter(|step| matches!(step, Step::Key(_)));
        Route(keys.cloned().collect()).to_dotted()
    }

    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.map.get(key).filter(|value| !value.is_null())
    }

    pub fn may_have(&self, key: &str) -> bool {
        self.get(key).is_some() || self.user.may_gain(&self.route.key(key))
    }

    /// A namespaced resource looks in its own namespace, unless `wanted` names another.
    pub fn reaches(&self, wanted: &Node, target: &ManagedResource) -> bool {
        let namespace = wanted.text_at("namespace").unwrap_or(self.user.namespace);
        namespace.is_empty()
            || target.namespace.is_empty()
            || may_equal(namespace, target.namespace)
    }
}

/// Whether a reference or a selector may match nothing.
pub fn is_optional(wanted: &Node) -> bool {
    wanted.text_at("policy.resolution") == Some("Optional")
}

pub fn may_have_labels(
    manifest: &Node,
    wanted: &[(&str, &str)],
    may_gain: impl Fn(&Route) -> bool,
) -> bool {
    let labels = manifest.at("metadata.labels");
    wanted.iter().all(|(key, value)| match labels.and_then(|it| it.get(key)?.text()) {
        Some(own) => may_equal(own, value),
        None => may_gain(&Route::dotted("metadata.labels").key(key)),
    })
}
