//! YAML as Kubernetes reads it: nodes with spans, quoting, and edits that keep a file's format.

pub mod edit;
mod emit;
mod node;
mod parse;
#[cfg(test)]
pub mod samples;
mod scalar;

pub use emit::{block, flow};
pub use node::{Entry, Node, Route, Step, Style, Value};
pub use parse::{
    Cost, MAX_COPIED_BYTES, MAX_DEPTH, MAX_FILE_BYTES, SyntaxError, parse, parse_embedded,
    parse_file, parse_within, proportionate_copies,
};
pub use scalar::{ScalarType, quote, quote_in_flow};
