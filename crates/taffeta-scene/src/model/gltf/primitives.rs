//! Reads the vertices and triangles of one primitive, in the frame of its mesh.

use std::ops::RangeInclusive;

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root};
use taffeta::Weights;

use super::accessors::{Layout, claimed, require_finite};
use super::buffers::Buffers;
use super::document::{item, known};
use super::{draco, materials};
use crate::error::{Error, Result};
use crate::model::WHITE;
use crate::model::paint::displayed;
use crate::model::rig::WeightLimiter;

/// Sets of four joints, and sets of colours.
const MOST_SETS: u32 = 8;

/// A primitive that is a surface.
pub(super) struct Piece<'a> {
    pub primitive: &'a Primitive,
    /// Its vertices and triangles, as claimed.
    pub size: [usize; 2],
    pub stream: Option<draco::Stream>,
    /// The earlier piece whose vertices it uses. Some exporters give a mesh one list of them.
    pub shares_with: Option<usize>,
}

#[derive(Default)]
pub(super) struct Shape {
    pub positions: Vec<[f32; 3]>,
    /// Of each morph target that is kept: how far it moves each vertex. Empty if it moves none.
    pub shifts: Vec<Vec<[f32; 3]>>,
    pub triangles: Vec<[u32; 3]>,
    /// One for each vertex.
    pub uvs: Option<Vec<[f32; 2]>>,
    pub colors: Option<Vec<[f32; 4]>>,
    /// Whether the colours are a later set than the one that viewers show.
    pub has_hidden_colors: bool,
    /// With places among the joints of the node's skin for binds.
    pub weights: Option<Vec<Weights>>,
}

/// The vertices and the triangles that a primitive claims. `None` if it is no surface.
pub(super) fn claimed_size(root: &Root, primitive: &Primitive) -> Result<Option<[usize; 2]>> {
    let Some(positions) = accessor(primitive, Semantic::Positions) else { return Ok(None) };
    let vertices = claimed(root, positions)?;
    let corners = primitive.indices.map_or(Ok(vertices), |indices| claimed(root, indices))?;
    let triangles = match known(&primitive.mode, "primitive mode")? {
        Mode::Triangles => corners / 3,
        Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => 0,
    };
    Ok((triangles > 0).then_some([vertices, triangles]))
}

fn accessor(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Valid(semantic)).copied()
}

/// `morph` has a default weight for each morph target, and whether those are kept.
pub(super) fn read(buffers: &mut Buffers, piece: &Piece, morph: (&[f32], bool)) -> Result<Shape> {
    let &Piece { primitive, size: [vertices, triangles], ref stream, .. } = piece;
    let unpacked = stream.as_ref().map(|it| it.unpack(buffers, vertices, triangles)).transpose()?;
    let mut reader = Reader { buffers, primitive, unpacked, count: None };
    let mut positions = reader.elements(Semantic::Positions)?.unwrap_or_default();
    reader.count = Some(positions.len());
    let shifts = reader.morph(&mut positions, morph)?;
    let (colors, has_hidden_colors) = reader.colors()?;
    Ok(Shape {
        triangles: reader.triangles(positions.len())?,
        uvs: reader.uvs()?,
        weights: reader.weights(positions.len())?,
        positions,
        shifts,
        colors,
        has_hidden_colors,
    })
}

/// For a primitive whose vertices are read already.
pub(super) fn read_triangles(buffers: &mut Buffers, piece: &Piece) -> Result<Shape> {
    let mut reader = Reader { buffers, primitive: piece.primitive, unpacked: None, count: None };
    Ok(Shape { triangles: reader.triangles(piece.size[0])?, ..Shape::default() })
}

struct Reader<'a, 'b, 's> {
    buffers: &'a mut Buffers<'b, 's>,
    primitive: &'a Primitive,
    unpacked: Option<draco::Unpacked<'a>>,
    /// Of the vertices, once their positions are read.
    count: Option<usize>,
}

