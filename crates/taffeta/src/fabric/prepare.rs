//! Turns a cloth into what the shaders read.

use super::layout::{Element, Node, Patch, Piece, Slot, TWIN, Tether};
use super::patches::{self, Capacity, Region};
use super::plan::{Caps, Demand, LEAST_SUBSTEPS, MOST_SUBSTEPS, Plan};
use super::stability::{Stencil, System};
use super::{Cloth, elements, tethers};
use crate::Result;
use crate::mesh::{NONE, Topology, bounds};
use glam::Vec3;

/// Tethers leave room for this many times the stretch that the cloth's weight would give it.
const TETHER_SLACK: f64 = 4.0;

/// All numbers in here count from the cloth's own first item.
pub(super) struct Prepared {
    pub plan: Plan,
    pub piece: Piece,
    pub nodes: Vec<Node>,
    pub tethers: Vec<Tether>,
    pub elements: Vec<Element>,
    /// The node of each vertex of the mesh, perhaps marked as a `TWIN`; or `NONE`.
    pub sources: Vec<u32>,
    pub patches: Vec<Patch>,
    pub halos: Vec<u32>,
    pub slots: Vec<Slot>,
}

pub(super) fn prepare(
    cloth: &Cloth,
    topology: &Topology,
    pinned: &[u32],
    tick_seconds: f32,
    capacity: Capacity,
    crowd: usize,
) -> Result<Prepared> {
    let triangles = || 0..topology.triangles.len();
    let mut pin_of = vec![NONE; topology.nodes.len()];
    for (pin, &vertex) in pinned.iter().enumerate().rev() {
        if let Some(slot) = pin_of.get_mut(topology.node_of[vertex as usize] as usize) {
            *slot = pin as u32;
        }
    }
    let is_pinned = |node: u32| pin_of[node as usize] != NONE;
    let areas: Vec<f64> = triangles().map(|triangle| topology.area(triangle)).collect();
    let density = f64::from(cloth.fabric.density);
    let mass = |node| {
        topology.fans.around(node).iter().map(|&t| areas[t as usize]).sum::<f64>() * density / 3.0
    };
    let masses: Vec<f64> = (0..topology.nodes.len() as u32).map(mass).collect();
    let inverse = |(node, mass): (u32, &f64)| if is_pinned(node) { 0.0 } else { mass.recip() };
    let inverse_masses: Vec<f64> = (0..).zip(&masses).map(inverse).collect();

    let ways = tethers::ways_to_pins(topology, is_pinned);
    let [min, max] = bounds(topology.nodes.iter().copied());
    let size = f64::from(min.distance(max));
    let farthest = ways.iter().map(|[a, b]| a.length.min(b.length)).fold(0.0, f64::max);
    let span = if farthest.is_finite() { farthest } else { size };

    let (weaves, membrane): (Vec<_>, Vec<_>) =
        triangles().map(|t| elements::membrane(cloth, topology, t)).unzip();
    let (angles, hinges): (Vec<_>, Vec<_>) =
        triangles().map(|t| elements::bending(cloth, topology, is_pinned, t)).unzip();
    let membrane = System { stencils: &membrane, areas: &areas, inverse_masses: &inverse_masses };
    let bending = System { stencils: &hinges, areas: &areas, inverse_masses: &inverse_masses };
    let demand = Demand::new(cloth, &membrane, &bending, span);
    let attempt = |most_substeps| {
        let plan = demand.plan(tick_seconds.into(), most_substeps);
        patches::cut(topology, capacity, plan.substeps, crowd).map(|regions| (plan, regions))
    };
    // Around a vertex with very many neighbours, only a shallow halo fits.
    let (plan, regions) = attempt(MOST_SUBSTEPS).or_else(|_| attempt(LEAST_SUBSTEPS))?;
    let caps = demand.caps(cloth, &membrane, &bending, plan);

    let numbering = Numbering::new(topology, &regions);
    let stretched =
        1.0 + (TETHER_SLACK * density * 9.81 * span * cloth.fabric.compliance()).min(1e3);
    let node = |&old: &u32| Node {
        inverse_mass: inverse_masses[old as usize] as f32,
        pin: pin_of[old as usize],
        ..Node::default()
    };
    let tether = |&old: &u32| Tether {
        anchors: ways[old as usize].map(|way| numbering.node(way.pin)),
        reach: ways[old as usize]
            .map(|way| if way.pin == NONE { 0.0 } else { (way.length * stretched) as f32 }),
    };
    let element = |&old: &u32| {
        let old = old as usize;
        element(weaves[old], angles[old], &hinges[old], &caps[old])
    };
    let source = |(vertex, &old): (u32, &u32)| match topology.vertex_of.get(old as usize) {
        Some(&first) if first != vertex => numbering.node(old) | TWIN,
        _ => numbering.node(old),
    };
    let mut prepared = Prepared {
        plan,
        piece: piece(cloth, plan, size.max(span), &areas),
        nodes: numbering.old_nodes.iter().map(node).collect(),
        tethers: numbering.old_nodes.iter().map(tether).collect(),
        elements: numbering.old_triangles.iter().map(element).collect(),
        sources: (0..).zip(&topology.node_of).map(source).collect(),
        patches: Vec::new(),
        halos: Vec::new(),
        slots: Vec::new(),
    };
    let mut local = vec![0; topology.nodes.len()];
    for region in &regions {
        (0..).zip(&region.nodes).for_each(|(number, &node)| local[node as usize] = number);
        let heaviest = region.nodes.iter().map(|&node| masses[node as usize]).fold(0.0, f64::max);
        // Room to move the heaviest node by 256 times its width in a substep.
        let impulse_unit =
            heaviest * (heaviest / density).sqrt() / plan.substep() / f64::from(1 << 23);
        prepared.add_patch(region, &numbering, impulse_unit as f32, |triangle| {
            hinges[triangle as usize].nodes.map(|node| local[node as usize])
        });
    }
    Ok(prepared)
}

