//! Address ranges for new networks. Two that overlap can never be peered, and a range is for good.

use std::net::Ipv4Addr;
use std::ops::RangeInclusive;

use ipnet::Ipv4Net;

use crate::error::{Error, Result};
use crate::inventory::Files;
use crate::repo::blob_id;
use crate::yaml::Node;

/// The N of each 10.N.0.0/16 to choose from. Left out are the defaults of AKS's Services (0), k3s
/// (42 and 43), kubeadm's and EKS's Services (96 to 111), and GCP's default network (128 and up).
const CANDIDATES: [RangeInclusive<u8>; 3] = [1..=41, 44..=95, 112..=127];

/// The ranges that the repository's resources name, each with its file.
pub struct AddressRanges(Vec<(Ipv4Net, String)>);

impl AddressRanges {
    pub fn among(files: &Files, left_out: &str) -> Self {
        let others = files.iter().filter(|file| file.path != left_out);
        let ranges = others.flat_map(|file| {
            let specs = file.roots().filter_map(|root| root.yaml.get("spec"));
            specs.flat_map(ranges_in).map(|range| (range, file.path.clone()))
        });
        // Anything wider is a route or a firewall's rule, such as 10.0.0.0/8, and no network.
        Self(ranges.filter(|(range, _)| range.prefix_len() > 8).collect())
    }

    pub fn overlap(&self, range: Ipv4Net) -> Option<&(Ipv4Net, String)> {
        self.0.iter().find(|(other, _)| other.contains(&range) || range.contains(other))
    }

    /// A free /16. The search starts from `name`, so that two branches seldom choose the same one.
    pub fn free(&self, name: &str) -> Result<Ipv4Net> {
        let mut candidates: Vec<u8> = CANDIDATES.into_iter().flatten().collect();
        let start = usize::from(blob_id(name.as_bytes()).as_bytes()[0]) % candidates.len();
        candidates.rotate_left(start);
        let mut ranges =
            candidates.into_iter().map(|it| Ipv4Net::new_assert(Ipv4Addr::new(10, it, 0, 0), 16));
        ranges.find(|&range| self.overlap(range).is_none()).ok_or_else(|| {
            Error::input("the repository's networks leave no usual /16 free")
                .hint("choose a range with --cidr")
        })
    }
}

fn ranges_in(node: &Node) -> Vec<Ipv4Net> {
    let children = node.entries().iter().map(|entry| &entry.value).chain(node.items());
    let own = node.text().and_then(|text| text.parse().ok());
    own.into_iter().chain(children.flat_map(ranges_in)).collect()
}
