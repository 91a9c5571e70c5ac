//! Turns a cloth into what the shaders read.

use super::capacity::Capacity;
use super::halos::{Reach, Region};
use super::layout::{Cell, Folds, Node, Patch, Piece, Slot, TWIN, Tether, Weaves};
use super::model::Model;
use super::pairs::Pairs;
use super::plan::{self, Caps, Demand, Plan};
use super::{BATCH, Cloth, Fabric, banks, encode, patches};
use crate::mesh::{NONE, Topology};
use crate::{Result, Settings};
use rayon::prelude::*;

/// All numbers in here count from the cloth's own first item.
pub(super) struct Prepared {
    pub plan: Plan,
    pub delivered: Fabric,
    pub piece: Piece,
    pub nodes: Vec<Node>,
    pub tethers: Vec<Tether>,
    pub weaves: Vec<Weaves>,
    pub folds: Vec<Folds>,
    /// The node of each vertex of the mesh, perhaps marked as a `TWIN`; or `NONE`.
    pub sources: Vec<u32>,
    pub lists: Lists,
}

/// The patches, and what they list, end to end.
#[derive(Default)]
pub(super) struct Lists {
    pub patches: Vec<Patch>,
    pub halos: Vec<u32>,
    pub cells: Vec<Cell>,
    pub slots: Vec<Slot>,
}

/// `crowd` counts the nodes of the whole world.
pub(super) fn prepare(
    cloth: &Cloth,
    topology: &Topology,
    pinned: &[u32],
    settings: &Settings,
    capacity: Capacity,
    crowd: usize,
) -> Result<Prepared> {
    let (model, pairs) = rayon::join(
        || Model::new(cloth, topology, pinned, settings.gravity),
        || Pairs::new(topology),
    );
    let demand = Demand::new(cloth, &model);
    let plan = demand.plan(settings.tick_seconds().into(), topology.nodes.len());
    let (plan, regions) = patches::fit(topology, &pairs, capacity, crowd, plan)?;
    let caps = demand.caps(cloth, &model, plan);

    let lister = Lister {
        model: &model,
        pairs: &pairs,
        caps: &caps,
        plan,
        density: cloth.fabric.density.into(),
    };
    let batches = regions.par_chunks(regions.len().div_ceil(rayon::current_num_threads()));
    let batches: Vec<Lists> = batches.map(|regions| lister.list(regions)).collect();
    let mut lists = batches.into_iter().reduce(Lists::join).unwrap_or_default();

    // Everything goes in the order of the patches, so that a workgroup reads memory in runs.
    let mut nodes = Numbering::new(topology.nodes.len());
    for (patch, region) in lists.patches.iter_mut().zip(&regions) {
        patch.first_core = nodes.old.len() as u32;
        region.kick.nodes[..region.core].iter().for_each(|&node| _ = nodes.number(node));
    }
    lists.halos.iter_mut().for_each(|node| *node = nodes.number(*node));
    let mut weaves = Numbering::new(pairs.list.len());
    lists.cells.iter_mut().for_each(|cell| cell.weaves = weaves.number(cell.weaves));
    let mut folds = Numbering::new(topology.triangles.len());
    lists.slots.iter_mut().for_each(|slot| slot.folds = folds.number(slot.folds));

    let renumbered = |old: u32| nodes.new.get(old as usize).copied().unwrap_or(NONE);
    let source = |(vertex, &old): (u32, &u32)| match topology.vertex_of.get(old as usize) {
        Some(&first) if first != vertex => renumbered(old) | TWIN,
        _ => renumbered(old),
    };
    Ok(Prepared {
        plan,
        delivered: plan::delivered(&cloth.fabric, &model, &caps),
        piece: encode::piece(cloth, &model),
        nodes: nodes.gather(|old| Node {
            inverse_mass: model.inverse_masses[old] as f32,
            pin: model.pin_of[old],
            ..Node::default()
        }),
        tethers: nodes.gather(|old| Tether {
            anchors: model.tethers[old].anchors.map(renumbered),
            ..model.tethers[old]
        }),
        weaves: weaves.gather(|old| encode::weaves(&model, &pairs.list[old])),
        folds: folds.gather(|old| encode::folds(&model, old, &caps[old])),
        sources: (0..).zip(&topology.node_of).map(source).collect(),
        lists,
    })
}

impl Lists {
    fn join(mut self, other: Self) -> Self {
        let lengths = [self.halos.len(), self.cells.len(), self.slots.len()].map(|len| len as u32);
        self.patches.extend(other.patches.iter().map(|patch| patch.moved_by(lengths)));
        self.halos.extend(other.halos);
        self.cells.extend(other.cells);
        self.slots.extend(other.slots);
        self
    }
}

