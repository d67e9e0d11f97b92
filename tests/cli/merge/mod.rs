//! The user's edits against a new render. A house template lets a test say what is rendered.

mod branches;
mod conflicts;
mod contents;
mod files;
mod formatting;
mod hand_set;
mod holds;
mod kustomizations;
mod layout;
mod numbers;
mod pins;
mod regrouped;

use crate::support::{Sandbox, URL};

/// A committed platform whose render includes these files.
fn rendering(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    render_next(&sandbox, files);
    sandbox.run(&format!("init --repo-url {URL} --set templates=house")).success();
    sandbox
}

/// Makes these the house files of the next render.
fn render_next(sandbox: &Sandbox, files: &[(&str, &str)]) {
    if sandbox.exists("house") {
        std::fs::remove_dir_all(sandbox.path("house")).unwrap();
    }
    sandbox.write("house/_part.j2", "");
    files.iter().for_each(|(path, text)| sandbox.write(&format!("house/{path}.j2"), text));
}

/// A platform in which one file was `base`, is now `mine`, and is about to be rendered as `new`.
fn diverged(path: &str, [base, mine, new]: [&str; 3]) -> Sandbox {
    let sandbox = rendering(&[(path, base)]);
    sandbox.write(path, mine);
    render_next(&sandbox, &[(path, new)]);
    sandbox.commit_all();
    sandbox
}
