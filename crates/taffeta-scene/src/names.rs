//! Compares the names that people type with those that files hold.

use unicode_normalization::UnicodeNormalization;

use crate::error::{Result, unknown_name};

/// Case matters only where it tells two names apart.
pub(crate) fn place_of(what: &'static str, name: &str, known: &[&str]) -> Result<usize> {
    let wanted = folded(name);
    let exact = known.iter().position(|known| !name.is_empty() && *known == name);
    exact
        .or_else(|| known.iter().position(|known| !wanted.is_empty() && folded(known) == wanted))
        .ok_or_else(|| unknown_name(what, name, known.iter().copied()))
}

/// A name without what people cannot see or rarely mind: its case, the spaces around it, and
/// whether an accent is a letter of its own, as macOS writes it.
pub(crate) fn folded(name: &str) -> String {
    name.trim().to_lowercase().nfc().collect()
}
