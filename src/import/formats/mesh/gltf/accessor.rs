//! Lists of numbers in glTF buffers. They are read in place, so no count in a file takes memory.

use std::array::from_fn;

use super::buffers::Buffers;
use super::json::{Accessor, Document, entry, within};
use crate::input::InputError;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn new(code: u32) -> Result<Self, InputError> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(InputError::new(format!("unknown `componentType` {code}"))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The first number of `bytes`, and what a normalized one is divided by.
    fn read(self, bytes: &[u8]) -> (f64, f64) {
        match self {
            Self::I8 => ((bytes[0] as i8).into(), i8::MAX.into()),
            Self::U8 => (bytes[0].into(), u8::MAX.into()),
            Self::I16 => (i16::from_le_bytes(from_fn(|at| bytes[at])).into(), i16::MAX.into()),
            Self::U16 => (u16::from_le_bytes(from_fn(|at| bytes[at])).into(), u16::MAX.into()),
            Self::U32 => (u32::from_le_bytes(from_fn(|at| bytes[at])).into(), u32::MAX.into()),
            Self::F32 => (f32::from_le_bytes(from_fn(|at| bytes[at])).into(), 1.0),
        }
    }
}

/// Elements that are all known to lie within `bytes`.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    count: usize,
    component: Component,
}

impl Elements<'_> {
    fn get<const N: usize>(&self, index: usize, is_normalized: bool) -> [f64; N] {
        from_fn(|part| {
            let start = index * self.stride + part * self.component.size();
            let (value, full) = self.component.read(&self.bytes[start..]);
            if is_normalized && full > 1.0 { (value / full).max(-1.0) } else { value }
        })
    }
}

/// An accessor whose elements have `N` numbers each.
pub(super) struct Numbers<'a, const N: usize> {
    pub(super) count: usize,
    is_normalized: bool,
    /// Without them, all are zero.
    dense: Option<Elements<'a>>,
    /// The ascending indices of the elements that are replaced, and their values.
    sparse: Option<[Elements<'a>; 2]>,
}

impl<const N: usize> Numbers<'_, N> {
    /// `index` is below `count`.
    pub(super) fn get(&self, index: usize) -> [f64; N] {
        if let Some([indices, values]) = &self.sparse {
            let (mut low, mut high) = (0, indices.count);
            while low < high {
                let middle = low.midpoint(high);
                match (indices.get::<1>(middle, false)[0] as usize).cmp(&index) {
                    std::cmp::Ordering::Less => low = middle + 1,
                    std::cmp::Ordering::Equal => return values.get(middle, self.is_normalized),
                    std::cmp::Ordering::Greater => high = middle,
                }
            }
        }
        self.dense.as_ref().map_or([0.0; N], |dense| dense.get(index, self.is_normalized))
    }
}

pub(super) struct Accessors<'a> {
    pub(super) document: &'a Document,
    pub(super) buffers: Buffers<'a>,
}

impl Accessors<'_> {
    pub(super) fn get<const N: usize>(&self, index: usize) -> Result<Numbers<'_, N>, InputError> {
        let accessor = entry(&self.document.accessors, "accessor", index)?;
        self.open(accessor).map_err(|error| within("accessor", index, "", error))
    }

    fn open<const N: usize>(&self, accessor: &Accessor) -> Result<Numbers<'_, N>, InputError> {
        let Accessor { buffer_view, byte_offset, component_type, count, ref shape, .. } = *accessor;
        let wanted = ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1];
        if shape != wanted {
            return Err(InputError::new(format!("it is a {shape}, where a {wanted} is needed")));
        }
        let component = Component::new(component_type)?;
        let is_whole = matches!(component, Component::U8 | Component::U16 | Component::U32);
        if N == 1 && (!is_whole || accessor.normalized) {
            return Err(InputError::new("indices must be whole numbers without a sign"));
        }
        let dense = buffer_view.map(|view| self.elements(view, byte_offset, count, component, N));
        let sparse = accessor.sparse.as_ref().map(|sparse| {
            let [indices, values] = [&sparse.indices, &sparse.values];
            let index_component = Component::new(indices.component_type)?;
            let [indices, values] = [(indices, index_component, 1), (values, component, N)].map(
                |(part, component, width)| {
                    self.elements(
                        part.buffer_view,
                        part.byte_offset,
                        sparse.count,
                        component,
                        width,
                    )
                },
            );
            Ok::<_, InputError>([indices?, values?])
        });
        let (dense, sparse) = (dense.transpose()?, sparse.transpose()?);
        Ok(Numbers { count, is_normalized: accessor.normalized, dense, sparse })
    }

    fn elements(
        &self,
        view_index: usize,
        offset: usize,
        count: usize,
        component: Component,
        width: usize,
    ) -> Result<Elements<'_>, InputError> {
        let view = entry(&self.document.buffer_views, "buffer view", view_index)?;
        let buffer = self.buffers.get(view.buffer)?;
        let bytes = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length));
        let bytes = bytes.ok_or_else(|| {
            let (number, length) = (view.buffer, buffer.len());
            InputError::new(format!(
                "buffer {number} is cut short: view {view_index} reaches past its {length} bytes"
            ))
        })?;
        let size = width * component.size();
        let stride = view.byte_stride.filter(|&stride| stride != 0).unwrap_or(size);
        if stride < size {
            return Err(InputError::new(format!("a `byteStride` of {stride} is too short for it")));
        }
        let length =
            count.checked_sub(1).map_or(0, |n| n.saturating_mul(stride).saturating_add(size));
        let bytes = bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            InputError::new(format!("its {count} elements reach past the end of view {view_index}"))
        })?;
        Ok(Elements { bytes, stride, count, component })
    }
}
