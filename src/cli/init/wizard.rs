//! The questions of `init`. Each answer becomes a flag, so the wizard can do nothing that flags cannot.

use std::str::FromStr;

use super::answers::Answers;
use super::{defaults, more_options};
use crate::catalog::{Cloud, Version};
use crate::cli::ask::Asker;
use crate::cli::write::WriteArgs;
use crate::error::{Error, Result};
use crate::generate::Project;
use crate::names::{AwsRegion, AzureLocation, DnsName, GcpProject, GcpRegion, Label};
use crate::spec::{self, ArgoCd, Crossplane, RepoUrl, SpecFile};
use crate::yaml;

pub struct Wizard<'a> {
    pub asker: &'a Asker,
    answers: &'a mut Answers,
    write: &'a mut WriteArgs,
}

pub fn ask(
    asker: &Asker,
    project: &Project,
    answers: &mut Answers,
    write: &mut WriteArgs,
) -> Result<()> {
    let mut wizard = Wizard { asker, answers, write };
    wizard.repository(project)?;
    wizard.clouds()?;
    wizard.environments()?;
    if wizard.has("clouds")? && !wizard.has("examples")? {
        wizard.answers.examples =
            asker.confirm("Add an example resource for each cloud? They cost money", false)?;
    }
    if asker.confirm(
        "More options? (keyless credentials, secret store, ingress, sign-on, fleets, pipeline)",
        false,
    )? {
        more_options::ask(&mut wizard)?;
    }
    Ok(())
}

impl Wizard<'_> {
    /// The spec that the answers so far amount to.
    pub fn so_far(&self) -> Result<SpecFile> {
        let mut spec = SpecFile::blank();
        self.answers.apply(&mut spec)?;
        self.write.settings()?.iter().try_for_each(|setting| spec.set(setting))?;
        Ok(spec)
    }

    pub fn has(&self, key: &str) -> Result<bool> {
        Ok(self.so_far()?.has(key))
    }

    pub fn value(&self, key: &str) -> Result<Option<String>> {
        Ok(self.so_far()?.root()?.text_at(key).map(str::to_owned))
    }

    pub fn set(&mut self, key: &str, value: &str) {
        self.write.set.push(format!("{key}={value}"));
    }

    /// Asks for a key that no flag has answered. The default needs no flag.
    pub fn text<T: FromStr<Err = Error>>(
        &mut self,
        key: &str,
        question: &str,
        default: Option<&str>,
    ) -> Result<()> {
        if !self.has(key)? {
            let answer = self.asker.text::<T>(question, default)?;
            if Some(&*answer) != default {
                self.set(key, &yaml::quote(&answer));
            }
        }
        Ok(())
    }

    /// Like [`Wizard::text`], from choices of which the first is what an absent key means.
    pub fn choice(&mut self, key: &str, question: &str, choices: &[&str]) -> Result<String> {
        if let Some(given) = self.value(key)? {
            return Ok(given);
        }
        let choice = *self.asker.choose(question, choices)?;
        if choice != choices[0] {
            self.set(key, choice);
        }
        Ok(choice.to_owned())
    }

    fn repository(&mut self, project: &Project) -> Result<()> {
        if !self.has("repo.url")? {
            let origin = defaults::origin(project);
            let url = self
                .asker
                .text::<RepoUrl>("Repository URL", origin.as_ref().map(RepoUrl::as_str))?;
            self.answers.repo_url = Some(url);
        }
        let url: RepoUrl =
            crate::cli::ask::parse(&self.value("repo.url")?.unwrap_or_default(), "--repo-url")?;
        if !self.has("name")? {
            let name = self.asker.text::<DnsName>("Platform name", Some(&url.name()))?;
            self.answers.name = Some(name).filter(|name| *name != url.name());
        }
        if !url.is_ssh() {
            self.choice(
                "repo.auth",
                "Argo CD's credentials for it (none if it is public)",
                &["none", "token", "github-app"],
            )?;
        }
        Ok(())
    }

    fn clouds(&mut self) -> Result<()> {
        if !self.has("clouds")? {
            self.answers.clouds = self.asker.choose_several(
                "Clouds (space selects, enter goes on)",
                &Vec::from_iter(Cloud::all()),
                &[true],
            )?;
        }
        for cloud in Cloud::all() {
            if !self.has(&format!("clouds.{cloud}"))? {
                continue;
            }
            self.services(cloud)?;
            let region = cloud.default_region();
            match cloud {
                Cloud::Aws => self.text::<AwsRegion>("clouds.aws.region", "AWS region", region)?,
                Cloud::Azure => {
                    self.text::<AzureLocation>("clouds.azure.location", "Azure location", region)?
                }
                Cloud::Gcp => {
                    self.text::<GcpProject>("clouds.gcp.project", "GCP project ID", None)?;
                    self.text::<GcpRegion>("clouds.gcp.region", "GCP region", region)?;
                }
                Cloud::Terraform => {
                    let key = "clouds.terraform.gitCredentials";
                    if !self.has(key)?
                        && !self.asker.confirm("Will Terraform read private modules?", true)?
                    {
                        self.set(key, "false");
                    }
                }
            }
        }
        Ok(())
    }

    fn environments(&mut self) -> Result<()> {
        if self.has("environments")? {
            return Ok(());
        }
        let (argocd, crossplane) =
            (self.value("argocd.namespace")?, self.value("crossplane.namespace")?);
        let usual = (ArgoCd::default(), Crossplane::default());
        let namespaces = [
            argocd.as_deref().unwrap_or(usual.0.namespace()),
            crossplane.as_deref().unwrap_or(usual.1.namespace()),
        ];
        let names = self.asker.list("Environments, with commas", Some("dev"), |name: Label| {
            spec::check_environment_name(&name, namespaces)
        })?;
        self.answers.environments = if names == ["dev"] { Vec::new() } else { names };
        Ok(())
    }

    fn services(&mut self, cloud: Cloud) -> Result<()> {
        const DONE: &str = "(done)";
        let Some(default) = cloud.default_service() else { return Ok(()) };
        if self.has(&format!("clouds.{cloud}.services"))? {
            return Ok(());
        }
        let is_crossplane_1 = self
            .value("versions.crossplane")?
            .is_some_and(|version| Version::new(version).major() < 2);
        let known = cloud.services(if is_crossplane_1 { 1 } else { u64::MAX });
        let mut chosen = vec![default];
        loop {
            let question = format!(
                "{} services: {}. Type to add or drop one",
                cloud.title(),
                chosen.join(", ")
            );
            match *self.asker.search(&question, &[&[DONE], &known[..]].concat())? {
                DONE => break,
                service if chosen.contains(&service) => chosen.retain(|other| *other != service),
                service => chosen.push(service),
            }
        }
        if chosen.is_empty() {
            self.set(&format!("clouds.{cloud}.services"), "[]");
        } else if chosen != [default] {
            self.answers.services.extend(chosen.iter().map(|service| format!("{cloud}:{service}")));
        }
        Ok(())
    }
}
