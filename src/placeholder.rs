//! Whether a text waits for a template, a script or a person to fill it in.
//!
//! The marks are `{{ name }}`, `${NAME}`, `$(NAME)`, `$NAME` and `<NAME>`. Each kind of text leaves
//! out those whose signs mean something else in it.

/// A Go template's action, as Helm and ApplicationSets have them.
pub fn is_templated(text: &str) -> bool {
    text.contains("{{")
}

/// A name, a number or a package has no other use for any of the signs.
pub fn in_name(name: &str) -> bool {
    name.contains(['$', '{', '<'])
}

/// In a version, `<` starts a range.
pub fn in_version(version: &str) -> bool {
    version.contains(['$', '{'])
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
    text.starts_with(['$', '<']) || text.contains("${")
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
