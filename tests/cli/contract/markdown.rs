//! Markdown for the generated references.

use std::fs;

use crate::support::project_path;

const MARKER: &str =
    "<!-- The rest is generated. `UPDATE_SNAPSHOTS=1 cargo test` writes it again. -->\n";

/// The part of a page that is kept by hand, up to and with the marker.
pub fn introduction(path: &str) -> String {
    let page = fs::read_to_string(project_path(path)).unwrap();
    let (introduction, _) = page.split_once(MARKER).expect("the marker is in the page");
    format!("{introduction}{MARKER}")
}

/// A table after a blank line, or nothing where there are no rows.
pub fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| format!("| {} |\n", cells.join(" | "));
    let body: String = rows.map(|row| line(row.map(|cell| cell.replace('|', "\\|")))).collect();
    if body.is_empty() {
        return body;
    }
    format!("\n{}{}{body}", line(header.map(String::from)), line(header.map(|_| "---".into())))
}

/// A link to a heading of the same page.
pub fn link(text: &str, heading: &str) -> String {
    let kept = heading.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
    format!("[{text}](#{})", kept.to_lowercase().replace(' ', "-"))
}

/// Words as code, with commas between them.
pub fn codes(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    words.into_iter().map(|word| format!("`{}`", word.as_ref())).collect::<Vec<_>>().join(", ")
}
