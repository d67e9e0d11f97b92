use crate::check::{Findings, Rule, Severity, Subject};
use crate::inventory::is_kustomization;

pub const RULE: Rule = Rule { id: "duplicate-key", summary: "A map has the same key twice", check };

fn check(subject: &Subject, findings: &mut Findings) {
    let files = subject.files.iter().filter(|file| file.path != crate::spec::FILE_NAME);
    for root in files.flat_map(|file| file.roots()) {
        let Some(key) = root.node.duplicate_key() else { continue };
        let is_manifest = root.get("kind").is_some() || is_kustomization(&root.file.path);
        // Kustomize rewrites an object's annotations, and so gets past this one key.
        let is_tolerated = key.text() == Some("annotations") && subject.is_kustomized(root.file);
        findings.add(
            Severity::error_if(is_manifest && !is_tolerated),
            root.to(key),
            format!("the key `{}` appears twice in one map", key.text().unwrap_or_default()),
            "merge the two: otherwise one value is lost, or Kustomize refuses the file",
        );
    }
}
