//! The engine's error type, and the checks on input that raise it.

use std::fmt::Debug;
use std::ops::RangeInclusive;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

const INSTALL_HINT: &str = if cfg!(target_family = "wasm") {
    "Use a browser with WebGPU turned on, on an https or localhost page"
} else if cfg!(target_os = "linux") {
    "Install your GPU's Vulkan driver or, to run without a GPU, Mesa's software driver \
     (Debian and Ubuntu: sudo apt-get install libvulkan1 mesa-vulkan-drivers)"
} else {
    "Install a current driver for your GPU, with Vulkan, Metal or Direct3D 12"
};

/// Why a call failed. A call that is refused for its input leaves the world as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No GPU could be opened.
    #[error("no GPU adapter was found. {INSTALL_HINT}. ({detail})")]
    #[non_exhaustive]
    NoAdapter {
        /// What the graphics API said.
        detail: String,
    },
    /// The GPU was reset, removed or destroyed. Make a new [`Gpu`](crate::Gpu) and a new world.
    #[error("the GPU device was lost: {reason}")]
    #[non_exhaustive]
    DeviceLost {
        /// What the graphics API said.
        reason: String,
    },
    /// The GPU refused some work, most often for lack of memory.
    #[error("the GPU reported an error: {message}")]
    #[non_exhaustive]
    Gpu {
        /// What the graphics API said.
        message: String,
    },
    /// A value is not finite, or outside its range.
    #[error("{name} is {value}, but must be {expected}")]
    #[non_exhaustive]
    InvalidValue {
        /// The field or argument.
        name: String,
        /// What it held.
        value: String,
        /// What it may hold, with the unit.
        expected: String,
    },
    /// An index names a vertex that does not exist.
    #[error(
        "{name} names vertex {index}, which is out of range: there are {count}, counted from 0"
    )]
    #[non_exhaustive]
    IndexOutOfRange {
        /// Where the index stands.
        name: String,
        /// The index.
        index: u32,
        /// The number of vertices.
        count: usize,
    },
    /// A pin holds no vertex of the cloth.
    #[error("pin {pin} selects nothing: {reason}")]
    #[non_exhaustive]
    EmptyPin {
        /// Its place in the cloth's list of pins.
        pin: usize,
        /// Why it is empty.
        reason: String,
    },
    /// A mesh has no surface.
    #[error("the mesh has no triangle with any area")]
    EmptyMesh,
    /// Something is past a limit of the engine or of the adapter.
    #[error("too large: {what} would be {needed}, and the limit is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What was counted.
        what: String,
        /// How many it needs.
        needed: u64,
        /// How many are possible.
        limit: u64,
    },
    /// A snapshot is damaged, is from a later release, or is of another world.
    #[error("the snapshot cannot be used: {reason}")]
    #[non_exhaustive]
    Snapshot {
        /// What is wrong with it.
        reason: String,
    },
    /// A handle names something that was removed, or that belongs to another world.
    #[error(
        "this cloth, rope, collider, stitch or particle set was removed, or belongs to another world"
    )]
    Removed,
}

/// An [`Error::InvalidValue`].
pub fn invalid(name: &str, value: impl Debug, expected: &str) -> Error {
    Error::InvalidValue {
        name: name.into(),
        value: format!("{value:?}"),
        expected: expected.into(),
    }
}

pub(crate) fn require(holds: bool, name: &str, value: impl Debug, expected: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(invalid(name, value, expected)) }
}

pub(crate) fn positive(name: &str, value: f32, unit: &str) -> Result<()> {
    let holds = value.is_finite() && value > 0.0;
    require(holds, name, value, &format!("a positive number ({unit})"))
}

pub(crate) fn not_negative(name: &str, value: f32, unit: &str) -> Result<()> {
    let holds = value.is_finite() && value >= 0.0;
    require(holds, name, value, &format!("zero or more ({unit})"))
}

pub(crate) fn within<T: PartialOrd + Debug>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    let expected = format!("from {:?} to {:?}", range.start(), range.end());
    require(range.contains(&value), name, value, &expected)
}

pub(crate) fn finite(name: &str, value: &[f32], unit: &str) -> Result<()> {
    let holds = value.iter().all(|part| part.is_finite());
    require(holds, name, value, &format!("finite ({unit})"))
}

/// Points must also be near enough to the origin that their squared distances stay finite.
pub(crate) fn points(name: &str, points: &[[f32; 3]], unit: &str) -> Result<()> {
    let usable = |point: &[f32; 3]| point.iter().all(|part| part.abs() <= 1e9);
    match points.iter().position(|point| !usable(point)) {
        None => Ok(()),
        Some(index) => Err(invalid(
            &format!("{name} {index}"),
            points[index],
            &format!("finite and within ±1e9 ({unit})"),
        )),
    }
}

pub(crate) fn one_each(name: &str, given: usize, wanted: usize, each: &str) -> Result<()> {
    let expected = format!("{wanted}, one for each {each}");
    require(given == wanted, &format!("the number of {name}"), given, &expected)
}

/// A place in a list of things other than vertices.
pub(crate) fn index(name: &str, index: usize, count: usize, things: &str) -> Result<()> {
    require(index < count, name, index, &format!("one of the {count} {things}, counted from 0"))
}

/// An [`Error::Gpu`].
pub fn gpu_error(message: String) -> Error {
    Error::Gpu { message }
}

/// An [`Error::TooLarge`], if the limit is passed.
pub fn at_most(what: &str, needed: u64, limit: u64) -> Result<()> {
    if needed <= limit { Ok(()) } else { Err(too_large(what, needed, limit)) }
}

pub(crate) fn too_large(what: &str, needed: u64, limit: u64) -> Error {
    Error::TooLarge { what: what.into(), needed, limit }
}