impl Reader<'_, '_, '_> {
    /// An attribute's numbers, and how many a vertex has.
    fn numbers(
        &mut self,
        semantic: Semantic,
        widths: RangeInclusive<usize>,
    ) -> Result<Option<(Vec<f32>, usize)>> {
        let Some(index) = accessor(self.primitive, semantic.clone()) else { return Ok(None) };
        let accessor = item(self.buffers.root, index, "accessor")?;
        let layout = Layout::of(accessor).and_then(|layout| layout.require_width(widths.clone()));
        let width = layout.map_err(|error| error.about("accessors", index))?.width;
        let packed = self.unpacked.as_ref().map(|mesh| mesh.attribute(&Valid(semantic), accessor));
        let numbers = match packed.transpose()?.flatten() {
            Some(numbers) => numbers,
            None => self.buffers.numbers(index, widths, self.count)?,
        };
        if self.count.is_some_and(|count| count * width != numbers.len()) {
            return Err(Error::invalid("its attributes differ in length"));
        }
        Ok(Some((numbers, width)))
    }

    fn elements<const N: usize>(&mut self, semantic: Semantic) -> Result<Option<Vec<[f32; N]>>> {
        Ok(self.numbers(semantic, N..=N)?.map(|(numbers, _)| numbers.as_chunks().0.to_vec()))
    }

    fn morph(
        &mut self,
        positions: &mut [[f32; 3]],
        (weights, are_kept): (&[f32], bool),
    ) -> Result<Vec<Vec<[f32; 3]>>> {
        self.buffers.spend(size_of_val(weights))?;
        let mut all = Vec::new();
        let count = if are_kept { usize::MAX } else { weights.len() };
        for (place, target) in self.primitive.targets.iter().flatten().take(count).enumerate() {
            let weight = weights.get(place).copied().unwrap_or(0.0);
            let index = target.positions.filter(|_| are_kept || weight != 0.0);
            let shifts =
                index.map_or(Ok(Vec::new()), |it| self.buffers.elements::<3>(it, self.count))?;
            for (coordinate, shift) in
                positions.as_flattened_mut().iter_mut().zip(shifts.as_flattened())
            {
                *coordinate += weight * shift;
            }
            all.extend(are_kept.then_some(shifts));
        }
        Ok(all)
    }

    fn triangles(&mut self, vertices: usize) -> Result<Vec<[u32; 3]>> {
        let triangles = match &self.unpacked {
            Some(mesh) => mesh.triangles(),
            None => self.assembled(vertices)?,
        };
        match triangles.as_flattened().iter().find(|&&index| index as usize >= vertices) {
            Some(index) => Err(Error::invalid(format!(
                "vertex index {index} is out of range: there are {vertices}"
            ))),
            None => Ok(triangles),
        }
    }

    fn assembled(&mut self, vertices: usize) -> Result<Vec<[u32; 3]>> {
        let corners: Vec<u32> = match self.primitive.indices {
            Some(indices) => {
                self.buffers.numbers(indices, 1..=1, None)?.into_iter().map(whole).collect()
            }
            None => (0..vertices as u32).collect(),
        };
        let joined = corners.array_windows().enumerate().map(|(step, &[a, b, c])| {
            match self.primitive.mode {
                Valid(Mode::TriangleFan) => [b, c, corners[0]],
                _ if step % 2 == 0 => [a, b, c],
                _ => [a, c, b],
            }
        });
        Ok(match self.primitive.mode {
            Valid(Mode::Triangles) => corners.as_chunks().0.to_vec(),
            // A repeated corner only joins one strip to the next.
            _ => joined.filter(|[a, b, c]| a != b && b != c && c != a).collect(),
        })
    }

    fn uvs(&mut self) -> Result<Option<Vec<[f32; 2]>>> {
        let (set, frame) = materials::texture_frame(self.buffers.root, self.primitive.material);
        let mut uvs = self.elements(Semantic::TexCoords(set))?;
        for uv in uvs.iter_mut().flatten() {
            *uv = frame.transform_point2((*uv).into()).into();
            require_finite(uv)?;
        }
        Ok(uvs)
    }

    /// The first set that is not all white: Blender puts a white one before those that no material shows.
    fn colors(&mut self) -> Result<(Option<Vec<[f32; 4]>>, bool)> {
        let mut white = None;
        for set in 0..MOST_SETS {
            let Some((numbers, width)) = self.numbers(Semantic::Colors(set), 3..=4)? else { break };
            let color = |linear: &[f32]| {
                let [r, g, b] = [0, 1, 2].map(|channel| displayed(linear[channel]));
                [r, g, b, linear.get(3).map_or(1.0, |alpha| alpha.clamp(0.0, 1.0))]
            };
            let colors: Vec<_> = numbers.chunks(width).map(color).collect();
            if colors.iter().any(|&color| color != WHITE) {
                return Ok((Some(colors), set > 0));
            }
            white = Some(colors);
        }
        Ok((white, false))
    }

    fn weights(&mut self, vertices: usize) -> Result<Option<Vec<Weights>>> {
        let mut sets = Vec::new();
        for set in 0..MOST_SETS {
            let joints = self.elements::<4>(Semantic::Joints(set))?;
            sets.extend(joints.zip(self.elements::<4>(Semantic::Weights(set))?));
        }
        let Some((first_joints, _)) = sets.first() else { return Ok(None) };
        let mut limiter = WeightLimiter::default();
        let weights = (0..vertices).map(|vertex| {
            let pairs = sets.iter().flat_map(|(joints, shares)| {
                joints[vertex].map(whole).into_iter().zip(shares[vertex])
            });
            limiter.strongest(pairs).unwrap_or(Weights::whole(whole(first_joints[vertex][0])))
        });
        let weights = weights.collect();
        limiter.warning().into_iter().for_each(|warning| self.buffers.references.warn(warning));
        Ok(Some(weights))
    }
}

/// What is no index comes out past every range.
fn whole(number: f32) -> u32 {
    if number >= 0.0 && number.fract() == 0.0 { number as u32 } else { u32::MAX }
}
