//! A Terraform module's address, as provider-terraform fetches it: with go-getter, and no registry.

use serde::Serialize;

use crate::error::Error;
use crate::names::ModuleSource;

/// The hosts that go-getter recognises in an address without a scheme.
const KNOWN_HOSTS: [&str; 5] =
    ["github.com", "gitlab.com", "bitbucket.org", ".amazonaws.com", ".googleapis.com"];

/// What a Workspace needs to run a remote module.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct RemoteModule {
    pub address: String,
    /// The folder to run Terraform in.
    pub entrypoint: Option<String>,
}

impl ModuleSource {
    /// Moves a `//folder` out of the address. With it, go-getter would fetch that folder alone, and
    /// the module could not reach its neighbours.
    pub fn remote(&self) -> RemoteModule {
        let (path, query) = self.split_at(self.find('?').unwrap_or(self.len()));
        let host_start = path.find("://").map_or(0, |scheme_end| scheme_end + "://".len());
        let (address, folder) =
            path.split_at(path[host_start..].find("//").map_or(path.len(), |at| host_start + at));
        let entrypoint = Some(folder.trim_matches('/')).filter(|folder| !folder.is_empty());
        RemoteModule {
            address: format!("{address}{query}"),
            entrypoint: entrypoint.map(str::to_owned),
        }
    }

    /// Fails for an address that the provider cannot fetch.
    pub fn check_fetchable(&self) -> Result<(), Error> {
        let address = self.split_once("::").map_or(&**self, |(_getter, address)| address);
        let host = address.split('/').next().unwrap_or_default();
        let obstacle = match address.split_once("://") {
            Some(("ssh", _)) => "its image has no ssh",
            Some(("file", _)) => "its pod has no such folder",
            Some(_) => return Ok(()),
            None if host.contains('@') => "its image has no ssh",
            None if KNOWN_HOSTS.iter().any(|known| host.ends_with(known)) => return Ok(()),
            None if host.starts_with('.') => "its pod has no such folder",
            None => "it does not use Terraform's registry",
        };
        Err(Error::input(format!("provider-terraform cannot fetch {self}: {obstacle}")).hint(
            "name the module's Git repository, as in \
             `git::https://github.com/acme/modules.git//vpc?ref=v1.0.0`",
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(text: &str) -> ModuleSource {
        text.parse().unwrap()
    }

    #[test]
    fn a_folder_becomes_the_entrypoint() {
        for (typed, address, entrypoint) in [
            (
                "git::https://h.example/a.git//b/c?ref=v1",
                "git::https://h.example/a.git?ref=v1",
                Some("b/c"),
            ),
            ("github.com/acme/a//b/", "github.com/acme/a", Some("b")),
            ("https://h.example/a.zip?next=//b", "https://h.example/a.zip?next=//b", None),
            ("git::https://h.example/a.git//", "git::https://h.example/a.git", None),
        ] {
            let module = source(typed).remote();
            assert_eq!((&*module.address, module.entrypoint.as_deref()), (address, entrypoint));
        }
    }

    #[test]
    fn only_what_go_getter_can_fetch_passes() {
        for (typed, obstacle) in [
            ("git::https://h.example/a.git", None),
            ("github.com/acme/a", None),
            ("s3::https://s3.amazonaws.com/a/b.zip", None),
            ("modules.s3.amazonaws.com/b.zip", None),
            ("git@github.com:acme/a.git", Some("ssh")),
            ("git::ssh://git@h.example/a.git", Some("ssh")),
            ("terraform-aws-modules/vpc/aws", Some("registry")),
            ("app.terraform.io/acme/vpc/aws", Some("registry")),
            ("./modules/net", Some("folder")),
        ] {
            match (source(typed).check_fetchable(), obstacle) {
                (Ok(()), None) => {}
                (Err(error), Some(word)) if error.message.contains(word) => {}
                (outcome, _) => panic!("{typed}: {outcome:?}"),
            }
        }
    }
}
