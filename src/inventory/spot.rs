//! From a route, or a line of an embedded template, to the text that it stands for.

use std::ops::Range;

use super::{File, FileNode};
use crate::expand::compose::Place;
use crate::yaml::{Step, Style};

/// A stretch of a file.
#[derive(Clone)]
pub struct Spot<'a> {
    pub file: &'a File,
    pub span: Range<usize>,
}

impl<'a> Spot<'a> {
    /// As far along the way to `place` as the manifest goes. A map or a list has its key for a spot.
    pub fn of(root: FileNode<'a>, place: &Place) -> Self {
        let (mut node, mut span) = (root.yaml, root.yaml.span.clone());
        for step in &place.route.0 {
            let next = match step {
                Step::Key(key) => node.entry(key).map(|entry| (&entry.key, &entry.value)),
                Step::Index(index) => {
                    node.items().get(*index).map(|it| (it.children().next().unwrap_or(it), it))
                }
            };
            let Some((start, value)) = next else { break };
            (node, span) = (value, if value.text().is_some() { value } else { start }.span.clone());
        }
        let text = root.file.text.get(span.clone()).unwrap_or_default();
        // Only a literal scalar has the template's own lines. They follow its header.
        let line = place.line.filter(|_| node.style == Style::Literal).and_then(|number| {
            let before: usize = text.split_inclusive('\n').take(number).map(str::len).sum();
            let line = text[before..].lines().next()?;
            let start = span.start + before + line.len() - line.trim_start().len();
            Some(start..start + line.trim().len())
        });
        Self { file: root.file, span: line.unwrap_or(span) }
    }
}
