//! Whether the cluster serves an object's `apiVersion` and kind at all.

use crate::catalog::Version;
use crate::check::{Severity, Subject};
use crate::inventory::crossplane::XRD;
use crate::inventory::kinds::{Pinned, Source};
use crate::inventory::{FileNode, Object};
use crate::schema::{self, Project, Release, Removal, TypeName, Unserved};
use crate::{placeholder, text};

pub struct Absence<'a> {
    pub cause: Cause,
    pub severity: Severity,
    pub node: FileNode<'a>,
    pub message: String,
    pub help: String,
}

/// It decides the rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// An earlier release of the provider had it.
    Dropped,
    NotInXrd,
    Unserved,
}

/// What to say, before it is known how much the object matters.
struct Draft {
    cause: Cause,
    is_certain: bool,
    key: &'static str,
    message: String,
    help: String,
}

impl Draft {
    fn unserved(key: &'static str, message: String, help: String) -> Self {
        Self { cause: Cause::Unserved, is_certain: true, key, message, help }
    }
}

/// Of an object, or of a Composition's `base`.
pub fn absence<'a>(subject: &Subject, object: &Object<'a>) -> Option<Absence<'a>> {
    let (schemas, name) = (subject.kinds.of(object), object.type_name());
    if [name.group, name.version, name.kind].into_iter().any(placeholder::in_name) {
        return None;
    }
    let (is_served, unserved) = (!schemas.kinds.is_empty(), schemas.unserved.as_ref());
    let draft = match &schemas.source {
        Source::Table(pinned) if !pinned.project.is_kubernetes() => {
            let unserved = unserved.filter(|_| !is_served || pinned.may_have_next())?;
            in_project(subject, object, pinned, unserved, is_served)?
        }
        Source::Table(_) | Source::None => match schema::removal_of(&name.api_version(), name.kind)
        {
            Some(removal) => removed(name, removal, subject.context.kubernetes.as_ref())?,
            None if is_served => return None,
            None => in_kubernetes(name, unserved)?,
        },
        _ if is_served => return None,
        source => in_definition(object, source, unserved?),
    };
    let matters = subject.is_synced(object) || draft.cause == Cause::NotInXrd;
    Some(Absence {
        cause: draft.cause,
        severity: Severity::error_if(draft.is_certain && matters),
        node: object.node_at(draft.key),
        message: draft.message,
        help: draft.help,
    })
}

fn in_definition(object: &Object, source: &Source, unserved: &Unserved) -> Draft {
    let served = match unserved {
        Unserved::Version { served } => served.as_slice(),
        Unserved::Kind { .. } => &[],
    };
    let (cause, definition, is_certain) = match *source {
        Source::Xrd { is_deployed } => (Cause::NotInXrd, "XRD", is_deployed),
        Source::Crd { is_deployed } => (Cause::Unserved, "CRD", is_deployed),
        _ => (Cause::Unserved, "CRD", true),
    };
    let message = format!(
        "{object} is of the version `{}`, which its {definition} does not serve",
        object.version
    );
    let help = text::suggest(object.version, served.iter().map(String::as_str));
    Draft { cause, is_certain, key: "apiVersion", message, help }
}

fn removed(name: TypeName, removal: &Removal, kubernetes: Option<&Version>) -> Option<Draft> {
    if kubernetes.is_some_and(|it| it.series() < Version::new(&removal.release).series()) {
        return None;
    }
    let (api_version, kind) = (name.api_version(), name.kind);
    let help = match &removal.successor {
        Some(successor) => format!("rewrite it for `{successor}`"),
        None => "remove it: the kind is gone".to_owned(),
    };
    let message =
        format!("Kubernetes has not served {kind} at `{api_version}` since {}", removal.release);
    Some(Draft::unserved("apiVersion", message, help))
}

