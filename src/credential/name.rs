//! What the name of a key, a variable or a parameter says about its value.

use super::vocabulary::VOCABULARY;
use super::{Certainty, value};
use crate::words::Words;

pub struct Name {
    /// In lower case, with `_` for every separator.
    separated: String,
    /// In lower case, without separators.
    joined: String,
    /// Whether it is spelt as apps and objects are named, such as `token-service`.
    has_hyphen: bool,
}

impl Name {
    pub fn new(written: &str) -> Self {
        let separated = written.to_ascii_lowercase().replace(['-', '.'], "_");
        Self {
            joined: separated.replace('_', ""),
            separated,
            has_hyphen: written.trim_start_matches('-').contains('-'),
        }
    }

    fn ends_with(&self, endings: &Words) -> bool {
        (endings.any_ends(&self.separated) || endings.any_ends(&self.joined))
            && !self.is_unrelated()
    }

    /// Whether it is about something else, however it ends.
    pub fn is_unrelated(&self) -> bool {
        VOCABULARY.names.unrelated.any_within(&self.separated)
    }

    /// Whether its value is a credential wherever it stands.
    pub fn is_secret(&self) -> bool {
        self.ends_with(&VOCABULARY.names.secret)
    }

    /// Whether its value is either a credential or the name of one.
    pub fn is_sensitive(&self) -> bool {
        let names = &VOCABULARY.names;
        let has_stem = || {
            !self.has_hyphen
                && names.stems.any_within(&self.separated)
                && !self.is_unrelated()
                && !self.is_attribute()
        };
        self.is_secret() || self.ends_with(&names.ambiguous) || has_stem()
    }

    /// Whether the entries of a map of this name may be credentials, whatever their keys.
    pub fn is_group(&self) -> bool {
        self.is_secret() || self.ends_with(&VOCABULARY.names.groups)
    }

    /// Whether it says where a credential is, or whose.
    pub fn is_attribute(&self) -> bool {
        VOCABULARY.names.attributes.any_ends(&self.joined)
    }

    pub fn is_ambiguous_in_query(&self) -> bool {
        VOCABULARY.names.ambiguous_in_query.has(&self.joined)
    }

    /// Whether its value is a credential, given that it is a key of a Secret.
    pub fn is_secret_in_secret(&self) -> bool {
        let names = &VOCABULARY.names;
        (self.is_secret() || self.ends_with(&names.in_secret) || self.joined.contains("passw"))
            && !names.user_names.has(&self.joined)
    }

    /// Judges a value of this name. `None` means that it is no credential.
    pub fn judge(&self, value: &str) -> Option<Certainty> {
        let counts = self.is_secret() || self.is_sensitive() && value::looks_random(value);
        counts.then(|| value::judge(value)).flatten()
    }

    /// Like [`Self::judge`], for an entry of a Secret. There, what is not known to be harmless may
    /// be a credential.
    pub fn judge_in_secret(&self, value: &str) -> Option<Certainty> {
        if VOCABULARY.names.describing.has(&self.joined) {
            None
        } else if self.is_secret_in_secret() || value::looks_random(value) {
            value::judge(value)
        } else {
            value::judge(value).and(Some(Certainty::Possible))
        }
    }
}
