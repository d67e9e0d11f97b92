use crate::check::shape::ValueType;
use crate::check::{Findings, Severity, Subject};
use crate::inventory::{FileNode, Object};

pub fn check(subject: &Subject, findings: &mut Findings) {
    for object in subject.objects_and_patches() {
        // Kustomize quotes an object's own annotations, and every word such as `no` or `on`.
        let is_kustomized = subject.is_kustomized(object.root.file);
        let is_short_word =
            |text: &str| text.chars().all(char::is_alphabetic) && text.len() < "true".len();
        let is_quoted = |node: &FileNode| is_kustomized && node.text().is_some_and(is_short_word);
        let severity = Severity::error_if(!is_kustomized);
        for node in object.root.values_at("metadata.annotations") {
            report(node, severity, findings);
        }
        for node in text_fields(object).into_iter().filter(|node| !is_quoted(node)) {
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

fn text_fields<'a>(object: &Object<'a>) -> Vec<FileNode<'a>> {
    let root = object.root;
    let mut fields: Vec<FileNode> = root.values_at("metadata.labels").collect();
    fields.extend(["metadata.name", "metadata.namespace"].iter().filter_map(|path| root.at(path)));
    match (object.group, object.kind) {
        ("", "ConfigMap") => fields.extend(root.values_at("data")),
        ("", "Secret") => fields.extend(root.values_at("stringData")),
        ("", "Service") => fields.extend(root.values_at("spec.selector")),
        ("", "Pod") => pod_fields(root, &mut fields),
        ("apps" | "batch", _) => {
            let workload = root.at("spec.jobTemplate").unwrap_or(root);
            fields.extend(workload.values_at("spec.selector.matchLabels"));
            workload.at("spec.template").into_iter().for_each(|pod| pod_fields(pod, &mut fields));
        }
        _ if object.is_managed_resource() => fields.extend(root.values_at("spec.forProvider.tags")),
        _ => {}
    }
    fields
}

fn pod_fields<'a>(pod: FileNode<'a>, fields: &mut Vec<FileNode<'a>>) {
    for path in ["metadata.labels", "metadata.annotations", "spec.nodeSelector"] {
        fields.extend(pod.values_at(path));
    }
    for container in pod.items_at("spec.containers").chain(pod.items_at("spec.initContainers")) {
        fields.extend(container.items_at("args").chain(container.items_at("command")));
        fields.extend(container.items_at("env").filter_map(|variable| variable.at("value")));
    }
}
