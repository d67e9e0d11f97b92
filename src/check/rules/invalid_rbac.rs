use std::collections::HashSet;

use itertools::Itertools;

use crate::check::facts::FACTS;
use crate::check::finding::nearest_or;
use crate::check::{Findings, Position, Severity, Subject};
use crate::inventory::{ARGO_GROUP, FileNode, is_literal};
use crate::{placeholder, text, yaml};

/// One line of a policy, in Casbin's CSV.
struct Line<'a> {
    /// The scalar that it is in.
    node: FileNode<'a>,
    text: String,
    role: Option<ProjectRole<'a>>,
}

#[derive(Clone, Copy)]
struct ProjectRole<'a> {
    project: &'a str,
    name: &'a str,
}

struct Fault {
    /// Whether Argo CD refuses the whole policy, and not only passes over the line.
    is_fatal: bool,
    message: String,
    help: String,
}

pub fn check(subject: &Subject, findings: &mut Findings) {
    let lines = lines(subject);
    let subjects = lines.iter().filter_map(|line| line.fields().get(1).copied());
    let roles = subjects.chain(["role:admin", "role:readonly"]);
    let roles: HashSet<&str> = roles.filter(|name| name.starts_with("role:")).collect();
    // A written line comes before what is rendered from it.
    for line in lines.iter().unique_by(|line| (&line.text, line.role.map(|it| it.project))) {
        if let Some(Fault { is_fatal, message, help }) = line.fault(&roles) {
            findings.add(Severity::error_if(is_fatal), line.position(), message, help);
        }
    }
}

fn lines<'a>(subject: &'a Subject<'a>) -> Vec<Line<'a>> {
    let mut lines = Vec::new();
    let mut add = |node, policy: &str, role| {
        let texts =
            policy.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
        let texts = texts.filter(|text| !placeholder::in_path(text) && !text.starts_with('$'));
        lines.extend(texts.map(|text| Line { node, text: text.to_owned(), role }));
    };
    let files = subject.files.iter().chain(subject.rendered_files.iter().copied());
    for root in files.filter(|file| file.text.contains(".csv")).flat_map(|file| file.roots()) {
        // Other programs use Casbin too, with other fields.
        let is_other = root.text_at("kind") == Some("ConfigMap")
            && root.text_at("metadata.name").is_none_or(|name| !name.contains("argocd-rbac"));
        if !is_other {
            find_policies(root, "", &mut |node, policy| add(node, policy, None));
        }
    }
    for object in subject.objects.iter().filter(|object| object.group == ARGO_GROUP) {
        if let Some((node, policy)) = object.root.node_and_text("spec.rbac.policy") {
            add(node, policy, None);
        }
        for role in object.root.items_at("spec.roles").filter(|_| object.kind == "AppProject") {
            let name = role.text_at("name").unwrap_or_default();
            for node in role.items_at("policies") {
                let role = ProjectRole { project: object.name, name };
                add(node, node.text().unwrap_or_default(), Some(role));
            }
        }
    }
    lines
}

/// Goes through `argocd-rbac-cm` and the values of Argo CD's chart, inline ones too.
fn find_policies<'a>(map: FileNode<'a>, parent: &str, add: &mut dyn FnMut(FileNode<'a>, &str)) {
    let is_policy = |key: &str| key.starts_with("policy.") && key.ends_with(".csv");
    for entry in map.yaml.entries() {
        let (key, node) = (entry.name(), map.to(&entry.value));
        match node.text() {
            Some(policy) if is_policy(key) && matches!(parent, "data" | "rbac" | "rbacConfig") => {
                add(node, policy);
            }
            Some(values) if (parent, key) == ("helm", "values") => {
                for root in yaml::parse_embedded(values).iter().flatten() {
                    let maps = FACTS.rbac_values.iter().filter_map(|path| root.at(path));
                    let policies =
                        maps.flat_map(|it| it.entries()).filter(|it| is_policy(it.name()));
                    policies.filter_map(|it| it.value.text()).for_each(|it| add(node, it));
                }
            }
            _ => find_policies(node, key, add),
        }
    }
    map.items().for_each(|item| find_policies(item, parent, add));
}

