//! The tree of Applications as it turns green: redrawn on a terminal, and logged elsewhere.

use std::time::{Duration, Instant};

use dialoguer::console::{self, Term};

use super::log::{Log, status};
use crate::cli::ui::{DIM, GREEN, RED, Ui, YELLOW};
use crate::cluster::secrets::{self, NeededSecret};
use crate::cluster::{LiveApp, Progress};

pub struct Live<'a> {
    ui: &'a Ui,
    needs: &'a [NeededSecret],
    terminal: Option<Term>,
    start: Instant,
    /// How many lines are on the screen.
    drawn: usize,
    log: Log,
}

impl<'a> Live<'a> {
    pub fn new(ui: &'a Ui, needs: &'a [NeededSecret]) -> Self {
        let terminal = Some(Term::stderr()).filter(|it| it.is_term() && !console::is_dumb());
        Self { ui, needs, terminal, start: Instant::now(), drawn: 0, log: Log::default() }
    }

    pub fn show(&mut self, apps: &[LiveApp]) {
        match self.terminal.as_ref().map(Term::size) {
            _ if self.ui.quiet => {}
            Some((height, width)) => self.redraw(apps, height.into(), width.into()),
            None => self.tell_news(apps),
        }
    }

    fn tell_news(&mut self, apps: &[LiveApp]) {
        let elapsed = self.start.elapsed();
        for line in self.log.news(apps, elapsed) {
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
