//! For each column and each octant of directions: how far a line from there is sure to be clear.
//!
//! An octant has a frame in which its lines go down the rows, and at most one column to the right
//! for each row. So one way of [striding](super::stride) serves all eight.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::bits::transpose;
use crate::map::{Channel, Map, Pos, Rect};

pub(super) const SIDE: usize = 64;
/// A patch is made from the columns this far round it.
const MARGIN: usize = 32;
const SPAN: usize = SIDE + 2 * MARGIN;

/// The bits of an octant's number.
pub(super) const WESTWARD: u32 = 1;
pub(super) const NORTHWARD: u32 = 2;
/// Its lines go farther in x than in y, so x counts the rows of its frame.
pub(super) const SIDEWAYS: u32 = 4;

/// The bits of a clearance that count the rows, from this one on, in which nothing can be met.
pub(super) const ROWS: u8 = 31;
/// The next column in this row is opaque.
pub(super) const BESIDE: u8 = 32;
/// This column in the next row is.
pub(super) const AHEAD: u8 = 64;
pub(super) const HERE: u8 = 128;

/// The clearances of one patch in one octant, row by row of its frame.
pub(super) type Field = [u8; SIDE * SIDE];

/// By octant. `None` if nothing near is opaque.
type Patch = Option<Box<[Field; 8]>>;

#[inline(never)]
fn new_patch(map: &Map, layers: [u8; 2], left: i32, top: i32) -> Patch {
    let (rule, margin) = (map.rule(Channel::SIGHT), MARGIN as i32);
    let by_y: [u128; SPAN] =
        std::array::from_fn(|y| rule.opaque_row(left - margin, top - margin + y as i32, layers));
    if by_y == [0; SPAN] {
        return None;
    }
    let mut by_x = [0; SPAN];
    for (across, down) in [(0, 0), (0, 64), (64, 0), (64, 64)] {
        let mut square = std::array::from_fn(|y| (by_y[down + y] >> across) as u64);
        transpose(&mut square);
        by_x[across..]
            .iter_mut()
            .zip(square)
            .for_each(|(all, bits)| *all |= u128::from(bits) << down);
    }
    let mut fields: Box<[Field; 8]> = vec![[0; SIDE * SIDE]; 8].try_into().ok()?;
    for (field, octant) in fields.iter_mut().zip(0..) {
        let (is_westward, is_northward) = (octant & WESTWARD != 0, octant & NORTHWARD != 0);
        let (rows, is_upturned, is_mirrored) = match octant & SIDEWAYS {
            0 => (&by_y, is_northward, is_westward),
            _ => (&by_x, is_westward, is_northward),
        };
        fill(field, |row| {
            let bits = rows[if is_upturned { SPAN - 1 - MARGIN - row } else { MARGIN + row }];
            (if is_mirrored { bits.reverse_bits() } else { bits }) >> MARGIN
        });
    }
    Some(fields)
}

