//! What characters, colours and the names of channels stand for.

use std::collections::BTreeMap;

use super::drawing::{CellRuns, Drawing};
use super::tables::{CELL_NAMES, CellEntry, CellTable, MapTable};
use crate::input::{InputError, ShortOr, Source, Spanned, choose, same_name};
use crate::map::{Cell, Channel, Heights, MAX_CHANNELS, Map};

const DEFAULT_SYMBOLS: [(char, Cell); 8] = [
    ('.', Cell::FLOOR),
    ('#', Cell::WALL),
    ('=', Cell::WINDOW),
    ('~', Cell::WATER),
    ('*', Cell::BUSH),
    ('+', Cell::DOOR),
    ('<', Cell::STAIRS_UP),
    ('>', Cell::STAIRS_DOWN),
];

/// What one character or colour stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LegendCell {
    pub cell: Cell,
    pub heights: Heights,
}

impl From<Cell> for LegendCell {
    fn from(cell: Cell) -> Self {
        Self { cell, heights: Heights::default() }
    }
}

pub(super) struct Legend {
    pub(super) symbols: BTreeMap<char, LegendCell>,
    pub(super) colours: BTreeMap<[u8; 3], LegendCell>,
}

/// A layer that is read through the legend, row by row.
#[derive(Default)]
pub(super) struct LegendRows {
    cells: CellRuns,
    heights: CellRuns<Heights>,
}

impl LegendRows {
    pub(super) fn push(&mut self, row: &[Option<LegendCell>]) {
        let cells: Vec<_> = row.iter().map(|entry| entry.map(|it| it.cell)).collect();
        self.cells.push_row(&cells);
        let own = |entry: &Option<LegendCell>| {
            entry.map(|it| it.heights).filter(|&heights| heights != Heights::default())
        };
        let end = row.iter().rposition(|entry| own(entry).is_some()).map_or(0, |last| last + 1);
        self.heights.push_row(&row[..end].iter().map(own).collect::<Vec<_>>());
    }

    pub(super) fn into_drawing(self, width: u16, height: u16) -> Drawing {
        Drawing { heights: self.heights, ..Drawing::flat(width, height, self.cells) }
    }
}

impl Legend {
    /// The default legend with the entries of `[map.legend]`. `map` supplies the channels.
    pub(super) fn new(source: &Source, table: &MapTable, map: &Map) -> Result<Self, InputError> {
        let mut legend = Self {
            symbols: DEFAULT_SYMBOLS.map(|(symbol, cell)| (symbol, cell.into())).into(),
            colours: [([0; 3], Cell::WALL.into()), ([255; 3], Cell::FLOOR.into())].into(),
        };
        for (key, entry) in &table.legend {
            let symbol = one_symbol(key).and_then(|symbol| legend.symbols.get(&symbol));
            let known = symbol.or_else(|| legend.colours.get(&parse_colour(key)?));
            let heights = entry_heights(entry);
            let cell = match (&entry.value, known) {
                (
                    ShortOr::Table(CellTable { walk: None, blocks: None, door: false, .. }),
                    Some(known),
                ) if heights.is_some() => known.cell,
                _ => cell_kind(source, entry, map)?,
            };
            let cell = LegendCell { cell, heights: heights.unwrap_or_default() };
            let refused = |cause: String| Err(source.error(key.span.clone(), cause));
            match (one_symbol(key), parse_colour(key)) {
                (Some(symbol), _) if matches!(symbol, ' ' | '\t') || symbol.is_control() => {
                    return refused(format!(
                        "{symbol:?} cannot be in the legend: a space always leaves what is there, \
                         and editors change blanks"
                    ));
                }
                (Some(symbol), _) => legend.symbols.insert(symbol, cell),
                (None, Some(colour)) => legend.colours.insert(colour, cell),
                (None, None) => {
                    return refused(format!(
                        "a legend key is one character or a colour such as \"#ff8000\", but {:?} \
                         has {} characters",
                        key.value,
                        key.chars().count()
                    ));
                }
            };
        }
        Ok(legend)
    }
}

