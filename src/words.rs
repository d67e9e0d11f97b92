//! A list of words from one of our data files.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Words(Vec<String>);

impl Words {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn has(&self, text: &str) -> bool {
        self.iter().any(|word| text == word)
    }

    pub fn any_starts(&self, text: &str) -> bool {
        self.iter().any(|word| text.starts_with(word))
    }

    pub fn any_ends(&self, text: &str) -> bool {
        self.iter().any(|word| text.ends_with(word))
    }

    /// Where the first of them starts in `text`.
    pub fn first_within(&self, text: &str) -> Option<usize> {
        self.iter().filter_map(|word| text.find(word)).min()
    }

    pub fn any_within(&self, text: &str) -> bool {
        self.iter().any(|word| text.contains(word))
    }
}
