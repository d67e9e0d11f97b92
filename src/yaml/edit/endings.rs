//! How a file was saved, so that it can be worked on in one plain form and saved the same way.

use std::collections::HashMap;

const BOM: &str = "\u{feff}";

/// `text` without a byte order mark, and with every line, the last too, ended by `\n`.
pub fn normalize(text: &str) -> String {
    let body = text.strip_prefix(BOM).unwrap_or(text);
    let mut plain = body.replace(if has_cr_endings(body) { "\r" } else { "\r\n" }, "\n");
    if !plain.is_empty() && !plain.ends_with('\n') {
        plain.push('\n');
    }
    plain
}

/// Whether CR alone ends the lines. Beside any LF it is content, as in a `.gitignore`'s `Icon\r`.
fn has_cr_endings(text: &str) -> bool {
    !text.contains('\n') && text.contains('\r')
}

/// Gives `plain` the byte order mark and line endings of `original`.
///
/// Where those are mixed, a line that is still there keeps its own, and a new one gets the commoner.
pub fn restore(original: &str, plain: &str) -> String {
    if has_cr_endings(original) {
        return restore(&original.replace('\r', "\n"), plain).replace('\n', "\r");
    }
    let body = original.strip_prefix(BOM).unwrap_or(original);
    let mut saved = original[..original.len() - body.len()].to_owned();
    let crlf_count = body.matches("\r\n").count();
    if crlf_count == 0 {
        saved += plain;
    } else {
        let usual = if crlf_count * 2 >= body.matches('\n').count() { "\r\n" } else { "\n" };
        let mut endings: HashMap<&str, Vec<&str>> = HashMap::new();
        for line in body.split_inclusive('\n').rev().filter_map(|line| line.strip_suffix('\n')) {
            let (line, ending) = line.strip_suffix('\r').map_or((line, "\n"), |it| (it, "\r\n"));
            endings.entry(line).or_default().push(ending);
        }
        for line in plain.split_terminator('\n') {
            saved += line;
            saved += endings.get_mut(line).and_then(Vec::pop).unwrap_or(usual);
        }
    }
    if !body.is_empty() && !body.ends_with('\n') && !last_break_may_matter(body, plain) {
        let ending = saved.strip_suffix("\r\n").or_else(|| saved.strip_suffix('\n'));
        saved.truncate(ending.map_or(saved.len(), str::len));
    }
    saved
}

/// A block scalar that now ends the file would lose its last line break with the file's.
fn last_break_may_matter(original: &str, plain: &str) -> bool {
    let data = |text| super::Source::read(text).ok().map(|source| source.data());
    plain.contains(['|', '>'])
        && plain.lines().last() != original.lines().last()
        && data(plain.to_owned()) != data(plain.trim_end_matches('\n').to_owned())
}