impl Prepared {
    fn add_patch(
        &mut self,
        region: &Region,
        numbering: &Numbering,
        impulse_unit: f32,
        stencil: impl Fn(u32) -> [u32; 6],
    ) {
        self.patches.push(Patch {
            first_core: numbering.node(region.nodes[0]),
            core: region.core as u32,
            first_halo: self.halos.len() as u32,
            nodes: region.nodes.len() as u32,
            first_slot: self.slots.len() as u32,
            slots: region.triangles.len() as u32,
            impulse_unit,
            live_slots: region.live,
            ..Patch::default()
        });
        self.halos.extend(region.nodes[region.core..].iter().map(|&node| numbering.node(node)));
        self.slots.extend(region.triangles.iter().map(|&triangle| {
            let [a, b, c, d, e, f] = stencil(triangle);
            let element = numbering.new_triangles[triangle as usize];
            Slot { element, corners: a | b << 10 | c << 20, wings: d | e << 10 | f << 20 }
        }));
    }
}

/// Nodes and triangles in the order of the patches, so that a workgroup reads memory in runs.
struct Numbering {
    old_nodes: Vec<u32>,
    new_nodes: Vec<u32>,
    old_triangles: Vec<u32>,
    new_triangles: Vec<u32>,
}

impl Numbering {
    fn new(topology: &Topology, regions: &[Region]) -> Self {
        let in_order = |count: usize, olds: &mut dyn Iterator<Item = &u32>| {
            let (mut old, mut new) = (Vec::with_capacity(count), vec![NONE; count]);
            for &item in olds {
                if new[item as usize] == NONE {
                    new[item as usize] = old.len() as u32;
                    old.push(item);
                }
            }
            (old, new)
        };
        let mut cores = regions.iter().flat_map(|region| &region.nodes[..region.core]);
        let mut touching =
            regions.iter().flat_map(|region| &region.triangles[..region.live[0] as usize]);
        let (old_nodes, new_nodes) = in_order(topology.nodes.len(), &mut cores);
        let (old_triangles, new_triangles) = in_order(topology.triangles.len(), &mut touching);
        Self { old_nodes, new_nodes, old_triangles, new_triangles }
    }

    /// `NONE` stays `NONE`.
    fn node(&self, old: u32) -> u32 {
        self.new_nodes.get(old as usize).copied().unwrap_or(NONE)
    }
}

fn element(weave: [f32; 4], rest_angles: [f32; 3], hinges: &Stencil<6>, caps: &Caps) -> Element {
    /// How much stiffer than at rest a squashed triangle's bending may get.
    const SQUASH: f32 = 1.5;
    let matrix = hinges.stiffness * caps.rigidity as f32;
    let diagonal = Vec3::new(matrix.x_axis.x, matrix.y_axis.y, matrix.z_axis.z);
    let levers: Vec3 = hinges.gradients.iter().map(|gradient| gradient * gradient).sum();
    Element {
        weave,
        rest_angles,
        cap: caps.membrane as f32,
        bending: diagonal.into(),
        bending_limit: SQUASH * diagonal.dot(levers),
        coupling: [matrix.y_axis.z, matrix.z_axis.x, matrix.x_axis.y],
        lag: caps.lag as f32,
    }
}

fn piece(cloth: &Cloth, plan: Plan, size: f64, areas: &[f64]) -> Piece {
    let area: f64 = areas.iter().sum();
    let grab_radius = (0.04 * area.sqrt()).max(2.0 * (area / areas.len() as f64).sqrt());
    // Two nodes must never be half a lap apart, even with the pins pulled as far as they may be.
    let half_lap = (8.0 * size).max(16.0).log2().ceil().exp2();
    let fabric = &cloth.fabric;
    Piece {
        stretch: fabric.stretch,
        shear: fabric.shear,
        density: fabric.density,
        drag: fabric.drag,
        lift: fabric.lift,
        substep: plan.substep() as f32,
        substeps: plan.substeps,
        velocity_lost: -(-f64::from(cloth.damping) * plan.substep()).exp_m1() as f32,
        quantum: (half_lap / 2f64.powi(31)) as f32,
        grab_radius: grab_radius as f32,
        // Enough to lift the whole cloth briskly, and too little to tear it from its pins.
        grab_strength: (3.0 * 9.81 * area / grab_radius.powi(2)).min(1e5) as f32,
        sources: cloth.mesh.positions.len() as u32,
        ..Piece::default()
    }
}
