//! The engine's behaviour, through its public interface. Scenes are small, for a software GPU.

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
mod properties;
mod readback;
mod rollback;
mod snapshots;
mod support;
mod wind;
