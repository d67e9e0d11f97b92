//! Globs that come from a repository, and so may be anything.

use globset::{GlobBuilder, GlobSet};

const MAX_LENGTH: usize = 4096;
/// The library translates nested braces by recursion, so more could overflow the stack.
const MAX_BRACES: usize = 100;

#[derive(Clone, Debug)]
pub enum Glob {
    /// Most patterns have no wildcard, and need no automaton.
    Literal(String),
    Compiled(GlobSet),
}

impl Glob {
    pub fn is_match(&self, text: &str) -> bool {
        match self {
            Self::Literal(literal) => literal == text,
            Self::Compiled(set) => set.is_match(text),
        }
    }
}

pub fn is_literal(pattern: &str) -> bool {
    !pattern.contains(['*', '?', '[', '{', '}', '\\'])
}

/// Where `*` crosses `/`, Argo CD and Git take `**` for no more than that. So `**/a` needs a slash,
/// which our library would let it do without.
pub fn with_single_stars(pattern: &str) -> String {
    let (mut plain, mut follows_star, mut is_escaped) = (String::new(), false, false);
    for sign in pattern.chars() {
        let is_star = sign == '*' && !is_escaped;
        if !(is_star && follows_star) {
            plain.push(sign);
        }
        (follows_star, is_escaped) = (is_star, sign == '\\' && !is_escaped);
    }
    plain
}

/// A glob in which `*` crosses `/`, as in most of Argo CD, unless it `stops_at_slash`. `None` if it
/// is malformed or too complex.
pub fn glob(pattern: &str, stops_at_slash: bool) -> Option<Glob> {
    if is_literal(pattern) {
        return Some(Glob::Literal(pattern.to_owned()));
    }
    if pattern.len() > MAX_LENGTH || pattern.matches('{').count() > MAX_BRACES {
        return None;
    }
    let glob = GlobBuilder::new(pattern).literal_separator(stops_at_slash).build().ok()?;
    // `compile_matcher` panics where the glob's regex is refused. A set of one returns an error.
    GlobSet::builder().add(glob).build().ok().map(Glob::Compiled)
}
