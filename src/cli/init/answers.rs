//! The answers that have flags of their own. The wizard fills in the same ones.

use std::path::Path;

use itertools::Itertools;
use serde_json::json;

use crate::catalog::Cloud;
use crate::cli::add::Service;
use crate::cli::ask;
use crate::cli::write::WriteArgs;
use crate::error::Result;
use crate::names::Label;
use crate::pins::{ARGOCD, CROSSPLANE};
use crate::spec::{Setting, SpecFile};
use crate::text::shell_word;

#[derive(clap::Args)]
pub struct Answers {
    /// Where Argo CD will read the repository [default: origin]
    #[arg(long, value_name = "URL")]
    pub repo_url: Option<String>,

    /// The platform's name [default: the repository's]
    #[arg(long)]
    pub name: Option<String>,

    /// The branch that Argo CD follows [default: the current one, or main]
    #[arg(long)]
    pub branch: Option<String>,

    /// The clouds to install providers for
    #[arg(long = "cloud", value_name = "CLOUD", value_delimiter = ',', ignore_case = true)]
    pub clouds: Vec<Cloud>,

    /// The services to install, in place of a cloud's default one
    #[arg(long = "service", value_name = "CLOUD:SERVICE", value_delimiter = ',')]
    pub services: Vec<String>,

    /// The environments [default: dev]
    #[arg(long = "env", value_name = "NAME", value_delimiter = ',')]
    pub environments: Vec<String>,

    /// Write a first resource for each cloud; these cost money
    #[arg(long)]
    pub examples: bool,

    /// Argo CD's version, v2.12 or later [default: the newest known]
    #[arg(long, value_name = "VERSION")]
    pub argocd_version: Option<String>,

    /// Crossplane's version, 1.16 or later [default: the newest known]
    #[arg(long, value_name = "VERSION")]
    pub crossplane_version: Option<String>,
}

impl Answers {
    /// The flags that set one key each, with that key.
    fn single(&self) -> impl Iterator<Item = (&'static str, String, &str)> {
        let flags = [
            ("--name", "name".to_owned(), &self.name),
            ("--repo-url", "repo.url".to_owned(), &self.repo_url),
            ("--branch", "repo.branch".to_owned(), &self.branch),
            ("--argocd-version", format!("versions.{ARGOCD}"), &self.argocd_version),
            ("--crossplane-version", format!("versions.{CROSSPLANE}"), &self.crossplane_version),
        ];
        flags.into_iter().filter_map(|(flag, key, value)| Some((flag, key, value.as_deref()?)))
    }

    /// Puts them into `spec`, and then what `--set` says.
    pub fn apply(&self, spec: &mut SpecFile, write: &WriteArgs) -> Result<()> {
        for (flag, key, value) in self.single() {
            spec.set(&Setting::new(&key, value, flag))?;
        }
        for cloud in &self.clouds {
            spec.fill(&format!("clouds.{cloud}"), json!({}), "--cloud")?;
        }
        for service in &self.services {
            let Service { cloud, name } = ask::parse(service.trim(), "--service")?;
            spec.push(&format!("clouds.{cloud}.services"), &[], &name, "--service")?;
        }
        if !self.environments.is_empty() {
            spec.fill("environments", json!({}), "--env")?;
        }
        for name in &self.environments {
            let name: Label = ask::parse(name.trim(), "--env")?;
            spec.fill(&format!("environments.{name}"), json!({}), "--env")?;
        }
        if self.examples {
            spec.set(&Setting::new("examples", true, "--examples"))?;
        }
        write.settings()?.iter().try_for_each(|setting| spec.set(setting))
    }

    pub fn command_line(&self, dir: &Path, write: &WriteArgs) -> String {
        let lists = [
            ("--cloud", self.clouds.iter().map(|cloud| cloud.name()).join(",")),
            ("--service", self.services.join(",")),
            ("--env", self.environments.join(",")),
        ];
        let flags = (self.single().map(|(flag, _, value)| (flag, value.to_owned())))
            .chain(lists.into_iter().filter(|(_, list)| !list.is_empty()))
            .chain(write.set.iter().map(|setting| ("--set", setting.clone())))
            .chain(write.pin.iter().map(|pin| ("--pin", pin.clone())))
            .chain(write.message.iter().map(|message| ("--message", message.clone())))
            .chain(write.new_branch.iter().map(|branch| ("--new-branch", branch.clone())));
        let flags = flags.map(|(flag, value)| format!(" {flag} {}", shell_word(&value))).join("");
        let switches = [
            (" --examples", self.examples),
            (" --dry-run", write.dry_run),
            (" --no-commit", write.no_commit),
            (" --push", write.push),
        ];
        let switches: String = switches.iter().filter(|(_, is_on)| *is_on).map(|it| it.0).collect();
        format!("planewright init {}{flags}{switches} --yes", shell_word(&dir.to_string_lossy()))
    }
}
