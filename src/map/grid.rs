//! The map itself: its chunks, channels and rules.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::journal::Journal;
use super::wiring::Wiring;
use super::{
    Block, CHUNK, Cell, Channel, CrossLayer, Heights, MAX_CHANNELS, MAX_SIDE, MapError, Plane, Pos,
    Profile, Rect, Revision, WorldFrame,
};

/// A grid of cells on up to 255 layers, in chunks that store only the layers they have.
///
/// A clone shares its cells with the original until either changes them.
#[derive(Clone)]
pub struct Map {
    width: u16,
    height: u16,
    chunks_across: usize,
    /// Each chunk's blocks, indexed by layer - 1.
    pub(super) chunks: Vec<Vec<Option<Arc<Block>>>>,
    pub(super) block_count: usize,
    pub(super) top_layer: u8,
    pub(super) wiring: Arc<Wiring>,
    diagonal: bool,
    channel_names: Vec<String>,
    cross_layer: [CrossLayer; MAX_CHANNELS],
    storey: u16,
    eye: u16,
    pub(crate) world: Option<WorldFrame>,
    pub(super) journal: Journal,
}

impl Map {
    /// A map that is void everywhere. Each side is from 1 to 16,384.
    pub fn new(width: u16, height: u16) -> Result<Self, MapError> {
        if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(MapError::Size { width: width.into(), height: height.into() });
        }
        let chunks_across = usize::from(width).div_ceil(CHUNK);
        Ok(Self {
            width,
            height,
            chunks_across,
            chunks: vec![Vec::new(); chunks_across * usize::from(height).div_ceil(CHUNK)],
            block_count: 0,
            top_layer: 0,
            wiring: Arc::default(),
            diagonal: false,
            channel_names: ["sight", "projectile", "sound"].map(String::from).into(),
            cross_layer: Default::default(),
            storey: 30,
            eye: 16,
            world: None,
            journal: Journal::new(),
        })
    }

    /// The number of columns.
    pub fn width(&self) -> u16 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u16 {
        self.height
    }

    pub(crate) fn area(&self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// The highest layer that has had a cell, or 0 if none has.
    pub fn top_layer(&self) -> u8 {
        self.top_layer
    }

    /// The cell at `at`; void if that is off the map.
    #[inline]
    pub fn cell(&self, at: Pos) -> Cell {
        self.block_at(at).map_or(Cell::VOID, |block| block.cell(at.x, at.y))
    }

    /// Whether diagonal steps are allowed.
    pub fn diagonal(&self) -> bool {
        self.diagonal
    }

    /// Allows or forbids diagonal steps. They start out forbidden.
    pub fn set_diagonal(&mut self, allowed: bool) {
        self.diagonal = allowed;
        self.journal.forget();
    }

    /// The channel of that name.
    pub fn channel(&self, name: &str) -> Option<Channel> {
        self.channels().find(|&(_, known)| known == name).map(|(channel, _)| channel)
    }

    /// Every channel with its name, the built-in ones first.
    pub fn channels(&self) -> impl Iterator<Item = (Channel, &str)> {
        (0..).map(Channel).zip(self.channel_names.iter().map(String::as_str))
    }

    /// Names a further channel, or returns the one that has this name. Walls and closed doors
    /// block it.
    pub fn add_channel(&mut self, name: &str) -> Result<Channel, MapError> {
        if let Some(channel) = self.channel(name) {
            return Ok(channel);
        }
        if self.channel_names.len() == MAX_CHANNELS {
            return Err(MapError::TooManyChannels(name.into()));
        }
        self.channel_names.push(name.into());
        Ok(Channel(self.channel_names.len() as u8 - 1))
    }

    /// The rule for lines on `channel` between different layers.
    pub fn cross_layer(&self, channel: Channel) -> CrossLayer {
        self.cross_layer[usize::from(channel.0)]
    }

    /// Chooses the rule for lines on `channel` between different layers.
    pub fn set_cross_layer(&mut self, channel: Channel, rule: CrossLayer) {
        self.cross_layer[usize::from(channel.0)] = rule;
    }

    /// The height of one layer, and of a wall unless it has its own. It starts at 30.
    pub fn storey(&self) -> u16 {
        self.storey
    }

    /// See [`Map::storey`].
    pub fn set_storey(&mut self, storey: u16) {
        self.storey = storey;
    }

    /// How far over its cell's floor a line ends. It starts at 16.
    pub fn eye(&self) -> u16 {
        self.eye
    }

    /// See [`Map::eye`]. It is at least 1.
    pub fn set_eye(&mut self, eye: u16) -> Result<(), MapError> {
        self.eye = Some(eye).filter(|&eye| eye > 0).ok_or(MapError::EyeOnFloor)?;
        Ok(())
    }

    /// The heights that the cell at `at` was given by [`Edit::Heights`](super::Edit::Heights).
    #[inline]
    pub fn heights(&self, at: Pos) -> Heights {
        self.block_at(at).map_or_else(Heights::default, |block| block.heights(at.x, at.y))
    }

    /// The height of the floor at `at`, with its raise and every default.
    pub fn floor(&self, at: Pos) -> u32 {
        self.profile(at).floor.max(0) as u32
    }

    #[inline]
    pub(crate) fn profile(&self, at: Pos) -> Profile {
        self.heights(at).profile(self.cell(at), at.layer, self.storey)
    }

    /// The blocks in the chunks of `area`, which is on the map, each with its layer.
    fn blocks_in(&self, area: Rect) -> impl Iterator<Item = (&Block, u8)> {
        let starts = |cells: Range<u16>| {
            (cells.start / CHUNK as u16 * CHUNK as u16..cells.end).step_by(CHUNK)
        };
        let chunks =
            starts(area.rows()).flat_map(move |y| starts(area.columns()).map(move |x| (x, y)));
        let all =
            chunks.flat_map(|(x, y)| self.chunks[self.chunk_index(x, y)].iter().zip(1..=u8::MAX));
        all.filter_map(|(block, layer)| Some((block.as_deref()?, layer)))
    }

    /// Whether any cell in the chunks of `area` may have heights of its own.
    pub(crate) fn has_heights_in(&self, area: Rect) -> bool {
        self.blocks_in(area).any(|(block, _)| block.has_heights())
    }

    /// The layers that the chunks of `area` store.
    pub(crate) fn layers_in(&self, area: Rect) -> BTreeSet<u8> {
        self.blocks_in(area).map(|(_, layer)| layer).collect()
    }

    /// The part of the map within `margin` of `area`.
    pub(crate) fn around(&self, area: Rect, margin: u16) -> Rect {
        let (x, y) = (area.x.saturating_sub(margin), area.y.saturating_sub(margin));
        let (east, south) = (area.columns().end + margin, area.rows().end + margin);
        Rect::new(x, y, east - x, south - y).overlap(self.area()).unwrap_or_default()
    }

    /// The present cells of a column of the map, lowest layer first.
    #[inline]
    pub(crate) fn column(
        &self,
        x: u16,
        y: u16,
    ) -> impl DoubleEndedIterator<Item = (Pos, Cell, Profile)> {
        let layers = self.chunks[self.chunk_index(x, y)].iter().zip(1..=u8::MAX);
        layers.filter_map(move |(block, layer)| {
            let block = block.as_deref()?;
            let cell = Some(block.cell(x, y)).filter(|cell| !cell.is_void())?;
            Some((
                Pos::new(x, y, layer),
                cell,
                block.heights(x, y).profile(cell, layer, self.storey),
            ))
        })
    }

    /// Refuses a position that is off the map or on layer 0.
    #[inline]
    pub(crate) fn check_bounds(&self, at: Pos) -> Result<(), MapError> {
        if at.x >= self.width || at.y >= self.height {
            Err(MapError::OffMap { at, width: self.width, height: self.height })
        } else if at.layer == 0 {
            Err(MapError::LayerZero(at))
        } else {
            Ok(())
        }
    }

    /// Refuses a position that is never walkable. A closed door passes.
    pub(crate) fn check_footing(&self, at: Pos) -> Result<(), MapError> {
        self.check_bounds(at)?;
        let cell = self.cell(at);
        if cell.has_footing() {
            Ok(())
        } else {
            Err(MapError::NotWalkable { at, found: cell.noun() })
        }
    }

    #[inline]
    pub(super) fn chunk_index(&self, x: u16, y: u16) -> usize {
        usize::from(y) / CHUNK * self.chunks_across + usize::from(x) / CHUNK
    }

    /// The block that holds `at`, if one is stored.
    #[inline]
    pub(crate) fn block_at(&self, at: Pos) -> Option<&Block> {
        if at.x >= self.width {
            return None;
        }
        let layers = self.chunks.get(self.chunk_index(at.x, at.y))?;
        layers.get(usize::from(at.layer).wrapping_sub(1))?.as_deref()
    }

    /// Every stored block with the position of its first cell, by row of chunks, column and
    /// layer. Blocks that share memory have the same address.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = (Pos, &Block)> {
        self.chunks.iter().enumerate().flat_map(move |(index, layers)| {
            let (x, y) = (index % self.chunks_across * CHUNK, index / self.chunks_across * CHUNK);
            layers.iter().zip(1..=u8::MAX).filter_map(move |(block, layer)| {
                Some((Pos::new(x as u16, y as u16, layer), block.as_deref()?))
            })
        })
    }

    /// A fact about 128 cells of a row, from `x` eastwards, the first in bit 0. Off the map it
    /// is false.
    #[inline]
    pub(crate) fn row_bits(&self, plane: Plane, x: i32, y: i32, layer: u8) -> u128 {
        let row = |x: i32| match (u16::try_from(x), u16::try_from(y)) {
            (Ok(x), Ok(y)) => self
                .block_at(Pos::new(x, y, layer))
                .map_or(0, |block| block.rows(plane)[usize::from(y) % CHUNK]),
            _ => 0,
        };
        let shift = x.rem_euclid(CHUNK as i32);
        let first = row(x - shift) >> shift;
        if shift == 0 {
            first
        } else {
            first | row(x - shift + CHUNK as i32) << (CHUNK as i32 - shift)
        }
    }

    /// Drops the memory of recent changes, which every clone would copy.
    pub(crate) fn forget_changes(&mut self) {
        self.journal.forget();
    }

    /// The state that a cache remembers, to see later whether any cell has changed.
    #[cfg_attr(not(feature = "sim"), allow(dead_code))]
    pub(crate) fn revision(&self) -> Revision {
        self.journal.current()
    }

    /// The state that routes remember, to ask [`Map::changes_since`] later.
    pub(crate) fn revision_of_steps(&self) -> Revision {
        self.journal.of_steps()
    }

    /// The cells whose steps may have changed since `revision`. `None` means that
    /// anything may have: the revision is too old, or another map's.
    pub(crate) fn changes_since(&self, revision: Revision) -> Option<impl Iterator<Item = Pos>> {
        self.journal.since(revision)
    }
}

/// Maps are equal when their sizes, cells, heights, ramps, links, portals and rules are.
impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        let covered_by = |a: &Self, b: &Self| {
            a.blocks().all(|(at, block)| match b.block_at(at) {
                Some(twin) => {
                    std::ptr::eq(block, twin)
                        || (block.cells(), &block.heights) == (twin.cells(), &twin.heights)
                }
                None => block.cells().iter().all(|cell| cell.is_void()),
            })
        };
        (self.width, self.height, self.diagonal) == (other.width, other.height, other.diagonal)
            && (self.storey, self.eye, self.world) == (other.storey, other.eye, other.world)
            && self.channel_names == other.channel_names
            && self
                .channels()
                .all(|(channel, _)| self.cross_layer(channel) == other.cross_layer(channel))
            && self.wiring == other.wiring
            && covered_by(self, other)
            && covered_by(other, self)
    }
}

impl Eq for Map {}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Map")
            .field("width", &self.width)
            .field("height", &self.height)
            .field("top_layer", &self.top_layer)
            .field("blocks", &self.block_count)
            .finish_non_exhaustive()
    }
}
