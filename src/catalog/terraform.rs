//! As much of Terraform's language as it takes to find a backend or a provider in a ProviderConfig.

use std::sync::LazyLock;

use regex_lite::Regex;

/// Such as `backend "s3" { … }`.
pub struct Block<'a> {
    pub label: &'a str,
    body: &'a str,
}

/// The blocks that start with `keyword` and one label.
pub fn blocks<'a>(configuration: &'a str, keyword: &str) -> impl Iterator<Item = Block<'a>> {
    static HEAD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(\w+)\s+"([^"]+)"\s*\{"#).expect("the pattern is valid"));
    HEAD.captures_iter(configuration).filter(move |head| &head[1] == keyword).filter_map(|head| {
        let rest = &configuration[head.get(0)?.end()..];
        let mut depth = 1_usize;
        let end = rest.find(|c| {
            depth = depth + usize::from(c == '{') - usize::from(c == '}');
            depth == 0
        })?;
        Some(Block { label: head.get(2)?.as_str(), body: &rest[..end] })
    })
}

impl<'a> Block<'a> {
    fn assignments(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let pairs = self.body.lines().filter_map(|line| line.split_once('='));
        pairs.map(|(name, value)| (name.trim(), value.trim()))
    }

    /// Each name and value, those of inner blocks included.
    pub fn settings(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.assignments().map(|(name, value)| (name, value.trim_matches('"')))
    }

    /// The last value of this name, if it is written out and not computed.
    pub fn text(&self, name: &str) -> Option<&'a str> {
        let (_, value) = self.assignments().filter(|(found, _)| *found == name).last()?;
        value.strip_prefix('"')?.strip_suffix('"')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_ends_at_its_own_brace() {
        let configuration = "provider  \"a\" {\n features {}\n x = \"1\"\n y = local.y\n}\n\
                             z = \"2\"\nprovider \"unclosed\" {";
        let found: Vec<_> = blocks(configuration, "provider")
            .map(|block| (block.label, ["x", "y", "z"].map(|name| block.text(name))))
            .collect();
        assert_eq!(found, [("a", [Some("1"), None, None])]);
    }
}
