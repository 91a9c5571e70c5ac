//! Keeps the page's address in step with the scene, so that a link or a reload shows the same.

use std::sync::Arc;

use super::page::Page;
use crate::document::Tuning;
use crate::stage::Stage;

/// All that the address was last made from.
#[derive(Default)]
pub(super) struct Address(Option<(Arc<str>, Tuning, bool)>);

impl Address {
    pub fn update(&mut self, page: &Page, stage: &Stage) {
        let (text, tuning) = (&stage.scene().origin().text, stage.tuning());
        let unsaved = stage.document.unsaved;
        if self
            .0
            .as_ref()
            .is_some_and(|old| Arc::ptr_eq(&old.0, text) && old.1 == tuning && old.2 == unsaved)
        {
            return;
        }
        self.0 = Some((text.clone(), tuning, unsaved));
        let address = stage.keys().ok().and_then(|keys| stage.document.address(&keys));
        let (scene, overrides) = address.unzip();
        page.follow(scene, overrides.unwrap_or_default(), unsaved);
    }
}
