//! The lives in a log, and the straight lines between their rows.

use std::ops::Range;

use crate::{Map, Pos};

/// The last tick that a log may have a row on.
pub(in crate::scenario) const MAX_LOG_TICK: u32 = (1 << 26) - 1;
/// The parts of a cell's side. It is decimal, so that halfway from 0.1 to 1.9 is exactly 1.
const PARTS: u32 = 100_000;

/// A place within a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Point {
    pub(in crate::scenario) x: u32,
    pub(in crate::scenario) y: u32,
    pub(in crate::scenario) layer: u8,
}

impl Point {
    /// The point of `cell` that is nearest to `[x, y]`, which are in cells.
    pub(in crate::scenario) fn within(cell: Pos, [x, y]: [f64; 2]) -> Self {
        let along = |side: u16, exact: f64| {
            let start = u32::from(side) * PARTS;
            ((exact * f64::from(PARTS) + 0.5) as u32).clamp(start, start + PARTS - 1)
        };
        Self { x: along(cell.x, x), y: along(cell.y, y), layer: cell.layer }
    }

    pub(crate) fn cell(self) -> Pos {
        Pos::new((self.x / PARTS) as u16, (self.y / PARTS) as u16, self.layer)
    }

    /// The square of the distance to the middle of a cell.
    pub(super) fn distance_to(self, cell: Pos) -> u64 {
        let along = |own: u32, side: u16| own.abs_diff(u32::from(side) * PARTS + PARTS / 2);
        u64::from(along(self.x, cell.x)).pow(2) + u64::from(along(self.y, cell.y)).pow(2)
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::scenario) struct Waypoint {
    pub tick: u32,
    pub point: Point,
}

/// A life is the rows of one entity, from its spawn to its last tick.
#[derive(Debug)]
pub(crate) struct Log {
    /// In the order of spawning. None is empty, and the ticks of each rise.
    lives: Vec<Box<[Waypoint]>>,
    /// One past the last tick.
    length: u32,
    most_at_once: u32,
    checksum: u32,
}

impl Log {
    /// `None` unless the lives are as the field says, and on the map.
    pub(in crate::scenario) fn new(lives: Vec<Box<[Waypoint]>>, map: &Map) -> Option<Self> {
        let is_sound = |&Waypoint { tick, point }: &Waypoint| {
            tick <= MAX_LOG_TICK
                && point.x / PARTS < map.width().into()
                && point.y / PARTS < map.height().into()
                && point.layer > 0
        };
        let (mut hasher, mut bytes) = (crc32fast::Hasher::new(), Vec::new());
        for life in &lives {
            if life.is_empty()
                || !life.iter().all(is_sound)
                || !life.is_sorted_by(|a, b| a.tick < b.tick)
            {
                return None;
            }
            bytes.clear();
            bytes.extend((life.len() as u32).to_le_bytes());
            for &Waypoint { tick, point: Point { x, y, layer } } in life {
                bytes.extend([tick, x, y, layer.into()].map(u32::to_le_bytes).as_flattened());
            }
            hasher.update(&bytes);
        }
        let mut ends: Vec<u32> = lives.iter().map(|life| life[life.len() - 1].tick).collect();
        ends.sort_unstable();
        let living = |(life, begun): (&[Waypoint], usize)| {
            begun.saturating_sub(ends.partition_point(|&end| end < life[0].tick)) as u32
        };
        let most_at_once = lives.iter().map(|life| &life[..]).zip(1..).map(living).max()?;
        let (length, checksum) = (ends.last()? + 1, hasher.finalize());
        let is_ordered = lives.is_sorted_by_key(|life| life[0].tick);
        is_ordered.then_some(Self { lives, length, most_at_once, checksum })
    }

    pub(in crate::scenario) fn waypoints(&self) -> &[Box<[Waypoint]>] {
        &self.lives
    }

    pub(crate) fn lives(&self) -> Range<u32> {
        0..self.lives.len() as u32
    }

    /// One past its last tick.
    pub(crate) fn length(&self) -> u32 {
        self.length
    }

    pub(in crate::scenario) fn most_at_once(&self) -> u32 {
        self.most_at_once
    }

    pub(in crate::scenario) fn checksum(&self) -> u32 {
        self.checksum
    }

    /// The ticks on which a life is present.
    pub(crate) fn ticks(&self, life: u32) -> Range<u32> {
        let life = &self.lives[life as usize];
        life[0].tick..life[life.len() - 1].tick + 1
    }

    /// The lives whose first tick is among `ticks`.
    pub(super) fn beginning(&self, ticks: Range<u32>) -> Range<u32> {
        let before = |tick| self.lives.partition_point(|life| life[0].tick < tick) as u32;
        before(ticks.start)..before(ticks.end)
    }

    /// Where a life is on one of its ticks. `row` keeps the place in its rows from one call to the
    /// next; it starts at 0, and the ticks must not fall.
    pub(crate) fn leg(&self, life: u32, tick: u32, row: &mut u32) -> Leg {
        let rest = &self.lives[life as usize][*row as usize..];
        let passed = match rest.get(2) {
            Some(far) if far.tick <= tick => rest.partition_point(|it| it.tick <= tick) - 1,
            _ => usize::from(rest.get(1).is_some_and(|next| next.tick <= tick)),
        };
        *row += passed as u32;
        let from = rest[passed];
        let to = rest.get(passed + 1).filter(|_| tick > from.tick).unwrap_or(&from);
        let (gone, whole) = (tick - from.tick, (to.tick - from.tick).max(1));
        Leg { from: from.point, to: to.point, gone, whole }
    }
}

/// A part of the way from one row to the next.
#[derive(Clone, Copy)]
pub(crate) struct Leg {
    pub(super) from: Point,
    pub(super) to: Point,
    /// In ticks.
    gone: u32,
    whole: u32,
}

impl Leg {
    /// The point on the straight line, on the layer of the nearer row.
    pub(crate) fn point(&self) -> Point {
        let Self { from, to, gone, whole } = *self;
        if gone == 0 {
            return from;
        }
        let layer = if 2 * gone <= whole { from.layer } else { to.layer };
        Point { x: self.between(from.x, to.x), y: self.between(from.y, to.y), layer }
    }

    /// Rounded down.
    pub(super) fn between(&self, from: u32, to: u32) -> u32 {
        let [from, to, gone, whole] = [from, to, self.gone, self.whole].map(u64::from);
        ((from * (whole - gone) + to * gone) / whole) as u32
    }
}
