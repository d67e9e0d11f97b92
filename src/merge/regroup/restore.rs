//! Undoing a regrouping, for one generated file at a time.

use super::Regrouping;
use crate::error::{Error, Result};
use crate::merge::objects::{self, Manifest};
use crate::tree::{Bytes, Changes, Tree};
use crate::yaml::edit;

impl Regrouping {
    /// The changes to `ours` that put `path` back as `rendered`, and no longer have its objects in
    /// hosts. Objects of other generated files stay where they are, even in this one.
    pub fn restore(&mut self, path: &str, rendered: &Bytes, ours: &Tree) -> Result<Changes> {
        let unreadable = |host: &str, cause: &str| {
            Error::input(format!(
                "cannot restore {path}: {host} holds other objects too, and {cause}"
            ))
            .at_flag("--restore")
            .hint(format!("correct {host} first"))
        };
        let read = |host: &str| {
            let manifest = ours.get(host).and_then(|content| Manifest::read(content));
            manifest.ok_or_else(|| unreadable(host, "it does not parse"))
        };
        let mut changes = Changes::new();
        for host in self.hosts_of(path).into_iter().filter(|host| *host != path) {
            let leaving = self.relocations[path].iter().filter(|it| it.to == host);
            let text = read(host)?
                .without(&Vec::from_iter(leaving.map(|it| &it.kept)))
                .map_err(|cause| unreadable(host, &cause.to_string()))?;
            let saved = edit::restore(str::from_utf8(&ours[host]).unwrap_or_default(), &text);
            let content = Bytes::from(saved.into_bytes());
            changes.insert(host.to_owned(), Some(content).filter(|it| !objects::is_blank(it)));
        }
        self.relocations.remove(path);

        let mut documents = vec![String::from_utf8_lossy(rendered).into_owned()];
        for guest in self.relocations.values_mut().flatten().filter(|it| it.to == path) {
            let mut objects = read(path)?.objects().into_iter();
            documents
                .extend(objects.find(|it| it.id.as_ref() == Some(&guest.kept)).map(|it| it.text));
            guest.list = None;
        }
        let content = match documents.len() {
            1 => rendered.clone(),
            _ => objects::joined(documents.iter().map(String::as_str)).into_bytes().into(),
        };
        changes.insert(path.to_owned(), Some(content));
        Ok(changes)
    }
}
