//! What a value says about itself.

use super::Certainty;
use super::vocabulary::VOCABULARY;

/// Judges a value that stands where a credential would. `None` means that it is none.
pub fn judge(value: &str) -> Option<Certainty> {
    let value = value.trim();
    if is_reference(value) || is_public(value) {
        None
    } else if is_stand_in(value) {
        Some(Certainty::Possible)
    } else {
        Some(Certainty::Certain)
    }
}

/// Whether it is empty, or stands where a program fills the real value in.
fn is_reference(value: &str) -> bool {
    let (values, lower) = (&VOCABULARY.values, value.to_ascii_lowercase());
    // `$TOKEN`, `%s` and Argo CD's `$secret:key`, but not `$3cr3tW0rd` or a bcrypt hash.
    let is_variable = value.strip_prefix(['$', '%']).is_some_and(|name| {
        name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.:%".contains(c))
            && (name.contains(':') || !looks_random(name))
    });
    // A generated password may have any signs, but it looks random around them too.
    let has_brackets = value.split_once('<').is_some_and(|(before, rest)| {
        rest.split_once('>').is_some_and(|(inner, after)| {
            (inner.contains(':') || !looks_random(inner))
                && !looks_random(before)
                && !looks_random(after)
        })
    });
    let opens_reference = |at: usize| {
        let (before, rest) = value.split_at(at);
        let is_left_open = rest.starts_with(['$', '#', '%', '{']) && !rest.contains([')', '}']);
        !(looks_random(before) || is_left_open && looks_random(rest))
    };
    is_variable
        || has_brackets
        || lower.contains("...") && (lower.ends_with("...") || lower.contains(char::is_whitespace))
        || values.empty.has(&lower)
        || values.references.first_within(&lower).is_some_and(opens_reference)
        || values.expressions.any_starts(value)
}

fn is_public(value: &str) -> bool {
    let values = &VOCABULARY.values;
    let is_path = value.strip_prefix('/').is_some_and(|rest| rest.contains('/'));
    let is_file = (is_path || values.file_endings.any_ends(value))
        && !value.contains([' ', '\n', ':'])
        && !looks_random(value);
    let is_comment = value.lines().all(|line| line.trim() == "#" || line.trim().starts_with("# "));
    values.public.any_starts(value) && !value.contains("PRIVATE KEY")
        || is_file
        || is_comment
        || is_version(value)
}

/// `1.2.3`, `v1.2.3-rc.1`. A pin is named after its app, which may be `api-token`.
fn is_version(value: &str) -> bool {
    let numbers = value.trim_start_matches('v').split(['-', '+']).next().unwrap_or_default();
    numbers.split('.').count() == 3 && numbers.split('.').all(|it| it.parse::<u32>().is_ok())
}

/// Whether it reads like what a person is to replace: `change-me`, `YOUR_TOKEN`.
fn is_stand_in(value: &str) -> bool {
    let (values, lower) = (&VOCABULARY.values, value.to_lowercase());
    let is_variable =
        value.contains('_') && value.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    let is_words = !value.contains(|c: char| c.is_ascii_digit());
    let is_fake = lower.split(['-', '_']).any(|word| values.fakes.has(word));
    is_variable || is_words && (values.stand_ins.any_within(&lower) || is_fake)
}

/// Whether it says of itself that it opens nothing: `dummy123`, `testpassword`, `777777`. Of a file's worth
/// of settings, the last value counts.
pub fn is_dummy(value: &str) -> bool {
    let values = &VOCABULARY.values;
    let last = value.trim().rsplit_once(" = ").map_or(value, |(_, last)| last).trim();
    let is_dummy_word = |word: &str| {
        let mut nouns = values.dummies.iter().filter_map(|dummy| word.strip_prefix(dummy));
        nouns.any(|noun| values.empty.has(noun) || noun == "key")
    };
    let lower = last.to_lowercase();
    let is_one_character = last.chars().all(|c| last.starts_with(c));
    values.documented.any_ends(last)
        || is_one_character
        || !last.contains(char::is_whitespace)
            && !looks_random(last)
            && lower.split(|c: char| !c.is_ascii_alphabetic()).any(is_dummy_word)
}

/// Whether it is a single word that no one would choose as a name.
pub fn looks_random(value: &str) -> bool {
    let value = value.trim();
    if value.len() < SHORTEST_RANDOM
        || value.contains(char::is_whitespace)
        || value.contains("sha256:")
    {
        return false;
    }
    let follows_password_rules = classes_in(value) == [true; 3] && value.contains(PASSWORD_SIGNS);
    follows_password_rules || value.split(|c: char| !c.is_ascii_alphanumeric()).any(is_random_run)
}

const SHORTEST_RANDOM: usize = 8;
/// The signs that passwords have, and names, paths and URLs mostly lack.
const PASSWORD_SIGNS: [char; 7] = ['!', '#', '$', '&', '+', '@', '^'];

/// Whether it has a small letter, whether it has a capital, and whether it has a digit.
fn classes_in(text: &str) -> [bool; 3] {
    let classes = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
    classes.map(|is_of_class| text.as_bytes().iter().any(is_of_class))
}

/// The fewer kinds of character a run of letters and digits mixes, the longer it has to be.
fn is_random_run(run: &str) -> bool {
    let [has_lower, has_upper, has_digit] = classes_in(run);
    let shortest = match (has_lower, has_upper, has_digit) {
        (true, true, true) => SHORTEST_RANDOM,
        (true, false, true) | (false, true, true) => 16,
        (true, true, false) => 32,
        _ => return false,
    };
    run.len() >= shortest && !is_camel_case(run)
}

/// Whether it is words and short numbers, as `oauth2ClientSecret` and `Route53Zone` are.
fn is_camel_case(run: &str) -> bool {
    const MEAN_PART_LENGTH: usize = 2;
    let continues = |before: &u8, next: &u8| match next {
        b'0'..=b'9' => before.is_ascii_digit(),
        b'a'..=b'z' => before.is_ascii_alphabetic(),
        _ => false,
    };
    let parts = || run.as_bytes().chunk_by(continues);
    let is_word_or_number = |part: &[u8]| match part {
        [b'0'..=b'9', ..] => part.len() <= 2,
        [b'A'..=b'Z'] => false,
        _ => true,
    };
    parts().all(is_word_or_number) && parts().count() * MEAN_PART_LENGTH < run.len()
}
