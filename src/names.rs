//! Text that has been checked once, at the edge, and so cannot be wrong further in.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer};

use crate::error::Error;

/// Reads a value as text, and parses that. The error keeps its hint.
pub fn deserialize_text<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err = Error>,
{
    String::deserialize(deserializer)?.parse().map_err(crate::yaml::refusal)
}

/// Defines a string type that holds only text matching a pattern.
macro_rules! checked_text {
    ($name:ident, $what:literal, $pattern:expr, max $length:literal, $hint:literal) => {
        #[doc = concat!("Text that is ", $what, ".")]
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
        #[serde(transparent)]
        pub struct $name(String);

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                static PATTERN: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
                    regex_lite::Regex::new(&format!("^(?:{})$", $pattern)).expect("the pattern is valid")
                });
                if text.len() > $length {
                    let message = format!("{} is at most {} characters long", $what, $length);
                    Err(Error::input(message).hint("shorten it"))
                } else if PATTERN.is_match(text) {
                    Ok(Self(text.to_owned()))
                } else {
                    Err(Error::input(format!("{text:?} is not {}", $what)).hint($hint))
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserialize_text(deserializer)
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                let pattern = format!("^(?:{})$", $pattern);
                schemars::json_schema!({"type": "string", "pattern": pattern, "maxLength": $length})
            }
        }

        impl std::ops::Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl std::borrow::Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

const LABEL: &str = "[a-z0-9]([a-z0-9-]*[a-z0-9])?";
const PATH_PART: &str = r#"\.?[^./\\:*?"<>|`{},\x00-\x20][^/\\:*?"<>|`{},\x00-\x1f]*"#;

fn registry() -> String {
    format!(r"({LABEL}(\.{LABEL})+(:\d+)?|{LABEL}:\d+)(/[a-z0-9][a-z0-9._-]*)+")
}

checked_text!(Label, "a DNS label", LABEL, max 63,
    "use lower-case letters, digits and `-`, with a letter or digit at each end");
checked_text!(DnsName, "a DNS name", format!(r"{LABEL}(\.{LABEL})*"), max 253,
    "use lower-case letters, digits, `-` and `.`, with a letter or digit at each end");
checked_text!(PartName, "the name of a part", format!(r"{LABEL}(-\*)?"), max 200,
    "name it as a generated repository would, as in `crossplane` or `provider-aws-*`");
checked_text!(Branch, "a branch name", r"[\w#+@][\w#+@=-]*([./][\w#+@=-]+)*", max 200,
    "use letters, digits and `-_./`, as in `main` or `release/2.0`");
checked_text!(RelativePath, "a path inside the repository", format!("{PATH_PART}(/{PATH_PART})*"), max 400,
    "write it from the spec's folder, with `/` and without `.` or `..`, as in `charts/crossplane`");
checked_text!(VersionText, "a version", r"[\w^~<>=*][\w^~<>=*.+@:|, -]*", max 200,
    "write one such as `1.2.3`");
checked_text!(Registry, "a package host and organisation", registry(), max 200,
    "write it without a scheme, as in `xpkg.upbound.io/upbound`");
checked_text!(ProviderPackage, "a package without its version", format!("{}/{LABEL}", registry()), max 400,
    "write it as in `xpkg.crossplane.io/crossplane-contrib/provider-sql`");
checked_text!(ProviderReference, "a provider's name or package",
    format!(r"{LABEL}|{}/{LABEL}([:@]\w[\w.+@:-]*)?", registry()), max 400,
    "write `helm`, or a package as in `xpkg.crossplane.io/crossplane-contrib/provider-sql:v0.12.0`");
checked_text!(ParameterName, "a parameter's name", "[a-z][a-zA-Z0-9]*", max 63,
    "use letters and digits, as in `replicas` or `storageClass`");
checked_text!(HttpsUrl, "an https URL without credentials", r"https://[\w.-]+(:\d+)?(/[\w./~%+-]*)?", max 400,
    "write it as in `https://login.acme.example/realms/main`");
checked_text!(ChartRepo, "a chart repository without credentials",
    r"(https?|oci)://[\w.-]+(:\d+)?(/[\w./~%+-]*)?", max 400,
    "start it with `https://` or `oci://`, and give Argo CD any credentials in a repository Secret");
checked_text!(Identifier, "a plain name", r"\w[\w.-]*", max 253, "use letters, digits and `-_.`");
checked_text!(Word, "a single word", r"\w[\w./@:+=-]*", max 400, "use letters, digits and `-_./@:+=`");
checked_text!(LabelValue, "a label's value", r"([a-zA-Z0-9]([\w.-]*[a-zA-Z0-9])?)?", max 63,
    "use letters, digits and `-_.`, with a letter or digit at each end");