impl Patch {
    /// The patch, with this many halo nodes, cells and slots put before its own.
    pub fn moved_by(&self, [halos, cells, slots]: [u32; 3]) -> Self {
        Self {
            first_kick_halo: self.first_kick_halo + halos,
            first_stretch_halo: self.first_stretch_halo + halos,
            first_cell: self.first_cell + cells,
            first_slot: self.first_slot + slots,
            ..*self
        }
    }
}

/// Lists patches, with halos, weaves and folds still in the topology's numbers.
struct Lister<'a> {
    model: &'a Model,
    pairs: &'a Pairs,
    caps: &'a [Caps],
    plan: Plan,
    density: f64,
}

impl Lister<'_> {
    fn list(&self, regions: &[Region]) -> Lists {
        let mut lists = Lists::default();
        let mut local = vec![NONE; self.model.masses.len()];
        for region in regions {
            let (kick, stretch) = (&region.kick, &region.stretch);
            let [kick_unit, stretch_unit] = self.impulse_units(stretch);
            let mut patch = Patch {
                core: region.core as u32,
                kick_unit,
                stretch_unit,
                first_kick_halo: lists.halos.len() as u32,
                kick_nodes: kick.nodes.len() as u32,
                first_slot: lists.slots.len() as u32,
                slots: kick.items.len() as u32,
                first_stretch_halo: (lists.halos.len() + kick.nodes.len() - region.core) as u32,
                stretch_nodes: stretch.nodes.len() as u32,
                first_cell: lists.cells.len() as u32,
                cells: stretch.items.len() as u32,
                live_cells: region.ring_pairs,
                live_nodes: region.ring_nodes,
                ..Patch::default()
            };
            lists
                .halos
                .extend([kick, stretch].iter().flat_map(|reach| &reach.nodes[region.core..]));

            let stencils = localise(kick, &mut local, |triangle| self.model.hinges[triangle].nodes);
            lists.slots.extend(banks::deal(&stencils, &mut []).into_iter().map(|at| {
                let [a, b, c, d, e, f] = stencils[at as usize];
                Slot {
                    folds: kick.items[at as usize],
                    corners: a | b << 10 | c << 20,
                    wings: d | e << 10 | f << 20,
                }
            }));
            let quads = localise(stretch, &mut local, |pair| self.pairs.list[pair].corners);
            lists.cells.extend(banks::deal(&quads, &mut patch.live_cells).into_iter().map(|at| {
                let ([a, b, c, d], pair) = (quads[at as usize], stretch.items[at as usize]);
                let caps = encode::membrane_caps(self.caps, &self.pairs.list[pair as usize]);
                Cell { corners: [a | c << 16, b | d << 16], weaves: pair, caps }
            }));
            lists.patches.push(patch);
        }
        lists
    }

    /// As fine as leaves the sums room: in a kick for the drag of a gale, and in a substep to move
    /// the heaviest node by 32 times its width.
    fn impulse_units(&self, reach: &Reach) -> [f32; 2] {
        let masses = reach.nodes.iter().map(|&node| self.model.masses[node as usize]);
        let heaviest = masses.fold(0.0, f64::max);
        let width = (heaviest / self.density).sqrt();
        let fastest = [(1e6 * self.plan.step).min(2000.0), 32.0 * width / self.plan.substep()];
        fastest.map(|speed| (heaviest * speed / f64::from(i32::MAX)) as f32)
    }
}

/// Each item's nodes, by their places in the reach. `local` is scratch space, all `NONE`.
fn localise<const N: usize>(
    reach: &Reach,
    local: &mut [u32],
    nodes_of: impl Fn(usize) -> [u32; N],
) -> Vec<[u32; N]> {
    (0..).zip(&reach.nodes).for_each(|(place, &node)| local[node as usize] = place);
    let places = |&item: &u32| {
        let places = nodes_of(item as usize).map(|node| local[node as usize]);
        // Half of a pair can lie past the halo. It then pushes only nodes that nothing reads again.
        places.map(|place| if place == NONE { places[0] } else { place })
    };
    let items = reach.items.iter().map(places).collect();
    reach.nodes.iter().for_each(|&node| local[node as usize] = NONE);
    items
}

/// Numbers items in the order that they are first asked for.
struct Numbering {
    old: Vec<u32>,
    new: Vec<u32>,
}

impl Numbering {
    fn new(count: usize) -> Self {
        Self { old: Vec::with_capacity(count), new: vec![NONE; count] }
    }

    fn number(&mut self, old: u32) -> u32 {
        if self.new[old as usize] == NONE {
            self.new[old as usize] = self.old.len() as u32;
            self.old.push(old);
        }
        self.new[old as usize]
    }

    fn gather<T: Send>(&self, item: impl Fn(usize) -> T + Sync) -> Vec<T> {
        self.old.par_iter().with_min_len(BATCH).map(|&old| item(old as usize)).collect()
    }
}
