use crate::check::{Findings, Severity, Subject};
use crate::inventory::is_kustomization;
use crate::yaml::Entry;

pub fn check(subject: &Subject, findings: &mut Findings) {
    let files = subject.files.iter().filter(|file| file.path != crate::spec::FILE_NAME);
    for root in files.chain(subject.rendered_files.iter().copied()).flat_map(|file| file.roots()) {
        let Some(first) = root.yaml.duplicate_key() else { continue };
        let file = root.file;
        let is_harmful = |earlier: &Entry, later: &Entry| {
            if let Some(derivation) = file.derivation() {
                // Charts repeat a label to override a helper's, and Argo CD takes the later one.
                !derivation.is_foreign
                    && earlier.value.children().next().is_some()
                    && earlier.value.to_json() != later.value.to_json()
            } else if subject.is_kustomized(file) {
                // Kustomize rewrites an object's annotations, and so gets past this one key.
                later.name() != "annotations"
            } else {
                earlier.value.to_json() != later.value.to_json()
            }
        };
        let is_manifest = root.get("kind").is_some() || is_kustomization(&file.path);
        let harmful = root.yaml.repeated_entry(&is_harmful).filter(|_| is_manifest);
        let key = harmful.map_or(first, |entry| &entry.key);
        findings.add(
            Severity::error_if(harmful.is_some()),
            root.to(key),
            format!("the key `{}` appears twice in one map", key.text().unwrap_or_default()),
            "merge the two: otherwise one value is lost, or Kustomize refuses the file",
        );
    }
}
