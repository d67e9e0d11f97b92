//! A forecast as a comment for GitHub or GitLab.
//!
//! Whoever wrote the manifests chose the names and values in it. So each is code or is escaped, and
//! none starts a line, where GitLab would take `/merge` for a command.

use itertools::Itertools;

use super::Report;
use super::outline::{self, Section, one_line};
use crate::plan::{CloudAction, CloudEffect, ClusterAction};
use crate::text;

/// By this a pipeline finds its earlier comment.
const MARKER: &str = "<!-- planewright plan -->";
/// GitHub takes 65,536 characters, and a pipeline may add a line.
const MAX_BYTES: usize = 60_000;

/// How much a page shows of each thing.
#[derive(Clone, Copy)]
struct Detail {
    diff_lines: usize,
    entries: usize,
    sections: usize,
    /// Of each list that is not the clusters'.
    rows: usize,
}

pub fn page(report: &Report) -> String {
    let all =
        Detail { diff_lines: 200, entries: usize::MAX, sections: usize::MAX, rows: usize::MAX };
    let folded = [
        all,
        Detail { diff_lines: 20, ..all },
        Detail { diff_lines: 0, ..all },
        Detail { diff_lines: 0, entries: 0, ..all },
    ];
    let bare = Detail { sections: 0, ..folded[3] };
    // Only when nothing else is left does the cloud's table lose rows, from its harmless end.
    let halves = std::iter::successors(Some(1024), |rows| (*rows > 0).then_some(rows * 3 / 4));
    let details =
        folded.into_iter().chain([bare]).chain(halves.map(|rows| Detail { rows, ..bare }));
    let sections = outline::sections(&report.forecast.cluster);
    let pages = details.map(|detail| write(report, &sections, detail));
    pages.find_or_last(|page| page.len() <= MAX_BYTES).unwrap_or_default()
}

fn write(report: &Report, sections: &[Section], detail: Detail) -> String {
    let forecast = report.forecast;
    let mut blocks = Vec::new();
    if forecast.is_empty() {
        return format!(
            "{MARKER}\n**planewright:** no effect on the clusters or the cloud, between {}.\n",
            report.compared()
        );
    }
    let verdict = match (report.trailers.len(), forecast.not_seen.is_empty()) {
        (0, true) => "nothing needs consent".to_owned(),
        (0, false) => "nothing that can be seen needs consent".to_owned(),
        (count, _) => format!("consent is needed for {}", text::count(count, "object")),
    };
    blocks.push(format!("{MARKER}\n## planewright: {verdict}"));

    let nothing = outline::no_change(forecast);
    let in_cloud = outline::tally(forecast.cloud.iter().map(|it| it.action), CloudAction::name);
    blocks.push(format!("### Cloud: {}", if in_cloud.is_empty() { nothing } else { &in_cloud }));
    blocks.extend(table(&forecast.cloud, "allowed", detail.rows));
    if !forecast.spared.is_empty() {
        blocks.push("### Spared for now".to_owned());
        blocks.extend(table(&forecast.spared, "not yet", detail.rows / 4));
    }
    if !report.trailers.is_empty() {
        blocks.push("If this is meant, end a commit's message with:".to_owned());
        let lines = report.trailers.iter().map(|line| one_line(line));
        blocks.push(fenced(
            "text",
            &text::capped(lines, detail.rows, "; `planewright plan` prints them all"),
        ));
    }

    let in_clusters =
        outline::tally(forecast.cluster.iter().map(|it| it.action), ClusterAction::name);
    blocks.push(format!(
        "### Clusters: {}",
        if in_clusters.is_empty() { nothing } else { &in_clusters }
    ));
    let called_out = sections.iter().flat_map(|it| &it.entries).filter_map(|entry| {
        let (change, warning) = (entry.change, entry.change.warning.as_ref()?);
        let consent = if change.deletes_data && change.allowed { " (allowed)" } else { "" };
        let line = format!(
            "**{}** {}{consent}: {}",
            change.action.name(),
            code(entry.object),
            prose(warning)
        );
        Some((!change.deletes_data, line))
    });
    blocks.extend(list(
        called_out.sorted_by_key(|(is_lesser, _)| *is_lesser).map(|(_, line)| line),
        detail.rows,
    ));
    blocks.extend(sections.iter().take(detail.sections).map(|section| details(section, detail)));
    if detail.entries == 0 {
        blocks.push("The objects do not fit here: `planewright plan` lists them.".to_owned());
    }
    blocks.extend(outline::folded(forecast).map(|folded| format!("Left out: {folded}.")));

    if !forecast.not_seen.is_empty() {
        blocks.push("### Not seen".to_owned());
        let max = if detail.sections == 0 { detail.rows.min(20) } else { detail.rows };
        blocks.extend(list(outline::not_seen(forecast).iter().map(|line| prose(line)), max));
    }
    blocks.push(format!("<sub>Compared {}.</sub>\n", report.compared()));
    blocks.join("\n\n")
}

