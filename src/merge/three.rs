//! Three versions of anything, and the rule that picks among them.

use super::conflict::{Decision, Reason};

/// One thing as the last render, the user and the new render have it.
#[derive(Clone, Copy, Debug)]
pub struct Three<T> {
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

impl Three<String> {
    pub fn as_str(&self) -> Three<&str> {
        self.each_ref().map(String::as_str)
    }
}

impl<T: PartialEq> Three<T> {
    /// The side that changed it, unless both did so differently.
    pub fn merged(self) -> Option<T> {
        match self.each_ref().map(Some).verdict(Mode::Usual) {
            Verdict::KeepUser => Some(self.user),
            Verdict::TakeRendered => Some(self.rendered),
            Verdict::Conflict(_) => None,
        }
    }
}

impl<T> Three<Option<T>> {
    pub fn all(self) -> Option<Three<T>> {
        Some(Three { base: self.base?, user: self.user?, rendered: self.rendered? })
    }
}

/// Which rules a merge by key follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Usual,
    /// The base cannot be trusted, so each difference is a conflict.
    UnknownBase,
    /// Reverts edits, for [`super::prior`]. Nobody is asked, so what `rendered` drops goes even if
    /// `user` has changed it. A map loses only the entries that the base has.
    Undo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    KeepUser,
    TakeRendered,
    Conflict(Reason),
}

impl Verdict {
    pub fn decision(self, ask: impl FnOnce(Reason) -> Decision) -> Decision {
        match self {
            Self::KeepUser => Decision::Mine,
            Self::TakeRendered => Decision::New,
            Self::Conflict(reason) => ask(reason),
        }
    }
}

impl<T: PartialEq> Three<Option<T>> {
    /// The rule of every three-way merge, for things that are taken or left whole.
    pub fn verdict(&self, mode: Mode) -> Verdict {
        match (&self.base, &self.user, &self.rendered) {
            (_, user, rendered) if user == rendered => Verdict::KeepUser,
            _ if mode == Mode::UnknownBase => Verdict::Conflict(Reason::UnknownBase),
            (base, _, rendered) if base == rendered => Verdict::KeepUser,
            (base, user, _) if base == user => Verdict::TakeRendered,
            (None, ..) => Verdict::Conflict(Reason::BothAdded),
            (_, None, _) => Verdict::Conflict(Reason::DeletedButChanged),
            (.., None) => Verdict::Conflict(Reason::EditedButDropped),
            _ => Verdict::Conflict(Reason::BothChanged),
        }
    }
}
