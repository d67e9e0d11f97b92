//! Where files went. A wrong guess sends changes into a stranger's file, so doubt means no move.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Deref;

use itertools::Itertools;
use rayon::prelude::*;

use super::identity::object_name;
use super::objects::may_have_objects;
use crate::tree::{self, Tree};
use crate::{text, yaml};

/// A path of the base → where that file is now.
#[derive(Clone, Default)]
pub struct Moves(pub(super) BTreeMap<String, String>);

impl Moves {
    /// Where the file is that the base has at `path`, whether or not it has moved.
    pub fn current_path<'p>(&'p self, path: &'p str) -> &'p str {
        self.get(path).map_or(path, String::as_str)
    }

    /// Forgets that a file has moved. Returns where it had moved to.
    pub fn remove(&mut self, path: &str) -> Option<String> {
        self.0.remove(path)
    }
}

impl Deref for Moves {
    type Target = BTreeMap<String, String>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// The share of their lines that two files must have in common to be one, edited.
const MIN_LIKENESS: f64 = 0.6;
/// How far the best match must be ahead of the next.
const MIN_LEAD: f64 = 0.15;

/// The files of `base` that are missing from `user`, but are clearly there under another path.
pub fn find_moves(base: &Tree, user: &Tree) -> Moves {
    let is_missing = |path: &str| !user.contains_key(path);
    let is_unknown = |path: &str| !base.contains_key(path);
    if !base.keys().any(|path| is_missing(path)) || !user.keys().any(|path| is_unknown(path)) {
        return Moves::default();
    }
    let (missing, unknown) = (fingerprints(base, is_missing), fingerprints(user, is_unknown));
    let names: HashSet<&str> = missing.keys().copied().map(tree::file_name).collect();
    let is_namesake = |path: &str| names.contains(tree::file_name(path)) && !is_missing(path);
    let mut search = MoveSearch { missing, unknown, moves: Moves::default() };
    search.by_extension();
    search.by_objects(&fingerprints(base, is_namesake));
    search.by_folder();
    search.by_lines(base);
    search.by_folder();
    search.moves
}

/// What a file is recognised by under another path.
struct Fingerprint<'t> {
    path: &'t str,
    lines: HashSet<&'t [u8]>,
    /// The names of the objects, or the chart, that it defines.
    objects: BTreeSet<String>,
}

fn lines_of(content: &[u8]) -> HashSet<&[u8]> {
    let content = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content);
    let lines = content.split(|byte| matches!(byte, b'\n' | b'\r'));
    lines.map(<[u8]>::trim_ascii).filter(|it| !it.is_empty()).collect()
}

fn objects_of(path: &str, content: &[u8]) -> Option<BTreeSet<String>> {
    let text = may_have_objects(path, content).then(|| text::decode(path, content).ok())??;
    let name = |root: &yaml::Node| {
        let chart =
            || root.text_at("apiVersion").and(root.text_at("name")).map(|it| format!("chart {it}"));
        let group = root.text_at("apiVersion").and_then(|it| it.split('/').next());
        Some(format!("{} {}", object_name(root).or_else(chart)?, group.unwrap_or_default()))
    };
    Some(yaml::parse(&text).ok()?.iter().filter_map(name).collect())
}

fn fingerprints(
    files: &Tree,
    test: impl Fn(&str) -> bool + Sync,
) -> BTreeMap<&str, Fingerprint<'_>> {
    let read = files.par_iter().filter(|(path, _)| test(path)).map(|(path, content)| {
        let objects = objects_of(path, content).unwrap_or_default();
        let lines =
            if content.len() > yaml::MAX_FILE_BYTES { HashSet::new() } else { lines_of(content) };
        (path.as_str(), Fingerprint { path, lines, objects })
    });
    read.collect()
}

impl<'t> Fingerprint<'t> {
    fn likeness(&self, other: &Self) -> f64 {
        let shared = self.lines.intersection(&other.lines).count();
        2.0 * shared as f64 / (self.lines.len() + other.lines.len()).max(1) as f64
    }

    /// Scores a candidate by its lines, with a bonus for having just the same ones, or the same name.
    fn matched(&self, other: &Self) -> Match<'t> {
        let is_namesake = stem(self.path) == stem(other.path);
        let bonuses = u8::from(self.lines == other.lines) + u8::from(is_namesake);
        let score = self.likeness(other) + f64::from(bonuses) * 0.2;
        Match { from: self.path, to: other.path, score }
    }

    fn defines_other_objects(&self, other: &Self) -> bool {
        !self.objects.is_empty() && self.objects.is_disjoint(&other.objects)
    }
}

pub(super) fn stem(path: &str) -> &str {
    let name = tree::file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The files that are not yet accounted for, and the moves found so far.
struct MoveSearch<'t> {
    missing: BTreeMap<&'t str, Fingerprint<'t>>,
    unknown: BTreeMap<&'t str, Fingerprint<'t>>,
    moves: Moves,
}

/// A missing file, and a candidate for where it went.
struct Match<'t> {
    from: &'t str,
    to: &'t str,
    score: f64,
}

