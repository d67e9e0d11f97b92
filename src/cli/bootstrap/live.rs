//! The tree of Applications as it turns green: redrawn on a terminal, and logged elsewhere.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use dialoguer::console::{self, Term};
use itertools::Itertools;

use crate::cli::ui::{DIM, GREEN, RED, Ui, YELLOW};
use crate::cluster::secrets::{self, NeededSecret};
use crate::cluster::{self, LiveApp, Progress};
use crate::text;

/// After this long without a line, one says what is waited for. Some pipelines end a silent job.
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

pub struct Live<'a> {
    ui: &'a Ui,
    needs: &'a [NeededSecret],
    terminal: Option<Term>,
    start: Instant,
    /// How many lines are on the screen.
    drawn: usize,
    /// Each app's kind and name, with each state that it has been logged in.
    told: HashSet<(String, String, Progress)>,
    last_line: Duration,
}

impl<'a> Live<'a> {
    pub fn new(ui: &'a Ui, needs: &'a [NeededSecret]) -> Self {
        let terminal = Some(Term::stderr()).filter(|it| it.is_term() && !console::is_dumb());
        let (told, last_line) = (HashSet::new(), Duration::ZERO);
        Self { ui, needs, terminal, start: Instant::now(), drawn: 0, told, last_line }
    }

    pub fn show(&mut self, apps: &[LiveApp]) {
        match self.terminal.as_ref().map(Term::size) {
            _ if self.ui.quiet => {}
            Some((height, width)) => self.redraw(apps, height.into(), width.into()),
            None => self.tell_news(apps),
        }
    }

    /// The wait as a log has it: a line when an Application settles, and none while its status flaps.
    fn tell_news(&mut self, apps: &[LiveApp]) {
        let (elapsed, mut lines) = (self.start.elapsed(), Vec::new());
        for app @ LiveApp { kind, name, state, .. } in apps {
            let has_ended = state.is_settled() || *state == Progress::Failed;
            if app.is_resumed {
                lines.push(format!("{name}: its last sync failed; starting another"));
            } else if has_ended && self.told.insert((kind.clone(), name.clone(), *state)) {
                lines.push(format!("{name}: {}", status(app)));
            }
        }
        if lines.is_empty() && elapsed >= self.last_line + LONGEST_SILENCE {
            lines.extend(awaited(apps));
        }
        for line in lines {
            self.last_line = elapsed;
            let line = secrets::conceal(self.needs, &line);
            self.ui.note(format_args!("  {:>5}  {line}", clock(elapsed)));
        }
    }

    fn redraw(&mut self, apps: &[LiveApp], height: usize, width: usize) {
        // What has scrolled away or wrapped cannot be erased.
        let room = height.saturating_sub(3);
        let rows = apps.iter().zip(tree(apps));
        let rows = rows.filter(|(app, _)| apps.len() <= room || !app.state.is_settled());
        let mut lines: Vec<String> = rows.map(|(_, line)| line).take(room).collect();
        let settled = apps.iter().filter(|app| app.state.is_settled()).count();
        let (total, time) = (apps.len(), clock(self.start.elapsed()));
        lines.push(format!("{DIM}{settled} of {total} after {time}{DIM:#}"));
        self.erase();
        for line in &lines {
            let line = secrets::conceal(self.needs, line);
            self.ui.tell(console::truncate_str(&line, width.saturating_sub(1), "…"));
        }
        self.drawn = lines.len();
    }

    fn erase(&mut self) {
        if let Some(terminal) = &self.terminal {
            // At worst the old picture stays.
            let _ = terminal.clear_last_lines(std::mem::take(&mut self.drawn));
        }
    }
}

impl Drop for Live<'_> {
    fn drop(&mut self) {
        self.erase();
    }
}

/// `12:05`
fn clock(elapsed: Duration) -> String {
    format!("{}:{:02}", elapsed.as_secs() / 60, elapsed.as_secs() % 60)
}

/// A line for each app.
pub fn tree(apps: &[LiveApp]) -> Vec<String> {
    let label = |app: &LiveApp| format!("{}{}", "  ".repeat(app.depth), app.name);
    let width = apps.iter().map(|app| label(app).len()).max().unwrap_or(0);
    let line = |app: &LiveApp| {
        let (style, mark) = match app.state {
            Progress::Waiting => (DIM, '·'),
            Progress::Progressing => (YELLOW, '…'),
            Progress::Failed => (RED, '✗'),
            Progress::Ready => (GREEN, '✓'),
            Progress::Manual | Progress::NoCluster => (YELLOW, '-'),
        };
        format!("{style}{mark}{style:#} {:width$}  {style}{}{style:#}", label(app), status(app))
    };
    apps.iter().map(line).collect()
}

fn awaited(apps: &[LiveApp]) -> Option<String> {
    let mut causes = cluster::causes(apps);
    let (first, others) = (causes.next()?, causes.count());
    let others = match others {
        0 => String::new(),
        count => format!(", and for {}", text::count(count, "other")),
    };
    Some(format!("waiting for {} ({}){others}", first.name, status(first)))
}

fn status(app: &LiveApp) -> String {
    let reported = [&app.sync, &app.health].into_iter().flatten().join(", ");
    let summary = match app.state {
        Progress::Waiting => "waits for its wave",
        Progress::Manual => "on manual sync",
        Progress::NoCluster => return "its cluster is not registered".to_owned(),
        Progress::Ready if app.health.as_deref() == Some("Progressing") => "Synced",
        Progress::Ready if reported.is_empty() => "up to date",
        _ if reported.is_empty() => "created",
        _ => &reported,
    };
    app.message.as_ref().map_or(summary.to_owned(), |message| format!("{summary}: {message}"))
}
