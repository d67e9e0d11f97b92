//! Puts what a tool has rendered in the place of the built-in reading, or says why that stays.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Walk;
use super::rendering::{Attempt, Outcome, Output, Parsed};
use crate::expand::tools::{Checkout, Failure, Job, Tool, Unavailable};
use crate::inventory::budget::Limit;
use crate::inventory::object::manifests_in;
use crate::inventory::{
    App, Cause, Content, Derivation, File, FileNode, Files, Managed, Object, Obstacle,
    RenderFailure, Source,
};
use crate::{placeholder, text, tree};

/// What has been made of one source so far.
pub(super) struct Reading<'a> {
    pub objects: Vec<Managed<'a>>,
    pub has_all_objects: bool,
    /// Where its entries start in the walk's `broken`.
    pub first_broken: usize,
    first_unfollowed: usize,
}

impl<'a> Walk<'a, '_> {
    pub(super) fn start_reading(&self) -> Reading<'a> {
        Reading {
            objects: Vec::new(),
            has_all_objects: true,
            first_broken: self.broken.len(),
            first_unfollowed: self.unfollowed.len(),
        }
    }

    pub(super) fn has_seen_all(&self, reading: &Reading) -> bool {
        reading.has_all_objects
            && (reading.first_broken, reading.first_unfollowed)
                == (self.broken.len(), self.unfollowed.len())
    }

    pub(super) fn take_attempt(
        &mut self,
        attempt: Attempt,
        app: &App<'a>,
        source: &Source<'a>,
        reading: &mut Reading<'a>,
    ) {
        let taken = match attempt {
            Attempt::Ran(job) => self.take_job(&job, app, source, reading),
            Attempt::Skipped(job) => {
                self.attempted_files.extend(job.inputs);
                self.rendered_folders.extend(source.folder.clone());
                self.replace(reading, &[])
            }
            Attempt::Directory(checkout) => self.take_directory(&checkout, app, source, reading),
            Attempt::Unavailable(why) => {
                self.keep_built_in(&[why], source, reading);
                Ok(())
            }
            Attempt::CutShort(limit) => Err(limit),
        };
        if let Err(limit) = taken {
            self.cut_short(source.node, limit);
        }
    }

    fn take_job(
        &mut self,
        job: &Job,
        app: &App<'a>,
        source: &Source<'a>,
        reading: &mut Reading<'a>,
    ) -> Result<(), Limit> {
        let settings = source.node.file.text.get(source.node.yaml.span.clone()).unwrap_or_default();
        let is_guess = job.is_guess
            || !job.left_out.is_empty()
            || !app.has_final_fields
            || placeholder::has_unknown(settings);
        self.attempted_files.extend(job.inputs.iter().cloned());
        if let Some(pieces) = self.unplaced.remove(&job.digest()) {
            let label = match app.is_assumed {
                true => app.manifest.file.derivation().map(|it| it.label.clone()),
                false => Some(format!("rendered for `{}`", app.name)),
            };
            let derivation =
                Derivation { label: label.unwrap_or_default(), is_guess, ..Default::default() };
            let objects = self.derive(job, pieces, &derivation, source, &reading.objects)?;
            self.outcomes.insert(job.digest(), Outcome::Objects(objects));
        }
        // There is none if its output has passed the limit for an earlier Application.
        let outcome = self.outcomes.remove(&job.digest()).ok_or(Limit::Rendered)?;
        let taken = match &outcome {
            Outcome::Objects(output) => self.replace(reading, &output.objects).map(|()| {
                self.name_unreadable(output, source, reading);
                job.left_out.iter().for_each(|why| self.cannot_render(source, why));
                self.rendered_folders.extend(source.folder.clone());
            }),
            Outcome::Failed(_) if !job.left_out.is_empty() => {
                self.keep_built_in(&job.left_out, source, reading);
                Ok(())
            }
            Outcome::Failed(failure) => {
                let is_guess = is_guess || source.node.file.is_guess();
                self.report_failure(failure, job, app, source, is_guess);
                let why = Unavailable::Failed(job.tool, failure.message.clone());
                self.keep_built_in(&[why], source, reading);
                Ok(())
            }
            Outcome::Unavailable(why) => {
                self.keep_built_in(std::slice::from_ref(why), source, reading);
                Ok(())
            }
        };
        self.outcomes.insert(job.digest(), outcome);
        taken
    }

    fn report_failure(
        &mut self,
        failure: &Failure,
        job: &Job,
        app: &App<'a>,
        source: &Source<'a>,
        is_guess: bool,
    ) {
        // A file that does not parse has a finding of its own.
        let mut inputs = job.inputs.iter().filter_map(|path| self.files.get(path));
        if inputs.all(|file| file.error.is_none()) {
            self.failures.push(RenderFailure {
                application: (!app.is_assumed).then(|| app.name.clone()),
                source: source.node,
                revision: source.folder.as_ref().and(source.revision.as_deref()).map(str::to_owned),
                tool: job.tool,
                failure: failure.clone(),
                is_guess,
            });
        }
    }

    /// Says why the built-in reading stays, unless that has left nothing out.
    fn keep_built_in(&mut self, whys: &[Unavailable], source: &Source<'a>, reading: &mut Reading) {
        let has_gaps = self.unfollowed.len() > reading.first_unfollowed;
        let is_enough = match whys {
            [Unavailable::NotInstalled(Tool::Kustomize)] => self.builds_plainly(source),
            [Unavailable::NotInstalled(Tool::Helm)] => source.content == Content::Helm,
            _ => false,
        };
        // What is missing has a finding of its own.
        let is_broken = self.broken.len() > reading.first_broken;
        let is_accounted_for = is_broken || is_enough && reading.has_all_objects;
        if has_gaps || !is_accounted_for {
            self.unfollowed.truncate(reading.first_unfollowed);
            source.folder.iter().for_each(|folder| self.mark_attempted(folder));
            whys.iter().for_each(|why| self.cannot_render(source, why));
        }
    }

    /// Notes that the kustomization in `folder`, with its bases, is accounted for by a source.
    fn mark_attempted(&mut self, folder: &str) {
        let mut open = Vec::from_iter(self.builds.get(folder));
        while let Some(build) = open.pop() {
            if self.attempted_files.insert(build.inputs[0].path.clone()) {
                open.extend(build.bases.iter().filter_map(|base| self.builds.get(base)));
            }
        }
    }

    fn cannot_render(&mut self, source: &Source<'a>, why: &Unavailable) {
        let obstacle = match (why, source.content) {
            (Unavailable::Plugin(_), _) => Obstacle::Program,
            (Unavailable::OutsideFolder(_), _) => Obstacle::OutsideFolder,
            (_, Content::Helm) => Obstacle::Chart,
            (Unavailable::NotDownloaded(_), _) | (_, Content::Unknown) => Obstacle::OtherRepository,
            _ => Obstacle::Kustomization,
        };
        self.cannot_see(source.node, obstacle, why.to_string(), why.remedy());
    }

    fn replace(&mut self, reading: &mut Reading<'a>, objects: &[Object<'a>]) -> Result<(), Limit> {
        self.budget.spend(Limit::Objects, objects.len())?;
        self.superseded.extend(reading.objects.iter().map(|managed| managed.object.id));
        self.unfollowed.truncate(reading.first_unfollowed);
        reading.objects = objects.iter().map(Managed::from).collect();
        reading.has_all_objects = true;
        Ok(())
    }

    /// `built_in` is what the built-in reading has found, which tells where an object is written.
    fn derive(
        &mut self,
        job: &Job,
        pieces: Vec<Parsed>,
        derivation: &Derivation,
        source: &Source<'a>,
        built_in: &[Managed<'a>],
    ) -> Result<Output<'a>, Limit> {
        let suspects = Suspects::new(self.files, job, source.node, built_in);
        let mut output = Output::default();
        for Parsed { file, template } in pieces {
            let template = template.and_then(|path| self.files.get(&path));
            let own = template.map(Cause::file).or_else(|| suspects.base_of(&file));
            let is_foreign = own.is_none();
            let causes = own.into_iter().chain(suspects.others.iter().cloned()).collect();
            let derivation = Derivation { causes, is_foreign, ..derivation.clone() };
            self.keep_rendered(file, derivation, &mut output)?;
        }
        Ok(output)
    }

    fn keep_rendered(
        &mut self,
        file: File,
        derivation: Derivation,
        output: &mut Output<'a>,
    ) -> Result<(), Limit> {
        self.budget.spend(Limit::Rendered, file.cost.written + file.cost.copied)?;
        let file = self.files.keep(file, derivation);
        self.rendered_files.push(file);
        output.unreadable.extend(file.error.is_some().then_some(file));
        output.objects.extend(manifests_in(file).filter_map(|root| self.read_object(root)));
        Ok(())
    }

    fn name_unreadable(&mut self, output: &Output<'a>, source: &Source<'a>, reading: &mut Reading) {
        for file in &output.unreadable {
            let Some(error) = &file.error else { continue };
            let cause = format!("a document from {} cannot be read: {}", file.path, error.message);
            let obstacle = if file.is_past_limit() { Obstacle::TooLarge } else { Obstacle::Broken };
            self.cannot_see(source.node, obstacle, cause, "split or correct it");
            reading.has_all_objects = false;
        }
    }

    fn take_directory(
        &mut self,
        checkout: &Checkout,
        app: &App<'a>,
        source: &Source<'a>,
        reading: &mut Reading<'a>,
    ) -> Result<(), Limit> {
        let path = source.path.as_deref().unwrap_or_default();
        let folder = tree::resolve("", path).unwrap_or_default();
        self.unfollowed.truncate(reading.first_unfollowed);
        if tree::under(&checkout.files, &folder).next().is_none() {
            self.cannot_render(source, &Unavailable::Missing(format!("the folder {path}")));
        }
        let Some(selection) = self.directory_selection(source, &folder)? else { return Ok(()) };
        let derivation = Derivation {
            label: format!("fetched for `{}`", app.name),
            causes: vec![Cause::text(source.node)],
            is_foreign: true,
            ..Derivation::default()
        };
        reading.has_all_objects = true;
        for (path, content) in tree::under(&checkout.files, &folder) {
            self.budget.spend(Limit::Steps, 1)?;
            let is_jsonnet = path.ends_with(".jsonnet");
            if !selection.has(path) || !is_jsonnet && !Files::reads(path) {
                continue;
            }
            if is_jsonnet {
                self.cannot_follow(source.node, Obstacle::Program);
                continue;
            }
            // An Application that syncs its own folder has to meet itself, and not a new copy.
            let key = (Arc::as_ptr(&checkout.files).addr(), path.to_owned());
            let mut output = Output::default();
            match self.fetched.get(&key) {
                Some(known) => output.clone_from(known),
                None => {
                    let text = text::editable(content).into_owned();
                    let is_skipped = text.contains(super::SKIP_MARK);
                    let file = File::parse_output(if is_skipped { String::new() } else { text });
                    self.keep_rendered(file, derivation.clone(), &mut output)?;
                    self.fetched.insert(key, output.clone());
                }
            }
            self.budget.spend(Limit::Objects, output.objects.len())?;
            reading.objects.extend(output.objects.iter().map(Managed::from));
            self.name_unreadable(&output, source, reading);
        }
        Ok(())
    }
}

