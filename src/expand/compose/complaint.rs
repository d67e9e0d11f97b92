//! What Go writes in place of a value that it cannot print, and then carries on.

use serde_json::Value;

use crate::yaml::{Route, Step};

#[derive(Clone, Copy)]
pub(super) struct Complaint {
    pub sign: &'static str,
    pub help: &'static str,
}

/// A template writes this for a field that is not there.
pub(super) const NO_VALUE: &str = "<no value>";
const MISSING_FIELD: &str = "correct the field's name, or give it a `default`";
const ONE_VERB_EACH: &str = "give the format one verb for each value";

const COMPLAINTS: [Complaint; 7] = [
    Complaint { sign: NO_VALUE, help: MISSING_FIELD },
    Complaint { sign: "%!s(<nil>)", help: MISSING_FIELD },
    Complaint { sign: "%!(EXTRA", help: ONE_VERB_EACH },
    Complaint { sign: "(MISSING)", help: ONE_VERB_EACH },
    Complaint {
        sign: "%!d(float64=",
        help: "a function gets every number as a float: write `%v`, or convert it to int64 first",
    },
    Complaint { sign: "%!d(", help: "that value is no number: write `%v`" },
    Complaint { sign: "%!s(", help: "that value is no text: write `%v`" },
];

impl Complaint {
    pub fn in_text(text: &str) -> Option<Self> {
        COMPLAINTS.into_iter().find(|complaint| text.contains(complaint.sign))
    }

    /// The first one in a value, and the way to it.
    pub fn within(value: &Value) -> Option<(Route, Self)> {
        let below = |step, value| {
            let (mut route, complaint) = Self::within(value)?;
            route.0.insert(0, step);
            Some((route, complaint))
        };
        match value {
            Value::String(text) => Some((Route::default(), Self::in_text(text)?)),
            Value::Array(items) => {
                items.iter().enumerate().find_map(|(index, it)| below(Step::Index(index), it))
            }
            Value::Object(map) => {
                map.iter().find_map(|(key, it)| below(Step::Key(key.clone()), it))
            }
            _ => None,
        }
    }
}
