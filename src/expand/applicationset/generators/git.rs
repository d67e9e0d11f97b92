//! The Git generator, of directories and of files.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::Yield;
use crate::expand::applicationset::names::normalize;
use crate::expand::applicationset::parameters::{Input, Parameters, flatten};
use crate::expand::applicationset::problem::{Problem, ProblemKind};
use crate::expand::applicationset::{Repository, Run, Total, Unseen, items, text};
use crate::expand::template::with_floats;
use crate::pattern::{Glob, glob, is_literal, with_single_stars};
use crate::yaml::{self, Route};
use crate::{placeholder, text as prose, tree};

/// What a compiled glob is charged, in bytes.
const GLOB_BYTES: usize = 16 << 10;

/// Why the paths of a generator are not known.
enum Stop {
    Problem(Box<Problem>),
    Total(Total),
}

impl From<Total> for Stop {
    fn from(total: Total) -> Self {
        Self::Total(total)
    }
}

fn unseen(route: &Route, cause: String, remedy: &str) -> Stop {
    Stop::Problem(Problem::unseen(route, Unseen { cause, remedy: remedy.to_owned() }).into())
}

impl Run<'_> {
    pub(super) fn git(&mut self, body: &Json, route: &Route) -> Yield {
        let Some(key) =
            ["directories", "files"].into_iter().find(|key| !items(&body[key]).is_empty())
        else {
            let message = "a Git generator needs `directories` or `files`";
            return Ok(self.refuse(Problem::failure(route, message, "add one of them")));
        };
        let all = match self.read_repository(body, key, route) {
            Ok(all) => all,
            Err(Stop::Total(total)) => return Err(total),
            Err(Stop::Problem(problem)) => {
                self.problems.add(*problem);
                vec![self.of_unknown_path(body, key)]
            }
        };
        all.into_iter().map(|parameters| self.with_values(parameters, body, route)).collect()
    }

    fn read_repository(
        &mut self,
        body: &Json,
        key: &str,
        route: &Route,
    ) -> Result<Vec<Parameters>, Stop> {
        let (url, revision) = (text(&body["repoURL"]), text(&body["revision"]));
        if placeholder::in_path(url) {
            let remedy = "pass --clusters if a cluster gives its value, or else write it out";
            return Err(unseen(route, format!("`{url}` has a placeholder"), remedy));
        }
        let repository = self.surroundings.repository(url, revision);
        let repository = repository.map_err(|it| unseen(route, it.cause, &it.remedy))?;
        let (mut included, mut excluded) = (BTreeSet::new(), BTreeSet::new());
        for (index, item) in items(&body[key]).iter().enumerate() {
            let route = route.key(key).index(index).key("path");
            let is_exclusion = item["exclude"] == true;
            let pattern = Pattern { text: text(&item["path"]), route, is_exclusion };
            let found = self.matching(&repository, &pattern, key == "directories")?;
            if is_exclusion { &mut excluded } else { &mut included }.extend(found);
        }
        let mut all = Vec::new();
        for local in included.difference(&excluded) {
            let path = tree::join(repository.prefix, local);
            if key == "directories" {
                all.push(self.of_path(json!({}), body, &path, None));
                continue;
            }
            let folder = Some(tree::parent(&path)).filter(|it| !it.is_empty()).unwrap_or(".");
            for values in self.read_file(&repository.files[local], local, route)? {
                let mut parameters =
                    self.of_path(values, body, folder, Some(tree::file_name(&path)));
                parameters.inputs.extend(repository.is_own.then(|| Input::File(local.clone())));
                all.push(self.keep(parameters)?);
            }
        }
        Ok(all)
    }

    /// The folders or files of `repository.files` that a pattern, which starts at the top, selects.
    fn matching(
        &mut self,
        repository: &Repository,
        pattern: &Pattern,
        wants_folders: bool,
    ) -> Result<BTreeSet<String>, Stop> {
        let Pattern { text: written, route, is_exclusion } = pattern;
        if placeholder::in_path(written) {
            let remedy = "pass --clusters if a cluster gives its value, or else write it out";
            return Err(unseen(route, format!("`{written}` has a placeholder"), remedy));
        }
        // Git tidies the pattern of a file. That of a folder is compared as it is.
        let tidied = tree::resolve("", written).filter(|_| !wants_folders);
        let text = tidied.as_deref().unwrap_or(written);
        let head = tree::parent(text.split(['*', '?', '[', '{', '\\']).next().unwrap_or_default());
        let folder = match head.strip_prefix(repository.prefix) {
            Some(rest)
                if tree::is_within(head, repository.prefix) || repository.prefix.is_empty() =>
            {
                rest.trim_start_matches('/')
            }
            _ if *is_exclusion => "",
            _ => {
                return Err(unseen(
                    route,
                    format!("`{written}` lies outside this folder"),
                    "read the whole repository",
                ));
            }
        };
        let stops_at_slash = wants_folders || self.surroundings.has_new_globbing();
        let Some(matcher) = self.glob(text, stops_at_slash)? else {
            return Err(Stop::Problem(
                Problem::new(ProblemKind::InvalidPattern, route, "", "").into(),
            ));
        };
        let (depth, mut found) = (text.matches('/').count(), BTreeSet::new());
        for (local, _) in tree::under(&repository.files, folder) {
            self.surroundings.spend(Total::Steps, 1)?;
            let path = tree::join(repository.prefix, local);
            let candidate = match path.match_indices('/').nth(depth) {
                Some((end, _)) if wants_folders => &path[..end],
                None if wants_folders => continue,
                _ => &path,
            };
            let is_hidden = wants_folders && candidate.split('/').any(|name| name.starts_with('.'));
            let is_in_named_folder = !stops_at_slash && tree::is_within(candidate, text);
            if !is_hidden && (matcher.is_match(candidate) || is_in_named_folder) {
                found.extend(
                    local
                        .len()
                        .checked_sub(path.len() - candidate.len())
                        .map(|end| local[..end].to_owned()),
                );
            }
        }
        if !found.is_empty() {
            self.problems.matched(route);
        } else if !is_exclusion && repository.is_own {
            self.problems.add_unless_matched(pattern.no_path(folder, wants_folders));
        }
        Ok(found)
    }

    fn glob(&mut self, pattern: &str, stops_at_slash: bool) -> Result<Option<Glob>, Total> {
        let key = (pattern.to_owned(), stops_at_slash);
        if !self.globs.contains_key(&key) {
            let compiled = if is_literal(pattern) { 0 } else { GLOB_BYTES };
            self.surroundings.spend(Total::Bytes, compiled + pattern.len())?;
        }
        let compile = || match stops_at_slash {
            true => glob(pattern, true),
            false => glob(&with_single_stars(pattern), false),
        };
        Ok(self.globs.entry(key).or_insert_with(compile).clone())
    }

    /// A file has one set of parameters, or a list of them.
    fn read_file(&mut self, content: &[u8], path: &str, route: &Route) -> Result<Vec<Json>, Stop> {
        self.surroundings.spend(Total::Steps, content.len() / 8)?;
        let reason = match yaml::parse_embedded(&prose::editable(content)) {
            Err(error) if error.is_limit => {
                return Err(unseen(
                    route,
                    format!("{path} is not read, since {}", error.message),
                    "split it",
                ));
            }
            Err(error) => error.message,
            Ok(documents) => match with_floats(documents.first().map(yaml::Node::to_json).into()) {
                Json::Null => return Ok(vec![json!({})]),
                map @ Json::Object(_) => return Ok(vec![map]),
                Json::Array(maps) if maps.iter().all(Json::is_object) => return Ok(maps),
                _ => "it is neither a map nor a list of maps".to_owned(),
            },
        };
        let message = format!("the generator cannot read {path}: {reason}");
        let help = "correct the file, or make the pattern narrower";
        self.problems.add(Problem::failure(&route.key("files"), message, help));
        Ok(vec![Parameters::unknown().values])
    }

    fn of_path(&self, values: Json, body: &Json, folder: &str, file: Option<&str>) -> Parameters {
        let basename = &match placeholder::has_unknown(folder) {
            true => placeholder::unknown("path.basename"),
            false => tree::file_name(folder).to_owned(),
        };
        let mut parts = json!({"basename": basename, "basenameNormalized": normalize(basename)});
        if let Some(file) = file {
            parts["filename"] = file.into();
            parts["filenameNormalized"] = normalize(file).into();
        }
        let prefix = text(&body["pathParamPrefix"]);
        if self.language.is_go() {
            parts["path"] = folder.into();
            parts["segments"] = match placeholder::has_unknown(folder) {
                true => placeholder::unknown("path.segments").into(),
                false => folder.split('/').collect(),
            };
            let mut values = values;
            match prefix {
                "" => values["path"] = parts,
                prefix => values[prefix] = json!({"path": parts}),
            }
            return Parameters::new(values);
        }
        let name = if prefix.is_empty() { "path".to_owned() } else { format!("{prefix}.path") };
        let mut flat = flatten(&values);
        flat.extend(flatten(&json!({&name: parts})));
        if placeholder::has_unknown(folder) {
            flat.insert(format!("{name}[{}", placeholder::unknown("")), String::new());
        } else {
            flat.extend(
                folder.split('/').zip(0..).map(|(it, at)| (format!("{name}[{at}]"), it.to_owned())),
            );
        }
        flat.insert(name, folder.to_owned());
        Parameters::new(Json::from_iter(flat))
    }

    fn of_unknown_path(&self, body: &Json, key: &str) -> Parameters {
        let (folder, file) = (placeholder::unknown("path"), placeholder::unknown("path.filename"));
        let parameters = match key {
            "files" => self.of_path(Parameters::unknown().values, body, &folder, Some(&file)),
            _ => self.of_path(json!({}), body, &folder, None),
        };
        Parameters { is_sure_to_exist: false, ..parameters }
    }
}

struct Pattern<'p> {
    text: &'p str,
    route: Route,
    is_exclusion: bool,
}

impl Pattern<'_> {
    fn no_path(&self, folder: &str, wants_folders: bool) -> Problem {
        let Self { text, route, .. } = self;
        let help = match wants_folders {
            true if text.starts_with(['.', '/']) || text.ends_with('/') => {
                "write it without `./` or `/` at its start and without `/` at its end"
            }
            true => "correct it; `*` stops at a slash, and Git keeps no empty folder",
            false => "correct it, or add such a file",
        };
        let message =
            format!("`{text}` matches no {}", if wants_folders { "folder" } else { "file" });
        Problem::new(ProblemKind::NoPath(folder.to_owned()), route, message, help)
    }
}
