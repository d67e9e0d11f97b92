//! Crossplane's rule for upgrades: one minor version at a time.

use super::{Series, Version};

/// The last minor of each major version that has ended.
const LAST_MINORS: [Series; 1] = [(1, 20)];

/// The series that has to come after `from`, if going to `to` leaves it out.
pub fn skipped_series(from: &Version, to: &Version) -> Option<Series> {
    // What floats may stand for any minor.
    from.numbers().nth(1).and(to.numbers().nth(1))?;
    let ((major, minor), to) = (from.series(), to.series());
    let is_last = match LAST_MINORS.iter().find(|last| last.0 == major) {
        Some(last) => minor >= last.1,
        // Where this one ends is not known yet.
        None => true,
    };
    let next = match to.0 > major && is_last {
        true => (major + 1, 0),
        false => (major, minor.saturating_add(1)),
    };
    (to > next).then_some(next)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_minor_has_to_be_visited() {
        for (from, to, skipped) in [
            ("2.3.4", "2.4.9", None),
            ("2.3.4", "2.5.0", Some((2, 4))),
            ("v2.70.0", "~2.72", Some((2, 71))),
            ("2.5.0", "2.1.0", None),
            ("1.20.1", "2.0.2", None),
            ("1.20.1", "2.1.0", Some((2, 0))),
            ("1.19.0", "2.0.0", Some((1, 20))),
            ("2.9.0", "3.0.0", None),
            ("2.x", "3.4.0", None),
            ("2.1.0", "2.x", None),
        ] {
            assert_eq!(
                skipped_series(&Version::new(from), &Version::new(to)),
                skipped,
                "{from} {to}"
            );
        }
    }
}
