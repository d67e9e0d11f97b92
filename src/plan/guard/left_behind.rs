//! The files that stay where they are while the Application that reads them moves on.

use std::collections::{BTreeMap, HashSet};

use super::assessment::{Assessment, Cause, Hazard};
use crate::inventory::{App, Content, File, Files, KUSTOMIZATION_NAMES, Source};
use crate::plan::comparison::Comparison;
use crate::plan::facts::FACTS;
use crate::tree::{self, Tree};

/// Reports each such file. One that has a hazard already keeps only that: moving it cures both.
pub fn judge(comparison: &Comparison, found: &mut Assessment) {
    let after = &comparison.after;
    let files = after.inventory.files;
    let synced: HashSet<&str> =
        after.apps().flat_map(|app| &app.sources).filter_map(|it| it.folder.as_deref()).collect();
    let mut hazards: BTreeMap<&str, Hazard> = BTreeMap::new();
    for (old, new) in comparison.kept_apps() {
        for (was, is) in old.sources.iter().zip(&new.sources) {
            let Some(target) = describe(is).filter(|it| Some(it) != describe(was).as_ref()) else {
                continue;
            };
            let tree = &files.tree;
            let whole = manifests(old, new, tree).chain(other_inputs(was, is, &synced, tree));
            let whole = whole.map(|file| (file, "this file".to_owned()));
            for (file, what) in whole.chain(dependency(was, is, files)) {
                hazards.entry(file).or_insert_with(|| Hazard {
                    object: format!("{} {}", old.object.kind, old.object.name),
                    file: file.to_owned(),
                    reason: format!("would sync {target}, and leave {what} behind"),
                    cause: Cause::LeftBehind,
                });
            }
        }
    }
    for graver in found.hazards.iter_mut().filter(|it| hazards.contains_key(it.file.as_str())) {
        graver.cause = Cause::MovedFolder;
    }
    found.hazards.iter().for_each(|graver| drop(hazards.remove(graver.file.as_str())));
    found.hazards.extend(hazards.into_values());
}

/// What a source syncs, in words.
fn describe(source: &Source) -> Option<String> {
    let pattern = source.node.text_at("directory.include").unwrap_or_default();
    let what = match source.content {
        Content::Helm => "the chart in ",
        Content::Kustomize => "the kustomization in ",
        _ => "",
    };
    Some(format!("{what}{}", tree::join(source.path.as_ref()?, pattern)))
}

/// The files that are still there, though the Application has lost one of their objects.
fn manifests<'a>(old: &'a App, new: &'a App, files: &'a Tree) -> impl Iterator<Item = &'a str> {
    let kept: HashSet<_> = new.objects.iter().map(|it| (it.object.kind, it.object.name)).collect();
    let read: HashSet<_> = new.objects.iter().map(|it| it.object.path()).collect();
    let lost =
        old.objects.iter().filter(move |it| !kept.contains(&(it.object.kind, it.object.name)));
    lost.map(|it| it.object.path()).filter(move |it| files.contains_key(*it) && !read.contains(it))
}

/// What a chart or a kustomization may read beside manifests: templates, values and patches.
fn other_inputs<'t>(
    was: &Source,
    is: &Source,
    synced: &HashSet<&str>,
    files: &'t Tree,
) -> Vec<&'t str> {
    let (folders, indexes): (&[&str], &[&str]) = match was.content {
        Content::Helm => (&["."], &["Chart.yaml"]),
        Content::Kustomize => (&[".", "../base"], &KUSTOMIZATION_NAMES),
        _ => return Vec::new(),
    };
    let mut left = Vec::new();
    for folder in folders {
        let place = |source: &Source| tree::resolve(source.folder.as_ref()?, folder);
        let Some((from, to)) = place(was).zip(place(is)) else { continue };
        // The old folder may still be in use, as an app's chart is when one environment overrides it.
        let is_in_use = indexes.iter().any(|name| files.contains_key(&tree::join(&from, name)));
        left.extend(tree::under(files, &from).map(|(path, _)| path).filter(|path| {
            let inner = path[from.len()..].trim_start_matches('/');
            let is_part = inner.split_once('/').is_some_and(|(it, _)| FACTS.chart_folders.has(it));
            let mut between = tree::folders_of(path).take_while(|it| *it != from);
            (is_part || !is_in_use && !inner.ends_with(".md"))
                && !between.any(|it| synced.contains(it) || it == to)
                && !is.value_files.iter().any(|file| file.path == *path)
                && !files.contains_key(&tree::join(&to, inner))
        }));
    }
    left
}

/// A dependency that the old chart has and the new one lacks, with the old one's Chart.yaml.
fn dependency<'f>(was: &Source, is: &Source, files: &'f Files) -> Option<(&'f str, String)> {
    let chart = |source: &Source| files.get(&tree::join(source.folder.as_ref()?, "Chart.yaml"));
    let names = |chart: &'f File| {
        let all = chart.documents.iter().flat_map(|root| root.items_at("dependencies"));
        all.filter_map(|it| it.text_at("alias").or(it.text_at("name")))
    };
    let (old, new) = chart(was).zip(chart(is))?;
    let lost = names(old).find(|name| !names(new).any(|it| it == *name))?;
    Some((&old.path, format!("the dependency {lost}")))
}
