//! The map as a graph that is quick to walk in both directions, kept in step with its changes.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::step::{DIAGONAL, Heading, STRAIGHT, Step, for_each_step};
use super::tile::{self, IRREGULAR, Tile};
use super::wires::Wires;
use crate::map::{CHUNK, Map, Pos, Revision};

/// What the router has derived from one revision of a map.
pub(super) struct Graph {
    revision: Revision,
    chunks_across: usize,
    chunks_down: usize,
    /// For each layer and chunk, the number of its stored block, or `u32::MAX`.
    slots: Vec<u32>,
    /// By slot, built when first read.
    tiles: Vec<OnceLock<Arc<Tile>>>,
    tile_bytes: AtomicUsize,
    wires: Wires,
}

impl Graph {
    pub(super) fn of(map: &Map) -> Self {
        let [chunks_across, chunks_down] =
            [map.width(), map.height()].map(|side| usize::from(side).div_ceil(CHUNK));
        let mut graph = Self {
            revision: map.revision_of_steps(),
            chunks_across,
            chunks_down,
            slots: vec![u32::MAX; chunks_across * chunks_down * usize::from(map.top_layer())],
            tiles: Vec::new(),
            tile_bytes: AtomicUsize::new(0),
            wires: Wires::of(map),
        };
        for (corner, _) in map.blocks() {
            let place = graph.place(corner);
            graph.slots[place] = graph.tiles.len() as u32;
            graph.tiles.push(OnceLock::new());
        }
        graph
    }

    /// Takes in the map's changes and lists them, or gives `None` if it has to be made anew.
    pub(super) fn catch_up(&mut self, map: &Map) -> Option<Vec<Pos>> {
        let changes: Vec<Pos> = map.changes_since(self.revision)?.collect();
        for &changed in &changes {
            self.slot(changed)?;
            for at in Heading::each(u8::MAX).map(|heading| heading.advance(changed, 1)) {
                if let Some(slot) = self.slot(at) {
                    self.drop_tile(slot);
                }
            }
        }
        if changes.iter().any(|&at| map.is_special(at)) {
            let before = std::mem::replace(&mut self.wires, Wires::of(map));
            if before.landings != self.wires.landings {
                self.drop_tiles();
            }
        }
        self.revision = map.revision_of_steps();
        Some(changes)
    }

    pub(super) fn drop_tiles(&mut self) {
        (0..self.tiles.len()).for_each(|slot| self.drop_tile(slot));
    }

    fn drop_tile(&mut self, slot: usize) {
        if let Some(tile) = self.tiles[slot].take() {
            *self.tile_bytes.get_mut() -= own_bytes(&tile);
        }
    }

    pub(super) fn tile_bytes(&self) -> usize {
        self.tile_bytes.load(Relaxed)
    }

    pub(super) fn slot_count(&self) -> usize {
        self.tiles.len()
    }

    /// The number of the stored block that holds `at`.
    #[inline]
    pub(super) fn slot(&self, at: Pos) -> Option<usize> {
        let inside = usize::from(at.x) / CHUNK < self.chunks_across
            && usize::from(at.y) / CHUNK < self.chunks_down;
        let slot = *self.slots.get(self.place(at)).filter(|_| inside)?;
        (slot != u32::MAX).then_some(slot as usize)
    }

    #[inline]
    fn place(&self, at: Pos) -> usize {
        // Layer 0 wraps to a layer that no map has.
        let row = usize::from(at.layer.wrapping_sub(1)) * self.chunks_down;
        (row + usize::from(at.y) / CHUNK) * self.chunks_across + usize::from(at.x) / CHUNK
    }
}

/// Open ground is one tile for everyone, and costs nothing.
fn own_bytes(tile: &Arc<Tile>) -> usize {
    if Arc::strong_count(tile) == 1 { size_of::<Tile>() } else { 0 }
}

/// Whether a search follows steps, or goes against them.
#[derive(Clone, Copy)]
pub(super) enum Sense {
    Forwards,
    Backwards,
}

/// A map with the graph that has caught up with it.
#[derive(Clone, Copy)]
pub(super) struct Terrain<'a> {
    pub(super) map: &'a Map,
    pub(super) graph: &'a Graph,
}

impl<'a> Terrain<'a> {
    pub(super) fn wires(self) -> &'a Wires {
        &self.graph.wires
    }

    /// The bits of the headings that this map allows.
    #[inline]
    pub(super) fn allowed(self) -> u8 {
        if self.map.diagonal() { 0xff } else { 0xf0 }
    }

    #[inline]
    pub(super) fn tile(self, at: Pos) -> Option<&'a Tile> {
        let tile = self.graph.tiles[self.graph.slot(at)?].get_or_init(|| {
            let [x, y] = [at.x, at.y].map(|along| along - along % CHUNK as u16);
            let tile = Tile::build(self.map, Pos::new(x, y, at.layer), &self.wires().landings);
            self.graph.tile_bytes.fetch_add(own_bytes(&tile), Relaxed);
            tile
        });
        Some(tile)
    }

    /// See [`Tile::exits`].
    #[inline]
    pub(super) fn exits(self, at: Pos) -> u8 {
        self.tile(at).map_or(0, |tile| tile.exits[tile::index(at)])
    }

    /// Visits the steps from a cell in order. One that is not walkable has none here.
    #[inline]
    pub(super) fn steps_from(self, from: Pos, mut visit: impl FnMut(Step)) {
        match self.exits(from) {
            IRREGULAR => for_each_step(self.map, from, visit),
            exits => Heading::each(exits & self.allowed())
                .for_each(|heading| visit(Step::level(from, heading))),
        }
    }

    /// Visits each walkable cell with a step onto `to`, and that step's cost; some maybe twice.
    #[inline]
    pub(super) fn steps_into(self, to: Pos, mut visit: impl FnMut(Pos, u32)) {
        match self.exits(to) {
            IRREGULAR => self.wired_steps_into(to, &mut visit),
            exits => Heading::each(exits & self.allowed())
                .for_each(|heading| visit(heading.advance(to, 1), heading.cost())),
        }
    }

    /// Visits the other end of each step from `at` or into it, and that step's cost.
    #[inline]
    pub(super) fn steps(self, sense: Sense, at: Pos, mut visit: impl FnMut(Pos, u32)) {
        match sense {
            Sense::Forwards => self.steps_from(at, |step| visit(step.to, step.heading.cost())),
            Sense::Backwards => self.steps_into(at, visit),
        }
    }

    fn wired_steps_into(self, to: Pos, visit: &mut dyn FnMut(Pos, u32)) {
        let (map, wires) = (self.map, self.wires());
        let walkable = |from: &Pos| map.cell(*from).is_walkable();
        for direction in Heading::LINKS {
            let sources = wires.link_sources(to, direction).filter(walkable);
            sources
                .filter(|&from| map.step(from, direction) == Some(to))
                .for_each(|from| visit(from, STRAIGHT));
        }
        for (first, second) in Heading::DIAGONALS.into_iter().filter(|_| map.diagonal()) {
            let corners = wires.link_sources(to, second);
            let sources = corners.flat_map(|corner| wires.link_sources(corner, first));
            sources
                .filter(|from| {
                    walkable(from) && map.diagonal_step(*from, first, second) == Some(to)
                })
                .for_each(|from| visit(from, DIAGONAL));
        }
        let sources = wires.portal_sources(to).filter(walkable);
        sources
            .filter(|&from| map.portals(from).any(|end| end == to))
            .for_each(|from| visit(from, STRAIGHT));
    }
}
