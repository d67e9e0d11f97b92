//! The wait as a log has it: a line when an Application settles, and none while its status flaps.

use std::collections::HashSet;
use std::time::Duration;

use crate::cluster::{self, LiveApp, Progress};
use crate::text;

/// After this long without a line, one says what is waited for. Some pipelines end a silent job.
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Log {
    /// Each app's kind and name, with each state that it has been reported in.
    told: HashSet<(String, String, Progress)>,
    last_line: Duration,
}

impl Log {
    /// What there is to say after a look at the cluster.
    pub fn news(&mut self, apps: &[LiveApp], elapsed: Duration) -> Vec<String> {
        let mut lines = Vec::new();
        for app in apps {
            let has_ended = app.state.is_settled() || app.state == Progress::Failed;
            if app.is_resumed {
                lines.push(format!("{}: its last sync failed; starting another", app.name));
            } else if has_ended && self.told.insert((app.kind.clone(), app.name.clone(), app.state))
            {
                lines.push(format!("{}: {}", app.name, status(app)));
            }
        }
        if lines.is_empty() && elapsed >= self.last_line + LONGEST_SILENCE {
            lines.extend(awaited(apps));
        }
        if !lines.is_empty() {
            self.last_line = elapsed;
        }
        lines
    }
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

pub fn status(app: &LiveApp) -> String {
    let reported = [&app.sync, &app.health].into_iter().flatten().cloned();
    let reported = reported.collect::<Vec<_>>().join(", ");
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
