//! Making, changing and asking a map.

use std::ffi::c_char;
use std::sync::{OnceLock, RwLock};

use layersim::import::{self, LoadedMap, Places};
use layersim::{CrossLayer, Direction, Edit, Heights, Map, Pos, saved};
use layersim_bindings::numbers::whole;
use layersim_bindings::{Result, names};

use crate::handles::{MapOwner, OwnMap, build_map, edit_map, layersim_map, read_map};
use crate::pointers::{Buffer, Out, free, many, one, text};
use crate::status::{call, layersim_status};
use crate::values::{
    cell_from, channel_from, channel_to, flag, layersim_pos, layersim_setting, no_such,
    options_from,
};

fn bare(map: Map) -> OwnMap {
    OwnMap { map, places: Places::default(), warnings: String::new(), shared: OnceLock::new() }
}

fn loaded(LoadedMap { map, places, warnings, .. }: LoadedMap) -> OwnMap {
    let warnings = warnings.iter().map(|warning| format!("{warning}\n")).collect();
    OwnMap { places, warnings, ..bare(map) }
}

unsafe fn give(
    out: *mut *mut layersim_map,
    make: impl FnOnce() -> Result<OwnMap>,
) -> layersim_status {
    let handle = |own| Box::new(layersim_map(MapOwner::Caller(Box::new(RwLock::new(own)))));
    call(|| Out::new(out, "out")?.put_handle(|| make().map(handle)))
}

/// A map that is void everywhere. Each side is from 1 to 16,384.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_new(
    width: i32,
    height: i32,
    out: *mut *mut layersim_map,
) -> layersim_status {
    give(out, || Ok(bare(Map::new(whole("a width", width)?, whole("a height", height)?)?)))
}

/// A map with open ground on layer 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_open(
    width: i32,
    height: i32,
    out: *mut *mut layersim_map,
) -> layersim_status {
    give(out, || Ok(bare(Map::open(whole("a width", width)?, whole("a height", height)?)?)))
}

/// Reads any map file that the `layersim` program does, meshes and saved maps too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_load(
    path: *const c_char,
    out: *mut *mut layersim_map,
) -> layersim_status {
    give(out, || Ok(loaded(import::load(text(path, "path")?)?)))
}

/// Builds the map in the text of a TOML map. Paths in it start from the current folder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_parse(
    toml: *const c_char,
    out: *mut *mut layersim_map,
) -> layersim_status {
    give(out, || Ok(loaded(import::from_toml(text(toml, "toml")?)?)))
}

/// The map in the bytes of a saved map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_from_bytes(
    bytes: *const u8,
    count: usize,
    out: *mut *mut layersim_map,
) -> layersim_status {
    give(out, || Ok(bare(saved::read(many(bytes, count, "bytes")?)?)))
}

/// The bytes of a saved map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_to_bytes(
    map: *const layersim_map,
    buffer: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> layersim_status {
    read_map(map, |map| Buffer::new(buffer, capacity, count)?.put(saved::write(map)))
}

/// Frees a map. Worlds that were made from it live on. Null, or a world's map, is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_free(map: *mut layersim_map) -> layersim_status {
    call(|| {
        if let Ok(layersim_map(MapOwner::Caller(_))) = one(map, "map") {
            free(map);
        }
        Ok(())
    })
}

/// What the map's file had that is probably a mistake, a line each. Not for a world's map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_warnings(
    map: *const layersim_map,
    buffer: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> layersim_status {
    call(|| Buffer::new(buffer, capacity, count)?.put_text(&one(map, "map")?.own()?.warnings))
}

/// The cell of a place that the map's file names. Not for a world's map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_place(
    map: *const layersim_map,
    name: *const c_char,
    out: *mut layersim_pos,
) -> layersim_status {
    call(|| {
        let own = one(map, "map")?.own()?;
        let place = names::choose("place", text(name, "name")?, Vec::from_iter(own.places.iter()))?;
        Out::new(out, "out")?.put(place.position(&own.map).into())
    })
}

/// Gives the width as `x`, the height as `y`, and the highest layer that has had a cell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_size(
    map: *const layersim_map,
    out: *mut layersim_pos,
) -> layersim_status {
    read_map(map, |map| {
        Out::new(out, "out")?.put(Pos::new(map.width(), map.height(), map.top_layer()).into())
    })
}

