//! `planewright add addon`

use super::arguments::{self, ParamArgs};
use super::{Draft, verb};
use crate::catalog::Component;
use crate::catalog::kinds::{Addon, EXTERNAL_SECRETS};
use crate::error::Result;

/// Install an add-on of the catalog, with the add-ons that it needs
#[derive(clap::Args)]
pub struct Args {
    /// Its name; `planewright catalog` lists them
    name: Option<String>,

    #[command(flatten)]
    params: ParamArgs,
}

pub fn add(args: Args, draft: &mut Draft) -> Result<String> {
    let addon = arguments::choose(&draft.catalog.addons, args.name, "NAME", draft.asker)?;
    let is_new = !draft.spec.addons.contains(&addon.name);
    install(addon, args.params, draft)?;
    let (mut pending, mut seen) = (vec![addon], vec![&addon.name]);
    while let Some(dependent) = pending.pop() {
        for need in &dependent.facts.needs {
            let comes_with_store = &**need == EXTERNAL_SECRETS && draft.spec.secrets.is_some();
            if comes_with_store || draft.spec.addons.contains(need) || seen.contains(&need) {
                continue;
            }
            let needed = draft.catalog.addons.get(need)?;
            let hint = format!("{dependent} needs it: run `planewright add addon {need}` first");
            install(needed, ParamArgs::default(), draft).map_err(|error| error.hint(hint))?;
            draft.advice.push(format!("{need} is added too, since {} needs it", dependent.name));
            seen.push(need);
            pending.push(needed);
        }
    }
    Ok(format!("{} the add-on {}", verb(is_new), addon.name))
}

fn install(addon: &Component<Addon>, params: ParamArgs, draft: &mut Draft) -> Result<()> {
    let key = format!("addons.{}", addon.name);
    draft.set_arguments(&key, addon, params, &[])?;
    // Asked anew, since an argument turns the list form into a map.
    if draft.file.root()?.items_at("addons").is_empty() {
        draft.file.fill(&key, serde_json::json!({}), "NAME")
    } else {
        draft.file.push("addons", &[], &addon.name, "NAME")
    }
}