/// Where the objects of one job may come from.
struct Suspects<'s, 'a> {
    built_in: &'s [Managed<'a>],
    by_name: HashMap<(&'s str, &'s str), FileNode<'a>>,
    /// What may have set a value, whichever the object: the source's settings, values and patches.
    others: Vec<Cause>,
}

impl<'s, 'a> Suspects<'s, 'a> {
    fn new(files: &Files, job: &Job, source: FileNode, built_in: &'s [Managed<'a>]) -> Self {
        let built_in = if job.tool == Tool::Kustomize { built_in } else { &[] };
        let resources: HashSet<&str> = built_in.iter().map(|it| it.object.path()).collect();
        let inputs = job.inputs.iter().filter(|path| !resources.contains(path.as_str()));
        let mut others: Vec<Cause> =
            inputs.filter_map(|it| files.get(it)).map(Cause::file).collect();
        // What a kustomization generates is its own, but a downloaded chart is the Application's.
        let place = if job.tool == Tool::Kustomize { others.len() } else { 0 };
        others.insert(place, Cause::text(source));
        let by_name = built_in.iter().map(|it| ((it.object.kind, &*it.name), it.object.root));
        Self { built_in, by_name: by_name.collect(), others }
    }

    /// The manifest that kustomize has made `rendered` from, perhaps under a longer name.
    fn base_of(&self, rendered: &File) -> Option<Cause> {
        let Object { kind, name, .. } = Object::read(0, rendered.root()?)?;
        let renamed = || {
            let objects = self.built_in.iter().map(|managed| managed.object);
            let alike = objects.filter(|it| it.kind == kind && name.contains(it.name));
            alike.max_by_key(|object| object.name.len()).map(|object| object.root)
        };
        self.by_name.get(&(kind, name)).copied().or_else(renamed).map(Cause::manifest)
    }
}
