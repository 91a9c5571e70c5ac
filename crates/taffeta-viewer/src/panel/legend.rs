//! What the colours of strain mean.

use eframe::egui::{
    Align, Align2, Area, Color32, Context, Id, Layout, Mesh, Order, Rect, Shape, Ui, vec2,
};
use taffeta_render::Look;

use super::theme;

const MARGIN: f32 = 12.0;
const WIDTH: f32 = 168.0;
const BAR_HEIGHT: f32 = 10.0;

pub(crate) fn legend(ctx: &Context, picture: Rect) {
    let area = Area::new(Id::unique("legend"))
        .pivot(Align2::RIGHT_BOTTOM)
        .fixed_pos(picture.right_bottom() - vec2(MARGIN, MARGIN));
    // Notices lie over it, and drags go through it.
    area.order(Order::Background).interactable(false).fade_in(false).show(ctx, |ui| {
        theme::panel_frame(8).corner_radius(6).show(ui, |ui| {
            theme::set_dense(ui);
            ui.set_width(WIDTH);
            row(ui, &["Compressed", "Stretched"]);
            bar(ui);
            let [low, _, high] = Look::STRAIN_SCALE.map(|stop| format!("{:+.0}%", 100.0 * stop.0));
            row(ui, &[&low, "0", &high]);
        });
    });
}

/// Spread from end to end.
fn row(ui: &mut Ui, texts: &[&str]) {
    ui.columns(texts.len(), |columns| {
        for (place, (column, text)) in columns.iter_mut().zip(texts).enumerate() {
            let align = match place {
                0 => Align::Min,
                _ if place + 1 == texts.len() => Align::Max,
                _ => Align::Center,
            };
            column.with_layout(Layout::top_down(align), |ui| ui.label(*text));
        }
    });
}

fn bar(ui: &mut Ui) {
    let (_, rect) = ui.allocate_space(vec2(WIDTH, BAR_HEIGHT));
    let mut mesh = Mesh::default();
    for (share, (_, color)) in [0.0, 0.5, 1.0].into_iter().zip(Look::STRAIN_SCALE) {
        let [red, green, blue] = color.map(|channel| (255.0 * channel).round() as u8);
        for side in [0.0, 1.0] {
            let corner = rect.lerp_inside(vec2(share, side));
            mesh.colored_vertex(corner, Color32::from_rgb(red, green, blue));
        }
    }
    (0..4).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    ui.painter().add(Shape::mesh(mesh));
}
