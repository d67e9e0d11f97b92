//! The imports of `src/` go one way: down the floors of `docs/architecture.md`, and never in a cycle.

use std::collections::{BTreeMap, BTreeSet};

use regex_lite::Regex;

use crate::support::{files_in, project_path};

/// From the top. Those of one floor do not use each other, except on the last.
const FLOORS: [&str; 10] = [
    "cli",
    "adopt cluster",
    "generate",
    "render merge plan check",
    "pins",
    "platform repo",
    "inventory resource spec",
    "expand schema",
    "catalog",
    "credential error location names pattern placeholder process quantity text tree url words yaml",
];

/// The folders in which no files import each other in a cycle. `mod.rs` does not count.
const WITHOUT_CYCLES: &[&str] = &[
    "adopt",
    "check",
    "check/rules",
    "cli/bootstrap",
    "cli/init",
    "cluster",
    "cluster/secrets",
    "inventory",
    "inventory/walk",
    "merge",
    "repo",
    "repo/git",
];

/// A module's or an item's path from the crate's root.
type Path = Vec<String>;

/// Each module's code, without its comments and its tests.
fn modules() -> BTreeMap<Path, String> {
    let files = files_in(&project_path("src")).into_iter().filter_map(|(file, content)| {
        let module = file.strip_suffix(".rs")?.trim_end_matches("/mod");
        let text = String::from_utf8(content).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next()?.lines();
        let code: Vec<&str> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
        Some((module.split('/').map(str::to_owned).collect::<Path>(), code.join("\n")))
    });
    let is_product = |name: &String| !["main", "build", "tests"].contains(&name.as_str());
    files.filter(|(module, _)| module.iter().all(is_product)).collect()
}

/// The paths that start at `start`, a regular expression, with each `{a, b}` multiplied out.
fn paths_in(code: &str, start: &str) -> Vec<Path> {
    let path = Regex::new(&format!(r"\b({start})::(\w+::)*(\w+|\{{[^;]*\}})")).unwrap();
    let token = Regex::new(r"\w+|[{},]").unwrap();
    let mut paths = Vec::new();
    for found in path.find_iter(code) {
        let (mut current, mut prefix_lengths) = (Path::new(), Vec::new());
        for token in token.find_iter(found.as_str()).map(|it| it.as_str()).chain([","]) {
            match token {
                "{" => prefix_lengths.push(current.len()),
                "}" => _ = prefix_lengths.pop(),
                "," => {
                    paths.push(current.clone());
                    current.truncate(prefix_lengths.last().copied().unwrap_or(0));
                }
                name => current.push(name.to_owned()),
            }
        }
    }
    paths
}

/// What `module` refers to in this crate.
fn imports(module: &Path, code: &str) -> Vec<Path> {
    let resolve = |path: Path| match path.iter().take_while(|name| *name == "super").count() {
        0 => path[1..].to_vec(),
        ups => [&module[..module.len() - ups], &path[ups..]].concat(),
    };
    paths_in(code, "crate|super").into_iter().map(resolve).collect()
}

#[test]
fn each_module_uses_only_the_floors_below_it() {
    let floor_of = |name: &str| {
        let floor = FLOORS.iter().position(|floor| floor.split(' ').any(|it| it == name));
        floor.unwrap_or_else(|| panic!("give `{name}` a floor"))
    };
    let mut faults = BTreeSet::new();
    for (module, code) in modules() {
        let own = floor_of(&module[0]);
        for import in imports(&module, &code).iter().filter(|import| import[0] != module[0]) {
            let used = floor_of(&import[0]);
            if used <= own && used != FLOORS.len() - 1 {
                faults.insert(format!("{} uses {}", module.join("::"), import[0]));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_files_of_a_folder_do_not_import_each_other_in_a_cycle() {
    let modules = modules();
    let mut cycles = BTreeMap::new();
    for folder in WITHOUT_CYCLES {
        let mut uses = uses_within(&folder.split('/').map(str::to_owned).collect(), &modules);
        // Take away what uses nothing that is left, until only cycles and their users remain.
        while let Some(leaf) =
            uses.keys().find(|file| uses[*file].iter().all(|it| !uses.contains_key(it))).cloned()
        {
            uses.remove(&leaf);
        }
        cycles.extend((!uses.is_empty()).then_some((folder, uses)));
    }
    assert!(cycles.is_empty(), "{cycles:?}");
}

/// For each file or subfolder of `folder`, the others that it uses, if only through `mod.rs`.
fn uses_within(
    folder: &Path,
    modules: &BTreeMap<Path, String>,
) -> BTreeMap<String, BTreeSet<String>> {
    let child = |path: &Path| path.strip_prefix(&folder[..])?.first().cloned();
    let children: BTreeSet<String> = modules.keys().filter_map(child).collect();
    let through_parent = paths_in(&modules[folder], &Vec::from_iter(children.clone()).join("|"));
    let definer = |name: String| match through_parent.iter().find(|it| it.last() == Some(&name)) {
        _ if children.contains(&name) => Some(name),
        path => Some(path?[0].clone()),
    };
    let mut uses: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (module, code) in modules {
        let Some(user) = child(module) else { continue };
        let used = imports(module, code).into_iter().filter_map(|path| definer(child(&path)?));
        uses.entry(user.clone()).or_default().extend(used.filter(|used| *used != user));
    }
    uses
}
