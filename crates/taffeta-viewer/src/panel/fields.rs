//! Sliders and number fields that a swipe leaves alone, and that say why they refuse a typed value.

use std::ops::RangeInclusive;

use eframe::egui::style::ScrollAnimation;
use eframe::egui::{DragValue, Rect, Response, Slider, SliderClamping, Ui, vec2};

use super::{Inputs, theme};

pub(super) const NAME_WIDTH: f32 = 58.0;
const VALUE_WIDTH: f32 = 112.0;

#[derive(Clone)]
pub(super) struct Field<'a> {
    pub name: &'a str,
    pub unit: &'a str,
    pub range: RangeInclusive<f32>,
    pub scale: Scale,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scale {
    Linear,
    Logarithmic,
    /// Its range is whole turns, and a value past one end comes in at the other.
    Circular,
}

impl<'a> Field<'a> {
    pub fn new(name: &'a str, range: RangeInclusive<f32>, unit: &'a str, scale: Scale) -> Self {
        Self { name, unit, range, scale }
    }

    /// A row with its name.
    pub fn slider(&self, ui: &mut Ui, inputs: &Inputs, value: &mut f32) -> Response {
        let row = ui.horizontal(|ui| {
            theme::cell(ui, NAME_WIDTH, |ui| ui.label(self.name));
            ui.spacing_mut().slider_width = (ui.available_width() - VALUE_WIDTH).max(40.0);
            let parser = self.parser(inputs, short((*value).into()));
            // A scene's own value may lie outside the range, and stays until it is edited.
            let slider = Slider::from_get_set(self.wide_range(), guarded(ui, inputs, value))
                .clamping(SliderClamping::Edits)
                .logarithmic(self.scale == Scale::Logarithmic)
                .update_while_editing(false)
                .suffix(self.unit)
                .custom_formatter(|value, _| short(value))
                .custom_parser(parser);
            ui.add(slider).accessible_name(self.name)
        });
        pass_on_swipe(ui, inputs, row.inner)
    }

    /// A number alone, which a drag changes by `speed` for each point.
    pub fn number(&self, ui: &mut Ui, inputs: &Inputs, value: &mut f32, speed: f32) -> Response {
        let parser = self.parser(inputs, value.to_string());
        let field = DragValue::from_get_set(guarded(ui, inputs, value))
            .range(self.wide_range())
            .clamp_existing_to_range(false)
            .speed(speed)
            .update_while_editing(false)
            .suffix(self.unit)
            .custom_formatter(|value, _| (value as f32).to_string())
            .custom_parser(parser);
        let response = ui.add(field).accessible_name(self.name);
        pass_on_swipe(ui, inputs, response)
    }

    fn wide_range(&self) -> RangeInclusive<f64> {
        f64::from(*self.range.start())..=f64::from(*self.range.end())
    }

    /// What is `shown` may be rounded, so leaving it as it is changes nothing.
    fn parser(&self, inputs: &'a Inputs, shown: String) -> impl Fn(&str) -> Option<f64> {
        move |text| (text != shown).then(|| inputs.notices.check(self.parse(text)))?.map(f64::from)
    }

    fn parse(&self, typed: &str) -> Result<f32, String> {
        let Self { name, unit, range, scale } = self;
        let text = typed.trim().trim_end_matches(unit.trim()).replace('−', "-");
        let text: String = text.split_whitespace().collect();
        if let Some((whole, part)) = text.split_once(',')
            && part.len() == 3
            && part.bytes().all(|it| it.is_ascii_digit())
            && whole.trim_start_matches('-').parse::<u16>().is_ok_and(|it| (1..1000).contains(&it))
        {
            return Err(format!("{name}: “{typed}” could be {whole}{part} or {whole}.{part}"));
        }
        let value = text.replace(',', ".").parse::<f32>().ok().filter(|it| it.is_finite());
        let value = value.ok_or_else(|| format!("{name}: “{typed}” is not a number"))?;
        let (low, high) = (*range.start(), *range.end());
        match scale {
            _ if range.contains(&value) => Ok(value),
            Scale::Circular => Ok((value - low).rem_euclid(high - low) + low),
            _ => {
                let [low, high] = [low, high].map(|end| short(end.into()));
                Err(format!("{name} goes from {low} to {high}{unit}, and “{typed}” is outside"))
            }
        }
    }
}

fn guarded<'a>(
    ui: &Ui,
    inputs: &Inputs,
    value: &'a mut f32,
) -> impl FnMut(Option<f64>) -> f64 + use<'a> {
    let row = Rect::from_x_y_ranges(ui.cursor().x_range(), ui.max_rect().y_range());
    let may_change = inputs.swipe.allows(row.expand(ui.style().interaction.interact_radius));
    move |new| {
        if let Some(new) = new.filter(|_| may_change) {
            *value = new as f32;
        }
        f64::from(*value)
    }
}

