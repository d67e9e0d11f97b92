//! The pins in the generated files: as last rendered, and as the user or Renovate has them now.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::slots::Subject;
use super::{Member, Pins};
use crate::catalog::Version;
use crate::inventory::{self, Files, Inventory, Origin, PinKind, is_kustomization};
use crate::tree::{self, Tree};
use crate::yaml::{self, Style, edit};

#[derive(Clone, Debug, Default)]
pub struct Versions {
    pub base: Option<Version>,
    pub user: Option<Version>,
}

pub struct Manifests {
    /// The whole of the base.
    rendered: Tree,
    base: Index,
    user: Index,
}

/// What one side's files say.
struct Index {
    files: Files,
    by_subject: HashMap<Subject, Vec<Written>>,
}

struct Written {
    /// Its file's path in the base.
    file: String,
    version: Version,
    /// Whether it is a dependency under an `alias`, as a second use of one chart has to be.
    has_alias: bool,
    /// The scalar that holds the version, perhaps as a part of it.
    scalar: String,
    style: Style,
    span: Range<usize>,
}

/// Where to look for a subject's version.
#[derive(Clone, Copy)]
pub(super) enum Within<'a> {
    File(&'a str),
    /// Any file but these.
    AnyBut(&'a HashSet<String>),
}

impl Manifests {
    /// Reads both sides. `user` holds the user's version of each generated file, at its path in the base.
    pub fn read(base: &Tree, user: &Tree) -> Self {
        let base_files = Files::parse(&with_pins(base));
        let user_files = base_files.reparse(&with_pins(user));
        let rendered = base.clone();
        let (base, user) = rayon::join(|| Index::of(base_files), || Index::of(user_files));
        Self { rendered, base, user }
    }

    pub(super) fn find(&self, subject: &Subject, within: Within) -> Versions {
        let version = |side: &Index| side.find(subject, within).next().map(|it| it.version.clone());
        Versions { base: version(&self.base), user: version(&self.user) }
    }

    /// Whether either side has a file of this name that may hold a pin.
    pub(super) fn has(&self, file: &str) -> bool {
        self.base.files.has_file(file) || self.user.files.has_file(file)
    }

    /// Whether the base has values beside a Chart.yaml, as an app's own has and a held-back one has not.
    pub(super) fn has_values(&self, chart_file: &str) -> bool {
        self.rendered.contains_key(&tree::join(tree::parent(chart_file), "values.yaml"))
    }

    /// The path that one of the base's Applications syncs.
    pub(super) fn synced_by(&self, application: &str) -> Option<String> {
        synced_paths(&self.rendered, application).remove(application)
    }

    /// The base's files that define a chart called `name` around `chart`.
    pub(super) fn wrappers(&self, name: &str, chart: &str) -> impl Iterator<Item = &str> {
        let written = self.base.by_subject.get(&Subject::Chart(chart.to_owned()));
        written
            .into_iter()
            .flatten()
            .map(|it| &*it.file)
            .filter(move |it| self.base.chart_name(it) == Some(name))
    }

    /// The name of the chart that a file of the base defines.
    pub(super) fn chart_name(&self, file: &str) -> Option<&str> {
        self.base.chart_name(file)
    }

    /// A sentence on each environment that is no longer held back, and was ahead of its app.
    pub(super) fn downgrades(&self, pins: &Pins) -> Vec<String> {
        let downgrade = |subject: &Subject, held: &Written| {
            let name = self.chart_name(&held.file)?;
            let mut members = pins.members.iter().filter(|it| it.subject == *subject);
            let app = members
                .find(|it| it.file.as_ref().and_then(|it| self.chart_name(it)) == Some(name))?;
            let (file, from, to) = (&held.file, &held.version, &app.version);
            from.is_above(to).then(|| {
                format!("{name} goes down from {from} to {to} where {file} held it; --pin {name}={from} raises it in every environment")
            })
        };
        let all = self
            .user
            .by_subject
            .iter()
            .flat_map(|(subject, all)| all.iter().map(move |it| (subject, it)));
        let released = all.filter(|(_, it)| !pins.claimed_files.contains(&it.file));
        let mut advice: Vec<_> =
            released.filter_map(|(subject, it)| downgrade(subject, it)).collect();
        advice.sort();
        advice
    }

    /// The user's versions of the packages whose names start with `prefix`.
    pub(super) fn packages(&self, prefix: &str) -> Vec<&Version> {
        let is_wanted = |subject: &Subject| matches!(subject, Subject::Package(name) if name.starts_with(prefix));
        let mut written: Vec<_> = self
            .user
            .by_subject
            .iter()
            .filter(|(it, _)| is_wanted(it))
            .flat_map(|(_, it)| it)
            .collect();
        written.sort_by_key(|it| (&it.file, it.span.start));
        written.into_iter().map(|it| &it.version).collect()
    }

    /// The base's and the user's files that change when each pin is set, in place, to its new version.
    ///
    /// With the same version on all three sides, a pin is never a conflict, however the user spells it.
    pub fn repinned(&self, pins: &Pins, render: &Tree) -> (Tree, Tree) {
        let mut user = Vec::new();
        for Member { subject, file, version, is_changing } in &pins.members {
            let within = pins.within(file.as_deref());
            if *is_changing {
                // A further use at another version is the user's own choice.
                let old = self.find(subject, within).user;
                let stale =
                    self.user.find(subject, within).filter(|it| Some(&it.version) == old.as_ref());
                user.extend(stale.filter_map(|it| Some((it, it.with(version)?))));
            }
        }
        (self.repinned_base(&self.base, pins, render), self.user.edited(user))
    }

    /// Other versions of some of the base's files, all with the pins that [`Self::repinned`] gives it.
    pub fn repinned_like_base(&self, mut files: Tree, pins: &Pins, render: &Tree) -> Tree {
        let side = Index::of(self.base.files.reparse(&with_pins(&files)));
        files.extend(self.repinned_base(&side, pins, render));
        files
    }

    fn repinned_base(&self, base: &Index, pins: &Pins, render: &Tree) -> Tree {
        let mut edits = Vec::new();
        for Member { subject, file, version, .. } in &pins.members {
            let within = pins.within(file.as_deref());
            let stale = base.find(subject, within).filter(|it| it.version != *version);
            edits.extend(stale.filter_map(|it| Some((it, it.with(version)?))));
        }
        edits.extend(self.dropped(base, render, &edits));
        base.edited(edits)
    }

    /// The base's pins that `render` drops, each as the user has typed it, so that a bump is no edit.
    ///
    /// One that may live on in another file stays an edit, or the version could go down unasked.
    fn dropped<'b>(
        &self,
        base: &'b Index,
        render: &Tree,
        placed: &[(&Written, String)],
    ) -> Vec<(&'b Written, String)> {
        let placed: HashSet<_> = placed.iter().map(|(it, _)| (&it.file, it.span.start)).collect();
        let render = LazyCell::new(|| Index::of(self.base.files.reparse(&with_pins(render))));
        let mut dropped = Vec::new();
        for (subject, all) in &base.by_subject {
            for old in all.iter().filter(|it| !placed.contains(&(&it.file, it.span.start))) {
                // A package has one manifest, which the user may keep in a file with others.
                let elsewhere = || {
                    self.user
                        .by_subject
                        .get(subject)?
                        .first()
                        .filter(|_| matches!(subject, Subject::Package(_)))
                };
                let user =
                    self.user.find(subject, Within::File(&old.file)).next().or_else(elsewhere);
                let is_bump = |it: &&Written| {
                    it.version != old.version
                        && old.scalar_with(&it.version).as_ref() == Some(&it.scalar)
                };
                let Some(user) = user.filter(is_bump) else { continue };
                let succeeds = |new: &Written| {
                    new.file == old.file
                        || self.base.find(subject, Within::File(&new.file)).next().is_none()
                };
                if !render.by_subject.get(subject).is_some_and(|all| all.iter().any(succeeds)) {
                    let file = self.user.files.get(&user.file);
                    dropped.extend(file.map(|it| (old, it.text[user.span.clone()].to_owned())));
                }
            }
        }
        dropped
    }
}

