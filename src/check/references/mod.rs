//! How the kinds of the AWS, Azure and GCP providers refer to each other, which no CRD says.
//!
//! `derive.py` makes `table.tsv`. A line has a kind, `name` if its external name is the object's
//! unless one is set, and its references. In `vpcConfig.subnetIds/subnetId!Subnet.ec2`:
//!
//! - `vpcConfig.subnetIds` is the field of `forProvider` that gets the value.
//! - `subnetId` starts the names of its `Ref` and `Selector`, where the field's own name does not.
//! - `!` says that the cloud needs it, and `=` that it is optional.
//! - `Subnet.ec2` is the kind that it refers to, with its service if that is another.

mod site;

use std::collections::HashMap;
use std::sync::LazyLock;

pub use site::{Site, is_optional, may_have_labels};

use crate::inventory::Object;

static TABLE: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    include_str!("table.tsv").lines().filter_map(|line| line.split_once('\t')).collect()
});

/// What the table has on a kind.
pub struct KindFacts {
    pub is_named_by_object: bool,
    pub references: Vec<Reference>,
}

pub struct Reference {
    /// The dotted path from `forProvider` to the map that has the field. Lists are left out.
    pub parent: &'static str,
    pub field: &'static str,
    pub stem: &'static str,
    pub is_required: bool,
    pub target_kind: &'static str,
    pub target_group: String,
}

impl KindFacts {
    /// `None` for a kind of another provider.
    pub fn of(object: &Object) -> Option<Self> {
        let group = object.provider_group()?;
        let own = object.group.strip_suffix(".upbound.io")?.trim_end_matches(".m");
        group.cloud().filter(|cloud| cloud.is_family())?;
        let row = TABLE.get(&*format!("{}.{own}", object.kind)).copied().unwrap_or_default();
        let (naming, references) = row.split_once('\t').unwrap_or((row, ""));
        let read = |entry: &'static str| {
            let (path, target) = entry.split_once(['=', '!'])?;
            let (path, stem) = path.split_once('/').map_or((path, None), |(a, b)| (a, Some(b)));
            let (parent, field) = path.rsplit_once('.').unwrap_or(("", path));
            let (target_kind, target_group) = match target.split_once('.') {
                None => (target, object.group.to_owned()),
                Some((kind, service)) if service == group.provider => {
                    (kind, group.config_group.to_owned())
                }
                Some((kind, service)) => (kind, format!("{service}.{}", group.config_group)),
            };
            let (stem, is_required) = (stem.unwrap_or(field), entry.contains('!'));
            Some(Reference { parent, field, stem, is_required, target_kind, target_group })
        };
        Some(Self {
            is_named_by_object: naming == "name",
            references: references.split(' ').filter_map(read).collect(),
        })
    }
}

impl Reference {
    /// The field itself, and those that fill it in.
    pub fn keys(&self) -> [String; 4] {
        let stem = self.stem;
        [
            self.field.to_owned(),
            format!("{stem}Ref"),
            format!("{stem}Refs"),
            format!("{stem}Selector"),
        ]
    }
}
