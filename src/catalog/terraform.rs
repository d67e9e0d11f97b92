//! What a Terraform configuration or module declares: its backend, providers and resources.

use std::collections::BTreeSet;

use hcl_edit::structure::{self, Body};

/// HCP Terraform's `cloud` block counts as a backend of that name.
const BACKENDS: [&str; 2] = ["backend", "cloud"];

pub struct Configuration(Body);

/// Such as `backend "s3" { … }`.
pub struct Block {
    pub label: String,
    /// In the order written, those of inner blocks included.
    pub settings: Vec<Setting>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Setting {
    /// With the names of the blocks around it: `assume_role.role_arn`.
    pub name: String,
    /// A string's content, or any other expression as it is written.
    pub value: String,
    is_string: bool,
}

impl Configuration {
    pub fn parse(text: &str) -> Option<Self> {
        text.parse().ok().map(Self)
    }

    /// Where the state is kept.
    pub fn backend(&self) -> Option<Block> {
        let mut inner = self.0.get_blocks("terraform").flat_map(|block| block.body.blocks());
        inner.find(|block| BACKENDS.contains(&block.ident.as_str())).map(Block::read)
    }

    /// Each provider's blocks. All but its default one have an `alias`.
    pub fn providers(&self) -> impl Iterator<Item = Block> {
        self.0.get_blocks("provider").map(Block::read)
    }

    /// All that is neither the backend nor a provider, with settings such as `locals.region`.
    pub fn rest(&self) -> Block {
        let mut rest = self.0.clone();
        rest.remove_blocks("provider");
        for block in rest.get_blocks_mut("terraform") {
            BACKENDS.iter().for_each(|name| drop(block.body.remove_blocks(name)));
        }
        Block { label: String::new(), settings: settings_in(&rest, "") }
    }

    /// The type of each data source, such as `aws_region`.
    pub fn data_sources(&self) -> impl Iterator<Item = String> {
        self.0
            .get_blocks("data")
            .filter_map(|block| Some(block.labels.first()?.as_str().to_owned()))
    }

    /// The address of each resource and module, such as `aws_vpc.main` or `module.network`.
    pub fn addresses(&self) -> impl Iterator<Item = String> {
        self.0.blocks().filter_map(|block| match (block.ident.as_str(), &block.labels[..]) {
            ("resource", [kind, name]) => Some(format!("{}.{}", kind.as_str(), name.as_str())),
            ("module", [name]) => Some(format!("module.{}", name.as_str())),
            _ => None,
        })
    }
}

impl Block {
    fn read(block: &structure::Block) -> Self {
        let label = block.labels.first().map_or(block.ident.as_str(), |label| label.as_str());
        Self { label: label.to_owned(), settings: settings_in(&block.body, "") }
    }

    /// The last value of this name at any depth, if it is written out and not computed.
    pub fn text(&self, name: &str) -> Option<&str> {
        let setting = self.settings.iter().rfind(|it| it.name.rsplit('.').next() == Some(name))?;
        setting.is_string.then_some(&setting.value)
    }

    /// The names of the settings that only one of two blocks has, or that differ between them.
    pub fn differences<'b>(&'b self, other: &'b Self) -> Vec<&'b str> {
        let [own, others] = [self, other].map(|block| BTreeSet::from_iter(&block.settings));
        let mut names: Vec<&str> = own.symmetric_difference(&others).map(|it| &*it.name).collect();
        names.dedup();
        names
    }
}

fn settings_in(body: &Body, prefix: &str) -> Vec<Setting> {
    let own = body.attributes().map(|attribute| {
        let string = attribute.value.as_str();
        Setting {
            name: format!("{prefix}{}", attribute.key.as_str()),
            value: string.map_or_else(|| attribute.value.to_string().trim().into(), str::to_owned),
            is_string: string.is_some(),
        }
    });
    let inner = |block: &structure::Block| {
        let words =
            [block.ident.as_str()].into_iter().chain(block.labels.iter().map(|it| it.as_str()));
        let name = format!("{prefix}{}", words.collect::<Vec<_>>().join("."));
        let mut settings = settings_in(&block.body, &format!("{name}."));
        // A resource without settings is a resource all the same.
        let is_bare = settings.is_empty() && !block.labels.is_empty();
        settings.extend(is_bare.then(|| Setting { name, value: String::new(), is_string: false }));
        settings
    };
    own.chain(body.blocks().flat_map(inner)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn provider(body: &str) -> Block {
        let text = format!("# provider \"no\" {{\nprovider \"a\" {{\n{body}\n}}\n");
        Configuration::parse(&text).unwrap().providers().next().unwrap()
    }

    #[test]
    fn only_a_value_that_is_written_out_is_text() {
        let block = provider("x = \"}\" # why\ny = local.y\nrole {\nx = \"inner\"\n}");
        assert_eq!(block.label, "a");
        assert_eq!(["x", "y", "z"].map(|name| block.text(name)), [Some("inner"), None, None]);
    }

    #[test]
    fn layout_and_comments_are_no_difference() {
        let old = provider("x = \"1\"\ny = true\nrole {\narn = \"a\"\n}");
        let new = provider("y   = true # why\nx = \"1\"\nz = 3\nrole { arn = \"b\" }");
        assert_eq!(old.differences(&new), ["role.arn", "z"]);
    }
}