/// Emoji are often saved with one of these after them, which takes no room.
pub(super) fn is_variation_selector(symbol: char) -> bool {
    matches!(symbol, '\u{fe0e}' | '\u{fe0f}')
}

fn one_symbol(text: &str) -> Option<char> {
    let mut symbols = text.chars().filter(|&symbol| !is_variation_selector(symbol));
    symbols.next().filter(|_| symbols.next().is_none())
}

fn parse_colour(text: &str) -> Option<[u8; 3]> {
    let digits = text.strip_prefix('#')?;
    if digits.len() != 6 || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return None;
    }
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue])
}

pub(super) fn every_channel() -> impl Iterator<Item = Channel> {
    (0..MAX_CHANNELS as u8).map(Channel)
}

/// The heights of an entry that has any of their keys.
fn entry_heights(entry: &CellEntry) -> Option<Heights> {
    let &ShortOr::Table(CellTable { raise, depth, height, .. }) = entry else { return None };
    let heights = Heights::default().with_raise(raise.map_or(0, |raise| raise.0));
    let heights = depth.map_or(heights, |depth| heights.with_depth(depth.0));
    let heights = height.map_or(heights, |height| heights.with_height(height.0));
    raise.or(depth).or(height).map(|_| heights)
}

/// The cell of an entry outside the legend, which can have no heights.
pub(super) fn entry_cell(
    source: &Source,
    entry: &Spanned<CellEntry>,
    map: &Map,
) -> Result<Cell, InputError> {
    if entry_heights(entry).is_some() {
        let cause = "only an entry of `[map.legend]` can have `raise`, `depth` or `height`";
        return Err(source.error(entry.span.clone(), cause));
    }
    cell_kind(source, entry, map)
}

fn cell_kind(source: &Source, entry: &Spanned<CellEntry>, map: &Map) -> Result<Cell, InputError> {
    let CellTable { walk, blocks, door, .. } = match &entry.value {
        ShortOr::Short(named) => return Ok(named.0),
        ShortOr::Table(table) => table,
    };
    let mut cell = match (door, walk) {
        (true, _) => Cell::DOOR.with_door_open(walk.unwrap_or(true)),
        (false, Some(true)) => Cell::FLOOR,
        (false, Some(false)) => Cell::WATER,
        (false, None) => {
            let error = source.error(entry.span.clone(), "missing key `walk`");
            return Err(error.with_help("say `walk = true` or `walk = false`"));
        }
    };
    if let Some(names) = blocks {
        cell = every_channel().fold(cell, Cell::passing);
        for name in names {
            cell = if same_name(name, "all") {
                every_channel().fold(cell, Cell::blocking)
            } else {
                let channel = find_channel(map, name);
                cell.blocking(channel.map_err(|error| error.at(source, name.span.clone()))?)
            };
        }
    }
    Ok(cell)
}

/// The cell that a character of the legend, or a name such as `wall`, stands for.
pub(crate) fn legend_cell(
    source: &Source,
    table: &MapTable,
    map: &Map,
    written: &Spanned<String>,
) -> Result<LegendCell, InputError> {
    let found = match one_symbol(written) {
        Some(' ') => Ok(Cell::VOID.into()),
        Some(symbol) => {
            let cell = Legend::new(source, table, map)?.symbols.get(&symbol).copied();
            cell.ok_or_else(|| format!("unknown character {symbol:?}: it is not in the legend"))
        }
        None => choose("kind of cell", written, &CELL_NAMES).map(LegendCell::from),
    };
    found.map_err(|cause| source.error(written.span.clone(), cause))
}

/// The map's channel of that name, in any letter case.
pub(crate) fn find_channel(map: &Map, name: &str) -> Result<Channel, InputError> {
    let found = map.channels().find(|(_, known)| same_name(known, name));
    found.map(|(channel, _)| channel).ok_or_else(|| {
        InputError::new(format!("unknown channel `{name}`"))
            .suggesting(name, map.channels().map(|(_, known)| known))
            .with_help(format!("a table `[channels.{name}]` would name a new channel"))
    })
}