impl Versions {
    /// A pin whose file is gone or unreadable stays where it was.
    pub fn current(&self) -> Option<&Version> {
        self.user.as_ref().or(self.base.as_ref())
    }
}

impl Index {
    fn of(files: Files) -> Self {
        let mut by_subject: HashMap<_, Vec<_>> = HashMap::new();
        for (subject, written) in
            Inventory::of(&files, &Origin::default()).pins.iter().filter_map(written)
        {
            by_subject.entry(subject).or_default().push(written);
        }
        for written in by_subject.values_mut() {
            written.sort_by(|a, b| (&a.file, a.has_alias).cmp(&(&b.file, b.has_alias)));
        }
        Self { files, by_subject }
    }

    fn chart_name(&self, file: &str) -> Option<&str> {
        self.files.get(file)?.root()?.text_at("name")
    }

    /// Each use of a subject. The first is the pin.
    fn find<'s>(
        &'s self,
        subject: &Subject,
        within: Within<'s>,
    ) -> impl Iterator<Item = &'s Written> + use<'s> {
        let all = self.by_subject.get(subject).map_or(&[][..], Vec::as_slice);
        let near = match within {
            Within::File(file) => {
                &all[all.partition_point(|it| *it.file < *file)
                    ..all.partition_point(|it| *it.file <= *file)]
            }
            Within::AnyBut(_) => all,
        };
        near.iter()
            .filter(move |it| !matches!(within, Within::AnyBut(files) if files.contains(&it.file)))
    }

    fn edited(&self, mut edits: Vec<(&Written, String)>) -> Tree {
        // From the end of each file, so that an edit leaves the spans before it right.
        edits.sort_by_key(|(it, _)| (&it.file, std::cmp::Reverse(it.span.start)));
        edits.dedup_by_key(|(it, _)| (&it.file, it.span.start));
        let in_file = |edits: &[(&Written, String)]| {
            let path = &edits.first()?.0.file;
            let mut text = self.files.get(path)?.text.clone();
            for (written, typed) in edits {
                text.replace_range(written.span.clone(), typed);
            }
            let saved = str::from_utf8(&self.files.tree[path]).unwrap_or(&text);
            Some((path.clone(), edit::restore(saved, &edit::normalize(&text)).into_bytes().into()))
        };
        edits.chunk_by(|a, b| a.0.file == b.0.file).filter_map(in_file).collect()
    }
}

