//! The limits on what is read, since a tree is kept in memory whole.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::{Error, Result};
use crate::tree::Bytes;
use crate::yaml::MAX_FILE_BYTES;

const MAX_TREE_BYTES: usize = 256 << 20;

/// Stands in for every file over the limit. It is itself over the limit, so no parser takes it.
pub static TOO_LARGE: LazyLock<Bytes> = LazyLock::new(|| vec![0; MAX_FILE_BYTES + 1].into());

/// Whether the sum passes the limit does not depend on the order in which threads add to it.
#[derive(Default)]
pub struct ReadTotal(AtomicUsize);

impl ReadTotal {
    pub fn add(&self, content: &[u8]) -> Result<()> {
        // All files over the limit for one share a single stand-in.
        let size = if content.len() > MAX_FILE_BYTES { 0 } else { content.len() };
        if self.0.fetch_add(size, Ordering::Relaxed) + size <= MAX_TREE_BYTES {
            return Ok(());
        }
        let limit = MAX_TREE_BYTES >> 20;
        let message = format!("the folder's files add up to more than the limit of {limit} MiB");
        let hint =
            "list the folders that contain no manifests in .gitignore, or name a smaller folder";
        Err(Error::input(message).hint(hint))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_that_each_pass_are_refused_together() {
        let (total, file) = (ReadTotal::default(), vec![0; MAX_FILE_BYTES]);
        let accepted = (0..100).take_while(|_| total.add(&file).is_ok()).count();
        assert_eq!(accepted * MAX_FILE_BYTES, MAX_TREE_BYTES);
    }
}
