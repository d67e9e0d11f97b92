//! The user's `kubectl`, and the cluster that it leads to.

use serde_json::Value;

use crate::catalog::Version;
use crate::error::{Error, Result};
use crate::process::{Call, complaints};
use crate::text;

#[derive(Clone)]
pub struct Kubectl {
    pub kubeconfig: Option<String>,
    pub context: Option<String>,
}

pub struct KubeContext {
    pub context: String,
    pub server: String,
}

impl Kubectl {
    pub fn call<'a>(&self, args: impl IntoIterator<Item = &'a str>) -> Call {
        let flags = [("kubeconfig", &self.kubeconfig), ("context", &self.context)];
        let given =
            flags.iter().filter_map(|(name, it)| Some(format!("--{name}={}", it.as_ref()?)));
        Call::new("kubectl").args(given).args(args)
    }

    /// Like [`Kubectl::call`], for a question that a server should answer soon.
    pub(super) fn query<'a>(&self, args: impl IntoIterator<Item = &'a str>) -> Call {
        self.call(args).args(["--request-timeout=30s"])
    }

    /// The objects that `kubectl get` finds.
    pub(super) fn get<'a>(&self, args: impl IntoIterator<Item = &'a str>) -> Result<Vec<Value>> {
        let flags = ["--ignore-not-found", "--output=json"];
        let mut found = json(&self.query(["get"].into_iter().chain(args).chain(flags)).run()?)?;
        Ok(match found.get_mut("items").map(Value::take) {
            Some(Value::Array(items)) => items,
            None if found.is_object() => vec![found],
            _ => Vec::new(),
        })
    }

    /// Finds the context and keeps it, so that `use-context` in another terminal cannot
    /// send the later steps to another cluster.
    pub(super) fn fix_context(&mut self) -> Result<KubeContext> {
        let output = self.call(["config", "view", "--minify", "--output=json"]).output("")?;
        if !output.status.success() {
            return Err(self.no_context(complaints(&output.stderr)));
        }
        let config = json(&String::from_utf8_lossy(&output.stdout))?;
        let context = text_at(&config, "/contexts/0/name").to_owned();
        let server = text_at(&config, "/clusters/0/cluster/server");
        if server.is_empty() {
            return Err(Error::input(format!("the context `{context}` names no server"))
                .hint("repair it with `kubectl config set-cluster`, or pass another --context"));
        }
        self.context = Some(context.clone());
        Ok(KubeContext { context, server: crate::credential::mask(server).into_owned() })
    }

    fn no_context(&self, said: Vec<String>) -> Error {
        let any = Self { context: None, ..self.clone() };
        let Ok(names) = any.call(["config", "get-contexts", "--output=name"]).run() else {
            return Error::input("kubectl cannot read the kubeconfig")
                .details(said)
                .hint("name a valid one with --kubeconfig FILE");
        };
        match &self.context {
            _ if names.trim().is_empty() => Error::input("the kubeconfig has no context")
                .hint("create a cluster, or name its kubeconfig with --kubeconfig FILE"),
            Some(name) if names.lines().any(|known| known == name) => {
                Error::input(format!("the context `{name}` cannot be used"))
                    .details(said)
                    .hint("repair it in the kubeconfig, or pass another --context")
            }
            Some(name) => Error::input(format!("the kubeconfig has no context `{name}`"))
                .at_flag("--context")
                .hint(text::suggest(name, names.lines())),
            None => Error::input("the kubeconfig has no usable current context")
                .details(said)
                .hint(format!("pass --context, and {}", text::suggest("", names.lines()))),
        }
    }

    pub(super) fn server_version(&self, target: &KubeContext) -> Result<Version> {
        let answer = self.query(["version", "--output=json"]).run().map_err(|error| {
            Error::environment(format!("cannot reach the cluster at {}", target.server))
                .details(error.details)
                .hint("see that it runs and that you are authenticated, or pass another --context")
        })?;
        Ok(Version::new(text_at(&json(&answer)?, "/serverVersion/gitVersion")))
    }

    pub(super) fn require_administrator(&self) -> Result<()> {
        let question = ["auth", "can-i", "create", "customresourcedefinitions", "--all-namespaces"];
        let output = self.query(question).output("")?;
        if output.status.success() {
            return Ok(());
        }
        Err(Error::environment("this context may not create CRDs, which Argo CD needs")
            .details(complaints(&output.stderr))
            .hint("authenticate as an administrator of the cluster"))
    }
}

fn json(printed: &str) -> Result<Value> {
    if printed.trim().is_empty() {
        return Ok(Value::Null);
    }
    serde_json::from_str(printed).map_err(|cause| {
        Error::environment(format!("kubectl's answer is not JSON: {cause}"))
            .hint("see that no wrapper around kubectl prints to standard output")
    })
}

/// The text at a JSON pointer; empty where there is none.
pub(super) fn text_at<'v>(value: &'v Value, pointer: &str) -> &'v str {
    value.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

pub(super) fn items_at<'v>(value: &'v Value, pointer: &str) -> &'v [Value] {
    value.pointer(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

pub(super) fn name_of(object: &Value) -> &str {
    text_at(object, "/metadata/name")
}
