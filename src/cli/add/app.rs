//! `planewright add app`

use serde_json::json;

use super::{Draft, non_empty, verb};
use crate::cli::{ask, ask::Asker, write};
use crate::error::Result;
use crate::names::{ChartRepo, Identifier, Label, VersionText};
use crate::spec::{AppKind, SyncMode};

/// Add an app: a Helm chart from a repository, or a folder of your own
#[derive(clap::Args)]
pub struct Args {
    /// Its name, which starts those of its Applications and namespaces
    name: Option<String>,

    /// The chart's repository: https://… or oci://…
    #[arg(long, value_name = "URL")]
    chart_repo: Option<String>,

    /// The chart's name [default: the app's]
    #[arg(long, value_name = "NAME")]
    chart: Option<String>,

    /// The chart's version
    #[arg(long)]
    version: Option<String>,

    /// Override the chart's version in one environment
    #[arg(long, value_name = "ENV=VERSION", value_delimiter = ',')]
    hold: Vec<String>,

    /// What its folder contains, in place of a chart from a repository
    #[arg(long, ignore_case = true, conflicts_with_all = ["chart_repo", "chart", "version", "hold"])]
    kind: Option<AppKind>,

    /// When Argo CD applies a change [default: auto]
    #[arg(long, value_name = "MODE", ignore_case = true)]
    sync: Option<SyncMode>,

    /// Where it runs [default: in every environment]
    #[arg(long = "env", value_name = "NAME", value_delimiter = ',')]
    environments: Vec<String>,

    /// Install it once, on the management cluster
    #[arg(long, conflicts_with_all = ["environments", "hold"])]
    platform: bool,

    /// A platform app's namespace [default: its name]
    #[arg(long)]
    namespace: Option<String>,
}

pub fn add(mut args: Args, draft: &mut Draft) -> Result<String> {
    let name: Label = draft.text(args.name.take(), "NAME", "App's name")?;
    let key = |key: &str| format!("apps.{name}.{key}");
    let is_new = !draft.spec.apps.contains_key(&name);
    if is_new && !draft.will_have(&key("chart")) && !draft.will_have(&key("kind")) {
        ask_for_source(&mut args, &name, draft.asker)?;
    }
    draft.file.fill(&format!("apps.{name}"), json!({}), &format!("add app {name}"))?;
    draft.set(&key("chart.repo"), args.chart_repo, "--chart-repo")?;
    draft.set(&key("chart.name"), args.chart, "--chart")?;
    draft.set(&key("chart.version"), args.version, "--version")?;
    draft.set(&key("kind"), args.kind, "--kind")?;
    draft.set(&key("sync"), args.sync, "--sync")?;
    draft.set(&key("environments"), non_empty(args.environments), "--env")?;
    draft.set(&key("platform"), args.platform.then_some(true), "--platform")?;
    draft.set(&key("namespace"), args.namespace, "--namespace")?;
    for hold in &args.hold {
        let (environment, version) = write::named_version(hold, "--hold")?;
        let environment: Label = ask::parse(&environment, "--hold")?;
        draft.set(&key(&format!("versions.{environment}")), Some(version), "--hold")?;
    }
    Ok(format!("{} the app {name}", verb(is_new)))
}

fn ask_for_source(args: &mut Args, name: &str, asker: Option<&Asker>) -> Result<()> {
    let has_chart = args.chart_repo.is_some() || args.chart.is_some() || args.version.is_some();
    if args.kind.is_none() && !has_chart {
        let asker = asker.ok_or_else(|| ask::missing("--chart-repo or --kind"))?;
        if !asker.confirm("Is it a Helm chart from a repository?", true)? {
            args.kind = Some(asker.choose_value("Its folder contains")?);
        }
    }
    if args.kind.is_some() {
        return Ok(());
    }
    let repo = |asker: &Asker| asker.text::<ChartRepo>("Chart repository", None);
    args.chart_repo = Some(ask::given_or(args.chart_repo.take(), "--chart-repo", asker, repo)?);
    if args.chart.is_none() {
        args.chart = Some(match asker.filter(|_| args.version.is_none()) {
            Some(asker) => asker.text::<Identifier>("Chart's name", Some(name))?,
            None => name.to_owned(),
        });
    }
    let version = |asker: &Asker| asker.text::<VersionText>("Chart's version", None);
    args.version = Some(ask::given_or(args.version.take(), "--version", asker, version)?);
    Ok(())
}
