//! The questions of `init`, in their order.

use super::wizard::Wizard;
use super::{defaults, more_options};
use crate::catalog::{Cloud, Version};
use crate::cli::{add::Service, ask};
use crate::error::Result;
use crate::generate::Project;
use crate::names::{DnsName, Label};
use crate::spec::{self, ArgoCd, Crossplane, RepoAuth, RepoUrl, spelling};

pub fn ask(wizard: &mut Wizard, project: &Project) -> Result<()> {
    repository(wizard, project)?;
    clouds(wizard)?;
    environments(wizard)?;
    if wizard.has("clouds")? && !wizard.has("examples")? {
        let question = "Add an example resource for each cloud? They cost money";
        wizard.answers.examples = wizard.asker.confirm(question, false)?;
    }
    let question =
        "More options? (keyless credentials, secret store, ingress, sign-on, fleets, pipeline)";
    if wizard.asker.confirm(question, false)? { more_options::ask(wizard) } else { Ok(()) }
}

fn repository(wizard: &mut Wizard, project: &Project) -> Result<()> {
    if !wizard.has("repo.url")? {
        let origin = defaults::origin(project);
        let url =
            wizard.asker.text::<RepoUrl>("Repository URL", origin.as_ref().map(RepoUrl::as_str))?;
        wizard.answers.repo_url = Some(url);
    }
    let url: RepoUrl = ask::parse(&wizard.value("repo.url")?.unwrap_or_default(), "--repo-url")?;
    if !wizard.has("name")? {
        let name = wizard.asker.text::<DnsName>("Platform name", Some(&url.name()))?;
        wizard.answers.name = Some(name).filter(|name| *name != url.name());
    }
    if !url.is_ssh() {
        let question = "Argo CD's credentials for it (none if it is public)";
        let choices = [RepoAuth::Token, RepoAuth::GithubApp];
        wizard.choice("repo.auth", question, &spelling(&RepoAuth::None), &choices)?;
    }
    Ok(())
}

fn clouds(wizard: &mut Wizard) -> Result<()> {
    if !wizard.has("clouds")? {
        let (question, all) =
            ("Clouds (space selects, enter goes on)", Vec::from_iter(Cloud::all()));
        wizard.answers.clouds = wizard.asker.choose_several(question, &all, &[true])?;
    }
    for cloud in Cloud::all() {
        let section = format!("clouds.{cloud}");
        if !wizard.has(&section)? {
            continue;
        }
        services(wizard, cloud)?;
        if let Some(facts) = cloud.accounts() {
            wizard.texts(&section, &facts.needs)?;
            let key = format!("{section}.{}", facts.region_key);
            let question = format!("{} {}", cloud.title(), facts.region_key);
            wizard.text_or(&key, &question, Some(&facts.default_region))?;
        }
    }
    if wizard.has("clouds.terraform")? {
        let question = "Will Terraform read private modules?";
        wizard.switch("clouds.terraform.gitCredentials", question, true)?;
    }
    Ok(())
}

fn environments(wizard: &mut Wizard) -> Result<()> {
    if wizard.has("environments")? {
        return Ok(());
    }
    let argocd = wizard.value("argocd.namespace")?;
    let argocd = argocd.unwrap_or_else(|| ArgoCd::default().namespace().to_owned());
    let crossplane = wizard.value("crossplane.namespace")?;
    let crossplane = crossplane.unwrap_or_else(|| Crossplane::default().namespace().to_owned());
    let names = wizard.asker.list("Environments, with commas", Some("dev"), |name: Label| {
        spec::check_environment_name(&name, [&argocd, &crossplane])
    })?;
    wizard.answers.environments = if names == ["dev"] { Vec::new() } else { names };
    Ok(())
}

fn services(wizard: &mut Wizard, cloud: Cloud) -> Result<()> {
    const DONE: &str = "(done)";
    let Some(default) = cloud.default_service() else { return Ok(()) };
    if wizard.has(&format!("clouds.{cloud}.services"))? {
        return Ok(());
    }
    let crossplane = wizard.value("versions.crossplane")?;
    let is_crossplane_1 = crossplane.is_some_and(|version| Version::new(version).major() < 2);
    let known = cloud.services(if is_crossplane_1 { 1 } else { u64::MAX });
    let mut chosen = vec![default];
    loop {
        let question =
            format!("{} services: {}. Type to add or drop one", cloud.title(), chosen.join(", "));
        match *wizard.asker.search(&question, &[&[DONE], &known[..]].concat())? {
            DONE => break,
            service if chosen.contains(&service) => chosen.retain(|other| *other != service),
            service => chosen.push(service),
        }
    }
    if chosen.is_empty() {
        wizard.set(&format!("clouds.{cloud}.services"), "[]");
    } else if chosen != [default] {
        wizard.answers.services.extend(Service::names(cloud, chosen));
    }
    Ok(())
}
