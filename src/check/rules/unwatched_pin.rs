use std::collections::BTreeMap;

use regex_lite::Regex;

use crate::catalog::RENOVATE_FILES;
use crate::check::facts::FACTS;
use crate::check::{Findings, Position, Subject};
use crate::error::Location;
use crate::inventory::{File, Glob, Pin, PinKind, glob};
use crate::text;
use crate::yaml::{self, Node};

pub fn check(subject: &Subject, findings: &mut Findings) {
    let Some((file, root)) = read_config(subject) else { return };
    let presets = || root.items_at("extends").iter().filter_map(Node::text);
    // A preset from elsewhere may set anything.
    if presets().any(|preset| preset.contains(['>', '@', '/']) || !preset.contains(':')) {
        return;
    }
    let config = RenovateConfig::new(&root, presets().any(|preset| preset.starts_with("config:")));
    let mut gaps: BTreeMap<String, Vec<&Pin>> = BTreeMap::new();
    for pin in subject.pins.iter().filter(|pin| pin.version.contains(|c: char| c.is_ascii_digit()))
    {
        // Renovate reads the line from which a rendered version comes.
        let written = subject.files.trace(pin.node.file, pin.node.yaml.span.clone());
        let full_path = subject.context.origin.repository_path(&written.file.path);
        let place = Place { file: written.file, full_path, offset: written.span.start };
        if let Some(remedy) = config.remedy(pin, &place).filter(|_| written.is_exact) {
            gaps.entry(remedy.replace("CONFIG", file)).or_default().push(pin);
        }
    }
    for (remedy, pins) in gaps {
        let others = match pins.len() - 1 {
            0 => String::new(),
            more => format!(", nor {}", text::count(more, "other pin")),
        };
        let message = format!("Renovate would not find the version of `{}`{others}", pins[0].name);
        findings.warn(pins[0].node, message, remedy);
    }
}

/// Renovate's configuration, if one of its file patterns cannot be read.
pub fn config_with_unreadable_pattern(subject: &Subject) -> Option<Position<'static>> {
    let (file, root) = read_config(subject)?;
    let RenovateConfig { argocd, crossplane, custom, .. } = RenovateConfig::new(&root, false);
    let mut patterns =
        argocd.iter().chain(&crossplane).chain(custom.iter().flat_map(|it| &it.files));
    let start = || Position::Located(Location::new(file, "", 0..0));
    patterns.any(|pattern| matches!(pattern, FilePattern::Unknown)).then(start)
}

fn read_config(subject: &Subject) -> Option<(&'static str, Node)> {
    let (file, bytes) =
        RENOVATE_FILES.iter().find_map(|file| Some((*file, subject.files.tree.get(*file)?)))?;
    let text = text::decode(file, bytes).ok()?;
    Some((file, yaml::jsonc::parse(&text).ok()?.into_iter().next()?))
}

enum FilePattern {
    Regex(Regex),
    Glob(Glob),
    /// One that cannot be read here, and so may match anything.
    Unknown,
}

impl FilePattern {
    fn all_of(manager: &Node) -> Vec<Self> {
        let regex = |text: &str| regex(text).map_or(Self::Unknown, Self::Regex);
        let texts = |key| manager.items_at(key).iter().filter_map(Node::text);
        let current = texts("managerFilePatterns").map(|text| {
            match text.strip_prefix('/').and_then(|rest| rest.rsplit_once('/')) {
                Some((pattern, _flags)) => regex(pattern),
                None => Self::glob(text),
            }
        });
        current.chain(texts("fileMatch").map(regex)).collect()
    }

    fn glob(text: &str) -> Self {
        glob(text, true).map_or(Self::Unknown, Self::Glob)
    }

    fn matches(&self, path: &str) -> bool {
        match self {
            Self::Regex(regex) => regex.is_match(path),
            Self::Glob(glob) => glob.is_match(path),
            Self::Unknown => true,
        }
    }
}

/// Where a pin is written. Renovate knows the file by either of two paths.
struct Place<'a> {
    file: &'a File,
    full_path: String,
    offset: usize,
}

impl Place<'_> {
    fn is_among(&self, patterns: &[FilePattern]) -> bool {
        patterns.iter().any(|it| it.matches(&self.file.path) || it.matches(&self.full_path))
    }
}

struct CustomManager {
    files: Vec<FilePattern>,
    /// `None` if one is no regular expression that can be read here, and so may match anything.
    expressions: Option<Vec<Regex>>,
}

