//! When to go through the user's `git`: whenever libgit2 would skip or miss what they configured.

use std::env;
use std::path::Path;

use git2::{AttrCheckFlags, Config, Repository};

/// Settings that libgit2 does not read, or does not act on.
const UNSEEN: &str = r"^includeif\.hasconfig:";
const FOR_COMMIT: &str = concat!(
    r"^(commit\.gpgsign|core\.(hookspath|sparsecheckout|splitindex|sharedrepository)|hook\..*",
    r"|(author|committer)\..*|i18n\.commitencoding|remote\..*\.promisor|attr\.tree)$",
);
const FOR_INIT: &str =
    r"^(init\.(templatedir|defaultobjectformat|defaultrefformat)|core\.sharedrepository)$";
const FILTERS: &str = r"^filter\..*\.(clean|process)$";

const CONFIG_VARIABLES: [&str; 4] =
    ["GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS"];
const INIT_VARIABLES: [&str; 3] =
    ["GIT_TEMPLATE_DIR", "GIT_DEFAULT_HASH", "GIT_DEFAULT_REF_FORMAT"];

const COMMIT_HOOKS: [&str; 6] = [
    "pre-commit",
    "prepare-commit-msg",
    "commit-msg",
    "post-commit",
    "post-index-change",
    "reference-transaction",
];

pub fn needs_program(library: &Repository, paths: &[String]) -> bool {
    let Ok(config) = library.config() else { return true };
    let hooks = library.commondir().join("hooks");
    has_unseen_config(&config)
        || has_setting(&config, FOR_COMMIT)
        || COMMIT_HOOKS.iter().any(|hook| hooks.join(hook).exists())
        || library.index().is_err()
        || has_setting(&config, FILTERS) && paths.iter().any(|path| is_filtered(library, path))
}

pub fn init_needs_program() -> bool {
    let Ok(config) = Config::open_default() else { return true };
    has_unseen_config(&config) || has_setting(&config, FOR_INIT) || any_is_set(&INIT_VARIABLES)
}

fn has_unseen_config(config: &Config) -> bool {
    any_is_set(&CONFIG_VARIABLES)
        || any_is_set(&["GIT_CONFIG_NOSYSTEM"]) && Config::find_system().is_ok()
        || has_setting(config, UNSEEN)
}

fn any_is_set(variables: &[&str]) -> bool {
    variables.iter().any(|name| env::var_os(name).is_some())
}

/// Whether a key that matches is set to anything but false.
fn has_setting(config: &Config, pattern: &str) -> bool {
    let mut found = false;
    let listed = config.entries(Some(pattern)).and_then(|entries| {
        entries.for_each(|entry| {
            found |= entry.name().and_then(|name| config.get_bool(name)).unwrap_or(true);
        })
    });
    found || listed.is_err()
}

fn is_filtered(library: &Repository, path: &str) -> bool {
    !matches!(library.get_attr(Path::new(path), "filter", AttrCheckFlags::default()), Ok(None))
}
