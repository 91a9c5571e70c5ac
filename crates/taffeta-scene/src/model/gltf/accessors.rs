//! Reads accessors as floats, whatever their type. Within the limits, indices are exact in one.

use std::ops::RangeInclusive;

use gltf::json::accessor::ComponentType;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::buffer::View;
use gltf::json::{Accessor, Index, Root};

use super::buffers::Buffers;
use super::document::{item, known, size};
use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The numbers in an element.
    pub width: usize,
    component: ComponentType,
    normalized: bool,
}

impl Layout {
    pub fn of(accessor: &Accessor) -> Result<Self> {
        Ok(Self {
            width: known(&accessor.type_, "accessor type")?.multiplicity(),
            component: known(&accessor.component_type, "component type")?.0,
            normalized: accessor.normalized,
        })
    }

    pub fn require_width(self, widths: RangeInclusive<usize>) -> Result<Self> {
        if widths.contains(&self.width) {
            return Ok(self);
        }
        let (found, wanted) = (self.width, widths.end());
        Err(Error::invalid(format!("expected {wanted} numbers an element, found {found}")))
    }

    pub fn normalize(self, numbers: &mut [f32]) {
        let full = match self.component {
            _ if !self.normalized => return,
            ComponentType::I8 => 127.0,
            ComponentType::U8 => 255.0,
            ComponentType::I16 => 32767.0,
            ComponentType::U16 => 65535.0,
            ComponentType::U32 | ComponentType::F32 => return,
        };
        numbers.iter_mut().for_each(|number| *number = (*number / full).max(-1.0));
    }

    fn number(self, bytes: &[u8]) -> f32 {
        match self.component {
            ComponentType::I8 => bytes[0].cast_signed().into(),
            ComponentType::U8 => bytes[0].into(),
            ComponentType::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            ComponentType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            ComponentType::U32 => {
                u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as f32
            }
            ComponentType::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }
}

/// The count that an accessor claims.
pub(super) fn claimed(root: &Root, index: Index<Accessor>) -> Result<usize> {
    Ok(size(item(root, index, "accessor")?.count))
}

pub(super) fn require_finite(numbers: &[f32]) -> Result<()> {
    match numbers.iter().find(|number| !number.is_finite()) {
        Some(number) => Err(Error::invalid(format!("expected finite numbers, found {number}"))),
        None => Ok(()),
    }
}

impl Buffers<'_, '_> {
    /// Elements of `N` numbers. `count` is how many there must be, where something else says so.
    pub fn elements<const N: usize>(
        &mut self,
        index: Index<Accessor>,
        count: Option<usize>,
    ) -> Result<Vec<[f32; N]>> {
        Ok(self.numbers(index, N..=N, count)?.as_chunks().0.to_vec())
    }

    pub fn numbers(
        &mut self,
        index: Index<Accessor>,
        widths: RangeInclusive<usize>,
        count: Option<usize>,
    ) -> Result<Vec<f32>> {
        let accessor = item(self.root, index, "accessor")?;
        let numbers = Layout::of(accessor)
            .and_then(|layout| self.decode(accessor, layout.require_width(widths)?, count));
        numbers.map_err(|error| error.about("accessors", index))
    }

    fn decode(
        &mut self,
        accessor: &Accessor,
        layout: Layout,
        wanted: Option<usize>,
    ) -> Result<Vec<f32>> {
        let count = size(accessor.count);
        if let Some(wanted) = wanted.filter(|&wanted| wanted != count) {
            return Err(Error::invalid(format!("expected {wanted} elements, found {count}")));
        }
        let stored = accessor.sparse.as_ref().map(|sparse| self.sparse(sparse, layout));
        let (places, values) = stored.transpose()?.unwrap_or_default();
        let mut numbers = match accessor.buffer_view {
            Some(view) => {
                self.strided(view, accessor.byte_offset.map_or(0, size), layout, count)?
            }
            None => {
                self.spend(count.saturating_mul(layout.width * size_of::<f32>()))?;
                vec![0.0; count * layout.width]
            }
        };
        for (&place, value) in places.iter().zip(values.chunks(layout.width)) {
            let past =
                || Error::invalid(format!("sparse index {place} is past its {count} elements"));
            let element = numbers.chunks_mut(layout.width).nth(place as usize).ok_or_else(past)?;
            element.copy_from_slice(value);
        }
        layout.normalize(&mut numbers);
        require_finite(&numbers)?;
        Ok(numbers)
    }

    /// The places of the elements that it replaces, and their numbers.
    fn sparse(&mut self, sparse: &Sparse, layout: Layout) -> Result<(Vec<f32>, Vec<f32>)> {
        let Sparse { indices, values, .. } = sparse;
        let component = known(&indices.component_type, "index type")?.0;
        let (index, count) =
            (Layout { width: 1, component, normalized: false }, size(sparse.count));
        Ok((
            self.strided(indices.buffer_view, size(indices.byte_offset), index, count)?,
            self.strided(values.buffer_view, size(values.byte_offset), layout, count)?,
        ))
    }

    fn strided(
        &mut self,
        view: Index<View>,
        offset: usize,
        layout: Layout,
        count: usize,
    ) -> Result<Vec<f32>> {
        let bytes = self.view(view)?;
        let length = layout.width * layout.component.size();
        let stride = item(self.root, view, "buffer view")?.byte_stride.map(|stride| stride.0);
        // Early exporters write 0 for no stride.
        let stride = stride.filter(|&stride| stride > 0).unwrap_or(length);
        if stride < length {
            return Err(Error::invalid(format!(
                "its elements of {length} bytes lie {stride} apart"
            )));
        }
        let bytes = bytes.get().get(offset..).unwrap_or_default();
        let held = bytes.len().checked_sub(length).map_or(0, |rest| rest / stride + 1);
        if count > held {
            let cause = format!("it claims {count} elements, and its buffer view holds {held}");
            return Err(Error::invalid(cause));
        }
        self.spend((count * layout.width).saturating_mul(size_of::<f32>()))?;
        let mut numbers = Vec::with_capacity(count * layout.width);
        for element in bytes.chunks(stride).take(count) {
            let components = element[..length].chunks(layout.component.size());
            numbers.extend(components.map(|component| layout.number(component)));
        }
        Ok(numbers)
    }
}
