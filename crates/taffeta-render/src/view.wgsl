// The camera and the light. Every other shader of the renderer starts with this file.

struct View {
    rotation: mat3x3f,
    look_at: vec3f,
    distance: f32,
    // From view space to clip space, in x and y.
    zoom: vec2f,
    // The height of a pixel, one metre in front of the eye.
    pixel: f32,
    // Nonzero where the target texture holds linear light, not displayed values.
    linear_target: u32,
}

@group(0) @binding(0) var<uniform> view: View;

const TO_LIGHT = vec3f(0.48, 0.78, 0.38);
const AMBIENT = 0.07;
const DIFFUSE = 0.96;
const HIGHLIGHT = 0.42;
const HIGHLIGHT_EXPONENT = 40.0;
// The near plane, as a share of the distance to the camera's target.
const NEAR = 0.01;

fn to_view(position: vec3f) -> vec3f {
    // Subtracting first keeps precision far from the origin.
    return view.rotation * (position - view.look_at) - vec3f(0.0, 0.0, view.distance);
}

// Depth runs from 1 at the near plane to 0 at infinity, where floats are densest.
fn to_clip(in_view: vec3f) -> vec4f {
    return vec4f(in_view.xy * view.zoom, NEAR * view.distance, -in_view.z);
}

// The corners of a square's triangles, from (0, 0) to (1, 1). Bit i of each mask is for vertex i.
fn square_corner(vertex: u32) -> vec2f {
    return vec2f((vec2u(0x32u, 0x2cu) >> vec2u(vertex)) & vec2u(1u));
}

fn to_linear(displayed: vec3f) -> vec3f {
    let curve = pow((displayed + 0.055) / 1.055, vec3f(2.4));
    return select(curve, displayed / 12.92, displayed <= vec3f(0.04045));
}

fn to_displayed(light: vec3f) -> vec3f {
    let curve = 1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055;
    return select(curve, light * 12.92, light <= vec3f(0.0031308));
}

// The displayed colour of a lit surface. `normal` is a unit vector on the eye's side of it.
fn lit(color: vec3f, normal: vec3f, in_view: vec3f) -> vec3f {
    let to_light = normalize(TO_LIGHT);
    let halfway = normalize(to_light - normalize(in_view));
    let diffuse = AMBIENT + DIFFUSE * max(dot(normal, to_light), 0.0);
    let highlight = HIGHLIGHT * pow(max(dot(normal, halfway), 1e-3), HIGHLIGHT_EXPONENT);
    return to_displayed(to_linear(color) * diffuse) + highlight;
}

// What to write so that the target shows `displayed`.
fn output(displayed: vec3f, coverage: f32) -> vec4f {
    let color = saturate(displayed);
    if view.linear_target != 0u {
        return vec4f(to_linear(color), coverage);
    }
    return vec4f(color, coverage);
}
