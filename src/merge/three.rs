//! Three versions of anything, and the rule that picks among them.

use super::conflict::Reason;

/// One thing as the last render, the user and the new render have it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Three<T> {
    pub base: T,
    pub user: T,
    pub rendered: T,
}

impl<T> Three<T> {
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Three<U> {
        Three {
            base: convert(self.base),
            user: convert(self.user),
            rendered: convert(self.rendered),
        }
    }

    pub fn zip<U>(self, other: Three<U>) -> Three<(T, U)> {
        Three {
            base: (self.base, other.base),
            user: (self.user, other.user),
            rendered: (self.rendered, other.rendered),
        }
    }

    pub fn each_ref(&self) -> Three<&T> {
        Three { base: &self.base, user: &self.user, rendered: &self.rendered }
    }
}

impl<T> Three<Option<T>> {
    pub fn all(self) -> Option<Three<T>> {
        Some(Three { base: self.base?, user: self.user?, rendered: self.rendered? })
    }
}

/// Which rules a merge by key follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Usual,
    /// The base cannot be trusted, so each difference is a conflict.
    UnknownBase,
    /// Takes edits back, for [`super::prior`]. Nobody is asked, so what `rendered` drops goes even if
    /// `user` has changed it; but of a map, only the entries that the base has.
    Undo,
}

impl Mode {
    pub fn knows_base(self) -> bool {
        self != Self::UnknownBase
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    KeepUser,
    TakeRendered,
    Conflict(Reason),
}

impl<T: PartialEq> Three<Option<T>> {
    /// The rule of every three-way merge, for things that are taken or left whole.
    pub fn verdict(&self, is_base_known: bool) -> Verdict {
        match (&self.base, &self.user, &self.rendered) {
            (_, user, rendered) if user == rendered => Verdict::KeepUser,
            _ if !is_base_known => Verdict::Conflict(Reason::UnknownBase),
            (base, _, rendered) if base == rendered => Verdict::KeepUser,
            (base, user, _) if base == user => Verdict::TakeRendered,
            (None, ..) => Verdict::Conflict(Reason::BothAdded),
            (_, None, _) => Verdict::Conflict(Reason::DeletedButChanged),
            (.., None) => Verdict::Conflict(Reason::EditedButDropped),
            _ => Verdict::Conflict(Reason::BothChanged),
        }
    }
}