/// `excuse` says why one that would need consent does not.
fn table(effects: &[CloudEffect], excuse: &str, max: usize) -> Option<String> {
    let row = |group: Vec<&CloudEffect>| {
        let CloudEffect { action, reason, remedy, allowed, .. } = group[0];
        let action = match (action.needs_consent(), allowed) {
            (true, false) => format!("**{}**", action.name()),
            (true, true) => format!("{} ({excuse})", action.name()),
            (false, _) => action.name().to_owned(),
        };
        let placed = |it: &&CloudEffect| {
            [&*it.object].into_iter().chain(it.other_cluster()).map(code).join(" on ")
        };
        let objects = group.iter().map(placed).join("<br>");
        let remedy = remedy.as_deref().filter(|_| !allowed).map(prose).unwrap_or_default();
        let cells = [action, objects, prose(reason), remedy].map(|cell| cell.replace('|', "\\|"));
        format!("| {} |", cells.join(" | "))
    };
    let (shown, hidden) = effects.split_at(max.min(effects.len()));
    let head =
        ["| Action | Object | Why | The way out |", "| --- | --- | --- | --- |"].map(str::to_owned);
    let rest = outline::tally(hidden.iter().map(|it| it.action), CloudAction::name);
    let rest = (!rest.is_empty())
        .then(|| format!("| | and {rest} | They do not fit here. | Run `planewright plan`. |"));
    (!effects.is_empty()).then(|| {
        head.into_iter().chain(outline::alike(shown).into_iter().map(row)).chain(rest).join("\n")
    })
}

fn details(section: &Section, detail: Detail) -> String {
    let title =
        one_line(&section.title()).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let summary = format!("<code>{title}</code>: {}", section.tally());
    if detail.entries == 0 {
        return format!("<p>{summary}</p>");
    }
    let entries = section.entries.iter().map(|entry| {
        let reason = entry
            .reason
            .as_deref()
            .map(|reason| format!(": {}", prose(reason)))
            .unwrap_or_default();
        let line = format!("**{}** {}{reason}", entry.change.action.name(), code(entry.object));
        match detail.diff_lines {
            max if max == 0 || entry.diff.is_empty() => line,
            max => format!("{line}\n\n{}", fenced("diff", &outline::cut(&entry.diff, max))),
        }
    });
    format!("<details><summary>{summary}</summary>\n\n{}\n\n</details>", entries.format("\n\n"))
}

fn list(lines: impl Iterator<Item = String>, max: usize) -> Option<String> {
    let lines = text::capped(lines, max, "");
    (!lines.is_empty()).then(|| lines.iter().map(|line| format!("- {line}")).join("\n"))
}

/// Longer than any run of backticks in `text`, and at least `least` long.
fn fence_for(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn fenced(language: &str, lines: &[String]) -> String {
    let text = lines.join("\n");
    let fence = fence_for(&text, 3);
    format!("{fence}{language}\n{text}\n{fence}")
}

fn code(text: &str) -> String {
    let (text, fence) = (one_line(text), fence_for(text, 1));
    let space = if text.contains('`') || text.is_empty() { " " } else { "" };
    format!("{fence}{space}{text}{space}{fence}")
}

/// Sentences in which backticks stand around names.
fn prose(text: &str) -> String {
    let escape = |c: char| match c {
        // An invisible character keeps these from becoming a mention, a reference or a link.
        '@' | '#' | '!' | '%' | ':' | '$' | '~' => format!("&#{};&#8288;", u32::from(c)),
        '\\' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '{' => format!("&#{};", u32::from(c)),
        c => c.to_string(),
    };
    let word = |word: &str| match word.strip_suffix(':') {
        Some(word) => word.chars().map(escape).collect::<String>() + ":",
        None => word.chars().map(escape).collect(),
    };
    let text = one_line(text);
    let parts = text.split('`').enumerate();
    parts
        .map(
            |(place, part)| {
                if place % 2 == 1 { code(part) } else { part.split(' ').map(word).join(" ") }
            },
        )
        .collect()
}
