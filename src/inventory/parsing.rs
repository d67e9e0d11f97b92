//! Parses all of a tree's files, within totals that apply however many files there are.
//!
//! Files are parsed in parallel, a batch at a time, and charged one by one in the order of their
//! paths. So which file is left out never depends on which thread was quicker.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::File;
use crate::yaml::{self, SyntaxError};

/// The memory for the text and the nodes of all files. That is over 25 MiB of usual manifests.
const MAX_PARSED_BYTES: usize = 192 << 20;
/// What aliases may expand to in all of the files in which that is out of proportion.
const MAX_COPIED_BYTES: usize = 64 << 20;
/// How much text is parsed before the totals are looked at again.
const BATCH_BYTES: usize = 2 << 20;

/// A file to parse.
pub struct Input<'t> {
    pub path: &'t str,
    pub bytes: &'t [u8],
    pub is_in_chart: bool,
    /// What the same content gave in an earlier tree.
    pub known: Option<&'t Arc<File>>,
}

impl Input<'_> {
    fn parse(&self, max_copied: usize) -> Arc<File> {
        Arc::new(File::parse(self.path, self.bytes, self.is_in_chart, max_copied))
    }

    fn own_allowance(&self) -> usize {
        yaml::proportionate_copies(self.bytes.len())
    }
}

pub fn parse_all(mut inputs: &[Input]) -> BTreeMap<String, Arc<File>> {
    let mut totals = Totals::default();
    let mut parsed = BTreeMap::new();
    while !inputs.is_empty() {
        let batch;
        (batch, inputs) = inputs.split_at(batch_length(inputs));
        let attempt = |input: &Input| match input.known {
            _ if totals.is_full() => None,
            Some(known) if !known.is_left_out => Some(Arc::clone(known)),
            _ => Some(input.parse(input.own_allowance())),
        };
        let attempts: Vec<_> = batch.par_iter().map(attempt).collect();
        for (input, attempt) in batch.iter().zip(attempts) {
            parsed.insert(input.path.to_owned(), totals.admit(input, attempt));
        }
    }
    parsed
}

fn batch_length(inputs: &[Input]) -> usize {
    let mut bytes = 0;
    let fills_batch = |input: &Input| {
        bytes += input.bytes.len();
        bytes >= BATCH_BYTES
    };
    inputs.iter().position(fills_batch).map_or(inputs.len(), |last| last + 1)
}

#[derive(Default)]
struct Totals {
    parsed: usize,
    copied: usize,
}

impl Totals {
    fn is_full(&self) -> bool {
        self.parsed > MAX_PARSED_BYTES
    }

    /// The file as the totals allow it. `attempt` was parsed without regard to them.
    fn admit(&mut self, input: &Input, attempt: Option<Arc<File>>) -> Arc<File> {
        let too_much = |what: &str, limit: usize| {
            let why = format!("{what} past the limit of {} MiB for all files", limit >> 20);
            Arc::new(File::left_out(input.path, SyntaxError::limit(why)))
        };
        let Some(mut file) = attempt.filter(|_| !self.is_full()) else {
            return too_much("the parsed YAML grows", MAX_PARSED_BYTES);
        };
        if file.cost.copied > input.own_allowance() {
            if self.copied > MAX_COPIED_BYTES {
                return too_much("aliases expand", MAX_COPIED_BYTES);
            }
            file = input.parse(yaml::MAX_COPIED_BYTES);
            // A file that fails is charged too, since it has taken the time.
            self.copied += file.cost.copied;
        }
        self.parsed += file.cost.written + file.cost.copied;
        if self.is_full() { too_much("the parsed YAML grows", MAX_PARSED_BYTES) } else { file }
    }
}
