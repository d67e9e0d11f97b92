//! Manifests in the many ways that people write them, and a driver, for seeded property tests.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::Value as Data;

use super::edit::{Source, normalize};
use super::{Route, block, flow, quote};

/// Runs `case` with seeds from 0: `count` of them, or for `PLANEWRIGHT_FUZZ_SECONDS` if that is set.
#[expect(clippy::print_stderr, reason = "`--nocapture` shows how far a fuzzer came")]
pub fn for_seeds(count: u64, case: impl Fn(&mut Rng)) {
    let seconds = std::env::var("PLANEWRIGHT_FUZZ_SECONDS").ok().map(|it| it.parse().unwrap());
    let deadline = seconds.map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let mut seed = 0;
    while deadline.map_or(seed < count, |end| Instant::now() < end) {
        let outcome = catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed))));
        assert!(outcome.is_ok(), "failed with seed {seed}");
        seed += 1;
    }
    eprintln!("{seed} cases passed");
}

/// The data of each document of a text that has to be valid.
#[track_caller]
pub fn read(text: &str) -> Vec<Data> {
    Source::read(normalize(text)).unwrap_or_else(|error| panic!("{error}:\n{text}")).data()
}

pub fn manifest(random: &mut Rng) -> Data {
    random.choice(read(include_str!("../../tests/tables/manifests.yaml"))).unwrap()
}

/// The route to every value inside `data`.
pub fn routes(data: &Data, from: &Route) -> Vec<Route> {
    let children: Vec<(Route, &Data)> = match data {
        Data::Object(map) => map.iter().map(|(key, value)| (from.key(key), value)).collect(),
        Data::Array(items) => (0..).map(|at| from.index(at)).zip(items).collect(),
        _ => Vec::new(),
    };
    let with_inner = |(route, child)| [routes(child, &route), vec![route]].concat();
    children.into_iter().flat_map(with_inner).collect()
}

/// `data` as the templates would write it.
pub fn rendered(data: &Data) -> String {
    block(data) + "\n"
}

/// `data` in a random format. Its comments, if any, are `note1.`, `note2.` and so on.
pub fn handwritten(data: &Data, random: &mut Rng) -> String {
    let step = random.usize(2..=4);
    let mut hand = Hand { step, list_step: step * random.usize(..2), notes: 0, random };
    let mut text = match hand.random.u8(..8) {
        0 => hand.json(data),
        1 => data.to_string() + "\n",
        2 => rendered(data),
        3 => format!("---\n{}", hand.members(data, 0)),
        _ => hand.members(data, 0),
    };
    match random.u8(..8) {
        0 => text = format!("\u{feff}{}", text.replace('\n', "\r\n")),
        1 => drop(text.pop()),
        _ => {}
    }
    text
}

struct Hand<'r> {
    step: usize,
    list_step: usize,
    notes: usize,
    random: &'r mut Rng,
}

impl Hand<'_> {
    fn note(&mut self, before: &str, after: &str) -> String {
        if self.random.u8(..8) > 0 {
            return String::new();
        }
        self.notes += 1;
        format!("{before} note{}.{after}", self.notes)
    }

    fn json(&mut self, data: &Data) -> String {
        let indent = if self.step == 3 { "\t".to_owned() } else { " ".repeat(self.step) };
        let line = |line: &str| {
            format!("{}{}\n", line.replace("  \"", &format!("{indent}\"")), self.note(" //", ""))
        };
        format!("{data:#}").lines().map(line).collect()
    }

    fn members(&mut self, data: &Data, column: usize) -> String {
        let entries =
            data.as_object().into_iter().flatten().map(|(key, it)| (quote(key) + ":", it));
        let items = data.as_array().into_iter().flatten().map(|item| ("-".to_owned(), item));
        let margin = " ".repeat(column);
        let member = |(lead, value): (String, &Data)| {
            let blank = if self.random.u8(..12) == 0 { "\n" } else { "" };
            let above = self.note(&format!("{margin}#"), "\n");
            format!("{blank}{above}{margin}{lead}{}", self.value(value, column, lead == "-"))
        };
        entries.chain(items).map(member).collect()
    }

    fn value(&mut self, data: &Data, column: usize, is_item: bool) -> String {
        let has_members = !routes(data, &Route::default()).is_empty();
        let line = match data {
            _ if has_members && self.random.u8(..5) > 0 => {
                let step = if data.is_array() { self.list_step } else { self.step };
                let members = self.members(data, column + if is_item { 2 } else { step });
                if is_item && !members.trim_start().starts_with('#') {
                    return format!(" {}", members.trim_start());
                }
                return format!("{}\n{members}", self.note(" #", ""));
            }
            Data::String(text) if text.ends_with('\n') => {
                let indent = column + self.step;
                let lines: String =
                    text.lines().map(|it| format!("{:indent$}{it}\n", "")).collect();
                return format!(" |{}\n{lines}", self.note(" #", ""));
            }
            Data::String(text) if self.random.u8(..4) == 0 => format!(" '{text}'"),
            Data::Null => String::new(),
            _ => format!(" {}", flow(data)),
        };
        format!("{line}{}\n", self.note("  #", ""))
    }
}

/// `text` after a few blind changes to its bytes.
pub fn garbled(text: &str, random: &mut Rng) -> Vec<u8> {
    const SIGNS: &str =
        "\n|\r|\t| |  |- |: |? |#|,|[|]|{|}|'|\"|&a |*a|!!str |<<: |---\n|...\n|>+|//|/*|é|\0";
    let signs: Vec<&str> = SIGNS.split('|').chain(["|", "|2-\n"]).collect();
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..random.usize(..4) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.usize(..20) * random.usize(..2));
        let inserted = match random.u8(..12) {
            0 => vec![random.u8(..)],
            1 | 2 => bytes[start..end].repeat(2),
            3 | 4 => Vec::new(),
            _ => random.choice(&signs).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(start..end, inserted);
    }
    bytes
}
