//! The view masks of one square of cells, built when first needed. No result depends on what is
//! kept here.

use std::ops::Deref;
use std::sync::Arc;

use super::layer_masks::LayerMasks;
use super::walls::Walls;
use super::{MaskLibrary, Viewpoints};
use crate::map::{Map, Pos};

pub(crate) enum Entry {
    Own(LayerMasks),
    /// All that there are, from a library.
    Borrowed(Arc<LayerMasks>),
}

impl Deref for Entry {
    type Target = LayerMasks;

    #[inline(always)]
    fn deref(&self) -> &LayerMasks {
        match self {
            Self::Own(masks) => masks,
            Self::Borrowed(masks) => masks,
        }
    }
}

impl Entry {
    #[inline(always)]
    pub(crate) fn own(&mut self) -> Option<&mut LayerMasks> {
        if let Self::Own(masks) = self { Some(masks) } else { None }
    }
}

/// Masks towards each layer that has had targets.
#[derive(Default)]
pub(crate) struct MaskCache {
    layers: Vec<Entry>,
}

/// A copy starts cold, so that it takes nothing from the budget.
impl Clone for MaskCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl MaskCache {
    /// The number of the masks towards targets of a `size` on `layer`. Layers behind the same walls
    /// share theirs, as a road and an open deck over it do. A `library` must agree with `map` here.
    #[inline]
    pub(crate) fn open_layer(
        &mut self,
        (map, library): (&Map, Option<&MaskLibrary>),
        from: Viewpoints,
        layer: u8,
        size: u8,
    ) -> usize {
        let own = self.layers.iter().take_while(|it| (it.layer, it.size) != (layer, size)).count();
        if own == self.layers.len() {
            let borrowed = library.and_then(|library| library.lend(from, layer, size));
            self.layers.reserve_exact(1);
            self.layers.push(borrowed.map_or_else(
                || Entry::Own(LayerMasks::new(from.tier, layer, size)),
                Entry::Borrowed,
            ));
        }
        self.layers[own].own().into_iter().for_each(|masks| masks.survey(map, from));
        let Some(words) = self.layers[own].walls().map(Walls::words) else { return own };
        self.layers[..own]
            .iter()
            .position(|it| it.walls().map(Walls::words) == Some(words))
            .unwrap_or(own)
    }

    #[inline]
    pub(crate) fn layers(&self) -> &[Entry] {
        &self.layers
    }

    #[inline]
    pub(crate) fn layer_mut(&mut self, number: usize) -> &mut Entry {
        &mut self.layers[number]
    }

    pub(crate) fn drop_masks(&mut self) {
        self.layers.iter_mut().filter_map(Entry::own).for_each(LayerMasks::drop_masks);
    }

    fn own_layers(&self) -> impl Iterator<Item = &LayerMasks> {
        self.layers.iter().filter(|it| matches!(it, Entry::Own(_))).map(Deref::deref)
    }

    pub(crate) fn has_masks(&self) -> bool {
        self.own_layers().any(LayerMasks::has_masks)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.own_layers().map(|masks| size_of::<Entry>() + masks.bytes()).sum()
    }

    /// The cell at `at`, which is near, or its links have changed.
    pub(crate) fn outdate(&mut self, map: &Map, from: Viewpoints, at: Pos) {
        self.layers.retain(|it| matches!(it, Entry::Own(_)));
        self.layers
            .iter_mut()
            .filter_map(Entry::own)
            .for_each(|masks| masks.outdate(map, from, at));
    }
}
