//! A manifest file as the Kubernetes objects in it, whether they are documents or items of a `List`.

use std::collections::HashSet;

use itertools::Itertools;

use super::identity::is_list;
use super::split::{Document, append, is_separator, split_data};
use crate::text;
use crate::tree::{self, Bytes};
use crate::yaml::edit::{Action, Edit, EditError, Member, Source};
use crate::yaml::{Node, Route};

/// Whether a file may be a manifest. Argo CD and kustomize take JSON too, but most JSON is none.
pub fn may_have_objects(path: &str, content: &[u8]) -> bool {
    let has_kind = || text::plain(content).is_some_and(|text| text.contains("\"kind\""));
    tree::is_yaml(path) || path.ends_with(".json") && has_kind()
}

/// What Kubernetes tells objects apart by.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ObjectId {
    pub group: String,
    pub kind: String,
    pub name: String,
    pub namespace: Option<String>,
}

impl ObjectId {
    fn of(root: &Node) -> Option<Self> {
        let api_version = root.text_at("apiVersion").unwrap_or_default();
        Some(Self {
            group: api_version.rsplit_once('/').map_or("", |(group, _)| group).to_owned(),
            kind: root.text_at("kind")?.to_owned(),
            name: root.text_at("metadata.name")?.to_owned(),
            namespace: root.text_at("metadata.namespace").map(str::to_owned),
        })
    }

    /// Whether both can be one object. A namespace that is left out may come from a kustomization.
    pub fn may_be(&self, other: &Self) -> bool {
        let namespaces = self.namespace.as_ref().zip(other.namespace.as_ref());
        (&self.group, &self.kind, &self.name) == (&other.group, &other.kind, &other.name)
            && namespaces.is_none_or(|(own, others)| own == others)
    }
}

#[derive(Clone)]
pub struct ObjectText {
    /// `None` for data that is no named object, such as a chart's values.
    pub id: Option<ObjectId>,
    /// It alone, as a document.
    pub text: String,
    /// Which of the file's `List`s it is an item of, if any.
    pub list: Option<usize>,
}

pub struct ObjectFile {
    documents: Vec<Document>,
}

impl ObjectFile {
    /// `None` if the file is not YAML data.
    pub fn read(content: &[u8]) -> Option<Self> {
        Some(Self { documents: split_data(&text::plain(content)?, false)? })
    }

    /// Each document as it is, even a `List`.
    pub fn documents(&self) -> Vec<ObjectText> {
        self.documents.iter().map(whole).collect()
    }

    /// Each document, but of a `List` each item.
    pub fn objects(&self) -> Vec<ObjectText> {
        let mut objects: Vec<ObjectText> =
            self.documents.iter().filter(|it| items(it).is_none()).map(whole).collect();
        for (list, (document, items)) in self.lists().enumerate() {
            objects.extend(document.source.members(items).iter().map(|item| ObjectText {
                id: ObjectId::of(item.value),
                text: item_as_document(&document.source, item),
                list: Some(list),
            }));
        }
        objects
    }

    fn lists(&self) -> impl Iterator<Item = (&Document, &Node)> {
        self.documents.iter().filter_map(|document| Some((document, items(document)?)))
    }

    pub fn list_count(&self) -> usize {
        self.lists().count()
    }

    /// The file's text without some objects.
    pub fn without(&self, ids: &HashSet<ObjectId>) -> Result<String, EditError> {
        let goes = |root: &Node| ObjectId::of(root).is_some_and(|id| ids.contains(&id));
        let mut text = String::new();
        for document in self.documents.iter().filter(|it| !it.root().is_some_and(goes)) {
            let items = items(document).map(Node::items).unwrap_or_default();
            let remove = |index| Edit::new(Route::dotted("items").index(index), Action::Remove);
            let removals = items.iter().positions(goes).rev().map(remove).collect_vec();
            let kept = document.source.apply_all(document.index, &removals)?;
            append(&mut text, &kept.text, &self.documents);
        }
        Ok(text)
    }
}

/// Whether a file has no object and no comment, and so may go.
pub fn is_blank(content: &[u8]) -> bool {
    !content.contains(&b'#') && ObjectFile::read(content).is_some_and(|it| it.objects().is_empty())
}

/// Documents as one file.
pub fn joined<'t>(documents: impl IntoIterator<Item = &'t str>) -> Bytes {
    let mut text = String::new();
    documents.into_iter().for_each(|document| append(&mut text, document, &[]));
    text.into_bytes().into()
}

/// Documents as the items of one `List`.
pub fn listed<'t>(documents: impl IntoIterator<Item = &'t str>) -> String {
    let item = |document: &str| {
        let lines = document.split_inclusive('\n').filter(|line| !is_separator(line));
        format!("  -\n{}", lines.map(|line| format!("    {line}")).collect::<String>())
    };
    let items: String = documents.into_iter().map(item).collect();
    format!("kind: List\nitems:{}\n{items}", if items.is_empty() { " []" } else { "" })
}

fn whole(document: &Document) -> ObjectText {
    let id = document.root().and_then(ObjectId::of);
    ObjectText { id, text: document.source.text.clone(), list: None }
}

fn items(document: &Document) -> Option<&Node> {
    document.root().filter(|root| is_list(root))?.get("items")
}

fn item_as_document(source: &Source, item: &Member) -> String {
    let span = &item.value.span;
    let column = span.start - source.line_start(span.start);
    let unindented = |line: &'_ str| {
        let margin = line.len() - line.trim_start_matches(' ').len();
        line[margin.min(column)..].to_owned()
    };
    let lines = source.slice(span.clone()).lines().map(unindented);
    source.comments(item).above.into_iter().chain(lines).map(|line| line + "\n").collect()
}
