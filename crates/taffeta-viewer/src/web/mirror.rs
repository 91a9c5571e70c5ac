//! Tells the page what the canvas's widgets are, so that it can mirror them in hidden HTML for
//! screen readers and for tests.

use std::collections::HashMap;

use eframe::egui::accesskit::{
    Action, ActionRequest, Node, NodeId, Role, Toggled, TreeId, TreeUpdate,
};
use eframe::egui::{Context, Event};
use serde_json::{Value, json};
use web_time::{Duration, Instant};

use super::page::Page;

const PERIOD: Duration = Duration::from_millis(100);
/// What input has changed shows within this many frames, which are all mirrored.
const PROMPT_FRAMES: u32 = 4;

pub(super) struct Mirror {
    due: Instant,
    prompt_frames: u32,
}

impl Mirror {
    pub fn new(ctx: &Context) -> Self {
        ctx.enable_accesskit();
        Self { due: Instant::now(), prompt_frames: 0 }
    }

    pub fn hear_input(&mut self) {
        self.prompt_frames = PROMPT_FRAMES;
    }

    pub fn update(&mut self, page: &Page, update: &TreeUpdate) {
        if self.prompt_frames == 0 && Instant::now() < self.due {
            return;
        }
        self.prompt_frames = self.prompt_frames.saturating_sub(1);
        self.due = Instant::now() + PERIOD;

        let nodes: HashMap<_, _> = update.nodes.iter().map(|(id, node)| (*id, node)).collect();
        let mut to_visit: Vec<_> = update.tree.iter().map(|tree| tree.root).collect();
        let mut widgets = Vec::new();
        while let Some(id) = to_visit.pop() {
            let Some(node) = nodes.get(&id) else { continue };
            widgets.extend(describe(id, node));
            to_visit.extend(node.children().iter().rev());
        }
        page.show_widgets(&Value::from(widgets).to_string());
    }
}

/// A `Widget` of `web/src/element/mirror.js`.
fn describe(id: NodeId, node: &Node) -> Option<Value> {
    let (role, text) = match node.role() {
        Role::Label => ("paragraph", node.value()?),
        Role::Slider => ("meter", node.label()?),
        Role::Button | Role::DisclosureTriangle => ("button", node.label()?),
        Role::Image => ("img", node.label()?),
        _ => return None,
    };
    let bounds = node.bounds()?;
    Some(json!({
        "id": id.0.to_string(),
        "role": role,
        "text": text,
        "value": node.numeric_value(),
        "pressed": node.toggled().map(|toggled| toggled == Toggled::True),
        "rect": [bounds.x0, bounds.y0, bounds.width(), bounds.height()],
    }))
}

/// A press of one of the mirror's buttons, as input for egui.
pub(super) fn pressed(page: &Page) -> Option<Event> {
    Some(Event::AccessKitActionRequest(ActionRequest {
        action: Action::Click,
        target_tree: TreeId::ROOT,
        target_node: NodeId(page.take_pressed_widget()?.parse().ok()?),
        data: None,
    }))
}
