use std::collections::HashMap;

use itertools::Itertools;

use crate::check::finding::nearest_or;
use crate::check::workloads::{ObscureNamespaces, OperatedNames, is_seen_whole, nodes_at, pod_of};
use crate::check::{Findings, Subject};
use crate::inventory::{FileNode, Object};
use crate::placeholder;
use crate::yaml::Entry;

/// With more workloads in a namespace, its Services are not compared with each of them.
const MAX_WORKLOADS: usize = 1000;

struct Workload<'a> {
    object: &'a Object<'a>,
    pod: FileNode<'a>,
}

pub fn check(subject: &Subject, findings: &mut Findings) {
    let mut workloads: HashMap<&str, Vec<Workload>> = HashMap::new();
    for app in &subject.apps {
        for managed in &app.objects {
            let Some(pod) = pod_of(&managed.object) else { continue };
            let namespace = subject.identity(app, managed).namespace;
            workloads.entry(namespace).or_default().push(Workload { object: &managed.object, pod });
        }
    }
    workloads.retain(|_, all| all.len() <= MAX_WORKLOADS);
    let obscure = ObscureNamespaces::of(subject);
    for app in subject.apps.iter().filter(|app| is_seen_whole(subject, app)) {
        let mut operated = None;
        for managed in app.objects.iter().filter(|it| it.object.is("", "Service")) {
            let (service, namespace) = (&managed.object, subject.identity(app, managed).namespace);
            let selector = service.root.entries_at("spec.selector");
            let Some(workloads) = workloads.get(namespace) else { continue };
            let operated = operated.get_or_insert_with(|| OperatedNames::of(app));
            let is_operated =
                |label: &Entry| label.value.text().is_none_or(|it| operated.may_explain(it));
            if selector.is_empty() || obscure.has(namespace) || selector.iter().any(is_operated) {
                continue;
            }
            match &workloads.iter().filter(|it| it.may_match(selector)).collect_vec()[..] {
                [] => report_selector(service, selector, workloads, findings),
                selected => check_ports(service, selected, findings),
            }
        }
    }
}

impl Workload<'_> {
    /// `None` if its pods lack the label's key.
    fn agrees(&self, label: &Entry) -> Option<bool> {
        let own = self.pod.at("metadata.labels")?.get(label.name())?.text()?;
        let wanted = label.value.text()?;
        Some(own == wanted || placeholder::in_name(own) || placeholder::in_name(wanted))
    }

    /// A controller may add a label to a running pod, such as the one that marks a leader.
    fn may_match(&self, selector: &[Entry]) -> bool {
        let mut verdicts = selector.iter().filter_map(|label| self.agrees(label)).peekable();
        verdicts.peek().is_some() && verdicts.all(|agrees| agrees)
    }
}

fn report_selector(
    service: &Object,
    selector: &[Entry],
    workloads: &[Workload],
    findings: &mut Findings,
) {
    let likeness = |it: &&Workload| {
        let agreeing = selector.iter().filter(|label| it.agrees(label) == Some(true)).count();
        (it.object.name == service.name, agreeing)
    };
    let Some(nearest) = workloads.iter().max_by_key(likeness) else { return };
    let differing = selector.iter().find(|label| nearest.agrees(label) == Some(false));
    // A selector that has nothing in common with any workload is meant for pods that are not seen.
    let Some(label) = differing.or(selector.first().filter(|_| likeness(&nearest).0)) else {
        return;
    };
    findings.warn(
        service.root.to(&label.value),
        format!("{service} selects no pod of its namespace"),
        format!("compare `{}` with the labels of the pods of {}", label.name(), nearest.object),
    );
}

fn check_ports(service: &Object, selected: &[&Workload], findings: &mut Findings) {
    let containers = ["spec.containers.ports.name", "spec.initContainers.ports.name"];
    let names = selected.iter().flat_map(|it| containers.map(|path| nodes_at(it.pod, path)));
    let names = names.flatten().filter_map(FileNode::text).collect_vec();
    for port in nodes_at(service.root, "spec.ports.targetPort") {
        let is_name = |text: &&str| text.starts_with(char::is_alphabetic);
        if let Some(name) = port.text().filter(is_name).filter(|name| !names.contains(name)) {
            findings.warn(
                port,
                format!("{service} sends to the port `{name}`, which none of its pods names"),
                nearest_or(name, names.iter().copied(), "name the container's port so"),
            );
        }
    }
}
