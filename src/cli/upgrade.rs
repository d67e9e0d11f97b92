//! `planewright upgrade`

use super::ui::Ui;
use super::write::{ChangeArgs, Writer};
use crate::error::Result;
use crate::generate::Request;
use crate::pins::Upgrade;

/// Regenerate, and raise pins towards the catalog's by safe steps
///
/// Crossplane moves one minor version a run. No pin is ever lowered.
#[derive(clap::Args)]
pub struct Args {
    /// The pins to raise; a cloud's name stands for its providers [default: all]
    #[arg(value_name = "PIN")]
    only: Vec<String>,

    /// Also step into a new major version
    #[arg(long)]
    major: bool,

    #[command(flatten)]
    change: ChangeArgs,
}

pub fn run(args: Args, ui: &Ui) -> Result<()> {
    let writer = Writer::find(&args.change, ui)?;
    let mut request = Request::default();
    request.pins.upgrade = Some(Upgrade { may_cross_major: args.major, only: args.only });
    writer.change(writer.project.spec_file()?, request, None)
}
