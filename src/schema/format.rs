//! The forms of text that Kubernetes' own validation asks for.

use serde::{Deserialize, Serialize};

use super::cron;
use crate::quantity::quantity;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    DnsLabel,
    DnsSubdomain,
    /// A subdomain that may start with `*.`.
    Host,
    /// The name of a role, and of a few other kinds.
    PathSegment,
    LabelKey,
    LabelValue,
    /// Like a label's, but its prefix may have capitals.
    AnnotationKey,
    /// Of a ConfigMap or a Secret.
    DataKey,
    PortName,
    Quantity,
    Cron,
    Cidr,
    #[serde(rename = "byte")]
    Base64,
}

const MAX_LABEL: usize = 63;
const MAX_SUBDOMAIN: usize = 253;
const MAX_PORT_NAME: usize = 15;

impl Format {
    /// What to do about text that is not of this form.
    pub fn objection(self, text: &str) -> Option<String> {
        let unless = |is_right: bool, advice: &str| (!is_right).then(|| advice.to_owned());
        let within = |most: usize| {
            (text.len() > most)
                .then(|| format!("shorten it from {} to {most} characters", text.len()))
        };
        match self {
            Self::DnsLabel => within(MAX_LABEL).or_else(|| {
                unless(is_dns_label(text), "use lower-case letters, digits, and `-` between them")
            }),
            Self::DnsSubdomain => within(MAX_SUBDOMAIN).or_else(|| {
                let advice = "use lower-case letters, digits, and `-` or `.` between them";
                unless(text.split('.').all(is_dns_label), advice)
            }),
            Self::Host => Self::DnsSubdomain.objection(text.strip_prefix("*.").unwrap_or(text)),
            Self::PathSegment => unless(!text.contains(['/', '%']), "leave out `/` and `%`"),
            Self::LabelKey => match text.split_once('/') {
                Some((prefix, name)) => Self::DnsSubdomain
                    .objection(prefix)
                    .or_else(|| Self::LabelValue.objection(name)),
                None => Self::LabelValue.objection(text),
            },
            Self::LabelValue => within(MAX_LABEL).or_else(|| {
                let advice = "use letters, digits, and `-`, `_` or `.` between them";
                unless(is_word(text, u8::is_ascii_alphanumeric, b"-_."), advice)
            }),
            Self::AnnotationKey => Self::LabelKey.objection(&text.to_ascii_lowercase()),
            Self::DataKey => within(MAX_SUBDOMAIN).or_else(|| {
                let is_allowed = |c: u8| c.is_ascii_alphanumeric() || b"-_.".contains(&c);
                unless(text.bytes().all(is_allowed), "use letters, digits, `-`, `_` and `.`")
            }),
            Self::PortName => within(MAX_PORT_NAME).or_else(|| {
                if text.bytes().all(|c| c.is_ascii_digit()) {
                    return Some("in quotes it is a port's name, which needs a letter".to_owned());
                }
                let advice = "use lower-case letters, digits, and single `-` between them";
                unless(is_dns_label(text) && !text.contains("--"), advice)
            }),
            Self::Quantity => unless(
                quantity(text.trim()).is_some(),
                "write a number, with a suffix such as m, k, M, G, Ki, Mi or Gi if it needs one",
            ),
            Self::Cron => cron::objection(text),
            Self::Cidr => unless(
                text.parse::<ipnet::IpNet>().is_ok(),
                "write a range such as 10.0.0.0/16; one address ends in /32",
            ),
            Self::Base64 => unless(is_base64(text), "encode it in base64"),
        }
    }
}

/// Whether it starts and ends with an `outer` character, and has only those and `inner` ones.
fn is_word(text: &str, outer: impl Fn(&u8) -> bool, inner: &[u8]) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(&outer)
        && bytes.last().is_some_and(&outer)
        && bytes.iter().all(|c| outer(c) || inner.contains(c))
}

fn is_dns_label(text: &str) -> bool {
    is_word(text, |c| c.is_ascii_lowercase() || c.is_ascii_digit(), b"-")
}

/// As Go reads it: padded, with line breaks anywhere, and whatever the last spare bits are.
fn is_base64(text: &str) -> bool {
    let joined = text.replace(['\r', '\n'], "");
    let digits = joined.trim_end_matches('=');
    joined.len().is_multiple_of(4)
        && joined.len() - digits.len() <= 2
        && digits.bytes().all(|c| c.is_ascii_alphanumeric() || b"+/".contains(&c))
}
