//! What the greys of a scanned map stand for.

use crate::import::context::Context;
use crate::import::legend::{Legend, LegendCell, entry_cell};
use crate::import::tables::OccupancyTable;
use crate::input::{InputError, Spanned};
use crate::map::Cell;

/// What the savers of robots' maps assume. Their grey for the unknown, 205, is just over `FREE`.
const OCCUPIED: f64 = 0.65;
const FREE: f64 = 0.196;

/// Gives the cell of each grey, and counts the pixels that lie between the thresholds.
pub(super) struct Thresholds {
    /// By grey, from black, with whether it lies between.
    cells: Vec<(LegendCell, bool)>,
    unknown: Cell,
    unknown_pixels: u64,
}

impl Thresholds {
    pub(super) fn new(context: &Context<'_>, white: u16) -> Result<Self, InputError> {
        let (Context { source, legend, channels, .. }, unset) = (context, Default::default());
        let OccupancyTable { occupied_thresh, free_thresh, negate, unknown } =
            context.table.occupancy.as_ref().unwrap_or(&unset);
        let share = |key: &Option<Spanned<f64>>, default| match key {
            Some(key) if !(0.0..=1.0).contains(&key.value) => Err(source.error(
                key.span.clone(),
                "a threshold is a darkness, from 0 for white to 1 for black",
            )),
            _ => Ok(key.as_ref().map_or(default, |key| key.value)),
        };
        let (occupied, free) = (share(occupied_thresh, OCCUPIED)?, share(free_thresh, FREE)?);
        if let Some(key) =
            free_thresh.as_ref().or(occupied_thresh.as_ref()).filter(|_| free > occupied)
        {
            let cause =
                format!("`free_thresh` is {free}, which is over `occupied_thresh`, {occupied}");
            return Err(source.error(key.span.clone(), cause));
        }
        let unknown =
            unknown.as_ref().map_or(Ok(Cell::WALL), |it| entry_cell(source, it, channels))?;
        let of_grey = |grey: u16| {
            let darkness = f64::from(if *negate { grey } else { white - grey }) / f64::from(white);
            match in_legend(legend, grey, white) {
                Some(cell) => (cell, false),
                None if darkness >= occupied => (Cell::WALL.into(), false),
                None if darkness <= free => (Cell::FLOOR.into(), false),
                None => (unknown.into(), true),
            }
        };
        Ok(Self { cells: (0..=white).map(of_grey).collect(), unknown, unknown_pixels: 0 })
    }

    /// `None` for what is brighter than white.
    pub(super) fn cell(&mut self, grey: u16) -> Option<LegendCell> {
        let &(cell, is_unknown) = self.cells.get(usize::from(grey))?;
        self.unknown_pixels += u64::from(is_unknown);
        Some(cell)
    }

    pub(super) fn note(&self) -> Option<String> {
        let (count, cell) = (self.unknown_pixels, self.unknown.noun());
        (count > 0).then(|| {
            format!("greys between the thresholds: {count}, as {cell}; see `[map.occupancy]`")
        })
    }
}

/// What `[map.legend]` says of a grey, unless that is only what every legend says.
fn in_legend(legend: &Legend, grey: u16, white: u16) -> Option<LegendCell> {
    let byte = ((u32::from(grey) * 255 + u32::from(white) / 2) / u32::from(white)) as u8;
    let is_default = |entry: &LegendCell| {
        [(0, Cell::WALL.into()), (255, Cell::FLOOR.into())].contains(&(byte, *entry))
    };
    legend.colours.get(&[byte; 3]).copied().filter(|entry| !is_default(entry))
}
