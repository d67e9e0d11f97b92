//! YAML as Kubernetes reads it: nodes with spans, quoting, and edits that keep a file's format.

pub mod edit;
mod emit;
pub mod jsonc;
mod node;
mod parse;
#[cfg(test)]
pub mod samples;
mod scalar;
mod typed;

pub use emit::{block, flow, is_plain_text};
pub use node::{Entry, Node, Route, Step, Style, Value};
pub use parse::{
    Cost, MAX_COPIED_BYTES, MAX_DEPTH, MAX_FILE_BYTES, SyntaxError, documents_in, parse,
    parse_document, parse_embedded, parse_file, parse_within, proportionate_copies,
};
pub use scalar::{ScalarType, quote, quote_like};
pub use typed::{Mismatch, Problem, deserialize, read_built_in, refusal};
