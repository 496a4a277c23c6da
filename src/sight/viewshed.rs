//! What can be seen from a few cells together, for ranges that no mask is large enough for.

use super::sweep::{Bitmap, Sweep};
use crate::map::{Channel, Map, MapError, Pos, Rect};

/// The view of some cells on one layer towards another layer.
struct Between {
    layers: [u8; 2],
    walls: Bitmap,
    lit: Bitmap,
    /// Whether `lit` is that of the present sources.
    is_swept: bool,
}

/// Answers for lines that lie within one rectangle of the map. Layers are swept as they are asked for.
pub(crate) struct Viewshed<'a> {
    map: &'a Map,
    area: Rect,
    sources: Vec<Pos>,
    radius: u16,
    views: Vec<Between>,
    sweep: Sweep,
}

impl<'a> Viewshed<'a> {
    /// For sources within `around`, and lines no longer than `margin`.
    pub(crate) fn new(map: &'a Map, around: Rect, margin: u16) -> Self {
        let (x, y) = (around.x.saturating_sub(margin), around.y.saturating_sub(margin));
        let (east, south) = (around.columns().end + margin, around.rows().end + margin);
        let area = Rect::new(x, y, east - x, south - y).overlap(map.area()).unwrap_or_default();
        let (sources, views, sweep) = Default::default();
        Self { map, area, sources, radius: 0, views, sweep }
    }

    /// Forgets the last sources, and looks from these as far as `radius`.
    pub(crate) fn look_from(&mut self, sources: &[Pos], radius: u16) {
        sources.clone_into(&mut self.sources);
        self.radius = radius;
        self.views.iter_mut().for_each(|view| view.is_swept = false);
    }

    /// A test of whether any source on layer `from` has a clear line to a cell on layer `to`.
    #[inline]
    pub(crate) fn towards(&mut self, from: u8, to: u8) -> impl Fn(Pos) -> bool {
        let (map, layers) = (self.map, [from, to]);
        let rule = map.rule(Channel::SIGHT);
        let known = self.views.iter().take_while(|view| view.layers != layers).count();
        if known == self.views.len() {
            let (walls, lit) = (Bitmap::opaque(map, self.area, layers), Bitmap::new(self.area));
            self.views.push(Between { layers, walls, lit, is_swept: false });
        }
        let Between { walls, lit, is_swept, .. } = &mut self.views[known];
        if !std::mem::replace(is_swept, true) {
            lit.clear();
            let sees_out = |at: &&Pos| at.layer == from && rule.cover(**at, to).is_none();
            for &source in self.sources.iter().filter(|_| rule.joins(from, to)).filter(sees_out) {
                self.sweep.light(walls, source, self.radius, lit);
            }
        }
        #[inline(always)]
        move |at| lit.has(at) & (to >= from || rule.cover(at, from).is_none())
    }

    /// Whether any source has a clear line to any of `ends`. The sources are in order of layer.
    pub(crate) fn sees_any(&mut self, ends: &[Pos]) -> bool {
        let mut next = 0;
        while let Some(&Pos { layer, .. }) = self.sources.get(next) {
            let mut runs = ends.chunk_by(|one, other| one.layer == other.layer);
            if runs.any(|run| run.iter().copied().any(self.towards(layer, run[0].layer))) {
                return true;
            }
            next = self.sources.partition_point(|source| source.layer <= layer);
        }
        false
    }
}

impl Map {
    /// The present cells, on every layer, that lie within `range` of `from` and have a clear
    /// sight line to it, by layer, row and column. Walls that face `from` are among them. Range
    /// 0 sees nothing.
    pub fn visible_cells(&self, from: Pos, range: u8) -> Result<Vec<Pos>, MapError> {
        self.check_bounds(from)?;
        let mut viewshed = Viewshed::new(self, Rect::new(from.x, from.y, 1, 1), range.into());
        viewshed.look_from(&[from], range.into());
        let (area, mut cells) = (viewshed.area, Vec::new());
        for layer in (1..=self.top_layer()).filter(|_| range > 0) {
            let is_lit = viewshed.towards(from.layer, layer);
            let all = area.rows().flat_map(|y| area.columns().map(move |x| Pos::new(x, y, layer)));
            cells.extend(all.filter(|&at| is_lit(at) && !self.cell(at).is_void()));
        }
        Ok(cells)
    }
}
