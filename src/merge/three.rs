//! Three versions of anything, and the rule that picks among them.

use super::conflict::Reason;

/// One thing as the last render, the user and the new render have it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Three<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Three<T> {
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Three<U> {
        Three { base: convert(self.base), ours: convert(self.ours), theirs: convert(self.theirs) }
    }

    pub fn zip<U>(self, other: Three<U>) -> Three<(T, U)> {
        Three {
            base: (self.base, other.base),
            ours: (self.ours, other.ours),
            theirs: (self.theirs, other.theirs),
        }
    }

    pub fn each_ref(&self) -> Three<&T> {
        Three { base: &self.base, ours: &self.ours, theirs: &self.theirs }
    }
}

impl<T> Three<Option<T>> {
    pub fn all(self) -> Option<Three<T>> {
        Some(Three { base: self.base?, ours: self.ours?, theirs: self.theirs? })
    }
}

/// Which rules a merge by key follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Usual,
    /// The base cannot be trusted, so each difference is a conflict.
    UnknownBase,
    /// Takes edits back, for [`super::prior`]. Nobody is asked, so what `theirs` drops goes even if
    /// `ours` has changed it; but of a map, only the entries that the base has.
    Undo,
}

impl Mode {
    pub fn knows_base(self) -> bool {
        self != Self::UnknownBase
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    KeepOurs,
    TakeTheirs,
    Conflict(Reason),
}

impl<T: PartialEq> Three<Option<T>> {
    /// The rule of every three-way merge, for things that are taken or left whole.
    pub fn verdict(&self, is_base_known: bool) -> Verdict {
        match (&self.base, &self.ours, &self.theirs) {
            (_, ours, theirs) if ours == theirs => Verdict::KeepOurs,
            _ if !is_base_known => Verdict::Conflict(Reason::UnknownBase),
            (base, _, theirs) if base == theirs => Verdict::KeepOurs,
            (base, ours, _) if base == ours => Verdict::TakeTheirs,
            (None, ..) => Verdict::Conflict(Reason::BothAdded),
            (_, None, _) => Verdict::Conflict(Reason::DeletedButChanged),
            (.., None) => Verdict::Conflict(Reason::EditedButDropped),
            _ => Verdict::Conflict(Reason::BothChanged),
        }
    }
}
