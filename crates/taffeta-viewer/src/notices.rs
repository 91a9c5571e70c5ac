//! Errors and warnings, kept until they are dismissed.

use std::fmt::Display;
use std::sync::Arc;

use eframe::egui::mutex::Mutex;

const MOST_NOTICES: usize = 4;
const MOST_CHARACTERS: usize = 800;

/// Clones share one list, so that callbacks can add to it.
#[derive(Clone, Default)]
pub(crate) struct Notices(Arc<Mutex<Vec<String>>>);

impl Notices {
    /// A notice that repeats is listed once. The oldest makes room for the newest.
    pub fn add(&self, notice: impl Display) {
        let mut text = notice.to_string();
        if let Some((end, _)) = text.char_indices().nth(MOST_CHARACTERS) {
            text.replace_range(end.., "…");
        }
        let mut list = self.0.lock();
        if !list.contains(&text) {
            if list.len() == MOST_NOTICES {
                list.remove(0);
            }
            list.push(text);
        }
    }

    /// The value of a result, or a notice of its error.
    pub fn check<T>(&self, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    pub fn list(&self) -> Vec<String> {
        self.0.lock().clone()
    }

    pub fn clear(&self) {
        self.0.lock().clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_errors_stays_short() {
        let notices = Notices::default();
        for i in 0..100 {
            notices.add(i / 2);
        }
        notices.add("é".repeat(5000));
        let list = notices.list();
        assert_eq!(list[..3], ["47", "48", "49"]);
        assert_eq!(list[3].chars().count(), MOST_CHARACTERS + 1);
    }
}
