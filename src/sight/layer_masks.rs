//! The view masks of one square of cells towards one layer.

use super::spread_masks::SpreadMasks;
use super::uneven::{self, LANES, UnevenWindow};
use super::walls::Walls;
use super::{Caster, MaskLine, Square, Terrain, Tier};
use crate::bits::bits_of;
use crate::map::{Channel, Map, Pos, Rect};

/// Whose masks a cache holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Viewpoints {
    pub(crate) square: Square,
    pub(crate) layer: u8,
    pub(crate) tier: Tier,
    pub(crate) lookahead: u8,
}

impl Viewpoints {
    fn is_flat_towards(self, map: &Map, layer: u8) -> bool {
        let Square { x, y, side } = self.square;
        let tile = Rect::new(x as u16, y as u16, side as u16, side as u16);
        let window = map.around(tile, self.tier.radius() as u16);
        map.rule(Channel::SIGHT).is_flat(window, [self.layer, layer])
    }
}

/// A mask among those towards one layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MaskId(u16);

impl MaskId {
    const UNBUILT: Self = Self(u16::MAX);
    /// Blocks nothing, and takes no room.
    pub(crate) const OPEN: Self = Self(0x7fff);
    /// Blocks everything, and takes no room.
    pub(crate) const DARK: Self = Self(0x7ffe);
    /// Marks a mask that an edit has outdated, whose room can be used again.
    const STALE: u16 = 0x8000;

    /// Whether this mask has yet to be built.
    #[inline(always)]
    pub(crate) fn is_missing(self) -> bool {
        self.0 & Self::STALE != 0
    }
}

/// Masks are stored in pages, which never move and which the allocator can use again.
type Page = [MaskLine; PAGE];
const PAGE: usize = 64;

/// What masks are built from.
enum Ground {
    Flat(Walls),
    /// Building is slow, and single lines are not. So lines are walked until they have taken as
    /// long as building would.
    Uneven {
        walked: u64,
        /// Not worked out until that many may have been walked.
        cost: Option<u64>,
    },
}

/// The masks towards one layer.
pub(crate) struct LayerMasks {
    pub(super) layer: u8,
    /// Of the targets.
    pub(super) size: u8,
    lines_a_mask: usize,
    ground: Option<Ground>,
    /// Some masks were built over uneven ground, and so leave out the ends that cannot be stood on.
    are_partial: bool,
    /// By cell of the square; empty until a mask is needed.
    ids: Vec<MaskId>,
    pages: Vec<Box<Page>>,
    stored: u16,
}

impl LayerMasks {
    pub(super) fn new(tier: Tier, layer: u8, size: u8) -> Self {
        let (ground, are_partial, ids, pages, stored) = Default::default();
        Self { layer, size, lines_a_mask: tier.lines(), ground, are_partial, ids, pages, stored }
    }

    /// Empty for a mask that takes no room, and for a missing one.
    #[inline(always)]
    pub(crate) fn mask(&self, id: MaskId) -> &[MaskLine] {
        let start = usize::from(id.0) * self.lines_a_mask;
        self.pages.get(start / PAGE).map_or(&[], |page| &page[start % PAGE..][..self.lines_a_mask])
    }

    /// What [`LayerMasks::find`] reads.
    #[inline(always)]
    pub(crate) fn ids(&self) -> &[MaskId] {
        &self.ids
    }

    /// Appends the mask of each of `cells`, which count row by row within the square, and says
    /// whether all were there.
    #[inline(always)]
    pub(crate) fn find(&self, cells: &[u16], found: &mut Vec<MaskId>) -> bool {
        let is_open = self.walls().is_some_and(Walls::is_clear);
        if is_open || self.ids.is_empty() {
            let id = if is_open { MaskId::OPEN } else { MaskId::UNBUILT };
            found.extend(cells.iter().map(|_| id));
            return is_open;
        }
        let (start, ids) = (found.len(), &self.ids[..]);
        found.extend(cells.iter().map(|&cell| ids[usize::from(cell)]));
        found[start..].iter().fold(0, |all, id| all | id.0) & MaskId::STALE == 0
    }

    /// What building a mask reads most.
    #[inline]
    pub(crate) fn wall_words(&self) -> &[u64] {
        self.walls().map_or(&[], Walls::words)
    }