impl CustomManager {
    fn read(manager: &Node) -> Self {
        let is_regex = manager.text_at("customType").is_none_or(|kind| kind == "regex");
        let texts = manager.items_at("matchStrings").iter().filter_map(Node::text);
        let expressions = texts.map(|text| regex(text).filter(|_| is_regex)).collect();
        Self { files: FilePattern::all_of(manager), expressions }
    }

    fn watches(&self, place: &Place) -> bool {
        let text = &place.file.text;
        let line_start = text[..place.offset].rfind('\n').map_or(0, |end| end + 1);
        let line_end = text[place.offset..].find('\n').map_or(text.len(), |it| place.offset + it);
        let reaches_line = |regex: &Regex| {
            let mut matches = regex.find_iter(text).take_while(|it| it.start() < line_end);
            matches.any(|it| it.end() > line_start)
        };
        place.is_among(&self.files)
            && self
                .expressions
                .as_ref()
                .is_none_or(|all| all.is_empty() || all.iter().any(reaches_line))
    }
}

/// In JSON5's single quotes, a backslash escapes as it does in double ones.
fn regex(text: &str) -> Option<Regex> {
    Regex::new(&text.replace(r"\\", r"\")).ok()
}

struct RenovateConfig<'a> {
    root: &'a Node,
    has_preset: bool,
    argocd: Vec<FilePattern>,
    crossplane: Vec<FilePattern>,
    custom: Vec<CustomManager>,
    ignored: Vec<(&'a str, Option<Glob>)>,
}

impl<'a> RenovateConfig<'a> {
    fn new(root: &'a Node, has_preset: bool) -> Self {
        let patterns = |manager| root.get(manager).map(FilePattern::all_of).unwrap_or_default();
        let custom = root.items_at("customManagers").iter().chain(root.items_at("regexManagers"));
        let ignored = root.items_at("ignorePaths").iter().filter_map(Node::text);
        Self {
            root,
            has_preset,
            argocd: patterns("argocd"),
            crossplane: patterns("crossplane"),
            custom: custom.map(CustomManager::read).collect(),
            ignored: ignored.map(|text| (text, glob(text, true))).collect(),
        }
    }

    /// What it takes for Renovate to find `pin`.
    fn remedy(&self, pin: &Pin, place: &Place) -> Option<String> {
        let path = place.file.path.as_str();
        let is_ignored = |(text, glob): &&(&str, Option<Glob>)| {
            path.contains(text) || glob.as_ref().is_some_and(|g| g.is_match(path))
        };
        if let Some((pattern, _)) = self.ignored.iter().find(is_ignored) {
            return Some(format!("narrow `{pattern}` under `ignorePaths` in CONFIG"));
        }
        if self.has_preset
            && self.root.get("ignorePaths").is_none()
            && let Some(folder) = path.split('/').find(|part| FACTS.renovate_ignores.has(part))
        {
            return Some(format!(
                "set `ignorePaths` in CONFIG: its preset leaves out folders called `{folder}`"
            ));
        }
        if self.custom.iter().any(|manager| manager.watches(place)) {
            return None;
        }
        let (manager, patterns) = match pin.kind {
            _ if pin.node.file.is_derived() && !place.file.text.contains("kind:") => {
                return Some("add a custom manager for values files to CONFIG".to_owned());
            }
            PinKind::RemoteFile => {
                let remedy =
                    "write it as a Git base with `?ref=`, or add a custom manager to CONFIG";
                return Some(remedy.to_owned());
            }
            PinKind::ChartDependency => ("helmv3", None),
            PinKind::KustomizeChart | PinKind::RemoteBase => ("kustomize", None),
            PinKind::SourceChart => ("argocd", Some(&self.argocd)),
            PinKind::Package => ("crossplane", Some(&self.crossplane)),
        };
        let enabled = self.root.items_at("enabledManagers");
        let switch = self.root.get(manager).and_then(|own| own.get("enabled"));
        let is_off = !enabled.is_empty() && enabled.iter().all(|name| name.text() != Some(manager))
            || switch.is_some_and(|on| !on.is_true());
        let chart = pin.node.file.root().filter(|_| pin.kind == PinKind::ChartDependency);
        if is_off {
            Some(format!("enable the `{manager}` manager in CONFIG"))
        } else if patterns.is_some_and(|patterns| !place.is_among(patterns)) {
            Some(format!(
                r#"in CONFIG, set `"{manager}": {{"managerFilePatterns": ["/\\.ya?ml$/"]}}`"#
            ))
        } else if chart.is_some_and(|chart| {
            chart.at("version").is_none() || chart.text_at("apiVersion") != Some("v2")
        }) {
            Some(format!("give {path} `apiVersion: v2` and a `version` of its own"))
        } else {
            None
        }
    }
}
