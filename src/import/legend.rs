//! What characters, colours and the names of channels stand for.

use std::collections::BTreeMap;

use super::tables::{CELL_NAMES, CellEntry, CellTable, MapTable};
use crate::input::{InputError, ShortOr, Source, Spanned, choose, same_name};
use crate::map::{Cell, Channel, MAX_CHANNELS, Map};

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

pub(super) struct Legend {
    pub(super) symbols: BTreeMap<char, Cell>,
    pub(super) colours: BTreeMap<[u8; 3], Cell>,
}

impl Legend {
    /// The default legend with the entries of `[map.legend]`. `map` supplies the channels.
    pub(super) fn new(source: &Source, table: &MapTable, map: &Map) -> Result<Self, InputError> {
        let mut legend = Self {
            symbols: DEFAULT_SYMBOLS.into(),
            colours: [([0; 3], Cell::WALL), ([255; 3], Cell::FLOOR)].into(),
        };
        for (key, entry) in &table.legend {
            let cell = entry_cell(source, entry, map)?;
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

pub(super) fn entry_cell(
    source: &Source,
    entry: &Spanned<CellEntry>,
    map: &Map,
) -> Result<Cell, InputError> {
    let CellTable { walk, blocks, door } = match &entry.value {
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
) -> Result<Cell, InputError> {
    let found = match one_symbol(written) {
        Some(' ') => Ok(Cell::VOID),
        Some(symbol) => {
            let cell = Legend::new(source, table, map)?.symbols.get(&symbol).copied();
            cell.ok_or_else(|| format!("unknown character {symbol:?}: it is not in the legend"))
        }
        None => choose("kind of cell", written, &CELL_NAMES),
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
