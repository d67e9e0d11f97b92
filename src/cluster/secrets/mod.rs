//! The Secrets that bootstrap creates: where each comes from, and how it is kept out of sight.

mod aws;
mod azure;
mod fields;
mod formats;
mod variables;

use std::path::Path;
use std::sync::LazyLock;

use indexmap::IndexMap;
use regex_lite::Regex;
use serde_json::json;

use super::Kubectl;
use crate::error::{Error, Result};
use crate::names::DnsName;
use crate::platform::credentials::{Credential, Format, REPO_SECRET, STORE_SECRET};
use crate::url::as_argocd_compares;
use crate::{process, text};
use fields::SecretData;
use variables::Offer;

pub(super) const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// Kubernetes' limit on a Secret.
const MAX_BYTES: usize = 1 << 20;

/// A Secret that has to be in the cluster. It has no `Debug`, so that it cannot be logged.
pub struct NeededSecret {
    pub credential: Credential,
    /// Where its content is from, for people.
    pub source: Option<String>,
    /// `None` despite a `source` if that was at fault.
    content: Option<SecretData>,
    pub is_in_cluster: bool,
    pub(super) has_copy_in_annotation: bool,
}

/// The spec's Secrets, but for those that External Secrets fetches.
pub fn needs(all: &[Credential]) -> Vec<NeededSecret> {
    let created = all.iter().filter(|it| it.store_key.is_none()).cloned();
    let need = |credential| NeededSecret {
        credential,
        source: None,
        content: None,
        is_in_cluster: false,
        has_copy_in_annotation: false,
    };
    created.map(need).collect()
}

/// Takes one `NAME=FILE`. An error never repeats it, since people paste the secret itself there.
pub fn supply(needs: &mut [NeededSecret], all: &[Credential], argument: &str) -> Result<()> {
    let named = argument.split_once('=').filter(|(name, _)| name.parse::<DnsName>().is_ok());
    let Some((name, file)) = named else {
        let hint = format!("for NAME, {}", text::suggest("", names(needs)));
        return Err(Error::input("this is not NAME=FILE").hint(hint));
    };
    let Some(need) = needs.iter_mut().find(|need| need.credential.name == name) else {
        let stored = all.iter().find(|it| it.name == name);
        return Err(match stored.and_then(|it| it.store_key.as_ref()) {
            Some(key) => Error::input(format!("External Secrets creates `{name}`"))
                .hint(format!("put it into the secret store, as {key}")),
            None => Error::input(format!("this platform has no Secret `{name}`"))
                .hint(text::suggest(name, names(needs))),
        });
    };
    if need.source.is_some() {
        return Err(Error::input(format!("`{name}` is given twice")).hint("leave one out"));
    }
    need.take_file(file)
}

fn names(needs: &[NeededSecret]) -> impl Iterator<Item = &str> {
    needs.iter().map(|need| need.credential.name.as_str())
}

impl NeededSecret {
    pub fn is_supplied(&self) -> bool {
        self.content.is_some()
    }

    /// Whether nothing has been offered for it, not even something wrong.
    pub fn is_open(&self) -> bool {
        self.source.is_none() && !self.is_in_cluster
    }

    /// A cloud's usual variables are for the default account alone: in an environment's own
    /// Secret they would let production's resources land in whatever account the shell is in.
    fn is_default_account(&self) -> bool {
        self.credential.environment.is_none() && self.credential.name != STORE_SECRET
    }

    fn take_file(&mut self, file: &str) -> Result<()> {
        self.source = Some(String::new());
        let source = if file == "-" { "standard input" } else { file };
        let name = &self.credential.name;
        let bytes = process::read_input(Path::new(file), MAX_BYTES).map_err(|cause| {
            Error::input(format!("cannot read the file for `{name}`: {cause}"))
                .hint("give the path of a file, or - for standard input; never the secret itself")
        })?;
        if bytes.len() > MAX_BYTES {
            return Err(Error::input(format!("{source} is too large for the Secret `{name}`"))
                .hint("name the file that contains the credential alone"));
        }
        self.take(source, &text::decode(source, &bytes)?)
    }

    /// Checks `text`, and brings it into the form that its reader expects.
    pub fn take(&mut self, source: &str, text: &str) -> Result<()> {
        self.source = Some(source.to_owned());
        let Credential { name, format, fields, .. } = &self.credential;
        if *format == Format::GithubAppKey && !fields.contains_key("githubAppID") {
            let message = format!("`{name}` needs the GitHub App's IDs beside its key");
            let hint = "set repo.appId and repo.installationId in the spec";
            return Err(Error::input(message).hint(hint));
        }
        let content = formats::read(&self.credential, text, self.is_default_account());
        self.content = Some(content.map_err(|error| Error {
            message: format!("`{name}` from {source} {}", error.message),
            ..error
        })?);
        Ok(())
    }

