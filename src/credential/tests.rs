use super::*;
use crate::yaml::samples::{for_seeds, garbled};

#[derive(serde::Deserialize)]
struct Samples {
    exposed: Vec<String>,
    doubtful: Vec<String>,
    harmless: Vec<String>,
}

fn samples() -> Samples {
    yaml::read_built_in(include_str!("../../tests/tables/credentials.yaml"))
}

#[test]
fn a_credential_is_masked_and_refused() {
    for text in &samples().exposed {
        assert!(!mask_file(text).contains("hunter2"), "{text}");
        assert!(!exposed_in(text).is_empty(), "{text}");
    }
}

#[test]
fn what_may_be_a_credential_is_only_masked() {
    for text in &samples().doubtful {
        assert!(!mask_file(text).contains("hunter"), "{text}");
        assert!(exposed_in(text).is_empty(), "{text}");
    }
}

#[test]
fn names_references_and_digests_are_left_alone() {
    for text in &samples().harmless {
        assert_eq!(mask_file(text), *text);
    }
}

#[test]
fn only_the_credential_is_masked() {
    assert_eq!(mask("see https://me:p@s@host.example/@x"), "see https://me:***@host.example/@x");
    assert_eq!(mask_file("token: |\n  ab\r\n  é\nb: c\n"), "token: |\n  **\r\n  **\nb: c\n");
    assert_eq!(mask_refused("`Route53Zone` or \"wJalr/x+K7\""), "`Route53Zone` or \"**********\"");
}

#[test]
fn a_credential_that_was_there_before_is_not_introduced() {
    let count = |old: &str, new: &str| introduced(Some(old.as_bytes()), new.as_bytes()).len();
    assert_eq!(count("token: hunter2", "a: b\ntoken: \"hunter2\""), 0);
    assert_eq!(count("token: hunter2", "token: hunter3"), 1);
    assert_eq!(count("name: hunter2", "token: hunter2"), 1);
}

#[test]
fn a_credential_in_git_is_known_though_its_file_has_runaway_aliases() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9));
    let old = format!("token: hunter2\na0: &a0 x\n{}", (1..6).map(level).collect::<String>());
    let committed = [("old.yaml".to_owned(), old.as_bytes().into())].into();
    let is_refused = |new: &str| {
        let changes = [("new.yaml".to_owned(), Some(new.as_bytes().into()))].into();
        refuse_changes(&committed, &changes, b"").is_err()
    };
    assert_eq!((is_refused("token: hunter2"), is_refused("token: hunter3")), (false, true));
}

#[test]
fn known_credentials_are_masked_where_they_stand_alone() {
    let mut known = Known::in_files(["{token: ab, password: ab-cd}"]);
    assert_eq!(known.mask("ab-cd, ab, abc, ef"), "*****, **, abc, ef");
    known.add("ef");
    assert_eq!(known.mask("ef"), "**");
}

fn for_garbled(samples: &[String], check: impl Fn(&str)) {
    for_seeds(2000, |random| {
        check(&String::from_utf8_lossy(&garbled(random.choice(samples).unwrap(), random)));
    });
}

#[test]
fn masking_any_text_keeps_its_length_and_its_lines() {
    let Samples { exposed, doubtful, harmless } = samples();
    for_garbled(&[exposed, doubtful, harmless].concat(), |text| {
        for masked in [mask_file(text), mask_refused(text)] {
            assert_eq!(masked.len(), text.len(), "{text:?}");
            assert!(masked.match_indices('\n').eq(text.match_indices('\n')), "{text:?}");
        }
    });
}

#[test]
fn nothing_that_is_generated_is_masked() {
    let snapshots = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/snapshots"));
    let entries =
        snapshots.into_iter().filter_entry(|it| it.file_name() != "base").map(Result::unwrap);
    let files: Vec<_> = entries.filter(|entry| entry.file_type().is_file()).collect();
    assert!(!files.is_empty());
    for file in files {
        let text = std::fs::read_to_string(file.path()).unwrap();
        for (masked, line) in mask_file(&text).lines().zip(text.lines()) {
            assert_eq!(masked, line, "{}", file.path().display());
        }
    }
}

#[test]
fn the_quick_look_misses_nothing_that_the_search_finds() {
    for_garbled(&[samples().exposed, samples().doubtful].concat(), |text| {
        let found = in_parsed_file(text, &yaml::parse(text).unwrap_or_default());
        assert!(found.is_empty() || cue::is_in(text), "{text:?}");
    });
}
