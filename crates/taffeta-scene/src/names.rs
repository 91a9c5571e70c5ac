//! Compares the names that people type with those that files hold.

use unicode_normalization::UnicodeNormalization;
use wildmatch::WildMatch;

use crate::error::{Result, unknown_name};

/// Case matters only where it tells two names apart.
pub(crate) fn place_of(what: &'static str, name: &str, known: &[&str]) -> Result<usize> {
    let wanted = folded(name);
    let exact = known.iter().position(|known| !name.is_empty() && *known == name);
    exact
        .or_else(|| known.iter().position(|known| !wanted.is_empty() && folded(known) == wanted))
        .ok_or_else(|| unknown_name(what, name, known.iter().copied()))
}

/// The places of all that a name stands for, in which `*` is any text.
pub(crate) fn matching(name: &str, known: &[&str]) -> Vec<usize> {
    let pattern = WildMatch::new(&folded(name));
    let places = |matches: &dyn Fn(&str) -> bool| {
        Vec::from_iter((0..known.len()).filter(|&at| !known[at].is_empty() && matches(known[at])))
    };
    let exact = places(&|known| known == name);
    if exact.is_empty() { places(&|known| pattern.matches(&folded(known))) } else { exact }
}

/// A name without what people cannot see or rarely mind: its case, the spaces around it, and
/// whether an accent is a letter of its own, as macOS writes it.
pub(crate) fn folded(name: &str) -> String {
    name.trim().to_lowercase().nfc().collect()
}
