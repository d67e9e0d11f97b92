//! The merge of a YAML or JSON file, one document at a time.

use std::collections::HashSet;

use serde_json::Value as Data;

use super::align::{Row, align, interleave};
use super::conflict::{Ask, Decision, Dispute, Reason, Versions};
use super::identity::{Item, is_list, likeness, object_name};
use super::keys::{self, Proposal};
use super::lines;
use super::three::{Mode, Three, Verdict};
use crate::yaml::edit::{Action, EditError, Source};
use crate::yaml::{Node, Value};

/// A document, with the `---` and the comments before it.
pub struct Document {
    pub source: Source,
    /// Which of the source's documents is the one that is not empty.
    pub index: usize,
}

impl Document {
    pub fn root(&self) -> Option<&Node> {
        self.source.documents.get(self.index)
    }

    fn name(&self) -> Option<String> {
        let root = self.root()?;
        if is_list(root) { Some("List".to_owned()) } else { object_name(root) }
    }

    pub fn meaning(&self) -> Option<Data> {
        self.root().map(|root| self.source.meaning(root))
    }

    fn has_comment_beyond(&self, base: Option<&Self>) -> bool {
        let generated = base.map(|base| base.source.all_comments()).unwrap_or_default();
        self.source.all_comments().iter().any(|comment| !generated.contains(comment))
    }

    fn item(&self) -> Item {
        Item { identity: self.name(), data: self.root().map(Node::to_json).unwrap_or_default() }
    }

    /// Whether it is a map that is no Kubernetes object, as a chart's values are.
    pub fn is_bare_map(&self) -> bool {
        self.root()
            .is_some_and(|root| matches!(root.value, Value::Map(_)) && root.get("kind").is_none())
    }

    /// Whether it is a map or a list, and no Helm template that happens to parse as one.
    pub fn is_data(&self) -> bool {
        fn has_plain_keys(node: &Node) -> bool {
            node.entries()
                .iter()
                .all(|it| it.key.scalar_type().is_some() && has_plain_keys(&it.value))
                && node.items().iter().all(has_plain_keys)
        }
        self.source.documents.iter().filter(|root| !root.is_null()).count() <= 1
            && self.root().is_some_and(|root| root.text().is_none() && has_plain_keys(root))
    }
}

pub fn is_separator(line: &str) -> bool {
    line.strip_prefix("---").is_some_and(|rest| rest.starts_with([' ', '\t', '\n']))
}

fn is_content(line: &str) -> bool {
    let bare = if is_separator(line) { line[3..].trim() } else { line.trim() };
    !(bare.is_empty() || bare == "..." || bare.starts_with('#') || line.starts_with('%'))
}

/// Cuts a text into documents that add up to it. One that has only comments has none.
pub fn split(text: &str, is_json: bool) -> Result<Vec<Document>, EditError> {
    // The renders of objects that the user has gathered in a JSON file are YAML all the same.
    let is_json = is_json && text.trim_start().starts_with(['{', '[', '/']);
    let mut starts = Vec::new();
    let (mut at, mut pending) = (0, Some(0));
    for line in text.split_inclusive('\n') {
        if is_separator(line) {
            pending.get_or_insert(at);
        }
        if is_content(line) {
            starts.extend(pending.take());
        }
        at += line.len();
    }
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let document = |(start, end): (&usize, usize)| {
        let text = text[*start..end].to_owned();
        let source = if is_json { Source::read_as(text, true) } else { Source::read(text) }?;
        let index = source.documents.iter().position(|root| !root.is_null()).unwrap_or(0);
        Ok(Document { source, index })
    };
    starts.iter().zip(ends).map(document).collect()
}

/// Like [`split`], but `None` unless every document is data.
pub fn split_data(text: &str, is_json: bool) -> Option<Vec<Document>> {
    split(text, is_json).ok().filter(|all| all.iter().all(Document::is_data))
}

