//! Turns a cloth into what the shaders read.

use super::capacity::Capacity;
use super::coarse::Transfer;
use super::halos::{Reach, Region};
use super::layout::{
    Cell, Folds, Node, Patch, Piece, Rod, Slot, Source, TWIN, Tether, TornPatch, Weaves,
};
use super::model::Model;
use super::pairs::Pairs;
use super::sizing::Sizing;
use super::stability::Bounds;
use super::tearing::{self, Spares};
use super::{Cloth, banks, encode, patches};
use crate::mesh::{NONE, Topology};
use crate::parallel;
use crate::parallel::{BATCH, in_parallel};
use crate::{Gpu, Result, Settings};

pub(crate) struct Upload {
    pub(super) sizing: Sizing,
    pub(super) added_inertia_below: Option<f32>,
    pub(super) piece: Piece,
    pub(super) patches: Vec<Patch>,
    pub(super) torn_patches: Vec<TornPatch>,
    pub(super) pinned: Vec<PinnedNode>,
    pub(super) tables: Tables,
}

pub(crate) struct PinnedNode {
    pub node: u32,
    /// Its place in the cloth's list of pins.
    pub pin: u32,
    /// In kg.
    pub mass: f32,
}

/// All numbers in here count from the cloth's own first item.
#[derive(Default)]
pub(super) struct Tables {
    pub nodes: Vec<Node>,
    pub tethers: Vec<Tether>,
    pub sources: Vec<Source>,
    pub weaves: Vec<Weaves>,
    pub folds: Vec<Folds>,
    pub halos: Vec<u32>,
    pub cells: Vec<Cell>,
    pub slots: Vec<Slot>,
    pub transfer: Transfer,
    pub rods: Vec<Rod>,
    pub tears: Vec<[u32; 4]>,
}

/// The patches, and what they list, end to end.
#[derive(Default)]
struct Lists {
    patches: Vec<Patch>,
    halos: Vec<u32>,
    cells: Vec<Cell>,
    slots: Vec<Slot>,
}

/// `world_nodes` counts those of all fabric in its environment, with this.
pub(super) fn upload(
    gpu: &Gpu,
    cloth: &Cloth,
    topology: &Topology,
    pinned: &[u32],
    settings: &Settings,
    world_nodes: usize,
) -> Result<Upload> {
    let (model, pairs) =
        parallel::join(|| Model::new(cloth, topology, pinned), || Pairs::new(topology));
    let (bounds, tick) = (Bounds::new(&model), settings.tick_seconds().into());
    let (mut sizing, level) = Sizing::new(cloth, topology, &model, &bounds, tick);
    let (capacity, count, can_tear) = (Capacity::of(gpu), topology.nodes.len(), cloth.can_tear());
    let whole = if can_tear { tearing::reduced(capacity) } else { capacity };
    let mut regions;
    (sizing.deepest_run, regions) =
        patches::fit(topology, &pairs, whole, world_nodes, sizing.plan)?;
    let mut spares =
        if can_tear { Spares::add_to(&mut regions, count, capacity) } else { Spares::default() };
    let fine_share = |node: usize| level.as_ref().map_or(1.0, |level| level.fine_shares[node]);

    let lister = Lister {
        model: &model,
        pairs: &pairs,
        bounds: &bounds,
        fine_share: &fine_share,
        stiffest: cloth.fabric.stiffest() as f32,
        nodes: count + spares.count,
    };
    let batches = parallel::map_shares(&regions, |regions| lister.list(regions));
    let mut lists = batches.into_iter().reduce(Lists::join).unwrap_or_default();

    // Everything goes in the order of the patches, so that a workgroup reads memory in runs.
    let mut nodes = Numbering::new(count + spares.count);
    for (patch, region) in lists.patches.iter_mut().zip(&regions) {
        patch.first_core = nodes.old.len() as u32;
        region.kick.nodes[..region.core].iter().for_each(|&node| _ = nodes.number(node));
    }
    lists.halos.iter_mut().for_each(|node| *node = nodes.number(*node));
    let mut weaves = Numbering::new(pairs.list.len());
    for patch in &lists.patches {
        let cells = &lists.cells[patch.first_cell as usize..][..patch.cells as usize];
        let own = cells.iter().filter(|cell| cell.corners[0] & 0xffff < patch.core);
        own.for_each(|cell| _ = weaves.number(cell.weaves));
    }
    lists.cells.iter_mut().for_each(|cell| cell.weaves = weaves.number(cell.weaves));
    let mut folds = Numbering::new(topology.triangles.len());
    lists.slots.iter_mut().for_each(|slot| slot.folds = folds.number(slot.folds));

    let transfer = level.as_ref().map(|level| level.encode(&model, &nodes.old)).unwrap_or_default();
    let coarse_nodes_before = |patch| (transfer.coarse_nodes.len() * patch / regions.len()) as u32;
    let restrict_lanes = transfer.restrict_lanes();
    for (number, patch) in lists.patches.iter_mut().enumerate() {
        (patch.number, patch.first_coarse_node) = (number as u32, coarse_nodes_before(number));
        patch.coarse_nodes = coarse_nodes_before(number + 1) - patch.first_coarse_node;
        patch.restrict_lanes = restrict_lanes;
    }

    let renumbered = |old: u32| nodes.new.get(old as usize).copied().unwrap_or(NONE);
    let fold = |old: usize| {
        let lag =
            encode::longest_lag(&sizing, &bounds.bending, model.hinges[old].nodes, fine_share);
        encode::folds(&model, old, sizing.bend() * f64::from(bounds.bending.caps[old]), lag)
    };
    let mut tables = Tables {
        nodes: nodes.gather(|old| Node {
            inverse_mass: (model.inverse_masses.get(old).unwrap_or(&0.0) * fine_share(old)) as f32,
            fine_share: fine_share(old) as f32,
            ..Node::default()
        }),
        tethers: nodes.gather(|old| {
            let own = model.tethers.get(old).unwrap_or(&Tether::SLACK);
            Tether { anchors: own.anchors.map(renumbered), ..*own }
        }),
        sources: sources(topology, &model.pin_of, &renumbered),
        weaves: weaves.gather(|old| encode::weaves(&model, &pairs.list[old])),
        folds: folds.gather(fold),
        halos: lists.halos,
        cells: lists.cells,
        slots: lists.slots,
        transfer,
        ..Tables::default()
    };
    if can_tear {
        let (orders, elements) = ([&nodes, &weaves, &folds].map(|it| &it.old[..]), &folds.new);
        let (model, pairs, bounds, folds) = (&model, &pairs, &bounds, &tables.folds);
        let lister =
            tearing::Lister { cloth, topology, model, pairs, bounds, orders, elements, folds };
        tables.tears = lister.table(&mut spares.patches);
        let copies = std::iter::repeat_n(Source { node: NONE, pin: NONE }, cloth.room_for_copies());
        tables.sources.extend(copies);
    }
    tables.folds.extend(encode::pressures(&model, &folds.old));
    let (patches, pairs) = (regions.len() as u32, tables.weaves.len() as u32);
    let pinned = |(old, &pin): (usize, &u32)| {
        let (node, mass) = (renumbered(old as u32), model.masses[old] as f32);
        (pin != NONE).then_some(PinnedNode { node, pin, mass })
    };
    Ok(Upload {
        pinned: model.pin_of.iter().enumerate().filter_map(pinned).collect(),
        sizing,
        // The shortest wave that the coarse mesh can follow.
        added_inertia_below: level.as_ref().map(|level| 2.0 * level.spacing as f32),
        piece: Piece {
            patches,
            pairs,
            nodes: nodes.old.len() as u32,
            ..encode::piece(cloth, &model)
        },
        patches: lists.patches,
        torn_patches: spares.patches,
        tables,
    })
}

