//! Text rows that all start with spaces. That is a fair way to place a deck or a roof, so it is
//! reported only with a second sign that it was not meant.

use std::rc::Rc;

use super::drawing::{Drawing, Indent};
use super::places::Place;
use super::wiring::exits;
use crate::input::{Source, Warning};
use crate::map::{Cell, Map, Pos};

/// Nobody indents further to look tidy.
const MAX_SLIP: u16 = 32;

pub(super) struct IndentedLayer {
    pub(super) origin: Pos,
    pub(super) indent: Indent,
    pub(super) drawing: Rc<Drawing>,
    /// The offset of its table in the source.
    pub(super) offset: usize,
    pub(super) is_inline: bool,
    /// It is the first thing drawn, or reaches east of all that was drawn before it.
    pub(super) sticks_out: bool,
}

impl IndentedLayer {
    fn is_suspect(&self, map: &Map, has_failed_wiring: bool) -> bool {
        let Indent { spaces, blank_rows, closing_quotes_too } = self.indent;
        let looks_tidied = self.is_inline && spaces > 1;
        // What is drawn over the ground has no stairs of its own to go by.
        let is_ground_patch = self.origin.layer == 1 && blank_rows == 0;
        self.sticks_out
            || closing_quotes_too
            || (looks_tidied && (is_ground_patch || has_failed_wiring))
            || self.parts_stairs(map)
    }

    /// Whether stairs on it have no partner, and would have one with less of a margin.
    fn parts_stairs(&self, map: &Map) -> bool {
        let has_partner = |cell: Cell, at: Pos| match cell {
            _ if cell.leads_up() => map.cell(at.on_layer(at.layer.wrapping_add(1))).leads_down(),
            _ => map.cell(at.on_layer(at.layer - 1)).leads_up(),
        };
        let is_parted = |(Place { at, .. }, cell): (Place, Cell)| {
            let slips = 1..=self.indent.spaces.min(MAX_SLIP);
            (cell.leads_up() || cell.leads_down())
                && exits(map, at).all(|to| to.layer == at.layer)
                && slips.into_iter().any(|slip| {
                    let meant = Pos { x: at.x - slip, ..at };
                    has_partner(cell, meant) && !has_own_stairs(map, meant)
                })
        };
        self.drawing.layers.iter().flat_map(|runs| runs.rectangles(self.origin)).any(is_parted)
    }
}

fn has_own_stairs(map: &Map, at: Pos) -> bool {
    map.cell(at).leads_up() || map.cell(at).leads_down()
}

/// `has_failed_wiring` says that a place, ramp or portal was refused.
pub(super) fn warnings(
    source: &Source,
    layers: &[IndentedLayer],
    map: &Map,
    has_failed_wiring: bool,
) -> Vec<Warning> {
    let warning = |layer: &IndentedLayer| {
        let (Indent { spaces, blank_rows, .. }, origin) = (layer.indent, layer.origin);
        let at = Pos::new(origin.x + spaces, origin.y + blank_rows, origin.layer);
        let message = format!(
            "{}:{}: every row of layer {} is indented by {spaces}, which shifts it east to {at}; \
             if that is meant, remove the spaces and say `at = [{}, {}]`",
            source.name(),
            source.line_of(layer.offset),
            at.layer,
            at.x,
            origin.y,
        );
        Warning::new("indented-rows", Some(at), message)
    };
    let suspects = layers.iter().filter(|layer| layer.is_suspect(map, has_failed_wiring));
    suspects.take(usize::from(u8::MAX)).map(warning).collect()
}
