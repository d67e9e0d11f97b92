//! Where the files of one side spell a version.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::slots::Subject;
use crate::catalog::Version;
use crate::inventory::{self, Files, Inventory, Origin, PinKind, is_kustomization};
use crate::text;
use crate::tree::{self, Tree};
use crate::yaml::Style;

pub struct Index {
    pub files: Files,
    /// Each list is sorted by file, and within a file has the dependencies with an `alias` last.
    by_subject: HashMap<Subject, Vec<Occurrence>>,
}

/// A version as it is written in a file.
pub struct Occurrence {
    /// Its file's path in the base.
    pub file: String,
    pub version: Version,
    /// The scalar that the version is all or part of.
    pub scalar: String,
    pub style: Style,
    pub span: Range<usize>,
    /// Whether it is a dependency under an `alias`, as a second use of one chart has to be.
    has_alias: bool,
}

/// Where to look for a subject's version.
#[derive(Clone, Copy)]
pub enum Within<'a> {
    File(&'a str),
    /// Any file but these.
    AnyBut(&'a HashSet<String>),
}

impl Index {
    pub fn of(files: Files) -> Self {
        let mut by_subject: HashMap<_, Vec<_>> = HashMap::new();
        let inventory = Inventory::of(&files, &Origin::default());
        for (subject, occurrence) in inventory.pins.iter().filter_map(Occurrence::of) {
            by_subject.entry(subject).or_default().push(occurrence);
        }
        drop(inventory);
        for all in by_subject.values_mut() {
            all.sort_by(|a, b| (&a.file, a.has_alias).cmp(&(&b.file, b.has_alias)));
        }
        Self { files, by_subject }
    }

    /// The index of another tree. The files that both have are not parsed again.
    pub fn for_other(&self, tree: &Tree) -> Self {
        Self::of(self.files.reparse(&with_pins(tree)))
    }

    pub fn chart_name(&self, file: &str) -> Option<&str> {
        self.files.get(file)?.root()?.text_at("name")
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Subject, &Occurrence)> {
        self.by_subject.iter().flat_map(|(subject, all)| all.iter().map(move |it| (subject, it)))
    }

    pub fn all(&self, subject: &Subject) -> &[Occurrence] {
        self.by_subject.get(subject).map_or(&[], Vec::as_slice)
    }

    /// Each use of a subject. The first is the pin.
    pub fn find<'s>(
        &'s self,
        subject: &Subject,
        within: Within<'s>,
    ) -> impl Iterator<Item = &'s Occurrence> + use<'s> {
        let mut found = self.all(subject);
        if let Within::File(file) = within {
            // Thousands of apps may use one chart, so this is a binary search.
            found = &found[found.partition_point(|it| *it.file < *file)..];
            found = &found[..found.partition_point(|it| it.file == file)];
        }
        let is_excluded =
            move |file| matches!(within, Within::AnyBut(files) if files.contains(file));
        found.iter().filter(move |it| !is_excluded(&it.file))
    }
}

impl Occurrence {
    fn of(pin: &inventory::Pin) -> Option<(Subject, Self)> {
        let (file, node) = (pin.node.file, pin.node.yaml);
        let scalar = node.text().filter(|_| !pin.version.is_empty())?.trim_end();
        let (subject, version) = match pin.kind {
            PinKind::RemoteBase | PinKind::RemoteFile if pin.name == "argo-cd" => {
                (Subject::ArgoCdManifests, pin.version)
            }
            PinKind::RemoteBase | PinKind::RemoteFile => return None,
            PinKind::Package => {
                // All that follows the name, since a tag may come with a digest.
                let (_, version) = tree::file_name(scalar).split_once([':', '@'])?;
                (Subject::Package(pin.name.to_owned()), version)
            }
            PinKind::ChartDependency | PinKind::SourceChart | PinKind::KustomizeChart => {
                (Subject::Chart(pin.name.to_owned()), pin.version)
            }
        };
        let mut dependencies = file.documents.iter().flat_map(|it| it.items_at("dependencies"));
        let has_alias =
            dependencies.any(|it| it.span.contains(&node.span.start) && it.get("alias").is_some());
        let (mut span, mut style) = (node.span.clone(), node.style);
        if matches!(style, Style::Literal | Style::Folded) {
            // The header stays, since it may have a comment.
            match file.text[span.clone()].strip_suffix(scalar) {
                Some(header) => span.start += header.len(),
                None => style = Style::Plain,
            }
        }
        let (version, scalar) = (Version::new(version.trim_end()), scalar.to_owned());
        Some((subject, Self { file: file.path.clone(), version, scalar, style, span, has_alias }))
    }

    /// Its file and its offset there.
    pub fn position(&self) -> (&str, usize) {
        (&self.file, self.span.start)
    }
}

/// The files that may have a pin. The others are not worth parsing.
pub fn with_pins(tree: &Tree) -> Tree {
    let has_words =
        |text: &str| text.contains("kind") && (text.contains("package") || text.contains("chart"));
    tree::filtered(tree, |path, content| {
        let is_data = tree::is_yaml(path) || path.ends_with(".json");
        tree::file_name(path) == "Chart.yaml"
            || is_kustomization(path)
            || is_data && text::decode(path, content).is_ok_and(|text| has_words(&text))
    })
}
