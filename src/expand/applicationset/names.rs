//! Argo CD's ways to make a name of any text.

use crate::placeholder;

const MAX_NAME_LENGTH: usize = 253;
pub const USUAL_SLUG_LENGTH: usize = 50;

pub fn normalize(text: &str) -> String {
    if placeholder::has_unknown(text) {
        return placeholder::unknown(&format!(
            "{}Normalized",
            placeholder::unknown_name(text).unwrap_or(text)
        ));
    }
    let keep = |c: char| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' };
    let name = String::from_iter(text.to_lowercase().chars().map(keep).take(MAX_NAME_LENGTH));
    name.trim_matches(['-', '.']).to_owned()
}

/// A `length` of 0 is no limit. If it `keeps_words`, it cuts at a hyphen where there is one.
pub fn slugify(text: &str, length: usize, keeps_words: bool) -> String {
    let mut name = normalize(text);
    if placeholder::has_unknown(&name) {
        return name;
    }
    if !keeps_words {
        name.truncate(length);
    }
    let mut slug = Vec::from_iter(name.split(['-', '.']).filter(|word| !word.is_empty())).join("-");
    if length > 0 && slug.len() > length {
        slug.truncate(slug[..=length].rfind('-').unwrap_or(length));
    }
    slug
}
