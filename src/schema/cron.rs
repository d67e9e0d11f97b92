//! The schedules that a CronJob and a sync window accept. Crates for cron accept more, such as `7`
//! for Sunday, which is the very mistake to find.

struct Field {
    noun: &'static str,
    least: usize,
    most: usize,
    /// The names of the values, from the least on.
    names: &'static [&'static str],
}

const MONTHS: &[&str] =
    &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const DAYS: &[&str] = &["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const FIELDS: [Field; 5] = [
    Field { noun: "minute", least: 0, most: 59, names: &[] },
    Field { noun: "hour", least: 0, most: 23, names: &[] },
    Field { noun: "day of the month", least: 1, most: 31, names: &[] },
    Field { noun: "month", least: 1, most: 12, names: MONTHS },
    Field { noun: "day of the week", least: 0, most: 6, names: DAYS },
];
const SHORTHANDS: [&str; 7] =
    ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];

/// What to do about a schedule that would be refused.
pub fn objection(schedule: &str) -> Option<String> {
    if schedule.starts_with("TZ=") || schedule.starts_with("CRON_TZ=") {
        return Some("name the time zone in `timeZone`, and not in the schedule".to_owned());
    }
    if schedule.starts_with('@') {
        let is_known = SHORTHANDS.contains(&schedule) || schedule.starts_with("@every ");
        return (!is_known).then(|| crate::text::suggest(schedule, SHORTHANDS));
    }
    let parts: Vec<&str> = schedule.split_whitespace().collect();
    if parts.len() != FIELDS.len() {
        let advice = "write five fields: minute, hour, day of the month, month and day of the week";
        return Some(advice.to_owned());
    }
    let (field, part) = FIELDS.iter().zip(parts).find(|(field, part)| {
        part.split(',').any(|range| !range.is_empty() && !field.accepts(range))
    })?;
    let Field { noun, least, most, .. } = field;
    Some(format!("`{part}` is no {noun}: those go from {least} to {most}"))
}

impl Field {
    /// `5`, `1-5` or `*`, with or without a step such as `/2`.
    fn accepts(&self, range: &str) -> bool {
        let (span, step) = range.split_once('/').unwrap_or((range, "1"));
        let (first, last) = span.split_once('-').unwrap_or((span, span));
        let is_ascending = || self.value(first).zip(self.value(last)).is_some_and(|(a, b)| a <= b);
        step.parse::<usize>().is_ok_and(|step| step > 0)
            && (matches!(first, "*" | "?") || is_ascending())
    }

    fn value(&self, text: &str) -> Option<usize> {
        let named = self.names.iter().position(|name| name.eq_ignore_ascii_case(text));
        let value = named.map(|place| self.least + place).or_else(|| text.parse().ok())?;
        (self.least..=self.most).contains(&value).then_some(value)
    }
}