pub fn merge(documents: Three<&[Document]>, mode: Mode, ask: &mut Ask) -> Versions {
    let has_several = documents.user.len() > 1 || documents.rendered.len() > 1;
    let mut merged = Versions::default();
    for row in interleave(&rows(documents)) {
        let row = documents.zip(row).map(|(documents, index)| documents.get(index?));
        let name = row.user.or(row.rendered).and_then(Document::name).filter(|_| has_several);
        let ask = &mut |dispute: Dispute| {
            let key = name
                .iter()
                .cloned()
                .chain(dispute.key)
                .reduce(|name, key| format!("{name}: {key}"));
            ask(Dispute { key, ..dispute })
        };
        let Versions { mine, new } = match (row.user, row.rendered) {
            (Some(user), Some(rendered)) => merge_one(row.base, user, rendered, mode, ask),
            _ => add_or_remove(row, mode, ask),
        };
        append(&mut merged.mine, &mine, documents.user);
        append(&mut merged.new, &new, documents.user);
    }
    merged
}

/// The user's version of a file that the render drops, less the documents that they left as they
/// were. `None` unless there are such.
pub fn without_unedited(base: &str, user: &str) -> Option<String> {
    let (base, user) = (split_data(base, false)?, split_data(user, false)?);
    let is_unedited = |document: &Document| {
        base.iter()
            .any(|it| it.meaning() == document.meaning() && !document.has_comment_beyond(Some(it)))
    };
    let edited: Vec<&Document> = user.iter().filter(|it| !is_unedited(it)).collect();
    let mut text = String::new();
    edited.iter().for_each(|document| append(&mut text, &document.source.text, &user));
    (edited.len() < user.len()).then_some(text)
}

fn rows(documents: Three<&[Document]>) -> Vec<Row> {
    if let Three { base: [] | [_], user: [user], rendered: [rendered] } = documents {
        // Alone in their files, they are one document whatever their names, if any link shows it.
        let is_related = |a: &Document, b: &Document| {
            let text = |it: &Document, path| it.root()?.text_at(path).map(str::to_owned);
            text(a, "kind") == text(b, "kind")
                || text(a, "metadata.name").is_some_and(|it| Some(it) == text(b, "metadata.name"))
        };
        let base = documents.base.first();
        if is_related(user, base.unwrap_or(rendered)) {
            return vec![Row { base: base.map(|_| 0), user: Some(0), rendered: Some(0) }];
        }
    }
    let items = documents.map(|documents| documents.iter().map(Document::item).collect::<Vec<_>>());
    align(items.each_ref().map(Vec::as_slice), |old, new| {
        let is_anonymous = old.identity.is_none() && new.identity.is_none();
        is_anonymous || likeness(&old.data, &new.data) > 0.75
    })
}

/// Adds a document to a file, with a `---` before it if one is needed or is the user's habit.
pub fn append(file: &mut String, document: &str, user: &[Document]) {
    let opens = |text: &str| {
        text.split_inclusive('\n')
            .find(|it| is_separator(it) || is_content(it))
            .is_some_and(is_separator)
    };
    let wants_separator = !file.is_empty() || user.first().is_some_and(|it| opens(&it.source.text));
    if wants_separator && !document.is_empty() && !opens(document) {
        *file += "---\n";
    }
    *file += document.strip_prefix("---\n").filter(|_| !wants_separator).unwrap_or(document);
}

fn add_or_remove(row: Three<Option<&Document>>, mode: Mode, ask: &mut Ask) -> Versions {
    let texts = row.map(|document| document.map(|it| it.source.text.as_str()));
    let verdict = match row.map(|it| it.map(Document::meaning)).verdict(mode.knows_base()) {
        Verdict::TakeRendered | Verdict::Conflict(Reason::EditedButDropped)
            if mode == Mode::Undo =>
        {
            Verdict::TakeRendered
        }
        Verdict::TakeRendered if row.user.is_some_and(|user| user.has_comment_beyond(row.base)) => {
            Verdict::Conflict(Reason::EditedButDropped)
        }
        verdict => verdict,
    };
    Versions::of_whole(verdict, texts, ask)
}

fn merge_one(
    base: Option<&Document>,
    user: &Document,
    rendered: &Document,
    mode: Mode,
    ask: &mut Ask,
) -> Versions {
    let nothing = Source::default();
    let base_source = base.map_or(&nothing, |base| &base.source);
    let sources = Three { base: base_source, user: &user.source, rendered: &rendered.source };
    let texts = sources.map(|source| source.text.as_str());
    if texts.base == texts.rendered {
        return Versions::agreed(texts.user);
    }
    let roots =
        Three { base: base.and_then(Document::root), user: user.root(), rendered: rendered.root() };
    let proposals = keys::plan(sources, roots, mode);
    if base.is_some()
        && let Some(text) = by_line(sources, user.index, &proposals)
    {
        return Versions::agreed(&text);
    }
    let [mine, new] = by_key(sources, user.index, proposals, ask).map(|edited| match base {
        // JSON has no place for YAML's comments.
        Some(base) if edited.is_json == rendered.source.is_json => {
            with_outer_comments(base, Document { source: edited, index: user.index }, rendered)
        }
        _ => edited.text,
    });
    Versions { mine, new }
}

