//! The data of colliding particles, as host and shaders share it.

use crate::gpu::{LANES, Shared, rows, shared_struct};

/// The buckets that one workgroup sums.
pub(super) const BLOCK: u32 = 4 * LANES;

shared_struct! {
    pub(super) struct Rules {
        balls: u32,
        bucket_mask: u32,
        /// In s.
        substep: f32,
        /// The unit of summed speeds, in m/s.
        speed_unit: f32,
        /// The largest diameter, in m.
        widest: f32,
        skin: f32,
        /// The side of the grid's cells.
        cell: f32,
        /// The neighbours that a ball's list holds. One with more looks them up in every substep.
        listed: u32,
        /// Between the buckets of neighbouring cells, along y and z.
        strides: [u32; 2],
        /// In a tick.
        least_substeps: u32,
        /// That they take in this slice.
        substeps: u32,
    }
}

shared_struct! {
    /// What the balls of one set share.
    pub(super) struct Kind {
        low: [f32; 3],
        restitution: f32,
        high: [f32; 3],
        inverse_mass: f32,
        /// The share of their reach that two may overlap by before springs part them.
        slack: f32,
        unused: f32,
        padding: [f32; 2],
    }
}

shared_struct! {
    /// They are kept in the order of their cells, so that neighbours lie together in memory.
    pub(super) struct Ball {
        at: [f32; 3],
        radius: f32,
        velocity: [f32; 3],
        kind: u32,
    }
}

shared_struct! {
    /// Where a ball was when the neighbours were listed.
    pub(super) struct Post {
        at: [f32; 3],
        /// Its place in the order of the sets, which never changes.
        number: u32,
    }
}

shared_struct! {
    /// A ball on its way to another place in the order.
    pub(super) struct Ticket {
        at: [f32; 3],
        radius: f32,
        velocity: [f32; 3],
        kind: u32,
        number: u32,
        bucket: u32,
        /// Within the bucket.
        rank: u32,
        padding: u32,
    }
}

shared_struct! {
    /// What a substep does to a ball's velocity.
    pub(super) struct Plan {
        push: [f32; 3],
        /// The first ball that it would meet, or `NONE`.
        partner: u32,
        bounce: [f32; 3],
        /// Into the substep, in s.
        time: f32,
    }
}

shared_struct! {
    /// A set's place among the colliding particles.
    pub(super) struct Member {
        first: u32,
        count: u32,
        components: u32,
        kind: u32,
        radius: f32,
        unused: f32,
        padding: [f32; 2],
    }
}

pub(crate) fn wgsl() -> String {
    [
        Rules::wgsl(),
        Kind::wgsl(),
        Member::wgsl(),
        rows::wgsl::<Ball>(),
        rows::wgsl::<Post>(),
        rows::wgsl::<Plan>(),
        rows::wgsl::<Ticket>(),
        format!("const BLOCK = {BLOCK}u;\n"),
    ]
    .concat()
}
