//! Where a step leads. Links within a layer follow from the cells, so only ramps, overwritten
//! links and portals are stored, and a changed cell needs no relinking.

use super::wiring::Wiring;
use super::{CHUNK, Direction, Map, Plane, Pos};

impl Map {
    /// Where one step from `from` lands, or `None` if the link is blocked or leads into a cell
    /// that is not walkable now.
    #[inline]
    pub fn step(&self, from: Pos, direction: Direction) -> Option<Pos> {
        self.wired_step(from, direction).filter(|&to| self.cell(to).is_walkable())
    }

    /// Where the portals and stairs at `from` lead now, in ascending order.
    pub fn portals(&self, from: Pos) -> impl Iterator<Item = Pos> + use<> {
        let mut ends = self.wired_portals(from);
        ends.retain(|&to| self.cell(to).is_walkable());
        ends.into_iter()
    }

    /// As [`Map::step`], with every door open.
    #[inline]
    pub(crate) fn wired_step(&self, from: Pos, direction: Direction) -> Option<Pos> {
        if !self.cell(from).has_footing() {
            return None;
        }
        let mut to = from.towards(direction);
        if self.is_special(from) {
            let Wiring { ramps, overwritten, .. } = &*self.wiring;
            match overwritten.get(&(from, direction)).or_else(|| ramps.get(&(from, direction))) {
                Some(&layer) => to.layer = layer,
                None if ramps.contains_key(&(to, direction.opposite())) => return None,
                None => {}
            }
        }
        self.cell(to).has_footing().then_some(to)
    }

    /// As [`Map::portals`], with every door open.
    pub(crate) fn wired_portals(&self, from: Pos) -> Vec<Pos> {
        let cell = self.cell(from);
        if !cell.has_footing() || !self.is_special(from) {
            return Vec::new();
        }
        let mut ends = self.wiring.portals.get(&from).cloned().unwrap_or_default();
        let (above, below) =
            (from.on_layer(from.layer.wrapping_add(1)), from.on_layer(from.layer - 1));
        ends.extend((cell.leads_up() && self.cell(above).leads_down()).then_some(above));
        ends.extend((cell.leads_down() && self.cell(below).leads_up()).then_some(below));
        ends.retain(|&to| self.cell(to).has_footing());
        ends.sort_unstable();
        ends.dedup();
        ends
    }

    /// Where a diagonal step lands: both ways round the corner are open and end on one cell.
    /// It does not ask whether the map allows diagonals.
    #[inline]
    pub(crate) fn diagonal_step(
        &self,
        from: Pos,
        first: Direction,
        second: Direction,
    ) -> Option<Pos> {
        let end = self.step(self.step(from, first)?, second)?;
        (self.step(self.step(from, second)?, first)? == end).then_some(end)
    }

    /// The quick answer for most cells: bit `direction as u8` is set where a step is open, every
    /// step stays on the layer, and there is no portal. `None` means: ask `step` and `portals`.
    #[inline]
    #[cfg(feature = "sim")]
    pub(crate) fn plain_exits(&self, from: Pos) -> Option<u8> {
        let block = self.block_at(from)?;
        let (x, y) = (usize::from(from.x) % CHUNK, usize::from(from.y) % CHUNK);
        if !(1..CHUNK - 1).contains(&x) || !(1..CHUNK - 1).contains(&y) {
            return None;
        }
        let around = |plane: Plane, y: usize| (block.rows(plane)[y] >> (x - 1)) as u8;
        let [north, here, south] = [y - 1, y, y + 1].map(|y| around(Plane::Walkable, y));
        (here & !around(Plane::Special, y) & 2 != 0)
            .then_some((north >> 1 & 1) | (here >> 1 & 2) | (south << 1 & 4) | (here << 3 & 8))
    }

    #[inline]
    pub(crate) fn is_special(&self, at: Pos) -> bool {
        self.block_at(at).is_some_and(|block| {
            block.rows(Plane::Special)[usize::from(at.y) % CHUNK] >> (usize::from(at.x) % CHUNK) & 1
                != 0
        })
    }

    /// Each direction of each ramp as (from, to), in ascending order.
    pub(crate) fn ramp_list(&self) -> Vec<(Pos, Pos)> {
        let ramps = self.wiring.ramps.iter();
        sorted(
            ramps.map(|(&(from, direction), &layer)| {
                (from, from.towards(direction).on_layer(layer))
            }),
        )
    }

    /// Each overwritten link as (from, direction, layer or 0), in ascending order.
    pub(crate) fn link_list(&self) -> Vec<(Pos, Direction, u8)> {
        sorted(
            self.wiring
                .overwritten
                .iter()
                .map(|(&(from, direction), &layer)| (from, direction, layer)),
        )
    }

    /// Each direction of each portal other than stairs as (from, to), in ascending order.
    pub(crate) fn portal_list(&self) -> Vec<(Pos, Pos)> {
        sorted(
            self.wiring
                .portals
                .iter()
                .flat_map(|(&from, ends)| ends.iter().map(move |&to| (from, to))),
        )
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items
}
