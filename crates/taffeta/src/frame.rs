//! Copies of what a world shows, brought to the host without blocking.

use crate::gpu::{Gpu, Mapping};
use crate::{ClothId, Error, ParticlesId, Result};
use std::collections::BTreeMap;
use std::ops::Range;
use std::pin::Pin;
use std::task::{Context, Poll, Waker, ready};

/// The positions and normals that a world showed at one time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub(crate) time: f64,
    pub(crate) cloths: BTreeMap<ClothId, Range<usize>>,
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    particles: BTreeMap<ParticlesId, Vec<[f32; 3]>>,
}

impl Frame {
    /// The simulated time shown, in s.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// A cloth's vertices, in the order of its mesh, in m.
    pub fn positions(&self, cloth: ClothId) -> Result<&[[f32; 3]]> {
        Ok(&self.positions[self.range(cloth)?])
    }

    /// A unit normal for each of a cloth's vertices.
    pub fn normals(&self, cloth: ClothId) -> Result<&[[f32; 3]]> {
        Ok(&self.normals[self.range(cloth)?])
    }

    /// A set's particles, in m. In two dimensions z is 0.
    pub fn particles(&self, particles: ParticlesId) -> Result<&[[f32; 3]]> {
        self.particles.get(&particles).map(Vec::as_slice).ok_or(Error::Removed)
    }

    fn range(&self, cloth: ClothId) -> Result<Range<usize>> {
        self.cloths.get(&cloth).cloned().ok_or(Error::Removed)
    }

    fn fill(&mut self, part: Part, floats: &[f32]) {
        let points = |stride: usize| {
            let z = move |point: &[f32]| point.get(2).copied().unwrap_or(0.0);
            floats.chunks_exact(stride).map(move |point| [point[0], point[1], z(point)])
        };
        match part {
            Part::Positions => self.positions = points(4).collect(),
            Part::Normals => self.normals = points(4).collect(),
            Part::Particles { set, components } => {
                self.particles.insert(set, points(components).collect());
            }
            Part::EarlierParticles { set, components, share } => {
                let newest = self.particles.get_mut(&set).into_iter().flatten();
                for (point, earlier) in newest.zip(points(components)) {
                    (0..3).for_each(|axis| point[axis] += (earlier[axis] - point[axis]) * share);
                }
            }
        }
    }
}

/// What one staging buffer of a readback holds.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Positions,
    Normals,
    Particles {
        set: ParticlesId,
        components: usize,
    },
    /// The tick before, to blend in by this share.
    EarlierParticles {
        set: ParticlesId,
        components: usize,
        share: f32,
    },
}

/// A [`Frame`] on its way from the GPU. The world can run on meanwhile.
///
/// Ask each frame with [`try_take`](Self::try_take), await it, or outside a browser block with
/// `wait`.
#[must_use]
pub struct Readback {
    pub(crate) gpu: Gpu,
    /// `None` once it has been taken.
    pub(crate) frame: Option<Frame>,
    pub(crate) parts: std::collections::VecDeque<(Part, Mapping)>,
}

impl Readback {
    /// The frame, once, if it has arrived. It never blocks.
    pub fn try_take(&mut self) -> Result<Option<Frame>> {
        match self.progress(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => result.map(Some),
            Poll::Pending => Ok(None),
        }
    }

    /// Blocks until the frame has arrived.
    #[cfg(not(target_family = "wasm"))]
    pub fn wait(self) -> Result<Frame> {
        self.gpu.wait(None)?;
        pollster::block_on(self)
    }

    fn progress(&mut self, context: &mut Context) -> Poll<Result<Frame>> {
        self.gpu.poll()?;
        let Some(frame) = &mut self.frame else {
            return Poll::Ready(Err(crate::error::invalid(
                "the readback",
                "taken",
                "taken only once",
            )));
        };
        while let Some((part, mapping)) = self.parts.front_mut() {
            frame.fill(*part, &ready!(mapping.poll(&self.gpu, context))?);
            self.parts.pop_front();
        }
        Poll::Ready(Ok(self.frame.take().unwrap_or_default()))
    }
}

impl Future for Readback {
    type Output = Result<Frame>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Self::Output> {
        let progress = self.progress(context);
        // A browser wakes the task by itself. A native device moves only when it is polled.
        if progress.is_pending() && cfg!(not(target_family = "wasm")) {
            context.waker().wake_by_ref();
        }
        progress
    }
}
