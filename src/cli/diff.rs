//! `planewright diff`

use serde::Serialize;
use similar::Algorithm;
use similar::udiff::UnifiedHunkHeader;

use super::ui::{BOLD, DIM, Format, GREEN, RED, Ui};
use super::{conflicts, write};
use crate::credential;
use crate::error::Result;
use crate::generate::FileChange;

const CONTEXT_LINES: usize = 3;

#[derive(Serialize)]
struct FileDiff<'p> {
    #[serde(flatten)]
    file: FileChange<'p>,
    diff: String,
}

pub fn run(ui: &Ui) -> Result<()> {
    let (project, plan) = write::preview(ui)?;
    let changes = plan.visible_files(&project).into_iter().zip(plan.visible_changes());
    let old = |path| project.disk.get(path).map(|old| &**old);
    let files =
        changes.map(|(file, (path, new))| FileDiff { file, diff: unified(path, old(path), new) });
    let files = Vec::from_iter(files);
    if ui.format == Format::Json {
        return ui.print_json(&serde_json::json!({"files": files, "conflicts": plan.conflicts}));
    }
    let lines = files.iter().flat_map(|file| file.diff.split_inclusive('\n'));
    ui.print(lines.map(coloured).collect::<String>())?;
    for conflict in &plan.conflicts {
        ui.warn(format_args!("left out: {}", conflicts::describe(conflict)));
    }
    Ok(())
}

fn unified(path: &str, old: Option<&[u8]>, new: Option<&[u8]>) -> String {
    let name = |side: &str, content: Option<&[u8]>| {
        content.map_or("/dev/null".to_owned(), |_| format!("{side}/{path}"))
    };
    // Without Git's header, an empty file that comes or goes would leave no trace.
    let mode = match (old, new) {
        (None, _) => "new file mode 100644\n",
        (_, None) => "deleted file mode 100644\n",
        _ => "",
    };
    let (from, to) = (name("a", old), name("b", new));
    let changes = match [old, new].map(|content| str::from_utf8(content.unwrap_or_default())) {
        [Ok(before), Ok(after)] if before == after => String::new(),
        [Ok(before), Ok(after)] => format!("--- {from}\n+++ {to}\n{}", hunks(before, after)),
        _ => format!("Binary files {from} and {to} differ\n"),
    };
    format!("diff --git a/{path} b/{path}\n{mode}{changes}")
}

/// Compares the texts as they are, so that a changed credential shows as a change, and prints the
/// lines of their masked copies.
fn hunks(old: &str, new: &str) -> String {
    let (old_masked, new_masked) = (credential::mask_file(old), credential::mask_file(new));
    let [old, new, old_shown, new_shown] =
        [old, new, &old_masked, &new_masked].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let operations = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    let mut text = String::new();
    for hunk in similar::group_diff_ops(operations, CONTEXT_LINES) {
        text += &format!("{}\n", UnifiedHunkHeader::new(&hunk));
        for change in hunk.iter().flat_map(|it| it.iter_changes(&old_shown, &new_shown)) {
            let line = change.value();
            let end = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            text += &format!("{}{line}{end}", change.tag());
        }
    }
    text
}

fn coloured(line: &str) -> String {
    let style = match line.as_bytes() {
        [b'-', b'-', b'-', b' ', ..] | [b'+', b'+', b'+', b' ', ..] => BOLD,
        [b'-', ..] => RED,
        [b'+', ..] => GREEN,
        [b'@', ..] => DIM,
        _ => return line.to_owned(),
    };
    format!("{style}{}{style:#}\n", line.strip_suffix('\n').unwrap_or(line))
}
