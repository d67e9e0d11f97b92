//! Where files went. A wrong guess sends changes into a stranger's file, so doubt means no move.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Deref;

use rayon::prelude::*;

use super::identity::object_name;
use super::objects::may_have_objects;
use crate::tree::{self, Bytes, Tree};
use crate::{text, yaml};

/// A path of the base → where that file is now.
#[derive(Clone, Default)]
pub struct Moves(pub(super) BTreeMap<String, String>);

impl Moves {
    /// Where the file is that the base has at `path`, whether or not it has moved.
    pub fn current_path<'p>(&'p self, path: &'p str) -> &'p str {
        self.get(path).map_or(path, String::as_str)
    }

    /// Forgets that a file has moved, and tells where it was.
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
    let missing: Vec<_> = base.iter().filter(|(path, _)| !user.contains_key(*path)).collect();
    if missing.is_empty() {
        return Moves::default();
    }
    let unknown: Vec<_> = user.iter().filter(|(path, _)| !base.contains_key(*path)).collect();
    if unknown.is_empty() {
        return Moves::default();
    }
    let mut search =
        Search { missing: read(&missing), unknown: read(&unknown), moves: Moves::default() };
    search.by_extension();
    let names: HashSet<&str> = missing.iter().map(|(path, _)| tree::file_name(path)).collect();
    let is_namesake = |path: &str| names.contains(tree::file_name(path)) && user.contains_key(path);
    search
        .by_objects(&read(&base.iter().filter(|(path, _)| is_namesake(path)).collect::<Vec<_>>()));
    search.by_folder();
    search.by_lines(base);
    search.by_folder();
    search.moves
}

struct File<'t> {
    path: &'t str,
    lines: HashSet<&'t [u8]>,
    /// The names of the objects, or the chart, that it defines.
    objects: BTreeSet<String>,
}

fn lines_of(content: &[u8]) -> HashSet<&[u8]> {
    let content = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content);
    content
        .split(|byte| matches!(byte, b'\n' | b'\r'))
        .map(<[u8]>::trim_ascii)
        .filter(|it| !it.is_empty())
        .collect()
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

fn read<'t>(files: &[(&'t String, &'t Bytes)]) -> BTreeMap<&'t str, File<'t>> {
    let read = |(path, content): &(&'t String, &'t Bytes)| {
        let objects = objects_of(path, content).unwrap_or_default();
        let lines =
            if content.len() > yaml::MAX_FILE_BYTES { HashSet::new() } else { lines_of(content) };
        (path.as_str(), File { path, lines, objects })
    };
    files.par_iter().map(read).collect()
}

impl File<'_> {
    fn likeness(&self, other: &Self) -> f64 {
        let shared = self.lines.intersection(&other.lines).count();
        2.0 * shared as f64 / (self.lines.len() + other.lines.len()).max(1) as f64
    }

    /// Ranks candidates: by their lines, and ahead of the rest if they are exact or have its name.
    fn score(&self, other: &Self) -> f64 {
        let is_namesake = stem(self.path) == stem(other.path);
        let bonuses = u8::from(self.lines == other.lines) + u8::from(is_namesake);
        self.likeness(other) + f64::from(bonuses) * 0.2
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
struct Search<'t> {
    missing: BTreeMap<&'t str, File<'t>>,
    unknown: BTreeMap<&'t str, File<'t>>,
    moves: Moves,
}

/// A score, a missing file and a candidate for it.
type Match<'t> = (f64, &'t str, &'t str);

impl<'t> Search<'t> {
    /// Records each match that is well ahead of every other one for either of its files.
    fn accept_clear(&mut self, mut matches: Vec<Match<'t>>) {
        matches.sort_by(|a, b| (a.1, a.2).cmp(&(b.1, b.2)));
        matches.dedup_by_key(|(_, from, to)| (*from, *to));
        let mut scores: HashMap<&str, Vec<f64>> = HashMap::new();
        for (score, from, to) in &matches {
            [from, to].into_iter().for_each(|path| scores.entry(path).or_default().push(*score));
        }
        for (score, from, to) in matches {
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
        let respelled = |from: &&'t str| {
            let (bare, extension) = from.rsplit_once('.')?;
            let other = match extension {
                "yaml" => "yml",
                "yml" => "yaml",
                "json" => "json5",
                _ => return None,
            };
            Some((1.0, *from, self.unknown.get(format!("{bare}.{other}").as_str())?.path))
        };
        self.accept_clear(self.missing.keys().filter_map(respelled).collect());
    }

