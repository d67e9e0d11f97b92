//! What a Role or a binding grants that it did not before.

use itertools::{Itertools, iproduct};

use crate::inventory::{FileNode, Object};
use crate::text::some_of;

const GROUP: &str = "rbac.authorization.k8s.io";
/// No real rule comes near it, and the product of three lists can be vast.
const MAX_GRANTS: usize = 10_000;

/// `old` is `None` for a new object. A new Role grants nothing until it is bound.
pub fn widening(old: Option<&Object>, new: &Object) -> Option<String> {
    match (new.group, new.kind) {
        (GROUP, "Role" | "ClusterRole") => {
            let had = old?.root.items_at("rules").collect_vec();
            let gained = new
                .root
                .items_at("rules")
                .flat_map(grants)
                .filter(|it| !had.iter().any(|rule| it.is_within(*rule)));
            let by_resource = gained.into_group_map_by(Grant::target);
            let by_resource = by_resource.into_iter().sorted_by(|(a, _), (b, _)| a.cmp(b));
            let gains = by_resource.map(|(resource, all)| {
                format!("`{}` on `{resource}`", all.iter().map(|it| it.verb).unique().join(", "))
            });
            Some(format!("RBAC is widened: it now grants {}.", some_of(gains)?))
        }
        (GROUP, "RoleBinding" | "ClusterRoleBinding") => {
            let role = |it: &Object| it.root.text_at("roleRef.name").map(str::to_owned);
            let had = old.filter(|old| role(old) == role(new)).map(subjects).unwrap_or_default();
            let gained = some_of(subjects(new).into_iter().filter(|it| !had.contains(it)))?;
            let scope = if new.kind == "RoleBinding" { "" } else { " in the whole cluster" };
            Some(format!("RBAC is widened: it gives `{}` to {gained}{scope}.", role(new)?))
        }
        _ => None,
    }
}

fn subjects(binding: &Object) -> Vec<String> {
    let name = |subject: FileNode| {
        let name =
            ["namespace", "name"].into_iter().filter_map(|key| subject.text_at(key)).join("/");
        format!("{} `{name}`", subject.text_at("kind").unwrap_or_default())
    };
    binding.root.items_at("subjects").map(name).collect()
}

struct Grant<'a> {
    verb: &'a str,
    /// `None` for a URL that is no resource.
    group: Option<&'a str>,
    resource: &'a str,
    /// `None` for every object.
    name: Option<&'a str>,
}

fn grants(rule: FileNode<'_>) -> Vec<Grant<'_>> {
    let list = |key| rule.texts_at(key).collect_vec();
    let resources =
        iproduct!(list("apiGroups"), list("resources")).map(|(group, it)| (Some(group), it));
    let targets = resources.chain(list("nonResourceURLs").into_iter().map(|url| (None, url)));
    let names = list("resourceNames").into_iter().map(Some).pad_using(1, |_| None).collect_vec();
    let all = iproduct!(targets, list("verbs"), names);
    all.take(MAX_GRANTS)
        .map(|((group, resource), verb, name)| Grant { verb, group, resource, name })
        .collect()
}

impl Grant<'_> {
    /// As kubectl writes it: `deployments.apps`.
    fn target(&self) -> String {
        [self.resource].into_iter().chain(self.group.filter(|it| !it.is_empty())).join(".")
    }

    fn is_within(&self, rule: FileNode) -> bool {
        let has = |key, wanted| rule.texts_at(key).any(|it| it == "*" || it == wanted);
        let is_for_any_name = rule.texts_at("resourceNames").next().is_none();
        let has_target = match self.group {
            Some(group) => has("apiGroups", group) && has("resources", self.resource),
            None => has("nonResourceURLs", self.resource),
        };
        has_target
            && has("verbs", self.verb)
            && (is_for_any_name
                || self
                    .name
                    .is_some_and(|name| rule.texts_at("resourceNames").any(|it| it == name)))
    }
}
