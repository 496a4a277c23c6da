//! The kinds of cell that a picture tells apart.

use super::palette::{self, Colour};
use crate::map::{Cell, Channel};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CellKind {
    Void,
    Floor,
    Wall,
    Window,
    Water,
    Bush,
    OpenDoor,
    ClosedDoor,
    StairsUp,
    StairsDown,
}

impl CellKind {
    /// In the order of their numbers.
    pub(crate) const ALL: [Self; 10] = [
        Self::Void,
        Self::Floor,
        Self::Wall,
        Self::Window,
        Self::Water,
        Self::Bush,
        Self::OpenDoor,
        Self::ClosedDoor,
        Self::StairsUp,
        Self::StairsDown,
    ];

    /// A cell from a custom legend looks like the built-in one that treats steps and sight alike.
    pub(crate) fn of(cell: Cell) -> Self {
        match (cell.is_walkable(), cell.blocks(Channel::SIGHT)) {
            _ if cell.is_void() => Self::Void,
            (true, _) if cell.is_door() => Self::OpenDoor,
            _ if cell.is_door() => Self::ClosedDoor,
            _ if cell.leads_up() => Self::StairsUp,
            _ if cell.leads_down() => Self::StairsDown,
            (true, false) => Self::Floor,
            (true, true) => Self::Bush,
            (false, true) => Self::Wall,
            _ if cell == Cell::WATER => Self::Water,
            _ => Self::Window,
        }
    }

    /// The built-in cell of this kind.
    pub(crate) fn sample(self) -> Cell {
        match self {
            Self::Void => Cell::VOID,
            Self::Floor => Cell::FLOOR,
            Self::Wall => Cell::WALL,
            Self::Window => Cell::WINDOW,
            Self::Water => Cell::WATER,
            Self::Bush => Cell::BUSH,
            Self::OpenDoor => Cell::DOOR,
            Self::ClosedDoor => Cell::DOOR.with_door_open(false),
            Self::StairsUp => Cell::STAIRS_UP,
            Self::StairsDown => Cell::STAIRS_DOWN,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.appearance().0
    }

    /// As in the default legend, which has none for a closed door.
    pub(super) fn character(self) -> char {
        self.appearance().1
    }

    pub(crate) fn colour(self, layer: u8) -> Colour {
        if self == Self::Floor { palette::floor(layer) } else { self.appearance().2 }
    }

    fn appearance(self) -> (&'static str, char, Colour) {
        match self {
            Self::Void => ("void", ' ', palette::BACKGROUND),
            Self::Floor => ("floor", '.', palette::FLOORS[0]),
            Self::Wall => ("wall", '#', Colour(0x7c8494)),
            Self::Window => ("window", '=', Colour(0xa5d3e8)),
            Self::Water => ("water", '~', Colour(0x104284)),
            Self::Bush => ("bush", '*', Colour(0x2c6a45)),
            Self::OpenDoor => ("open door", '+', Colour(0xc9935a)),
            Self::ClosedDoor => ("closed door", '|', Colour(0xc9935a)),
            Self::StairsUp => ("stairs up", '<', palette::PASSAGE),
            Self::StairsDown => ("stairs down", '>', palette::PASSAGE),
        }
    }
}