impl<'a> Line<'a> {
    fn fields(&self) -> Vec<&str> {
        let mut is_quoted = false;
        let separates = move |c: char| {
            is_quoted ^= c == '"';
            c == ',' && !is_quoted
        };
        self.text.split(separates).map(|field| field.trim().trim_matches('"')).collect()
    }

    fn position(&self) -> Position<'a> {
        let FileNode { file, yaml } = self.node;
        let written = file.text.get(yaml.span.clone()).filter(|_| !file.is_derived());
        match written.and_then(|text| text.find(&self.text)).map(|at| yaml.span.start + at) {
            Some(start) => Position::Span(file, start..start + self.text.len()),
            None => self.node.into(),
        }
    }

    fn fault(&self, roles: &HashSet<&str>) -> Option<Fault> {
        let idle = |what: String, help: String| {
            Some(Fault {
                is_fatal: false,
                message: format!("this line has no effect: {what}"),
                help,
            })
        };
        let is_unknown = |word: &str| is_literal(word) && !word.contains(['(', '|', '.']);
        match self.fields()[..] {
            ["g", _, role] if role.starts_with("role:") && !roles.contains(role) => {
                // A role without any permission may be meant.
                let meant = roles.iter().filter(|it| text::is_within(2, it, role)).min()?;
                idle(format!("no line defines `{role}`"), format!("did you mean `{meant}`?"))
            }
            ["g", _, _] => None,
            ["p", _, resource, ..]
                if is_unknown(resource)
                    && !FACTS.rbac_resources.has(resource)
                    && self.fields().len() == 6 =>
            {
                let help = nearest_or(resource, FACTS.rbac_resources.iter(), "remove the line");
                idle(format!("Argo CD has no resource `{resource}`"), help)
            }
            ["p", subject, resource, action, object, effect] => {
                let verb = action.split('/').next().unwrap_or_default();
                if is_unknown(verb) && !FACTS.rbac_actions.has(verb) {
                    let help = nearest_or(verb, FACTS.rbac_actions.iter(), "remove the line");
                    idle(format!("Argo CD has no action `{verb}`"), help)
                } else if !matches!(effect, "allow" | "deny") {
                    idle(
                        format!("its effect is `{effect}`"),
                        "end it with `allow` or `deny`".into(),
                    )
                } else if FACTS.rbac_in_projects.has(resource)
                    && is_unknown(object)
                    && !object.contains('/')
                {
                    idle(format!("`{object}` is not PROJECT/NAME"), format!("write `{object}/*`"))
                } else {
                    let (what, help) = self.role?.stray(subject, object)?;
                    idle(what, help)
                }
            }
            _ => Some(Fault {
                is_fatal: true,
                message: "Argo CD cannot read this line, and so refuses the whole policy"
                    .to_owned(),
                help: "write `p, SUBJECT, RESOURCE, ACTION, OBJECT, allow` or `g, SUBJECT, ROLE`"
                    .to_owned(),
            }),
        }
    }
}

impl ProjectRole<'_> {
    /// What is wrong with a line that is about another role or project, and what to do.
    fn stray(self, subject: &str, object: &str) -> Option<(String, String)> {
        let Self { project, name } = self;
        let own = format!("proj:{project}:{name}");
        let scope = object.split('/').next().unwrap_or_default();
        if placeholder::in_name(&own) {
            None
        } else if subject != own && subject.starts_with("proj:") {
            Some((format!("the role is not `{subject}`"), format!("write `{own}`")))
        } else if scope != project && is_literal(scope) {
            Some((format!("`{object}` is outside the project"), format!("write `{project}/*`")))
        } else {
            None
        }
    }
}
