use crate::check::{Findings, Severity, Subject, text_fields};
use crate::inventory::FileNode;
use crate::schema::ValueType;

pub fn check(subject: &Subject, findings: &mut Findings) {
    for object in subject.objects_and_patches() {
        // Kustomize quotes an object's own annotations, and every word such as `no` or `on`.
        let is_kustomized = subject.is_kustomized(object.root.file);
        let is_quoted = |node: &FileNode| is_kustomized && text_fields::kustomize_quotes(node.yaml);
        let severity = Severity::error_if(!is_kustomized);
        for node in object.root.values_at("metadata.annotations") {
            report(node, severity, findings);
        }
        for node in text_fields::of(object).into_iter().filter(|node| !is_quoted(node)) {
            report(node, Severity::Error, findings);
        }
    }
    let charts = subject.files.iter().filter(|file| file.name() == "Chart.yaml");
    let dependencies =
        charts.flat_map(|file| file.roots()).flat_map(|c| c.items_at("dependencies"));
    for version in dependencies.filter_map(|dependency| dependency.at("version")) {
        report(version, Severity::Warning, findings);
    }
}

fn report(node: FileNode, severity: Severity, findings: &mut Findings) {
    if let Some(kind @ (ValueType::Boolean | ValueType::Integer | ValueType::Number)) =
        ValueType::of(node.yaml)
    {
        let message = format!("this value is read as {}, where text belongs", kind.noun());
        findings.add(severity, node, message, "put it in quotes");
    }
}