checked_text!(LabelKey, "a label's key", format!(r"({LABEL}(\.{LABEL})*/)?[a-zA-Z0-9]([\w.-]*[a-zA-Z0-9])?"),
    max 253, "write it as in `tier` or `acme.example/tier`");
checked_text!(Group, "a group's name", r#"[^\x00-\x20,"][^\x00-\x1f,"]*"#, max 256,
    "Argo CD's policies cannot hold commas or quotes: use the group's ID instead");
checked_text!(ClusterKind, "a kind with its API group", format!(r"([A-Z][a-zA-Z0-9]*|\*)(\.{LABEL})*"), max 317,
    "write it as in `ClusterRole.rbac.authorization.k8s.io`, `*.storage.k8s.io` or `PersistentVolume`");
checked_text!(Email, "an email address", r"[\w.+-]+@[\w-]+(\.[\w-]+)+", max 254,
    "write it as in `platform@acme.example`");
checked_text!(HostKey, "a line of known_hosts", r"[\w\[|][\w\[\]|.,:*/+=-]* [\w@.-]+ [\w/+]+=*( [ -~]*)?", max 4000,
    "copy a line that `ssh-keyscan HOST` prints");
checked_text!(AwsRegion, "an AWS region", r"[a-z]{2,4}(-[a-z]+)+-\d+", max 40, "write it as in `eu-central-1`");
checked_text!(AzureLocation, "an Azure location", "[a-zA-Z][a-zA-Z0-9]*( [a-zA-Z0-9]+)*", max 40,
    "write it as in `westeurope`");
checked_text!(GcpRegion, "a GCP region", r"[a-z]+-[a-z]+\d+", max 40, "write it as in `europe-west1`");
checked_text!(RoleArn, "an IAM role's ARN", r"arn:aws(-[a-z]+)*:iam::\d{12}:role/[\w+=,.@/-]+", max 2048,
    "write it as in `arn:aws:iam::123456789012:role/crossplane`, with an account ID of 12 digits");
checked_text!(Uuid, "a UUID", "[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}", max 100,
    "write it as in `00000000-0000-0000-0000-000000000000`");
checked_text!(GcpProject, "a GCP project ID", "([a-z0-9.-]+:)?[a-z][a-z0-9-]{4,28}[a-z0-9]", max 100,
    "use the ID, not the name or number: 6 to 30 lower-case letters, digits and `-`");
checked_text!(GcpServiceAccount, "a GCP service account", r"[a-z0-9-]+@[a-z0-9.-]+\.gserviceaccount\.com", max 254,
    "write it as in `crossplane@acme-prod.iam.gserviceaccount.com`");
checked_text!(ModuleSource, "a Terraform module's address without credentials",
    r"(\w+::)?(\w+://)?([\w.-]{1,19}@)?[\w.-]+(:\d+)?[:/][\w./~%+?&=-]+", max 1000,
    "write it as in `git::https://github.com/acme/modules.git//vpc?ref=v1.0.0`");

impl Label {
    /// A label that this program spells itself.
    pub fn fixed(text: &'static str) -> Self {
        Self(text.to_owned())
    }
}

impl ClusterKind {
    /// The API group, empty for Kubernetes' core group, and the kind.
    pub fn group_and_kind(&self) -> (&str, &str) {
        self.split_once('.').map_or(("", self), |(kind, group)| (group, kind))
    }
}

impl Default for Branch {
    fn default() -> Self {
        Self("main".to_owned())
    }
}

/// The pieces of `REGISTRY/NAME:VERSION`, of which only the name has to be there.
pub struct PackageReference<'a> {
    pub registry: Option<&'a str>,
    pub name: &'a str,
    /// A tag, a digest or both.
    pub version: Option<&'a str>,
}

impl<'a> PackageReference<'a> {
    pub fn split(text: &'a str) -> Self {
        let (registry, rest) = text.rsplit_once('/').unzip();
        let rest = rest.unwrap_or(text);
        let (name, version) = rest.split_once([':', '@']).unzip();
        Self { registry, name: name.unwrap_or(rest), version }
    }

    /// What the spec and the catalog call a provider: `helm` for `provider-helm`.
    pub fn provider(&self) -> &'a str {
        self.name.strip_prefix("provider-").unwrap_or(self.name)
    }
}