/// Of each vertex. `renumbered` gives a node of the topology its number in the solver, and keeps `NONE`.
pub(super) fn sources(
    topology: &Topology,
    pin_of: &[u32],
    renumbered: &dyn Fn(u32) -> u32,
) -> Vec<Source> {
    let source = |(vertex, &old): (u32, &u32)| {
        let is_twin = topology.vertex_of.get(old as usize).is_some_and(|&first| first != vertex);
        let pin = pin_of.get(old as usize).copied().unwrap_or(NONE);
        Source { node: renumbered(old) | if is_twin { TWIN } else { 0 }, pin }
    };
    (0..).zip(&topology.node_of).map(source).collect()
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
    bounds: &'a Bounds,
    fine_share: &'a (dyn Fn(usize) -> f64 + Sync),
    /// Of the fabric, in N/m.
    stiffest: f32,
    /// With any that are spare.
    nodes: usize,
}

impl Lister<'_> {
    fn list(&self, regions: &[Region]) -> Lists {
        let mut lists = Lists::default();
        let mut local = vec![NONE; self.nodes];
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
                let caps = encode::membrane_caps(
                    self.model,
                    &self.bounds.membrane.caps,
                    self.stiffest,
                    &self.pairs.list[pair as usize],
                );
                Cell { corners: [a | c << 16, b | d << 16], weaves: pair, caps }
            }));
            lists.patches.push(patch);
        }
        lists
    }

    /// As fine as leaves the sums room: in a kick for the heaviest node, and in a run for the
    /// stiffest to be pulled by 12 times its width.
    fn impulse_units(&self, reach: &Reach) -> [f32; 2] {
        let largest = |node: &u32| {
            let (mass, node) = (self.model.masses[*node as usize], *node as usize);
            let stiffness = (self.bounds.membrane.rates[node] * mass).max(1.0);
            let width = (mass / self.model.density).sqrt();
            // Added inertia lets bending push harder, but air no more.
            [mass / (self.fine_share)(node).sqrt(), 12.0 * width * stiffness]
        };
        let most = |a: [f64; 2], b: [f64; 2]| [a[0].max(b[0]), a[1].max(b[1])];
        let largest = reach
            .nodes
            .iter()
            .filter(|&&it| (it as usize) < self.model.masses.len())
            .map(largest)
            .fold([0.0; 2], most);
        largest.map(|largest| (largest / f64::from(i32::MAX)) as f32)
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
        in_parallel(self.old.len(), BATCH, &|new| item(self.old[new] as usize))
    }
}
