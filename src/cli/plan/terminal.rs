//! A forecast as text.

use anstyle::Style;

use super::Report;
use super::outline::{self, one_line};
use crate::cli::ui::{BOLD, DIM, GREEN, RED, YELLOW};
use crate::plan::{CloudAction, CloudEffect, ClusterAction};

const MAX_DIFF_LINES: usize = 60;

pub fn page(report: &Report) -> String {
    let forecast = report.forecast;
    if forecast.is_empty() {
        return format!("No effect on the clusters or the cloud, between {}.\n", report.compared());
    }
    let mut page = Page(String::new());
    let in_cloud = outline::tally(forecast.cloud.iter().map(|it| it.action), CloudAction::name);
    let nothing = outline::no_change(forecast);
    page.line(
        0,
        BOLD,
        &format!("Cloud: {}", if in_cloud.is_empty() { nothing } else { &in_cloud }),
    );
    page.effects(&forecast.cloud, "allowed");
    if !forecast.spared.is_empty() {
        page.heading("Spared for now");
        page.effects(&forecast.spared, "not yet");
    }

    let in_clusters =
        outline::tally(forecast.cluster.iter().map(|it| it.action), ClusterAction::name);
    let parts = [Some(in_clusters).filter(|it| !it.is_empty()), outline::folded(forecast)];
    let summary = Vec::from_iter(parts.into_iter().flatten()).join("; ");
    page.heading(&format!("Clusters: {}", if summary.is_empty() { nothing } else { &summary }));
    for section in outline::sections(&forecast.cluster) {
        page.line(2, BOLD, &section.title());
        for entry in &section.entries {
            let style = match entry.change.action {
                ClusterAction::Prune => RED,
                ClusterAction::Create => GREEN,
                ClusterAction::Keep | ClusterAction::Update => YELLOW,
            };
            page.line(4, style, &format!("{:6}  {}", entry.change.action.name(), entry.object));
            entry.reason.iter().for_each(|reason| page.line(12, DIM, reason));
            entry.change.warning.iter().for_each(|warning| page.line(12, BOLD, warning));
            for line in outline::cut(&entry.diff, MAX_DIFF_LINES) {
                let style = [('-', RED), ('+', GREEN)]
                    .into_iter()
                    .find(|(sign, _)| line.starts_with(*sign));
                page.line(12, style.map_or(Style::new(), |(_, style)| style), &line);
            }
        }
    }

    if !forecast.not_seen.is_empty() {
        page.heading("Not seen");
        outline::not_seen(forecast).iter().for_each(|line| page.line(2, Style::new(), line));
    }
    if !report.trailers.is_empty() {
        page.heading("If this is meant, end a commit's message with:");
        page.0.push('\n');
        report.trailers.iter().for_each(|line| page.line(0, Style::new(), line));
    }
    page.0.push('\n');
    page.line(0, DIM, &format!("Compared {}.", report.compared()));
    page.0
}

struct Page(String);

impl Page {
    fn line(&mut self, indent: usize, style: Style, text: &str) {
        self.0 += &format!("{:indent$}{style}{}{style:#}\n", "", one_line(text));
    }

    fn heading(&mut self, text: &str) {
        self.0.push('\n');
        self.line(0, BOLD, text);
    }

    /// `excuse` says why one that would need consent does not.
    fn effects(&mut self, effects: &[CloudEffect], excuse: &str) {
        for group in outline::alike(effects) {
            let CloudEffect { action, reason, remedy, allowed, .. } = group[0];
            let style = match action {
                _ if action.needs_consent() => RED,
                CloudAction::Create => GREEN,
                _ => YELLOW,
            };
            let consent =
                if action.needs_consent() && *allowed { &format!(", {excuse}") } else { "" };
            for effect @ CloudEffect { object, file, .. } in &group {
                let cluster =
                    effect.other_cluster().map(|it| format!(", on {it}")).unwrap_or_default();
                self.line(
                    2,
                    style,
                    &format!("{:6}  {object}  ({file}{cluster}{consent})", action.name()),
                );
            }
            self.line(10, Style::new(), reason);
            remedy.iter().filter(|_| !allowed).for_each(|remedy| self.line(10, DIM, remedy));
        }
    }
}
