//! Has Helm and kustomize render the sources of one round of Applications, all in parallel.

use std::sync::OnceLock;

use itertools::Itertools;
use rayon::prelude::*;

use super::Walk;
use crate::catalog::Version;
use crate::expand::tools::{self, Checkout, Failure, Job, Request, Tools, Unavailable};
use crate::inventory::budget::Limit;
use crate::inventory::{App, File, Object, Pin, Source, pins};
use crate::schema::{Project, Release};

/// What the tools have made of a source.
pub(super) enum Attempt {
    /// The job's [`Outcome`] is in the walk's `outcomes`.
    Ran(Job),
    /// The caller has no use for its objects.
    Skipped(Job),
    /// Plain manifests, in another repository.
    Directory(Checkout),
    Unavailable(Unavailable),
    CutShort(Limit),
}

pub(super) enum Outcome<'a> {
    Objects(Output<'a>),
    Failed(Failure),
    Unavailable(Unavailable),
}

#[derive(Clone, Default)]
pub(super) struct Output<'a> {
    pub objects: Vec<Object<'a>>,
    /// The derived files that do not parse.
    pub unreadable: Vec<&'a File>,
}

pub(super) struct Parsed {
    pub file: File,
    pub template: Option<String>,
}

/// What is taken for granted about the clusters and about Argo CD's settings.
pub(super) struct Assumptions<'w, 'a> {
    objects: &'w [Object<'a>],
    /// Only a chart asks for them, and listing them unpacks every group of Kubernetes.
    api_versions: OnceLock<Vec<String>>,
    may_leave_folder: bool,
}

impl Assumptions<'_, '_> {
    /// A chart may ask whether a kind is served. One that the repository uses, it must be.
    fn api_versions(&self, kube_version: &str) -> &[String] {
        self.api_versions.get_or_init(|| {
            let kubernetes = Project::kubernetes();
            let release = kubernetes.candidates(Some(&Version::new(kube_version))).releases.pop();
            // A cluster serves no other version of Kubernetes' own kinds unless it is told to.
            let own = release.into_iter().flat_map(Release::type_names);
            let own =
                own.filter(|it| !it.version.contains("alpha") && !it.version.contains("beta"));
            let used = self.objects.iter().map(Object::type_name).unique();
            let custom = used.filter(|it| !kubernetes.groups().contains(&it.group));
            let names = own
                .chain(custom)
                .flat_map(|it| [it.api_version(), format!("{}/{}", it.api_version(), it.kind)]);
            let is_plain =
                |name: &String| name.chars().all(|c| c.is_alphanumeric() || "./-".contains(c));
            names.filter(is_plain).sorted().dedup().collect()
        })
    }
}

impl<'a, 'w> Walk<'a, 'w> {
    /// An attempt for each source of each app, or `None` where the built-in reading is all there is.
    pub(super) fn render_sources(&mut self, apps: &[&mut App<'a>]) -> Vec<Vec<Option<Attempt>>> {
        let none = || apps.iter().map(|app| app.sources.iter().map(|_| None).collect()).collect();
        let Some(tools) = self.tools else { return none() };
        // A repository of plain manifests never needs them.
        let needs_tool = |source: &Source| !self.is_plain_folder(source);
        if !apps.iter().flat_map(|app| &app.sources).any(needs_tool) {
            return none();
        }
        let assumptions = self.assumptions.get_or_init(|| self.assume());
        let wanted = apps.iter().map(|app| app.sources.iter().map(needs_tool).collect_vec());
        let of_app = |(app, wanted): (&&mut App, Vec<bool>)| {
            let attempt = |(source, is_wanted): (&Source, bool)| {
                is_wanted.then(|| prepare(tools, assumptions, app, source))?
            };
            app.sources.iter().zip(wanted).map(attempt).collect_vec()
        };
        let mut attempts: Vec<Vec<_>> =
            apps.par_iter().zip(wanted.collect_vec()).map(of_app).collect();

        self.skip_unwanted(apps, &mut attempts);
        for attempt in attempts.iter_mut().flatten().flatten() {
            if let Attempt::Ran(_) = attempt
                && let Err(limit) = self.budget.spend(Limit::Renders, 1)
            {
                *attempt = Attempt::CutShort(limit);
            }
        }
        let jobs = attempts.iter().flatten().filter_map(|attempt| match attempt {
            Some(Attempt::Ran(job)) if !self.outcomes.contains_key(&job.digest()) => Some(job),
            _ => None,
        });
        let jobs = jobs.unique_by(|job| job.digest()).collect_vec();
        // One job at a time for each thread, since one chart may take twenty times as long as another.
        let results: Vec<_> = jobs.par_iter().with_max_len(1).map(|job| run(tools, job)).collect();
        for (job, result) in jobs.into_iter().zip(results) {
            match result {
                Ok(pieces) => _ = self.unplaced.insert(job.digest(), pieces),
                Err(outcome) => _ = self.outcomes.insert(job.digest(), outcome),
            }
        }
        attempts
    }

    fn assume(&self) -> Assumptions<'w, 'a> {
        // Where Argo CD is installed from elsewhere, its settings cannot be seen.
        let pins = pins::find_all(self.files, self.objects, self.origin);
        let installs_argocd = pins.iter().filter_map(Pin::argocd_series).next().is_some();
        Assumptions {
            objects: self.objects,
            api_versions: OnceLock::new(),
            may_leave_folder: !installs_argocd
                || self.files.iter().any(|file| file.text.contains("LoadRestrictionsNone")),
        }
    }
}

fn prepare(tools: &Tools, assumed: &Assumptions, app: &App, source: &Source) -> Option<Attempt> {
    let address = [&source.url, &source.revision, &source.path, &source.chart];
    let url = source.url.as_deref()?;
    let has_content = source.path.is_some() || source.chart.is_some() || url.starts_with("oci:");
    if !has_content
        || address.into_iter().flatten().any(|text| text.known().is_none())
        || source.node.at("plugin").is_some()
    {
        return None;
    }
    let attempt = || {
        let references = app.sources.iter().filter(|it| it.node.at("ref").is_some());
        let request = Request {
            application: &app.name,
            project: app.project.as_deref().unwrap_or_default(),
            namespace: app.destination.namespace.as_deref().unwrap_or_default(),
            source: read(source)?,
            references: references.map(read).try_collect()?,
            api_versions: &|| assumed.api_versions(tools.kube_version()).to_vec(),
            may_leave_folder: assumed.may_leave_folder,
        };
        if let Some(job) = tools.prepare(&request)? {
            // On this thread, since it reads every file.
            job.digest();
            return Ok(Some(Attempt::Ran(job)));
        }
        let checkout = tools.repository(url, source.revision.as_deref().unwrap_or_default())?;
        Ok((!checkout.is_own()).then_some(Attempt::Directory(checkout)))
    };
    attempt().unwrap_or_else(|unavailable| Some(Attempt::Unavailable(unavailable)))
}

fn read(source: &Source) -> Result<tools::Source, Unavailable> {
    tools::Source::read(source.node.yaml.to_json())
}

fn run<'a>(tools: &Tools, job: &Job) -> Result<Vec<Parsed>, Outcome<'a>> {
    match tools.run(job) {
        Ok(tools::Output::Rendered(pieces)) => {
            let parse = |piece: tools::Piece| Parsed {
                file: File::parse_output(piece.text),
                template: piece.template,
            };
            Ok(pieces.into_iter().map(parse).collect())
        }
        Ok(tools::Output::Failed(failure)) => Err(Outcome::Failed(failure)),
        Err(unavailable) => Err(Outcome::Unavailable(unavailable)),
    }
}
