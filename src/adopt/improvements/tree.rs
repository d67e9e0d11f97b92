//! Improvements to the tree of Applications, and to the files around it.

use super::bench::{Bench, Pair};
use crate::error::Result;
use crate::inventory::FINALIZER;
use crate::tree;
use crate::yaml::edit::Fragment;
use crate::yaml::{Node, Route};

fn edited_applications(bench: &Bench) -> Vec<Pair> {
    let files = bench.edited().into_iter().filter(|path| tree::is_yaml(path));
    files
        .flat_map(|path| bench.pairs(&path))
        .filter(|pair| pair.held.text_at("kind") == Some("Application"))
        .collect()
}

pub fn retries(bench: &mut Bench) -> Result<()> {
    const RETRY: &str = "spec.syncPolicy.retry";
    // How many tries, where less than none is endless, and whether each is of the newest commit.
    let persistence = |application: &Node| {
        let retry = application.at(RETRY);
        let limit = retry.and_then(|it| it.text_at("limit")?.parse::<i64>().ok()).unwrap_or(0);
        (
            u64::try_from(limit).unwrap_or(u64::MAX),
            retry.and_then(|it| it.get("refresh")).is_some_and(Node::is_true),
        )
    };
    for pair in edited_applications(bench)
        .iter()
        .filter(|pair| pair.held.at("spec.syncPolicy.automated").is_some())
    {
        let ((tries, refreshes), (wanted_tries, can_refresh)) =
            (persistence(&pair.held), persistence(&pair.rendered));
        // Endless retries of an old commit keep the fix out.
        let recovers =
            if tries == u64::MAX { refreshes } else { tries >= wanted_tries && !can_refresh };
        if !recovers {
            bench.graft(pair, &Route::dotted(RETRY))?;
        }
    }
    Ok(())
}

pub fn no_cascade(bench: &mut Bench) -> Result<()> {
    const FINALIZERS: &str = "metadata.finalizers";
    for pair in
        edited_applications(bench).iter().filter(|pair| pair.rendered.at(FINALIZERS).is_none())
    {
        let (route, finalizers) = (Route::dotted(FINALIZERS), pair.held.items_at(FINALIZERS));
        let is_cascading = |it: &Node| it.text().is_some_and(|it| it.starts_with(FINALIZER));
        if let Some(index) = finalizers.iter().position(is_cascading) {
            bench.remove(pair, &if finalizers.len() == 1 { route } else { route.index(index) })?;
        }
    }
    Ok(())
}

pub fn family(bench: &mut Bench) -> Result<()> {
    for account in bench.spec.clouds.iter().filter(|account| account.cloud().is_family()) {
        let cloud = account.cloud();
        bench.supply(
            &bench
                .layout
                .package(&bench.layout.providers(cloud), account.registry(), &cloud.main_package())
                .file,
        );
    }
    Ok(())
}

/// Only once an environment's folder holds something: until then nothing is missing.
pub fn infrastructure(bench: &mut Bench) -> Result<()> {
    for name in bench.spec.environments.keys() {
        let place = bench.layout.infrastructure(name);
        if !bench.has(&place.file)
            && tree::under(&bench.project.files, &place.path).next().is_some()
        {
            bench.supply(&place.file);
            bench.supply(
                &bench.layout.project(crate::platform::ProjectId::Infrastructure(name)).file,
            );
        }
    }
    Ok(())
}

pub fn renovate(bench: &mut Bench) -> Result<()> {
    let path = bench.layout.renovate();
    if !bench.has(&path) {
        // A configuration in a form that we cannot edit would be hidden by ours.
        let is_other =
            |path: &String| tree::file_name(path).trim_start_matches('.').starts_with("renovate");
        if !bench.project.files.keys().any(is_other) {
            bench.supply(&path);
        }
        return Ok(());
    }
    // JSON5 can hold what the editor cannot read. What such a file lacks is not known.
    let Some(pair) = bench.pair(&path) else { return Ok(()) };
    let lacking: Vec<&str> = ["argocd", "crossplane"]
        .into_iter()
        .filter(|manager| pair.held.get(manager).is_none())
        .collect();
    for manager in &lacking {
        bench.graft(&pair, &Route::dotted(manager))?;
    }
    // Rules that someone has taken out of a complete configuration stay out.
    let has_rule = |rule: &Node| {
        pair.held
            .items_at("packageRules")
            .iter()
            .any(|it| it.text_at("description") == rule.text_at("description"))
    };
    for rule in pair
        .rendered
        .items_at("packageRules")
        .iter()
        .filter(|rule| !lacking.is_empty() && !has_rule(rule))
    {
        bench.push(&pair, &Route::dotted("packageRules"), &Fragment::of_node(rule))?;
    }
    Ok(())
}

pub fn manual(bench: &mut Bench) -> Result<()> {
    if !bench.spec.readme {
        bench.supply(bench.layout.manual());
        // The manual has its reader make credential files, which must not be committed.
        bench.supply(".gitignore");
    }
    Ok(())
}
