//! `include_dir` notices an edited file but not a new one, so Cargo watches the folders.

fn main() {
    println!("cargo::rerun-if-changed=templates");
    println!("cargo::rerun-if-changed=src/schema/tables");
}
