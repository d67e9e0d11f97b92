//! Says why a text was not filled in as its author meant.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::facts::FACTS;
use super::language::{name_in, tags};
use super::parameters::Parameters;
use super::problem::{Problem, ProblemKind};
use super::{Run, Unseen};
use crate::expand::template::{Error, ErrorKind};
use crate::yaml::{Route, Step};
use crate::{placeholder, text};

/// How many parameters are listed where none is near.
const MAX_LISTED: usize = 12;

/// A text that is being filled in.
pub struct Site<'s> {
    pub text: &'s str,
    pub route: &'s Route,
    pub parameters: &'s Parameters,
}

/// Whether Argo CD itself reads the field of an Application or a generator at `route`. The others
/// are passed on to programs that have templates of their own.
fn is_address(route: &Route) -> bool {
    !route.0.iter().any(|step| matches!(step, Step::Key(key) if FACTS.free_text.has(key)))
}

/// Whether it looks like a parameter's name without Go templates, such as `path[0]`.
fn is_plain_name(name: &str) -> bool {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^[A-Za-z_][\w./\[\]-]*$").unwrap());
    NAME.is_match(name) && !FACTS.go_keywords.has(name)
}

impl Site<'_> {
    fn names(&self) -> Vec<String> {
        self.parameters.flat().into_keys().filter(|name| !placeholder::has_unknown(name)).collect()
    }

    /// The parameter that has `name` with a prefix more or less, as `values.team` has `team`.
    fn namesake(&self, name: &str) -> Option<String> {
        let ends_with =
            |long: &str, short: &str| long.strip_suffix(short).is_some_and(|it| it.ends_with('.'));
        self.names().into_iter().find(|it| ends_with(it, name) || ends_with(name, it))
    }

    fn advice(&self, name: &str, spell: impl Fn(&str) -> String) -> String {
        let names = self.names();
        let nearest = || text::nearest(name, names.iter().map(String::as_str)).map(str::to_owned);
        match self.namesake(name).or_else(nearest) {
            Some(near) => format!("did you mean `{}`?", spell(&near)),
            None if names.is_empty() || names.len() > MAX_LISTED => {
                "give it in each generator, or correct its name".to_owned()
            }
            None => format!("give it in each generator, or use one of {}", names.iter().join(", ")),
        }
    }
}

/// How Go templates spell a parameter.
fn in_go(name: &str) -> String {
    let labels = ["metadata.labels", "metadata.annotations"];
    let label =
        labels.iter().find_map(|map| Some((map, name.strip_prefix(map)?.strip_prefix('.')?)));
    match (label, name.strip_suffix(']').and_then(|it| it.split_once('['))) {
        (Some((map, key)), _) => format!("{{{{ index .{map} \"{key}\" }}}}"),
        (_, Some((path, index))) => format!("{{{{ index .{path}.segments {index} }}}}"),
        _ if name == "path" => "{{ .path.path }}".to_owned(),
        _ => format!("{{{{ .{name} }}}}"),
    }
}

