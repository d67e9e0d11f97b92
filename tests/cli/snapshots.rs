//! Each folder of `snapshots/` is what `init` makes of its planewright.yaml, byte for byte.
//!
//! `UPDATE_SNAPSHOTS=1 cargo test` writes them again.

use std::fs;

use crate::support::{
    Sandbox, assert_same_files, files_in, is_updating, project_path, snapshot_names,
};

#[test]
fn init_writes_each_snapshot() {
    for name in snapshot_names() {
        let folder = project_path("snapshots").join(&name);
        let expected = files_in(&folder);
        let sandbox = Sandbox::new();
        for (path, content) in &expected {
            if path == "planewright.yaml" || path.ends_with(".j2") {
                sandbox.write(path, content);
            }
        }
        sandbox.run("init --spec planewright.yaml").success();
        let written = sandbox.files();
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