    #[inline(always)]
    pub(super) fn walls(&self) -> Option<&Walls> {
        if let Some(Ground::Flat(walls)) = &self.ground { Some(walls) } else { None }
    }

    /// Whether lines may start or end some steps away.
    #[inline(always)]
    pub(crate) fn is_spread(&self, from: Viewpoints) -> bool {
        from.lookahead + self.size > 0
    }

    /// If so, the masks are only for ends that can be stood on, and none can be improvised.
    #[inline(always)]
    pub(crate) fn is_uneven(&self) -> bool {
        matches!(self.ground, Some(Ground::Uneven { .. }))
    }

    /// Notes that `lines` will be walked for lack of masks, and says whether to build them instead.
    pub(crate) fn is_worth_building(&mut self, map: &Map, from: Viewpoints, lines: u64) -> bool {
        let Some(Ground::Uneven { walked, cost }) = &mut self.ground else { return true };
        // Who has come twice is likely to stay.
        *walked += if *walked == 0 { lines } else { 8 * lines };
        let Viewpoints { square, layer, tier, .. } = from;
        let whole_cost = || uneven::cost_in_lines(map, square, [layer, self.layer], tier);
        lines > 0
            && *walked >= uneven::least_cost(tier)
            && *walked >= *cost.get_or_insert_with(whole_cost)
    }

    /// Whether a mask would take longer to build than it is likely to save, on a window with this
    /// many `candidates`. It does where walls are many and people few.
    #[inline]
    pub(crate) fn is_dearer_than(&self, candidates: u64) -> bool {
        /// Marching a line, on the few ticks for which a mask tends to serve, takes as long as
        /// adding this many cache lines of shadow.
        const SHADOW_LINES_A_CANDIDATE: u64 = 20;
        let shadow_lines = |walls: &Walls| walls.faces() * self.lines_a_mask as u64 / 4;
        self.walls()
            .is_some_and(|walls| shadow_lines(walls) > SHADOW_LINES_A_CANDIDATE * candidates)
    }

    /// Whether a mask takes no longer to build than to fetch from main memory.
    #[inline]
    pub(crate) fn is_quick_to_build(&self) -> bool {
        const MOST_FACES: u64 = 400;
        self.lines_a_mask <= Tier::R32.lines()
            && self.walls().is_some_and(|it| it.faces() <= MOST_FACES)
    }

    /// Builds every mask that is missing over uneven ground.
    #[inline(always)]
    pub(crate) fn build_uneven(
        &mut self,
        caster: impl Caster,
        terrain: Terrain<'_>,
        from: Viewpoints,
    ) {
        let Some(Ground::Uneven { walked, .. }) = &mut self.ground else { return };
        (*walked, self.are_partial) = (0, true);
        let Viewpoints { square, layer, tier, .. } = from;
        let Some(window) = UnevenWindow::new(terrain, square, [layer, self.layer], tier) else {
            return;
        };
        let mut built = vec![MaskLine::CLEAR; LANES * tier.lines()];
        self.ids.resize(LANES * LANES, MaskId::UNBUILT);
        for row in 0..LANES {
            let mut cells =
                Vec::from_iter(bits_of(uneven::footing(terrain.map, square, row, layer).into()));
            cells.retain(|lane| self.ids[row * LANES + lane].is_missing());
            let lit = if cells.is_empty() { 0 } else { window.build_row(caster, row, &mut built) };
            for lane in cells {
                let (cell, mask) =
                    (row * LANES + lane, &built[lane * tier.lines()..][..tier.lines()]);
                self.ids[cell] = self.store(
                    self.ids[cell],
                    mask,
                    (lit >> lane & 1 == 0).then_some(MaskId::DARK),
                );
            }
        }
    }

    /// Writes a mask that [`LayerMasks::find`] found missing, without keeping it, and says
    /// whether it blocks anything. Not if they are [spread](Self::is_spread).
    #[inline(always)]
    pub(crate) fn improvise(
        &self,
        caster: impl Caster,
        from: Viewpoints,
        cell: u16,
        mask: &mut [MaskLine],
    ) -> bool {
        let walls = self.walls().expect("the ground has been surveyed, and is flat");
        walls.build(caster, from.square.column(cell), mask)
    }

