//! What a formatter such as Prettier changes, and so is no edit.

use itertools::Itertools;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::lines;
use super::split::{Document, split_data};
use super::three::Three;
use crate::{text, tree};

/// Whether two files are the same but for their encoding and line endings.
pub fn same_content(a: &[u8], b: &[u8]) -> bool {
    let ends_line = |content| text::editable(content).ends_with(['\n', '\r']);
    let is_same_text = || text::plain(a).is_some_and(|plain| Some(plain) == text::plain(b));
    a == b || is_same_text() && ends_line(a) == ends_line(b)
}

/// Whether two versions of the file at `path` differ in nothing but their format.
pub fn same_but_for_format(path: &str, a: &[u8], b: &[u8]) -> bool {
    if same_content(a, b) {
        return true;
    }
    let (Some(a), Some(b)) = (text::plain(a), text::plain(b)) else { return false };
    let is_json = path.ends_with(".json");
    if is_markdown(path) {
        return a.lines().map(markdown_gist).join("") == b.lines().map(markdown_gist).join("");
    }
    if !is_json && !tree::is_yaml(path) {
        return false;
    }
    let data = |text| split_data(text, is_json).filter(|all| !all.is_empty());
    match (data(&a), data(&b)) {
        (Some(a), Some(b)) => same_documents(&a, &b),
        // Comments alone, or a Helm template.
        (None, None) => significant_chars(&a).eq(significant_chars(&b)),
        _ => false,
    }
}

/// Whether two files have the same data and the same comments, in any order.
fn same_documents(a: &[Document], b: &[Document]) -> bool {
    let [a_data, b_data] = [a, b].map(|all| all.iter().map(Document::meaning).collect_vec());
    let comments = [a, b].map(|all| all.iter().flat_map(|it| it.source.all_comments()).counts());
    a.len() == b.len() && a_data.iter().all(|it| b_data.contains(it)) && comments.iter().all_equal()
}

/// The characters of a YAML text that are neither white space nor a document separator.
fn significant_chars(text: &str) -> impl Iterator<Item = char> {
    let lines = text.lines().filter(|line| line.trim_end() != "---");
    lines.flat_map(str::chars).filter(|c| !c.is_whitespace())
}

pub fn is_markdown(path: &str) -> bool {
    path.ends_with(".md")
}

/// A line of Markdown without its padding and escapes, and with one sign for bullets and emphasis.
fn markdown_gist(line: &str) -> String {
    let line = line.trim();
    let is_rule = line.contains("--") && line.chars().all(|c| "|-: ".contains(c));
    let is_padding = |c: char| c.is_whitespace() || c == '\\' || (is_rule && c == '-');
    let line = line.strip_prefix("- ").map_or_else(|| line.to_owned(), |item| format!("*{item}"));
    line.replace(is_padding, "").replace('_', "*")
}

/// Three versions of a Markdown text, with each line that the user only reformatted in their format.
///
/// A merge by line then sees no edit in such a line, and leaves it as they have it.
pub fn in_users_format(texts: Three<&str>) -> Three<String> {
    let lines = texts.map(lines::split);
    let gists = |lines: &[&str]| Vec::from_iter(lines.iter().copied().map(markdown_gist));
    let mut base = lines.base.clone();
    for (at, in_user) in common_lines(&gists(&lines.base), &gists(&lines.user)) {
        base[at] = lines.user[in_user];
    }
    let mut rendered = lines.rendered.clone();
    for (at, in_rendered) in common_lines(&lines.base, &lines.rendered) {
        rendered[in_rendered] = base[at];
    }
    Three { base, user: lines.user, rendered }.map(|lines| lines.concat())
}

/// The indices, in `old` and in `new`, of each line that both have.
fn common_lines<T: std::hash::Hash + Ord>(old: &[T], new: &[T]) -> Vec<(usize, usize)> {
    let operations = capture_diff_slices(Algorithm::Myers, old, new);
    let equal = operations.iter().filter(|operation| matches!(operation, DiffOp::Equal { .. }));
    equal.flat_map(|operation| operation.old_range().zip(operation.new_range())).collect()
}
