//! Puts a garment on a body that it was not made for, by its top opening: a waist or a collar.

use super::Fitting;
use crate::Mesh;
use crate::error::{self, Result};
use crate::mesh::{Border, Topology, bounds};
use glam::Vec3;

/// Of a garment's height. An opening that is taller than the first runs down its sides too, as a
/// cape's does, and only the second counts of it.
const TALLEST_OPENING: f32 = 0.5;
const TOP_BAND: f32 = 0.1;
/// How many points of the opening are measured, and at how many scales in each of two rounds.
const MOST_POINTS: usize = 128;
const SCALES: u16 = 48;
/// As shares of the body's size: the radii that the opening is tried at.
const RADII: [f32; 2] = [0.005, 1.0];

impl Fitting<'_> {
    /// In the world, in m.
    pub fn joint_place(&self, joint: u32) -> Result<[f32; 3]> {
        error::index("the joint", joint as usize, self.joints.len(), "joints")?;
        Ok(self.joints[joint as usize].translation.as_vec3().into())
    }

    /// See [`Wear::at_joint`](crate::Wear::at_joint).
    pub fn move_to_joint(&self, mesh: &mut Mesh, joint: u32) -> Result<()> {
        let way = Vec3::from(self.joint_place(joint)?) - middle(&top_opening(mesh)?);
        mesh.positions.iter_mut().for_each(|at| *at = (Vec3::from(*at) + way).into());
        Ok(())
    }

    /// See [`Wear::clearance`](crate::Wear::clearance).
    pub fn scale_to_clear(&self, mesh: &mut Mesh, clearance: f32) -> Result<()> {
        error::positive("clearance", clearance, "m")?;
        let opening = top_opening(mesh)?;
        let centre = middle(&opening);
        let points = Vec::from_iter(opening.iter().step_by(opening.len().div_ceil(MOST_POINTS)));
        let scaled = |point: Vec3, scale: f32| (centre + (point - centre) * scale).to_array();
        // The first scale that clears, and the one before it. Past that, an arm may be in the way.
        let narrowed = |[low, high]: [f32; 2]| {
            let scale = |step: u16| low * (high / low).powf(f32::from(step) / f32::from(SCALES));
            let all =
                (0..=SCALES).flat_map(|step| points.iter().map(move |&&it| (it, scale(step))));
            let distances = self.distances(&Vec::from_iter(all.map(|it| scaled(it.0, it.1))));
            let clears = |round: &[f32]| round.iter().all(|&distance| distance >= clearance);
            let step = distances.chunks(points.len()).position(clears)? as u16;
            Some([scale(step.checked_sub(1)?), scale(step)])
        };
        let radius = opening.iter().map(|point| point.distance(centre)).fold(0.0, f32::max);
        let Some([_, scale]) = narrowed(RADII.map(|it| it * self.rig.size as f32 / radius))
            .map(|rough| narrowed(rough).unwrap_or(rough))
        else {
            let expected = "around a part of the body, with room for the clearance";
            return Err(error::invalid(
                "the middle of the top opening",
                centre.to_array(),
                expected,
            ));
        };
        mesh.positions.iter_mut().for_each(|at| *at = scaled((*at).into(), scale));
        Ok(())
    }
}

fn top_opening(mesh: &Mesh) -> Result<Vec<Vec3>> {
    mesh.validate()?;
    let garment = Topology::new(mesh);
    let openings = Border::new(&garment).map(|border| border.openings()).unwrap_or_default();
    let [low, high] = bounds(garment.nodes.iter().copied());
    let top_part = |mut opening: Vec<Vec3>| {
        let [bottom, top] = bounds(opening.iter().copied());
        if top.y - bottom.y > TALLEST_OPENING * (high.y - low.y) {
            let band = |share: f32| top.y - share * (high.y - low.y);
            opening.retain(|point| point.y >= band(TOP_BAND));
        }
        opening
    };
    let width =
        |opening: &Vec<Vec3>| bounds(opening.iter().copied()).into_iter().reduce(|a, b| b - a);
    // Of two that are level, as in a flat ring, the inner one is the waist.
    let rank = |it: &Vec<Vec3>| (middle(it).y, -width(it).unwrap_or_default().length());
    let order = |a: &Vec<Vec3>, b: &Vec<Vec3>| {
        rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal)
    };
    let found = openings.into_iter().map(top_part).filter(|it| it.len() > 1).max_by(order);
    found.ok_or_else(|| {
        error::invalid("the number of openings at the cloth's top", 0, "at least 1, to place it by")
    })
}

fn middle(points: &[Vec3]) -> Vec3 {
    let [low, high] = bounds(points.iter().copied());
    low.midpoint(high)
}
