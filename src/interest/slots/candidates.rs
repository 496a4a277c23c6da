//! Fetching where the candidates stand, once for all the watchers that share them.

use std::sync::OnceLock;

use super::{ByPlace, Exceptions, Slot, Slots, Traits};
use crate::interest::spatial::{PackedEntity, Settled};
use crate::map::Pos;
use crate::simd::{Columns, Lanes};

/// Where the candidates stand now, and what they count as. The masks have a bit a slot.
#[derive(Default)]
pub(crate) struct Candidates {
    pub(crate) columns: Vec<Columns>,
    /// Whether `columns` is right for the visible: a wide window does not fit in bytes.
    pub(crate) has_offsets: bool,
    layers: Vec<[u8; 64]>,
    /// Those that sight may give.
    pub(crate) visible: Vec<u64>,
    /// Those that may linger.
    pub(crate) shown: Vec<u64>,
    pub(crate) always: Vec<u64>,
    pub(crate) off_ground: Vec<u64>,
    sizes: Vec<[u8; 64]>,
    /// Those of the visible that have a `size`.
    pub(crate) sized: Vec<u64>,
    pub(crate) traits: Traits,
    pub(crate) exceptions: Exceptions,
    entities: Vec<[u64; 64]>,
    by_place: OnceLock<ByPlace>,
}

impl Candidates {
    #[inline(always)]
    pub(crate) fn take(
        &mut self,
        lanes: impl Lanes,
        slots: &Slots,
        window: Window,
        settled: &Settled,
    ) {
        let (words, entities) = (slots.words(), &settled.entities[..]);
        self.sizes.resize(words, [0; 64]);
        self.traits.clear(words);
        self.by_place.take();
        self.columns.resize(words, Columns { x: [0; 64], y: [0; 64] });
        self.layers.resize(words, [0; 64]);
        for mask in [
            &mut self.visible,
            &mut self.shown,
            &mut self.always,
            &mut self.off_ground,
            &mut self.sized,
        ] {
            mask.resize(words, 0);
        }
        // A loop of its own, so that the processor has many of these cache misses under way.
        self.entities.resize(words.max(self.entities.len()), [0; 64]);
        for (entity, handle) in
            self.entities.as_flattened_mut().iter_mut().zip(slots.handles.as_flattened())
        {
            *entity = entities[handle.index()].to_bits();
        }
        self.has_offsets = (1..=Window::WIDEST_WITH_OFFSETS).contains(&window.side);
        for (word, entities) in self.entities[..words].iter().enumerate() {
            let [x_low, x_high, y_low, y_high, layers, open_to, flags, sizes] =
                lanes.split(entities);
            let (mut columns, mut admitted) = (Columns { x: [0; 64], y: [0; 64] }, [0; 64]);
            for lane in 0..64 {
                let x = u16::from(x_low[lane]) | u16::from(x_high[lane]) << 8;
                let y = u16::from(y_low[lane]) | u16::from(y_high[lane]) << 8;
                columns.x[lane] = x_low[lane].wrapping_sub(window.west as u8);
                columns.y[lane] = y_low[lane].wrapping_sub(window.north as u8);
                admitted[lane] = u8::from(
                    window.spans(x, y, flags[lane] & PackedEntity::PROMINENT != 0)
                        & window.is_open_to(layers[lane], open_to[lane], sizes[lane]),
                );
            }
            (self.columns[word], self.layers[word], self.sizes[word]) = (columns, layers, sizes);
            self.shown[word] = lanes.having(&flags, PackedEntity::SHOWN);
            let beacons = lanes.having(&flags, PackedEntity::BEACON);
            self.visible[word] = lanes.having(&admitted, 1) & self.shown[word] & !beacons;
            self.sized[word] = lanes.having(&sizes, u8::MAX) & self.visible[word];
            let peculiar = lanes.having(&flags, PackedEntity::PECULIAR);
            if peculiar != 0 {
                let handles = &slots.handles[word];
                self.traits.take(word, (peculiar, beacons), handles, &settled.peculiarities);
            }
            self.always[word] = lanes.having(&flags, PackedEntity::ALWAYS);
            self.off_ground[word] = lanes.having(&flags, PackedEntity::OFF_GROUND);
        }
    }

