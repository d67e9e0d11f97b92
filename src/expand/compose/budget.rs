//! What all the Compositions of one repository may take together.

use std::cell::Cell;

use super::outcome::{Reason, Stop};
use super::place::Place;

/// In bytes that are read. One that is kept, and a template's step, count as several.
const TOTAL: usize = 2 << 30;
const PER_KEPT_BYTE: usize = 16;
const PER_STEP: usize = 32;

#[derive(Default)]
pub(super) struct Budget {
    spent: Cell<usize>,
}

impl Budget {
    pub fn read(&self, bytes: usize, place: &Place) -> Result<(), Stop> {
        self.spent.update(|spent| spent.saturating_add(bytes));
        if self.spent.get() > TOTAL { Err(Reason::Limit.stop(place.clone())) } else { Ok(()) }
    }

    pub fn keep(&self, bytes: usize, place: &Place) -> Result<(), Stop> {
        self.read(bytes.saturating_mul(PER_KEPT_BYTE), place)
    }

    pub fn step(&self, steps: usize, place: &Place) -> Result<(), Stop> {
        self.read(steps.saturating_mul(PER_STEP), place)
    }
}
