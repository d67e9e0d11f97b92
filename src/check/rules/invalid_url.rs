use std::collections::HashSet;

use crate::check::facts::FACTS;
use crate::check::unused::final_apps;
use crate::check::workloads::nodes_at;
use crate::check::{Findings, Severity, Subject};
use crate::inventory::{ARGO_GROUP, App, FileNode, IN_CLUSTER, IN_CLUSTER_SERVER, Source};
use crate::names::ChartRepo;
use crate::url::repository_identity;
use crate::{placeholder, text};

const GIT_GENERATORS: [&str; 3] = ["git", "matrix.generators.git", "merge.generators.git"];

/// No message repeats a repository's URL, since a malformed one may still contain a password.
struct Fault {
    severity: Severity,
    what: &'static str,
    help: String,
}

impl Fault {
    fn new(is_certain: bool, what: &'static str, help: impl Into<String>) -> Option<Self> {
        Some(Self { severity: Severity::error_if(is_certain), what, help: help.into() })
    }
}

pub fn check(subject: &Subject, findings: &mut Findings) {
    // A doubtful spelling is mostly copied from one Application to the next.
    let mut doubted = HashSet::new();
    let mut report = |node: FileNode, fault: Option<Fault>| {
        if let Some(Fault { severity, what, help }) = fault
            && (severity == Severity::Error || doubted.insert(node.text().map(str::to_owned)))
        {
            findings.add(severity, node, what, help);
        }
    };
    let mut judged = HashSet::new();
    for app in final_apps(subject).into_iter().filter(|app| !app.is_assumed) {
        for source in &app.sources {
            let Some(url) = source.url.as_ref().filter(|url| is_written_out(url)) else { continue };
            let fault = match source.chart.as_deref() {
                Some(chart) => chart_fault(url, chart),
                None => git_fault(url).or_else(|| misspelling(subject, url, Some(source))),
            };
            report(url.node, malformation(url).or(fault));
        }
        let cluster = app.destination.server.as_ref().or(app.destination.name.as_ref());
        if let Some(cluster) = cluster.filter(|it| is_written_out(it) && judged.insert(&***it)) {
            report(cluster.node, destination_fault(subject, app));
        }
    }
    let sets = subject.unpatched().filter(|object| object.is(ARGO_GROUP, "ApplicationSet"));
    for generator in sets.flat_map(|set| set.root.items_at("spec.generators")) {
        for git in GIT_GENERATORS.iter().flat_map(|path| nodes_at(generator, path)) {
            if let Some((node, url)) =
                git.node_and_text("repoURL").filter(|it| is_written_out(it.1))
            {
                let fault = malformation(url).or_else(|| git_fault(url));
                report(node, fault.or_else(|| misspelling(subject, url, None)));
            }
        }
    }
}

/// A word without a dot, such as `REPO_URL`, waits for a script.
fn is_written_out(url: &str) -> bool {
    !placeholder::in_name(url) && (url.contains(['.', ':']) || url.to_lowercase() == url)
}

struct Address<'u> {
    scheme: Option<&'u str>,
    has_user: bool,
    /// With its port, or with what follows the colon of the scp form.
    host: &'u str,
    path: &'u str,
}

impl<'u> Address<'u> {
    fn of(url: &'u str) -> Self {
        let url = url.trim().trim_end_matches('/');
        let (scheme, rest) = url.split_once("://").map_or((None, url), |(a, b)| (Some(a), b));
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let host = authority.rsplit('@').next().unwrap_or_default();
        Self { scheme, has_user: authority.contains('@'), host, path }
    }
}

fn malformation(url: &str) -> Option<Fault> {
    let Address { scheme, host, path, .. } = Address::of(url);
    let is_port = |port: &str| port.chars().all(|c| c.is_ascii_digit() || c == ']');
    let scheme = scheme?.to_lowercase();
    if !FACTS.url_schemes.has(&scheme) {
        // A Helm plugin may bring a scheme of its own, such as `s3`.
        let meant = FACTS
            .url_schemes
            .iter()
            .find(|it| scheme.len() > 3 && text::is_within(1, it, &scheme))?;
        Fault::new(true, "this URL's scheme is misspelt", format!("write `{meant}://`"))
    } else if path.starts_with('/') && host.ends_with(':') {
        Fault::new(true, "this URL has two schemes", "remove one")
    } else if host.rsplit_once(':').is_some_and(|(_, port)| !is_port(port)) {
        let what = "what follows this URL's host is read as a port";
        Fault::new(true, what, "with a scheme, a `/` has to follow the host")
    } else {
        None
    }
}

