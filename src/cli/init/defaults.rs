//! What `init` works out by itself, and writes into the spec so that it stays that way.

use crate::catalog::{Catalog, releases};
use crate::cli::{add, ask, write::WriteArgs};
use crate::error::{Error, Result};
use crate::generate::Project;
use crate::names::Label;
use crate::pins::{ARGOCD, CROSSPLANE};
use crate::spec::{AddonsParent, RepoUrl, Restriction, Scope, Setting, SpecFile};

const IMPLIED: &str = SpecFile::IMPLIED;

pub fn fill(file: &mut SpecFile, project: &Project, write: &WriteArgs) -> Result<()> {
    let pins = write.pins()?;
    from_folder(file, project)?;
    for (name, version) in &pins {
        ask::parse::<Label>(name, "--pin")?;
        let is_app = file.has(&format!("apps.{name}.chart"));
        let key =
            if is_app { format!("apps.{name}.chart.version") } else { format!("versions.{name}") };
        file.set(&Setting::new(&key, version, &format!("--pin {name}")))?;
    }

    let spec = file.parse()?;
    let mut scope = Scope::Namespaced;
    for pin in [ARGOCD, CROSSPLANE] {
        let Some(typed) = spec.versions.get(pin) else { continue };
        let version = releases::of(pin).complete(&typed.version());
        if pin == CROSSPLANE && version.major() < 2 {
            scope = Scope::Cluster;
        }
        file.set(&Setting::new(&format!("versions.{pin}"), version, IMPLIED))?;
    }
    file.fill("crossplane.scope", scope, IMPLIED)?;
    file.fill("addonsParent", AddonsParent::Addons, IMPLIED)?;
    for restriction in Restriction::ALL {
        file.fill(restriction.key(), true, IMPLIED)?;
    }
    for account in spec.clouds.iter() {
        add::spell_out_cloud(file, account.cloud())?;
    }
    for kind in Catalog::built_in().resources.iter().map(|kind| &kind.facts) {
        let cloud = kind.cloud;
        let gets_example =
            spec.examples && kind.example.is_some() && spec.clouds.get(cloud).is_some();
        if let Some(service) = kind.service.as_ref().filter(|_| gets_example) {
            file.push(&format!("clouds.{cloud}.services"), &[], service, "--examples")?;
        }
    }
    Ok(())
}

pub fn origin(project: &Project) -> Option<RepoUrl> {
    project.git.origin.as_deref().and_then(RepoUrl::from_remote)
}

/// Whether a host is named like an entry of `~/.ssh/config`, such as `work` or `github.com-work`.
pub fn is_ssh_alias(host: &str) -> bool {
    host.rsplit_once('.').is_none_or(|(_, ending)| ending.contains(['-', '_']))
}

pub fn alias_warning(host: &str) -> String {
    format!(
        "`{host}` looks like an alias from your SSH configuration, which a cluster cannot resolve"
    )
}

/// The host of an address such as `work:team/platform.git`. A single letter is a Windows drive.
fn scp_host(address: &str) -> Option<&str> {
    let (host, path) = address.split_once(':')?;
    (host.len() > 1 && !host.contains(['/', '@']) && !path.starts_with("//")).then_some(host)
}

fn from_folder(file: &mut SpecFile, project: &Project) -> Result<()> {
    let git = &project.git;
    match origin(project) {
        Some(url) => file.fill("repo.url", url, IMPLIED)?,
        None if file.is_from_flags() && !file.has("repo.url") => {
            let alias = git.origin.as_deref().and_then(scp_host).filter(|host| is_ssh_alias(host));
            let cause = alias.map(|it| format!("origin cannot stand in: {}", alias_warning(it)));
            return Err(ask::missing("--repo-url").details(cause));
        }
        None => {}
    }
    if file.is_from_flags() {
        let url = file.root()?.text_at("repo.url").and_then(|url| url.parse::<RepoUrl>().ok());
        file.fill("name", url.map_or_else(|| "platform".to_owned(), |url| url.name()), IMPLIED)?;
        if let Some(branch) = git.branch.as_ref().filter(|_| git.has_commits) {
            file.fill("repo.branch", branch, IMPLIED)?;
        }
    }
    if !git.prefix.is_empty() {
        file.fill("repo.path", &git.prefix, IMPLIED)?;
    }
    let stated = file.root()?.text_at("repo.path").unwrap_or_default().to_owned();
    if git.is_repository && stated != git.prefix {
        let error = Error::input(format!("the folder is not `{stated}` in its Git repository"));
        let error = error.at_key("repo.path").hint("remove the key: `init` works it out");
        return Err(file.locate(error));
    }
    let is_readme = |path: &String| path.to_lowercase().split('.').next() == Some("readme");
    if project.files.keys().any(is_readme) {
        file.set(&Setting::new("readme", false, IMPLIED))?;
    }
    Ok(())
}
