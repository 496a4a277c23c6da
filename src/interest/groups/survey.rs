//! Fetching where a group's candidates stand, once for all of its watchers.

use super::GroupKey;
use super::slots::Slots;
use crate::interest::Handle;
use crate::interest::spot::Spot;
use crate::simd::{Columns, Lanes};

/// Where a group's candidates stand now, and what they count as. The masks have a bit a slot.
#[derive(Default)]
pub(super) struct Survey {
    pub(super) columns: Vec<Columns>,
    pub(super) layers: Vec<[u8; 64]>,
    /// Those that direct sight may give.
    pub(super) visible: Vec<u64>,
    /// Those that may linger.
    pub(super) shown: Vec<u64>,
    pub(super) always: Vec<u64>,
    spots: Vec<[u64; 64]>,
}

impl Survey {
    #[inline(always)]
    pub(super) fn take(&mut self, lanes: impl Lanes, slots: &Slots, key: GroupKey, spots: &[Spot]) {
        let words = slots.words();
        self.columns.resize(words, Columns { x: [0; 64], y: [0; 64] });
        self.layers.resize(words, [0; 64]);
        for mask in [&mut self.visible, &mut self.shown, &mut self.always] {
            mask.resize(words, 0);
        }
        // A loop of its own, so that the processor has many of these cache misses under way.
        self.spots.resize(words.max(self.spots.len()), [0; 64]);
        for (spot, &raw) in
            self.spots.as_flattened_mut().iter_mut().zip(slots.handles.as_flattened())
        {
            *spot = spots[Handle(raw).index()].bits();
        }
        let window = Window::of(key);
        for (word, spots) in self.spots[..words].iter().enumerate() {
            let [x_low, x_high, y_low, y_high, layers, open_to, flags, _] = lanes.split(spots);
            let (mut columns, mut admitted) = (Columns { x: [0; 64], y: [0; 64] }, [0; 64]);
            for lane in 0..64 {
                let x = u16::from(x_low[lane]) | u16::from(x_high[lane]) << 8;
                let y = u16::from(y_low[lane]) | u16::from(y_high[lane]) << 8;
                columns.x[lane] = x_low[lane].wrapping_sub(window.west as u8);
                columns.y[lane] = y_low[lane].wrapping_sub(window.north as u8);
                admitted[lane] = u8::from(window.holds(x, y, layers[lane], open_to[lane]));
            }
            (self.columns[word], self.layers[word]) = (columns, layers);
            self.shown[word] = lanes.having(&flags, Spot::SHOWN);
            self.visible[word] = lanes.having(&admitted, 1) & self.shown[word];
            self.always[word] = if key.teamed { 0 } else { lanes.having(&flags, Spot::ALWAYS) };
        }
    }

    /// Where the entity in `slot` stands within the window.
    #[inline(always)]
    pub(super) fn offset(&self, slot: usize) -> (u8, u8) {
        let columns = &self.columns[slot / 64];
        (columns.x[slot % 64], columns.y[slot % 64])
    }
}

/// The columns and layers in which a group's watchers can see anyone.
#[derive(Clone, Copy)]
pub(super) struct Window {
    west: u16,
    north: u16,
    side: u16,
    floor: u8,
    top: u8,
}

impl Window {
    #[inline(always)]
    pub(super) fn of(key: GroupKey) -> Self {
        let radius = key.radius() as u16;
        let (west, north) = (key.x.wrapping_sub(radius), key.y.wrapping_sub(radius));
        let side = key.side() as u16 + 2 * radius;
        Self { west, north, side, floor: key.floor(), top: key.top }
    }

    #[inline(always)]
    fn holds(self, x: u16, y: u16, layer: u8, open_to: u8) -> bool {
        (x.wrapping_sub(self.west) < self.side)
            & (y.wrapping_sub(self.north) < self.side)
            & (layer <= self.top)
            & (open_to >= self.floor)
    }

    #[inline(always)]
    pub(super) fn admits(self, spot: Spot) -> bool {
        let at = spot.pos();
        self.holds(at.x, at.y, at.layer, spot.open_to()) & spot.is(Spot::SHOWN)
    }
}