/// The merge by line, if it is clean, in the user's format, and means what the merge by key does.
///
/// JSON is left to the merge by key, which minds its commas.
fn by_line(sources: Three<&Source>, index: usize, proposals: &[Proposal]) -> Option<String> {
    if proposals.iter().any(|it| it.is_disputed) || !sources.user.is_indented_like(sources.base) {
        return None;
    }
    let text = lines::merge_cleanly(sources.map(|source| source.text.as_str()))?;
    let mut intended = sources.user.data();
    proposals.iter().try_for_each(|proposal| proposal.edit.change(intended.get_mut(index)?))?;
    let merged = sources.user.reread(text)?;
    (merged.data() == intended).then_some(merged.text)
}

/// The document with the user's side, and with the render's, of each conflict that gets markers.
fn by_key(
    sources: Three<&Source>,
    index: usize,
    proposals: Vec<Proposal>,
    ask: &mut Ask,
) -> [Source; 2] {
    let generated: HashSet<&str> =
        [sources.base, sources.rendered].iter().flat_map(|it| it.all_comments()).collect();
    let is_users = |comment: &str| !generated.contains(comment);
    if proposals.iter().all(|proposal| !proposal.is_disputed)
        && let edits = Vec::from_iter(proposals.iter().map(|proposal| &proposal.edit))
        && let Some(edited) = sources.user.apply_at_once(index, &edits)
        && !sources.user.comments_lost_in(&edited).into_iter().any(is_users)
    {
        return [edited.clone(), edited];
    }
    let mut mine = sources.user.clone();
    let mut marked: Option<Source> = None;
    for Proposal { edit, dispute, is_disputed } in proposals {
        let is_comment = matches!(edit.action, Action::Comment(_));
        // Trying an edit costs a parse, which a conflict that keeps the user's side does not need.
        let asked = (is_disputed && !is_comment).then(|| ask(dispute.clone()));
        if matches!(asked, Some(Decision::Mine | Decision::Undecided)) {
            continue;
        }
        let edited = mine.apply_keeping(index, &edit, &is_users);
        let decision = match edited {
            Err(_) if is_comment => continue,
            Ok(_) if !is_disputed => Decision::New,
            _ => asked.unwrap_or_else(|| ask(dispute.clone())),
        };
        let mut force = |source: &Source| {
            source.apply_by_force(index, &edit, &is_users).unwrap_or_else(|_| {
                ask(Dispute { reason: Reason::EditFailed, ..dispute.clone() });
                source.clone()
            })
        };
        if decision == Decision::Markers || (decision == Decision::New && marked.is_some()) {
            marked = Some(force(marked.as_ref().unwrap_or(&mine)));
        }
        if decision == Decision::New {
            mine = edited.unwrap_or_else(|_| force(&mine));
        }
    }
    let new = marked.unwrap_or_else(|| mine.clone());
    [mine, new]
}

/// The user's text, with the render's changes to the comments before and after the document.
fn with_outer_comments(base: &Document, user: Document, rendered: &Document) -> String {
    let parts = Three { base, user: &user, rendered }.map(|Document { source, index }| {
        let span = &source.documents.get(*index)?.span;
        let (rest, footer) = source.text.split_at_checked(source.next_line(span.end))?;
        let (header, body) = rest.split_at_checked(source.line_start(span.start))?;
        Some([header, body, footer])
    });
    let merged = parts.all().and_then(|parts| {
        let merge = |part: usize| {
            lines::merge_cleanly(parts.map(|it| it[part]))
                .unwrap_or_else(|| parts.user[part].to_owned())
        };
        let text = [&merge(0), parts.user[1], &merge(2)].concat();
        (text != user.source.text).then(|| user.source.reread(text))?
    });
    merged.filter(|merged| merged.data() == user.source.data()).unwrap_or(user.source).text
}