impl Run<'_> {
    /// Someone may have labelled a cluster by hand.
    fn is_sure_to_lack(&self, site: &Site, name: &str) -> bool {
        !site.parameters.is_guess
            && (self.surroundings.clusters().is_complete || !name.starts_with("metadata."))
    }

    /// Without Go templates, a tag that names no parameter stays as it is.
    pub(super) fn diagnose_tag(&mut self, site: &Site, tag: &str) {
        let name = name_in(tag);
        if site.parameters.values[name].is_string() || self.problems.has(site.route, tag) {
            return;
        }
        let is_patch = site.route.0.last() == Some(&Step::Key("templatePatch".to_owned()));
        let is_own = is_address(site.route);
        let (kind, message, help, is_certain) = if is_plain_name(name) {
            let is_meant = is_own
                || FACTS.parameter_prefixes.any_starts(name)
                || site.parameters.values[format!("values.{name}")].is_string();
            let is_near =
                || site.names().iter().any(|it| it.len() > 4 && text::is_within(1, it, name));
            if site.parameters.text(name).is_some() || !is_meant && !is_near() {
                return;
            }
            let message = format!("no generator gives `{name}`, so `{tag}` stays as it is");
            let help = site.advice(name, |near| format!("{{{{{near}}}}}"));
            (
                ProblemKind::UnknownParameter,
                message,
                help,
                is_meant && self.is_sure_to_lack(site, name),
            )
        } else {
            let field = name.strip_prefix('.').filter(|it| site.parameters.values[it].is_string());
            let is_logic = is_patch && name.starts_with('-');
            if !is_own && !is_logic && field.is_none() {
                return;
            }
            let message = format!("`{tag}` is Go's syntax, but the set lacks `goTemplate: true`");
            let help = match field {
                Some(field) => format!("write `{{{{{field}}}}}`, or set `goTemplate: true`"),
                None => {
                    "set `goTemplate: true`, and write every parameter as `{{ .name }}`".to_owned()
                }
            };
            (ProblemKind::WrongLanguage, message, help, is_own || is_logic)
        };
        let problem = Problem::new(kind, site.route, message, help);
        self.problems.add(Problem { excerpt: tag.to_owned(), is_certain, ..problem });
    }

    /// An error that is not fatal is of a field that has come out as `<no value>`.
    pub(super) fn diagnose_error(&mut self, site: &Site, error: &Error, is_fatal: bool) {
        if !error.is_certain() {
            let remedy = match error.message.contains("depends on") {
                true => "pass --clusters if a cluster gives that value",
                false => "write the value out",
            };
            let unseen = Unseen { cause: error.message.clone(), remedy: remedy.to_owned() };
            return self.problems.add(Problem::unseen(site.route, unseen));
        }
        let opening = site.text[..site.text.floor_char_boundary(error.offset)].rfind("{{");
        let tag = opening.and_then(|start| tags(&site.text[start..]).next()).unwrap_or_default();
        if self.problems.has(site.route, tag) {
            return;
        }
        let name = if tag.is_empty() { "" } else { name_in(tag) };
        let (kind, message, help, is_certain) = match &error.kind {
            ErrorKind::MissingKey { path, known } => {
                let (name, last) = (path.join("."), path.last().map_or("", String::as_str));
                let outcome = if is_fatal { "the set fails" } else { "it becomes `<no value>`" };
                let sibling = text::nearest(last, known.iter().map(String::as_str));
                let help = match sibling.filter(|_| site.namesake(&name).is_none()) {
                    Some(near) => {
                        format!("did you mean `.{}{near}`?", &name[..name.len() - last.len()])
                    }
                    None => site.advice(&name, in_go),
                };
                let is_certain =
                    (is_fatal || is_address(site.route)) && self.is_sure_to_lack(site, &name);
                let message = format!("no generator gives `.{name}`, so {outcome}");
                (ProblemKind::UnknownParameter, message, help, is_certain)
            }
            _ if is_plain_name(name) => {
                let message =
                    format!("with `goTemplate: true`, `{tag}` calls a function, so the set fails");
                let help = format!("write `{}`, or ``{{{{`{tag}`}}}}`` to pass it on", in_go(name));
                (ProblemKind::WrongLanguage, message, help, true)
            }
            kind => {
                let is_certain = *kind != ErrorKind::Failed || !site.parameters.is_guess;
                let help = "correct it: until then, Argo CD creates and updates none of the set's Applications";
                (
                    ProblemKind::Failure,
                    format!("the template fails: {error}"),
                    help.to_owned(),
                    is_certain,
                )
            }
        };
        let problem = Problem::new(kind, site.route, message, help);
        self.problems.add(Problem { excerpt: tag.to_owned(), is_certain, ..problem });
    }
}
