// Particles as instances of a two-triangle square, and the walls around them.

struct Particles {
    color: vec3f,
    blend: f32,
    half_size: vec3f,
    components: u32,
    walls_min: vec3f,
    // Scales x, to give a flat picture its shape.
    stretch: f32,
    walls_max: vec3f,
    walls_color: vec3f,
}

@group(1) @binding(0) var<uniform> particles: Particles;
@group(1) @binding(1) var<storage> previous: array<f32>;
@group(1) @binding(2) var<storage> current: array<f32>;

// Nothing is drawn smaller than this many pixels from its middle to its side.
const LEAST_HALF_SIZE = 0.6;

fn coordinate(index: u32) -> f32 {
    return mix(previous[index], current[index], particles.blend);
}

fn center(particle: u32) -> vec3f {
    let first = particle * particles.components;
    var position = vec3f(coordinate(first), coordinate(first + 1u), 0.0);
    if particles.components > 2u {
        position.z = coordinate(first + 2u);
    }
    return position;
}

fn stretched(position: vec3f) -> vec3f {
    return position * vec3f(particles.stretch, 1.0, 1.0);
}

@vertex
fn square_vertex(
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) particle: u32,
) -> @builtin(position) vec4f {
    let middle = stretched(center(particle));
    let least = LEAST_HALF_SIZE * view.pixel * -to_view(middle).z;
    let half_size = max(stretched(particles.half_size).xy, vec2f(least));
    return to_clip(to_view(middle + vec3f((2.0 * square_corner(vertex) - 1.0) * half_size, 0.0)));
}

@fragment
fn square() -> @location(0) vec4f {
    return output(particles.color, 1.0);
}

struct Ball {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    // Its middle, and its radius.
    @location(1) @interpolate(flat) in_view: vec4f,
}

struct BallPixel {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn ball_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) particle: u32) -> Ball {
    let middle = to_view(center(particle));
    let size = particles.half_size;
    let radius = max(max(size.x, max(size.y, size.z)), LEAST_HALF_SIZE * view.pixel * -middle.z);
    let offset = 2.0 * square_corner(vertex) - 1.0;
    return Ball(to_clip(middle + vec3f(offset * radius, 0.0)), offset, vec4f(middle, radius));
}

@fragment
fn ball(sprite: Ball) -> BallPixel {
    let from_middle = length(sprite.offset);
    let coverage = saturate(0.5 + (1.0 - from_middle) / abs(dpdx(sprite.offset.x)));
    let height = sqrt(saturate(1.0 - from_middle * from_middle));
    let normal = normalize(vec3f(sprite.offset, height));
    let surface = sprite.in_view.xyz + normal * sprite.in_view.w;
    let clip = to_clip(surface);
    return BallPixel(output(lit(particles.color, normal, surface), coverage), clip.z / clip.w);
}

@fragment
fn ball_shadow(sprite: Ball) {
    if length(sprite.offset) > 1.0 {
        discard;
    }
}

fn wall_point(share: vec3f) -> vec4f {
    return to_clip(to_view(stretched(mix(particles.walls_min, particles.walls_max, share))));
}

// The background of a flat picture.
@vertex
fn backdrop_vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return wall_point(vec3f(square_corner(vertex), 0.0));
}

// The box's twelve edges: four along each axis.
@vertex
fn outline_vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    let bit = (vec3u(0u, 1u, 2u) + vertex / 8u) % 3u;
    return wall_point(vec3f((vec3u(vertex) >> bit) & vec3u(1u)));
}

@fragment
fn walls() -> @location(0) vec4f {
    return output(particles.walls_color, 1.0);
}