    /// Moves the slots of one layer and one size from `unsorted` to `sorted`, and says which those are.
    #[inline(always)]
    pub(crate) fn take_layer(
        &self,
        lanes: impl Lanes,
        unsorted: &mut [u64],
        sorted: &mut [u64],
    ) -> Option<(u8, u8)> {
        let word = unsorted.iter().position(|&bits| bits != 0)?;
        let lane = unsorted[word].trailing_zeros() as usize % 64;
        let (layer, size) = (self.layers[word][lane], self.sizes[word][lane]);
        for (word, (unsorted, sorted)) in unsorted.iter_mut().zip(sorted).enumerate() {
            *sorted = *unsorted
                & lanes.equal(&self.layers[word], layer)
                & lanes.equal(&self.sizes[word], size);
            *unsorted &= !*sorted;
        }
        Some((layer, size))
    }

    #[inline(always)]
    pub(crate) fn size(&self, slot: Slot) -> u8 {
        self.sizes[slot.word()][slot.lane()]
    }

    /// Where the entity in `slot` stands within the window.
    #[inline(always)]
    pub(crate) fn offset(&self, slot: Slot) -> (u8, u8) {
        let columns = &self.columns[slot.word()];
        (columns.x[slot.lane()], columns.y[slot.lane()])
    }

    #[inline(always)]
    fn entity(&self, slot: Slot) -> PackedEntity {
        PackedEntity::from_bits(self.entities[slot.word()][slot.lane()])
    }

    #[inline(always)]
    pub(crate) fn position(&self, slot: Slot) -> Pos {
        self.entity(slot).pos()
    }

    /// The visible.
    pub(crate) fn by_place(&self) -> &ByPlace {
        let all = || Slot::all_in(&self.visible).map(|slot| (slot, self.position(slot)));
        self.by_place.get_or_init(|| ByPlace::new(&Vec::from_iter(all())))
    }

    /// Those of one word of slots.
    #[inline(always)]
    pub(crate) fn positions(&self, word: usize) -> impl Iterator<Item = Pos> {
        self.entities[word].iter().map(|&bits| PackedEntity::from_bits(bits).pos())
    }

    /// See [`PackedEntity::open_to`].
    #[inline(always)]
    pub(crate) fn open_to(&self, slot: Slot) -> u8 {
        self.entity(slot).open_to()
    }
}

/// The columns and layers in which a group's watchers can see anyone.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub(crate) west: u16,
    pub(crate) north: u16,
    pub(crate) side: u16,
    /// Only the prominent can be seen in the outermost columns, this many each way.
    pub(crate) rim: u16,
    /// Targets whose column is not open up to this layer cannot be seen.
    pub(crate) floor: u8,
    /// Nor can those above this one.
    pub(crate) top: u8,
}

impl Window {
    /// That of a team, which does not look for itself.
    pub(crate) const NONE: Self = Self { west: 0, north: 0, side: 0, rim: 0, floor: 0, top: 0 };
    /// A tile of 32 cells and 64 more each way, so that offsets from the tile fit in a signed byte.
    const WIDEST_WITH_OFFSETS: u16 = 160;

    #[inline(always)]
    fn spans(self, x: u16, y: u16, is_prominent: bool) -> bool {
        let rim = self.rim * u16::from(!is_prominent);
        let is_within =
            |at: u16, start: u16| at.wrapping_sub(start).wrapping_sub(rim) < self.side - 2 * rim;
        is_within(x, self.west) & is_within(y, self.north)
    }

    #[inline(always)]
    fn is_open_to(self, layer: u8, open_to: u8, size: u8) -> bool {
        // Someone large may reach out from under a roof.
        (layer <= self.top) & (open_to >= self.floor) | (size > 0)
    }

    #[inline(always)]
    pub(crate) fn admits(self, entity: PackedEntity) -> bool {
        let at = entity.pos();
        self.spans(at.x, at.y, entity.is(PackedEntity::PROMINENT))
            & self.is_open_to(at.layer, entity.open_to(), entity.size())
            & entity.is(PackedEntity::SHOWN)
            & !entity.is(PackedEntity::BEACON)
    }
}
