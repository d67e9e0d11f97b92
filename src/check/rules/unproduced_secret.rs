use std::collections::{HashMap, HashSet};

use crate::check::facts::FACTS;
use crate::check::{Findings, Severity, Subject};
use crate::inventory::{EXTERNAL_SECRETS_GROUP, FileNode, Object};

/// A Secret that a ProviderConfig reads.
struct Need<'a> {
    config: &'a Object<'a>,
    reference: FileNode<'a>,
    namespace: &'a str,
    name: &'a str,
}

/// A Secret's name and namespace.
type Address<'a> = (&'a str, Option<&'a str>);

impl<'a> Need<'a> {
    /// Where a Secret that meets it may be, the surest first.
    fn addresses(&self) -> [Address<'a>; 2] {
        [(self.name, Some(self.namespace)), (self.name, None)]
    }
}

/// A Secret that an ExternalSecret writes.
struct Product<'a> {
    source: &'a Object<'a>,
    /// Empty where they cannot be told.
    namespaces: Vec<&'a str>,
    name: &'a str,
}

impl Product<'_> {
    fn may_be_in(&self, namespace: &str) -> bool {
        self.namespaces.is_empty() || self.namespaces.contains(&namespace)
    }

    /// Its name with each of its namespaces, or with none if they cannot be told.
    fn addresses(&self) -> impl Iterator<Item = Address<'_>> {
        let known = self.namespaces.iter().copied().map(Some);
        known.chain(self.namespaces.is_empty().then_some(None)).map(|place| (self.name, place))
    }

    /// The Secret's keys, where the manifest lists them all.
    fn keys(&self) -> Option<Vec<&str>> {
        let root = self.source.root;
        if FACTS.open_secret_fields.iter().any(|path| root.at(path).is_some()) {
            return None;
        }
        Some(match root.at("spec.target.template.data") {
            Some(data) => data.yaml.entries().iter().map(|entry| entry.name()).collect(),
            None => {
                root.items_at("spec.data").filter_map(|item| item.text_at("secretKey")).collect()
            }
        })
    }
}

pub fn check(subject: &Subject, findings: &mut Findings) {
    let products: Vec<Product> = (subject.of_kind(EXTERNAL_SECRETS_GROUP, "ExternalSecret"))
        .map(|source| Product {
            source,
            namespaces: subject.namespaces_of(source),
            name: source.root.text_at("spec.target.name").unwrap_or(source.name),
        })
        .collect();
    if products.is_empty() || subject.may_hide(EXTERNAL_SECRETS_GROUP, "ExternalSecret") {
        return;
    }
    let needs = needs(subject);
    let needed: HashSet<Address> = needs.iter().flat_map(Need::addresses).collect();
    let is_needed = |product: &&Product| product.addresses().any(|it| needed.contains(&it));
    let (suppliers, spare): (Vec<&Product>, Vec<&Product>) = products.iter().partition(is_needed);
    // In reverse, so that the first of several wins.
    let supplied: HashMap<Address, &Product> = (suppliers.iter().rev())
        .flat_map(|&product| product.addresses().map(move |address| (address, product)))
        .collect();
    let written: HashSet<&str> = (subject.objects.iter())
        .filter(|object| object.kind.ends_with("Secret") && object.kind != "ExternalSecret")
        .map(|object| object.name)
        .collect();
    for need in &needs {
        let wanted = format!("{}/{}", need.namespace, need.name);
        if let Some(product) = need.addresses().iter().find_map(|it| supplied.get(it)) {
            check_key(subject, need, product, findings);
        } else if written.contains(need.name) {
            continue;
        } else if let Some(product) = likeliest(subject, need, &spare, &needs) {
            let (source, config) = (product.source, need.config);
            findings.add(
                Severity::error_if(subject.is_synced(source) && subject.is_synced(config)),
                source.root.at("spec.target.name").unwrap_or(source.node_at("metadata.name")),
                format!("{config} reads the Secret `{wanted}`, which no ExternalSecret produces"),
                format!("make this one produce it, or change `secretRef` in {}", config.path()),
            );
        } else if suppliers.iter().any(|product| product.namespaces.contains(&need.namespace)) {
            let message = format!(
                "no ExternalSecret produces the Secret `{wanted}`, as they do for other providers"
            );
            let node = need.reference.at("name").unwrap_or(need.reference);
            findings.warn(node, message, "add one, or create the Secret by hand");
        }
    }
}

fn needs<'a>(subject: &'a Subject<'a>) -> Vec<Need<'a>> {
    let mut needs = Vec::new();
    for config in subject.unpatched().filter(|object| object.is_provider_config()) {
        let Some(credentials) = config.root.at("spec.credentials") else { continue };
        // Terraform's `credentials` is a list.
        let entries = credentials.items().chain([credentials]);
        for reference in entries.filter_map(|entry| entry.at("secretRef")) {
            let address = reference.text_at("namespace").zip(reference.text_at("name"));
            let Some((namespace, name)) = address else { continue };
            needs.push(Need { config, reference, namespace, name });
        }
    }
    needs
}

/// The ExternalSecret that was most probably meant: one that nothing else uses, and that has the
/// right namespace or the right name.
fn likeliest<'p>(
    subject: &Subject,
    need: &Need,
    spare: &[&'p Product<'p>],
    needs: &[Need],
) -> Option<&'p Product<'p>> {
    let has_other_user = |product: &Product| {
        let is_party = |path: &str| {
            path == product.source.path() || needs.iter().any(|need| need.config.path() == path)
        };
        subject
            .files_mentioning(product.name)
            .any(|path| !is_party(path) && !path.starts_with('.') && !path.ends_with(".sh"))
    };
    let likeness = |product: &Product| strsim::jaro_winkler(product.name, need.name);
    let is_near = |it: &Product| it.may_be_in(need.namespace) || it.name == need.name;
    let candidates = spare.iter().copied().filter(|it| is_near(it) && !has_other_user(it));
    candidates.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

fn check_key(subject: &Subject, need: &Need, product: &Product, findings: &mut Findings) {
    let Some(((node, key), keys)) = need.reference.node_and_text("key").zip(product.keys()) else {
        return;
    };
    if !keys.contains(&key) && !subject.is_patched(product.source) {
        findings.add(
            Severity::error_if(subject.is_synced(product.source) && subject.is_synced(need.config)),
            node,
            format!("{} produces no key `{key}`", product.source),
            crate::text::suggest(key, keys),
        );
    }
}
