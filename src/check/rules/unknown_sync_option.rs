use std::collections::HashSet;

use crate::check::facts::FACTS;
use crate::check::finding::nearest_or;
use crate::check::{Findings, Severity, Subject};
use crate::inventory::{FileNode, Object};
use crate::placeholder;
use crate::text;

const DOMAIN: &str = "argocd.argoproj.io";

pub fn check(subject: &Subject, findings: &mut Findings) {
    let options: Vec<String> = (FACTS.sync_options.iter())
        .flat_map(|(name, values)| values.iter().map(move |value| format!("{name}={value}")))
        .collect();
    let options: Vec<&str> = options.iter().map(String::as_str).collect();
    let objects = || subject.objects_and_patches();
    let listed = (subject.apps.iter())
        .flat_map(|app| app.manifest.items_at("spec.syncPolicy.syncOptions"))
        .filter_map(|node| Some((node, node.text()?)));
    let annotated = objects().filter_map(Object::sync_options_annotation).flat_map(words);
    report(listed.chain(annotated), "sync option", &options, findings);
    let hooks = objects().filter_map(|object| object.annotation("argocd.argoproj.io/hook"));
    report(hooks.flat_map(words), "hook", &Vec::from_iter(FACTS.hooks.iter()), findings);
    let policies =
        objects().filter_map(|it| it.annotation("argocd.argoproj.io/hook-delete-policy"));
    let known = Vec::from_iter(FACTS.hook_delete_policies.iter());
    report(policies.flat_map(words), "deletion policy", &known, findings);
    for object in objects() {
        wave(object, findings);
        stray_keys(object, findings);
    }
}

/// Argo CD's annotations, misspelt or among the labels.
fn stray_keys(object: &Object, findings: &mut Findings) {
    for field in ["metadata.annotations", "metadata.labels"] {
        for entry in object.root.entries_at(field).iter().filter(|it| it.name().contains("argo")) {
            let Some((domain, name)) = entry.name().split_once('/') else { continue };
            let is_near = |own: &&str| text::is_within((own.len() / 4).min(2), own, name);
            let Some(meant) = FACTS.annotations.iter().find(is_near) else { continue };
            let is_right = (field, domain, name) == ("metadata.annotations", DOMAIN, meant);
            if !is_right && (domain == "argoproj.io" || text::is_within(3, domain, DOMAIN)) {
                findings.warn(
                    object.root.to(&entry.key),
                    format!("Argo CD ignores `{}` under `{field}`", entry.name()),
                    format!("write the annotation `{DOMAIN}/{meant}`"),
                );
            }
        }
    }
}

fn words<'a>(annotation: FileNode<'a>) -> impl Iterator<Item = (FileNode<'a>, &'a str)> {
    annotation.text().unwrap_or_default().split(',').map(move |word| (annotation, word.trim()))
}

fn report<'a>(
    words: impl Iterator<Item = (FileNode<'a>, &'a str)>,
    noun: &str,
    known: &[&str],
    findings: &mut Findings,
) {
    let mut seen = HashSet::new();
    for (node, word) in words {
        if word.is_empty() || placeholder::is_templated(word) || known.contains(&word) {
            continue;
        }
        // A misspelt guard is ignored, and what it was to keep is deleted. Any other word does no
        // harm, and is mostly copied from one Application to the next.
        let is_near = |guard: &&str| text::is_within(2, &word.to_lowercase(), guard);
        let is_guard = ["prune=false", "delete=false"].iter().any(is_near);
        if is_guard || seen.insert(word) {
            let message = format!("Argo CD ignores the unknown {noun} `{word}`");
            findings.add(Severity::error_if(is_guard), node, message, advice(word, known));
        }
    }
}

/// Only names are compared at first, since `=true` makes all options look alike.
fn advice(word: &str, known: &[&str]) -> String {
    fn name(option: &str) -> &str {
        option.split(['=', ':']).next().unwrap_or_default()
    }
    let meant = text::nearest(name(word), known.iter().map(|option| name(option)));
    let namesakes = known.iter().copied().filter(|option| Some(name(option)) == meant);
    nearest_or(word, namesakes, "remove it")
}

fn wave(object: &Object, findings: &mut Findings) {
    let is_faulty = |text: &str| text.parse::<i64>().is_err() && !placeholder::in_name(text);
    if let Some(node) = object.wave_annotation().filter(|node| node.text().is_some_and(is_faulty)) {
        let message = "Argo CD ignores a sync wave that is no whole number";
        findings.warn(node, message, "write one such as \"1\"");
    }
}