fn git_fault(url: &str) -> Option<Fault> {
    let Address { scheme, has_user, host, path } = Address::of(url);
    let is_page = path.contains("/-/") || host == "github.com" && path.split('/').count() > 2;
    match scheme {
        None if has_user && !host.contains(':') => Fault::new(
            false,
            "this URL works only while a repository's Secret has it with a colon",
            "write a `:` after the host, or start it with `ssh://`",
        ),
        None if !has_user && !host.contains(':') && host.contains('.') && !path.is_empty() => {
            let help = "start it with `https://` or `oci://`, or name a `chart`";
            Fault::new(
                !host.starts_with('.'),
                "this URL has no scheme, so Git takes it for a folder",
                help,
            )
        }
        Some("https" | "http") if is_page => Fault::new(
            true,
            "this URL leads to a page within a repository, which Git cannot clone",
            "move the branch to `targetRevision`, and the folder to `path`",
        ),
        Some("https" | "http") if host.ends_with(".github.io") => {
            let what = "this URL is a chart repository's, but is read as a Git repository";
            Fault::new(true, what, "name the chart with `chart`, in place of `path`")
        }
        _ => None,
    }
}

fn chart_fault(url: &str, chart: &str) -> Option<Fault> {
    let Address { scheme, has_user, host, path } = Address::of(url);
    let last = path.rsplit('/').next().unwrap_or_default();
    let is_git = scheme == Some("ssh")
        || scheme.is_none() && has_user
        || url.parse::<ChartRepo>().is_ok_and(|repository| repository.is_git());
    match scheme {
        _ if is_git => {
            let what =
                "this URL is a Git repository's, but `chart` has it read as a chart repository";
            Fault::new(true, what, "name the chart's folder with `path`, in place of `chart`")
        }
        Some("oci") if last != chart && !placeholder::in_name(chart) => Fault::new(
            last.is_empty() || last.ends_with("charts") || last == "helm",
            "with `oci://`, Argo CD takes the URL for the chart itself and does not add `chart`",
            "remove `oci://`",
        ),
        Some("https") if FACTS.oci_hosts.has(host) => {
            Fault::new(true, "this host serves charts only as an OCI registry", "remove `https://`")
        }
        None if host.ends_with(".github.io") => {
            let what = "without a scheme, this URL is read as an OCI registry";
            Fault::new(true, what, "start it with `https://`")
        }
        _ => None,
    }
}

/// A URL that is nearly this repository's. Its owner may well have another of a similar name.
fn misspelling(subject: &Subject, url: &str, source: Option<&Source>) -> Option<Fault> {
    let origin = &subject.context.origin;
    if origin.is_this_repository(url) {
        return None;
    }
    let (identity, what) =
        (repository_identity(url), "this looks like this repository's URL, misspelt");
    let folder = source.and_then(|it| origin.local_path(it.path.as_deref()?));
    let is_here = folder.is_none_or(|folder| subject.files.has_folder(&folder));
    origin.urls.iter().map(|own| repository_identity(own)).find_map(|own| {
        let ending = identity.strip_prefix(&own).filter(|ending| ending.starts_with('.'));
        let has_bad_ending = ending.is_some_and(|ending| text::is_within(1, ending, ".git"));
        let is_near = is_here && text::is_within(2, &own, &identity);
        Fault::new(has_bad_ending, what, format!("this repository is {own}"))
            .filter(|_| has_bad_ending || is_near)
    })
}

fn destination_fault(subject: &Subject, app: &App) -> Option<Fault> {
    let use_own = format!("write `server: {IN_CLUSTER_SERVER}`");
    let fault = match (app.destination.server.as_deref(), app.destination.name.as_deref()) {
        (Some(IN_CLUSTER_SERVER), _) | (None, Some(IN_CLUSTER) | None) => None,
        (Some(server), _) if !server.contains("://") => Fault::new(
            server == IN_CLUSTER || server.starts_with("kubernetes.default"),
            "`server` has to be a cluster's URL",
            "start it with `https://`, or give the cluster's name as `name`",
        ),
        (Some(server), _) => {
            let is_longer = server.starts_with(IN_CLUSTER_SERVER);
            let is_slip = !is_longer && text::is_within(2, server, IN_CLUSTER_SERVER);
            Fault::new(is_slip, "Argo CD knows its own cluster by one exact URL", use_own)
                .filter(|_| is_slip || server.contains("://kubernetes.default"))
        }
        (None, Some(name)) if name.contains("://") => {
            let what = "`name` has to be a cluster's name";
            Fault::new(name == IN_CLUSTER_SERVER, what, "give a URL as `server`")
        }
        (None, Some(name)) => {
            Fault::new(false, "Argo CD calls its own cluster `in-cluster`", use_own)
                .filter(|_| text::is_within(1, name, IN_CLUSTER))
        }
    }?;
    // A cluster's Secret may register any spelling.
    let written = app.destination.server.as_deref().or(app.destination.name.as_deref());
    let mut secrets = subject.of_kind("", "Secret");
    let is_registered = secrets.any(|it| {
        ["stringData.server", "stringData.name"].iter().any(|key| it.root.text_at(key) == written)
    });
    (!is_registered).then_some(fault)
}