    /// Builds the masks that `found`, which is what [`LayerMasks::find`] gave for `cells`, lacks.
    #[inline(always)]
    pub(crate) fn build(
        &mut self,
        caster: impl Caster,
        map: &Map,
        from: Viewpoints,
        cells: &[u16],
        found: &mut [MaskId],
    ) {
        let Viewpoints { square, tier, .. } = from;
        let mut spread = SpreadMasks::new(map, square, tier, from.lookahead, self.size);
        let mut built = [MaskLine::CLEAR; Tier::R64.lines()];
        let built = &mut built[..self.lines_a_mask];
        self.ids.resize(square.side.pow(2), MaskId::UNBUILT);
        for (&cell, id) in cells.iter().zip(found).filter(|(_, id)| id.is_missing()) {
            let ((x, y), cell) = (square.column(cell), usize::from(cell));
            if self.ids[cell].is_missing() {
                let blocks = if !self.is_spread(from) {
                    self.improvise(caster, from, cell as u16, built)
                } else {
                    spread.build(Pos::new(x as u16, y as u16, from.layer), self.layer, built)
                };
                self.ids[cell] =
                    self.store(self.ids[cell], built, (!blocks).then_some(MaskId::OPEN));
            }
            *id = self.ids[cell];
        }
    }

    /// Reads what masks are built from, unless that is known. It comes before any other use.
    #[inline]
    pub(super) fn survey(&mut self, map: &Map, from: Viewpoints) {
        if self.is_spread(from) {
            return;
        }
        let layers = [from.layer, self.layer];
        self.ground.get_or_insert_with(|| match from.is_flat_towards(map, self.layer) {
            true => Ground::Flat(Walls::new(map, from.square, layers, from.tier)),
            false => Ground::Uneven { walked: 0, cost: None },
        });
        if self.are_partial && !self.is_uneven() {
            self.drop_masks();
        }
    }

    /// `same_as` is an id that would do, and takes no room.
    #[inline(always)]
    fn store(&mut self, old: MaskId, mask: &[MaskLine], same_as: Option<MaskId>) -> MaskId {
        let mut id = MaskId(old.0 & !MaskId::STALE);
        if id == MaskId::OPEN || id == MaskId::DARK {
            if let Some(same) = same_as {
                return same;
            }
            id = MaskId(self.stored);
            self.stored += 1;
        }
        let start = usize::from(id.0) * mask.len();
        if start / PAGE == self.pages.len() {
            self.pages.push(Box::new([MaskLine::CLEAR; PAGE]));
        }
        self.pages[start / PAGE][start % PAGE..][..mask.len()].copy_from_slice(mask);
        id
    }

    /// Keeps only what masks are built from.
    pub(super) fn drop_masks(&mut self) {
        (self.ids, self.pages, self.stored, self.are_partial) = Default::default();
    }

    pub(super) fn has_masks(&self) -> bool {
        !self.ids.is_empty()
    }

    /// Besides its own size.
    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.wall_words())
            + self.ids.capacity() * size_of::<MaskId>()
            + self.pages.len() * size_of::<Page>()
            + self.pages.capacity() * size_of::<Box<Page>>()
    }

    /// Outdates the masks that a change to the cell at `at`, or to its links, may affect.
    pub(super) fn outdate(&mut self, map: &Map, from: Viewpoints, at: Pos) {
        if !self.is_spread(from)
            && !map.rule(Channel::SIGHT).heeds(at.layer, [from.layer, self.layer])
        {
            return;
        }
        let Square { x: left, y: top, side } = from.square;
        let (x, y) = (i32::from(at.x) - left, i32::from(at.y) - top);
        // Every line, and every step to its ends, lies within this of the watcher.
        let reach = from.tier.radius() as i32 + i32::from(from.lookahead + self.size);
        match &mut self.ground {
            Some(Ground::Flat(walls))
                if !walls.is_clear() && from.is_flat_towards(map, self.layer) =>
            {
                walls.read_row(map, [from.layer, self.layer], y);
            }
            ground => *ground = None,
        }
        for (row, ids) in (0..).zip(self.ids.chunks_mut(side)) {
            // A line passes within a cell of the centre of each column that matters to it.
            let Some(across) = ((reach + 1).pow(2) - (row - y).pow(2)).checked_isqrt() else {
                continue;
            };
            let [start, end] = [x - across, x + across + 1].map(|x| x.clamp(0, side as i32));
            ids[start as usize..end as usize].iter_mut().for_each(|id| id.0 |= MaskId::STALE);
        }
    }
}
