//! `planewright improve`

use super::{Outcome, ui::Ui};
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Ui) -> Result<Outcome> {
    Err(Error::input("`improve` is not built yet"))
}
