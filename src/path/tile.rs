//! One block of the map in the form that searches read: each cell's exits, and where jumps stop.

use std::array;
use std::sync::{Arc, LazyLock};

use super::step::Heading;
use crate::map::{CHUNK, Map, Plane, Pos};

pub(super) const CELLS: usize = CHUNK * CHUNK;
/// The side of a square of cells that fills a word, row by row.
pub(super) const SQUARE: usize = 8;
pub(super) const SQUARES_ACROSS: usize = CHUNK / SQUARE;
pub(super) const SQUARES: usize = SQUARES_ACROSS * SQUARES_ACROSS;

/// In place of the exits of a walkable cell on or beside a ramp, portal or overwritten link, whose
/// steps only the map knows. No real cell has a diagonal exit alone.
pub(super) const IRREGULAR: u8 = 1;

/// A cell's place in its tile.
#[inline]
pub(super) fn index(at: Pos) -> usize {
    usize::from(at.y) % CHUNK * CHUNK + usize::from(at.x) % CHUNK
}

pub(super) struct Tile {
    /// A bit for each open heading, diagonals included; 0 where the cell is not walkable.
    pub(super) exits: [u8; CELLS],
    /// For north and south by column, for east and west by row: the cells that end a straight run,
    /// being blocked, irregular, or just past the end of a wall at the side.
    stops: [[u128; CHUNK]; 4],
    /// By square: the walkable cells, and those of them that are neither special nor landings.
    pub(super) walkable: [u64; SQUARES],
    pub(super) unwired: [u64; SQUARES],
}

/// A fact about a block's rows and the one on either side, each as seen one cell to the west,
/// in place, and one cell to the east.
type Surroundings = [[u128; 3]; CHUNK + 2];

fn surroundings(map: &Map, corner: Pos, plane: Plane) -> Surroundings {
    let (x, side) = (i32::from(corner.x), CHUNK as i32);
    array::from_fn(|row| {
        let y = i32::from(corner.y) + row as i32 - 1;
        let [west, here, east] =
            [x - side, x, x + side].map(|x| map.row_bits(plane, x, y, corner.layer));
        [here << 1 | west >> (CHUNK - 1), here, here >> 1 | east << (CHUNK - 1)]
    })
}

impl Tile {
    /// The tile whose first cell is `corner`. `landings` count as special, and are in order.
    pub(super) fn build(map: &Map, corner: Pos, landings: &[Pos]) -> Arc<Self> {
        static OPEN_GROUND: LazyLock<Arc<Tile>> =
            LazyLock::new(|| Arc::new(Tile::new(&[[u128::MAX; 3]; CHUNK + 2], &[[0; CHUNK]; 2])));

        let walkable = surroundings(map, corner, Plane::Walkable);
        let special = surroundings(map, corner, Plane::Special);
        let mut wired = array::from_fn(|y| special[y + 1][1]);
        let special = special.map(|[a, b, c]| a | b | c);
        let mut irregular = array::from_fn(|y| special[y] | special[y + 1] | special[y + 2]);
        let first = landings.partition_point(|at| at.x + 1 < corner.x);
        let beside = landings[first..].iter().take_while(|at| at.x <= corner.x + CHUNK as u16);
        for &landing in beside.filter(|at| at.layer == corner.layer) {
            for at in Heading::each(u8::MAX).map(|to| to.advance(landing, 1)).chain([landing]) {
                let (x, y) = (at.x.wrapping_sub(corner.x), at.y.wrapping_sub(corner.y));
                if usize::from(x.max(y)) < CHUNK {
                    irregular[usize::from(y)] |= 1 << x;
                    wired[usize::from(y)] |= u128::from(at == landing) << x;
                }
            }
        }
        if irregular == [0; CHUNK] && walkable.as_flattened().iter().all(|&row| row == u128::MAX) {
            return Arc::clone(&OPEN_GROUND);
        }
        Arc::new(Self::new(&walkable, &[wired, irregular]))
    }

    fn new(walkable: &Surroundings, [wired, irregular]: &[[u128; CHUNK]; 2]) -> Self {
        let mut tile = Self {
            exits: [0; CELLS],
            stops: [[0; CHUNK]; 4],
            walkable: squares(|y| walkable[y + 1][1]),
            unwired: squares(|y| walkable[y + 1][1] & !wired[y]),
        };
        for (y, exits) in tile.exits.as_chunks_mut::<CHUNK>().0.iter_mut().enumerate() {
            let [[nw, n, ne], [w, here, e], [sw, s, se]] = array::from_fn(|row| walkable[y + row]);
            let plain = here & !irregular[y];
            let mut open = [n & e & ne, s & e & se, s & w & sw, n & w & nw, n, s, e, w]
                .map(|heading| heading & plain);
            open[0] |= here & irregular[y];
            let open = open.map(u128::to_le_bytes);
            for (group, eight) in exits.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let by_heading = u64::from_le_bytes(array::from_fn(|heading| open[heading][group]));
                *eight = transpose_bytes(by_heading).to_le_bytes();
            }
            let turns =
                [w & !sw | e & !se, w & !nw | e & !ne, n & !nw | s & !sw, n & !ne | s & !se];
            for (stops, turn) in tile.stops.iter_mut().zip(turns) {
                stops[y] = !plain | turn;
            }
        }
        tile.stops[..2].iter_mut().for_each(transpose);
        tile
    }

    /// How far the first stop is from `at`, which may be one itself. If the tile has none that
    /// way, the error says how far the next tile is.
    #[inline]
    pub(super) fn run(&self, at: Pos, heading: Heading) -> Result<u16, u16> {
        let (x, y) = (usize::from(at.x) % CHUNK, usize::from(at.y) % CHUNK);
        let forwards = |line: u128, from: usize| match line >> from {
            0 => Err((CHUNK - from) as u16),
            ahead => Ok(ahead.trailing_zeros() as u16),
        };
        let backwards = |line: u128, from: usize| match line << (CHUNK - 1 - from) {
            0 => Err(from as u16 + 1),
            ahead => Ok(ahead.leading_zeros() as u16),
        };
        match heading {
            Heading::NORTH => backwards(self.stops[0][x], y),
            Heading::SOUTH => forwards(self.stops[1][x], y),
            Heading::EAST => forwards(self.stops[2][y], x),
            _ => backwards(self.stops[3][y], x),
        }
    }
}

/// Cuts a block's rows into squares.
fn squares(row: impl Fn(usize) -> u128) -> [u64; SQUARES] {
    let rows: [_; CHUNK] = array::from_fn(|y| row(y).to_le_bytes());
    array::from_fn(|number| {
        let (x, top) = (number % SQUARES_ACROSS, number / SQUARES_ACROSS * SQUARE);
        u64::from_le_bytes(array::from_fn(|y| rows[top + y][x]))
    })
}

/// Mirrors 8x8 bits about their diagonal.
fn transpose_bytes(mut bits: u64) -> u64 {
    for (shift, mask) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)]
    {
        let swapped = (bits ^ bits >> shift) & mask;
        bits ^= swapped | swapped << shift;
    }
    bits
}

/// Turns rows into columns, by swapping ever smaller squares across the diagonal.
fn transpose(rows: &mut [u128; CHUNK]) {
    let (mut side, mut mask) = (CHUNK / 2, u128::from(u64::MAX));
    while side > 0 {
        for upper in (0..CHUNK).filter(|row| row & side == 0) {
            let swapped = (rows[upper] >> side ^ rows[upper + side]) & mask;
            rows[upper] ^= swapped << side;
            rows[upper + side] ^= swapped;
        }
        side /= 2;
        mask ^= mask << side;
    }
}
