//! A credential in the form that its Secret has.

#[derive(Default)]
pub struct SecretData {
    /// The Secret's keys and values.
    pub data: Vec<(String, String)>,
    /// The parts of it that must never be shown.
    pub sensitive: Vec<String>,
    pub expires: bool,
}

impl SecretData {
    pub fn file(key: &str, text: String, sensitive: Vec<String>) -> Self {
        Self { data: vec![(key.to_owned(), text)], sensitive, expires: false }
    }
}
