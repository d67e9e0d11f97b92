//! Semantic versions, as leniently as sprig reads them.

use std::sync::LazyLock;

use regex_lite::Regex;
use semver::{BuildMetadata, Prerelease, Version};

use crate::expand::template::{Call, Dict, Result, Value};

pub fn apply(name: &str, call: &Call) -> Result<Value> {
    let text = call.text(call.len() - 1)?;
    let version = Partial::parse(text).filter(|it| !it.has_wildcard).map(|it| it.least);
    let version =
        version.ok_or_else(|| call.fail(format!("is given `{text}`, which is no version")))?;
    if name == "semverCompare" {
        return satisfies(&version, call.text(0)?).map(Value::from).ok_or_else(|| call.lacking());
    }
    let parts = [
        ("Major", Value::Int(version.major as i64)),
        ("Minor", Value::Int(version.minor as i64)),
        ("Patch", Value::Int(version.patch as i64)),
        ("Prerelease", version.pre.as_str().into()),
        ("Metadata", version.build.as_str().into()),
        ("Original", text.into()),
        ("String", version.to_string().into()),
    ];
    Ok(Dict::from_iter(parts).into())
}

/// A version such as `v1.2` or `1.x`.
struct Partial {
    least: Version,
    /// How many of its three numbers are given.
    given: usize,
    has_wildcard: bool,
}

impl Partial {
    fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix('v').unwrap_or(text);
        let (text, build) = text.split_once('+').unwrap_or((text, ""));
        let (text, pre) = text.split_once('-').unwrap_or((text, ""));
        let digits = text.split('.').take_while(|part| !["x", "X", "*"].contains(part));
        let numbers: Vec<u64> = digits.map(|part| part.parse().ok()).collect::<Option<_>>()?;
        let number = |index| numbers.get(index).copied().unwrap_or(0);
        let least = Version {
            pre: Prerelease::new(pre).ok()?,
            build: BuildMetadata::new(build).ok()?,
            ..Version::new(number(0), number(1), number(2))
        };
        let has_wildcard = numbers.len() < text.split('.').count();
        (numbers.len() <= 3).then_some(Self { least, given: numbers.len(), has_wildcard })
    }

    fn admits(&self, operator: &str, version: &Version) -> Option<bool> {
        let numbers = |version: &Version| [version.major, version.minor, version.patch];
        let shares = |count: usize| numbers(version)[..count] == numbers(&self.least)[..count];
        let order = version.cmp_precedence(&self.least);
        let is_within = if self.given == 3 { order.is_eq() } else { shares(self.given) };
        let zeros = numbers(&self.least).iter().take_while(|number| **number == 0).count();
        let holds = match operator {
            "" | "=" => is_within,
            "!=" => return Some(!is_within),
            ">" => order.is_gt() && !is_within,
            "<" => order.is_lt(),
            ">=" | "=>" => order.is_ge(),
            "<=" | "=<" => order.is_le() || is_within,
            "~" | "~>" => order.is_ge() && shares(self.given.min(2)),
            "^" => order.is_ge() && shares(self.given.min(zeros + 1)),
            _ => return None,
        };
        // Only a constraint with a prerelease admits one.
        Some(holds && (version.pre.is_empty() || !self.least.pre.is_empty()))
    }
}

fn satisfies(version: &Version, constraints: &str) -> Option<bool> {
    static RANGE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(\S+)\s+-\s+(\S+)").unwrap());
    static TERM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([<>=!~^]*)\s*([^\s,<>=!~^]+)").unwrap());
    let mut is_satisfied = false;
    for alternative in RANGE.replace_all(constraints, ">=$1 <=$2").split("||") {
        let terms = TERM.captures_iter(alternative);
        let verdicts = terms.map(|term| Partial::parse(&term[2])?.admits(&term[1], version));
        is_satisfied |= verdicts.collect::<Option<Vec<_>>>()?.into_iter().reduce(|a, b| a && b)?;
    }
    Some(is_satisfied)
}