/// Sets the rectangle whose north-west corner is `at` to a `LAYERSIM_CELL_`. Not for a world's map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_fill(
    map: *mut layersim_map,
    at: layersim_pos,
    width: i32,
    height: i32,
    cell: u32,
) -> layersim_status {
    build_map(map, |map| {
        let (width, height) = (whole("a width", width)?, whole("a height", height)?);
        Ok(map.fill(at.get()?, width, height, cell_from(map, cell)?)?)
    })
}

/// Changes the rules that are named: "diagonal" (a flag, for routes), and the heights "storey" and
/// "eye". Not for a world's map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_set_rules(
    map: *mut layersim_map,
    options: *const layersim_setting,
    count: usize,
) -> layersim_status {
    build_map(map, |map| {
        let [diagonal, storey, eye] = options_from(options, count, ["diagonal", "storey", "eye"])?;
        let diagonal = diagonal.map_or(Ok(map.diagonal()), |_| flag("diagonal", diagonal))?;
        let storey = storey.map_or(Ok(map.storey()), |storey| whole("a storey", storey))?;
        map.set_eye(eye.map_or(Ok(map.eye()), |eye| whole("an eye", eye))?)?;
        map.set_diagonal(diagonal);
        map.set_storey(storey);
        Ok(())
    })
}

/// The rules for a line between layers.
pub const LAYERSIM_CROSS_LAYER_TOP_DOWN: u32 = 0;
pub const LAYERSIM_CROSS_LAYER_ROOFED: u32 = 1;
pub const LAYERSIM_CROSS_LAYER_ISOLATED: u32 = 2;
pub const LAYERSIM_CROSS_LAYER_RAY: u32 = 3;

/// Gives a channel a `LAYERSIM_CROSS_LAYER_` rule. Not for a world's map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_set_cross_layer(
    map: *mut layersim_map,
    channel: u32,
    rule: u32,
) -> layersim_status {
    build_map(map, |map| {
        let rule = match rule {
            LAYERSIM_CROSS_LAYER_TOP_DOWN => CrossLayer::TopDown,
            LAYERSIM_CROSS_LAYER_ROOFED => CrossLayer::Roofed,
            LAYERSIM_CROSS_LAYER_ISOLATED => CrossLayer::Isolated,
            LAYERSIM_CROSS_LAYER_RAY => CrossLayer::Ray,
            _ => return Err(no_such("cross-layer rule", rule)),
        };
        map.set_cross_layer(channel_from(map, channel)?, rule);
        Ok(())
    })
}

/// Names a further channel, which walls and closed doors block. Not for a world's map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_add_channel(
    map: *mut layersim_map,
    name: *const c_char,
    out: *mut u32,
) -> layersim_status {
    build_map(map, |map| {
        let out = Out::new(out, "out")?;
        let channel = map.add_channel(text(name, "name")?)?;
        out.put(channel_to(map, channel))
    })
}

/// The number of the channel that has this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_channel(
    map: *const layersim_map,
    name: *const c_char,
    out: *mut u32,
) -> layersim_status {
    read_map(map, |map| {
        Out::new(out, "out")?.put(channel_to(map, names::channel(map, text(name, "name")?)?))
    })
}

/// Replaces one cell with a `LAYERSIM_CELL_`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_set_cell(
    map: *mut layersim_map,
    at: layersim_pos,
    cell: u32,
) -> layersim_status {
    edit_map(map, |map| Ok(Edit::Cell { at: at.get()?, cell: cell_from(map, cell)? }))
}

/// Opens or closes a door.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_set_door(
    map: *mut layersim_map,
    at: layersim_pos,
    open: bool,
) -> layersim_status {
    edit_map(map, |_| Ok(Edit::Door { at: at.get()?, open }))
}

/// Links two neighbours on different layers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_add_ramp(
    map: *mut layersim_map,
    from: layersim_pos,
    to: layersim_pos,
    one_way: bool,
) -> layersim_status {
    edit_map(map, |_| Ok(Edit::Ramp { from: from.get()?, to: to.get()?, one_way }))
}