/// `opaque` gives a row of the frame, from the patch's first column on.
fn fill(field: &mut Field, opaque: impl Fn(usize) -> u128) {
    const WIDTH: usize = SIDE + MARGIN;
    // Nothing is known beyond the margin, so it counts as opaque.
    let (mut later_rows, mut ahead) = ([0u8; WIDTH + 1], [1u8; WIDTH + 1]);
    for row in (0..WIDTH).rev() {
        let mut here = [1; WIDTH + 1];
        for (eight, bits) in here.as_chunks_mut::<8>().0.iter_mut().zip(opaque(row).to_le_bytes()) {
            let own_bits =
                u64::from(bits).wrapping_mul(0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
            *eight = own_bits.to_le_bytes();
        }
        let mut rows = [0; WIDTH + 1];
        for column in 0..WIDTH {
            let further = later_rows[column].min(later_rows[column + 1]).min(ROWS - 1);
            rows[column] = if here[column] | here[column + 1] == 0 { further + 1 } else { 0 };
        }
        if let Some(clearances) = field.as_chunks_mut::<SIDE>().0.get_mut(row) {
            for (column, clearance) in clearances.iter_mut().enumerate() {
                let flag = |opaque: u8, flag| if opaque == 0 { 0 } else { flag };
                *clearance = rows[column]
                    | flag(here[column + 1], BESIDE)
                    | flag(ahead[column], AHEAD)
                    | flag(here[column], HERE);
            }
        }
        (later_rows, ahead) = (rows, here);
    }
}

/// The clearances of a whole map for the lines between two layers. A patch is made when a line
/// first comes to it.
pub(crate) struct ClearancePlane {
    layers: [u8; 2],
    columns: usize,
    patches: Vec<OnceLock<Patch>>,
    /// Of all the planes.
    bytes: Arc<AtomicUsize>,
}

impl ClearancePlane {
    /// `x` and `y` count patches.
    pub(super) fn field(&self, map: &Map, x: usize, y: usize, octant: u32) -> &Field {
        static OPEN: Field = [ROWS; _];
        let patch = self.patches[y * self.columns + x].get_or_init(|| {
            let patch = new_patch(map, self.layers, (x * SIDE) as i32, (y * SIDE) as i32);
            self.bytes.fetch_add(patch.as_deref().map_or(0, size_of_val), Relaxed);
            patch
        });
        patch.as_ref().map_or(&OPEN, |fields| &fields[octant as usize])
    }

    /// The numbers of the patches that have a column of `area`.
    fn numbers(&self, area: Rect) -> impl Iterator<Item = usize> + use<> {
        let patches = |cells: std::ops::Range<u16>| {
            usize::from(cells.start) / SIDE..usize::from(cells.end).div_ceil(SIDE)
        };
        let (columns, across) = (self.columns, patches(area.columns()));
        patches(area.rows()).flat_map(move |y| across.clone().map(move |x| y * columns + x))
    }
}

/// The planes that have been asked for. No result depends on what is kept here.
#[derive(Default)]
pub(crate) struct Clearances {
    planes: Mutex<FxHashMap<[u8; 2], Arc<ClearancePlane>>>,
    bytes: Arc<AtomicUsize>,
}

/// A copy starts cold.
impl Clone for Clearances {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Clearances {
    /// `None` if the lines in `area` could take the planes past `limit` bytes.
    pub(crate) fn plane(
        &self,
        map: &Map,
        [one, other]: [u8; 2],
        area: Rect,
        limit: usize,
    ) -> Option<Arc<ClearancePlane>> {
        let (layers, room) =
            ([one.min(other), one.max(other)], limit.saturating_sub(self.bytes.load(Relaxed)));
        let mut planes = self.planes.lock().unwrap_or_else(PoisonError::into_inner);
        if room == 0 && !planes.contains_key(&layers) {
            return None;
        }
        let plane = Arc::clone(planes.entry(layers).or_insert_with(|| {
            let [columns, rows] =
                [map.width(), map.height()].map(|it| usize::from(it).div_ceil(SIDE));
            let patches = Vec::from_iter((0..columns * rows).map(|_| OnceLock::new()));
            self.bytes.fetch_add(size_of_val(&patches[..]), Relaxed);
            Arc::new(ClearancePlane { layers, columns, patches, bytes: Arc::clone(&self.bytes) })
        }));
        drop(planes);
        let missing = plane.numbers(area).filter(|&it| plane.patches[it].get().is_none()).count();
        (missing * size_of::<[Field; 8]>() <= room).then_some(plane)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// The cell at `at` has changed.
    pub(crate) fn outdate(&mut self, map: &Map, at: Pos) {
        let planes = self.planes.get_mut().unwrap_or_else(PoisonError::into_inner);
        let (rule, area) = (map.rule(Channel::SIGHT), Rect::new(at.x, at.y, 1, 1));
        for plane in planes.values_mut().filter(|it| rule.heeds(at.layer, it.layers)) {
            let plane = Arc::get_mut(plane).expect("no loan outlasts an update");
            for number in plane.numbers(map.around(area, MARGIN as u16)) {
                let patch = plane.patches[number].take().flatten();
                self.bytes.fetch_sub(patch.as_deref().map_or(0, size_of_val), Relaxed);
            }
        }
    }
}