impl<'t> MoveSearch<'t> {
    /// Records each match that is well ahead of every other one for either of its files.
    fn accept_clear(&mut self, mut matches: Vec<Match<'t>>) {
        matches.sort_by_key(|it| (it.from, it.to));
        matches.dedup_by_key(|it| (it.from, it.to));
        let scores = matches.iter().flat_map(|it| [(it.from, it.score), (it.to, it.score)]);
        let scores = scores.into_group_map();
        for Match { from, to, score } in matches {
            let is_alone =
                |path| scores[path].iter().filter(|it| **it > score - MIN_LEAD).nth(1).is_none();
            if is_alone(from) && is_alone(to) {
                self.missing.remove(from);
                self.unknown.remove(to);
                self.moves.0.insert(from.to_owned(), to.to_owned());
            }
        }
    }

    fn by_extension(&mut self) {
        let renamed = |from: &&'t str| {
            let (bare, extension) = from.rsplit_once('.')?;
            let other = match extension {
                "yaml" => "yml",
                "yml" => "yaml",
                "json" => "json5",
                _ => return None,
            };
            let to = self.unknown.get(format!("{bare}.{other}").as_str())?.path;
            Some(Match { from, to, score: 1.0 })
        };
        self.accept_clear(self.missing.keys().filter_map(renamed).collect());
    }

    /// `namesakes` are files of the base that stayed, and whose copy a candidate might be.
    fn by_objects(&mut self, namesakes: &BTreeMap<&str, Fingerprint>) {
        let definers = (self.unknown.values())
            .flat_map(|file| file.objects.iter().map(move |object| (object, file)))
            .into_group_map();
        let mut matches = Vec::new();
        for file in self.missing.values() {
            let candidates = file.objects.iter().filter_map(|it| definers.get(it)).flatten();
            let may_be_copy = |candidate: &Fingerprint| {
                let mut twins = namesakes.values().filter(|twin| twin.objects == file.objects);
                !candidate.path.starts_with(&format!("{}/", tree::parent(file.path)))
                    && twins.any(|twin| twin.likeness(candidate) >= file.likeness(candidate))
            };
            let is_alike = |it: &Fingerprint| {
                file.objects.is_subset(&it.objects) || file.likeness(it) >= MIN_LIKENESS
            };
            let plausible = candidates.filter(|it| is_alike(it) && !may_be_copy(it));
            matches.extend(plausible.map(|it| file.matched(it)));
        }
        self.accept_clear(matches);
    }

    /// Follows the folders that other files are known to have moved with.
    fn by_folder(&mut self) {
        let mut folders: HashMap<&str, BTreeSet<&str>> = HashMap::new();
        for (from, to) in self.moves.iter() {
            let (mut from, mut to) = (from.as_str(), to.as_str());
            while !from.is_empty()
                && stem(from) == stem(to)
                && tree::parent(from) != tree::parent(to)
            {
                (from, to) = (tree::parent(from), tree::parent(to));
                folders.entry(from).or_default().insert(to);
            }
        }
        let mut matches = Vec::new();
        for file in self.missing.values() {
            for folder in tree::folders_of(file.path) {
                let rest = &file.path[folder.len() + 1..];
                let paths =
                    folders.get(folder).into_iter().flatten().map(|to| tree::join(to, rest));
                let candidates = paths.filter_map(|path| self.unknown.get(path.as_str()));
                let plausible = candidates.filter(|it| {
                    !file.defines_other_objects(it) || file.likeness(it) >= MIN_LIKENESS
                });
                matches.extend(plausible.map(|it| file.matched(it)));
            }
        }
        self.accept_clear(matches);
    }

    /// Finds files that define no object by the lines that no other generated file has.
    fn by_lines(&mut self, base: &Tree) {
        let anonymous: Vec<&Fingerprint> =
            self.missing.values().filter(|it| it.objects.is_empty()).collect();
        if anonymous.is_empty() || self.unknown.is_empty() {
            return;
        }
        let uses = base.values().flat_map(|it| lines_of(it)).counts();
        let is_unique = |line: &&&[u8]| uses.get(*line) == Some(&1);
        let files_with = (self.unknown.values().filter(|it| it.objects.is_empty()))
            .flat_map(|file| file.lines.iter().filter(is_unique).map(|line| (line, file.path)))
            .into_group_map();
        let mut matches = Vec::new();
        for file in anonymous {
            let unique = file.lines.iter().filter(is_unique).collect_vec();
            let shared = unique.iter().filter_map(|line| files_with.get(line)).flatten().counts();
            let candidates = shared.into_iter().filter(|(_, count)| count * 2 > unique.len());
            let plausible = candidates.map(|(path, _)| &self.unknown[path]).filter(|it| {
                file.likeness(it) >= MIN_LIKENESS && !self.is_of_another_chart(file, it)
            });
            matches.extend(plausible.map(|it| file.matched(it)));
        }
        self.accept_clear(matches);
    }

    /// Whether `candidate` lies beside a chart that is not known to be the one `file` lay beside.
    fn is_of_another_chart(&self, file: &Fingerprint, candidate: &Fingerprint) -> bool {
        let folder = tree::parent(candidate.path);
        folder != tree::parent(file.path)
            && self.unknown.contains_key(tree::join(folder, "Chart.yaml").as_str())
    }
}

/// The one folder that everything in `folder` went to, if the user left nothing there.
pub(super) fn moved_folder<'m>(folder: &str, user: &Tree, moves: &'m Moves) -> Option<&'m str> {
    let mut moved = tree::under(moves, folder).filter(|(from, _)| tree::parent(from) == folder);
    let target = tree::parent(moved.next()?.1);
    let is_whole = tree::under(user, folder).next().is_none();
    (is_whole && moved.all(|(_, to)| tree::parent(to) == target)).then_some(target)
}
