//! Whether a text waits for a template, a script or a person to fill it in.
//!
//! The marks are `{{ name }}`, `${NAME}`, `$(NAME)`, `$NAME` and `<NAME>`. Each kind of text leaves
//! out those whose signs mean something else in it.

/// Brackets that no manifest has, and that mean nothing in YAML or in a template.
const UNKNOWN: [char; 2] = ['⟨', '⟩'];
const MAX_UNKNOWN_NAME: usize = 200;

/// Stands in derived text for a value that the repository does not show, such as a cluster's label.
///
/// What is computed from another unknown value gets that one's name and a checksum. So two that may
/// differ have different names, and none repeats text that may be a credential.
pub fn unknown(what: &str) -> String {
    if let Some(source) = first_unknown(what).filter(|_| unknown_name(what).is_none()) {
        let sum = what.bytes().fold(0, |sum, byte| (sum * 257 + u64::from(byte)) % 0xff_fffd);
        return unknown(&format!("{source}-{sum:06x}"));
    }
    let name = what.replace(|c: char| !c.is_alphanumeric() && !"._-/".contains(c), "");
    let name = name.trim_start_matches('.');
    let name = &name[..name.floor_char_boundary(MAX_UNKNOWN_NAME)];
    format!("{}{name}{}", UNKNOWN[0], UNKNOWN[1])
}

pub fn has_unknown(text: &str) -> bool {
    text.contains(UNKNOWN[0])
}

/// What `text` stands for, if all of it is one unknown value.
pub fn unknown_name(text: &str) -> Option<&str> {
    text.strip_prefix(UNKNOWN[0])?.strip_suffix(UNKNOWN[1]).filter(|name| !has_unknown(name))
}

/// The known start of a text that has an unknown value.
pub fn before_unknown(text: &str) -> Option<&str> {
    Some(text.split_once(UNKNOWN[0])?.0)
}

/// What the first unknown value in `text` stands for.
pub fn first_unknown(text: &str) -> Option<&str> {
    text.split(UNKNOWN).nth(1)
}

/// A Go template's action, as Helm and ApplicationSets have them.
pub fn is_templated(text: &str) -> bool {
    text.contains("{{") || has_unknown(text)
}

/// A name, a number or a package has no other use for any of the signs.
pub fn in_name(name: &str) -> bool {
    name.contains(['$', '{', '<']) || has_unknown(name)
}

/// In a version, `<` starts a range.
pub fn in_version(version: &str) -> bool {
    version.contains(['$', '{']) || has_unknown(version)
}

/// In a glob, single braces list alternatives.
pub fn in_glob(glob: &str) -> bool {
    glob.contains(['$', '<']) || is_templated(glob)
}

/// In a path or another field of an Application, `$name` is the source with that `ref`.
pub fn in_path(path: &str) -> bool {
    ["${", "$(", "<"].iter().any(|mark| path.contains(mark)) || is_templated(path)
}

/// Free text may contain any sign, so most of them count only at its start.
pub fn in_free_text(text: &str) -> bool {
    text.starts_with(['$', '<']) || text.contains("${") || has_unknown(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sign_with_another_meaning_is_no_placeholder() {
        assert!(in_name("web-$ENV") && !in_name("web-prod"));
        assert!(in_version("${VERSION}") && !in_version("<2.0.0"));
        assert!(in_glob("{{ .team }}-*") && !in_glob("{dev,prod}-*"));
        assert!(in_path("apps/<NAME>") && !in_path("$values/apps/web.yaml"));
        assert!(in_free_text("<a description>") && !in_free_text("a < b, for $5"));
    }
}
