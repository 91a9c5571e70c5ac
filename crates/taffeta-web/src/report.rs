//! What goes back to JavaScript, as plain objects.

use js_sys::{Array, Float32Array, Object, Reflect, Uint32Array};
use taffeta::interop::{ClothBuffers, ParticleBuffers, wgpu};
use taffeta::{
    ClothId, ClothInfo, ColliderId, Error, Fabric, Forces, Pose, Refined, Rope, Solids, Stats,
    Warning,
};
use taffeta_keys::Cause;
use wasm_bindgen::JsValue;

pub type Result<T> = std::result::Result<T, Refusal>;

/// Thrown as `{ code, message }`, once every borrow has ended.
pub struct Refusal(taffeta_keys::Error);

impl<E: Into<taffeta_keys::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl From<Refusal> for JsValue {
    fn from(Refusal(taffeta_keys::Error { path, cause }): Refusal) -> Self {
        let step = |key: &String| match key.parse::<usize>() {
            Ok(place) => format!("[{place}]"),
            Err(_) => format!(".{key}"),
        };
        let name: String = path.iter().map(step).collect();
        let name = name.trim_start_matches('.');
        let (code, message) = match cause {
            Cause::Engine(error) => (code_of(&error), error.to_string()),
            Cause::Mismatch { expected, found } => {
                ("invalidValue", format!("{name} is {found}, but must be {expected}"))
            }
            Cause::EmptyPin(reason) => ("emptyPin", format!("{name} selects nothing: {reason}")),
            other => ("invalidValue", format!("{name}: {other}")),
        };
        object(&[("code", code.into()), ("message", message.into())])
    }
}

fn code_of(error: &Error) -> &'static str {
    match error {
        Error::DeviceLost { .. } => "deviceLost",
        Error::Gpu { .. } => "gpu",
        Error::IndexOutOfRange { .. } => "indexOutOfRange",
        Error::EmptyPin { .. } => "emptyPin",
        Error::EmptyMesh => "emptyMesh",
        Error::TooLarge { .. } => "tooLarge",
        Error::Removed => "removed",
        _ => "invalidValue",
    }
}

fn object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (key, value) in fields {
        // Only a frozen object or a setter could refuse.
        Reflect::set(&object, &(*key).into(), value).ok();
    }
    object.into()
}

fn floats(items: &[f32]) -> JsValue {
    Float32Array::from(items).into()
}

fn indices(items: &[u32]) -> JsValue {
    Uint32Array::from(items).into()
}

fn buffer(buffer: &wgpu::Buffer) -> JsValue {
    buffer.as_webgpu().into()
}

pub fn stats(stats: Stats) -> JsValue {
    object(&[
        ("vertices", (stats.vertices as f64).into()),
        ("simulatedVertices", (stats.simulated_vertices as f64).into()),
        ("particles", (stats.particles as f64).into()),
        ("dispatches", stats.dispatches.into()),
        ("gpuBytes", (stats.gpu_bytes as f64).into()),
    ])
}

pub fn pose(pose: Pose) -> JsValue {
    object(&[("position", floats(&pose.position)), ("rotation", floats(&pose.rotation))])
}

pub fn warning(warning: &Warning, cloth: Option<u32>) -> JsValue {
    let code = match warning {
        Warning::RolledBack { .. } => "rolledBack",
        Warning::MeshDefects { .. } => "meshDefects",
        Warning::UnlikelySize { .. } => "unlikelySize",
        Warning::Softened { .. } | Warning::AddedInertia { .. } => "softened",
        Warning::Slow { .. } => "slow",
        Warning::StartsCrossed { .. } => "startsCrossed",
        Warning::ContactOverflow { .. } => "contactOverflow",
        Warning::ContactOverload { .. } => "contactOverload",
        Warning::OutOfRoomToTear { .. } => "outOfRoomToTear",
        _ => "other",
    };
    let message = warning.to_string();
    object(&[("code", code.into()), ("message", message.into()), ("cloth", cloth.into())])
}

fn fabric(fabric: Fabric) -> JsValue {
    object(&[
        ("density", fabric.density.into()),
        ("stretch", fabric.stretch.map(JsValue::from).iter().collect::<Array>().into()),
        ("shear", fabric.shear.into()),
        ("bend", fabric.bend.into()),
        ("internalDamping", fabric.internal_damping.into()),
        ("drag", fabric.drag.into()),
        ("lift", fabric.lift.into()),
    ])
}

