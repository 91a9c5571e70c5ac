//! Real-time cloth and particles that live on the GPU.
//!
//! A [`World`] holds cloths, particle sets and [`Collider`]s, and advances them in ticks of a fixed
//! length. It needs no window and no file. Units are SI, and +y is up.
//!
//! ```
//! use taffeta::{Cloth, Fabric, Gpu, Mesh, Pin, Settings, World};
//!
//! let mut cloth = Cloth::new(Mesh::grid([1.0, 1.0], [16, 16])?);
//! cloth.fabric = Fabric::SILK;
//! cloth.pins.push(Pin::vertices([0, 15]));
//!
//! let mut world = World::new(&Gpu::new()?, Settings::default())?;
//! let sheet = world.add_cloth(&cloth)?;
//! world.step(30)?;
//!
//! let frame = world.read()?.wait()?;
//! assert!(frame.positions(sheet)?[255][1] < -0.1);
//! # Ok::<(), taffeta::Error>(())
//! ```
//!
//! To draw from the GPU's buffers, or to run on your own wgpu device, see [`interop`].

mod characters;
mod clock;
mod colliders;
mod constraints;
mod contact;
mod environments;
mod error;
mod fabric;
mod forces;
mod frame;
mod friction;
mod gpu;
mod ids;
pub mod interop;
mod maps;
mod matrix;
mod mesh;
mod motion;
mod mover;
mod parallel;
mod particles;
mod pins;
mod pose;
mod readback;
mod settings;
mod slicing;
mod snapshot;
mod sorting;
mod springs;
mod surface;
mod warning;
mod world;

#[doc(hidden)]
pub use characters::wear::Fitting;
pub use characters::wear::{Fit, Inertia, MaxDistance, Wear};
pub use characters::{
    Bind, Channel, Character, Clip, Interpolation, Joint, MorphChannel, MorphTarget, Skin,
    Transform, Values, Weights,
};
#[doc(hidden)]
pub use colliders::Obstacles;
pub use colliders::{Collider, Ignore, Shape, SolidState, VertexCache};
pub use constraints::{Stitch, StitchSide};
pub use error::{Error, Result};
pub use fabric::{Cloth, Fabric, Region, RestShape, Rope, Stiffness};
pub use forces::Forces;
pub use frame::Frame;
pub use gpu::Gpu;
pub use ids::{ClothId, ColliderId, EnvironmentId, ParticlesId, StitchId};
pub use mesh::{Mesh, MeshReport, Refined, VertexOrigin};
pub use motion::{Ending, Keyframe, Motion};
pub use particles::{Dimensions, ParticleStart, Particles};
pub use pins::{Pin, Sway};
pub use pose::Pose;
pub use readback::Readback;
pub use settings::{Settings, Wind};
pub use snapshot::Snapshot;
pub use springs::{SpringCloth, Springs};
pub use surface::Torn;
pub use warning::Warning;
pub use world::{ClothInfo, ColliderInfo, Edges, Solids, Stats, Velocities, World};

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