fn in_kubernetes(name: TypeName, unserved: Option<&Unserved>) -> Option<Draft> {
    let (api_version, kind) = (name.api_version(), name.kind);
    let message = format!("Kubernetes has no {kind} at `{api_version}`");
    let at =
        |group, version| format!("write `{}`", TypeName { group, version, kind }.api_version());
    if let Some(Unserved::Version { served }) = unserved {
        // The table has only some releases, between which an alpha or a beta may have come and gone.
        let is_certain = !name.version.contains("alpha") && !name.version.contains("beta");
        return Some(Draft {
            is_certain,
            ..Draft::unserved("apiVersion", message, at(name.group, served.first()?))
        });
    }
    if let Some(near) = unserved.and_then(|unserved| misspelling(kind, unserved)) {
        return Some(Draft::unserved("kind", message, format!("did you mean `{near}`?")));
    }
    // Any other group with a dot may be a CRD's.
    if unserved.is_none() && name.group.contains('.') {
        return None;
    }
    let newest = Project::kubernetes().releases().next_back()?;
    let group = newest.project.groups().find(|group| newest.has_kind(group, kind))?;
    let right = newest.kinds(group).into_iter().find(|it| it.name == kind)?;
    Some(Draft::unserved(
        "apiVersion",
        message,
        format!("write `{}`", right.type_name().api_version()),
    ))
}

fn misspelling<'u>(kind: &str, unserved: &'u Unserved) -> Option<&'u str> {
    let Unserved::Kind { known } = unserved else { return None };
    let near = text::nearest(kind, known.iter().map(String::as_str))?;
    text::is_within(2, &kind.to_lowercase(), &near.to_lowercase()).then_some(near)
}

/// `may_be_served`: whether one of the releases around the pin has it.
fn in_project(
    subject: &Subject,
    object: &Object,
    pinned: &Pinned,
    unserved: &Unserved,
    may_be_served: bool,
) -> Option<Draft> {
    let (name, project) = (object.type_name(), pinned.project);
    // `crossplane-version` says more about these.
    match subject.crossplane_major() {
        Some(1) if name.kind == XRD && name.version == "v2" => return None,
        Some(2) if !object.removed_in_crossplane_2().is_empty() => return None,
        _ => {}
    }
    let (key, what) = match unserved {
        Unserved::Kind { .. } => ("kind", format!("{} in `{}`", name.kind, name.group)),
        Unserved::Version { .. } => {
            ("apiVersion", format!("{} of {} in `{}`", name.version, name.kind, name.group))
        }
    };
    let who = pinned.pin.as_ref().map_or(project.to_string(), |pin| format!("{project} {pin}"));
    let newest = pinned.releases.first()?.version().series();
    let serving: Vec<Release> = project.releases().filter(|it| it.kind(name).is_ok()).collect();
    let (earlier, later): (Vec<Release>, _) =
        serving.iter().partition(|it| it.version().series() < newest);
    let instead = match unserved {
        Unserved::Version { served } => format!("rewrite it for `{}`", served.first()?),
        Unserved::Kind { .. } => "move to another kind".to_owned(),
    };
    if let Some(last) = earlier.last().filter(|_| later.is_empty()) {
        let verb = if may_be_served { "may no longer serve" } else { "no longer serves" };
        return Some(Draft {
            cause: if object.provider_group().is_some() { Cause::Dropped } else { Cause::Unserved },
            is_certain: !may_be_served,
            key,
            message: format!("{who} {verb} {what}"),
            help: format!(
                "{instead} while {project} is at {}, and raise it after that",
                last.version()
            ),
        });
    }
    // `missing-provider` says that a provider has no namespaced kinds yet.
    let is_too_old =
        name.group.contains(".m.") && *unserved == Unserved::Kind { known: Vec::new() };
    if may_be_served || is_too_old {
        return None;
    }
    let message = format!("{who} does not serve {what}");
    if let Some(first) = later.first() {
        return Some(Draft::unserved(
            key,
            message,
            format!("{instead}, or raise the pin: {first} serves it"),
        ));
    }
    let advice = match (misspelling(name.kind, unserved), unserved) {
        (Some(near), _) => {
            return Some(Draft::unserved(key, message, format!("did you mean `{near}`?")));
        }
        (None, Unserved::Kind { .. }) if project.shares_groups => return None,
        (None, Unserved::Kind { known }) => {
            text::suggest(name.kind, known.iter().map(String::as_str))
        }
        (None, Unserved::Version { .. }) => instead,
    };
    let doubt = pinned.doubt();
    let help = doubt.as_ref().map_or(advice.clone(), |doubt| format!("{doubt}; {advice}"));
    Some(Draft { is_certain: doubt.is_none(), ..Draft::unserved(key, message, help) })
}