pub fn cloth_info(info: ClothInfo) -> JsValue {
    if let Some(rope) = info.rope {
        let [density, stretch, bend] = rope.material();
        return object(&[
            ("start", floats(info.start.as_flattened())),
            ("lines", lines(rope)),
            ("pinned", indices(info.pinned)),
            ("radius", rope.radius.into()),
            ("density", density.into()),
            ("stretch", stretch.into()),
            ("bend", bend.into()),
            ("deliveredStretch", info.delivered_stretch.into()),
            ("substeps", info.substeps.into()),
            ("isAsleep", info.is_asleep.into()),
        ]);
    }
    object(&[
        ("start", floats(info.start.as_flattened())),
        ("triangles", indices(info.triangles.as_flattened())),
        ("pinned", indices(info.pinned)),
        ("fabric", info.fabric.map(fabric).into()),
        ("delivered", info.delivered.map(fabric).into()),
        ("addedInertiaBelow", info.added_inertia_below.into()),
        ("quality", info.quality.into()),
        ("substeps", info.substeps.into()),
        ("simulatedVertices", info.simulated_vertices.into()),
        ("isAsleep", info.is_asleep.into()),
    ])
}

pub fn cloth_forces(forces: &Forces, cloth: ClothId) -> Result<JsValue> {
    let (held, on_held) = forces.held_forces(cloth)?;
    Ok(object(&[
        ("pinForces", floats(forces.pin_forces(cloth)?.as_flattened())),
        ("held", indices(held)),
        ("heldForces", floats(on_held.as_flattened())),
    ]))
}

pub fn collider_forces(forces: &Forces, collider: ColliderId) -> Result<JsValue> {
    Ok(object(&[
        ("force", floats(&forces.force(collider)?)),
        ("torque", floats(&forces.torque(collider)?)),
    ]))
}

pub fn solid(solids: &Solids, id: ColliderId, number: u32) -> taffeta::Result<JsValue> {
    let state = solids.state(id)?;
    Ok(object(&[
        ("id", number.into()),
        ("position", floats(&state.pose.position)),
        ("rotation", floats(&state.pose.rotation)),
        ("velocity", floats(&state.velocity)),
        ("angularVelocity", floats(&state.angular_velocity)),
        ("impulse", floats(&solids.impulse(id)?)),
        ("angularImpulse", floats(&solids.angular_impulse(id)?)),
    ]))
}

pub fn cloth_buffers(buffers: &ClothBuffers, room_to_tear: u32) -> JsValue {
    object(&[
        ("positions", buffer(&buffers.positions)),
        ("normals", buffer(&buffers.normals)),
        ("firstVertex", buffers.first_vertex.into()),
        ("vertexCount", buffers.vertex_count.into()),
        ("indices", buffer(&buffers.indices)),
        ("firstIndex", buffers.first_index.into()),
        ("indexCount", buffers.index_count.into()),
        ("roomToTear", room_to_tear.into()),
    ])
}

pub fn last_ticks([previous, current]: &[wgpu::Buffer; 2], rate: u32) -> JsValue {
    object(&[("previous", buffer(previous)), ("current", buffer(current)), ("rate", rate.into())])
}

pub fn particle_buffers(buffers: &ParticleBuffers) -> JsValue {
    object(&[
        ("current", buffer(&buffers.current)),
        ("previous", buffer(&buffers.previous)),
        ("blend", buffers.blend.into()),
        ("components", buffers.components.into()),
        ("count", buffers.count.into()),
    ])
}

pub fn sewn(mesh: &taffeta::Mesh) -> JsValue {
    object(&[
        ("positions", floats(mesh.positions.as_flattened())),
        ("triangles", indices(mesh.triangles.as_flattened())),
        (
            "cornerUvs",
            floats(mesh.uvs.as_deref().unwrap_or_default().as_flattened().as_flattened()),
        ),
    ])
}

fn lines(rope: &Rope) -> JsValue {
    rope.lines.iter().map(|line| indices(line)).collect::<Array>().into()
}

pub fn strands(rope: &Rope) -> JsValue {
    object(&[("points", floats(rope.points.as_flattened())), ("lines", lines(rope))])
}

pub fn refined(refined: &Refined) -> JsValue {
    let origins = || refined.vertex_origins.iter();
    object(&[
        ("positions", floats(refined.mesh.positions.as_flattened())),
        ("triangles", indices(refined.mesh.triangles.as_flattened())),
        ("triangleOrigins", indices(&refined.triangle_origins)),
        ("originVertices", indices(&origins().flat_map(|it| it.vertices).collect::<Vec<_>>())),
        ("originWeights", floats(&origins().flat_map(|it| it.weights).collect::<Vec<_>>())),
    ])
}