    /// `namesakes` are files of the base that stayed, and whose copy a candidate might be.
    fn by_objects(&mut self, namesakes: &BTreeMap<&str, File>) {
        let mut definers: HashMap<&str, Vec<&File>> = HashMap::new();
        for file in self.unknown.values() {
            file.objects.iter().for_each(|object| definers.entry(object).or_default().push(file));
        }
        let mut matches = Vec::new();
        for file in self.missing.values() {
            let candidates =
                file.objects.iter().filter_map(|it| definers.get(it.as_str())).flatten();
            let may_be_copy = |candidate: &File| {
                let mut twins = namesakes.values().filter(|twin| twin.objects == file.objects);
                !candidate.path.starts_with(&format!("{}/", tree::parent(file.path)))
                    && twins.any(|twin| twin.likeness(candidate) >= file.likeness(candidate))
            };
            let plausible = candidates
                .filter(|it| {
                    file.objects.is_subset(&it.objects) || file.likeness(it) >= MIN_LIKENESS
                })
                .filter(|it| !may_be_copy(it));
            matches.extend(plausible.map(|it| (file.score(it), file.path, it.path)));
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
            let cuts = file
                .path
                .match_indices('/')
                .map(|(at, _)| (&file.path[..at], &file.path[at + 1..]));
            for (folder, rest) in cuts {
                let paths =
                    folders.get(folder).into_iter().flatten().map(|to| tree::join(to, rest));
                let candidates = paths.filter_map(|path| self.unknown.get(path.as_str()));
                let plausible = candidates.filter(|it| {
                    !file.defines_other_objects(it) || file.likeness(it) >= MIN_LIKENESS
                });
                matches.extend(plausible.map(|it| (file.score(it), file.path, it.path)));
            }
        }
        self.accept_clear(matches);
    }

    /// Finds files that define no object by the lines that no other generated file has.
    fn by_lines(&mut self, base: &Tree) {
        let anonymous: Vec<&File> =
            self.missing.values().filter(|it| it.objects.is_empty()).collect();
        if anonymous.is_empty() || self.unknown.is_empty() {
            return;
        }
        let mut uses: HashMap<&[u8], usize> = HashMap::new();
        base.values()
            .flat_map(|it| lines_of(it))
            .for_each(|line| *uses.entry(line).or_default() += 1);
        let mut holders: HashMap<&[u8], Vec<&File>> = HashMap::new();
        for file in self.unknown.values().filter(|it| it.objects.is_empty()) {
            let telling = file.lines.iter().filter(|line| uses.get(*line) == Some(&1));
            telling.for_each(|line| holders.entry(line).or_default().push(file));
        }
        let mut matches = Vec::new();
        for file in anonymous {
            let telling: Vec<_> = file.lines.iter().filter(|line| uses[*line] == 1).collect();
            let mut shared: HashMap<&str, usize> = HashMap::new();
            let holders = telling.iter().filter_map(|line| holders.get(*line)).flatten();
            holders.for_each(|holder| *shared.entry(holder.path).or_default() += 1);
            let candidates = shared.iter().filter(|(_, count)| **count * 2 > telling.len());
            let plausible = candidates.map(|(path, _)| &self.unknown[path]).filter(|it| {
                file.likeness(it) >= MIN_LIKENESS && !self.is_of_another_chart(file, it)
            });
            matches.extend(plausible.map(|it| (file.score(it), file.path, it.path)));
        }
        self.accept_clear(matches);
    }

    /// Whether `candidate` lies beside a chart that is not known to be the one `file` lay beside.
    fn is_of_another_chart(&self, file: &File, candidate: &File) -> bool {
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
