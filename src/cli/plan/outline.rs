//! Arranges a forecast for people, so that what repeats is said once.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::plan::{CloudEffect, ClusterAction, ClusterChange, Forecast};
use crate::text::{self, count};

/// From this many Applications on, a change that they share is shown once.
const SHARED_BY: usize = 3;
/// How many Applications are named for one change or one blind spot.
const MAX_NAMES: usize = 6;

/// The changes of one Application, or those that several have in common.
pub struct Section<'f> {
    pub applications: Vec<&'f str>,
    pub entries: Vec<Entry<'f>>,
}

pub struct Entry<'f> {
    pub change: &'f ClusterChange,
    /// The object, or its kind if it stands for one in each Application.
    pub object: &'f str,
    pub reason: Option<String>,
    /// Empty for a new object, whose manifest the pull request itself shows.
    pub diff: String,
}

/// The effects that have one action, one reason and one way out.
pub fn alike(effects: &[CloudEffect]) -> Vec<Vec<&CloudEffect>> {
    let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
    for it in effects {
        groups.entry((it.action, it.allowed, &it.reason, &it.remedy)).or_default().push(it);
    }
    groups.into_values().collect()
}

pub fn sections(changes: &[ClusterChange]) -> Vec<Section<'_>> {
    let mut alike: IndexMap<_, Vec<&ClusterChange>> = IndexMap::new();
    for change in changes {
        let Entry { object: kind, reason, diff, .. } = Entry::shared(change);
        // Whatever needs consent is named.
        let name = change.deletes_data.then_some(&change.object);
        alike
            .entry((change.action, kind, reason, diff, &change.warning, name))
            .or_default()
            .push(change);
    }
    let mut sections: IndexMap<Vec<&str>, Vec<Entry>> = IndexMap::new();
    for group in alike.into_values() {
        let applications = group.iter().map(|it| it.application.as_str()).dedup().collect_vec();
        if applications.len() >= SHARED_BY && applications.len() == group.len() {
            let is_same = group.iter().map(|it| (&it.diff, &it.reason)).all_equal();
            let shared = Entry::shared(group[0]);
            let entry = if is_same {
                Entry { object: shared.object, ..Entry::own(group[0]) }
            } else {
                shared
            };
            sections.entry(applications).or_default().push(entry);
        } else {
            group.into_iter().for_each(|it| {
                sections.entry(vec![&it.application]).or_default().push(Entry::own(it))
            });
        }
    }
    let sections = sections.into_iter().map(|(applications, mut entries)| {
        entries.sort_by_key(|it| it.change);
        Section { applications, entries }
    });
    sections
        .sorted_by(|a, b| {
            (a.applications.len() == 1, &a.applications)
                .cmp(&(b.applications.len() == 1, &b.applications))
        })
        .collect()
}

impl<'f> Entry<'f> {
    fn own(change: &'f ClusterChange) -> Self {
        let diff = if change.action == ClusterAction::Create {
            String::new()
        } else {
            change.diff.clone()
        };
        Self { change, object: &change.object, reason: change.reason.clone(), diff }
    }

    /// With `NAME` for the names of the object and of its Application.
    fn shared(change: &'f ClusterChange) -> Self {
        let own = Self::own(change);
        let (kind, place) = change.object.split_once(' ').unwrap_or_default();
        let name = place.rsplit('/').next().unwrap_or_default();
        let names = [name, &change.application]
            .into_iter()
            .filter(|it| it.len() > 2)
            .sorted_by_key(|it| std::cmp::Reverse(it.len()));
        let nameless =
            |text: String| names.clone().fold(text, |text, name| text.replace(name, "NAME"));
        Self { object: kind, reason: own.reason.map(nameless), diff: nameless(own.diff), change }
    }
}

impl Section<'_> {
    pub fn title(&self) -> String {
        match &self.applications[..] {
            [one] => (*one).to_owned(),
            all => format!("each of {} Applications: {}", all.len(), names(all.iter().copied())),
        }
    }

    pub fn tally(&self) -> String {
        tally(self.entries.iter().map(|it| it.change.action), ClusterAction::name)
    }
}

/// Such as `1 delete, 2 create`.
pub fn tally<A: Ord + Copy>(
    actions: impl Iterator<Item = A>,
    name: fn(A) -> &'static str,
) -> String {
    actions
        .sorted()
        .dedup_with_count()
        .map(|(count, action)| format!("{count} {}", name(action)))
        .join(", ")
}

/// One line for each reason.
pub fn not_seen(forecast: &Forecast) -> Vec<String> {
    let alike = forecast.not_seen.chunk_by(|a, b| (&a.reason, &a.remedy) == (&b.reason, &b.remedy));
    let line = alike.map(|all| {
        let applications = names(all.iter().filter_map(|it| it.application.as_deref()));
        let subject =
            if applications.is_empty() { String::new() } else { format!("{applications}: ") };
        let remedy =
            all[0].remedy.as_ref().map(|remedy| format!(" ({remedy})")).unwrap_or_default();
        format!("{subject}{}{remedy}", all[0].reason)
    });
    line.collect()
}

pub fn no_change(forecast: &Forecast) -> &'static str {
    if forecast.not_seen.is_empty() { "no change" } else { "no change that can be seen" }
}

pub fn folded(forecast: &Forecast) -> Option<String> {
    (forecast.folded > 0)
        .then(|| format!("{} with only a new version in a label", count(forecast.folded, "object")))
}

/// The first lines of a diff, and how many more it has.
pub fn cut(diff: &str, max: usize) -> Vec<String> {
    const MAX_WIDTH: usize = 300;
    let line = |line: &str| match line.char_indices().nth(MAX_WIDTH) {
        Some((end, _)) => format!("{} …", &line[..end]),
        None => line.to_owned(),
    };
    text::capped(
        diff.lines().map(line).map(|it| one_line(&it)),
        max,
        " lines; --output json has them all",
    )
}

/// A manifest's text must not move the cursor, or start a line of its own.
pub fn one_line(text: &str) -> String {
    text.replace(|c: char| c.is_control() || ['\u{2028}', '\u{2029}'].contains(&c), " ")
}

fn names<'n>(all: impl Iterator<Item = &'n str>) -> String {
    text::capped(all.map(str::to_owned), MAX_NAMES, "").join(", ")
}
