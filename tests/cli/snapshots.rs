//! Each folder of `snapshots/` is what `init` makes of its planewright.yaml, byte for byte.
//!
//! `UPDATE_SNAPSHOTS=1 cargo test` writes them again.

use std::fs;

use crate::support::{
    assert_same_files, files_in, init_like, is_updating, project_path, snapshot_names,
};

/// The one snapshot with the base and the schema. In the others they would only repeat each diff.
const COMPLETE: &str = "default";

fn is_base_or_schema(path: &str) -> bool {
    path.starts_with(".planewright/base/") || path == ".planewright/schema.json"
}

#[test]
fn init_writes_each_snapshot() {
    for name in snapshot_names() {
        let folder = project_path("snapshots").join(&name);
        let expected = files_in(&folder);
        let mut written = init_like(&expected);
        written.retain(|path, _| name == COMPLETE || !is_base_or_schema(path));
        if is_updating() {
            fs::remove_dir_all(&folder).unwrap();
            for (path, content) in written {
                fs::create_dir_all(folder.join(&path).parent().unwrap()).unwrap();
                fs::write(folder.join(path), content).unwrap();
            }
        } else {
            assert_same_files(&written, &expected, &format!("snapshots/{name}"));
        }
    }
}