/// The field has the drag, so the panel would not scroll by itself.
fn pass_on_swipe(ui: &Ui, inputs: &Inputs, response: Response) -> Response {
    if response.dragged() && inputs.swipe.scrolls() {
        ui.scroll_with_delta_animation(vec2(0.0, response.drag_delta().y), ScrollAnimation::none());
    }
    response
}

/// About three significant digits.
pub(super) fn short(value: f64) -> String {
    let size = value.abs();
    if size > 0.0 && size < 1e-3 {
        return format!("{value:.1e}");
    }
    let scale = 10f64.powf((2.0 - size.log10().floor()).clamp(0.0, 5.0));
    ((value * scale).round() / scale).to_string()
}

#[cfg(test)]
mod tests {
    use eframe::egui::{
        Context, Event, Modifiers, PointerButton, Pos2, RawInput, ScrollArea, TouchDeviceId,
        TouchId, TouchPhase, Vec2,
    };

    use super::*;
    use crate::notices::Notices;
    use crate::panel::Swipe;

    #[test]
    fn values_are_short() {
        let texts = [0.0, 0.15000000596, 5e-6, 3000.4, -53.1301].map(short);
        assert_eq!(texts, ["0", "0.15", "5.0e-6", "3000", "-53.1"]);
    }

    #[test]
    fn a_typed_value_is_taken_as_meant_or_refused_with_a_cause() {
        let weft = Field::new("Weft", 0.0..=100_000.0, " N/m", Scale::Logarithmic);
        for (text, value) in [("0,5", 0.5), ("0,125", 0.125), (" 85 000 N/m", 85e3), ("1e3", 1e3)] {
            assert_eq!(weft.parse(text), Ok(value));
        }
        for text in ["NaN", "inf", "1e99", "", "silk", "1,000.5"] {
            assert_eq!(weft.parse(text), Err(format!("Weft: “{text}” is not a number")));
        }
        assert!(weft.parse("85,000").unwrap_err().contains("85000 or 85.000"));
        assert!(weft.parse("−1").unwrap_err().contains("from 0 to 100000 N/m"));

        let heading = Field::new("Heading", -180.0..=180.0, "°", Scale::Circular);
        let headings = ["270", "180°", "-190", "720"].map(|text| heading.parse(text).unwrap());
        assert_eq!(headings, [-90.0, 180.0, 170.0, 0.0]);
    }

    /// Moves a finger from a slider, with a browser's events. Returns the value, and the scroll.
    fn touch(by: Vec2, frame_for_each_event: bool) -> (f32, f32) {
        let (ctx, notices, mut swipe) = (Context::default(), Notices::default(), Swipe::default());
        let from = Pos2::new(200.0, 210.0);
        let button = |pos, pressed| {
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            Event::PointerButton { pos, button, pressed, modifiers }
        };
        let finger = |phase, pos| Event::Touch {
            device_id: TouchDeviceId(0),
            id: TouchId(0),
            phase,
            pos,
            force: None,
        };
        let mut steps = vec![vec![button(from, true), finger(TouchPhase::Start, from)]];
        steps.extend([0.05, 0.3, 0.6, 1.0].map(|it| vec![Event::PointerMoved(from + it * by)]));
        steps.push(vec![button(from + by, false)]);
        if !frame_for_each_event {
            steps = vec![steps.concat()];
        }
        let before = [vec![], vec![], vec![button(from, true)]];
        let after = [vec![button(from + by, false), finger(TouchPhase::End, from + by)], vec![]];

        let (mut value, mut scroll) = (0.0, 0.0);
        for events in before.into_iter().chain(steps).chain(after) {
            swipe.read(&events);
            let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(400.0, 300.0)));
            let mut output =
                ctx.run_ui(RawInput { events, screen_rect, ..Default::default() }, |ui| {
                    let inputs = Inputs { swipe: &swipe, notices: &notices, is_busy: false };
                    let area = ScrollArea::vertical().show(ui, |ui| {
                        ui.add_space(200.0);
                        Field::new("", 0.0..=1.0, "", Scale::Linear)
                            .slider(ui, &inputs, &mut value);
                        ui.add_space(900.0);
                    });
                    scroll = area.state.clamped_offset().y;
                });
            output.textures_delta.clear();
        }
        (value, scroll)
    }

    #[test]
    fn a_swipe_across_a_slider_scrolls_and_a_tap_or_a_slide_sets_it() {
        let (value, scroll) = touch(vec2(15.0, -100.0), true);
        assert!(value == 0.0 && scroll > 90.0, "{value}, {scroll}");
        assert_eq!(touch(vec2(15.0, -100.0), false).0, 0.0);
        for slow in [false, true] {
            let [tap, slide] = [Vec2::ZERO, vec2(60.0, -10.0)].map(|by| touch(by, !slow));
            assert!(tap.0 > 0.4 && slide.0 > tap.0 + 0.2 && slide.1 == 0.0, "{tap:?}, {slide:?}");
        }
    }
}
