//! The engine's behaviour, through its public interface. Scenes are small, for a software GPU.

mod attachments;
mod bad_input;
mod changes;
mod characters;
mod clock;
mod contact;
mod devices;
mod grab;
mod meshes;
mod particles;
mod pins;
mod pressure;
mod properties;
mod readback;
mod recording;
mod regions;
mod reset;
mod rest_shape;
mod rollback;
mod snapshots;
mod stiffness;
mod stitches;
mod support;
mod wind;
