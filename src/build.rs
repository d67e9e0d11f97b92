//! `include_dir` notices an edited template but not a new one, so Cargo watches the folder.

fn main() {
    println!("cargo::rerun-if-changed=templates");
}
