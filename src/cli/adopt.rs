//! `planewright adopt`

use super::{Outcome, ui::Ui};
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Ui) -> Result<Outcome> {
    Err(Error::input("`adopt` is not built yet"))
}
