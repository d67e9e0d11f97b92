//! The merge of one text: by key if it is data, and otherwise by line.

use super::conflict::{Ask, Dispute, Reason, Versions};
use super::documents::{self, Document};
use super::three::{Mode, Three, Verdict};
use super::{formatting, lines};
use crate::tree;
use crate::yaml::edit::{EditError, normalize};

/// Endings of the names of texts in which each line is a rule of its own.
const RULE_SETS: [&str; 4] = [".gitignore", ".gitattributes", ".helmignore", "policy.csv"];

/// What is known of the last render of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base<T> {
    Rendered(T),
    NeverRendered,
    Unknown,
}

impl<T> Base<T> {
    pub fn content(self) -> Option<T> {
        if let Self::Rendered(content) = self { Some(content) } else { None }
    }

    pub fn with<U>(self, content: U) -> Base<U> {
        match self {
            Self::Rendered(_) => Base::Rendered(content),
            Self::NeverRendered => Base::NeverRendered,
            Self::Unknown => Base::Unknown,
        }
    }

    fn mode(&self) -> Mode {
        if self.is_known() { Mode::Usual } else { Mode::UnknownBase }
    }

    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown)
    }
}

/// Merges normalized texts. `path` is the render's name for the file, and so tells its type.
pub fn merge(path: &str, base: Base<&str>, user: &str, rendered: &str, ask: &mut Ask) -> Versions {
    let texts = Three { base: base.content().unwrap_or_default(), user, rendered };
    merge_in(base.mode(), path, texts, ask)
}

pub fn merge_in(mode: Mode, path: &str, texts: Three<&str>, ask: &mut Ask) -> Versions {
    let Three { base, user, rendered } = texts;
    match texts.map(Some).verdict(mode.knows_base()) {
        Verdict::KeepUser => return Versions::agreed(user),
        Verdict::TakeRendered => return Versions::agreed(rendered),
        Verdict::Conflict(_) => {}
    }
    if formatting::is_markdown(path) && mode.knows_base() {
        let texts = formatting::in_users_format(texts);
        return by_line(path, mode, texts.each_ref().map(String::as_str), ask);
    }
    let is_json = path.ends_with(".json");
    if !is_json && !tree::is_yaml(path) {
        return by_line(path, mode, texts, ask);
    }
    let parsed = texts.map(|text| documents::split(text, is_json));
    match (&parsed.user, &parsed.rendered) {
        (Err(error), Ok(_)) if !user.contains("{{") => invalid(user, error, ask),
        _ => by_key(parsed, texts, mode, ask).unwrap_or_else(|| {
            let merged = by_line(path, mode, texts, ask);
            let parse = |text| documents::split(text, is_json);
            let is_template = user.contains("{{") || rendered.contains("{{");
            if is_template || parse(&merged.mine).is_ok() || parse(rendered).is_err() {
                return merged;
            }
            let texts = Three { base: Some(base).filter(|it| !it.is_empty()), ..texts.map(Some) };
            Versions::of_whole(Verdict::Conflict(Reason::BothChanged), texts, ask)
        }),
    }
}

/// Merges the text of a block scalar, which may be YAML in its turn.
pub fn merge_embedded(key: &str, texts: Three<&str>, ask: &mut Ask) -> Versions {
    let ends_line = texts.map(|text| text.ends_with('\n'));
    let ends_line =
        if ends_line.user == ends_line.base { ends_line.rendered } else { ends_line.user };
    let plain = texts.map(normalize);
    let texts = plain.each_ref().map(String::as_str);
    let parsed = texts.map(|text| documents::split(text, false));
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
) -> Option<Versions> {
    let mut parsed =
        parsed.map(|it| it.ok().filter(|all| all.iter().all(Document::is_data))).all()?;
    match parsed.user.as_slice() {
        [] if !mode.knows_base() => return None,
        [] if parsed.base.is_empty() => return Some(lines::merge(texts, true, ask)),
        // The user emptied the file, or commented it all out.
        [] => {
            return Some(Versions::of_whole(
                Verdict::Conflict(Reason::BothChanged),
                texts.map(Some),
                ask,
            ));
        }
        // A values file of comments alone is an empty map.
        [user] if user.is_bare_map() => {
            for (side, text) in
                [(&mut parsed.base, texts.base), (&mut parsed.rendered, texts.rendered)]
            {
                if side.is_empty() {
                    *side = documents::split(&format!("{text}{{}}\n"), false).ok()?;
                }
            }
        }
        _ => {}
    }
    Some(documents::merge(parsed.each_ref().map(Vec::as_slice), mode, ask))
}

fn by_line(name: &str, mode: Mode, texts: Three<&str>, ask: &mut Ask) -> Versions {
    match mode {
        Mode::UnknownBase => lines::merge_without_base(texts.user, texts.rendered, ask),
        _ => lines::merge(texts, RULE_SETS.iter().any(|it| name.ends_with(it)), ask),
    }
}

fn invalid(user: &str, error: &EditError, ask: &mut Ask) -> Versions {
    let values = Three { base: None, user: Some(error.to_string()), rendered: None };
    ask(Dispute { key: None, reason: Reason::Invalid, values });
    Versions::agreed(user)
}
