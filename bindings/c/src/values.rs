//! Plain values, to and from the engine's. Choices are integers, since C can pass any number as an
//! enum, and Rust must never hold such a one.

use std::ffi::{CString, c_char};
use std::sync::LazyLock;

use layersim::{Cell, Channel, Map, Pos, Settings};
use layersim_bindings::{Error, Result, names, numbers, settings};

use crate::pointers::{many, text};

/// A cell's place: x grows east and y south, from 0. Layers count up from 1.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct layersim_pos {
    pub x: i32,
    pub y: i32,
    pub layer: i32,
}

impl layersim_pos {
    #[inline]
    pub(crate) fn get(self) -> Result<Pos> {
        numbers::position(self.x, self.y, self.layer)
    }
}

impl From<Pos> for layersim_pos {
    fn from(at: Pos) -> Self {
        Self { x: at.x.into(), y: at.y.into(), layer: at.layer.into() }
    }
}

/// A setting or an option, such as {"range", 16}. A flag is 0 or 1. They go by name so that later
/// versions can add more, and those that a call leaves out have their defaults.
#[repr(C)]
pub struct layersim_setting {
    pub name: *const c_char,
    pub value: u64,
}

static SETTING_NAMES: LazyLock<Vec<CString>> =
    LazyLock::new(|| settings::names().filter_map(|name| CString::new(name).ok()).collect());

/// The name of each of an entity's settings, from index 0, and then null. It lives for good.
#[unsafe(no_mangle)]
pub extern "C" fn layersim_setting_name(index: usize) -> *const c_char {
    SETTING_NAMES.get(index).map_or(std::ptr::null(), |name| name.as_ptr())
}

pub(crate) unsafe fn settings_from(
    list: *const layersim_setting,
    count: usize,
) -> Result<Settings> {
    many(list, count, "settings")?.iter().try_fold(Settings::new(0), |all, one| {
        settings::with(all, text(one.name, "name")?, Some(one.value))
    })
}

pub(crate) fn settings_to(all: Settings) -> impl Iterator<Item = layersim_setting> {
    settings::in_use(all).map(|(name, value)| {
        let index = settings::names().take_while(|&other| other != name).count();
        layersim_setting { name: layersim_setting_name(index), value }
    })
}

/// The value that is given for each of `known`.
pub(crate) unsafe fn options_from<const N: usize>(
    list: *const layersim_setting,
    count: usize,
    known: [&str; N],
) -> Result<[Option<u64>; N]> {
    let mut values = [None; N];
    for one in many(list, count, "options")? {
        let index = names::choose("option", text(one.name, "name")?, known.into_iter().zip(0..N))?;
        values[index] = Some(one.value);
    }
    Ok(values)
}

pub(crate) fn flag(name: &str, value: Option<u64>) -> Result<bool> {
    match value.unwrap_or(0) {
        value @ 2.. => Err(Error::argument(format!("`{name}` is 0 or 1, which {value} is not"))),
        value => Ok(value == 1),
    }
}

pub(crate) fn no_such(what: &str, number: u32) -> Error {
    Error::argument(format!("no {what} has the number {number}"))
}

/// What interest sets are made of. `layersim_map_add_channel` gives further channels.
pub const LAYERSIM_CHANNEL_SIGHT: u32 = 0;
pub const LAYERSIM_CHANNEL_PROJECTILE: u32 = 1;
pub const LAYERSIM_CHANNEL_SOUND: u32 = 2;

pub(crate) fn channel_from(map: &Map, number: u32) -> Result<Channel> {
    Ok(match number {
        LAYERSIM_CHANNEL_SIGHT => Channel::SIGHT,
        LAYERSIM_CHANNEL_PROJECTILE => Channel::PROJECTILE,
        LAYERSIM_CHANNEL_SOUND => Channel::SOUND,
        _ => map.channels().nth(number as usize).ok_or_else(|| no_such("channel", number))?.0,
    })
}

pub(crate) fn channel_to(map: &Map, channel: Channel) -> u32 {
    map.channels().take_while(|other| other.0 != channel).count() as u32
}

/// The built-in cells. Others are made with `|`, as in
/// `LAYERSIM_CELL_WALL | LAYERSIM_PASSING(LAYERSIM_CHANNEL_SOUND)`.
pub const LAYERSIM_CELL_VOID: u32 = 0;
pub const LAYERSIM_CELL_FLOOR: u32 = 1;
pub const LAYERSIM_CELL_WALL: u32 = 2;
pub const LAYERSIM_CELL_WINDOW: u32 = 3;
pub const LAYERSIM_CELL_WATER: u32 = 4;
pub const LAYERSIM_CELL_BUSH: u32 = 5;
pub const LAYERSIM_CELL_DOOR: u32 = 6;
pub const LAYERSIM_CELL_CLOSED_DOOR: u32 = 7;
pub const LAYERSIM_CELL_STAIRS_UP: u32 = 8;
pub const LAYERSIM_CELL_STAIRS_DOWN: u32 = 9;

pub(crate) fn cell_from(map: &Map, bits: u32) -> Result<Cell> {
    let [kind, blocking, passing, rest] = bits.to_le_bytes();
    let mut cell = match (kind.into(), rest) {
        (LAYERSIM_CELL_VOID, 0) => Cell::VOID,
        (LAYERSIM_CELL_FLOOR, 0) => Cell::FLOOR,
        (LAYERSIM_CELL_WALL, 0) => Cell::WALL,
        (LAYERSIM_CELL_WINDOW, 0) => Cell::WINDOW,
        (LAYERSIM_CELL_WATER, 0) => Cell::WATER,
        (LAYERSIM_CELL_BUSH, 0) => Cell::BUSH,
        (LAYERSIM_CELL_DOOR, 0) => Cell::DOOR,
        (LAYERSIM_CELL_CLOSED_DOOR, 0) => names::cell("closed-door")?,
        (LAYERSIM_CELL_STAIRS_UP, 0) => Cell::STAIRS_UP,
        (LAYERSIM_CELL_STAIRS_DOWN, 0) => Cell::STAIRS_DOWN,
        _ => return Err(no_such("cell", bits)),
    };
    for number in 0..u8::BITS {
        if blocking >> number & 1 == 1 {
            cell = cell.blocking(channel_from(map, number)?);
        }
        if passing >> number & 1 == 1 {
            cell = cell.passing(channel_from(map, number)?);
        }
    }
    Ok(cell)
}
