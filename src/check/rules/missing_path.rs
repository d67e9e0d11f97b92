use std::collections::{BTreeSet, HashSet};

use crate::check::facts::FACTS;
use crate::check::{Findings, Severity, Subject};
use crate::inventory::{Broken, Reference};
use crate::{text, tree};

/// How many paths around a missing one are looked at for a suggestion.
const MAX_CANDIDATES: usize = 300;

pub fn check(subject: &Subject, findings: &mut Findings) {
    // Thousands of generated Applications may share a place, and the advice is slow to find.
    let mut reported = HashSet::new();
    for broken in &subject.broken {
        let Broken { node, path, .. } = broken;
        let place = (node.file.id(), node.yaml.span.start);
        if !subject.context.stands_for(broken.revision.as_deref())
            || subject.context.is_unread(path)
            || !reported.insert(place)
        {
            continue;
        }
        let is_file = broken.reference == Reference::SourcePath && subject.files.has_file(path);
        let message = match broken.reference {
            _ if is_file => format!("`{path}` is a file, not a folder"),
            Reference::SourcePath => format!("the folder `{path}` does not exist"),
            Reference::ValuesFile => format!("the values file `{path}` does not exist"),
            Reference::KustomizeEntry => format!("`{path}` does not exist"),
            Reference::SourceType => {
                format!("`{path}` has no chart or kustomization for this source's settings")
            }
            Reference::SourceRef => format!("no source has `ref: {path}`"),
            Reference::KustomizeBase => format!("the folder `{path}` has no kustomization"),
            Reference::KustomizeCycle => format!("`{path}` includes this kustomization in turn"),
        };
        let help = match broken.reference {
            _ if is_file => "name its folder, and the file in `directory.include`",
            Reference::SourceType => "correct the path, or remove the `helm` or `kustomize` block",
            Reference::SourceRef => "add that to the source that has the file",
            Reference::KustomizeBase => "add a kustomization.yaml to it, or list its files",
            Reference::KustomizeCycle => "remove one of the two entries",
            _ => &advice(subject, path),
        };
        // An installer may render the file into the copy of the repository that Argo CD reads.
        let mut templates = FACTS.template_endings.iter().map(|ending| format!("{path}{ending}"));
        match templates.find(|template| subject.files.has_file(template)) {
            Some(template) => {
                findings.warn(*node, message, format!("render it from `{template}` and commit it"));
            }
            None => findings.error(*node, message, help),
        }
    }
    values_outside_chart(subject, findings);
}

/// Helm looks for a plain path inside the chart that it has fetched, and never in this repository.
fn values_outside_chart(subject: &Subject, findings: &mut Findings) {
    let apps = subject.apps.iter().filter(|app| app.has_final_fields);
    for source in apps.flat_map(|app| &app.sources).filter(|source| source.chart.is_some()) {
        for path in source.value_paths.iter().filter(|path| !path.starts_with('$')) {
            // Any chart may have a file of a name such as `values-production.yaml`.
            let local = subject.context.origin.local_path(path).filter(|it| it.contains('/'));
            if path.starts_with("../") || local.is_some_and(|it| subject.files.has_file(&it)) {
                findings.add(
                    Severity::error_if(!source.node.is_true_at("helm.ignoreMissingValueFiles")),
                    path.node,
                    format!("`{}` is looked for inside the chart, not in this repository", &**path),
                    "add this repository as a source with `ref: values`, and start the path with `$values/`",
                );
            }
        }
    }
}

fn advice(subject: &Subject, path: &str) -> String {
    let mut around = tree::parent(path);
    while !subject.files.has_folder(around) {
        around = tree::parent(around);
    }
    let is_file = tree::file_name(path).contains('.');
    let nearby =
        [around, tree::parent(around)].map(|folder| tree::under(&subject.files.tree, folder));
    let candidates: BTreeSet<&str> =
        (nearby.into_iter().flat_map(|files| files.take(MAX_CANDIDATES)))
            .flat_map(|(file, _)| {
                let folders = file.match_indices('/').map(|(end, _)| &file[..end]);
                folders.filter(move |_| !is_file).chain(is_file.then_some(file))
            })
            .filter(|candidate| *candidate != around && resembles(candidate, path))
            .collect();
    match text::nearest(path, candidates) {
        Some(near) if near.eq_ignore_ascii_case(path) => {
            format!("letter case counts: it is `{near}`")
        }
        Some(near) => format!("did you mean `{near}`?"),
        None => "correct the path or add what it names; Git keeps no empty folder".to_owned(),
    }
}

/// Long paths share so much that all of them look alike, unless they are compared part by part.
fn resembles(candidate: &str, path: &str) -> bool {
    let [own, wanted] = [candidate, path].map(|path| tree::file_name(path).to_lowercase());
    let is_sibling = tree::parent(candidate).eq_ignore_ascii_case(tree::parent(path));
    let is_within =
        |one: &str, other: &str| one.split('/').all(|part| other.split('/').any(|own| own == part));
    own == wanted && (is_within(candidate, path) || is_within(path, candidate))
        || text::is_within(2, &candidate.to_lowercase(), &path.to_lowercase())
        || is_sibling
            && (text::is_within(2 + wanted.len() / 10, &own, &wanted)
                || own.contains(&wanted)
                || wanted.contains(&own))
}
