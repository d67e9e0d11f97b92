//! Which files only show how something is done.

use super::facts::FACTS;
use crate::inventory::File;

pub fn is_example_folder(folder: &str) -> bool {
    // Further down, `test` is more likely an environment.
    matches!(folder.split('/').next(), Some("test" | "tests"))
        || folder.split('/').any(|part| {
            FACTS.example_words.has(part.trim_start_matches(['.', '_']).trim_end_matches('s'))
        })
}

/// An Application may well be called `example` and be in use.
pub fn is_example(file: &File) -> bool {
    let is_named_so = file.name().split(['.', '-', '_']).any(|word| FACTS.example_words.has(word));
    is_example_folder(file.folder()) || is_named_so && !contains_app(file)
}

pub fn is_app(kind: &str) -> bool {
    kind.starts_with("Application")
}

pub fn contains_app(file: &File) -> bool {
    file.roots().any(|root| root.text_at("kind").is_some_and(is_app))
}
