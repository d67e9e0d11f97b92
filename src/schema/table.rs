//! A project's file in `tables/`: a line of JSON that lists its bundles, then each of them in LZMA.
//!
//! The first bundle is the dictionary of the others, which spares each what all have in common.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::sync::OnceLock;

use itertools::Itertools;
use lzma_rust2::{LzmaOptions, LzmaReader, LzmaWriter};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::bundle::{self, Bundle};
use super::kind::Kind;
use crate::catalog::Version;

const INTACT: &str = "the table is as `derive-schemas` wrote it";
const DICTIONARY_BYTES: u32 = 1 << 19;

#[derive(Default, Deserialize, Serialize)]
struct Header {
    /// Oldest first.
    releases: Vec<Version>,
    /// The length of each, by name.
    bundles: BTreeMap<String, usize>,
}

#[derive(Default)]
pub struct Table {
    pub releases: Vec<Version>,
    bundles: BTreeMap<String, Packed>,
    primer: OnceLock<String>,
}

struct Packed {
    bytes: &'static [u8],
    unpacked: OnceLock<Bundle>,
}

impl Table {
    pub fn read(file: &'static [u8]) -> Self {
        let (header, mut rest) =
            file.split_at(file.iter().position(|c| *c == b'\n').expect(INTACT) + 1);
        let Header { releases, bundles } = serde_json::from_slice(header).expect(INTACT);
        let bundles = bundles.into_iter().map(|(name, length)| {
            let bytes = rest.split_off(..length).expect(INTACT);
            (name, Packed { bytes, unpacked: OnceLock::new() })
        });
        Self { releases, bundles: bundles.collect(), primer: OnceLock::new() }
    }

    pub fn has(&self, group: &str) -> bool {
        self.bundles.contains_key(&bundle::name_for(group))
    }

    pub fn bundle_names(&self) -> impl Iterator<Item = &str> {
        self.bundles.keys().map(String::as_str)
    }

    pub fn bundle(&self, group: &str) -> Option<&Bundle> {
        let packed = self.bundles.get(&bundle::name_for(group))?;
        let first = self.bundles.values().next()?;
        Some(packed.unpacked.get_or_init(|| {
            let primer = self.primer.get_or_init(|| unpack(first.bytes, None).expect(INTACT));
            match std::ptr::eq(packed, first) {
                true => Bundle::read(primer),
                false => Bundle::read(&unpack(packed.bytes, Some(primer)).expect(INTACT)),
            }
        }))
    }
}

/// What one release of a project serves.
pub struct Source {
    pub release: Version,
    pub kinds: Vec<Kind>,
}

/// The file for a project's releases. The same sources give the same bytes, in whatever order.
pub fn derive_table(mut sources: Vec<Source>) -> io::Result<Vec<u8>> {
    sources.sort_by_key(|source| source.release.exact());
    let numbered = sources.iter().enumerate();
    let all =
        numbered.flat_map(|(release, source)| source.kinds.iter().map(move |it| (release, it)));
    let by_bundle = all.into_group_map_by(|(_, kind)| bundle::name_for(&kind.group));
    let write = |(name, mut kinds): (String, Vec<(usize, &Kind)>)| {
        // Side by side, a kind's variants compress best.
        kinds.sort_by_key(|&(release, kind)| (&kind.name, &kind.group, &kind.version, release));
        let mut writer = bundle::Writer::default();
        kinds.into_iter().for_each(|(release, kind)| writer.add(release, kind));
        (name, writer.finish())
    };
    let texts: BTreeMap<String, String> = by_bundle.into_par_iter().map(write).collect();

    let releases = sources.iter().map(|source| source.release.clone()).collect();
    let mut header = Header { releases, ..Header::default() };
    let (mut primer, mut body) = (None, Vec::new());
    for (name, text) in &texts {
        let packed = pack(text, primer)?;
        primer.get_or_insert(text);
        header.bundles.insert(name.clone(), packed.len());
        body.extend(packed);
    }
    Ok([bundle::json(&header).as_bytes(), b"\n", &body].concat())
}

fn pack(text: &str, primer: Option<&String>) -> io::Result<Vec<u8>> {
    let options = LzmaOptions {
        dict_size: DICTIONARY_BYTES,
        // Text has no alignment.
        pb: 0,
        nice_len: LzmaOptions::NICE_LEN_MAX,
        preset_dict: primer.map(|primer| primer.as_bytes().to_vec()),
        ..LzmaOptions::with_preset(9)
    };
    let mut writer = LzmaWriter::new_no_header(Vec::new(), &options, true)?;
    writer.write_all(text.as_bytes())?;
    writer.finish()
}

fn unpack(bytes: &[u8], primer: Option<&String>) -> io::Result<String> {
    let (lc, lp, until_marker) = (LzmaOptions::LC_DEFAULT, LzmaOptions::LP_DEFAULT, u64::MAX);
    let primer = primer.map(String::as_bytes);
    let mut text = String::new();
    LzmaReader::new(bytes, until_marker, lc, lp, 0, DICTIONARY_BYTES, primer)?
        .read_to_string(&mut text)?;
    Ok(text)
}