impl Written {
    fn scalar_with(&self, version: &Version) -> Option<String> {
        let (before, after) = self.scalar.rsplit_once(self.version.as_str())?;
        Some(match before.strip_suffix([':', '@']) {
            Some(package) => {
                format!("{package}{}{version}{after}", super::separator_before(version))
            }
            None => format!("{before}{version}{after}"),
        })
    }

    /// The scalar with another version in it, in the same quotes.
    fn with(&self, version: &Version) -> Option<String> {
        let scalar = self.scalar_with(version)?;
        Some(match self.style {
            Style::SingleQuoted => format!("'{}'", scalar.replace('\'', "''")),
            Style::DoubleQuoted => serde_json::Value::from(scalar).to_string(),
            Style::Literal | Style::Folded => scalar,
            _ => yaml::quote(&scalar),
        })
    }
}

/// The path of each Application or ApplicationSet of a render, in the files that have `word`.
pub fn synced_paths(render: &Tree, word: &str) -> BTreeMap<String, String> {
    let manifests = render.iter().filter(|(path, _)| tree::is_yaml(path));
    let texts = manifests.filter_map(|(_, content)| str::from_utf8(content).ok());
    let synced = |root: yaml::Node| {
        let path = root.at("spec.template").unwrap_or(&root).text_at("spec.source.path")?;
        Some((root.text_at("metadata.name")?.to_owned(), path.to_owned()))
    };
    (texts.filter(|text| text.contains(word)))
        .flat_map(|text| yaml::parse(text).unwrap_or_default())
        .filter_map(synced)
        .collect()
}

fn with_pins(tree: &Tree) -> Tree {
    let may_have_pin = |path: &str, content: &[u8]| {
        let has_key = |text: &str| text.contains("package") || text.contains("chart");
        tree::file_name(path) == "Chart.yaml"
            || is_kustomization(path)
            || (tree::is_yaml(path) || path.ends_with(".json"))
                && crate::text::decode(path, content)
                    .is_ok_and(|text| text.contains("kind") && has_key(&text))
    };
    tree.iter()
        .filter(|(path, content)| may_have_pin(path, content))
        .map(|(path, content)| (path.clone(), content.clone()))
        .collect()
}

fn written(pin: &inventory::Pin) -> Option<(Subject, Written)> {
    let node = pin.node.yaml;
    let scalar = node.text().filter(|_| !pin.version.is_empty())?.trim_end();
    let (subject, version) = match pin.kind {
        PinKind::RemoteBase | PinKind::RemoteFile if pin.name == "argo-cd" => {
            (Subject::ArgoCdManifests, pin.version)
        }
        PinKind::RemoteBase | PinKind::RemoteFile => return None,
        // All that follows the name, since a tag may come with a digest.
        PinKind::Package => (
            Subject::Package(pin.name.to_owned()),
            tree::file_name(scalar).split_once([':', '@'])?.1,
        ),
        PinKind::ChartDependency | PinKind::SourceChart | PinKind::KustomizeChart => {
            (Subject::Chart(pin.name.to_owned()), pin.version)
        }
    };
    let dependencies = pin.node.file.documents.iter().flat_map(|it| it.items_at("dependencies"));
    let has_alias = dependencies
        .filter(|entry| entry.span.contains(&node.span.start))
        .any(|entry| entry.get("alias").is_some());
    let (file, mut span, mut style) = (pin.node.file.path.clone(), node.span.clone(), node.style);
    if matches!(style, Style::Literal | Style::Folded) {
        // The header stays, since it may have a comment.
        match pin.node.file.text[span.clone()].strip_suffix(scalar) {
            Some(header) => span.start += header.len(),
            None => style = Style::Plain,
        }
    }
    Some((
        subject,
        Written {
            file,
            version: Version::new(version.trim_end()),
            has_alias,
            scalar: scalar.to_owned(),
            style,
            span,
        },
    ))
}
