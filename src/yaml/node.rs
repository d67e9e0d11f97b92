//! A parsed document, and routes into it.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;

use compact_str::CompactString;
use itertools::Itertools;

use super::scalar::{self, ScalarType};

const MERGE_KEY: &str = "<<";

#[derive(Clone, Debug)]
pub struct Node {
    /// Its bytes in the parsed text, from a block scalar's header on, without anchor or tag.
    pub span: Range<usize>,
    pub style: Style,
    pub value: Value,
    /// Whether the text at `span` is an alias, and the value a copy of its anchor's.
    pub is_alias: bool,
}

#[derive(Clone, Debug)]
pub enum Value {
    Scalar(CompactString),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Node,
    pub value: Node,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    /// A plain scalar that `!!str` makes text.
    Tagged,
    SingleQuoted,
    DoubleQuoted,
    Literal,
    Folded,
    Block,
    Flow,
}

impl Entry {
    pub fn name(&self) -> &str {
        self.key.scalar().unwrap_or_default()
    }
}

impl Node {
    fn scalar(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text) => Some(text),
            _ => None,
        }
    }

    /// A scalar's text as typed, whatever its type. Null has none.
    pub fn text(&self) -> Option<&str> {
        self.scalar().filter(|_| !self.is_null())
    }

    /// The type that Kubernetes gives a scalar.
    pub fn scalar_type(&self) -> Option<ScalarType> {
        let text = self.scalar()?;
        Some(if self.style == Style::Plain { scalar::plain_type(text) } else { ScalarType::Text })
    }

    pub fn is_null(&self) -> bool {
        self.scalar_type() == Some(ScalarType::Null)
    }

    pub fn is_number(&self) -> bool {
        matches!(self.scalar_type(), Some(ScalarType::Integer | ScalarType::Float))
    }

    pub fn is_true(&self) -> bool {
        self.scalar_type() == Some(ScalarType::Bool(true))
    }

    /// A list's items. Anything else has none.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    /// A map's entries as written. Anything else has none.
    pub fn entries(&self) -> &[Entry] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    /// A map's keys and values as written, or a list's items.
    pub fn children(&self) -> impl Iterator<Item = &Node> {
        self.entries().iter().flat_map(|entry| [&entry.key, &entry.value]).chain(self.items())
    }

    /// The maps that `<<` pulls into this one, the strongest first.
    fn merged_maps(&self) -> impl Iterator<Item = &Node> {
        let merges = self.entries().iter().filter(|entry| entry.name() == MERGE_KEY);
        merges.flat_map(|entry| std::iter::once(&entry.value).chain(entry.value.items()))
    }

    /// The entries that count in this map although only `<<` brings them.
    pub fn inherited_entries(&self) -> Vec<&Entry> {
        let offered =
            self.merged_maps().flat_map(|map| map.entries().iter().chain(map.inherited_entries()));
        offered
            .filter(|entry| self.entry(entry.name()).is_some_and(|it| std::ptr::eq(it, *entry)))
            .collect()
    }

    /// A map's entries with each `<<` resolved: its own, then those that it inherits.
    pub fn effective_entries(&self) -> impl Iterator<Item = &Entry> {
        let all = self.entries().iter().chain(self.inherited_entries());
        all.filter(|entry| entry.name() != MERGE_KEY)
    }

    /// The entry that counts for `key`: the last of several, or one that `<<` brings.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        let own = self.entries().iter().rfind(|entry| entry.name() == key);
        own.or_else(|| self.merged_maps().find_map(|map| map.entry(key)))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// The node at a dotted path of keys, such as `metadata.name`.
    pub fn at(&self, path: &str) -> Option<&Node> {
        path.split('.').try_fold(self, |node, key| node.get(key))
    }

    pub fn text_at(&self, path: &str) -> Option<&str> {
        self.at(path)?.text()
    }

    pub fn items_at(&self, path: &str) -> &[Node] {
        self.at(path).map_or(&[], Node::items)
    }

    pub fn follow(&self, steps: &[Step]) -> Option<&Node> {
        steps.iter().try_fold(self, |node, step| match step {
            Step::Key(key) => node.get(key),
            Step::Index(index) => node.items().get(*index),
        })
    }

    /// As far along `steps` as there are nodes.
    pub fn towards(&self, steps: &[Step]) -> &Node {
        (1..=steps.len()).rev().find_map(|length| self.follow(&steps[..length])).unwrap_or(self)
    }

    /// The first key, at any depth, that repeats an earlier one of its map.
    pub fn duplicate_key(&self) -> Option<&Node> {
        self.repeated_entry(&|_, _| true).map(|entry| &entry.key)
    }

    /// The first entry, at any depth, that repeats a key and `counts` beside the one that it repeats.
    pub fn repeated_entry(&self, counts: &impl Fn(&Entry, &Entry) -> bool) -> Option<&Entry> {
        /// Up to this many keys, comparing them all is quicker than hashing each.
        const FEW: usize = 16;
        let (entries, mut seen) = (self.entries(), HashMap::new());
        let in_map = entries.iter().enumerate().find_map(|(place, entry)| {
            let earlier = entry.key.scalar().and_then(|key| match key {
                MERGE_KEY => None,
                _ if entries.len() > FEW => seen.insert(key, entry),
                _ => entries[..place].iter().rfind(|earlier| earlier.key.scalar() == Some(key)),
            });
            let repeats = earlier.is_some_and(|earlier| counts(earlier, entry));
            if repeats { Some(entry) } else { entry.value.repeated_entry(counts) }
        });
        in_map.or_else(|| self.items().iter().find_map(|item| item.repeated_entry(counts)))
    }

    /// The data that Kubernetes would see. It is not for writing back: `1.10` is `1.1` here.
    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Scalar(text) if self.style == Style::Plain => scalar::plain_value(text),
            Value::Scalar(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(Node::to_json).collect(),
            Value::Map(entries) => {
                let own = entries.iter().filter(|entry| entry.name() != MERGE_KEY);
                let mut map: serde_json::Map<_, _> =
                    own.map(|entry| (entry.name().to_owned(), entry.value.to_json())).collect();
                for merged in self.merged_maps() {
                    if let serde_json::Value::Object(merged) = merged.to_json() {
                        for (key, value) in merged {
                            map.entry(key).or_insert(value);
                        }
                    }
                }
                map.into()
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// The way from a document's root to one of its nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Route(pub Vec<Step>);

impl Route {
    /// A route of keys alone, from a path such as `clouds.aws.region`.
    pub fn dotted(path: &str) -> Self {
        Self(path.split('.').map(|key| Step::Key(key.to_owned())).collect())
    }

    /// Reads `a.b[0].c`, in which `\.` is a dot within a name.
    pub fn typed(path: &str) -> Option<Self> {
        let mut steps = Vec::new();
        for part in path.replace(r"\.", "\0").split('.') {
            let mut pieces = part.split('[');
            let name = pieces
                .next()
                .filter(|name| !name.is_empty() && !name.contains([']', '\n', '\r']))?;
            steps.push(Step::Key(name.replace('\0', ".")));
            for index in pieces {
                steps.push(Step::Index(index.strip_suffix(']')?.parse().ok()?));
            }
        }
        (steps.len() <= super::MAX_DEPTH).then_some(Self(steps))
    }

    /// The route with its indices written like keys: `patches.0.target`.
    pub fn to_dotted(&self) -> String {
        let mut steps = self.0.iter().map(|step| match step {
            Step::Key(key) => key.clone(),
            Step::Index(index) => index.to_string(),
        });
        steps.join(".")
    }

    pub fn key(&self, key: &str) -> Self {
        self.then(Step::Key(key.to_owned()))
    }

    pub fn index(&self, index: usize) -> Self {
        self.then(Step::Index(index))
    }

    fn then(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Key(key) if position == 0 => f.write_str(key),
            Step::Key(key) => write!(f, ".{key}"),
            Step::Index(index) => write!(f, "[{index}]"),
        })
    }
}
