//! Keeps a user's kustomization in step with the manifests that we add beside it or take away.
//!
//! Where one stands in a folder that would otherwise be synced whole, a file that it does not list
//! is never applied, and one that it lists in vain fails the build.

use crate::inventory::{KUSTOMIZATION_NAMES, is_kustomization};
use crate::tree::{self, Changes, Tree};
use crate::yaml::{self, Node, Route, edit};

pub fn follow(files: &Tree, render: &Tree, changes: &mut Changes) {
    let is_news = |(path, content): &(&String, &Option<_>)| {
        tree::is_yaml(path) && files.contains_key(*path) != content.is_some()
    };
    let news: Vec<_> = changes
        .iter()
        .filter(is_news)
        .map(|(path, content)| (path.clone(), content.clone()))
        .collect();
    for (path, content) in news {
        let beside = |name: &str| tree::join(tree::parent(&path), name);
        let names = KUSTOMIZATION_NAMES.map(beside);
        let Some(kustomization) = names.iter().find(|name| files.contains_key(*name)) else {
            continue;
        };
        // One that we render lists its files by itself.
        if is_kustomization(&path) || render.contains_key(&names[0]) {
            continue;
        }
        let current = changes.get(kustomization).map_or(files.get(kustomization), Option::as_ref);
        let text = current.and_then(|content| str::from_utf8(content).ok());
        if let Some(edited) =
            text.and_then(|text| edited(text, tree::file_name(&path), content.as_deref()))
        {
            changes.insert(kustomization.clone(), Some(edited.into_bytes().into()));
        }
    }
}

fn edited(kustomization: &str, name: &str, content: Option<&[u8]>) -> Option<String> {
    let first = |text: &str| yaml::parse(&edit::normalize(text)).ok()?.into_iter().next();
    let is_it = |item: &Node| item.text().is_some_and(|it| it.trim_start_matches("./") == name);
    let listed = first(kustomization)?.items_at("resources").iter().position(is_it);
    let resources = Route::dotted("resources");
    match (listed, content) {
        (None, Some(content)) => {
            first(str::from_utf8(content).ok()?)?.get("kind")?;
            edit::push(kustomization, 0, &resources, &yaml::quote(name)).ok()
        }
        (Some(index), None) => edit::remove(kustomization, 0, &resources.index(index)).ok(),
        _ => None,
    }
}
