//! The values that a chart makes anew at each render, found by rendering it twice.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use serde_json::Value;

use super::{Job, Piece};
use crate::{placeholder, yaml};

/// Helm's functions of chance and of time, or the starts of their names.
const FUNCTIONS: &str = "randAlpha randAscii randBytes randInt randNumeric shuffle uuidv4 bcrypt \
    htpasswd encryptAES genCA genPrivateKey genSelfSigned genSigned unixEpoch";
/// `now` alone is too common a word.
const CLOCKS: [&str; 6] = ["{{ now", "{{- now", "{{now", "(now", "now |", "now }}"];

const RANDOM: &str = "random";

pub(super) fn may_occur_in(job: &Job) -> bool {
    static WORDS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        AhoCorasick::new(FUNCTIONS.split_whitespace().chain(CLOCKS)).expect("the words are few")
    });
    job.may_mention(&WORDS)
}

/// One output, with a mark for each value that is another in a second output of the same job.
pub(super) fn marked(mut pieces: Vec<Piece>, second: &[Piece]) -> Vec<Piece> {
    for (piece, other) in pieces.iter_mut().zip(second).filter(|(it, other)| it.text != other.text)
    {
        let (Ok(documents), Ok(others)) = (yaml::parse(&piece.text), yaml::parse(&other.text))
        else {
            continue;
        };
        let document = |(document, other): (&yaml::Node, &yaml::Node)| {
            let mut data = document.to_json();
            mark(&mut data, &other.to_json());
            format!("---\n{}\n", yaml::block(&data))
        };
        if documents.len() == others.len() {
            piece.text = documents.iter().zip(&others).map(document).collect();
        }
    }
    pieces
}

fn mark(value: &mut Value, other: &Value) {
    match (value, other) {
        (value, other) if value == other => {}
        (Value::Object(map), _) => map.iter_mut().for_each(|(key, it)| mark(it, &other[key])),
        (Value::Array(items), _) => {
            items.iter_mut().enumerate().for_each(|(index, it)| mark(it, &other[index]));
        }
        // A real change to another line of a configuration file must still show.
        (Value::String(text), Value::String(other)) if !text.starts_with("-----BEGIN") => {
            let mut others = other.split('\n');
            let line = |line: &str| marked_line(line, others.next().unwrap_or_default());
            *text = Vec::from_iter(text.split('\n').map(line)).join("\n");
        }
        (value, _) => *value = placeholder::unknown(RANDOM).into(),
    }
}

/// Keeps the words before and after the random ones, such as the host of a URL with a random password.
fn marked_line(line: &str, other: &str) -> String {
    if line == other {
        return line.to_owned();
    }
    let [words, others] = [line, other].map(words);
    let same_start = words.iter().zip(&others).take_while(|(a, b)| a == b).count();
    let rest = words[same_start..].iter().rev().zip(others[same_start..].iter().rev());
    let same_end = rest.take_while(|(a, b)| a == b).count();
    let (start, end) = (words[..same_start].concat(), words[words.len() - same_end..].concat());
    let sign = line[..line.len() - end.len()].chars().next_back().filter(|_| !end.is_empty());
    format!("{start}{}{}{end}", placeholder::unknown(RANDOM), String::from_iter(sign))
}

/// Each with the sign that ends it. A time stays one word, since its date is no more lasting than the rest.
fn words(line: &str) -> Vec<&str> {
    let mut previous = ' ';
    let ends_word = |c: char| {
        let is_in_time =
            std::mem::replace(&mut previous, c).is_ascii_digit() && [':', ' '].contains(&c);
        !is_in_time && "@:,;?& \"'".contains(c)
    };
    line.split_inclusive(ends_word).collect()
}
