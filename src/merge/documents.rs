//! The merge of a YAML or JSON file, one document at a time.

use std::collections::HashSet;

use super::align::{Row, align, interleave};
use super::conflict::{Decision, Reason};
use super::identity::likeness;
use super::keys::{self, ProposedEdit, Rules};
use super::lines;
use super::raw::{Ask, MergedText, RawConflict};
use super::split::{Document, append, split_data};
use super::three::{Mode, Three, Verdict};
use crate::yaml::edit::{Action, Source};

pub fn merge(documents: Three<&[Document]>, rules: Rules, ask: &mut Ask) -> MergedText {
    let has_several = documents.user.len() > 1 || documents.rendered.len() > 1;
    let mut merged = MergedText::default();
    for row in interleave(&rows(documents)) {
        let row = documents.zip(row).map(|(documents, index)| documents.get(index?));
        let name = row.user.or(row.rendered).and_then(Document::name).filter(|_| has_several);
        let ask = &mut |conflict: RawConflict| {
            let parts = name.clone().into_iter().chain(conflict.key);
            let key = parts.reduce(|name, key| format!("{name}: {key}"));
            ask(RawConflict { key, ..conflict })
        };
        let MergedText { mine, new } = match (row.user, row.rendered) {
            (Some(user), Some(rendered)) => merge_one(row.base, user, rendered, rules, ask),
            _ => add_or_remove(row, rules.mode, ask),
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
        // Two documents that are alone in their files are the same one if kind or name agree.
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

fn add_or_remove(row: Three<Option<&Document>>, mode: Mode, ask: &mut Ask) -> MergedText {
    let texts = row.map(|document| document.map(|it| it.source.text.as_str()));
    let has_users_comment = || row.user.is_some_and(|user| user.has_comment_beyond(row.base));
    let verdict = match row.map(|it| it.map(Document::meaning)).verdict(mode) {
        Verdict::Conflict(Reason::EditedButDropped) if mode == Mode::Undo => Verdict::TakeRendered,
        Verdict::TakeRendered if mode != Mode::Undo && has_users_comment() => {
            Verdict::Conflict(Reason::EditedButDropped)
        }
        verdict => verdict,
    };
    MergedText::of_whole(verdict, texts, ask)
}

fn merge_one(
    base: Option<&Document>,
    user: &Document,
    rendered: &Document,
    rules: Rules,
    ask: &mut Ask,
) -> MergedText {
    let nothing = Source::default();
    let base_source = base.map_or(&nothing, |base| &base.source);
    let sources = Three { base: base_source, user: &user.source, rendered: &rendered.source };
    let texts = sources.map(|source| source.text.as_str());
    if texts.base == texts.rendered {
        return MergedText::agreed(texts.user);
    }
    let roots =
        Three { base: base.and_then(Document::root), user: user.root(), rendered: rendered.root() };
    let proposals = keys::plan(sources, roots, rules);
    if base.is_some()
        && let Some(text) = by_line(sources, user.index, &proposals)
    {
        return MergedText::agreed(&text);
    }
    let [mine, new] = by_key(sources, user.index, proposals, ask).map(|edited| match base {
        // JSON has no place for YAML's comments.
        Some(base) if edited.is_json == rendered.source.is_json => {
            with_outer_comments(base, Document { source: edited, index: user.index }, rendered)
        }
        _ => edited.text,
    });
    MergedText { mine, new }
}

/// The merge by line, if it is clean, in the user's format, and means what the merge by key does.
///
/// JSON is left to the merge by key, which minds its commas.
fn by_line(sources: Three<&Source>, index: usize, proposals: &[ProposedEdit]) -> Option<String> {
    if proposals.iter().any(|it| it.is_conflict) || !sources.user.is_indented_like(sources.base) {
        return None;
    }
    let text = lines::merge_cleanly(sources.map(|source| source.text.as_str()))?;
    let intended =
        sources.user.data_after(index, &Vec::from_iter(proposals.iter().map(|it| &it.edit)))?;
    Some(sources.user.reread(text, &intended)?.text)
}

/// The document with the user's side, and with the render's, of each conflict that gets markers.
fn by_key(
    sources: Three<&Source>,
    index: usize,
    proposals: Vec<ProposedEdit>,
    ask: &mut Ask,
) -> [Source; 2] {
    let generated: HashSet<&str> =
        [sources.base, sources.rendered].iter().flat_map(|it| it.all_comments()).collect();
    let is_users = |comment: &str| !generated.contains(comment);
    if proposals.iter().all(|proposal| !proposal.is_conflict)
        && let edits = Vec::from_iter(proposals.iter().map(|proposal| &proposal.edit))
        && let Some(edited) = sources.user.apply_at_once(index, &edits)
        && !sources.user.comments_lost_in(&edited).into_iter().any(is_users)
    {
        return [edited.clone(), edited];
    }
    let mut mine = sources.user.clone();
    let mut marked: Option<Source> = None;
    for ProposedEdit { edit, conflict, is_conflict } in proposals {
        let is_comment = matches!(edit.action, Action::Comment(_));
        // Trying an edit costs a parse, which a conflict that keeps the user's side does not need.
        let asked = (is_conflict && !is_comment).then(|| ask(conflict.clone()));
        if matches!(asked, Some(Decision::Mine | Decision::Undecided)) {
            continue;
        }
        let edited = mine.apply_keeping(index, &edit, &is_users);
        let decision = match edited {
            Err(_) if is_comment => continue,
            Ok(_) if !is_conflict => Decision::New,
            _ => asked.unwrap_or_else(|| ask(conflict.clone())),
        };
        let mut force = |source: &Source| {
            source.apply_by_force(index, &edit, &is_users).unwrap_or_else(|_| {
                ask(RawConflict { reason: Reason::EditFailed, ..conflict.clone() });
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
        (text != user.source.text).then(|| user.source.reread(text, &user.source.data()))?
    });
    merged.unwrap_or(user.source).text
}
