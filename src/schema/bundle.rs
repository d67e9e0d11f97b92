//! The kinds of one API group in every release, as lines of JSON.
//!
//! The first line lists the kinds. Each other is a shape, which names its parts by the numbers of
//! earlier lines. So what releases, versions and kinds have in common is there once, and only the
//! lines of the kinds in use are ever parsed.

use std::sync::OnceLock;

use indexmap::IndexSet;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::kind::{COMMON_FIELDS, Kind};
use super::shape::{Schema, Shape};

const INTACT: &str = "the table is as `derive-schemas` wrote it";

/// A provider's namespaced group is in one bundle with its cluster-scoped twin.
pub fn name_for(group: &str) -> String {
    group.replace(".m.", ".")
}

#[derive(Deserialize, Serialize)]
struct Listed {
    kind: Kind<usize>,
    /// The numbers of the releases that serve it like this.
    releases: Vec<usize>,
}

pub struct Bundle {
    kinds: Vec<Listed>,
    shapes: Vec<Line>,
}

struct Line {
    json: String,
    parsed: OnceLock<Schema>,
}

impl Bundle {
    pub fn read(text: &str) -> Self {
        let mut lines = text.lines();
        let kinds = serde_json::from_str(lines.next().expect(INTACT)).expect(INTACT);
        let shapes = lines.map(|json| Line { json: json.to_owned(), parsed: OnceLock::new() });
        Self { kinds, shapes: shapes.collect() }
    }

    pub fn kinds(&self, release: usize) -> impl Iterator<Item = &Kind<usize>> {
        self.kinds.iter().filter(move |it| it.releases.contains(&release)).map(|it| &it.kind)
    }

    pub fn load(&self, kind: &Kind<usize>) -> Kind {
        kind.with_schema(self.schema(kind.schema)).completed(None)
    }

    fn schema(&self, number: usize) -> Schema {
        let Line { json, parsed } = &self.shapes[number];
        let parse = || {
            let shape: Shape<usize> = serde_json::from_str(json).expect(INTACT);
            Schema::new(shape.map_parts(|part| self.schema(*part)))
        };
        parsed.get_or_init(parse).clone()
    }
}

#[derive(Default)]
pub struct Writer {
    kinds: Vec<Listed>,
    shapes: IndexSet<String>,
}

impl Writer {
    pub fn add(&mut self, release: usize, kind: &Kind) {
        let own = kind.schema.edited(|root| {
            root.fields.retain(|name, _| !COMMON_FIELDS.contains(&name.as_str()));
        });
        let kind = kind.with_schema(self.number(&own));
        match self.kinds.iter_mut().find(|listed| listed.kind == kind) {
            Some(listed) => listed.releases.push(release),
            None => self.kinds.push(Listed { kind, releases: vec![release] }),
        }
    }

    fn number(&mut self, schema: &Schema) -> usize {
        let shape = schema.map_parts(|part| self.number(part));
        self.shapes.insert_full(json(&shape)).0
    }

    pub fn finish(self) -> String {
        std::iter::once(json(&self.kinds)).chain(self.shapes).join("\n")
    }
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is text")
}
