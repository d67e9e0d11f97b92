//! The spec goes into Git, so no credential may go into the spec.
//!
//! One that the file has already is only warned of here: refusing it would lock its owner out of
//! `status` and `diff`. If it is not committed yet, it is refused when something is to be written.

use crate::credential;
use crate::error::Result;
use crate::location::Locator;
use crate::spec::FILE_NAME;
use crate::yaml::{self, Node};

/// Refuses a credential that the spec's text has gained since it was `earlier`.
pub fn refuse_credentials(earlier: &str, text: &str) -> Result<()> {
    if earlier == text {
        return Ok(());
    }
    let introduced = credential::introduced(Some(earlier.as_bytes()), text.as_bytes());
    let Some(first) = introduced.first() else { return Ok(()) };
    let documents = yaml::parse(text).unwrap_or_default();
    let steps = documents.iter().flat_map(|root| steps_to(first.span.start, root));
    Err(first.refusal().at_key(steps.collect::<Vec<_>>().join(".")))
}

/// A warning for each credential in the spec's text.
pub fn credential_warnings(text: &str) -> Vec<String> {
    let mut locator = Locator::new(FILE_NAME, text, &[]);
    let warn = |credential: credential::Credential| {
        let (line, kind) = (locator.locate(credential.span).line, credential.kind);
        format!("{FILE_NAME}:{line}: {kind} is a secret: remove it, and revoke it if it is in Git")
    };
    credential::exposed_in(text).into_iter().map(warn).collect()
}

/// The keys and indices that lead from `node` to the value at `offset`.
fn steps_to(offset: usize, mut node: &Node) -> Vec<String> {
    let mut steps = Vec::new();
    loop {
        let entries = node.entries().iter().map(|entry| (entry.name().to_owned(), &entry.value));
        let items = node.items().iter().enumerate().map(|(index, item)| (index.to_string(), item));
        let Some((step, inner)) = entries.chain(items).find(|(_, it)| it.span.contains(&offset))
        else {
            return steps;
        };
        steps.push(step);
        node = inner;
    }
}