    /// Falls back on the cloud's usual variables. They never replace a Secret that is there.
    pub fn take_variables(&mut self) -> Result<()> {
        if !self.is_open() || !self.is_default_account() {
            return Ok(());
        }
        let Some((variable, offer)) = variables::offer(self.credential.format) else {
            return Ok(());
        };
        let source = format!("${variable}");
        match offer {
            Offer::Text(text) => self.take(&source, &text),
            Offer::File(file) => self.take_file(&file).map_err(|error| error.at_flag(source)),
        }
    }

    pub fn warning(&self) -> Option<String> {
        let name = &self.credential.name;
        self.content.as_ref()?.expires.then(|| {
            format!("`{name}` contains a session token, and stops working when that expires")
        })
    }

    pub fn missing(&self) -> Error {
        let Credential { name, purpose, file, format, .. } = &self.credential;
        let variables = variables::usual(*format).filter(|_| self.is_default_account());
        let or_set = variables.map(|names| format!(", or set {names}")).unwrap_or_default();
        Error::input(format!("the Secret `{name}` is missing: {purpose}"))
            .hint(format!("pass --secret {name}={file}{or_set}"))
    }

    pub(super) fn look_up(&mut self, kubectl: &Kubectl) -> Result<()> {
        let Credential { secret: name, namespace, key, format, .. } = &self.credential;
        let found =
            kubectl.get(["secrets", name, "--namespace", namespace])?.pop().unwrap_or_default();
        self.has_copy_in_annotation = found["metadata"]["annotations"].get(LAST_APPLIED).is_some();
        let has = |key: &str| found["data"][key].as_str().is_some_and(|value| !value.is_empty());
        self.is_in_cluster = match (key, format) {
            (Some(key), _) if name == REPO_SECRET => self.opens_repository(kubectl, key)?,
            (Some(key), _) => has(key),
            (None, Format::AwsEnv) => aws::KEYS.into_iter().all(has),
            (None, _) => azure::KEYS.into_iter().all(has),
        };
        Ok(())
    }

    /// Argo CD goes by a Secret's label and URL, whatever its name.
    fn opens_repository(&self, kubectl: &Kubectl, key: &str) -> Result<bool> {
        const LABEL: &str = "argocd.argoproj.io/secret-type";
        let template = concat!(
            "{{range .items}}{{if and .data .data.url .data.KEY}}",
            r#"{{index .metadata.labels "LABEL"}} {{base64decode .data.url}}{{"\n"}}"#,
            "{{end}}{{end}}",
        );
        let template = template.replace("KEY", key).replace("LABEL", LABEL);
        let output = format!("--output=go-template={template}");
        let selector = format!("--selector={LABEL}");
        let get = ["get", "secrets", "--namespace", &self.credential.namespace, &selector, &output];
        let wanted =
            as_argocd_compares(self.credential.fields.get("url").map_or("", String::as_str));
        Ok(kubectl.query(get).run()?.lines().any(|line| match line.split_once(' ') {
            Some(("repository", url)) => wanted == as_argocd_compares(url),
            Some(("repo-creds", prefix)) => wanted.starts_with(&as_argocd_compares(prefix)),
            _ => false,
        }))
    }

    pub(super) fn manifest(&self) -> String {
        let Credential { secret: name, namespace, fields, labels, .. } = &self.credential;
        let fields = fields.iter().map(|(key, value)| (*key, value));
        let content = self.content.iter().flat_map(|it| &it.data);
        let secret = content.map(|(key, value)| (&**key, value));
        json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {"name": name, "namespace": namespace, "labels": labels},
            "stringData": fields.chain(secret).collect::<IndexMap<_, _>>(),
        })
        .to_string()
    }
}

/// Masks the secrets in what a server said, as they are or as a Secret's `data` spells them.
pub fn conceal(needs: &[NeededSecret], said: &str) -> String {
    static ENCODED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"("data":\s*\{)[^}]*|(\bdata:map\[)[^\]]*"#).expect("the pattern is valid")
    });
    let values = needs.iter().flat_map(|need| &need.content).flat_map(|content| &content.sensitive);
    // A few letters would be found in words that have nothing to do with them.
    let words = values.flat_map(|value| value.split_whitespace()).filter(|word| word.len() >= 6);
    let said = ENCODED.replace_all(said, "$1$2***").into_owned();
    words.fold(said, |said, word| said.replace(word, "***"))
}
