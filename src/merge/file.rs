//! The merge of one text: by key if it is data, and otherwise by line.

use super::conflict::Reason;
use super::facts::FACTS;
use super::keys::Rules;
use super::raw::{Ask, MergedText, RawConflict};
use super::split::{Document, split};
use super::three::{Mode, Three, Verdict};
use super::{documents, formatting, lines};
use crate::tree;
use crate::yaml::edit::{EditError, normalize};

const BOTH_CHANGED: Verdict = Verdict::Conflict(Reason::BothChanged);

/// Merges normalized texts. `path` is the render's name for the file, and so tells its type.
pub fn merge(mode: Mode, path: &str, texts: Three<&str>, ask: &mut Ask) -> MergedText {
    let Three { base, user, rendered } = texts;
    match texts.map(Some).verdict(mode) {
        Verdict::KeepUser => return MergedText::agreed(user),
        Verdict::TakeRendered => return MergedText::agreed(rendered),
        Verdict::Conflict(_) => {}
    }
    if formatting::is_markdown(path) && mode != Mode::UnknownBase {
        return by_line(path, mode, formatting::in_users_format(texts).as_str(), ask);
    }
    let is_json = path.ends_with(".json");
    if !is_json && !tree::is_yaml(path) {
        return by_line(path, mode, texts, ask);
    }
    let parsed = texts.map(|text| split(text, is_json));
    if let (Err(error), Ok(_)) = (&parsed.user, &parsed.rendered)
        && !user.contains("{{")
    {
        let values = Three { base: None, user: Some(error.to_string()), rendered: None };
        ask(RawConflict { key: None, reason: Reason::Invalid, values });
        return MergedText::agreed(user);
    }
    by_key(parsed, texts, mode, ask).unwrap_or_else(|| {
        let merged = by_line(path, mode, texts, ask);
        let is_template = user.contains("{{") || rendered.contains("{{");
        let parses = |text| split(text, is_json).is_ok();
        if is_template || parses(&merged.mine) || !parses(rendered) {
            return merged;
        }
        // The merge by line has broken the file, so only a whole side will do.
        let texts = Three { base: Some(base).filter(|it| !it.is_empty()), ..texts.map(Some) };
        MergedText::of_whole(BOTH_CHANGED, texts, ask)
    })
}

/// Merges the text of a block scalar, which may be YAML in its turn.
fn merge_embedded(key: &str, texts: Three<&str>, ask: &mut Ask) -> MergedText {
    let ends_line = texts.map(|text| text.ends_with('\n')).merged() == Some(true);
    let plain = texts.map(normalize);
    let texts = plain.as_str();
    let parsed = texts.map(|text| split(text, false));
    let mut merged = by_key(parsed, texts, Mode::Usual, ask)
        .unwrap_or_else(|| by_line(key, Mode::Usual, texts, ask));
    if !ends_line {
        merged.mine.pop();
        merged.new.pop();
    }
    merged
}

/// `None` unless every version is data.
fn by_key(
    parsed: Three<Result<Vec<Document>, EditError>>,
    texts: Three<&str>,
    mode: Mode,
    ask: &mut Ask,
) -> Option<MergedText> {
    let mut parsed =
        parsed.map(|it| it.ok().filter(|all| all.iter().all(Document::is_data))).all()?;
    match parsed.user.as_slice() {
        [] if mode == Mode::UnknownBase => return None,
        [] if parsed.base.is_empty() => return Some(lines::merge(texts, mode, true, ask)),
        // The user emptied the file, or commented it all out.
        [] => return Some(MergedText::of_whole(BOTH_CHANGED, texts.map(Some), ask)),
        // A values file of comments alone is an empty map.
        [user] if user.is_bare_map() => {
            let renders = [(&mut parsed.base, texts.base), (&mut parsed.rendered, texts.rendered)];
            for (side, text) in renders.into_iter().filter(|(side, _)| side.is_empty()) {
                *side = split(&format!("{text}{{}}\n"), false).ok()?;
            }
        }
        _ => {}
    }
    let rules = Rules { mode, merge_embedded };
    Some(documents::merge(parsed.each_ref().map(Vec::as_slice), rules, ask))
}

fn by_line(name: &str, mode: Mode, texts: Three<&str>, ask: &mut Ask) -> MergedText {
    lines::merge(texts, mode, FACTS.rule_sets.any_ends(name), ask)
}