/// Joins any two cells by one step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_add_portal(
    map: *mut layersim_map,
    from: layersim_pos,
    to: layersim_pos,
    one_way: bool,
) -> layersim_status {
    edit_map(map, |_| Ok(Edit::Portal { from: from.get()?, to: to.get()?, one_way }))
}

/// A cell's four links.
pub const LAYERSIM_NORTH: u32 = 0;
pub const LAYERSIM_EAST: u32 = 1;
pub const LAYERSIM_SOUTH: u32 = 2;
pub const LAYERSIM_WEST: u32 = 3;

/// Overwrites one link with the layer on which the step lands, or with 0 to block it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_set_link(
    map: *mut layersim_map,
    at: layersim_pos,
    direction: u32,
    layer: i32,
) -> layersim_status {
    edit_map(map, |_| {
        let direction = match direction {
            LAYERSIM_NORTH => Direction::North,
            LAYERSIM_EAST => Direction::East,
            LAYERSIM_SOUTH => Direction::South,
            LAYERSIM_WEST => Direction::West,
            _ => return Err(no_such("direction", direction)),
        };
        Ok(Edit::Link { at: at.get()?, direction, layer: whole("a layer", layer)? })
    })
}

/// Replaces a cell's heights, for the ray rule: "floor", "raise", "depth" and "height".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_set_heights(
    map: *mut layersim_map,
    at: layersim_pos,
    options: *const layersim_setting,
    count: usize,
) -> layersim_status {
    edit_map(map, |_| {
        let given = options_from(options, count, ["floor", "raise", "depth", "height"])?;
        let setters =
            [Heights::with_floor, Heights::with_raise, Heights::with_depth, Heights::with_height];
        let mut heights = Heights::default();
        for (value, with) in given.into_iter().zip(setters) {
            if let Some(value) = value {
                heights = with(heights, whole("a height", value)?);
            }
        }
        Ok(Edit::Heights { at: at.get()?, heights })
    })
}

/// What is in a cell now.
#[repr(C)]
pub struct layersim_cell_state {
    pub is_void: bool,
    pub is_walkable: bool,
    pub is_door: bool,
    /// Bit `n` is set if it blocks channel `n`.
    pub blocks: u8,
}

/// What is in a cell now. Past the map's edges it is void.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_cell(
    map: *const layersim_map,
    at: layersim_pos,
    out: *mut layersim_cell_state,
) -> layersim_status {
    read_map(map, |map| {
        let cell = at.get().map(|at| map.cell(at)).unwrap_or_default();
        let bits = map.channels().zip(0..).map(|(it, bit)| u8::from(cell.blocks(it.0)) << bit);
        Out::new(out, "out")?.put(layersim_cell_state {
            is_void: cell.is_void(),
            is_walkable: cell.is_walkable(),
            is_door: cell.is_door(),
            blocks: bits.sum(),
        })
    })
}

/// Whether a line is clear, and what stops it first.
#[repr(C)]
pub struct layersim_line {
    pub is_clear: bool,
    /// Its layer is 0 if the line is clear, or if its ends are on isolated layers.
    pub blocked_at: layersim_pos,
}

/// Follows the straight line between the centres of two cells.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_line(
    map: *const layersim_map,
    from: layersim_pos,
    to: layersim_pos,
    channel: u32,
    out: *mut layersim_line,
) -> layersim_status {
    read_map(map, |map| {
        let line = map.line(from.get()?, to.get()?, channel_from(map, channel)?)?;
        let blocked_at = line.blocked_at().unwrap_or(Pos::new(0, 0, 0)).into();
        Out::new(out, "out")?.put(layersim_line { is_clear: line.is_clear(), blocked_at })
    })
}

/// The cells, on every layer, that can be seen from `from`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn layersim_map_visible_cells(
    map: *const layersim_map,
    from: layersim_pos,
    range: i32,
    buffer: *mut layersim_pos,
    capacity: usize,
    count: *mut usize,
) -> layersim_status {
    read_map(map, |map| {
        let cells = map.visible_cells(from.get()?, whole("a range", range)?)?;
        Buffer::new(buffer, capacity, count)?.put(cells.into_iter().map(Into::into))
    })
}
