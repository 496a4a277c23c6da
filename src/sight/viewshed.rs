//! What can be seen from a few cells together, for ranges that no mask is large enough for.

use super::relief::{Eye, Relief, Terrain};
use super::sweep::{Bitmap, Sweep};
use crate::map::{Channel, Map, MapError, Pos, Rect};

/// The view of some cells on one layer towards another layer.
struct Between {
    layers: [u8; 2],
    /// Whether the rest is of the present sources.
    is_current: bool,
    /// The opaque columns and the lit ones, if those decide.
    flat: Option<[Bitmap; 2]>,
    /// Otherwise each line is walked, from these.
    eyes: Vec<Eye>,
}

impl Between {
    #[inline(always)]
    fn reaches(&self, terrain: Terrain<'_>, at: Pos) -> bool {
        let [from, to] = self.layers;
        match &self.flat {
            Some([_, lit]) => {
                lit.has(at)
                    & (to >= from || terrain.map.rule(Channel::SIGHT).cover(at, from).is_none())
            }
            None => {
                let end = terrain.eye(at);
                self.eyes.iter().any(|eye| terrain.is_clear(eye, &end))
            }
        }
    }
}

/// Answers for lines that lie within one rectangle of the map. Layers are swept as they are asked for.
pub(crate) struct Viewshed<'a> {
    terrain: Terrain<'a>,
    area: Rect,
    sources: Vec<Pos>,
    radius: u16,
    views: Vec<Between>,
    sweep: Sweep,
}

impl<'a> Viewshed<'a> {
    pub(crate) fn new(terrain: Terrain<'a>, area: Rect) -> Self {
        let (sources, views, sweep) = Default::default();
        Self { terrain, area, sources, radius: 0, views, sweep }
    }

    /// Forgets the last sources, and looks from these as far as `radius`.
    pub(crate) fn look_from(&mut self, sources: &[Pos], radius: u16) {
        sources.clone_into(&mut self.sources);
        self.sources.sort_unstable_by_key(|source| source.layer);
        self.radius = radius;
        self.views.iter_mut().for_each(|view| view.is_current = false);
    }

    /// Brings one view up to date, and gives its number.
    fn sweep(&mut self, from: u8, to: u8) -> usize {
        let (terrain, area, radius, layers) = (self.terrain, self.area, self.radius, [from, to]);
        let rule = terrain.map.rule(Channel::SIGHT);
        let known = self.views.iter().take_while(|view| view.layers != layers).count();
        if known == self.views.len() {
            let flat = rule
                .is_flat(area, layers)
                .then(|| [Bitmap::opaque(terrain.map, area, layers), Bitmap::new(area)]);
            self.views.push(Between { layers, is_current: false, flat, eyes: Vec::new() });
        }
        let Between { is_current, flat, eyes, .. } = &mut self.views[known];
        if !std::mem::replace(is_current, true) {
            let sees_out = |at: &Pos| {
                at.layer == from && rule.joins(from, to) && rule.cover(*at, to).is_none()
            };
            let sources = self.sources.iter().copied().filter(sees_out);
            if let Some([walls, lit]) = flat {
                lit.clear();
                sources.for_each(|source| self.sweep.light(walls, source, radius, lit));
            } else {
                *eyes = sources.map(|source| terrain.eye(source)).collect();
            }
        }
        known
    }

    /// A test of whether any source on layer `from` has a clear line to a cell on layer `to`,
    /// which is within the radius.
    #[inline]
    pub(crate) fn towards(&mut self, from: u8, to: u8) -> impl Fn(Pos) -> bool {
        let number = self.sweep(from, to);
        let (view, terrain) = (&self.views[number], self.terrain);
        #[inline(always)]
        move |at| view.reaches(terrain, at)
    }

    /// Looks towards every layer that has cells in the area.
    pub(crate) fn sweep_all(&mut self) {
        let mut from = Vec::from_iter(self.sources.iter().map(|source| source.layer));
        from.dedup();
        for to in self.terrain.map.layers_in(self.area) {
            from.iter().for_each(|&from| _ = self.sweep(from, to));
        }
    }

    /// After [`Viewshed::sweep_all`]: as [`Viewshed::towards`] from every source, if `layer` has cells.
    #[inline]
    pub(crate) fn swept_towards(&self, layer: u8) -> Option<impl Fn(Pos) -> bool> {
        let views = self.views_towards(layer)?;
        Some(
            #[inline(always)]
            move |at| views.iter().fold(false, |any, view| any | view.reaches(self.terrain, at)),
        )
    }

    /// As [`Viewshed::swept_towards`], if one bit says all.
    #[inline]
    pub(crate) fn flat_towards(&self, layer: u8) -> Option<impl Fn(Pos) -> bool> {
        let [Between { layers, flat: Some([_, lit]), .. }] = self.views_towards(layer)? else {
            return None;
        };
        (layer >= layers[0]).then_some(
            #[inline(always)]
            |at| lit.has(at),
        )
    }

    fn views_towards(&self, layer: u8) -> Option<&[Between]> {
        let first = self.views.iter().position(|view| view.layers[1] == layer)?;
        self.views[first..].chunk_by(|one, other| one.layers[1] == other.layers[1]).next()
    }

    /// Whether any source has a clear line to any of `ends`.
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
        let area = self.around(Rect::new(from.x, from.y, 1, 1), range.into());
        let relief = Relief::new(self, area);
        let (mut viewshed, mut cells) =
            (Viewshed::new(Terrain { map: self, relief: &relief }, area), Vec::new());
        viewshed.look_from(&[from], range.into());
        for layer in (1..=self.top_layer()).filter(|_| range > 0) {
            let all = area.rows().flat_map(|y| area.columns().map(move |x| Pos::new(x, y, layer)));
            let is_near = |at: &Pos| from.distance_squared(*at) <= u64::from(range).pow(2);
            let is_lit = viewshed.towards(from.layer, layer);
            cells.extend(all.filter(is_near).filter(|&at| !self.cell(at).is_void() && is_lit(at)));
        }
        Ok(cells)
    }
}
