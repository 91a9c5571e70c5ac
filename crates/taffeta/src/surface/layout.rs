//! What every cloth model reads and writes, on the host and in its shaders.

use crate::Settings;
use crate::gpu::{Shared, shared_struct};
use crate::mesh::NONE;
use std::f64::consts::TAU;

shared_struct! {
    /// The inputs of one tick.
    pub(crate) struct Tick {
        gravity: [f32; 3],
        seconds: f32,
        wind: [f32; 3],
        air_density: f32,
        gust_phases: [f32; 4],
        breeze_phases: [f32; 2],
        gust: f32,
        breeze: f32,
        grab_target: [f32; 3],
        /// The grabbed cloth's row among the bodies, or `NONE`.
        grab_body: u32,
        /// The grabbed vertex, as the cloth's model numbers it.
        grab_node: u32,
        /// Counts ticks and is never rewound, so a flag that holds it needs no clearing.
        serial: u32,
        /// The newest tick's share in what is drawn.
        blend: f32,
        bodies: u32,
    }
}

shared_struct! {
    /// A cloth's place in the shared buffers.
    pub(crate) struct Body {
        anchor: [[f32; 4]; 3],
        anchor_centre: [f32; 3],
        first_vertex: u32,
        /// Carries the whole cloth along, in the tick of `jumped`.
        jump: [f32; 3],
        jumped: u32,
        /// The serial of a tick that takes its state from the last two published.
        restart: u32,
        vertices: u32,
        first_triangle: u32,
        first_fan: u32,
        first_pin: u32,
        /// The serial of a tick that remembers no contact from before.
        forgets: u32,
        padding: [u32; 2],
        /// How far it goes in this tick if it `drifts`, as cloth does that sleeps and is not worn.
        drift: [f32; 3],
        drifts: u32,
    }
}

shared_struct! {
    pub(crate) struct Fault {
        /// The last tick that went wrong.
        serial: u32,
        count: u32,
        /// 1 once it has no room to tear further.
        is_out_of_room: u32,
        padding: u32,
    }
}

shared_struct! {
    pub(crate) struct PinSpot {
        position: [f32; 3],
        vertex: u32,
    }
}

/// In rad/s. No two share a short period, so gusts do not visibly repeat.
const GUST_RATES: [f64; 4] = [0.9, 2.3, 3.7, 5.3];
const BREEZE_RATES: [f64; 2] = [1.4, 2.3];

impl Tick {
    /// The tick that starts at this time, with nothing grabbed.
    pub fn new(settings: &Settings, seconds: f64) -> Self {
        // Reduced in f64, so the wind is as smooth after a day as after a second.
        let phase = |rate: f64| (rate * seconds % TAU) as f32;
        Self {
            gravity: settings.gravity,
            seconds: settings.tick_seconds(),
            wind: settings.wind.velocity,
            air_density: settings.air_density,
            gust_phases: GUST_RATES.map(phase),
            breeze_phases: BREEZE_RATES.map(phase),
            gust: settings.wind.gust,
            breeze: settings.wind.breeze,
            grab_body: NONE,
            ..Self::default()
        }
    }
}

pub(crate) fn wgsl() -> String {
    let [slow, fast] = BREEZE_RATES;
    [Tick::wgsl(), Body::wgsl(), Fault::wgsl(), PinSpot::wgsl()].concat()
        + &format!("const NONE = {NONE}u;\nconst BREEZE_RATES = vec2f({slow:?}, {fast:?});\n")
}
