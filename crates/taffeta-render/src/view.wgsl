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
    // From view space to the sun's, both about `look_at`.
    to_sun: mat3x3f,
    background: vec3f,
    // Zero where there is no sun.
    sun_distance: f32,
    sun_zoom: f32,
    // The width of a pixel of the shadow map, in m.
    sun_pixel: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var shadows: texture_depth_2d;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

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

fn turned(rotation: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

fn unit_or(vector: vec3f, fallback: vec3f) -> vec3f {
    let squared = dot(vector, vector);
    return select(fallback, vector * inverseSqrt(squared), squared > 1e-20);
}

// The normal of the deformed triangle, on the eye's side whichever way it is wound.
fn face_normal(in_view: vec3f) -> vec3f {
    let pixel = view.pixel * in_view.z;
    return unit_or(cross(dpdy(in_view) / pixel, dpdx(in_view) / pixel), vec3f(0.0, 0.0, 1.0));
}

fn smooth_normal(normal: vec3f, in_view: vec3f) -> vec3f {
    let face = face_normal(in_view);
    let blended = unit_or(normal, face);
    return select(blended, -blended, dot(blended, face) < 0.0);
}

// The share of the sun that reaches a surface.
fn sunshine(normal: vec3f, in_view: vec3f) -> f32 {
    // Lifted off the surface, which would otherwise shade itself.
    let about_target = in_view + vec3f(0.0, 0.0, view.distance) + normal * (3.5 * view.sun_pixel);
    let seen = view.to_sun * about_target - vec3f(0.0, 0.0, view.sun_distance - view.sun_pixel);
    let spot = 0.5 + vec2f(0.5, -0.5) * seen.xy * view.sun_zoom / -seen.z;
    let depth = NEAR * view.sun_distance / -seen.z;
    var sum = 0.0;
    for (var tap = 0u; tap < 9u; tap++) {
        let offset = 1.5 * (vec2f(vec2u(tap % 3u, tap / 3u)) - 1.0) / vec2f(textureDimensions(shadows));
        sum += textureSampleCompareLevel(shadows, shadow_sampler, spot + offset, depth);
    }
    let from_middle = abs(spot - 0.5);
    return mix(sum / 9.0, 1.0, smoothstep(0.45, 0.5, max(from_middle.x, from_middle.y)));
}

fn sunlit(color: vec3f, normal: vec3f, in_view: vec3f) -> vec3f {
    let to_light = vec3f(0.0, 0.0, 1.0) * view.to_sun;
    let to_eye = -normalize(in_view);
    let sun = max(dot(normal, to_light), 0.0) * sunshine(normal, in_view);
    // The sky, and a little light from the eye, keep folds readable in the shade.
    let shade = 0.13 + 0.07 * dot(normal, view.rotation[1]) + 0.17 * max(dot(normal, to_eye), 0.0);
    let sheen = 0.05 * pow(max(dot(normal, normalize(to_light + to_eye)), 1e-3), 24.0);
    return to_displayed(to_linear(color) * (shade + 0.72 * sun) + sheen * sun);
}

// The displayed colour of a lit surface. `normal` is a unit vector on the eye's side of it.
fn lit(color: vec3f, normal: vec3f, in_view: vec3f) -> vec3f {
    if view.sun_distance > 0.0 {
        return sunlit(color, normal, in_view);
    }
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
